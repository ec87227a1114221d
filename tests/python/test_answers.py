"""Rows, columns and draws are views of the same answers, and a notebook shows any name as text."""

import gc
from xml.etree import ElementTree

import credence
import numpy as np
import pytest
from credence import KnowledgeBase, inheritance, variable
from scipy import stats


@pytest.fixture
def firms():
    """Each of many firms is surely small, and an uncertain share of small firms pay late."""
    kb = KnowledgeBase(relation={"isa": "Inheritance"})
    kb.tell_table(head=[f"f{n}" for n in range(3000)], relation="isa", tail="small", confidence=1)
    kb.tell(inheritance("small", "late"), 0.3, 0.9)
    return kb


@pytest.mark.parametrize("sweeps", [0, 20])
def test_rows_and_columns_are_the_records(firms, sweeps):
    questions = [
        inheritance(variable("$x"), "late"),
        inheritance("no", "late"),
        inheritance("f1", variable("$y")),
    ]
    answers = firms.ask(questions, sweeps=sweeps)
    records = [record for record in answers.records if record.strength is not None]
    assert len(answers) == len(records) == 3003
    for key in ("query", "atom", "strength", "confidence", "interval"):
        expected = [record[key] for record in records]
        np.testing.assert_array_equal(getattr(answers, key), expected)
        np.testing.assert_array_equal([getattr(answer, key) for answer in answers], expected)
    for key in ("histogram", "instantaneous"):
        expected = np.array([record.get(key, []) for record in records], np.float32)
        np.testing.assert_array_equal(getattr(answers, key), expected, strict=True)
        np.testing.assert_array_equal(getattr(answers[-1], key), expected[-1])
    assert answers.bindings == {
        name: [record.bindings.get(name, "") for record in records] for name in ("$x", "$y")
    }
    frame = answers.to_pandas()
    assert (
        list(frame["$y"][-3:]) == ["", "small", "late"] == [each.names.get("$y", "") for each in answers[-3:]]
    )
    assert list(frame.asserted_strength.notna()) == [record.asserted is not None for record in records]


def test_no_answers_are_empty_columns(animals):
    answers = animals.ask(inheritance("nobody", variable("$x")), draws=5)
    assert (answers.to_pandas().shape[0], answers.draws.shape, answers.names) == (0, (0, 16, 5), {"$x": []})


def test_arrays_outlive_their_answers(animals):
    expected = animals.infer(draws=10)
    strength, draws = animals.infer().strength, animals.infer(draws=10).draws
    gc.collect()
    animals.infer(seed=2, draws=10)
    np.testing.assert_array_equal(strength, expected.strength)
    np.testing.assert_array_equal(draws, expected.draws)


def test_draws_follow_the_betas_of_evidence_whether_or_not_it_took_part(animals):
    animals.tell(credence.evaluation("apart", "a", "b"), 0.3, 0.9)
    answers = animals.infer(all=True, draws=200)
    assert answers.records == animals.infer(all=True).records
    varying = [
        (each, draws) for each, draws in zip(answers, answers.draws, strict=True) if 0 < each.strength < 1
    ]
    assert any("apart" in answer.atom for answer, _ in varying)
    for answer, draws in varying:
        if answer.asserted:
            beta = stats.beta(answer.strength * answer.count, (1 - answer.strength) * answer.count)
            assert stats.kstest(draws.ravel(), beta.cdf).statistic < 0.04
    np.testing.assert_allclose(answers.draws.mean(axis=(1, 2)), answers.strength, atol=0.03)


def test_draws_are_joint(firms):
    draws = firms.ask([inheritance(name, "late") for name in ("f1", "f2", "small")], draws=100).draws
    assert np.corrcoef(draws.reshape(3, -1)).min() > 0.3


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("dynamics", ["gibbs", "revision"])
def test_arviz_reads_the_draws(animals, dynamics):
    import arviz

    answers = animals.ask(
        [inheritance("jack", variable("$x")), inheritance("jack", "bird")], draws=400, dynamics=dynamics
    )
    summary = arviz.summary(answers.to_arviz(), round_to="none")
    assert list(summary.index) == [f"strength[Inheritance(jack, {name})]" for name in answers.names["$x"][:3]]
    np.testing.assert_allclose(summary["mean"], answers.strength[:3], atol=0.04)
    assert summary.r_hat.max() < 1.05
    assert arviz.ess(answers.draws[0]) > 500


def test_draws_must_be_asked_for_and_fit(animals):
    with pytest.raises(credence.UsageError, match="option draws"):
        animals.infer().draws.mean()
    with pytest.raises(credence.LimitError, match="keep fewer draws"):
        animals.infer(draws=2**62)


def test_a_notebook_shows_names_as_text():
    name = '</td></pre><script>alert("&amp;")</script>'
    kb = KnowledgeBase()
    kb.tell(inheritance(name, "b") + inheritance("b", "c"), source=name)
    questions = [inheritance(name, variable("$x")), inheritance("nobody", name)]
    for result in (kb.ask(questions), kb.ask(questions[1]), kb.explain(questions)):
        page = ElementTree.fromstring(result._repr_html_())
        assert not list(page.iter("script"))
        assert "</td></pre><script>alert(" in "".join(page.itertext())


def test_a_long_table_says_what_it_hides(firms):
    answers = firms.ask(inheritance(variable("$x"), "late"))
    page = ElementTree.fromstring(answers._repr_html_())
    assert len(list(page.iter("svg"))) == 40
    assert "40 of 3,001" in "".join(page.itertext())
    assert len(repr(answers).splitlines()) == 42


def test_a_notebook_shows_labels_in_place_of_ids():
    kb = credence.KnowledgeBase()
    kb.tell_table([("HP:1", "rdfs:label", "Fever <high>"), ("ann", "shows", "HP:1")])
    answers = kb.ask("shows(ann, $sign)")
    cell = answers._repr_html_().split("</td>")[0].rpartition('">')[2]
    assert "Fever &lt;high&gt;" in cell
    assert "HP:1" not in cell
    assert answers[0].names == {"$sign": "HP:1"}
