"""The metrics of an air phase, as one table. Runs, batches, reports and searches all read it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Final

from airsim.base import registry
from airsim.base.language import phrase
from airsim.engine.phase import score
from airsim.engine.phase.pieces import Flight, Site
from airsim.engine.phase.sky import Sky
from airsim.scenario.model import Scenario, Zone

COUNT: Final = "count"  # a whole number, from 0
RATE: Final = "rate"  # 0 or 1 in a run, and so a chance in a batch
NUMBER: Final = "number"
RANGES: Final = {RATE: (0.0, 1.0), COUNT: (0.0, inf), NUMBER: (-inf, inf)}

Subject = tuple[str, str | None, Any]  # its part of a metric's name, its side, and its id


@dataclass(frozen=True)
class Metric:
    """Each subject of its scope has one, named as in `flight.yak.lost`."""

    scope: str
    name: str
    read: Callable[[Sky, Any], float]  # given the subject as it is in play
    kind: str = COUNT
    good: int = 1  # for the subject's side: 1 if more is better, and -1 if less is
    caption: str = ""  # with one, a run's log ends with its values
    # From the scenario and the subject's id: its least and greatest value; whether it is a rate.
    bounds: Callable[[Scenario, Any], tuple[float, float]] | None = None
    is_rate: Callable[[Scenario, Any], bool] | None = None


@dataclass(frozen=True)
class Column:
    """A metric of one subject."""

    name: str
    kind: str
    owner: str | None = None
    good: int = 1
    low: float = -inf
    high: float = inf
    key: str = ""  # its metric's place in the table
    subject: str = ""


@dataclass(frozen=True)
class Scope:
    planned: Callable[[Scenario], Iterable[Subject]]
    in_play: Callable[[Sky], Iterable[Any]]  # the same subjects, in the same order


def _zones(scenario: Scenario) -> list[Subject]:
    return [(f"{side}.{scenario.names.label(hex)}", side, hex) for side, hex in scenario.zones]


_SCOPES: Final = {
    "phase": Scope(lambda _: [("", None, None)], lambda _: [None]),
    "side": Scope(lambda plan: [(one, one, one) for one in plan.sides], lambda sky: sky.score),
    "flight": Scope(
        lambda plan: [(id, one.side, id) for id, one in plan.flights.items()],
        lambda sky: sky.roster,
    ),
    "site": Scope(
        lambda plan: [(id, one.side, id) for id, one in plan.sites.items()],
        lambda sky: sky.sites.values(),
    ),
    "zone": Scope(_zones, lambda sky: sky.scenario.zones),
    "objective": Scope(
        lambda plan: [(id, one.side, id) for id, one in plan.objectives.items()],
        lambda sky: sky.scenario.objectives,
    ),
}


def columns(scenario: Scenario, commanded: Collection[str] = ()) -> list[Column]:
    """The sides that are `commanded` may fly any orders, whatever the scenario writes for them."""
    return [
        _column(scenario, metric, subject, subject[1] in commanded)
        for scope, metrics in _by_scope()
        for subject in scope.planned(scenario)
        for metric in metrics
    ]


def reader() -> Callable[[Sky], list[float]]:
    """Reads a finished phase's values, in the order of `columns`."""
    table = [(scope.in_play, [one.read for one in metrics]) for scope, metrics in _by_scope()]

    def values(sky: Sky) -> list[float]:
        return [
            read(sky, one) for in_play, reads in table for one in in_play(sky) for read in reads
        ]

    return values


def of_one_game(sky: Sky) -> tuple[Scenario, dict[str, Any]]:
    """Its scenario, with the zone of each patrol that was ordered in play; and its metrics."""
    written = sky.scenario
    if sky.covered.keys() - written.zones:
        sky.scenario = replace(written, zones=tuple(sorted({*written.zones, *sky.covered})))
    scenario, values = sky.scenario, reader()(sky)
    sky.scenario = written
    return scenario, named(columns(scenario), values)


def named(those: Iterable[Column], values: Iterable[float]) -> dict[str, Any]:
    """Whole numbers are ints, as JSON should show them."""
    return {
        column.name: int(value) if value % 1 == 0 else value
        for column, value in zip(those, values, strict=True)
    }


def _by_scope() -> list[tuple[Scope, list[Metric]]]:
    return [
        (scope, [metric for metric in METRICS.values() if metric.scope == name])
        for name, scope in _SCOPES.items()
    ]


def _column(scenario: Scenario, metric: Metric, subject: Subject, is_commanded: bool) -> Column:
    label, owner, id = subject
    is_rate = not is_commanded and metric.is_rate is not None and metric.is_rate(scenario, id)
    kind = RATE if is_rate else metric.kind
    low, high = RANGES[kind]
    if metric.bounds is not None:
        low, high = metric.bounds(scenario, id)
    name = f"{metric.scope}.{label}.{metric.name}" if label else metric.name
    return Column(name, kind, owner, metric.good, low, high, key_of(metric), label)


def key_of(metric: Metric) -> str:
    return f"{metric.scope}.{metric.name}"


def _side_total(counter: str) -> Callable[[Sky, str], float]:
    return lambda sky, side: sum([getattr(one, counter) for one in sky.roster if one.side == side])


def _aircraft(scenario: Scenario, id: str) -> tuple[float, float]:
    plan = scenario.flights[id]
    return 0, plan.card.size + (0 if plan.record is None else plan.record.lost)


def _side_aircraft(scenario: Scenario, side: str) -> tuple[float, float]:
    own = [id for id, plan in scenario.flights.items() if plan.side == side]
    return 0, sum([_aircraft(scenario, id)[1] for id in own])


def _scores(scenario: Scenario, side: str) -> tuple[float, float]:
    return -inf if scenario.has_penalties else 0, inf


def _objective_points(scenario: Scenario, id: str) -> tuple[float, float]:
    objective = scenario.objectives[id]
    most = objective.points * (scenario.turns if objective.type == "cover" else 1)
    return min(0, most), max(0, most)


def _at_most_once(counter: str, legs: bool) -> Callable[[Scenario, str], bool]:
    def is_rate(scenario: Scenario, id: str) -> bool:
        return not getattr(scenario.flights[id].record, counter, 0) and all(
            len(plan.legs() if legs else plan.missions) <= 1
            and not plan.new_missions
            and not any(mission.order.repeat for mission in plan.missions)
            for plan in scenario.possible_plans(id)
        )

    return is_rate


def _is_destroyed(sky: Sky, piece: Flight | Site) -> int:
    return 0 if piece.strength else 1


def _covered(sky: Sky, zone: Zone) -> int:
    return sky.covered.get(zone, 0)


_BUILT_IN: Final = [
    Metric("phase", "fights", lambda sky, _: sky.fights_opened),
    Metric("phase", "stages", lambda sky, _: sky.stages),
    Metric("phase", "draw", lambda sky, _: int(score.is_draw(sky.score)), RATE),
    Metric("side", "score", lambda sky, side: sky.score[side], NUMBER, bounds=_scores),
    Metric("side", "margin", lambda sky, side: score.margin(sky.score, side), NUMBER),
    Metric("side", "win", lambda sky, side: int(score.winner(sky.score) == side), RATE),
    Metric("side", "lost", _side_total("lost"), good=-1, bounds=_side_aircraft),
    Metric("side", "lost_on_ground", _side_total("lost_on_ground"), good=-1, bounds=_side_aircraft),
    Metric("flight", "lost", lambda _, flight: flight.lost, good=-1, bounds=_aircraft),
    Metric("flight", "destroyed", _is_destroyed, RATE, good=-1),
    Metric(
        "flight",
        "sorties",
        lambda _, flight: flight.sorties,
        is_rate=_at_most_once("sorties", legs=False),
    ),
    Metric(
        "flight",
        "completed",
        lambda _, flight: flight.completed,
        is_rate=_at_most_once("completed", legs=True),
    ),
    Metric("flight", "delivered", lambda _, flight: flight.delivered),
    Metric(
        "site",
        "damage",
        lambda _, site: site.plan.strength - site.strength,
        good=-1,
        bounds=lambda scenario, id: (0, scenario.sites[id].strength),
    ),
    Metric("site", "destroyed", _is_destroyed, RATE, good=-1),
    Metric(
        "zone",
        "covered",
        _covered,
        caption=phrase("Turns of patrol cover"),
        bounds=lambda scenario, _: (0, scenario.turns),
    ),
    Metric(
        "objective",
        "points",
        lambda sky, id: score.tidy_sum(sky.earned.get(id, 0.0)),
        NUMBER,
        caption=phrase("Points for objectives"),
        bounds=_objective_points,
    ),
]
METRICS: Final[dict[str, Metric]] = registry.table(
    "metric", {key_of(one): one for one in _BUILT_IN}
)
