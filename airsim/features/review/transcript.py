"""A played game as its draws, rolls, choices and news, and a table that repeats them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from airsim.engine.live import LivePhase, Sent
from airsim.engine.phase.phase import Phase, begin_phase
from airsim.engine.phase.sky import Sky
from airsim.engine.tabletop.table import DefaultTable
from airsim.engine.views.event_filter import BY_THE_ORGANISER
from airsim.rules.combat.fight import Fight, State
from airsim.rules.dice.seeded import DiceRoll
from airsim.rules.events import Event
from airsim.scenario.model import Forces, Scenario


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
class RecordedNews:
    """What came between two turns: a side's new orders, or the organiser's change to the ground."""

    event: int
    answer: Sent
    side: str | None  # none for the organiser
    told: Sequence[int]  # the events that tell of it
    weather: Sequence[int] = ()  # the numbers of the spells that it adds

    @property
    def departs(self) -> bool:
        """Did it change anything? A side may send again the orders that are in force."""
        return bool(self.told or self.weather)


Recorded = RecordedRoll | RecordedChoice | RecordedNews


@dataclass(frozen=True)
class Opening:
    """A game before its first turn, without anything that was added in play."""

    scenario: Scenario
    forces: Forces | None = None

    def begin(
        self, fixed: Mapping[str, Any], seed: int = 0, run: int = 0, number: int = 0,
        *, takes_news: bool = False,
    ) -> Phase:  # fmt: skip
        return begin_phase(
            self.scenario, seed, run, number, journal=takes_news, forces=self.forces, fixed=fixed
        )

    def tell(self, phase: Phase, news: Sent) -> None:
        LivePhase(phase, lambda: self.scenario).take(news)


@dataclass(frozen=True)
class Transcript:
    opening: Opening
    entries: list[Recorded]  # in the order of play
    draws: list[str]  # the paths of the first entries
    end: Sky


class MismatchError(ValueError):
    """The events are not those of a game of this scenario."""

    def __init__(self, event: int) -> None:
        super().__init__(event)
        self.event = event


def transcribe(opening: Opening, events: Sequence[Event], sent: Sequence[Sent] = ()) -> Transcript:
    """Play the game again from its events, which needs neither its seed nor its dice file."""
    table = _Transcriber(events)
    drawn = dict(_draws(opening.scenario, events))
    table.entries += drawn.values()
    fixed = {path: one.answer for path, one in drawn.items()}
    try:
        phase = opening.begin(fixed, takes_news=bool(sent))
    except ValueError:
        raise MismatchError(0) from None
    if phase.draws.values != fixed:
        raise MismatchError(0)
    phase.seat(table)
    changes = (index for index, event in enumerate(events) if event["type"] in BY_THE_ORGANISER)
    for news in _in_force(sent):
        while phase.turn < news["turn"] and not phase.over:
            phase.step()
        if phase.over or phase.turn != news["turn"]:
            raise MismatchError(len(events) - 1)
        table.entries.append(_take(opening, phase, news, events, changes))
    phase.finish()
    left = table.ahead("roll", "stage")
    if left is not None or phase.sky.score != events[-1].get("score"):
        raise MismatchError(len(events) - 1 if left is None else left)
    return Transcript(opening, table.entries, list(drawn), phase.sky)


def _in_force(sent: Sequence[Sent]) -> list[Sent]:
    """Without dice, which the events hold, and orders that were replaced before their turn."""
    last = {(one["turn"], id): n for n, one in enumerate(sent) for id in one.get("orders", ())}
    found = []
    for n, one in enumerate(sent):
        orders = {
            id: own for id, own in one.get("orders", {}).items() if last[one["turn"], id] == n
        }
        if orders:
            found.append(one | {"orders": orders})
        elif "ground" in one:
            found.append(one)
    return found


def _take(
    opening: Opening, phase: Phase, news: Sent, events: Sequence[Event], changes: Iterator[int]
) -> RecordedNews:
    """`changes` are the indices of the organiser's events that play has not yet come to."""
    known, spells = len(phase.events), len(phase.sky.scenario.house_rules.weather)
    opening.tell(phase, news)
    turn, last = news["turn"], len(events) - 1
    if "ground" in news:
        made = [event for event in phase.events[known:] if event["type"] in BY_THE_ORGANISER]
        told = [next(changes, last) for _ in made]
        for index, event in zip(told, made, strict=True):
            if events[index] != event:
                raise MismatchError(index)
    else:
        told = [
            index
            for index, event in enumerate(events)
            if (event["type"], event["turn"]) == ("orders_given", turn)
            and event["flight"] in news["orders"]
        ]
    first = next((index for index, event in enumerate(events) if event["turn"] >= turn), last)
    weather = range(spells, len(phase.sky.scenario.house_rules.weather))
    return RecordedNews(told[0] if told else first, news, news.get("side"), told, weather)


def _draws(scenario: Scenario, events: Sequence[Event]) -> Iterator[tuple[str, RecordedRoll]]:
    for index, event in enumerate(events):
        if event["type"] == "drawn":
            yield event["path"], RecordedRoll(index, event["value"])
        elif event["type"] == "weather" and event["state"] in ("drawn", "missed"):
            path = scenario.doubtful_weather.get(event["number"], "")
            yield path, RecordedRoll(index, event["state"] == "drawn")


class _Transcriber(DefaultTable):
    def __init__(self, events: Sequence[Event]) -> None:
        self.entries: list[Recorded] = []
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
