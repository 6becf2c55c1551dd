"""Part 1 of a turn: take-off."""

from typing import Final

from airsim import events
from airsim.phase import missions
from airsim.phase.pieces import Flight
from airsim.phase.sky import Sky

WAVES: Final = 3
_PASSING: Final = ("", "start", "turnaround", "relief_not_due")


def waves(sky: Sky) -> dict[int, list[Flight]]:
    """The flights on the ground that have an order left, once void orders are dropped."""
    waiting: dict[int, list[Flight]] = {}
    for flight in sky.roster:
        if flight.away or flight.mission.number < 0 or not flight.flies or not flight.strength:
            continue
        while flight.has_order():
            reason = flight.order.void(flight, sky)
            if not reason:
                waiting.setdefault(flight.order.wave, []).append(flight)
                break
            missions.drop(sky, flight, reason)
    return waiting


def clear(sky: Sky, wave: list[Flight], take_offs: dict[str, int]) -> list[Flight]:
    """Those of a wave that may go. All are judged before any moves, so none sees another."""
    cleared = []
    for flight in wave:
        field = flight.home
        reason = why_held(sky, flight)
        if not reason and take_offs.get(field.id, 0) == field.plan.capacity:
            reason = "capacity"
        if not reason:
            take_offs[field.id] = take_offs.get(field.id, 0) + 1
            missions.brief(sky, flight)
            cleared.append(flight)
        elif sky.journal is not None and reason not in (flight.held_by, "turnaround"):
            sky.journal.add(events.Waiting(flight.id, reason))
        flight.held_by = reason
    return cleared


def why_held(sky: Sky, flight: Flight) -> str:
    """Why a flight cannot take off now, the most lasting reason first; or nothing."""
    order = flight.order
    reason = flight.why_grounded()
    if reason:
        return reason
    after = order.after
    if after is not None:
        other = sky.flights[after.flight]
        completed = other.completed if after.when != "failed" else 0
        failed = other.failed if after.when != "completed" else 0
        if not completed + failed:
            return "after"
    reason = order.holds(flight, sky)
    if reason:
        return reason
    if sky.turn < order.earliest(flight, sky):
        return "start"
    return "turnaround" if sky.turn < flight.ready else ""


def take_off(sky: Sky, flight: Flight) -> None:
    flight.sorties += 1
    flight.took_off = sky.turn
    flight.avoids_flak = bool(flight.order.avoid)
    flight.broken = flight.homebound = flight.quarry_got_away = False
    flight.rounds = 0
    sky.enter_air(flight)
    if sky.journal is not None:
        sky.journal.took_off(flight)
    missions.begin(sky, flight)


def anything_can_take_off(sky: Sky) -> bool:
    """Asked when the sky is empty, and only the passing of time can change anything."""
    last_turn = sky.scenario.turns
    for flight in sky.roster:
        if not flight.has_order() or not flight.flies or not flight.strength:
            continue
        order = flight.order
        if order.lapses() or order.void(flight, sky):
            return True
        in_time = max(flight.ready, order.earliest(flight, sky)) <= last_turn
        if in_time and flight.home.plan.capacity != 0 and why_held(sky, flight) in _PASSING:
            return True
    return False


def why_never_launched(sky: Sky, flight: Flight) -> str:
    reason = why_held(sky, flight)
    if flight.why_grounded():
        return reason
    # An enemy that came and went while the flight was held up is not the reason.
    if flight.order.earliest(flight, sky) > sky.scenario.turns:
        return "start"
    if flight.ready > sky.scenario.turns:
        return "turnaround"
    return reason or flight.held_by or "phase_ended"
