// Programs that fault take turns: beside another's fault, a driver may report theirs too late.
#include "installation.hpp"

namespace misfire {
namespace {

const std::string broken_faults = R"("broken": {"needs": {"faults": true}})";

void add_cases_that_fault(Installation& site) {
  for (const char* id : {"demo/a", "demo/b", "demo/c"})
    site.add({.id = id, .broken = "note in; sleep 0.1; note out; refused", .front_matter = broken_faults});
}

TEST(Faults, TakeTurns) {
  Installation site;
  add_cases_that_fault(site);
  EXPECT_TRUE(exits(site.run({"--faults"}), 0));
  EXPECT_TRUE(are(site.notes(), {"in", "out", "in", "out", "in", "out"}));
}

TEST(Faults, TakeTurnsUnderParallelCtest) {
  Installation site;
  add_cases_that_fault(site);
  ASSERT_TRUE(exits(site.misfire({"ctest", "state"}), 0));
  site.shell("for name in a b c; do MISFIRE_FAULTS=1 misfire ctest state demo/$name & done; wait");
  EXPECT_TRUE(are(site.notes(), {"in", "out", "in", "out", "in", "out"}));
}

TEST(Faults, LetOtherProgramsRunBesideThem) {
  Installation site;
  site.add(
      {.id = "demo/a", .broken = R"(echo here >"$WORK/a"; await b; refused)", .front_matter = broken_faults});
  site.add({.id = "demo/b", .broken = R"(await a; echo here >"$WORK/b"; refused)"});
  EXPECT_TRUE(exits(site.run({"--faults", "--jobs", "2"}), 0));
}

TEST(Faults, ASecondLookWaitsForThoseThatRun) {
  Installation site;
  add_cases_that_fault(site);
  site.add({.id = "demo/a", .broken = "note in; note out; works", .front_matter = broken_faults});
  EXPECT_TRUE(exits(site.run({"--faults"}), 1));
  EXPECT_TRUE(are(site.notes(), {"in", "out", "in", "out", "in", "out", "in", "out", "in", "out"}));
}

}  // namespace
}  // namespace misfire
