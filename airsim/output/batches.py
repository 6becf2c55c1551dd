"""The result of a batch, comparison or sweep, and the files that it leaves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from airsim import files
from airsim.commandline import command, named_changes, varied
from airsim.errors import InputError, Notice, Problem, WorkError
from airsim.files import Destination
from airsim.language import tr
from airsim.output.csvfile import unless_plain, write_csv
from airsim.output.estimates import ESTIMATE_COLUMNS, cell_rows, estimate_cells, estimate_entries
from airsim.output.parquet import write_parquet
from airsim.output.result import RUNS, Result, publish
from airsim.output.runs import label_of, write_replay
from airsim.phase.play import Phase
from airsim.report import batches, comparisons, sweeps
from airsim.report.blocks import Plot, Report
from airsim.report.runs import policy_notes, run_title
from airsim.report.terms import titles_of
from airsim.scenario.model import NO_FILE
from airsim.study.batch import running, store
from airsim.study.batch.crew import Crew
from airsim.study.batch.garbage import collected_seldom
from airsim.study.batch.running import Played, row_schema, row_tables
from airsim.study.batch.spec import BatchSpec, Variant
from airsim.study.batch.workers import hire
from airsim.study.variants import SCENARIO, with_code
from airsim.tabletop.policies import Policies, Policy, PolicyTable, names_of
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


def play(spec: BatchSpec, crew: Crew, out: Destination | None, image_format: str | None) -> Batch:
    label = f"{label_of(spec.variants[0].scenario)}-{spec.kind}-seed-{spec.seed}"
    folder = None if out is None else files.claim(out, label, store.spec_entry(spec))
    if folder is not None:
        store.save_spec(folder, spec)
    return _carry_out(spec, crew, folder, image_format)


def resume(folder: Path, crew: Crew, image_format: str | None, policies: Sequence[Policy]) -> Batch:
    spec, begun_with = store.load_spec(folder)
    spec = with_code(spec, policies)
    files.check_writable(folder / "summary.json")
    if spec.version != VERSION or spec.lacks_policies:
        if played := running.read_finished(spec, folder):
            return _finish(played, folder, image_format)
        if spec.lacks_policies:
            raise InputError(Problem(_to_finish_in_python(spec), str(folder)))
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
        chunks = store.Store() if folder is None else store.FolderStore.of(folder, spec)
        with hire(crew, spec.runs * len(spec.variants), flights) as workers:
            played = running.play(spec, chunks, workers)
        return _finish(played, folder, image_format, notices)
    except (KeyboardInterrupt, OSError, WorkError) as error:
        if folder is not None and _has_policies(spec):
            error.add_note(f"{folder}: {_to_finish_in_python(spec)}")
        elif folder is not None:
            going_on = command(spec.kind, resume=folder, csv=unless_plain())
            error.add_note(tr("What was done is kept. To finish: {command}", command=going_on))
        raise


def _has_policies(spec: BatchSpec) -> bool:
    return any(variant.policies for variant in spec.variants)


def _to_finish_in_python(spec: BatchSpec) -> str:
    names = dict.fromkeys(one.name for v in spec.variants for one in v.policies.values())
    return tr(
        "this batch is not finished, and its policies ({names}) are not stored; "
        "give them to airsim.resume(folder, policies=...)",
        names=", ".join(names),
    )


@collected_seldom()
def _finish(
    played: Played, folder: Path | None, image_format: str | None, notices: Sequence[Notice] = ()
) -> Batch:
    spec = played.spec
    report, plots = _REPORTS[spec.kind]
    result = Batch(
        _data=_data(played),
        _report=partial(_with_policies, report, played),
        _rows=partial(_summary_rows, played),
        _tables={RUNS: partial(row_tables, played)}
        | {name: partial(running.named_table, played, name) for name in spec.tables},
        _notices=[
            *notices,
            *(one for variant in spec.variants for one in variant.scenario.notices),
        ],
        _played=played,
        folder=folder,
    )
    if folder is not None:
        if spec.kind == "compare":
            write_csv(folder / "differences.csv", _difference_rows(played))
        _write_rows(played, folder)
        for name in spec.tables:
            write_parquet(
                folder / f"{name}.parquet", result._tables[name](), running.notes_of(spec)
            )
        titles = titles_of(spec.variants)
        rules = {titles[variant.name]: variant.scenario.rules for variant in spec.variants}
        publish(
            result,
            partial(plots, played),
            image_format,
            rules,
            None if _has_policies(spec) else partial(_repeat, spec),
            _write_typical_runs(played, folder),
        )
    return result


def _with_policies(report: Callable[[Played], Report], played: Played) -> Report:
    made = report(played)
    return Report(made.title, [*made.blocks, *policy_notes(_shared_policies(played.spec))])


def _shared_policies(spec: BatchSpec) -> Policies:
    """Those of every variant. The variants are named after the rest."""
    first, *others = (variant.policies for variant in spec.variants)
    return {side: one for side, one in first.items() if all(o.get(side) == one for o in others)}


def _data(played: Played) -> dict[str, Any]:
    spec = played.spec
    data: dict[str, Any] = {"seed": spec.seed} | names_of(_shared_policies(spec))
    own = list(zip(spec.variants, played.summaries, strict=True))
    if spec.kind == "sweep":
        cells = [
            {"values": dict(v.values), "metrics": estimate_entries(s.estimates)}
            | names_of(v.policies)
            for v, s in own
        ]
        return data | {"runs": spec.runs, "cells": cells}
    data["results"] = [
        {"scenario": variant.name, "name": variant.scenario.name, "runs": summary.runs}
        | ({"precise": played.is_precise(number)} if spec.until else {})
        | names_of(variant.policies)
        | {"metrics": estimate_entries(summary.estimates)}
        | {"orders": batches.orders_of(variant.scenario, summary)}
        | {"examples": batches.examples_of(variant, summary, spec.seed)}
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
    if played.spec.rows == "csv":
        rows = (
            row
            for table in row_tables(played)
            for row in zip(*table.to_pydict().values(), strict=True)
        )
        write_csv(folder / "runs.csv", chain([row_schema(played.spec).names], rows))
    else:
        write_parquet(folder / "runs.parquet", row_tables(played), running.notes_of(played.spec))


def _write_typical_runs(played: Played, folder: Path) -> dict[str, str]:
    """Replays for the report to link to, by caption."""
    spec, links, titles = played.spec, {}, titles_of(played.spec.variants)
    for number, (variant, summary) in enumerate(
        zip(spec.variants, played.summaries, strict=True), 1
    ):
        name = "replay" + f"-{number}" * (len(spec.variants) > 1) + ".html"
        if spec.kind != "sweep" and spec.version == VERSION and not spec.lacks_policies:
            run, _ = summary.examples()["typical"]
            phase = Phase(variant.scenario, spec.seed, run)
            events = phase.keep_journal(PolicyTable(phase.sky, variant.policies, spec.seed, run))
            phase.play()
            write_replay(
                folder / name,
                variant.scenario,
                events,
                run_title(_full_name(variant), spec.seed, run),
            )
        if spec.kind != "sweep" and (folder / name).exists():  # An earlier version's is kept.
            links[tr("Replay a typical run of {name}", name=titles[variant.name])] = name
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
        tables=",".join(spec.tables) or None,
        **more,
    )
