"""`learn rules` on attributes and on predicates of one argument."""

import math
import random
import statistics

import pytest
from planted_graphs import Graph, fact, strengths
from program import records, write


@pytest.mark.parametrize(("people", "labelled", "seed"), [(2000, 100, 1), (400, 20, 1), (400, 20, 2)])
@pytest.mark.slow
def test_a_rule_that_holds_for_every_labelled_subject_is_sure_of_the_others(people, labelled, seed):
    graph = Graph(people)
    graph.add("works", {(one, f"t{place % 5}") for place, one in enumerate(graph.entities)})
    graph.add("based", {(f"t{team}", f"c{team}") for team in range(5)})
    graph.add("lives", {(one, f"c{place % 5}") for place, one in enumerate(graph.entities[:labelled])})
    assert "lives(x, y) <- works(x, a), based(a, y)" in graph.learn("--seed", seed)
    given = strengths(question=fact("e302", "lives", "$y"))
    assert given[fact("e302", "lives", "c2")] > 0.95
    assert sum(given.values()) <= 1
    pair = fact("e302", "lives", "c2")
    assert strengths(question=fact("$x", "lives", "c2"))[pair] == pytest.approx(given[pair], abs=1e-5)
    assert not strengths(question=fact("t1", "lives", "$y"))


def patients(count=600):
    """Smokers of 50 and over are mostly ill, and others seldom. Returns the true chance for each."""
    dice = random.Random(1)
    rows = {
        f"p{number}": (dice.randrange(20, 80), dice.choice(["daily", "never"])) for number in range(count)
    }
    write(
        "facts.tsv",
        *(f"{one}\tage\t{age}\n{one}\tsmokes\t{smokes}" for one, (age, smokes) in rows.items()),
        *(f"{one}\tward\tw{dice.randrange(4)}" for one in rows),
    )
    chances = {one: 0.9 if age >= 50 and smokes == "daily" else 0.05 for one, (age, smokes) in rows.items()}
    return chances, {one: dice.random() < chance for one, chance in chances.items()}


def clauses_of(*arguments):
    found = records("learn", "rules", *arguments, "-o", "theory.scm", "--effort", 0.05)
    return [row["description"] for row in found if row["kind"] == "clause"], found[-1]


def test_a_column_is_predicted_from_a_threshold_and_a_category():
    chances, ill = patients()
    rows = [f"{one}\till\t{'yes' if is_ill else 'no'}" for one, is_ill in ill.items()]
    labels, held_out = write("labels.tsv", *rows[:450]), write("test.tsv", *rows[450:])
    clauses, test = clauses_of("facts.tsv", labels, "--head", "ill", "--test", held_out)
    assert any('age(x, a), a >= 50, smokes(x, "daily")' in clause for clause in clauses)
    given = strengths(labels, question=fact("$x", "ill", "$y"))
    unlabelled = list(chances)[450:]
    assert statistics.fmean(abs(given[fact(one, "ill", "yes")] - chances[one]) for one in unlabelled) < 0.05
    losses = [-math.log(given[fact(one, "ill", "yes" if ill[one] else "no")]) for one in unlabelled]
    assert test["log_loss"] == pytest.approx(statistics.fmean(losses), abs=1e-3)

    scored = records("learn", "rules", "facts.tsv", labels, "--score", "theory.scm", "--test", held_out)
    assert scored[-1] == pytest.approx(test, abs=1e-3)

    why = records(
        "explain", "facts.tsv", labels, "theory.scm", "-q", f"ill({max(unlabelled, key=chances.get)}, yes)"
    )
    parts = next(row for row in why if row.get("derivations"))["derivations"][0]["parts"]
    assert parts[0]["log_odds"] > 3
    assert parts[0]["without"] < 0.3


def test_a_predicate_of_one_argument_is_learned_from_examples_for_and_against():
    chances, ill = patients()
    labels = write("labels.pl", *(f"{float(ill[one])}::ill({one})." for one in list(ill)[:450]))
    clauses, _ = clauses_of("facts.tsv", labels, "--head", "ill")
    assert 'ill(x) <- age(x, a), a >= 50, smokes(x, "daily")' in clauses
    given = records("ask", "facts.tsv", labels, "theory.scm", "-q", "ill($x)", "--new")
    assert len(given) == 150
    assert statistics.fmean(abs(row["strength"] - chances[row["text"][4:-1]]) for row in given) < 0.05


def test_a_predicate_of_one_argument_is_learned_from_its_holders_and_their_neighbours():
    graph = Graph(600)
    rich = set(graph.entities[:100])
    parents = graph.add("parent", graph.pairs(900))
    heirs = sorted({child for parent, child in parents if parent in rich})
    write("facts.tsv", *("\t".join(row) for row in graph.stated))
    labels = write(
        "labels.pl", *(f"rich({one})." for one in sorted(rich)), *(f"heir({one})." for one in heirs[10:])
    )
    assert clauses_of("facts.tsv", labels, "--head", "heir")[0] == ["heir(x) <- parent(a, x), rich(a)"]
    given = records("ask", "facts.tsv", labels, "theory.scm", "-q", "heir($x)", "--new")
    assert {row["text"] for row in given if row["strength"] > 0.5} == {f"heir({one})" for one in heirs[:10]}


def test_a_table_is_tested_on_rows_that_the_base_has_never_seen():
    rows = [
        f"{size},{'big' if size >= 70 else 'small'}" for size in random.Random(1).choices(range(100), k=400)
    ]
    train, held_out = (
        write("train.csv", "size,kind", *rows[:300]),
        write("test.csv", "size,kind", *rows[300:]),
    )
    _, test = clauses_of(train, "--key", "$0", "--head", "kind", "--test", held_out)
    assert (test["labels"], test["accuracy"]) == (100, pytest.approx(1, abs=0.02))
