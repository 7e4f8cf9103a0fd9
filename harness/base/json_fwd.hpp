// The name Json alone, for headers: the whole type adds seconds to the compilation of whatever includes it.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace misfire {

using Json = nlohmann::ordered_json;

}  // namespace misfire
