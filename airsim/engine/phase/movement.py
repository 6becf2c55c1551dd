"""Part 2 of a turn: movement, settled instant by instant in one plain loop."""

from fractions import Fraction
from functools import lru_cache

from airsim.engine.phase import tower
from airsim.engine.phase.contact import Lookout, RouteLookout
from airsim.engine.phase.flak import FlakOfOneTurn
from airsim.engine.phase.pieces import Flight
from airsim.engine.phase.sky import Sky
from airsim.rules.board import Hex


def move(sky: Sky) -> None:
    free = [flight for flight in sky.airborne if flight.fight is None]
    if not free:
        return
    alerts = tower.on_alert(sky)
    opposed = bool(alerts) or len({flight.side for flight in sky.airborne}) > 1
    movers = [flight for flight in free if _set_course(sky, flight, opposed)]
    if opposed or sky.flak or any([flight.chasing for flight in movers]):
        _Traffic(sky, movers, alerts, opposed).move(free)
        for flight in free + alerts:
            flight.watches, flight.leader = [], None
    else:
        # Nothing can happen on the way, so the order of the steps does not matter.
        for flight in movers:
            _move_alone(sky, flight)
    if sky.journal is not None:
        sky.journal.flush()
        sky.journal.context = {}


def _set_course(sky: Sky, flight: Flight, opposed: bool) -> bool:
    """Work out what holds for the whole turn. Returns whether the flight may have to move."""
    if sky.modifiers:
        flight.cruise = sky.as_it_is(flight).card.cruise
    flight.hazards = sky.known_flak(flight.side) if flight.avoids_flak else ()
    if flight.homebound:
        flight.goal, flight.chasing = flight.home.hex, False
    else:
        destination = flight.conduct.destination(sky)
        flight.goal = flight.hex if destination is None else int(destination)
        flight.chasing = destination is None or (opposed and flight.conduct.chases)
    if not (flight.chasing or flight.waypoints or flight.goal != flight.hex):
        return False
    sky.steer(flight)
    return True


def _goal(sky: Sky, flight: Flight) -> Hex:
    """Ask its order where it flies at this instant."""
    goal = flight.conduct.goal
    if goal is not None:
        return int(goal(flight, sky))
    flight.leader = flight.conduct.flight_to_follow(flight, sky)
    return flight.hex if flight.leader is None else flight.leader.hex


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


class _Traffic:
    """A turn's movement in which something can happen on the way."""

    def __init__(self, sky: Sky, movers: list[Flight], alerts: list[Flight], opposed: bool) -> None:
        self._sky = sky
        self._alerts = alerts
        self._barrage = FlakOfOneTurn(sky) if sky.flak and not sky.rehearsal else None
        self._lookout: Lookout | None = None
        if opposed:
            self._lookout = (
                RouteLookout(sky) if sky.scenario.rules.contact == "routes" else Lookout(sky)
            )
            self._lookout.sees_all_steps |= bool(alerts)
        self._by_cruise: dict[int, list[Flight]] = {}  # those that are still under way
        for flight in alerts:
            self._by_cruise[sky.cruise(flight, flight.hex, sky.turn)] = []
        for flight in movers:
            self._by_cruise.setdefault(flight.cruise, []).append(flight)

    def move(self, free: list[Flight]) -> None:
        """The hottest loop. It calls on flak and contact only where they may be found."""
        sky, barrage, by_cruise = self._sky, self._barrage, self._by_cruise
        journal, reach = sky.journal, sky.scenario.rules.contact_range
        lengths, direct = sky.board.lengths, sky.board.direct_ways
        plain, timetable = journal is None and not sky.crowded, _timetable(tuple(sorted(by_cruise)))
        self._enter(0.0, free)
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
                    leader = flight.leader
                    goal = (
                        leader.hex if leader is not None and leader.in_air else _goal(sky, flight)
                    )
                    if flight.hazards and goal == flight.conduct.destination(sky):
                        sky.steer(flight)
                    else:  # After another flight it takes the shortest way.
                        flight.way = direct[goal]
            for flight in stepping:
                hex = flight.way[flight.hex]
                if hex == flight.hex:
                    if not flight.chasing:
                        self._stop(flight)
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
                self._settle(instant, under_fire, watchful)
                under_fire, watchful = [], []

    def _enter(self, instant: float, flights: list[Flight]) -> None:
        for flight in flights:
            flight.watches = [] if self._lookout is None else self._lookout.watched_by(flight)
        self._settle(instant, flights, flights)

    def _settle(self, instant: float, under_fire: list[Flight], watchful: list[Flight]) -> None:
        """Flak, contact, and then scrambles. Whoever is caught moves no further in this turn."""
        sky, lookout = self._sky, self._lookout
        if sky.journal is not None:
            sky.journal.context = {"at": round(instant, 6)}
        if under_fire and self._barrage is not None:
            for flight in self._barrage.fire(under_fire):
                self._stop(flight)
        if watchful and lookout is not None:
            lookout.check(watchful)
            while lookout.seated:
                self._stop(lookout.seated.pop())
        if self._alerts:
            self._scramble(instant)

    def _scramble(self, instant: float) -> None:
        scrambled = [flight for flight in self._alerts if tower.scramble(self._sky, flight)]
        if scrambled:
            self._alerts = [flight for flight in self._alerts if not flight.away]
            for flight in self._sky.airborne:
                flight.leader = None
            for flight in scrambled:
                if _set_course(self._sky, flight, True):
                    self._by_cruise[flight.cruise] = [*self._by_cruise[flight.cruise], flight]
            self._enter(instant, scrambled)

    def _stop(self, flight: Flight) -> None:
        others = self._by_cruise.get(flight.cruise)
        if others:
            self._by_cruise[flight.cruise] = [one for one in others if one is not flight]


@lru_cache(1024)
def _timetable(cruises: tuple[int, ...]) -> list[tuple[float, int, list[int]]]:
    """The instants of a turn in exact order, each with the cruise speeds that step then."""
    stepping: dict[Fraction, list[int]] = {}
    for cruise in cruises:
        for step in range(1, cruise + 1):
            stepping.setdefault(Fraction(step, cruise), []).append(cruise)
    return [(float(instant), first, rest) for instant, (first, *rest) in sorted(stepping.items())]
