// Checks a property with RapidCheck, inside a GoogleTest test.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>

namespace misfire {

// The seed is fixed, so that a failure in CI repeats anywhere. RC_PARAMS="seed=7 max_success=100000" tries
// others.
template <class Property>
void for_all(Property property) {
  setenv("RC_PARAMS", "seed=1 max_success=500", 0);
  const rc::detail::TestResult result = rc::detail::checkTestable(property);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

// A number below `limit`. It shrinks towards 0, so the plainest choice should come first.
inline size_t any_below(size_t limit) { return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, limit)); }

inline bool any_flag() { return any_below(2) == 1; }

template <class List>
auto any_of(const List& choices) {
  return choices[any_below(choices.size())];
}

}  // namespace misfire
