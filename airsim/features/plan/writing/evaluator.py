"""Plans, and playing them: laid over the scenario, on the workers, against the enemy's mix."""

import json
from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from airsim.base.errors import Problem
from airsim.engine.phase import metrics
from airsim.engine.phase.phase import begin_phase
from airsim.orders.planning_context import Keys
from airsim.reading.fields import ORDER
from airsim.reading.nodes import from_python, refuse
from airsim.reading.normalize import Normalizer
from airsim.reading.shapes import Listed
from airsim.runner.chunks import Chunk, Rows, Task
from airsim.runner.spec import Variant, chunk_size, spans
from airsim.runner.workers import Workers, gather
from airsim.scenario import loading
from airsim.scenario.model import Scenario, Uncertain
from airsim.scenario.plans import FlightPlan

_FLIGHTS_REMEMBERED = 4096


# Its multiples fill 0 to 1 evenly, so any stretch of runs meets a mix in its true shares.
_GOLDEN = (5**0.5 - 1) / 2
_TASKS_IN_A_CHUNK = 4  # A race waits for its last task, so they are shorter than a batch's.


@dataclass(frozen=True)
class Plan:
    """One side's orders: each flight's id, with its list of orders in JSON."""

    texts: tuple[tuple[str, str], ...]

    @staticmethod
    def of(orders: Mapping[str, Sequence[Keys]]) -> "Plan":
        return Plan(tuple((id, json.dumps(orders[id])) for id in sorted(orders)))

    @staticmethod
    def written(scenario: Scenario, side: str) -> "Plan":
        own = own_flights(scenario, side).values()
        return Plan.of({one.id: one.node.get("orders").plain() or [] for one in own})

    def orders(self) -> dict[str, list[Keys]]:
        return {id: json.loads(text) for id, text in self.texts}

    def changed(self, orders: Mapping[str, Sequence[Keys]]) -> "Plan":
        return Plan(tuple((dict(self.texts) | dict(Plan.of(orders).texts)).items()))


Mix = Mapping[Plan, float]  # each with its share
AS_WRITTEN: Mix = {Plan(()): 1.0}


def plan_at(mix: Mix, fraction: float) -> Plan:
    """The plan of the mix that a number from 0 to 1 picks."""
    return list(mix)[min(bisect(list(accumulate(mix.values())), fraction), len(mix) - 1)]


def own_flights(scenario: Scenario, side: str) -> dict[str, FlightPlan]:
    flights = scenario.flights.items()
    return {id: one for id, one in flights if one.side == side and not one.is_unknown_enemy}


def with_orders(scenario: Scenario, side: str, orders: Mapping[str, Any]) -> Scenario:
    """The scenario with these orders. Unlike an orders file's, they may name what is secret."""
    tree = scenario.tree.clone()
    for id, own in orders.items():
        tree.get("flights", id).update(orders=own)
    tree.update(orders_from=sorted({*(tree.get("orders_from").plain() or ()), side}))
    return loading.rebuild(tree)


class OrderOverlay:
    """Lays orders over a scenario quickly, since loading a candidate costs more than playing it.

    It reads only the orders that are new. Its scenarios share the board with its cached routes, and
    keep the first scenario's tree and metrics, so they can be played but not stored.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.flight = lru_cache(_FLIGHTS_REMEMBERED)(self._read)

    def scenario(self, orders: Iterable[tuple[str, str]]) -> Scenario:
        """The scenario with these pairs of a flight's id and its orders in JSON."""
        flights, uncertain = dict(self._scenario.flights), dict(self._scenario.uncertain)
        for id, text in orders:
            flights[id], draws = self.flight(id, text)
            uncertain.pop(id, None)
            if draws is not None:
                uncertain[id] = draws
        return replace(self._scenario, flights=flights, uncertain=uncertain)

    def _read(self, id: str, text: str) -> tuple[FlightPlan, Uncertain | None]:
        problems: list[Problem] = []
        entry, orders = self._scenario.flights[id].node, from_python(json.loads(text))
        Normalizer(problems).normalize(orders, Listed(ORDER))
        changed = entry.holding(entry.entries() | {"orders": orders})
        plan, draws = self._scenario.read_flight(id, changed, problems)
        refuse(problems)
        assert plan is not None
        return plan, draws


class PlanPlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        self._overlay = OrderOverlay(loading.restore(document))

    def play(self, task: Task) -> Chunk:
        plan, enemy = task.changes
        scenarios = {one: self._overlay.scenario(plan.texts + one.texts) for one in enemy}
        read, rows = metrics.reader(), []
        for run in range(task.start, task.stop):
            phase = begin_phase(scenarios[plan_at(enemy, run * _GOLDEN % 1)], task.seed, run)
            phase.finish()
            rows.append(read(phase.sky))
        return Chunk(np.array(rows, np.float64))


class Evaluator:
    def __init__(self, scenario: Scenario, seed: int, workers: Workers) -> None:
        self.scenario, self.seed, self.workers = scenario, seed, workers
        self.used = 0  # runs, of all plans together
        self._whole = Variant(scenario.name, scenario)
        self.formula = cache(self._whole.formula)
        self._next_run = 0

    def fresh(self, count: int) -> range:
        """Runs whose dice no plan has met."""
        self._next_run += count
        return range(self._next_run - count, self._next_run)

    def play(
        self, games: Sequence[tuple[Plan, Mix]], runs: range, names: Sequence[str]
    ) -> list[Rows]:
        """For each plan against an enemy, a row of those metrics for each run."""
        size = max(1, chunk_size(len(self.scenario.flights)) // _TASKS_IN_A_CHUNK)
        tasks = (
            Task(number, self._whole.document, self.seed, start, stop, PlanPlayer, changes=game)
            for number, game in enumerate(games)
            for start, stop in spans(runs.start, runs.stop, size)
        )

        def read(task: Task, rows: Rows) -> Rows:
            self.used += len(rows)
            return np.column_stack([self.formula(name).of(rows, task.start) for name in names])

        return list(gather(self.workers, tasks, read).values())

    def gains(
        self, games: Sequence[tuple[Plan, Mix]], runs: range, weights: Mapping[str, float]
    ) -> list[Rows]:
        """The weighted sum of metrics, in each run."""
        played = self.play(games, runs, list(weights))
        return [(rows * list(weights.values())).sum(axis=1).round(9) for rows in played]
