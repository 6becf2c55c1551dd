"""Orders that a side gives between two turns, and how a flight takes them.

As far as they repeat the orders that the flight has still to fly, those go on undisturbed. From the
first difference on, the old ones are recalled.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import Any

from airsim.engine.phase import missions
from airsim.engine.phase.pieces import RECALLED, Flight, Seat
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.scenario.new_orders import (
    FOR_THE_ORGANISER,
    Reward,
    as_a_side_writes,
    chained,
    renumbered,
    rewards_in,
    with_keys,
    with_rewards,
    without,
)
from airsim.scenario.plans import Mission

_NOT_THE_ORDER = {"doctrine", "then", *FOR_THE_ORGANISER}
_TIMING = {"start", "arrive", "after"}


def still_to_fly(flight: Flight) -> list[Mission]:
    """Its sorties as its side knows them. In the air, the first is the rest of this one."""
    if not flight.away:
        coming = [flight.sortie] if flight.has_order() else []
        return [*flight.dropped_unseen, *coming, *flight.later]
    rest = [flight.mission] if _is_on_an_order(flight) else []
    is_listed = bool(rest) and flight.mission.leg == flight.sortie.leg
    again = [flight.sortie] if flight.flies_again and not is_listed else []
    return [*rest, *again, *flight.later]


def not_yet_taken(flight: Flight) -> tuple[Mission, ...] | None:
    return flight.orders_after_fight if flight.orders_sent is None else flight.orders_sent


def are_news(flight: Flight, sent: Sequence[Mission]) -> bool:
    """Would these orders change anything?"""
    if not sent and (seat := _seat_of(flight)) is not None and seat.command != "withdraw":
        return True
    waiting = flight.orders_after_fight
    before = still_to_fly(flight) if waiting is None else _rewarded(flight, waiting)
    is_in_progress = waiting is None and _is_on_an_order(flight)
    return not _are_the_same(before, _rewarded(flight, sent), is_in_progress)


def take_all(sky: Sky) -> bool:
    """As a turn begins. Returns whether a flight in a fight has still to take its orders."""
    for flight in sky.roster:
        if flight.orders_sent is not None:
            _receive(sky, flight, flight.orders_sent)
            flight.orders_sent = None
        if flight.orders_after_fight is not None:
            _take(sky, flight, flight.orders_after_fight)
    return any(flight.orders_after_fight is not None for flight in sky.roster)


def turn_about(sky: Sky) -> None:
    """After the take-offs, each flight in the air begins its new order, or else makes for home."""
    for flight in sky.turning_about:
        ended = flight.mission
        if flight.later and _could_take_off(sky, flight, flight.later[0]):
            flight.move_to_next_sortie()
            _forgo_what_is_earned(flight)
            flight.avoids_flak = bool(flight.order.avoid)
            flight.homebound = flight.quarry_got_away = False
            missions.brief(sky, flight)
            missions.begin(sky, flight)
        else:
            flight.take_up(ended)
            missions.go_home(sky, flight)
    sky.turning_about = []


def _receive(sky: Sky, flight: Flight, sent: Sequence[Mission]) -> None:
    sent = renumbered(sent, flight.next_number)
    if (seat := _seat_of(flight)) is not None and (not sent or flight.orders_after_fight == ()):
        seat.command = "" if sent else "withdraw"
    flight.orders_after_fight, flight.was_reordered = sent, True
    flight.next_number += len(sent)
    if sky.journal is not None:
        ahead = still_to_fly(flight)
        replaced = ahead[_sorties_kept(flight, ahead, _rewarded(flight, sent)) :]
        numbers = sorted({flight.orders_used + one.number for one in replaced})
        orders = [as_a_side_writes(one.node.plain()) for one in sent]
        sky.journal.add(events.OrdersGiven(flight.id, orders, numbers))


def _take(sky: Sky, flight: Flight, sent: Sequence[Mission]) -> None:
    ahead, new = still_to_fly(flight), _rewarded(flight, sent)
    kept = _sorties_kept(flight, ahead, new)
    if flight.fight is not None and not kept:
        if new:  # Only their doctrine holds while it is in the fight.
            flight.combatant = new[0].combatant
        return
    flight.orders_after_fight = None
    for place, old in enumerate(ahead):
        cut: Mission | None = old
        if place < kept:
            new[place], cut = _merged(old, new[place])
        elif not place and _is_on_an_order(flight) and flight.result:
            cut = old.then  # An escort stays on an order that it has completed.
        if not _is_accounted_for(flight, old, place):
            missions.recall(sky, flight, cut)
    if not flight.away:
        _take_on_the_ground(flight, new, kept)
    elif kept and _is_on_an_order(flight):
        _go_on_with(sky, flight, new)
    else:
        if not kept and (new or _is_on_an_order(flight)):
            _break_off(sky, flight)
        flight.flies_again, flight.later = False, tuple(new)


def _take_on_the_ground(flight: Flight, new: Sequence[Mission], kept: int) -> None:
    if kept <= len(flight.dropped_unseen):  # It waits for another order than before.
        flight.repeats, flight.alarm_for, flight.held_by = 0, "", ""
    dropped = min(kept, len(flight.dropped_unseen))
    flight.dropped_unseen, coming = tuple(new[:dropped]), new[dropped:]
    flight.take_up_sortie(coming[0] if coming else flight.plan.idle)
    flight.later = tuple(coming[1:])


def _go_on_with(sky: Sky, flight: Flight, new: Sequence[Mission]) -> None:
    """Its present order stays. An order for which it has no load left begins its next sortie."""
    legs, had = list(new[0].legs()), _loads_in(list(flight.mission.legs()))
    fitting = len(legs)
    while _loads_in(legs[:fitting]) > max(had, _loads_left(sky, flight)):
        fitting -= 1
    flight.later = tuple(new[1:])
    if fitting < len(legs) and new[0].order.repeat:
        flight.later = (new[0], *flight.later)
        legs[0] = with_keys(legs[0], repeat=False)
    elif fitting < len(legs):
        flight.later = (chained(legs[fitting:]), *flight.later)
    flight.take_up_sortie(chained(legs[:fitting]))
    _forgo_what_is_earned(flight)


def _break_off(sky: Sky, flight: Flight) -> None:
    """The rest of this sortie is replaced. `turn_about` judges the new order after take-offs."""
    if flight.homebound:
        missions.recall(sky, flight, flight.mission.then)
    flight.take_up_sortie(chained([flight.mission]))
    flight.result, flight.homebound = flight.result or RECALLED, True
    sky.turning_about.append(flight)


def _forgo_what_is_earned(flight: Flight) -> None:
    """The points of an order that repeats come once in a sortie, however often it is given anew."""
    offered = [one for one in _offered(flight) if one.repeats]
    left = without(offered, _earned_by(flight.done[flight.done_earlier :], repeats=True))
    legs = list(flight.sortie.legs())
    for place, leg in enumerate(legs):
        for reward in [one for one in _earned_by([leg], repeats=True) if one in offered]:
            if reward not in left:
                fields = type(leg.order).model_fields
                legs[place] = with_keys(leg, **{key: fields[key].default for key in reward.values})
            left = without(left, [reward])
    if any(one is not other for one, other in zip(legs, flight.sortie.legs(), strict=True)):
        if flight.flies_again:
            flight.later = (flight.sortie, *flight.later)
        flight.take_up_sortie(chained([with_keys(legs[0], repeat=False), *legs[1:]]))


def _loads_in(legs: Sequence[Mission]) -> int:
    return sum(leg.order.uses_load for leg in legs)


def _loads_left(sky: Sky, flight: Flight) -> float:
    limits = sky.scenario.limits
    return inf if limits is None or limits.loads is None else max(0, limits.loads - flight.loads)


def _seat_of(flight: Flight) -> Seat | None:
    seats = () if flight.fight is None else flight.fight.seats
    return next((seat for seat in seats if seat.flight is flight), None)


def _is_on_an_order(flight: Flight) -> bool:
    return flight.in_air and flight.has_order() and not flight.homebound


def _is_accounted_for(flight: Flight, sortie: Mission, place: int) -> bool:
    """Has this sortie been dropped, or is it only the next time of one that repeats?"""
    if place < len(flight.dropped_unseen):
        return True
    is_being_flown = not place and _is_on_an_order(flight)
    has_been_flown = not is_being_flown if flight.away else bool(flight.repeats)
    return sortie is flight.sortie and has_been_flown


def _sorties_kept(flight: Flight, ahead: Sequence[Mission], new: Sequence[Mission]) -> int:
    """How many, from the first on, begin with the order that they began with before."""
    kept = 0
    for old, fresh in zip(ahead, new, strict=False):
        if not _is_same_order(old, fresh, not kept and _is_on_an_order(flight)):
            break
        kept += 1
    return kept


def _merged(old: Mission, new: Mission) -> tuple[Mission, Mission | None]:
    """The new sortie, in which unchanged orders keep their numbers; and the first that is cut."""
    legs: list[Mission] = list(new.legs())
    cut: Mission | None = old
    for place, leg in enumerate(legs):
        if cut is None or (place and not _is_same_order(cut, leg, False)):
            break
        legs[place], cut = replace(leg, number=cut.number, leg=cut.leg), cut.then
    return chained(legs), cut


def _is_same_order(old: Mission, new: Mission, is_in_progress: bool) -> bool:
    """Doctrine apart. An order that is being flown need not say again when it was to start."""
    ignored = _NOT_THE_ORDER
    if is_in_progress and not _TIMING & new.node.entries().keys():
        ignored = ignored | _TIMING

    def keys(mission: Mission) -> dict[str, Any]:
        return {key: value for key, value in mission.order if key not in ignored}

    return old.order.keyword == new.order.keyword and keys(old) == keys(new)


def _are_the_same(old: Sequence[Mission], new: Sequence[Mission], is_in_progress: bool) -> bool:
    ours, theirs = ([list(sortie.legs()) for sortie in sorties] for sorties in (old, new))
    return list(map(len, ours)) == list(map(len, theirs)) and all(
        _is_same_order(one, other, is_in_progress and one is old[0])
        and dict(one.order.doctrine) == dict(other.order.doctrine)
        for legs, others in zip(ours, theirs, strict=True)
        for one, other in zip(legs, others, strict=True)
    )


def _rewarded(flight: Flight, sent: Sequence[Mission]) -> list[Mission]:
    """With the scenario's points and troops, as far as the flight has not earned them yet."""
    left = without(_offered(flight), _earned_by(flight.done, repeats=False))
    # Those that it is counting on come first, so that an unchanged order keeps its own.
    counted_on = rewards_in(still_to_fly(flight))
    return with_rewards(sent, sorted(left, key=lambda one: one not in counted_on))[0]


def _offered(flight: Flight) -> list[Reward]:
    return rewards_in([*flight.plan.missions, *flight.plan.given_up])


def _earned_by(legs: Sequence[Mission], *, repeats: bool) -> list[Reward]:
    return [replace(one, repeats=repeats) for one in rewards_in(chained([leg]) for leg in legs)]


def _could_take_off(sky: Sky, flight: Flight, sortie: Mission) -> bool:
    """Would this sortie be cleared now, if the flight set out from where it is?"""
    flight.take_up(sortie)
    flight.waypoints, order = sortie.order.via, sortie.order
    if order.after is not None:
        leader = sky.flights[order.after.flight]
        if not order.after.is_met(leader.completed, leader.failed, leader.recalled):
            return False
    if flight.loads and _loads_in(list(sortie.legs())) > _loads_left(sky, flight):
        return False
    is_spent = flight.broken or flight.strength <= flight.combatant.withdraw_at
    is_early = sky.turn < order.start or (
        order.arrive is not None and sky.turn + order.turns_out(flight, sky) - 1 < order.arrive
    )
    return not (is_spent or is_early or order.void(flight, sky) or order.holds(flight, sky))
