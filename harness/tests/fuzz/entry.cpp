// libFuzzer's way in. MISFIRE_FUZZ_TARGET names the target.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const target = std::getenv("MISFIRE_FUZZ_TARGET");
  misfire::fuzz(target ? target : "", std::string(data, data + size));
  return 0;
}
