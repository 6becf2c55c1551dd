"""What each flight and each type of order is worth, and which need each other."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from airsim.base import maxima
from airsim.base.errors import InputError
from airsim.base.language import phrase, tr
from airsim.engine.phase.metrics import NUMBER, Column
from airsim.features.interactions.neighbours import pairs_that_can_meet
from airsim.reading.commandline import flag
from airsim.runner.chunks import Chunk, Rows, ScenarioPlayer, Tally, Task
from airsim.runner.intervals import Estimate, mean_of
from airsim.runner.spec import (
    Variant,
    check_metric,
    chunk_size,
    default_metric,
    preferred_sign,
    spans,
)
from airsim.runner.summary import Gap, count_into, estimate_of, tied_with_leader
from airsim.runner.variants import flights_named
from airsim.runner.workers import Workers
from airsim.scenario import loading
from airsim.scenario.model import Scenario, Uncertain
from airsim.scenario.plans import FlightPlan

NAMED, FRIEND, ENEMY = "named", "friend", "enemy"


Grounded = tuple[str, ...]
Pair = tuple[str, str]


@dataclass(frozen=True)
class Finding:
    """`flight` is worth `with_other` while `other` flies, and `without_other` while it does not."""

    flight: str
    other: str
    with_other: float
    without_other: float


@dataclass(frozen=True)
class Interactions:
    """`effects` and `pairs` are in the metric's own terms; `worth` turns them to a side's view."""

    column: Column
    sides: dict[str, str]  # of each flight
    baseline: Estimate
    effects: dict[str, Estimate]
    pairs: dict[Pair, Estimate]
    lead: Callable[[str, str], Estimate]  # how far two flights' effects differ in size
    meetings: Tally
    runs: int

    @property
    def comparisons(self) -> int:
        return len(self.effects) + len(self.pairs)

    def is_sure(self, estimate: Estimate) -> bool:
        return estimate.is_sure(self.comparisons)

    def worth(self, flight: str, estimate: Estimate) -> Estimate:
        """The estimate with plus for what helps the flight's side, if the metric has a side."""
        return estimate.times(
            preferred_sign(self.column, self.sides[flight]) if self.column.owner else 1
        )

    def most_affected_first(self, pair: Pair) -> Pair:
        """The pair, beginning with the flight whose worth the interaction changes most."""

        def size(id: str) -> float:
            effect = self.effects[id].mean
            return round(abs(effect) + abs(effect - self.pairs[pair].mean), 9)

        flight, other = sorted(pair, key=size)
        return flight, other

    def strongest(self) -> list[str]:
        """The flight with the largest sure effect, and any that are tied with it."""
        ranked = sorted(self.effects, key=lambda id: -abs(self.effects[id].mean))
        leader = next((id for id in ranked if self.is_sure(self.effects[id])), None)
        if leader is None:
            return []
        gaps = {id: self.lead(leader, id) for id in ranked if id != leader}
        return [leader, *tied_with_leader(gaps, len(ranked))]

    def findings(self) -> list[Finding]:
        """The sure interactions, strongest first."""
        found = []
        for pair, estimate in sorted(self.pairs.items(), key=lambda item: -abs(item[1].mean)):
            if self.is_sure(estimate):
                flight, other = self.most_affected_first(pair)
                worth = self.worth(flight, self.effects[flight]).mean
                change = self.worth(flight, estimate).mean
                found.append(Finding(flight, other, round(worth, 9), round(worth - change, 9)))
        return found


def _can_be_grounded(plan: FlightPlan, commanded: Collection[str]) -> bool:
    aloft = plan.state is not None and plan.state.hex is not None
    may_fly = bool(plan.missions) or (plan.side in commanded and not plan.is_unknown_enemy)
    return may_fly and not plan.grounded and not aloft


def _choose_flights(whole: Variant, named: Sequence[str] | None) -> list[str]:
    scenario, commanded = whole.scenario, whole.deciders.commanders
    able = [id for id, plan in scenario.flights.items() if _can_be_grounded(plan, commanded)]
    refusal = phrase("{id!r} is no flight with orders that is on the ground; {advice}")
    if not (ids := flights_named(scenario, able if named is None else named, able, refusal)):
        raise InputError(tr("there is no flight to ground: none waits to fly an order"))
    return ids


def groundings(ids: Sequence[str], pairs: Sequence[Pair] | None = None) -> list[Grounded]:
    """The flights that each variant grounds. By default there is one for every pair."""
    return [(), *((id,) for id in ids), *(combinations(ids, 2) if pairs is None else pairs)]


def _with_grounded(scenario: Scenario, ids: Grounded) -> Scenario:
    """A copy for playing, not for storing, since its YAML tree still has these flights flying."""

    def parked(plan: FlightPlan) -> FlightPlan:
        return replace(plan, grounded=True)

    def however_drawn(draws: Uncertain) -> Uncertain:
        samples = tuple(map(parked, draws.samples))
        return replace(draws, plan_for=lambda picks: parked(draws.plan_for(picks)), samples=samples)

    flights = {id: parked(one) if id in ids else one for id, one in scenario.flights.items()}
    drawn = {id: however_drawn(one) if id in ids else one for id, one in scenario.uncertain.items()}
    return replace(scenario, flights=flights, uncertain=drawn)


@dataclass(frozen=True)
class Subject:
    """A scenario, with the flights to ground in it, sorted, and the metric to judge by."""

    whole: Variant
    ids: Sequence[str]
    metric: str

    @cached_property
    def groups(self) -> list[Grounded]:
        """The flights that each variant grounds."""
        groups = groundings(self.ids, pairs_that_can_meet(self.whole.scenario, self.ids))
        if len(groups) > maxima.VARIANTS:
            message = tr(
                "{pairs:,} pairs of these flights can meet, and the limit is {limit:,} variants; "
                "name fewer flights with {option}",
                pairs=len(groups) - len(self.ids) - 1, limit=maxima.VARIANTS,
                option=flag("flights"),
            )  # fmt: skip
            raise InputError(message)
        return groups


def subject_of(whole: Variant, flights: Sequence[str] | None, metric: str | None) -> Subject:
    ids = _choose_flights(whole, flights)
    metric = metric or default_metric(whole.scenario, [f"flights.{id}" for id in ids])
    return Subject(whole, ids, check_metric(metric, [whole]))


class Pairing(NamedTuple):
    """A type of order alone, or with another: one that it names, any other friend, or an enemy."""

    order: str
    other: str = ""
    relation: str = ""


@dataclass(frozen=True)
class TypeFinding:
    pairing: Pairing
    cases: int  # flights, or pairs of them
    worth: Estimate  # the mean over the cases, for the side that flies `order`
    sure: bool


def _waits_for(plan: FlightPlan, other: FlightPlan) -> bool:
    return any(other.id in either for either in plan.missions[0].order.waits_for())


def _type_of(plan: FlightPlan) -> str:
    return plan.missions[0].order.keyword


class ByType:
    def __init__(self) -> None:
        self._latest: dict[Pairing, list[Rows]] = defaultdict(list)
        self._histograms: dict[Pairing, Counter[float]] = defaultdict(Counter)
        self._cases: dict[Pairing, int] = {}

    def add(self, scenario: Scenario, column: Column, ids: Sequence[str], values: Rows) -> None:
        """One flight's effect in each run, or the interaction of two."""
        if not all(scenario.flights[id].missions for id in ids):
            return  # A flight that has only its commander's orders is of no one type.
        first, *rest = sorted((scenario.flights[id] for id in ids), key=_type_of)
        pairing = Pairing(_type_of(first))
        for other in rest:
            if first.side != other.side:
                relation = ENEMY
                if _type_of(first) == _type_of(other):
                    return  # What one gains the other loses, and both are of this type.
            else:
                first, other = (other, first) if _waits_for(other, first) else (first, other)
                relation = NAMED if _waits_for(first, other) else FRIEND
            pairing = Pairing(_type_of(first), _type_of(other), relation)
        self._latest[pairing].append(
            values * (preferred_sign(column, first.side) if column.owner else 1)
        )

    def close_runs(self) -> None:
        """Average over the cases, once every scenario has given its values for the same runs."""
        for pairing, cases in self._latest.items():
            count_into(self._histograms[pairing], np.mean(cases, axis=0))
            self._cases[pairing] = len(cases)
        self._latest.clear()

    def findings(self) -> list[TypeFinding]:
        """The largest first."""
        means = {pairing: mean_of(runs) for pairing, runs in sorted(self._histograms.items())}
        found = [TypeFinding(p, self._cases[p], e, e.is_sure(len(means))) for p, e in means.items()]
        return sorted(found, key=lambda one: -abs(one.worth.mean))


class _Counts:
    """All that is kept of one scenario's runs."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._groups = subject, subject.groups
        self._formula = subject.whole.formula(subject.metric)
        self._baseline: Counter[float] = Counter()
        self._gaps = {id: Gap(self._formula.column) for id in subject.ids}
        self._pairs = {(g[0], g[1]): Counter[float]() for g in self._groups if len(g) == 2}
        self._effects: dict[str, list[Rows]] = {id: [] for id in subject.ids}
        self._meetings: Tally = Counter()

    def tasks(self, seed: int, start: int, stop: int) -> Iterator[Task]:
        whole = self._subject.whole
        for number, ids in enumerate(self._groups):
            task = whole.task(number, seed, start, stop)
            yield replace(task, player=GroundingPlayer, meetings=not ids, changes=ids)

    def take(self, played: Iterator[tuple[Task, Chunk, bool]], by_type: ByType) -> None:
        """Count the chunks of one call of `tasks`."""
        effects: dict[str, Rows] = {}
        scenario, column = self._subject.whole.scenario, self._formula.column
        for group, (task, chunk, _) in zip(self._groups, played, strict=False):
            values = self._formula.of(chunk.rows, task.start)
            if not group:
                count_into(self._baseline, flying := values)
                self._meetings.update(chunk.tallies.meetings)
            elif len(group) == 1:
                self._gaps[group[0]].add(flying, values)
                effects[group[0]] = flying - values
                self._effects[group[0]].append(effects[group[0]])
                by_type.add(scenario, column, group, effects[group[0]])
            else:
                together = effects[group[0]] + effects[group[1]] - (flying - values)
                count_into(self._pairs[group[0], group[1]], together)
                by_type.add(scenario, column, group, together)

    def found(self) -> Interactions:
        column, flights = self._formula.column, self._subject.whole.scenario.flights
        effects = {id: gap.estimate() for id, gap in self._gaps.items()}
        reach = 2 * (column.high - column.low)
        of_two = replace(column, kind=NUMBER, low=-reach, high=reach)

        def lead(one: str, other: str) -> Estimate:
            sign = 1 if effects[one].mean * effects[other].mean < 0 else -1
            own, others = (np.concatenate(self._effects[id]) for id in (one, other))
            return estimate_of(of_two, own + sign * others)

        return Interactions(
            column,
            {id: flights[id].side for id in self._subject.ids},
            estimate_of(column, self._baseline),
            effects,
            {(one, other): estimate_of(of_two, own) for (one, other), own in self._pairs.items()},
            lead,
            self._meetings,
            self._baseline.total(),
        )


def measure(
    subjects: Sequence[Subject], runs: int, seed: int, workers: Workers
) -> tuple[list[Interactions], list[TypeFinding]]:
    """All scenarios play the same runs side by side, so that sums over them have true intervals."""
    every, by_type = list(map(_Counts, subjects)), ByType()
    size = chunk_size(max(len(one.whole.scenario.flights) for one in subjects))
    rounds = list(spans(0, runs, size))
    played = workers.stream(
        task for span in rounds for one in every for task in one.tasks(seed, *span)
    )
    for _ in rounds:
        for counts in every:
            counts.take(played, by_type)
        by_type.close_runs()
    return [counts.found() for counts in every], by_type.findings()


class GroundingPlayer(ScenarioPlayer):
    """Plays with the flights in `task.changes` grounded, so all variants share one document."""

    def play(self, task: Task) -> Chunk:
        player = copy.copy(self)  # Threads share this one.
        if task.deciders.commanders:  # Their views are made from the tree.
            grounded = {f"flights.{id}.grounded": True for id in task.changes}
            player._scenario = loading.load(self._scenario, grounded)
        else:
            player._scenario = _with_grounded(self._scenario, task.changes)
        return ScenarioPlayer.play(player, task)
