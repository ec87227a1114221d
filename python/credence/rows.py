"""One answer, and its parts."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from credence.atoms import Atom


class Belief(NamedTuple):
    strength: float
    confidence: float


class Interval(NamedTuple):
    low: float
    high: float


class Unanswered(NamedTuple):
    query: int
    atom: str
    reason: str


@dataclass(slots=True)
class Answer:
    """`bindings` gives each variable's atom, and `names` the bare name of that atom. `count` is infinite
    where the confidence is 1. The interval is the central 90%, and without sampling the histograms are empty.
    `text` is the atom in the short form, and `error` the Monte Carlo standard error of the strength.
    """

    query: int
    atom: Atom
    bindings: dict[str, Atom]
    names: dict[str, str] = field(repr=False)
    strength: float
    confidence: float
    count: float
    interval: Interval
    histogram: NDArray[np.float32] = field(repr=False, compare=False)
    instantaneous: NDArray[np.float32] = field(repr=False, compare=False)
    asserted: Belief | None
    text: str = ""
    method: str = "asserted"
    error: float = 0.0
