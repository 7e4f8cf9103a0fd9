"""Starts the `misfire` program that lies in this package."""

from __future__ import annotations

import os
import signal
import sys

# To import typing or pathlib would take longer than many of Misfire's commands do.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def become_misfire(arguments: list[str]) -> NoReturn:
    # Python ignores these two, and a program under `misfire diagnose` would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "bin/misfire"), ["misfire", *arguments])


def main() -> NoReturn:
    become_misfire(sys.argv[1:])
