"""Bad usage, bad input, budgets and Ctrl-C: a clear message, the right exit code, and nothing lost."""

import json
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import ANIMALS, by_atom, chain, command, isa, parse, records, refusal, run, told, write
from terminal import Terminal


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a command"),
        (["infer"], "needs a file"),
        (["infer", ANIMALS, "--swepes=3"], "did you mean '--sweeps'?"),
        (["infer", ANIMALS, "--sweeps"], "--sweeps"),
        (["infer", ANIMALS, "--sweeps", "-1"], "sweeps must be a whole number"),
        (["infer", ANIMALS, "--bins", "1"], "bins must be a whole number from 2"),
        (["infer", ANIMALS, "--k", "nan"], "k must be a number above 0"),
        (["infer", ANIMALS, "--input-format", "cvs"], "input-format must be one of"),
        (["infer", ANIMALS, "--relation", "isa"], "NAME=TYPE"),
        (["infer", ANIMALS, "--format", "json"], "did you mean 'jsonl'?"),
        (["infer", ANIMALS, "--focus", isa("no", "$x")], "matches nothing"),
        (["infer", ANIMALS, "-o", "out.xlsx"], "out.xlsx"),
        (["infer", ANIMALS, "-o", "no/such/out.tsv"], "no/such/out.tsv"),
        (["infer", ANIMALS, "-o", "out.kb", "--assume", isa("a", "b")], "assum"),
        (["infer", "missing.scm"], "missing.scm"),
        (["ask", ANIMALS], "no question"),
        (["ask", ANIMALS, "-q", "(Inheritance"], "^"),
        (["convert", ANIMALS], "needs -o"),
        (["stats", ANIMALS, "--seed", "1"], "takes no flag '--seed'"),
        (["shell", ANIMALS], ".load"),
    ],
)
def test_bad_usage_is_named(arguments, message):
    assert message in refusal(*arguments)
    assert not os.listdir()


def test_bad_input_gives_file_line_and_a_caret_and_leaves_the_output_alone():
    write("bad.scm", told(isa("a", "b")), told(isa("b", "c"), 1.5))
    write("out.tsv", "before")
    assert re.search(r"bad\.scm:2:\d+: .*\n.*1\.5.*\n +\^", refusal("infer", "bad.scm", "-o", "out.tsv"))
    assert (Path("out.tsv").read_text(), sorted(os.listdir())) == ("before\n", ["bad.scm", "out.tsv"])


@pytest.mark.parametrize("flag", ["-o", "--summary"])
@pytest.mark.parametrize("target", ["facts.scm", "./facts.scm", "link.scm", "questions.scm"])
def test_an_output_never_replaces_an_input(flag, target):
    os.symlink(write("facts.scm", *chain(2)), "link.scm")
    write("questions.scm", isa("n0", "n2"))
    assert "would destroy" in refusal("ask", "facts.scm", "--queries", "questions.scm", flag, target)


def test_a_write_that_fails_leaves_no_half_file():
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    write("chain.scm", *chain(30))
    assert "out.tsv" in refusal("infer", "chain.scm", "-o", "out.tsv", preexec_fn=small_files)
    assert os.listdir() == ["chain.scm"]


def test_a_limit_of_depth_is_no_failure():
    rows = records("infer", write("chain.scm", *chain(6)), "--depth", 1, "--summary", "summary.json")
    assert by_atom(rows).keys() == {isa(f"n{at}", f"n{at + 2}") for at in range(5)}
    assert json.loads(Path("summary.json").read_text())["stop"] == "depth-limit"


def test_a_budget_exits_3_with_the_results_so_far():
    done = run("infer", write("chain.scm", *chain(30)), "--max-atoms", 50, "--format", "jsonl", status=3)
    assert 0 < len(parse(done.stdout)) <= 50
    assert "--max-atoms" in done.stderr


def test_long_work_shows_progress_and_ctrl_c_keeps_the_results():
    with Terminal(
        "infer", ANIMALS, "--sweeps", 10**8, "-o", "out.jsonl", "--summary", "summary.json"
    ) as terminal:
        terminal.expect("Ctrl-C stops")
        terminal.type("\x03")
        assert terminal.finish()[0] == 3
    assert isa("pip", "flyer") in by_atom(parse(Path("out.jsonl").read_text()))
    assert json.loads(Path("summary.json").read_text())["stop"] == "interrupted"


def test_ctrl_c_cuts_a_long_list_at_a_whole_row():
    write("many.pl", "n(X) :- between(1, 300000, X).")
    arguments = command("infer", "many.pl", "--format", "jsonl")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        lines = [process.stdout.readline()]
        process.send_signal(signal.SIGINT)
        # A slow reader, which would need a minute for all rows.
        while more := process.stdout.readlines(100_000):
            lines += more
            time.sleep(0.05)
        assert (process.wait(), "cut short" in process.stderr.read()) == (3, True)
    assert len(lines) < 300_000
    assert json.loads(lines[-1])["strength"] == 1


def test_chains_that_have_not_converged_are_named_with_a_remedy():
    warnings = run("infer", ANIMALS, "--sweeps", 4).stderr
    assert "Inheritance(jack, flyer)" in warnings
    assert "sweeps" in warnings


@pytest.mark.parametrize("dynamics", ["gibbs", "revision", "dual", "plain"])
def test_each_dynamics_runs_with_folds_and_only_plain_warns_of_the_laws(dynamics):
    flags = ["--dynamics", dynamics, "--fold-every", 20, "--fold-weight", 0.5, "--decay", 0.01]
    done = run("ask", ANIMALS, "-q", isa("sparrow", "flyer"), "--format", "jsonl", *flags)
    assert 0.5 < parse(done.stdout)[0]["strength"] < 1
    assert ("laws" in done.stderr) == (dynamics == "plain")


def test_a_focus_samples_only_its_neighbourhood():
    def sampled(*flags):
        run("infer", "two.scm", "--summary", "summary.json", *flags)
        return json.loads(Path("summary.json").read_text())["sampled"]

    write("two.scm", *chain(2, 0.9, 0.9), told(isa("x", "y")), told(isa("y", "z")))
    assert (sampled(), sampled("--focus", isa("x", "$any"))) == (2, 1)
