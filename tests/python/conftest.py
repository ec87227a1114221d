"""The tests use the installed package, and the program that came with it, each in an empty folder."""

import json
import subprocess
import sys
from pathlib import Path

import credence
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("examples").symlink_to(ROOT / "examples")


@pytest.fixture
def animals():
    kb = credence.KnowledgeBase()
    kb.load("examples/animals.scm")
    return kb


@pytest.fixture
def program():
    """Gives the records that the command line prints."""

    def records(*arguments, stdin=""):
        command = [Path(sys.executable).with_name("credence"), *arguments, "--format", "jsonl"]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
        assert done.returncode in (0, 1), done.stderr
        return [json.loads(line) for line in done.stdout.split("\n")[:-1]]

    return records
