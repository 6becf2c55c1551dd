"""A chunk of runs: the unit of work that goes to a worker and comes back as rows and tallies."""

import gc
import json
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import lru_cache
from itertools import permutations
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from airsim.errors import WorkError
from airsim.phase.opening import OpeningBook
from airsim.phase.pieces import COMPLETED, FAILED, NOT_FLOWN, UNFINISHED, OpenFight
from airsim.phase.play import Phase
from airsim.phase.sky import LossReport, OrderReport
from airsim.scenario import loading
from airsim.version import VERSION

Tally = Counter[tuple[Any, ...]]
Rows = NDArray[np.float64]

# Of the sorties that fly one order in a run, the most telling stands for them all.
_TELLING = {COMPLETED: 3, FAILED: 2, UNFINISHED: 1, NOT_FLOWN: 0}
# A board remembers routes as it goes, and Dask runs tasks in threads.
_ONE_AT_A_TIME = threading.Lock()
# Collected any sooner, a large run's pieces look long-lived, and set off sweeps of the whole heap.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


@dataclass
class Tallies:
    """Counts over runs, beyond the metrics. An order is a flight, a number and a leg."""

    results: Tally = field(default_factory=Counter)  # order, result, reason
    completions: Tally = field(default_factory=Counter)  # order, the turn it was first completed
    fights: Tally = field(default_factory=Counter)  # column, row
    losses: Tally = field(default_factory=Counter)  # side, column, row
    meetings: Tally = field(default_factory=Counter)  # order, enemy order, what is counted

    def add(self, other: "Tallies") -> None:
        for part in fields(self):
            getattr(self, part.name).update(getattr(other, part.name))

    def to_json(self) -> str:
        return json.dumps({name: list(tally.items()) for name, tally in vars(self).items()})

    @staticmethod
    def from_json(text: bytes) -> "Tallies":
        parts = json.loads(text).items()
        return Tallies(**{name: Counter({tuple(k): n for k, n in pairs}) for name, pairs in parts})


@dataclass
class Chunk:
    rows: Rows  # a run to a row, a metric to a column
    draws: dict[str, list[Any]] = field(default_factory=dict)
    tallies: Tallies = field(default_factory=Tallies)


class Player(Protocol):
    def play(self, task: "Task") -> Chunk: ...


@dataclass(frozen=True)
class Task:
    """It carries all that a worker needs, so a cluster needs no shared disk."""

    variant: int
    document: str
    seed: int
    start: int
    stop: int
    player: Callable[[dict[str, Any]], Player]
    meetings: bool = False
    version: str = VERSION


def play_chunk(task: Task) -> Chunk:
    if task.version != VERSION:
        raise WorkError(f"a worker has airsim {VERSION}, but this job needs {task.version}")
    with _ONE_AT_A_TIME:
        thresholds = gc.get_threshold()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *thresholds[1:])
        try:
            return _player(task.player, task.document).play(task)
        finally:
            gc.set_threshold(*thresholds)


@lru_cache(64)
def _player(kind: Callable[[dict[str, Any]], Player], document: str) -> Player:
    return kind(json.loads(document))


class ScenarioPlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        self._scenario = loading.restore(document)
        self._book = OpeningBook()

    def play(self, task: Task) -> Chunk:
        scenario, tallies = self._scenario, Tallies()
        rows: list[float] = []
        draws = []
        stories: list[tuple[OrderReport, ...]] = []
        losses: list[LossReport] = []
        fights: list[int] = []
        for run in range(task.start, task.stop):
            phase = Phase(scenario, task.seed, run)
            phase.play(book=self._book)
            rows += phase.metrics()
            draws.append(phase.draws)
            stories.append(tuple(phase.sky.order_reports))
            losses += phase.sky.loss_reports
            for fight in phase.sky.every_fight:
                fights.append(fight.hex)
                if task.meetings:
                    _count_meetings(fight, tallies.meetings)
        for reports, runs in Counter(stories).items():
            _count_orders(reports, runs, tallies)
        positions = scenario.board.positions
        tallies.fights.update(positions[hex] for hex in fights)
        for (flight, hex, _, aircraft), times in Counter(losses).items():
            tallies.losses[scenario.flights[flight].side, *positions[hex]] += aircraft * times
        columns = {path: [drawn[path] for drawn in draws] for path in draws[0]}
        return Chunk(np.array(rows, np.float64).reshape(len(draws), -1), columns, tallies)


def _count_orders(reports: tuple[OrderReport, ...], runs: int, tallies: Tallies) -> None:
    best: dict[tuple[str, int, int], OrderReport] = {}
    for report in reports:
        order = report[:3]
        if order not in best or _TELLING[report[3]] > _TELLING[best[order][3]]:
            best[order] = report
    for order, report in best.items():
        tallies.results[report[:5]] += runs
        if report[3] == COMPLETED:
            tallies.completions[*order, report[5]] += runs


def _count_meetings(fight: OpenFight, meetings: Tally) -> None:
    for seat, other in permutations(fight.everybody, 2):
        if seat.flight.side != other.flight.side:
            pair = tuple(
                part
                for one in (seat, other)
                for part in (one.flight.id, one.mission.number, one.mission.leg)
            )
            meetings[*pair, "fights"] += 1
            meetings[*pair, seat.fate] += 1
            meetings[*pair, "lost"] += seat.came_with - seat.left_with
