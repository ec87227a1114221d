"""The verbs of the command line, on a base that lives as long as the program wants it."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias, TypeVar, Unpack, cast

from credence import _core, _tables
from credence._arguments import flat, listed
from credence._warnings import warn
from credence.answers import Answers
from credence.errors import CredenceWarning, StoppedEarlyWarning, UsageError
from credence.options import (
    AskOptions,
    BaseOptions,
    CallOptions,
    CheckOptions,
    ExplainOptions,
    InferOptions,
    LearnCausesOptions,
    LearnConceptOptions,
    LearnOptions,
    LearnRulesOptions,
    LearnSourcesOptions,
    LearnStrengthsOptions,
    LoadOptions,
    Moment,
    Path,
    Paths,
    Texts,
)
from credence.results import (
    CheckReport,
    Explanation,
    Learned,
    LearnedRules,
    LearnedSources,
    LearnedStrengths,
    Record,
    Result,
)

Losses: TypeAlias = Path | Iterable[tuple[str, str, float]]
"""A file, or rows of action, outcome and loss."""

Example: TypeAlias = Mapping[str, object] | Iterable[str]
"""What was seen of one case: atoms with True, False, None or their one argument; or atoms that hold."""

_Symbols: TypeAlias = str | bytes | Iterable[int]
_Result = TypeVar("_Result", bound=Result)


class KnowledgeBase:
    """Evidence, rules, and what follows from them.

    Any threads may call it at once. Keywords are the flags of the command line, with `_` for `-`;
    `describe_options()` explains them.
    """

    _base: _core.KnowledgeBase | None

    def __init__(self, **options: Unpack[BaseOptions]) -> None:
        self._base = _core.KnowledgeBase(options)
        self._matched: set[str] = set()
        self._has_new_rows = False

    @classmethod
    def open(cls, path: Path, **options: Unpack[BaseOptions]) -> Self:
        """Opens or creates a .kb file, and keeps other writers out until `close`. Each change is on disk
        when its call returns."""
        base = cls()
        base._base = _core.KnowledgeBase.open(path, options)
        return base

    def close(self) -> None:
        """Lets go of the file, once the calls under way have ended. Results stay valid."""
        self._base = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> tuple[BaseOptions, bytes]:
        """A pickle holds the options, and what `save` writes to a .pb file."""
        return self.options, self._open.to_bytes()

    def __setstate__(self, state: tuple[BaseOptions, bytes]) -> None:
        options, evidence = state
        KnowledgeBase.__init__(self, **options)
        self._open.load_bytes(evidence)
        # The original has warned of any relation that matches no row.
        self._matched = self._relation_names()

    def _relation_names(self) -> set[str]:
        return {each.rpartition("=")[0] for each in self._open.options()["relation"]}

    @property
    def _open(self) -> _core.KnowledgeBase:
        if self._base is None:
            raise UsageError("the knowledge base is closed")
        return self._base

    @property
    def _filled(self) -> _core.KnowledgeBase:
        """The base, for a run. Only now is it known that no table will match a `relation`."""
        if self._has_new_rows:
            self._has_new_rows = False
            unmatched = self._relation_names() - self._matched
            self._matched |= unmatched
            texts = (
                f"the relation {name!r} matches no row; letter case counts" for name in sorted(unmatched)
            )
            warn(map(CredenceWarning, texts), stacklevel=4)
        return self._open

    def _loaded(self, report: "_core.Loaded") -> int:
        statements, remarks, matched, stopped = report
        self._matched |= matched
        self._has_new_rows = True
        warn((CredenceWarning(*each) for each in remarks), stacklevel=4)
        if stopped:
            warn([StoppedEarlyWarning("interrupted, so nothing of it was loaded")], stacklevel=4)
        return statements

    @property
    def options(self) -> BaseOptions:
        return cast(BaseOptions, self._open.options())

    def set_options(self, **options: Unpack[BaseOptions]) -> None:
        """They hold for what is read from now on. `k` cannot change."""
        self._open.set_options(options)

    # Evidence

    def load(self, *paths: Paths, **options: Unpack[LoadOptions]) -> int:
        """Loads each file in place of what it said before, and returns how many statements there were.

        `fact`, `key` and the like say what the rows of these tables mean.
        """
        statements = 0
        for path in flat(paths):
            statements += self._loaded(self._open.load(path, options))
        return statements

    def tell(
        self,
        atomese: str,
        strength: float | None = None,
        confidence: float | None = None,
        *,
        source: str = "told",
        time: Moment | None = None,
    ) -> int:
        """Asserts each expression of a text, or one atom with the truth value that is given here."""
        when = _tables.spell(time)
        if strength is None and confidence is None:
            return self._loaded(self._open.tell(atomese, source, when))
        if confidence is None:
            confidence = self._open.options()["default_confidence"]
        return self._loaded(
            self._open.tell_belief(atomese, 1 if strength is None else strength, confidence, source, when)
        )

    def tell_table(self, table: Any = None, /, *, source: Texts | None = None, **columns: Any) -> int:
        """Asserts each row of a DataFrame, a dict of columns, an array or a list of rows.

        The columns are those of a file, such as head, relation, tail, strength and confidence. A keyword
        gives one: as cells, as the name of a column of the table, or as one value for all rows. A `source`
        that is no column names the whole table. `fact`, `key`, `missing`, `threads` and `progress` are as
        in `load`.
        """
        names = (*CallOptions.__annotations__, "fact", "key", "missing")
        options = {name: columns.pop(name) for name in names if name in columns}
        own = _tables.split(table)
        if any(options.get(name, self._open.options()[name]) for name in ("fact", "key")):
            # Beside a key, these would be facts like any other column.
            for field in {"strength", "time"} & columns.keys():
                named = isinstance(columns[field], str) and columns[field] in dict(own)
                options[field] = columns.pop(field) if named else field
        name = "table"
        if isinstance(source, str) and source not in dict(own):
            name = source
        elif source is not None:
            columns["source"] = source
        return self._loaded(
            self._open.tell_table(_tables.columns_of(own, columns), _tables.spell, name, options)
        )

    def retract(self, source: Path) -> int:
        """Takes back all that a source or a file said, and returns how many atoms that touched."""
        return self._open.retract(source)

    def retract_atoms(self, atomese: str) -> int:
        """Takes back all that any source said of each atom in the text, or of each fact that matches it."""
        return self._open.retract_atoms(atomese)

    def sources(self) -> list[Record]:
        return Result(self._open.sources()).records

    def rules(self) -> list[Record]:
        return Result(self._open.rules()).records

    def stats(self) -> Record:
        return Result(self._open.stats()).records[0]

    # Inference

    def infer(self, **options: Unpack[InferOptions]) -> Answers:
        """Chains forward and samples. The answers are the atoms that are new or changed."""
        return _finished(Answers, self._filled.infer(options))

    def sweep(self, **options: Unpack[InferOptions]) -> Answers:
        """As `infer`, but it samples only what has changed since the last sweep with the same options."""
        return _finished(Answers, self._filled.sweep(options))

    def ask(
        self,
        *questions: Texts,
        queries: Paths = (),
        losses: Losses | None = None,
        **options: Unpack[AskOptions],
    ) -> Answers:
        """Answers the questions and those in the files `queries`, or without any the loaded files' own."""
        table = _loss_table(losses)
        return _finished(
            Answers, _decided(self._filled.ask(flat(questions), listed(queries), options), table)
        )

    def explain(
        self, *questions: Texts, queries: Paths = (), **options: Unpack[ExplainOptions]
    ) -> Explanation:
        """Why each answer has its value, down to file and line, or what is missing for one."""
        return _finished(Explanation, self._filled.explain(flat(questions), listed(queries), options))

    def check(self, **options: Unpack[CheckOptions]) -> CheckReport:
        """Finds conflicts, and the evidence that the rest of the base contradicts most."""
        return _finished(CheckReport, self._filled.check(options))

    # Learning

    def learn_rules(self, **options: Unpack[LearnRulesOptions]) -> LearnedRules:
        """Finds the theory that compresses the stated facts best. To put it to use, `adopt` it."""
        return _finished(LearnedRules, self._filled.learn_rules(options))

    def learn_strengths(
        self, examples: Paths | Iterable[Example] = (), **options: Unpack[LearnStrengthsOptions]
    ) -> LearnedStrengths:
        """Fits the strengths that are marked `t(_)` or have a confidence below 1, to the base's observations
        and to the examples: files, a DataFrame, or one mapping for each. To put them to use, `adopt` them."""
        frame: Any = examples
        items = frame.to_dict("records") if hasattr(frame, "to_dict") else listed(examples)
        files = [item for item in items if isinstance(item, str | os.PathLike)]
        cases = [_seen(item) for item in items if not isinstance(item, str | os.PathLike)]
        return _finished(LearnedStrengths, self._filled.learn_strengths(files, cases, options))

    def learn_sources(self, **options: Unpack[LearnSourcesOptions]) -> LearnedSources:
        """Fits how far to trust each source, with `given` as gold labels. To put that to use, `adopt` it."""
        return _finished(LearnedSources, self._filled.learn_sources(options))

    def learn_concept(
        self,
        yes: Texts,
        no: Texts = (),
        ask: Texts = (),
        *,
        consistent: bool = False,
        trace: bool = False,
        name: str = "learned",
        losses: Losses | None = None,
        **options: Unpack[LearnConceptOptions],
    ) -> Learned:
        """Finds the classes that examples have in common. Each example is the name of a node."""
        examples = [(item, True) for item in listed(yes)] + [(item, False) for item in listed(no)]
        table = _loss_table(losses)
        found = self._filled.learn_concept(examples, listed(ask), not consistent, trace, name, options)
        return _finished(Learned, _decided(found, table))

    def learn_causes(
        self,
        *observations: Texts,
        queries: Paths = (),
        losses: Losses | None = None,
        **options: Unpack[LearnCausesOptions],
    ) -> Learned:
        """Ranks the explanations that the rules offer for the observations."""
        table = _loss_table(losses)
        found = self._filled.learn_causes(flat(observations), listed(queries), options)
        return _finished(Learned, _decided(found, table))

    @staticmethod
    def learn_sequence(
        sequence: _Symbols,
        *,
        bytes: bool = False,
        name: str = "learned",
        losses: Losses | None = None,
        **options: Unpack[LearnOptions],
    ) -> Learned:
        """Predicts the next bit, number or byte. With `bytes`, no text is read as bits or numbers."""
        table = _loss_table(losses)
        outcomes = table.outcomes() if table else []
        found = _core.KnowledgeBase.learn_sequence(_encoded(sequence), bytes, outcomes, name, options)
        return _finished(Learned, _decided(found, table))

    @staticmethod
    def learn_grammar(
        strings: Texts,
        ask: Texts = (),
        *,
        tokens: bool = False,
        name: str = "learned",
        losses: Losses | None = None,
        **options: Unpack[LearnOptions],
    ) -> Learned:
        """Finds a stochastic grammar for the strings, and scores those of `ask`."""
        table = _loss_table(losses)
        found = _core.KnowledgeBase.learn_grammar(listed(strings), listed(ask), tokens, name, options)
        return _finished(Learned, _decided(found, table))

    def adopt(
        self, learned: Learned | LearnedRules | LearnedStrengths | LearnedSources, source: str | None = None
    ) -> int:
        """Asserts what a learner found, in place of what `source` said: by default "theory", "trust" or
        "learned". Strengths take the place of the rules that were fitted, as the source "strengths"."""
        usual = {
            Learned: "learned",
            LearnedRules: "theory",
            LearnedStrengths: "strengths",
            LearnedSources: "trust",
        }
        if type(learned) not in usual:
            raise UsageError("only what a learner found can be adopted")
        return self._loaded(self._open.adopt(learned._result, source or usual[type(learned)]))

    # Files

    def keep(self, conclusions: Answers) -> None:
        """Has `save` write these conclusions, and an open file hold them, until the evidence changes."""
        # Those from a pickle rest on another base's evidence, and such are never kept.
        if isinstance(conclusions._answers, _core.Answers):
            self._open.keep(conclusions._answers)

    def save(self, path: Path, format: str | None = None) -> None:
        """Writes all evidence, with its sources, and the kept conclusions. The extension picks the format."""
        warn((CredenceWarning(*each) for each in self._open.save(path, format or "")), stacklevel=3)


def _seen(example: Example) -> list[str]:
    if not isinstance(example, Mapping):
        return list(example)
    # A value that differs from itself is NaN, by which a DataFrame says that it is missing.
    known = {atom: value for atom, value in example.items() if value is not None and value == value}
    return [
        atom if value == 1 else f"Not({atom})" if value == 0 else f"{atom}({value})"
        for atom, value in known.items()
    ]


def _encoded(sequence: _Symbols) -> bytes:
    if isinstance(sequence, bytes | bytearray):
        return bytes(sequence)
    return (
        sequence if isinstance(sequence, str) else " ".join(f"{number:d}" for number in sequence)
    ).encode()


def _loss_table(losses: Losses | None) -> _core.LossTable | None:
    if losses is None:
        return None
    if isinstance(losses, str | os.PathLike):
        return _core.LossTable.read(losses)
    return _core.LossTable.of_rows(list(losses))


def _decided(result: _core.Result, losses: _core.LossTable | None) -> _core.Result:
    if losses is not None:
        losses.decide(result)
    return result


def _finished(kind: type[_Result], result: _core.Result) -> _Result:
    remarks, stop = result.remarks()
    warn((CredenceWarning(*each) for each in remarks), stacklevel=4)
    if stop:
        warn([StoppedEarlyWarning(stop)], stacklevel=4)
    return kind(result)
