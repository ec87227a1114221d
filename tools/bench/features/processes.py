"""Runs a program to its end, measures it, and prints a figure beside its target."""

import os
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
PROGRAM = str(BUILD / "release/credence")


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak resident size. Linux gives a child at least that of its parent."""


def measure(command: list[str], script: str = "", limit: float = threading.TIMEOUT_MAX) -> Cost:
    """Raises a RuntimeError if the program fails, or is still running after `limit` seconds."""
    # Freeing the last run's results would count against this one.
    for old in Path().glob("out.*"):
        old.unlink()
    Path("stdin").write_text(script)
    with open("stdin") as stdin, open("stdout", "wb") as stdout, open("stderr", "wb") as stderr:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr)
        watchdog = threading.Timer(limit, child.kill)
        watchdog.daemon = True
        watchdog.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        watchdog.cancel()
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise RuntimeError(f"{command[:4]} ended with {child.returncode}: {Path('stderr').read_text()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def report(what: str, figure: str, target: str, met: bool) -> bool:
    print(f"{what:<44} {figure}  (target {target}: {'met' if met else 'MISSED'})", flush=True)
    return met
