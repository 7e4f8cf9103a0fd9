#include "judge/judge.hpp"

#include <algorithm>

namespace misfire {
namespace {

// What CUDA answers while another program has the GPU, or its memory.
bool met_a_neighbour(const Attempt& attempt) {
  static const Strings signs{"cudaErrorDevicesUnavailable", "CUDA_ERROR_DEVICE_UNAVAILABLE",
                             "cudaErrorMemoryAllocation", "CUDA_ERROR_OUT_OF_MEMORY"};
  return !attempt.outcome.errors.empty() && contains(signs, attempt.outcome.errors.front().name);
}

// Such an answer says nothing about the platform, unless every attempt got it.
std::vector<Attempt> undisturbed(std::vector<Attempt> attempts, const Expectation& expectation) {
  const auto is_disturbed = [&](const Attempt& one) {
    return met_a_neighbour(one) && !is_as_expected(one, expectation);
  };
  if (!std::ranges::all_of(attempts, is_disturbed)) std::erase_if(attempts, is_disturbed);
  return attempts;
}

}  // namespace

bool is_as_expected(const Attempt& attempt, const Expectation& expectation) {
  return attempt.problem.empty() && contains(expectation.allowed, spell(attempt.outcome));
}

Result skipped(const Case& subject, Variant variant, const Expectation& expectation,
               const std::string& reason) {
  return {.id = subject.id,
          .title = subject.title,
          .variant = variant,
          .source = subject.source,
          .verdict = Verdict::skipped,
          .expected = expectation.allowed,
          .basis = expectation.basis,
          .reason = reason};
}

Result judge(const Case& subject, Variant variant, const Expectation& expectation,
             const std::vector<Attempt>& attempts) {
  const std::vector<Attempt> counted = undisturbed(attempts, expectation);
  const auto telling =
      std::ranges::find_if(counted, [&](const Attempt& one) { return !is_as_expected(one, expectation); });
  const Attempt& shown = telling == counted.end() ? counted.front() : *telling;
  const auto agrees = [&](const Attempt& one) { return one.problem.empty() && one.outcome == shown.outcome; };

  Result result = skipped(subject, variant, expectation, shown.problem);
  if (!shown.problem.empty()) {
    result.verdict = Verdict::error;
  } else if (expectation.allowed.empty()) {
    result.verdict = Verdict::error;
    result.reason =
        fmt::format("no rule in {}.yaml matches this platform; the outcome was \"{}\"; add one and run again",
                    subject.family(), spell(shown.outcome));
  } else if (telling != counted.end()) {
    result.verdict = std::ranges::all_of(counted, agrees) ? Verdict::mismatch : Verdict::flaky;
  } else if (counted.size() < attempts.size()) {
    result.verdict = Verdict::error;
    result.reason = "the GPU was busy or full during an attempt; run again when nothing else is using it";
  } else {
    result.verdict = Verdict::pass;
  }
  result.outcome = shown.outcome;
  result.sticky = shown.sticky;
  result.transcript = shown.transcript;
  result.log = shown.log;
  for (const Attempt& attempt : attempts) {
    result.milliseconds += attempt.milliseconds;
    if (attempts.size() > 1)
      result.attempts.push_back({spell(attempt.outcome), attempt.plain, attempt.alone, attempt.problem});
  }
  return result;
}

void require_control(std::vector<Result>& variants) {
  const auto control = std::ranges::find(variants, Variant::fixed, &Result::variant);
  if (control == variants.end() || control->verdict == Verdict::pass || control->verdict == Verdict::skipped)
    return;
  for (Result& result : variants) {
    if (result.verdict != Verdict::pass) continue;
    result.verdict = Verdict::error;
    result.reason = "the fixed variant did not pass, so this outcome proves nothing";
  }
}

}  // namespace misfire
