"""Exact and sampled answers agree with an enumeration of all worlds."""

import itertools
import math
import random

import pytest
from logic_programs import CONSTANTS, FALSE, Clause, Generator, Program, Worlds, atomese_of, text_of
from program import by_atom, records, write

METHODS = ["exact", "sample"]


def seeds(quick, all_told):
    return [pytest.param(seed, marks=[pytest.mark.slow] * (seed >= quick)) for seed in range(all_told)]


def assert_near(rows, expected, method):
    """A sampled answer must be as near as its standard error claims. A missing answer counts as 0."""
    answers = by_atom(rows)
    for atom, probability in expected.items():
        row = answers.get(atomese_of(atom), {"strength": 0, "error": 0, "method": "exact"})
        assert row["method"] in ("asserted", "exact", "sampled" if method == "sample" else "exact")
        slack = min(5 * row["error"] + 0.001, 0.03) if row["method"] == "sampled" else 1e-6
        assert row["strength"] == pytest.approx(probability, abs=slack), text_of(atom)


def assert_agrees(program, method, seed=0):
    """Asks in three ways, since each grounds another part of the program."""
    worlds = Worlds(program)
    expected = {atom: worlds.probability(atom) for atom in program.atoms()}
    lines = program.problog()
    print(*lines, sep="\n")

    assert_near(records("infer", write("all.pl", *lines), "--all", "--method", method), expected, method)
    patterns = [f"query({text_of((name, *'_' * arity))})." for name, arity in program.signatures()]
    assert_near(records("ask", write("open.pl", *lines, *patterns), "--method", method), expected, method)

    asked = random.Random(seed).sample(list(expected), min(3, len(expected)))
    rows = records(
        "ask", write("few.pl", *lines, *(f"query({text_of(a)})." for a in asked)), "--method", method
    )
    assert by_atom(rows).keys() == set(map(atomese_of, asked))
    assert_near(rows, {atom: expected[atom] for atom in asked}, method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", seeds(5, 40))
def test_loops_negation_preventers_and_choices(seed, method):
    assert_agrees(Generator(seed).program(), method, seed)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", seeds(5, 30))
def test_observations_and_constraints(seed, method):
    assert_agrees(Generator(seed).program(observations=True), method, seed)


@pytest.mark.parametrize("seed", seeds(2, 10))
def test_a_flag_observes_as_a_clause_does(seed):
    program = Generator(seed).program(observations=True)
    given = [
        atomese_of(atom) if holds else f"(Not {atomese_of(atom)})" for atom, holds in program.observed.items()
    ]
    file = write("unseen.pl", *Program(program.clauses).problog())
    worlds = Worlds(program)
    rows = records("infer", file, "--all", *(f"--given={atom}" for atom in given))
    assert_near(rows, {atom: worlds.probability(atom) for atom in program.atoms()}, "exact")


# In each program below, no single flip leads from one allowed world to another.


def coins(count):
    return [Clause(((f"c{at}",),), ((6 + at * 5 % 9) / 20,)) for at in range(count)]


def forbidden(needs, lacks=()):
    return Clause((FALSE,), needs=tuple(needs), lacks=tuple(lacks))


def ring_of_equals(count=10):
    return Program(
        coins(count) + [forbidden([(f"c{at}",)], [(f"c{(at + 1) % count}",)]) for at in range(count)]
    )


def odd_parity(count=10):
    clauses = [*coins(count), Clause((("odd0",),), needs=(("c0",),))]
    for at in range(1, count):
        pair = [(f"c{at}",), (f"odd{at - 1}",)]
        clauses += [Clause(((f"odd{at}",),), (1,), (a,), (b,)) for a, b in itertools.permutations(pair)]
    return Program(clauses, {f"odd{at}": at + 1 for at in range(count)}, {(f"odd{count - 1}",): True})


def one_each():
    """Three people take three different seats."""
    shares = itertools.permutations((0.5, 0.375, 0.125))
    seats = [
        Clause(tuple(("seat", who, seat) for seat in CONSTANTS), chances, is_functional=True)
        for who, chances in zip(CONSTANTS, shares, strict=False)
    ]
    pairs = itertools.combinations(CONSTANTS, 2)
    return Program(seats + [forbidden([("seat", a, "X"), ("seat", b, "X")]) for a, b in pairs])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("program", [ring_of_equals, odd_parity, one_each])
def test_worlds_that_no_single_flip_connects(program, method):
    assert_agrees(program(), method)


@pytest.mark.parametrize("method", METHODS)
def test_two_worlds_that_no_weighted_sample_would_meet(method):
    count = 46
    chances = [coin.chances[0] for coin in coins(count)]
    every, none = math.prod(chances), math.prod(1 - chance for chance in chances)
    rows = records("ask", write("ring.pl", *ring_of_equals(count).problog()), "-q", "c7", "--method", method)
    assert_near(rows, {("c7",): every / (every + none)}, method)


@pytest.mark.parametrize("method", METHODS)
def test_observations_too_unlikely_for_a_double(method):
    file = write(
        "readings.pl",
        "0.5::biased.",
        "0.01::reading(N) :- between(1, 400, N), biased.",
        "0.00998::reading(N) :- between(1, 400, N), \\+ biased.",
        "evidence(reading(N)) :- between(1, 400, N).",
    )
    assert_near(
        records("ask", file, "-q", "biased", "--method", method), {("biased",): 1 / (1 + 0.998**400)}, method
    )
