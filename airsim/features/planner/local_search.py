"""Improving a plan against one enemy: as a whole, a package at a time, and a flight at a time.

Changes race each other on the same dice, and the winner duels the present plan on fresh ones.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle

import numpy as np

from airsim.features.planner.moves import Moves
from airsim.features.planner.plans import Plan
from airsim.features.planner.trials import Trials

_SWEEPS = 4  # over all flights, if the budget allows races that are worth running
_SMALLEST_RACE = 300
RUNS_FOR_A_CANDIDATE = 24  # of a race's budget
_MOST_CANDIDATES = 96
_FLIGHTS_BETWEEN_PACKAGES = 3
_MOST_SWEEPS_WITHOUT_GAIN = 4
_SHARE_FOR_DUEL = 0.35
_RUNS_TO_TELL_APART = 24, 48  # the fewest and the most
_RUNS_AT_A_GLANCE = 6
_TRIALS_IN_TIDYING = 3  # for each flight, for which its budget should last


class LocalSearch:
    """`best` is always a whole plan, so an interruption loses only the race in hand."""

    def __init__(self, trials: Trials, moves: Moves, start: Plan) -> None:
        self._trials, self._evaluator, self._moves = trials, trials.evaluator, moves
        self.best = start

    def challenge(self, candidates: Sequence[Plan], budget: int) -> bool:
        """Take the best of them, if it beats the present plan."""
        self._evaluator.tried += len(candidates)
        for_duel = int(budget * _SHARE_FOR_DUEL) if len(candidates) > 1 else budget
        # The present plan runs too, so that changes which change nothing drop out behind it.
        leaders = self._trials.race([self.best, *candidates], budget - for_duel, 2)
        leader = next((one for one in leaders if one != self.best), None)
        if leader is None or not self._trials.beats(leader, self.best, for_duel):
            return False
        self._take(leader)
        return True

    def improve(self, budget: int) -> None:
        steps, end = list(self._sweep()), self._evaluator.used + budget
        cost, failures = max(_SMALLEST_RACE, budget // (_SWEEPS * len(steps))), 0
        for step in cycle(steps):
            runs = min(cost, end - self._evaluator.used)
            count = min(_MOST_CANDIDATES, runs // RUNS_FOR_A_CANDIDATE)
            if count < 2 or failures == _MOST_SWEEPS_WITHOUT_GAIN * len(steps):
                return
            failures = 0 if self.challenge(step(count), runs) else failures + 1

    def drop_harmful(self, budget: int) -> None:
        """Leave out one order after another, as long as the plan does better without."""
        end = self._evaluator.used + budget
        while (fewer := list(self._moves.without_each(self.best).values())) and self.challenge(
            fewer, (end - self._evaluator.used) // 2
        ):
            pass

    def tidy(self, budget: int) -> None:
        """Take back whatever makes no difference, so that the plan reads plainly."""
        fewest, most = _RUNS_TO_TELL_APART
        count = budget // (_TRIALS_IN_TIDYING * len(self._moves.flights))
        runs, end = (
            self._evaluator.fresh(min(max(count, fewest), most)),
            self._evaluator.used + budget,
        )
        if budget < 2 * len(runs):
            return
        (outcome,) = self._trials.gains([self.best], runs)

        def plays_alike(plan: Plan) -> bool:
            """A few runs come first, as they show most differences."""
            parts = slice(_RUNS_AT_A_GLANCE), slice(_RUNS_AT_A_GLANCE, None)
            return all(
                np.array_equal(self._trials.gains([plan], runs[p])[0], outcome[p]) for p in parts
            )

        for id in self._moves.flights:
            plainer = self._moves.plainer(self.best, id)
            while plainer and self._evaluator.used + len(runs) <= end:
                if plays_alike(plan := plainer.pop(0)):
                    self._take(plan)
                    plainer = self._moves.plainer(plan, id)

    def _take(self, plan: Plan) -> None:
        if self.best in self._moves.recipes:
            self._moves.recipes.setdefault(plan, self._moves.recipes[self.best])
        self.best = plan

    def _sweep(self) -> Iterator[Callable[[int], list[Plan]]]:
        """Each step draws so many changes to the plan as it then is."""
        moves, flights = self._moves, self._moves.shuffled()
        for place, id in enumerate(flights):
            if len(flights) > 1 and place % _FLIGHTS_BETWEEN_PACKAGES == 0:
                yield lambda count: moves.of_packages(self.best, count)
            yield partial(lambda id, count: moves.of_flight(self.best, id, count), id)
