"""Part 2 of a turn: movement, settled instant by instant in one plain loop."""

from fractions import Fraction
from functools import lru_cache

from airsim.board import Hex
from airsim.phase.contact import Lookout, RouteLookout, is_free
from airsim.phase.flak import Barrage
from airsim.phase.pieces import Flight
from airsim.phase.sky import Sky


def move(sky: Sky) -> None:
    free: list[Flight] = []
    movers: list[Flight] = []
    opposed = following = False
    for flight in sky.airborne:
        opposed = opposed or flight.side != sky.airborne[0].side
        if flight.fight is None:
            free.append(flight)
    for flight in free:
        if _set_course(sky, flight, opposed):
            movers.append(flight)
            following = following or flight.chasing
    barrage = Barrage(sky) if sky.flak and not sky.rehearsal else None
    if free and (opposed or following or barrage is not None):
        _move_together(sky, free, movers, opposed, barrage)
    else:
        # Nothing can happen on the way, so the order of the steps does not matter.
        for flight in movers:
            _move_alone(sky, flight)
    if sky.journal is not None:
        sky.journal.flush()
        sky.journal.context = {}


def _set_course(sky: Sky, flight: Flight, opposed: bool) -> bool:
    """Work out what holds for the whole turn. Returns whether the flight may have to move."""
    if flight.avoids_flak:
        flight.hazards = sky.known_flak(flight.side)
    elif flight.hazards:
        flight.hazards = ()
    if flight.homebound:
        flight.goal, flight.chasing = flight.home.hex, False
    else:
        order = flight.order
        destination = order.destination(sky)
        flight.goal = flight.hex if destination is None else destination
        flight.chasing = destination is None or (opposed and order.chases)
    return _under_way(flight)


def _under_way(flight: Flight) -> bool:
    return flight.chasing or flight.goal != flight.hex or bool(flight.waypoints)


def _next_hex(sky: Sky, flight: Flight) -> Hex:
    goal, hazards = flight.goal, flight.hazards
    if flight.waypoints:
        goal = flight.waypoints[0]
    elif flight.chasing:
        goal = flight.order.goal(flight, sky)
        if hazards and goal != flight.order.destination(sky):
            hazards = ()  # A flight after another one takes the shortest way.
    return flight.hex if goal == flight.hex else sky.board.step(flight.hex, goal, hazards)


def _advance(sky: Sky, flight: Flight, hex: Hex, instant: float) -> None:
    if sky.journal is not None:
        sky.journal.stepped(flight, hex, instant)
    sky.put(flight, hex)
    if flight.waypoints:
        flight.pass_waypoints()


def _move_alone(sky: Sky, flight: Flight) -> None:
    for step in range(1, flight.cruise + 1):
        hex = _next_hex(sky, flight)
        if hex == flight.hex:
            return
        _advance(sky, flight, hex, step / flight.cruise)


def _move_together(
    sky: Sky, free: list[Flight], movers: list[Flight], opposed: bool, barrage: Barrage | None
) -> None:
    lookout: Lookout | None = None
    if opposed:
        lookout = RouteLookout(sky) if sky.scenario.rules.contact == "routes" else Lookout(sky)
    _check(sky, free, 0.0, barrage, lookout)
    if not movers:
        return
    by_cruise: dict[int, list[Flight]] = {}
    for flight in movers:
        by_cruise.setdefault(flight.cruise, []).append(flight)
    for instant, cruises in _timetable(tuple(sorted(by_cruise))):
        moved: list[Flight] = []
        hexes: list[Hex] = []
        for cruise in cruises:
            for flight in by_cruise[cruise]:
                if flight.fight is None and flight.in_air:
                    hex = _next_hex(sky, flight)
                    if hex != flight.hex:
                        moved.append(flight)
                        hexes.append(hex)
        if moved:
            for index, flight in enumerate(moved):
                _advance(sky, flight, hexes[index], instant)
            _check(sky, moved, instant, barrage, lookout)
        elif not _anybody_under_way(movers):
            return


def _anybody_under_way(flights: list[Flight]) -> bool:
    for flight in flights:  # noqa: SIM110 - a generator costs more than this whole loop
        if is_free(flight) and _under_way(flight):
            return True
    return False


def _check(
    sky: Sky, moved: list[Flight], instant: float, barrage: Barrage | None, lookout: Lookout | None
) -> None:
    if sky.journal is not None:
        sky.journal.context = {"at": round(instant, 6)}
    if barrage is not None:
        barrage.fire(moved)
    if lookout is not None:
        lookout.check(moved)


@lru_cache(1024)
def _timetable(cruises: tuple[int, ...]) -> list[tuple[float, list[int]]]:
    """The instants of a turn in exact order, each with the cruise speeds that step then."""
    stepping: dict[Fraction, list[int]] = {}
    for cruise in cruises:
        for step in range(1, cruise + 1):
            stepping.setdefault(Fraction(step, cruise), []).append(cruise)
    return [(float(instant), stepping[instant]) for instant in sorted(stepping)]
