"""Where a batch's chunks are kept, so that it can be finished after any interruption."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from airsim import files
from airsim.errors import InputError, Problem
from airsim.scenario import loading
from airsim.scenario.model import Origin
from airsim.study.batch.chunks import Chunk, Tallies, Task
from airsim.study.batch.spec import BatchSpec, Variant
from airsim.version import FORMAT, stamp

_SPEC_FILE = "job.json"
_MOST_IN_MEMORY = 8_000_000


class Store:
    """In memory, up to a limit. What does not fit is played again if its rows are asked for."""

    def __init__(self) -> None:
        self._chunks: dict[tuple[int, int], Chunk] = {}
        self._values = 0

    def get(self, task: Task) -> Chunk | None:
        return self._chunks.get((task.variant, task.start))

    def put(self, task: Task, chunk: Chunk) -> None:
        self._values += chunk.rows.size
        if self._values <= _MOST_IN_MEMORY:
            self._chunks[task.variant, task.start] = Chunk(chunk.rows, chunk.draws)


class FolderStore(Store):
    def __init__(self, folder: Path, spec: BatchSpec) -> None:
        super().__init__()
        self._folder, self._spec = folder / "chunks", spec
        self._folder.mkdir(exist_ok=True)

    def get(self, task: Task) -> Chunk | None:
        """A chunk that is missing, damaged or from another batch is simply played again."""
        try:
            with pq.ParquetFile(self._path(task), page_checksum_verification=True) as file:
                table = file.read(use_threads=False)
            notes = table.schema.metadata
            if notes[b"chunk"].decode() != self._identity(
                task
            ) or table.column_names != self._names(task):
                return None
            rows = np.column_stack([column.to_numpy() for column in table.columns])
            return Chunk(rows, json.loads(notes[b"draws"]), Tallies.from_json(notes[b"tallies"]))
        except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
            return None

    def put(self, task: Task, chunk: Chunk) -> None:
        notes = {key: str(value) for key, value in stamp().items()} | {
            "chunk": self._identity(task),
            "draws": json.dumps(chunk.draws),
            "tallies": chunk.tallies.to_json(),
        }
        columns = [arrow_column(column) for column in chunk.rows.T]
        table = pa.table(columns, names=self._names(task), metadata=notes)
        with files.replacing(self._path(task)) as scratch:
            pq.write_table(table, scratch, write_page_checksum=True)

    def _names(self, task: Task) -> list[str]:
        return list(self._spec.variants[task.variant].columns)

    def _identity(self, task: Task) -> str:
        return f"{self._spec.fingerprint} {task.variant} {task.start} {task.stop}"

    def _path(self, task: Task) -> Path:
        return self._folder / f"{task.variant}-{task.start:010}.parquet"


def arrow_column(values: np.ndarray[Any, Any]) -> Any:
    # pyarrow.array would import pandas wherever that is installed, which takes half a second.
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, data])


def spec_entry(spec: BatchSpec) -> dict[str, Any]:
    settings = {
        key: getattr(spec, key) for key in ("kind", "seed", "runs", "chunk", "metric", "rows")
    }
    variants = [
        {
            "name": variant.name,
            "values": dict(variant.values),
            "source": variant.scenario.origin.source,
            "overrides": dict(variant.scenario.origin.overrides),
            "scenario": json.loads(variant.document),
        }
        for variant in spec.variants
    ]
    return (
        stamp()
        | settings
        | {"until": dict(spec.until), "fingerprint": spec.fingerprint, "variants": variants}
    )


def save_spec(folder: Path, spec: BatchSpec) -> None:
    files.write_json(folder / _SPEC_FILE, spec_entry(spec))


def load_spec(folder: Path) -> BatchSpec:
    path = folder / _SPEC_FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise InputError(
                Problem(f"this airsim reads format {FORMAT}, not {stored['format']}", str(path))
            )
        variants = [_variant(entry) for entry in stored["variants"]]
        keys = ("seed", "runs", "chunk", "until", "metric", "rows", "version")
        spec = BatchSpec(stored["kind"], variants, **{key: stored[key] for key in keys})
        sound = spec.fingerprint == stored["fingerprint"] and spec.runs + 0 > 0
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            Problem(f"there is no batch to resume here: {error.strerror}", str(path))
        ) from None
    except (ValueError, KeyError, TypeError):
        sound = False
    if not sound:
        message = (
            "this file was changed or damaged, so its rows cannot be trusted; start a new batch"
        )
        raise InputError(Problem(message, str(path)))
    return spec


def _variant(entry: dict[str, Any]) -> Variant:
    scenario = loading.restore(entry["scenario"], Origin(entry["source"], entry["overrides"]))
    variant = Variant(entry["name"], scenario, entry["values"])
    # The text as stored, which a later release might otherwise spell out differently.
    vars(variant)["document"] = json.dumps(entry["scenario"])
    return variant
