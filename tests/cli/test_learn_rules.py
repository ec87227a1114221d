"""`learn rules` on made-up graphs with rules planted in them, and its theories at work."""

import json
import math
import random
import statistics
from pathlib import Path

import pytest
import structureless
from program import ROOT, by_atom, node, parse, records, refusal, run, told, write

FAMILY = ROOT / "examples/family.tsv"


def fact(subject, relation, target):
    return f'(Evaluation (Predicate "{relation}") (List {node(subject)} {node(target)}))'


def joined(first, second):
    return {(start, end) for start, middle in first for other, end in second if middle == other}


class Graph:
    def __init__(self, size, seed=1):
        self.random = random.Random(seed)
        self.entities = [f"e{number}" for number in range(size)]
        self.stated, self.held_out = [], []

    def pairs(self, count):
        return {tuple(self.random.sample(self.entities, 2)) for _ in range(count)}

    def add(self, relation, pairs, held=0.0, noise=0.0):
        for subject, target in sorted(pairs):
            (self.held_out if self.random.random() < held else self.stated).append(
                (subject, relation, target)
            )
        self.stated += [(a, relation, b) for a, b in sorted(self.pairs(round(noise * len(pairs))) - pairs)]
        return pairs

    def learn(self, *flags, effort=0.01):
        """The clauses by their descriptions, and the other records by their kinds."""
        for name, rows in (("facts.tsv", self.stated), ("test.tsv", self.held_out)):
            write(name, *("\t".join(map(str, row)) for row in rows))
        found = records("learn", "rules", "facts.tsv", "-o", "theory.scm", "--effort", effort, *flags)
        return {
            row["description"] if row["kind"] == "clause" else row["kind"]: row for row in reversed(found)
        }


def ask(*flags):
    return by_atom(records("ask", "facts.tsv", "theory.scm", *flags))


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


def families(graph, count, width, held):
    parents = {(f"g{family}", f"p{family}_{child}") for family in range(count) for child in range(width)}
    parents |= {(parent, f"c{parent}_{child}") for _, parent in parents for child in range(width)}
    graph.add("grandparent", joined(parents, graph.add("parent", parents)), held=held)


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


def test_the_report_says_when_nothing_shows_how_much_is_missing():
    graph = Graph(300)
    hints = graph.add("hint", graph.pairs(1500))
    graph.add("goal", hints, held=0.6)
    graph.learn("--head", "goal")
    assert (
        "give --completeness"
        in run("learn", "rules", "facts.tsv", "--head", "goal", "-o", "theory.scm").stdout
    )


def test_no_clause_is_stated_twice():
    graph = Graph(3000)
    pairs = graph.pairs(3000)
    graph.add("knows", pairs | {(b, a) for a, b in pairs})
    graph.learn()
    lines = Path("theory.scm").read_text(encoding="utf-8").splitlines()
    assert sum("(Clause" in line and "(By" not in line for line in lines) >= 1
    assert len(lines) == len(set(lines))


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


def test_held_out_facts_that_cannot_be_ranked_are_reported():
    known = FAMILY.read_text(encoding="utf-8").splitlines()[-1]
    write("test.tsv", "ada\tgrandparent\teva", "ada\tgrandparent\tevva", "ada\tgranny\teva", known)
    done = run("learn", "rules", FAMILY, "--test", "test.tsv", "--summary", "summary.json")
    assert '2 of 3, with "evva", "granny"' in done.stderr
    assert "states already are left out: 1" in done.stderr
    assert "On 3 held-out facts: mean reciprocal rank 0.333" in done.stdout
    summary = json.loads(Path("summary.json").read_text(encoding="utf-8"))
    assert (summary["stop"], len(summary["warnings"])) == ("complete", 2)
    assert summary["atoms"] == records("stats", FAMILY)[0]["atoms"]


def test_check_lists_a_fact_that_no_clause_supports():
    graph = Graph(0)
    families(graph, 25, 2, held=0.1)
    graph.stated.append(("g0", "grandparent", "cp7_0_0"))
    graph.learn("--head", "grandparent")
    assert records("check", "facts.tsv", "theory.scm")[0]["atom"] == fact(*graph.stated[-1])


def test_one_seed_gives_one_theory_whatever_the_threads_and_the_order():
    header, *rows = FAMILY.read_text(encoding="utf-8").splitlines()
    theory = run("learn", "rules", FAMILY, "--threads", 1).stdout
    assert "(Clause" in theory
    assert run("learn", "rules", write("turned.tsv", header, *reversed(rows))).stdout == theory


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


def test_bad_usage_is_refused_before_any_work():
    assert "no facts" in refusal("learn", "rules", write("empty.scm", '(Concept "a")'))
    assert "'parent'" in refusal("learn", "rules", FAMILY, "--head", "parnt")
    assert "no fact that" in refusal("learn", "rules", FAMILY, "--test", FAMILY)
    assert "Atomese" in refusal("learn", "rules", FAMILY, "-o", "theory.tsv")
    assert "destroy" in refusal("learn", "rules", FAMILY, "--test", "empty.scm", "-o", "empty.scm")


def test_a_timeout_that_finds_nothing_keeps_the_earlier_theory():
    run("learn", "rules", FAMILY, "-o", write("theory.scm", "; earlier"), "--timeout", 1e-9, status=3)
    assert Path("theory.scm").read_text(encoding="utf-8") == "; earlier\n"


def strengths(*files, question=None):
    question = question or '(Evaluation (Variable "$r") (List (Variable "$x") (Variable "$y")))'
    found = records("ask", "facts.tsv", "theory.scm", *files, "-q", question, "--new", "--sweeps", 0)
    return {row["atom"]: row["strength"] for row in found if row["strength"] is not None}


@pytest.mark.parametrize("held", [0, 0.2])
@pytest.mark.parametrize("kind", structureless.KINDS)
@pytest.mark.slow
def test_no_prediction_on_a_structureless_graph_is_confident(kind, held):
    graph = Graph(0)
    graph.stated = [triple for triple in sorted(kind(graph.random)) if graph.random.random() >= held]
    graph.learn(effort=0.02)
    subject, _, target = graph.stated[0]
    newcomers = write("new.tsv", f"newcomer\tr\t{target}", f"{subject}\tr\tnovelty")
    assert max(strengths(newcomers).values(), default=0) < 0.6


@pytest.mark.slow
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
@pytest.mark.slow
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


def test_an_excluded_relation_is_read_by_no_clause():
    graph = Graph(200)
    pairs = graph.add("goal", graph.add("copy", graph.pairs(400)), held=0.2)
    graph.add("hint", pairs, held=0.5)
    found = graph.learn("--exclude", "copy")
    assert "goal(x, y) <- hint(x, y)" in found
    assert not any("copy" in description or "~" in description for description in found)
    assert "'copy'" in refusal("learn", "rules", "facts.tsv", "--exclude", "cpy")


def test_candidates_stay_if_they_pay_and_each_that_does_not_is_named():
    graph = Graph(300)
    links = graph.add("knows", graph.pairs(900))
    ages = dict(graph.add("age", {(one, graph.random.randrange(80)) for one in graph.entities}))
    graph.add(
        "goal", {(a, b) for a, b in joined(links, links) if 20 < ages[a] <= 60 and ages[b] < 33}, held=0.1
    )
    write(
        "mine.pl",
        "goal(X, Y) :- knows(X, Z), knows(Z, Y), age(X, A), 20 < A, A =< 60, age(Y, B), B < 33, X \\= Y.",
        "goal(X, Y) :- knows(Y, X).",
        "goal(X, Y) :- nows(X, Y).",
        "goal(X, Y) :- knows(X, Y), knows(Y, X).",
    )
    flags = ["--head", "goal", "--candidates", "mine.pl", "--summary", "summary.json"]
    assert any("a =< 60" in one or "b =< 60" in one for one in graph.learn(*flags))
    warnings = json.loads(Path("summary.json").read_text(encoding="utf-8"))["warnings"]
    assert len(warnings) == 3
    for warning, words in zip(warnings, ["fewer bits", "'nows'", "must be a path"], strict=True):
        assert words in str(warning)
    assert "no rule" in refusal("learn", "rules", "facts.tsv", "--candidates", "facts.tsv")
    assert "--test" in refusal("learn", "rules", "facts.tsv", "--score", "theory.scm")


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
