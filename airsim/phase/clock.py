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

# SimPy binds a shortcut for each kind of event to every new Environment, which is a twentieth of
# a small phase. It leaves out a subclass, made here at run time since mypyc cannot compile one.
_Environment: Final = type("Environment", (simpy.Environment,), {})


class Clock:
    def __init__(self, turn: int) -> None:
        self._env: simpy.Environment = _Environment()
        self._turn = turn
        self._listening: dict[object, simpy.Event] = {}
        self._news: dict[object, simpy.Event] = {}
        self._now = 0.0
        self._next_due = 0.0  # never later than SimPy's next event

    def start(self, process: Process) -> None:
        simpy.Process(self._env, process)
        self._next_due = 0.0

    def stop(self) -> None:
        """Let go of the waiting processes, which would otherwise keep each phase until a sweep."""
        for event in self._listening.values():
            event.callbacks = []
        for event in self._news.values():
            event.callbacks = []
        vars(self._env).clear()

    def play(self, turn: int, part: int) -> None:
        """Let the processes do all that is due up to the end of this part."""
        self._turn = turn
        end = (turn * _PARTS + part + 1) * _PLACES
        if self._next_due < end:
            env = self._env
            while (due := env.peek()) < end:
                self._now = due
                env.step()
            self._next_due = due

    def alarm(self, turn: int, part: int, place: int = 0, message: object = None) -> simpy.Event:
        time = (turn * _PARTS + part) * _PLACES + place
        if time < self._next_due:
            self._next_due = float(time)
        return simpy.Timeout(self._env, time - self._now, message)

    def listen(self, actor: object, otherwise: simpy.Event | None = None) -> simpy.Event:
        """What a process yields to wait for an event, unless it is woken with a message first."""
        event = self._listening[actor] = otherwise or simpy.Event(self._env)
        return event

    def wake(self, actor: object, part: int, place: int, message: str) -> None:
        """Like SimPy's interrupt, but at a time of its own, and only for a process that listens."""
        event = self._listening.pop(actor, None)
        if event is not None and not event.processed and event.callbacks:
            call = self.alarm(self._turn, part, place, message)
            call.callbacks, event.callbacks = event.callbacks, []

    def news_of(self, subject: object) -> simpy.Event:
        """An event of its own for one more process that waits on the next `announce`."""
        if subject not in self._news:
            self._news[subject] = simpy.Event(self._env)
        own = simpy.Event(self._env)
        self._news[subject].callbacks.append(own.trigger)
        return own

    def announce(self, subject: object) -> None:
        if subject in self._news:
            self._news.pop(subject).succeed()
            self._next_due = 0.0
