"""Sessions on a pipe and on a terminal."""

import pytest
from program import ANIMALS, by_atom, isa, parse, records, run, told, write
from terminal import Terminal


def shell(*entries, **options):
    return run("shell", "--format", "jsonl", stdin="".join(f"{entry}\n" for entry in entries), **options)


def strengths(*entries):
    return [row["strength"] for row in parse(shell(*entries).stdout)]


def test_a_script_answers_as_the_command_line_does():
    script = [
        ANIMALS.read_text(),
        "? (Inheritance",
        '  (Concept "jack") (Variable "$x")) ; a comment',
        ".infer",
    ]
    expected = records("ask", ANIMALS, "-q", isa("jack", "$x")) + records("infer", ANIMALS)
    assert parse(shell(*script).stdout) == expected
    assert parse(shell("\ufeff" + "\n".join(script).replace("\n", "\r\n")).stdout) == expected


def test_a_line_of_a_name_may_look_like_a_command():
    assert strengths(told(isa("a\n.quit\n? b", "c"), 0.3), f"? {isa('$x', 'c')}") == [0.3]


def test_retracting_a_source_or_an_atom_undoes_what_came_of_it():
    ask = f"? {isa('a', 'c')}"
    entries = [told(isa("a", "b"), 1, 1), ".source rumour", told(isa("b", "c"), 1, 1), ask]
    assert strengths(*entries, ".retract rumour", ask) == [1, None]
    assert strengths(*entries, f".retract {isa('a', 'b')}", ask) == [1, None]
    assert "did you mean 'rumour'?" in shell(*entries, ".retract rumor", status=2).stderr


def test_an_assumption_leaves_the_base_as_it_was():
    ask, assume = f"? {isa('a?', 'c')}", f".assume {told(isa('a?', 'b'), 1, 1)}"
    entries = [told(isa("b", "c"), 1, 1), f"{assume} {ask}", ask, assume, ask, ask, ".assume off", ask]
    assert strengths(*entries) == [1, None, 1, 1, None]


def test_settings_hold_until_they_are_reset():
    ask = f"? {isa('jack', '$x')}"
    assert len(strengths(f".load {ANIMALS}", ".set limit 1", ask, ask, ".reset limit", ask)) == 1 + 1 + 3
    [row] = parse(shell(".set default-confidence 0.5", isa("a", "b"), f"? {isa('a', 'b')}").stdout)
    assert row["confidence"] == 0.5


def test_sweep_export_and_read():
    write("my script.txt", f'.load "{ANIMALS}"', ".sweep 40", ".export out.scm", ".quit", "not read")
    assert (
        by_atom(parse(shell(".read my script.txt").stdout)).keys()
        == by_atom(records("infer", ANIMALS)).keys()
    )
    assert records("infer", "out.scm") == records("infer", ANIMALS)
    assert "would destroy" in shell(".load out.scm", ".export out.scm", status=2).stderr


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (told(isa("a", "b"), 2), "^"),
        ("(Inheritance", "^"),
        (".lod x", "did you mean '.load'?"),
        (".load", "FILE"),
        (".load missing.scm", "missing.scm"),
        (".set sed 1", "did you mean 'seed'?"),
        (".set rules deducton", "did you mean 'deduction'?"),
        (".set k 2", "k is 1"),
        (".assume (stv 2)", "^"),
        (f".retract {isa('x', 'y')}", "nothing is said"),
        (".read self.txt", "deep"),
    ],
)
def test_a_script_stops_at_a_bad_entry_and_names_its_line(entry, message):
    write("self.txt", ".read self.txt")
    done = shell(isa("a", "b"), "", entry, status=2)
    assert done.stderr.startswith("error: <stdin>:3")
    assert message in done.stderr


def test_a_terminal_session_goes_on_after_errors_and_ctrl_c():
    with Terminal("shell") as terminal:
        terminal.prompt()
        terminal.enter("(Inheritance (stv 0.25 0.9)", prompt="...> ")
        terminal.enter('\t(Concept "café") (Concept "place"))')
        assert "error" in terminal.enter(told(isa("café", "place"), 7))
        for _ in range(2):
            terminal.enter("(Inheritance (stv 1 1)", prompt="...> ")
            terminal.type("\x03")
            terminal.prompt()
        assert "Inheritance(café, place)     0.250" in terminal.enter(f"? {isa('café', '$x')}")

        terminal.enter(f".load {ANIMALS}")
        terminal.type(".sweep 100000000\n")
        terminal.expect("Ctrl-C stops")
        terminal.type("\x03")
        assert "interrupted" in terminal.prompt()
        assert "deduction" in terminal.enter(f".explain {isa('pip', 'flyer')}")
        terminal.type("\x04")
        assert terminal.finish()[0] == 0


def test_tab_completes_and_history_outlasts_the_session():
    write("knowledge.scm", told(isa("pangolin", "mammal"), 0.75))
    with Terminal("shell") as terminal:
        terminal.prompt()
        assert terminal.enter(".lo\tknow\t") == ""
        assert "0.750" in terminal.enter('? (Inher\t(Conc\t"pan\t) (Variable "$x"))')
        terminal.type(".quit\n")
        assert terminal.finish()[0] == 0
    with Terminal("shell") as terminal:
        terminal.prompt()
        terminal.enter("\x1b[A" * 3)
        assert "0.750" in terminal.enter("\x1b[A" * 3)
