"""All that `_core.Answers` gives, copied out of the base so that it can be pickled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from credence import _core
from credence.errors import UsageError


class CopiedAnswers:
    def __init__(self, answers: "_core.Answers | CopiedAnswers") -> None:
        self._rows: list[_core.Row] = [answers.row(index) for index in range(len(answers))]
        self._numbers: dict[str, NDArray[Any]] = answers.numbers()
        self._first_labelled: list[str] = answers.first_labelled()
        self._bindings: list[dict[str, list[str]]] = [answers.bindings(False), answers.bindings(True)]
        self._unanswered: list[tuple[int, str, str]] = answers.unanswered()
        self._draws: NDArray[np.float32] | UsageError
        try:
            self._draws = answers.draws()
        except UsageError as none_were_kept:
            self._draws = none_were_kept

    def __len__(self) -> int:
        return len(self._rows)

    def row(self, index: int) -> "_core.Row":
        return self._rows[index]

    def numbers(self) -> dict[str, NDArray[Any]]:
        for column in self._numbers.values():
            column.flags.writeable = False
        return self._numbers

    def draws(self) -> NDArray[np.float32]:
        if isinstance(self._draws, UsageError):
            raise self._draws
        return self._draws

    def atoms(self) -> list[str]:
        return [atom for _, atom, *_ in self._rows]

    def texts(self) -> list[str]:
        return [text for *_, text, _, _ in self._rows]

    def first_labelled(self) -> list[str]:
        return self._first_labelled

    def bindings(self, names: bool) -> dict[str, list[str]]:
        return self._bindings[names]

    def unanswered(self) -> list[tuple[int, str, str]]:
        return self._unanswered
