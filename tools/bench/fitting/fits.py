"""Measures `learn strengths` beside ProbLog's `lfi`, and the intervals of both fits on planted numbers.

Times are processor seconds of the whole process. `problog` must lie beside the Python that runs this.
"""

import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import planted

PROGRAM = os.environ.get("CREDENCE", str(Path(__file__).resolve().parents[3] / "build/release/credence"))
PROBLOG = str(Path(sys.executable).with_name("problog"))
TRIALS = 40
CROWDS = {
    "3 sources, 4 values": (3, 500, 3, 4),
    "5 sources, plain": (5, 500, 5, None),
    "40 sources, 5 votes an item": (40, 500, 5, 3),
    "6 sources, 200 values": (6, 500, 3, 200),
}


def timed(*command: str) -> tuple[str, float]:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout, spent() - before


def learned(what: str, *files: str) -> tuple[list[dict[str, Any]], float]:
    text, seconds = timed(PROGRAM, "learn", what, *files, "--format", "jsonl")
    return [json.loads(line) for line in text.splitlines()], seconds


def written(name: str, lines: list[str]) -> str:
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def beside_problog() -> bool:
    met = True
    for make, hidden in [
        (planted.alarm, 0),
        (planted.alarm, 0.3),
        (planted.symptoms, 0),
        (planted.weather, 0),
    ]:
        dice = random.Random(1)
        model = make(dice)
        files = written("model.pl", model.rules), written("seen.ev", model.examples(dice, 1000, hidden))
        rows, ours = min((learned("strengths", *files) for _ in range(3)), key=lambda run: run[1])
        _, theirs = timed(PROBLOG, "lfi", *files, "-O", "theirs.pl", "-d", "1e-4")
        expected = map(float, re.findall(r"([\d.e-]+)::", Path("theirs.pl").read_text()))
        gap = max(abs(row["strength"] - other) for row, other in zip(rows, expected, strict=True))
        times = f"{ours:.3f} s, lfi {theirs:.1f} s, {theirs / ours:.0f}x"
        print(f"{make.__name__}, {hidden:.0%} hidden: {times}; they differ by {gap:.4f}", flush=True)
        met = met and theirs >= 100 * ours and gap < 0.01
    return met


def report_coverage(what: str, pairs: list[tuple[dict[str, Any], float]]) -> bool:
    share = sum(row["low"] <= truth <= row["high"] for row, truth in pairs) / len(pairs)
    print(f"{what}: {share:.1%} of {len(pairs)} intervals hold the truth")
    return bool(0.83 <= share <= 0.97)


def coverage() -> bool:
    results = []
    for make in planted.MODELS:
        for count in 30, 1000:
            pairs = []
            for dice in map(random.Random, range(TRIALS)):
                model = make(dice)
                files = written("model.pl", model.rules), written("seen.ev", model.examples(dice, count, 0.3))
                pairs += list(zip(learned("strengths", *files)[0], model.strengths, strict=True))
            results.append(report_coverage(f"{make.__name__}, {count} examples", pairs))
    for name, shape in CROWDS.items():
        pairs = []
        for dice in map(random.Random, range(TRIALS)):
            crowd = planted.crowd(dice, *shape)
            files = (
                written("votes.csv", crowd.rows),
                written("one.pl", [":- functional(label/2)."] if shape[3] else []),
            )
            pairs += [(row, crowd.reliabilities[row["source"]]) for row in learned("sources", *files)[0]]
        results.append(report_coverage(name, pairs))
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        chosen = [job for job in (beside_problog, coverage) if job.__name__ in sys.argv or not sys.argv[1:]]
        sys.exit(0 if sum(not job() for job in chosen) == 0 else 1)
