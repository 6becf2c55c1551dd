"""A chunk of runs: the unit of work that goes to a worker and comes back as rows and tallies."""

import json
import threading
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from itertools import permutations
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from airsim.base import language, registry
from airsim.base.errors import WorkError
from airsim.base.language import tr
from airsim.engine.commanders import Deciders
from airsim.engine.phase import metrics
from airsim.engine.phase.missions import one_for_each
from airsim.engine.phase.phase import Phase, begin_phase
from airsim.engine.phase.pieces import COMPLETED, Flight, OpenFight
from airsim.engine.phase.sky import LossReport
from airsim.runner.gc_tuning import fewer_collections
from airsim.scenario import loading
from airsim.version import VERSION

if TYPE_CHECKING:
    from airsim.runner.tables import Tabulator

Tally = Counter[tuple[Any, ...]]
Rows = NDArray[np.float64]

# A flight, and an order's number and leg. The numbers of orders that are given in play differ from
# run to run, so those are counted by flight and type: as a flight, `IN_PLAY` and the type.
OrderKey = tuple[str, int, int | str]
IN_PLAY = -2  # A flight with no order has -1.
_Outcome = tuple[str, int, int | str, str, str, int]  # an order, its result, reason and turn

# Dask runs tasks in threads, and two programs may have registered different orders or metrics.
_ONE_AT_A_TIME = threading.Lock()
# A batch has shared out the cores already, so a commander that searches must start no workers.
IS_IN_A_BATCH = ContextVar("is in a batch", default=False)


@dataclass
class Tallies:
    """Counts over runs, beyond the metrics. An order is the three parts of its `OrderKey`."""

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
    def from_json(text: str) -> "Tallies":
        parts = json.loads(text).items()
        return Tallies(**{name: Counter({tuple(k): n for k, n in pairs}) for name, pairs in parts})


@dataclass
class Chunk:
    rows: Rows  # a run to a row, a metric to a column
    draws: dict[str, list[Any]] = field(default_factory=dict)
    tallies: Tallies = field(default_factory=Tallies)
    tables: dict[str, bytes] = field(default_factory=dict)  # those asked for, as Parquet


class Player(Protocol):
    def play(self, task: "Task") -> Chunk: ...


@dataclass(frozen=True)
class Task:
    """Some runs of one variant, with all that a worker needs, so a cluster needs no shared disk."""

    variant: int
    document: str
    seed: int
    start: int
    stop: int
    player: Callable[[dict[str, Any]], Player]
    meetings: bool = False
    changes: Any = None  # what its player is to change in the document, for these runs alone
    deciders: Deciders = field(default_factory=Deciders)
    tables: tuple[str, ...] = ()
    version: str = VERSION
    additions: bytes = field(default_factory=registry.additions)
    lang: str = field(default_factory=language.current)

    def tabulator(self, *keys: str) -> "Tabulator | None":
        if not self.tables:
            return None
        from airsim.runner.tables import Tabulator

        return Tabulator(self.tables, ("run", *keys))

    def packed(self) -> "Task":
        """A copy that can be sent to another process."""
        return replace(self, deciders=self.deciders.packed())


def play_chunk(task: Task) -> Chunk:
    before = IS_IN_A_BATCH.set(True)
    try:
        with fewer_collections():
            return _player(task.player, task.document, task.additions).play(task)
    finally:
        IS_IN_A_BATCH.reset(before)


def play_elsewhere(task: Task) -> Chunk:
    """Play in a worker, which has imported airsim for itself."""
    if task.version != VERSION:
        message = tr("a worker has airsim {own}, but this batch needs {needed}")
        raise WorkError(message.format(own=VERSION, needed=task.version))
    with _ONE_AT_A_TIME, language.speaking(task.lang):
        registry.adopt(task.additions)
        return play_chunk(task)


@lru_cache(64)
def _player(kind: Callable[[dict[str, Any]], Player], document: str, _additions: bytes) -> Player:
    return kind(json.loads(document))


class ScenarioPlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        self._scenario = loading.restore(document)

    def play(self, task: Task) -> Chunk:
        scenario, tallies, read = self._scenario, Tallies(), metrics.reader()
        rows: list[float] = []
        draws = []
        outcomes = Counter[_Outcome]()
        losses: list[LossReport] = []
        fights: list[int] = []
        tables = task.tabulator()
        has_new_orders = bool(task.deciders.commanders) or any(
            plan.new_missions for plan in scenario.flights.values()
        )
        journal = has_new_orders or tables is not None
        for run in range(task.start, task.stop):
            phase = begin_phase(scenario, task.seed, run, journal=journal)
            task.deciders.play(phase, lambda: scenario, task.seed, run)
            sky = phase.sky  # New orders replace the one that it began with.
            if tables is not None:
                tables.add(scenario, phase.events, run)
            rows += read(sky)
            draws.append(phase.draws.values)
            outcomes.update(one_for_each(_outcomes(phase) if has_new_orders else sky.order_reports))
            losses += sky.loss_reports
            for fight in sky.every_fight:
                fights.append(fight.hex)
                if task.meetings:
                    _count_meetings(fight, tallies.meetings)
        for (*order, result, reason, turn), runs in outcomes.items():
            tallies.results[*order, result, reason] += runs
            if result == COMPLETED:
                tallies.completions[*order, turn] += runs
        positions = scenario.board.positions
        tallies.fights.update(positions[hex] for hex in fights)
        for (flight, hex, _, aircraft), times in Counter(losses).items():
            tallies.losses[scenario.flights[flight].side, *positions[hex]] += aircraft * times
        columns = {path: [drawn[path] for drawn in draws] for path in draws[0]}
        values = np.array(rows, np.float64).reshape(len(draws), -1)
        return Chunk(values, columns, tallies, {} if tables is None else tables.packed())


def _key_of(flight: Flight, number: int, leg: int, order_type: str) -> OrderKey:
    is_written = number < len(flight.plan.missions)
    return (flight.id, number, leg) if is_written else (flight.id, IN_PLAY, order_type)


def _outcomes(phase: Phase) -> list[_Outcome]:
    types = [event["order_type"] for event in phase.events if event["type"] == "order_ended"]
    return [
        (*_key_of(phase.sky.flights[report[0]], report[1], report[2], order_type), *report[3:])
        for report, order_type in zip(phase.sky.order_reports, types, strict=True)
    ]


def _count_meetings(fight: OpenFight, meetings: Tally) -> None:
    for seat, other in permutations(fight.everybody, 2):
        if seat.flight.side != other.flight.side:
            own, enemy = (
                _key_of(x.flight, x.mission.number, x.mission.leg, x.mission.order.keyword)
                for x in (seat, other)
            )
            pair = *own, *enemy
            meetings[*pair, "fights"] += 1
            meetings[*pair, seat.fate] += 1
            meetings[*pair, "lost"] += seat.came_with - seat.left_with
