"""`explain` and `check`: reasons that lead back to file and line."""

import json
import re

import pytest
from program import ANIMALS, OUTAGE, ROOT, SURVEY, chain, isa, records, run, told, write


def down(service):
    return f'(Evaluation (Predicate "down") (List (Concept "{service}")))'


def explanation(*arguments):
    return json.loads(run("explain", *arguments, "--format", "json").stdout)


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)


def test_the_tree_names_the_rule_and_the_line_of_each_fact():
    tree = run("explain", ANIMALS, "-q", isa("pip", "flyer")).stdout
    assert "deduction" in tree
    for fact in '"pip") (Concept "penguin"', '"penguin") (Concept "flyer"':
        assert f"animals.scm:{line_of(ANIMALS, fact)}\n" in tree


def test_the_json_holds_the_answer_and_all_that_replays_it():
    question = (SURVEY, "-q", isa("student", "helmet-owner"), "--sweeps", 0)
    graph = explanation(*question)
    [answer] = graph["answers"]
    [derivation] = graph["atoms"][answer.pop("id")]["derivations"]
    assert [answer] == records("ask", *question)
    ab, bc, b, c = (graph["atoms"][premise]["value"]["strength"] for premise in derivation["premises"])
    assert answer["strength"] == pytest.approx(ab * bc + (1 - ab) * (c - b * bc) / (1 - b))
    assert derivation["share"] == 1


def test_why_not_names_the_missing_premise():
    [answer] = explanation(OUTAGE, "-q", down("search"))["answers"]
    missing = [atom for miss in answer["near_misses"] for atom in miss["missing"]]
    assert '(Evaluation (Predicate "disk-failing") (List (Concept "host-2")))' in missing
    assert re.search(r"lacks +disk-failing\(host-2\)", run("explain", OUTAGE, "-q", down("search")).stdout)


def test_a_long_chain_is_explained_in_full_without_running_off_the_page():
    tree = run("explain", write("chain.scm", *chain(60)), "-q", isa("n0", "n60")).stdout
    assert set(re.findall(r"chain\.scm:(\d+)", tree)) == {str(line) for line in range(1, 61)}
    assert max(map(len, tree.splitlines())) < 160


def test_a_loop_is_explained_once():
    links = [told(isa(a, b)) for a in "abc" for b in "abc" if a != b]
    tree = run("explain", write("loop.scm", *links), "-q", isa("a", "b")).stdout
    assert tree.count("asserted as") == len(links)
    assert "(explained elsewhere)" in tree


def test_dot_keeps_names_inside_their_labels():
    name = 'x"]; evil [label="&lt;\\'
    write("names.scm", told(isa(name, "b")), told(isa("b", "c")))
    dot = run("explain", "names.scm", "-q", isa(name, "c"), "-q", isa("c", name), "--format", "dot").stdout
    outside_labels = re.sub(r'"(\\.|[^"\\])*"', "", dot)
    assert ("evil" in dot, "evil" in outside_labels, "&lt;" in dot) == (True, False, False)
    assert outside_labels.count("->") >= 3


def test_check_gives_the_statements_of_a_conflict_and_the_feasible_range():
    [conflict] = [row for row in records("check", SURVEY, status=1) if row["kind"] == "conflict"]
    assert conflict["atom"] == isa("cyclist", "tandem-owner")
    assert conflict["feasible"] == pytest.approx([0, 0.01 / 0.3], abs=1e-6)
    assert conflict["statements"][0]["citations"][0]["line"] == line_of(SURVEY, "(stv 0.2 0.99)")
    assert "set aside" in run("infer", SURVEY).stderr


def test_check_lists_an_exception_first():
    first = records("check", ANIMALS)[0]
    assert (first["atom"], first["exception"]) == (isa("penguin", "flyer"), True)


def test_a_rule_that_cannot_fire_is_named_with_its_line_and_the_rest_works():
    unbound = f"(Implication {isa('$x', 'a')} {isa('$y', 'b')})"
    done = run("infer", write("rules.scm", *chain(2), unbound))
    assert re.search(r"warning: rules\.scm:3\b", done.stderr)
    assert "Inheritance(n0, n2)" in done.stdout


def test_the_first_near_miss_is_the_one_about_the_question():
    files = [ROOT / "examples/tutorial" / name for name in ("inventory.csv", "incident.scm")]
    for service, host in (("tokens", "db-3"), ("catalog", "db-2")):
        text = run("explain", *files, "-q", f"down({service})").stdout
        assert text.split("lacks")[1].split()[0] == f"failing({host})"
