"""What users see of possible worlds: methods, errors, observations and decisions."""

import csv
import io
import json
import random
import unicodedata
from pathlib import Path

import pytest
from program import ANIMALS, ROOT, isa, parse, records, refusal, run, write
from terminal import Terminal

SCREENING, TREATMENT = ROOT / "examples/screening.pl", ROOT / "examples/treatment.csv"
ILL_IF_POSITIVE = 0.01 * 0.9 / (0.01 * 0.9 + 0.99 * 0.05)
ILL_IF_NEGATIVE = 0.01 * 0.1 / (0.01 * 0.1 + 0.99 * 0.95)


def strengths(*arguments, **options):
    return {row["text"]: row["strength"] for row in records(*arguments, **options)}


def causes():
    return write("causes.pl", "0.3::a.", "0.4::b.", "c :- a.", "c :- b.", "d :- a, b.")


def tangle():
    """Reachability in a random graph, which has no small exact form."""
    dice = random.Random(1)
    edges = {(dice.randrange(120), dice.randrange(120)) for _ in range(600)}
    facts = (f"0.3::edge(n{a}, n{b})." for a, b in sorted(edges))
    return write("tangle.pl", *facts, "on(n0).", "on(Y) :- on(X), edge(X, Y).")


def test_each_record_names_its_method():
    rows = records("ask", causes(), ANIMALS, "-q", "a", "-q", "c", "-q", isa("jack", "flyer"), "-q", "e")
    assert [(row["text"], row["method"]) for row in rows] == [
        ("a", "asserted"),
        ("c", "exact"),
        ("Inheritance(jack, flyer)", "estimated"),
        ("e", None),
    ]
    assert (rows[0]["error"], rows[1]["error"], rows[3]["error"]) == (0, 0, None)
    assert 0 < rows[2]["error"] < 0.02
    assert rows[1]["strength"] == pytest.approx(0.58)


@pytest.mark.parametrize(("name", "separator"), [("tsv", "\t"), ("csv", ",")])
def test_tables_for_programs_hold_text_method_and_error(name, separator):
    question = ("ask", tangle(), "-q", "on(n5)", "-q", "edge(n0, $x)", "-q", "on(nowhere)")
    table = csv.DictReader(io.StringIO(run(*question, "--format", name).stdout), delimiter=separator)
    for cells, row in zip(table, records(*question), strict=True):
        assert (cells["text"], cells["method"] or None) == (row["text"], row["method"])
        assert (float(cells["error"]) if cells["error"] else None) == row["error"]
        assert cells["$x_name"] == (row["bindings"]["$x"].split('"')[1] if row["bindings"] else "")


def test_a_sampled_answer_lies_within_its_error_and_is_marked():
    question = ("ask", causes(), "-q", "c", "--method", "sample")
    [row] = records(*question, "--summary", "summary.json")
    worlds = json.loads(Path("summary.json").read_text())["worlds"]
    assert row["method"] == "sampled"
    assert abs(row["strength"] - 0.58) < 4 * row["error"] < 0.04
    assert row["error"] == pytest.approx((0.58 * 0.42 / worlds) ** 0.5, rel=0.5)
    assert f"sampled ±{row['error']:.0e}" in run(*question).stdout
    assert "c: sampled, error 0.0" in run(*question, "--format", "scm").stdout
    assert "method" not in run(*question[:-2]).stdout
    with Terminal(*question, columns=54) as terminal:
        assert "~0.5" in terminal.finish()[1]


@pytest.mark.slow
def test_exact_fails_past_its_budget_and_gives_bounds():
    question = ("ask", tangle(), "-q", "on(n5)", "--format", "jsonl")
    done = run(*question, "--method", "exact", status=3)
    [bound], [sampled] = parse(done.stdout), parse(run(*question).stdout)
    assert (bound["method"], sampled["method"]) == ("bound", "sampled")
    assert 0 < bound["strength"] < sampled["strength"]
    assert "--method" in done.stderr
    assert parse(run(*question, "--sweeps", 0).stdout)[0]["method"] == "bound"


def test_a_limit_keeps_the_strongest_and_draws_no_others():
    facts = (f"beta({at}, {100 - at})::a({at})." for at in range(1, 100))
    question = ("ask", write("many.pl", *facts, "0.5::b(X) :- a(X)."), "-q", "b($x)")
    few = records(*question, "--limit", 3, "--summary", "summary.json")
    assert few == records(*question)[:3]
    assert json.loads(Path("summary.json").read_text())["sampled"] == 3


def test_a_focus_samples_only_what_it_matches():
    rows = records("ask", tangle(), "-q", "on(n5)", "-q", "on(n6)", "--focus", "on(n5)")
    assert [row["method"] for row in rows] == ["sampled", "bound"]


def test_the_interval_holds_the_middle_of_the_histogram():
    write("doubt.pl", "beta(6, 14)::a.", "beta(8, 12)::b.", "c :- a.", "c :- b.")
    [row] = records("ask", "doubt.pl", "-q", "c", "--bins", 100)
    low, high = row["interval"]
    assert sum(row["histogram"][round(100 * low) : round(100 * high)]) == pytest.approx(0.9, abs=0.03)
    dice = random.Random(1)
    draws = sorted(1 - dice.betavariate(14, 6) * dice.betavariate(12, 8) for _ in range(20000))
    assert [low, high] == pytest.approx([draws[1000], draws[19000]], abs=0.02)


def test_infer_lists_a_stated_fact_only_if_something_moves_it():
    assert strengths("infer", causes()) == pytest.approx({"c": 0.58, "d": 0.12})
    every = [row["text"] for row in records("infer", "causes.pl", "--all")]
    assert len(every) == len(set(every))
    assert {"a", "b", "c", "d"} < set(every)
    assert strengths("infer", "causes.pl", "--given", "c")["a"] == pytest.approx(0.3 / 0.58)


def test_a_question_whose_rows_are_all_dropped_says_why():
    write("few.pl", "a.", "b :- \\+a.", "stv(0.5, 0.4)::c.", "d :- c.")
    never, weak = records("ask", "few.pl", "-q", "b", "-q", "d", "--min-confidence", 0.9)
    assert (never["strength"], bool(never["reason"])) == (None, True)
    assert (weak["strength"], "--min-confidence" in weak["reason"]) == (None, True)


def test_without_a_question_the_query_clauses_are_asked():
    assert strengths("ask", causes(), write("q.pl", "query(d).")) == pytest.approx({"d": 0.12})
    assert strengths("ask", "causes.pl", "q.pl", "-q", "c").keys() == {"c"}
    assert "no question" in refusal("ask", "causes.pl")


@pytest.mark.parametrize(
    "given",
    [
        ["test(ann, positive)", "Not(test(bo, positive))"],
        ["test(ann, positive)", "\\+test(bo, positive)"],
        ["results.csv"],
    ],
)
def test_observations_move_their_causes(given):
    write("results.csv", "head,relation,tail,strength", "ann,test,positive,1", "bo,test,positive,0")
    write("test.pl", "test(X, positive) :- positive(X).")
    flags = [word for each in given for word in ("--given", each)]
    expected = {"ill(ann)": ILL_IF_POSITIVE, "ill(bo)": ILL_IF_NEGATIVE}
    assert strengths("ask", SCREENING, "test.pl", "-q", "ill($x)", *flags) == pytest.approx(
        expected, rel=1e-5
    )


def test_bad_observations_are_refused_with_their_places():
    question = ("ask", SCREENING, "-q", "ill(ann)")
    assert "did you mean 'positive'" in refusal(*question, "--given", "positve(ann)")
    assert "seen.pl:2" in refusal(*question, write("seen.pl", "", "evidence(positive(anne))."))
    assert "without variables" in refusal(*question, "--given", "positive($x)")
    write("soft.csv", "head,relation,tail,strength", "ann,test,positive,1", "bo,test,positive,0.7")
    assert "soft.csv:3" in refusal(*question, "--given", "soft.csv")
    assert "destroy" in refusal(*question, "--given", "soft.csv", "-o", "soft.csv")
    assert "--given" in refusal("infer", SCREENING, "--given", "positive(ann)", "-o", "base.kb")


def test_impossible_observations_are_refused_with_a_smallest_set():
    write("seen.pl", "evidence(b).", "evidence(a).")
    message = refusal("ask", causes(), "seen.pl", "-q", "c", "--given", "Not(d)")
    assert all(part in message for part in ("seen.pl:1: b", "seen.pl:2: a", "<given>: Not(d)"))
    message = refusal("ask", "causes.pl", "-q", "c", "--given", "b", "--given", "a", "--given", "Not(a)")
    assert "Not(a)" in message
    assert ": b" not in message


def test_the_shell_observes_and_decides():
    script = f""".load {SCREENING}
        .given positive(ann) ? ill(ann)
        ? ill(ann)
        .given positive(ann)
        .decide {TREATMENT} ? ill(ann)
        .given off
        ? ill(ann)
    """
    rows = records("shell", stdin=script)
    assert rows.pop(3)["action"] == "treat"
    assert [row["strength"] for row in rows] == pytest.approx([ILL_IF_POSITIVE, 0.01] * 2, rel=1e-5)


def test_losses_for_yes_and_no_decide_on_each_answer():
    question = ("ask", SCREENING, "-q", "ill($x)", "--given", "positive(ann)", "--losses", TREATMENT)
    *answers, ann, bo = records(*question)
    assert [row["kind"] for row in answers] == ["answer"] * 2
    assert (ann["item"], ann["action"], bo["action"]) == ("ill(ann)", "treat", "wait")
    assert ann["expected_losses"] == pytest.approx({"treat": 1, "wait": 20 * ILL_IF_POSITIVE}, rel=1e-5)
    assert "treat   ill(ann)" in run(*question).stdout
    assert "ill(cy) is unknown" in refusal("ask", SCREENING, "-q", "ill(cy)", "--losses", TREATMENT)


def test_losses_for_rivals_make_one_decision():
    write("sky.pl", "0.2::sky(rain); 0.5::sky(sun).", "0.8::mood(glad).", "0.7::mood(calm).")
    write("losses.csv", "walk,rain,10", "walk,sun,-2", "walk,*,0", "stay,*,0.5")
    decision = records("ask", "sky.pl", "-q", "sky($x)", "--losses", "losses.csv")[-1]
    assert (decision["item"], decision["action"]) == ("sky($x)", "stay")
    assert decision["expected_losses"]["walk"] == pytest.approx(0.2 * 10 - 0.5 * 2)
    write("texts.csv", "walk,sky(rain),10", "walk,*,0", "stay,*,3")
    decision = records("ask", "sky.pl", "-q", "sky(rain)", "-q", "sky(sun)", "--losses", "texts.csv")[-1]
    assert decision["expected_losses"] == pytest.approx({"walk": 2, "stay": 3})
    write("moods.csv", "sing,glad,0", "sing,calm,1")
    assert "exclude each other" in refusal("ask", "sky.pl", "-q", "mood($x)", "--losses", "moods.csv")


def test_conclusions_of_the_worlds_are_stored_and_never_become_evidence():
    expected = records("infer", causes())
    for name in "base.kb", "base.pb", "base.scm", "base.pl":
        run("infer", "causes.pl", "--all", "-o", name)
        assert strengths("infer", name) == pytest.approx({row["text"]: row["strength"] for row in expected})
    assert run("convert", "base.kb", "--format", "scm").stdout.count("@conclusion") == len(expected)


def test_many_facts_are_ordered_and_spelled_as_few_are():
    names = ["rain", "a b", "#1", "é", '"', *(f"n{at}" for at in range(45))]
    write("facts.pl", "rain.", *(f"thing('{name}')." for name in names), "pair(X, Y) :- thing(X), thing(Y).")
    for name in "jsonl", "tsv", "csv":
        question = ("ask", "facts.pl", "-q", "pair($x, $y)", "--format", name)
        many, few = run(*question).stdout, run(*question, "--limit", 1000).stdout
        assert many.startswith(few)
        assert many.count("\n") - few.count("\n") == len(names) ** 2 - 1000


@pytest.mark.parametrize("name", ["table", "tsv", "csv", "scm"])
def test_no_control_or_bidi_character_is_printed(name):
    odd = "a\x1b[2J\x85\x9b\u202e\u2066\u061c\u2028b"
    fact = f'(Evaluation (stv 0.5 1) (Predicate "p{odd}") (List (Concept "{odd}")))'
    write("odd.scm", fact)
    asked = [
        fact.replace(f'(Concept "{odd}")', part) for part in ('(Variable "$x")', f'(Concept "{odd}{odd}")')
    ]
    done = run("ask", "odd.scm", "-q", asked[0], "-q", asked[1], "--format", name)
    printed = done.stdout + refusal(
        "ask", "odd.scm", "-q", asked[0], "--given", asked[1].replace("(stv 0.5 1)", "")
    )
    assert {each for each in printed if unicodedata.category(each) in ("Cc", "Cf", "Zl")} <= {"\n", "\t"}
