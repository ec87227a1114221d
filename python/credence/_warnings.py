"""Where the verbs' warnings go: to `warnings.warn`, unless this thread collects them."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from credence.errors import CredenceWarning

_collected: ContextVar[list[CredenceWarning] | None] = ContextVar("collected", default=None)


def warn(found: Iterable[CredenceWarning], stacklevel: int) -> None:
    """`stacklevel` leads from here to the line that called the verb."""
    if (collected := _collected.get()) is not None:
        collected.extend(found)
        return
    for warning in found:
        warnings.warn(warning, stacklevel=stacklevel)


@contextmanager
def collecting() -> Iterator[list[CredenceWarning]]:
    """As `warnings.catch_warnings(record=True)`, which is not safe among threads."""
    collected: list[CredenceWarning] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)
