"""Play a batch to its end, and give back its rows."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from airsim.base.errors import WorkError
from airsim.base.language import tr
from airsim.engine.commanders import KINDS
from airsim.engine.phase.metrics import NUMBER
from airsim.runner.chunks import Chunk, Rows, Task
from airsim.runner.spec import BatchSpec, Variant, spans
from airsim.runner.store import FolderStore, Store
from airsim.runner.summary import Differences, Summary
from airsim.runner.tables import arrow_column, column_type, mixed_column, unpacked
from airsim.runner.workers import Workers
from airsim.version import VERSION, stamp

_NAME_COLUMNS = {"batch": "scenario", "compare": "variant", "sweep": "cell", "factorial": "cell"}
VALUES_IN_A_TABLE = 1_500_000


@dataclass
class PlayedBatch:
    spec: BatchSpec
    store: Store
    summaries: list[Summary]
    differences: list[Differences] = field(default_factory=list)  # for each but the baselines
    headline: list[list[Rows]] = field(default_factory=list)  # in a factorial, by variant and chunk

    def is_precise(self, number: int) -> bool:
        """Has this variant met every target of `until`?"""
        summary = self.summaries[number]
        for name, half_width in self.spec.until.items():
            estimate = summary.estimate(name)
            # Wilson's interval holds for a rate that has hardly varied; Student's does not.
            if estimate.half_width > half_width or (
                estimate.unreliable and name not in summary.rates
            ):
                return False
        return bool(self.spec.until)

    @property
    def by_variant(self) -> list[tuple[Variant, Summary]]:
        return list(zip(self.spec.variants, self.summaries, strict=True))


def play(spec: BatchSpec, store: Store, workers: Workers) -> PlayedBatch:
    played = PlayedBatch(spec, store, [Summary(one.columns.values()) for one in spec.variants])
    count, baselines = spec.baselines, dict[int, Rows]()
    for number in range(count, len(spec.variants)) if count else ():
        own, baseline = played.summaries[number], played.summaries[number % count]
        played.differences.append(Differences(baseline, own))
    if spec.kind == "factorial":
        played.headline = [[] for _ in spec.variants]
    unfinished = set(range(len(spec.variants)))

    def tasks() -> Iterator[Task]:
        for start, stop in spans(0, spec.runs, spec.chunk):
            for number in sorted(unfinished):
                yield spec.task(number, start, stop)

    for task, chunk, new in workers.stream(tasks(), store.get):
        if task.variant not in unfinished:
            continue  # It was played ahead, beyond the point at which `until` was met.
        if new:
            store.put(task, chunk)
        chunk = spec.variants[task.variant].answered(chunk, task.start)
        played.summaries[task.variant].add(chunk, task.start)
        if task.variant < count:
            baselines[task.variant] = chunk.rows
        elif count:
            played.differences[task.variant - count].add(
                baselines[task.variant % count], chunk.rows
            )
        if played.headline:
            place = list(spec.variants[task.variant].columns).index(spec.metric or "")
            played.headline[task.variant].append(chunk.rows[:, place].copy())
        if played.is_precise(task.variant):
            unfinished.remove(task.variant)
            if not unfinished:
                break
    return played


class _MissingChunkError(Exception):
    pass


class _StoredOnly(Workers):
    """Stands in for workers where every chunk must come from the store."""

    def _collect(self, task: Task, ticket: Any) -> Chunk:
        raise _MissingChunkError


def read_finished(spec: BatchSpec, folder: Path) -> PlayedBatch | None:
    """The batch from its stored chunks alone, if it has them all."""
    spec = FolderStore.of(folder, spec).as_stored(spec)
    try:
        return play(spec, FolderStore.of(folder, spec), _StoredOnly())
    except _MissingChunkError:
        return None


def row_schema(spec: BatchSpec) -> Any:
    columns = {_NAME_COLUMNS[spec.kind]: pa.string(), "seed": column_type([spec.seed])}
    columns["run"] = pa.int64()
    options: dict[str, list[Any]] = {}
    for variant in spec.variants:
        for path, values in _possible_values(spec, variant).items():
            options.setdefault(path, []).extend(values)
    columns |= {path: column_type(values) for path, values in options.items()}
    for variant in spec.variants:
        for name, column in variant.columns.items():
            columns[name] = pa.float64() if column.kind == NUMBER else pa.int64()
    return pa.schema(columns.items(), notes_of(spec))


def row_tables(played: PlayedBatch) -> Iterator[Any]:
    """One row for each run, variant by variant.

    A table costs by the column, however few its rows, so each holds as many chunks as fit.
    """
    schema = row_schema(played.spec)
    group: list[tuple[Task, Chunk]] = []
    runs = 0
    for task, chunk in _chunks(played):
        if group and (task.start == 0 or runs * len(schema) >= VALUES_IN_A_TABLE):
            yield _table(played.spec, schema, group)
            group, runs = [], 0
        group.append((task, Chunk(chunk.rows, chunk.draws)))
        runs += len(chunk.rows)
    yield _table(played.spec, schema, group)


def named_table(played: PlayedBatch, name: str) -> Iterator[Any]:
    """One of the tables that were asked for, chunk by chunk, with the variant in a first column."""
    spec = played.spec
    for task, chunk in _chunks(played, (name,)):
        table, variant = unpacked(chunk.tables[name]), spec.variants[task.variant]
        names = pa.repeat(variant.name, len(table))
        yield table.add_column(0, _NAME_COLUMNS[spec.kind], names)


def notes_of(spec: BatchSpec) -> dict[str, str]:
    """The notes for the footer of a Parquet file."""
    notes = stamp() | {"version": spec.version, "seed": spec.seed}
    names = {one.name: one.deciders.names() for one in spec.variants}
    for kind in KINDS:
        if by_variant := {variant: own[kind] for variant, own in names.items() if kind in own}:
            notes[kind] = json.dumps(by_variant)
    return {key: str(value) for key, value in notes.items()}


def _chunks(played: PlayedBatch, tables: tuple[str, ...] = ()) -> Iterator[tuple[Task, Chunk]]:
    spec = played.spec
    tasks = (
        variant.task(number, spec.seed, start, stop, tables)
        for number, variant in enumerate(spec.variants)
        for start, stop in spans(0, played.summaries[number].runs, spec.chunk)
    )
    can_play = spec.version == VERSION and not spec.lacks_code
    workers = Workers() if can_play else _StoredOnly()
    try:
        for task, chunk, _ in workers.stream(tasks, played.store.get):
            yield task, spec.variants[task.variant].answered(chunk, task.start)
    except _MissingChunkError:
        raise WorkError(tr("some stored runs of this batch have gone; resume it again")) from None


def _possible_values(spec: BatchSpec, variant: Variant) -> dict[str, list[Any]]:
    scenario = variant.scenario
    values = {path: [value] for path, value in variant.values.items() if spec.has_cells}
    for uncertain in scenario.uncertain.values():
        values |= {draw.path: [one.plain() for one in draw.options] for draw in uncertain.draws}
    values |= {path: [True] for path in scenario.doubtful_weather.values()}
    absentees = [id for id, plan in scenario.flights.items() if plan.present < 1]
    return values | {_presence_column(spec, f"flights.{id}.present"): [True] for id in absentees}


def _presence_column(spec: BatchSpec, path: str) -> str:
    """A sweep over the chance of being present already has a column of this name."""
    swept = spec.kind == "sweep" and path.endswith(".present") and path in spec.variants[0].values
    return f"{path}.drawn" if swept else path


def _table(spec: BatchSpec, schema: Any, group: list[tuple[Task, Chunk]]) -> Any:
    """The rows of consecutive chunks of one variant, as an Arrow table."""
    (first, _), chunks = group[0], [chunk for _, chunk in group]
    rows = np.concatenate([chunk.rows for chunk in chunks])
    variant, count = spec.variants[first.variant], len(rows)
    numbers: dict[str, np.ndarray[Any, Any]] = dict(zip(variant.columns, rows.T, strict=True))
    numbers["run"] = first.start + np.arange(count)
    constants = {
        _NAME_COLUMNS[spec.kind]: variant.name,
        "seed": spec.seed,
        **(variant.values if spec.has_cells else {}),
    }
    lists = {name: [value] * count for name, value in constants.items()}
    for path in chunks[0].draws:
        lists[_presence_column(spec, path)] = [one for chunk in chunks for one in chunk.draws[path]]
    columns = []
    for column in schema:
        if column.name in numbers:
            kind = np.float64 if column.type == pa.float64() else np.int64
            columns.append(arrow_column(numbers[column.name].astype(kind)))
        elif column.name in lists:
            columns.append(mixed_column(lists[column.name], column.type))
        else:
            columns.append(pa.nulls(count, column.type))
    return pa.table(columns, schema=schema)
