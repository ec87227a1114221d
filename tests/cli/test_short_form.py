"""An atom may be asked for as a table prints it."""

import pytest
from program import ANIMALS, isa, records, refusal, run, told, write

ATOMS = [
    isa("new york", 'a "big" city, (really)'),
    isa("back\\slash", "http://example.org/a#b"),
    isa("Concept:odd", "猫"),
    isa("", "tab\there"),
    '(Evaluation (Predicate "likes") (List (Concept "ann") (Concept "bo")))',
    '(Evaluation (Predicate "IsOld") (List (Concept "ann")))',
    '(Evaluation (Predicate "aged about") (List (Concept "ann") (Number 7.5)))',
    '(Evaluation (Predicate "rains") (List))',
    '(Implication (Predicate "IsOld") (Predicate "wise"))',
    '(Not (Member (Word "two words") (Schema "plural")))',
    '(Knows (Concept "ann") (Similarity (Concept "bo") (Concept "ann")))',
]


def test_each_printed_atom_asks_for_itself():
    flags = [write("facts.scm", *map(told, ATOMS)), "--sweeps", 0]
    lines = run("infer", *flags, "--all").stdout.splitlines()[1:]
    questions = [f"--query={line.split('  ')[0]}" for line in lines]
    assert len(questions) >= len(ATOMS)
    assert [(row["atom"], row["strength"]) for row in records("ask", *flags, *questions)] == [
        (row["atom"], row["strength"]) for row in records("infer", *flags, "--all")
    ]


def test_it_serves_variables_assumptions_and_the_shell():
    expected = run("ask", ANIMALS, "-q", isa("tux two", "$x"), "--assume", isa("tux two", "penguin")).stdout
    question, assumption = " Inheritance( tux two ,$x )", "Inheritance(tux two, penguin)"
    assert run("ask", ANIMALS, "-q", question, "--assume", assumption).stdout == expected
    assert run("shell", stdin=f".load {ANIMALS}\n.assume {assumption} ? {question}").stdout == expected


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("likes(ann", "1:10: a ',' or a ')' is missing"),
        ("likes(ann,)", "a name is missing"),
        ('likes("ann)', "a closing quote is missing"),
        ('likes("ann\\', "a closing quote is missing"),
        ("likes(ann) likes(bo)", "holds one atom"),
        ("Not(" * 20_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_pointed_at(question, message):
    assert message in refusal("ask", ANIMALS, "-q", question)


def test_the_shell_tells_and_retracts_in_the_short_form():
    script = "likes(ann, bo)\nlikes(ann, cy)\n.retract likes(ann, bo)\n? likes(ann, $x)\n"
    answers = records("shell", stdin=script)
    assert [answer["bindings"]["$x"] for answer in answers] == ['(Concept "cy")']


def test_a_slip_in_an_assumption_is_named_and_a_new_name_is_not():
    ask = ["ask", ANIMALS, "-q", "Inheritance($x, flyer)", "--assume"]
    assert "did you mean 'penguin'" in run(*ask, "Inheritance(pip, pengiun)").stderr
    assert run(*ask, "Inheritance(tweety, penguin)").stderr == ""
