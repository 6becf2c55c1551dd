"""The result of `interactions`, and the files that it leaves."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from airsim import files
from airsim.files import Destination
from airsim.output.estimates import ESTIMATE_COLUMNS, estimate_cells
from airsim.output.result import Result, publish
from airsim.output.runs import label_of
from airsim.report import interactions as reports
from airsim.report import ordertypes
from airsim.scenario.model import Scenario
from airsim.study import interactions as grounding
from airsim.study.batch.crew import Crew
from airsim.study.batch.workers import hire
from airsim.study.interactions import Interactions, Subject
from airsim.study.intervals import Estimate


def interactions(
    subjects: Sequence[Subject],
    runs: int,
    seed: int,
    crew: Crew,
    out: Destination | None,
    image_format: str | None,
    repeat: Callable[..., str],
) -> Result:
    scenarios = [one.whole.scenario for one in subjects]
    identity = [(one.whole.document, one.metric, list(one.ids)) for one in subjects]
    label = f"{label_of(scenarios[0])}-interactions-seed-{seed}"
    folder = files.claim(out, label, ["interactions", identity, runs, seed])
    variants = sum(len(grounding.groundings(one.ids)) for one in subjects)
    with hire(crew, runs * variants, max(len(one.flights) for one in scenarios)) as workers:
        every, by_type = grounding.measure(subjects, runs, seed, workers)
    each = list(zip(subjects, every, strict=True))
    if len(subjects) == 1:
        data = _entry(scenarios[0], every[0])
        report = partial(reports.interactions_report, scenarios[0], every[0], seed)
        draw = partial(reports.interactions_plots, scenarios[0], every[0])
    else:
        data = {
            "results": [
                {"name": one.whole.name} | _entry(one.whole.scenario, found) for one, found in each
            ],
            "by_type": [
                {key: value or None for key, value in one.pairing._asdict().items()}
                | {"cases": one.cases, "sure": one.sure}
                | one.worth.to_dict()
                for one in by_type
            ],
            "findings": ordertypes.sentences(each, by_type),
        }
        report = partial(ordertypes.by_type_report, each, by_type, seed)
        draw = partial(ordertypes.by_type_plots, each, by_type)
    result = Result(
        _data={"seed": seed, "runs": runs} | data,
        _report=report,
        _rows=partial(_rows, each, seed),
        _notices=[notice for one in scenarios for notice in one.notices],
        folder=folder,
    )
    if folder is not None:
        rules = {one.title: one.rules for one in scenarios}
        publish(result, draw, image_format, rules, repeat)
    return result


def _entry(scenario: Scenario, found: Interactions) -> dict[str, Any]:
    def entry(flight: str, estimate: Estimate) -> dict[str, Any]:
        return estimate.to_dict() | {
            "sure": found.is_sure(estimate),
            "side": found.sides[flight],
            "worth": found.worth(flight, estimate).to_dict(),
        }

    return {
        "metric": found.column.name,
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


def _rows(each: ordertypes.Each, seed: int) -> Iterator[list[Any]]:
    several = len(each) > 1
    yield [*["scenario"] * several, "flight", "with", *ESTIMATE_COLUMNS]
    for subject, found in each:
        everything = {(id, ""): effect for id, effect in found.effects.items()} | found.pairs
        for pair, estimate in everything.items():
            cells = estimate_cells(estimate, found.runs, seed)
            yield [*[subject.whole.name] * several, *pair, subject.metric, *cells]
