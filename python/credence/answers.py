"""The answers of a run: a sequence of rows, and also columns for those who take them by the million."""

import operator
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from credence import _core, _html
from credence._copied_answers import CopiedAnswers
from credence.atoms import Atom
from credence.results import Inferred, Record
from credence.rows import Answer, Belief, Interval, Unanswered

if TYPE_CHECKING:
    import arviz
    import pandas


class Answers(Inferred):
    """By query, and then strongest first. A column is made when it is first read, and is read-only."""

    def __init__(self, result: _core.Result, copied: CopiedAnswers | None = None) -> None:
        super().__init__(result)
        self._answers = result.answers() if copied is None else copied

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self._result, CopiedAnswers(self._answers))

    def __len__(self) -> int:
        return len(self._answers)

    def __iter__(self) -> Iterator[Answer]:
        return map(self._row, range(len(self)))

    @overload
    def __getitem__(self, index: SupportsIndex) -> Answer: ...
    @overload
    def __getitem__(self, index: slice) -> list[Answer]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Answer | list[Answer]:
        rows = range(len(self._answers))
        if isinstance(index, slice):
            return [self._row(row) for row in rows[index]]
        if not -len(rows) <= operator.index(index) < len(rows):
            why = "".join(f"; {each.atom} is unknown: {each.reason}" for each in self.unanswered[:1])
            raise IndexError(f"there is no answer {index} among {len(rows)}{why}")
        return self._row(rows[index])

    def _row(self, row: int) -> Answer:
        (
            query,
            atom,
            bound,
            strength,
            confidence,
            count,
            interval,
            primary,
            latest,
            told,
            text,
            method,
            error,
        ) = self._answers.row(row)
        bindings, names = {}, {}
        for variable, value, name in bound:
            bindings[variable], names[variable] = Atom(value), name
        return Answer(
            query,
            Atom(atom),
            bindings,
            names,
            strength,
            confidence,
            count,
            Interval(*interval),
            np.frombuffer(primary, np.float32),
            np.frombuffer(latest, np.float32),
            Belief(*told) if told else None,
            text,
            method,
            error,
        )

    @cached_property
    def unanswered(self) -> list[Unanswered]:
        """The questions that have no answer, and why."""
        return [Unanswered(*each) for each in self._answers.unanswered()]

    @property
    def decisions(self) -> list[Record]:
        """For a question with `losses`."""
        return [record for record in self.records if record.get("kind") == "decision"]

    @cached_property
    def _numbers(self) -> dict[str, NDArray[Any]]:
        return self._answers.numbers()

    @property
    def query(self) -> NDArray[np.int64]:
        return self._numbers["query"]

    @cached_property
    def atom(self) -> list[str]:
        return self._answers.atoms()

    @cached_property
    def texts(self) -> list[str]:
        """The atoms in the short form. `text()` is the whole result, as for any other."""
        return self._answers.texts()

    @cached_property
    def bindings(self) -> dict[str, list[str]]:
        """A column of Atomese for each variable. A cell is empty where its question lacks the variable."""
        return self._answers.bindings(False)

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """As `bindings`, but a node is its bare name, as a table gave it."""
        return self._answers.bindings(True)

    @property
    def strength(self) -> NDArray[np.float64]:
        return self._numbers["strength"]

    @property
    def confidence(self) -> NDArray[np.float64]:
        return self._numbers["confidence"]

    @property
    def count(self) -> NDArray[np.float64]:
        return self._numbers["count"]

    @cached_property
    def method(self) -> NDArray[np.object_]:
        """Each is "asserted", "exact", "sampled", "bound" or "estimated"."""
        names: NDArray[np.object_] = np.array(_core.methods, dtype=object)[self._numbers["method"]]
        names.flags.writeable = False
        return names

    @property
    def error(self) -> NDArray[np.float64]:
        return self._numbers["error"]

    @property
    def interval(self) -> NDArray[np.float64]:
        """By answer: the low and the high end."""
        return np.column_stack([self._numbers["low"], self._numbers["high"]])

    @property
    def histogram(self) -> NDArray[np.float32]:
        """By answer and bin."""
        return self._numbers["histogram"]

    @property
    def instantaneous(self) -> NDArray[np.float32]:
        return self._numbers["instantaneous"]

    @property
    def draws(self) -> NDArray[np.float32]:
        """By answer, chain and draw, for a run with the option `draws`."""
        return self._answers.draws()

    def columns(self) -> dict[str, Any]:
        """Those of `--format tsv` but for the histograms, with the bare names of the variables' values."""
        numbers = {name: column for name, column in self._numbers.items() if column.ndim == 1}
        return {"query": self.query, "atom": self.atom, **self.names, **numbers} | {
            "method": self.method,
            "text": self.texts,
        }

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.columns())

    def to_arviz(self) -> "arviz.InferenceData":
        """The draws as the posterior of `strength`, with each atom once along the dimension `atom`."""
        import arviz

        rows = {atom: row for row, atom in enumerate(self.atom)}
        labels = [self.texts[row] for row in rows.values()]
        if len(set(labels)) < len(labels):  # the short form does not tell a Concept from a Predicate
            labels = list(rows)
        draws = np.moveaxis(self.draws[list(rows.values())], 0, -1).astype(np.float64)
        return arviz.convert_to_inference_data(
            {"strength": draws}, coords={"atom": labels}, dims={"strength": ["atom"]}
        )

    def _repr_html_(self) -> str:
        if not (rows := self[: _core.shown_rows]):
            return super()._repr_html_()
        return _html.answer_table(rows, self._answers.first_labelled(), len(self), self.unanswered)
