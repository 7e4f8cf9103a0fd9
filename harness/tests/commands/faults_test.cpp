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

TEST(Faults, AreSpreadOverARunAndReportedInOrder) {
  Installation site;
  // In the order of the ids, one job would wait for c to start and the other for its turn.
  site.add({.id = "demo/a", .broken = "await c; refused", .front_matter = broken_faults});
  site.add({.id = "demo/b", .broken = "await c; refused", .front_matter = broken_faults});
  site.add({.id = "demo/c", .broken = R"(echo here >"$WORK/c"; refused)"});
  site.add({.id = "demo/d"});
  const Reply reply = site.run({"--faults", "--jobs", "2", "--timeout", "10"});
  EXPECT_TRUE(exits(reply, 0));
  EXPECT_LT(reply.out.find("demo/b"), reply.out.find("demo/c"));
  EXPECT_TRUE(are(site.results({"case"}),
                  {"demo/a", "demo/a", "demo/b", "demo/b", "demo/c", "demo/c", "demo/d", "demo/d"}));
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
