"""Times loading and asking from Python against the same from C++.

scripts/test-python && cmake --build --preset release --target bench_embedding
build/venv/bin/python tools/bench/binding.py
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import credence
import numpy as np
import pandas
from credence import inheritance, variable

NATIVE = Path(__file__).resolve().parents[2] / "build/release/bench/embedding"
FACTS, CLASSES, QUESTIONS = 1_000_000, 50, 1000
TARGET = 1.3
FORMS: dict[str, Callable[[dict[str, Any]], object]] = {
    "a DataFrame of Arrow strings": pandas.DataFrame,
    "a DataFrame of Python strings": lambda lists: pandas.DataFrame(
        {
            name: pandas.Series(cells, dtype=None if name == "strength" else object)
            for name, cells in lists.items()
        }
    ),
    "NumPy arrays": lambda lists: {name: np.array(cells) for name, cells in lists.items()},
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(form: str) -> list[float]:
    """What tools/bench/session/embedding.cpp does."""
    heads = [f"item{row}" for row in range(FACTS)]
    table = FORMS[form](
        {
            "head": heads,
            "relation": ["isa"] * FACTS,
            "tail": [f"class{row % CLASSES}" for row in range(FACTS)],
            "strength": (np.arange(FACTS) % 997 + 1) / 1000,
        }
    )
    kb = credence.KnowledgeBase(relation={"isa": "Inheritance"})
    loading = seconds(lambda: kb.tell_table(table))

    def ask_singly() -> None:
        for question in range(QUESTIONS):
            _ = kb.ask(inheritance(heads[question * CLASSES], "faulty"))[0].strength

    kb.tell(inheritance("class0", "faulty"), 0.3, 0.9)
    kb.ask(inheritance("item0", "faulty"))
    return [
        loading,
        seconds(lambda: kb.ask(inheritance(variable("$x"), "faulty")).columns()),
        seconds(ask_singly),
    ]


def in_a_new_process(*command: object) -> list[float]:
    return [float(word) for word in subprocess.check_output(list(map(str, command))).split()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=3, help="the quickest of so many counts")
    parser.add_argument("--form", choices=FORMS, help="time only this form, once, and print the seconds")
    arguments = parser.parse_args()
    if arguments.form:
        print(*measure(arguments.form))
        return 0

    # The two sides take turns, and each has as many runs as the other.
    runs = [
        [
            (
                in_a_new_process(NATIVE, FACTS, CLASSES, QUESTIONS),
                in_a_new_process(sys.executable, __file__, "--form", form),
            )
            for form in FORMS
        ]
        for _ in range(arguments.runs)
    ]
    by_form = np.min(runs, axis=0)
    native, python = by_form.min(axis=0)
    figures = [
        (f"{FACTS:,} facts from {form}", own[0], beside[0])
        for form, (beside, own) in zip(FORMS, by_form, strict=True)
    ]
    figures.append((f"One question, {FACTS // CLASSES:,} answers as columns", python[1], native[1]))
    figures.append((f"{QUESTIONS:,} questions, one at a time", python[2], native[2]))
    for what, taken, baseline in figures:
        ratio = taken / baseline
        verdict = "met" if ratio <= TARGET else "MISSED"
        print(f"{what:<52} {taken:.3f} s  C++ {baseline:.3f} s, {ratio:.2f}x  (target {TARGET}x: {verdict})")
    return int(any(taken > TARGET * baseline for _, taken, baseline in figures))


if __name__ == "__main__":
    sys.exit(main())
