// A fuzz target for each of the harness's parsers. ci/fuzz runs them, and the unit tests replay what it
// found.
#pragma once

#include <string>

namespace misfire {

// Feeds the bytes to the named parser, which may refuse them with an InputError. Any exception that comes out
// is a finding: another kind of error, or a promise about the result that was not kept.
void fuzz(const std::string& target, const std::string& bytes);

}  // namespace misfire
