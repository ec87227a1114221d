#!/usr/bin/env python3
"""Times every feature through every interface, on a small input and a large one.

Each cell is the time and the peak memory of a whole process. After the first, each also gives its time as a
multiple of the first. An interface that is not built is left out. The last table is for docs/benchmarks.md.
"""

import argparse
import contextlib
import functools
import itertools
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from interfaces import INTERFACES, Interface, command_line
from jobs import GROUPS, SMALL, Job
from processes import PROGRAM, Cost, measure

# An interface adds too little to show in a longer job, so only the first one runs that.
LONG_SECONDS = 2
BASELINE = "baseline"


@dataclass(frozen=True)
class Timing:
    job: Job
    size: int
    costs: dict[str, Cost]
    failures: dict[str, str]

    @property
    def first(self) -> Cost:
        return next(iter(self.costs.values()))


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


def time_job(job: Job, size: int, interfaces: dict[str, Interface], runs: int) -> Timing:
    files, timing = write_input(job, size), Timing(job, size, {}, {})
    for name, interface in interfaces.items():
        if name != BASELINE and (timing.failures or (timing.costs and timing.first.seconds > LONG_SECONDS)):
            continue
        try:
            if costs := [cost for _ in range(runs) if (cost := interface(job, files))]:
                timing.costs[name] = min(costs)
        except RuntimeError as error:
            # An earlier release lacks some features.
            if name != BASELINE:
                timing.failures[name] = str(error)
    return timing


def cell(timing: Timing, name: str) -> str:
    if name not in timing.costs:
        return "FAILED" if name in timing.failures else "-"
    cost = timing.costs[name]
    ratio = "" if cost is timing.first else f" {cost.seconds / timing.first.seconds:5.2f}x"
    return f"{1000 * cost.seconds:.0f} ms {cost.megabytes:4.0f} MB{ratio}"


def print_row(name: str, size: str, cells: list[str]) -> None:
    print(f"{name:<30}{size:>8}", *(f"{text:>24}" for text in cells), flush=True)


def print_summary(by_group: dict[str, list[Timing]]) -> None:
    print("\n| Features | Jobs | Small input, ms | The slowest on a large one | Statements | Seconds | MB |")
    print("|---" * 7 + "|")
    for group, timings in by_group.items():
        small = [1000 * one.first.seconds for one in timings if one.costs and one.size == SMALL]
        large = [one for one in timings if one.costs and one.size != SMALL]
        if small and large:
            worst = max(large, key=lambda one: one.first)
            print(
                f"| {group} | {len(large)} | {min(small):.0f}-{max(small):.0f} | {worst.job.name} "
                f"| {worst.size:,} | {worst.first.seconds:.2g} | {worst.first.megabytes:.0f} |"
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the jobs whose names match it")
    parser.add_argument("--interface", action="append", choices=INTERFACES, help="only these")
    parser.add_argument("--baseline", type=Path, help="also this program, such as the last release")
    parser.add_argument("--runs", type=int, default=1, help="give the quickest of so many")
    arguments = parser.parse_args()
    interfaces = {name: INTERFACES[name] for name in arguments.interface or INTERFACES}
    if arguments.baseline:
        interfaces[BASELINE] = functools.partial(command_line, program=str(arguments.baseline.resolve()))
    print_row("feature", "size", list(interfaces))
    by_group: dict[str, list[Timing]] = {group: [] for group in GROUPS}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for group, jobs in GROUPS.items():
            for job in (job for job in jobs() if re.search(arguments.pattern, job.name)):
                for size in SMALL, job.size:
                    timing = time_job(job, size, interfaces, arguments.runs)
                    print_row(job.name, f"{size:,}", [cell(timing, name) for name in interfaces])
                    by_group[group].append(timing)
    print_summary(by_group)
    failures = [text for one in itertools.chain(*by_group.values()) for text in one.failures.values()]
    print(*failures, sep="\n", end="", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
