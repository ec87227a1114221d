"""Sessions that a .kb file keeps: nothing that was acknowledged is ever lost."""

import contextlib
import itertools
import json
import random
import resource
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest
from program import by_atom, command, isa, node, parse, records, refusal, run, told, write

EVERY_LINK = isa("$x", "$y")


def session(*entries, **options):
    return run(
        "shell", "base.kb", "--format", "jsonl", stdin="".join(f"{entry}\n" for entry in entries), **options
    )


def start_session():
    process = subprocess.Popen(
        command("shell", "base.kb"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    send(process, ".mode jsonl")
    return process


def send(process, *entries):
    print(*entries, sep="\n", file=process.stdin, flush=True)


def stored_links():
    return by_atom(records("infer", "base.kb", "--all", "--sweeps", 0)).keys()


def random_statement(rng):
    if rng.random() < 0.2:
        return told(node(rng.randrange(6)), rng.choice([0.3, 0.4, 0.5]), 0.99)
    return told(isa(*rng.sample(range(6), 2)), rng.choice([0.3, 0.5, 0.6]), rng.choice([0.8, 0.95]))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_any_sequence_ends_as_a_fresh_run_on_what_is_left(seed):
    rng = random.Random(seed)
    left = {}
    for _ in range(4):
        left["file.scm"] = [random_statement(rng) for _ in range(3)]
        entries = [f".load {write('file.scm', *left['file.scm'])}"]
        for _ in range(14):
            step, source = rng.random(), rng.choice(["ann", "bob", "cy"])
            if step < 0.6:
                left.setdefault(source, []).append(random_statement(rng))
                entries += [f".source {source}", left[source][-1]]
            elif step < 0.7 and left.get(source := rng.choice(list(left))):
                left[source] = []
                entries.append(f".retract {source}")
            elif step < 0.8 and left.get(source):
                atom = rng.choice(left[source]).split(" (stv")[0]
                left = {
                    name: [one for one in said if not one.startswith(atom)] for name, said in left.items()
                }
                entries.append(f".retract {atom})")
            else:
                entries.append(
                    rng.choice([".infer", ".sweep", f".assume {random_statement(rng)} ? {EVERY_LINK}"])
                )
        printed = session(*entries, ".stats", f"? {EVERY_LINK}", ".sweep").stdout

        files = [write(f"left-{name}.scm", *said) for name, said in left.items()]
        [stats] = records("stats", *files)
        expected = records("ask", *files, "-q", EVERY_LINK)
        counted, *rows = itertools.dropwhile(lambda row: "nodes" not in row, parse(printed))
        assert (counted["atoms"], counted["asserted"]) == (stats["atoms"], stats["asserted"])
        assert rows[: len(expected)] == expected == records("ask", "base.kb", "-q", EVERY_LINK)
        swept = {atom: row["strength"] for atom, row in by_atom(rows[len(expected) :]).items()}
        assert swept == pytest.approx(
            {row["atom"]: row["strength"] for row in records("infer", *files)}, abs=0.04
        )


@pytest.mark.slow
def test_200_kills_lose_no_acknowledged_statement():
    rng = random.Random(1)
    fresh = (isa(f"fact {number}", "kept") for number in itertools.count())
    acknowledged = set()
    for _ in range(200):
        with start_session() as process:
            send(process, *(f"{atom}\n? {atom}" for atom in itertools.islice(fresh, 8)), ".infer")
            # Some kills fall while the file is made or opened, and the rest among the writes.
            lines = [process.stdout.readline() for _ in range(rng.randrange(4))]
            assert all(lines)
            time.sleep(rng.uniform(0, 0.006))
            process.kill()
            lines += process.stdout.readlines()
        acknowledged |= {json.loads(line)["atom"] for line in lines if line.endswith("\n")}
    assert len(acknowledged) > 200
    assert acknowledged <= stored_links()


def test_a_full_disk_keeps_the_last_good_state():
    session(isa("first", "kept"))
    room = Path("base.kb").stat().st_size + 100_000
    noise = random.Random(1).randbytes(400_000).hex()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = session(isa("second", "kept"), ".stats", isa(noise, "lost"), status=2, preexec_fn=fill_disk)
    assert "base.kb" in done.stderr
    assert stored_links() == {isa("first", "kept"), isa("second", "kept")}


def test_a_bad_statement_keeps_those_before_it_and_nothing_after():
    session(
        isa("a", "kept"),
        "(Inheritance",
        f"{node('b')} {node('lost')}",
        "(stv 9 9))",
        isa("c", "lost"),
        status=2,
    )
    assert stored_links() == {isa("a", "kept")}


def test_a_second_writer_is_refused_and_a_reader_is_not():
    with start_session() as process:
        send(process, isa("a", "b"), ".stats")
        process.stdout.readline()
        assert "in use" in refusal("shell", "base.kb")
        assert "in use" in refusal("convert", write("other.scm", isa("c", "d")), "-o", "base.kb")
        assert stored_links() == {isa("a", "b")}


def test_what_a_session_was_told_is_not_written_over():
    facts = write("facts.scm", isa("c", "d"))
    session(f".load {facts}", ".source ann", isa("a", "b"))
    for words in ["infer", facts], ["convert", facts], ["stats", facts, "--format", "table"]:
        assert "base.kb: replacing it would destroy" in refusal(*words, "-o", "base.kb")
    assert "as the source 'ann'" in refusal("shell", stdin=".export base.kb\n")
    assert stored_links() == {isa("a", "b"), isa("c", "d")}
    for _ in range(2):
        run("convert", "base.kb", "-o", "copy.kb")
    session(".retract ann")
    run("infer", facts, "-o", "base.kb")


@pytest.mark.parametrize("what", ["ann", isa("secret", "b")])
def test_a_retracted_name_is_in_no_file_while_the_session_goes_on(what):
    with start_session() as process:
        send(process, isa("a", "b"), ".source ann", isa("secret", "b"), ".stats")
        process.stdout.readline()
        # The name is packed, so the search is for its record.
        with contextlib.closing(sqlite3.connect("base.kb")) as base:
            [(record,)] = base.execute("SELECT record FROM blocks WHERE carrier = CAST('ann' AS BLOB)")
        send(process, f".retract {what}", ".stats")
        process.stdout.readline()
        assert [file.name for file in Path().iterdir() if record in file.read_bytes()] == []


@pytest.mark.slow
def test_a_base_that_packs_very_well_is_read_back():
    with Path("long.scm").open("w") as facts:
        facts.writelines(f"{node(str(number) + 'a' * 1_000_000)}\n" for number in range(400))
    run("convert", "long.scm", "-o", "base.kb")
    assert records("stats", "base.kb")[0]["nodes"] == 400


def test_a_base_keeps_its_settings():
    run("shell", "base.kb", "--k", 800, "--default-confidence", 0.5)
    [row] = parse(session(isa("a", "b"), f"? {isa('a', 'b')}").stdout)
    assert (row["confidence"], row["count"]) == (0.5, 800)
    assert "k is 800" in refusal("shell", "base.kb", "--k", 1)


def test_conclusions_are_kept_until_the_evidence_changes():
    def exported():
        return run("convert", "base.kb", "--format", "scm").stdout

    session(isa("a", "b"), isa("b", "c"), ".infer")
    assert f"{node('a')} {node('c')}" in exported()
    session(f".retract {isa('a', 'b')}")
    assert f"{node('a')} {node('c')}" not in exported()


def test_a_base_is_not_written_over_once_a_file_that_it_loaded_is_gone():
    session(f".load {write('facts.scm', isa('a', 'b'))}")
    Path("facts.scm").unlink()
    assert "as the source 'facts.scm'" in refusal("convert", write("new.scm", isa("c", "d")), "-o", "base.kb")
    assert stored_links() == {isa("a", "b")}
