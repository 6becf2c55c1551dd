"""Improving a plan a flight or a package at a time, by races on common dice."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

import numpy as np

from airsim.features.plan.writing.evaluator import Evaluator, Mix, Plan
from airsim.features.plan.writing.moves import Moves
from airsim.runner.chunks import Rows

_SWEEPS = 6  # over all flights, if the budget allows races that are worth running
# Flights adapt to one another, so an early change can bar the way to a better plan. Where the
# budget allows, there are several short searches from the start, and the best goes on.
_MOST_STARTS, _SWEEPS_OF_A_START = 2, 2
_RUNS_FOR_A_START = 3000  # of the budget, for each flight
_SHARE_FOR_STARTS, _SHARE_FOR_RIVALRY = 0.3, 0.025
_SMALLEST_RACE = 300
_RUNS_FOR_A_CANDIDATE = 28  # of a race's budget
_WIDEST_FIELD = 96
_FLIGHTS_BETWEEN_PACKAGES = 3
_BARREN_SWEEPS = 8
_SHARE_FOR_DUEL = 0.35
_LOOKS_AT_DUEL = 3
# In standard errors. A wrong change costs little and a later race can undo it, so the bar is low.
_CLEAR_LEAD, _ENOUGH_LEAD = 2.5, 1.0
_SHARE_FOR_TIDYING = 0.06
_RUNS_TO_TELL_APART = 48


class Ascent:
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

    def climb(self, budget: int) -> Plan:
        evaluator, start = self._evaluator, self.best
        end, sweeps = evaluator.used + budget, _SWEEPS
        starts = min(_MOST_STARTS, budget // (_RUNS_FOR_A_START * len(self._moves.flights)))
        if starts > 1:
            each, sweeps = int(budget * _SHARE_FOR_STARTS / starts), _SWEEPS - _SWEEPS_OF_A_START
            self._search(evaluator.used + each, _SWEEPS_OF_A_START)
            for _ in range(starts - 1):
                rival = Ascent(evaluator, self._moves, self._weights, start, self._enemy)
                rival._search(evaluator.used + each, _SWEEPS_OF_A_START)
                self.tried += rival.tried
                if self._wins_duel(rival.best, int(budget * _SHARE_FOR_RIVALRY)):
                    self.best = rival.best
        self._search(end - int(budget * _SHARE_FOR_TIDYING), sweeps)
        self._tidy(end)
        return self.best

    def _search(self, end: int, sweeps: int) -> None:
        steps = list(self._sweep())
        cost = max(_SMALLEST_RACE, (end - self._evaluator.used) // (sweeps * len(steps)))
        barren = 0
        for flight in cycle(steps):
            runs = min(cost, end - self._evaluator.used)
            if runs < _RUNS_FOR_A_CANDIDATE or barren == _BARREN_SWEEPS * len(steps):
                return
            count = min(_WIDEST_FIELD, runs // _RUNS_FOR_A_CANDIDATE)
            field = (
                self._moves.of_packages(self.best, count)
                if flight is None
                else self._moves.of_flight(self.best, flight, count)
            )
            self.tried += len(field)
            for_duel = int(runs * _SHARE_FOR_DUEL)
            leader = self._race(field, runs - for_duel) if field else None
            barren += 1
            if leader is not None and self._wins_duel(leader, for_duel):
                self.best, barren = leader, 0

    def _sweep(self) -> Iterator[str | None]:
        """Each flight in turn, and None for the packages."""
        flights = self._moves.shuffled()
        for place, id in enumerate(flights):
            if len(flights) > 1 and place % _FLIGHTS_BETWEEN_PACKAGES == 0:
                yield None
            yield id

    def _race(self, field: Sequence[Plan], budget: int) -> Plan | None:
        """Successive halving. Nothing comes of it if all play just as the present plan does."""
        rounds = max(1, math.ceil(math.log2(len(field))))
        results: dict[Plan, Rows] = {plan: np.zeros(0) for plan in (self.best, *field)}
        standing = list(field)
        for left in range(rounds, 0, -1):
            playing = [self.best, *standing]
            runs = max(1, budget // left // len(playing))
            budget -= runs * len(playing)
            for plan, gains in zip(playing, self._play(playing, runs), strict=True):
                results[plan] = np.concatenate([results[plan], gains])
            # Most changes change nothing, and would fill the places of those that do.
            distinct: dict[bytes, Plan] = {}
            for plan in playing:
                distinct.setdefault((results[plan] + 0.0).tobytes(), plan)
            ranked = sorted(list(distinct.values())[1:], key=lambda plan: -results[plan].sum())
            standing = ranked[: math.ceil(len(standing) / 2)]
            if len(standing) <= 1:
                break
        return next(iter(standing), None)

    def _wins_duel(self, leader: Plan, budget: int) -> bool:
        """On fresh dice, since the leader of a race has had more than its share of luck."""
        leads, lead = np.zeros(0), 0.0
        for _ in range(_LOOKS_AT_DUEL):
            new, old = self._play([leader, self.best], budget // (2 * _LOOKS_AT_DUEL))
            leads = np.concatenate([leads, new - old])
            lead = leads.mean() * math.sqrt(len(leads)) / max(leads.std(), 1e-9)
            if lead >= _CLEAR_LEAD or lead <= -_ENOUGH_LEAD:
                break
        return lead >= _ENOUGH_LEAD

    def _tidy(self, end: int) -> None:
        """Take back whatever no longer makes any difference, so that the plan reads plainly."""
        runs, outcome = self._evaluator.fresh(_RUNS_TO_TELL_APART), None
        for id in self._moves.flights:
            plainer = self._moves.plainer(self.best, id)
            while plainer and self._evaluator.used + 2 * len(runs) <= end:
                if outcome is None:
                    (outcome,) = self._evaluator.gains(
                        [(self.best, self._enemy)], runs, self._weights
                    )
                if self._plays_alike(plan := plainer.pop(0), runs, outcome):
                    self.best, plainer = plan, self._moves.plainer(plan, id)

    def _plays_alike(self, plan: Plan, runs: range, outcome: Rows) -> bool:
        """A few runs are enough to show most differences."""
        return all(
            np.array_equal(
                self._evaluator.gains([(plan, self._enemy)], runs[part], self._weights)[0],
                outcome[part],
            )
            for part in (slice(8), slice(8, None))
        )

    def _play(self, plans: Sequence[Plan], runs: int) -> list[Rows]:
        games = [(plan, self._enemy) for plan in plans]
        return self._evaluator.gains(games, self._evaluator.fresh(runs), self._weights)
