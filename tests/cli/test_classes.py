"""The hidden-factor model, against populations whose truth is known."""

import itertools
import math
import statistics

import pytest
from populations import Population, draw_from_the_model
from program import by_atom, isa, node, records, run, told, write


def ask(lines, questions, *flags):
    """One record for each question."""
    rows = records("ask", write("base.scm", *lines), "--queries", write("questions.scm", *questions), *flags)
    assert len(rows) == len(questions)
    return rows


def error_of(guesses, truths):
    return math.dist(guesses, truths) / math.sqrt(len(truths))


def score(population, lines, pairs, *flags):
    """The error of the answers, and the share of their intervals that hold the truth."""
    rows = ask(lines, [isa(*pair) for pair in pairs], *flags)
    truths = [population.truth(*pair) for pair in pairs]
    covered = [row["interval"][0] <= t <= row["interval"][1] for row, t in zip(rows, truths, strict=True)]
    return error_of([row["strength"] for row in rows], truths), statistics.fmean(covered)


def error_of_base_rates(population, pairs):
    return error_of([population.rate(b) for _, b in pairs], [population.truth(*pair) for pair in pairs])


@pytest.fixture(scope="module")
def related():
    population = Population(36, 3, seed=1)
    return population, population.knowledge()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rate_count", "bound"), [(2000, 0.65), (20, 0.9)], ids=["known rates", "uncertain rates"]
)
def test_the_intervals_that_users_see_hold_the_truth_nine_times_in_ten(rate_count, bound):
    coverages = []
    for seed in range(4):
        population = Population(40, 3, seed)
        lines = population.knowledge(rate_count=rate_count)
        for pairs in (population.hidden, list(population.surveyed)):
            error, coverage = score(population, lines, pairs)
            assert error < bound * error_of_base_rates(population, pairs)
            coverages.append(coverage)
    assert 0.86 <= statistics.fmean(coverages[0::2]) <= 0.96
    assert 0.86 <= statistics.fmean(coverages[1::2]) <= 0.96


@pytest.mark.slow
@pytest.mark.parametrize(("connective", "widest"), [("And", 0.42), ("Or", 0.25)])
def test_the_intervals_of_compound_classes_hold_the_truth_and_say_something(connective, widest):
    covered, widths = [], []
    for seed in range(3):
        population = Population(40, 3, seed)
        triples = [population.rng.sample(list(population.members), 3) for _ in range(150)]
        questions = [f"(Inheritance ({connective} {node(a)} {node(b)}) {node(c)})" for a, b, c in triples]
        for triple, row in zip(triples, ask(population.knowledge(), questions), strict=True):
            a, b, c = (population.members[name] for name in triple)
            given = a & b if connective == "And" else a | b
            covered.append(row["interval"][0] <= len(given & c) / len(given) <= row["interval"][1])
            widths.append(row["interval"][1] - row["interval"][0])
    assert statistics.fmean(covered) >= 0.86
    assert statistics.fmean(widths) < widest


def test_the_factors_beat_the_syllogisms(related):
    population, lines = related
    alone = score(population, lines, population.hidden, "--sweeps", 0)[0]
    assert score(population, lines, population.hidden)[0] < 0.8 * alone


def test_noise_alone_leads_nowhere():
    population = Population(40, 0, seed=2)
    lines = population.knowledge()
    assert score(population, lines, population.hidden)[0] < 0.03
    assert score(population, lines, list(population.surveyed))[0] < 0.03


@pytest.mark.slow
def test_on_data_from_the_model_the_ranks_of_the_truth_are_uniform():
    bins, ranks = 500, []
    for seed in range(6):
        lines, truths = draw_from_the_model(30, seed)
        rows = ask(lines, [isa(*pair) for pair in truths], "--bins", bins)
        for row, truth in zip(rows, truths.values(), strict=True):
            assert row["method"] == "sampled"
            whole, part = divmod(min(truth * bins, bins - 1e-9), 1)
            ranks.append(sum(row["histogram"][: int(whole)]) + part * row["histogram"][int(whole)])
    # Kolmogorov's distance. The ranks of one base are correlated, so the bound is twice the usual one at 5%.
    distance = max(abs(rank - (place + 0.5) / len(ranks)) for place, rank in enumerate(sorted(ranks)))
    assert distance < 2 * 1.36 / math.sqrt(len(ranks))


def test_all_links_between_two_classes_are_one_overlap(related):
    population, lines = related
    for a, b in (population.hidden[0], next(iter(population.surveyed))):
        x, y = node(a), node(b)
        questions = [isa(a, b), isa(b, a), f"(Similarity {x} {y})", f"(And {x} {y})"]
        questions += [f"(Inheritance (Not {x}) {y})", f"(Inheritance {x} (Not {y}))"]
        ab, ba, similarity, joint, outside, denied = (row["strength"] for row in ask(lines, questions))
        first, second = population.rate(a), population.rate(b)
        overlap = ab * first
        assert ba * second == pytest.approx(overlap, abs=0.005)
        assert joint == pytest.approx(overlap, abs=0.005)
        # The mean of a ratio lies a little above the ratio of the means.
        assert similarity == pytest.approx(overlap / (first + second - overlap), abs=0.015)
        assert outside * (1 - first) == pytest.approx(second - overlap, abs=0.005)
        assert denied == pytest.approx(1 - ab, abs=1e-5)


@pytest.mark.parametrize(("link", "term"), [("Subset", "Concept"), ("Implication", "Predicate")])
def test_every_family_of_links_is_covered(related, link, term):
    population, lines = related
    questions = [isa(*pair) for pair in population.hidden]

    def renamed(texts):
        return [text.replace("Inheritance", link).replace("Concept", term) for text in texts]

    rows = ask(renamed(lines), renamed(questions))
    assert {row["method"] for row in rows} == {"sampled"}
    usual = [row["strength"] for row in ask(lines, questions)]
    assert error_of([row["strength"] for row in rows], usual) < 0.02


def test_told_similarities_inform_conditionals():
    population = Population(24, 2, seed=3)
    lines = population.knowledge(share=0)
    for a, b in population.hidden[::2]:
        first, second = population.members[a], population.members[b]
        similarity = len(first & second) / len(first | second)
        lines.append(told(f"(Similarity {node(a)} {node(b)})", similarity, 0.99))
    assert score(population, lines, population.hidden[1::2])[0] < 0.04


def test_compound_classes_and_individuals_come_from_the_same_distribution(related):
    population, lines = related
    triples = [(f"c{a}", f"c{a + 3}", f"c{a + 6}") for a in range(30)]
    facts = [told(f"(Member {node(f'x{a}')} {node(one)})", 1, 1) for a, b, _ in triples for one in (a, b)]
    conjunctions = [f"(Inheritance (And {node(a)} {node(b)}) {node(c)})" for a, b, c in triples]
    members = [f"(Member {node(f'x{a}')} {node(c)})" for a, _, c in triples]
    strengths = [row["strength"] for row in ask(lines + facts, conjunctions + members)]
    assert strengths[:30] == pytest.approx(strengths[30:], abs=0.02)
    truths = [population.truth(*triple) for triple in triples]
    assert error_of(strengths[:30], truths) < 0.4 * error_of(
        [population.rate(c) for *_, c in triples], truths
    )


def test_an_or_obeys_probability(related):
    population, lines = related
    a, b, c = node("c0"), node("c1"), node("c3")
    questions = [f"(Inheritance {a} ({word} {b} {c}))" for word in ("Or", "And")]
    either, joint, first, second = (
        r["strength"] for r in ask(lines, [*questions, isa("c0", "c1"), isa("c0", "c3")])
    )
    assert joint <= min(first, second) <= max(first, second) <= either
    assert either + joint == pytest.approx(first + second, abs=0.02)
    members = population.members
    assert either == pytest.approx(
        len(members["c0"] & (members["c1"] | members["c3"])) / len(members["c0"]), abs=0.15
    )


def test_the_answers_are_premises_outside_the_set(related):
    population, lines = related
    a, b = population.hidden[0]
    rule = f'(Implication (stv 1 1) {isa("$x", b)} (Evaluation (Predicate "noted") (List {node("$x")})))'
    more = [rule, told(f"(Member {node('tom')} {node(a)})", 1, 1), told(isa("sub", a), 1, 1)]
    questions = [isa(a, b), f'(Evaluation (Predicate "noted") (List {node(a)}))']
    questions += [f"(Member {node('tom')} {node(b)})", isa("sub", b)]
    link, *others = (row["strength"] for row in ask(lines + more, questions))
    assert others == pytest.approx([link] * 3, abs=0.002)
    link, beyond = ask([*lines, told(isa(b, "outside"), 1, 1)], [isa(a, b), isa(a, "outside")])
    assert beyond["strength"] == pytest.approx(link["strength"], abs=0.03)


def test_forward_and_backward_give_the_same_numbers_on_any_threads(related):
    population, lines = related
    forward = by_atom(records("infer", write("base.scm", *lines), "--threads", 1))
    assert len(forward) == 36 * 35
    assert forward == by_atom(records("infer", "base.scm", "--threads", 2))
    asked = records("ask", "base.scm", "-q", isa("c0", "$x")) + ask(lines, [isa(*population.hidden[-1])])
    assert len(asked) == 36
    for row in asked:
        assert all(row[field] == forward[row["atom"]][field] for field in ("strength", "count", "histogram"))


@pytest.mark.parametrize("flags", [("--sweeps", 0), ("--rules", "syllogisms"), ("--dynamics", "plain")])
def test_the_model_can_be_left_out(related, flags):
    population, lines = related
    question = [isa(*population.hidden[0])]
    assert ask(lines, question)[0]["method"] == "sampled"
    assert ask(lines, question, *flags)[0]["method"] == "estimated"


def test_a_taxonomy_of_strong_links_does_not_make_all_classes_alike():
    kinds, groups = [f"kind{place}" for place in range(24)], [f"group{place}" for place in range(4)]
    lines = [
        told(node(name), rate, 0.999)
        for names, rate in ((kinds, 0.01), (groups, 0.1), (["all"], 0.5))
        for name in names
    ]
    lines += [told(isa(name, "all"), 1, 0.99) for name in kinds + groups]
    lines += [told(isa(kind, groups[place % 4]), 1, 0.99) for place, kind in enumerate(kinds)]
    [row] = ask(lines, [isa("kind0", "kind1")])
    assert row["method"] == "estimated"
    assert row["strength"] < 0.1


def test_wrong_surveys_rank_high_among_the_surprises():
    population = Population(40, 2, seed=3)
    listed = [
        row["atom"]
        for row in records("check", write("base.scm", *population.knowledge(wrong=0.05)))
        if row["kind"] == "surprise"
    ]
    assert len(population.wrong) > 5
    assert statistics.fmean(listed.index(isa(*pair)) for pair in population.wrong) < 0.25 * len(listed)


def test_explain_names_the_told_links_and_the_classes_that_behave_alike(related):
    population, lines = related
    a, b = next((a, b) for a, b in population.hidden if (int(a[1:]) - int(b[1:])) % 3 == 0)
    rows = records("explain", write("base.scm", *lines), "-q", isa(a, b))
    [kinship] = [row for row in rows if row["kind"] == "kinship"]
    family = {node(f"c{place}") for place in range(int(a[1:]) % 3, 36, 3)}
    assert {one["other"] for one in kinship["alike"]} <= family
    assert {one["class"] for one in kinship["alike"]} == {node(a), node(b)}
    inside = {f"(Inheritance {x} {y})" for x, y in itertools.permutations(family, 2)}
    assert {link["atom"] for link in kinship["links"][:3]} <= inside
    assert all(link["citations"][0]["file"] == "base.scm" for link in kinship["links"])
    assert "behave alike" in run("explain", "base.scm", "-q", isa(a, b)).stdout
