"""The watch layer must be in a process from its start, so `pytest --misfire` starts itself again.

Whatever ran before that runs twice, so this imports as little as it can.
"""

import os
import sys

from cuda_misfire import become_misfire

RESTARTED = "MISFIRE_RESTARTED_PYTEST"


def is_watched() -> bool:
    import ctypes  # A process that is about to be restarted does not need it.

    return hasattr(ctypes.CDLL(None), "misfire_end_test")


def restart_pytest() -> None:
    """Only pytest's own command is started again. A script that calls pytest.main would run twice."""
    # Unlike sys.argv, this has the interpreter's options too.
    with open("/proc/self/cmdline", "rb") as file:
        words = [os.fsdecode(word) for word in file.read().split(b"\0")[1:-1]]
    # Until Python has found the module of `python -m pytest`, sys.argv[0] is "-m".
    program = words[-len(sys.argv)] if sys.argv[0] == "-m" else sys.argv[0]
    is_pytest = f"/{program}".endswith(("/pytest", "/py.test", "/pytest/__main__.py"))
    if is_pytest and RESTARTED not in os.environ and not ("MISFIRE_WATCH" in os.environ and is_watched()):
        os.environ[RESTARTED] = "1"
        become_misfire(["diagnose", "--error-exitcode", "1", "--", sys.executable, *words])
