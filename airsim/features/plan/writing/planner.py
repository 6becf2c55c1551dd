"""What `plan` is asked to write for a scenario, and the search that suits the request."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.features.plan.candidates import Goal
from airsim.features.plan.writing.evaluator import AS_WRITTEN, Evaluator, Mix, Plan
from airsim.features.plan.writing.guess import Guess, guess_from
from airsim.features.plan.writing.local_search import LocalSearch
from airsim.features.plan.writing.moves import Moves
from airsim.features.plan.writing.options import OrderOptions, free_flights
from airsim.features.plan.writing.replies import OWN, DoubleOracle
from airsim.reading.commandline import flag
from airsim.runner.spec import Variant, check_metric, preferred_sign
from airsim.runner.variants import flights_named
from airsim.scenario.model import Scenario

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
    """One local search against the enemy's written orders, with the attributes of `DoubleOracle`."""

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
