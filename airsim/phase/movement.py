"""Part 2 of a turn: movement, settled instant by instant in one plain loop."""

from fractions import Fraction
from functools import lru_cache

from airsim.board import Hex
from airsim.phase.contact import Lookout, RouteLookout
from airsim.phase.flak import Barrage
from airsim.phase.pieces import Flight
from airsim.phase.sky import Sky


def move(sky: Sky) -> None:
    free = [flight for flight in sky.airborne if flight.fight is None]
    if not free:
        return
    opposed = bool(sky.hostile[free[0].side])
    movers = [flight for flight in free if _set_course(sky, flight, opposed)]
    barrage = Barrage(sky) if sky.flak and not sky.rehearsal else None
    lookout: Lookout | None = None
    if opposed:
        lookout = RouteLookout(sky) if sky.scenario.rules.contact == "routes" else Lookout(sky)
    if opposed or barrage is not None or any([flight.chasing for flight in movers]):
        _move_together(sky, free, movers, barrage, lookout)
    else:
        # Nothing can happen on the way, so the order of the steps does not matter.
        for flight in movers:
            _move_alone(sky, flight)
    if sky.journal is not None:
        sky.journal.flush()
        sky.journal.context = {}


def _set_course(sky: Sky, flight: Flight, opposed: bool) -> bool:
    """Work out what holds for the whole turn. Returns whether the flight may have to move."""
    flight.hazards = sky.known_flak(flight.side) if flight.avoids_flak else ()
    if flight.homebound:
        flight.goal, flight.chasing = flight.home.hex, False
    else:
        order = flight.order
        destination = order.destination(sky)
        flight.goal = flight.hex if destination is None else destination
        flight.chasing = destination is None or (opposed and order.chases)
    if not (flight.chasing or flight.waypoints or flight.goal != flight.hex):
        return False
    sky.steer(flight)
    return True


def _chase(sky: Sky, flight: Flight) -> Hex:
    goal = flight.order.goal(flight, sky)
    if goal == flight.hex:
        return goal
    if goal == flight.goal and goal == flight.order.destination(sky):
        return flight.way[flight.hex]
    return sky.board.toward(goal)[flight.hex]  # After another flight it takes the shortest way.


def _pass_waypoints(sky: Sky, flight: Flight) -> None:
    if flight.waypoints[0] == flight.hex:
        flight.pass_waypoints()
        sky.steer(flight)


def _move_alone(sky: Sky, flight: Flight) -> None:
    start, journal = flight.hex, sky.journal
    for step in range(1, flight.cruise + 1):
        hex = flight.way[flight.hex]
        if hex == flight.hex:
            break
        if journal is not None:
            journal.stepped(flight, hex, step / flight.cruise)
        flight.hex = hex
        if flight.waypoints:
            _pass_waypoints(sky, flight)
    end, flight.hex = flight.hex, start
    sky.put(flight, end)


def _move_together(
    sky: Sky,
    moved: list[Flight],
    movers: list[Flight],
    barrage: Barrage | None,
    lookout: Lookout | None,
) -> None:
    """The turn opens with an instant at which everybody counts as having `moved`."""
    journal, by_cruise = sky.journal, dict[int, list[Flight]]()
    for flight in movers:
        by_cruise.setdefault(flight.cruise, []).append(flight)
    for instant, cruises in _timetable(tuple(sorted(by_cruise))):
        if cruises:
            # All that step at one instant look at the sky as it was before it.
            steps: list[tuple[Flight, Hex]] = []
            for cruise in cruises:
                for flight in by_cruise[cruise]:
                    if flight.fight is None and flight.in_air:
                        if flight.chasing and not flight.waypoints:
                            hex = _chase(sky, flight)
                        else:
                            hex = flight.way[flight.hex]
                        if hex != flight.hex:
                            steps.append((flight, hex))
            if not steps:
                continue
            moved = []
            for flight, hex in steps:
                if journal is not None:
                    journal.stepped(flight, hex, instant)
                sky.put(flight, hex)
                moved.append(flight)
                if flight.waypoints:
                    _pass_waypoints(sky, flight)
        if journal is not None:
            journal.context = {"at": round(instant, 6)}
        if barrage is not None:
            barrage.fire(moved)
        if lookout is not None:
            lookout.check(moved)


@lru_cache(1024)
def _timetable(cruises: tuple[int, ...]) -> list[tuple[float, list[int]]]:
    """The instants of a turn in exact order, each with the cruise speeds that step then."""
    stepping: dict[Fraction, list[int]] = {Fraction(0): []}
    for cruise in cruises:
        for step in range(1, cruise + 1):
            stepping.setdefault(Fraction(step, cruise), []).append(cruise)
    return [(float(instant), stepping[instant]) for instant in sorted(stepping)]
