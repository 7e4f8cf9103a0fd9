// Replays the fuzzer's seeds, and the inputs with which it found something.
#include <fstream>

#include "real_corpus.hpp"
#include "tests/fuzz/targets.hpp"

namespace misfire {
namespace {

TEST(FuzzInputs, BreakNoPromise) {
  size_t replayed = 0;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(root / "harness/tests/fuzz/inputs")) {
    if (!entry.is_regular_file()) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    EXPECT_NO_THROW(fuzz(entry.path().parent_path().filename(), bytes)) << entry.path();
    ++replayed;
  }
  EXPECT_GT(replayed, 0U);
}

}  // namespace
}  // namespace misfire
