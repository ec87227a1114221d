"""The commands in the docs of the first release still run, with the same exit codes and findings."""

import shutil

import pytest
from program import ROOT, write
from transcripts import run_in_shell

ARCH = "brick+on-both+standing+apart"
FEVER = """'(Evaluation (Predicate "fever") (Concept "ann"))'"""
PIP = """'(Inheritance (Concept "pip") (Variable "$x"))'"""

# By page: each command, its exit code, and a part of what it printed.
PAGES = {
    "readme": [
        ("infer examples/animals.scm", 0, "Inheritance(sparrow, flyer)"),
        ("explain examples/animals.scm -q 'Inheritance(pip, flyer)'", 0, "deduction gives 0.000"),
    ],
    "command-line": [
        ("ask examples/outage.scm -q 'down($x)' --sweeps 0", 0, "down(shop)"),
        ("explain examples/survey.scm -q 'Inheritance(student, helmet-owner)' --sweeps 0", 0, "gives 0.658"),
        ("check examples/survey.scm", 1, "1 conflict"),
        ("infer examples/survey.scm --report survey.html", 0, "Inheritance(student, helmet-owner)"),
        ("ask examples/garden.metta", 0, "0.775"),
    ],
    "learners": [
        ("learn concept examples/learning/food.scm --yes apple,orange --ask pear,leek", 0, "fruit"),
        (f"learn concept examples/learning/arch.scm --yes {ARCH} --trace", 0, "started"),
        (
            f"learn causes examples/learning/diagnosis.scm -q {FEVER} "
            "--losses examples/learning/diagnosis-losses.tsv",
            0,
            "flu(ann)",
        ),
        ("learn sequence - <<< '3 6 12 24'", 0, "48"),
        ("learn grammar examples/learning/palindromes.txt", 0, "S -> a S a"),
    ],
    "learning-rules": [
        ("learn rules examples/family.tsv -o theory.scm", 0, "parent(x, a), parent(a, y)"),
        (
            "ask examples/family.tsv theory.scm --new -q "
            """'(Evaluation (Predicate "grandparent") (List (Concept "ada") (Variable "$x")))'""",
            0,
            "grandparent(ada, eva)",
        ),
    ],
    "storage": [
        ("convert examples/animals.scm triples.tsv -o base.kb", 0, ""),
        ("shell base.kb <<< .sources", 0, "triples.tsv"),
        (f"ask base.kb -q {PIP}", 0, "Inheritance(pip, bird)"),
    ],
    "tutorial": [
        ("stats inventory.csv", 0, "125 asserted"),
        ("ask inventory.csv -q 'supports($who, ledger)'", 0, "unknown"),
        ("learn rules inventory.csv --head supports -o theory.scm", 0, "works-in(x, a), owns(a, y)"),
        ("ask inventory.csv theory.scm -q 'supports($who, ledger)'", 0, "supports(chen, ledger)"),
        ("infer inventory.csv incident.scm", 0, "down(checkout)"),
        (
            "ask inventory.csv incident.scm theory.scm --limit 6 "
            "-q 'And(down($service), supports($who, $service))'",
            0,
            "And(down(ledger), supports(ana, ledger))",
        ),
        (
            "ask inventory.csv incident.scm --assume 'failing(db-3)' -q 'down(login)'",
            0,
            "down(login)     0.8",
        ),
        ("check inventory.csv theory.scm --limit 3", 1, "runs-on(stock, db-2)"),
        ("explain inventory.csv incident.scm -q 'down(refunds)'", 0, "inventory.csv:115"),
        ("explain inventory.csv theory.scm -q 'supports(bo, ledger)'", 0, "works-in(bo, payments)"),
        ("explain inventory.csv incident.scm -q 'down(tokens)'", 0, "failing(db-3)"),
        ("infer inventory.csv incident.scm theory.scm -o conclusions.csv --report incident.html", 0, ""),
    ],
}


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of_a_page_still_work(page):
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(ROOT / "examples/tutorial", ".", dirs_exist_ok=True)
    write("triples.tsv", "pip\teats\tkrill")
    for arguments, status, shown in PAGES[page]:
        done = run_in_shell(f"credence {arguments}", ".")
        assert (done.returncode, shown in done.stdout) == (status, True), f"{arguments}\n{done.stdout}"
