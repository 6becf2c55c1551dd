"""The result of `sensitivity`, and the files that it leaves."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from airsim import files
from airsim.commandline import named_changes
from airsim.files import Destination
from airsim.output.estimates import ESTIMATE_COLUMNS, estimate_cells
from airsim.output.result import Result, publish
from airsim.output.runs import label_of
from airsim.report import sensitivity as reports
from airsim.study import sensitivity as moving
from airsim.study.batch.crew import Crew
from airsim.study.batch.spec import Variant
from airsim.study.batch.workers import hire
from airsim.study.intervals import Estimate
from airsim.study.variants import check_count


def sensitivity(
    variants: Sequence[Variant],
    metric: str,
    runs: int,
    worlds: int,
    seed: int,
    crew: Crew,
    out: Destination | None,
    image_format: str | None,
) -> Result:
    base, *others = variants
    scenario = base.scenario
    check_count(2 * len(moving.own_values(scenario)) + worlds * len(variants), None)
    identity = ["sensitivity", [one.document for one in variants], metric, runs, worlds, seed]
    folder = files.claim(out, f"{label_of(scenario)}-sensitivity-seed-{seed}", identity)
    moved = moving.neighbours(base)
    with hire(
        crew, runs * (len(moved) + (worlds + 1) * len(variants)), len(scenario.flights)
    ) as workers:
        found = moving.measure(variants, moved, metric, runs, worlds, seed, workers)

    def entry(effect: Estimate | None) -> dict[str, Any] | None:
        return None if effect is None else effect.to_dict() | {"sure": found.is_sure(effect)}

    data = {
        "seed": seed,
        "runs": runs,
        "metric": metric,
        "baseline": found.baseline.to_dict(),
        "effects": {
            ".".join(place): {"value": value, "step": moving.step_of(place)}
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
        "findings": reports.sentences(scenario, found),
        "scenario": scenario.to_dict(),
    }
    report = partial(reports.sensitivity_report, scenario, found, seed)
    rows: list[list[Any]] = [["path", "value", "step", *ESTIMATE_COLUMNS]]
    for (place, step), effect in found.effects.items():
        change = ".".join(place), found.values[place], step * moving.step_of(place)
        rows.append([*change, metric, *estimate_cells(effect, runs, seed)])
    result = Result(
        _data=data, _report=report, _rows=lambda: rows, _notices=scenario.notices, folder=folder
    )
    if folder is not None:
        repeat = partial(
            scenario.origin.command,
            "sensitivity",
            variants=named_changes({one.name: one.values for one in others}),
            metric=metric,
            runs=runs,
            worlds=worlds or None,
            seed=seed,
        )
        draw = partial(reports.sensitivity_plots, scenario, found)
        publish(result, draw, image_format, {scenario.title: scenario.rules}, repeat)
    return result
