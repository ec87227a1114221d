"""Scores inference, its intervals and `check` against the truth of a real population.

A table has a row for each individual and a 0/1 column for each class, so it fixes every P(B|A). Credence is
told the base rates and small surveys of some links. It is asked for all links, told and hidden.
"""

import argparse
import csv
import gzip
import itertools
import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).resolve().parents[2] / "build/release/credence"
CLASSES = 60
SURVEY_SIZES = (5, 10, 30)
WRONG_SHARE = 0.05
TOLERANCE = 0.005

Pair = tuple[int, int]
Record = dict[str, Any]


def records(*arguments: str | Path) -> list[Record]:
    done = subprocess.run([PROGRAM, *arguments, "--format", "jsonl"], capture_output=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr.decode())
    return [json.loads(line) for line in done.stdout.splitlines()]


def link(pair: Pair, value: str = "") -> str:
    return f'(Inheritance (Concept "{pair[0]}") (Concept "{pair[1]}"){value})'


def rmse(guesses: list[float], truths: list[float]) -> float:
    return math.dist(guesses, truths) / math.sqrt(len(truths))


class Trial:
    def __init__(self, rows: list[list[str]], share: float, seed: int) -> None:
        self.random = random.Random(seed)
        columns = zip(*rows, strict=True)
        every = [{row for row, cell in enumerate(column) if cell == "1"} for column in columns]
        usable = [members for members in every if 30 <= len(members) < 0.95 * len(rows)]
        classes = self.random.sample(usable, min(CLASSES, len(usable)))
        self.rates = [len(members) / len(rows) for members in classes]
        self.truth: dict[Pair, float] = {}
        self.told: list[Pair] = []
        self.hidden: list[Pair] = []
        for a, b in itertools.combinations(range(len(classes)), 2):
            both = len(classes[a] & classes[b])
            self.truth |= {(a, b): both / len(classes[a]), (b, a): both / len(classes[b])}
            if self.random.random() < share:
                self.told.append(self.random.choice([(a, b), (b, a)]))
            else:
                self.hidden += [(a, b), (b, a)]

    def survey(self, path: Path, wrong: set[Pair]) -> dict[Pair, float]:
        """Writes the knowledge file. A wrong survey measures a chance that is 0.3 to 0.7 off."""
        lines = [f'(Concept "{name}" (stv {rate} 0.9995))' for name, rate in enumerate(self.rates)]
        results = {}
        for pair in self.told:
            chance = self.truth[pair]
            if pair in wrong:
                chance = (chance + self.random.uniform(0.3, 0.7)) % 1
            size = self.random.choice(SURVEY_SIZES)
            results[pair] = sum(self.random.random() < chance for _ in range(size)) / size
            lines.append(link(pair, f" (stv {results[pair]} {size / (size + 1)})"))
        path.write_text("\n".join(lines))
        return results

    def score_inference(self, path: Path) -> dict[str, float]:
        surveys = self.survey(path, set())
        base_rates = {pair: self.rates[pair[1]] for pair in self.hidden}
        answers = {record["atom"]: record for record in records("infer", path, "--all")}
        figures = {}
        for name, before in (("hidden", base_rates), ("told", surveys)):
            after, covered = [], 0
            for pair, guess in before.items():
                answer = answers.get(link(pair), {"strength": guess, "interval": (2, 2)})
                after.append(answer["strength"])
                low, high = answer["interval"]
                covered += low - TOLERANCE <= self.truth[pair] <= high + TOLERANCE
            truths = [self.truth[pair] for pair in before]
            figures[f"{name} RMSE"] = rmse(after, truths)
            figures[f"{name} RMSE without inference"] = rmse(list(before.values()), truths)
            figures[f"{name} coverage"] = covered / len(truths)
        return figures

    def score_check(self, path: Path) -> float:
        """The chance that a wrong survey is listed before a sound one."""
        wrong = set(self.random.sample(self.told, round(WRONG_SHARE * len(self.told))))
        self.survey(path, wrong)
        ranks: dict[str, int] = {}
        for record in records("check", path):
            ranks.setdefault(record["atom"], len(ranks))
        rank = {pair: ranks.get(link(pair), len(ranks)) for pair in self.told}
        sound = [rank[pair] for pair in self.told if pair not in wrong]
        return statistics.fmean(
            (rank[pair] < other) + (rank[pair] == other) / 2 for pair in wrong for other in sound
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path, help="gzipped CSV files without a header")
    parser.add_argument("--share", type=float, default=0.4, help="of the pairs that are surveyed")
    parser.add_argument("--seeds", type=int, default=5, help="trials to average")
    options = parser.parse_args()
    for table in options.tables:
        with gzip.open(table, "rt") as text:
            rows = list(csv.reader(text))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "surveys.scm"
            trials = [Trial(rows, options.share, seed) for seed in range(options.seeds)]
            results = [
                trial.score_inference(path) | {"check AUC": trial.score_check(path)} for trial in trials
            ]
        print(table.name)
        for name in results[0]:
            print(f"  {name:32}{statistics.fmean(result[name] for result in results):.3f}")


if __name__ == "__main__":
    main()
