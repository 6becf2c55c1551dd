"""The result of a batch, comparison or sweep, and the files that it leaves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from airsim import files
from airsim.commandline import command, named_changes, varied
from airsim.errors import InputError, Notice, WorkError
from airsim.files import Destination
from airsim.language import tr
from airsim.output.csvfile import unless_plain, write_csv
from airsim.output.estimates import ESTIMATE_COLUMNS, cell_rows, estimate_cells, estimate_entries
from airsim.output.result import Result, publish
from airsim.output.runs import label_of, write_replay
from airsim.phase.play import Phase
from airsim.report import batches, comparisons, sweeps
from airsim.report.blocks import Plot, Report
from airsim.report.runs import run_title
from airsim.scenario.model import NO_FILE
from airsim.study.batch import running, store
from airsim.study.batch.crew import Crew
from airsim.study.batch.garbage import collected_seldom
from airsim.study.batch.running import Played, column_type, mixed_column, row_schema, row_tables
from airsim.study.batch.spec import BatchSpec, Variant
from airsim.study.batch.workers import hire
from airsim.study.variants import SCENARIO
from airsim.version import VERSION

_REPORTS: dict[str, tuple[Callable[[Played], Report], Callable[[Played], Iterable[Plot]]]] = {
    "batch": (batches.batch_report, batches.batch_plots),
    "compare": (comparisons.compare_report, comparisons.compare_plots),
    "sweep": (
        lambda played: sweeps.sweep_report(sweeps.grid_of(played)),
        lambda played: sweeps.sweep_plots(sweeps.grid_of(played)),
    ),
}


@dataclass(kw_only=True, repr=False)
class Batch(Result):
    """Has `seed`, and `results` (batch, compare), `differences` (compare) or `cells` (sweep).

    The conversions give one row for each run, or with `summary=True` one for each estimate.
    """

    _played: Played = field(compare=False)

    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """The estimates of the first scenario or cell."""
        return estimate_entries(self._played.summaries[0].estimates)

    def to_arrow(self, *, summary: bool = False) -> Any:
        if not summary:
            return pa.concat_tables(row_tables(self._played))
        names, *rows = _summary_rows(self._played)
        columns = [[row[n] for row in rows] for n in range(len(names))]
        return pa.table(
            [mixed_column(values, column_type(values)) for values in columns], names=names
        )

    def to_pandas(self, *, summary: bool = False) -> Any:
        return self.to_arrow(summary=summary).to_pandas()

    def to_polars(self, *, summary: bool = False) -> Any:
        try:
            import polars
        except ImportError:
            raise InputError(tr("to_polars needs polars: pip install polars")) from None
        return polars.from_arrow(self.to_arrow(summary=summary))


def play(spec: BatchSpec, crew: Crew, out: Destination | None, image_format: str | None) -> Batch:
    label = f"{label_of(spec.variants[0].scenario)}-{spec.kind}-seed-{spec.seed}"
    folder = None if out is None else files.claim(out, label, store.spec_entry(spec))
    if folder is not None:
        store.save_spec(folder, spec)
    return _carry_out(spec, crew, folder, image_format)


def resume(folder: Path, crew: Crew, image_format: str | None) -> Batch:
    spec, begun_with = store.load_spec(folder)
    files.check_writable(folder / "summary.json")
    if spec.version != VERSION:
        if played := running.read_finished(store.FolderStore(folder, spec)):
            return _finish(played, folder, image_format)
        # No stored chunk has the fingerprint that this gives the batch.
        spec, begun_with = replace(spec, version=VERSION), spec.version
        store.save_spec(folder, spec, begun_with)
    if begun_with == VERSION:
        return _carry_out(spec, crew, folder, image_format)
    message = tr(
        "This batch was begun with airsim {old}. Its stored runs were played again with {new}, "
        "so that rows of two versions are not mixed.",
        old=begun_with,
        new=VERSION,
    )
    return _carry_out(spec, crew, folder, image_format, [Notice(message, code="played_again")])


def _carry_out(
    spec: BatchSpec,
    crew: Crew,
    folder: Path | None,
    image_format: str | None,
    notices: Sequence[Notice] = (),
) -> Batch:
    flights = max(len(variant.scenario.flights) for variant in spec.variants)
    try:
        chunks = store.Store() if folder is None else store.FolderStore(folder, spec)
        with hire(crew, spec.runs * len(spec.variants), flights) as workers:
            played = running.play(spec, chunks, workers)
        return _finish(played, folder, image_format, notices)
    except (KeyboardInterrupt, OSError, WorkError) as error:
        if folder is not None:
            going_on = command(spec.kind, resume=folder, csv=unless_plain())
            error.add_note(tr("What was done is kept. To finish: {command}", command=going_on))
        raise


@collected_seldom()
def _finish(
    played: Played, folder: Path | None, image_format: str | None, notices: Sequence[Notice] = ()
) -> Batch:
    spec = played.spec
    report, plots = _REPORTS[spec.kind]
    result = Batch(
        _data=_data(played),
        _report=partial(report, played),
        _notices=[
            *notices,
            *(one for variant in spec.variants for one in variant.scenario.notices),
        ],
        _played=played,
        folder=folder,
    )
    if folder is not None:
        write_csv(folder / "summary.csv", _summary_rows(played))
        if spec.kind == "compare":
            write_csv(folder / "differences.csv", _difference_rows(played))
        _write_rows(played, folder)
        rules = {variant.name: variant.scenario.rules for variant in spec.variants}
        publish(
            result,
            partial(plots, played),
            image_format,
            rules,
            partial(_repeat, spec),
            _write_typical_runs(played, folder),
        )
    return result


def _data(played: Played) -> dict[str, Any]:
    spec = played.spec
    data: dict[str, Any] = {"seed": spec.seed}
    own = list(zip(spec.variants, played.summaries, strict=True))
    if spec.kind == "sweep":
        cells = [
            {"values": dict(v.values), "metrics": estimate_entries(s.estimates)} for v, s in own
        ]
        return data | {"runs": spec.runs, "cells": cells}
    data["results"] = [
        {"scenario": variant.name, "name": variant.scenario.name, "runs": summary.runs}
        | ({"precise": played.is_precise(number)} if spec.until else {})
        | {"metrics": estimate_entries(summary.estimates)}
        | {"orders": batches.orders_of(variant.scenario, summary)}
        | {"examples": batches.examples_of(variant.scenario, summary, spec.seed)}
        for number, (variant, summary) in enumerate(own)
    ]
    if spec.kind == "compare":
        paired = zip(spec.variants[1:], played.differences, strict=True)
        differences = {variant.name: estimate_entries(one.estimates) for variant, one in paired}
        data |= {"runs": spec.runs, "baseline": spec.variants[0].name, "differences": differences}
    return data


def _summary_rows(played: Played) -> Iterator[list[Any]]:
    spec = played.spec
    cells = [one.values if spec.kind == "sweep" else {SCENARIO: one.name} for one in spec.variants]
    found, runs = zip(*((one.estimates, one.runs) for one in played.summaries), strict=True)
    return cell_rows(cells, found, runs, spec.seed)


def _difference_rows(played: Played) -> Iterator[list[Any]]:
    spec = played.spec
    yield ["variant", *ESTIMATE_COLUMNS]
    for variant, differences in zip(spec.variants[1:], played.differences, strict=True):
        for name, estimate in differences.estimates.items():
            yield [variant.name, name, *estimate_cells(estimate, spec.runs, spec.seed)]


def _write_rows(played: Played, folder: Path) -> None:
    schema = row_schema(played.spec)
    if played.spec.rows == "csv":
        rows = (
            row
            for table in row_tables(played)
            for row in zip(*table.to_pydict().values(), strict=True)
        )
        write_csv(folder / "runs.csv", chain([schema.names], rows))
        return
    with (
        files.replacing(folder / "runs.parquet") as scratch,
        scratch.open("wb") as file,  # Given a path, pyarrow may take it for a URI.
        pq.ParquetWriter(file, schema) as writer,
    ):
        group: list[Any] = []
        for table in row_tables(played):
            group.append(table)
            if sum(map(len, group)) * len(schema) >= running.VALUES_IN_A_TABLE:
                writer.write_table(pa.concat_tables(group))
                group.clear()
        if group:
            writer.write_table(pa.concat_tables(group))


def _write_typical_runs(played: Played, folder: Path) -> dict[str, str]:
    """Replays for the report to link to, by caption."""
    spec, links = played.spec, {}
    for number, (variant, summary) in enumerate(
        zip(spec.variants, played.summaries, strict=True), 1
    ):
        name = "replay" + f"-{number}" * (len(spec.variants) > 1) + ".html"
        if spec.kind != "sweep" and spec.version == VERSION:
            run, _ = summary.examples()["typical"]
            phase = Phase(variant.scenario, spec.seed, run)
            events = phase.keep_journal()
            phase.play()
            write_replay(
                folder / name,
                variant.scenario,
                events,
                run_title(_full_name(variant), spec.seed, run),
            )
        if spec.kind != "sweep" and (folder / name).exists():  # An earlier version's is kept.
            links[tr("Replay a typical run of {name}", name=variant.name)] = name
    return links


def _full_name(variant: Variant) -> str:
    name = variant.scenario.title
    return f"{name}: {variant.name}" if variant.values else name


def _repeat(spec: BatchSpec, **more: Any) -> str:
    first = spec.variants[0]
    named = [one for one in spec.variants if not one.values] or [first]
    changes = {p: v for p, v in first.scenario.origin.overrides.items() if p not in first.values}
    axes = sweeps.axes_of(one.values for one in spec.variants) if spec.kind == "sweep" else {}
    if scenarios := axes.pop(SCENARIO, None):
        named = list(spec.variants[:: len(spec.variants) // len(scenarios)])
    return command(
        spec.kind,
        *(one.scenario.origin.source or NO_FILE for one in named),
        orders=list(first.scenario.origin.order_files),
        overrides=changes,
        vary=varied(axes),
        variants=named_changes(
            {one.name: one.values for one in spec.variants[len(named) :] if not axes}
        ),
        until=spec.until,
        **{"max_runs" if spec.until else "runs": spec.runs},
        seed=spec.seed,
        metric=spec.metric,
        **more,
    )
