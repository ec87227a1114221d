"""The learners under --half-life and --at."""

import random

import pytest
from program import records, run, write

HEADER = "head,relation,tail,strength,time,source"


@pytest.mark.parametrize(
    ("flags", "right", "count"),
    [([], 50, 120), (["--at", "2020-06-01"], 10, 80), (["--half-life", "183d"], 42.5, 60)],
)
def test_old_observations_count_for_less_in_a_strength(flags, right, count):
    """Ten of eighty are sold in one year, and all forty in the next, which is two half-lives later."""
    days = ["2020-01-01"] * 80 + ["2021-01-01"] * 40
    sold = [f"i{item},sold,shop,{int(item >= 70)},{day},log" for item, day in enumerate(days)]
    offered = [f"offered(i{item}, shop)." for item in range(120)]
    model = write("model.pl", "t(_)::sold(X, Y) :- offered(X, Y).", *offered)
    (row,) = records("learn", "strengths", model, write("log.csv", HEADER, *sold), *flags)
    assert (row["strength"], row["count"]) == pytest.approx(
        ((right + 0.5) / (count + 1), count + 1), rel=0.01
    )


def test_a_source_is_trusted_by_its_recent_record():
    dice = random.Random(1)
    rows = []
    for item in range(1200):
        truth, day = dice.randrange(2), "2020-01-01" if item < 600 else "2026-01-01"
        rates = {"a": 0.85, "b": 0.85, "c": 0.85, "fading": 0.95 if item < 600 else 0.55}
        rows += [f"i{item},is,ok,{truth ^ (dice.random() > rate)},{day},{who}" for who, rate in rates.items()]
    write("votes.csv", HEADER, *rows)
    for flags, rate in ([], 0.75), (["--at", "2021"], 0.95), (["--half-life", "1y"], 0.56):
        found = {
            row["source"]: row["reliability"] for row in records("learn", "sources", "votes.csv", *flags)
        }
        assert (found["fading"], found["a"]) == pytest.approx((rate, 0.85), abs=0.05)


def test_an_old_vote_gives_way_to_a_new_one():
    write("trust.pl", *(f"stv(0.9, 0.99)::Reliability({who}, at/2)." for who in "ab"))
    write("votes.csv", HEADER, "ann,at,paris,1,2020-01-01,a", "ann,at,paris,0,2021-01-01,b")
    question = ["ask", "votes.csv", "trust.pl", "-q", "at(ann, paris)", "--sweeps", 0]
    assert records(*question)[0]["strength"] == pytest.approx(0.5)
    # The odds are 9 to the power of a half for it, and 9 against it.
    assert records(*question, "--half-life", "366d")[0]["strength"] == pytest.approx(0.25, abs=1e-4)


def test_rules_are_learned_from_what_was_known_at_the_time():
    dice = random.Random(1)
    pairs = sorted({(dice.randrange(100), dice.randrange(100)) for _ in range(300)})
    days = {"owes": "2020-01-01", "pays": "2022-01-01"}
    write(
        "log.csv", HEADER, *(f"p{a},{verb},p{b},1,{day},log" for a, b in pairs for verb, day in days.items())
    )
    assert "pays(x, y) <- owes(x, y)" in run("learn", "rules", "log.csv", "--effort", 0.01).stdout
    assert "pays" not in run("learn", "rules", "log.csv", "--effort", 0.01, "--at", "2021").stdout


def test_a_concept_is_learned_from_what_was_known_at_the_time():
    members = [f'(Member (Concept "{name}") (Concept "fruit"))' for name in ("apple", "pear", "plum")]
    others = [f'(Member (Concept "t{tool}") (Concept "tool"))' for tool in range(30)]
    write("things.scm", *members, *others, '(Member (Concept "t0") (Concept "fruit")) ;@time 2022-01-01')
    task = ["learn", "concept", "things.scm", "--yes", "apple,pear,plum", "--ask", "t0"]
    now, before = (
        next(row["probability"] for row in records(*task, *flags) if row["kind"] == "prediction")
        for flags in ([], ["--at", "2021"])
    )
    assert now > 0.9 > 0.1 > before


def test_a_learner_says_when_nothing_has_a_time():
    write("facts.tsv", "a\tr\tb", "b\tr\tc")
    assert "no statement has a time" in run("learn", "rules", "facts.tsv", "--half-life", "1y").stderr
