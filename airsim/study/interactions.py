"""What each flight is worth, and which flights need each other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from airsim import spelling
from airsim.commandline import flag
from airsim.errors import InputError, Problem, suggestion
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan
from airsim.study.batch.chunks import Rows, Tally
from airsim.study.batch.spec import Variant, chunk_size, spans
from airsim.study.batch.summary import count_into
from airsim.study.batch.workers import Workers
from airsim.study.intervals import Estimate, mean_of, student
from airsim.study.variants import check_count, make_variants

Grounded = tuple[str, ...]


@dataclass(frozen=True)
class Finding:
    """`flight` is worth `with_other` while `other` flies, and `without_other` while it does not."""

    flight: str
    other: str
    with_other: float
    without_other: float


@dataclass(frozen=True)
class Interactions:
    baseline: Estimate
    effects: dict[str, Estimate]
    pairs: dict[tuple[str, str], Estimate]
    meetings: Tally
    runs: int

    def is_sure(self, estimate: Estimate) -> bool:
        """Does it differ from 0, allowing for every comparison made (by Bonferroni's rule)?"""
        if estimate.error is None:
            return False
        if estimate.unreliable and not (estimate.varied == 0 and self.runs >= 30):
            return False
        quantile = 1 - 0.025 / (len(self.effects) + len(self.pairs))
        return abs(estimate.mean) > student(quantile, self.runs - 1) * estimate.error

    def findings(self) -> list[Finding]:
        """The sure interactions, strongest first, each told of the flight that it changes most."""
        found = []
        for pair, estimate in sorted(self.pairs.items(), key=lambda item: -abs(item[1].mean)):
            if self.is_sure(estimate):
                flight, other = sorted(
                    pair,
                    key=lambda id: (
                        abs(self.effects[id].mean) + abs(self.effects[id].mean - estimate.mean)
                    ),
                )
                worth = self.effects[flight].mean
                found.append(Finding(flight, other, worth, worth - estimate.mean))
        return found


def _can_be_grounded(plan: FlightPlan) -> bool:
    aloft = plan.state is not None and plan.state.hex is not None
    return bool(plan.missions) and not plan.grounded and not aloft


def choose_flights(scenario: Scenario, named: Sequence[str] | None) -> list[str]:
    able = [id for id, plan in scenario.flights.items() if _can_be_grounded(plan)]
    names = able if named is None else [spelling.identifier(str(name)) for name in named]
    ids = sorted({id for name in names for id in scenario.groups.get(name, [name])})
    problems = [
        Problem(
            f"{id!r} is no flight with orders that is on the ground; {suggestion(id, able)}",
            flag("flights"),
        )
        for id in ids
        if id not in able
    ]
    if problems or not ids:
        raise InputError(
            *problems or [Problem("there is no flight to ground: none waits to fly an order")]
        )
    check_count(len(ids) * (len(ids) + 1) // 2, flag("flights"))
    return ids


def groundings(scenario: Scenario, ids: Sequence[str]) -> dict[Grounded, Variant]:
    groups: list[Grounded] = [(), *((id,) for id in ids), *combinations(ids, 2)]
    changes = [
        (", ".join(group) or scenario.name, {f"flights.{id}.grounded": True for id in group})
        for group in groups
    ]
    return dict(
        zip(groups, make_variants(scenario, changes, Problem("", flag("flights"))), strict=True)
    )


def measure(
    variants: dict[Grounded, Variant], metric: str, runs: int, seed: int, workers: Workers
) -> Interactions:
    groups, whole = list(variants), variants[()]
    column = list(whole.columns).index(metric)
    tasks = (
        variant.task(number, seed, start, stop, meetings=not number)
        for start, stop in spans(0, runs, chunk_size(len(whole.scenario.flights)))
        for number, variant in enumerate(variants.values())
    )
    histograms = {group: Counter[float]() for group in groups}
    meetings: Tally = Counter()
    latest: dict[Grounded, Rows] = {}
    for task, chunk, _ in workers.stream(tasks):
        group, values = groups[task.variant], chunk.rows[:, column].copy()
        if len(group) < 2:
            latest[group] = values
        if len(group) == 1:
            values = latest[()] - values
        elif group:
            values = latest[()] - latest[group[:1]] - latest[group[1:]] + values
        count_into(histograms[group], values)
        meetings.update(chunk.tallies.meetings)
    return Interactions(
        mean_of(histograms[()]),
        {group[0]: mean_of(histograms[group]) for group in groups if len(group) == 1},
        {(group[0], group[1]): mean_of(histograms[group]) for group in groups if len(group) == 2},
        meetings,
        runs,
    )
