"""The docs show what the program prints, and name all that it takes."""

import os
import re

import pytest
from program import ROOT, run
from transcripts import PAGES, replayed, run_in_shell, steps_of

NUMBER = r"\d*\.\d+|\de-\d+"


def lines_of(output):
    """Draws differ a little between instruction sets, so bars and the order of ties are left out."""
    return sorted(
        (
            re.sub(f">?(?:{NUMBER})|[▁-█]", "", line).split(),
            [float(number) for number in re.findall(NUMBER, line)],
        )
        for line in output.splitlines()
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_transcripts_are_what_the_program_prints(page):
    text = page.read_text(encoding="utf-8")
    for (line, shown), (_, printed) in zip(steps_of(text), steps_of(replayed(text)), strict=True):
        expected = [(words, pytest.approx(numbers, abs=0.02)) for words, numbers in lines_of(shown)]
        assert lines_of(printed) == expected, f"{line}\n{printed}\nscripts/refresh-docs rewrites the pages"
        assert not printed.startswith("error"), line


def test_every_link_leads_somewhere_and_every_page_and_example_is_listed():
    reached = set()
    for page in [ROOT / "README.md", ROOT / "examples/README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(
            r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")
        ):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings
                ], page.name
            if page.name == "README.md":
                reached.add(target)
    listed = {
        *(ROOT / "docs").glob("*.md"),
        *(ROOT / "examples").glob("*.scm"),
        *(ROOT / "examples").glob("*.pl"),
    }
    assert listed - reached == set()


def test_the_commands_in_the_index_of_examples_run():
    os.symlink(ROOT / "examples", "examples")
    lines = re.findall(r"`(credence .*)`", (ROOT / "examples/README.md").read_text(encoding="utf-8"))
    assert lines
    for line in lines:
        done = run_in_shell(line, ".")
        assert (done.returncode, "unknown" in done.stdout) == (int("check" in line), False), done.stdout


def test_every_flag_and_dot_command_is_described():
    page = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    helps = run("infer", "--help").stdout + run("ask", "--help").stdout + run("shell", stdin=".help").stdout
    names = set(re.findall(r"--[a-z-]+|^\.[a-z]+", helps, re.MULTILINE))
    assert {"--sweeps", ".load"} <= names
    assert [name for name in names if f"`{name}" not in page] == []
