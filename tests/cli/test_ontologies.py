"""OBO and RDF/XML, what the axioms of RDFS and OWL entail, and the names that people can read."""

import itertools
import random
import re
from pathlib import Path

import pytest
from program import ROOT, parse, records, refusal, run, write

SAMPLES = ROOT / "tests/io/samples"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
PREFIXES = [
    "@prefix : <http://example.org/> .",
    f"@prefix rdf: <{RDF}> .",
    "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
    "@prefix owl: <http://www.w3.org/2002/07/owl#> .",
]


def turtle(*lines):
    return write("graph.ttl", *PREFIXES, *lines)


def texts(*arguments):
    rows = records(*arguments, "--sweeps", 0)
    return {re.sub(r"http://[\w./-]+[/#]", "", row["text"]) for row in rows if row["strength"]}


def answers(file, question):
    return texts("ask", file, "-q", question)


def xml(body, doctype=""):
    return write("graph.rdf", f'{doctype}<rdf:RDF xmlns:rdf="{RDF}" xmlns="x:">', body, "</rdf:RDF>")


def test_rdf_xml_says_what_the_same_turtle_does():
    same = turtle(
        ":pip a :Penguin ; :nickname 'P' ; rdfs:label 'Pépin'@fr ; :weighs 4.5 ; :eats :krill ;",
        "  :nest [ :near _:rock ] ; :route ( :bay [ a :Floe ] ) ; :chicks [ a rdf:Bag ; rdf:_1 'one' ] ;",
        "  :note 'a <b>bold</b> bird'^^rdf:XMLLiteral . :eats rdfs:domain :Animal .",
        "<http://example.org/#claim> a rdf:Statement ;",
        "  rdf:subject :pip ; rdf:predicate :eats ; rdf:object :krill .",
    )

    def statements(file):
        return sorted(re.sub(r"_:[\w-]+", "_", row["atom"]) for row in records("convert", file))

    text = (SAMPLES / "birds.rdf").read_text(encoding="utf-8")
    Path("wide.owl").write_text(text.replace('"1.0"', '"1.0" encoding="UTF-16"'), encoding="utf-16")
    Path("latin.xml").write_text(text.replace('"1.0"', '"1.0" encoding="ISO-8859-1"'), encoding="latin-1")
    Path("turtle.owl").write_bytes(Path(same).read_bytes())
    for file in (SAMPLES / "birds.rdf", "wide.owl", "latin.xml", "turtle.owl"):
        assert statements(file) == statements(same)


def test_xml_reads_nothing_outside_and_expands_within_bounds():
    use = "<rdf:Description rdf:about='x:a'><p>&e9;</p></rdf:Description>"
    write("other.txt", "unseen")
    said = refusal("stats", xml(use, '<!DOCTYPE r [<!ENTITY e9 SYSTEM "other.txt">]>'))
    assert "graph.rdf:2" in said
    assert "no outside entity" in said
    write("other.dtd", '<!ENTITY e9 "unseen">')
    assert "no outside entity" in refusal("stats", xml(use, '<!DOCTYPE r SYSTEM "other.dtd">'))
    tenfold = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(9))
    assert "past the limit" in refusal("stats", xml(use, f'<!DOCTYPE r [<!ENTITY e0 "ha ha">{tenfold}]>'))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.rdf", f'<rdf:RDF xmlns:rdf="{RDF}">\n<rdf:Description>', "cut off"),
        (
            "a.rdf",
            f'<rdf:RDF xmlns:rdf="{RDF}">\n<rdf:Seq>x</rdf:Seq></rdf:RDF>',
            "a.rdf:2:10: this is not valid RDF",
        ),
        ("a.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML"),
        ("a.owl", "Prefix(:=<x:>)", "syntax of OWL"),
        ("a.xml", '<?xml version="1.0"?><html/>', "no RDF"),
        ("a.obo", "[Term]\nname: oak", "a.obo:1:1: this stanza has no id"),
        ("a.obo", "[Term]\nid: a\nis_a", "a.obo:3:1: this is not valid OBO"),
        ("a.obo", '[Term]\nid: a\ndef: "open', "a.obo:3:1: a closing quote"),
    ],
)
def test_a_bad_ontology_is_refused_at_its_line(name, text, message):
    assert message in refusal("stats", write(name, text))


def test_obo_gives_classes_relations_and_instances():
    found = texts("infer", SAMPLES / "birds.obo", "--all")
    assert found >= {
        "Inheritance(B:2, B:1)",
        "label(B:2, penguin)",
        'def(B:1, "An animal with \\"feathers\\".")',
        "synonym(B:2, Pinguin)",
        "near(B:2, B:3)",
        "Member(pip, B:1)",
        "weighs(pip, 4.5)",
    }


def test_a_relation_among_obo_terms_is_transitive_but_has_no_inverse():
    stanzas = [f"[{{kind}}]\nid: {a}\nrelationship: part_of {b}" for a, b in ("ab", "bc")]
    typedef = "[Typedef]\nid: part_of\nis_transitive: true\ninverse_of: has_part"
    for kind, inverses in (("Term", 0), ("Instance", 3)):
        file = write("parts.obo", *(stanza.format(kind=kind) for stanza in stanzas), typedef)
        assert len(answers(file, "part_of($x, $y)")) == 3
        assert len(answers(file, "has_part($x, $y)")) == inverses


def closure(triples):
    """The rules of OWL 2 RL, applied naively."""
    while True:
        new = set()
        for (s, p, o), (x, q, y) in itertools.product(triples, repeat=2):
            same, inverse = q == s, q == o
            if same and p in ("rdfs:subPropertyOf", "owl:equivalentProperty"):
                new.add((x, o, y))
            if inverse and p == "owl:equivalentProperty":
                new.add((x, s, y))
            if p == "owl:inverseOf" and (same or inverse):
                new.add((y, o if same else s, x))
            if same and p in ("rdfs:domain", "rdfs:range"):
                new.add((x if p == "rdfs:domain" else y, "a", o))
            if same and o == "owl:SymmetricProperty":
                new.add((y, q, x))
            if p == q and o == x and (p, "a", "owl:TransitiveProperty") in triples:
                new.add((s, p, y))
            if q == "a" and y == s and p in ("rdfs:subClassOf", "owl:equivalentClass"):
                new.add((x, "a", o))
            if q == "a" and y == o and p == "owl:equivalentClass":
                new.add((x, "a", s))
        if new <= triples:
            return triples
        triples = triples | new


@pytest.mark.parametrize("seed", range(12))
def test_entailment_agrees_with_the_rules_of_owl(seed):
    draw = random.Random(seed)
    things, properties, classes = ([f":{stem}{at}" for at in range(4)] for stem in "npC")
    shapes = [
        *[(things, properties, things)] * 5,
        *[(properties, ["rdfs:subPropertyOf", "owl:equivalentProperty", "owl:inverseOf"], properties)] * 2,
        *[(properties, ["rdfs:domain", "rdfs:range"], classes)] * 2,
        (properties, ["a"], ["owl:SymmetricProperty", "owl:TransitiveProperty"]),
        *[(classes, ["rdfs:subClassOf", "owl:equivalentClass"], classes)] * 2,
    ]
    triples = {tuple(map(draw.choice, shape)) for shape in shapes}
    expected = {
        f"Member({s[1:]}, {o[1:]})" if p == "a" else f"{p[1:]}({s[1:]}, {o[1:]})"
        for s, p, o in closure(triples)
        if s in things
    }
    found = texts("infer", turtle(*(" ".join(triple) + " ." for triple in sorted(triples))), "--all")
    assert {text for text in found if re.fullmatch(r"\w+\(n\d, \w+\)", text)} == expected


def test_entailment_is_cited_and_can_be_turned_off():
    file = turtle(":ada :captainOf :tern .", ":captainOf rdfs:subPropertyOf :crewOf .")
    assert "graph.ttl:6" in run("explain", file, "-q", "crewOf(ada, tern)").stdout
    assert len(records("convert", file, "--entailment", "none")) == 2


def test_two_values_of_a_functional_property_are_the_same_thing():
    file = turtle(":mother a owl:FunctionalProperty .", ":ada :mother :ann, :annie .")
    assert answers(file, "sameAs(ann, $x)") == {"sameAs(ann, annie)"}
    run("check", file)


@pytest.mark.parametrize(
    ("sound", "breach"),
    [
        (
            ":Cat owl:disjointWith :Dog . :Pug rdfs:subClassOf :Dog . :tom a :Cat . :rex a :Pug .",
            ":tom a :Pug .",
        ),
        (":Cat owl:disjointWith :Dog . :barks rdfs:domain :Dog . :tom a :Cat .", ":tom :barks :loudly ."),
        (":Cat owl:disjointWith :Dog . :Pug rdfs:subClassOf :Dog .", ":Pug rdfs:subClassOf :Cat ."),
        (":Cat owl:disjointWith :Dog . :Dog owl:disjointWith :Cat .", ":Odd rdfs:subClassOf :Cat, :Dog ."),
        (":Cat owl:disjointWith :Dog .", ":Dog rdfs:subClassOf :Cat ."),
        ("[] a owl:AllDisjointClasses ; owl:members (:Cat :Dog :Hen) . :tom a :Cat .", ":tom a :Hen ."),
        (":loves owl:propertyDisjointWith :hates . :a :loves :b . :b :hates :a .", ":a :hates :b ."),
        (":age a owl:FunctionalProperty . :ada :age 34 .", ":ada :age 35 ."),
        (":town a owl:FunctionalProperty, owl:DatatypeProperty . :ada :town 'Ely' .", ":ada :town 'Rye' ."),
        (":mother a owl:FunctionalProperty . :ada :mother :ann, :bea .", ":bea owl:differentFrom :ann ."),
    ],
)
def test_check_finds_a_breach(sound, breach):
    run("check", turtle(sound))
    conflicts = [
        row for row in records("check", turtle(sound, breach), status=1) if row["kind"] == "conflict"
    ]
    assert len(conflicts) == 1
    assert "at graph.ttl:" in run("check", "graph.ttl", status=1).stdout


NAMED = [
    ":Q1 rdfs:label 'chêne'@fr, 'cork oak'@en ; rdfs:subClassOf :Q2 ; :P1 :Q3 ; :nickname 'Q1' .",
    ":Q2 rdfs:label 'tree' . :P1 rdfs:label 'grows in' .",
    ":Q3 rdfs:label 'Georgia' . <http://other.org/Q3> rdfs:label 'Georgia' .",
]


@pytest.mark.parametrize("name", ["cork oak", '"chêne"', "Q1", ":Q1", "<http://example.org/Q1>"])
def test_a_question_takes_a_label_a_last_part_or_a_prefix(name):
    run("convert", turtle(*NAMED), "-o", "base.pb")
    run("shell", "base.kb", stdin=".load graph.ttl\n.set default-confidence 0.5")
    for file in ("graph.ttl", "base.pb", "base.kb"):
        assert answers(file, f"Inheritance({name}, tree)") == {"Inheritance(Q1, Q2)"}
        assert answers(file, f"grows in({name}, :Q3)") == {"P1(Q1, Q3)"}


def test_names_follow_each_change():
    turtle(*NAMED)
    link = "<http://new.org/Q9> rdfs:subClassOf :Q2 ."
    write("link.ttl", *PREFIXES, link)
    write("more.ttl", *PREFIXES, "<http://new.org/Q9> rdfs:label 'elm' .")
    turns = [".load link.ttl", ".load more.ttl", ".retract more.ttl", ".load more.ttl"]
    script = ".load graph.ttl\n" + "".join(f"{turn}\n? Inheritance(elm, tree)\n" for turn in turns)
    said = [line for line in run("shell", stdin=script).stdout.splitlines() if line.startswith("Inheritance")]
    assert ["unknown" in line for line in said] == [True, False, True, False]


def test_a_label_stays_itself_where_the_base_has_it_so():
    assert answers(turtle(*NAMED), "rdfs:label($x, tree)") == {"label(Q2, tree)"}
    assert answers("graph.ttl", '(Inheritance (Variable "$x") (Concept "tree"))') == set()


@pytest.mark.parametrize("name", ["Georgia", "Q3"])
def test_an_ambiguous_name_lists_its_candidates(name):
    said = refusal("ask", turtle(*NAMED), "-q", f"P1($x, {name})")
    assert f"'{name}' is ambiguous" in said
    assert said.endswith("http://example.org/Q3\n  http://other.org/Q3\n")


def test_people_are_shown_labels_and_programs_ids():
    files = [
        write("links.csv", "head,relation,tail", "n1,eats,n2"),
        write("names.csv", "id,label", "n1,red fox"),
    ]
    shown = 'eats("red fox", n2)'
    question = ["-q", "eats($x, n2)"]
    assert shown in run("ask", *files, *question, "--report", "page.html").stdout
    assert shown in run("explain", *files, *question).stdout
    assert shown.replace('"', '\\"') in Path("page.html").read_text(encoding="utf-8")
    assert texts("ask", *files, "-q", shown) == {"eats(n1, n2)"}
    script = f".load {' '.join(files)}\n.retract names.csv\n.mode jsonl\n? {shown}"
    assert parse(run("shell", stdin=script).stdout)[0]["strength"] is None
