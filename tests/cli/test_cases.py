"""Knowledge files that carry their answers in comments, with and without sampling.

`;? QUERY => ...` is followed by `unknown`, by `answers N`, or by ranges such as `strength 0.2..0.3`.
`;! conflicts` and `;! consistent` say what `check` must find.
"""

import re

import pytest
from program import ROOT, records, run

CASES = sorted([*(ROOT / "tests/cases").rglob("*.scm"), *(ROOT / "examples").glob("*.scm")])


def marked(case, pattern):
    return re.findall(pattern, case.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("flags", [["--sweeps", 0], []], ids=["chained", "sampled"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_answers(case, flags):
    expectations = marked(case, r"^;\? (.*) => (.*)$")
    assert expectations
    rows = records("ask", case, *flags, *(f"--query={query}" for query, _ in expectations))
    for number, (query, expected) in enumerate(expectations):
        own = [row for row in rows if row["query"] == number]
        answers = [row for row in own if row["strength"] is not None]
        if expected == "unknown":
            assert [bool(row.get("reason")) for row in own] == [True], query
        elif count := re.fullmatch(r"answers (\d+)", expected):
            assert len(answers) == int(count[1]), query
        else:
            assert len(answers) == 1, query
            for bounds in expected.split(", "):
                field, low, high = re.fullmatch(r"(\w+) (\S+?)\.\.(\S+)", bounds).groups()
                assert float(low) <= answers[0][field] <= float(high), query


@pytest.mark.parametrize("case", [case for case in CASES if marked(case, "^;!")], ids=lambda case: case.stem)
def test_conflicts(case):
    run("check", case, status=1 if marked(case, "^;! conflicts") else 0)
