"""Plans, and where they are played: on the workers, against the enemy's mix, within a budget."""

import json
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np

from airsim.engine.phase import metrics
from airsim.engine.phase.phase import begin_phase
from airsim.features.plan.writing.reordering import Reorderer
from airsim.orders.planning_context import Keys
from airsim.runner.chunks import Chunk, Rows, Task
from airsim.runner.spec import Variant, chunk_size, spans
from airsim.runner.workers import Workers
from airsim.scenario import loading
from airsim.scenario.model import Scenario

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
        own = [
            one
            for one in scenario.flights.values()
            if one.side == side and not one.is_unknown_enemy
        ]
        return Plan.of({one.id: one.node.get("orders").plain() or [] for one in own})

    def orders(self) -> dict[str, list[Keys]]:
        return {id: json.loads(text) for id, text in self.texts}

    def changed(self, orders: Mapping[str, Sequence[Keys]]) -> "Plan":
        return Plan(tuple((dict(self.texts) | dict(Plan.of(orders).texts)).items()))


Mix = Mapping[Plan, float]  # each with its share
AS_WRITTEN: Mix = {Plan(()): 1.0}


def plan_at(mix: Mix, lot: float) -> Plan:
    """The one that a number from 0 to 1 picks."""
    return list(mix)[min(bisect(list(accumulate(mix.values())), lot), len(mix) - 1)]


class PlanPlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        self._reorderer = Reorderer(loading.restore(document))

    def play(self, task: Task) -> Chunk:
        plan, enemy = task.changes
        scenarios = {one: self._reorderer.scenario(plan.texts + one.texts) for one in enemy}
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
        parts: list[list[Rows]] = [[] for _ in games]
        for task, chunk, _ in self.workers.stream(tasks):
            values = [self.formula(name).of(chunk.rows, task.start) for name in names]
            parts[task.variant].append(np.column_stack(values))
            self.used += len(chunk.rows)
        return list(map(np.concatenate, parts))

    def gains(
        self, games: Sequence[tuple[Plan, Mix]], runs: range, weights: Mapping[str, float]
    ) -> list[Rows]:
        """The weighted sum of metrics, in each run."""
        played = self.play(games, runs, list(weights))
        return [(rows * list(weights.values())).sum(axis=1).round(9) for rows in played]
