"""A campaign that has been read and found sound."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from airsim.base.errors import Notice, Problem, suggestion
from airsim.base.language import localized, phrase, tr
from airsim.reading.nodes import Node
from airsim.scenario import loading
from airsim.scenario.formats.orders import Occasion
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan, SitePlan
from airsim.scenario.spec import STANDARD


@dataclass(frozen=True)
class CampaignPhase:
    name: str
    scenario: Scenario
    replacements: Mapping[str, int]
    repairs: Mapping[str, int]
    hidden_again: Sequence[str] = ()
    russian: str | None = None
    arrivals: Sequence[str] = ()  # the ids of what it adds

    @property
    def title(self) -> str:
        """Its name in the current language."""
        return localized(self.name, self.russian)


@dataclass
class Campaign:
    """A flight or site is the same one in every phase that has its id, as the first gives it."""

    name: str
    phases: Sequence[CampaignPhase]
    russian: str | None = None
    handicap: Mapping[str, float] = field(default_factory=dict)
    flights: dict[str, FlightPlan] = field(init=False)
    sites: dict[str, SitePlan] = field(init=False)
    sides: list[str] = field(init=False)
    notices: list[Notice] = field(init=False)

    def __post_init__(self) -> None:
        scenarios = [phase.scenario for phase in reversed(self.phases)]
        self.flights = dict(
            sorted({id: p for s in scenarios for id, p in s.flights.items()}.items())
        )
        self.sites = dict(sorted({id: p for s in scenarios for id, p in s.sites.items()}.items()))
        self.sides = sorted({side for scenario in scenarios for side in scenario.sides})
        self.notices = [notice for phase in self.phases for notice in phase.scenario.notices]

    @property
    def title(self) -> str:
        """Its name in the current language."""
        return localized(self.name, self.russian)

    def occasion(self, game: str, phase: int) -> Occasion:
        """A game that has the campaign's name has its Russian name too."""
        return Occasion(game, phase, self.russian if game == self.name else None)

    def with_default_limits(self) -> "Campaign":
        """With the standard limits in each phase that says nothing of limits."""
        phases = [
            phase
            if phase.scenario.tree.child("limits")
            else replace(phase, scenario=loading.variant(phase.scenario, {"limits": STANDARD}))
            for phase in self.phases
        ]
        return Campaign(self.name, phases, self.russian, self.handicap)

    def to_dict(self) -> dict[str, Any]:
        """Saved rosters know their campaign by this, so it has no key that goes unused."""
        phases = [
            {key: value for key, value in vars(phase).items() if value or key != "arrivals"}
            | {"scenario": phase.scenario.to_dict()}
            for phase in self.phases
        ]
        handicap = {"handicap": dict(self.handicap)} if self.handicap else {}
        return {"name": self.name, "russian": self.russian, **handicap, "phases": phases}

    @staticmethod
    def from_dict(stored: Mapping[str, Any]) -> "Campaign":
        phases = [
            CampaignPhase(**phase | {"scenario": loading.restore(phase["scenario"])})
            for phase in stored["phases"]
        ]
        return Campaign(stored["name"], phases, stored.get("russian"), stored.get("handicap", {}))


def unknown_flights(by_id: Node, campaign: Campaign) -> Iterator[Problem]:
    return _unknown(by_id, campaign.flights, phrase("no phase has a flight {id!r}; {advice}"))


def unknown_sites(by_id: Node, campaign: Campaign) -> Iterator[Problem]:
    wording = phrase("no phase has a site or airfield {id!r}; {advice}")
    return _unknown(by_id, campaign.sites, wording)


def _unknown(by_id: Node, known: Mapping[str, object], wording: str) -> Iterator[Problem]:
    for id, entry in by_id.entries().items():
        if id not in known:
            yield entry.problem(tr(wording, id=id, advice=suggestion(id, known)))
