"""The laws of docs/model.md, each as a comparison of runs on a random base with loops."""

import itertools
import math
import random
import statistics

import pytest
from program import by_atom, chain, isa, node, records, run, told, write

SIZE = 8
PAIRS = list(itertools.permutations(range(SIZE), 2))


def survey(seed):
    """Base rates and small polls of a population in which every class follows one hidden grade."""
    rng = random.Random(seed)
    grades = [rng.random() for _ in range(1000)]
    peaks = [rng.random() for _ in range(SIZE)]
    classes = [
        {at for at, g in enumerate(grades) if rng.random() < 0.9 - 2 * abs(g - peak) + 0.1 * g}
        for peak in peaks
    ]
    lines = [told(node(name), len(members) / len(grades), 0.999) for name, members in enumerate(classes)]
    for a, b in rng.sample([(a, b) for a, b in PAIRS if (a < b) == ((a + b) % 2 == 0)], 2 * SIZE):
        polled = rng.choices(sorted(classes[a]), k=19)
        lines.append(told(isa(a, b), sum(one in classes[b] for one in polled) / 19, 0.95))
    return lines


@pytest.fixture(params=[1, pytest.param(2, marks=pytest.mark.slow)])
def lines(request):
    lines = survey(request.param)
    write("base.scm", *lines)
    write("links.scm", *(isa(a, b) for a, b in PAIRS))
    return lines


def ask(*arguments):
    answers = by_atom(records("ask", *arguments, "--queries", "links.scm"))
    assert len(answers) > len(PAIRS) * 3 / 4
    return answers


def assert_alike(first, second):
    assert first.keys() <= second.keys()
    moves = [abs(row["strength"] - second[atom]["strength"]) for atom, row in first.items()]
    gains = [abs(math.log(row["count"] / second[atom]["count"])) for atom, row in first.items()]
    assert max(moves) < 0.06
    assert statistics.mean(moves) < 0.012
    assert statistics.mean(gains) < 0.15


def test_restating_and_reordering_change_nothing(lines):
    write("again.scm", *random.Random(0).sample(2 * lines, 2 * len(lines)))
    assert ask("again.scm") == ask("base.scm") == ask("base.scm", "./base.scm")


@pytest.mark.parametrize("export", ["all.scm", "all.scm.gz", "all.kb", "all.pb"])
@pytest.mark.usefixtures("lines")
def test_an_export_is_the_same_evidence_and_no_more(export):
    run("infer", "base.scm", "--all", "-o", export)
    assert ask(export) == ask("base.scm") == ask("base.scm", export)


@pytest.mark.parametrize("results", ["new.scm", "new.jsonl", "new.tsv"])
@pytest.mark.usefixtures("lines")
def test_results_fed_back_are_not_evidence(results):
    run("infer", "base.scm", "-o", results)
    assert ask("base.scm", results) == ask("base.scm")


@pytest.mark.slow
@pytest.mark.usefixtures("lines")
def test_sweeping_longer_raises_no_confidence():
    assert_alike(ask("base.scm", "--sweeps", 150), ask("base.scm", "--sweeps", 3000))


@pytest.mark.usefixtures("lines")
def test_what_was_asserted_can_be_read_back():
    asserted = [row for row in records("infer", "base.scm", "--all") if row["asserted"]]
    write("read-back.scm", *(told(row["atom"], **row["asserted"]) for row in asserted))
    assert ask("read-back.scm") == ask("base.scm")


def test_an_atom_that_no_rule_bears_on_is_unchanged(lines):
    write("more.scm", *lines, told(isa("far", "away"), 0.123456789, 0.7))
    row = by_atom(records("infer", "more.scm", "--all"))[isa("far", "away")]
    assert (row["strength"], row["confidence"]) == (0.123456789, 0.7)
    assert isa("far", "away") not in by_atom(records("infer", "more.scm"))


@pytest.mark.usefixtures("lines")
def test_forward_backward_and_single_questions_agree():
    together = ask("base.scm")
    forward = by_atom(records("infer", "base.scm", "--all"))
    assert_alike({atom: row for atom, row in forward.items() if atom in together}, together)
    alone = [row for atom in list(together)[::12] for row in records("ask", "base.scm", "-q", atom)]
    assert_alike(by_atom(alone), together)


@pytest.mark.usefixtures("lines")
def test_a_seed_gives_the_same_bytes_on_any_number_of_threads():
    def output(*flags):
        return run("infer", "base.scm", "--format", "jsonl", *flags).stdout

    assert output("--threads", 1) == output("--threads", 2) == output("--threads", 64) != output("--seed", 2)
    assert_alike(ask("base.scm", "--seed", 2), ask("base.scm"))


def test_unknown_is_no_number_and_differs_from_out_of_time():
    write("chain.scm", *chain(2000))
    [unknown] = records("ask", "chain.scm", "-q", isa("n2000", "n1999"))
    [late] = records("ask", "chain.scm", "-q", isa("n0", "n2000"), "--timeout", 1e-9, status=3)
    assert unknown["strength"] is late["strength"] is None
    assert "time" in late["reason"]
    assert "time" not in unknown["reason"]
