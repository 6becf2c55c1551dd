"""Parquet files that are written a part at a time."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from airsim.base import files
from airsim.runner.running import VALUES_IN_A_TABLE


def write_parquet(path: Path, tables: Iterable[Any], notes: Mapping[str, object]) -> None:
    """Write one table or more. Small ones are joined, since a row group costs by the column."""
    first = next(tables := iter(tables))
    with (
        files.replacing(path) as scratch,
        scratch.open("wb") as file,  # Given a path, pyarrow may take it for a URI.
        pq.ParquetWriter(
            file, first.schema.with_metadata({k: str(v) for k, v in notes.items()})
        ) as writer,
    ):
        group, values = [], 0
        for table in chain([first], tables):
            group.append(table)
            values += table.num_rows * table.num_columns
            if values >= VALUES_IN_A_TABLE:
                writer.write_table(pa.concat_tables(group))
                group, values = [], 0
        if group:
            writer.write_table(pa.concat_tables(group))
