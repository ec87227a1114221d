"""Rules beside tables, base rates and networks, with values worked out by hand."""

import pytest
from mixed_bases import mixed_base
from program import records, run, write


def strengths(*arguments):
    return {row["text"]: row["strength"] for row in records("ask", *arguments)}


@pytest.mark.parametrize("loop", ["Equivalence(likes(X, Y), likes(Y, X)).", "likes(X, Y) ==> likes(Y, X)."])
def test_a_loop_of_rates_keeps_what_comes_into_it(loop):
    file = write(
        "a.pl", "stv(0.01, 0.9)::Predicate:likes.", "met(a, b).", "0.6::met(X, Y) ==> likes(X, Y).", loop
    )
    assert strengths(file, "-q", "likes(b, a)") == {"likes(b, a)": pytest.approx(0.6, abs=0.01)}


def test_a_cell_and_a_number_state_one_fact():
    table = write("ages.csv", "head,relation,tail,strength,count", "ann,age,34,0.5,9")
    rules = write("a.pl", "stv(0.9, 0.9)::age(ann, 34).", "adult(X) :- age(X, A), A > 18.")
    rows = records("ask", table, rules, "-q", "age($x, $y)", "-q", "adult($x)")
    assert [row["strength"] for row in rows] == pytest.approx([0.7, 0.7])


@pytest.mark.parametrize(("cell", "number"), [("22.0", "22"), ("7.50", "7.5")])
def test_a_number_matches_a_cell_with_padded_decimals(cell, number):
    table = write("ages.csv", "head,relation,tail", f"bo,age,{cell}")
    assert strengths(table, write("a.pl", f"is_it(X) :- age(X, {number})."), "-q", "is_it($x)") == {
        "is_it(bo)": 1
    }


def test_a_table_observes_a_number():
    rules = write("a.pl", "0.5::born(34).", "0.9::age(ann, N) :- born(N).")
    table = write("seen.csv", "head,relation,tail", "ann,age,34")
    assert list(strengths(rules, "-q", "born($x)", "--given", table).values()) == pytest.approx([1])


def test_a_rate_may_prevent_and_may_call_a_built_in():
    rules = [r"0.5::age(X, A), between(60, 99, A) ==> \+tall(X).", "0.8::tall(X) :- age(X, _)."]
    assert strengths(write("a.pl", "age(a, 70).", *rules), "-q", "tall(a)") == {"tall(a)": pytest.approx(0.4)}


def test_a_stated_conjunction_follows_an_observation():
    file = write("a.pl", "stv(0.5, 0.9)::a(k).", "stv(0.5, 0.9)::b(k).", "stv(0.3, 0.9)::And(a(k), b(k)).")
    assert list(strengths(file, "-q", "And(a(k), b(k))", "--given", "Not(a(k))").values()) == [0]


def test_two_causes_of_a_fact_are_no_conflict():
    assert run("check", write("a.pl", "0.3::leak.", "0.4::leak.", "wet :- leak.")).stderr == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":- functional(livs/2). 0.7::lives(a, b).", "nothing states or concludes livs/2"),
        ("0.2::lives(a, b). 0.9::seen(X) :- lives(X, _). seen(a).", "--given 'seen(a)'"),
    ],
)
def test_a_slip_gets_a_warning(text, message):
    assert message in run("ask", write("a.pl", text), "-q", "lives(a, $x)").stderr


def test_a_rule_that_is_not_interpreted_gets_a_warning():
    file = write(
        "a.scm", '(Bind (Member (Variable "$x") (Concept "a")) (Member (Variable "$x") (Concept "b")))'
    )
    assert "a.scm:1: Bind is not interpreted" in run("infer", file).stderr


def test_a_comparison_in_the_short_form_is_refused():
    assert "full stop" in run("ask", write("a.pl", "a(1)."), "-q", "a($x), $x > 1", status=2).stderr


def test_a_certain_statement_against_certain_rules_gets_a_warning():
    file = write("a.pl", "a(x).", "stv(0, 1)::b(x).", "a(X) ==> b(X).")
    assert "a.pl:2: b(x) is stated as certain" in run("ask", file, "-q", "b(x)").stderr


def test_only_its_table_speaks_of_a_variable_of_a_network():
    network = write(
        "n.bif",
        "network n {}",
        "variable v { type discrete [2] { yes, no }; }",
        "probability (v) { table 0.5, 0.5; }",
    )
    assert "--given" in run("ask", network, "--assume", "v(yes)", "-q", "v($x)", status=2).stderr


def test_the_interval_of_a_posterior_is_found_where_drawn_rates_change_their_order():
    """It once ran forever, on a chance that such a draw had made negative."""
    [row] = records("ask", *mixed_base(40).files(), "-q", "a_q1(a_e2)", "--sweeps", 64)
    assert row["interval"][0] < row["strength"] < row["interval"][1]
