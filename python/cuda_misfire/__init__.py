"""Starts the `misfire` program that lies in this package.

The .pth file imports this before pytest can rewrite its asserts. pytest warns of that, and stops under
`-W error`, unless this text holds PYTEST_DONT_REWRITE.
"""

from __future__ import annotations

import os
import sys

# Importing typing or pathlib would add several milliseconds to every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def become_misfire(arguments: list[str]) -> NoReturn:
    os.execv(os.path.join(os.path.dirname(__file__), "bin/misfire"), ["misfire", *arguments])


def main() -> NoReturn:
    import signal

    # Python ignores these two, and a program under `misfire diagnose` would inherit that. The other callers
    # of become_misfire start a Python, which ignores them in any case.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    become_misfire(sys.argv[1:])
