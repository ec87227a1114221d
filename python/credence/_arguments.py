"""Arguments that may be one text or path, or many."""

from collections.abc import Iterable
from typing import Any


def listed(items: Any) -> list[Any]:
    return list(items) if hasattr(items, "__iter__") and not isinstance(items, str | bytes) else [items]


def flat(groups: Iterable[Any]) -> list[Any]:
    return [item for group in groups for item in listed(group)]
