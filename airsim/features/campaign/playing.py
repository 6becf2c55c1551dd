"""Playing the phases of a campaign one after another, over one roster."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from math import inf
from typing import Any

import numpy as np

from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.engine.commanders import Deciders
from airsim.engine.live import Sent
from airsim.engine.phase import metrics, score
from airsim.engine.phase.forces import as_fielded, carry_over, relocate
from airsim.engine.phase.metrics import COUNT, NUMBER, RATE, Column
from airsim.engine.phase.phase import begin_phase
from airsim.engine.phase.sky import Sky
from airsim.engine.views.view import view_of
from airsim.features.campaign.memory import memory_of, with_memory
from airsim.rules.board import Position
from airsim.rules.events import Event
from airsim.runner.chunks import Chunk, Task
from airsim.runner.spec import chunk_size, spans
from airsim.runner.store import Store
from airsim.runner.summary import Summary
from airsim.runner.tables import unpacked
from airsim.runner.worker_options import WorkerOptions
from airsim.runner.workers import Workers, start_workers
from airsim.scenario.formats.phases import Campaign, CampaignPhase
from airsim.scenario.formats.roster import Memory, Roster, load_roster
from airsim.scenario.model import Forces, Scenario

# A side's standing after each phase, and after the last: each with its kind and which way is good.
_STANDINGS = {"replacements": (COUNT, 1), "strength": (COUNT, 1), "total_score": (NUMBER, 1)}
_TOTALS = {
    "score": (NUMBER, 1), "margin": (NUMBER, 1), "win": (RATE, 1),
    "lost": (COUNT, -1), "strength": (COUNT, 1),
}  # fmt: skip


@dataclass(frozen=True)
class PlayedPhase:
    number: int
    forces: Forces  # as the phase began
    events: list[Event]
    sent: Sequence[Sent]  # by commanders
    sky: Sky  # at its end
    # Its scenario, with what the commanders remember. That takes longer to make than to play.
    scenario: Callable[[], Scenario]

    @cached_property
    def fielded(self) -> Scenario:
        return as_fielded(self.scenario(), self.forces)

    @cached_property
    def metrics(self) -> dict[str, float]:
        """These include the zones of patrols that were ordered in play."""
        return metrics.of_one_game(self.sky)[1]


@dataclass(frozen=True)
class PhaseRange:
    """The phases of a campaign from a roster's next one to `last`."""

    campaign: Campaign
    start: Roster
    last: int
    deciders: Deciders = field(default_factory=Deciders)

    def numbered(self) -> list[tuple[int, CampaignPhase]]:
        return list(enumerate(self.campaign.phases, 1))[self.start.next_phase - 1 : self.last]

    def columns(self) -> list[Column]:
        found: list[Column] = []
        for number, phase in self.numbered():
            own = metrics.columns(phase.scenario, self.deciders.commanders)
            own += self._for_each_side(_STANDINGS, phase)
            found += [replace(one, name=f"phase.{number}.{one.name}", key="") for one in own]
        return [*found, Column("draw", RATE, low=0, high=1), *self._for_each_side(_TOTALS)]

    def _for_each_side(
        self, table: Mapping[str, tuple[str, int]], phase: CampaignPhase | None = None
    ) -> list[Column]:
        found = []
        for side in self.campaign.sides:
            bounds = self._bounds(side, phase)
            for name, (kind, good) in table.items():
                low, high = bounds.get(name, metrics.RANGES[kind])
                found.append(
                    Column(f"side.{side}.{name}", kind, side, good, low, high, f"side.{name}")
                )
        return found

    def _bounds(self, side: str, phase: CampaignPhase | None) -> dict[str, tuple[float, float]]:
        """What a side's standing can be after a phase, or after the last."""
        phases = [one for _, one in self.numbered()]
        so_far = phases[: next((n for n, one in enumerate(phases, 1) if one is phase), None)]
        sizes = {id: one.card.size for id, one in self.campaign.flights.items() if one.side == side}
        offered = [
            sum(min(count, sizes.get(id, 0)) for id, count in one.replacements.items())
            for one in so_far
        ]
        ever = self.strength(self.start, side, self.last) + sum(offered)
        can_fall = any(one.scenario.has_penalties for one in so_far)
        points = -inf if can_fall else self.start.score[side], inf
        return {
            "replacements": (0, sum(offered[-1:])),
            "strength": (0, min(ever, sum(sizes.values()))),
            "lost": (self.start.lost[side], self.start.lost[side] + ever),
            "score": points,
            "total_score": points,
        }

    def strength(self, roster: Roster, side: str, number: int) -> int:
        """Of the flights that have come into the campaign by that phase."""
        ids = {id for phase in self.campaign.phases[:number] for id in phase.scenario.flights}
        return sum(
            roster.forces.strength[id] for id in ids if self.campaign.flights[id].side == side
        )

    def first_strength(self, side: str) -> int:
        return self.strength(self.start, side, self.start.next_phase)

    def play(
        self, seed: int, run: int, record: list[PlayedPhase] | None = None
    ) -> tuple[list[float], Roster]:
        """The metrics of one run, and the roster after it. Each phase's events go to `record`."""
        roster, sides = copy.deepcopy(self.start), self.campaign.sides
        row: list[float] = []
        played = None
        for number, plan in self.numbered():
            arrived = self.muster(roster)
            played = self._play_phase(roster, seed, run, played, record is not None)
            if played.sky.scenario is plan.scenario:
                row += metrics.reader()(played.sky)
            else:
                row += [played.metrics[column.name] for column in metrics.columns(plan.scenario)]
            enter_in_roster(roster, played.sky)
            if record is not None:
                record.append(played)
            for side in sides:
                row += arrived[side], self.strength(roster, side, number), roster.score[side]
        if record is not None and roster.next_phase <= len(self.campaign.phases):
            roster.memory = _memory_after(played, roster, list(self.deciders.commanders))
        row.append(score.is_draw(roster.score))
        for side in sides:
            row += roster.score[side], score.margin(roster.score, side)
            row += (
                score.winner(roster.score) == side,
                roster.lost[side],
                self.strength(roster, side, self.last),
            )
        return row, roster

    def _play_phase(
        self, roster: Roster, seed: int, run: int, before: PlayedPhase | None, is_recorded: bool
    ) -> PlayedPhase:
        """The roster's next one. A batch with no commanders needs no events."""
        number, commanded = roster.next_phase, list(self.deciders.commanders)
        today = self.campaign.phases[number - 1].scenario
        journal = is_recorded or bool(commanded)
        forces = copy.deepcopy(roster.forces) if journal else roster.forces
        written = today

        @cache
        def scenario() -> Scenario:
            if not commanded or (before is None and self.start.memory == Memory()):
                return written
            return with_memory(written, _memory_after(before, self.start, commanded))

        # A commander may name a flight that it remembers, so the sky must have every such flight.
        remembered = before.sky.flights if before else roster.memory.sightings
        if commanded and remembered.keys() - today.flights.keys():
            today = scenario()
        phase = begin_phase(today, seed, run, number - 1, journal=journal, forces=forces)
        to_come = len(self.campaign.phases) - number
        try:
            sent = self.deciders.play(
                phase, lambda: as_fielded(scenario(), forces), seed, run, to_come
            )
        except InputError as error:
            where = tr("this was in phase {number} of the campaign", number=number)
            raise InputError(*error.errors, where) from error.__cause__
        return PlayedPhase(number, forces, phase.events, sent, phase.sky, scenario)

    def muster(self, roster: Roster) -> dict[str, int]:
        """Get ready for the next phase. Returns the replacements that each side found room for."""
        phase = self.campaign.phases[roster.next_phase - 1]
        forces, arrived = roster.forces, dict.fromkeys(self.campaign.sides, 0)
        for id, offered in phase.replacements.items():
            plan = self.campaign.flights[id]
            taken = min(offered, plan.card.size - forces.strength[id])
            forces.strength[id] += taken
            arrived[plan.side] += taken
        for id, repaired in phase.repairs.items():
            forces.damage[id] = max(0, forces.damage[id] - repaired)
        forces.revealed.difference_update(phase.hidden_again)
        self._reroute(forces, roster.next_phase)
        forces.arrived, forces.relocated = list(phase.arrivals), []
        if phase.scenario.rules.relocate and roster.next_phase > 1:
            relocate(phase.scenario, forces)
        return arrived

    def _reroute(self, forces: Forces, number: int) -> None:
        """A phase that gives a column a new route starts it afresh, and a new hex puts it there."""
        *earlier, now = [phase.scenario for phase in self.campaign.phases[:number]]

        def course(scenario: Scenario, id: str) -> list[Position]:
            site = scenario.sites[id]
            return [scenario.board.positions[hex] for hex in (site.hex, *site.route)]

        for id in [id for id in forces.marches if id in now.sites]:
            new = course(now, id)
            old = [new, *(course(one, id) for one in earlier if id in one.sites)][-1]
            column, row, passed = forces.marches.pop(id)
            here = now.board.at(column, row)
            fits = now.board.positions.get(here) == (column, row) and now.board.connected(
                here, now.sites[id].hex
            )
            if new[0] == old[0] and fits:
                forces.marches[id] = column, row, passed if new == old else 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "campaign": self.campaign.to_dict(),
            "roster": self.start.to_dict(),
            "last": self.last,
        }


def _memory_after(before: PlayedPhase | None, roster: Roster, sides: Sequence[str]) -> Memory:
    if before is None or not sides:
        return roster.memory
    there = [side for side in sides if side in before.fielded.sides]
    return memory_of(
        view_of(before.fielded, before.events, side, phase=before.number) for side in there
    )


def enter_in_roster(roster: Roster, sky: Sky) -> None:
    carry_over(sky, roster.forces)
    for side, points in sky.score.items():
        roster.score[side] = round(roster.score[side] + points, 9)
        roster.lost[side] += sum(flight.lost for flight in sky.roster if flight.side == side)
    roster.next_phase += 1


class CampaignPlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        campaign = Campaign.from_dict(document["campaign"])
        self._phases = PhaseRange(
            campaign, load_roster(document["roster"], campaign), document["last"]
        )

    def play(self, task: Task) -> Chunk:
        rows, tables = [], task.tabulator("phase")
        phases = replace(self._phases, deciders=task.deciders)
        for run in range(task.start, task.stop):
            played: list[PlayedPhase] = []
            rows.append(phases.play(task.seed, run, None if tables is None else played)[0])
            if tables is not None:
                for phase in played:
                    tables.add(phase.sky.scenario, phase.events, run, phase.number)
        return Chunk(np.array(rows, np.float64), tables={} if tables is None else tables.packed())


@dataclass(frozen=True)
class CampaignBatch:
    """Many runs of a stretch. Their chunks are kept in `store`, for a resume and for `tables`."""

    phases: PhaseRange
    seed: int
    runs: int
    tables: tuple[str, ...]
    store: Store

    def play(self, summary: Summary, worker_options: WorkerOptions) -> None:
        with start_workers(worker_options, self.runs, self._flights()) as workers:
            for task, chunk, new in workers.stream(self._tasks(self.tables), self.store.get):
                if new:
                    self.store.put(task, chunk)
                summary.add(chunk, task.start)

    def table(self, name: str) -> Iterator[Any]:
        for _, chunk, _ in Workers().stream(self._tasks((name,)), self.store.get):
            yield unpacked(chunk.tables[name])

    @property
    def chunk(self) -> int:
        return chunk_size(self._flights())

    def _flights(self) -> int:
        return sum(len(phase.scenario.flights) for _, phase in self.phases.numbered())

    def _tasks(self, tables: tuple[str, ...]) -> Iterator[Task]:
        text = json.dumps(self.phases.to_dict())
        for span in spans(0, self.runs, self.chunk):
            task = Task(0, text, self.seed, *span, CampaignPlayer)
            yield replace(task, deciders=self.phases.deciders, tables=tables)
