"""Learns a theory of a knowledge graph, and scores what `ask` then says of the facts that were held out.

Each folder holds train.tsv.gz, valid.tsv.gz and test.tsv.gz, with a subject, a relation and an object in each
row. Where a fourth column gives a strength, the score is a squared error, and otherwise a rank.
"""

import argparse
import gzip
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).resolve().parents[2] / "build/release/credence"
ANSWERS = 220
FLOORS = {"umls": 0.95, "kinship": 0.88, "wn18rr": 0.49, "fb15k-237": 0.35, "ppi5k": 0.0095}

Row = list[str]


def rows_of(path: Path) -> list[Row]:
    return [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines() if line]


def atom_of(row: Row, open_column: int | None = None) -> str:
    ends = ['(Variable "$x")' if column == open_column else f'(Concept "{row[column]}")' for column in (0, 2)]
    return f'(Evaluation (Predicate "{row[1]}") (List {ends[0]} {ends[1]}))'


def draw_negatives(positives: list[Row], entities: list[str], known: set[tuple[str, ...]]) -> list[Row]:
    """One for each positive: either end is replaced by any entity that makes no known triple."""
    dice = random.Random(1)
    negatives = []
    for row in positives:
        triple, column = row[:3], dice.choice((0, 2))
        while tuple(triple) in known:
            triple[column] = dice.choice(entities)
        negatives.append([*triple, "0"])
    return negatives


class Trial:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.files = [folder / "train.tsv.gz", scratch / "theory.scm"]
        self.scratch = scratch
        self.seconds = self.processor_seconds = self.megabytes = 0.0

    def run(self, *arguments: str | Path) -> None:
        with (self.scratch / "output").open("wb") as output:
            start = time.perf_counter()
            child = subprocess.Popen([PROGRAM, *arguments, "--threads", "2"], stdout=output)
            _, status, usage = os.wait4(child.pid, 0)
        self.seconds = time.perf_counter() - start
        self.processor_seconds = usage.ru_utime + usage.ru_stime
        self.megabytes = usage.ru_maxrss / 1024
        if status != 0:
            raise SystemExit(f"credence {arguments[0]} failed")

    def learn(self) -> None:
        self.run("learn", "rules", self.files[0], "-o", self.files[1])
        print(f"  learning: {self.seconds:.1f} s (target 100), {self.megabytes:.0f} MB (target 4096)")
        clauses = self.files[1].read_text().count("(Clause ")
        print(f"  {clauses} clauses in {self.processor_seconds:.1f} s of processor time")

    def ask(self, questions: list[str], *flags: str) -> Iterator[dict[str, Any]]:
        (self.scratch / "questions.scm").write_text("\n".join(questions))
        self.run(
            "ask",
            *self.files,
            "--queries",
            self.scratch / "questions.scm",
            "--format",
            "jsonl",
            "--sweeps",
            "0",
            *flags,
        )
        with (self.scratch / "output").open() as output:
            yield from (answer for answer in map(json.loads, output) if answer["strength"] is not None)

    def squared_errors(self, rows: list[Row]) -> list[float]:
        answers = self.ask([atom_of(row) for row in rows], "--min-confidence", "0")
        strengths = {answer["atom"]: answer["strength"] for answer in answers}
        return [(strengths.get(atom_of(row), 0) - float(row[3])) ** 2 for row in rows]

    def show_squared_errors(self, test: list[Row], held_out: list[Row], target: object) -> None:
        train = rows_of(self.files[0])
        stated = {(subject, relation, other) for subject, relation, other, _ in train}
        errors = self.squared_errors(test)
        print(f"  mean squared error: {statistics.fmean(errors):.4f} (target {target})")
        parts: dict[str, list[float]] = defaultdict(list)
        for row, error in zip(test, errors, strict=True):
            seen = (
                "stated" if tuple(row[:3]) in stated else "reversed" if tuple(row[2::-1]) in stated else "new"
            )
            parts[f"{'positives' if float(row[3]) else 'negatives'}, {seen}"].append(error)
        for name, part in sorted(parts.items()):
            print(f"    {name}: {len(part)}, which add {sum(part) / len(test):.4f}")

        positives = [row for row in test if float(row[3])]
        known = stated | {tuple(row[:3]) for row in held_out if float(row[3])}
        fair = positives + draw_negatives(positives, sorted({row[0] for row in train}), known)
        print(f"  with negatives drawn as UKGE draws them: {statistics.fmean(self.squared_errors(fair)):.4f}")

    def reciprocal_rank(self, test: list[Row], true: set[str]) -> float:
        """Ties take their mean rank. An answer that is not clearly within the list counts as never found."""
        wanted: dict[str, list[str]] = defaultdict(list)
        for row in test:
            for column in (0, 2):
                wanted[atom_of(row, column)].append(atom_of(row))
        questions = list(wanted)
        lists: dict[str, dict[str, float]] = defaultdict(dict)
        for answer in self.ask(questions, "--new", "--limit", str(ANSWERS), "--min-confidence", "0"):
            lists[questions[answer["query"]]][answer["atom"]] = answer["strength"]
        print(f"  ranking: {len(questions) / self.seconds:.0f} questions/s (target 1000), ", end="")
        print(f"{len(questions) / self.processor_seconds:.0f} in a second of processor time")
        total = 0.0
        for question, strengths in lists.items():
            rivals = [strength for atom, strength in strengths.items() if atom not in true]
            cut = min(strengths.values()) if len(strengths) == ANSWERS else -1
            for own in (strengths[atom] for atom in wanted[question] if strengths.get(atom, cut) > cut):
                total += 1 / (1 + sum(rival > own for rival in rivals) + rivals.count(own) / 2)
        return total / (2 * len(test))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--split", choices=("valid", "test"), default="test")
    parser.add_argument("--sample", type=int, help="score only so many facts of the split")
    options = parser.parse_args()
    for folder in options.folders:
        print(folder.name)
        splits = {name: rows_of(folder / f"{name}.tsv.gz") for name in ("valid", "test")}
        true = {atom_of(row) for rows in splits.values() for row in rows}
        test = splits[options.split]
        test = random.Random(1).sample(test, min(options.sample or len(test), len(test)))
        with tempfile.TemporaryDirectory() as scratch:
            trial = Trial(folder, Path(scratch))
            trial.learn()
            target = FLOORS.get(folder.name, "none")
            if len(test[0]) > 3:
                trial.show_squared_errors(test, splits["valid"] + splits["test"], target)
            else:
                print(f"  mean reciprocal rank: {trial.reciprocal_rank(test, true):.4f} (target {target})")


if __name__ == "__main__":
    main()
