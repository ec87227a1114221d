"""Each verb gives what the command of its name does."""

import gc
import pickle
import typing
from pathlib import Path

import credence
import pytest
from credence import KnowledgeBase, evaluation, inheritance, link, options, predicate, variable

PIP = inheritance("pip", variable("$x"))


def loaded(path, **base_options):
    kb = KnowledgeBase(**base_options)
    kb.load(path)
    return kb


def test_infer_obeys_the_same_options(program):
    answers = loaded("examples/animals.scm", k=2).infer(
        seed=7, sweeps=5e1, min_confidence=0.5, all=True, bins=4
    )
    flags = "--k 2 --seed 7 --sweeps 50 --min-confidence 0.5 --all --bins 4"
    assert answers.records == program("infer", "examples/animals.scm", *flags.split())
    assert (answers.summary.sweeps, answers.summary.stop) == (50, "complete")


def test_ask_takes_texts_lists_and_files(animals, program):
    jack = inheritance("jack", variable("$y"))
    Path("more.scm").write_text(jack)
    expected = program("ask", "examples/animals.scm", "-q", PIP, "-q", jack, "--new")
    assert {record["query"] for record in expected} == {0, 1}
    assert animals.ask(PIP, jack, new=True).records == expected
    assert animals.ask([PIP, jack], new=True).records == expected
    assert animals.ask(PIP, queries=Path("more.scm"), new=True).records == expected


def test_an_assumption_holds_for_one_run(animals):
    question = inheritance("tux", "bird")
    assumed = '(Inheritance (stv 1 0.9) (Concept "tux") (Concept "penguin"))'
    assert animals.ask(question, assume=assumed)[0].strength == 1
    answers = animals.ask(question)
    assert [each.atom for each in answers.unanswered] == [question]
    with pytest.raises(IndexError, match="tux.*is unknown"):
        answers[0]


def test_explain_check_stats_and_rules(animals, program):
    explanation = animals.explain(inheritance("pip", "flyer"))
    assert explanation.records == program(
        "explain", "examples/animals.scm", "-q", inheritance("pip", "flyer")
    )
    assert explanation.atoms[explanation.answers[0].id].derivations[0].rule == "deduction"
    report = loaded("examples/survey.scm").check()
    assert report.conflicts + report.surprises == program("check", "examples/survey.scm") != []
    assert [animals.stats()] == program("stats", "examples/animals.scm")
    assert animals.rules() == program("rules")


def test_the_learners(program):
    losses = "examples/learning/diagnosis-losses.tsv"
    food, diagnosis, strings = (
        f"examples/learning/{name}" for name in ("food.scm", "diagnosis.scm", "palindromes.txt")
    )
    concept = loaded(food).learn_concept(["apple", "orange"], no="leek", ask=["pear"])
    assert concept.records == program(
        "learn", "concept", food, "--yes=apple,orange", "--no=leek", "--ask=pear"
    )
    fever = link("Evaluation", predicate("fever"), "ann")
    causes = loaded(diagnosis).learn_causes(fever, losses=losses)
    assert causes.records == program("learn", "causes", diagnosis, "-q", fever, "--losses", losses)
    assert len(causes.decisions) == 1
    grammar = KnowledgeBase.learn_grammar(Path(strings).read_text().splitlines())
    assert grammar.records == program("learn", "grammar", strings)
    assert KnowledgeBase.learn_sequence("011" * 9).records == program(
        "learn", "sequence", "-", stdin="011" * 9
    )


def test_a_sequence_is_numbers_unless_it_is_said_to_be_bytes():
    assert KnowledgeBase.learn_sequence(range(3, 40, 3)).predictions[0].item == "42"
    assert KnowledgeBase.learn_sequence("1 2 3 4 5 6 7 8", bytes=True).predictions[0].item == " "


def test_losses_as_rows_decide():
    bets = [("zero", "0", 0), ("zero", "1", 1), ("one", "0", 1), ("one", "1", 0)]
    assert KnowledgeBase.learn_sequence(b"01" * 20, losses=bets).decisions[0].action == "zero"


def test_a_theory_is_adopted_in_place_of_the_last(program):
    kb = loaded("examples/family.tsv")
    learned = kb.learn_rules()
    assert learned.clauses
    assert learned.records == program("learn", "rules", "examples/family.tsv")
    statements = kb.adopt(learned)
    kb.adopt(learned)
    assert {source.source: source.statements for source in kb.sources()}["theory"] == statements > 0


def test_telling_and_retracting():
    kb = KnowledgeBase(default_confidence=0.5)
    likes = evaluation("likes", 'a "quoted" \\ name\n', "żółw")
    assert kb.tell(likes, 0.25, source="ann") == 1
    assert kb.ask(likes)[0].asserted == (0.25, 0.5)
    kb.tell(likes, 0.75, 0.5, source="bob")
    answer = kb.ask(evaluation("likes", variable("$x"), "żółw"))[0]
    assert (answer.strength, answer.count, answer.names) == (0.5, 2, {"$x": 'a "quoted" \\ name\n'})
    assert kb.ask(evaluation("likes", answer.bindings["$x"], "żółw"))[0].atom == answer.atom
    assert kb.retract("ann") == 1
    assert kb.ask(likes)[0].strength == 0.75
    assert kb.retract_atoms(likes) == 1
    assert not kb.ask(likes)


def test_an_open_file_holds_each_change_and_is_free_after_closing(program):
    with KnowledgeBase.open("zoo.kb", k=3) as kb:
        kb.tell_table([("pip", "eats", "krill")])
        answers = kb.ask(evaluation("eats", "pip", variable("$x")))
        with pytest.raises(credence.Error):
            KnowledgeBase.open("zoo.kb")
    with pytest.raises(credence.UsageError, match="closed"):
        kb.stats()
    again = KnowledgeBase.open(Path("zoo.kb"))
    assert (again.options["k"], again.stats().asserted) == (3, 1)
    del kb, again
    gc.collect()
    assert answers[0].names == {"$x": "krill"}


def test_saving_and_writing(animals, program):
    answers = animals.infer()
    animals.keep(answers)
    animals.save("base.pb")
    assert program("infer", "base.pb") == answers.records
    answers.write("answers.tsv")
    assert Path("answers.tsv").read_text() == answers.text("tsv")
    assert animals.sweep().records == answers.records


def test_an_error_carries_its_place_and_changes_nothing(animals):
    Path("bad.scm").write_text('(Concept "a")\n\n(Concept "b" (stv 2 1))\n')
    before = animals.stats()
    with pytest.raises(credence.InputError, match="bad.scm:3") as caught:
        animals.load("bad.scm")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.file, error.line, error.column) == ("bad.scm", 3, 19)
        assert error.message == "the strength '2' is outside [0, 1]"
    assert animals.stats() == before
    with pytest.raises(OSError, match="absent"):
        animals.load("absent\udcff.scm")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"min_confidenc": 1}, "did you mean 'min_confidence'"),
        ({"k": 2}, r"give it to KnowledgeBase\(\)"),
        ({"new": True}, r"infer\(\) takes no option 'new'"),
        ({"sweeps": -1}, "whole number"),
        ({"sweeps": 1.5}, "whole number"),
        ({"draws": -1}, "whole number"),
        ({"decay": float("nan")}, "must be a number"),
        ({"dynamics": "gibs"}, "did you mean 'gibbs'"),
    ],
)
def test_a_bad_option_is_named(animals, given, message):
    with pytest.raises(credence.UsageError, match=message):
        animals.infer(**given)


def test_warnings_point_at_the_file_and_at_the_caller(animals):
    Path("odd.csv").write_text("head,relation,tail,strenght\na,b,c,1\n")
    with pytest.warns(credence.CredenceWarning, match="did you mean 'strength'") as caught:
        animals.load("odd.csv")
    assert (caught[0].message.file, caught[0].message.line, caught[0].filename) == ("odd.csv", 1, __file__)
    with pytest.warns(credence.StoppedEarlyWarning, match="budget") as caught:
        assert animals.infer(max_atoms=1).summary.stop == "atom-budget"
    assert caught[-1].filename == __file__


def test_a_relation_that_no_row_matched_is_named_once():
    kb = KnowledgeBase(relation={"isa": "Inheritance", "Like": "Similarity"})
    kb.tell_table([("a", "like", "b")])
    kb.tell_table([("a", "isa", "b")])
    with pytest.warns(credence.CredenceWarning, match="'Like'") as caught:
        kb.infer()
    assert len(caught) == 1
    kb.infer()


def test_the_types_of_the_keywords_are_those_of_the_table():
    typed = {}
    for each in filter(typing.is_typeddict, vars(options).values()):
        typed |= typing.get_type_hints(each)
    table = {keyword: kind for keyword, kind, _, _ in credence._core.describe_keywords()}
    assert typed.keys() - {"progress", "draws"} == table.keys(), "see python/credence/options.py"
    for keyword, kind in table.items():
        assert {"bool": bool, "int": int, "float": float}.get(kind, str) in typing.get_args(typed[keyword])
