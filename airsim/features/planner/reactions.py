"""What the computer does between turns."""

import random
from collections.abc import Callable, Sequence

from airsim.engine.views.view import View
from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.guess import guess_from
from airsim.features.planner.local_search import LocalSearch
from airsim.features.planner.moves import Moves
from airsim.features.planner.order_options import able_flights
from airsim.features.planner.planner import evenly
from airsim.features.planner.plans import AS_WRITTEN, Plan
from airsim.features.planner.players import Weights, options_in
from airsim.features.planner.recipes import BOMBERS, FOR_FIGHTERS, FOR_THE_REST
from airsim.features.planner.tracks import as_seen
from airsim.features.planner.trials import Trials
from airsim.rules.events import Event
from airsim.runner.workers import Workers
from airsim.scenario.formats.umpire import HIGHEST_LEVEL
from airsim.scenario.model import Scenario

_ENEMY_PLANS = 12
_RUNS_FOR_A_CANDIDATE = 20


def flights_to_reconsider(view: View, since: int, level: int) -> list[str]:
    """The flights that may need new orders, after what has happened from that turn on.

    Those are the ones whose orders have run out or are out of date. Level 3 adds all its fighters
    and bombers, once it has sighted an enemy in this phase.
    """
    told, found = view._events(), []
    is_watchful = level == HIGHEST_LEVEL and any(one["type"] == "sighted" for one in told)
    last_change = _last_change_of_targets(told)
    for id, me in view.flights.items():
        own = [event for event in told if event.get("flight") == id]
        news = {(event["type"], event.get("reason")) for event in own if event["turn"] >= since}
        # A flight that was busy when the change came has its chance when it lands.
        has_landed = any(kind == "landed" for kind, _ in news)
        took_off = max((event["turn"] for event in own if event["type"] == "take_off"), default=0)
        is_out_of_date = last_change >= since or (has_landed and last_change >= took_off)
        is_outdated_bomber = is_out_of_date and view.position.flights[id].card.role in BOMBERS
        if me.status == "ground":
            is_due = is_outdated_bomber or (not me.orders and (news or is_out_of_date))
        else:
            loads = [event["type"] for event in own if event["type"] in ("take_off", "bombed")]
            has_bombs = me.status == "air" and loads[-1:] == ["take_off"]
            has_lost_target = ("order_ended", "site_destroyed") in news
            is_due = has_bombs and (has_lost_target or (is_outdated_bomber and not me.homebound))
        if is_watchful and view.position.flights[id].card.role in ("fighter", *BOMBERS):
            is_due = True
        if is_due and not view.position.why_cannot_fly(id):
            found.append(id)
    return found


def _last_change_of_targets(told: Sequence[Event]) -> int:
    """Its turn, or 0. An unseen gun fires turn after turn, so only its first shot is news."""
    fire = [one["turn"] for one in told if one["type"] == "flak" and not one.get("site")]
    found = [one["turn"] for one in told if one["type"] in ("revealed", "site_changed")]
    return max([0, *fire[:1], *found])


def searched_reaction(
    view: View,
    moves: Moves,
    by_thumb: Plan,
    weigh: Callable[[Scenario], Weights],
    budget: int,
    rng: random.Random,
) -> Plan:
    """The orders that the side has, unless others beat them in a guess at the whole game."""
    position = view.position
    guess = guess_from(position, moves.options.to_scout, view._events())
    whole, mix = guess.scenario, AS_WRITTEN
    enemy = next((one for one in whole.sides if one != view.side), "")
    if able := able_flights(whole, enemy):
        options = options_in(whole, enemy)
        plans = Moves(options, able, rng).whole_plans(_ENEMY_PLANS)
        mix = evenly([as_seen(one, position, options, guess.tracks, rng) for one in plans])
    trials = Trials(Evaluator(whole, rng.getrandbits(52), Workers()), weigh(whole), mix)
    search = LocalSearch(trials, moves, moves.written)
    fighters = [id for id in moves.flights if position.flights[id].card.role == "fighter"]
    rest = [id for id in moves.flights if id not in fighters]
    for flights, recipes in (fighters, FOR_FIGHTERS), (rest, FOR_THE_REST):
        if flights:
            candidates = [by_thumb, *moves.rebuilt(search.best, flights, recipes)]
            search.challenge(candidates[: budget // 2 // _RUNS_FOR_A_CANDIDATE], budget // 2)
    return search.best
