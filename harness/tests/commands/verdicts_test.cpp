// What `misfire run` concludes: each verdict, each exit code, and every way to refuse a false pass.
#include "installation.hpp"

namespace misfire {
namespace {

const CaseDouble quarantined_case{
    .broken = "case $LD_PRELOAD in *quarantine*) misconfigured ;; *) refused ;; esac",
    .front_matter = R"("quarantine": true)",
    .rules = "[{broken: '" + invalid_value + "', quarantined: '" + invalid_configuration + "'}]"};

// The rule allows every outcome that these programs could be taken to have.
void expect_error(const std::string& program, std::string_view reason) {
  Installation site;
  site.add({.broken = program, .rules = "[{broken: {one_of: [ok, SIGKILL, '" + invalid_value + "']}}]"});
  EXPECT_TRUE(exits(site.run(), 3));
  EXPECT_TRUE(are(site.results({"verdict"}), {"error", "pass"}));
  EXPECT_TRUE(has(site.results({"reason"}).at(0), reason));
}

TEST(Verdict, PassExits0AndFillsTheRecord) {
  Installation site;
  site.add({});
  const Reply reply = site.run();
  EXPECT_TRUE(exits(reply, 0));
  EXPECT_TRUE(has(reply.out, "pass      demo/case  launch: cudaErrorInvalidValue\n"));
  EXPECT_TRUE(has(reply.out, "1 case: 1 passed"));
  const Node record = site.record();
  EXPECT_EQ(row(record, {"format", "device", "complete"}), "1 | 0000:1b:00.0 | true");
  EXPECT_EQ(row(record.at("platform"), {"gpu", "arch", "driver", "driver_api", "runtime", "mig"}),
            "Test GPU | 90 | 580.10.02 | 13.0 | 13.0 | false");
  EXPECT_TRUE(are(site.results({"case", "title", "variant", "source", "verdict"}),
                  {"demo/case | Title of demo/case | broken | digest-1 | pass",
                   "demo/case | Title of demo/case | fixed | digest-1 | pass"}));
  EXPECT_TRUE(are(site.results({"outcome", "expected", "sticky", "reason", "end"}),
                  {"launch: cudaErrorInvalidValue | [launch: cudaErrorInvalidValue] | false | null | exit",
                   "ok | [ok] | false | null | exit"}));
  EXPECT_TRUE(are(rows(record.at("results").items().at(0).at("errors"), {"call", "name", "code"}),
                  {"launch | cudaErrorInvalidValue | 1"}));
}

TEST(Verdict, AFindingStandsWhenTheRunIsCutShortAfterIt) {
  Installation site;
  site.add({.broken = "misconfigured", .fixed = "signal_harness TERM; sleep 20"});
  EXPECT_TRUE(exits(site.run(), 1));
  EXPECT_TRUE(are(site.results({"variant", "verdict"}), {"broken | mismatch"}));
  EXPECT_EQ(row(site.record(), {"complete"}), "false");
}

TEST(Verdict, AnOldRecordDoesNotOutliveARunThatCouldNotStart) {
  Installation site;
  site.add({});
  EXPECT_TRUE(exits(site.run(), 0));
  EXPECT_TRUE(fails_with(site.run({}, {{"TMPDIR", "/no/such/folder"}}), 3, "set TMPDIR"));
  EXPECT_EQ(row(site.record(), {"complete"}), "false");
}

TEST(Verdict, ACrashAtTheMistakeAndAWrongResultAreOutcomes) {
  Installation site;
  site.add(
      {.id = "demo/crash", .broken = "mark enter launch; kill -KILL $$", .rules = "[{broken: SIGKILL}]"});
  site.add(
      {.id = "demo/wrong", .broken = "launch 0 cudaSuccess; finish 2", .rules = "[{broken: wrong-result}]"});
  EXPECT_TRUE(exits(site.run(), 0));
  EXPECT_TRUE(are(site.results({"outcome", "end"}),
                  {"SIGKILL | SIGKILL", "ok | exit", "wrong-result | wrong-result", "ok | exit"}));
}

TEST(Verdict, MismatchExits1AndShowsBothSides) {
  Installation site;
  site.add({.broken = "misconfigured"});
  const Reply reply = site.run();
  EXPECT_TRUE(exits(reply, 1));
  EXPECT_TRUE(are(site.results({"verdict"}), {"mismatch", "pass"}));
  EXPECT_TRUE(has(reply.out, "expected  " + invalid_value));
  EXPECT_TRUE(has(reply.out, "observed  " + invalid_configuration));
  EXPECT_TRUE(has(reply.out, "misfire run demo/case --plain"));
}

TEST(Verdict, AMistakeThatIsGoneIsAMismatch) {
  Installation site;
  site.add({.broken = "works"});
  EXPECT_TRUE(exits(site.run(), 1));
  EXPECT_TRUE(are(site.results({"verdict", "outcome"}), {"mismatch | ok", "pass | ok"}));
}

TEST(Verdict, FlakyExits1AndKeepsEveryAttempt) {
  Installation site;
  site.add({.broken = "first_time && works; refused"});
  EXPECT_TRUE(exits(site.run(), 1));
  EXPECT_TRUE(are(site.results({"verdict"}), {"flaky", "pass"}));
  EXPECT_TRUE(are(rows(site.record().at("results").items().at(0).at("attempts"), {"outcome"}),
                  {"ok", invalid_value, invalid_value}));
}

TEST(Verdict, SkippedExits77OnlyIfNothingElseRan) {
  Installation site;
  site.add({.broken = "note ran", .fixed = "note ran", .front_matter = R"("needs": {"gpus": 2})"});
  EXPECT_TRUE(exits(site.run(), 77));
  EXPECT_TRUE(are(site.results({"verdict", "outcome"}), {"skipped | null", "skipped | null"}));
  EXPECT_TRUE(has(site.results({"reason"}).at(0), "needs 2 GPUs"));
  site.add({.id = "demo/other"});
  EXPECT_TRUE(exits(site.run(), 0));
  EXPECT_TRUE(are(site.notes(), {}));
}

TEST(Verdict, ThePlatformPicksTheRule) {
  Installation site;
  site.add({.rules = "[{when: {arch: '<80'}, broken: ok}, {when: {driver: '<580.10'}, broken: SIGSEGV},"
                     " {when: {runtime: '<13.0'}, broken: wrong-result}, {broken: '" +
                     invalid_value + "'}]"});
  const auto judged_on = [&](const ProbeDouble& probe) {
    site.set_probe(probe);
    site.run();
    return site.results({"verdict", "expected"}).at(0);
  };
  EXPECT_EQ(judged_on({.arch = 75, .runtime = "12.9"}), "mismatch | [ok]");
  EXPECT_EQ(judged_on({.driver = "580.9.01"}), "mismatch | [SIGSEGV]");
  EXPECT_EQ(judged_on({.runtime = "12.9"}), "mismatch | [wrong-result]");
  EXPECT_EQ(judged_on({}), "pass | [launch: cudaErrorInvalidValue]");
}

TEST(Verdict, NoMatchingRuleIsAnError) {
  Installation site;
  site.add({.rules = "[{when: {arch: '<80'}, broken: ok}]"});
  EXPECT_TRUE(exits(site.run(), 3));
  EXPECT_TRUE(has(site.results({"verdict", "reason"}).at(0), "error | no rule in demo.yaml matches"));
}

TEST(ExitCode, ADifferenceWinsOverAnError) {
  Installation site;
  site.add({.id = "demo/differs", .broken = "works"});
  site.add({.id = "demo/error", .broken = "exit 0"});
  EXPECT_TRUE(exits(site.run(), 1));
  EXPECT_TRUE(are(site.results({"verdict"}), {"mismatch", "pass", "error", "pass"}));
}

TEST(ExitCode, WrongUsageExits2BeforeAnythingRuns) {
  Installation site;
  site.add({.broken = "note ran"});
  EXPECT_TRUE(fails_with(site.misfire({"rnu"}), 2, "unknown command 'rnu'"));
  EXPECT_TRUE(fails_with(site.run({"--fast"}), 2, "--fast"));
  EXPECT_TRUE(fails_with(site.run({"demo/case", "other/*"}), 2, "other/*"));
  EXPECT_TRUE(fails_with(site.run({"--jobs", "0"}), 2, "--jobs"));
  EXPECT_TRUE(fails_with(site.run({"--require-driver", ""}), 2, "--require-driver"));
  EXPECT_TRUE(fails_with(site.run({"--junit", "run.json"}), 2, "the same file"));
  EXPECT_TRUE(fails_with(site.run({"--junit", "run.json/junit.xml"}), 2, "junit.xml"));
  EXPECT_TRUE(fails_with(site.run({"--expected", "absent"}), 2, "absent"));
  site.write("own/demo.yaml", "case:\n  - brokn: ok\n");
  EXPECT_TRUE(fails_with(site.run({"--expected", "own"}), 2, "demo.yaml:2"));
  EXPECT_TRUE(are(site.notes(), {}));
}

TEST(ExitCode, NoGpuExits3AndReplacesTheOlderRecord) {
  Installation site;
  site.add({});
  ASSERT_TRUE(exits(site.run(), 0));
  site.set_probe(probe_without_gpu);
  EXPECT_TRUE(fails_with(site.run(), 3, "no usable GPU: the driver finds no GPU"));
  EXPECT_EQ(row(site.record(), {"complete", "results"}), "false | []");
}

TEST(NoFalsePass, AFailedStartHidesNoDifference) {
  Installation site;
  site.add({.broken = "first_time && exit 9; works"});
  EXPECT_TRUE(exits(site.run({"--repeat", "3"}), 1));
}

TEST(NoFalsePass, CrashBeforeTheMistake) { expect_error("kill -KILL $$", "before any watched call"); }

TEST(NoFalsePass, CrashBetweenWatchedCalls) {
  expect_error("launch 0 cudaSuccess; kill -KILL $$", "outside any watched call");
}

TEST(NoFalsePass, FailedSetUp) {
  expect_error("launch 1 cudaErrorInvalidValue; mark set-up-failed cudaMalloc: no memory; exit 3",
               "set-up failed: cudaMalloc: no memory");
}

TEST(NoFalsePass, NoWatchedCall) { expect_error("finish 0", "before any watched call"); }

TEST(NoFalsePass, NoAnswer) { expect_error("mark enter launch; finish 0", "inside launch"); }

TEST(NoFalsePass, NoEndMark) {
  expect_error("launch 1 cudaErrorInvalidValue; exit 1", "without marking its end");
}

TEST(NoFalsePass, MarksOnStandardOutput) { expect_error("refused 3>&1", "before any watched call"); }

TEST(NoFalsePass, AnotherDriverThanThePlatforms) {
  expect_error("mark library /other/libcuda.so.595.45.04; refused", "/other/libcuda.so.595.45.04");
}

TEST(NoFalsePass, FailingControl) {
  Installation site;
  site.add({.fixed = "refused"});
  EXPECT_TRUE(exits(site.run(), 1));
  EXPECT_TRUE(are(site.results({"verdict"}), {"error", "mismatch"}));
  site.add({.fixed = "exit 0"});
  EXPECT_TRUE(exits(site.run(), 3));
  EXPECT_TRUE(are(site.results({"verdict"}), {"error", "error"}));
}

TEST(NoFalsePass, AControlThatCannotRunIsNotHeldAgainstTheMistake) {
  Installation site;
  site.add({.front_matter = R"("fixed": {"needs": {"arch": 100}})"});
  EXPECT_TRUE(exits(site.run(), 0));
  EXPECT_TRUE(are(site.results({"verdict"}), {"pass", "skipped"}));
}

TEST(NoFalsePass, RetriesFollowAPlainLaunchWithAndWithoutTheFastStartUp) {
  Installation site;
  site.set_probe({.on_gpu = "note probe"});
  site.add({.broken = R"sh(await holder
                           kill -0 "$(cat "$WORK/holder")" && driver=held || driver=free
                           note "${CUDA_DEVICE_MAX_CONNECTIONS-default} $driver"; works)sh"});
  EXPECT_TRUE(exits(site.run(), 1));
  EXPECT_TRUE(are(site.notes(), {"probe", "1 held", "probe", "1 held", "default free", "probe"}));
  EXPECT_TRUE(are(rows(site.record().at("results").items().at(0).at("attempts"), {"alone", "plain"}),
                  {"false | false", "true | false", "true | true"}));
}

TEST(NoFalsePass, RetriesWaitUntilTheyAreAlone) {
  Installation site;
  site.add({.id = "demo/differs", .broken = "await busy; note attempt; works"});
  site.add({.id = "demo/slow",
            .broken = R"(echo yes >"$WORK/busy"; await notes; sleep 0.3; note neighbour ends; refused)"});
  EXPECT_TRUE(exits(site.run({"--jobs", "2"}), 1));
  EXPECT_TRUE(are(site.notes(), {"attempt", "neighbour ends", "attempt", "attempt"}));
}

TEST(NoFalsePass, ADeadGpuIsNoMismatch) {
  Installation site;
  site.set_probe({.on_gpu = "first_time || { mark failed the GPU is lost; exit 1; }"});
  site.add({.broken = "misconfigured"});
  const Reply reply = site.run();
  EXPECT_TRUE(exits(reply, 3));
  EXPECT_TRUE(has(reply.out, "the GPU stopped answering: the GPU is lost"));
  EXPECT_EQ(row(site.record(), {"complete", "results"}), "false | []");
}

TEST(NoFalsePass, TheQuarantineLibraryLoadsFromAPathWithASpace) {
  Installation site;
  site.add(quarantined_case);
  EXPECT_TRUE(exits(site.run(), 0));
  EXPECT_TRUE(are(site.results({"variant", "outcome"}),
                  {"broken | " + invalid_value, "fixed | ok", "quarantined | " + invalid_configuration}));
}

TEST(NoFalsePass, SilentQuarantineLibrary) {
  Installation site;
  site.add(quarantined_case);
  // An empty file, which the loader passes over, also hides any copy on the caller's search path.
  write_text(site.layout().libraries() / "libmisfire-quarantine.so", "");
  EXPECT_TRUE(exits(site.run(), 3));
  EXPECT_TRUE(are(site.results({"verdict", "reason"}),
                  {"pass | null", "pass | null", "error | the quarantine library was not loaded"}));
}

TEST(NoFalsePass, TheRecordNamesTheLibrariesBehindTheirLinks) {
  Installation site;
  site.write("libcuda.so.595.45.04", "");
  fs::create_symlink("libcuda.so.595.45.04", site.file("libcuda.so.1"));
  const std::string load = R"(mark library "$WORK/libcuda.so.1"; )";
  site.set_probe({.on_gpu = load});
  site.add({.broken = load + "refused", .front_matter = R"("needs": {"nvrtc": true})"});
  EXPECT_TRUE(exits(site.run(), 0));
  const Node record = site.record();
  EXPECT_EQ(row(record.at("platform"), {"driver"}), "595.45.04");
  EXPECT_EQ(row(record.at("libraries"), {"libcuda", "cudart", "nvrtc"}),
            fs::canonical(site.file("libcuda.so.1")).string() +
                " | /toolkit/libcudart.so.13.0 | /toolkit/libnvrtc.so.13.0");
}

}  // namespace
}  // namespace misfire
