"""Asks the watch layer after each phase of a test, and puts the answer into the test's report."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from pluggy import Result


class Verdicts:
    def __init__(self) -> None:
        layer = ctypes.CDLL(None)
        self.await_kernels, self.end_test = layer.misfire_await_kernels, layer.misfire_end_test
        self.end_test.restype = ctypes.c_char_p
        self.failed_item: pytest.Item | None = None
        self.rerun_item: pytest.Item | None = None
        self.failure = ""
        # Whether the test's function has returned. Until then, the report of a call is a subtest's.
        self.has_returned = False
        self.subtests: list[pytest.TestReport] = []
        # What pytest-timeout has raised while Misfire was waiting. Raised from a hook, it crashes pytest.
        self.timeout: BaseException | None = None
        self.end_test(b"", 0, b"")  # From this call on, `misfire` leaves it to the tests to report.

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self) -> None:
        ctypes.CDLL(None).misfire_begin_tests()

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, object, None]:
        yield
        self.has_returned = True
        try:
            self.await_kernels()  # Now, an assertion's text is captured, and the time counts for the test.
        except pytest.fail.Exception as timeout:
            self.timeout = timeout

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Result[pytest.TestReport], None]:
        outcome = yield
        if call.when == "call" and not self.has_returned:
            self.subtests.append(outcome.get_result())
            return
        try:
            if self.await_kernels() or item is self.failed_item:
                self.judge(item, outcome.get_result())
        except pytest.fail.Exception as timeout:
            self.timeout = timeout
        if self.timeout is not None:
            fail_with(outcome.get_result(), f"{self.timeout}\nmisfire was waiting for this test's kernels")
        self.has_returned, self.subtests, self.timeout = False, [], None

    def judge(self, item: pytest.Item, report: pytest.TestReport) -> None:
        allowed = [word for mark in item.iter_markers("misfire_allow") for word in ids_in(mark)]
        reports = (*self.subtests, report)
        if any(one.skipped and hasattr(one, "wasxfail") for one in reports):
            allowed.append("any-call")
        test = item.nodeid.replace("\0", "(null)")  # As in PYTEST_CURRENT_TEST.
        has_failed = any(one.failed for one in reports)
        answer = self.end_test(os.fsencode(test), has_failed, os.fsencode(" ".join(map(str, allowed))))
        text = answer.decode(errors="replace").rstrip()
        # A plugin that reruns a failed test drops the first report, while its finding still fails the run.
        if report.when == "setup" and item is self.failed_item:
            self.rerun_item = item
        if report.when == "call" and item is self.rerun_item:
            text = text or self.failure
        if text:
            self.failed_item, self.failure = item, text
            fail_with(report, text)


def ids_in(mark: pytest.Mark) -> list[object]:
    """An unknown keyword, as in rule="...", is reported as an unknown id. It must not allow every call."""
    slips = [f"{key}={value}" for key, value in mark.kwargs.items() if key != "reason"]
    return [*mark.args, *slips] or ["any-call"]


def fail_with(report: pytest.TestReport, text: str) -> None:
    """JUnit has only the traceback and the message of a failure, so the text goes into those."""
    failure: Any = (
        report.longrepr if report.failed else None
    )  # pytest does not export the type of a traceback.
    if hasattr(failure, "addsection") and getattr(failure, "reprcrash", None):
        failure.addsection("misfire", text)
        failure.reprcrash.message = f"{text.splitlines()[0]}\n{failure.reprcrash.message}"
    else:
        report.longrepr = text if failure is None else f"{text}\n\n{failure}"
    report.outcome = "failed"
    vars(report).pop("wasxfail", None)
