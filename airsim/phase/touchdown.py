"""Part 5 of a turn: sorties end."""

from airsim import events
from airsim.phase import engagement, missions
from airsim.phase.pieces import Flight, by_rank
from airsim.phase.sky import Sky


def call_down(sky: Sky) -> list[Flight]:
    """The flights whose sorties end with this turn, in id order."""
    spent: list[Flight] = []
    returning: list[Flight] = []
    for flight in sky.airborne:
        if sky.turn >= flight.last_turn_aloft(flight.took_off):
            spent.append(flight)
        elif flight.homebound or flight.quarry_got_away:
            returning.append(flight)
    if spent:
        for flight in spent:
            if not flight.result and flight.order.completed_by_endurance(flight):
                missions.complete(sky, flight)
        for flight in spent:
            sky.leave_air(flight, _why_down(flight) or "endurance")
        for melee in list(sky.fights):
            engagement.recall(sky, melee)
    for flight in returning:
        if flight.in_air and (reason := _why_down(flight)):
            sky.leave_air(flight, reason)
    ended, sky.out_of_air = sky.out_of_air, []
    ended.sort(key=by_rank)
    return ended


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
    """An escort or intercept whose flight has just left the air is over at once."""
    for flight in sky.airborne:
        if flight.order.follows and not flight.homebound:
            missions.check_over(sky, flight, flight.order.failure(flight, sky))


def _why_down(flight: Flight) -> str:
    if flight.fight is not None:
        return ""
    if flight.quarry_got_away:
        return "quarry_got_away"
    return "returned" if flight.homebound and flight.hex == flight.home.hex else ""
