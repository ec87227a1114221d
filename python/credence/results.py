"""What the verbs give back. Each holds the records of the command line, and prints as it does there."""

import json
import os
from functools import cached_property
from typing import Any, Self

from credence import _core, _html
from credence.options import Path


class Record(dict[str, Any]):
    """One object of `--format jsonl`. Its keys are attributes too."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"the record has no {key!r}; it has {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def parse_records(jsonl: str) -> list[Record]:
    return [json.loads(line, object_hook=Record) for line in jsonl.split("\n")[:-1]]


class Result:
    """A snapshot, which outlives its knowledge base."""

    def __init__(self, result: _core.Result) -> None:
        self._result = result

    @cached_property
    def records(self) -> list[Record]:
        return parse_records(self.text("jsonl"))

    def text(self, format: str = "table") -> str:
        """All of it, in a format of `--format`."""
        return self._result.text(format)

    def write(self, path: Path, format: str | None = None) -> None:
        """As `-o` does: the extension picks the format, and the file appears whole or not at all."""
        self._result.write(path, format)

    def _of_kind(self, kind: str) -> list[Record]:
        return [record for record in self.records if record["kind"] == kind]

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self._result,)

    def __repr__(self) -> str:
        return self._result.first_rows().rstrip("\n")

    def _repr_html_(self) -> str:
        return _html.preformatted(repr(self))


class Inferred(Result):
    @cached_property
    def summary(self) -> Record:
        """How the run went, as `--summary` writes it."""
        return parse_records(self._result.summary())[0]


class Explanation(Inferred):
    @property
    def answers(self) -> list[Record]:
        """Each has the `id` of its atom, or else a `reason` and its `near_misses`."""
        return self._of_kind("answer")

    @cached_property
    def atoms(self) -> list[Record]:
        """By id, each with its `citations` and `derivations`."""
        return self._of_kind("atom")

    @property
    def rankings(self) -> list[Record]:
        """For the first answers from facts and rules: their greatest `influences` and `observations`."""
        return self._of_kind("ranking")

    @property
    def kinships(self) -> list[Record]:
        """For the first answers from hidden factors: the told `links` that bear most, and classes `alike`."""
        return self._of_kind("kinship")

    @property
    def account(self) -> Record | None:
        """The most probable world that has the observations, if there are any."""
        return next(iter(self._of_kind("account")), None)


class CheckReport(Inferred):
    @property
    def conflicts(self) -> list[Record]:
        return self._of_kind("conflict")

    @property
    def surprises(self) -> list[Record]:
        """The least probable evidence first."""
        return self._of_kind("surprise")


class Learned(Result):
    @property
    def models(self) -> list[Record]:
        """The best first."""
        return self._of_kind("model")

    @property
    def predictions(self) -> list[Record]:
        return self._of_kind("prediction")

    @property
    def decisions(self) -> list[Record]:
        return self._of_kind("decision")


class LearnedRules(Result):
    @property
    def theory(self) -> str:
        """As Atomese."""
        return self.text("scm")

    @property
    def clauses(self) -> list[Record]:
        return self._of_kind("clause")

    @property
    def test(self) -> Record | None:
        """How well the theory ranks the facts that the option `test` named."""
        return next(iter(self._of_kind("test")), None)


class Fit(Inferred):
    @property
    def problog(self) -> str:
        """What `-o` would write to a .pl file; `text("scm")` is the same in Atomese."""
        return self._result.problog()

    def write(self, path: Path, format: str | None = None) -> None:
        """A .pl or .scm file gets what was fitted, and any other the report on it."""
        if format == "pl" or (format is None and os.fspath(path).lower().endswith(".pl")):
            self._result.write_problog(path)
        else:
            super().write(path, format)


class LearnedStrengths(Fit):
    @property
    def strengths(self) -> list[Record]:
        """In the order of the text. The `status` of each says whether the data fix it."""
        return self.records


class LearnedSources(Fit):
    @property
    def sources(self) -> list[Record]:
        """The most reliable first."""
        return self.records
