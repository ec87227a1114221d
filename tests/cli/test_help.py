"""Every command has help with an example that runs, and whatever is mistyped gets a suggestion."""

import os
import re

import pytest
from program import ANIMALS, ROOT, isa, records, refusal, run, write
from transcripts import run_in_shell

pytestmark = pytest.mark.slow


def commands_under(*words):
    listing = run(*words, "--help").stdout.partition("Subcommands:")[2].partition("Example:")[0]
    names = re.findall(r"^  (\w+) {2,}", listing, re.MULTILINE)
    return [words, *(command for name in names for command in commands_under(*words, name))]


def slip(word):
    """With its last letter doubled."""
    return word + word[-1]


COMMANDS = commands_under()
each_command = pytest.mark.parametrize("words", COMMANDS, ids=lambda words: "-".join(words) or "credence")


def test_all_commands_are_found():
    assert {("infer",), ("shell",), ("learn",), ("learn", "rules"), ("learn", "grammar")} <= set(COMMANDS)


@each_command
def test_help_has_an_example_that_runs(words):
    os.symlink(ROOT / "examples", "examples")
    text = run(*words, "--help").stdout
    assert run("help", *words).stdout == text
    example = re.search(r"Example:\n +(.*)", text)[1]
    assert " ".join(["credence", *words]) in example
    done = run_in_shell(example, ".")
    assert done.returncode == (1 if words == ("check",) else 0), done.stdout


@each_command
def test_a_mistyped_command_or_flag_gets_a_suggestion(words):
    for place, word in enumerate(words):
        assert f"did you mean '{word}'?" in refusal(*words[:place], slip(word), *words[place + 1 :])
    for flag in re.findall(r"^  (?:-\w,)?(--[\w-]+)", run(*words, "--help").stdout, re.MULTILINE):
        assert f"did you mean '{flag}'?" in refusal(*words, slip(flag))


@each_command
def test_a_mistyped_format_or_file_gets_a_suggestion(words):
    text = run(*words, "--help").stdout
    facts = write("facts.kb" if words == ("shell",) else "facts.scm", isa("a", "b"))
    files = [facts] if "FILE" in text.splitlines()[1] and words != ("shell",) else []
    needed = ["--yes", "a"] if "--yes" in text else []
    for flag in re.findall(r"^  (--[\w-]*format) ", text, re.MULTILINE):
        assert "did you mean 'jsonl'?" in refusal(*words, *files, *needed, flag, "jsnol")
    if files:
        assert "did you mean 'facts.scm'?" in refusal(*words, "fatcs.scm", *needed)


def test_a_mistyped_dot_command_or_setting_gets_a_suggestion():
    for name in re.findall(r"^\.\w+", run("shell", stdin=".help").stdout, re.MULTILINE):
        assert "did you mean '." in refusal("shell", stdin=name + "z")
    for name in re.findall(r"^[\w-]+", run("shell", stdin=".set").stdout, re.MULTILINE):
        assert f"did you mean '{name}'?" in refusal("shell", stdin=f".set {slip(name)} 1")
    write("facts.scm")
    for entry, meant in (
        (".load fcats.scm", "facts.scm"),
        (".read fact.scm", "facts.scm"),
        (".mode jsnol", "jsonl"),
    ):
        assert f"did you mean '{meant}'?" in refusal("shell", stdin=entry)


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["infer", ANIMALS, "--dynamics", "gibs"], "did you mean 'gibbs'?"),
        (["infer", ANIMALS, "--rules", "deducton"], "did you mean 'deduction'?"),
        (["infer", ANIMALS, "--focus", isa("jakc", "$x")], "did you mean 'jack'?"),
        (["infer", ANIMALS, "-o", "out.tvs"], "did you mean 'tsv'?"),
        (["infer", ANIMALS, "-o", "out.html"], "--report"),
        (["convert", ANIMALS, "-o", "out.cvs"], "did you mean 'csv'?"),
        (["ask", ANIMALS, isa("pip", "$x")], "needs -q"),
        (["lern", "rules", "--help"], "did you mean 'learn'?"),
        (["learn", "rules", ROOT / "examples/family.tsv", "--head", "parnet"], "did you mean 'parent'?"),
        (["learn", "concept", ANIMALS, "--yes", "pengiun"], "did you mean 'penguin'?"),
    ],
)
def test_a_mistyped_value_gets_a_suggestion(arguments, hint):
    assert hint in refusal(*arguments)


def test_a_mistyped_relation_gets_a_suggestion():
    warning = run("stats", ROOT / "examples/family.tsv", "--relation", "parnet=Inheritance").stderr
    assert "did you mean 'parent'?" in warning


@pytest.mark.parametrize(
    ("question", "ending"),
    [
        (isa("pengiun", "$x"), "did you mean 'penguin'?"),
        (isa("pip", "fyer"), "did you mean 'flyer'?"),
        (isa("PIP", "$x"), "did you mean 'pip'?"),
        (isa("walrus", "$x"), "no statement mentions 'walrus'"),
        ('(Inheritence (Concept "pip") (Variable "$x"))', "did you mean 'Inheritance'?"),
        ("Inheritence(pip, $x)", "did you mean 'Inheritance'?"),
        ('(Inheritance (Predicate "pip") (Variable "$x"))', "stated as a Concept, not as a Predicate"),
        (isa("flyer", "pip"), "nothing known supports it"),
    ],
)
def test_a_mistyped_name_in_a_question_gets_a_suggestion(question, ending):
    (row,) = records("ask", ANIMALS, "-q", question)
    assert row["reason"].endswith(ending)
