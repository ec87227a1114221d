"""Runs the `console` blocks of the docs. As a program, it writes what they print now into the pages."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from program import PROGRAM, ROOT

BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```)", re.DOTALL | re.MULTILINE)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if BLOCK.search(page.read_text(encoding="utf-8"))
]


def run_in_shell(line, folder):
    """With `credence` on the path, and both streams together as on a terminal."""
    return subprocess.run(
        ["bash", "-c", line],
        cwd=folder,
        env={**os.environ, "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )


def replayed(text):
    """The page with each command's present output. Its commands run in order, beside a copy of examples/."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder, "examples"))
        place = Path(folder, ".place")
        place.write_text(folder)

        def replay(step):
            done = run_in_shell(f'{step[1]}\nprintf %s "$PWD" >{shlex.quote(str(place))}', place.read_text())
            return f"$ {step[1]}\n{done.stdout}"

        return BLOCK.sub(lambda block: STEP.sub(replay, block[0]), text)


def steps_of(text):
    """Each command with its output."""
    return [step for block in BLOCK.findall(text) for step in STEP.findall(block)]


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(replayed(page.read_text(encoding="utf-8")), encoding="utf-8")
