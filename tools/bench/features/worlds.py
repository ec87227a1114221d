#!/usr/bin/env python3
"""The time and the error of possible worlds and observations as whole processes, beside ProbLog.

It needs ProbLog beside this Python. With networks it scores only those. NAME.json, beside NAME.bif[.gz],
holds {"given": {VARIABLE: STATE}, "posterior": {VARIABLE: {STATE: PROBABILITY}}}.
usage: worlds.py [PROGRAM [NETWORK...]]
"""

import contextlib
import json
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import programs
from processes import PROGRAM, Cost, measure, report

PROBLOG_SECONDS = 30
SIMULATED_WORLDS = 1 << 18
"""Their own standard error is at most 0.001."""

Roads = dict[tuple[int, int], int]
"""The chance that each is open, in sixteenths."""
Rows = dict[str, dict[str, Any]]


def write(lines: Iterable[str]) -> str:
    Path("program.pl").write_text("".join(f"{line}\n" for line in lines))
    return "program.pl"


def answer(*command: str, runs: int = 1) -> tuple[Cost, Rows]:
    cost = min(measure([*command, "--format", "jsonl"]) for _ in range(runs))
    with open("stdout") as output:
        rows = map(json.loads, output)
        return cost, {row["text"]: {key: row[key] for key in ("strength", "error", "method")} for row in rows}


def worst_miss(rows: Rows, truth: dict[str, float]) -> float:
    return max(abs(right - (rows[text]["strength"] if text in rows else 0)) for text, right in truth.items())


def problog(file: str) -> tuple[float, dict[str, float]]:
    """Its seconds and its answers. Past the time limit, it has the limit and no answers."""
    try:
        cost = measure(["timeout", str(PROBLOG_SECONDS), sys.executable, "-m", "problog", file])
    except RuntimeError as failure:
        if "ended with 124" not in str(failure):
            raise
        return PROBLOG_SECONDS, {}
    pairs = (line.rsplit(":", 1) for line in Path("stdout").read_text().splitlines())
    return cost.seconds, {term.strip(): float(probability) for term, probability in pairs}


def random_roads(count: int) -> Roads:
    """Four roads for each place, so that there are many cycles."""
    rng = random.Random(1)
    pairs = {(0, 1), (0, 2), (0, 3)}
    while len(pairs) < count:
        start, end = rng.sample(range(count // 4), 2)
        pairs.add((start, end))
    return {pair: rng.randint(2, 14) for pair in sorted(pairs)}


def reachability(roads: Roads) -> Iterator[str]:
    yield from (f"{chance / 16}::road(n{start}, n{end})." for (start, end), chance in roads.items())
    yield "reach(n0). reach(B) :- road(A, B), reach(A). query(reach(_))."


def simulate(roads: Roads) -> dict[str, float]:
    """A search in many worlds at once, each a bit of one integer."""
    rng = random.Random(2)
    onward = defaultdict(list)
    for (start, end), chance in roads.items():
        is_open = 0
        for digit in range(4):
            fair = rng.getrandbits(SIMULATED_WORLDS)
            is_open = is_open | fair if chance >> digit & 1 else is_open & fair
        onward[start].append((end, is_open))
    reached = defaultdict(int, {0: (1 << SIMULATED_WORLDS) - 1})
    waiting = {0: None}
    while waiting:
        del waiting[start := next(iter(waiting))]
        for end, is_open in onward[start]:
            if gained := reached[start] & is_open & ~reached[end]:
                reached[end] |= gained
                waiting[end] = None
    return {f"reach(n{place})": worlds.bit_count() / SIMULATED_WORLDS for place, worlds in reached.items()}


def beside_problog(
    what: str, program: str, file: str, ratio: int, simulated: dict[str, float] | None = None
) -> Iterator[bool]:
    cost, rows = answer(program, "ask", file, runs=3)
    seconds, truth = problog(file)
    peer = f"{'' if truth else 'over '}{seconds:.1f} s"
    figure = f"{cost.seconds:.3f} s, ProbLog {peer}, ratio {seconds / cost.seconds:.0f}x"
    yield report(what, figure, f"{ratio}x", seconds >= ratio * cost.seconds)
    if known := truth or simulated:
        miss = worst_miss(rows, known)
        yield report("  worst miss", f"{miss:.4f}", "0.01", miss <= 0.01)


def roads(program: str) -> Iterator[bool]:
    cost, rows = answer(program, "ask", write(reachability(random_roads(1_000_000))))
    error = max(row["error"] for row in rows.values())
    figure = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB, standard error {error:.4f}"
    met = cost.seconds <= 10 and cost.megabytes <= 1024 and error <= 0.01
    yield report("Reachability, a million roads", figure, "10 s, 1 GB, 0.01", met)

    network = random_roads(10_000)
    cost, rows = answer(program, "ask", write(reachability(network)), runs=3)
    miss = worst_miss(rows, simulate(network))
    figure = f"{cost.seconds:.2f} s, worst miss {miss:.4f}"
    yield report("Reachability, 10,000 roads", figure, "0.5 s, 0.01", cost.seconds <= 0.5 and miss <= 0.01)

    network = random_roads(50)
    yield from beside_problog(
        "Reachability, 50 roads", program, write(reachability(network)), 300, simulate(network)
    )


def noisy_alarms(faults: int) -> list[str]:
    return [*programs.alarms(5 * faults), "query(fault(_))."]


def constrained_grid(side: int) -> list[str]:
    return [*programs.grid(3 * side * side), "query(on(_))."]


def observations(program: str) -> Iterator[bool]:
    yield from beside_problog("Diagnosis, 15 observed alarms", program, write(noisy_alarms(15)), 10)
    for what, small, large in [
        ("Diagnosis, 10,000 and 100,000 alarms", noisy_alarms(10_000), noisy_alarms(100_000)),
        ("A grid of 10,000 and 100,000 variables", constrained_grid(100), constrained_grid(316)),
    ]:
        (first, _), (second, rows) = (answer(program, "ask", write(lines)) for lines in (small, large))
        error = max(row["error"] for row in rows.values())
        figure = (
            f"{first.seconds:.2f} s, {second.seconds:.2f} s, {second.megabytes:.0f} MB, error {error:.4f}"
        )
        yield report(what, figure, "15-fold growth", second.seconds <= 15 * first.seconds)


def network(program: str, file: Path) -> Iterator[bool]:
    def state(variable: str, value: str) -> str:
        return f'(Evaluation (Predicate "{variable}") (List (Concept "{value}")))'

    name = file.name.partition(".bif")[0]
    known = json.loads(file.with_name(f"{name}.json").read_text())
    given = [f"--given={state(*pair)}" for pair in known["given"].items()]
    truth = {
        state(variable, value): p for variable, row in known["posterior"].items() for value, p in row.items()
    }
    for method, allowed in ("auto", 1e-5), ("sample", 0.02):
        cost = measure(
            [program, "infer", str(file), "--all", "--method", method, "--format", "jsonl", *given]
        )
        rows = {row["atom"]: row for row in map(json.loads, Path("stdout").read_text().splitlines())}
        miss = worst_miss(rows, truth)
        figure = f"{cost.seconds:.3f} s, {cost.megabytes:.0f} MB, worst miss {miss:.2g}"
        yield report(f"{name}, --method {method}", figure, str(allowed), miss <= allowed)


def main() -> int:
    program, *files = (Path(argument).resolve() for argument in sys.argv[1:] or [PROGRAM])
    # The simulation of roads comes last, since a child's peak memory is at least its parent's.
    runs = [network(str(program), file) for file in files] or [
        observations(str(program)),
        roads(str(program)),
    ]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        results = [met for run in runs for met in run]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
