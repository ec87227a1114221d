"""Knowledge files that carry their answers in comments, asked with and without sampling.

A case is a `.scm` or `.pl` file, or a `.case` file, which holds no knowledge and only names other files.
Those lie in a folder `inputs`. Each line of the notation opens with `;`, or in ProbLog with `%`.

    ;? QUERY => strength 0.2..0.3, low 0..0.1   ranges for the one answer; `low` and `high` end its interval
    ;? QUERY => answers 2                       the number of answers
    ;? QUERY => unknown                         no answer, and a reason
    ;? QUERY => refused WORD                    exit 2, with the word, if one is given, in the message
    ;? QUERY => answers 2 | refused             any one of these
    ;$ inputs/birds.csv --k 800                 further files and flags, until the next such line
    ;! conflicts                                `check` finds a conflict
    ;! consistent                               `check` finds none
"""

import re
import shlex
import subprocess

import pytest
from program import ROOT, command, parse, run

FILES = [*(ROOT / "tests/cases").rglob("*"), *(ROOT / "examples").iterdir()]
CASES = sorted(
    file for file in FILES if file.suffix in (".scm", ".pl", ".case") and file.parent.name != "inputs"
)


def marked(case, mark):
    """The text of each line with that mark, and the arguments that hold there."""
    own = arguments = [] if case.suffix == ".case" else [case.name]
    for found, text in re.findall(r"^[;%]([?$!])(.*)$", case.read_text(encoding="utf-8"), re.MULTILINE):
        if found == "$":
            arguments = own + shlex.split(text)
        elif found == mark:
            yield text.strip(), tuple(arguments)


def ask(case, arguments, queries):
    line = command("ask", *arguments, "--format=jsonl", *(f"--query={query}" for query in queries))
    return subprocess.run(line, cwd=case.parent, capture_output=True, encoding="utf-8", timeout=120)


def holds(expected, done, rows):
    kind, _, rest = expected.partition(" ")
    if kind == "refused":
        # Only a mistake in the flags points to --help, and that says nothing of the input.
        return done.returncode == 2 and rest.lower() in done.stderr.lower() and "--help" not in done.stderr
    if done.returncode != 0:
        return False
    answers = [row for row in rows if row["strength"] is not None]
    if kind == "unknown":
        return not answers and [bool(row.get("reason")) for row in rows] == [True]
    if kind == "answers":
        return len(answers) == int(rest)
    if len(answers) != 1:
        return False
    values = answers[0] | {"low": answers[0]["interval"][0], "high": answers[0]["interval"][1]}
    ranges = (re.fullmatch(r"(\w+) (\S+?)\.\.(\S+)", part.strip()).groups() for part in expected.split(","))
    return all(float(low) <= values[field] <= float(high) for field, low, high in ranges)


def name_of(case):
    return f"{case.parent.name}/{case.stem}"


@pytest.mark.parametrize("flags", [("--sweeps", "0"), ()], ids=["chained", "sampled"])
@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_answers(case, flags):
    lines = list(marked(case, "?"))
    assert lines
    # Questions with the same arguments share a run, unless one may be refused, which would end it for all.
    runs = {}
    for text, arguments in lines:
        query, expected = (part.strip() for part in text.rsplit("=>", 1))
        needs_sampling = re.search(r"\b(low|high) ", expected)
        if not (flags and needs_sampling):
            runs.setdefault((arguments, "refused" in expected and query), []).append((query, expected))
    for (arguments, _), questions in runs.items():
        done = ask(case, arguments + flags, [query for query, _ in questions])
        for number, (query, expected) in enumerate(questions):
            rows = [row for row in parse(done.stdout) if row["query"] == number]
            met = any(holds(option.strip(), done, rows) for option in expected.split("|"))
            assert met, f"{query} => {expected}, but got {rows} {done.stderr}"


@pytest.mark.parametrize("case", [case for case in CASES if any(marked(case, "!"))], ids=name_of)
def test_conflicts(case):
    for text, arguments in marked(case, "!"):
        run("check", *arguments, status={"consistent": 0, "conflicts": 1}[text.split()[0]], cwd=case.parent)
