"""A played game as the draws, rolls and choices that made it, and a table that repeats them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from airsim.engine.phase.phase import begin_phase
from airsim.engine.phase.sky import Sky
from airsim.engine.tabletop.table import DefaultTable
from airsim.rules.combat.fight import Fight, State
from airsim.rules.dice.seeded import DiceRoll
from airsim.rules.events import Event
from airsim.scenario.model import Scenario


@dataclass(frozen=True)
class RecordedRoll:
    """A roll, or a draw before the phase."""

    event: int
    answer: Any


@dataclass(frozen=True)
class RecordedChoice:
    """The rules asked for a flight's command or target, though there may have been only one."""

    event: int
    answer: str | int
    flight: str
    kind: str
    options: Mapping[str, str | int]  # each with the answer that takes it
    default: str
    chosen: str

    @property
    def departs(self) -> bool:
        """Did it leave doctrine? So does an order to attack that only overrides a withdrawal."""
        return self.answer != self.options[self.default]


@dataclass(frozen=True)
class Transcript:
    entries: list[RecordedRoll | RecordedChoice]  # in the order of play
    draws: list[str]  # the paths of the first entries
    end: Sky


class MismatchError(ValueError):
    """The events are not those of a game of this scenario."""

    def __init__(self, event: int) -> None:
        super().__init__(event)
        self.event = event


def transcribe(scenario: Scenario, events: Sequence[Event]) -> Transcript:
    """Play the game again from its events, which needs neither its seed nor its dice file."""
    table = _Transcriber(events)
    drawn = dict(_draws(scenario, events))
    table.entries += drawn.values()
    fixed = {path: one.answer for path, one in drawn.items()}
    try:
        phase = begin_phase(scenario, 0, fixed=fixed)
    except ValueError:
        raise MismatchError(0) from None
    if phase.draws.values != fixed:
        raise MismatchError(0)
    phase.seat(table)
    phase.finish()
    left = table.ahead("roll", "stage")
    if left is not None or phase.sky.score != events[-1].get("score"):
        raise MismatchError(len(events) - 1 if left is None else left)
    return Transcript(table.entries, list(drawn), phase.sky)


def _draws(scenario: Scenario, events: Sequence[Event]) -> Iterator[tuple[str, RecordedRoll]]:
    for index, event in enumerate(events):
        if event["type"] == "drawn":
            yield event["path"], RecordedRoll(index, event["value"])
        elif event["type"] == "weather" and event["state"] in ("drawn", "missed"):
            path = scenario.doubtful_weather.get(event["number"], "")
            yield path, RecordedRoll(index, event["state"] == "drawn")


class _Transcriber(DefaultTable):
    def __init__(self, events: Sequence[Event]) -> None:
        self.entries: list[RecordedRoll | RecordedChoice] = []
        self._events = events
        self._at = 0  # the latest event that play has come to

    def ahead(self, *kinds: str) -> int | None:
        later = range(self._at + 1, len(self._events))
        return next((index for index in later if self._events[index]["type"] in kinds), None)

    def begin_stage(self, sky: Sky, stage: int) -> None:
        self._come_to(type="stage", turn=sky.turn, stage=stage)

    def roll(self, roll: DiceRoll) -> int | None:
        event = self._come_to(type="roll", owner=roll.owner, kind=roll.kind, dice=roll.dice)
        if event["result"] not in range(roll.lowest, roll.highest + 1):
            raise MismatchError(self._at)
        self.entries.append(RecordedRoll(self._at, int(event["result"])))
        return int(event["result"])

    def command(self, fight: Fight, state: State, flight: int) -> str:
        id, standing = fight.ids[flight], state.command[flight]
        legal, default = fight.options.rule_set.commands(fight, state, flight)
        options = {one: one for one in legal} | {default: standing}
        answer, chosen, told = standing, default, self._at
        for index, event in self._rest_of_stage():
            if event["type"] == "command" and event["flight"] == id:
                answer, chosen, told = event["command"], event["command"], index
        self.entries.append(RecordedChoice(told, answer, id, "command", options, default, chosen))
        return answer

    def target(self, fight: Fight, flight: int, candidates: list[int], default: int) -> int:
        id = fight.ids[flight]
        options = {fight.ids[one]: one for one in candidates}
        for index, event in self._rest_of_stage():
            # Whom a flight chose to pursue is told only by the pursuit.
            pursues = event["type"] == "pursuit" and id in event["pursuers"]
            aims = event["type"] == "target" and event["flight"] == id
            chosen = event["flight"] if pursues else event["target"] if aims else None
            if chosen in options:
                answer = fight.ids.index(chosen)
                self.entries.append(
                    RecordedChoice(index, answer, id, "target", options, fight.ids[default], chosen)
                )
                return answer
        raise MismatchError(self._at)

    def _come_to(self, **fields: object) -> Event:
        index = self.ahead("roll", "stage")
        if index is None or not fields.items() <= self._events[index].items():
            raise MismatchError(self._at if index is None else index)
        self._at = index
        return self._events[index]

    def _rest_of_stage(self) -> Iterator[tuple[int, Event]]:
        for index in range(self._at + 1, self.ahead("stage") or len(self._events)):
            yield index, self._events[index]
