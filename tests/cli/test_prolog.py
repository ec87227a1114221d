"""ProbLog through the program: files, exports, the shell, and ProbLog's own parser as an oracle."""

import gzip
import random
from pathlib import Path

import pytest
from program import records, refusal, run, write

LEAK = ["-q", "leak", "--sweeps", 0]


def strengths(*arguments, **options):
    return [row["strength"] for row in records(*arguments, **options)]


def test_it_is_read_packed_or_from_a_pipe():
    text = "\ufeff0.3::leak.\r\n0.3::leak.\r\n"
    Path("leaks.pl.gz").write_bytes(gzip.compress(text.encode()))
    write("leaks.txt", "0.51::", "leak.")
    assert strengths("ask", "leaks.pl.gz", *LEAK) == pytest.approx([0.51])
    assert strengths("ask", "-", *LEAK, stdin=text) == pytest.approx([0.51])
    assert strengths("ask", "leaks.txt", "--input-format", "pl", *LEAK) == pytest.approx([0.51])


@pytest.mark.parametrize("command", ["convert", "infer"])
def test_an_export_changes_no_answer_alone_or_beside_its_original(command):
    original = write("leaks.pl", "0.3::leak.", "0.3::leak.")
    run(command, original, "-o", "copy.pl")
    assert strengths("ask", "copy.pl", *LEAK) == pytest.approx([0.51])
    assert strengths("ask", "copy.pl", original, *LEAK) == pytest.approx([0.51])


def test_a_fault_has_its_line_and_caret():
    message = refusal("stats", write("bad.pl", "a.", "b :- c d."))
    assert "bad.pl:2:8" in message
    line, caret = message.splitlines()[-2:]
    assert line[caret.index("^")] == "d"


def test_a_session_keeps_clauses_and_counts_each_cause():
    run("shell", "base.kb", stdin="0.5::likes(ann, bo).\nfond(X) :-\n  (likes(X, _) ; kind(X)).\n")
    script = "0.5::likes(ann, bo).\n? likes(ann, X)\n?- likes(Who,\n bo).\n"
    assert strengths("shell", "base.kb", stdin=script) == [0.75, 0.75]
    assert "fond(X) :- likes(X, _) ; kind(X)." in run("convert", "base.kb", "--format", "pl").stdout
    run("shell", "base.kb", stdin=".retract fond(A) :- likes(A, B) ; kind(A).\n")
    assert "fond" not in run("convert", "base.kb", "--format", "pl").stdout


def test_a_lone_word_in_the_shell_asserts_nothing():
    assert ".help" in refusal("shell", stdin="help\n")


def test_a_file_of_questions_may_hold_queries():
    facts = write("facts.pl", "0.25::a.", "0.5::b(1).")
    asked = write("asked.pl", "query(a).", "?- b(X).")
    assert strengths("ask", facts, "--queries", asked, "--sweeps", 0) == [0.25, 0.5]


@pytest.mark.filterwarnings("ignore")
def test_operators_group_as_in_problog():
    program = pytest.importorskip("problog.program")
    from problog.parser import ParseError

    def atomese(term):
        name = str(term.functor).strip("'")
        if term.arity == 0:
            kind = "Number" if term.is_constant() else "Concept"
            return f'({kind} "{name}")'
        name = name.replace("\\", "\\\\")
        return f'(Evaluation (Predicate "{name}") (List {" ".join(map(atomese, term.args))}))'

    generator = random.Random(1)
    infixes = [" mod ", " is ", *"+ - * / // ^ ** << /\\ = =< : -> ; ,".split()]
    operands = ["a", "2", "f(b)", " -c", " -3", "(a+1)"]
    expected = {}
    while len(expected) < 500:
        words = [generator.choice(infixes if at % 2 else operands) for at in range(9)]
        clause = f"p({len(expected) + 1}, ({''.join(words)}))."
        try:
            (term,) = program.PrologString(clause)
        except ParseError:
            continue
        expected[clause] = atomese(term)
    rows = records("convert", write("terms.pl", *expected))
    assert dict(zip(expected, (row["atom"] for row in rows), strict=True)) == expected
