"""Many runs: batch, compare, sweep, and resuming any of them."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations, product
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
from airsim.features.campaign.result import CampaignResult
from airsim.features.campaign.resuming import holds_a_campaign, resume_campaign
from airsim.features.odds.solving import Method
from airsim.features.planner.flags import with_computer
from airsim.present.result import STUDY_FILES, TABLE_NAMES
from airsim.reading.commandline import command_line, flag, varied
from airsim.reading.settings import parse_value, split_commas
from airsim.runner.spec import BatchSpec, Variant, check_metric, chunk_size
from airsim.runner.variants import SCENARIO, VARIANT, grid, listed_values, sweep_cells, with_rivals
from airsim.scenario import loading, sources
from airsim.scenario.formats.fight import short_form
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source

_DEFAULT_MAX_RUNS = 1_000_000
# Neither may change when a scenario does, or a repeat would play all the others again.
SEED_OF_A_FOLDER, _CHUNK_OF_A_FOLDER = 1, 200
_FILES = (
    *STUDY_FILES, *TABLE_NAMES, "job", "chunks", "runs", "replay", "scores", "map", "completion",
    "differences", "sweep", "scenarios",
)  # fmt: skip


class _RowOptions(TypedDict, total=False):
    policies: options.ComparedPolicies
    commanders: options.ComparedCommanders
    computer: options.ComputerSides
    level: options.Level
    style: options.Style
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
            lambda texts: options.pairs(texts, "=", "until", "METRIC=HALFWIDTH", at_last=True),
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
    metric: Annotated[
        str | None, Option("Give one row for each scenario, with this metric or formula.")
    ] = None,
    **shared: Unpack[BatchOptions],
) -> Batch:
    """Play many air phases: chances, with intervals.

    Of several files, one that is faulty is left out, and its faults are in the result's `errors`.
    """
    settings, named = Settings(shared), arguments.listed(scenarios)

    def suits(scenario: Scenario) -> None:
        for name in filter(None, [metric, *(until or ())]):
            check_metric(name, [Variant(scenario.name, scenario)])
        with_computer(None, scenario.sides, shared.get("computer"), None, None)

    sound, faults = settings.sound_variants(scenarios, check=suits)
    variants = _with_rivals(shared, sound)
    if until and runs is not None:
        raise InputError(tr("give runs or until, not both; max_runs limits an until"))
    if max_runs is not None and not until:
        raise InputError(tr("max_runs only limits an until; for a fixed number give runs"))
    targets = {check_metric(name, variants): _half_width(w) for name, w in (until or {}).items()}
    if targets:
        runs = _DEFAULT_MAX_RUNS if max_runs is None else max_runs
    paths = tuple(os.fspath(one) for one in named if isinstance(one, str | os.PathLike))
    is_folder = any(map(os.path.isdir, paths))
    is_kept_apart = len(paths) == len(named) and (is_folder or (metric and len(paths) > 1))
    if is_kept_apart and seed is None:
        seed = SEED_OF_A_FOLDER
    spec = _spec("batch", variants, runs, seed, shared, until=targets, metric=metric)
    if is_kept_apart:
        spec = replace(spec, subjects=paths, chunk=_CHUNK_OF_A_FOLDER)
    return play(replace(spec, faults=tuple(faults)), settings)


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
    _refuse_namesakes(loaded)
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
    variants: options.Variants = None,
    runs: options.Runs = None,
    seed: options.Seed = None,
    metric: options.Metric = None,
    **shared: Unpack[BatchOptions],
) -> Batch | FightSweep:
    """Play a grid of variants.

    Every combination of the values is played on the same dice, in each scenario. Each of the
    `variants` is measured against the scenario at every point. Given a fight, as `odds` takes it,
    it works out the odds of each combination.
    """
    settings = Settings(shared)
    if not vary or not isinstance(vary, Mapping):
        raise InputError(tr("a sweep needs at least one path to vary, with its values"))
    origin = flag("vary")
    cells = grid({path: listed_values(path, own, origin) for path, own in vary.items()}, origin)
    named = [*arguments.listed(scenario), *more]
    if (fight := _fight_among(named)) is None:
        bases, axis = settings.variants(named), SCENARIO
        if variants:
            bases, axis = _with_variants(bases, variants, cells), VARIANT
        swept = sweep_cells(bases, cells, origin, axis)
        loaded = _with_rivals(shared, swept, as_axes=True)
        return play(_spec("sweep", loaded, runs, seed, shared, metric=metric), settings)
    for_scenarios = (
        "orders",
        "scheduler",
        "policies",
        "commanders",
        "tables",
        "computer",
        "level",
        "style",
    )
    given = {key: shared.get(key) or None for key in for_scenarios} | {"variants": variants or None}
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
) -> Batch | CampaignResult:
    """Finish the runs that are stored in a folder, or open them again if they are finished.

    They may be those of a batch, a comparison, a sweep, a factorial or a campaign.
    """
    settings = Settings(
        {"jobs": jobs, "scheduler": scheduler, "progress": progress, "plots": plots}
    )
    given = rivals_of({"policies": policies, "commanders": commanders}, [])
    path = files.expand_home(folder)
    return (resume_campaign if holds_a_campaign(path) else resume_batch)(path, settings, given)


def _with_variants(
    bases: list[Variant],
    variants: Mapping[str, Mapping[str, Any]],
    cells: Sequence[Mapping[str, Any]],
) -> list[Variant]:
    if len(bases) > 1:
        raise arguments.argument_error("variants", tr("this is for one scenario at a time"))
    every = bases + arguments.named_variants(bases[0].scenario, variants)
    for one, cell in product(every[1:], (cells[0], cells[-1])):
        if _sets_the_same(bases[0].scenario, one.values, cell):
            message = tr("{name!r} sets what is varied too; keep one of the two", name=one.name)
            raise arguments.argument_error("variants", message)
    _refuse_namesakes(every)
    return every


def _sets_the_same(base: Scenario, one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """One path has many spellings, so it is tried whether the order of the changes matters."""
    with suppress(InputError):  # The sweep reports that, with its cell.
        first, last = (
            loading.load(loading.load(base, a), b) for a, b in permutations([one, other])
        )
        return first.to_dict() != last.to_dict()
    return False


def _refuse_namesakes(variants: Sequence[Variant]) -> None:
    names = [variant.name for variant in variants]
    if len(set(names)) < len(names):
        raise InputError(tr("two variants have the same name: {names}", names=", ".join(names)))


def _with_rivals(
    shared: BatchOptions, variants: list[Variant], *, as_axes: bool = False
) -> list[Variant]:
    asked = shared.get("computer"), shared.get("level"), shared.get("style")
    commanders = with_computer(shared.get("commanders"), variants[0].scenario.sides, *asked)
    rivals = rivals_of({**shared, "commanders": commanders}, [one.scenario for one in variants])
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
