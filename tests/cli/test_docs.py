"""The docs show what the program prints, and name all that it takes."""

import re
import shlex
import subprocess

import pytest
from program import ROOT, command, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NUMBER = r"\d*\.\d+"
TRANSCRIPTS = [
    pytest.param(*transcript.split("\n", 1), id=page.stem)
    for page in PAGES
    for block in re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for transcript in re.split(r"^\$ credence ", block, flags=re.MULTILINE)[1:]
]


def words_and_numbers(text):
    """Draws differ a little from one instruction set to another, so the bars are left out."""
    return re.sub(f"{NUMBER}|[▁-█]", "", text).split(), [float(number) for number in re.findall(NUMBER, text)]


@pytest.mark.parametrize(("arguments", "shown"), TRANSCRIPTS)
def test_a_transcript_is_what_the_program_prints(arguments, shown):
    done = subprocess.run(command(*shlex.split(arguments)), cwd=ROOT, capture_output=True, encoding="utf-8")
    words, numbers = words_and_numbers(shown)
    assert words_and_numbers(done.stdout) == (words, pytest.approx(numbers, abs=0.02)), done.stderr


def test_every_flag_and_dot_command_is_described():
    page = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    helps = run("infer", "--help").stdout + run("ask", "--help").stdout + run("shell", stdin=".help").stdout
    names = set(re.findall(r"--[a-z-]+|^\.[a-z]+", helps, re.MULTILINE))
    assert {"--sweeps", ".load"} <= names
    assert [name for name in names if f"`{name}" not in page] == []
