"""Improving a plan a flight or a package at a time.

Random changes race each other on the same dice, and the winner duels the present plan on fresh
ones.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

import numpy as np

from airsim.features.plan.writing.evaluator import Evaluator, Mix, Plan
from airsim.features.plan.writing.moves import Moves
from airsim.features.plan.writing.order_options import traffic_of
from airsim.runner.chunks import Rows

_SWEEPS = 6  # over all flights, if the budget allows races that are worth running
# Flights adapt to one another, so an early change can bar the way to a better plan. Where the
# budget allows, there are several short searches from the start, and the best goes on.
_MOST_STARTS, _SWEEPS_OF_A_START = 2, 2
_RUNS_FOR_A_START = 3000  # of the budget, for each flight
_SHARE_FOR_STARTS, _SHARE_FOR_COMPARING_STARTS = 0.3, 0.025
_SMALLEST_RACE = 300
_RUNS_FOR_A_CANDIDATE = 28  # of a race's budget
_MOST_CANDIDATES = 96
_FLIGHTS_BETWEEN_PACKAGES = 3
_MOST_SWEEPS_WITHOUT_GAIN = 8
_SHARE_FOR_DUEL = 0.35
_ROUNDS_OF_A_DUEL = 3
# In standard errors. A wrong change costs little and a later race can undo it, so the bar is low.
_CLEAR_LEAD, _ENOUGH_LEAD = 2.5, 1.0
_SHARE_FOR_TIDYING = 0.06
_RUNS_TO_TELL_APART = 48


class LocalSearch:
    """`best` is always a whole plan, so an interruption loses only the race in hand."""

    def __init__(
        self,
        evaluator: Evaluator,
        moves: Moves,
        weights: Mapping[str, float],
        start: Plan,
        enemy: Mix,
    ) -> None:
        self._evaluator, self._moves, self._weights, self._enemy = evaluator, moves, weights, enemy
        self.best, self.tried = start, 0

    def improve(self, budget: int) -> Plan:
        evaluator, start, options = self._evaluator, self.best, self._moves.options
        options.expect(traffic_of(evaluator.scenario, options.side, self._enemy))
        end, sweeps = evaluator.used + budget, _SWEEPS
        starts = min(_MOST_STARTS, budget // (_RUNS_FOR_A_START * len(self._moves.flights)))
        if starts > 1:
            each, sweeps = int(budget * _SHARE_FOR_STARTS / starts), _SWEEPS - _SWEEPS_OF_A_START
            self._search(evaluator.used + each, _SWEEPS_OF_A_START)
            for _ in range(starts - 1):
                rival = LocalSearch(evaluator, self._moves, self._weights, start, self._enemy)
                rival._search(evaluator.used + each, _SWEEPS_OF_A_START)
                self.tried += rival.tried
                if self._wins_duel(rival.best, int(budget * _SHARE_FOR_COMPARING_STARTS)):
                    self.best = rival.best
        self._search(end - int(budget * _SHARE_FOR_TIDYING), sweeps)
        self._normalize(end)
        return self.best

    def _search(self, end: int, sweeps: int) -> None:
        steps = list(self._sweep())
        cost = max(_SMALLEST_RACE, (end - self._evaluator.used) // (sweeps * len(steps)))
        failures = 0
        for flight in cycle(steps):
            runs = min(cost, end - self._evaluator.used)
            if runs < _RUNS_FOR_A_CANDIDATE or failures == _MOST_SWEEPS_WITHOUT_GAIN * len(steps):
                return
            count = min(_MOST_CANDIDATES, runs // _RUNS_FOR_A_CANDIDATE)
            if flight is None:
                candidates = self._moves.of_packages(self.best, count)
            else:
                candidates = self._moves.of_flight(self.best, flight, count)
            self.tried += len(candidates)
            for_duel = int(runs * _SHARE_FOR_DUEL)
            leader = self._race(candidates, runs - for_duel) if candidates else None
            failures += 1
            if leader is not None and self._wins_duel(leader, for_duel):
                self.best, failures = leader, 0

    def _sweep(self) -> Iterator[str | None]:
        """Each flight in turn, and None for the packages."""
        flights = self._moves.shuffled()
        for place, id in enumerate(flights):
            if len(flights) > 1 and place % _FLIGHTS_BETWEEN_PACKAGES == 0:
                yield None
            yield id

    def _race(self, candidates: Sequence[Plan], budget: int) -> Plan | None:
        """The best candidate by successive halving, or None if all play like the present plan."""
        rounds = max(1, math.ceil(math.log2(len(candidates))))
        results: dict[Plan, Rows] = {plan: np.zeros(0) for plan in (self.best, *candidates)}
        survivors = list(candidates)
        for left in range(rounds, 0, -1):
            playing = [self.best, *survivors]
            runs = max(1, budget // left // len(playing))
            budget -= runs * len(playing)
            for plan, gains in zip(playing, self._play(playing, runs), strict=True):
                results[plan] = np.concatenate([results[plan], gains])
            # Most changes change nothing, and would fill the places of those that do.
            distinct: dict[bytes, Plan] = {}
            for plan in playing:
                distinct.setdefault((results[plan] + 0.0).tobytes(), plan)
            ranked = sorted(list(distinct.values())[1:], key=lambda plan: -results[plan].sum())
            survivors = ranked[: math.ceil(len(survivors) / 2)]
            if len(survivors) <= 1:
                break
        return next(iter(survivors), None)

    def _wins_duel(self, leader: Plan, budget: int) -> bool:
        """Does it beat the present plan on fresh dice? A race's leader has been lucky so far."""
        leads, lead = np.zeros(0), 0.0
        for _ in range(_ROUNDS_OF_A_DUEL):
            new, old = self._play([leader, self.best], budget // (2 * _ROUNDS_OF_A_DUEL))
            leads = np.concatenate([leads, new - old])
            lead = leads.mean() * math.sqrt(len(leads)) / max(leads.std(), 1e-9)
            if lead >= _CLEAR_LEAD or lead <= -_ENOUGH_LEAD:
                break
        return lead >= _ENOUGH_LEAD

    def _normalize(self, end: int) -> None:
        """Take back whatever no longer makes any difference, so that the plan reads plainly."""
        runs, outcome = self._evaluator.fresh(_RUNS_TO_TELL_APART), None
        for id in self._moves.flights:
            plainer = self._moves.plainer(self.best, id)
            while plainer and self._evaluator.used + 2 * len(runs) <= end:
                if outcome is None:
                    (outcome,) = self._gains([self.best], runs)
                if self._plays_alike(plan := plainer.pop(0), runs, outcome):
                    self.best, plainer = plan, self._moves.plainer(plan, id)

    def _plays_alike(self, plan: Plan, runs: range, outcome: Rows) -> bool:
        """Does it give the same outcome? Eight runs come first, as they show most differences."""
        parts = slice(8), slice(8, None)
        return all(np.array_equal(self._gains([plan], runs[p])[0], outcome[p]) for p in parts)

    def _play(self, plans: Sequence[Plan], runs: int) -> list[Rows]:
        return self._gains(plans, self._evaluator.fresh(runs))

    def _gains(self, plans: Sequence[Plan], runs: range) -> list[Rows]:
        return self._evaluator.gains([(plan, self._enemy) for plan in plans], runs, self._weights)
