"""Part 2 of a turn: movement, settled instant by instant in one plain loop."""

from fractions import Fraction
from functools import lru_cache

from airsim.phase.contact import Lookout, RouteLookout
from airsim.phase.flak import Barrage
from airsim.phase.pieces import Flight
from airsim.phase.sky import Sky


def move(sky: Sky) -> None:
    free = [flight for flight in sky.airborne if flight.fight is None]
    if not free:
        return
    opposed = len({flight.side for flight in sky.airborne}) > 1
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
    free: list[Flight],
    movers: list[Flight],
    barrage: Barrage | None,
    lookout: Lookout | None,
) -> None:
    """This is the hottest loop, so it calls on flak and contact only where they may be found."""
    journal, reach = sky.journal, sky.scenario.rules.contact_range
    lengths, direct = sky.board.lengths, sky.board.direct_ways
    plain, by_cruise = journal is None and not sky.crowded, dict[int, list[Flight]]()
    for flight in movers:
        by_cruise.setdefault(flight.cruise, []).append(flight)
    for flight in free:
        flight.watches = [] if lookout is None else lookout.watched_by(flight)
    timetable = _timetable(tuple(sorted(by_cruise)))
    _settle(sky, 0.0, free, barrage, free, lookout, by_cruise)
    under_fire: list[Flight] = []
    watchful: list[Flight] = []
    for instant, cruise, others in timetable:
        stepping = by_cruise[cruise]
        if others:
            for cruise in others:
                stepping = stepping + by_cruise[cruise]
        elif not stepping:
            continue
        # All that step at one instant look at the sky as it was before it.
        for flight in stepping:
            if flight.chasing and not flight.waypoints:
                goal = flight.order.goal(flight, sky)
                if flight.hazards and goal == flight.order.destination(sky):
                    sky.steer(flight)
                else:  # After another flight it takes the shortest way.
                    flight.way = direct[goal]
        for flight in stepping:
            hex = flight.way[flight.hex]
            if hex == flight.hex:
                if not flight.chasing:
                    _stop(flight, by_cruise)
                continue
            if plain:
                flight.hex = hex
            else:
                if journal is not None:
                    journal.stepped(flight, hex, instant)
                sky.put(flight, hex)
            if flight.waypoints:
                _pass_waypoints(sky, flight)
            if barrage is not None and barrage.covering[flight.side][hex]:
                under_fire.append(flight)
            for other in flight.watches:
                if lengths[other.hex - hex] <= reach:
                    watchful.append(flight)
                    break
        if under_fire or watchful:
            _settle(sky, instant, under_fire, barrage, watchful, lookout, by_cruise)
            under_fire, watchful = [], []


def _settle(
    sky: Sky, instant: float, under_fire: list[Flight], barrage: Barrage | None,
    watchful: list[Flight], lookout: Lookout | None, by_cruise: dict[int, list[Flight]],
) -> None:  # fmt: skip
    """Flak, and then contact. Whoever they catch moves no further in this turn."""
    if sky.journal is not None:
        sky.journal.context = {"at": round(instant, 6)}
    if under_fire and barrage is not None:
        for flight in barrage.fire(under_fire):
            _stop(flight, by_cruise)
    if watchful and lookout is not None:
        lookout.check(watchful)
        while lookout.seated:
            _stop(lookout.seated.pop(), by_cruise)


def _stop(flight: Flight, by_cruise: dict[int, list[Flight]]) -> None:
    if flight.cruise in by_cruise:
        by_cruise[flight.cruise] = [one for one in by_cruise[flight.cruise] if one is not flight]


@lru_cache(1024)
def _timetable(cruises: tuple[int, ...]) -> list[tuple[float, int, list[int]]]:
    """The instants of a turn in exact order, each with the cruise speeds that step then."""
    stepping: dict[Fraction, list[int]] = {}
    for cruise in cruises:
        for step in range(1, cruise + 1):
            stepping.setdefault(Fraction(step, cruise), []).append(cruise)
    return [(float(instant), first, rest) for instant, (first, *rest) in sorted(stepping.items())]
