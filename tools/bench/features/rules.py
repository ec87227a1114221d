#!/usr/bin/env python3
"""Times rules over certain facts beside DuckDB, from reading the facts to the last conclusion.

It needs DuckDB beside this Python, and Debian's wordnet-base. Neither side writes its results, and DuckDB's
start is not counted. Each time is the least of three.
usage: rules.py [PROGRAM [SHAPE...]]
"""

import contextlib
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from processes import PROGRAM, Cost, measure, report
from rule_shapes import PATHS, SHAPES, Facts, Shape, random_edges

LONG_RUN = 0.1
"""In fewer seconds, starting the process weighs too much to show what a second thread gives."""


def write_facts(facts: Facts, rules: str) -> None:
    def term(value: object) -> str:
        return str(value) if isinstance(value, int) else "'" + str(value).replace("'", "''") + "'"

    with open("program.pl", "w") as program:
        for name, rows in facts.items():
            program.writelines(f"{name}({','.join(map(term, row))}).\n" for row in rows)
            Path(f"{name}.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
        program.write(rules + "\n")


def run_duckdb(shape: Shape, facts: Facts) -> tuple[float, int]:
    import duckdb

    database = duckdb.connect(config={"threads": 1})

    def count(table: str) -> int:
        return int(database.sql(f"select count(*) from {table}").fetchall()[0][0])

    start = time.perf_counter()
    for name, rows in facts.items():
        options = f"delim='\t', quote='', header=false, names={list('abc'[: len(rows[0])])}"
        database.sql(f"create table \"{name}\" as from read_csv('{name}.tsv', {options})")
    database.sql(shape.sql)
    while shape.sql_round and count("delta") > 0:
        database.sql(shape.sql_round)
    return time.perf_counter() - start, count("result")


def prepare(name: str) -> tuple[float, int]:
    """Writes the program, and gives DuckDB's seconds and its number of answers."""
    facts = SHAPES[name].facts(random.Random(1))
    write_facts(facts, SHAPES[name].rules)
    return min(run_duckdb(SHAPES[name], facts) for _ in range(3))


def cost_of(command: list[str], threads: int, runs: int = 3) -> Cost:
    return min(measure([*command, "--threads", str(threads), "--limit", "1"]) for _ in range(runs))


def command_for(program: str, question: str) -> list[str]:
    return [program, *(["ask", "-q", question] if question else ["infer"]), "program.pl", "--format", "tsv"]


def beside_duckdb(program: str, names: list[str]) -> Iterator[bool]:
    ratios = []
    # A child's peak memory includes its parent's, so this process stays small.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other_process:
        for name in names:
            peer, right = other_process.submit(prepare, name).result()
            command = command_for(program, SHAPES[name].question)
            measure(command)
            with open("stdout", "rb") as output:
                count = sum(1 for _ in output) - 1
            one, two = cost_of(command, 1), cost_of(command, 2)
            ratios.append(peer / one.seconds)
            figure = (
                f"{one.seconds:.3f} s, {one.megabytes:.0f} MB; DuckDB {peer:.3f} s, ratio {ratios[-1]:.1f}x"
            )
            yield report(
                f"{name}: {count:,} answers", figure, f"1x, {right:,}", ratios[-1] >= 1 and count == right
            )
            gain = one.seconds / two.seconds
            if one.seconds >= LONG_RUN:
                yield report(
                    f"{name}, on two threads", f"{two.seconds:.3f} s, {gain:.2f}x", "1.7x", gain >= 1.7
                )
    mean = statistics.geometric_mean(ratios)
    yield report("Geometric mean beside DuckDB", f"{mean:.1f}x", "2x", mean >= 2)


def hundred_million(program: str) -> Iterator[bool]:
    """A ring with chords, in which each of 10,000 nodes reaches all."""
    nodes = 10_000
    facts = random_edges(random.Random(1), nodes, nodes)
    facts["edge"] += [(at, (at + 1) % nodes) for at in range(nodes)]
    write_facts(facts, PATHS)
    for name, question in ("forward", ""), ("backward", "path($x, $y)"):
        one, two = (cost_of(command_for(program, question), threads, runs=1) for threads in (1, 2))
        figure = (
            f"{one.seconds:.2f} s, {two.megabytes:.0f} MB; {one.seconds / two.seconds:.2f}x on two threads"
        )
        met = two.megabytes <= 4096 and one.seconds >= 1.7 * two.seconds
        yield report(f"100 million conclusions, {name}", figure, "4 GB, 1.7x", met)


def main() -> int:
    program = str(Path(sys.argv[1]).resolve()) if len(sys.argv) > 1 else PROGRAM
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        results = [*beside_duckdb(program, sys.argv[2:] or list(SHAPES))]
        results += hundred_million(program) if len(sys.argv) <= 2 else []
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
