"""Telling better plans from worse in few runs. All plans of one trial meet the same dice."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.plans import Mix, Plan
from airsim.runner.chunks import Rows

_ROUNDS_OF_A_DUEL = 3
# In standard errors. A wrong change costs little and a later race can undo it, so the bar is low.
_CLEAR_LEAD, _ENOUGH_LEAD = 2.5, 1.0


@dataclass(frozen=True)
class Trials:
    """Of one side's plans against one enemy. `weights` give each metric's worth to the side."""

    evaluator: Evaluator
    weights: Mapping[str, float]
    enemy: Mix

    def gains(self, plans: Sequence[Plan], runs: range) -> list[Rows]:
        return self.evaluator.gains([(plan, self.enemy) for plan in plans], runs, self.weights)

    def race(self, plans: Sequence[Plan], budget: int, places: int = 1) -> list[Plan]:
        """The best few by successive halving, the best first.

        Of plans that have played alike in every run only the first goes on, since most changes
        change nothing, and would fill the places of those that do.
        """
        running = list(dict.fromkeys(plans))[: max(1, budget)]
        results: dict[Plan, Rows] = {plan: np.zeros(0) for plan in running}
        for left in range(max(1, math.ceil(math.log2(len(running) / places))), 0, -1):
            if len(running) < 2 or budget < len(running):
                break
            runs = max(1, budget // left // len(running))
            budget -= runs * len(running)
            played = self.gains(running, self.evaluator.fresh(runs))
            distinct: dict[bytes, Plan] = {}
            for plan, gains in zip(running, played, strict=True):
                results[plan] = np.concatenate([results[plan], gains])
                distinct.setdefault((results[plan] + 0.0).tobytes(), plan)
            ranked = sorted(distinct.values(), key=lambda plan: -results[plan].sum())
            running = ranked[: max(places, math.ceil(len(running) / 2))]
        return running[:places]

    def beats(self, challenger: Plan, holder: Plan, budget: int) -> bool:
        """On fresh dice, since the leader of a race has been lucky so far."""
        leads, lead, runs = np.zeros(0), 0.0, budget // (2 * _ROUNDS_OF_A_DUEL)
        for _ in range(_ROUNDS_OF_A_DUEL if runs else 0):
            new, old = self.gains([challenger, holder], self.evaluator.fresh(runs))
            leads = np.concatenate([leads, new - old])
            lead = leads.mean() * math.sqrt(len(leads)) / max(leads.std(), 1e-9)
            if lead >= _CLEAR_LEAD or lead <= -_ENOUGH_LEAD:
                break
        return lead >= _ENOUGH_LEAD
