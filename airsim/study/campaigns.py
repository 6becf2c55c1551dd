"""Playing the phases of a campaign one after another, over one roster."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from airsim.events import Event
from airsim.phase import metrics
from airsim.phase.play import Phase
from airsim.scenario.formats.campaign import Campaign, CampaignPhase, Roster, load_roster
from airsim.scenario.model import Forces, Scenario
from airsim.study.batch.chunks import Chunk, Task

_STANDINGS = ("replacements", "strength", "total_score")


@dataclass(frozen=True)
class PlayedPhase:
    number: int
    scenario: Scenario
    forces: Forces  # as the phase began
    events: list[Event]
    metrics: dict[str, float]


@dataclass(frozen=True)
class Stretch:
    """The phases of a campaign from a roster's next one to `last`."""

    campaign: Campaign
    start: Roster
    last: int

    def phases(self) -> list[tuple[int, CampaignPhase]]:
        return list(enumerate(self.campaign.phases, 1))[self.start.next_phase - 1 : self.last]

    def metric_names(self) -> list[str]:
        sides, names = self.campaign.sides, []
        for number, phase in self.phases():
            own = metrics.names(phase.scenario) + [
                f"side.{s}.{m}" for s in sides for m in _STANDINGS
            ]
            names += [f"phase.{number}.{name}" for name in own]
        totals = ("score", "margin", "win", "lost", "strength")
        return [*names, "draw", *(f"side.{side}.{total}" for side in sides for total in totals)]

    def rates(self) -> set[str]:
        rates = {
            f"phase.{n}.{name}"
            for n, phase in self.phases()
            for name in metrics.rates(phase.scenario)
        }
        return rates | {"draw"} | {f"side.{side}.win" for side in self.campaign.sides}

    def strength(self, roster: Roster, side: str) -> int:
        flights = self.campaign.flights
        return sum(n for id, n in roster.forces.strength.items() if flights[id].side == side)

    def play(
        self, seed: int, run: int, record: list[PlayedPhase] | None = None
    ) -> tuple[list[float], Roster]:
        """The metrics of one run, and the roster after it. Each phase's events go to `record`."""
        roster, sides = copy.deepcopy(self.start), self.campaign.sides
        row: list[float] = []
        for number, plan in self.phases():
            arrived = self._reinforce(roster, plan)
            phase = Phase(plan.scenario, seed, run, number - 1)
            phase.field(roster.forces)
            begun = None if record is None else (copy.deepcopy(roster.forces), phase.keep_journal())
            phase.play()
            phase.leave(roster.forces)
            row += (own := phase.metrics())
            if record is not None and begun is not None:
                named = dict(zip(metrics.names(plan.scenario), own, strict=True))
                record.append(PlayedPhase(number, plan.scenario, *begun, named))
            for side, points in phase.sky.final_score().items():
                roster.score[side] = round(roster.score[side] + points, 9)
            for flight in phase.sky.roster:
                roster.lost[flight.side] += flight.lost
            for side in sides:
                row += arrived[side], self.strength(roster, side), roster.score[side]
            roster.next_phase = number + 1
        margins = metrics.margins(roster.score)
        row.append(not any(margins.values()))
        for side in sides:
            row += roster.score[side], margins[side], margins[side] > 0, roster.lost[side]
            row.append(self.strength(roster, side))
        return row, roster

    def _reinforce(self, roster: Roster, phase: CampaignPhase) -> dict[str, int]:
        """Bring in replacements and repairs. Returns the aircraft that each side found room for."""
        forces, arrived = roster.forces, dict.fromkeys(self.campaign.sides, 0)
        for id, offered in phase.replacements.items():
            plan = self.campaign.flights[id]
            taken = min(offered, plan.card.size - forces.strength[id])
            forces.strength[id] += taken
            arrived[plan.side] += taken
        for id, repaired in phase.repairs.items():
            forces.damage[id] = max(0, forces.damage[id] - repaired)
        return arrived

    def to_dict(self) -> dict[str, Any]:
        return {
            "campaign": self.campaign.to_dict(),
            "roster": self.start.to_dict(),
            "last": self.last,
        }


class CampaignPlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        campaign = Campaign.from_dict(document["campaign"])
        self._stretch = Stretch(
            campaign, load_roster(document["roster"], campaign), document["last"]
        )

    def play(self, task: Task) -> Chunk:
        rows = [self._stretch.play(task.seed, run)[0] for run in range(task.start, task.stop)]
        return Chunk(np.array(rows, np.float64))
