"""`learn sources` against planted reliabilities, and its trust against Bayes' rule."""

import math
import random
from pathlib import Path

import planted
import pytest
from program import records, refusal, run, write

HEADER = "head,relation,tail,strength,source"


def one_label():
    return write("one.pl", ":- functional(label/2).")


def rated(*arguments):
    return {row["source"]: row for row in records("learn", "sources", *arguments)}


def beliefs(*files):
    return {
        row["text"]: row["strength"] for row in records("ask", *files, "-q", "label($i, $v)", "--sweeps", 0)
    }


def accuracy(found, truths, values):
    def best(item):
        return max(range(values), key=lambda value: found.get(f"label(i{item}, v{value})", 0))

    return sum(best(item) == truth for item, truth in enumerate(truths)) / len(truths)


def test_stated_trust_weighs_the_votes_by_bayes_rule():
    votes = write(
        "votes.csv", HEADER, "i0,label,v0,1,ann", "i0,label,v1,1,bo", "i0,label,v1,1,cy", "i1,label,v2,1,bo"
    )
    trust = [
        "0.9::Reliability(ann, label/2).",
        "0.6::Reliability(bo, label/2).",
        "0.7::Reliability(label/2).",
    ]
    trust += [f"{share}::Prevalence(label/2, v{value})." for value, share in enumerate([0.5, 0.3, 0.2])]
    trust += [
        f"{share}::Confusion(bo, label/2, v0, v{value})." for value, share in enumerate([0.6, 0.35, 0.05])
    ]
    first = [0.5 * 0.9 * 0.35 * 0.15, 0.3 * 0.05 * 0.6 * 0.7, 0.2 * 0.05 * 0.2 * 0.15]
    second = [0.5 * 0.05, 0.3 * 0.2, 0.2 * 0.6]
    expected = {
        "label(i0, v0)": first[0] / sum(first),
        "label(i0, v1)": first[1] / sum(first),
        "label(i1, v2)": second[2] / sum(second),
    }
    assert beliefs(votes, one_label(), write("trust.pl", *trust)) == pytest.approx(expected, abs=1e-5)


def test_rules_read_the_weighed_facts_of_a_plain_relation():
    votes = write("votes.csv", HEADER, "i0,label,v1,1,ann", "i0,label,v1,0,bo")
    trust = write(
        "trust.pl",
        "0.9::Reliability(ann, label/2). 0.6::Reliability(bo, label/2).",
        "0.5::flag :- label(_, _).",
    )
    [row] = records("ask", votes, trust, "-q", "flag")
    assert row["strength"] == pytest.approx(0.5 * 0.36 / (0.36 + 0.06))


@pytest.mark.parametrize("shape", [(3, 300, 3, 4), (5, 300, 5, None), (20, 300, 5, 3), (6, 300, 3, 100)])
def test_planted_reliabilities_lie_in_their_intervals(shape):
    inside = []
    for dice in map(random.Random, range(12)):
        crowd = planted.crowd(dice, *shape)
        rows = rated(write("votes.csv", *crowd.rows), *([one_label()] if shape[3] else []))
        assert [row["reliability"] for row in rows.values()] == sorted(
            (row["reliability"] for row in rows.values()), reverse=True
        )
        inside += [row["low"] <= crowd.reliabilities[name] <= row["high"] for name, row in rows.items()]
    assert sum(inside) >= 0.78 * len(inside)


@pytest.mark.parametrize("output", ["trust.pl", "trust.scm"])
def test_the_trust_is_as_good_as_the_true_reliabilities_on_new_votes(output):
    crowd = planted.crowd(random.Random(1), 6, 1200, 4, 3)
    half = 1 + 600 * 4
    rated(write("old.csv", *crowd.rows[:half]), one_label(), "-o", output)
    new = write("new.csv", HEADER, *crowd.rows[half:])
    truth = write(
        "true.pl",
        *(f"{share}::Reliability({name}, label/2)." for name, share in crowd.reliabilities.items()),
        *(f"1/3::Prevalence(label/2, v{value})." for value in range(3)),
    )
    ours, best = beliefs(new, output), beliefs(new, one_label(), truth)
    assert math.fsum(abs(ours[atom] - best[atom]) for atom in best) < 0.03 * len(best)


def test_a_source_that_swaps_the_values_is_read_backwards():
    dice = random.Random(2)
    truths = [dice.randrange(3) for _ in range(300)]
    rows = [f"i{item},label,v{(truth + 1) % 3},1,shifted" for item, truth in enumerate(truths)]
    for name in "abc":
        rows += [
            f"i{item},label,v{truth if dice.random() < 0.5 else dice.randrange(3)},1,{name}"
            for item, truth in enumerate(truths)
        ]
    votes = write("votes.csv", HEADER, *rows)
    assert rated(votes, one_label(), "-o", "trust.pl")["shifted"]["reliability"] < 0.1
    assert accuracy(beliefs(votes, "trust.pl"), truths, 3) > 0.93


def test_a_few_gold_labels_overturn_a_majority_that_is_wrong():
    dice = random.Random(3)
    truths = [dice.randrange(2) for _ in range(200)]
    shares = {"honest": 0.9, "liar1": 0.15, "liar2": 0.15, "liar3": 0.15}
    rows = [
        f"i{item},label,v{truth if dice.random() < share else 1 - truth},1,{name}"
        for item, truth in enumerate(truths)
        for name, share in shares.items()
    ]
    files = write("votes.csv", HEADER, *rows), one_label()
    gold = [f"label(i{item}, v{truth})." for item, truth in enumerate(truths[:10])]
    assert rated(*files)["honest"]["reliability"] < 0.3
    for given in ["--given", write("gold.pl", *gold)], ["gold.pl"]:
        assert {name: row["reliability"] for name, row in rated(*files, *given).items()} == pytest.approx(
            shares, abs=0.08
        )


def test_lists_of_what_holds_are_rated_by_their_overlap():
    dice = random.Random(4)
    lists = {"careful": (0.6, 20), "keen": (0.8, 150), "brief": (0.3, 30), "wild": (0.5, 400)}
    precisions = {}
    for name, (recall, errors) in lists.items():
        right = [f"t{fact}\tlabel\tv1" for fact in range(500) if dice.random() < recall]
        write(f"{name}.tsv", *right, *(f"f{fact}\tlabel\tv1" for fact in dice.sample(range(20000), errors)))
        precisions[f"{name}.tsv"] = len(right) / (len(right) + errors)
    rows = rated(*precisions, "-o", "trust.pl")
    assert {name: row["reliability"] for name, row in rows.items()} == pytest.approx(precisions, abs=0.06)

    # A file keeps its trust in another folder.
    Path("moved").mkdir()
    found = beliefs(*(Path(name).rename(Path("moved", name)) for name in precisions), "trust.pl")
    assert sum((strength > 0.5) == ("(t" in atom) for atom, strength in found.items()) > 0.88 * len(found)


def test_files_of_certain_facts_that_disagree_are_rated_like_any():
    crowd = planted.crowd(random.Random(9), 4, 200, 4, 3)
    cells = [row.split(",") for row in crowd.rows[1:]]
    files = [
        write(f"{name}.pl", *(f"label({row[0]}, {row[2]})." for row in cells if row[4] == name))
        for name in crowd.reliabilities
    ]
    rows = rated(*files, one_label(), "-o", "trust.pl")
    assert [rows[name]["reliability"] for name in files] == pytest.approx(
        list(crowd.reliabilities.values()), abs=0.1
    )
    assert accuracy(beliefs(*files, "trust.pl"), crowd.truths, 3) > 0.85


def test_hard_items_make_the_answers_less_sure():
    """On a third of the items all sources guess, so independent votes would claim far too much."""
    dice = random.Random(10)
    truths = [dice.randrange(2) for _ in range(300)]
    rows = [
        f"i{item},label,v{truth ^ (dice.random() < (0.05 if item % 3 else 0.45))},1,s{source}"
        for item, truth in enumerate(truths)
        for source in range(15)
    ]
    votes = write("votes.csv", HEADER, *rows)
    rated(votes, one_label(), "-o", "trust.pl")
    plain = write(
        "plain.pl", *(line for line in Path("trust.pl").read_text().splitlines() if "Dependence" not in line)
    )

    def log_loss(found):
        return -sum(
            math.log(found.get(f"label(i{item}, v{truth})", 1e-9)) for item, truth in enumerate(truths)
        )

    assert log_loss(beliefs(votes, "trust.pl")) < 0.7 * log_loss(beliefs(votes, plain))


def test_two_sources_alone_cannot_be_told_apart():
    votes = write("votes.csv", *planted.crowd(random.Random(5), 2, 2000, 2, None).rows)
    rows = rated(votes).values()
    assert {row["status"] for row in rows} == {"unidentified"}
    assert all(row["high"] - row["low"] > 0.2 for row in rows)
    assert "cannot fix the reliability" in run("learn", "sources", votes).stderr


def test_a_fit_that_has_not_converged_says_so_and_threads_change_nothing():
    files = write("votes.csv", *planted.crowd(random.Random(6), 8, 5000, 3, 3).rows), one_label()
    assert "has not converged" in run("learn", "sources", *files, "--iterations", 1).stderr
    one, many = (
        run("learn", "sources", *files, "-o", "-", "--threads", threads).stdout for threads in (1, 3)
    )
    assert one == many


def test_slips_are_named():
    assert "no two sources" in refusal(
        "learn", "sources", write("one.csv", HEADER, "a,label,b,1,ann", "c,label,d,1,bo")
    )
    votes = write("votes.csv", *planted.crowd(random.Random(7), 4, 50, 4, 3).rows)
    assert ":- functional(label/2)." in run("learn", "sources", votes).stderr
    assert ".pl or .scm" in refusal("learn", "sources", votes, "-o", "trust.csv")


def test_the_shell_uses_the_trust():
    files = write("votes.csv", *planted.crowd(random.Random(8), 4, 50, 4, 3).rows), one_label()
    rated(*files, "-o", "trust.pl")
    shown = run(
        "shell", stdin=".load votes.csv one.pl\n.learn sources\n.learn sources\n? label(i0, $v)\n"
    ).stdout
    assert shown.endswith(run("ask", *files, "trust.pl", "-q", "label(i0, $v)").stdout)


def test_an_explanation_names_the_votes_and_the_trust_in_each():
    write("votes.csv", HEADER, "i,label,crow,1,ann", "i,label,rook,1,bo")
    write("trust.pl", "stv(0.9, 0.9)::Reliability(ann, label/2).", "stv(0.6, 0.9)::Reliability(bo, label/2).")
    why = run("explain", "votes.csv", "trust.pl", one_label(), "-q", "label(i, rook)").stdout
    # The odds are 0.6 × 0.1 to 0.4 × 0.9.
    for part in (
        "weighted-vote gives 0.143",
        "votes.csv:3, by bo",
        "label(i, crow)",
        "trust.pl:1",
        "trust.pl:2",
    ):
        assert part in why


def test_trust_that_rates_no_loaded_source_is_reported():
    write("votes.csv", HEADER, "i,label,crow,1,ann")
    write("trust.pl", "stv(0.9, 0.9)::Reliability('ann.csv', label/2).")
    assert "trust.pl:1: no source" in run("ask", "votes.csv", "trust.pl", "-q", "label(i, $v)").stderr
