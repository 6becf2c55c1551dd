"""The result of `interactions`, and the files that it leaves."""

from functools import partial
from typing import Any

from airsim import files
from airsim.files import Destination
from airsim.output.csvfile import write_csv
from airsim.output.estimates import ESTIMATE_COLUMNS, estimate_cells
from airsim.output.result import Result, publish
from airsim.output.runs import label_of
from airsim.report import interactions as reports
from airsim.scenario.model import Scenario
from airsim.study import interactions as grounding
from airsim.study.batch.crew import Crew
from airsim.study.batch.workers import hire
from airsim.study.intervals import Estimate


def interactions(
    scenario: Scenario,
    ids: list[str],
    name: str,
    runs: int,
    seed: int,
    crew: Crew,
    out: Destination | None,
    image_format: str | None,
) -> Result:
    """`name` is the metric's."""
    identity = ["interactions", scenario.to_dict(), name, runs, seed, ids]
    folder = files.claim(out, f"{label_of(scenario)}-interactions-seed-{seed}", identity)
    with hire(crew, runs * len(grounding.groundings(ids)), len(scenario.flights)) as workers:
        found = grounding.measure(scenario, ids, name, runs, seed, workers)

    def entry(flight: str, estimate: Estimate) -> dict[str, Any]:
        return estimate.to_dict() | {
            "sure": found.is_sure(estimate),
            "side": found.sides[flight],
            "worth": found.worth(flight, estimate).to_dict(),
        }

    data = {
        "seed": seed,
        "runs": runs,
        "metric": name,
        "baseline": found.baseline.to_dict(),
        "effects": {id: entry(id, effect) for id, effect in found.effects.items()},
        "pairs": [
            {"flights": list(pair)} | entry(found.told_of(pair)[0], estimate)
            for pair, estimate in found.pairs.items()
        ],
        "strongest": found.strongest(),
        "findings": reports.sentences(scenario, found),
        "meetings": reports.meetings_of(found),
        "scenario": scenario.to_dict(),
    }
    result = Result(
        _data=data,
        _report=partial(reports.interactions_report, scenario, found, seed),
        _notices=scenario.notices,
        folder=folder,
    )
    if folder is not None:
        everything = {(id, ""): effect for id, effect in found.effects.items()} | found.pairs
        rows = [[*pair, name, *estimate_cells(e, runs, seed)] for pair, e in everything.items()]
        write_csv(folder / "summary.csv", [["flight", "with", *ESTIMATE_COLUMNS], *rows])
        named = None if ids == grounding.choose_flights(scenario, None) else ",".join(ids)
        repeat = partial(
            scenario.origin.command,
            "interactions",
            metric=name,
            runs=runs,
            seed=seed,
            flights=named,
        )
        draw = partial(reports.interactions_plots, scenario, found)
        publish(result, draw, image_format, {scenario.title: scenario.rules}, repeat)
    return result
