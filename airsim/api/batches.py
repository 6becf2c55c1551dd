"""Many runs: batch, compare, sweep, and resuming any of them."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from airsim import files, language, spelling
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, Progress, ScenarioSource, Sources
from airsim.api.policies import Rivals, rivals_of
from airsim.commandline import command, flag, varied
from airsim.errors import InputError, Problem
from airsim.files import Destination
from airsim.language import tr
from airsim.output import batches, csvfile, fightsweep
from airsim.output.batches import Batch
from airsim.output.result import Result, image_format_of
from airsim.report.sweeps import axes_of
from airsim.scenario import sources
from airsim.scenario.formats.fight import load_fight, short_form
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source
from airsim.study import variants as making
from airsim.study.batch.spec import BatchSpec, Variant, check_metric, chunk_size
from airsim.study.fightsweep import default_metric as default_fight_metric
from airsim.study.odds import Method

_DEFAULT_RUNS = 1000
_DEFAULT_MAX_RUNS = 1_000_000


def batch(
    scenarios: Sources,
    *,
    runs: int | None = None,
    seed: int | None = None,
    until: Mapping[str, float] | None = None,
    max_runs: int | None = None,
    policies: Rivals = None,
    tables: Sequence[str] | None = None,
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
        variants = _led_by(policies, arguments.variants_of(scenarios, overrides, orders))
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
            "batch",
            variants,
            _DEFAULT_RUNS if runs is None else runs,
            seed,
            None,
            rows,
            targets,
            tables,
        )
        return _carry_out(spec, out, jobs, scheduler, plots, csv, progress)


def compare(
    scenarios: Sources,
    *more: ScenarioSource,
    variants: Mapping[str, Mapping[str, Any]] | None = None,
    runs: int = _DEFAULT_RUNS,
    seed: int | None = None,
    metric: str | None = None,
    policies: Rivals = None,
    tables: Sequence[str] | None = None,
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

    `variants={name: {path: value}}` adds variants of the first, and so does a list of several
    `policies` for a side, in which None is its doctrine.
    """
    with language.speaking(lang):
        loaded = arguments.variants_of([*arguments.listed(scenarios), *more], overrides, orders)
        loaded += arguments.named_variants(loaded[0].scenario, variants)
        loaded = _led_by(policies, loaded)
        if len(loaded) < 2:
            raise InputError(
                tr("there is nothing to compare with; give a second scenario, or a variant")
            )
        names = [variant.name for variant in loaded]
        if len(set(names)) < len(names):
            raise InputError(tr("two variants have the same name: {names}", names=", ".join(names)))
        spec = _spec("compare", loaded, runs, seed, metric, rows, {}, tables)
        return _carry_out(spec, out, jobs, scheduler, plots, csv, progress)


def sweep(
    scenario: Sources,
    *more: ScenarioSource,
    vary: Mapping[str, Iterable[Any] | str],
    runs: int | None = None,
    seed: int | None = None,
    metric: str | None = None,
    policies: Rivals = None,
    tables: Sequence[str] | None = None,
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
) -> Result:
    """Play every combination of `vary={path: values}` on the same dice, in each scenario.

    Given a fight, as `odds` takes it, it works out each combination's odds.
    """
    with language.speaking(lang):
        if not vary or not isinstance(vary, Mapping):
            raise InputError(tr("a sweep needs at least one path to vary, with its values"))
        cells = making.grid(
            {path: making.listed_values(path, v, flag("vary")) for path, v in vary.items()},
            flag("vary"),
        )
        named = [*arguments.listed(scenario), *more]
        if (fight := _fight_among(named)) is not None:
            unfit = {
                "orders": orders,
                "scheduler": scheduler,
                "policies": policies,
                "tables": tables,
            }
            for name, given in unfit.items():
                if given:
                    raise InputError(
                        Problem(tr("this is for scenarios, not for a fight"), flag(name))
                    )
            how = Method(
                runs=None if runs is None else arguments.runs_of(runs), seed=arguments.seed_of(seed)
            )
            with csvfile.writing(csv):
                return _sweep_fight(
                    fight, named, plain_changes(overrides), cells, metric, how, out, plots, progress
                )
        loaded = making.sweep_cells(
            arguments.variants_of(named, overrides, orders), cells, flag("vary")
        )
        loaded = _led_by(policies, loaded, as_axes=True)
        spec = _spec(
            "sweep", loaded, _DEFAULT_RUNS if runs is None else runs, seed, metric, rows, {}, tables
        )
        return _carry_out(spec, out, jobs, scheduler, plots, csv, progress)


def resume(
    folder: str | os.PathLike[str],
    *,
    policies: Rivals = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Batch:
    """Finish the batch, comparison or sweep stored in a folder, or open one that is finished.

    One that was begun with `policies` needs the same again to be finished.
    """
    with language.speaking(lang), csvfile.writing(csv):
        crew = arguments.crew_of(jobs, scheduler, progress)
        given = [one for own in rivals_of(policies, []).values() for one in own if one]
        return batches.resume(files.at_home(folder), crew, image_format_of(plots), given)


def _led_by(policies: Rivals, variants: list[Variant], *, as_axes: bool = False) -> list[Variant]:
    rivals = rivals_of(policies, (one.scenario for one in variants))
    return making.with_policies(variants, rivals, as_axes=as_axes) if rivals else variants


def _fight_among(named: Sequence[ScenarioSource]) -> Source | None:
    words = [
        word
        for one in named
        if isinstance(one, str) and not os.path.exists(one)
        for word in one.split()
    ]
    if short := short_form(words):
        return short
    alone = named[0] if len(named) == 1 else None
    if (
        alone is None
        or isinstance(alone, Scenario)
        or (isinstance(alone, str | os.PathLike) and sources.scenarios_in(alone) != [alone])
    ):
        return None
    return alone if sources.open_source(alone, "scenario", also=["fight"]).kind == "fight" else None


def _sweep_fight(
    fight: Source,
    named: Sequence[ScenarioSource],
    changes: Mapping[str, Any],
    cells: Sequence[Mapping[str, Any]],
    metric: str | None,
    how: Method,
    out: Destination | None,
    plots: str | bool | None,
    progress: Progress,
) -> Result:
    name = default_fight_metric(load_fight(fight, changes), cells[0]) if metric is None else metric
    plans = making.each_made(
        lambda _, cell: load_fight(fight, {**changes, **cell}),
        [(making.describe(cell), cell) for cell in cells],
        Problem("", flag("vary")),
    )
    subjects = ["FIGHT.yaml" if isinstance(one, Mapping) else one for one in named]
    repeat = partial(
        command, "sweep", *subjects, overrides=changes, vary=varied(axes_of(cells)), metric=metric
    )
    return fightsweep.sweep(cells, plans, name, how, progress, out, image_format_of(plots), repeat)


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
    tables: Sequence[str] | None,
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
        tables=arguments.tables_of(tables),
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
