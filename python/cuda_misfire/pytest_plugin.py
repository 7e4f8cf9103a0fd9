"""`pytest --misfire`: a CUDA mistake fails the test that made it."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator
from typing import Any

import pytest

from cuda_misfire.restart import RESTARTED, is_watched, restart_pytest
from cuda_misfire.verdicts import Verdicts


def restart_unless_watched(config: pytest.Config) -> None:
    if list(config.invocation_params.args) == sys.argv[1:]:  # Else a script or a test has called pytest.main.
        restart_pytest()


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    parser.addoption(
        "--misfire", action="store_true", help="Fail the test that makes a CUDA mistake, and name it"
    )
    config: Any = pluginmanager.get_plugin("pytestconfig")
    # Python reads no .pth file of a package on PYTHONPATH. Then this is the earliest time.
    if config is not None and "--misfire" in config.invocation_params.args:
        restart_unless_watched(config)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, None]:
    """For an option in addopts. It runs before the output is captured, and before any conftest.py."""
    if early_config.known_args_namespace.misfire:
        restart_unless_watched(early_config)
        os.environ["MISFIRE_TEST_RUNNER"] = str(os.getpid())  # Its children's mistakes count as its own.
    yield


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "misfire_allow(*ids, reason=None): the test means to break these rules of CUDA's, or to make these "
        "cases' mistakes; without ids, any call may fail, but no kernel may fault",
    )
    if not config.getoption("misfire"):
        return
    was_restarted = os.environ.pop(RESTARTED, None)
    if is_watched():
        config.pluginmanager.register(Verdicts(), "misfire-verdicts")
    elif was_restarted:
        raise pytest.UsageError(
            "--misfire: misfire diagnose could not watch this process, and says why below"
        )
    else:
        raise pytest.UsageError(
            "--misfire cannot restart this command, since a script calls pytest or a conftest.py loads the "
            "plugin; put `misfire diagnose --` before it"
        )
