// The smallest records that `misfire diff` can compare.
#pragma once

#include <fmt/format.h>

#include "installation.hpp"

namespace misfire::diff_test {

inline std::string record_of(const std::string& host, const std::string& end = "exit",
                             const std::string& device = "0") {
  return fmt::format(
      R"({{"format": 1, "host": "{}", "device": "{}", "complete": true, "platform": {{}}, "results": [
    {{"case": "demo/case", "variant": "broken", "source": "1", "verdict": "pass", "outcome": "{}", "end": "{}"}}]}})",
      host, device, end == "exit" ? "ok" : end, end);
}

inline void put_record(const Installation& site, const fs::path& name, const std::string& text) {
  fs::create_directories(site.file(name).parent_path());
  site.write(name, text);
}

}  // namespace misfire::diff_test
