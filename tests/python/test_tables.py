"""However a table lies in memory, it says what the same rows in a file would."""

import collections
import random
from datetime import date, datetime, timedelta
from pathlib import Path

import credence
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from credence import KnowledgeBase

NAMES = ["head", "relation", "tail", "strength", "confidence"]
Fact = collections.namedtuple("Fact", NAMES)


def random_rows(count):
    choose = random.Random(1).choice
    things = [f"{stem}{number}" for stem in ("n", "żółw ", '"<𝄞,') for number in range(60)]
    return [
        (
            choose(things),
            choose(["isa", "likes"]),
            choose(things),
            choose([0.1, 0.9, 1.0]),
            choose([0.3, 0.7]),
        )
        for _ in range(count)
    ]


def evidence(fill):
    kb = KnowledgeBase()
    fill(kb)
    return {each.atom: each.asserted for each in kb.infer(all=True, sweeps=0, depth=0) if each.asserted}


def told(*table, **columns):
    return evidence(lambda kb: kb.tell_table(*table, **columns))


@pytest.fixture(scope="module")
def frame():
    return pd.DataFrame(random_rows(20_000), columns=NAMES).drop_duplicates(NAMES[:3])


def rows_of(frame):
    return list(frame.itertuples(index=False, name=None))


def with_texts(frame, dtype):
    return frame.astype(dict.fromkeys(NAMES[:3], dtype))


FORMS = {
    "arrow": lambda frame: with_texts(frame, "string[pyarrow]"),
    "arrow in chunks": lambda frame: pd.concat([frame[5000:], frame[:5000]]),
    "objects": lambda frame: frame.astype(object)[::-1],
    "categories": lambda frame: with_texts(frame, "category"),
    "single floats": lambda frame: frame.astype({"strength": "float32", "confidence": "Float64"}),
    "other names": lambda frame: frame.set_axis(["Subject", "predicate", "OBJECT", "score", "conf"], axis=1),
    "no names": lambda frame: frame.set_axis(range(5), axis=1),
    "arrow table": lambda frame: pa.Table.from_pandas(frame, preserve_index=False),
    "lists": lambda frame: frame.to_dict("list"),
    "array": lambda frame: np.array(rows_of(frame)),
    "structured array": lambda frame: frame.to_records(index=False),
    "tuples": lambda frame: iter(rows_of(frame)),
    "named tuples": lambda frame: [Fact(*row) for row in rows_of(frame)],
    "dicts": lambda frame: frame.to_dict("records"),
}


@pytest.fixture(scope="module")
def from_file(frame, tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "facts.csv"
    frame.to_csv(path, index=False)
    return evidence(lambda kb: kb.load(path))


@pytest.mark.parametrize("form", FORMS)
def test_a_table_says_what_its_file_does(frame, from_file, form):
    assert len(from_file) == len(frame)
    assert told(FORMS[form](frame)) == from_file


def test_a_slice_gives_its_own_rows(frame):
    assert told(frame[100:103]) == told(rows_of(frame)[100:103])
    assert told(frame[:0]) == told([]) == {}


def test_a_keyword_adds_a_column():
    expected = told([("a", "r", "b", 1, 0.5), ("c", "r", "d", 1, 0.5)])
    assert told(head=["a", "c"], relation="r", tail=np.array([b"b", b"d"]), confidence=0.5) == expected
    assert told([("a", "r", "b"), ("c", "r", "d")], confidence=np.float32(0.5)) == expected
    assert list(told(head=["a"], tail=["b"], linktype="Member")) == [credence.member("a", "b")]


def test_a_keyword_may_name_a_column_of_the_table():
    sales = pd.DataFrame({"source": ["ann", "bob"], "product": [2.0, 2.5], "sure": [0.5, 0.25]})
    assert told(sales, head="source", relation="buys", tail="product", strength="sure") == {
        credence.evaluation("buys", "ann", 2.0): (0.5, 0.9),
        credence.evaluation("buys", "bob", "2.5"): (0.25, 0.9),
    }


def test_numbers_name_the_same_things_whatever_their_type():
    expected = told(head=["100000", "7"], relation="r", tail="x")
    for dtype in (np.int32, np.uint64, np.float64, ">f4", object):
        assert told(head=np.array([100000, 7], dtype), relation="r", tail="x") == expected
    large = pd.Series([2**60 + 1, None], dtype="Int64")
    assert list(told(head=large, relation=["r", None], tail=["x", pd.NA])) == [
        credence.evaluation("r", str(2**60 + 1), "x")
    ]


@pytest.mark.parametrize(
    "strengths",
    [
        [0.5, None],
        np.array([0.5, np.nan]),
        np.ma.array([0.5, 0], mask=[0, 1]),
        pd.Series([0.5, None], dtype="Float64"),
    ],
)
def test_a_missing_strength_is_true_with_a_warning(strengths):
    with pytest.warns(credence.CredenceWarning, match="table:2: a row without a strength"):
        beliefs = told(head=["a", "b"], relation="r", tail="x", strength=strengths)
    assert sorted(belief.strength for belief in beliefs.values()) == [0.5, 1]


def test_a_date_is_a_name_and_a_missing_one_is_not():
    dates = pd.to_datetime(["2020-01-31", None])
    assert list(told(head=[7, None], relation=["on", None], tail=dates)) == [
        credence.evaluation("on", 7, "2020-01-31")
    ]


def test_rows_may_name_their_own_sources():
    kb = KnowledgeBase()
    kb.tell_table([("a", "r", "b")] * 3, source=["ann", "bob", "ann"], confidence=0.5)
    assert kb.ask(credence.evaluation("r", "a", "b"))[0].count == 2


def test_a_source_names_a_column_if_there_is_one():
    kb = KnowledgeBase()
    votes = {"head": ["a", "a"], "relation": ["r", "r"], "tail": ["b", "b"], "worker": ["ann", "bob"]}
    kb.tell_table(votes, source="worker", confidence=0.5)
    assert kb.retract("ann") == 1
    assert kb.ask(credence.evaluation("r", "a", "b"))[0].count == 1


def test_rows_that_differ_in_another_column_are_separate_observations():
    kb = KnowledgeBase()
    matches = pd.DataFrame({"strength": [1, 1, 1, 0], "day": pd.date_range("2024-03-01", periods=4)})
    for _ in range(2):
        with pytest.warns(credence.CredenceWarning, match="'day'"):
            kb.tell_table(matches, head="reds", relation="beat", tail="blues", confidence=0.5)
    answer = kb.ask(credence.evaluation("beat", "reds", "blues"))[0]
    assert (answer.strength, answer.count) == (0.75, 4)


@pytest.mark.parametrize(
    "column",
    [
        pa.array,
        lambda ids: pa.chunked_array([ids]),
        lambda ids: pd.Series(ids, dtype="Int64").astype("category"),
    ],
)
def test_integers_beside_a_null_are_not_rounded(column):
    kb = KnowledgeBase()
    kb.tell_table(head="a", relation="r", tail="b", source=column([2**53, 2**53 + 1, None]))
    assert {str(2**53), str(2**53 + 1)} <= {record.source for record in kb.sources()}


def test_a_histogram_is_a_row_of_an_array():
    beliefs = told(head=["a"], relation="r", tail="x", histogram=np.array([[0, 0, 0, 1.0]]))
    assert [belief.strength for belief in beliefs.values()] == [0.875]


def test_tables_add_up_but_a_repeat_counts_once():
    kb = KnowledgeBase()
    for rows in ([("a", "r", "b")], [("a", "r", "c")], [("a", "r", "b")]):
        kb.tell_table(rows)
    assert list(kb.ask(credence.evaluation("r", "a", credence.variable("$x"))).confidence) == [0.9, 0.9]


def test_answers_that_come_back_are_no_evidence(animals):
    before = animals.stats().asserted
    with pytest.warns(credence.CredenceWarning, match="no evidence"):
        animals.tell_table(animals.infer().to_pandas())
    assert animals.stats().asserted == before


def test_the_first_bad_row_is_named_and_nothing_is_kept():
    strengths = np.full(100_000, 0.5)
    strengths[[70_000, 90_000]] = 1.5
    kb = KnowledgeBase()
    with pytest.raises(credence.InputError, match="strength '1.5'") as caught:
        kb.tell_table(head=np.arange(100_000), relation="r", tail="x", strength=strengths, source="survey")
    assert (caught.value.file, caught.value.line, kb.stats().atoms) == ("survey", 70_001, 0)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"head": ["a"], "relation": ["r"], "tail": ["b", "c"]}, "differ in length"),
        ({"head": ["a"], "colour": ["r"]}, "this one has head, colour"),
        ({"head": ["a", None], "relation": "r", "tail": "b"}, "table:2: the head is missing"),
        ({"atom": ['(Concept "a")', "(Concept"]}, "table:2"),
        ({"head": np.array(["\ud800"]), "relation": "r", "tail": "b"}, "not UTF-8"),
        ({"head": {"a", "b"}, "relation": "r", "tail": "b"}, "needs an order"),
        ([("a", "r", ["b", "c"])], "a cell holds one value"),
        ([("a", "b")], "2 without names"),
        (["pip", "ate", "cod"], "each row of a table is a tuple"),
        (Path("facts.csv"), r"load\(\) reads a file"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(credence.Error, match=message):
        KnowledgeBase().tell_table(table)


def test_a_key_or_a_pattern_says_what_a_row_means(tmp_path):
    table = {"name": ["ada", "bo"], "age": [34, None], "sure": [0.5, 1]}
    path = tmp_path / "guests.csv"
    path.write_text("name,age,sure\nada,34,0.5\nbo,,1\n")
    told, loaded, patterned = KnowledgeBase(), KnowledgeBase(), KnowledgeBase(key="name")
    told.tell_table(table, key="name", strength="sure")
    loaded.load(path, key="name", strength="sure")
    patterned.tell_table({"name": ["ada"], "years": [34]}, key=None, fact="age(name, years)", strength=0.5)
    for kb in (told, loaded, patterned):
        assert [(each.text, each.strength) for each in kb.ask("age($p, $a)")] == [("age(ada, 34)", 0.5)]
    assert (loaded.options["key"], patterned.options["key"]) == ([], ["name"])


def test_times_may_be_dates():
    kb = KnowledgeBase()
    kb.tell_table([("ann", "at", "oslo")], count=8, time=[datetime(2020, 1, 1)])
    kb.tell("at(ann, oslo)", 0, 0.5, time=date(2020, 1, 4))
    assert kb.ask("at(ann, oslo)", half_life=timedelta(days=1))[0].strength == pytest.approx(0.5)
    assert kb.ask("at(ann, oslo)", at=date(2020, 1, 3))[0].strength == 1
