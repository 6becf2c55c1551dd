"""The result of `interactions`, and the files that it leaves."""

from functools import partial

from airsim import files
from airsim.files import Destination
from airsim.output.estimates import ESTIMATE_COLUMNS, estimate_cells
from airsim.output.result import Result, publish
from airsim.output.runs import label_of
from airsim.report import studies
from airsim.report.blocks import write_csv
from airsim.scenario.model import Scenario
from airsim.study import interactions as grounding
from airsim.study.batch.crew import Crew
from airsim.study.batch.workers import hire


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
    variants = grounding.groundings(scenario, ids)
    identity = ["interactions", scenario.to_dict(), name, runs, seed, ids]
    folder = files.claim(out, f"{label_of(scenario)}-interactions-seed-{seed}", identity)
    with hire(crew, runs * len(variants), len(scenario.flights)) as workers:
        found = grounding.measure(variants, name, runs, seed, workers)
    data = {
        "seed": seed,
        "runs": runs,
        "metric": name,
        "baseline": found.baseline.to_dict(),
        "effects": {
            id: e.to_dict() | {"sure": found.is_sure(e)} for id, e in found.effects.items()
        },
        "pairs": [
            {"flights": list(p)} | e.to_dict() | {"sure": found.is_sure(e)}
            for p, e in found.pairs.items()
        ],
        "findings": studies.sentences(scenario, found, name),
        "meetings": studies.meetings_of(found),
        "scenario": scenario.to_dict(),
    }
    result = Result(
        _data=data,
        _report=partial(studies.interactions_report, scenario, found, name, seed),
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
        draw = partial(studies.interactions_plots, scenario, found, name)
        publish(result, draw, image_format, {scenario.name: scenario.rules}, repeat)
    return result
