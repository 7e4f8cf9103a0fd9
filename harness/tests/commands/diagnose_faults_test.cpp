// A fault on the device: which launch is named, and that no innocent one is.
#include "diagnose_site.hpp"

namespace misfire {
namespace {

// The innermost line of faulting.cpp that is no helper's.
std::string launching_place(const Node& finding) {
  for (const Node& frame : finding.at("stack").items()) {
    const std::string file = frame.find("file") ? fs::path(frame.at("file").text()).filename().string() : "";
    if (file == "faulting.cpp" && frame.at("function").text() != "run")
      return file + ":" + frame.at("line").text();
  }
  return "nowhere";
}

Strings suspects_in(const DiagnoseSite& site) {
  return rows(site.first_finding().at("suspects"), {"kernel"});
}

void expect_guilty(const Strings& scenes, const std::string& mark = "", const Variables& variables = {}) {
  SCOPED_TRACE(join(scenes, " "));
  const DiagnoseSite site;
  ASSERT_TRUE(exits(site.diagnose(faulting(scenes), variables), 0));
  ASSERT_TRUE(are(site.findings({"kernel", "code", "suspects"}), {"faulty | 700 | []"}));
  if (mark.empty()) return;
  EXPECT_EQ(launching_place(site.first_finding()), marked_place("faulting.cpp", mark));
}

TEST(WatchLayer, NamesTheGuiltyLaunchAmongEarlierAndLaterOnes) {
  const DiagnoseSite site;
  const Reply reply = site.diagnose(faulting({"among-others", "wait"}));
  EXPECT_TRUE(prints(reply, "700\n"));
  const Node finding = site.first_finding();
  EXPECT_EQ(row(finding, {"kernel", "grid", "block", "stream", "suspects", "unmarked"}),
            "faulty | [1, 2, 3] | [4, 5, 6] | the default stream | [] | null");
  EXPECT_EQ(launching_place(finding), marked_place("faulting.cpp", "guilty"));
  EXPECT_EQ(row(finding.at("reported_at"), {"call"}), "cuCtxSynchronize");
  EXPECT_EQ(place_of(finding.at("reported_at")), marked_place("faulting.cpp", "wait"));
  const Node argument = finding.at("arguments").items().at(0);
  EXPECT_EQ(row(argument, {"allocation", "allocation_bytes", "offset", "is_freed"}),
            "1 | 4096 | 512 | false");
  EXPECT_EQ("faulting.cpp:" + argument.at("made_at").at("line").text(),
            marked_place("faulting.cpp", "allocated"));
  EXPECT_TRUE(has(reply.err, "misfire: kernel `faulty` used an address that it may not"));
  EXPECT_TRUE(has(reply.err, "512 bytes into allocation 1 (4 KiB)"));
  EXPECT_TRUE(has(reply.err, "100 launches later, by cuCtxSynchronize"));
}

TEST(WatchLayer, TellsTwoLinesApartThatLaunchOneKernelThroughOneHelper) {
  expect_guilty({"two-lines", "wait"}, "second line");
}

// No query helps in these, so only the order of the launches shows what had finished.
TEST(WatchLayer, ALaunchThatHasStartedClearsAnotherThreadsOnItsStream) {
  expect_guilty({"queries-say-busy", "two-threads", "wait"}, "other thread");
}

TEST(WatchLayer, AWaitForAnEventClearsWhatCameBeforeTheEventOrBehindTheWait) {
  expect_guilty({"queries-say-busy", "after-event", "wait"});
  expect_guilty({"queries-say-busy", "fault-before-event", "wait"}, "before event");
}

TEST(WatchLayer, TheProgramsOwnQueriesAndWaitsForEventsClearItsLaunches) {
  expect_guilty({"wait-for-event", "faulty", "wait"}, "faulty");
  expect_guilty({"good-per-thread", "query-per-thread", "faulty", "wait"}, "faulty");
  expect_guilty({"launch-behind-event", "wait"});
}

TEST(WatchLayer, PollingClearsTheLastLaunchOfAnotherStream) {
  expect_guilty({"good-on-first", "faulty", "pause", "wait"}, "faulty");
}

TEST(WatchLayer, ABlockingLaunchReturnsItsOwnFault) {
  expect_guilty({"good-on-first", "faulty"}, "faulty", {{"CUDA_LAUNCH_BLOCKING", "1"}});
}

TEST(WatchLayer, WhatOnlyLooksLikeAWaitClearsNoLaunch) {
  expect_guilty({"block-too-late", "faulty", "wait"}, "faulty");
  expect_guilty({"faulty", "empty-copy", "wait"}, "faulty");
}

TEST(WatchLayer, StreamsSideBySideGiveSuspectsAndNoKernel) {
  const DiagnoseSite site;
  const Reply reply = site.diagnose(faulting({"two-streams", "wait"}));
  EXPECT_TRUE(are(site.findings({"kernel", "certainty"}), {"null | likely"}));
  EXPECT_TRUE(are(rows(site.first_finding().at("suspects"), {"kernel", "stream"}),
                  {"faulty | stream 2", "endless | stream 1"}));
  EXPECT_EQ(launching_place(site.first_finding()), "nowhere");
  EXPECT_TRUE(has(reply.err, "misfire: a kernel used an address"));
}

TEST(WatchLayer, ADependentLaunchGetsNoMarkAndTheFindingSaysSo) {
  const DiagnoseSite site;
  EXPECT_TRUE(prints(site.diagnose(faulting({"queries-say-busy", "dependent", "wait"})), "0\n700\n"));
  EXPECT_TRUE(are(site.findings({"kernel"}), {"null"}));
  EXPECT_TRUE(are(suspects_in(site), {"faulty", "blur"}));
  EXPECT_TRUE(has(site.first_finding().at("unmarked").text(), "dependent launch"));
}

TEST(WatchLayer, WithoutMarksAFaultListsTheLaunchesSinceTheLastWait) {
  const DiagnoseSite site;
  const Strings scenes{"good", "wait", "faulty", "good", "wait", "marks"};
  EXPECT_TRUE(prints(site.diagnose(faulting(scenes), {}, {"--no-marks"}), "0\n0\n700\n0\n"));
  EXPECT_TRUE(are(site.findings({"kernel", "where", "has_more_suspects", "unmarked"}),
                  {"null | null | false | marks are turned off"}));
  EXPECT_TRUE(are(suspects_in(site), {"blur", "faulty"}));

  const Reply reply = site.diagnose(faulting({"among-others", "wait"}), {}, {"--no-marks"});
  EXPECT_TRUE(are(site.findings({"kernel", "has_more_suspects"}), {"null | true"}));
  EXPECT_TRUE(has(reply.err, "and others, which were not recorded"));
}

TEST(WatchLayer, AFaultIsNotLaidOnTheLaunchBeforeOneThatWasHardToFollow) {
  for (const auto& [scene, options] : {std::pair{"far-config", Strings{"--no-marks"}},
                                       {"short-buffer", {}},
                                       {"old-launch", {}},
                                       {"reused-stream", {}}}) {
    const DiagnoseSite site;
    site.diagnose(faulting({"queries-say-busy", "good", scene, "wait"}), {}, options);
    EXPECT_FALSE(site.findings().empty()) << scene;
    EXPECT_FALSE(contains(site.findings({"kernel"}), "blur")) << scene;
  }
  expect_guilty({"far-config", "wait"});
}

TEST(WatchLayer, ACaptureGetsNoMarkAndIsNotDisturbed) {
  const DiagnoseSite site;
  EXPECT_TRUE(prints(site.diagnose(faulting({"queries-say-busy", "captures", "marks"})), "0\n0\n0\n0\n2\n"));
  EXPECT_TRUE(are(site.findings(), {}));
}

TEST(WatchLayer, AContextThatTakesOverADetachedOnesHandleGetsItsOwnMarks) {
  expect_guilty({"queries-say-busy", "detach", "faulty", "wait"}, "faulty");
}

TEST(WatchLayer, AFaultThatTheProgramNeverAsksForIsFound) {
  for (const Strings& scenes :
       {Strings{"faulty", "queries-notice"}, {"faulty", "queries-notice", "destroy"}}) {
    const DiagnoseSite site;
    const Reply reply = site.diagnose(faulting(scenes), {}, {"--error-exitcode", "9"});
    EXPECT_TRUE(exits(reply, 9));
    ASSERT_TRUE(are(site.findings({"kernel", "code"}), {"faulty | 700"}));
    EXPECT_EQ(site.first_finding().find("reported_at") != nullptr, scenes.back() == "destroy");
  }
}

TEST(WatchLayer, AFaultThatWasNeverAskedForOutlastsAKill) {
  const DiagnoseSite site;
  EXPECT_TRUE(exits(site.diagnose(faulting({"queries-notice", "faulty", "pause", "kill"})), 137));
  EXPECT_TRUE(are(site.findings({"kernel", "code"}), {"faulty | 700"}));
}

TEST(WatchLayer, AProgramExitsThoughTheDriverNeverAnswersAQuery) {
  EXPECT_TRUE(
      prints(DiagnoseSite().diagnose(faulting({"queries-hang", "good", "pause", "good-on-first"})), ""));
}

TEST(WatchLayer, AnAssertionsTextIsInTheFindingThoughTheProgramHidesIt) {
  const std::string place = "my {}%s.cu:7: void check<" + std::string(9000, 'T') + ">(int *): ";
  const std::string words = "Assertion `x < 0.5 && \"\033[2J{}\"` failed";
  const Variables variables{{"ASSERTION", place + "block: [1,0,0], thread: [2,0,0] " + words + "."}};
  const DiagnoseSite site;
  const Reply hidden = site.diagnose(
      {"sh", "-c", R"(exec "$0" start asserting wait 2>captured)", faulting_program}, variables);
  EXPECT_EQ(read_text(site.file("captured")), variables.at("ASSERTION") + "\n");
  EXPECT_TRUE(are(site.findings({"kernel", "rule", "certainty"}), {"asserting | fault.assertion | proven"}));
  EXPECT_TRUE(has(site.first_finding().at("message").text(),
                  words + ", at my {}%s.cu:7, in block [1,0,0], thread [2,0,0]"));
  EXPECT_TRUE(has(hidden.err, "Assertion `x < 0.5"));
  EXPECT_TRUE(lacks(hidden.err, "\033"));
}

TEST(WatchLayer, AFaultKeepsItsLineWhateverTheProgramIsCalled) {
  const DiagnoseSite site;
  const std::string program = site.file("two words\n12 /");
  fs::create_directory(program);
  fs::copy_file(faulting_program, program + "app");
  site.diagnose({program + "app", "start", "faulty", "wait"}, {{"LD_LIBRARY_PATH", watch_doubles}});
  EXPECT_EQ(launching_place(site.first_finding()), marked_place("faulting.cpp", "faulty"));
}

const std::string python_launcher = R"(import ctypes, os, sys
driver = ctypes.CDLL(sys.argv[1])
context, module, faulty = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
driver.cuInit(0), driver.cuCtxCreate_v2(ctypes.byref(context), 0, 0)
driver.cuModuleLoadData(ctypes.byref(module), b"an image")
driver.cuModuleGetFunction(ctypes.byref(faulty), module, b"faulty")
launch, arguments = driver.cuLaunchKernel, (faulty, 1, 2, 3, 4, 5, 6, 7, None, None, None)
)";

TEST(WatchLayer, AFaultHasItsLineOfPythonAndTheTestThatLaunchedIt) {
  const DiagnoseSite site;
  site.write("größe.py", python_launcher + R"py(def step():
    launch(*arguments)
driver.double_spares_kernels(1)
os.environ["PYTEST_CURRENT_TEST"] = "a.py::test_first (call)"
step()
os.environ["PYTEST_CURRENT_TEST"] = "a.py::test_second[x (y)-\033{}] (setup)"
step()
os.environ["PYTEST_CURRENT_TEST"] = "a.py::test_third (call)"
step()
driver.cuCtxSynchronize()
)py");
  const Reply reply = site.diagnose({"python3", "größe.py", watch_doubles / "libcuda.so.1"});
  const Node finding = site.first_finding();
  EXPECT_EQ(row(finding.at("where"), {"file", "line", "function"}), "größe.py | 9 | step");
  EXPECT_TRUE(has(reply.err, "  from      größe.py:14 in <module>\n"));
  EXPECT_EQ(place_of(finding.at("reported_at")), "größe.py:17");
  EXPECT_EQ(finding.at("test").text(), "a.py::test_second[x (y)-\033{}]");
  EXPECT_TRUE(lacks(reply.err, "\033"));
}

TEST(WatchLayer, TheUsersLineIsFoundUnderDeepAndGeneratedCode) {
  const DiagnoseSite site;
  const std::string generated = site.file("cache/ab/cab" + std::string(49, '7') + ".py");
  const std::string program =
      python_launcher + R"py(text = "def call(n): call(n - 1) if n else launch(*arguments)"
exec(compile(text, sys.argv[2], "exec"))
call(250)
driver.cuCtxSynchronize()
)py";
  site.write("model.py", program);
  site.diagnose({"python3", "model.py", watch_doubles / "libcuda.so.1", generated});
  EXPECT_EQ(place_of(site.first_finding()), "model.py:10");
  site.diagnose({"python3", "-c", program, watch_doubles / "libcuda.so.1", generated});
  EXPECT_EQ(place_of(site.first_finding()), "<string>:10");
}

// The line of each frame in `file`, innermost first.
std::string python_lines_of(const Node& finding, const std::string& file) {
  Strings lines;
  for (const Node& frame : finding.at("stack").items()) {
    if (row(frame, {"file"}).ends_with(file)) lines.push_back(row(frame, {"line"}));
  }
  return join(lines, " ");
}

TEST(WatchLayer, StacksThatShareFramesAreToldApart) {
  const DiagnoseSite site;
  site.write("model.py",
             python_launcher + R"py(def a(*rest): rest[0](*rest[1:]) if rest else launch(*arguments)
def b(*rest): rest[0](*rest[1:]) if rest else launch(*arguments)
driver.double_spares_kernels(int(sys.argv[2]))
for path in [(a, b), (b, a), (a, b, a), (a, a, b), (a,), (a, b)]: path[0](*path[1:])
driver.cuCtxSynchronize()
)py");
  const Strings expected{"9 8 11", "8 9 11", "8 9 8 11", "9 8 8 11", "8 11", "9 8 11"};
  for (size_t guilty = 0; guilty < expected.size(); ++guilty) {
    site.diagnose({"python3", "model.py", watch_doubles / "libcuda.so.1", std::to_string(guilty)});
    EXPECT_EQ(python_lines_of(site.first_finding(), "model.py"), expected[guilty]);
  }
}

// The layer keeps 32 MiB of texts. Here 12 MB of other names come between each frame and its caller.
TEST(WatchLayer, ANewStackDoesNotLeadToFramesThatWereOverwritten) {
  const DiagnoseSite site;
  site.write("model.py", python_launcher + R"py(import time
def step(): launch(*arguments)
def main(depth):
    for number in range(12000):
        step.__code__ = step.__code__.replace(co_name=f"{number:500}", co_filename="x" * 500)
        kept.append(step.__code__), step()
    time.sleep(0.2)  # Where the loop has used up the time that stacks may take, this earns some back.
    main(depth - 1) if depth else launch(*arguments)
kept = []
driver.double_spares_kernels(36000)
main(2)
driver.cuCtxSynchronize()
)py");
  site.diagnose({"python3", "model.py", watch_doubles / "libcuda.so.1"});
  EXPECT_EQ(python_lines_of(site.first_finding(), "model.py"), "15 15 15 18");
}

// Each code object is freed before the next is made, which is then given its address.
TEST(WatchLayer, TellsTheStatementsOfANotebooksCellApart) {
  const DiagnoseSite site;
  site.write("notebook.py", python_launcher + R"py(import ast
driver.double_spares_kernels(87)
for statement in ast.parse("launch(*arguments)\n" * 100).body:
    exec(compile(ast.Module([statement], []), "cell.py", "exec"))
driver.cuCtxSynchronize()
)py");
  site.diagnose({"python3", "notebook.py", watch_doubles / "libcuda.so.1"});
  EXPECT_EQ(place_of(site.first_finding()), "cell.py:88");
}

// The name of each file is freed too. The guilty launch is from a known line, or else from a new one.
TEST(WatchLayer, TellsScriptsApartThatRunInTurn) {
  const DiagnoseSite site;
  site.write("jobs.py", python_launcher + R"py(def known(): launch(*arguments)
def new(): launch(*arguments)
driver.double_spares_kernels(19)
for number, step in enumerate([known] * 19 + [eval(sys.argv[2])]):
    exec(compile("step()", f"job{number + 10}.py", "exec"))
driver.cuCtxSynchronize()
)py");
  for (const char* last : {"known", "new"}) {
    site.diagnose({"python3", "jobs.py", watch_doubles / "libcuda.so.1", last});
    EXPECT_EQ(python_lines_of(site.first_finding(), "job29.py"), "1") << last;
  }
}

TEST(WatchLayer, TellsACallerFromAnEarlierFunctionAtItsAddress) {
  const DiagnoseSite site;
  site.write("jobs.py", python_launcher + R"py(def known(): launch(*arguments)
def new(): launch(*arguments)
driver.double_spares_kernels(19)
for number, step in enumerate([known] * 19 + [new]):
    exec(compile("\ndef job():" + "\n" * (number + 1) + "    step()", "job.py", "exec"))
    job()
    del job
driver.cuCtxSynchronize()
)py");
  site.diagnose({"python3", "jobs.py", watch_doubles / "libcuda.so.1"});
  EXPECT_EQ(python_lines_of(site.first_finding(), "job.py"), "22");
}

}  // namespace
}  // namespace misfire
