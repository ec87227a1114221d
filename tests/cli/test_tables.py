"""Tables of any shape: declared by flags or by a program, or known as the export of a graph tool."""

import json
import shlex

import pytest
from program import records, refusal, run, write

GUESTS = ["name,age,room", "ada,34,blue", "bo,9.5,"]
GUEST_FACTS = {"age(ada, 34)": 1, "room(ada, blue)": 1, "age(bo, 9.5)": 1}


def facts(*arguments):
    rows = records("infer", *arguments, "--all", "--sweeps", 0, "--depth", 0)
    return {row["text"]: round(row["strength"], 6) for row in rows}


def facts_of(name, lines, flags=""):
    return facts(write(name, *lines), *shlex.split(flags))


@pytest.mark.parametrize(
    "lines",
    [
        GUESTS,
        ["Guests, as of May", "", *GUESTS],
        ["\ufeffname;age;room\r", "ada;34;blue\r", "bo;9,5;\r"],
        ["age\troom\tName", "34\tblue\tada", "9.5\tNA\tbo"],
        ['"","name","age","room"', '"1","ada",34,"blue"', '"2","bo",9.5,NA'],
        ["# exported", "#name age room", "ada 34 blue", "bo 9.5"],
        [*GUESTS[:2], GUESTS[0], GUESTS[2]],
    ],
)
def test_a_key_makes_a_fact_of_each_cell_however_the_table_is_saved(lines):
    assert facts_of("guests.csv", lines, "--key name") == GUEST_FACTS


@pytest.mark.parametrize(
    ("separator", "cell", "meant"),
    [
        (",", "1,250.5", "1250.5"),
        (",", "-1,250,000", "-1250000"),
        (";", "1.250,5", "1250.5"),
        (";", "1\u00a0250", "1250"),
        *((",", day, "2024-03-25") for day in ("25.03.2024", "2024/3/25", "March 25, 2024", "3/25/2024")),
        *((",", name, name) for name in ("1,250", "0,125.5", "01/03/2024", "1.2.3", "Route 66 2024")),
        *((";", name, name) for name in ("1.250", "192.168.100.200", "1,2,3")),
    ],
)
def test_numbers_and_dates_get_the_spelling_that_rules_know(separator, cell, meant):
    table = write("cells.csv", f"id{separator}value", f'a{separator}"{cell}"')
    (row,) = records("ask", table, "--key", "id", "-q", "value(a, $v)", "--sweeps", 0)
    assert row["bindings"]["$v"] == f'(Concept "{meant}")'


def test_a_rule_that_compares_an_ambiguous_date_is_refused():
    files = [
        write("guests.csv", "id,joined", "a,01/03/2024"),
        write("new.pl", "new(P) :- joined(P, D), D > '2024-02-01'."),
    ]
    assert "01/03/2024" in refusal("ask", *files, "--key", "id", "-q", "new($p)").split("error:")[1]


def test_json_objects_are_rows_whose_keys_may_differ():
    objects = [{"name": "bo", "age": 9.5}, {"room": ["blue", "red"], "name": "ada", "home": {"town": "Ely"}}]
    assert facts_of("guests.jsonl", map(json.dumps, objects), "--key name").keys() == {
        "age(bo, 9.5)",
        "room(ada, blue)",
        "room(ada, red)",
        "home.town(ada, Ely)",
    }


def test_rows_are_numbered_through_a_long_table():
    write("long.csv", "value,padding", *(f"{row},{'x' * 40}" for row in range(1, 30001)))
    rows = records("ask", "long.csv", "--key", "$0", "-q", "value($row, 30000)", "-q", "value(long_7, $v)")
    assert [row["text"] for row in rows] == ["value(long_30000, 30000)", "value(long_7, 7)"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--fact 'sold(Shop, item, day)' --strength p", {"sold(ely, tea, mon)": 0.25}),
        ("--fact 'item(Shop)'", {"tea(ely)": 1}),
        ("--fact '\"item\"(Shop)'", {"item(ely)": 1}),
        ("--fact 'item(shop, item)'", {"item(ely, tea)": 1}),
        ("--fact 'open(Shop)' --strength open", {"open(ely)": 0}),
        ("--fact 'Member(item, \"drink\")' --fact 'n($1, 7)'", {"Member(tea, drink)": 1, "n(ely, 7)": 1}),
        ("--fact 'isa(item, Shop)' --relation isa=Inheritance", {"Inheritance(tea, ely)": 1}),
        ("--key Shop --key day --strength p --missing no", {"item(ely, mon, tea)": 0.25}),
    ],
)
def test_a_pattern_says_what_a_row_means(flags, expected):
    assert facts_of("sales.csv", ["Shop,item,day,p,open", "ely,tea,mon,0.25,no"], flags) == expected


def test_numbered_columns_need_no_header():
    flags = "--fact 'road($1, $2)' --strength '$3'"
    rows = ["a b 0.5", "b c 0.25"]
    expected = {"road(a, b)": 0.5, "road(b, c)": 0.25}
    assert facts_of("roads.txt", rows, flags) == expected
    assert facts_of("roads.txt", ["% a remark", "one other chance", *rows], flags) == expected
    assert facts_of("roads.csv", ["x,y", "a,b"], "--fact 'road($1, $2)' --header yes") == {"road(a, b)": 1}


def test_a_program_declares_its_tables():
    write("guests.csv", *GUESTS)
    write("links.tsv", "Name A\tName_B\tscore", "ada\tbo\t0.5")
    program = write(
        "job.pl",
        ":- load('guests.csv', [key(name)]).",
        ":- load('links.tsv', [fact(knows('Name A', Name_B)), strength(score)]).",
        "host(P) :- knows(P, Q), age(Q, A), A < 10.",
    )
    (answer,) = records("ask", program, "-q", "host($p)")
    assert (answer["text"], answer["strength"]) == ("host(ada)", 0.5)
    assert "links.tsv:2" in run("explain", program, "-q", "host(ada)").stdout
    (age,) = records("ask", program, "guests.csv", "--key", "name", "-q", "age(ada, $a)")
    assert age["confidence"] == pytest.approx(0.9)
    assert "bad.pl:1" in refusal("stats", write("bad.pl", ":- load('guests.csv', [kye(name)])."))
    assert "folder" in refusal("stats", write("bad.pl", ":- load('../guests.csv')."))


def test_flags_spare_a_table_that_they_are_not_for():
    files = [write("guests.csv", *GUESTS), write("links.csv", "head,relation,tail", "ada,knows,bo")]
    assert facts(*files, "--key", "name") == GUEST_FACTS | {"knows(ada, bo)": 1}


ADA = {"Member(1, Person)": 1, "Member(1, Chef)": 1, "name(1, Ada)": 1, "rdfs:label(1, Ada)": 1}
EXPORTS = {
    "neo4j nodes": (["id:ID(P),name:string,x:IGNORE,:LABEL", "1,Ada,7,Person;Chef"], ADA),
    "neo4j relationships": (["a:START_ID,role,b:END_ID,:TYPE", "1,x,2,KNOWS"], {"KNOWS(1, 2)": 1}),
    "apoc": (
        ["_id,_labels,name,_start,_end,_type,since", "1,:Person:Chef,Ada,,,,", ",,,1,2,KNOWS,1999"],
        ADA | {"KNOWS(1, 2)": 1},
    ),
    "apoc json": (
        [
            '{"type":"node","id":"1","labels":["Person","Chef"],"properties":{"name":"Ada"}}',
            '{"id":"0","type":"relationship","label":"KNOWS","start":{"id":"1"},"end":{"id":"2"}}',
        ],
        ADA | {"KNOWS(1, 2)": 1},
    ),
    "kgx nodes": (["id\tcategory\tname", "1\tPerson|Chef\tAda"], ADA),
    "kgx json nodes": (['{"id": "1", "name": "Ada", "category": ["Person", "Chef"]}'], ADA),
    "kgx edges": (
        ["id\tsubject\trelation\tobject\tpredicate\tnegated", "e\ta\tRO:1\tb\tr\tTrue"],
        {"r(a, b)": 0},
    ),
    "kgx json edges": (
        [
            '{"subject": "a", "relation": "RO:1", "predicate": "r", "object": "b"}',
            '{"subject": "b", "predicate": "r", "relation": "RO:1", "object": "c", "publications": ["p"]}',
        ],
        {"r(a, b)": 1, "r(b, c)": 1},
    ),
    "sssom": (
        [
            *["#curie_map:", '#comment: "a, b, c'] * 20,
            "subject_id\tsubject_label\tpredicate_id\tobject_id\tmapping_justification\tconfidence",
            "A:1\tfern\tmatch\tB:1\tmanual\t0.8",
            "A:2\t\tmatch\tsssom:NoTermFound\tmanual\t1",
        ],
        {"match(A:1, B:1)": 0.8, "rdfs:label(A:1, fern)": 1},
    ),
    "gephi edges": (
        ["Source,Target,Type,Id,Label,Weight", "a,b,Directed,0,eats,3", "b,c,Undirected,1,,12"],
        {"eats(a, b)": 1, "edge(b, c)": 1, "edge(c, b)": 1},
    ),
    "labels": (["Id,Label", "1,Ada"], {"rdfs:label(1, Ada)": 1}),
}


@pytest.mark.parametrize(("lines", "expected"), EXPORTS.values(), ids=EXPORTS)
def test_an_export_loads_as_it_is(lines, expected):
    assert facts_of("export", lines) == expected


@pytest.mark.parametrize(
    "lines",
    [
        GUESTS,
        ["survived,class,sex,age,fare,port,deck", "0,3,male,22,7.25,S,", "0,1,female,38,71.3,C,C"],
        ["source,target,weight", "a,b,0.5"],
        ["head,relation,tail,weight", "a,r,b,12"],
        ["ada,bo,3", "bo,cy,12"],
        ["ada\tbo", "bo\tcy"],
        ["a\tb\tc\td\te\tf\tg"],
        ['{"person": "ada", "age": 34}'],
    ],
)
def test_a_refused_table_is_told_flags_that_load_it(lines):
    message = refusal("stats", write("table", *lines))
    offers = message.split("To say what a row means, pass ")[1].splitlines()[0]
    for flags in offers.split("; or for a fact in each cell, "):
        assert facts("table", *shlex.split(flags))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--key nmae", "guests.csv:1:1: there is no column 'nmae'; did you mean 'name'?"),
        ("--fact 'in(name, rooom)'", "did you mean 'room'?"),
        ("--fact 'in(name, hotel)'", "needs double quotes"),
        ("--fact 'in($1, $4)'", "$1 to $3"),
        ("--fact 'in(name'", "cannot be read"),
        ("--key room", "guests.csv:3:7: the key is missing"),
        ("--key name --strength age", "guests.csv:2:5: the strength '34' is outside"),
    ],
)
def test_a_meaning_that_does_not_fit_is_refused(flags, message):
    assert message in refusal("stats", write("guests.csv", *GUESTS), *shlex.split(flags))


@pytest.mark.parametrize("key", ["name", "$0"])
@pytest.mark.parametrize("last", ['Total,"1,143.5",', "Grand total,1143.5,2"])
def test_a_row_of_totals_is_no_case(key, last):
    cases = ["name,age,room", "ada,1134,blue", "bo,9.5,"]
    expected = facts(write("t.csv", *cases), "--key", key)
    assert facts(write("t.csv", *cases, last, ",,"), "--key", key) == expected
    assert "t.csv:4:1: this row holds the totals" in run("stats", "t.csv", "--key", key).stderr


def test_a_case_may_be_called_total():
    assert "age(Total, 100)" in facts_of("t.csv", [*GUESTS, "Total,100,red"], "--key name")


def test_beside_a_pattern_a_probability_is_the_strength_and_a_weight_may_be():
    assert facts_of("t.csv", ["a,b,Probability", "x,y,0.3"], "--fact 'dep(a, b)'") == {"dep(x, y)": 0.3}
    table = write("t.csv", "a,b,weight", "x,y,0.3")
    assert "--strength" in run("stats", table, "--fact", "dep(a, b)").stderr


def test_a_confidence_without_a_strength_gets_a_warning():
    table = write("t.csv", "subject,relation,object,confidence", "x,dep,y,0.3")
    assert "pass --strength 'confidence'" in run("stats", table).stderr
    assert facts(table, "--strength", "confidence") == {"dep(x, y)": 0.3}
    assert run("stats", table, "--strength", "confidence").stderr == ""
