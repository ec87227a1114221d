"""--report writes its page whole, harms no other file, and changes no result."""

import gzip
import json
import os
import re
import resource
from pathlib import Path

import pytest
from program import ANIMALS, ROOT, SURVEY, by_atom, chain, isa, records, refusal, run, told, write


def data_of(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', Path(path).read_text(encoding="utf-8"))[1])


def rows_of(path):
    data = data_of(path)
    return [data["atoms"][row["atom"]] for row in data["rows"]["shown"]]


@pytest.mark.parametrize("verb", [["infer"], ["infer", "--all"], ["ask", "-q", isa("$x", "$y")]], ids=str)
def test_the_page_has_the_numbers_that_are_printed(verb):
    flags = [*verb, SURVEY, "--fold-every", 10, "--sweeps", 40]
    printed = records(*flags, "--report", "page.html")
    assert printed == records(*flags)
    histograms = data_of("page.html")["histograms"]
    for answer, row in zip(printed, rows_of("page.html"), strict=True):
        assert (row["atomese"], row["interval"]) == (answer["atom"], answer["interval"])
        assert row["value"] == [answer["strength"], answer["confidence"]]
        assert ("evidence" in row) == (answer["asserted"] is not None)
        for name, field in (("primary", "histogram"), ("instantaneous", "instantaneous")):
            drawn = histograms[row.get(name, row["primary"])]
            assert drawn == pytest.approx([1000 * mass for mass in answer[field]], abs=0.51)


def test_the_page_has_the_derivations_that_explain_gives():
    question = ["-q", isa("student", "helmet-owner")]
    explained = json.loads(
        run("explain", SURVEY, *question, "--format", "json", "--report", "why.html").stdout
    )
    run("infer", SURVEY, "--report", "all.html")
    (step,) = explained["atoms"][0]["derivations"]
    for path in ("why.html", "all.html"):
        atoms = data_of(path)["atoms"]
        (shown,) = next(atom for atom in atoms if atom["atomese"] == question[1])["steps"]["shown"]
        assert [atoms[premise]["atomese"] for premise in shown["premises"]["shown"]] == [
            explained["atoms"][premise]["atom"] for premise in step["premises"]
        ]


def test_the_heads_of_an_annotated_disjunction_are_one_choice():
    write("trip.pl", "0.5::van; 0.1::bike. 0.3::late :- van. 0.6::sun; 0.05::hail.")
    run("infer", "trip.pl", "--report", "page.html")
    choices = [row.get("choice") for row in data_of("page.html")["rows"]["shown"]]
    names = [row["name"] for row in rows_of("page.html")]
    assert (names, choices) == (["sun", "hail", "van", "bike", "late"], [0, 0, 1, 1, None])


def test_a_theory_cites_its_grounds_and_gives_the_same_answers():
    files = [ROOT / "examples/family.tsv", "theory.scm"]
    run("learn", "rules", files[0], "-o", files[1], "--head", "grandparent", "--effort", 0.1)
    with_page, without = (
        by_atom(records("infer", *files, "--report", "page.html")),
        by_atom(records("infer", *files)),
    )
    for field in ("strength", "confidence"):
        assert {atom: row[field] for atom, row in with_page.items()} == pytest.approx(
            {atom: row[field] for atom, row in without.items()}, rel=1e-5
        )
    premises = rows_of("page.html")[0]["steps"]["shown"][0]["premises"]["shown"]
    atoms = data_of("page.html")["atoms"]
    assert any(atoms[premise]["name"].startswith("parent(") for premise in premises)


def test_the_page_is_the_same_on_any_number_of_threads():
    write("chain.scm", *chain(70, 0.99, 0.99))
    for threads in (1, 4):
        run("infer", "chain.scm", "--sweeps", 8, "--threads", threads, "--report", f"{threads}.html")
    assert Path("1.html").read_bytes() == Path("4.html").read_bytes()


def test_an_assumption_is_cited_and_named():
    run("ask", ANIMALS, "-q", isa("tux", "flyer"), "--assume", isa("tux", "penguin"), "--report", "page.html")
    data = data_of("page.html")
    assert data["settings"]["assume"] == isa("tux", "penguin")
    assumed = next(atom for atom in data["atoms"] if atom["atomese"] == isa("tux", "penguin"))
    assert "assumed" in assumed["statements"]["shown"][0]["place"]


def test_a_question_shows_only_the_conflicts_that_bear_on_it():
    write("other.scm", told(isa("a", "b")))
    for question, conflicts in ((isa("student", "tandem-owner"), 1), (isa("a", "b"), 0)):
        run("ask", SURVEY, "other.scm", "-q", question, "--report", "page.html")
        assert data_of("page.html")["conflicts"]["total"] == conflicts


def test_the_shell_writes_a_page_of_all_or_of_a_question():
    run("shell", stdin=f'.load {ANIMALS}\n.report all.html.gz\n.report "of pip.html" ? {isa("pip", "$x")}\n')
    Path("all.html").write_bytes(gzip.decompress(Path("all.html.gz").read_bytes()))
    assert (len(rows_of("all.html")), len(rows_of("of pip.html"))) == (5, 3)


def test_a_page_replaces_no_input_and_nothing_but_html():
    write("facts.html", *chain(2))
    os.symlink(write("other.scm", *chain(3)), "link.html")
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    assert "would destroy" in refusal("infer", "facts.html", "--report", "./facts.html")
    assert "would destroy" in refusal(
        "infer", ANIMALS, "-o", "a.html", "--format", "tsv", "--report", "a.html"
    )
    assert "would destroy" in refusal("shell", stdin=".load facts.html\n.report facts.html\n")
    assert ".html" in refusal("infer", "--report", "other.scm", ANIMALS)
    assert ".html" in refusal("infer", ANIMALS, "--report", "link.html")
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before


def test_a_failure_leaves_the_old_page():
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    write("page.html", "before")
    assert "page.html" in refusal("infer", ANIMALS, "--report", "page.html", preexec_fn=small_files)
    refusal("ask", ANIMALS, "-q", "(Inheritance", "--report", "page.html")
    assert (os.listdir(), Path("page.html").read_text()) == (["page.html"], "before\n")
