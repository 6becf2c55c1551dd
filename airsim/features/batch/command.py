"""Many runs: batch, compare, sweep, and resuming any of them."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypedDict, Unpack

from airsim.base import files, spelling
from airsim.base.errors import InputError
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.arguments import ScenarioSource, Sources
from airsim.commands.declaration import AppJob, Option, command, public
from airsim.commands.options import Settings, StudyOptions
from airsim.commands.policies import PoliciesToCompare, rivals_of
from airsim.features.batch.fight_sweep import FightSweep, sweep_fight
from airsim.features.batch.result import Batch, play, resume_batch
from airsim.features.batch.sweep_report import axes_of
from airsim.features.odds.solving import Method
from airsim.present.result import STUDY_FILES, TABLE_NAMES
from airsim.reading.commandline import command_line, flag, varied
from airsim.reading.settings import parse_value, split_commas
from airsim.runner.spec import BatchSpec, Variant, check_metric, chunk_size
from airsim.runner.variants import grid, listed_values, sweep_cells, with_rivals
from airsim.scenario import sources
from airsim.scenario.formats.fight import short_form
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source

_DEFAULT_MAX_RUNS = 1_000_000
_FILES = (
    *STUDY_FILES, *TABLE_NAMES, "job", "chunks", "runs", "replay", "scores", "map", "completion",
    "differences", "sweep",
)  # fmt: skip


class _RowOptions(TypedDict, total=False):
    policies: options.ComparedPolicies
    commanders: options.ComparedCommanders
    tables: options.Tables
    rows: Annotated[
        str, Option("The file with a row for each run.", "parquet|csv", default="parquet")
    ]


class BatchOptions(_RowOptions, StudyOptions, total=False):
    """The options that a batch, a comparison and a sweep share."""


@command(
    page="report.html",
    writes=_FILES,
    is_resumable=True,
    job=AppJob(
        phrase("Many games"),
        phrase("A full report: scores, losses, and why orders fail."),
        ("runs", "seed"),
    ),
)
def batch(
    scenarios: options.Scenarios,
    *,
    runs: options.Runs = None,
    seed: options.Seed = None,
    until: Annotated[
        Mapping[str, float] | None,
        Option(
            "Play until this 95% interval is so narrow.",
            "METRIC=HALFWIDTH",
            list[str],
            lambda texts: options.pairs(texts, "=", "until", "METRIC=HALFWIDTH"),
            "Instead of `runs`: by metric, the half-width of its 95% interval at which to stop.",
        ),
    ] = None,
    max_runs: Annotated[
        int | None,
        Option(
            "The most runs for --until.  [default: 1000000]",
            typed=int,
            in_python="The most runs for `until`; by default a million.",
        ),
    ] = None,
    **shared: Unpack[BatchOptions],
) -> Batch:
    """Play many air phases: chances, with intervals."""
    settings = Settings(shared)
    variants = _with_rivals(shared, settings.variants(scenarios))
    if until and runs is not None:
        raise InputError(tr("give runs or until, not both; max_runs limits an until"))
    if max_runs is not None and not until:
        raise InputError(tr("max_runs only limits an until; for a fixed number give runs"))
    targets = {check_metric(name, variants): _half_width(w) for name, w in (until or {}).items()}
    if targets:
        runs = _DEFAULT_MAX_RUNS if max_runs is None else max_runs
    return play(_spec("batch", variants, runs, seed, shared, until=targets), settings)


@command(page="report.html", writes=_FILES, is_resumable=True)
def compare(
    scenarios: options.Scenarios,
    *more: options.MoreScenarios,
    variants: options.Variants = None,
    runs: options.Runs = None,
    seed: options.Seed = None,
    metric: options.Metric = None,
    **shared: Unpack[BatchOptions],
) -> Batch:
    """Compare variants on the same dice.

    Each scenario, variant, policy or commander is measured against the first.
    """
    settings = Settings(shared)
    loaded = settings.variants(scenarios, *more)
    loaded = _with_rivals(shared, loaded + arguments.named_variants(loaded[0].scenario, variants))
    if len(loaded) < 2:
        raise InputError(
            tr("there is nothing to compare with; give a second scenario, or a variant")
        )
    names = [variant.name for variant in loaded]
    if len(set(names)) < len(names):
        raise InputError(tr("two variants have the same name: {names}", names=", ".join(names)))
    return play(_spec("compare", loaded, runs, seed, shared, metric=metric), settings)


def _parse_axes(texts: Sequence[str]) -> dict[str, list[Any]]:
    return {
        path: [parse_value(part, flag("vary")) for part in split_commas(text)]
        for path, text in options.pairs(texts, "=", "vary", "PATH=V1,V2").items()
    }


@command(
    page="report.html",
    writes=_FILES,
    is_resumable=True,
    job=AppJob(
        phrase("Try several values"),
        phrase("Each value is played on the same dice. Write 1, 3, 5 or a range, 1..4."),
    ),
)
def sweep(
    scenario: Annotated[
        Sources, Option("Scenario files, shipped names, a folder, or a fight.", typed=list[str])
    ],
    *more: options.MoreScenarios,
    vary: Annotated[
        Mapping[str, Iterable[Any] | str],
        Option(
            "Values to try; 1..6 is a range.",
            "PATH=V1,V2,...",
            list[str],
            _parse_axes,
            'By dotted path, the values to try. "1..6" is a range.',
        ),
    ],
    runs: options.Runs = None,
    seed: options.Seed = None,
    metric: options.Metric = None,
    **shared: Unpack[BatchOptions],
) -> Batch | FightSweep:
    """Play a grid of variants.

    Every combination of the values is played on the same dice, in each scenario. Given a fight, as
    `odds` takes it, it works out the odds of each combination.
    """
    settings = Settings(shared)
    if not vary or not isinstance(vary, Mapping):
        raise InputError(tr("a sweep needs at least one path to vary, with its values"))
    origin = flag("vary")
    cells = grid({path: listed_values(path, own, origin) for path, own in vary.items()}, origin)
    named = [*arguments.listed(scenario), *more]
    if (fight := _fight_among(named)) is None:
        swept = sweep_cells(settings.variants(named), cells, origin)
        loaded = _with_rivals(shared, swept, as_axes=True)
        return play(_spec("sweep", loaded, runs, seed, shared, metric=metric), settings)
    for_scenarios = "orders", "scheduler", "policies", "commanders", "tables"
    given = {key: shared.get(key) or None for key in for_scenarios}
    arguments.refuse_given(tr("this is for scenarios, not for a fight"), **given)
    runs = None if runs is None else arguments.runs_of(runs)
    method = Method(runs=runs, seed=arguments.seed_of(seed))
    subjects = ["FIGHT.yaml" if isinstance(one, Mapping) else one for one in named]
    flags = {"overrides": settings.changes, "vary": varied(axes_of(cells)), "metric": metric}
    repeat = partial(command_line, "sweep", *subjects, **flags)
    return sweep_fight(fight, cells, metric, method, settings, repeat)


@public
def resume(
    folder: Annotated[str | os.PathLike[str], Option("Where its files are.")],
    *,
    policies: Annotated[
        PoliciesToCompare, Option("Those with which it was begun, if it is not finished.")
    ] = None,
    commanders: Annotated[PoliciesToCompare, Option("As for `policies`.")] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plots: options.Plots = "png",
    csv: options.Csv = None,
    lang: options.Lang = None,
    progress: options.ProgressListener = None,
) -> Batch:
    """Finish the batch, comparison or sweep stored in a folder, or open one that is finished."""
    settings = Settings(
        {"jobs": jobs, "scheduler": scheduler, "progress": progress, "plots": plots}
    )
    given = rivals_of({"policies": policies, "commanders": commanders}, [])
    return resume_batch(files.expand_home(folder), settings, given)


def _with_rivals(
    shared: BatchOptions, variants: list[Variant], *, as_axes: bool = False
) -> list[Variant]:
    rivals = rivals_of(shared, [one.scenario for one in variants])
    return with_rivals(variants, rivals, as_axes=as_axes) if rivals else variants


def _fight_among(named: Sequence[ScenarioSource]) -> Source | None:
    """The fight that a sweep's subjects name, if they are not scenarios."""
    texts = [one for one in named if isinstance(one, str) and not os.path.exists(one)]
    if short := short_form(" ".join(texts).split()):
        return short
    if len(named) != 1 or isinstance(alone := named[0], Scenario | None):
        return None
    if isinstance(alone, str | os.PathLike) and sources.scenarios_in(alone) != [alone]:
        return None
    return alone if sources.open_source(alone, "scenario", also=["fight"]).kind == "fight" else None


def _half_width(width: Any) -> float:
    with suppress(ValueError):
        if 0 < (number := float(str(width).replace(",", "."))) < math.inf:
            return number
    message = tr("until needs a half-width above 0, such as 0.01, not {width!r}", width=width)
    raise InputError(message)


def _spec(
    kind: str,
    variants: list[Variant],
    runs: int | None,
    seed: int | None,
    shared: BatchOptions,
    *,
    metric: str | None = None,
    until: dict[str, float] | None = None,
) -> BatchSpec:
    return BatchSpec(
        kind,
        variants,
        seed=arguments.seed_of(seed),
        runs=arguments.runs_of(runs),
        chunk=chunk_size(max(len(variant.scenario.flights) for variant in variants)),
        until=until or {},
        metric=None if metric is None else check_metric(metric, variants),
        rows=spelling.one_of("rows", shared.get("rows", "parquet"), ("parquet", "csv")),
        tables=arguments.tables_of(shared.get("tables")),
    )
