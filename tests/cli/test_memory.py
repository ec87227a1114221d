"""Under a cap on memory, a run that cannot fit stops with what it has."""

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
