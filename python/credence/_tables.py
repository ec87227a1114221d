"""Takes a table apart into columns, in the few forms that the module reads without a call for each cell."""

import math
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from os import PathLike
from typing import Any

import numpy as np

from credence.errors import UsageError


def split(table: Any) -> list[tuple[str, Any]]:
    """Each column's name, which is empty where only its place tells what it holds, and its cells."""
    return [(name if isinstance(name, str) else "", cells) for name, cells in _split(table)]


def columns_of(own: list[tuple[str, Any]], beside: Mapping[str, Any]) -> list[tuple[str, object]]:
    """A table's own columns and those given beside it, as the module reads them."""
    by_name = {name: cells for name, cells in own if name}
    renamed = {cells for cells in beside.values() if isinstance(cells, str) and cells in by_name}
    added = [
        (name, by_name.get(cells, cells) if isinstance(cells, str) else cells)
        for name, cells in beside.items()
    ]
    kept = [(name, cells) for name, cells in own if name not in renamed]
    return [
        (name, _masses(cells) if name.lower() == "histogram" else _cells(cells))
        for name, cells in kept + added
    ]


def spell(cell: object) -> str:
    """The text of a cell that is no string. That of a missing one is empty."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(cell, float | np.floating):
        return "" if math.isnan(cell) else np.format_float_positional(cell, trim="-")
    if isinstance(cell, np.datetime64):
        return "" if np.isnat(cell) else str(np.datetime_as_string(cell, "auto"))
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, list | tuple | set | dict | np.ndarray):
        raise UsageError(
            f"a cell holds one value, not {cell!r:.60}; give each its own row, or drop the column"
        )
    return str(cell)


def _split(table: Any) -> Iterable[tuple[object, Any]]:
    if table is None:
        return []
    if isinstance(table, str | bytes | PathLike):
        raise UsageError("tell_table() takes a table in memory; load() reads a file")
    if hasattr(table, "items"):
        return list(table.items())
    if isinstance(table, np.ndarray) and table.ndim == 2:
        return enumerate(table.T)
    names = table.dtype.names if isinstance(table, np.ndarray) else None
    if names := names or getattr(table, "column_names", None) or getattr(table, "columns", None):
        return [(name, table[name]) for name in names]
    return _split_rows(list(table))


def _split_rows(rows: list[Any]) -> Iterable[tuple[object, Any]]:
    kinds = set(map(type, rows))
    if not rows:
        return [("atom", [])]
    if any(issubclass(kind, str | bytes) for kind in kinds):
        raise UsageError("each row of a table is a tuple, such as ('pip', 'eats', 'krill'), or a dict")
    if all(issubclass(kind, Mapping) for kind in kinds):
        names = dict.fromkeys(name for row in rows for name in row)
        return [(name, [row.get(name) for row in rows]) for name in names]
    columns = list(zip_longest(*rows))
    return zip(getattr(rows[0], "_fields", range(len(columns))), columns, strict=True)


def _masses(cells: Any) -> object:
    """Only the cell of a histogram is a list."""
    if isinstance(cells, str):
        return cells
    rows = cells.to_pylist() if hasattr(cells, "to_pylist") else cells
    return [" ".join(map(spell, row)) if isinstance(row, list | tuple | np.ndarray) else row for row in rows]


def _cells(cells: Any) -> object:
    if isinstance(cells, str):
        return cells
    if isinstance(cells, bytes) or not hasattr(cells, "__iter__"):
        return spell(cells)
    if isinstance(cells, set | frozenset | Mapping):
        raise UsageError("a column needs an order, which a set or a dict lacks; give a list or an array")
    if not hasattr(cells, "__array__"):
        cells = cells if isinstance(cells, list) else list(cells)
        return np.array(cells) if all(type(cell) is float for cell in cells) else cells
    dtype = getattr(cells, "dtype", None)
    if getattr(dtype, "storage", None) == "pyarrow" and getattr(dtype, "type", None) is str:
        return _arrow_texts(cells)
    # Beside a missing cell, NumPy would round the integers to floats.
    is_extension = hasattr(dtype, "na_value") and getattr(dtype, "kind", None) != "f"
    array = np.asanyarray(cells, dtype=object if is_extension else None)
    # Arrow, Polars and categories hand over floats whatever is asked, but their lists are exact.
    exact = getattr(cells, "to_pylist", None) or getattr(cells, "to_list", None)
    if exact and array.dtype == np.float64 and (np.abs(array) >= 2**53).any():
        return exact()
    return _array_cells(array)


def _array_cells(array: Any) -> object:
    kind = array.dtype.kind
    if array.ndim != 1 or hasattr(array, "mask"):
        return _cells(array.tolist())
    if kind in "OU" or (kind == "f" and array.itemsize in (4, 8)):
        return array.astype(array.dtype.newbyteorder("="), copy=False)
    if kind in "iu" and np.can_cast(array.dtype, np.int64):
        return array.astype(np.int64, copy=False)
    return list(array) if kind in "Mf" else array.tolist()


def _arrow_texts(cells: Any) -> object:
    import pyarrow

    texts = pyarrow.array(cells).cast(pyarrow.large_string())
    if isinstance(texts, pyarrow.ChunkedArray):
        texts = texts.combine_chunks()
    if len(texts) == 0:
        return []
    if texts.null_count:
        texts = texts.fill_null("")
    _, starts, data = texts.buffers()
    return np.frombuffer(starts, np.int64)[texts.offset :][: len(texts) + 1], np.frombuffer(data, np.uint8)
