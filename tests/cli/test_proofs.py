"""`explain` for facts and rules: proofs, rankings, observations and near misses, against enumeration."""

import itertools
import json
import math
import random
import re

import pytest
from program import chain, isa, records, run, told, write

PATHS = ("path(X, Y) :- road(X, Y).", "path(X, Z) :- road(X, Y), path(Y, Z).")
ALARM = (
    "0.1::burglary.",
    "0.2::quake.",
    "0.9::alarm :- burglary.",
    "0.3::alarm :- quake.",
    "0.8::radio :- quake.",
    "0.7::calls :- alarm.",
)


def explanation(*arguments):
    return json.loads(run("explain", *arguments, "--format", "json").stdout)


def premises_of(graph, derivation):
    return [graph["atoms"][premise] for premise in derivation["premises"]]


def reaches(roads, start, end):
    reached = {b for a, b in roads if a == start}
    while more := {b for a, b in roads if a in reached} - reached:
        reached |= more
    return end in reached


def chance(roads, holds):
    """Sums over all worlds."""
    total = 0
    for world in itertools.product((False, True), repeat=len(roads)):
        if holds(list(itertools.compress(roads, world))):
            total += math.prod(
                p if is_open else 1 - p for p, is_open in zip(roads.values(), world, strict=True)
            )
    return total


def likeliest_route(roads, start, end):
    best = {b: p for (a, b), p in roads.items() if a == start}
    for _ in roads:
        for (a, b), p in roads.items():
            best[b] = max(best.get(b, 0), best.get(a, 0) * p)
    return best[end]


@pytest.mark.parametrize("seed", range(8))
def test_proofs_and_influences_agree_with_all_worlds(seed):
    draw = random.Random(seed)
    pairs = {("a", "b"), ("b", "e"), *draw.sample(list(itertools.permutations("abcde", 2)), 7)}
    roads = {pair: round(draw.uniform(0.1, 0.9), 3) for pair in sorted(pairs)}
    write("roads.pl", *(f"{p}::road({a}, {b})." for (a, b), p in roads.items()), *PATHS)
    graph = explanation("roads.pl", "-q", "path(a, e)")

    def holds(world):
        return reaches(world, "a", "e")

    def ends(atom):
        return tuple(re.findall(r"\b[a-e]\b", atom["text"]))

    def is_true(atom, world):
        return ends(atom) in world if atom["text"].startswith("road") else reaches(world, *ends(atom))

    root = graph["atoms"][graph["answers"][0]["id"]]
    assert root["derivations"][0]["best_proof"] == pytest.approx(likeliest_route(roads, "a", "e"))
    for derivation in root["derivations"]:
        rule, *conditions = premises_of(graph, derivation)
        assert rule["citations"][0]["line"] > len(roads)
        expected = chance(roads, lambda world, atoms=conditions: all(is_true(one, world) for one in atoms))
        assert derivation["value"]["strength"] == pytest.approx(expected)

    expected = {pair: [chance(roads | {pair: p}, holds) for p in (1, 0)] for pair in roads}
    influences = graph["rankings"][0]["influences"]
    assert {ends(one) for one in influences} == {
        pair for pair, (high, low) in expected.items() if high - low > 1e-9
    }
    for one in influences:
        assert [one["if_true"], one["if_false"]] == pytest.approx(expected[ends(one)])
        assert one["citations"][0]["line"] == list(roads).index(ends(one)) + 1
    swings = [round(one["if_true"] - one["if_false"], 6) for one in influences]
    assert swings == sorted(swings, reverse=True)


def test_the_best_proof_of_a_certain_loop_ends_in_facts():
    write(
        "ring.pl", *(f"road(n{a}, n{b})." for a in range(8) for b in range(8) if b == a + 1 or b < a), *PATHS
    )
    graph = explanation("ring.pl", "-q", "path(n0, n7)")
    atom, seen = graph["atoms"][0], []
    while atom["derivations"]:
        assert atom["id"] not in seen
        seen.append(atom["id"])
        atom = max(premises_of(graph, atom["derivations"][0])[1:], key=lambda one: len(one["derivations"]))
    assert (len(seen), atom["text"]) == (7, "road(n6, n7)")


def test_a_proof_of_a_hundred_steps_is_whole_and_a_longer_one_says_where_it_ends():
    write("line.pl", *(f"0.999::road(n{at}, n{at + 1})." for at in range(1000)), *PATHS)
    whole = run("explain", "line.pl", "-q", "path(n900, n1000)").stdout
    assert {int(line) for line in re.findall(r"line\.pl:(\d+)", whole)} == set(range(901, 1003))
    assert "left out" not in whole
    cut = run("explain", "line.pl", "-q", "path(n0, n1000)").stdout
    assert "are left out" in cut
    assert len(cut) < 2 * len(whole)


@pytest.mark.parametrize("form", ["table", "json", "dot"])
def test_a_chain_of_classes_has_a_bounded_explanation(form):
    write("chain.scm", *chain(100, 0.99, 0.99), *(told(f'(Concept "n{at}")', 0.3, 0.99) for at in range(101)))
    assert len(run("explain", "chain.scm", "-q", isa("n0", "n100"), "--format", form).stdout) < 1_000_000


def test_of_many_causes_the_likeliest_are_listed_and_the_rest_counted():
    write("many.pl", *(f"{at / 1000}::cause({at})." for at in range(1, 101)), "effect :- cause(X).")
    graph = explanation("many.pl", "-q", "effect")
    root = graph["atoms"][0]
    assert [step["best_proof"] for step in root["derivations"]] == pytest.approx(
        [0.1, 0.099, 0.098, 0.097, 0.096]
    )
    assert root["more_derivations"] == 95
    assert graph["rankings"][0]["more_influences"]
    assert "left out: 95 weaker derivations" in run("explain", "many.pl", "-q", "effect").stdout


def test_absences_preventers_and_alternatives_cite_their_lines():
    write(
        "walk.pl",
        "0.3::rain; 0.5::sun.",
        "0.2::busy.",
        "0.1::ill.",
        "0.9::walk :- sun, \\+ busy.",
        "0.5::\\+walk :- ill.",
    )
    graph = explanation("walk.pl", "-q", "walk")
    proof, against = graph["atoms"][0]["derivations"]
    assert (proof["effect"], against["effect"], against["rule"]) == (
        "proves",
        "prevents",
        "instantiation-against",
    )
    assert [proof["value"]["strength"], against["value"]["strength"]] == pytest.approx(
        [0.9 * 0.5 * 0.8, 0.05]
    )
    assert [graph["atoms"][premise]["text"] for premise in proof["negated"]] == ["busy"]
    tree = run("explain", "walk.pl", "-q", "walk").stdout.split("\n\n")[0]
    assert "unless busy" in tree
    assert set(re.findall(r"walk\.pl:(\d)", tree)) == set("12345")


def test_a_rule_that_gives_way_names_only_what_the_narrower_one_adds():
    bird, big, sings = (isa("$x", name) for name in ("bird", "big", "singer"))
    rules = told(f"(Implication {bird} {sings})"), told(f"(Implication (And {bird} {big}) {sings})", 0.1)
    write("birds.scm", *rules, told(isa("al", "bird")), told(isa("al", "big"), 0.5))
    graph = explanation("birds.scm", "-q", isa("al", "singer"))
    wide = graph["atoms"][0]["derivations"][0]
    assert [one["atom"] for one in premises_of(graph, wide)[1:]] == [isa("al", "bird"), isa("al", "big")]
    assert (wide["negated"], wide["best_proof"]) == (wide["premises"][2:], None)


def test_a_proof_crosses_between_classes_and_rules_both_ways():
    write(
        "pets.pl",
        "0.9::purrs(tom).",
        "0.8::Inheritance(X, cat) :- purrs(X).",
        "stv(0.7, 0.9)::Inheritance(cat, pet).",
        "0.6::fed(X) :- Inheritance(X, pet).",
    )
    tree = run("explain", "pets.pl", "-q", "fed(tom)").stdout.split("\n\n")[0]
    assert re.findall(r"([\w-]+) gives", tree) == ["instantiation", "deduction", "instantiation"]
    assert set(re.findall(r"pets\.pl:(\d)", tree)) == set("1234")


def test_observations_are_ranked_and_accounted_for():
    write("alarm.pl", *ALARM, "evidence(calls).")
    given = ("-q", "burglary", "--given", "Not(radio)")
    graph = explanation("alarm.pl", *given)
    calls, radio = graph["rankings"][0]["observations"]
    assert (calls["text"], calls["holds"], calls["citations"][0]["line"]) == ("calls", True, 7)
    assert calls["without"] == pytest.approx(0.1)
    assert (radio["text"], radio["holds"]) == ("radio", False)
    assert radio["without"] == pytest.approx(0.1 * (1 - 0.1 * 0.94) / (1 - 0.91 * 0.94))
    members = {member["text"]: member["holds"] for member in graph["account"]["members"]}
    assert (members["burglary"], members["quake"]) == (True, False)
    assert [row["kind"] for row in records("explain", "alarm.pl", *given)][-2:] == ["ranking", "account"]


def test_a_premise_from_a_network_has_its_marginal():
    write(
        "net.bif",
        "network net {}",
        "variable a { type discrete [2] { yes, no }; }",
        "variable b { type discrete [2] { yes, no }; }",
        "probability (a) { table 0.3, 0.7; }",
        "probability (b | a) { (yes) 0.9, 0.1; (no) 0.2, 0.8; }",
    )
    graph = explanation("net.bif", write("rule.pl", "0.5::c :- b(yes)."), "-q", "c")
    premise = premises_of(graph, graph["atoms"][0]["derivations"][0])[1]
    assert (premise["value"]["strength"], premise["approximate"]) == (pytest.approx(0.41), False)


def test_only_the_first_answers_are_ranked_and_it_says_so():
    write("many.pl", *(f"0.5::a({at})." for at in range(12)), "b(X) :- a(X).")
    assert len(explanation("many.pl", "-q", "b($x)")["rankings"]) == 10
    assert "not ranked for 2 answers" in run("explain", "many.pl", "-q", "b($x)").stdout


@pytest.mark.parametrize(
    ("question", "lacks"),
    [
        ("votes(bo)", r">=\(12, 18\)"),
        ("votes(cy)", r"\\\+barred\(cy\)"),
        ("votes(di)", r"(born|sworn)\(di\)"),
        ("And(born(bo), sworn(bo))", r"sworn\(bo\)"),
    ],
)
def test_a_near_miss_names_what_stands_in_the_way(question, lacks):
    write(
        "votes.pl",
        "age(bo, 12). age(cy, 30). age(di, 40). born(bo). sworn(cy). barred(cy).",
        "votes(X) :- age(X, A), A >= 18, (born(X) ; sworn(X)), \\+ barred(X).",
    )
    closest = run("explain", "votes.pl", "-q", question).stdout.split("would conclude it")[1]
    [found] = re.findall(r"lacks +(.*)", closest)
    assert re.match(lacks, found)


def test_the_page_has_the_proofs_and_the_ranking_that_explain_gives():
    write("alarm.pl", *ALARM)
    graph = explanation("alarm.pl", "-q", "calls", "--given", "radio", "--report", "page.html")
    with open("page.html", encoding="utf-8") as file:
        page = json.loads(re.search(r'id="data">(.*?)</script>', file.read())[1])
    shown = {atom["name"]: atom for atom in page["atoms"]}
    assert shown["calls"]["value"][0] == pytest.approx(0.7 * (1 - 0.91 * 0.7))
    assert shown["alarm"]["value"][0] == pytest.approx(1 - 0.91 * 0.94)
    assert ("is_prior" in shown["alarm"], "is_prior" in shown["calls"]) == (True, False)
    assert [step["value"][0] for step in shown["alarm"]["steps"]["shown"]] == pytest.approx([0.09, 0.06])
    [ranking] = page["rankings"].values()
    assert [one["name"] for one in ranking["influences"]] == [
        one["text"] for one in graph["rankings"][0]["influences"]
    ]
