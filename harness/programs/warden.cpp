// Runs one program and kills everything that it started, also when the harness itself is killed.
//
//   warden FOLDER PROGRAM [ARGUMENT...]
//
// Descriptor 0 is a lifeline: when it closes, the program is killed. 1 to 3 are passed on. On 4 the warden
// reports "exit N", "signal N" or "not-started ERRNO", and then "stray" for each process that outlived the
// program. The program's variables arrive with a '+' in front, so that LD_PRELOAD and its kin do not act on
// the warden.
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace {

constexpr int lifeline = 0;
constexpr int report = 4;

volatile std::sig_atomic_t told_to_stop = 0;

[[noreturn]] void become(pid_t warden, const char* folder, char** command) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != warden) _exit(127);

  // No core file. A limit of 1 also stops a core_pattern that pipes to a program, which ignores 0.
  rlimit core{};
  getrlimit(RLIMIT_CORE, &core);
  core.rlim_cur = core.rlim_max == 0 ? 0 : 1;
  setrlimit(RLIMIT_CORE, &core);

  struct sigaction standard{};
  for (int signal = 1; signal < NSIG; ++signal) sigaction(signal, &standard, nullptr);
  sigprocmask(SIG_SETMASK, &standard.sa_mask, nullptr);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  for (char** variable = environ; *variable; ++variable) *variable += **variable == '+' ? 1 : 0;
  if (chdir(folder) == 0) execv(command[0], command);
  dprintf(report, "not-started %d\n", errno);
  _exit(127);
}

pid_t parent_of(const char* process) {
  std::array<char, 512> text{};
  std::snprintf(text.data(), text.size(), "/proc/%s/stat", process);
  const int file = open(text.data(), O_RDONLY);
  if (file < 0) return 0;
  text.fill('\0');
  const ssize_t count = read(file, text.data(), text.size() - 1);
  close(file);
  const char* after_name = count > 0 ? std::strrchr(text.data(), ')') : nullptr;  // ") S 1234"
  return after_name ? static_cast<pid_t>(std::strtol(after_name + 4, nullptr, 10)) : 0;
}

// Orphans become the warden's children, even those that left the program's group.
void kill_children() {
  DIR* processes = opendir("/proc");
  if (!processes) return;
  while (const dirent* entry = readdir(processes)) {
    const auto process = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (process > 0 && parent_of(entry->d_name) == getpid()) kill(process, SIGKILL);
  }
  closedir(processes);
}

bool has_ended(pid_t program) {
  siginfo_t state{};
  waitid(P_PID, static_cast<id_t>(program), &state, WEXITED | WNOHANG | WNOWAIT);
  return state.si_pid == program;
}

}  // namespace

int main(int count, char** words) {
  if (count < 3) return 2;
  fcntl(report, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  // Signals arrive only inside ppoll, so none is lost between a check and the wait.
  struct sigaction action{};
  action.sa_handler = [](int signal) { told_to_stop = told_to_stop != 0 || signal != SIGCHLD ? 1 : 0; };
  sigset_t none;
  sigemptyset(&none);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGPIPE}) {
    sigaddset(&action.sa_mask, signal);
    sigaction(signal, &action, nullptr);
  }
  sigprocmask(SIG_BLOCK, &action.sa_mask, nullptr);

  const pid_t warden = getpid();
  const pid_t program = fork();
  if (program == 0) become(warden, words[1], words + 2);
  if (program < 0) {
    dprintf(report, "not-started %d\n", errno);
    return 1;
  }

  pollfd line{lifeline, POLLIN, 0};
  while (told_to_stop == 0 && !has_ended(program) && ppoll(&line, 1, nullptr, &none) <= 0) continue;
  kill(-program, SIGKILL);
  kill(program, SIGKILL);
  int status = 0;
  waitpid(program, &status, 0);
  if (told_to_stop == 0 && WIFEXITED(status)) dprintf(report, "exit %d\n", WEXITSTATUS(status));
  if (told_to_stop == 0 && WIFSIGNALED(status)) dprintf(report, "signal %d\n", WTERMSIG(status));

  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) >= 0;) {
    if (ended == 0) {
      kill_children();
      waitpid(-1, &status, 0);
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) dprintf(report, "stray\n");
  }
  return 0;
}
