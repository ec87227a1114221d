"""Learned theories in `ask`, `infer`, `explain`, `check` and the shell."""

import math
import statistics

import pytest
from planted_graphs import FAMILY, Graph, ask, fact, families
from program import by_atom, parse, records, run, told, write


def test_a_likeness_is_explained_by_what_the_two_share():
    write("facts.tsv", "cat\thunts\tmouse", "owl\thunts\tmouse", "owl\tsees\tnight", "cow\teats\tgrass")
    clause = f'(Resembles (Variable "$x") (Variable "$a")) {fact("$a", "sees", "$y")}'
    theory = f"(Theory (ctv 1 0.99 99) {fact('$x', 'sees', '$y')} (Knee (Number 1) (Number 0.5))"
    write("theory.scm", theory, f"(Clause (ctv 1 0.9 9) (Weight (Number 2)) (Given {clause})))")
    answers = ask("-q", fact("$x", "sees", "$y"), "--new")
    likeness = 1 / math.sqrt(1 * 2)
    assert {atom: row["strength"] for atom, row in answers.items()} == {
        fact("cat", "sees", "night"): pytest.approx(1 / (1 + math.exp(-(2 * likeness + 1) / 2)), abs=1e-4)
    }
    why = run("explain", "facts.tsv", "theory.scm", "-q", fact("cat", "sees", "night")).stdout
    assert why.index("hunts(cat, mouse)") < why.index("hunts(owl, mouse)") < why.index("sees(owl, night)")


def test_sampling_keeps_the_value_of_a_prediction_from_many_graded_facts():
    graph = Graph(0)
    graph.stated = [
        (
            f"u{user}",
            "rates",
            f"f{film}",
            round(graph.random.uniform(0, 0.2) + 0.8 * (user % 3 == film % 3), 2),
        )
        for user in range(45)
        for film in range(30)
        if graph.random.random() < 0.5
    ]
    assert any("~=" in description for description in graph.learn(effort=0.1))
    plain, sampled = (
        ask("-q", fact("$x", "rates", "$y"), "--new", *flags) for flags in (["--sweeps", 0], [])
    )
    assert max(abs(row["strength"] - sampled[atom]["strength"]) for atom, row in plain.items()) < 0.08


def test_degrees_carry_over_and_survive_sampling():
    graph = Graph(200)
    degrees = {
        pair: round(graph.random.uniform(0.2, 0.9), 2)
        for pair in sorted(graph.pairs(600))
        if pair[0] < pair[1]
    }
    for (a, b), degree in degrees.items():
        graph.stated.append((a, "binds", b, degree))
        (graph.held_out if graph.random.random() < 0.2 else graph.stated).append((b, "binds", a, degree))
    graph.learn()
    for flags in (["--sweeps", 0], []):
        answers = ask("-q", fact("$x", "binds", "$y"), "--new", "--min-confidence", 0.1, *flags)
        errors = [abs(answers[fact(*row[:3])]["strength"] - row[3]) for row in graph.held_out]
        assert statistics.fmean(errors) < 0.06


def test_check_lists_a_fact_that_no_clause_supports():
    graph = Graph(0)
    families(graph, 25, 2, held=0.1)
    graph.stated.append(("g0", "grandparent", "cp7_0_0"))
    graph.learn("--head", "grandparent")
    assert records("check", "facts.tsv", "theory.scm")[0]["atom"] == fact(*graph.stated[-1])


def test_a_theory_works_in_every_command():
    run("learn", "rules", FAMILY, "-o", "theory.scm")
    missing = fact("ada", "grandparent", "eva")
    asked = by_atom(records("ask", FAMILY, "theory.scm", "-q", missing))[missing]
    inferred = by_atom(records("infer", FAMILY, "theory.scm"))
    assert asked["strength"] > 0.6
    assert inferred[missing]["strength"] == pytest.approx(asked["strength"], abs=1e-5)
    assert sum(row["strength"] > 0.5 for row in inferred.values()) < 40
    why = run("explain", FAMILY, "theory.scm", "-q", missing).stdout
    assert all(
        part in why for part in ("theory.scm:", "family.tsv:", "parent(ada, cleo)", "parent(cleo, eva)")
    )
    denial = write("denial.scm", told(missing, 0))
    assert records("check", FAMILY, "theory.scm", denial)[0]["atom"] == missing
    shell = run("shell", stdin=f".load {FAMILY}\n.learn rules\n.learn rules\n.mode jsonl\n? {missing}\n")
    assert parse(shell.stdout.splitlines(keepends=True)[-1])[0]["strength"] == asked["strength"]
