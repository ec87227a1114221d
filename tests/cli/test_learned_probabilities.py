"""The probabilities of learned theories, against the share of their predictions that are true."""

import statistics

import pytest
import structureless
from planted_graphs import Graph, ask, fact, families, strengths
from program import by_atom, records, run, write

pytestmark = pytest.mark.slow


def test_probabilities_allow_for_the_missing_facts():
    graph = Graph(400)
    sure = graph.add("goal", graph.add("sure", graph.pairs(800)), held=0.25)
    likely = graph.add("likely", graph.pairs(1500))
    graph.add("goal", {pair for pair in sorted(likely) if graph.random.random() < 0.8}, held=0.25)
    graph.learn("--head", "goal")
    answers = ask("-q", fact("$x", "goal", "$y"), "--new", "--sweeps", 0)
    sure_ones, likely_ones = (
        statistics.fmean(
            answers[atom]["strength"] for a, b in pairs if (atom := fact(a, "goal", b)) in answers
        )
        for pairs in (sure, likely)
    )
    assert sure_ones > 0.9
    assert likely_ones == pytest.approx(0.5, abs=0.1)
    assert sum(row["strength"] for row in answers.values()) == pytest.approx(len(graph.held_out), rel=0.15)


@pytest.mark.parametrize(("width", "held"), [(1, 0.2), (2, 0.05), (2, 0.3), (3, 0.15)])
def test_a_rule_without_exceptions_gives_sure_predictions(width, held):
    graph = Graph(0)
    families(graph, 25, width, held)
    graph.learn()
    answers = ask("-q", fact("$x", "grandparent", "$y"), "--new")
    assert min(answers.pop(fact(*row))["strength"] for row in graph.held_out) > 0.85
    assert sum(row["strength"] for row in answers.values()) < 1


def test_a_rule_with_exceptions_is_not_taken_for_sure_where_other_relations_show_what_is_missing():
    graph = Graph(400)
    for name in "abc":
        graph.add(f"{name}_too", graph.add(name, graph.pairs(600), held=0.1), held=0.1)
    likely = graph.add("likely", graph.pairs(1000))
    graph.add("goal", {pair for pair in sorted(likely) if graph.random.random() < 0.7}, held=0.1)
    graph.learn()
    answers = ask("-q", fact("$x", "goal", "$y"), "--new", "--sweeps", 0)
    given = [answers[atom]["strength"] for a, b in likely if (atom := fact(a, "goal", b)) in answers]
    assert statistics.fmean(given) == pytest.approx(0.07 / 0.37, abs=0.07)


@pytest.mark.parametrize(("flags", "low", "high"), [(["--completeness", 0.8], 0.8, 1), ([], 0.2, 0.5)])
def test_the_gaps_in_a_dense_block_are_not_learned_by_heart(flags, low, high):
    """Unless its completeness is given, the block may as well be a random graph."""
    graph = Graph(60)
    graph.add("goal", {(a, b) for a in graph.entities for b in ("p", "q", "r")}, held=0.2)
    for name in "abcdef":
        graph.add(name, graph.pairs(100))
    graph.learn("--head", "goal", *flags, effort=0.1)
    answers = ask("-q", fact("$x", "goal", "$y"), "--new", "--sweeps", 0)
    subjects = {subject for subject, relation, _ in graph.stated if relation == "goal"}
    assert all(low < answers[fact(*row)]["strength"] < high for row in graph.held_out if row[0] in subjects)


@pytest.mark.parametrize("order", [1, -1])
def test_the_values_of_a_function_share_one_probability(order):
    graph = Graph(400)
    graph.add("knows", graph.pairs(1200))
    graph.add("goal", {(one, graph.random.choice("abcde"))[::order] for one in graph.entities}, held=0.2)
    graph.learn("--head", "goal", effort=0.05)
    answers = ask("-q", fact("$x", "goal", "$y"), "--new", "--sweeps", 0)
    given = [answers[fact(*row)]["strength"] for row in graph.held_out]
    assert statistics.fmean(given) == pytest.approx(0.2, abs=0.07)


def test_a_clause_that_also_holds_where_the_relation_never_does_gives_no_sure_predictions():
    graph = Graph(400)
    for name in "abc":
        graph.add(f"{name}_too", graph.add(name, graph.pairs(400), held=0.2), held=0.2)
    couples = list(zip(graph.entities[::2], graph.entities[1::2], strict=True))
    graph.add("married", set(couples))
    graph.add("goal", set(couples[:40]), held=0.2)
    graph.learn(effort=0.05)
    answers = ask("-q", fact("$x", "goal", "$y"), "--new", "--sweeps", 0)
    assert sum(row["strength"] for row in answers.values()) < 3 * 8


def test_the_report_says_when_nothing_shows_how_much_is_missing():
    graph = Graph(300)
    hints = graph.add("hint", graph.pairs(1500))
    graph.add("goal", hints, held=0.6)
    graph.learn("--head", "goal")
    assert (
        "give --completeness"
        in run("learn", "rules", "facts.tsv", "--head", "goal", "-o", "theory.scm").stdout
    )


@pytest.mark.parametrize("held", [0, 0.2])
@pytest.mark.parametrize("kind", structureless.KINDS)
def test_no_prediction_on_a_structureless_graph_is_confident(kind, held):
    graph = Graph(0)
    graph.stated = [triple for triple in sorted(kind(graph.random)) if graph.random.random() >= held]
    graph.learn(effort=0.02)
    subject, _, target = graph.stated[0]
    newcomers = write("new.tsv", f"newcomer\tr\t{target}", f"{subject}\tr\tnovelty")
    assert max(strengths(newcomers).values(), default=0) < 0.6


def test_a_newcomer_lacks_as_many_facts_as_others_have():
    graph = Graph(0)
    graph.stated = sorted(structureless.five_picks(graph.random))
    graph.learn()
    newcomer = write("new.tsv", "newcomer\tr\tc1")
    given = strengths(newcomer, question=fact("newcomer", "r", "$y"))
    for club in structureless.CLUBS[2:]:
        assert given[fact("newcomer", "r", club)] == pytest.approx(4 / 39, abs=0.02)
    assert sum(given.values()) < 4.1
    pair = fact("newcomer", "r", "c2")
    assert strengths(newcomer, question=fact("$x", "r", "c2"))[pair] == pytest.approx(given[pair], abs=1e-5)


@pytest.mark.parametrize("held", [0.05, 0.5, 0.8])
def test_probabilities_are_calibrated_however_much_is_hidden(held):
    graph = Graph(500)
    for name in "abc":
        graph.add(f"{name}_too", graph.add(name, graph.pairs(1500), held=held), held=held)
    likely = graph.add("likely", graph.pairs(3000))
    # So many hold that, of those which are not stated, four in five do.
    share = 0.8 / (held + 0.8 * (1 - held))
    graph.add("goal", {pair for pair in sorted(likely) if graph.random.random() < share}, held=held)
    graph.learn()
    answers = records("ask", "facts.tsv", "theory.scm", "-q", fact("$x", "goal", "$y"), "--new")
    given = [
        by_atom(answers)[atom]
        for a, b in sorted(likely)[::20]
        if (atom := fact(a, "goal", b)) in by_atom(answers)
    ]
    assert statistics.fmean(row["strength"] for row in given) == pytest.approx(0.8, abs=0.15)
    assert all(row["interval"][1] - row["interval"][0] < 0.7 for row in answers)
