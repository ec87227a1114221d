"""The types of the keywords, for editors and type checkers. The library's table of options reads them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date, timedelta
from os import PathLike
from typing import TypeAlias, TypedDict

from credence import _core

Path: TypeAlias = str | PathLike[str]
Texts: TypeAlias = str | Iterable[str]
Paths: TypeAlias = Path | Iterable[Path]
Progress: TypeAlias = Callable[[str, int, int | None], object]
"""Takes the stage, how much of it is done, and of how much if that is known. Any thread may call it."""
Moment: TypeAlias = str | date
"""A date or a time, in UTC unless it has a zone; or "now"."""


class TableOptions(TypedDict, total=False):
    fact: Texts | None
    key: Texts | None
    strength: str | None
    time: str | None
    header: str | bool | None
    missing: Texts | None


class BaseOptions(TableOptions, total=False):
    k: float | None
    default_confidence: float | None
    input_format: str | None
    relation: Mapping[str, str] | Texts | None
    entailment: str | None


class CallOptions(TypedDict, total=False):
    threads: int | None
    progress: Progress | None


class LoadOptions(CallOptions, TableOptions, total=False):
    pass


class LearnOptions(CallOptions, total=False):
    seed: int | None
    timeout: float | None


class LearnConceptOptions(LearnOptions, total=False):
    half_life: str | timedelta | None
    at: Moment | None


class LearnCausesOptions(LearnConceptOptions, total=False):
    assume: Texts | None


class LearnRulesOptions(LearnConceptOptions, total=False):
    effort: float | None
    head: Texts | None
    test: Paths | None
    candidates: Paths | None
    exclude: Texts | None
    score: Paths | None
    completeness: float | None


class LearnSourcesOptions(LearnConceptOptions, total=False):
    given: Paths | None
    iterations: int | None


class LearnStrengthsOptions(LearnSourcesOptions, total=False):
    closed: Texts | None
    method: str | None
    max_atoms: int | None


class CheckOptions(CallOptions, total=False):
    assume: Texts | None
    given: Paths | None
    half_life: str | timedelta | None
    at: Moment | None
    rules: Texts | None
    depth: int | None
    min_confidence: float | None
    max_atoms: int | None
    timeout: float | None
    limit: int | None
    min_strength: float | None
    report: Path | None


class _SampleOptions(CheckOptions, total=False):
    method: str | None
    sweeps: int | None
    seed: int | None
    bins: int | None
    dynamics: str | None
    fold_every: int | None
    fold_weight: float | None
    decay: float | None
    focus: Texts | None


class InferOptions(_SampleOptions, total=False):
    all: bool | None
    draws: int | None


class ExplainOptions(_SampleOptions, total=False):
    new: bool | None


class AskOptions(ExplainOptions, total=False):
    draws: int | None


def describe_options() -> dict[str, str]:
    """The help of each keyword, with its default."""
    return {
        keyword: f"{text} [{default}]" if default else text
        for keyword, _, default, text in _core.describe_keywords()
    }
