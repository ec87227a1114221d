#!/usr/bin/env python3
"""Times every feature through every interface, on a small input and a large one.

Each cell is the time and the peak memory of a whole process. The C++ library is the baseline: the other
interfaces, and gringo where it can derive the same atoms, are followed by their time as a multiple of it.
"""

import argparse
import contextlib
import itertools
import re
import tempfile
from pathlib import Path

from interfaces import INTERFACES
from jobs import SMALL, Job, all_jobs
from processes import PROGRAM, Cost, measure


def write_input(job: Job, size: int) -> list[str]:
    """Jobs of one shape and size share their files."""
    stem = f"{job.shape.__name__}-{size}-{job.files}"
    count = min(job.files, size // 10)
    files = [f"{stem}-{part}.{job.written_as}" for part in range(count)]
    if not Path(files[0]).exists():
        lines = job.shape(size)
        for name in files:
            with open(name, "w") as file:
                share = itertools.islice(lines, size // count if count > 1 else None)
                file.writelines(f"{line}\n" for line in share)
    if not job.converted_to:
        return files
    converted = f"{stem}.{job.converted_to}"
    measure([PROGRAM, "convert", *files, "-o", converted])
    return [converted]


def cell(cost: Cost | None, baseline: Cost | None) -> str:
    if cost is None:
        return "-"
    ratio = f" {cost.seconds / baseline.seconds:5.2f}x" if baseline else ""
    return f"{1000 * cost.seconds:.0f} ms {cost.megabytes:4.0f} MB{ratio}"


def time_job(job: Job, size: int, interfaces: list[str], runs: int) -> list[str]:
    files = write_input(job, size)
    costs = {
        name: min(filter(None, (INTERFACES[name](job, files) for _ in range(runs))), default=None)
        for name in interfaces
    }
    return [cell(cost, None if name == "C++" else costs.get("C++")) for name, cost in costs.items()]


def print_row(name: str, size: str, cells: list[str]) -> None:
    print(f"{name:<30}{size:>8}", *(f"{text:>24}" for text in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the jobs whose names match it")
    parser.add_argument("--interface", action="append", choices=INTERFACES, help="only these")
    parser.add_argument("--runs", type=int, default=1, help="give the quickest of so many")
    arguments = parser.parse_args()
    interfaces = arguments.interface or list(INTERFACES)
    print_row("feature", "size", interfaces)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for job in all_jobs():
            for size in (SMALL, job.size) if re.search(arguments.pattern, job.name) else ():
                print_row(job.name, f"{size:,}", time_job(job, size, interfaces, arguments.runs))


if __name__ == "__main__":
    main()
