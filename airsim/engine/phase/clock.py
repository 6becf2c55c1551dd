"""SimPy's clock, in turns and their parts.

Time is an integer: a turn, a part of it, and a place in that part. Whatever must come in a given
order has a time of its own, so nothing depends on how SimPy breaks ties.
"""

from collections.abc import Generator
from typing import Any, Final

import simpy

Process = Generator[simpy.Event, Any, Any]

WAVES: Final = 3
DAWN: Final = 0  # flights whose time has come ask for clearance
TAKE_OFF: Final = 1  # and one part more for each later wave
MOVEMENT: Final = TAKE_OFF + WAVES  # flights that scramble, each played as soon as it is cleared
COMBAT: Final = MOVEMENT + 1
NEXT_ORDERS: Final = COMBAT + 1
ENDURANCE: Final = NEXT_ORDERS + 1
BREAK_OFF: Final = ENDURANCE + 1
RECALL: Final = BREAK_OFF + 1
LANDING: Final = RECALL + 1
DUSK: Final = LANDING + 1
_PARTS: Final = DUSK + 1
_PLACES: Final = 2_000_000  # above any flight's rank or fight's number


class Clock:
    """An actor is the flight or the fight whose story a process tells."""

    def __init__(self) -> None:
        self._env = simpy.Environment()
        self._turn = 0
        self._processes: dict[object, simpy.Process] = {}
        self._waiting: set[object] = set()  # the actors that can be interrupted
        self._news: dict[object, simpy.Event] = {}

    def start(self, actor: object, process: Process) -> None:
        self._processes[actor] = self._env.process(process)

    def has_started(self, actor: object) -> bool:
        return actor in self._processes

    def play(self, turn: int, part: int) -> None:
        """Let the processes do all that is due up to the end of this part of a turn.

        `env.run(until=...)` would also move the time on, and so past alarms that are yet to be set.
        """
        self._turn = turn
        env, end = self._env, (turn * _PARTS + part + 1) * _PLACES
        while env.peek() < end:
            env.step()

    def alarm(self, turn: int, part: int, place: int = 0) -> simpy.Event:
        return self._env.timeout((turn * _PARTS + part) * _PLACES + place - self._env.now)

    def wait(self, actor: object, event: simpy.Event | None = None) -> Process:
        """Wait for the event, or for ever. Returns the message of an `interrupt`, or else ""."""
        self._waiting.add(actor)
        try:
            yield event or self._env.event()
        except simpy.Interrupt as interruption:
            cause: Any = interruption.cause
        else:
            self._waiting.discard(actor)
            return ""
        turn, part, place, message = cause
        yield self.alarm(turn, part, place)
        return message

    def interrupt(self, actor: object, part: int, place: int, message: str) -> None:
        """End the actor's `wait`, if it is in one. It hears the message at that time in this turn.

        SimPy delivers an interrupt at once, but the rules have flights act on theirs in id order.
        """
        if actor in self._waiting:
            self._waiting.remove(actor)
            self._processes[actor].interrupt((self._turn, part, place, message))

    def news_of(self, flight: object) -> simpy.Event:
        """It happens at the next `announce` for that flight."""
        if flight not in self._news:
            self._news[flight] = self._env.event()
        return self._news[flight]

    def announce(self, flight: object) -> None:
        if flight in self._news:
            self._news.pop(flight).succeed()
