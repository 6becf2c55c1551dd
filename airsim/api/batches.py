"""Many runs: batch, compare, sweep, and resuming any of them."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from airsim import files, language, spelling
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, Progress, ScenarioSource
from airsim.commandline import flag
from airsim.errors import InputError, Problem
from airsim.files import Destination
from airsim.language import tr
from airsim.output import batches, csvfile
from airsim.output.batches import Batch
from airsim.output.result import image_format_of
from airsim.scenario import sources
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import plain_changes
from airsim.study import variants as making
from airsim.study.batch.spec import BatchSpec, Variant, check_metric, chunk_size

_DEFAULT_RUNS = 1000
_DEFAULT_MAX_RUNS = 1_000_000
Sources = ScenarioSource | Sequence[ScenarioSource]


def batch(
    scenarios: Sources,
    *,
    runs: int | None = None,
    seed: int | None = None,
    until: Mapping[str, float] | None = None,
    max_runs: int | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    rows: str = "parquet",
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Batch:
    """Play one scenario, several, or a folder of them, many times each.

    Give `runs`, or `until={metric: half_width}` to stop once those 95% intervals are so narrow.
    """
    with language.speaking(lang):
        variants = _load_all(scenarios, overrides, orders)
        if until and runs is not None:
            raise InputError(tr("give runs or until, not both; max_runs limits an until"))
        if max_runs is not None and not until:
            raise InputError(tr("max_runs only limits an until; for a fixed number give runs"))
        targets = {
            check_metric(name, variants): _half_width(width)
            for name, width in (until or {}).items()
        }
        if targets:
            runs = _DEFAULT_MAX_RUNS if max_runs is None else max_runs
        spec = _spec(
            "batch", variants, _DEFAULT_RUNS if runs is None else runs, seed, None, rows, targets
        )
        return _carry_out(spec, out, jobs, scheduler, plots, csv, progress)


def compare(
    scenarios: Sources,
    *more: ScenarioSource,
    variants: Mapping[str, Mapping[str, Any]] | None = None,
    runs: int = _DEFAULT_RUNS,
    seed: int | None = None,
    metric: str | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    rows: str = "parquet",
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Batch:
    """Play scenarios on the same dice, and measure each against the first.

    `variants={name: {path: value}}` adds variants of the first.
    """
    with language.speaking(lang):
        loaded = _load_all([*_listed(scenarios), *more], overrides, orders)
        changes = [(str(name), plain_changes(values)) for name, values in (variants or {}).items()]
        making.check_count(len(changes), flag("variants"))
        loaded += making.make_variants(loaded[0].scenario, changes, Problem("", flag("variants")))
        if len(loaded) < 2:
            raise InputError(
                tr("there is nothing to compare with; give a second scenario, or a variant")
            )
        names = [variant.name for variant in loaded]
        if len(set(names)) < len(names):
            raise InputError(tr("two variants have the same name: {names}", names=", ".join(names)))
        spec = _spec("compare", loaded, runs, seed, metric, rows, {})
        return _carry_out(spec, out, jobs, scheduler, plots, csv, progress)


def sweep(
    scenario: ScenarioSource,
    *,
    vary: Mapping[str, Iterable[Any] | str],
    runs: int = _DEFAULT_RUNS,
    seed: int | None = None,
    metric: str | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    rows: str = "parquet",
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Batch:
    """Play every combination of `vary={path: values}` on the same dice."""
    with language.speaking(lang):
        if not vary or not isinstance(vary, Mapping):
            raise InputError(tr("a sweep needs at least one path to vary, with its values"))
        cells = making.grid(
            {path: making.listed_values(path, v, flag("vary")) for path, v in vary.items()},
            flag("vary"),
        )
        changes = [(making.describe(cell), cell) for cell in cells]
        loaded = making.make_variants(
            arguments.scenario_of(scenario, overrides, orders), changes, Problem("", flag("vary"))
        )
        spec = _spec("sweep", loaded, runs, seed, metric, rows, {})
        return _carry_out(spec, out, jobs, scheduler, plots, csv, progress)


def resume(
    folder: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Batch:
    """Finish the batch, comparison or sweep stored in a folder, or open one that is finished."""
    with language.speaking(lang), csvfile.writing(csv):
        crew = arguments.crew_of(jobs, scheduler, progress)
        return batches.resume(files.at_home(folder), crew, image_format_of(plots))


def _listed(scenarios: Sources) -> list[ScenarioSource]:
    if isinstance(scenarios, str | os.PathLike | Mapping | Scenario) or not isinstance(
        scenarios, Iterable
    ):
        return [scenarios]
    return list(scenarios)


def _load_all(scenarios: Sources, overrides: Overrides, orders: OrderFiles) -> list[Variant]:
    loaded, problems = [], list[Problem]()
    for source in _listed(scenarios):
        for one in (
            sources.scenarios_in(source) if isinstance(source, str | os.PathLike) else [source]
        ):
            try:
                loaded.append(arguments.scenario_of(one, overrides, orders))
            except InputError as error:
                problems += error.errors
    if problems or not loaded:
        raise InputError(*problems or [Problem(tr("name at least one scenario"))])
    names = [Path(one.origin.source).stem if one.origin.source else one.name for one in loaded]
    return list(map(Variant, making.distinct_names(names), loaded))


def _half_width(width: Any) -> float:
    try:
        if 0 < (number := float(str(width).replace(",", "."))) < math.inf:
            return number
    except ValueError:
        pass
    raise InputError(
        tr("until needs a half-width above 0, such as 0.01, not {width!r}", width=width)
    )


def _spec(
    kind: str,
    variants: list[Variant],
    runs: int,
    seed: int | None,
    metric: str | None,
    rows: str,
    until: dict[str, float],
) -> BatchSpec:
    return BatchSpec(
        kind,
        variants,
        seed=arguments.seed_of(seed),
        runs=arguments.runs_of(runs),
        chunk=chunk_size(max(len(variant.scenario.flights) for variant in variants)),
        until=until,
        metric=None if metric is None else check_metric(metric, variants),
        rows=spelling.one_of("rows", rows, ("parquet", "csv")),
    )


def _carry_out(
    spec: BatchSpec,
    out: Destination | None,
    jobs: int | None,
    scheduler: str | None,
    plots: str | bool | None,
    csv: str | None,
    progress: Progress,
) -> Batch:
    with csvfile.writing(csv):
        crew = arguments.crew_of(jobs, scheduler, progress)
        return batches.play(spec, crew, out, image_format_of(plots))
