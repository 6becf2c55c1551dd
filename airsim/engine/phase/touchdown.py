"""Part 5 of a turn: sorties end."""

from typing import Final

from airsim.engine.phase import missions
from airsim.engine.phase.pieces import Flight
from airsim.engine.phase.sky import Sky
from airsim.rules import events

LAND: Final = "land"


def bring_home(sky: Sky) -> None:
    for flight in list(sky.airborne):
        if (flight.homebound or flight.quarry_got_away) and (reason := why_down(flight)):
            sky.leave_air(flight, reason)


def clear_to_land(sky: Sky) -> None:
    for flight in sky.roster:
        if flight.away and not flight.in_air:
            sky.clock.wake(flight.rank, LAND)


def land(sky: Sky, flight: Flight) -> None:
    """End a sortie. What is left of the flight is put on its airfield."""
    flight.away = False
    missions.end_sortie(sky, flight)
    if flight.strength:
        field = flight.home
        flight.hex = field.hex
        flight.ready = sky.turn + 1 + field.plan.turnaround
        if sky.journal is not None:
            place = sky.journal.place(field.hex)
            sky.journal.add(
                events.Landed(flight.id, field.id, place, flight.left_because, flight.ready)
            )


def release_followers(sky: Sky) -> None:
    """An order that follows a flight which has just left the air is over at once."""
    for flight in sky.airborne:
        if flight.conduct.follows and not flight.homebound:
            flight.failure = sky.why_order_fails(flight)
            missions.review(sky, flight)


def why_down(flight: Flight) -> str:
    """Why its sortie ends with this turn, endurance apart; or nothing."""
    if flight.fight is not None:
        return ""
    if flight.quarry_got_away:
        return "quarry_got_away"
    return "returned" if flight.homebound and flight.hex == flight.home.hex else ""
