"""Runs ProbLog's own test programs, and counts those that are right, refused by name, and wrong.

They are the folder `test` of ProbLog's repository, which its package on PyPI leaves out.
usage: own_programs.py PROGRAM FOLDER
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from outcomes import differences, from_text, outcome_of_records

LEAST_RIGHT = 70
SECONDS = 20
LISTED = re.compile(r"^%Expected outcome:.*\n((?:% .*\n?)*)", re.MULTILINE)
BESIDE_A_QUERY = re.compile(r"^query\((.*)\)\s*\.\s*% outcome:(.*)", re.MULTILINE)

# What Credence must say where ProbLog raises each error.
COMPLAINTS = {
    "CallModeError": "needs a value|is not a",
    "InconsistentEvidenceError": "observ",
    "IndirectCallCycleError": "its own result",
    "NegativeCycle": "negation",
    "NonGroundProbabilisticClause": "not ground",
    "NonGroundQuery": "not ground",
    "UnknownClause": "unknown predicate",
}


def expectation(text):
    """The name of an error, or the probability of each term, by its text."""
    lines = [line[1:].strip() for block in LISTED.findall(text) for line in block.strip().splitlines()]
    pairs = [line.rsplit(None, 1) for line in lines] + BESIDE_A_QUERY.findall(text)
    if pairs and pairs[0][0] == "ERROR":
        return pairs[0][1]
    return {term: float(probability) for term, probability in pairs}


def verdict(program, file):
    """`right`, `refused` or `wrong`, and the reason."""
    expected = expectation(file.read_text(encoding="utf-8"))
    line = [program, "ask", file.name, "--format", "jsonl"]
    try:
        done = subprocess.run(line, cwd=file.parent, capture_output=True, encoding="utf-8", timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return "wrong", f"no answer in {SECONDS} s"
    message = next((text for text in done.stderr.splitlines() if "error" in text), done.stderr.strip())
    if done.returncode == 2 and isinstance(expected, str) and re.search(COMPLAINTS[expected], message):
        return "right", ""
    if done.returncode == 2 and "not supported" in message:
        return "refused", message
    if done.returncode == 2 and not expected and "question" in message:
        return "right", ""
    if done.returncode != 0:
        return "wrong", f"exit {done.returncode}: {message}"
    if isinstance(expected, str):
        return "wrong", f"answered, where ProbLog raises {expected}"
    outcome = {from_text(term): probability for term, probability in expected.items()}
    missed = differences(outcome, outcome_of_records(done.stdout))
    reasons = [f"{term} is {got:.7g}, not {right:.7g}" for term, (right, got) in missed.items()]
    return "wrong" if missed else "right", "; ".join(reasons)


def main(program, folder):
    counts = Counter()
    for file in sorted(Path(folder).glob("*.pl")):
        kind, reason = verdict(Path(program).resolve(), file)
        counts[kind] += 1
        if kind != "right":
            print(f"{kind:8}{file.name:34}{reason}", flush=True)
    print(f"{counts['right']} right, {counts['refused']} refused by name, {counts['wrong']} wrong")
    return 0 if counts["right"] >= LEAST_RIGHT and not counts["wrong"] else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
