"""Methods, observations and decisions."""

from pathlib import Path

import credence
import pytest

ILL_IF_POSITIVE = 0.01 * 0.9 / (0.01 * 0.9 + 0.99 * 0.05)


@pytest.fixture
def clinic():
    kb = credence.KnowledgeBase()
    kb.load("examples/screening.pl")
    return kb


def test_rows_columns_and_records_have_text_method_and_error(clinic):
    answers = clinic.ask("patient(ann)", "positive(ann)", method="sample")
    expected = [(record.text, record.method, pytest.approx(record.error)) for record in answers.records]
    assert [row[:2] for row in expected] == [("patient(ann)", "asserted"), ("positive(ann)", "sampled")]
    assert [(answer.text, answer.method, answer.error) for answer in answers] == expected
    assert list(zip(answers.texts, answers.method, answers.error, strict=True)) == expected
    assert list(answers.to_pandas()[["text", "method", "error"]].itertuples(index=False)) == expected
    assert answers.summary.worlds > 0


@pytest.mark.parametrize("given", ["positive(ann)", ["positive(ann)", "Not(positive(bo))"], Path("seen.csv")])
def test_observations_are_atoms_or_tables(clinic, given):
    Path("seen.csv").write_text("head,relation,tail\nann,test,positive\n")
    clinic.tell("test(X, positive) :- positive(X).")
    assert clinic.ask("ill(ann)", given=given)[0].strength == pytest.approx(ILL_IF_POSITIVE, rel=1e-5)


def test_impossible_observations_are_an_input_error(clinic):
    with pytest.raises(credence.InputError, match="cannot hold together"):
        clinic.ask("ill(ann)", given=["positive(ann)", "Not(positive(ann))"])


def test_losses_decide_on_answers(clinic):
    answers = clinic.ask("ill($x)", given="positive(ann)", losses="examples/treatment.csv")
    assert [(each.item, each.action) for each in answers.decisions] == [
        ("ill(ann)", "treat"),
        ("ill(bo)", "wait"),
    ]
    assert (len(answers), clinic.ask("ill($x)").decisions) == (2, [])
