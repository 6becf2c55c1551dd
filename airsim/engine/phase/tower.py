"""Part 1 of a turn: the tower clears for take-off the flights that ask."""

from typing import Final

from airsim.engine.phase import missions
from airsim.engine.phase.pieces import Flight, insert_by_rank
from airsim.engine.phase.search import search_for
from airsim.engine.phase.sky import Sky
from airsim.orders.base import NO_ALERT

CLEARED: Final = "cleared"
_NO_FLYING: Final = "no_flying"
_DROPPED: Final = "dropped"


def drop_void_orders(sky: Sky) -> bool:
    """Returns whether there were any."""
    dropped = False
    for flight in sky.roster:
        while not flight.away and flight.stands_by() and (why := sky.why_void(flight)):
            if flight in sky.asking[flight.conduct.wave]:
                sky.asking[flight.conduct.wave].remove(flight)
            missions.drop(sky, flight, why)
            sky.clock.wake(flight.rank, _DROPPED)
            dropped = True
    return dropped


def ask_for_clearance(sky: Sky, flight: Flight) -> None:
    flight.awaits = ""
    insert_by_rank(sky.asking[flight.conduct.wave], flight)


def clear(sky: Sky, wave: int) -> None:
    """All of a wave are judged before any moves, so none sees another."""
    for flight in list(sky.asking[wave]):
        _judge(sky, flight)
    if sky.journal is not None:
        for flight in sky.roster:
            if flight.stands_by() and flight.conduct.wave == wave:
                sky.journal.held(flight, why_held(sky, flight) if flight.awaits else flight.held_by)


def on_alert(sky: Sky) -> list[Flight]:
    """Under `scramble: instant`, those that only wait for an enemy to come near."""
    if sky.scenario.rules.scramble != "instant":
        return []
    return [flight for wave in sky.asking for flight in wave if flight.held_by == NO_ALERT]


def scramble(sky: Sky, flight: Flight) -> bool:
    """Judge a flight on alert in the course of the movement. Returns whether it has taken off."""
    _heed_alarm(sky, flight)
    if sky.why_order_holds(flight) or not _judge(sky, flight):
        return False
    if sky.journal is not None and flight.quarry is not None:
        sky.journal.flush(flight.quarry)
    sky.clock.let_act()
    return True


def _judge(sky: Sky, flight: Flight) -> bool:
    field = flight.home
    _heed_alarm(sky, flight)
    flight.held_by = why_held(sky, flight)
    if not flight.held_by and sky.take_offs.get(field.id, 0) == field.plan.capacity:
        flight.held_by = "capacity"
    if flight.held_by:
        return False
    sky.take_offs[field.id] = sky.take_offs.get(field.id, 0) + 1
    missions.brief(sky, flight)
    sky.asking[flight.conduct.wave].remove(flight)
    sky.clock.wake(flight.rank, CLEARED)
    return True


def _heed_alarm(sky: Sky, flight: Flight) -> None:
    """An alarm is for one enemy, and lasts while that one is in the air."""
    if flight.conduct.has_alarm:
        enemy = flight.order.pick_quarry(flight, sky)
        if enemy is None or enemy.id != flight.alarm_for:
            flight.alarm, flight.alarm_for = sky.turn, "" if enemy is None else enemy.id


def judges_start(sky: Sky, flight: Flight) -> bool:
    """A flight cannot wait for a start that moves with its route, round flak or to a column."""
    return flight.conduct.has_arrival and (flight.conduct.avoids_flak or bool(sky.scenario.columns))


def why_held(sky: Sky, flight: Flight) -> str:
    """Why a flight cannot take off now, the most lasting reason first; or nothing."""
    if reason := flight.why_grounded() or (flight.awaits == "after" and "after"):
        return reason
    if reason := sky.why_order_holds(flight):
        return reason
    if judges_start(sky, flight) and sky.turn < flight.order.earliest(flight, sky):
        return "start"
    if flight.awaits or not sky.modifiers:
        return flight.awaits
    return (
        _NO_FLYING
        if any([one.grounds for one in sky.holding(flight, flight.hex, sky.turn)])
        else ""
    )


def take_off(sky: Sky, flight: Flight) -> None:
    flight.sorties += 1
    flight.took_off = sky.turn
    flight.avoids_flak = flight.conduct.avoids_flak
    flight.broken = flight.homebound = flight.quarry_got_away = False
    flight.rounds = flight.loads = 0
    flight.done_earlier = len(flight.done)
    flight.alarm_for, flight.dropped_unseen = "", ()
    sky.enter_air(flight)
    if sky.journal is not None:
        sky.journal.took_off(flight)
    missions.begin(sky, flight)
    if sky.has_searches:
        search_for(sky, flight)


def anything_can_take_off(sky: Sky) -> bool:
    """Asked when the sky is empty, and only the passing of time can change anything."""
    for flight in sky.roster:
        if not flight.stands_by():
            continue
        order = flight.order
        if order.lapses() or sky.why_void(flight):
            return True
        possible = flight.home.plan.capacity != 0 and not _too_late(sky, flight)
        passing = ["", "start", "turnaround", _NO_FLYING, *order.passing]
        if possible and why_held(sky, flight) in passing:
            return True
    return False


def why_never_launched(sky: Sky, flight: Flight) -> str:
    # An enemy that came and went while the flight was held up is not the reason.
    lasting = flight.why_grounded() or _too_late(sky, flight)
    return lasting or why_held(sky, flight) or flight.held_by or "phase_ended"


def _too_late(sky: Sky, flight: Flight) -> str:
    """Which of its waits outlasts the phase; or nothing."""
    if flight.order.earliest(flight, sky) > sky.scenario.turns:
        return "start"
    return "turnaround" if flight.ready > sky.scenario.turns else ""
