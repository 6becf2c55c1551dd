"""Playing plans on the workers, against the enemy's mix."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from airsim.engine.phase import metrics
from airsim.engine.phase.phase import begin_phase
from airsim.features.planner.plans import Mix, OrderOverlay, Plan, plan_at
from airsim.runner.chunks import Chunk, Rows, Task
from airsim.runner.spec import Variant, chunk_size, spans
from airsim.runner.workers import Workers, gather
from airsim.scenario import loading
from airsim.scenario.model import Scenario

# Its multiples fill 0 to 1 evenly, so any stretch of runs meets a mix in its true shares.
_GOLDEN = (5**0.5 - 1) / 2
_TASKS_IN_A_CHUNK = 4  # A race waits for its last task, so they are shorter than a batch's.


class PlanPlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        self._overlay = OrderOverlay(loading.restore(document))

    def play(self, task: Task) -> Chunk:
        plan, enemy = task.changes
        against = cache(lambda one: self._overlay.scenario(plan.texts + one.texts))
        read, rows = metrics.reader(), []
        for run in range(task.start, task.stop):
            phase = begin_phase(against(plan_at(enemy, run * _GOLDEN % 1)), task.seed, run)
            phase.finish()
            rows.append(read(phase.sky))
        return Chunk(np.array(rows, np.float64))


class Evaluator:
    def __init__(self, scenario: Scenario, seed: int, workers: Workers) -> None:
        self.scenario, self.seed, self.workers = scenario, seed, workers
        self.used = 0  # runs, of all plans together
        self.tried = 0  # plans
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
