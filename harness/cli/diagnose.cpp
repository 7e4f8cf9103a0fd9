// misfire diagnose
#include "base/files.hpp"
#include "base/terminal.hpp"
#include "cli/commands.hpp"
#include "diagnose/engine/report.hpp"
#include "diagnose/engine/report_file.hpp"
#include "diagnose/engine/suite.hpp"
#include "diagnose/test_runners.hpp"
#include "diagnose/watch.hpp"
#include "process/attached.hpp"
#include "run/secrets.hpp"

namespace misfire {
namespace {

struct DiagnoseOptions : Options {
  Text out = text("--out", "FILE",
                  "Write the findings as JSON, as they arrive; %p, %h and %r are the process, host and rank");
  Flag dump =
      flag("--dump", "End the program with a GPU core dump at a fault, which names the kernel's own line");
  Flag sync = flag("--sync", "Wait after each launch, so that a fault has one suspect, also inside a graph");
  Flag no_marks = flag("--no-marks", "Do not mark the launches: it costs less, and a fault names no line");
  const int& error_exitcode =
      number("--error-exitcode", 0, 0, 255,
             "Exit with this if the program exits 0 despite a finding, or was not watched to its end");
  Flag as_test = flag(
      "--as-test",
      "For a test runner: print nothing without a finding, and die of the signal that kills the program");
  Text allow = text("--allow", "FILE", "A list of the failures that are meant; they are no findings");
  Text incidents = text("--incidents", "FILE", "Keep the facts that the findings were made from");
  Words command = program();
};

using namespace std::chrono_literals;

// Once the program runs, nothing that goes wrong here may end it or change its exit.
bool attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    print_error(error.what());
    return false;
  }
}

Exit exit_of(const Finished& program, const Strings& command) {
  if (program.way == Finished::Way::exit) return static_cast<Exit>(program.value);
  if (program.way == Finished::Way::signal) return static_cast<Exit>(128 + program.value);
  print_error(fmt::format("cannot run {}: {}", command[0], system_message(program.value)));
  return static_cast<Exit>(program.value == ENOENT || program.value == ENOTDIR ? 127 : 126);
}

// For a job's log, so without what looks like a secret.
std::string command_line(Strings words) {
  std::ranges::transform(words, words.begin(), shell_word);
  Secrets secrets;
  secrets.add_inherited().add_arguments(join(words, " "));
  return secrets.hidden(join(words, " "));
}

// The names of --out and --incidents for this process. Any may be empty.
struct Outputs {
  std::string report;
  std::string incidents;
  std::string incidents_of_rank;  // A copy, since the next rank replaces the file above.
};

Outputs outputs_of(const DiagnoseOptions& options, const JobPlace& place) {
  // FILE.3 for rank 3. Empty without a rank, or if the name tells the ranks apart already.
  const auto with_rank = [&](const std::string& name) {
    const bool is_shared = place.rank && !name.empty() && !contains(name, "%r") && !contains(name, "%p");
    return is_shared && !names_a_stream(name) ? expand_placeholders(name + ".%r", place) : "";
  };
  Outputs outputs{expand_placeholders(options.out, place), expand_placeholders(options.incidents, place),
                  with_rank(options.incidents)};
  const auto check = [&] {
    require_safe_outputs({{"--out", outputs.report, OutputKind::diagnosis},
                          {"--incidents", outputs.incidents, OutputKind::incidents},
                          {"--incidents", outputs.incidents_of_rank, OutputKind::incidents}},
                         files_named_by(options.command));
  };
  check();
  if (place.rank > 0 && !with_rank(options.out).empty() &&
      !ReportFile(outputs.report, place).can_be_shared()) {
    outputs.report = with_rank(options.out);
    check();
  }
  return outputs;
}

// What the reporter of process/attached.hpp does.
class Reporter {
 public:
  Reporter(const Layout& layout, const DiagnoseOptions& options) : options_(options) {
    const JobPlace place = place_in_job();
    outputs_ = outputs_of(options, place);
    index_ = require_built(layout.index());
    require_built(layout.watch_layer());
    if (!options.allow.empty()) allowed_ = AllowedFailures(options.allow, read_corpus(index_));
    if (!outputs_.report.empty()) report_.emplace(outputs_.report, place);
    Environment environment = current_environment();
    try {
      watch_
          .emplace(layout,
                   WatchOptions{.marks = !options.no_marks, .sync = options.sync, .dump = options.dump})
          .add_to(environment);
    } catch (const std::exception& error) {
      without_watch_.push_back(facts::event_of(facts::EventKind::off, error.what()));
    }
    program_.emplace(options.command, environment, options.error_exitcode, options.as_test);
    if (!names_a_stream(outputs_.report) && !names_a_stream(outputs_.incidents))
      drop_inherited_descriptors({STDERR_FILENO});
  }

  Exit run() {
    follow_program();
    const Exit own = exit_of(end_, options_.command);
    exit_ = static_cast<int>(own);
    // Helpers such as Python's resource tracker end soon after their program, and a killed job should not
    // linger.
    const bool have_all_ended = program_->wait_for_all(end_.way == Finished::Way::signal ? 200ms : 2s);
    const std::optional<Diagnosis> diagnosis = report_end(have_all_ended);
    const Exit code =
        own == Exit::ok && !is_clear(diagnosis) ? static_cast<Exit>(options_.error_exitcode) : own;
    if (!have_all_ended && watch_ && diagnosis) {
      attempt([&] {
        AttachedProgram::release_caller(static_cast<int>(code));
        follow_orphans(diagnosis->findings.size());
      });
    }
    return code;
  }

 private:
  static constexpr auto tick = 100ms;

  const facts::Events& events() const { return watch_ ? watch_->events() : without_watch_; }

  // A test may leave a process running on purpose, such as a server for the tests after it.
  bool is_clear(const std::optional<Diagnosis>& diagnosis) const {
    const bool is_test = options_.as_test || suite_.has_tests();
    return diagnosis && diagnosis->findings.empty() &&
           (is_test ? diagnosis->is_complete_so_far : diagnosis->is_complete);
  }

  void follow_program() {
    bool keeps_file =
        report_ && !report_->is_stream() && attempt([&] { report_->write(diagnose(events(), corpus_)); });
    Diagnosis so_far;
    std::optional<TestRunners> runners;
    if (watch_) runners.emplace(watch_->folder());
    bool has_news = false;
    auto next_look = std::chrono::steady_clock::now();
    const auto keep_up = [&] {
      // They come first, so that the journal has all that their tests wrote.
      std::vector<TestQuestion> questions = runners->questions();
      has_news |= watch_->gather() || !questions.empty();
      for (const TestQuestion& question : std::exchange(questions, {}))
        question.answer(suite_.judge(question.test_end, events()));
      if (std::chrono::steady_clock::now() < next_look) return;
      next_look = std::chrono::steady_clock::now() + tick / 2;
      watch_->look_for_escapes(program_->parent());
      if (std::exchange(has_news, false)) {
        so_far = suite_.diagnose(events());
        keeps_file = keeps_file && attempt([&] { report_->write(so_far); });
      }
      if (suite_.has_tests()) so_far.findings.clear();  // Their tests may yet allow them.
      print(bulletin_.news(so_far, corpus_));
    };
    program_->start();
    attempt([&] { corpus_ = read_corpus(index_); });  // Only now, so that the program need not wait for it.
    std::optional<Finished> end;
    while (!(end = program_->wait(tick, runners ? runners->descriptor() : -1))) {
      if (runners && !attempt(keep_up)) runners.reset();
    }
    end_ = *end;
  }

  Diagnosis diagnose_to_end(bool have_all_ended) {
    if (watch_) watch_->finish(end_, have_all_ended ? std::nullopt : std::optional(program_->left_running()));
    Diagnosis diagnosis = suite_.diagnose(events());
    diagnosis.exit = exit_;
    for (const std::string& note : allowed_.notes()) diagnosis.notes.push_back(note);
    return diagnosis;
  }

  std::optional<Diagnosis> report_end(bool have_all_ended) {
    std::optional<Diagnosis> diagnosis;
    if (!attempt([&] { diagnosis = diagnose_to_end(have_all_ended); })) return std::nullopt;
    const bool is_quiet = options_.as_test && end_.way == Finished::Way::exit && is_clear(diagnosis);
    if (end_.way != Finished::Way::not_started && !is_quiet)
      attempt([&] { print(bulletin_.rest(*diagnosis, corpus_)); });
    if (report_) attempt([&] { report_->write(*diagnosis); });
    for (const std::string& file : {outputs_.incidents, outputs_.incidents_of_rank}) {
      if (!file.empty()) attempt([&] { write_text(file, events_text(events())); });
    }
    return diagnosis;
  }

  // In the background: keeps --out up to date until the last process has ended, and prints any new finding.
  void follow_orphans(size_t findings_shown) {
    for (bool have_all_ended = false; !have_all_ended;) {
      have_all_ended = program_->wait_for_all(tick);
      if (!watch_->gather() && !have_all_ended) continue;
      const Diagnosis diagnosis = diagnose_to_end(have_all_ended);
      if (diagnosis.findings.size() > findings_shown) print(bulletin_.rest(diagnosis, corpus_));
      findings_shown = diagnosis.findings.size();
      if (report_) report_->amend(diagnosis);
    }
  }

  static void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

  const DiagnoseOptions& options_;
  fs::path index_;
  Corpus corpus_;
  Outputs outputs_;
  Bulletin bulletin_{command_line(options_.command)};
  AllowedFailures allowed_;
  Suite suite_{corpus_, allowed_, bulletin_};
  std::optional<ReportFile> report_;
  std::optional<Watch> watch_;
  facts::Events without_watch_;
  std::optional<AttachedProgram> program_;
  Finished end_;
  int exit_ = 0;
};

Exit diagnose_command(const Layout& layout, const DiagnoseOptions& options) {
  if (options.command.empty()) throw InputError("name a program: misfire diagnose -- COMMAND [ARG...]");
  if (options.dump && options.no_marks)
    throw InputError("--dump needs the marks, without which a fault could pass unseen; leave out --no-marks");
  return Reporter(layout, options).run();
}

const Subcommand diagnose_subcommand(
    {140, "diagnose", "Run your own program, and name the CUDA mistake that it makes",
     "Usage: misfire diagnose [OPTIONS] -- COMMAND [ARG...]\nThe exit code is the program's."},
    diagnose_command);

}  // namespace
}  // namespace misfire
