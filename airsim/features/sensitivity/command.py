"""The command that finds how much airsim's own default values matter."""

from functools import partial
from typing import Annotated, Any, Unpack

from airsim.base import files, maxima
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.declaration import AppJob, Option, command
from airsim.commands.options import Settings, StudyOptions
from airsim.features.sensitivity import measuring, report
from airsim.game.files import label_of
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells
from airsim.present.result import STUDY_FILES, Entry, JsonKey, Result, publish
from airsim.reading.commandline import named_changes
from airsim.runner.intervals import Estimate, EstimateEntry
from airsim.runner.spec import Variant, check_metric, default_metric
from airsim.runner.variants import check_count
from airsim.runner.workers import start_workers

_WORLDS = 40


class SensitivityResult(Result):
    """What one step of each default value changes."""

    seed = JsonKey[int]("Of the dice.")
    runs = JsonKey[int]("Of each variant.")
    metric = JsonKey[str]("What is measured.")
    baseline = JsonKey[EstimateEntry]("The metric with the values as they are.")
    effects = JsonKey[dict[str, Entry]]("By path: its value and step, and the effect down and up.")
    variants = JsonKey[dict[str, Entry]](
        "By name: its difference, and how that holds in the worlds."
    )
    findings = JsonKey[list[str]]("The answer, in sentences.")
    scenario = JsonKey[Entry]("As it was played.")


@command(
    page="report.html",
    writes=(*STUDY_FILES, "sensitivity"),
    job=AppJob(
        phrase("How much the default values matter"),
        phrase(
            "Cruise, endurance and the like are airsim's own values, not history. "
            "Each is moved a step down and up."
        ),
        ("runs",),
    ),
)
def sensitivity(
    scenario: options.OneScenario,
    *,
    metric: options.Metric = None,
    variants: options.Variants = None,
    worlds: Annotated[
        int | None, Option("Random worlds to test a variant in.  [default: 40]", typed=int)
    ] = None,
    runs: options.Runs = None,
    seed: options.Seed = None,
    **shared: Unpack[StudyOptions],
) -> SensitivityResult:
    """Find how much airsim's own default values matter.

    Each value that is not published is moved one step down and up, on the same dice. Each of the
    `variants` is also measured in `worlds` where all those values move at random.
    """
    settings = Settings(shared)
    scenario = settings.scenario(scenario)
    base, others = Variant(scenario.name, scenario), arguments.named_variants(scenario, variants)
    if others:
        worlds = arguments.whole(
            "worlds", _WORLDS if worlds is None else worlds, 1, maxima.VARIANTS
        )
    else:
        arguments.refuse_given(tr("worlds serve only to test a variant; give one"), worlds=worlds)
        worlds = 0
    every, paths = [base, *others], [path for variant in others for path in variant.values]
    metric = check_metric(metric or default_metric(scenario, paths), every)
    runs, seed = arguments.runs_of(runs), arguments.seed_of(seed)
    check_count(2 * len(measuring.own_values(scenario)) + worlds * len(every), None)
    identity = ["sensitivity", [one.document for one in every], metric, runs, worlds, seed]
    folder = files.claim(settings.out, f"{label_of(scenario)}-sensitivity-seed-{seed}", identity)
    moved = measuring.neighbours(base)
    played = runs * (len(moved) + (worlds + 1) * len(every))
    with start_workers(settings.workers, played, len(scenario.flights)) as workers:
        found = measuring.measure(every, moved, metric, runs, worlds, seed, workers)

    def entry(effect: Estimate | None) -> dict[str, Any] | None:
        return None if effect is None else effect.to_dict() | {"sure": found.is_sure(effect)}

    data = {
        "seed": seed,
        "runs": runs,
        "metric": metric,
        "baseline": found.baseline.to_dict(),
        "effects": {
            ".".join(place): {"value": value, "step": measuring.step_of(place)}
            | dict(zip(("down", "up"), map(entry, found.both_ways(place)), strict=True))
            for place, value in found.values.items()
        },
        "variants": {
            one.name: {
                "difference": one.difference.to_dict(),
                "better": one.better.to_dict(),
                "surely_better": one.surely(1),
                "surely_worse": one.surely(-1),
                "worlds": [world.to_dict() for world in one.in_worlds],
            }
            for one in found.variants
        },
        "findings": report.sentences(scenario, found),
        "scenario": scenario.to_dict(),
    }

    rows: list[list[Any]] = [["path", "value", "step", *ESTIMATE_COLUMNS]]
    for (place, step), effect in found.effects.items():
        change = ".".join(place), found.values[place], step * measuring.step_of(place)
        rows.append([*change, metric, *estimate_cells(effect, runs, seed)])
    result = SensitivityResult(
        _data=data,
        _report=partial(report.sensitivity_report, scenario, found, seed),
        _rows=lambda: rows,
        _notices=scenario.notices,
        folder=folder,
    )
    repeat = partial(
        scenario.origin.command, "sensitivity",
        variants=named_changes({one.name: one.values for one in others}),
        metric=metric, runs=runs, worlds=worlds or None, seed=seed,
    )  # fmt: skip
    draw = partial(report.sensitivity_plots, scenario, found)
    publish(result, draw, settings.image_format, {scenario.title: scenario.rules}, repeat)
    return result
