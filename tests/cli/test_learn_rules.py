"""`learn rules` finds the rules that are planted in a graph, and none in noise."""

import statistics
from pathlib import Path

import pytest
from planted_graphs import Graph, ask, fact, families, joined
from program import run, write


@pytest.mark.parametrize("length", [2, 3, 4])
def test_a_planted_path_is_recovered_through_noise(length):
    graph = Graph(300, seed=length)
    path = {(b, a) for a, b in graph.add("r0", graph.pairs(280))}
    for step in range(1, length):
        path = joined(path, graph.add(f"r{step}", graph.pairs(280)))
    graph.add("goal", path, held=0.2, noise=0.1)
    found = graph.learn("--head", "goal", "--test", "test.tsv")
    names = [*"xabc"[:length], "y"]
    steps = ["r0(a, x)", *(f"r{at}({names[at]}, {names[at + 1]})" for at in range(1, length))]
    best = max((row for row in found.values() if row["kind"] == "clause"), key=lambda row: row["bits_saved"])
    assert best["description"] == "goal(x, y) <- " + ", ".join(steps)
    assert best["strength"] == pytest.approx(0.8, abs=0.15)
    assert found["test"]["mrr"] > 0.95
    assert found["model"]["posterior"] == pytest.approx(1)


def test_constants_and_exceptions_are_learned():
    graph = Graph(400)
    homes = {(person, f"town{graph.random.randrange(8)}") for person in graph.entities}
    graph.add("lives", homes)
    tongues = {
        (person, "dutch" if town == "town0" else graph.random.choice("abcde"))
        for person, town in sorted(homes)
    }
    graph.add("speaks", tongues, held=0.2)
    banned = {
        person for person, _ in graph.add("is", {(person, "banned") for person in graph.entities[:100]})
    }
    invited = graph.add("invites", graph.pairs(900))
    graph.add("meets", {(a, b) for a, b in invited if b not in banned}, held=0.2)
    graph.learn("--head", "speaks", "--head", "meets")

    def mean_strength(triples):
        write("questions.scm", *(fact(*triple) for triple in triples))
        answers = ask("--queries", "questions.scm", "--sweeps", 0)
        return statistics.fmean(answers.get(fact(*triple), {"strength": 0})["strength"] for triple in triples)

    assert mean_strength([row for row in graph.held_out if row[2] == "dutch"]) > 0.5
    assert mean_strength([row for row in graph.held_out if row[2] == "a"]) < 0.3
    assert mean_strength([row for row in graph.held_out if row[1] == "meets"]) > 0.8
    assert mean_strength([(a, "meets", b) for a, b in invited if b in banned]) < 0.1


@pytest.mark.slow
def test_an_exception_to_a_sure_rule_is_found():
    graph = Graph(200)
    graph.add("is", {(member, "member") for member in graph.entities[:20]})
    graph.add("knows", graph.pairs(300))
    graph.add(
        "greets", {(a, b) for a in graph.entities[:20] for b in graph.entities[:20] if a != b}, held=0.2
    )
    assert graph.learn("--head", "greets", effort=0.1)["greets(x, y) <- x = y"]["weight"] < -3


def test_relations_that_exclude_one_another_take_one_clause_for_that():
    graph = Graph(30)
    for pair in sorted(graph.pairs(3000)):
        graph.add(graph.random.choice("abcdef"), {pair}, held=0.2)
    assert graph.learn("--head", "a", effort=0.1)["a(x, y) <- x ~> y"]["weight"] < -3
    answers = ask("-q", fact("$x", "a", "$y"), "--new", "--sweeps", 0)
    assert all(answers.get(fact(a, "a", b), {"strength": 0})["strength"] < 0.02 for a, _, b in graph.stated)


def kinds_of_thing(graph, kinds=12):
    """Facts that depend on nothing but the unstated kinds of their ends."""
    members = [graph.entities[kind::kinds] for kind in range(kinds)]
    for relation in "abc":
        blocks = [(one, other) for one in members for other in members if graph.random.random() < 0.2]
        graph.add(relation, {(a, b) for one, other in blocks for a in one for b in other}, held=0.4)


@pytest.mark.slow
def test_entities_that_are_alike_fill_each_others_gaps():
    graph = Graph(72)
    kinds_of_thing(graph)
    found = graph.learn("--test", "test.tsv", effort=0.05)
    assert any("~=" in description for description in found)
    assert found["test"]["mrr"] > 0.97
    assert any(
        "Resembles" in line and "(Weight (Number -" not in line
        for line in Path("theory.scm").read_text(encoding="utf-8").splitlines()
    )


def test_no_clause_is_stated_twice():
    graph = Graph(3000)
    pairs = graph.pairs(3000)
    graph.add("knows", pairs | {(b, a) for a, b in pairs})
    graph.learn()
    lines = Path("theory.scm").read_text(encoding="utf-8").splitlines()
    assert sum("(Clause" in line and "(By" not in line for line in lines) >= 1
    assert len(lines) == len(set(lines))


@pytest.mark.parametrize(("entities", "facts"), [(40, 300), (300, 600), (2000, 500)])
def test_nothing_compresses_random_facts(entities, facts):
    graph = Graph(entities)
    for relation in "pqr":
        graph.add(
            relation,
            {
                (graph.random.choice(graph.entities), graph.random.choice(graph.entities))
                for _ in range(facts)
            },
        )
    found = graph.learn()
    assert list(found) == ["model"]
    assert found["model"]["description"] == "incompressible"
    assert (
        "Nothing compresses"
        in run("learn", "rules", "facts.tsv", "-o", "theory.scm", "--effort", 0.001).stdout
    )


@pytest.mark.slow
def test_a_rule_is_found_beside_a_hub_of_a_million_links_and_a_lone_fact():
    graph = Graph(0)
    families(graph, 25, 2, held=0.2)
    graph.stated += [("g0", "links", f"leaf{number}") for number in range(1_000_000)]
    graph.stated += [("a", "once", "b"), ("a", "never", "b", 0)]
    found = graph.learn("--test", "test.tsv", effort=0.05)
    assert "grandparent(x, y) <- parent(x, a), parent(a, y)" in found
    assert found["test"]["mrr"] == 1
    assert not any(name.startswith("once") for name in found)
