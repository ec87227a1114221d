"""Under a cap on memory, a run that cannot fit stops with what it has."""

import random
import resource

import pytest
from program import chain, isa, node, run, told, write

CAP = 400 << 20


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))


def cubic():
    conditions = " ".join(f'(Member {node(name)} (Concept "thing"))' for name in ("$x", "$y", "$z"))
    triple = f'(Evaluation (Predicate "triple") (List {node("$x")} {node("$y")} {node("$z")}))'
    members = [told(f'(Member {node(at)} (Concept "thing"))') for at in range(1000)]
    return [told(f"(Implication (And {conditions}) {triple})"), *members]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "command"),
    [
        (chain(5000), ["infer"]),
        (chain(5000), ["ask", "-q", isa("$x", "$y")]),
        (cubic(), ["infer", "--sweeps", 2]),
    ],
)
def test_a_run_that_cannot_fit_prints_its_results_so_far(lines, command):
    base = write("base.scm", *lines)
    done = run(*command, base, "--format", "tsv", "--threads", 2, status=3, preexec_fn=capped)
    assert "memory" in done.stderr
    assert done.stdout.count("\n") > 10_000


def hub():
    return [told(f"(Similarity {node('hub')} {node(at)})", 0.9, 0.9) for at in range(1000)]


def five_links_each():
    dice = random.Random(1)
    pairs = [(at, other) for at in range(1000) for other in dice.sample(range(1000), 5) if other != at]
    return [told(isa(at, other), round(dice.uniform(0.5, 0.95), 3), 0.9) for at, other in pairs]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "question"), [(hub(), f"(Similarity {node(1)} {node(2)})"), (five_links_each(), isa(1, 2))]
)
def test_a_question_that_fits_is_not_stopped(lines, question):
    def four_gigabytes():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    base = write("base.scm", *lines)
    done = run(
        "ask",
        base,
        "-q",
        question,
        "--sweeps",
        0,
        "--format",
        "tsv",
        "--threads",
        2,
        preexec_fn=four_gigabytes,
    )
    assert "estimated" in done.stdout
