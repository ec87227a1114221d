"""Credence gives what ProbLog gives, on random programs and on each built-in that both have."""

from dataclasses import replace

import pytest
from logic_programs import FALSE, Generator, text_of
from outcomes import differences, outcome_of_problog, outcome_of_records
from program import run


def assert_same(ours, theirs=None):
    print(ours)
    expected = outcome_of_problog(theirs or ours)
    assert expected
    done = run("ask", "-", "--input-format", "pl", "--format", "jsonl", stdin=ours)
    assert differences(expected, outcome_of_records(done.stdout)) == {}


def without_our_additions(program):
    """A functional relation becomes alternatives, and a constraint the observation that it never fires."""
    clauses = [
        replace(clause.mapped(lambda atom: ("violated",) if atom == FALSE else atom), is_functional=False)
        for clause in program.clauses
    ]
    has_constraints = any(FALSE in clause.heads for clause in program.clauses)
    observed = program.observed | ({("violated",): False} if has_constraints else {})
    return replace(program, clauses=clauses, observed=observed)


@pytest.mark.parametrize("observations", [False, True], ids=["prior", "observed"])
@pytest.mark.parametrize("seed", range(6, 30))  # On seed 5, ProbLog fails an assertion of its own.
def test_random_programs(seed, observations):
    program = Generator(seed).program(observations=observations)
    queries = [f"query({text_of(atom)})." for atom in program.atoms()]
    assert_same(*("\n".join(one.problog() + queries) for one in (program, without_our_additions(program))))


EXPRESSIONS = r"""
    7 + 2 * 3 | 7 - 2 - 3 | 7 / 2 | 8 / 2 | 7 // 2 | -7 // 2 | 7 mod 3 | -7 mod 3 | 7 mod -3 | -7 rem 3
    7 div 2 | -7 div 2 | 2 ** 10 | 2 ** 0.5 | 2 ** (-1) | 2 ^ 3 | 1 << 4 | 37 >> 2 | -37 >> 2 | 12 /\ 10
    12 \/ 10 | 12 xor 10 | \ 5 | -(3) | 0x1f | abs(-2.5) | sign(-4) | min(2, 1.5) | max(2, 3) | floor(-2.5)
    ceiling(2.1) | round(2.5) | round(3.5) | truncate(-2.7) | integer(2.7) | float(2)
    float_integer_part(2.5) | float_fractional_part(2.25) | sqrt(2) | exp(1) | log(10) | log10(1000) | sin(1)
    cos(1) | tan(1) | asin(0.5) | acos(0.5) | atan(1) | atan(1, 2) | atan2(1, 2) | sinh(1) | cosh(1) | tanh(1)
    erf(0.5) | erfc(0.5) | gamma(4.5) | pi | e
"""

TESTS = r"""
    1 < 2 | 2 < 2 | 2 =< 2 | 3 > 2.5 | 2 >= 3 | 2 =:= 2.0 | 1 + 1 =\= 2 | a = a | f(A, b) = f(a, B)
    f(A, A) = f(a, b) | a \= b | f(A) \= f(a) | a == a | A == B | A == A | a \== b | A \== B | a @< b | 1 @< a
    b @< f(a) | f(b) @> f(a) | g(a) @< f(a, a) | 2 @=< 3 | a @>= b | var(A) | A = 1, var(A) | nonvar(f(A))
    ground(f(A)) | ground(f(a)) | atom(a) | atom(1) | atom(f(a)) | atomic(1) | atomic(f(a)) | number(1.5)
    number(a) | integer(3) | integer(3.5) | float(3.5) | compound(f(a)) | compound(a) | compound([a])
    callable(a) | callable(3) | is_list([a]) | is_list(a) | true | fail | between(1, 3, 3) | between(1, 3, 4)
    \+ member(c, [a, b]) | memberchk(b, [a, b]) | not(1 = 2) | (fail ; true)
    forall(member(A, [1, 2]), A > 0) | forall(member(A, [1, 2]), A > 1) | subset([a], [a, b])
    prefix([b], [a, b])
"""

SOLUTIONS = r"""
    between(2, 5, X) | succ(3, X) | succ(X, 3) | plus(1, 2, X) | plus(1, X, 5) | plus(X, 1, 5)
    compare(X, 1, 2) | length([a, b], X) | sort([c, 2, a, f(b), c, 1], X) | f(a, b) =.. X | X =.. [g, 1]
    functor(f(a, b), X, _) | functor(f(a, b), _, X) | arg(2, f(a, b), X) | member(X, [a, f(b)])
    append([a], [b, c], X) | append(X, _, [a, b]) | select(b, [a, b, c, b], X) | permutation([1, 2, 3], X)
    reverse([1, 2, 3], X) | nth0(1, [a, b], X) | nth1(2, [a, b], X) | last([a, b], X)
    nextto(a, X, [a, b, a, c]) | numlist(2, 5, X) | sum_list([1, 2.5], X) | max_list([1, 3, 2], X)
    min_list([2, 1, 3], X) | delete([a, b, a], a, X) | subtract([a, b, c], [b], X)
    intersection([a, b, c], [c, a], X) | union([a, b], [b, c], X) | flatten([a, [b, [c]], []], X)
    call(member, X, [a, b]) | call(member(X), [a, b]) | call(member(X, [a]))
    findall(A-B, (member(A, [2, 1]), member(B, [b, a])), X) | findall(A, fail, X)
"""

UNCERTAIN_FACTS = r"""
    0.3::item(c, 2). 0.6::item(a, 5). item(d, 1). 0.5::item(b, 2).
    0.2::colour(red); 0.7::colour(blue).
    0.5::heavy(I) :- item(I, W), W > 1.
"""

UNCERTAIN_SOLUTIONS = r"""
    findall(I, item(I, _), X) | findall(W, item(_, W), X) | findall(C, colour(C), X)
    findall(I, heavy(I), L), sort(L, X) | findall(I, (item(I, _), \+ heavy(I)), L), length(L, X)
    findall(W, item(_, W), L), sum_list(L, X) | item(X, W), findall(I, item(I, W), [_, _])
    colour(X), forall(heavy(c), heavy(b)) | member(X, [1, 2, 5]), \+ item(_, X) | (colour(X) ; heavy(X))
    item(X, _), \+ (heavy(X), colour(red)) | item(X, _), \+ \+ heavy(X)
"""

LISTS = ":- use_module(library(lists)).\n"


def cells(table):
    return [cell.strip() for line in table.strip().splitlines() for cell in line.split(" | ")]


@pytest.mark.parametrize(
    "goal", [f"X is {expression}" for expression in cells(EXPRESSIONS)] + cells(SOLUTIONS)
)
def test_the_solutions_of_a_goal(goal):
    assert_same(f"{LISTS}q(X) :- {goal}.\nquery(q(_)).")


@pytest.mark.parametrize("goal", cells(TESTS))
def test_whether_a_goal_holds(goal):
    assert_same(f"{LISTS}q :- {goal}.\nquery(q).")


@pytest.mark.parametrize("chance", ["", "0.5::"], ids=["certain", "uncertain"])
@pytest.mark.parametrize("goal", cells(UNCERTAIN_SOLUTIONS))
def test_goals_over_uncertain_facts(goal, chance):
    assert_same(f"{LISTS}{UNCERTAIN_FACTS}{chance}q(X) :- {goal}.\nquery(q(_)).")


@pytest.mark.parametrize("goal", ["item(_, W)", "(heavy(I), item(I, W))", "(item(_, W), colour(_))"])
@pytest.mark.parametrize(
    ("aggregate", "fold"),
    [("count", "length"), ("sum(W)", "sum_list"), ("min(W)", "min_list"), ("max(W)", "max_list")],
)
def test_an_aggregate_is_a_fold_of_findall(aggregate, fold, goal):
    bodies = f"aggregate_all({aggregate}, {goal}, X)", f"findall(W, {goal}, L), {fold}(L, X)"
    assert_same(*(f"{LISTS}{UNCERTAIN_FACTS}q(X) :- {body}.\nquery(q(_))." for body in bodies))
