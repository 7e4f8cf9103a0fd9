"""`pytest --misfire`, on small suites. ci/check-suites runs this, and says which driver they get."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).parent
ON_GPU = "ON_GPU" in os.environ
PYTEST = [sys.executable, "-m", "pytest"]
DIAGNOSE = [sys.executable, "-m", "cuda_misfire"]
DEAD = "this test failed only because the CUDA context is dead. The cause is "


class Folder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a suite ")))
        for file in [*HERE.glob("python/*.py"), HERE / "kernels.ptx"]:
            shutil.copy(file, self.folder)

    def write(self, tests):
        head = "import subprocess, sys, unittest\nimport device, pytest\n"
        (self.folder / "test_it.py").write_text(head + textwrap.dedent(tests))

    def start(self, *command):
        done = subprocess.run(
            command,
            check=False,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )
        self.output = done.stdout
        return done.returncode

    def failures(self, *arguments, command=PYTEST, status=1):
        """The message of each test that failed, from JUnit. `self.texts` gets its whole text."""
        self.assertEqual(self.start(*command, "--junitxml=junit.xml", *arguments), status, self.output)
        cases = ElementTree.parse(self.folder / "junit.xml").iter("testcase")
        failed = {case.get("name"): one for case in cases for one in case if one.tag in ("failure", "error")}
        self.texts = {name: one.text for name, one in failed.items()}
        return {name: one.get("message") for name, one in failed.items()}

    def assert_blames_the_guilty(self, file, *options):
        failures = self.failures("--misfire", file, *options)
        lines = (self.folder / file).read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if text.endswith("# line: guilty"))
        self.assertRegex(failures.pop("test_guilty"), r"^misfire: kernel `\w+.*` ", self.output)
        self.assertIn(f"{file}:{line} in test_guilty", self.texts["test_guilty"])
        for name, message in failures.items():
            self.assertTrue(message.startswith(f"misfire: {DEAD}{file}::test_guilty: kernel"), self.output)
            self.assertIn("CUDA error", self.texts[name])
        self.assertEqual(self.output.count("misfire: as reported above"), 1, self.output)
        if failures:
            self.assertRegex(self.output, f"note: {len(failures)} tests? failed only because")
        return sorted(failures)


class OneFaultingTest(Folder):
    LATER = tuple(f"test_later[{number}]" for number in range(1, 6))

    def test_the_guilty_test_fails_and_the_later_ones_name_it(self):
        self.assertCountEqual(self.assert_blames_the_guilty("test_driver.py"), self.LATER)

    def test_under_xdist(self):
        self.assertCountEqual(
            self.assert_blames_the_guilty("test_driver.py", "-n2", "--dist=loadfile"), self.LATER
        )

    def test_spread_over_workers(self):
        self.assertLessEqual(set(self.assert_blames_the_guilty("test_driver.py", "-n3")), set(self.LATER))

    @unittest.skipUnless(ON_GPU, "needs a GPU")
    def test_in_pytorch(self):
        self.assertCountEqual(self.assert_blames_the_guilty("test_torch.py"), self.LATER)

    @unittest.skipUnless(ON_GPU, "needs a GPU")
    def test_in_pytorch_under_xdist(self):
        self.assertLessEqual(set(self.assert_blames_the_guilty("test_torch.py", "-n2")), set(self.LATER))

    def test_on_a_stream_that_cannot_be_polled(self):
        self.write("def test_guilty(): device.launch('faulty', stream=2)")
        self.assertIn("kernel `faulty`", self.failures("--misfire", "test_it.py")["test_guilty"])

    @unittest.skipIf(ON_GPU, "needs the stand-in")
    def test_what_an_assertion_prints_is_captured(self):
        self.write("def test_guilty(): device.launch('asserting')")
        command = [
            "env",
            "ASSERTION=a.cu:3: f: block: [0,0,0], thread: [0,0,0] Assertion `i < n` failed.",
            *PYTEST,
        ]
        self.assertIn(
            "failed an assertion", self.failures("--misfire", "test_it.py", command=command)["test_guilty"]
        )
        self.assertRegex(self.output, "Captured stderr call -+\na.cu:3")

    def test_a_test_that_ends_its_context_is_waited_for(self):
        self.write("""
            def test_guilty():
                device.launch("faulty")
                device.driver.cuDevicePrimaryCtxReset_v2(0)
        """)
        self.assertIn("kernel `faulty`", self.failures("--misfire", "test_it.py")["test_guilty"])

    @unittest.skipIf(ON_GPU, "needs the stand-in")
    def test_a_kernel_that_outlasts_its_test_is_waited_for_once(self):
        self.write("""
            import time
            def test_starts(): device.launch("endless")
            @pytest.fixture
            def start(): return time.monotonic()
            def test_goes_on(start): assert time.monotonic() - start < 5
        """)
        self.assertEqual(self.failures("--misfire", "test_it.py", status=0), {})

    def test_a_later_test_that_fails_without_cuda_is_left_alone(self):
        self.write("""
            def test_guilty(): device.launch("faulty")
            def test_wrong(): assert 1 == 2
            def test_right(): pass
        """)
        failures = self.failures("--misfire", "test_it.py")
        self.assertCountEqual(failures, ["test_guilty", "test_wrong"])
        self.assertNotIn("misfire", self.texts["test_wrong"])

    def test_a_fault_at_import_is_no_tests(self):
        self.write("""
            device.launch("faulty")
            def test_innocent(): pass
            def test_victim(): device.fill()
        """)
        failures = self.failures("--misfire", "test_it.py")
        self.assertCountEqual(failures, ["test_victim"])
        self.assertIn(DEAD + "code outside the tests", failures["test_victim"])
        self.assertIn("test_it.py:4 in <module>", self.output)

    def test_an_allowed_fault_is_still_named_by_its_victims(self):
        self.write("""
            @pytest.mark.misfire_allow("*")
            def test_guilty(): device.launch("faulty")
            def test_victim(): device.fill()
        """)
        failures = self.failures("--misfire", "test_it.py")
        self.assertCountEqual(failures, ["test_victim"])
        self.assertIn(DEAD + "test_it.py::test_guilty", failures["test_victim"])


class RefusedCalls(Folder):
    def test_tests_that_fail_at_one_line_are_told_apart(self):
        self.write("""
            marker = pytest.mark.misfire_allow("launch.grid-not-empty")
            numbers = [pytest.param(n, marks=[] if n % 35 == 2 else marker) for n in range(80)]
            @pytest.mark.parametrize("n", numbers)
            def test_same(n): device.launch("fill", 0)
        """)
        failures = self.failures("--misfire", "test_it.py")
        self.assertCountEqual(failures, ["test_same[2]", "test_same[37]", "test_same[72]"])
        self.assertIn("launch.grid-not-empty", self.texts["test_same[72]"])

    def test_a_thousand_expected_errors_leave_room_for_the_next(self):
        self.write("""
            @pytest.mark.misfire_allow
            @pytest.mark.parametrize("n", range(1001))
            def test_expected(n): device.launch("fill", 0)
            def test_last(): device.launch("fill", 0)
        """)
        self.assertCountEqual(self.failures("--misfire", "test_it.py"), ["test_last"])

    def test_a_marker_allows_only_what_it_names(self):
        self.write("""
            allow = pytest.mark.misfire_allow
            @allow("geometry/zero-grid")
            def test_case(): device.launch("fill", 0)
            @allow
            def test_bare(): device.launch("fill", 0)
            @allow("launch.grid-z-limit")
            def test_other(): device.launch("fill", 0)
            @allow("launch.grid-not-emty")
            def test_slip(): device.launch("fill", 0)
            @allow(rule="launch.grid-z-limit")
            def test_keyword(): device.launch("fill", 0)
            @allow
            def test_fault(): device.launch("faulty")
        """)
        failures = self.failures("--misfire", "--strict-markers", "test_it.py")
        self.assertCountEqual(failures, ["test_other", "test_slip", "test_keyword", "test_fault"])
        self.assertIn("did you mean 'launch.grid-not-empty'?", self.texts["test_slip"])

    def test_a_failed_test_keeps_its_traceback(self):
        self.write("""
            def test_raises(): device.fill(0)
            class Old(unittest.TestCase):
                def test_method(self): device.fill(0)
        """)
        failures = self.failures("--misfire", "-n1", "test_it.py")
        self.assertCountEqual(failures, ["test_raises", "test_method"])
        for name, message in failures.items():
            self.assertRegex(message, "^misfire: cuLaunchKernel failed .*\nRuntimeError: CUDA error 1")
            self.assertRegex(self.texts[name], "(?s)raise RuntimeError.*misfire explain geometry/zero-grid")

    def test_fixtures_and_child_processes_count(self):
        self.write("""
            @pytest.fixture
            def before(): device.launch("fill", 0)
            @pytest.fixture
            def after():
                yield
                device.launch("fill", 0)
            def test_setup(before): pass
            def test_teardown(after): pass
            def test_child(): subprocess.run([sys.executable, "-c", "import device; device.launch('faulty')"])
            def test_healthy(): device.fill()
        """)
        failures = self.failures("--misfire", "test_it.py")
        self.assertCountEqual(failures, ["test_setup", "test_teardown", "test_child"])
        self.assertIn("kernel `faulty`", failures["test_child"])

    def test_a_failure_that_xfail_expects_is_no_finding(self):
        self.write("""
            @pytest.mark.xfail(strict=True)
            def test_known(): device.fill(0)
        """)
        self.assertEqual(self.failures("--misfire", "test_it.py", status=0), {})

    def test_xfail_does_not_hide_a_fault(self):
        self.write("""
            @pytest.mark.xfail(reason="rounding")
            def test_known(): device.launch("faulty"); assert 0.1 + 0.2 == 0.3
        """)
        self.assertIn("kernel `faulty`", self.failures("--misfire", "test_it.py")["test_known"])

    def test_a_test_is_judged_with_all_its_subtests(self):
        self.write("""
            def test_fallback(subtests):
                with subtests.test(), pytest.raises(RuntimeError): device.kernel("missing_fast")
                with subtests.test(): device.kernel("fill")
            def test_refused(subtests):
                device.launch("fill", 0)
                with subtests.test(): pass
            @pytest.mark.xfail
            def test_known(subtests):
                with subtests.test(): device.fill(0)
            def test_guilty(subtests):
                with subtests.test(): device.launch("faulty")
            def test_victim(subtests):
                with subtests.test(): device.fill()
        """)
        failures = self.failures("--misfire", "test_it.py")
        self.assertCountEqual(failures, ["test_refused", "test_guilty", "test_victim"])
        self.assertIn("launch.grid-not-empty", self.texts["test_refused"])
        self.assertIn(DEAD + "test_it.py::test_guilty", failures["test_victim"])

    def test_what_a_test_gets_over_does_not_depend_on_other_tests(self):
        self.write("""
            def test_fallback():
                with pytest.raises(RuntimeError): device.kernel("missing_fast")
                device.kernel("fill")
            def test_lacks(): device.kernel("missing")
            def test_finds_another(): device.kernel("faulty")
        """)
        failures = self.failures("--misfire", "test_it.py")
        self.assertCountEqual(failures, ["test_lacks"])
        self.assertIn("misfire: cuModuleGetFunction failed", failures["test_lacks"])

    def test_a_process_that_is_left_running_fails_nothing(self):
        self.write("def test_starts(): subprocess.run('sleep 5 >/dev/null 2>&1 &', shell=True)")
        self.assertEqual(self.failures("--misfire", "test_it.py", status=0), {})
        self.assertIn("processes outlived the program", self.output)

    def test_a_mistake_outside_the_tests_fails_the_run(self):
        self.write("""
            device.launch("fill", 0)
            def test_healthy(): device.fill()
        """)
        self.assertEqual(self.failures("--misfire", "test_it.py"), {})
        self.assertIn("launch.grid-not-empty", self.output)

    def test_a_file_allows_too_and_the_report_has_each_verdict(self):
        self.write("""
            @pytest.mark.parametrize("n", [1, 2])
            def test_same(n): device.launch("fill", 0)
        """)
        (self.folder / "allow.yaml").write_text(
            "- {rule: launch.*, test: 'test_it.py::test_same[2]', reason: meant}"
        )
        command = [*DIAGNOSE, "--allow", "allow.yaml", "--out", "out.json", "-m", "pytest"]
        self.assertCountEqual(self.failures("--misfire", "test_it.py", command=command), ["test_same[1]"])
        report = json.loads((self.folder / "out.json").read_text())
        self.assertEqual([one["test"] for one in report["findings"]], ["test_it.py::test_same[1]"])
        allowed = [(one["test"], one["reason"]) for one in report["handled"] if one["reason"]]
        self.assertEqual(allowed, [("test_it.py::test_same[2]", "meant")])


class OtherPlugins(Folder):
    @unittest.skipUnless(find_spec("pytest_rerunfailures"), "needs pytest-rerunfailures")
    def test_a_rerun_does_not_hide_a_finding(self):
        self.write("""
            blocks = iter([0, 1])
            def test_flaky(): device.launch("fill", next(blocks))
            plain = iter([False, True])
            def test_flaky_without_cuda(): assert next(plain)
            def test_guilty(): device.launch("faulty")
        """)
        failures = self.failures("--misfire", "--reruns=1", "test_it.py")
        self.assertCountEqual(failures, ["test_flaky", "test_guilty"])
        self.assertIn("launch.grid-not-empty", self.texts["test_flaky"])
        self.assertIn("kernel `faulty`", failures["test_guilty"])

    @unittest.skipIf(ON_GPU, "needs the stand-in")
    def test_a_timeout_during_the_wait_fails_only_its_test(self):
        self.write("""
            @pytest.fixture
            def server(): device.launch("endless")
            @pytest.mark.timeout(5)
            def test_setup(server): pass
            @pytest.mark.timeout(5)
            def test_call(): device.launch("endless")
            def test_healthy(): pass
        """)
        failures = self.failures("--misfire", "-Werror", "-n2", "test_it.py")
        self.assertCountEqual(failures, ["test_setup", "test_call"])
        for text in self.texts.values():
            self.assertRegex(text, "Timeout.*\nmisfire was waiting")

    def test_a_forked_test_that_dies_leaves_the_next_alone(self):
        (self.folder / "conftest.py").write_text(
            textwrap.dedent("""
                import os
                from _pytest.runner import runtestprotocol
                def pytest_runtest_protocol(item):
                    if item.name != "test_dies": return None
                    if os.fork() == 0: runtestprotocol(item, log=False)
                    return os.wait()
            """)
        )
        self.write("""
            import os
            def test_dies(): device.launch("fill", 0); os._exit(3)
            def test_innocent(): pass
        """)
        self.assertEqual(self.failures("--misfire", "test_it.py"), {})
        self.assertIn("test   test_it.py::test_dies", self.output)


class ChangedEnvironments(Folder):
    """PYTEST_CURRENT_TEST is all that names a test to the watch layer."""

    def write(self, tests):
        super().write("import os\nfrom unittest import mock\n" + textwrap.dedent(tests))

    def test_a_refused_call_fails_its_own_test(self):
        self.write("""
            @pytest.fixture
            def cleared():
                with mock.patch.dict(os.environ, clear=True):
                    device.launch("fill", 0)
                    yield
            def test_setup(cleared): pass
            @pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.misfire_allow), 3])
            @mock.patch.dict(os.environ, clear=True)
            def test_cleared(n): device.launch("fill", 0)
            def test_healthy(): device.fill()
            def test_deleted(monkeypatch):
                monkeypatch.delenv("PYTEST_CURRENT_TEST")
                device.launch("fill", 0)
            def test_replaced(monkeypatch):
                monkeypatch.setenv("PYTEST_CURRENT_TEST", "test_it.py::test_last (call)")
                device.launch("fill", 0)
            def test_last(): device.fill()
        """)
        guilty = ["test_setup", "test_cleared[1]", "test_cleared[3]", "test_deleted", "test_replaced"]
        for options in ([], ["-n2"]):
            command = [*DIAGNOSE, "--out", "out.json", "-m", "pytest"]
            self.assertCountEqual(self.failures("--misfire", "test_it.py", *options, command=command), guilty)
            findings = json.loads((self.folder / "out.json").read_text())["findings"]
            self.assertCountEqual([one["test"] for one in findings], [f"test_it.py::{one}" for one in guilty])

    def test_a_test_that_runs_meanwhile_is_not_blamed_for_its_name(self):
        self.write("""
            import pathlib, time
            def wait_for(file):
                while not os.path.exists(file): time.sleep(0.01)
            @pytest.fixture
            def judged():
                yield
                pathlib.Path("judged").touch()
            def test_guilty(monkeypatch):
                monkeypatch.setenv("PYTEST_CURRENT_TEST", "test_it.py::test_innocent (call)")
                device.launch("fill", 0)
                pathlib.Path("launched").touch()
                wait_for("judged")
            def test_innocent(judged): wait_for("launched")
        """)
        self.assertCountEqual(self.failures("--misfire", "-n2", "test_it.py"), ["test_guilty"])

    def test_a_fault_fails_its_own_test(self):
        self.write("""
            def test_healthy(): device.fill()
            @mock.patch.dict(os.environ, clear=True)
            def test_guilty(): device.launch("faulty")
            def test_victim(): device.fill()
        """)
        failures = self.failures("--misfire", "test_it.py")
        self.assertIn("kernel `faulty`", failures["test_guilty"])
        self.assertIn(DEAD + "test_it.py::test_guilty", failures["test_victim"])

    def test_a_child_needs_no_name(self):
        self.write("""
            AT_IMPORT = dict(os.environ)
            LAUNCHES = {"good": "'fill'", "bad": "'fill', 0", "late": "'faulty'"}
            @pytest.mark.parametrize("kind", LAUNCHES)
            def test_child(kind):
                script = f"import device; device.launch({LAUNCHES[kind]})"
                subprocess.run([sys.executable, "-c", script], env=AT_IMPORT)
        """)
        for options in ([], ["-n3"]):
            failures = self.failures("--misfire", "test_it.py", *options)
            self.assertCountEqual(failures, ["test_child[bad]", "test_child[late]"])

    def test_a_child_that_serves_several_tests_counts_towards_each(self):
        self.write("""
            import multiprocessing
            @pytest.fixture(scope="module")
            def pool():
                with multiprocessing.get_context("spawn").Pool(1) as pool: yield pool
            meant = pytest.param(0, marks=pytest.mark.misfire_allow)
            @pytest.mark.parametrize("blocks", [1, meant, 0, 1, 0], ids=list("abcde"))
            def test_served(pool, blocks): pool.apply(device.launch, ("fill", blocks))
        """)
        self.assertCountEqual(self.failures("--misfire", "test_it.py"), ["test_served[c]", "test_served[e]"])


class Starting(Folder):
    def test_unasked_it_does_nothing(self):
        self.write("""
            @pytest.mark.misfire_allow("anything")
            def test_unwatched():
                device.launch("fill", 0)
                assert "libmisfire" not in open("/proc/self/maps").read()
        """)
        self.assertEqual(self.failures("--strict-markers", "test_it.py", status=0), {})
        self.assertNotIn("misfire:", self.output)

    @unittest.skipIf(ON_GPU, "needs a second pytest")
    def test_with_the_oldest_pytest(self):
        self.write("def test_guilty(): device.launch('faulty')")
        command = [os.environ["OLDEST_PYTEST"], "test_it.py"]
        self.assertEqual(self.failures(command=command, status=0), {})
        self.assertIn("kernel `faulty`", self.failures("--misfire", command=command)["test_guilty"])

    def test_it_can_be_asked_in_addopts_and_runs_nothing_twice(self):
        self.write("""
            def test_refused():
                assert sys.flags.dev_mode
                device.launch("fill", 0)
        """)
        (self.folder / "pytest.ini").write_text("[pytest]\naddopts = --misfire\n")
        (self.folder / "conftest.py").write_text("print('loaded', file=open('loads', 'a'), flush=True)")
        failures = self.failures("test_it.py", command=[sys.executable, "-X", "dev", "-m", "pytest"])
        self.assertIn("misfire: cuLaunchKernel", failures["test_refused"])
        self.assertEqual((self.folder / "loads").read_text(), "loaded\n")

    def python_with_pth_file(self):
        """A command for a Python that reads the wheel's .pth file, and prints each import."""
        site = self.folder / "site"
        site.mkdir()
        shutil.copy(HERE.parents[2] / "python/_cuda_misfire_restart.pth", site)
        (site / "sitecustomize.py").write_text(f"import site; site.addsitedir({str(site)!r})")
        return ["env", f"PYTHONPATH={site}:{os.getenv('PYTHONPATH', '')}", sys.executable, "-X", "importtime"]

    def test_the_pth_file_restarts_before_pytest_is_imported(self):
        self.write("def test_refused(): device.launch('fill', 0)")
        python = self.python_with_pth_file()
        for command in ([*python, "-m", "pytest"], [*python, str(Path(sys.executable).with_name("pytest"))]):
            self.assertCountEqual(self.failures("--misfire", "test_it.py", command=command), ["test_refused"])
            self.assertEqual(len(re.findall(r"\| +pytest$", self.output, re.MULTILINE)), 1)

    def test_it_runs_where_warnings_are_errors(self):
        self.write("def test_refused(): device.launch('fill', 0)\ndef test_healthy(): device.fill()")
        command = [*self.python_with_pth_file(), "-W", "error", "-m", "pytest", "-W", "error"]
        for options in ([], ["-n1", "-p", "no:benchmark"]):  # pytest-benchmark warns of xdist.
            failures = self.failures("--misfire", "test_it.py", *options, command=command)
            self.assertCountEqual(failures, ["test_refused"])
            self.assertNotIn("Warning", self.output)

    def test_the_pth_file_leaves_other_programs_alone(self):
        (self.folder / "other.py").write_text("assert 'libmisfire' not in open('/proc/self/maps').read()")
        python = self.python_with_pth_file()
        for words in (["other.py", "pytest", "--misfire"], ["-m", "other", "pytest", "--misfire"]):
            self.assertEqual(self.start(*python, *words), 0, self.output)
        self.assertEqual(self.start(*python, "other.py"), 0, self.output)
        self.assertNotIn("cuda_misfire", self.output)

    def test_a_script_that_calls_pytest_is_not_run_twice(self):
        script = "import pytest, sys; sys.exit(pytest.main(['--misfire', 'test_it.py']))"
        self.write("def test_healthy(): device.fill()")
        self.assertEqual(self.start(sys.executable, "-c", script), 4)
        self.assertIn("put `misfire diagnose --` before it", self.output)
        self.assertEqual(self.start(*DIAGNOSE, "-c", script), 0, self.output)

    def test_it_refuses_to_run_unwatched(self):
        self.assertEqual(self.start("env", "TMPDIR=/proc/none", *PYTEST, "--misfire", "test_driver.py"), 4)
        self.assertIn("could not watch", self.output)
