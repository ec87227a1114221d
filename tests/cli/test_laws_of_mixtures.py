"""The ten laws of docs/model.md on random bases that mix every kind of knowledge.

MIXED_SEEDS=100:200 runs them on other seeds.
"""

import itertools
import math
import os
import random
import re
from dataclasses import replace

import pytest
from mixed_bases import mixed_base, named
from program import parse, records, run, write

UNSAMPLED = ("--sweeps", 0)
SEEDS = range(*map(int, os.environ.get("MIXED_SEEDS", "0:4").split(":")))


@pytest.fixture(params=SEEDS)
def base(request):
    return mixed_base(request.param)


def questions_of(base, prefix="a_"):
    return named(base.facts + base.links, prefix)


def ask(base, *arguments, questions=None):
    """A row for each question."""
    asked = questions or questions_of(base)
    rows = records("ask", *arguments, *base.flags, *(f"--query={question}" for question in asked))
    assert [row["query"] for row in rows] == list(range(len(asked)))
    return rows


def assert_same(found, expected, tolerance=1e-5):
    for row, other in zip(found, expected, strict=True):
        values = [other["strength"], other.get("confidence")]
        assert [row["strength"], row.get("confidence")] == pytest.approx(values, abs=tolerance), row["text"]


@pytest.mark.parametrize("export", ["all.pl", "all.scm", "all.jsonl", "all.kb"])
def test_an_export_is_the_same_evidence_and_no_more(base, export):
    files = base.files()
    run(*(["infer", *UNSAMPLED] if export == "all.kb" else ["convert"]), *files, "-o", export)
    expected = ask(base, *files, *UNSAMPLED)
    assert_same(ask(base, export, *UNSAMPLED), expected)
    assert_same(ask(base, *files, export, *UNSAMPLED), expected)


def test_sweeping_longer_raises_no_confidence(base):
    short, long = (ask(base, *base.files(), "--sweeps", sweeps) for sweeps in (64, 512))
    gains = [math.log(b["count"] / a["count"]) for a, b in zip(short, long, strict=True) if a.get("count")]
    assert max(gains) < 0.7
    assert abs(sum(gains) / len(gains)) < 0.15


def test_retracting_a_source_undoes_all_that_came_of_it(base):
    other = mixed_base(len(base.clauses) + 1000)
    more = write("more.pl", *named(line for line in other.clauses if "evidence" not in line))
    flags = zip(base.flags[::2], base.flags[1::2], strict=True)
    questions = [f"? {question}" for question in questions_of(base)]
    script = [f".load {' '.join(base.files())}", *(f".set {name[2:]} {value}" for name, value in flags)]
    script += [f".load {more}", ".infer", f".retract {more}", *questions]
    rows = parse(run("shell", "--format", "jsonl", *UNSAMPLED, stdin="\n".join(script) + "\n").stdout)
    assert_same(rows[-len(questions) :], ask(base, *base.files(), *UNSAMPLED))


def test_an_atom_that_no_rule_bears_on_is_unchanged(base):
    apart = write("apart.pl", "stv(0.123456789, 0.7)::apart(a_e0).")
    [row] = ask(base, *base.files(), apart, questions=["apart(a_e0)"])
    assert (row["strength"], row["confidence"], row["method"]) == (0.123456789, 0.7, "asserted")


def test_asking_changes_no_answer(base):
    files = base.files()
    together = ask(base, *files, *UNSAMPLED)
    forward = {row["text"]: row for row in records("infer", *files, "--all", *base.flags, *UNSAMPLED)}
    listed = [row for row in together if row["text"] in forward]
    assert len(listed) > 5
    assert_same(listed, [forward[row["text"]] for row in listed])
    for question, row in list(zip(questions_of(base), together, strict=True))[::5]:
        assert_same(ask(base, *files, *UNSAMPLED, questions=[question]), [row])


def test_coherent(base):
    files, facts = base.files(), named(base.facts)
    rows = ask(base, *files, *UNSAMPLED, questions=facts)
    known = {fact: row["strength"] for fact, row in zip(facts, rows, strict=True) if row["strength"]}
    pairs = random.Random(0).sample(list(itertools.combinations(known, 2)), 12)
    forms = ["And({0}, {1})", "Or({0}, {1})", "Not({0})"]
    rows = ask(base, *files, *UNSAMPLED, questions=[form.format(*pair) for pair in pairs for form in forms])
    for at, (a, b) in enumerate(pairs):
        both, either, not_first = (row["strength"] or 0 for row in rows[3 * at : 3 * at + 3])
        assert both <= min(known[a], known[b]) + 1e-6, (a, b)
        expected = [known[a] + known[b] - both, 1 - known[a]]
        assert [either, not_first] == pytest.approx(expected, abs=1e-5), (a, b)


def test_local(base):
    expected = ask(base, *base.files(), *UNSAMPLED)
    other = mixed_base(len(base.clauses) + 2000).files("other_")
    assert_same(ask(base, *base.files(), *other, *UNSAMPLED), expected)
    assert_same(ask(base, *base.files("z"), *UNSAMPLED, questions=questions_of(base, "z")), expected)
    backwards = replace(base, clauses=base.clauses[::-1], votes=base.votes[::-1])
    assert_same(ask(base, *backwards.files(), *UNSAMPLED), expected)


def test_smooth(base):
    """Moves one strength across its range, and closes in on the greatest step, which a jump would keep."""
    movable = [line for line in base.clauses if re.match(r"stv\(.*::(?!Inheritance|Concept)", line)]
    moved = random.Random(len(base.clauses)).choice(movable)

    def strengths(value):
        line = re.sub(r"stv\([^,]*", f"stv({value}", moved)
        variant = replace(base, clauses=[line if one is moved else one for one in base.clauses])
        return [
            row["strength"] or 0 for row in ask(base, *variant.files(), *UNSAMPLED, "--min-confidence", 0)
        ]

    def step(first, second):
        return max(abs(a - b) for a, b in zip(first[1], second[1], strict=True))

    low, high = ((value, strengths(value)) for value in (0.05, 0.95))
    for _ in range(10):
        value = (low[0] + high[0]) / 2
        middle = (value, strengths(value))
        low, high = (low, middle) if step(low, middle) > step(middle, high) else (middle, high)
    assert step(low, high) < 20 * (high[0] - low[0]), f"{moved} between {low[0]} and {high[0]}"


@pytest.mark.parametrize("method", ["auto", "sample"])
def test_repeatable(base, method):
    line = ["infer", *base.files(), *base.flags, "--method", method, "--sweeps", 32, "--format", "jsonl"]
    assert run(*line, "--threads", 1).stdout == run(*line, "--threads", 3).stdout


def test_an_interval_agrees_with_its_histogram(base):
    for row in ask(base, *base.files(), "--bins", 64):
        if row["strength"] is None or row["method"] == "asserted":
            continue
        low, high = row["interval"]
        assert low <= row["strength"] <= high, row["text"]
        assert sum(row["histogram"][int(64 * low) : int(64 * high) + 1]) > 0.75, row["text"]


def test_sampling_is_within_the_error_that_it_names(base):
    files, facts = base.files(), named(base.facts)
    exact = ask(base, *files, "--sweeps", 64, questions=facts)
    sampled = ask(base, *files, "--sweeps", 64, "--method", "sample", questions=facts)
    for truth, row in zip(exact, sampled, strict=True):
        if truth["strength"] is None:
            assert truth["reason"]
            continue
        assert truth["method"] in ("asserted", "exact", "estimated"), row["text"]
        assert abs((row["strength"] or 0) - truth["strength"]) <= 6 * row.get("error", 0) + 0.003, row["text"]
