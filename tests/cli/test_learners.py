"""`learn concept`, `causes`, `sequence` and `grammar`, their decisions, and their results as knowledge."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from program import PROGRAM, ROOT, isa, parse, records, refusal, run, told, write

EXAMPLES = ROOT / "examples/learning"
FRUIT = ("learn", "concept", EXAMPLES / "food.scm", "--yes", "apple, orange")
SIGNS = [f'--query=(Evaluation (Predicate "{sign}") (Concept "ann"))' for sign in ("fever", "headache")]
DIAGNOSIS = ("learn", "causes", EXAMPLES / "diagnosis.scm", *SIGNS)


def of_kind(kind, rows):
    return [row for row in rows if row["kind"] == kind]


@pytest.mark.parametrize("name", ["concept", "causes", "sequence", "grammar"])
def test_the_example_in_the_help_runs(name):
    os.symlink(ROOT / "examples", "examples")
    example = run("learn", name, "--help").stdout.split("Example:")[1].replace("credence", PROGRAM, 1)
    assert "posterior" in subprocess.check_output(example, shell=True, encoding="utf-8")


def test_models_come_best_first_and_predictions_as_asked():
    rows = records(*FRUIT, "--ask", "leek,pear")
    models = of_kind("model", rows)
    assert models[0].keys() == {"kind", "description", "model_bits", "data_bits", "posterior"}
    assert models == sorted(models, key=lambda model: -model["posterior"])
    assert [row["item"] for row in of_kind("prediction", rows)] == ["leek", "pear"]


def test_the_chainers_use_a_learned_concept():
    run(*FRUIT, "--name", "snack", "-o", "snack.scm")
    write("more.scm", told(isa("snack", "portable"), 1, 0.99))
    question = '(Member (Concept "pear") (Concept "portable"))'
    [answer] = records("ask", EXAMPLES / "food.scm", "snack.scm", "more.scm", "-q", question)
    assert answer["strength"] > 0.7


def test_the_best_action_is_not_the_one_for_the_likeliest_cause():
    rows = records(*DIAGNOSIS, "--losses", EXAMPLES / "diagnosis-losses.tsv")
    chance = {row["item"]: row["probability"] for row in of_kind("prediction", rows)}
    assert chance["flu(ann)"] > 0.9
    [decision] = of_kind("decision", rows)
    assert decision["action"] == "test"
    rare = chance["meningitis(ann)"]
    assert decision["expected_losses"]["rest"] == pytest.approx(1000 * rare + 1 - rare)


def test_each_question_of_yes_or_no_gets_its_decision():
    write("losses.csv", "eat,yes,0", "eat,no,1", "leave,yes,1", "leave,no,0")
    rows = of_kind("decision", records(*FRUIT, "--ask", "pear,leek", "--losses", "losses.csv"))
    assert [(row["item"], row["action"]) for row in rows] == [("pear", "eat"), ("leek", "leave")]


def test_a_loss_table_reads_the_same_as_a_spreadsheet_saves_it():
    write("clean.tsv", "bet\t0\t1.5", "bet\t1\t-1", "pass\t*\t0")
    Path("saved.csv").write_bytes(
        b'\xef\xbb\xbfBets;;\r\nLoss;Action;Outcome\r\n1,5;bet;0\r\n\r\n-1;"bet";1\r\n0;pass;*\r\n'
    )
    clean, saved = (
        records("learn", "sequence", "-", "--losses", name, stdin="1101111")
        for name in ("clean.tsv", "saved.csv")
    )
    assert clean == saved
    assert of_kind("decision", clean)[0]["action"] == "bet"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "empty"),
        (["rest,flu,1", "test,flu,lots"], "losses.csv:2: a loss must be a number"),
        (["rest,flu,1", "test,flu"], "losses.csv:2: a row"),
        (["rest,flu,nan"], "finite"),
        (["rest,flu,1", "rest,flu,2"], "two different losses"),
        (["rest,flu,1", "test,migraine,1"], "'rest' has no loss for the outcome 'migraine'"),
        (["rest,meningits,1"], "did you mean 'meningitis'"),
    ],
)
def test_a_malformed_loss_table_is_refused(lines, message):
    assert message in refusal(*DIAGNOSIS, "--losses", write("losses.csv", *lines))


def test_a_sequence_gets_a_total_and_every_byte_a_probability():
    Path("bytes").write_bytes(bytes([255, 0, 10]) * 20)
    rows = records("learn", "sequence", "bytes")
    predictions = of_kind("prediction", rows)
    assert (predictions[0]["item"], len(predictions)) == ("\\xFF", 256)
    assert all(row["probability"] > 0 for row in predictions)
    assert 24 < of_kind("total", rows)[0]["bits"] < 32


def test_losses_decide_on_the_next_number():
    write("losses.csv", "ten,10,0", "ten,*,1", "twelve,12,0", "twelve,*,1")
    rows = records("learn", "sequence", "-", "--losses", "losses.csv", stdin="2 4 6 8\n")
    chance = {row["item"]: row["probability"] for row in of_kind("prediction", rows)}
    assert 0 < chance["12"] < 0.01
    assert chance["10"] > 0.9
    [decision] = of_kind("decision", rows)
    assert (decision["action"], decision["expected_loss"]) == ("ten", pytest.approx(1 - chance["10"]))


def test_bytes_overrides_the_reading_as_numbers():
    rows = records("learn", "sequence", "-", "--bytes", stdin="12 12 12 12 1")
    assert of_kind("prediction", rows)[0]["item"] == "2"


def test_a_learner_writes_a_summary():
    run(*FRUIT, "--summary", "summary.json")
    summary = json.loads(Path("summary.json").read_text())
    assert (summary["stop"], summary["atoms"]) == ("complete", records("stats", FRUIT[2])[0]["atoms"])


def test_a_grammar_reads_lines_as_any_editor_ends_them():
    examples = EXAMPLES / "palindromes.txt"
    Path("saved.txt").write_text(examples.read_text(), encoding="utf-16", newline="\r\n")
    write("ask.txt", "", "abbbbbba", "abab")
    clean, saved = (records("learn", "grammar", name, "--ask", "ask.txt") for name in (examples, "saved.txt"))
    assert clean == saved
    assert [round(row["accepted"]) for row in of_kind("prediction", clean)] == [1, 1, 0]


def test_the_atoms_of_a_grammar_and_a_sequence_load():
    run(
        "learn",
        "grammar",
        EXAMPLES / "palindromes.txt",
        "--ask",
        write("ask.txt", "abba", 'a"b'),
        "-o",
        "g.scm",
    )
    run("learn", "sequence", "-", "-o", "s.scm", stdin='a"a"a"a"a"a')
    strengths = {row["atom"]: row["strength"] for row in records("infer", "g.scm", "s.scm", "--all")}
    assert strengths['(Member (Concept "abba") (Concept "learned"))'] > 0.99
    assert (
        strengths['(Evaluation (Predicate "next-symbol") (List (Concept "learned") (Concept "\\"")))'] > 0.9
    )


@pytest.mark.parametrize(("name", "message"), [("sequence", "empty"), ("grammar", "no strings")])
def test_empty_input_is_refused(name, message):
    assert message in refusal("learn", name, write("empty.txt"))


def test_a_timeout_gives_the_results_so_far():
    assert records("learn", "grammar", EXAMPLES / "palindromes.txt", "--timeout", 1e-6, status=3)


def test_an_observation_with_a_truth_value_is_refused():
    unseen = '(Evaluation (stv 0 0.99) (Predicate "stiff-neck") (Concept "ann"))'
    assert "(Not ...)" in refusal(*DIAGNOSIS, "-q", unseen)


def test_a_learned_concept_loads_with_the_numbers_that_were_learned():
    task = (*FRUIT, "--no", "lemon", "--ask", "pear,lemon")
    learned = {row["item"]: row["probability"] for row in of_kind("prediction", records(*task))}
    run(*task, "-o", "concept.scm")
    for item, probability in learned.items():
        question = f'(Member (Concept "{item}") (Concept "learned"))'
        [row] = records("ask", EXAMPLES / "food.scm", "concept.scm", "-q", question)
        assert row["strength"] == pytest.approx(probability)


def test_a_sequence_saved_as_utf16_is_the_same_sequence():
    Path("wide.txt").write_bytes("01010101\r\n".encode("utf-16"))
    assert records("learn", "sequence", "wide.txt") == records("learn", "sequence", "-", stdin="01010101")


def test_a_grammar_written_as_atoms_is_not_lost():
    run("learn", "grammar", EXAMPLES / "palindromes.txt", "-o", "grammar.scm")
    assert "a S a" in Path("grammar.scm").read_text()
    assert records("stats", "grammar.scm")[0]["atoms"] == 0


def test_causes_are_found_through_clauses_and_a_rule_that_cannot_be_read_backwards_is_named():
    write(
        "signs.pl",
        "0.02::flu(ann). 0.01::cold(ann).",
        "0.9::fever(X) :- flu(X).",
        "0.2::fever(X); 0.7::cough(X) :- cold(X).",
        "fever(X) :- aggregate_all(count, bite(X, _), N), N > 3.",
    )
    done = run("learn", "causes", "signs.pl", "-q", "fever(ann)", "--format", "jsonl")
    posteriors = {row["description"]: row["posterior"] for row in of_kind("model", parse(done.stdout))}
    assert posteriors["flu(ann)"] / posteriors["cold(ann)"] == pytest.approx(0.02 * 0.9 / (0.01 * 0.2))
    assert "cannot be assumed" in done.stderr
