"""SimPy's clock, in turns and their parts.

Time is an integer: a turn, a part of it, and a place in that part. Alarms that must ring in a given
order each have a time of their own. Flights that are woken act in the order of their waking.
"""

from collections.abc import Generator
from typing import Any, Final

import simpy

Process = Generator[simpy.Event, Any, Any]

DAWN: Final = 0  # flights whose time has come ask for clearance
COMBAT: Final = 1
ENDURANCE: Final = 2
BREAK_OFF: Final = 3
RECALL: Final = 4
_PARTS: Final = 5
_PLACES: Final = 2_000_000  # above any flight's rank or fight's number


class _Sleep:
    """One wait of a flight's process. Whatever comes first ends it."""

    def __init__(self, over: simpy.Event) -> None:
        self.over = over
        self.is_over = False

    def end(self, word: str) -> None:
        if not self.is_over:
            self.is_over = True
            self.over.succeed(word)

    def end_by_itself(self, _: simpy.Event) -> None:
        self.end("")


class Clock:
    """Flights are known to it by their ranks."""

    def __init__(self) -> None:
        self._env = simpy.Environment()
        self._sleeps: dict[int, _Sleep] = {}
        self._news: dict[int, simpy.Event] = {}
        self._alarms: dict[int, simpy.Event] = {}  # by time
        self._has_woken = False

    def start(self, process: Process) -> None:
        self._env.process(process)

    def play(self, turn: int, part: int) -> None:
        """Let the processes do all that is due up to the end of this part of a turn.

        `env.run(until=...)` would also move the time on, and so past alarms that are yet to be set.
        """
        self._play_until((turn * _PARTS + part + 1) * _PLACES)

    def let_act(self) -> None:
        """Let the flights that have been woken act."""
        if self._has_woken:
            now: Any = self._env.now
            self._play_until(now + 1)

    def _play_until(self, end: object) -> None:
        self._has_woken = False
        peek: Any = self._env.peek
        step = self._env.step
        while peek() < end:
            step()

    def alarm(self, turn: int, part: int, place: int = 0) -> simpy.Event:
        """All that wait for one time share its alarm."""
        time = (turn * _PARTS + part) * _PLACES + place
        alarm = self._alarms.get(time)
        if alarm is None:
            now: Any = self._env.now
            alarm = self._alarms[time] = self._env.timeout(time - now)
        return alarm

    def sleep(self, flight: int, until: simpy.Event | None = None) -> simpy.Event:
        """Its value is the word of a `wake`, or "" if `until` has come first."""
        sleep = self._sleeps[flight] = _Sleep(simpy.Event(self._env))
        if until is not None:
            until.callbacks.append(sleep.end_by_itself)
        return sleep.over

    def wake(self, flight: int, word: str) -> None:
        sleep = self._sleeps.get(flight)
        if sleep is not None:
            sleep.end(word)
            self._has_woken = True

    def news_of(self, flight: int) -> simpy.Event:
        """It happens at the next `announce` for that flight."""
        if flight not in self._news:
            self._news[flight] = self._env.event()
        return self._news[flight]

    def announce(self, flight: int) -> None:
        if flight in self._news:
            self._news.pop(flight).succeed()
            self._has_woken = True

    def stop(self) -> None:
        """Let go of the processes that still wait.

        They and their events refer to each other, so a whole phase would otherwise stay in memory
        until the garbage collector came, and that took a quarter of a batch's time.
        """
        for event in [*self._alarms.values(), *[one.over for one in self._sleeps.values()]]:
            if not event.processed:
                event.callbacks.clear()
