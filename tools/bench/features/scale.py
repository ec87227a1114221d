#!/usr/bin/env python3
"""How time and memory grow from a million atoms to ten million, and whether fifty million fit.

It needs about 3 GB in the temporary folder. usage: scale.py [--without-fifty]
"""

import contextlib
import sys
import tempfile
from collections.abc import Iterable, Iterator

import shapes
from processes import PROGRAM, Cost, measure, report

MILLION = 1_000_000


def write(name: str, lines: Iterable[str]) -> str:
    with open(name, "w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return name


def taxonomy(atoms: int) -> str:
    """Half are nodes and half are links. In each ten classes, six lie two steps below the first."""
    parents = [0, 0, 0, 0, 1, 1, 2, 2, 3, 3]
    children = (at for at in range(atoms * 10 // 19) if at % 10)
    return write(
        "base.scm",
        (
            shapes.link("Inheritance", at, at - at % 10 + parents[at % 10], f"(stv 0.{80 + at % 19} 0.9)")
            for at in children
        ),
    )


def stages(base: str) -> Iterator[tuple[str, Cost]]:
    yield "load", measure([PROGRAM, "stats", base])
    yield "load and save", measure([PROGRAM, "convert", base, "-o", "base.kb"])
    yield "open", measure([PROGRAM, "stats", "base.kb"])
    yield "load and infer", measure([PROGRAM, "infer", base, "--sweeps", "16", "--limit", "10"])


def show(cost: Cost) -> str:
    return f"{cost.seconds:6.2f} s {cost.megabytes:6.0f} MB"


def growth() -> Iterator[bool]:
    small = dict(stages(taxonomy(MILLION)))
    for name, large in stages(taxonomy(10 * MILLION)):
        time, memory = large.seconds / small[name].seconds, large.megabytes / small[name].megabytes
        figure = f"{show(small[name])} to {show(large)}: {time:4.1f}x and {memory:4.1f}x"
        yield report(f"1 to 10 M atoms: {name}", figure, "15x", max(time, memory) <= 15)


def print_sizes() -> None:
    """Each is the growth of the peak between two runs, over the number of things that the second adds."""

    def peak(*arguments: str) -> float:
        return measure([PROGRAM, *arguments]).megabytes * 2**20

    base, conclusions = taxonomy(4 * MILLION), 4 * MILLION * 6 / 19
    loaded = peak("stats", base)
    chained = peak("infer", base, "--limit", "1", "--sweeps", "0")
    sampled = peak("infer", base, "--limit", "1", "--sweeps", "4")
    width = 150
    pairs = [
        (f"{low}{i}", f"{high}{j}") for low, high in ("ab", "bc") for i in range(width) for j in range(width)
    ]
    layers = write("base.scm", (shapes.link("Inheritance", *pair) for pair in pairs))
    for what, size in [
        ("a stated atom, while loading", loaded / (4 * MILLION)),
        ("a conclusion, with its derivation and premises", (chained - loaded) / conclusions),
        ("a further derivation", peak("infer", layers, "--limit", "1", "--sweeps", "0") / width**3),
        ("sampling a conclusion, with its premises", (sampled - chained) / conclusions),
    ]:
        print(f"Peak bytes for {what}: {size:.0f}", flush=True)


def uncertain_facts() -> Iterator[bool]:
    cost = measure([PROGRAM, "infer", write("base.scm", shapes.patients(MILLION))])
    yield report("1 M uncertain facts, default flags", show(cost), "60 s", cost.seconds <= 60)


def fifty_million() -> Iterator[bool]:
    question = f"(Inheritance {shapes.concept(1234567)} {shapes.X})"
    cost = measure([PROGRAM, "ask", taxonomy(50 * MILLION), "-q", question, "--format", "jsonl"])
    with open("stdout") as answers:
        count = len(answers.readlines())
    yield report("50 M atoms: load and ask", f"{show(cost)}, {count} answers", "2 answers", count == 2)


def main() -> int:
    benchmarks = [growth, uncertain_facts, *([] if "--without-fifty" in sys.argv else [fifty_million])]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        results = [met for benchmark in benchmarks for met in benchmark()]
        print_sizes()
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
