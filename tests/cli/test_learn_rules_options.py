"""The flags of `learn rules`, its warnings and its refusals."""

import json
from pathlib import Path

from planted_graphs import FAMILY, Graph, joined
from program import records, refusal, run, write


def test_held_out_facts_that_cannot_be_ranked_are_reported():
    known = FAMILY.read_text(encoding="utf-8").splitlines()[-1]
    write("test.tsv", "ada\tgrandparent\teva", "ada\tgrandparent\tevva", "ada\tgranny\teva", known)
    done = run("learn", "rules", FAMILY, "--test", "test.tsv", "--summary", "summary.json")
    assert '2 of 3, with "evva", "granny"' in done.stderr
    assert "states already are left out: 1" in done.stderr
    assert "On 3 held-out facts: mean reciprocal rank 0.333" in done.stdout
    summary = json.loads(Path("summary.json").read_text(encoding="utf-8"))
    assert (summary["stop"], len(summary["warnings"])) == ("complete", 2)
    assert summary["atoms"] == records("stats", FAMILY)[0]["atoms"]


def test_one_seed_gives_one_theory_whatever_the_threads_and_the_order():
    header, *rows = FAMILY.read_text(encoding="utf-8").splitlines()
    theory = run("learn", "rules", FAMILY, "--threads", 1).stdout
    assert "(Clause" in theory
    assert run("learn", "rules", write("turned.tsv", header, *reversed(rows))).stdout == theory


def test_a_head_may_be_named_with_its_arity():
    plain, marked = (run("learn", "rules", FAMILY, "--head", name).stdout for name in ("parent", "parent/2"))
    assert "(Clause" in plain
    assert marked == plain


def test_bad_usage_is_refused_before_any_work():
    assert "no facts" in refusal("learn", "rules", write("empty.scm", '(Concept "a")'))
    assert "'parent'" in refusal("learn", "rules", FAMILY, "--head", "parnt")
    assert "no fact that" in refusal("learn", "rules", FAMILY, "--test", FAMILY)
    assert "Atomese" in refusal("learn", "rules", FAMILY, "-o", "theory.tsv")
    assert "destroy" in refusal("learn", "rules", FAMILY, "--test", "empty.scm", "-o", "empty.scm")


def test_a_timeout_that_finds_nothing_keeps_the_earlier_theory():
    run("learn", "rules", FAMILY, "-o", write("theory.scm", "; earlier"), "--timeout", 1e-9, status=3)
    assert Path("theory.scm").read_text(encoding="utf-8") == "; earlier\n"


def test_an_excluded_relation_is_read_by_no_clause():
    graph = Graph(200)
    pairs = graph.add("goal", graph.add("copy", graph.pairs(400)), held=0.2)
    graph.add("hint", pairs, held=0.5)
    found = graph.learn("--exclude", "copy")
    assert "goal(x, y) <- hint(x, y)" in found
    assert not any("copy" in description or "~" in description for description in found)
    assert "'copy'" in refusal("learn", "rules", "facts.tsv", "--exclude", "cpy")


def test_candidates_stay_if_they_pay_and_each_that_does_not_is_named():
    graph = Graph(300)
    links = graph.add("knows", graph.pairs(900))
    ages = dict(graph.add("age", {(one, graph.random.randrange(80)) for one in graph.entities}))
    graph.add(
        "goal", {(a, b) for a, b in joined(links, links) if 20 < ages[a] <= 60 and ages[b] < 33}, held=0.1
    )
    write(
        "mine.pl",
        "goal(X, Y) :- knows(X, Z), knows(Z, Y), age(X, A), 20 < A, A =< 60, age(Y, B), B < 33, X \\= Y.",
        "goal(X, Y) :- knows(Y, X).",
        "goal(X, Y) :- nows(X, Y).",
        "goal(X, Y) :- knows(X, Y), knows(Y, X).",
    )
    flags = ["--head", "goal", "--candidates", "mine.pl", "--summary", "summary.json"]
    assert any("a =< 60" in one or "b =< 60" in one for one in graph.learn(*flags))
    warnings = json.loads(Path("summary.json").read_text(encoding="utf-8"))["warnings"]
    assert len(warnings) == 3
    for warning, words in zip(warnings, ["fewer bits", "'nows'", "must be a path"], strict=True):
        assert words in str(warning)
    assert "no rule" in refusal("learn", "rules", "facts.tsv", "--candidates", "facts.tsv")
    assert "--test" in refusal("learn", "rules", "facts.tsv", "--score", "theory.scm")
