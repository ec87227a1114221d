"""Runs the built program, and spells the atoms that tests give it."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("CREDENCE", str(ROOT / "build/release/credence"))
ANIMALS, OUTAGE, SURVEY = (ROOT / "examples" / f"{name}.scm" for name in ("animals", "outage", "survey"))


def command(*arguments):
    return [PROGRAM, *map(str, arguments)]


def run(*arguments, status=0, stdin="", **options):
    done = subprocess.run(
        command(*arguments), input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options
    )
    assert done.returncode == status, done.stderr
    return done


def parse(jsonl):
    """The records, without those that end the entries of a shell."""
    return [row for row in map(json.loads, jsonl.split("\n")[:-1]) if row.get("kind") != "end"]


def records(*arguments, **options):
    return parse(run(*arguments, "--format", "jsonl", **options).stdout)


def by_atom(rows):
    return {row["atom"]: row for row in rows if row["strength"] is not None}


def refusal(*arguments, **options):
    """The message of a command that must fail with nothing on standard output."""
    done = run(*arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def write(name, *lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


def node(name):
    escaped = str(name).replace("\\", "\\\\").replace('"', '\\"')
    return f'({"Variable" if escaped.startswith("$") else "Concept"} "{escaped}")'


def isa(first, second):
    return f"(Inheritance {node(first)} {node(second)})"


def told(atom, strength=0.9, confidence=0.9):
    return f"{atom[:-1]} (stv {strength} {confidence}))"


def chain(length, strength=1, confidence=1):
    """Its closure has length * (length - 1) / 2 new links."""
    return [told(isa(f"n{at}", f"n{at + 1}"), strength, confidence) for at in range(length)]
