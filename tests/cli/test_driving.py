"""The shell as another program drives it, through a pipe."""

import json
import subprocess

import pytest
from program import command, isa, records, run, write


def ends(output):
    return [
        (row["line"], row["status"])
        for row in map(json.loads, output.splitlines())
        if row.get("kind") == "end"
    ]


def test_each_entry_is_answered_before_the_next_is_sent():
    arguments = command("shell", "--format", "jsonl", "--keep-going")
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as shell:

        def send(entry):
            print(entry, file=shell.stdin, flush=True)
            rows = [json.loads(shell.stdout.readline())]
            while rows[-1].get("kind") != "end":
                rows.append(json.loads(shell.stdout.readline()))
            return rows

        assert send("0.5::up(a). up(b).") == [{"kind": "end", "line": 1, "status": "ok"}]
        assert "outside [0, 1]" in send("2::up(c).")[0]["message"]
        assert [row.get("text") for row in send("? up($x)")] == ["up(b)", "up(a)", None]
        shell.stdin.close()
    assert shell.returncode == 2


def test_a_bad_entry_ends_the_script_unless_it_is_to_go_on():
    write("inner.txt", "a.", "b.")
    script = "\n".join(
        [isa("a", "b"), "", "; a remark", "(Member", '(Concept "a") (Concept "b"))', ".nonsense"]
    )
    script += "\n.read inner.txt"
    expected = [(1, "ok"), (4, "ok"), (6, "error"), (7, "ok")]
    assert ends(run("shell", "--format", "jsonl", stdin=script, status=2).stdout) == expected[:3]
    assert ends(run("shell", "--format", "jsonl", "--keep-going", stdin=script, status=2).stdout) == expected


@pytest.mark.parametrize(
    ("pattern", "gone"),
    [
        ("likes(ann, $x)", {"likes(ann, bo)", "likes(ann, cy)"}),
        ("likes(X, X).", {"likes(bo, bo)"}),
        ("Similarity(bo, $x)", {"Similarity(ann, bo)", "Similarity(bo, cy)"}),
    ],
)
def test_retract_takes_a_pattern(pattern, gone):
    facts = ["likes(ann, bo)", "likes(ann, cy)", "likes(bo, bo)", "Similarity(ann, bo)", "Similarity(bo, cy)"]
    write("facts.pl", *(f"{fact}." for fact in facts))
    script = f".load facts.pl\n.retract {pattern}\n"
    run("shell", "base.kb", stdin=script)
    run("shell", stdin=script + ".export left.pl")
    for file in ("base.kb", "left.pl"):
        assert {row["text"] for row in records("infer", file, "--all", "--depth", 0)} == set(facts) - gone
    assert "nothing is said" in run("shell", "base.kb", stdin=f".retract {pattern}", status=2).stderr


def test_flags_of_load_hold_for_its_files_alone():
    write("guests.csv", "name,age", "ada,34")
    done = run("shell", stdin=".load guests.csv --key name\n? age(ada, $a)\n.load guests.csv", status=2)
    assert "age(ada, 34)" in done.stdout
    assert "<stdin>:3" in done.stderr


def test_statements_take_the_time_that_was_set():
    script = [".time 2024-03-01", "a.", "b. %@time 2020-01-01", ".time off", "c.", ".explain a"]
    assert "shell:2 (2024-03-01)" in run("shell", "base.kb", stdin="\n".join(script)).stdout
    assert [row.get("time") for row in records("convert", "base.kb")] == ["2024-03-01", "2020-01-01", None]


def test_min_strength_lists_only_the_strong():
    program = write("up.pl", "0.7::up(a). 0.6::up(b). up(c).", "0.1::out(X) :- up(X).", "seen(X) :- up(X).")
    rows = records("ask", program, "-q", "out($x)", "-q", "out(b)", "--min-strength", 0.07)
    assert [row["text"] for row in rows if row["strength"]] == ["out(c)", "out(a)"]
    assert "--min-strength 0.07" in rows[-1]["reason"]
    assert [row["text"] for row in records("infer", program, "--min-strength", 1)] == ["seen(c)"]


def test_stats_counts_evidence_ids_as_their_file():
    file = write(
        "many.metta", *(f"(Sentence ((Inheritance a{at} b) (stv 1 0.9)) ({at}))" for at in range(50))
    )
    assert run("stats", file).stdout.count("many.metta") == 1
