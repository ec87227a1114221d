"""Jobs on a Dask cluster of two worker processes give what one process gives."""

import os
import random
import signal

import credence
import dask
import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import pytest
from credence import cluster

# Dask and pandas take 200 MB before any task, and a worker pauses at four fifths of its limit.
WORKER_BYTES = 600_000_000
CLINIC = """
stv(0.2, 0.9)::epidemic.
0.7::risky(asthma). 0.4::risky(gout).
0.6::frail(P) :- age(P, A), A > 60.
0.5::frail(P) :- illness(P, I), risky(I).
0.9::admit(P) :- frail(P), epidemic, \\+ vaccine(P, _).
illnesses(P, N) :- age(P, _), aggregate_all(count, illness(P, _), N).
"""
FACTS = {"fact": "relation(patient, value)", "strength": "p"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            memory_limit=WORKER_BYTES,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("workers"),
        ) as workers,
        distributed.Client(workers) as client,
    ):
        yield client


def base_of(text):
    kb = credence.KnowledgeBase()
    kb.tell(text, source="rules")
    return kb


def patients(count):
    """The rows of a patient lie far apart, and only one has a vaccine, so most parts lack that relation."""
    draw = random.Random(1)
    rows = [("p0", "vaccine", "flu", 1.0)]
    for patient in (f"p{number}" for number in range(count)):
        rows.append((patient, "age", str(draw.randrange(90)), 1.0))
        rows += [
            (patient, "illness", one, draw.random()) for one in draw.sample(["asthma", "gout", "acne"], 2)
        ]
    draw.shuffle(rows)
    return pd.DataFrame(rows, columns=["patient", "relation", "value", "p"])


def assert_same(frame, answers):
    """But for the order of the rows, and for the draws behind the intervals."""
    whole = answers.to_pandas()
    assert set(frame.columns) == set(whole.columns)
    found, expected = (each.sort_values(["query", "text"]) for each in (frame, whole))
    for column in ("query", "text", "method", *answers.names):
        assert found[column].tolist() == expected[column].tolist()
    np.testing.assert_allclose(found.strength, expected.strength, atol=1e-9)
    for column in ("low", "high"):
        np.testing.assert_allclose(found[column], expected[column], atol=0.05)


def in_one_process(text, table, *questions, **options):
    kb = base_of(text)
    kb.tell_table(table, **FACTS)
    return kb.ask(*questions, **options)


@pytest.mark.filterwarnings("ignore::credence.CredenceWarning")
def test_many_questions(client):
    kb = base_of(CLINIC)
    kb.tell_table(patients(40), **FACTS)
    questions = [f"frail(p{number})" for number in range(40)] + [
        "age(p1, A). illness(p1, I).",
        "risky($what)",
        "frail(nobody)",
    ]
    job = cluster.ask(kb, questions, given="epidemic")
    expected = kb.ask(questions, given="epidemic")
    kb.retract("rules")
    assert job.npartitions == 8
    assert expected.unanswered
    assert_same(job.compute(), expected)
    with pytest.warns(credence.CredenceWarning, match=r'"frail".* is unknown'):
        job.compute(scheduler="sync")


def test_a_table_from_parquet(client):
    table = patients(200)
    dd.from_pandas(table, npartitions=5).to_parquet("patients")
    questions = "admit($p)", "illnesses($p, $n)", "frail(p7)"
    job = cluster.ask_by_key(base_of(CLINIC), dd.read_parquet("patients"), questions, by="patient", **FACTS)
    assert_same(job.compute(), in_one_process(CLINIC, table, *questions))


def test_rules_are_learned_by_relation(client):
    kb = credence.KnowledgeBase()
    kb.load("examples/family.tsv")
    learned = cluster.learn_rules(kb, effort=0.1).compute()
    assert learned.relation.tolist() == ["grandparent", "parent", "sibling"]
    assert learned.effort.sum() == pytest.approx(0.1)
    for row in learned.itertuples():
        assert row.theory == kb.learn_rules(head=row.relation, effort=row.effort).theory
    kb.tell("".join(learned.theory), source="theory")
    assert kb.ask("grandparent(ada, eva)")[0].strength > 0.5


def test_a_table_of_three_times_the_memory_of_a_worker(client):
    parts, rows, note_bytes = 150, 3000, 4000

    def part(number):
        keys = np.arange(rows) * parts + number
        notes = [f"{key:0{note_bytes}}x" for key in keys]
        return pd.DataFrame({"patient": keys // 2, "visit": keys % 2, "note": notes})

    assert parts * part(0).memory_usage(deep=True).sum() >= 3 * WORKER_BYTES
    workers = client.run(os.getpid)
    table = dd.from_map(part, range(parts), meta=part(0)[:0])
    kb = base_of("0.5::seen(P) :- note(P, _, _).")
    job = cluster.ask_by_key(kb, table, "seen($p)", by="patient", key=["patient", "visit"], sweeps=0)
    assert job.strength.value_counts().compute().to_dict() == {0.75: parts * rows // 2}
    assert client.run(os.getpid) == workers


def test_killing_a_worker_loses_nothing(client):
    table = patients(2000)
    job = cluster.ask_by_key(base_of(CLINIC), dd.from_pandas(table, 40), "admit($p)", by="patient", **FACTS)
    running = client.persist(job)
    first = next(distributed.as_completed(distributed.futures_of(running)))
    (holder, *_) = client.who_has([first])[first.key]
    os.kill(client.run(os.getpid)[holder], signal.SIGKILL)
    assert_same(running.compute(), in_one_process(CLINIC, table, "admit($p)"))
    assert holder not in client.run(os.getpid)


def split(text, question, table=None, **options):
    """In this process, since what is checked does not depend on where the tasks run."""
    table = patients(12) if table is None else table
    with dask.config.set(scheduler="sync", **{"dataframe.shuffle.method": "tasks"}):
        parts = dd.from_pandas(table, 3)
        return cluster.ask_by_key(base_of(text), parts, question, by="patient", **FACTS | options).compute()


@pytest.mark.parametrize(
    "text",
    [
        "vip(p1). vip(ghost). 0.5::r(P) :- vip(P). 0.5::r(P) :- illness(P, gout). q(P) :- age(P, _), r(P).",
        "well(P) :- \\+ illness(P, gout). q(P) :- age(P, _), well(P).",
        "q(P) :- age(P, A), (A > 50 ; illness(P, acne)).",
        "next(gout, acne). has(I, P) :- illness(P, I). 0.5::has(J, P) :- has(I, P), next(I, J). "
        "q(P) :- has(acne, P).",
        "0.3::q(P) :- age(P, _). 0.8::cough(P) :- q(P). 0.1::cough(P) :- age(P, _). "
        "evidence(cough(P)) :- age(P, A), A > 40.",
        "0.3::q(P) :- age(P, _). 0.9::false :- q(P), \\+ illness(P, gout).",
        "0.3::a. 0.6::b :- a. 0.2::b. evidence(b). q(P) :- age(P, _), a.",
        ":- functional(illness/2). q(P) :- illness(P, gout).",
        "0.4::illness(P, _) ==> q(P). 0.9::illness(P, gout), age(P, _) ==> q(P).",
        "q(P) :- age(P, _). unasked(P, Q) :- age(P, A), age(Q, A).",
        "Inheritance(gout, ache). Inheritance(ache, ill). q(P) :- illness(P, I), Inheritance(I, ill).",
    ],
)
def test_what_keeps_to_its_key_is_answered_as_in_one_process(text):
    expected = in_one_process(text, patients(12), "q($p)")
    assert expected
    assert_same(split(text, "q($p)"), expected)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (
            "q(P) :- age(P, A), age(Q, A), P \\= Q.",
            r"rules:1.*q\(P\) :- .*joins age/2 and age/2 of different keys",
        ),
        ("q(A) :- age(_, A).", "age/2 of other keys"),
        ("q(P) :- age(P, _), \\+ vaccine(_, _).", "joins age/2 and vaccine/2"),
        ("q(P) :- age(P, A), aggregate_all(max(B), age(_, B), A).", "different keys"),
        ("q(P) :- aggregate_all(count, illness(P, _), 2), age(P, _).", "no row in the table"),
        ("kin(p1, p2). q(P) :- age(P, _). q(Q) :- q(P), kin(P, Q).", "other keys"),
        ("q(P) :- age(P, _), illness(p1, gout).", "different keys"),
        ("vip(p1). q(P) :- vip(P), \\+ vaccine(P, _).", "no row in the table"),
        ("age(ghost, 3). q(P) :- age(P, _).", "no row in the table"),
        ("q(p1).", "reads no fact of the table"),
        ("q(P) :- age(P, _).\nfalse :- vaccine(P, V), vaccine(Q, V), P \\= Q.", "rules:2.*different keys"),
        ("0.5::flu. q(P) :- age(P, _). false :- illness(P, gout), flu.", "evidence about flu/0"),
        (
            "0.5::flu :- true. q(P) :- age(P, _), flu. evidence(q(P)) :- vaccine(P, _).",
            "evidence about flu/0",
        ),
        ("0.5::q(P) :- age(P, _). evidence(q(p1)).", "parts that lack"),
        (":- functional(who/2). who(A, P) :- age(P, A). q(P) :- who(_, P).", "other keys"),
        ('(Implication (stv 0.8 0.9) (Predicate "age") (Predicate "q"))', "PLN or a learned theory"),
        ("0.8::Reliability(table, illness/2). q(P) :- illness(P, _).", "trust in its sources"),
    ],
)
def test_what_crosses_keys_is_refused_by_name(text, why):
    with pytest.raises(credence.Error, match=why):
        split(text, "q($p, $a)" if "(Implication" in text else "q($p)")


def test_other_refusals():
    rule = "0.5::q(P) :- age(P, _)."
    for options, why in [
        ({"given": "q(p1)"}, "parts that lack"),
        ({"fact": ["age(patient, value)", "known(value)"]}, "known/1"),
        ({"fact": "age(patient, $0)"}, "column of ids"),
        ({"limit": 3}, "'limit'"),
        ({"sweps": 3}, "did you mean"),
        ({"max_atoms": 1}, "budget"),
    ]:
        with pytest.raises(credence.Error, match=why):
            split(rule, "q($p)", **options)
    with pytest.raises(credence.UsageError, match="no column 'patient'"):
        split(rule, "q($p)", patients(3).rename(columns={"patient": "who"}))

    with pytest.raises(credence.UsageError, match="PLN or a learned theory"):
        split("q(P) :- Member(P, gout), Subset(gout, acne).", "q($p)", fact="Member(patient, value)")

    kb = credence.KnowledgeBase()
    kb.load("examples/family.tsv")
    theory = kb.learn_rules(effort=0.01).theory
    with pytest.raises(credence.UsageError, match="learned theory estimates grandparent/2"):
        split(theory, "grandparent($x, $y)", patients(3).assign(relation="parent"))


def test_random_programs_are_refused_or_answered_as_in_one_process():
    draw = random.Random(2)
    rows = {(f"k{draw.randrange(6)}", draw.choice("ab"), f"k{draw.randrange(6)}", 0.5) for _ in range(14)}
    table = pd.DataFrame(sorted(rows), columns=["patient", "relation", "value", "p"])

    def rule(head, relations):
        goals = [
            (draw.choice(relations), draw.choice("XXXXY"), draw.choice("YYZ"))
            for _ in range(draw.randint(1, 2))
        ]
        bound = sorted({variable for _, *variables in goals for variable in variables})
        body = [f"{name}({first}, {second})" for name, first, second in goals]
        if draw.random() < 0.3:
            body.append(f"\\+ {draw.choice('abs')}({bound[0]}, _)")
        arguments = (
            "" if head == "false" else f"({draw.choice([bound[0]] * 3 + bound)}, {draw.choice(bound)})"
        )
        return f"0.7::{head}{arguments} :- {', '.join(body)}."

    accepted = 0
    for _ in range(60):
        rules = [rule("r", "abs"), rule("q", "abr"), rule("q", "arsq"), rule("false", "abrs")]
        text = " ".join(["0.6::s(k1, k2). s(k2, k9). s(k9, k1).", *rules[: draw.randint(2, 4)]])
        try:
            frame = split(text, "q($p, $v)", table, sweeps=0)
        except credence.Error as error:
            if "cannot be split" not in str(error):
                raise
            continue
        accepted += 1
        assert_same(frame, in_one_process(text, table, "q($p, $v)", sweeps=0))
    assert 8 <= accepted <= 52
