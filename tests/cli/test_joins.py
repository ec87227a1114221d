"""Rules over enough certain facts to fill shards, bitmaps and blocks, against a naive evaluator."""

import csv
import itertools
import random
import re
from collections import defaultdict
from pathlib import Path

import pytest
from program import records, run, write

PROGRAMS = {
    "closure": "p(X,Y) :- e(X,Y). p(X,Z) :- p(X,Y), e(Y,Z).",
    "doubling": "p(X,Y) :- f(X,Y). p(X,Z) :- p(X,Y), p(Y,Z).",
    "cousins": "p(X,Y) :- f(A,X), f(A,Y). p(X,Y) :- p(A,B), f(A,X), e(B,Y).",
    "triangles": "p(X,Y,Z) :- h(X,Y), h(Y,Z), h(X,Z).",
    "squares": "p(X,Y,Z) :- h(X,Y), h(Y,Z), h(Z,W), e(W,X).",
    "points-to": "p(X,Y) :- e(X,Y). p(X,Z) :- f(X,Y), p(Y,W), p(W,Z).",
    "witness": "p(X,Y) :- e(X,Z), h(Z,Y), e(Y,U), f(U,V).",
    "stated too": "e(X,Z) :- f(X,Y), e(Y,Z). p(X,n0,Y) :- e(X,Y).",
    "conjunctions": "p(X,Y) :- e(X,Y). p(X,Z) :- p(X,Y), f(Y,Z). p(X,C) :- p(X,A), h(C,A), e(A,B), p(X,B).",
    "ontology": """p(X,Y) :- e(X,Y). o(X,R,C) :- p(X,Y), f(Y,R), e(R,C).
        p(X,Y) :- o(X,R,C), p(C,D), f(Y,D), h(R,Y). p(X,C) :- p(X,A), f(C,A), h(C,B), p(X,B).""",
    "two arities": "p(X,Y) :- h(X,Z), e(Z,Y). p(X,Y,Z) :- h(X,Y), e(Y,Z).",
}


def facts_for(seed):
    rng = random.Random(seed)

    def pairs(count, pick):
        return [(f"n{pick()}", f"n{pick()}") for _ in range(count)]

    return {
        "e": pairs(420, lambda: rng.randrange(200)),
        "f": pairs(230, lambda: rng.randrange(200)),
        "h": pairs(1500, lambda: int(200 ** rng.random()) - 1),
    }


def text_of(name, row):
    return f"{name}({', '.join(row)})"


def lines_of(facts):
    return [text_of(name, row) + "." for name, rows in facts.items() for row in rows]


def naive(facts, program):
    """What the rules add, by joining everything again until nothing changes."""
    known = defaultdict(set, {(name, 2): set(rows) for name, rows in facts.items()})
    clauses = [re.findall(r"(\w+)\(([^)]*)\)", clause) for clause in program.split(".")[:-1]]
    clauses = [[(name, terms.split(",")) for name, terms in clause] for clause in clauses]

    def extend(bindings, name, terms):
        bound = [at for at, term in enumerate(terms) if bindings and term in bindings[0]]
        by_key = defaultdict(list)
        for row in known[name, len(terms)]:
            by_key[tuple(row[at] for at in bound)].append(row)
        return [
            {**one, **dict(zip(terms, row, strict=True))}
            for one in bindings
            for row in by_key[tuple(one[terms[at]] for at in bound)]
        ]

    size = -1
    while size != (size := sum(map(len, known.values()))):
        for (head, columns), *body in clauses:
            bindings = [{}]
            for name, terms in body:
                bindings = extend(bindings, name, terms)
            known[head, len(columns)] |= {tuple(one.get(term, term) for term in columns) for one in bindings}
    return sorted(
        (name, *row) for (name, _), rows in known.items() for row in rows - set(facts.get(name, []))
    )


def listed(*arguments):
    table = run(*arguments, "--format", "tsv", "--sweeps", 0).stdout.splitlines()
    return [row["text"] for row in csv.DictReader(table, delimiter="\t")]


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.slow
def test_conclusions_are_those_of_a_naive_evaluator_in_their_order(name):
    facts = facts_for(name)
    base = write("base.pl", *lines_of(facts), PROGRAMS[name])
    right = [text_of(head, row) for head, *row in naive(facts, PROGRAMS[name])]
    assert len(right) > 1100
    for threads in 1, 2:
        assert listed("infer", base, "--threads", threads) == right
    for limit in 1, 7, 1025, len(right) - 1:
        assert listed("infer", base, "--limit", limit) == right[:limit]
    assert listed("infer", base, "--max-atoms", 10**6) == right
    if name == "two arities":
        return
    free = ", $z" * (right[-1].count(",") - 1)
    assert listed("ask", base, "-q", f"p($x, $y{free})") == [text for text in right if text[0] == "p"]
    start = right[-1].split(",")[0] + ","
    assert listed("ask", base, "-q", f"{start} $y{free})") == [
        text for text in right if text.startswith(start)
    ]


def both_ways(*lines):
    """The same lines as rows and as atoms: a blank at a line's end leaves the next one to the parser."""
    for folder, ending in ("rows", "\n"), ("atoms", " \n"):
        Path(folder).mkdir()
        Path(folder, "base.pl").write_text("".join(line + ending for line in lines), encoding="utf-8")


ODD_NAMES = [
    "a",
    "is",
    "'a b'",
    "'it''s'",
    "'é'",
    "'34'",
    "34",
    "034",
    "-7",
    "2.50",
    "1e3",
    "f(a)",
    "[a]",
    "'[]'",
]
ODD_NAMES += ["a_long_name_past_eight_bytes", "12345678901234567890", '"text"', "'a\\nb'", "''"]


@pytest.mark.parametrize(
    "command",
    [
        ["infer"],
        ["infer", "--all"],
        ["ask", "-q", "e($x, a)"],
        ["ask", "-q", "e(-7, 34)"],
        ["ask", "-q", "And(e(a, $x), e($x, 2.5))"],
        ["ask", "-q", "all($l)"],
        ["ask", "-q", "p(a, $x)", "--assume", "0.5::e(a, b)."],
        ["explain", "-q", "p(-7, a)"],
        ["stats"],
    ],
)
@pytest.mark.parametrize("names", [ODD_NAMES, [name for name in ODD_NAMES if name != "'34'"]])
def test_facts_that_stay_rows_answer_as_atoms_do(command, names):
    facts = [f"e({first}, {second})." for first, second in itertools.product(names, names)]
    finds = "all(L) :- findall(X, e(a, X), L)." if "all($l)" in command else ""
    both_ways(*facts, "e(a, a).", "p(X, Y) :- e(Y, X).", finds)
    rows, atoms = (records(command[0], "base.pl", *command[1:], cwd=folder) for folder in ("rows", "atoms"))
    assert rows == atoms
    assert rows[0].get("strength", 1) is not None


@pytest.mark.parametrize("form", ["table", "tsv", "csv", "jsonl", "scm"])
def test_rows_of_conclusions_print_as_their_atoms_do(form):
    names = [*ODD_NAMES, *(f"n{at}" for at in range(30))]
    base = write("base.pl", *(f"thing({name})." for name in names), "pair(X, c, Y) :- thing(X), thing(Y).")
    # The page cites every derivation, and so makes an atom of each conclusion.
    for verb in ["infer"], ["ask", "-q", "pair($a, c, $b)"]:
        command = *verb, base, "--format", form
        assert run(*command).stdout == run(*command, "--report", "page.html").stdout


def test_conclusions_that_were_rows_are_stored():
    base = write("base.pl", *(f"e({at}, {at + 1})." for at in range(60)), PROGRAMS["closure"])
    run("infer", base, "-o", "base.kb")
    run("convert", "base.kb", "-o", "all.scm")
    assert Path("all.scm").read_text().count("@conclusion") == 60 * 61 // 2


def test_a_stated_fact_that_rules_conclude_too_is_no_news_and_keeps_its_place():
    facts = [f"e(n{at:04})." for at in range(2000)]
    for more in [], ["0.5::e(z)."]:
        base = write("base.pl", *facts, *more, "p(n1000).", "p(X) :- e(X).")
        assert "p(n1000)" not in listed("infer", base)
        stated = records("ask", base, "-q", "p($x)", "--sweeps", 0)[1000]
        assert (stated["text"], stated["method"]) == ("p(n1000)", "asserted")


@pytest.mark.parametrize("name", ["closure", "cousins", "ontology"])
def test_each_way_of_asking_agrees_with_a_naive_evaluator(name):
    facts = facts_for(name)
    base = write("base.pl", *lines_of(facts), PROGRAMS[name])
    right = [row for head, *row in naive(facts, PROGRAMS[name]) if head == "p"]
    for first, second in random.Random(name).sample(right, 3):
        for question in (first, "$y"), ("$x", second), (first, second), ("$x", "$x"):
            fitting = [
                text_of("p", row)
                for row in right
                if all(asked in (value, "$x", "$y") for asked, value in zip(question, row, strict=True))
                and (question != ("$x", "$x") or row[0] == row[1])
            ]
            assert [text for text in listed("ask", base, "-q", text_of("p", question)) if text] == fitting


def test_two_questions_may_list_one_relation():
    base = write("base.pl", "e(a, b). e(b, c). p(c, d).", PROGRAMS["closure"])
    right = ["p(a, b)", "p(a, c)", "p(b, c)", "p(c, d)"]
    assert listed("ask", base, "-q", "p($x, $y)", "-q", "p(a, c)", "-q", "p($u, $v)") == [
        *right,
        "p(a, c)",
        *right,
    ]


def test_a_new_row_reaches_its_rule_among_thousands():
    base = write(
        "base.pl", "p(a, 0).", "p(b, 1000).", *(f"p(X, {at + 1}) :- p(X, {at})." for at in range(3000))
    )
    assert len(listed("infer", base)) == 3000 + 2000
    assert listed("ask", base, "-q", "p($x, 3000)") == ["p(a, 3000)", "p(b, 3000)"]


def test_a_long_list_is_walked_once():
    rules = "s(S) :- findall(X, m(X), L), sum_list(L, S). v(X) :- findall(Y, m(Y), L), member(X, L)."
    base = write("base.pl", *(f"m({at})." for at in range(700)), rules)
    assert listed("ask", base, "-q", "s($x)") == [f"s({sum(range(700))})"]
    assert len(listed("ask", base, "-q", "v($x)")) == 700


def test_a_fact_is_not_taken_for_a_loop_in_its_own_proof():
    facts = [f"e({at}, {at})." for at in range(6)]
    base = write("base.pl", *facts, "p(N) :- e(Y, Z), aggregate_all(count, (e(Y, Y), true), N).")
    assert listed("infer", base) == ["p(1)"]


def test_what_a_limit_of_depth_hides_is_not_taken_to_be_false():
    rules = r"r(0). r(Y) :- r(X), e(X, Y). cut(X) :- e(_, X), \+ r(X)."
    rules += r" s(X) :- e(X, _). end(X) :- e(_, X), \+ s(X)."
    base = write("base.pl", *(f"e({at}, {at + 1})." for at in range(20)), rules)
    found = listed("infer", base, "--depth", 5)
    assert [text for text in found if text.startswith(("cut", "end"))] == ["end(20)"]


def test_uncertain_answers_are_right_in_every_slice():
    """Each of the 45,000 paths has one proof, and all share the same 300 facts."""
    links = [f"0.99::e({at}, {at + 1})." for at in range(300)]
    base = write("base.pl", *links, PROGRAMS["closure"])
    rows = records("infer", base, "--sweeps", 0)
    assert len(rows) == 300 * 301 // 2
    for row in rows:
        first, last = map(int, re.findall(r"\d+", row["text"]))
        assert (row["method"], row["strength"]) == ("exact", pytest.approx(0.99 ** (last - first)))


def test_a_limit_changes_no_answer_that_it_shows():
    rng = random.Random(1)
    facts = [f"stv({rng.random():.3f}, 0.9)::e({at})." for at in range(300)]
    base = write("base.pl", *facts, "stv(0.8, 0.9)::p(X) :- e(X).")
    assert records("infer", base, "--limit", 5) == records("infer", base)[:5]


@pytest.mark.slow
def test_a_transitive_rule_over_a_chain_of_300_finishes():
    links = [f"stv(1, 0.9)::r({at}, {at + 1})." for at in range(300)]
    assert len(listed("infer", write("base.pl", *links, "r(X, Z) :- r(X, Y), r(Y, Z)."))) == 300 * 299 // 2


@pytest.mark.slow
def test_a_stop_amid_millions_of_derivations_leaves_some_answers():
    links = [f"0.9::e({at}, {(at * step + 1) % 5000})." for at in range(5000) for step in (1, 7)]
    done = run("infer", write("base.pl", *links, PROGRAMS["closure"]), "--timeout", 2, "--limit", 3, status=3)
    assert "time ran out" in done.stderr
    assert done.stdout.count("p(") == 3
