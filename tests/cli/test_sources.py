"""Evidence counts once wherever its files go, and a source is retracted alone."""

import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest
from program import ANIMALS, ROOT, by_atom, command, isa, parse, records, refusal, run, told, write

LINK = isa("a", "b")
FORMATS = ["kb", "pb", "scm", "tsv", "csv", "jsonl"]
SAMPLES = ROOT / "tests/io/samples"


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
    original("old", 0.3)
    assert belief("old/facts.scm", moved) == (0.3, 9)


@pytest.mark.parametrize("extension", FORMATS)
def test_a_source_that_moves_alone_counts_once(extension):
    run("convert", original("old"), "-o", f"base.{extension}")
    shutil.move("old", "new")
    renamed = shutil.move("new/facts.scm", "new/renamed.scm")
    assert belief(f"base.{extension}", renamed) == (0.8, 9)
    assert belief(renamed, f"base.{extension}") == (0.8, 9)


@pytest.mark.parametrize("file", ["facts.scm", "base.kb"])
def test_two_clones_of_a_folder_are_one_source(file):
    run("convert", original("one"), "-o", "one/base.kb")
    shutil.copytree("one", "two")
    assert belief(f"one/{file}", f"two/{file}") == (0.8, 9)
    assert "the same bytes as one/facts.scm" in run("stats", "one/facts.scm", "two/facts.scm").stderr
    assert run("stats", "one/facts.scm", "one/base.kb", "one/facts.scm").stderr == ""


def test_editing_one_of_two_equal_files_leaves_the_other():
    session("base.kb", f".load {original('one')}", f".load {original('two')}")
    session("base.kb", f".load {original('two', 0.2)}")
    assert belief("base.kb") == (0.5, 18)


@pytest.mark.parametrize("file", ["facts.scm", "base.kb", "base.tsv"])
def test_other_files_of_one_name_are_two_sources(file):
    for folder, strength in ("one", 0.8), ("two", 0.2):
        for export in "base.kb", "base.tsv":
            run("convert", original(folder, strength), "-o", f"{folder}/{export}")
    assert belief(f"one/{file}", f"two/{file}") == (0.5, 18)


def correct_between_two_saves(extension, row):
    for name, strength in ("before", 0.8), ("after", 0.3):
        table = write("rows.csv", row.format(strength), "b,isa,c,1,0.5")
        run("convert", table, "--relation", "isa=Inheritance", "-o", f"{name}.{extension}")
    return [f"before.{extension}", f"after.{extension}"]


@pytest.mark.parametrize(
    ("extension", "row"),
    [
        *((extension, "a,isa,b,{},0.9") for extension in FORMATS),
        *((extension, "a,isa,b,{},0.9,census") for extension in ["kb", "pb"]),
    ],
)
def test_of_two_versions_the_newer_wins_or_the_clash_is_refused(extension, row):
    files = correct_between_two_saves(extension, row)
    assert belief(*files) == (0.3, 9)
    assert belief(*reversed(files)) == (0.3, 9)
    assert "1 of the statements that it cites from rows.csv" in run("stats", *files).stderr
    Path("rows.csv").unlink()
    assert f"{files[1]}: it holds another version of rows.csv than {files[0]}" in refusal("stats", *files)


def test_a_session_takes_a_newer_version_and_keeps_it():
    before, after = correct_between_two_saves("kb", "a,isa,b,{},0.9")
    session(before, f".load {after}")
    assert belief(before) == (0.3, 9)


def test_piped_bytes_are_the_source_that_their_file_is():
    piped = Path(original(".")).read_text()
    run("convert", "-", "-o", "same.kb", stdin=piped)
    run("convert", "-", "-o", "other.kb", stdin=f"; another witness\n{piped}")
    assert belief("same.kb", "facts.scm") == (0.8, 9)
    assert belief("same.kb", "other.kb") == (0.8, 18)


@pytest.mark.parametrize("extension", FORMATS)
def test_two_shells_stay_apart_and_each_counts_once(extension):
    for person in "ann", "bob":
        session(f"{person}.kb", told(LINK, 0.8, 0.9), f".export {person}-export.{extension}")
    session("ann.kb", told(LINK, 0.8, 0.9))
    assert belief("ann.kb", f"ann-export.{extension}") == (0.8, 9)
    assert belief("ann.kb", "bob.kb") == (0.8, 18)
    assert belief(f"ann-export.{extension}", f"bob-export.{extension}") == (0.8, 18)


def test_a_converted_base_goes_on_with_the_same_shell():
    session("base.kb", told(LINK, 0.8, 0.9))
    run("convert", "base.kb", "-o", "small.kb")
    session("small.kb", told(LINK, 0.8, 0.9))
    assert belief("small.kb", "base.kb") == (0.8, 9)


def test_nothing_that_is_written_holds_an_absolute_path():
    files = [Path(original("data")).resolve(), ANIMALS]
    outputs = [Path(f"out.{extension}") for extension in FORMATS]
    for output in outputs:
        run("convert", *files, "-o", output)
    page = Path("page.html").resolve()
    texts = [
        run("infer", *files, "--all", "--format", "scm", "--report", page).stdout,
        run("stats", *files).stdout,
        run("shell", "kept.kb", stdin="".join(f".load {file}\n" for file in files) + ".sources\n").stdout,
        run("explain", "kept.kb", "-q", LINK, "--format", "json").stdout,
        *(file.read_bytes().decode(errors="replace") for file in [*outputs, page, Path("kept.kb")]),
    ]
    for text in texts:
        assert "facts.scm" in text
        assert str(Path.cwd()) not in text
        assert str(ANIMALS.parent) not in text


def test_a_far_file_is_replaced_and_retracted_by_its_path_or_as_it_is_shown():
    for name in ANIMALS, None:
        session("base.kb", f".load {ANIMALS}")
        [listed] = session("base.kb", f".load {ANIMALS}", ".sources")
        assert session("base.kb", f".retract {name or listed['source']}", ".sources") == []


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


@pytest.mark.parametrize(("carried", "folder"), [(["base.kb", "facts.scm"], "new"), (["base.kb"], ".")])
def test_a_session_that_moves_follows_its_files(carried, folder):
    session("base.kb", f".load {original('.')}", told(isa("c", "d")))
    Path("new").mkdir()
    for file in carried:
        shutil.move(file, "new")
    shutil.copy("new/base.kb", "new/copy.kb")
    assert "would destroy it" in refusal("shell", "new/base.kb", stdin=f".export {folder}/facts.scm\n")
    session("new/base.kb", f".load {original(folder, 0.3)}")
    assert belief("new/base.kb") == (0.3, 9)
    for base in "new/base.kb", "new/copy.kb":
        session(base, f".retract {folder}/facts.scm")
        assert [row["source"] for row in session(base, ".sources")] == ["shell"]


def test_a_file_that_was_both_moved_and_edited_gets_a_warning():
    run("convert", original("old"), "-o", "base.kb")
    shutil.move("old", "new")
    files = ["base.kb", original("new", 0.3)]
    assert "old/facts.scm and new/facts.scm both count" in run("stats", *files).stderr
    assert "new/facts.scm and old/facts.scm both count" in run("stats", *reversed(files)).stderr


def test_a_session_follows_a_file_whose_folder_was_renamed():
    session("base.kb", f".load {original('old')}")
    shutil.move("old", "new")
    session("base.kb", ".load new/facts.scm")
    session("base.kb", f".load {original('new', 0.3)}")
    assert belief("base.kb") == (0.3, 9)


def test_a_session_of_version_1_is_upgraded_whole():
    def contents(base):
        """Each atom with its value and source, and each conclusion."""
        return records("convert", base), records("stats", base)

    for name in "base.kb", "old.kb":
        shutil.copy(SAMPLES / "version-1-session.kb", name)
    assert "as the source 'shell'" in refusal("convert", ANIMALS, "-o", "base.kb")
    session("base.kb")
    assert "as the source 'shell'" in refusal("convert", ANIMALS, "-o", "base.kb")
    assert sqlite3.connect("base.kb").execute("PRAGMA user_version").fetchall() == [(3,)]
    assert b"/tmp/zoo" not in Path("base.kb").read_bytes()
    rows, [stats] = contents("base.kb")
    assert (rows, [stats]) == contents("old.kb")
    assert stats["sources"] == {"census": 1, "facts.scm": 1, "ids.metta": 1, "shell": 1}
    assert "ids.metta#4" in str(session("base.kb", ".sources"))
    assert any("conclusion" in row for row in rows)

    session("base.kb", told(isa("d", "e"), 0.5, 0.9), f".load {original('.', 0.3)}")
    assert belief("base.kb") == (0.3, 9)
    [restated] = records("ask", "base.kb", "-q", isa("d", "e"), "--sweeps", 0)
    assert restated["count"] == pytest.approx(9)


@pytest.mark.parametrize("extension", ["scm", "tsv"])
def test_an_export_of_version_1_adds_nothing_to_its_base_or_its_source(extension):
    export = shutil.copy(SAMPLES / f"version-1-export.{extension}", ".")
    base = shutil.copy(SAMPLES / "version-1-session.kb", ".")
    session(base)
    question = ["-q", isa("$x", "$y"), "--sweeps", 0]
    assert records("ask", base, export, *question) == records("ask", export, *question)
    assert belief(export, original(".", 0.3)) == (0.3, 9)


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


@pytest.mark.parametrize("pipe", ["-", "/dev/stdin", "/dev/fd/0"])
def test_a_pipe_is_no_version_of_an_earlier_one(pipe):
    run("convert", pipe, "-o", "one.kb", stdin=told(LINK, 0.8, 0.9))
    run("convert", pipe, "-o", "two.kb", stdin=told(LINK, 0.2, 0.9))
    run("convert", "one.kb", pipe, "-o", "both.kb", stdin=told(LINK, 0.2, 0.9))
    assert belief("one.kb", "two.kb") == (0.5, 18)
    assert belief("both.kb", "two.kb") == (0.5, 18)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("file", ["a.pl", "a.bif", "a.scm"])
def test_utf16_without_its_mark_is_refused_by_name(file, encoding):
    Path(file).write_text("rain.", encoding=encoding)
    assert "UTF-16 without a byte-order mark" in refusal("stats", file)


def test_what_is_told_to_an_upgraded_base_is_its_own():
    fresh = isa("x", "y")
    for base in "ann.kb", "bob.kb":
        shutil.copy(SAMPLES / "version-1-session.kb", base)
        session(base, told(fresh, 0.8, 0.9))
    run("convert", "ann.kb", "-o", "small.kb")
    for base in "ann.kb", "small.kb":
        session(base, told(fresh, 0.8, 0.9))
    [row] = records("ask", "ann.kb", "small.kb", "bob.kb", "-q", fresh, "--sweeps", 0)
    assert row["count"] == pytest.approx(18)


def observations(name, *days):
    rows = (f"a,isa,b,1,lab,{day}" for day in days)
    return write(name, "head,relation,tail,count,source,day", *rows)


def test_rows_of_one_source_that_cannot_be_compared_get_a_warning():
    first, second = observations("jan.csv", 1, 2), observations("feb.csv", 32, 33)
    assert "jan.csv give the source 'lab' for the same fact" in run("stats", first, second).stderr
    run("convert", first, "-o", "jan.scm")
    assert "the same fact" not in run("stats", "jan.scm", first).stderr
    observations("jan.csv", 1, 2, 3)
    assert "older copy" in run("stats", "jan.scm", first).stderr
    assert "older copy" in run("stats", first, "jan.scm").stderr


def test_a_backup_from_before_a_correction_gets_a_warning():
    session("base.kb", told(LINK, 0.2, 0.9))
    shutil.copy("base.kb", "backup.kb")
    assert run("stats", "base.kb", "backup.kb").stderr == ""
    session("base.kb", f".retract {LINK}", told(LINK, 0.8, 0.9))
    assert "older copy" in run("stats", "base.kb", "backup.kb").stderr


def cited_by_version_1(name, strength):
    """An export as the first release wrote it, which cites facts.scm without a hash of its bytes."""
    return write(name, f';@source 1 "{Path.cwd()}/./facts.scm"', f"{told(LINK, strength, 0.9)} ;@from 1")


def test_two_versions_that_version_1_cites_get_a_warning():
    files = [cited_by_version_1("before.scm", 0.2), cited_by_version_1("after.scm", 0.8)]
    assert "another version of facts.scm than before.scm, and both count" in run("stats", *files).stderr
    assert belief(original("."), *files) == (0.8, 9)


def test_version_1_is_known_by_its_statements():
    old = cited_by_version_1("old.scm", 0.8)
    run("convert", original("."), "-o", "new.kb")
    Path("facts.scm").unlink()
    assert belief(old, "new.kb") == (0.8, 9)
    assert belief("new.kb", old) == (0.8, 9)
    moved = write("moved.scm", "; line 1", told(LINK, 0.8, 0.9))
    assert belief(old, moved) == (0.8, 9)
    assert belief(moved, old) == (0.8, 9)
    assert "both count" in run("stats", old, write("edited.scm", told(LINK, 0.3, 0.9))).stderr


def test_rows_that_name_their_source_follow_their_table_in_version_1():
    base = shutil.copy(SAMPLES / "version-1-table.kb", ".")
    rows = ["a,isa,b,1,1,lab,1", "a,isa,b,1,1,lab,2", "a,isa,b,0,1,lab,3"]
    table = write("rows.csv", "head,relation,tail,strength,count,source,day", *rows)
    for files in (base, table), (table, base):
        assert belief(*files, "--relation", "isa=Inheritance") == (2 / 3, 3)
