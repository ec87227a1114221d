"""Statements with a time: how it is written and kept, and how --half-life and --at weigh it."""

import random
import shutil
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest
from program import ROOT, parse, records, refusal, run, write

HEADER = "head,relation,tail,strength,count,time"
START = datetime(2020, 1, 1, tzinfo=UTC)


def values(*arguments):
    rows = records("ask", *arguments, "-q", "at($x, $y)", "--sweeps", 0)
    return {row["text"]: (row["strength"], row["count"]) for row in rows if row["strength"] is not None}


@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl", "scm", "pl", "pb", "kb"])
def test_ageing_agrees_with_weighing_by_hand_in_every_export(extension):
    draw = random.Random(1)
    rows = [
        (f"p{draw.randrange(6)}", draw.randrange(2), draw.randint(1, 9), timedelta(days=draw.uniform(0, 900)))
        for _ in range(25)
    ]
    lines = (f"{who},at,home,{holds},{count},{(START + age).isoformat()}" for who, holds, count, age in rows)
    run("convert", write("log.csv", HEADER, *lines), "-o", f"export.{extension}")
    for day in (100, 500, 2000):
        now = timedelta(days=day)
        expected = {}
        for who in {row[0] for row in rows if row[3] <= now}:
            own = [row for row in rows if row[0] == who and row[3] <= now]
            weights = [count * 0.5 ** ((now - age) / timedelta(weeks=20)) for _, _, count, age in own]
            strength = sum(weight * row[1] for weight, row in zip(weights, own, strict=True)) / sum(weights)
            expected[f"at({who}, home)"] = pytest.approx((strength, sum(weights)))
        flags = ["--half-life", "20w", "--at", (START + now).date()]
        assert values(f"export.{extension}", *flags) == expected
        assert values(f"export.{extension}", "log.csv", *flags) == expected


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *(
            (day, "2024-03-01")
            for day in ("2024/3/1", "20240301", "01.03.2024", "1 Mar 2024", "March 1, 2024")
        ),
        *((day, "2024-03-25") for day in ("25/03/2024", "3/25/2024", "25-Mar-2024", "2024-03-25 00:00:00")),
        ("2024", "2024-01-01"),
        ("2024-03-01T00:30+01:00", "2024-02-29T23:30:00Z"),
        ("2024-03-01 9:05:07.25 PM", "2024-03-01T21:05:07.250000Z"),
        ("1709251200", "2024-03-01"),
        ("1709251200500", "2024-03-01T00:00:00.500000Z"),
        ("1965-12-31T23:59:59Z", "1965-12-31T23:59:59Z"),
        ("12:30", None),
        ("3.5", None),
    ],
)
def test_a_time_is_read_as_it_is_written(written, meant):
    table = write("log.csv", HEADER, f'a,at,b,1,1,"{written}"')
    assert records("convert", table)[0].get("time") == meant


@pytest.mark.parametrize(
    ("written", "message"),
    [("01/02/2024", "ambiguous"), ("1/13/24", "ambiguous"), ("2023-02-29", "no day"), ("soon", "no date")],
)
def test_a_doubtful_time_is_refused_by_name(written, message):
    said = refusal("stats", write("log.csv", HEADER, f"a,at,b,1,1,{written}"))
    assert f"log.csv:2:12: the time '{written}'" in said
    assert message in said
    assert message in refusal("ask", write("log.csv", HEADER), "-q", "a", "--at", written)


def test_rules_see_the_evidence_as_of_the_time():
    program = write(
        "moves.pl",
        "lives(ann, oslo). %@time 2020-01-01",
        "lives(bo, oslo). %@time 2024-01-01",
        "0.5::neighbours :- lives(ann, T), lives(bo, T). %@time 2022-01-01",
        "alone :- lives(ann, T), \\+ lives(bo, T).",
    )

    def answers(*flags):
        return [row["strength"] for row in records("ask", program, "-q", "neighbours", "-q", "alone", *flags)]

    assert answers() == answers("--at", "2024-01-01") == [0.5, None]
    assert answers("--at", "2023-01-01") == answers("--at", "2021-01-01") == [None, 1]


def test_a_run_leaves_the_evidence_as_it_was():
    write("log.csv", HEADER, "a,at,b,1,8,2020-01-01")
    script = [".load log.csv", ".set at 2019", "? at(a, b)", ".set at 2020-01-03", ".set half-life 1d"]
    script += ["? at(a, b)", ".reset at", ".reset half-life", "? at(a, b)"]
    rows = parse(run("shell", "base.kb", stdin="\n".join([".mode jsonl", *script])).stdout)
    assert [row.get("count") for row in rows] == [None, 2, 8]


def test_evidence_that_has_all_but_faded_still_gives_numbers():
    write("log.csv", HEADER, "a,at,b,0.7,8,1900-01-01")
    write("rule.pl", "0.9::near(X) :- at(X, b).")
    flags = ["--half-life", "1s", "--at", "now", "--min-confidence", 0]
    rows = records("ask", "log.csv", "rule.pl", "-q", "at(a, b)", "-q", "near(a)", *flags)
    assert [row["strength"] for row in rows] == pytest.approx([0.7, 0.63])
    assert all(row["confidence"] < 0.5 and 0 <= row["interval"][0] <= row["interval"][1] <= 1 for row in rows)


def test_a_base_of_version_2_opens_and_adds_nothing_to_its_table():
    samples = ROOT / "tests/io/samples"
    expected = values(shutil.copy(samples / "version-2.csv", "."))
    for name in ("version-2.pb", "version-2.kb"):
        assert values(shutil.copy(samples / name, "."), "version-2.csv") == expected
    run("shell", "version-2.kb", stdin="at(cy, rome). %@time 2024-03-01")
    assert sqlite3.connect("version-2.kb").execute("PRAGMA user_version").fetchall() == [(3,)]
    assert values("version-2.kb") == expected | {"at(cy, rome)": (1, None)}
    assert values("version-2.kb", "--at", "2023") == expected
    assert run("ask", "version-2.kb", "-q", "told").stdout.count("1.000")


def test_a_span_needs_its_unit():
    assert "such as 365d" in refusal("ask", write("log.csv", HEADER), "-q", "a", "--half-life", "30")
