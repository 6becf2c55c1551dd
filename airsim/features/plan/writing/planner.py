"""What `plan` is asked to write for a scenario, and the two searches that can answer that.

Against written orders one local search is enough. Against an enemy who replies, each side answers
the other's mix in turn, which is known as a double oracle.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.features.plan.candidates import Goal
from airsim.features.plan.equilibrium import equilibrium
from airsim.features.plan.writing.evaluator import AS_WRITTEN, Evaluator, Mix, Plan, plan_at
from airsim.features.plan.writing.guess import Guess, guess_from
from airsim.features.plan.writing.local_search import LocalSearch
from airsim.features.plan.writing.moves import Moves
from airsim.features.plan.writing.order_options import OrderOptions, free_flights
from airsim.reading.commandline import flag
from airsim.runner.chunks import Rows
from airsim.runner.spec import Variant, check_metric, preferred_sign
from airsim.runner.variants import flights_named
from airsim.scenario.model import Scenario

OWN, ENEMY = 0, 1
_SHARE_FOR_TABLE = 0.12  # and as much again for the pairs that end up in the mixes
_RUNS_FOR_A_FLIGHT = 300  # in one reply, before the budget goes to more rounds
_FEWEST_ROUNDS, _MOST_ROUNDS = 2, 6
_POLISHES = 4
_LEAST_SHARE = 0.02  # A smaller one comes from the noise in the table.


WRITTEN, REPLY = "written", "reply"

_BUDGET = 48_000
_MOST_FLIGHTS_AT_FULL_BUDGET = 30  # A run costs about as much as it has flights.


@dataclass(frozen=True)
class Request:
    scenario: Scenario  # as it was given, which may be a side's view
    guess: Guess | None  # at the rest of a view
    goal: Goal
    against: str
    flights: Mapping[str, Sequence[str]]  # those to be planned, by side, the asking side first
    budget: int
    seed: int

    @property
    def played_scenario(self) -> Scenario:
        """The scenario in which the plans are played: the given one, or the guess at its whole."""
        return self.scenario if self.guess is None else self.guess.scenario

    @property
    def enemy(self) -> str | None:
        return next((side for side in self.scenario.sides if side != self.goal.side), None)


def request_for(
    scenario: Scenario,
    side: str,
    seed: int,
    against: str | None = None,
    flights: Sequence[str] | None = None,
    metric: str | None = None,
    budget: int | None = None,
) -> Request:
    """A view holds no orders of the enemy's, so by default it is planned against replies."""
    enemies = [other for other in scenario.sides if other != side]
    against = against or (REPLY if scenario.view and enemies else WRITTEN)
    if against == REPLY and not enemies:
        raise InputError(Problem(tr("this scenario has no enemy to reply"), flag("against")))
    if not free_flights(scenario, side):
        message = tr("{side} has no flight that can take off", side=side)
        raise InputError(Problem(message, flag("side")))
    guess = guess_from(scenario) if scenario.view and against == REPLY else None
    played_scenario = scenario if guess is None else guess.scenario
    whole = Variant(scenario.name, scenario)
    name = check_metric(metric or f"side.{side}.margin", [whole])
    planned = [side, *enemies] if against == REPLY else [side]
    free = {one: free_flights(played_scenario, one) for one in planned}
    if budget is None:
        size = max(len(played_scenario.flights), _MOST_FLIGHTS_AT_FULL_BUDGET)
        budget = _BUDGET * _MOST_FLIGHTS_AT_FULL_BUDGET // size
    goal = Goal(side, name, preferred_sign(whole.formula(name).column, side))
    return Request(scenario, guess, goal, against, _chosen(scenario, free, flights), budget, seed)


def _chosen(
    scenario: Scenario, free: dict[str, list[str]], named: Sequence[str] | None
) -> dict[str, list[str]]:
    """The flights to plan, by side. A side with none of its flights named has them all."""
    if named is None:
        return free
    able = [id for own in free.values() for id in own]
    refusal = phrase("{id!r} is no flight that can be given orders here; {advice}")
    if not (ids := flights_named(scenario, named, able, refusal)):
        raise InputError(Problem(tr("name at least one flight"), flag("flights")))
    return {side: [id for id in own if id in ids] or own for side, own in free.items()}


class AgainstWritten(LocalSearch):
    """One local search against the enemy's written orders. It is used like `DoubleOracle`."""

    enemy_mix = answer_to_written = AS_WRITTEN
    last_replies: Sequence[Plan] = ()

    def __init__(self, evaluator: Evaluator, moves: Moves, weights: Mapping[str, float]) -> None:
        self.written = Plan.written(evaluator.scenario, moves.options.side)
        super().__init__(evaluator, moves, weights, self.written, AS_WRITTEN)

    @property
    def mix(self) -> Mix:
        return {self.best: 1.0}

    def solve(self, budget: int, *, test: bool) -> None:
        self.improve(budget)


class DoubleOracle:
    """A table of payoffs between both sides' plans, whose solution the two mixes always are.

    Pairs of things are indexed by `OWN` and `ENEMY`.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        moves: Sequence[Moves],
        weights: Mapping[str, float],
        rng: random.Random,
    ) -> None:
        self._evaluator, self._moves, self._rng = evaluator, moves, rng
        self._weights = weights, {name: -weight for name, weight in weights.items()}
        self.plans = [[Plan.written(evaluator.scenario, one.options.side)] for one in moves]
        self.written = self.plans[OWN][0]
        self.mix: Mix = {self.written: 1.0}
        self.enemy_mix: Mix = {self.plans[ENEMY][0]: 1.0}
        self.last_replies: Sequence[Plan] = []  # each side's best reply to the other's final mix
        self.tried = 0
        self._cells: dict[tuple[Plan, Plan], Rows] = {}
        self._dice = range(0)

    def solve(self, budget: int, *, test: bool) -> None:
        """With `test`, part of the budget goes to finding `last_replies`."""
        evaluator, end = self._evaluator, self._evaluator.used + budget
        self._dice, for_table = evaluator.fresh(budget), int(budget * _SHARE_FOR_TABLE)
        flights = sum(len(one.flights) for one in self._moves)
        rounds = (budget - 2 * for_table) // (_RUNS_FOR_A_FLIGHT * flights)
        rounds = min(max(rounds, _FEWEST_ROUNDS), _MOST_ROUNDS)
        runs, for_reply = for_table // (rounds + 1) ** 2, 0
        self._top_up(self.plans, runs)
        # The enemy begins, so that even its idle flights have orders by our first reply.
        turns = [ENEMY, OWN] * rounds
        for done, who in enumerate(turns):
            unspent = for_table - sum(map(len, self._cells.values()))
            replies_left = len(turns) - done + 2 * test
            for_reply = (end - evaluator.used - for_table - unspent) // replies_left
            if (reply := self._reply(who, for_reply)) not in self.plans[who]:
                self.plans[who].append(reply)
                self._top_up(self.plans, runs)
        self._polish(end - 2 * test * for_reply)
        if test:
            self.last_replies = [self._reply(who, for_reply) for who in (OWN, ENEMY)]

    @property
    def answer_to_written(self) -> Mix:
        """The enemy's best plan in the table against the written orders."""
        cells = self._cells.items()
        known = {other: gains.mean() for (own, other), gains in cells if own == self.written}
        return {min(known, key=known.__getitem__, default=self.plans[ENEMY][0]): 1.0}

    def _reply(self, who: int, budget: int) -> Plan:
        own, against = (self.mix, self.enemy_mix) if who == OWN else (self.enemy_mix, self.mix)

        # Every plan in a side's mix is as good against the other's as any plan in the table.
        start = plan_at(own, self._rng.random())
        search = LocalSearch(self._evaluator, self._moves[who], self._weights[who], start, against)
        search.improve(budget)
        self.tried += search.tried
        return search.best

    def _polish(self, end: int) -> None:
        """The shares rest on few pairs, so those get more runs. That can bring in others."""
        for left in range(_POLISHES, 0, -1):
            used = [list(self.mix), list(self.enemy_mix)]
            sizes = [len(self._cells[pair]) for pair in product(used[OWN], used[ENEMY])]
            more = (end - self._evaluator.used) // left // len(sizes)
            if len(self._cells) > 1:
                self._top_up(used, min(sizes) + more)

    def _top_up(self, plans: Sequence[Sequence[Plan]], runs: int) -> None:
        """Bring each pair of these plans up to so many runs, and solve the table again."""
        behind: dict[int, list[tuple[Plan, Plan]]] = {}
        for pair in product(plans[OWN], plans[ENEMY]):
            behind.setdefault(len(self._cells.get(pair, ())), []).append(pair)
        for played, pairs in behind.items():
            if played < runs:
                games = [(own, {other: 1.0}) for own, other in pairs]
                gains = self._evaluator.gains(games, self._dice[played:runs], self._weights[OWN])
                for pair, new in zip(pairs, gains, strict=True):
                    self._cells[pair] = np.concatenate([self._cells.get(pair, []), new])
        rows, columns = self.plans
        table = np.array([[self._cells[row, one].mean() for one in columns] for row in rows])
        self.mix, self.enemy_mix = _mix(rows, table), _mix(columns, -table.T)


def _mix(plans: Sequence[Plan], gains: Rows) -> Mix:
    """The plans that the solution plays, the likeliest first."""
    shares = dict(zip(plans, equilibrium(gains.round(9)).tolist(), strict=True))
    kept = sorted(
        (plan for plan in plans if shares[plan] >= _LEAST_SHARE), key=lambda p: -shares[p]
    )
    return {plan: shares[plan] / sum(map(shares.__getitem__, kept)) for plan in kept}


# Either can be read at any moment, and then gives the best that it has found so far.
Planner = AgainstWritten | DoubleOracle


def planner_for(
    request: Request, evaluator: Evaluator, bonuses: Mapping[str, float], *, as_file: bool
) -> Planner:
    """`bonuses` weighs other metrics into the goal. `as_file` plans within an orders file."""
    goal, rng = request.goal, random.Random(request.seed)
    moves = [
        Moves(
            OrderOptions(evaluator.scenario, side), own, rng, as_file=as_file and side == goal.side
        )
        for side, own in request.flights.items()
    ]
    weights = {goal.metric: goal.sign, **bonuses}
    if request.against == REPLY:
        return DoubleOracle(evaluator, moves, weights, rng)
    return AgainstWritten(evaluator, moves[OWN], weights)
