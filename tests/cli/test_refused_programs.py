"""A program that has no meaning, or needs what we lack, is refused by name and never answered."""

import re

import pytest
from program import records, refusal, run, write

# The words that the message must hold, and a program whose last line is at fault.
FAULTS = {
    "unknown predicate": ("unknown predicate.*rains/0", "query(wet).", "wet :- rains."),
    "wrong arity": ("unknown predicate road/1; there is road/2", "road(a, b).", "query(q).", "q :- road(a)."),
    "unknown under negation": ("unknown predicate.*rains/0", "query(dry).", "dry :- \\+ rains."),
    "unknown in a query": ("unknown predicate.*rains/0", "0.5::rain.", "query(rains)."),
    "negation of itself": ("negation", "query(p).", "0.5::p :- \\+ p."),
    "negation through a loop": ("negation", "0.5::c.", "query(p).", "p :- c, \\+ q. q :- p."),
    "alternatives above 1": ("alternatives", "query(a).", "0.6::a; 0.5::b."),
    "computed alternatives above 1": ("alternatives", "w(0.6).", "query(a).", "P::a; P::b :- w(P)."),
    "probability above 1": ("probability", "query(a).", "1.5::a."),
    "computed probability above 1": ("probability", "w(3).", "query(a).", "P::a :- w(P)."),
    "probability that is a name": ("high.*not a number", "w(high).", "query(a).", "P::a :- w(P)."),
    "free probability": ("not ground", "query(a).", "P::a."),
    "free head": ("not ground", "query(q).", "q :- p(_).", "0.5::p(X)."),
    "free operand": ("is/2", "query(p(_)).", "p(X) :- X is Y + 1."),
    "division by 0": ("divides by 0", "query(p(_)).", "p(X) :- X is 1 / 0."),
    "not yet fitted": ("learn strengths", "query(q).", "t(_)::q."),
    "unknown function": ("frob/1", "query(p(_)).", "p(X) :- X is frob(1)."),
    "overflow": ("64 bits", "query(p(_)).", "p(X) :- X is 2 ** 62 * 4."),
    "findall of itself": ("findall", "query(p(_)).", "p(N) :- findall(X, p(X), L), length(L, N)."),
}

LACKING = {
    "cut": "q :- a, !.",
    "->": "q :- (a -> true ; fail).",
    "assertz": "q :- assertz(b).",
    "bagof": "q :- bagof(X, member(X, [1]), _).",
    "subquery": "q :- subquery(a, P), P > 0.",
    "clause": "q :- clause(a, _).",
    "?::": "?::q.",
    "~": "q ~ normal(0, 1).",
    "-->": "q --> a.",
    "library": ":- use_module(library(db)).",
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_with_its_line(name):
    words, *lines = FAULTS[name]
    message = refusal("ask", write("bad.pl", *lines))
    assert re.search(words, message), message
    assert f"bad.pl:{len(lines)}" in message


@pytest.mark.parametrize("feature", LACKING)
def test_a_feature_that_we_lack_is_named(feature):
    message = refusal("ask", write("bad.pl", "0.5::a.", "query(q).", LACKING[feature]))
    [complaint] = [line for line in message.splitlines() if "not supported" in line]
    assert feature in complaint
    assert "bad.pl:3" in complaint


@pytest.mark.parametrize("directive", [":- dynamic(rains/0).", ":- unknown(fail)."])
def test_a_declared_predicate_without_clauses_is_false(directive):
    [row] = records("ask", write("dry.pl", directive, "0.8::dry :- \\+ rains.", "query(dry)."))
    assert row["strength"] == pytest.approx(0.8)


def test_a_negation_whose_ground_instances_form_no_loop_is_answered():
    file = write("even.pl", "even(0).", "0.5::even(N) :- N > 0, M is N - 1, \\+ even(M).", "query(even(3)).")
    assert [row["strength"] for row in records("ask", file)] == pytest.approx([0.25])


def test_negation_through_a_loop_of_rates_is_false_with_a_warning():
    file = write("loop.pl", "thing(a).", "thing(X), \\+ q(X) ==> p(X).", "thing(X), \\+ p(X) ==> q(X).")
    assert "negation" in run("ask", file, "-q", "p(a)").stderr
    assert not records("ask", file, "-q", "p(a)")[0]["strength"]


@pytest.mark.parametrize(
    "rules",
    [
        "n(0). n(Y) :- n(X), Y is X + 1.",
        "n(z). 0.5::n(s(X)) :- n(X).",
        "n(1) :- up(0). up(X) :- Y is X + 1, up(Y).",
        "0.5::p(X) :- between(1, 40, X). n(L) :- findall(X, p(X), L).",
    ],
    ids=["numbers", "terms", "calls", "lists"],
)
def test_endless_grounding_meets_a_budget(rules):
    done = run("ask", write("endless.pl", rules, "query(n(_))."), "--max-atoms", 5000, status=3)
    assert re.search("--max-atoms|deeper terms", done.stderr), done.stderr


def test_impossible_observations_are_refused_with_those_that_clash():
    lines = [
        "0.5::rain. 0.5::wind.",
        "wet :- rain.",
        "evidence(wind).",
        "evidence(rain).",
        "evidence(wet, false).",
    ]
    for method in "exact", "sample":
        message = refusal("ask", write("bad.pl", *lines), "-q", "wind", "--method", method)
        assert [name in message for name in ("rain", "wet", "wind")] == [True, True, False], message


def test_constraints_that_leave_no_world_are_refused():
    file = write("bad.pl", "0.5::a.", "false :- a.", "false :- \\+ a.", "query(a).")
    assert re.search("constraint|false", refusal("ask", file))


def test_an_observation_of_an_unknown_name_gets_a_suggestion():
    file = write("belt.pl", "0.2::worn(belt).", "0.9::squeaks(X) :- worn(X).")
    assert "squeaks" in refusal("ask", file, "-q", "worn(belt)", "--given", "sqeaks(belt)")
