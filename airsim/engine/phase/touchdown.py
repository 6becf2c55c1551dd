"""Part 5 of a turn: sorties end."""

from airsim.engine.phase import missions
from airsim.engine.phase.clock import DUSK
from airsim.engine.phase.pieces import Flight
from airsim.engine.phase.sky import Sky
from airsim.rules import events


def bring_home(sky: Sky) -> None:
    for flight in list(sky.airborne):
        if (flight.homebound or flight.quarry_got_away) and (reason := why_down(flight)):
            sky.leave_air(flight, reason)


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
        if flight.order.follows and not flight.homebound:
            flight.failure = flight.order.failure(flight, sky)
            missions.review(sky, flight, DUSK)


def why_down(flight: Flight) -> str:
    """Why its sortie ends with this turn, endurance apart; or nothing."""
    if flight.fight is not None:
        return ""
    if flight.quarry_got_away:
        return "quarry_got_away"
    return "returned" if flight.homebound and flight.hex == flight.home.hex else ""
