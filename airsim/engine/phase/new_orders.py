"""Orders that a side gives between two turns, and how a flight takes them.

As far as they repeat the orders that the flight has still to fly, those go on undisturbed. From the
first difference on, the old ones are recalled.
"""

from collections.abc import Sequence
from dataclasses import replace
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
    with_rewards,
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
    flight.orders_after_fight = sent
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
    unseen, was_on_an_order = len(flight.dropped_unseen), _is_on_an_order(flight)
    for place, old in enumerate(ahead):
        # These have been accounted for: dropped orders, and one that has been flown already.
        is_settled = place < unseen or (old is flight.sortie and _has_been_flown(flight, place))
        if place < kept:
            new[place], cut = _merged(old, new[place])
        else:
            cut = old.then if was_on_an_order and not place and flight.result else old
        if not is_settled:
            missions.recall(sky, flight, cut)
    if not flight.away:
        flight.dropped_unseen, new = tuple(new[: min(kept, unseen)]), new[min(kept, unseen) :]
        if kept <= unseen:
            flight.repeats, flight.alarm_for, flight.held_by = 0, "", ""
        flight.take_up_sortie(new[0] if new else flight.plan.idle)
        flight.later = tuple(new[1:])
    elif kept and was_on_an_order:
        flight.take_up_sortie(new[0])
        flight.later = tuple(new[1:])
    else:
        if not was_on_an_order and not kept and new:
            missions.recall(sky, flight, flight.mission.then)
        if not kept and (was_on_an_order or new):
            flight.take_up_sortie(chained([flight.mission]))
            flight.result, flight.homebound = flight.result or RECALLED, True
            sky.turning_about.append(flight)
        flight.flies_again, flight.later = False, tuple(new)


def _seat_of(flight: Flight) -> Seat | None:
    seats = () if flight.fight is None else flight.fight.seats
    return next((seat for seat in seats if seat.flight is flight), None)


def _is_on_an_order(flight: Flight) -> bool:
    return flight.in_air and flight.has_order() and not flight.homebound


def _has_been_flown(flight: Flight, place: int) -> bool:
    """Of a sortie that repeats: is this entry only its next repetition?"""
    return bool(place or not _is_on_an_order(flight)) if flight.away else bool(flight.repeats)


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
    left: list[Reward] = rewards_in(flight.plan.missions)
    for earned in rewards_in([chained([one]) for one in flight.done]):
        left = _without(left, earned._replace(repeats=False))
    # Those that it is counting on come first, so that an unchanged order keeps its own.
    counted_on = rewards_in(still_to_fly(flight))
    return with_rewards(sent, sorted(left, key=lambda one: one not in counted_on))[0]


def _without(rewards: list[Reward], one: Reward) -> list[Reward]:
    place = rewards.index(one) if one in rewards else len(rewards)
    return rewards[:place] + rewards[place + 1 :]


def _could_take_off(sky: Sky, flight: Flight, sortie: Mission) -> bool:
    """Would this sortie be cleared now, if the flight set out from where it is?"""
    flight.take_up(sortie)
    flight.waypoints, order = sortie.order.via, sortie.order
    if order.after is not None:
        leader = sky.flights[order.after.flight]
        if not order.after.is_met(leader.completed, leader.failed, leader.recalled):
            return False
    limits = sky.scenario.limits
    loads = sum(leg.order.uses_load for leg in sortie.legs())
    most = None if limits is None else limits.loads
    if flight.loads and loads and most is not None and flight.loads + loads > most:
        return False
    is_spent = flight.broken or flight.strength <= flight.combatant.withdraw_at
    is_early = sky.turn < order.start or (
        order.arrive is not None and sky.turn + order.turns_out(flight, sky) - 1 < order.arrive
    )
    return not (is_spent or is_early or order.void(flight, sky) or order.holds(flight, sky))
