"""Bases, options and results come out of a pickle as they went in."""

import pickle
from pathlib import Path

import credence
import numpy as np
import pytest


def copied(value):
    return pickle.loads(pickle.dumps(value))


def test_a_base_keeps_its_evidence_sources_and_options():
    kb = credence.KnowledgeBase(k=2, default_confidence=0.7, relation={"isa": "Inheritance"})
    kb.load("examples/roads.pl")
    kb.tell_table([("rex", "isa", "dog"), ("dog", "isa", "pet")], source="kennel")
    copy = copied(copied(kb))
    assert copy.options == kb.options == copied(kb.options)
    assert copy.stats() == kb.stats()
    assert copy.infer().text("jsonl") == kb.infer().text("jsonl")
    assert copy.explain("reach(town)").text() == kb.explain("reach(town)").text()
    assert copy.retract("kennel") == 2
    assert not copy.ask("Inheritance(rex, pet)")
    assert kb.ask("Inheritance(rex, pet)")


def test_an_empty_base_and_one_in_a_file():
    assert copied(credence.KnowledgeBase()).stats().links == 0
    with credence.KnowledgeBase.open("base.kb") as kb:
        kb.tell("0.3::rain.")
        copy = copied(kb)
        copy.tell("0.5::wind.")
        assert not kb.ask("wind")
    assert copy.ask("rain")[0].strength == 0.3


def test_answers_keep_their_rows_columns_and_texts(animals):
    answers = animals.ask("Inheritance(jack, $x)", "Inheritance(nobody, $x)", draws=8)
    copy = copied(copied(answers))
    assert list(copy) == list(answers)
    assert copy.to_pandas().equals(answers.to_pandas())
    assert (copy.unanswered, copy.summary, copy.bindings) == (
        answers.unanswered,
        answers.summary,
        answers.bindings,
    )
    for column in ("histogram", "draws"):
        assert np.array_equal(getattr(copy, column), getattr(answers, column))
    assert (repr(copy), copy._repr_html_()) == (repr(answers), answers._repr_html_())
    for format in ("table", "jsonl", "tsv", "csv", "scm"):
        copy.write(f"copy.{format}", format)
        assert Path(f"copy.{format}").read_text() == answers.text(format)
    with pytest.raises(credence.UsageError, match="dot"):
        copy.text("dot")
    with pytest.raises(credence.UsageError):
        _ = copied(animals.infer()).draws


def test_other_results_keep_their_records(animals):
    for result in (
        animals.explain("Inheritance(pip, flyer)"),
        animals.check(),
        animals.learn_sequence("0101010"),
    ):
        copy = copied(result)
        assert (type(copy), copy.records, repr(copy)) == (type(result), result.records, repr(result))


@pytest.mark.parametrize(
    ("text", "learn"),
    [
        ("t(_)::rain.", lambda kb: kb.learn_strengths([{"rain": True}, {"rain": False}])),
        ("", lambda kb: (kb.load("examples/family.tsv"), kb.learn_rules(effort=0.01))[1]),
    ],
)
def test_what_was_learned_can_still_be_adopted(text, learn):
    kb = credence.KnowledgeBase()
    kb.tell(text)
    learned = learn(kb)
    other = copied(kb)
    assert kb.adopt(learned) == other.adopt(copied(learned)) > 0
    assert other.infer(all=True, sweeps=0).text("tsv") == kb.infer(all=True, sweeps=0).text("tsv")
