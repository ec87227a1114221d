"""Evidence counts once wherever its files go, and a source is retracted alone."""

import shutil
import subprocess
from pathlib import Path

import pytest
from program import by_atom, command, isa, parse, records, run, told, write

LINK = isa("a", "b")
FORMATS = ["kb", "pb", "scm", "tsv", "csv", "jsonl"]


def belief(*arguments):
    row = by_atom(records("ask", *arguments, "-q", LINK, "--sweeps", 0))[LINK]
    return pytest.approx((row["strength"], row["count"]))


def session(base, *entries):
    return parse(run("shell", base, "--format", "jsonl", stdin="\n".join(entries) + "\n").stdout)


def original(folder, strength=0.8):
    Path(folder).mkdir(parents=True, exist_ok=True)
    return write(f"{folder}/facts.scm", told(LINK, strength, 0.9))


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_an_export_that_travels_with_its_original_adds_nothing(extension, carry):
    Path("old/out").mkdir(parents=True)
    run("convert", original("old/data"), "-o", f"old/out/base.{extension}")
    carry("old", "new")
    files = ["new/data/facts.scm", f"new/out/base.{extension}"]
    assert belief(*files) == (0.8, 9)
    original("new/data", 0.3)
    assert belief(*reversed(files)) == (0.3, 9)


@pytest.mark.parametrize("extension", FORMATS)
def test_an_export_that_moves_alone_keeps_its_original(extension):
    run("convert", original("old"), "-o", f"old/base.{extension}")
    Path("new").mkdir()
    moved = shutil.move(f"old/base.{extension}", "new")
    assert belief("old/facts.scm", moved) == (0.8, 9)
    stranger = original("new", 0.2)
    assert belief(stranger, moved) == (0.5, 18)


@pytest.mark.parametrize("file", ["facts.scm", "base.kb"])
def test_two_clones_of_a_folder_are_two_sources_and_the_user_is_told(file):
    run("convert", original("one"), "-o", "one/base.kb")
    shutil.copytree("one", "two")
    files = [f"one/{file}", f"two/{file}"]
    assert belief(*files) == (0.8, 18)
    assert f"the same bytes as {Path('one/facts.scm').resolve()}" in run("stats", *files).stderr
    assert run("stats", "one/facts.scm", "one/base.kb", "one/facts.scm").stderr == ""
    original("two", 0.3)
    assert run("stats", *files).stderr == ""


def test_an_export_through_standard_output_travels_too():
    facts = original("old")
    with Path("old/base.scm").open("w") as export:
        subprocess.run(command("convert", facts, "--format", "scm"), stdout=export, check=True)
    shutil.move("old", "new")
    assert belief("new/facts.scm", "new/base.scm") == (0.8, 9)


def test_answers_as_atomese_and_evidence_ids_travel_too():
    Path("old").mkdir()
    write("old/facts.metta", "(Sentence ((Inheritance a b) (stv 0.8 0.9)) (4))")
    run("convert", "old/facts.metta", "-o", "old/base.kb")
    run("ask", "old/facts.metta", "-q", LINK, "-o", "old/answers.scm")
    shutil.move("old", "new")
    assert belief("new/facts.metta", "new/base.kb", "new/answers.scm") == (0.8, 9)


def test_a_session_follows_its_files_through_every_move():
    session("base.kb", f".load {original('.')}")
    for folder, carried in [("one", ["base.kb", "facts.scm"]), ("two", ["one/base.kb"])]:
        Path(folder).mkdir()
        for file in carried:
            shutil.move(file, folder)
        assert [row["source"] for row in session(f"{folder}/base.kb", ".sources")] == [
            str(Path("one/facts.scm").resolve())
        ]
    session("two/base.kb", f".load {original('one', 0.3)}")
    assert belief("two/base.kb") == (0.3, 9)
    session("two/base.kb", ".retract one/facts.scm")
    assert session("two/base.kb", ".sources") == []


def test_a_base_keeps_the_relations_that_its_tables_were_read_with():
    table = write("t.csv", "a,isa,b,0.8,0.9")
    run("convert", table, "--relation", "isa=Inheritance", "-o", "made.kb")
    session("typed.kb", ".set relation isa=Inheritance", f".load {table}")
    for base in "made.kb", "typed.kb":
        assert run("stats", base).stderr == run("stats", base, table).stderr == ""
        assert run("shell", base, stdin=f".load {write('empty.scm')}\n.load {table}\n").stderr == ""
        assert belief(base) == (0.8, 9)
    assert "Subset" in run("stats", "made.kb", table, "--relation", "isa=Subset").stdout


def test_retracting_the_shell_leaves_what_was_typed_into_another_base():
    session("other.kb", told(LINK, 0.8, 0.9))
    session("base.kb", told(LINK, 0.2, 0.9), ".load other.kb", ".retract shell")
    assert belief("base.kb") == (0.8, 9)


@pytest.mark.parametrize("extension", FORMATS)
def test_an_export_keeps_its_counts_under_another_k(extension):
    export = f"base.{extension}"
    run("convert", original("."), "--k", 800, "-o", export)
    files = [write("empty.scm"), export]
    assert belief(*files, "--k", 1) == (0.8, 7200)
    assert "--k 800" in run("stats", *files, "--k", 1).stderr
    assert run("stats", *files, "--k", 800).stderr == ""
