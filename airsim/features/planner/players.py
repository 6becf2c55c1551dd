"""Setting a planner up, for a whole scenario or for what one side knows."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.moves import Moves
from airsim.features.planner.order_options import OrderOptions, free_flights
from airsim.features.planner.planner import ENEMY, OWN, Planner, Player, blend, evenly
from airsim.features.planner.plans import Mix, Plan
from airsim.scenario.known import known_to
from airsim.scenario.model import Scenario

Weights = Mapping[str, float]  # what each metric is worth to a side

# An enemy that is only guessed at is not worth as close a search, nor as much trust.
_EFFORT_FOR_A_GUESS, _DOUBT_OF_A_GUESS = 0.4, 0.5
_CREDIT_FOR_DAMAGE = 0.6  # of a site's points: it may be repaired, or never finished off
_WORTH_OF_AN_AIRCRAFT_FOR_A_DAY = 0.35  # in points, beyond those for shooting it down
_MOST_DAYS_COUNTED = 3
_SEARCHES, _PLANS_KEPT = 6, 3
_FOR_SEARCHES, _FOR_CHOOSING = 0.4, 0.08  # shares of the budget
_RULE_OF_THUMB_PLANS, _SHARE_OF_RULES_OF_THUMB = 24, 0.3


def options_in(whole: Scenario, side: str) -> OrderOptions:
    return OrderOptions(known_to(whole, side, true_ids=True))


def opposite(weights: Weights) -> Weights:
    return {name: -weight for name, weight in weights.items()}


def with_days_to_come(whole: Scenario, side: str, days: int) -> dict[str, float]:
    """The side's margin, and what the damage and the losses will be worth on those days."""
    weights = {f"side.{side}.margin": 1.0}
    for id, site in whole.sites.items() if days else ():
        points = 0 if site.scored else site.points
        credit = _CREDIT_FOR_DAMAGE * points * (-1 if site.side == side else 1)
        weights[f"site.{id}.damage"] = credit / site.strength
        weights[f"site.{id}.destroyed"] = -credit
    for one in whole.sides if days else ():
        worth = _WORTH_OF_AN_AIRCRAFT_FOR_A_DAY * min(days, _MOST_DAYS_COUNTED)
        weights[f"side.{one}.lost"] = -worth if one == side else worth
    return weights


def against_replies(
    evaluator: Evaluator,
    own: Player,
    rng: random.Random,
    enemy_flights: Sequence[str] | None = None,
) -> Planner:
    """An enemy that has nothing to fly has no reply, and its orders stay as they are."""
    whole, side = evaluator.scenario, own.moves.options.side
    enemy = next((one for one in whole.sides if one != side), "")
    if not (flights := enemy_flights or free_flights(whole, enemy)):
        return Planner(evaluator, [own], rng)
    moves = Moves(options_in(whole, enemy), flights, rng)
    if whole.view is None:
        return Planner(evaluator, [own, Player(moves, opposite(own.weights), [moves.written])], rng)
    guessed = Player(moves, opposite(own.weights), effort=_EFFORT_FOR_A_GUESS, is_read=False)
    return Planner(evaluator, [own, guessed], rng, _DOUBT_OF_A_GUESS)


def against_many_enemies(evaluator: Evaluator, own: Player, rng: random.Random, budget: int) -> Mix:
    """A few plans that do well against all the enemies that several short searches end with.

    One long search would fit its plans to one enemy's last replies, and a real enemy is another.
    """
    planners = [against_replies(evaluator, replace(own, plans=[]), rng) for _ in range(_SEARCHES)]
    first, end = planners[0], evaluator.used + budget
    if not first.players[ENEMY:]:
        first.solve(budget)
        return first.mix
    found = defaultdict[Plan, float](float)
    for planner in planners:
        planner.solve(int(budget * _FOR_SEARCHES) // _SEARCHES)
        for plan, share in planner.expected_by(OWN).items():
            found[plan] += share / _SEARCHES
    usual = first.players[ENEMY].moves.whole_plans(_RULE_OF_THUMB_PLANS)
    enemy = blend(found, usual, _SHARE_OF_RULES_OF_THUMB)
    entrants = [plan for planner in planners for plan in planner.players[OWN].plans]
    starts = first.trials(OWN, enemy).race(entrants, int(budget * _FOR_CHOOSING), _PLANS_KEPT)
    each = (end - evaluator.used) // len(starts)
    return evenly(list(dict.fromkeys(first.answer(OWN, enemy, one, each) for one in starts)))
