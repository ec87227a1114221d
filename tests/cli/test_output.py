"""What the commands print, in each format."""

import csv
import gzip
import io
import json
import math
from pathlib import Path

import pytest
from program import ANIMALS, OUTAGE, SURVEY, by_atom, chain, isa, parse, records, run, told, write
from terminal import Terminal

AWKWARD = ['say "hi"', "back\\slash", "=1+1", "日本語", "semi;colon (", "", "long" * 300]


def tsv(*arguments):
    return list(csv.DictReader(io.StringIO(run(*arguments, "--format", "tsv").stdout), delimiter="\t"))


def test_a_record_has_every_field():
    rows = records("ask", ANIMALS, "-q", isa("flyer", "pip"), "-q", isa("jack", "$x"), "--bins", 5)
    unknown, *answers = rows
    assert (unknown["query"], unknown["strength"], bool(unknown["reason"])) == (0, None, True)
    assert [row["strength"] for row in answers] == sorted((row["strength"] for row in answers), reverse=True)
    row = by_atom(answers)[isa("jack", "sparrow")]
    assert (row["query"], row["bindings"]) == (1, {"$x": '(Concept "sparrow")'})
    assert row["asserted"] == {"strength": 0.8, "confidence": 0.75}
    for row in answers:
        assert row["interval"][0] <= row["strength"] <= row["interval"][1]
        assert row["confidence"] == pytest.approx(row["count"] / (row["count"] + 1))
        for bins in row["histogram"], row["instantaneous"]:
            assert (len(bins), sum(bins)) == (5, pytest.approx(1, abs=1e-4))


def test_without_sampling_there_are_no_histograms_and_certainty_has_no_count():
    [row] = records("infer", write("a.scm", *chain(2)), "--sweeps", 0)
    assert (row["confidence"], row["count"]) == (1, None)
    assert not {"histogram", "instantaneous"} & row.keys()


def test_limit_and_new_choose_among_the_answers():
    question = ("ask", ANIMALS, "-q", isa("jack", "$x"))
    every = records(*question)
    assert records(*question, "--limit", 2) == every[:2]
    assert records(*question, "--new") == [row for row in every if not row["asserted"]] != every


def test_tsv_holds_the_numbers_of_jsonl():
    question = ("ask", ANIMALS, "-q", isa("jack", "$x"), "-q", isa("flyer", "$y"))
    *answers, unknown = zip(tsv(*question), records(*question), strict=True)
    for cells, row in answers:
        assert (cells["atom"], cells["$x"], cells["$y"]) == (row["atom"], row["bindings"]["$x"], "")
        numbers = [float(cells[name]) for name in ("strength", "count", "low", "high")]
        assert numbers == [row["strength"], row["count"], *row["interval"]]
        assert [float(mass) for mass in cells["histogram"].split()] == row["histogram"]
    assert (unknown[0]["strength"], unknown[0]["reason"]) == ("", unknown[1]["reason"])


def test_awkward_names_come_back_as_they_went_in():
    write("names.scm", *(told(isa(name, "x")) for name in AWKWARD))
    expected = {isa(name, "x") for name in AWKWARD}
    assert {row["atom"] for row in records("infer", "names.scm", "--all")} == expected
    assert {row["atom"] for row in tsv("infer", "names.scm", "--all")} == expected


def test_a_name_cannot_steer_the_terminal_or_break_a_row():
    write("names.scm", told(isa("\x1b[2J\ta\nb", "x")))
    for name in "table", "tsv":
        text = run("infer", "names.scm", "--all", "--format", name).stdout
        assert ("\x1b" in text, text.count("\n")) == (False, 2)


def test_many_rows_are_complete_ordered_and_spelled_as_few_are():
    names = [f'n"{at}\\é' for at in range(70)]
    write("chain.scm", *(told(isa(a, b), 1, 1) for a, b in zip(names, names[1:], strict=False)))
    expected = [isa(a, b) for a, b in sorted((a, b) for at, a in enumerate(names) for b in names[at + 2 :])]
    assert [row["atom"] for row in records("infer", "chain.scm")] == expected
    assert [row["atom"] for row in tsv("infer", "chain.scm")] == expected
    table = run("infer", "chain.scm").stdout.splitlines()
    assert len(table) == len(expected) + 1
    assert len({line.index(" 1.000") for line in table[1:]}) == 1
    assert table[1].split() == run("infer", "chain.scm", "--limit", 1).stdout.splitlines()[1].split()


@pytest.mark.parametrize("columns", [50, 80, 120])
def test_a_table_fits_the_terminal_and_says_what_it_hides(columns):
    write("chain.scm", *chain(11, 0.99, 0.999), told(isa("n11", "wide" * 40), 1, 1))
    with Terminal("infer", "chain.scm", columns=columns) as terminal:
        status, screen = terminal.finish()
    *rows, note = screen.splitlines()
    assert status == 0
    assert max(map(len, rows)) <= columns
    assert f"{math.comb(12, 2) - 40} more rows hidden" in note
    assert ("█" in screen) == (columns > 50)


def test_the_extension_picks_the_format():
    run("infer", ANIMALS, "-o", "out.JSONL.gz")
    assert parse(gzip.decompress(Path("out.JSONL.gz").read_bytes()).decode()) == records("infer", ANIMALS)
    run("infer", ANIMALS, "-o", "out.jsonl", "--format", "tsv")
    assert Path("out.jsonl").read_text().startswith("query\tatom\t")


def test_summary_and_stats_count():
    run("infer", ANIMALS, "--sweeps", 50, "--summary", "summary.json")
    summary = json.loads(Path("summary.json").read_text())
    assert (summary["stop"], summary["sweeps"], summary["chains"], summary["derivations"]) == (
        "complete",
        50,
        16,
        5,
    )
    [stats] = records("stats", ANIMALS)
    assert [stats[name] for name in ("atoms", "nodes", "links", "asserted")] == [12, 6, 6, 6]


def test_convert_prints_and_reads_standard_streams():
    text = run("convert", OUTAGE, "--format", "scm").stdout
    assert records("infer", "-", stdin=text) == records("infer", OUTAGE)


def test_convert_says_what_the_format_cannot_hold():
    run("infer", SURVEY, "-o", "survey.kb")
    assert "derivation" in run("convert", "survey.kb", "-o", "survey.scm").stderr


def test_a_stored_base_brings_its_k():
    run("convert", SURVEY, "--k", 800, "-o", "survey.kb")
    assert records("infer", "survey.kb") == records("infer", SURVEY, "--k", 800)


def test_each_listed_rule_has_a_formula_and_can_be_chosen():
    rules = records("rules")
    assert all(rule["formula"] for rule in rules)
    run("infer", SURVEY, "--rules", ",".join({rule[key] for rule in rules for key in ("name", "set")}))
    assert by_atom(records("infer", SURVEY, "--rules", "deduction")).keys() == {
        isa("student", "helmet-owner")
    }
