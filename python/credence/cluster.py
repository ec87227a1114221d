"""Deals work out to the workers of a Dask cluster. Each job is a lazy Dask DataFrame.

Every task is a function of its inputs alone, so Dask may run it again wherever a worker is lost.
"""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, TypeAlias, Unpack

try:
    import dask
    import dask.dataframe
    import distributed
    import pandas
except ImportError as error:
    error.add_note("credence.cluster needs Dask: install credence with its extra, as credence[cluster]")
    raise

from credence import _warnings
from credence._arguments import flat, listed
from credence.answers import Answers
from credence.atoms import Atom, evaluation, link, node
from credence.errors import CredenceWarning, Error, LimitError, StoppedEarlyWarning, UsageError
from credence.knowledge_base import KnowledgeBase
from credence.options import AskOptions, BaseOptions, LearnRulesOptions, TableOptions, Texts

__all__ = ["ask", "ask_by_key", "learn_rules"]

_Options: TypeAlias = Mapping[str, Any]
_Relation: TypeAlias = tuple[str, str, tuple[bool, ...]]
"""Its link type, its predicate, and which arguments hold the key."""

# In the sample facts from which the split is checked, these stand for a key and for any other cell.
_KEY, _CELL = "<key>", "<cell>"
# A thread gets several tasks, so that the workers finish together although some questions cost more.
_TASKS_PER_THREAD = 4


def ask(
    base: KnowledgeBase, *questions: Texts, npartitions: int | None = None, **options: Unpack[AskOptions]
) -> "dask.dataframe.DataFrame":
    """As `base.ask(*questions).to_pandas()`. Each worker holds the whole base, and takes some questions."""
    texts = flat(questions)
    for_tasks = _task_options(options, refused=["draws", "report"])
    if not texts:
        raise UsageError("there is no question")
    if npartitions is not None and npartitions < 1:
        raise UsageError("npartitions must be 1 or more")
    count = min(npartitions or _TASKS_PER_THREAD * _thread_count(), len(texts))
    batches = [
        texts[start:end] for start, end in pairwise(len(texts) * at // count for at in range(count + 1))
    ]
    outlines = [_outline(batch) for batch in batches]
    meta = _meta(outlines)

    shared = dask.delayed(pickle.loads)(_sent(base))
    parts, first = [], 0
    for batch, outline in zip(batches, outlines, strict=True):
        parts.append(dask.delayed(_ask_batch)(shared, _literal(batch), first, meta, _literal(for_tasks)))
        first += len(outline.unanswered) + len(set(outline.query))
    return dask.dataframe.from_delayed(parts, meta)


def ask_by_key(
    base: KnowledgeBase, table: "dask.dataframe.DataFrame", *questions: Texts, by: str, **options: Any
) -> "dask.dataframe.DataFrame":
    """Answers the questions as if `base` had been told the whole table, which is split by the column `by`.

    The keywords are those of `ask`, with `key`, `fact`, `strength`, `time`, `missing` and `source` for what
    the rows mean. This call reads the table once, and refuses any rule or question that would cross keys.
    """
    names = [*TableOptions.__annotations__, "source"]
    meaning = {name: options.pop(name) for name in names if name in options}
    for_tasks = _task_options(options, refused=["draws", "report", "limit", "focus"])
    meaning["threads"] = for_tasks["threads"]
    if any("$0" in text for name in ("key", "fact") for text in listed((base.options | meaning)[name] or ())):
        raise UsageError("$0 numbers the rows of one partition only; give the table a column of ids")
    is_grouped = table.index.name == by and table.known_divisions
    if table.index.name == by:
        table = table.reset_index()
    if by not in table.columns:
        raise UsageError(f"the table has no column {by!r}; it has {', '.join(map(str, table.columns))}")

    texts = flat(questions)
    meta = _meta([_outline(texts)])
    relations = _survey(table, by, base.options, meaning)
    shared = pickle.loads(pickle.dumps(base))
    for _, predicate, holds_key in relations:
        if predicate:
            shared.tell(_declaration(predicate, len(holds_key)), confidence=1, source="<split>")
    sent = _sent(shared)
    for relation in relations:
        shared.tell(_sample(*relation), confidence=1, source="<split>")
    shared._open.check_split(texts, _KEY, for_tasks)

    parts = table if is_grouped else table.shuffle(by, ignore_index=True)
    task = dask.delayed(_ask_part)
    arguments = sent, _literal(meaning), _literal(texts), meta, _literal(for_tasks)
    return dask.dataframe.from_delayed([task(part, *arguments) for part in parts.to_delayed()], meta)


def learn_rules(base: KnowledgeBase, **options: Unpack[LearnRulesOptions]) -> "dask.dataframe.DataFrame":
    """Learns each relation in a task of its own, with the share of `effort` that it has in one process.

    A row is a relation. To put the theories to use, tell the base the column `theory`.
    """
    for_tasks = _task_options(options, refused=["test", "score"])
    efforts = base._open.effort_by_relation(for_tasks)
    if not efforts:
        raise UsageError("there are no facts to learn from: none relates two things, or one to a class")
    shared = dask.delayed(pickle.loads)(_sent(base))
    parts = [
        dask.delayed(_learn_relation)(shared, _literal(for_tasks | {"head": name, "effort": effort}))
        for name, effort in efforts.items()
    ]
    return dask.dataframe.from_delayed(parts, _theory_frame([]))


# On the client


def _task_options(options: _Options, refused: Iterable[str]) -> dict[str, Any]:
    """Dask runs a task on each core, so by default each takes one thread."""
    for name in ["progress", *refused]:
        if options.get(name) is not None:
            raise UsageError(f"the option {name!r} is about a whole run, so a cluster does not take it")
    # An iterator would be used up by the first task.
    kept = {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}
    return {"threads": 1} | kept


def _thread_count() -> int:
    try:
        return max(sum(distributed.get_client().nthreads().values()), 1)
    except ValueError:  # without a client, Dask uses this machine's threads
        return int(dask.system.CPU_COUNT)


def _literal(value: object) -> Any:
    """Dask sends this once, and does not search it for the names of tasks."""
    return dask.delayed(value, traverse=False)


def _sent(base: KnowledgeBase) -> Any:
    """The base as it is now, whatever it is told before the job runs."""
    return _literal(pickle.dumps(base))


def _outline(questions: list[str]) -> Answers:
    """An empty base shows how many questions the texts hold, their variables, and any slip of syntax."""
    with _warnings.collecting():
        return KnowledgeBase().ask(questions, sweeps=0)


def _meta(outlines: list[Answers]) -> "pandas.DataFrame":
    """The columns of the result, with their types."""
    variables = sorted({name for outline in outlines for name in outline.names})
    columns = outlines[0].columns()
    names = ["query", "atom", *variables, *(name for name in list(columns)[2:] if name not in variables)]
    kinds = {name: getattr(columns.get(name), "dtype", object) for name in names}
    return pandas.DataFrame(
        {name: pandas.Series(dtype="string" if kind == object else kind) for name, kind in kinds.items()}  # noqa: E721
    )


def _survey(table: Any, by: str, options: BaseOptions, meaning: _Options) -> list[_Relation]:
    """The relations of the whole table. A cell may name one, so no sample of the rows would do."""
    task = dask.delayed(_relations_of)
    arguments = by, _literal(options), _literal(meaning)
    found = dask.compute(*(task(part, number, *arguments) for number, part in enumerate(table.to_delayed())))
    relations = sorted(set().union(*found))
    if not relations:
        raise UsageError("the table states no fact")
    for kind, predicate, holds_key in relations:
        if not any(holds_key):
            raise UsageError(
                f"the table cannot be split by {by!r}: its facts of {predicate or kind}/{len(holds_key)} do "
                "not all have that column as the same argument; tell the base those that are about no key"
            )
    return relations


def _declaration(predicate: str, arity: int) -> Atom:
    """A part may have no fact of a predicate, and a rule that calls it is then no slip."""
    return link("Directive", evaluation("dynamic", evaluation("/", predicate, node("Number", arity))))


def _sample(kind: str, predicate: str, holds_key: Iterable[bool]) -> Atom:
    cells = [_KEY if is_key else _CELL for is_key in holds_key]
    return evaluation(predicate, *cells) if predicate else link(kind, *cells)


# On the workers


@contextmanager
def _reporting() -> Iterator[None]:
    """Sends warnings to the client. Results that a budget cut short must not pass for whole in a table."""
    with _warnings.collecting() as found:
        yield
    for warning in found:
        if isinstance(warning, StoppedEarlyWarning):
            raise LimitError(str(warning))
        distributed.warn(warning)


def _answer_frame(answers: Answers, meta: "pandas.DataFrame") -> "pandas.DataFrame":
    columns = answers.columns()
    return pandas.DataFrame(
        {
            name: pandas.array(columns.get(name, [""] * len(answers)), kind)
            for name, kind in meta.dtypes.items()
        }
    )


def _ask_batch(
    base: KnowledgeBase, questions: list[str], first: int, meta: "pandas.DataFrame", options: _Options
) -> "pandas.DataFrame":
    with _reporting():
        answers = base.ask(questions, **options)
    if unknown := answers.unanswered:
        others = f" (and {len(unknown) - 1:,} more in its partition)" if unknown[1:] else ""
        distributed.warn(CredenceWarning(f"{unknown[0].atom} is unknown{others}: {unknown[0].reason}"))
    frame = _answer_frame(answers, meta)
    frame["query"] += first
    return frame


def _relations_of(
    part: "pandas.DataFrame", number: int, by: str, options: BaseOptions, meaning: _Options
) -> set[_Relation]:
    if len(part) == 0:
        return set()
    base = KnowledgeBase(**options)
    try:
        with _warnings.collecting():  # they come again when the rows are told in earnest
            base.tell_table(part.assign(**{by: _KEY}), **meaning)
    except Error as error:
        error.add_note(f"The rows are counted within partition {number} of the table.")
        raise
    return {(kind, predicate, tuple(keys)) for kind, predicate, keys in base._open.table_relations(_KEY)}


def _ask_part(
    part: "pandas.DataFrame",
    shared: bytes,
    meaning: _Options,
    questions: list[str],
    meta: "pandas.DataFrame",
    options: _Options,
) -> "pandas.DataFrame":
    if len(part) == 0:
        return meta
    # A base never gives back the memory of its atoms, so each part gets a new one.
    base = pickle.loads(shared)
    with _reporting():
        base.tell_table(part, **meaning)
        return _answer_frame(base.ask(questions, **options), meta)


def _theory_frame(rows: list[tuple[str, float, int, str]]) -> "pandas.DataFrame":
    kinds = {"relation": "string", "effort": "float64", "clauses": "int64", "theory": "string"}
    return pandas.DataFrame(rows, columns=list(kinds)).astype(kinds)


def _learn_relation(base: KnowledgeBase, options: _Options) -> "pandas.DataFrame":
    with _reporting():
        learned = base.learn_rules(**options)
    return _theory_frame([(options["head"], options["effort"], len(learned.clauses), learned.theory)])
