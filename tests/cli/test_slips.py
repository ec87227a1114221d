"""Input that is nearly right does what was meant, or gets a message that names the cause."""

import csv
from pathlib import Path

import pytest
from program import ANIMALS, by_atom, isa, node, records, refusal, run, told, write

FACTS = ["bob,eats,fish", "ann,eats,fish"]


def statements(*arguments):
    done = run("convert", *arguments, "--format", "jsonl")
    return done.stdout.count("\n"), done.stderr


@pytest.mark.parametrize("rows_above", [1, 2, 100])
def test_rows_above_a_header_are_never_dropped(rows_above):
    table = write("t.csv", *(f"n{row},eats,fish" for row in range(rows_above)), "head,relation,tail", "x,y,z")
    assert f"t.csv:{rows_above + 1}:1: this header has rows above it" in refusal("stats", table)


def test_a_second_header_must_name_the_same_columns():
    first = ["head,relation,tail", *FACTS]
    assert statements(write("t.csv", *first, "Subject,Predicate,Object", "x,y,z")) == (3, "")
    assert "other columns" in refusal("stats", write("t.csv", *first, "tail,relation,head", "x,y,z"))


@pytest.mark.parametrize(
    "header", ["h,r,t", "S,P,O", "Head ID,Relation Type,Tail ID", "source_id,rel,target_id"]
)
def test_a_header_is_known_by_initials_and_longer_names(header):
    count, messages = statements(write("t.csv", header, *FACTS))
    assert count == 2
    assert "taken as a header" in messages


@pytest.mark.parametrize("header", ["Name,Verb,Thing", "col1,col2,col3", "Who,Does,What"])
def test_a_header_of_unknown_names_is_refused(header):
    assert "t.csv:1:1: this looks like a header" in refusal("stats", write("t.csv", header, *FACTS))
    assert statements(write("t.csv", "head,relation,tail", header, *FACTS)) == (3, "")


def test_a_row_that_may_be_a_header_gets_a_warning():
    count, messages = statements(write("t.csv", "diner,habit,dish", *FACTS))
    assert count == 3
    assert "may be a header" in messages


def test_a_row_that_reads_as_a_comment_gets_a_warning():
    count, warning = statements(write("t.csv", "head,relation,tail", "x,y,z", "# of items,r,b"))
    assert count == 1
    assert "t.csv:3" in warning
    assert statements(write("t.csv", "head,relation,tail", "# checked", '"# of items",r,b')) == (1, "")


def test_a_relation_flag_that_does_nothing_gets_a_warning():
    files = [write("a.csv", *FACTS), write("b.csv", "pip,isa,bird")]
    assert statements(*files, "--relation", "isa=InheritanceLink") == (3, "")
    assert "'Inheritance'" in statements(*files, "--relation", "isa=Inheritence")[1]
    assert "IsA=Inheritance matches no row" in statements(*files, "--relation", "IsA=Inheritance")[1]


@pytest.mark.parametrize("assumption", ['(Predicate "rain")', told(isa("a", "b"), 1, 0)])
def test_an_assumption_must_assert_something(assumption):
    assert "give it a truth value" in refusal("infer", ANIMALS, "--assume", assumption)


def test_cog_set_tv_replaces_what_its_file_said_before():
    link = isa("a", "b")
    lines = [told(link, 0.2), *(f"(cog-set-tv! {link} (stv {value} 0.5))" for value in (0.4, 0.8)), link]
    row = by_atom(records("ask", write("set.scm", *lines), "-q", link))[link]
    assert (row["strength"], row["count"]) == pytest.approx((0.8, 1))


@pytest.mark.parametrize(
    "verb", [["infer"], ["ask", "-q", isa("pip", "$x"), "-q", isa("a,", "b")], ["check"]]
)
def test_csv_holds_the_cells_of_tsv(verb):
    for extension in ("csv", "tsv"):
        run(*verb, ANIMALS, "-o", f"out.{extension}")
    with Path("out.csv").open() as commas, Path("out.tsv").open() as tabs:
        assert list(csv.reader(commas)) == list(csv.reader(tabs, delimiter="\t"))


def test_the_shell_says_what_to_do_instead():
    run("convert", ANIMALS, "-o", "base.kb.gz")
    assert "gunzip" in refusal("shell", "base.kb.gz")
    assert "shell --k 800" in refusal("shell", stdin=".set k 800\n")
    assert "keeps the session" in run("shell", "--help").stdout


def test_an_empty_base_is_called_empty():
    assert "empty" in run("infer", write("empty.scm")).stdout


def test_equal_rows_show_their_bindings():
    facts = write("facts.scm", f"(Similarity {node('a')} {node('b')})")
    table = run("ask", facts, "-q", f"(Similarity {node('$x')} {node('$y')})").stdout
    assert "with $x = a, $y = b" in table
    assert "with $x = b, $y = a" in table


def test_an_id_that_the_base_lacks_is_no_variable():
    write("bins.csv", "item,bin", "A1,left")
    [row] = records("ask", "bins.csv", "--key", "item", "-q", "bin(C3, left)")
    assert (row["strength"], "$C3" in row["reason"]) == (None, True)


def test_a_question_may_quote_a_name_as_problog_does():
    write("hq.pl", "'head-office'(acme, 'New York').")
    assert records("ask", "hq.pl", "-q", "'head-office'($who, 'New York')")[0]["strength"] == 1
    assert "single quotes" in run("ask", "hq.pl", "-q", "head-office(acme, X).").stdout


def test_assume_and_given_each_name_the_other_where_that_was_meant():
    write("fault.pl", "0.05::fault(pump). alarm :- fault(_).")
    assert "--given" in run("ask", "fault.pl", "-q", "alarm", "--assume", "Not(fault(pump))").stderr
    assert run("ask", "fault.pl", "-q", "alarm", "--assume", "fault(valve)").stderr == ""
    assert "--assume" in refusal("ask", "fault.pl", "-q", "alarm", "--given", "fault(valve)")


@pytest.mark.parametrize(("entry", "advice"), [("quit", "write .quit"), ("up(db)?", "write ? up(db)")])
def test_the_shell_says_how_to_write_a_command_or_a_question(entry, advice):
    assert advice in refusal("shell", stdin=entry)


@pytest.mark.parametrize(
    ("clause", "message"),
    [("0.3:a.", "two colons"), ("# a note", "opens with '%'"), ("30%::a.", "30% as 0.3")],
)
def test_a_slip_in_a_program_is_named(clause, message):
    assert message in refusal("stats", write("a.pl", clause, "b."))


@pytest.mark.parametrize(
    ("clause", "message"), [("functional(hq/2).", "needs ':-'"), ("0.5::on(db-1).", "single quotes")]
)
def test_a_clause_that_may_mean_something_else_gets_a_warning(clause, message):
    assert message in run("stats", write("a.pl", clause)).stderr
    assert run("stats", write("b.pl", "pair(a - 1). pair(X-1). on('db-1').")).stderr == ""


@pytest.mark.parametrize("seen", [r"a. \+b.", "evidence(a, true). evidence(b, false).", "a. not(b)."])
@pytest.mark.parametrize("name", ["seen.pl", "seen.txt"])
def test_a_file_of_observations_may_spell_them_as_a_program_does(name, seen):
    base = write("a.pl", "0.5::a. 0.5::b.")
    rows = records("ask", base, "-q", "a", "-q", "b", "--given", write(name, "% seen", seen))
    assert [row["strength"] for row in rows] == [1, 0]
