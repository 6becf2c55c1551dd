"""The result of a batch, comparison or sweep, and the files that it leaves."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from airsim.base import files
from airsim.base.errors import InputError, Notice, Problem, WorkError
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.engine.commanders import COMMANDERS, Deciders
from airsim.features.batch import (
    comparison_report,
    factorial,
    factorial_report,
    paired_sweep,
    repeating,
    scenarios_report,
    sweep_report,
)
from airsim.features.batch.report import batch_plots, batch_report, examples_of, orders_of
from airsim.features.planner.flags import as_flags, computers_among
from airsim.game.files import label_of, write_replay
from airsim.game.game import Game
from airsim.game.report import decider_notes, run_title
from airsim.game.start import Start
from airsim.present.blocks import Plot, Report, numbered
from airsim.present.csvfile import unless_plain, write_csv
from airsim.present.estimate_rows import (
    ESTIMATE_COLUMNS,
    cell_rows,
    estimate_cells,
    estimate_entries,
)
from airsim.present.parquet import write_parquet
from airsim.present.result import RUNS, Entry, JsonKey, Result, publish
from airsim.present.terms import titles_of
from airsim.reading.commandline import command_line
from airsim.reading.yamlfile import cell_text
from airsim.runner import running, store
from airsim.runner.gc_tuning import fewer_collections
from airsim.runner.intervals import EstimateEntry
from airsim.runner.running import PlayedBatch, row_schema, row_tables
from airsim.runner.spec import BatchSpec
from airsim.runner.store import spec_entry
from airsim.runner.variants import SCENARIO, Rivals, with_code
from airsim.runner.workers import start_workers
from airsim.version import VERSION

_PICTURES = re.compile(r"(scenarios|scores|map|completion|replay)(-\d+)?[.](png|svg|html)")
_COMMANDS = {"factorial": "interactions"}  # where that differs from the kind


class _Telling(NamedTuple):
    """What one kind of batch makes of its runs."""

    data: dict[str, Any]
    report: Callable[[], Report]
    plots: Callable[[], Iterable[Plot]]
    rows: Callable[[], Iterable[Sequence[Any]]]


@dataclass(kw_only=True, repr=False)
class Batch(Result):
    """A batch, a comparison, a sweep or a factorial.

    The conversions give one row for each run, or with `summary=True` one for each estimate.
    """

    seed = JsonKey[int]("Of the dice.")
    runs = JsonKey[int]("Of each variant, in a comparison or a sweep.")
    results = JsonKey[list[Entry]](
        "For each variant: its name, metrics, orders and examples; in a sweep, its name and cells."
    )
    errors = JsonKey[list[Entry]]("In a batch: the faults of the files that were left out.")
    metric = JsonKey[str]("The one that a sweep or a factorial is about.")
    highest = JsonKey[list[Entry]](
        "A sweep's highest cell and those tied with it, by their values."
    )
    lowest = JsonKey[list[Entry]]("The same for the lowest.")
    flights = JsonKey[list[str]]("The factors of a factorial.")
    design = JsonKey[Entry]("A factorial's number of cells, and its resolution.")
    terms = JsonKey[list[Entry]]("A factorial's effects of one, two and three flights.")
    findings = JsonKey[list[str]]("For a factorial or a sweep with variants: the answer in words.")
    baseline = JsonKey[str]("The variant against which a comparison measures the others.")
    differences = JsonKey[dict[str, dict[str, EstimateEntry]]]("By variant, and then by metric.")
    cells = JsonKey[list[Entry]]("For each cell of a sweep: its values and metrics.")
    policies = JsonKey[dict[str, str]]("The name of each side's policy, where all variants agree.")
    commanders = JsonKey[dict[str, str]]("The name of each side's commander, likewise.")

    _played: PlayedBatch = field(compare=False)

    @property
    def metrics(self) -> dict[str, EstimateEntry]:
        """The estimates of the first scenario or cell."""
        return estimate_entries(self._played.summaries[0].estimates)


def play(spec: BatchSpec, settings: Settings) -> Batch:
    label = f"{label_of(spec.variants[0].scenario)}-{spec.kind}-seed-{spec.seed}"
    identity = None if settings.out is None else spec_entry(spec)
    if identity and spec.subjects:  # The same folder takes it again when a scenario has changed.
        label = f"{files.slug(Path(spec.subjects[0]).resolve().stem)}-batch-seed-{spec.seed}"
        origin = spec.variants[0].scenario.origin
        marks = sorted({repr(one.deciders.marks()) for one in spec.variants})
        identity["subjects"] = [str(Path(one).resolve()) for one in spec.subjects]
        identity |= {
            "asked": [origin.overrides, origin.order_files, marks],
            "variants": None,
            "fingerprint": None,
            "faults": None,
        }
    folder = files.claim(settings.out, label, identity)
    if folder is not None:
        store.save_spec(folder, spec)
    if folder is not None and spec.subjects:
        # These are of the scenarios as they were. A folder with edited ones is not claimed.
        for path in [path for path in folder.iterdir() if _PICTURES.fullmatch(path.name)]:
            path.unlink()
    return _play_to_end(spec, settings, folder)


def resume_batch(folder: Path, settings: Settings, given: Rivals) -> Batch:
    spec, begun_with = store.load_spec(folder)
    spec = with_code(spec, {**given, (COMMANDERS, ""): computers_among(spec.functions)})
    files.check_writable(folder / "summary.json")
    if spec.version != VERSION or spec.lacks_code:
        if played := running.read_finished(spec, folder):
            return _result(played, folder, settings.image_format)
        if spec.lacks_code:
            raise InputError(Problem(_to_finish_in_python(spec), str(folder)))
        # A new version changes the batch's fingerprint, so every stored chunk is played again.
        spec, begun_with = replace(spec, version=VERSION), spec.version
        store.save_spec(folder, spec, begun_with)
    message = tr(
        "This batch was begun with airsim {old}. Its stored runs were played again with {new}, "
        "so that rows of two versions are not mixed.",
        old=begun_with,
        new=VERSION,
    )
    notices = [] if begun_with == VERSION else [Notice(message, code="played_again")]
    return _play_to_end(spec, settings, folder, notices)


def _play_to_end(
    spec: BatchSpec, settings: Settings, folder: Path | None, notices: Sequence[Notice] = ()
) -> Batch:
    flights = max(len(variant.scenario.flights) for variant in spec.variants)
    try:
        chunks = store.Store() if folder is None else store.FolderStore.of(folder, spec)
        with start_workers(settings.workers, spec.runs * len(spec.variants), flights) as workers:
            played = running.play(spec, chunks, workers)
        return _result(played, folder, settings.image_format, notices)
    except (KeyboardInterrupt, OSError, WorkError) as error:
        if folder is not None and _seating_flags(spec) is None:
            error.add_note(f"{folder}: {_to_finish_in_python(spec)}")
        elif folder is not None:
            going_on = command_line(
                _COMMANDS.get(spec.kind, spec.kind), resume=folder, csv=unless_plain()
            )
            error.add_note(tr("What was done is kept. To finish: {command}", command=going_on))
        raise


def _seating_flags(spec: BatchSpec) -> dict[str, Any] | None:
    """None if only a program can give its policies and commanders."""
    first, *others = (as_flags(variant.deciders) for variant in spec.variants)
    return first if all(one == first for one in others) else None


def _to_finish_in_python(spec: BatchSpec) -> str:
    return tr(
        "this batch is not finished, and its functions ({names}) are not stored; "
        "give them to airsim.resume(folder, {arguments})",
        names=", ".join(dict.fromkeys(one.name for _, one in spec.functions)),
        arguments=", ".join(dict.fromkeys(f"{kind}=..." for kind, _ in spec.functions)),
    )


@fewer_collections()
def _result(
    played: PlayedBatch,
    folder: Path | None,
    image_format: str | None,
    notices: Sequence[Notice] = (),
) -> Batch:
    spec = played.spec
    told = _telling(played)
    notices = [*notices, *(one for variant in spec.variants for one in variant.scenario.notices)]
    result = Batch(
        _data={"seed": spec.seed} | _shared_deciders(spec).names() | told.data,
        _report=partial(_with_notes, told.report, spec),
        _rows=told.rows,
        _faults=spec.faults,
        _tables={RUNS: partial(row_tables, played)}
        | {name: partial(running.named_table, played, name) for name in spec.tables},
        _notices=notices,
        _played=played,
        folder=folder,
    )
    if folder is None:
        return result
    if spec.baselines:
        write_csv(folder / "differences.csv", _difference_rows(played))
    _write_rows(played, folder)
    for name in spec.tables:
        write_parquet(folder / f"{name}.parquet", result._tables[name](), running.notes_of(spec))
    titles = titles_of(spec.variants)
    rules = {titles[variant.name]: variant.scenario.rules for variant in spec.variants}
    seated = _seating_flags(spec)
    repeat = None if seated is None else partial(repeating.command_for, spec, **seated)
    has_replays = spec.kind == "compare" or (spec.kind == "batch" and spec.metric is None)
    links = _write_typical_runs(played, folder) if has_replays else {}
    publish(result, told.plots, image_format, rules, repeat, links)
    return result


def _with_notes(report: Callable[[], Report], spec: BatchSpec) -> Report:
    made = report()
    made.add(*decider_notes(_shared_deciders(spec)))
    return made


def _shared_deciders(spec: BatchSpec) -> Deciders:
    """Those that every variant has. Any others are in the variants' names."""
    first, *others = (variant.deciders.seated() for variant in spec.variants)
    return Deciders.of({s: one for s, one in first.items() if all(o.get(s) == one for o in others)})


def _telling(played: PlayedBatch) -> _Telling:
    spec, rows = played.spec, partial(_summary_rows, played)
    if spec.kind == "factorial":
        found = factorial.terms_of(played)
        return _Telling(
            {"runs": spec.runs} | factorial_report.factorial_data(found),
            partial(factorial_report.factorial_report, found),
            partial(factorial_report.factorial_plots, found),
            partial(factorial_report.factorial_rows, found),
        )
    if spec.kind == "sweep":
        return _telling_of_a_sweep(played)
    data: dict[str, Any] = {"results": _results(played)}
    if spec.kind == "compare":
        paired = zip(spec.variants[1:], played.differences, strict=True)
        differences = {variant.name: estimate_entries(one.estimates) for variant, one in paired}
        data |= {"runs": spec.runs, "baseline": spec.variants[0].name, "differences": differences}
        report, plots = comparison_report.compare_report, comparison_report.compare_plots
    elif spec.metric is not None:
        report, plots = scenarios_report.scenarios_report, scenarios_report.scenarios_plots
        rows = partial(scenarios_report.scenario_rows, played)
    else:
        report, plots = batch_report, batch_plots
    if spec.kind == "batch":
        data["errors"] = [asdict(one) for one in spec.faults]
    return _Telling(data, partial(report, played), partial(plots, played), rows)


def _telling_of_a_sweep(played: PlayedBatch) -> _Telling:
    grid, rows = sweep_report.grid_of(played), partial(_summary_rows, played)
    cells = [
        {"values": dict(v.values), "metrics": estimate_entries(s.estimates)} | v.deciders.names()
        for v, s in played.by_variant
    ]
    data = {"runs": played.spec.runs, "metric": grid.metric, "cells": cells} | grid.ties()
    report, plots = (
        partial(sweep_report.sweep_report, grid),
        partial(sweep_report.sweep_plots, grid),
    )
    if not played.spec.baselines:
        return _Telling(data, report, plots, rows)
    found = paired_sweep.paired_of(played, grid)
    data["results"] = paired_sweep.results_of(played, found)
    data["findings"] = list(paired_sweep.sentences(found))
    return _Telling(
        data,
        lambda: paired_sweep.paired_report(found, report()),
        lambda: [paired_sweep.paired_plot(found), *plots()],
        rows,
    )


def _results(played: PlayedBatch) -> list[dict[str, Any]]:
    spec = played.spec
    return [
        {"scenario": variant.name, "name": variant.scenario.name, "runs": summary.runs}
        | ({"precise": played.is_precise(number)} if spec.until else {})
        | variant.deciders.names()
        | {"metrics": estimate_entries(summary.estimates)}
        | {"orders": orders_of(variant.scenario, summary)}
        | {"examples": examples_of(variant, summary, spec.seed)}
        for number, (variant, summary) in enumerate(played.by_variant)
    ]


def _summary_rows(played: PlayedBatch) -> Iterator[list[Any]]:
    spec = played.spec
    cells = [one.values if spec.kind == "sweep" else {SCENARIO: one.name} for one in spec.variants]
    found, runs = zip(*((one.estimates, one.runs) for one in played.summaries), strict=True)
    return cell_rows(cells, found, runs, spec.seed)


def _difference_rows(played: PlayedBatch) -> Iterator[list[Any]]:
    spec = played.spec
    axes = list(spec.variants[0].values) if spec.has_cells else []
    yield [*(axes or ["variant"]), *ESTIMATE_COLUMNS]
    for variant, differences in zip(
        spec.variants[spec.baselines :], played.differences, strict=True
    ):
        for name, estimate in differences.estimates.items():
            which = [cell_text(variant.values[axis]) for axis in axes] or [variant.name]
            yield [*which, name, *estimate_cells(estimate, spec.runs, spec.seed)]


def _write_rows(played: PlayedBatch, folder: Path) -> None:
    if played.spec.rows == "csv":
        parts = (zip(*table.to_pydict().values(), strict=True) for table in row_tables(played))
        header = row_schema(played.spec).names
        write_csv(folder / "runs.csv", chain([header], chain.from_iterable(parts)))
    else:
        write_parquet(folder / "runs.parquet", row_tables(played), running.notes_of(played.spec))


def _write_typical_runs(played: PlayedBatch, folder: Path) -> dict[str, str]:
    """Write a replay of each variant. It returns their file names, by the caption of the link."""
    spec, links, titles = played.spec, {}, titles_of(played.spec.variants)
    for number, (variant, summary) in enumerate(played.by_variant, 1):
        name, scenario = numbered("replay", number, len(titles) > 1) + ".html", variant.scenario
        if spec.version == VERSION and not spec.lacks_code:
            run, _ = summary.examples()["typical"]
            policies, commanders = variant.deciders.policies, variant.deciders.commanders
            game = Game._from_start(Start(scenario, spec.seed, run, None, policies, commanders))
            subject = f"{scenario.title}: {variant.name}" if variant.values else scenario.title
            title = run_title(subject, spec.seed, run)
            write_replay(folder / name, scenario, game.finish().events, title)
        if (folder / name).exists():  # A replay that an earlier version wrote is kept.
            links[tr("Replay a typical run of {name}", name=titles[variant.name])] = name
    return links
