#include "outcome/outcome.hpp"

#include <algorithm>
#include <csignal>
#include <map>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "outcome/codes.hpp"

namespace misfire {
namespace {

const std::map<int, std::string> signals{{SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},
                                         {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},   {SIGILL, "SIGILL"},
                                         {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"},
                                         {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},
                                         {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGUSR1, "SIGUSR1"},
                                         {SIGUSR2, "SIGUSR2"}, {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}};

std::string parse_ending(std::string_view word, int line) {
  Strings endings{"wrong-result", "timeout"};
  for (const auto& [number, name] : signals) endings.push_back(name);
  for (const std::string& ending : endings) {
    if (lower(ending) == lower(word)) return ending;
  }
  if (!proper_error_name(word).empty()) {
    throw LineError(line, fmt::format("'{}' lacks its call; write it like \"launch: {}\"", word, word));
  }
  if (lower(word) == "ok")
    throw LineError(line, "'ok' stands alone: an outcome lists only the calls that failed");
  endings.emplace_back("ok");
  throw LineError(line, unknown("outcome", word, endings));
}

// A code that is newer than the runtime has no name, and is spelt by its number: error999.
std::string parse_error_name(std::string_view word, int line) {
  if (word.starts_with("error") && to_int(word.substr(5))) return std::string(word);
  std::string name = proper_error_name(word);
  if (name.empty()) throw LineError(line, unknown("error", word, error_names()));
  return name;
}

}  // namespace

std::string spell(const Outcome& outcome) {
  Strings parts;
  for (const Failure& failure : outcome.errors) parts.push_back(failure.call + ": " + failure.name);
  if (outcome.end != "exit") parts.push_back(outcome.end);
  return parts.empty() ? "ok" : join(parts, "; ");
}

Outcome parse_outcome(std::string_view text, int line) {
  Outcome outcome;
  if (lower(trim(text)) == "ok") return outcome;
  for (const std::string& piece : split(text, ';')) {
    const std::string_view part = trim(piece);
    if (outcome.end != "exit") throw LineError(line, fmt::format("nothing can follow '{}'", outcome.end));
    const size_t colon = part.rfind(':');
    if (colon == std::string_view::npos) {
      outcome.end = parse_ending(part, line);
      continue;
    }
    const std::string call(trim(part.substr(0, colon)));
    if (call.empty() || contains(call, " ") || printable(call) != call) {
      throw LineError(line,
                      fmt::format("'{:.80}' is not one call and its error; separate calls with ';'", part));
    }
    outcome.errors.push_back({.call = call, .name = parse_error_name(trim(part.substr(colon + 1)), line)});
  }
  return outcome;
}

std::string signal_name(int signal) {
  return signals.contains(signal) ? signals.at(signal) : fmt::format("SIG{}", signal);
}

}  // namespace misfire
