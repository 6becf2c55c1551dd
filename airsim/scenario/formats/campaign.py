"""Campaign files, and the roster that a campaign carries from phase to phase."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field

from airsim.base import maxima
from airsim.base.errors import InputError, Notice, Problem, suggestion
from airsim.base.language import localized, phrase, tr
from airsim.reading import fields
from airsim.reading.nodes import Node, notices_in, refuse
from airsim.reading.normalize import validate
from airsim.reading.shapes import Record
from airsim.scenario import consistency, loading
from airsim.scenario.formats.orders import Occasion, Orders, read_all
from airsim.scenario.formats.study import Changes, scenario_at
from airsim.scenario.model import Forces, Scenario
from airsim.scenario.overrides import ORIGIN
from airsim.scenario.plans import FlightPlan, SitePlan
from airsim.scenario.sources import Source, open_source
from airsim.scenario.spec import STANDARD, FileHeaderSpec, Seed, Strength
from airsim.version import stamp

_NO_FLIGHT = phrase("no phase has a flight {id!r}; {advice}")
_NO_SITE = phrase("no phase has a site or airfield {id!r}; {advice}")


class PhaseSpec(fields.Spec):
    shorthand: ClassVar[str] = "scenario"

    name: fields.Text | None = None
    russian: fields.Text | None = None
    scenario: fields.Text
    set: Changes = Field(default_factory=dict)
    orders: tuple[fields.Text, ...] = ()
    replacements: dict[fields.Id, fields.Count] = Field(default_factory=dict)
    repairs: dict[fields.Id, fields.Count] = Field(default_factory=dict)


class CampaignSpec(FileHeaderSpec):
    phases: tuple[PhaseSpec, ...]


class RosterFlightSpec(fields.Spec):
    strength: Strength | None = None
    airfield: fields.Id | None = None


class RosterSiteSpec(fields.Spec):
    damage: fields.Count | None = None
    revealed: fields.Flag | None = None
    hex: fields.HexOrName = None
    waypoints_passed: fields.Count | None = None


class RosterSpec(FileHeaderSpec):
    seed: Seed | None = None
    run: fields.Count = 0
    next_phase: Annotated[int, fields.whole(1, maxima.PHASES + 1)] = 1
    score: dict[fields.Id, Annotated[float, fields.number(-1e15, 1e15)]] = Field(
        default_factory=dict
    )
    lost: dict[fields.Id, fields.Count] = Field(default_factory=dict)
    flights: dict[fields.Id, RosterFlightSpec] = Field(default_factory=dict)
    sites: dict[fields.Id, RosterSiteSpec] = Field(default_factory=dict)


@dataclass(frozen=True)
class CampaignPhase:
    name: str
    scenario: Scenario
    replacements: Mapping[str, int]
    repairs: Mapping[str, int]
    hidden_again: Sequence[str] = ()
    russian: str | None = None

    @property
    def title(self) -> str:
        """Its name in the current language."""
        return localized(self.name, self.russian)


@dataclass
class Roster:
    forces: Forces
    score: dict[str, float]
    lost: dict[str, int]
    next_phase: int = 1
    dice: tuple[int, int] | None = None  # the seed and run with which the campaign is to go on

    def to_dict(self) -> dict[str, Any]:
        forces = self.forces
        flights = {
            id: {"strength": strength}
            | ({"airfield": forces.airfield[id]} if id in forces.airfield else {})
            for id, strength in sorted(forces.strength.items())
        }
        sites: dict[str, dict[str, Any]] = {
            id: {"damage": damage} | ({"revealed": True} if id in forces.revealed else {})
            for id, damage in sorted(forces.damage.items())
        }
        for id, (column, row, passed) in forces.marches.items():
            sites[id] |= {"hex": [column, row], "waypoints_passed": passed}
        dice = dict(zip(("seed", "run"), self.dice or (), strict=False))
        state = {"next_phase": self.next_phase, "score": dict(self.score), "lost": dict(self.lost)}
        return stamp() | dice | state | {"flights": flights, "sites": sites}


@dataclass
class Campaign:
    """A flight or site is the same one in every phase that has its id, as the first gives it."""

    name: str
    phases: Sequence[CampaignPhase]
    russian: str | None = None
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
        return Campaign(self.name, phases, self.russian)

    def fresh_roster(self) -> Roster:
        forces = Forces(
            strength={id: plan.strength for id, plan in self.flights.items()},
            damage={id: plan.damage for id, plan in self.sites.items()},
            revealed={id for id, plan in self.sites.items() if plan.hidden and plan.known},
        )
        return Roster(forces, dict.fromkeys(self.sides, 0.0), dict.fromkeys(self.sides, 0))

    def to_dict(self) -> dict[str, Any]:
        phases = [vars(phase) | {"scenario": phase.scenario.to_dict()} for phase in self.phases]
        return {"name": self.name, "russian": self.russian, "phases": phases}

    @staticmethod
    def from_dict(stored: Mapping[str, Any]) -> "Campaign":
        phases = [
            CampaignPhase(**phase | {"scenario": loading.restore(phase["scenario"])})
            for phase in stored["phases"]
        ]
        return Campaign(stored["name"], phases, stored.get("russian"))


def load_campaign(
    source: Source, overrides: Mapping[str, Any] | None = None, *, with_orders: bool = True
) -> Campaign:
    """`overrides` change the scenario of every phase."""
    opened = open_source(source, "campaign")
    root, problems = opened.normalized(Record(CampaignSpec)), opened.problems
    spec = validate(CampaignSpec, root, problems)
    if spec is not None and not 1 <= len(spec.phases) <= maxima.PHASES:
        problems.append(
            root.get("phases").problem(
                tr("a campaign has 1 to {limit} phases", limit=maxima.PHASES)
            )
        )
    refuse(problems)
    assert spec is not None
    name = spec.name or opened.name
    phases, nodes = list[CampaignPhase](), root.get("phases").items()
    for phase, node in zip(spec.phases, nodes, strict=True):
        try:
            changes = phase.set | dict(overrides or {})
            files = [one.replace("\\", "/") for one in phase.orders if with_orders]
            read = partial(
                _read_orders, files, Occasion(name, len(phases) + 1, spec.russian), opened.folder
            )
            scenario = scenario_at(
                node.get("scenario"),
                opened.folder,
                changes,
                node.get("set"),
                read if files else None,
            )
            phases.append(
                CampaignPhase(
                    phase.name or scenario.name,
                    scenario,
                    phase.replacements,
                    phase.repairs,
                    _hidden_again(scenario, phases),
                    phase.russian or (None if phase.name else scenario.russian),
                )
            )
        except InputError as error:
            problems += error.errors
    refuse(problems)
    campaign = Campaign(name, phases, spec.russian)
    for number, node in enumerate(nodes):
        problems += _phase_faults(campaign, number, node)
        campaign.notices += _overruled(campaign, number, node)
    refuse(problems)
    campaign.notices += notices_in(problems)
    return campaign


def _read_orders(
    files: Sequence[str], occasion: Occasion, folder: Path, scenario: Scenario
) -> list[Orders]:
    """What a side has found out by a later phase differs from run to run, so it may be anything."""
    if occasion.phase > 1:
        tree = scenario.tree.clone()
        tree.update(sightings={id: {"side": plan.side} for id, plan in scenario.flights.items()})
        for id in scenario.hidden_sites:
            tree.get(*scenario.entry_of(id)).update(revealed=True)
        scenario = loading.rebuild(tree)
    return read_all(files, scenario, occasion, folder)


def _hidden_again(scenario: Scenario, earlier: Sequence[CampaignPhase]) -> list[str]:
    """Sites that a phase says are not revealed, unless it only repeats an earlier phase's file."""

    def entry(one: Scenario, id: str) -> Node:
        return one.tree.get(*one.entry_of(id))

    found = []
    for id in scenario.sites:
        said = entry(scenario, id).get("revealed")
        before = [
            entry(one.scenario, id).get("revealed") for one in earlier if id in one.scenario.sites
        ]
        if (
            said.value is False
            and before
            and (said.file == ORIGIN or before[-1].value is not False)
        ):
            found.append(id)
    return found


def _overruled(campaign: Campaign, number: int, node: Node) -> Iterator[Notice]:
    """After a piece's first phase, its strength or damage comes from the roster."""
    scenario = campaign.phases[number].scenario

    def where(*keys: str) -> Node:
        given = scenario.tree.get(*keys)
        if given.file != ORIGIN:
            return given
        paths = [
            path for path in node.get("set").entries() if f"{given.path}.".startswith(f"{path}.")
        ]
        return node.get("set", *paths[:1]) if paths else given

    for id, plan in scenario.flights.items():
        given = where("flights", id, "strength")
        if plan.strength != campaign.flights[id].strength and plan.node.child("strength"):
            message = tr(
                "this is ignored, since the roster carries {id}'s strength over. Use replacements, "
                "or stop before this phase and correct the roster",
                id=id,
            )
            yield given.notice("set_by_roster", message)
    for id, site in scenario.sites.items():
        keys = *scenario.entry_of(id), "damage"
        if site.damage != campaign.sites[id].damage and scenario.tree.get(*keys).value is not None:
            message = tr(
                "this is ignored, since the roster carries {id}'s damage over. Use repairs, "
                "or stop before this phase and correct the roster",
                id=id,
            )
            yield where(*keys).notice("set_by_roster", message)


def _phase_faults(campaign: Campaign, number: int, node: Node) -> Iterator[Problem]:
    scenario, at = campaign.phases[number].scenario, node.get("scenario")
    yield from _unknown_ids(node.get("replacements"), campaign.flights, _NO_FLIGHT)
    yield from _unknown_ids(node.get("repairs"), campaign.sites, _NO_SITE)
    if len(campaign.sides) > 2 and not set(scenario.sides) <= set(
        campaign.phases[0].scenario.sides
    ):
        yield at.problem(
            tr(
                "the campaign would have the sides {names}; keep to two",
                names=", ".join(campaign.sides),
            )
        )
    if number and scenario.in_mid_game:
        yield at.problem(tr("only the first phase can start in mid-game"))
    for id, plan in scenario.flights.items():
        first = campaign.flights[id]
        if (plan.side, plan.card.size) != (first.side, first.card.size):
            yield at.problem(
                tr("{id!r} has another side or size than before; give it a new id", id=id)
            )
    for id, site in scenario.sites.items():
        if (site.side, site.kind) != (campaign.sites[id].side, campaign.sites[id].kind):
            yield at.problem(
                tr("{id!r} has another side or kind than before; give it a new id", id=id)
            )


def _unknown_ids(node: Node, known: Mapping[str, object], wording: str) -> Iterator[Problem]:
    for id, entry in node.entries().items():
        if id not in known:
            yield entry.problem(tr(wording, id=id, advice=suggestion(id, known)))


def load_roster(source: Source, campaign: Campaign, *, may_be_over: bool = False) -> Roster:
    """Whatever the file leaves out is as it was when the campaign began.

    A warning about the file joins those of the campaign.
    """
    opened = open_source(source, "roster")
    root, problems = opened.normalized(Record(RosterSpec)), opened.problems
    spec = validate(RosterSpec, root, problems)
    problems += _unknown_ids(root.get("flights"), campaign.flights, _NO_FLIGHT)
    problems += _unknown_ids(root.get("sites"), campaign.sites, _NO_SITE)
    for key in ("score", "lost"):
        for side, node in root.get(key).entries().items():
            problems += consistency.known_side(side, node, campaign.sides)
    refuse(problems)
    assert spec is not None
    roster = campaign.fresh_roster()
    roster.next_phase = spec.next_phase
    roster.dice = None if spec.seed is None else (spec.seed, spec.run)
    roster.score |= spec.score
    roster.lost |= spec.lost
    if not root.child("next_phase") and any([*spec.score.values(), *spec.lost.values()]):
        message = tr(
            "there is a score but no next_phase, so it begins with phase 1; add next_phase"
        )
        problems.append(root.notice("no_next_phase", message))
    if spec.next_phase > len(campaign.phases) + may_be_over:
        problems.append(
            root.get("next_phase").problem(
                tr("the campaign ends with phase {count}", count=len(campaign.phases))
            )
        )
    for id, flight in spec.flights.items():
        problems += _enter_flight(roster.forces, campaign, id, flight, root.get("flights", id))
    for id, site in spec.sites.items():
        problems += _enter_site(roster, campaign, id, site, root.get("sites", id))
    refuse(problems)
    campaign.notices += notices_in(problems)
    return roster


def _enter_flight(
    forces: Forces, campaign: Campaign, id: str, spec: RosterFlightSpec, node: Node
) -> Iterator[Problem]:
    plan = campaign.flights[id]
    if spec.strength is not None:
        forces.strength[id] = spec.strength
        if spec.strength > plan.card.size:
            yield node.get("strength").problem(
                tr("this flight has at most {size} aircraft", size=plan.card.size)
            )
    if spec.airfield is not None:
        forces.airfield[id] = spec.airfield
        own = [
            site.id
            for site in campaign.sites.values()
            if (site.kind, site.side) == ("airfield", plan.side)
        ]
        if spec.airfield not in own:
            advice = suggestion(spec.airfield, own)
            yield node.get("airfield").problem(
                tr(
                    "its side has no airfield {airfield!r}; {advice}",
                    airfield=spec.airfield,
                    advice=advice,
                )
            )


def _enter_site(
    roster: Roster, campaign: Campaign, id: str, spec: RosterSiteSpec, node: Node
) -> Iterator[Problem]:
    plans = {
        number: phase.scenario.sites[id]
        for number, phase in enumerate(campaign.phases, 1)
        if id in phase.scenario.sites
    }
    if spec.damage is not None:
        roster.forces.damage[id] = spec.damage
        if spec.damage > (most := max(plan.strength for plan in plans.values())):
            yield node.get("damage").problem(tr("its strength is only {most}", most=most))
    if spec.hex is not None or spec.waypoints_passed is not None:
        # Its hex is read on the map of the last phase that had it, or else of the first that will.
        number = max([n for n in plans if n < roster.next_phase], default=min(plans))
        scenario = campaign.phases[number - 1].scenario
        try:
            hex = plans[number].hex if spec.hex is None else scenario.names.parse(spec.hex)
            roster.forces.marches[id] = *scenario.board.positions[hex], spec.waypoints_passed or 0
            if hex != plans[number].hex and not scenario.board.connected(hex, plans[number].hex):
                yield node.get("hex").problem(tr("this hex is blocked or cut off; choose another"))
            if (spec.waypoints_passed or 0) > (count := len(plans[number].route)):
                message = tr("waypoints_passed is more than the route's {count}", count=count)
                yield node.get("waypoints_passed").problem(message)
        except ValueError as error:
            yield node.get("hex").problem(str(error))
    if spec.revealed:
        roster.forces.revealed.add(id)
    elif spec.revealed is not None:
        roster.forces.revealed.discard(id)
        coming = plans.get(roster.next_phase)
        if coming is not None and coming.hidden and coming.known:
            message = tr(
                "the scenario of phase {number} reveals it; change it there",
                number=roster.next_phase,
            )
            yield node.get("revealed").problem(message)
