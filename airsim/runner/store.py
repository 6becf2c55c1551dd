"""Where a batch's chunks are kept, so that it can be finished after any interruption."""

import copy
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError, Problem, reason_of
from airsim.base.language import tr
from airsim.engine.commanders import KINDS, Deciders
from airsim.engine.tabletop.policies import Policy
from airsim.runner import chunkfile
from airsim.runner.chunks import Chunk, Tallies, Task
from airsim.runner.spec import BatchSpec, Variant
from airsim.runner.tables import TABLES
from airsim.scenario import loading
from airsim.scenario.model import Origin
from airsim.version import FORMAT, stamp

SPEC_FILE = "job.json"
_MOST_IN_MEMORY = 8_000_000


class Store:
    """Chunks in memory, up to a limit. Any others are played again if their rows are asked for."""

    def __init__(self) -> None:
        self._chunks: dict[tuple[int, int], Chunk] = {}
        self._values = 0

    def get(self, task: Task) -> Chunk | None:
        return self._chunks.get((task.variant, task.start))

    def put(self, task: Task, chunk: Chunk) -> None:
        self._values += chunk.rows.size + sum(map(len, chunk.tables.values())) // 8
        if self._values <= _MOST_IN_MEMORY:
            self._chunks[task.variant, task.start] = replace(chunk, tallies=Tallies())


class FolderStore(Store):
    def __init__(
        self,
        folder: Path,
        fingerprint: str,
        metrics: Sequence[Iterable[str]],
        own_fingerprints: Sequence[str] = (),
    ) -> None:
        """`fingerprint` is of all that decides what a chunk holds; `metrics` are by variant.

        With `own_fingerprints`, a variant's chunks outlast any change to the other variants.
        """
        super().__init__()
        self._folder, self._fingerprint, self._own = (
            folder / "chunks",
            fingerprint,
            own_fingerprints,
        )
        self._metrics = list(map(list, metrics))
        self._folder.mkdir(exist_ok=True)

    @staticmethod
    def of(folder: Path, spec: BatchSpec) -> "FolderStore":
        own = list(map(spec.own_fingerprint, spec.variants)) if spec.subjects else []
        return FolderStore(folder, spec.fingerprint, [one.measured for one in spec.variants], own)

    def get(self, task: Task) -> Chunk | None:
        """A chunk that is missing, damaged or from another batch is simply played again."""
        stored = chunkfile.read(self._path(task.variant, task.start), task.tables)
        wanted = self._identity(task), self._metrics[task.variant]
        return stored.chunk if stored and (stored.identity, stored.metrics) == wanted else None

    def put(self, task: Task, chunk: Chunk) -> None:
        stored = chunkfile.ChunkFile(self._identity(task), self._metrics[task.variant], chunk)
        chunkfile.write(self._path(task.variant, task.start), stored)

    def as_stored(self, spec: BatchSpec) -> BatchSpec:
        """The same batch without the metrics that airsim has gained since it was played."""
        variants = []
        for number, variant in enumerate(spec.variants):
            first, narrowed = chunkfile.read(self._path(number, 0)), copy.copy(variant)
            if first and variant.measured.keys() >= set(first.metrics):
                vars(narrowed)["measured"] = {key: variant.measured[key] for key in first.metrics}
            variants.append(narrowed)
        return replace(spec, variants=variants)

    def _identity(self, task: Task) -> str:
        whose = self._own[task.variant] if self._own else f"{self._fingerprint} {task.variant}"
        return f"{whose} {task.start} {task.stop}"

    def _path(self, variant: int, start: int) -> Path:
        return self._folder / f"{self._own[variant] if self._own else variant}-{start:010}.parquet"


def spec_entry(spec: BatchSpec) -> dict[str, Any]:
    keys = ("kind", "seed", "runs", "chunk", "metric", "rows")
    entry: dict[str, Any] = stamp() | {key: getattr(spec, key) for key in keys}
    if spec.tables:
        entry["tables"] = list(spec.tables)
    if spec.subjects:
        entry["subjects"] = list(spec.subjects)
    if spec.faults:
        entry["faults"] = [asdict(one) for one in spec.faults]
    entry |= {"until": dict(spec.until), "fingerprint": spec.fingerprint}
    return entry | {"variants": list(map(_variant_entry, spec.variants))}


def _variant_entry(variant: Variant) -> dict[str, Any]:
    origin = variant.scenario.origin
    entry = {
        "name": variant.name,
        "values": dict(variant.values),
        "source": origin.source,
        "overrides": dict(origin.overrides),
        "scenario": json.loads(variant.document),
    }
    if origin.order_files:
        entry["orders"] = dict(origin.order_files)
    return entry | variant.deciders.described(lambda one: {"name": one.name, "mark": one.mark})


def save_spec(folder: Path, spec: BatchSpec, begun_with: str | None = None) -> None:
    history = {} if begun_with is None else {"begun_with": begun_with}
    files.write_json(folder / SPEC_FILE, spec_entry(spec) | history)


def load_spec(folder: Path) -> tuple[BatchSpec, str]:
    """The batch, and the version of airsim that began it."""
    path = folder / SPEC_FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            message = tr("this airsim reads format {own}, not {found}")
            raise InputError(Problem(message.format(own=FORMAT, found=stored["format"]), str(path)))
        variants = [_variant(entry) for entry in stored["variants"]]
        keys = ("seed", "runs", "chunk", "until", "metric", "rows", "version")
        settings = {key: stored[key] for key in keys}
        tables = tuple(filter(TABLES.__getitem__, stored.get("tables", ())))
        settings["subjects"] = tuple(stored.get("subjects", ()))
        settings["faults"] = tuple(Problem(**one) for one in stored.get("faults", ()))
        spec = BatchSpec(stored["kind"], variants, **settings, tables=tables)
        sound = spec.fingerprint == stored["fingerprint"] and spec.runs > 0
    except InputError:
        raise
    except OSError as error:
        message = tr("there is no batch to resume here: {reason}", reason=reason_of(error))
        raise InputError(Problem(message, str(path))) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        sound = False
    if not sound:
        message = tr(
            "this file was changed or damaged, so its rows cannot be trusted; start a new batch"
        )
        raise InputError(Problem(message, str(path)))
    return spec, stored.get("begun_with", spec.version)


def _variant(entry: dict[str, Any]) -> Variant:
    origin = Origin(entry["source"], entry["overrides"], order_files=entry.get("orders", {}))
    scenario = loading.restore(entry["scenario"], origin)
    seated = {
        (kind, side): Policy(one["name"], one["mark"])
        for kind in KINDS
        for side, one in entry.get(kind, {}).items()
    }
    variant = Variant(entry["name"], scenario, entry["values"], deciders=Deciders.of(seated))
    # The text as stored, which a later release might otherwise spell out differently.
    vars(variant)["document"] = json.dumps(entry["scenario"])
    return variant
