"""Values as the columns of Arrow tables."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from airsim.reading.yamlfile import cell_text


def arrow_column(values: np.ndarray[Any, Any]) -> Any:
    # pyarrow.array would import pandas wherever that is installed, which takes half a second.
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, data])


def column_type(values: list[Any]) -> Any:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {bool}:
        return pa.bool_()
    if kinds == {int}:  # A secret seed is too long for any of Arrow's integers.
        return pa.int64() if all(abs(value or 0) < 2**63 for value in values) else pa.string()
    return (
        pa.float64() if all(one is int or issubclass(one, float) for one in kinds) else pa.string()
    )


def mixed_column(values: list[Any], kind: Any) -> Any:
    """A column of the given type. In one of text, lists and numbers are written out."""
    if kind == pa.string():
        distinct = {repr(value): value for value in values}
        texts = {
            key: None if value is None else cell_text(value) for key, value in distinct.items()
        }
        values = [texts[repr(value)] for value in values]
    return pa.array(values, kind)


def table_of(header_and_rows: Iterable[Sequence[Any]]) -> Any:
    names, *rows = header_and_rows
    columns = [[row[n] for row in rows] for n in range(len(names))]
    return pa.table([mixed_column(one, column_type(one)) for one in columns], names=list(names))
