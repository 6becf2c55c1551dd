"""A chunk as a Parquet file.

Layout 1 has a column for each metric. Parquet spends some 400 bytes on describing a column, which
dwarfs the ten rows of a large scenario's chunk, so layout 2 has all the values in one column, run
after run. Its digest also covers the notes in the footer, as Parquet's own checksums do not.
Each table that was asked for is a file beside it, whose digest is among those notes.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from airsim.base import files
from airsim.runner.chunks import Chunk, Rows, Tallies
from airsim.runner.tables import arrow_column
from airsim.version import stamp

_LAYOUT = "2"


@dataclass(frozen=True)
class ChunkFile:
    identity: str  # which runs of which batch
    metrics: list[str]
    chunk: Chunk


def write(path: Path, stored: ChunkFile) -> None:
    values = stored.chunk.rows.ravel()
    notes = {key: str(value) for key, value in stamp().items()} | {
        "layout": _LAYOUT,
        "chunk": stored.identity,
        "metrics": json.dumps(stored.metrics),
        "draws": json.dumps(stored.chunk.draws),
        "tallies": stored.chunk.tallies.to_json(),
    }
    if tables := stored.chunk.tables:
        notes["tables"] = json.dumps({name: _hash(packed) for name, packed in tables.items()})
    for name, packed in tables.items():
        with files.replacing(_beside(path, name)) as scratch:
            scratch.write_bytes(packed)
    table = pa.table([arrow_column(values)], names=["value"])
    with (
        files.replacing(path) as scratch,
        scratch.open("wb") as file,  # Given a path, pyarrow may take it for a URI.
        pq.ParquetWriter(file, table.schema, store_schema=False) as writer,
    ):
        writer.write_table(table)
        writer.add_key_value_metadata(notes | {"digest": _digest(values, notes)})


def read(path: Path, tables: Iterable[str] = ()) -> ChunkFile | None:
    """None if the file is missing or damaged, or has a layout that this release does not know."""
    try:
        data = pa.BufferReader(path.read_bytes())
        with pq.ParquetFile(data, page_checksum_verification=True) as file:
            table = file.read(use_threads=False)
            notes = {key.decode(): text.decode() for key, text in file.metadata.metadata.items()}
        metrics, rows = _READERS[notes.get("layout", "1")](table, notes)
        chunk = Chunk(rows, json.loads(notes["draws"]), Tallies.from_json(notes["tallies"]))
        for name in tables:
            chunk.tables[name] = _beside(path, name).read_bytes()
            if _hash(chunk.tables[name]) != json.loads(notes["tables"])[name]:
                return None
        return ChunkFile(notes["chunk"], metrics, chunk)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException):
        return None


def _read_columns(table: Any, notes: dict[str, str]) -> tuple[list[str], Rows]:
    if "digest" in notes:
        raise ValueError("a later layout has lost its number")
    return table.column_names, np.column_stack([column.to_numpy() for column in table.columns])


def _read_values(table: Any, notes: dict[str, str]) -> tuple[list[str], Rows]:
    values = table["value"].to_numpy()
    if notes.pop("digest") != _digest(values, notes):
        raise ValueError("the digest differs")
    metrics = json.loads(notes["metrics"])
    return metrics, values.reshape(-1, len(metrics))


def _digest(values: Rows, notes: dict[str, str]) -> str:
    return files.fingerprint([_hash(values.astype("<f8").tobytes()), notes])


def _hash(data: bytes) -> str:
    return hashlib.blake2b(data).hexdigest()


def _beside(path: Path, table: str) -> Path:
    return path.with_suffix(f".{table}.parquet")


_READERS = {"1": _read_columns, _LAYOUT: _read_values}
