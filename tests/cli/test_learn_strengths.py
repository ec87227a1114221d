"""`learn strengths` against counting, against the enumeration of worlds, and against planted strengths."""

import itertools
import math
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import planted
import pytest
from logic_programs import FALSE, Generator, Worlds, text_of
from program import records, refusal, run, write

BLOOMS = "t(_)::blooms(X) :- watered(X)."


def fit(*arguments):
    return records("learn", "strengths", *arguments)


def strengths(*arguments):
    return [row["strength"] for row in fit(*arguments)]


def evidence(atom, holds):
    return f"evidence({atom}, {str(bool(holds)).lower()})."


def examples(*cases):
    """Each case is a count, and what was seen so often."""
    lines = [
        " ".join(itertools.starmap(evidence, seen.items())) for count, seen in cases for _ in range(count)
    ]
    return write("seen.ev", "\n---\n".join(lines))


def pots(blooming, bare):
    return [f"watered(p{at}). {evidence(f'blooms(p{at})', at < blooming)}" for at in range(blooming + bare)]


def answer(*arguments):
    [row] = records("ask", *arguments)
    return row


@pytest.mark.parametrize(
    ("rule", "prior"),
    [
        (BLOOMS, (0.5, 0.5)),
        ("beta(2, 8)::blooms(X) :- watered(X).", (2, 8)),
        ("t(_)::watered(X) ==> blooms(X).", (0.5, 0.5)),
        ("beta(2, 8)::watered(X) ==> blooms(X).", (2, 8)),
    ],
)
@pytest.mark.parametrize("output", ["out.pl", "out.scm"])
def test_what_is_fully_observed_is_counted_and_added_to_the_prior(rule, prior, output):
    [row] = fit(write("rule.pl", rule), write("pots.pl", *pots(30, 10)), "-o", output)
    count = 40 + sum(prior)
    expected = pytest.approx(((30 + prior[0]) / count, count), rel=0.005)
    assert (row["strength"], row["count"]) == expected
    new = answer(output, write("new.pl", "watered(fern)."), "-q", "blooms(fern)", "--sweeps", 0)
    assert (new["strength"], new["count"]) == expected


def test_data_may_be_stated_facts_a_table_of_observations_or_plain_facts():
    rows = [f"p{at},blooms,red,{int(at < 6)}" for at in range(8)]
    table = write("blooms.csv", "head,relation,tail,strength", *rows)
    model = write("rule.pl", "t(_)::blooms(X, red) :- watered(X).", *(f"watered(p{at})." for at in range(9)))
    plain = write("plain.pl", *(f"{int(at < 6)}::blooms(p{at}, red)." for at in range(8)))
    for data in [table], ["--given", table], [plain]:
        assert strengths(model, *data) == pytest.approx([6.5 / 9], abs=1e-3)


def test_a_closed_predicate_fails_where_it_is_not_stated():
    model = write("rule.pl", "t(_)::blooms(X, red) :- watered(X).", *(f"watered({at})." for at in range(8)))
    table = write("blooms.tsv", *(f"{at}\tblooms\tred" for at in range(6)))
    assert strengths(model, table, "--closed", "blooms") == pytest.approx([6.5 / 9], abs=1e-3)
    seen = examples((2, {"blooms(1, red)": 1}))
    assert strengths(model, seen, "--closed", "blooms/2") == pytest.approx([2.5 / 17], abs=1e-3)
    assert "did you mean 'blooms'?" in refusal("learn", "strengths", model, table, "--closed", "bloom")


def test_examples_may_be_rows_of_a_table():
    model = write("model.pl", "t(_)::sky(sun); t(_)::sky(rain).", "t(_)::late :- sky(rain).")
    table = write("days.csv", "sky,late", *["sun,no"] * 6, *["rain,yes"] * 2, "rain,0", "?,")
    assert strengths(model, "--examples", table) == pytest.approx([0.65, 0.35, 0.625], abs=1e-3)


def test_a_variable_in_the_mark_gives_each_value_a_strength():
    model = write(
        "model.pl",
        "t(_, C)::sold(X) :- colour(X, C).",
        *(f"colour({at}, {'red' if at < 4 else 'blue'})." for at in range(8)),
    )
    seen = write("sold.pl", *(evidence(f"sold({at})", at < 5) for at in range(8)))
    assert strengths(model, seen, "-o", "out.pl") == pytest.approx([0.3, 0.9], abs=1e-3)
    assert answer("out.pl", "--assume", "colour(9, blue).", "-q", "sold(9)")["strength"] == pytest.approx(
        0.3, abs=1e-3
    )


def test_alternatives_leave_a_rest_only_if_the_data_need_one():
    model = write("model.pl", "t(_)::a; t(_)::b; 0.2::c.")
    shared = strengths(model, examples((60, {"a": 1}), (20, {"b": 1})), "-o", "out.pl")
    assert (shared[0], sum(shared)) == (
        pytest.approx(0.8 * 60.5 / 81, abs=1e-3),
        pytest.approx(0.8, abs=1e-4),
    )
    assert answer("out.pl", "-q", "c")["strength"] == pytest.approx(0.2)
    with_rest = strengths(model, examples((60, {"a": 1}), (20, {"b": 1}), (20, {"a": 0, "b": 0, "c": 0})))
    assert with_rest == pytest.approx([0.8 * 60.5 / 101, 0.8 * 20.5 / 101], abs=1e-3)


def test_alternatives_are_counted_through_a_hidden_loop():
    loop = "p(X) :- pick(X). p(X) :- q(X). q(X) :- p(X). shows(X) :- q(X)."
    model = write("model.pl", "t(_)::pick(a); t(_)::pick(b); t(_)::pick(c).", loop)
    counts = {"a": 50, "b": 30, "c": 20}
    rows = fit(model, examples(*((count, {f"shows({name})": 1}) for name, count in counts.items())))
    expected = [pytest.approx(((count + 0.5) / 101.5, 101.5), rel=0.005) for count in counts.values()]
    assert [(row["strength"], row["count"]) for row in rows] == expected


def test_a_fitted_fact_stays_a_cause_beside_rules():
    model = write("model.pl", "t(_)::wet.", "t(_)::rain.", "0.5::wet :- rain.")
    seen = examples((10, {"rain": 0, "wet": 1}), (30, {"rain": 0, "wet": 0}), (20, {"rain": 1}))
    wet, rain = strengths(model, seen, "-o", "out.pl")
    assert answer("out.pl", "-q", "wet")["strength"] == pytest.approx(1 - (1 - wet) * (1 - rain / 2))
    assert "::rain.\n" in Path("out.pl").read_text()


def test_rates_beside_a_base_rate_are_a_logistic_regression():
    """The counts are just those of a base rate of 1/4, and of lifts that multiply the odds by 3 and by 9."""
    model = write(
        "model.pl",
        "t(_)::Predicate:passes.",
        "t(_)::read(X) ==> passes(X).",
        "t(_)::slept(X) ==> passes(X).",
        "0.5::read(a). 0.5::slept(a).",
    )
    cells = {(0, 0): 700, (1, 0): 1400, (0, 1): 2100, (1, 1): 2520}
    cases = [
        (yes if holds else 2800 - yes, {"read(a)": read, "slept(a)": slept, "passes(a)": holds})
        for (read, slept), yes in cells.items()
        for holds in (0, 1)
    ]
    assert strengths(model, examples(*cases)) == pytest.approx([0.25, 0.5, 0.75], abs=1e-3)


def log_posterior(program, marked, values, seen):
    clauses = list(program.clauses)
    for place, value in zip(marked, values, strict=True):
        clauses[place] = replace(clauses[place], chances=(value,))
    worlds = Worlds(replace(program, clauses=clauses))
    total = sum(math.log(value * (1 - value)) / 2 for value in values)
    for example, count in seen.items():
        kept = worlds.allowed
        for atom, holds in example:
            kept &= worlds.holds[atom] if holds else ~worlds.holds[atom]
        total += count * math.log(worlds.weight(kept) / worlds.weight(worlds.allowed))
    return total


@pytest.mark.parametrize("seed", range(16))
def test_the_fit_is_a_summit_of_the_posterior_over_all_worlds(seed):
    """With loops, negation, preventers, alternatives and constraints, and most facts hidden."""
    dice = Generator(seed)
    program = replace(dice.program(observations=True), observed={})
    worlds = Worlds(program)
    open_atoms = [atom for atom in program.atoms() if 0 < worlds.probability(atom) < 1]
    allowed = [at for at in range(len(worlds.weights)) if worlds.allowed >> at & 1]
    views = [dice.sample(open_atoms, min(3, len(open_atoms))) for _ in range(3)]
    drawn = dice.choices(allowed, [worlds.weights[at] for at in allowed], k=200)
    seen = Counter(
        tuple((atom, worlds.holds[atom] >> world & 1) for atom in dice.choice(views)) for world in drawn
    )

    # A clause that is written twice would be marked twice over.
    shapes = Counter((clause.heads, clause.prevents) for clause in program.clauses)
    marked = [
        at
        for at, clause in enumerate(program.clauses)
        if len(clause.chances) == 1
        and clause.chances[0] < 1
        and (shapes[clause.heads, clause.prevents] == 1 or clause.heads == (FALSE,))
    ]
    lines = [
        f"t(_)::{line.partition('::')[2]}" if at in marked else line
        for at, line in enumerate(program.problog())
    ]
    cases = [(count, {text_of(atom): holds for atom, holds in example}) for example, count in seen.items()]
    values = strengths(write("model.pl", *lines), examples(*cases))

    summit = log_posterior(program, marked, values, seen)
    for place, factor in itertools.product(range(len(values)), (0.97, 1.03)):
        odds = factor * values[place] / (1 - values[place])
        moved = [*values[:place], odds / (1 + odds), *values[place + 1 :]]
        assert log_posterior(program, marked, moved, seen) < summit + 1e-4


def test_a_constraint_is_fitted_to_stated_values():
    """Each couple agrees with the odds 1 to 2 (1 - r), so 60 in 100 give r = 2/3."""
    lines = [
        f"wed(a{at}, b{at}). votes(a{at}, v{at % 3}). votes(b{at}, v{(at + (at >= 600)) % 3})."
        for at in range(1000)
    ]
    model = write(
        "model.pl", ":- functional(votes/2).", r"t(_)::false :- wed(A, B), votes(A, V), \+votes(B, V)."
    )
    [row] = fit(model, write("couples.pl", *lines))
    assert row["strength"] == pytest.approx(2 / 3, abs=0.002)
    assert row["count"] == pytest.approx(1000 * 0.24 * 2, rel=0.02)


@pytest.mark.parametrize("make", planted.MODELS)
def test_planted_strengths_lie_in_their_intervals(make):
    inside = []
    for dice in map(random.Random, range(12)):
        model = make(dice)
        rows = fit(write("model.pl", *model.rules), write("seen.ev", *model.examples(dice, 150, 0.3)))
        assert {row["status"] for row in rows} == {"fitted"}
        inside += [
            row["low"] <= truth <= row["high"] for row, truth in zip(rows, model.strengths, strict=True)
        ]
    assert sum(inside) >= 0.78 * len(inside)


def test_sampling_agrees_with_the_exact_fit_on_any_number_of_threads():
    dice = random.Random(1)
    model = planted.smokers(dice)
    files = write("model.pl", *model.rules), write("seen.ev", *model.examples(dice, 60, 0))
    sampled = fit(*files, "--method", "sample", "--threads", 1)
    assert sampled == fit(*files, "--method", "sample", "--threads", 3)
    for row, exact in zip(sampled, fit(*files), strict=True):
        assert (row["method"], row["status"]) == ("sampled", "fitted")
        assert row["strength"] == pytest.approx(exact["strength"], abs=(exact["high"] - exact["low"]) / 4)
        assert row["count"] == pytest.approx(exact["count"], rel=0.5)


def test_few_observations_give_wide_intervals():
    [row] = fit(write("pots.pl", BLOOMS, *pots(2, 0)))
    assert row["strength"] < 0.9
    assert row["low"] < 0.4


def test_it_says_which_strengths_the_data_cannot_fix():
    """Only the product of the two rules through `b` shows."""
    model = write("model.pl", "t(_)::a.", "t(_)::b :- a.", "t(_)::c :- b.", "t(_)::d :- c.")
    seen = examples((200, {"a": 1, "c": 1}), (300, {"a": 1, "c": 0}), (500, {"a": 0, "c": 0}))
    rows = fit(model, seen)
    assert [row["status"] for row in rows] == ["fitted", "unidentified", "unidentified", "no data"]
    assert rows[1]["strength"] * rows[2]["strength"] == pytest.approx(0.4, abs=0.005)
    assert rows[1]["high"] - rows[1]["low"] > 0.5
    warnings = run("learn", "strengths", model, seen).stderr
    assert "model.pl:2: the data cannot fix" in warnings
    assert "model.pl:4: the data cannot fix" in warnings


def test_a_fit_that_has_not_converged_says_so():
    dice = random.Random(1)
    model = planted.symptoms(dice)
    files = write("model.pl", *model.rules), write("seen.ev", *model.examples(dice, 100, 0))
    assert "has not converged" in run("learn", "strengths", *files, "--iterations", 1).stderr
    assert {row["status"] for row in fit(*files, "--iterations", 1)} == {"unconverged"}


def test_what_is_left_out_is_named():
    data = write(
        "pots.pl", BLOOMS, *pots(3, 1), evidence("blooms(cactus)", True), "stv(0.6, 0.9)::blooms(p9)."
    )
    warnings = run("learn", "strengths", data).stderr
    assert "pots.pl:6: observations that no strengths could explain" in warnings
    assert "pots.pl:7: facts that the rules should explain" in warnings
    assert (
        "no fact is observed to fail"
        in run("learn", "strengths", write("pots.pl", BLOOMS, *pots(3, 0))).stderr
    )


@pytest.mark.parametrize(
    ("rules", "seen", "words"),
    [
        ("0.5::a.", "evidence(a).", "no strength to fit"),
        ("t(_)::a.", "", "no observation"),
        ("t(_)::a.", "evidence(a).\n---\nevidence(a, maybe).", "seen.ev:3"),
        ("t(_)::a.", "evidence(a).\n---\nevidence(a true).", "seen.ev:3"),
        (
            "t(_)::a; t(_)::b.",
            "evidence(a).\n---\nevidence(a). evidence(b).",
            "seen.ev:3: these observations cannot hold",
        ),
        ("t(2)::a.", "evidence(a).", "model.pl:1"),
        ("1::a; t(_)::b.", "evidence(a).", "model.pl:1: the other alternatives leave nothing"),
    ],
)
def test_bad_input_is_refused(rules, seen, words):
    assert words in refusal(
        "learn", "strengths", write("model.pl", rules), write("seen.ev", seen), "-o", "out.pl"
    )
    assert not Path("out.pl").exists()


def test_the_shell_uses_the_fit():
    write("model.pl", "t(_)::a; t(_)::b.", "t(_)::c :- a.")
    examples((3, {"a": 1, "c": 1}), (1, {"b": 1}))
    shown = run("shell", stdin=".load model.pl\n.learn strengths seen.ev\n? c\n").stdout
    assert f"{0.7 * 0.875:.2f}" in shown.splitlines()[-1]
