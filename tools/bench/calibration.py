"""Hides a share of a graph's facts, learns rules from the rest, and counts how many predictions are true.

That is fair only where every true fact is known. A graph is a folder as completion.py reads it, or the rates
at which some planted rules hold, such as 1,0.95,0.9,0.8.
"""

import argparse
import math
import random
import re
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from completion import Row, Trial, atom_of, rows_of

BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.01)
EVERYTHING = '(Evaluation (Variable "$r") (List (Variable "$x") (Variable "$y")))'


def planted(rates: list[float], dice: random.Random) -> list[Row]:
    """Each rule has random relations of its own for its body, which has one step or two by turns."""
    rows: list[Row] = []

    def add(relation: str, pairs: set[tuple[int, int]]) -> set[tuple[int, int]]:
        rows.extend([f"e{start}", relation, f"e{end}"] for start, end in sorted(pairs))
        return pairs

    def some(count: int) -> set[tuple[int, int]]:
        return {(dice.randrange(1000), dice.randrange(1000)) for _ in range(count)}

    for number, rate in enumerate(rates):
        body = add(f"a{number}", some(2000))
        if number % 2:
            second = add(f"b{number}", some(1000))
            body = {(start, end) for start, middle in body for other, end in second if middle == other}
        add(f"goal{number}", {pair for pair in sorted(body) if dice.random() < rate})
    return rows


def facts_of(graph: str, dice: random.Random) -> list[Row]:
    if not Path(graph).is_dir():
        return planted([float(rate) for rate in graph.split(",")], dice)
    return [row for split in ("train", "valid", "test") for row in rows_of(Path(graph, f"{split}.tsv.gz"))]


def predict(stated: list[Row], scratch: Path, effort: str) -> tuple[float, dict[str, float]]:
    """The completeness that was estimated, and the predictions that reach the lowest band."""
    trial = Trial(scratch, scratch)
    trial.files[0] = scratch / "stated.tsv"
    trial.files[0].write_text("".join("\t".join(row) + "\n" for row in stated))
    trial.run("learn", "rules", trial.files[0], "-o", trial.files[1], "--effort", effort)
    said = re.search(r"taken to state (\d+)%", (scratch / "output").read_text())
    answers = trial.ask([EVERYTHING], "--new", "--min-strength", str(BANDS[0]))
    strengths = {answer["atom"]: answer["strength"] for answer in answers}
    return int(said[1]) / 100 if said else math.nan, strengths


def measure(graph: str, hidden: float, seeds: int, effort: str) -> str:
    """For each band: its number of predictions, their mean, and the share that is true."""
    completenesses = []
    bands: dict[float, list[tuple[float, bool]]] = defaultdict(list)
    for seed in range(seeds):
        dice = random.Random(seed)
        facts = facts_of(graph, dice)
        true = set(map(atom_of, facts))
        with tempfile.TemporaryDirectory() as scratch:
            share, strengths = predict(
                [row for row in facts if dice.random() >= hidden], Path(scratch), effort
            )
        completenesses.append(share)
        for atom, strength in strengths.items():
            bands[max(low for low in BANDS if low <= strength)].append((strength, atom in true))
    cells = [
        f"{len(band):5} at {statistics.fmean(given for given, _ in band):.2f}: "
        f"{statistics.fmean(holds for _, holds in band):.2f}"
        if band
        else " " * 19
        for band in (bands[low] for low in BANDS[:-1])
    ]
    return f"  {hidden:4.0%} hidden, {statistics.fmean(completenesses):4.0%} complete |" + " |".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+")
    parser.add_argument("--hidden", type=float, nargs="+", default=[0.05, 0.2, 0.5, 0.7, 0.85, 0.95])
    parser.add_argument("--seeds", type=int, default=1, help="pool the predictions of so many runs")
    parser.add_argument("--effort", default="0.05")
    options = parser.parse_args()
    for graph in options.graphs:
        print(f"{graph} (target: 0.70 to 0.90 of the fourth band are true)")
        for hidden in options.hidden:
            print(measure(graph, hidden, options.seeds, options.effort), flush=True)


if __name__ == "__main__":
    main()
