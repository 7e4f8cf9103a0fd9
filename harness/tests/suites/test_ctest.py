"""misfire_diagnose_tests, on the project beside this file. ci/check-suites runs this."""

import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path
from xml.etree import ElementTree

PROJECT = Path(__file__).parent / "project"


def start(*command):
    return subprocess.run(
        command, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600
    )


def failures_in(junit):
    cases = ElementTree.parse(junit).iter("testcase")
    return {case.get("name"): "".join(case.itertext()) for case in cases if case.find("failure") is not None}


class CTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.build = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="a build ")))
        for command in (
            ["-S", PROJECT, "-B", cls.build, "-DCMAKE_CXX_FLAGS=-g", f"-DDRIVER={os.environ['DRIVER']}"],
            ["--build", cls.build, "--parallel"],
        ):
            done = start("cmake", *command)
            assert done.returncode == 0, done.stdout
        junit = cls.build / "ctest.xml"
        cls.output = start("ctest", "--test-dir", cls.build, "--verbose", "--output-junit", junit).stdout
        cls.failures = failures_in(junit)

    def test_exactly_the_tests_with_a_finding_or_a_crash_fail(self):
        discovered = ["SetUpBadly.Innocent", "Kernels.Unchecked", "Kernels.Cleared", "Kernels.Guilty"]
        added = ["whole", "unchecked", "by-output", "late-fault", "crashes", "parameters"]
        self.assertCountEqual(self.failures, discovered + added, self.output)
        self.assertIn("out of 18", self.output)
        self.assertIn("launch.grid-not-empty", self.failures["unchecked"])
        self.assertIn("kernel `faulty`", self.failures["late-fault"])

    def test_in_one_googletest_program_the_guilty_test_fails(self):
        failures = failures_in(self.build / "whole.xml")
        self.assertCountEqual(failures, ["Unchecked", "Cleared", "Guilty", "Later"], self.output)
        self.assertRegex(failures["Guilty"], r"(?s)misfire: kernel `faulty`.*kernels_test.cpp:\d+")
        self.assertIn("context is dead. The cause is Kernels.Guilty", failures["Later"])

    def test_an_entry_fits_a_test_with_any_parameter(self):
        self.assertCountEqual(failures_in(self.build / "parameters.xml"), ["AllowedNot/0"], self.output)

    def test_ctest_may_start_in_a_folder_below(self):
        done = start("ctest", "--test-dir", self.build / "tests", "-R", "^unchecked$", "--output-on-failure")
        self.assertIn("launch.grid-not-empty", done.stdout)

    def test_the_program_alone_is_as_it_was(self):
        done = start(self.build / "tests/kernels", "--gtest_filter=Kernels.Unchecked")
        self.assertEqual(done.returncode, 0, done.stdout)


class SmallProjects(unittest.TestCase):
    """Projects of a few lines, which compile nothing."""

    WATCHED = "COMMAND grep -q libmisfire-watch /proc/self/maps"

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a project ")))
        self.build = self.folder / "build"

    def write(self, text, folder="."):
        (self.folder / folder).mkdir(exist_ok=True)
        head = "cmake_minimum_required(VERSION 3.19)\nproject(Team NONE)\n"
        head += "enable_testing()\nfind_package(Misfire REQUIRED)\n"
        (self.folder / folder / "CMakeLists.txt").write_text(head + textwrap.dedent(text))

    def configure(self):
        return start("cmake", "-S", self.folder, "-B", self.build)

    def failed(self, *options, ctest=("ctest",)):
        done = self.configure()
        self.assertEqual(done.returncode, 0, done.stdout)
        self.output = start(*ctest, "--test-dir", self.build, "--output-on-failure", *options).stdout
        self.assertIn("tests passed", self.output)
        return re.findall(r"^\s+\d+ - (\S+) \(", self.output, re.MULTILINE)

    def test_a_program_is_found_as_ctest_finds_it(self):
        self.write("""
            misfire_diagnose_tests()
            file(COPY /bin/true DESTINATION Release FOLLOW_SYMLINK_CHAIN)
            file(RENAME "${PROJECT_BINARY_DIR}/Release/true" "${PROJECT_BINARY_DIR}/Release/ours")
            add_test(bare ours)
            add_test(relative ./ours)
            add_test(absolute "${PROJECT_BINARY_DIR}/ours")
            add_test(missing-bare none)
            add_test(missing-relative ./none)
            add_test(missing-absolute /none)
            set_tests_properties(missing-bare missing-relative missing-absolute PROPERTIES WILL_FAIL ON)
        """)
        self.assertEqual(
            self.failed("-C", "Release"), ["missing-bare", "missing-relative", "missing-absolute"]
        )
        self.assertIn("cannot find the test's program, ./none", self.output)

    def test_a_healthy_test_may_leave_a_server_or_exit_with_an_error(self):
        self.write("""
            misfire_diagnose_tests()
            add_test(NAME server COMMAND sh -c "sleep 5 >/dev/null 2>&1 &")
            add_test(NAME usage COMMAND sh -c "echo usage; exit 2")
            set_tests_properties(usage PROPERTIES PASS_REGULAR_EXPRESSION "^usage\\n$")
        """)
        self.assertEqual(self.failed(), [], self.output)

    def test_a_test_that_is_not_watched_fails_whatever_it_prints(self):
        self.write("""
            misfire_diagnose_tests()
            add_test(NAME unwatched COMMAND echo done)
            set_tests_properties(unwatched PROPERTIES PASS_REGULAR_EXPRESSION done
                                                      ENVIRONMENT TMPDIR=/proc/none)
        """)
        self.assertEqual(self.failed(), ["unwatched"])

    def test_a_call_applies_to_its_own_project(self):
        self.write(f"misfire_diagnose_tests()\nadd_test(NAME inner {self.WATCHED})", "dependency")
        self.write(f"add_test(NAME later {self.WATCHED})", "later")
        outer = (
            f"add_subdirectory(dependency)\nadd_subdirectory(later)\nadd_test(NAME outer {self.WATCHED})\n"
        )
        self.write(outer)
        self.assertCountEqual(self.failed(), ["outer", "later"])
        self.write(outer + "misfire_diagnose_tests(EXCLUDE inner|outer)")
        self.assertEqual(self.failed(), ["outer"])

    def test_a_memory_checker_gets_the_test_itself(self):
        (self.folder / "valgrind").write_text('#!/bin/sh\necho "$@" >"$0.txt"\n')
        (self.folder / "valgrind").chmod(0o755)
        self.write(f"""
            set(MEMORYCHECK_COMMAND "${{PROJECT_SOURCE_DIR}}/valgrind" CACHE FILEPATH "")
            include(CTest)
            misfire_diagnose_tests()
            add_test(NAME memcheck {self.WATCHED})
        """)
        self.failed("-T", "MemCheck")
        self.assertNotIn("diagnose", (self.folder / "valgrind.txt").read_text())
        self.assertEqual(self.failed("-R", "memcheck"), [])
        self.assertEqual(self.failed(ctest=("env", "MISFIRE_OFF=1", "ctest")), ["memcheck"])

    def test_a_wrong_call_is_refused(self):
        for calls, message in [(["ALLOW none.yaml"], "ALLOW names"), (["", ""], "once in a project")]:
            self.write("\n".join(f"misfire_diagnose_tests({given})" for given in calls))
            done = self.configure()
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(message, done.stdout)
