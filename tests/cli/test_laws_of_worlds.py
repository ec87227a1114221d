"""The laws of docs/model.md on random facts and rules that have confidences, in both syntaxes."""

import itertools
import random
from dataclasses import replace

import pytest
from logic_programs import Generator, atomese_of
from program import ROOT, by_atom, isa, node, records, run, told, write

SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 10))]
EXACT = ("--sweeps", 0)


@pytest.fixture(params=["pl", "scm"])
def syntax(request):
    return request.param


def doubtful_program(seed, syntax):
    """In Atomese the rules are conditional rates. In ProbLog they are causes, and half have observations."""
    generator = Generator(seed)
    return generator.doubted(
        generator.program(choices=syntax == "pl", observations=syntax == "pl" and seed % 2)
    )


def file_of(syntax, *programs):
    lines = [line for one in programs for line in (one.problog() if syntax == "pl" else one.atomese())]
    return write(f"base.{syntax}", *lines)


def answers(file, questions, *flags):
    """A row for each question."""
    rows = records("ask", file, "--queries", write("questions.scm", *questions), *flags)
    assert [row["query"] for row in rows] == list(range(len(questions)))
    return rows


def strengths(file, questions, *flags):
    """What is unknown counts as 0."""
    return [row["strength"] or 0 for row in answers(file, questions, *flags)]


def questions_of(program):
    return [atomese_of(atom) for atom in program.atoms()]


@pytest.mark.parametrize("seed", SEEDS)
def test_coherent(seed, syntax):
    program = doubtful_program(seed, syntax)
    file, atoms = file_of(syntax, program), questions_of(program)
    known = {atom: p for atom, p in zip(atoms, strengths(file, atoms), strict=True) if p > 0}
    pairs = list(itertools.combinations(known, 2))[:40]
    assert pairs
    forms = ["(And {0} {1})", "(Or {0} {1})", "(And {0} (Not {1}))", "(Not {0})", "(And {0} (Not {0}))"]
    found = strengths(file, [form.format(*pair) for pair in pairs for form in forms])
    for at, (a, b) in enumerate(pairs):
        both, either, only_first, not_first, absurd = found[at * len(forms) : (at + 1) * len(forms)]
        assert both <= min(known[a], known[b]) + 1e-6
        expected = [known[a] + known[b] - both, known[a] - both, 1 - known[a], 0]
        assert [either, only_first, not_first, absurd] == pytest.approx(expected, abs=1e-5), (a, b)


@pytest.mark.parametrize("seed", SEEDS)
def test_local(seed, syntax):
    def values(asked, *others):
        rows = answers(file_of(syntax, asked, *others), questions_of(asked), *EXACT)
        return [row.get(field) or 0 for row in rows for field in ("strength", "confidence")]

    program = doubtful_program(seed, syntax)
    alone = pytest.approx(values(program), abs=1e-5)
    assert values(program, doubtful_program(seed + 101, syntax).renamed("other_{}".format)) == alone
    assert values(program.renamed("{}_renamed".format)) == alone
    assert values(replace(program, clauses=program.clauses[::-1])) == alone


@pytest.mark.parametrize("field", ["strength", "confidence"])
@pytest.mark.parametrize("seed", SEEDS)
def test_smooth(seed, syntax, field):
    """Moves one number across its range, and closes in on the greatest step, which a jump would keep."""
    program = doubtful_program(seed, syntax)
    rng = random.Random(seed)
    moved = rng.choice([clause for clause in program.clauses if not clause.heads[1:]])

    def variant(number, value):
        change = {"chances": (value,)} if field == "strength" else {"confidence": value}
        clauses = [replace(clause, **change) if clause is moved else clause for clause in program.clauses]
        return replace(program, clauses=clauses).renamed(f"v{number}_{{}}".format)

    low, high, size = 0.01, 0.995, len(program.atoms())
    for _ in range(4):
        values = [low + (high - low) * step / 10 for step in range(11)]
        variants = list(itertools.starmap(variant, enumerate(values)))
        found = strengths(
            file_of(syntax, *variants), [q for one in variants for q in questions_of(one)], *EXACT
        )
        step, at = max((abs(found[at + size] - found[at]), at // size) for at in range(len(found) - size))
        low, high = values[at : at + 2]
    assert step < 100 * (high - low), f"{moved.problog()} between {low} and {high}"


@pytest.mark.parametrize("export", ["copy.pl", "copy.scm", "copy.kb"])
@pytest.mark.parametrize("seed", SEEDS[:4])
def test_an_export_in_either_syntax_changes_no_answer(seed, syntax, export):
    program = doubtful_program(seed, syntax)
    file, atoms = file_of(syntax, program), questions_of(program)
    run("convert", file, "-o", export)
    assert strengths(export, atoms, *EXACT) == pytest.approx(strengths(file, atoms, *EXACT), abs=1e-6)


@pytest.mark.parametrize("method", ["exact", "sample"])
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_repeatable(seed, syntax, method):
    line = ["infer", file_of(syntax, doubtful_program(seed, syntax)), "--all", "--method", method]
    assert records(*line, "--threads", 1) == records(*line, "--threads", 3)


def facts_among_classes(seed):
    """Links carry memberships to other classes, and rules lead from memberships to facts and back."""
    rng = random.Random(seed)
    classes, things = [f"k{at}" for at in range(5)], ["e0", "e1", "e2"]

    def stated(atom):
        return told(atom, rng.choice([1, round(rng.uniform(0.2, 0.9), 2)]), rng.choice([0.5, 0.9, 0.99, 1]))

    def member(thing):
        return f"(Member {node(thing)} {node(rng.choice(classes))})"

    def related(first, second):
        return f'(Evaluation (Predicate "r{rng.randrange(2)}") (List {node(first)} {node(second)}))'

    lines = [
        told(node(name), round(rng.uniform(0.2, 0.5), 2), 0.99)
        for name in rng.sample(classes, 3 * (seed % 2))
    ]
    lines += [stated(isa(*pair)) for pair in rng.sample(list(itertools.combinations(classes, 2)), 4)]
    lines += [stated(member(thing)) for thing in things]
    lines += [stated(related(*rng.choices(things, k=2))) for _ in range(4)]
    lines += [
        stated(f"(Implication (And {related('$x', '$y')} {member('$y')}) {member('$x')})") for _ in range(2)
    ]
    return [*lines, stated(f"(Implication {member('$x')} {related('$x', '$x')})")]


def assert_ask_equals_infer(file):
    forward = {
        atom: row for atom, row in by_atom(records("infer", file, "--all", *EXACT)).items() if "$" not in atom
    }
    facts = [atom for atom in forward if atom.startswith(("(Member", "(Evaluation"))]
    alone = [answers(file, [atom], *EXACT)[0] for atom in facts[:12]]
    for row in answers(file, list(forward), *EXACT) + alone:
        expected = [forward[row["atom"]][field] for field in ("strength", "confidence")]
        assert [row["strength"], row.get("confidence")] == pytest.approx(expected, abs=1e-5), row["text"]


@pytest.mark.parametrize("seed", SEEDS)
def test_ask_equals_infer_among_classes(seed):
    assert_ask_equals_infer(write("base.scm", *facts_among_classes(seed)))


@pytest.mark.parametrize("name", ["rule-feeds-its-class", "rule-in-a-loop-of-classes"])
def test_ask_equals_infer_where_rules_and_links_form_a_loop(name):
    assert_ask_equals_infer(ROOT / f"tests/cases/worlds/inputs/{name}.scm")


@pytest.mark.parametrize(
    ("wide", "narrow", "decides"),
    [
        ("A > 40", "A > 60", True),
        ("A >= 60", "60 < A", True),
        ("A < 90", "A > 60, A =< 80", True),
        ("A > 60", "60 < A", False),
        ("A > 40", "A < 80", False),
    ],
)
def test_a_tighter_comparison_makes_a_rule_narrower(wide, narrow, decides):
    rules = f"0.2::age(P, A), {wide} ==> ill(P).", f"0.1::age(P, A), {narrow} ==> ill(P)."
    [ill] = strengths(write("ages.pl", "age(ann, 70).", *rules), [atomese_of(("ill", "ann"))])
    assert ill == pytest.approx(0.1 if decides else 1 - 0.8 * 0.9)


def test_a_formula_that_several_rules_share_is_one_event():
    rules = "0.5::a. 0.4::b.", "0.5::c :- (a ; b).", "0.5::d :- (a ; b).", "both :- c, d.", "query(both)."
    [both] = records("ask", write("shared.pl", *rules))
    assert both["strength"] == pytest.approx((1 - 0.5 * 0.6) * 0.25)


def test_coherent_where_the_narrower_rule_is_recursive():
    file = write(
        "smokers.pl",
        "person(a). person(b). friend(a, b). friend(b, a).",
        "stv(0.3, 0.9)::person(X) ==> smokes(X).",
        "stv(0.6, 0.9)::person(X), friend(X, Y), smokes(Y) ==> smokes(X).",
    )
    smokes = atomese_of(("smokes", "a"))
    holds, fails = strengths(file, [smokes, f"(Not {smokes})"])
    assert holds >= 0.3
    assert holds + fails == pytest.approx(1)


def test_no_answer_is_dropped_for_being_far_from_the_evidence():
    file = write("far.pl", "at(0).", "stv(0.9, 0.9)::at(N) :- at(M), M < 100, N is M + 1.")
    assert [row["strength"] for row in records("ask", file, "-q", "at(100)")] == pytest.approx([0.9**100])
