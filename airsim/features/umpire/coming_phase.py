"""The phases of a campaign between two players, one at a time."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace

from airsim.base.language import localized
from airsim.engine.phase.forces import as_fielded
from airsim.engine.views.view import View
from airsim.features.campaign.memory import memory_of, with_memory
from airsim.features.campaign.playing import PhaseRange
from airsim.scenario.formats.orders import Orders, laid_over
from airsim.scenario.formats.phases import Campaign
from airsim.scenario.formats.roster import Memory, Roster
from airsim.scenario.model import Scenario


class ComingPhase:
    """The roster's next phase, with its replacements and with all that each side remembers."""

    def __init__(self, campaign: Campaign, roster: Roster, yesterday: Mapping[str, View]) -> None:
        self.number = roster.next_phase
        phase = campaign.phases[self.number - 1]
        self.name, self._russian = phase.name, phase.russian
        self._roster = copy.deepcopy(roster)
        PhaseRange(campaign, roster, self.number).muster(self._roster)
        memory, self._roster.memory = self._roster.memory, Memory()  # The views carry it on.
        self._written = with_memory(phase.scenario, memory_of(yesterday.values(), memory))
        self.scenario = as_fielded(self._written, self._roster.forces)

    @property
    def title(self) -> str:
        """Its name in the current language."""
        return localized(self.name, self._russian)

    def with_orders(self, orders: Sequence[Orders]) -> Scenario:
        return laid_over(self._written, [replace(one, by_flight=one.settled) for one in orders])

    def mustered(self) -> Roster:
        """A copy of the roster, with the phase's replacements and repairs."""
        return copy.deepcopy(self._roster)
