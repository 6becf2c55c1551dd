"""What `plan` is asked to write for a scenario."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.features.plan.candidates import Goal
from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.guess import Guess, guess_from, zones_to_scout
from airsim.features.planner.moves import Moves
from airsim.features.planner.order_options import OrderOptions, free_flights
from airsim.features.planner.planner import Planner, Player
from airsim.features.planner.players import against_replies, options_in
from airsim.reading.commandline import flag
from airsim.rules.board import Hex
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
    to_scout: Sequence[Hex]
    is_fair: bool  # It uses nothing that the side does not know.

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
    is_fair = scenario.view is not None
    is_guessed = is_fair and against == REPLY
    to_scout = zones_to_scout(scenario, random.Random(seed)) if is_guessed else []
    guess = guess_from(scenario, to_scout) if is_guessed else None
    played_scenario = scenario if guess is None else guess.scenario
    whole = Variant(scenario.name, scenario)
    name = check_metric(metric or f"side.{side}.margin", [whole])
    planned = [side, *enemies] if against == REPLY else [side]
    free = {one: free_flights(played_scenario, one) for one in planned}
    if budget is None:
        size = max(len(played_scenario.flights), _MOST_FLIGHTS_AT_FULL_BUDGET)
        budget = _BUDGET * _MOST_FLIGHTS_AT_FULL_BUDGET // size
    goal = Goal(side, name, preferred_sign(whole.formula(name).column, side))
    chosen = _chosen(scenario, free, flights)
    return Request(scenario, guess, goal, against, chosen, budget, seed, to_scout, is_fair)


def planner_for(request: Request, evaluator: Evaluator) -> Planner:
    goal, rng = request.goal, random.Random(request.seed)
    view = request.scenario
    options = OrderOptions(view, request.to_scout) if view.view else options_in(view, goal.side)
    moves = Moves(options, request.flights[goal.side], rng)
    own = Player(moves, {goal.metric: goal.sign}, [moves.written])
    if request.against == REPLY:
        return against_replies(evaluator, own, rng, request.flights[request.enemy or ""])
    return Planner(evaluator, [own], rng)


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
