// Which test is running, and what a test runner calls: python/cuda_misfire/verdicts.py, and
// cmake/package/gtest_listener.cpp. A test may clear or replace the environment that names it. So a runner
// also answers for all that it and its children have done since it last asked.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "diagnose/facts/sockets.hpp"
#include "diagnose/facts/write.hpp"
#include "incident.hpp"
#include "journal.hpp"
#include "marks/marks.hpp"

namespace misfire::layer {
namespace {

std::atomic<off_t> judged_size = -1;  // Of the journal, when a test was last judged.
std::atomic<int64_t> unjudged_since;  // By the clock on the wall.

// What the environment said when the process started.
struct Origin {
  std::string test;
  std::atomic<int> runner;
};

const char* test_in_environment() {
  const char* of_pytest = std::getenv("PYTEST_CURRENT_TEST");
  return of_pytest ? of_pytest : std::getenv("MISFIRE_TEST");
}

// pytest's has the phase too: "test_model.py::test_step (call)".
std::string name_in_environment() {
  const std::string of_pytest = variable("PYTEST_CURRENT_TEST").or_empty();
  return of_pytest.empty() ? variable("MISFIRE_TEST").or_empty() : of_pytest.substr(0, of_pytest.rfind(" ("));
}

Origin& origin() {
  static Origin& known = *[] {
    const char* runner = std::getenv("MISFIRE_TEST_RUNNER");
    return new Origin{name_in_environment(), runner ? static_cast<int>(std::strtol(runner, nullptr, 10)) : 0};
  }();
  return known;
}

__attribute__((constructor)) void note_origin() { origin(); }

off_t size_of(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 ? file.st_size : 0;
}

// The journal is also written by the processes that a test starts.
off_t journal_size() {
  static const std::string& path = *new std::string(journal_folder() + "/incidents");
  return size_of(path);
}

// It grows by a byte with each of the runner's questions, which a process that outlives its test can see.
std::string questions_file() { return "questions-" + std::to_string(origin().runner); }

// Empty if no answer comes. What the test has caused is then reported when the program ends.
std::string answer_to(const std::string& question) {
  const int folder = open(journal_folder().c_str(), O_PATH | O_CLOEXEC);
  const int link = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  const sockaddr_un address = facts::socket_in(folder, "tests");
  std::string answer;
  if (TEMP_FAILURE_RETRY(connect(link, reinterpret_cast<const sockaddr*>(&address), sizeof address)) == 0 &&
      TEMP_FAILURE_RETRY(send(link, question.data(), question.size(), MSG_NOSIGNAL)) > 0) {
    answer.resize(facts::longest_message);
    const ssize_t size = TEMP_FAILURE_RETRY(recv(link, answer.data(), answer.size(), 0));
    answer.resize(size < 0 ? 0 : static_cast<size_t>(size));
  }
  for (const int own : {link, folder}) close(own);
  return answer;
}

}  // namespace

const char* test_variable() {
  if (const char* test = test_in_environment()) return test;
  return origin().test.empty() ? nullptr : origin().test.c_str();
}

std::string current_test() { return test_in_environment() ? name_in_environment() : origin().test; }

Fact<int> test_runner() { return origin().runner == 0 ? Fact<int>() : Fact<int>(origin().runner.load()); }

bool is_under_test() { return origin().runner != 0 || test_variable(); }

std::string test_key() {
  if (origin().runner == 0) return current_test();
  return current_test() + " " + std::to_string(size_of(journal_folder() + "/" + questions_file()));
}

// What has happened so far, such as at import, is not the doing of the next test.
extern "C" __attribute__((visibility("default"))) void misfire_begin_tests() {
  unjudged_since = facts::wall_time();
}

// Waits for the test's kernels. Returns whether anything has happened that misfire_end_test may fail it for.
extern "C" __attribute__((visibility("default"))) int misfire_await_kernels() {
  origin().runner = getpid();  // Each time, since a runner may fork to run a test.
  await_launches();
  const int64_t now = facts::wall_time();
  if (journal_size() != judged_size || calls_after_fault != 0) return 1;
  unjudged_since = now;
  return 0;
}

// Waits likewise. Returns why the test must fail, or else "". The text lasts until the next call. `allowed`
// has ids of rules or cases, with spaces between them.
extern "C" __attribute__((visibility("default"))) const char* misfire_end_test(const char* test,
                                                                               int has_failed,
                                                                               const char* allowed) {
  static std::string& answer = *new std::string;
  if (misfire_await_kernels() == 0) return "";
  facts::Event end = facts::event_of(facts::EventKind::test_end);
  end.time = unjudged_since.exchange(facts::wall_time());
  judged_size = journal_size();
  const int64_t calls = calls_after_fault.exchange(0);
  guarded([] {
    forget_test();
    append(questions_file(), "?");
  });
  end.pid = getpid();
  end.test = test;
  end.status = has_failed;
  end.text = allowed;
  end.count = calls;
  answer = answer_to(facts::json_of(end));
  return answer.c_str();
}

}  // namespace misfire::layer
