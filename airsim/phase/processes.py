"""The SimPy processes: one for each flight, one for each fight, and the referee."""

from collections.abc import Generator
from typing import Any, Final

import simpy

from airsim.phase import effects, engagement, movement, touchdown, tower
from airsim.phase.opening import OpeningBook
from airsim.phase.pieces import Flight, OpenFight
from airsim.phase.sky import Sky

Process = Generator[simpy.Event, Any, None]

# Time is an integer: a turn, a part of it, and a place in that part. Whatever must come in a
# given order has a time of its own, so nothing depends on how SimPy breaks ties.
_PLACES: Final = 10_000_000
_READY: Final = 0
_TAKE_OFF: Final = 1  # and one part more after each wave
_COMBAT: Final = _TAKE_OFF + tower.WAVES + 1
_ORDERS: Final = _COMBAT + 1
_DUSK: Final = _ORDERS + 1
_PARTS: Final = _DUSK + 1


# SimPy binds a shortcut for each kind of event to every new Environment, which is a fiftieth of
# a small phase. It leaves out a subclass, made here at run time since mypyc cannot compile one.
_Environment: Final = type("Environment", (simpy.Environment,), {})


class Simulation:
    def __init__(self, sky: Sky, book: OpeningBook | None) -> None:
        self._sky = sky
        self._book = book
        self._env: simpy.Environment = _Environment()
        self._calls: dict[int, simpy.Event] = {}  # what each flight's process is waiting for
        self._over = False
        self._engaged = 0  # the newest fight that has a process

    def run(self, last_turn: int) -> None:
        for flight in self._sky.roster:
            if flight.flies:
                simpy.Process(self._env, self._fly(flight))
        simpy.Process(self._env, self._referee(last_turn))
        # Fights and turnarounds may outlast the phase, so it is the referee who ends it.
        while not self._over:
            self._env.step()

    def _fly(self, flight: Flight) -> Process:
        sky = self._sky
        while flight.away or (flight.strength and flight.has_order()):
            if not flight.away:
                if flight.ready > sky.turn:
                    yield self._until(flight.ready, _READY)
                yield self._call_for(flight)  # cleared for take-off
                tower.take_off(sky, flight)
            yield self._call_for(flight)  # the sortie is over
            touchdown.land(sky, flight)

    def _engage(self, melee: OpenFight, turn: int) -> Process:
        while melee.seats:
            yield self._until(turn, _COMBAT, melee.number)
            if melee.seats:  # Endurance may have ended it in between.
                engagement.play_turn(self._sky, melee)
            turn += 1

    def _referee(self, last_turn: int) -> Process:
        sky = self._sky
        for turn in range(sky.turn, last_turn + 1):
            sky.turn = turn
            if sky.journal is not None:
                sky.journal.turn = turn

            waiting = tower.waves(sky)
            if waiting:
                yield self._until(turn, _TAKE_OFF)
                take_offs: dict[str, int] = {}
                for wave in sorted(waiting):
                    if self._call(tower.clear(sky, waiting[wave], take_offs)):
                        yield self._until(turn, _TAKE_OFF + wave + 1)

            if self._book is None:
                movement.move(sky)
            else:
                self._book.move(sky)
            if sky.fights:
                self._engage_new_fights(turn)
                yield self._until(turn, _ORDERS)

            effects.do_jobs(sky)
            if self._call(touchdown.call_down(sky)):
                yield self._until(turn, _DUSK)
                touchdown.release_followers(sky)
            if not sky.airborne and not tower.anything_can_take_off(sky):
                break
        self._over = True

    def _engage_new_fights(self, turn: int) -> None:
        for melee in self._sky.fights:
            if melee.number > self._engaged:
                self._engaged = melee.number
                simpy.Process(self._env, self._engage(melee, turn))

    def _until(self, turn: int, part: int, place: int = 0) -> simpy.Event:
        return simpy.Timeout(self._env, (turn * _PARTS + part) * _PLACES + place - self._env.now)

    def _call_for(self, flight: Flight) -> simpy.Event:
        call = simpy.Event(self._env)
        self._calls[flight.rank] = call
        return call

    def _call(self, flights: list[Flight]) -> bool:
        for flight in flights:
            self._calls.pop(flight.rank).succeed()
        return bool(flights)
