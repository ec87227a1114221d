"""Times the hidden-factor model from a file to its answers, on ever larger sets of classes."""

import argparse
import json
import math
import os
import random
import sys
import tempfile
from pathlib import Path

from processes import PROGRAM, measure, report

TRAITS = 4
QUESTIONS = 2000
LINKS_PER_CLASS = 50
MOST_SECONDS = 60
MOST_GROWTH = 1.3


def link(first: int, second: int, value: str = "") -> str:
    return f'(Inheritance (Concept "{first}") (Concept "{second}"){value})\n'


def write_surveys(classes: int, links: int) -> list[tuple[float, float]]:
    """Each class leans on one of a few traits. Gives the truth and the base rate for each question."""
    rng = random.Random(classes)
    leanings = [(rng.uniform(0.6, 0.95), rng.uniform(0.02, 0.2)) for _ in range(classes)]
    rates = [0.4 * inside + 0.6 * outside for inside, outside in leanings]

    def truth(a: int, b: int) -> float:
        both = 0.4 * leanings[a][0] * leanings[b][0] + 0.6 * leanings[a][1] * leanings[b][1]
        return both / rates[a] if a % TRAITS == b % TRAITS else rates[b]

    pairs: dict[tuple[int, int], tuple[int, int]] = {}
    while len(pairs) < min(links + QUESTIONS, classes * (classes - 1) // 2):
        a, b = rng.randrange(classes), rng.randrange(classes)
        if a != b:
            pairs[min(a, b), max(a, b)] = (a, b)
    told, asked = list(pairs.values())[:links], list(pairs.values())[links:]
    with Path("base.scm").open("w") as base:
        base.writelines(f'(Concept "{name}" (stv {rate} 0.9995))\n' for name, rate in enumerate(rates))
        for pair in told:
            size, chance = rng.choice((5, 10, 30)), truth(*pair)
            hits = sum(rng.random() < chance for _ in range(size))
            base.write(link(*pair, f" (stv {hits / size} {size / (size + 1)})"))
    Path("questions.scm").write_text("".join(link(*pair) for pair in asked))
    return [(truth(a, b), rates[b]) for a, b in asked]


def time_set(program: str, classes: int, links: int) -> float:
    truths, rates = zip(*write_surveys(classes, links), strict=True)
    before = os.times()
    cost = measure([program, "ask", "base.scm", "--queries", "questions.scm", "--format", "jsonl"])
    processor = sum(os.times()[2:4]) - sum(before[2:4])
    answers = [json.loads(line)["strength"] for line in Path("stdout").read_text().splitlines()]
    error, usual = (math.dist(guesses, truths) / math.sqrt(len(truths)) for guesses in (answers, rates))
    print(
        f"{classes:,} classes, {links:,} links: {cost.seconds:.2f} s, {processor:.2f} s of processor time, "
        f"{cost.megabytes:.0f} MB, RMSE {error:.3f} where base rates give {usual:.3f}",
        flush=True,
    )
    return processor


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(PROGRAM))
    program = str(parser.parse_args().program.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        time_set(program, 60, 700)
        quarter, whole = (time_set(program, size, size * LINKS_PER_CLASS) for size in (2500, 10_000))
    growth = whole / quarter / 4
    met = [
        report("500,000 links, processor time", f"{whole:.0f} s", f"{MOST_SECONDS} s", whole < MOST_SECONDS),
        report(
            "Time for a link, at four times as many",
            f"{growth:.2f}x",
            f"{MOST_GROWTH}x",
            growth < MOST_GROWTH,
        ),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
