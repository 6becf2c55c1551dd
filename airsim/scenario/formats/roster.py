"""The roster that a campaign carries from phase to phase, and its file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from airsim.base import maxima
from airsim.base.errors import Problem, suggestion
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.nodes import Node, notices_in, refuse
from airsim.reading.normalize import validate
from airsim.reading.shapes import Record
from airsim.scenario import consistency
from airsim.scenario.formats.phases import Campaign, unknown_flights, unknown_sites
from airsim.scenario.model import Forces
from airsim.scenario.sources import Source, open_source
from airsim.scenario.spec import FileHeaderSpec, FiredOnSpec, Seed, SightingSpec, Strength
from airsim.version import stamp


class RosterFlightSpec(fields.Spec):
    strength: Strength | None = None
    airfield: fields.Id | None = None


class RosterSiteSpec(fields.Spec):
    damage: fields.Count | None = None
    revealed: fields.Flag | None = None
    scored: fields.Flag | None = None
    hex: fields.HexOrName = None
    waypoints_passed: fields.Count | None = None


class _RosterSightingSpec(SightingSpec):
    hex: fields.HexOrName = None


class _RosterFireSpec(FiredOnSpec):
    hex: fields.HexOrName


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
    sightings: dict[fields.Id, _RosterSightingSpec] = Field(default_factory=dict)
    fired_on: tuple[_RosterFireSpec, ...] = ()


@dataclass
class Memory:
    """What both sides know of each other, as a scenario has it, with each hex as a position."""

    sightings: dict[str, dict[str, Any]] = field(default_factory=dict)
    fired_on: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Roster:
    forces: Forces
    score: dict[str, float]
    lost: dict[str, int]
    next_phase: int = 1
    dice: tuple[int, int] | None = None  # the seed and run with which the campaign is to go on
    memory: Memory = field(default_factory=Memory)  # airsim writes it only for commanders.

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
        for id in forces.scored:
            sites[id] |= {"scored": True}
        for id, (column, row, passed) in forces.marches.items():
            sites[id] |= {"hex": [column, row], "waypoints_passed": passed}
        dice = dict(zip(("seed", "run"), self.dice or (), strict=False))
        state = {"next_phase": self.next_phase, "score": dict(self.score), "lost": dict(self.lost)}
        memory = {key: value for key, value in vars(self.memory).items() if value}
        return stamp() | dice | state | {"flights": flights, "sites": sites} | memory


def fresh_roster(campaign: Campaign) -> Roster:
    sites = campaign.sites
    forces = Forces(
        strength={id: plan.strength for id, plan in campaign.flights.items()},
        damage={id: plan.damage for id, plan in sites.items()},
        revealed={id for id, plan in sites.items() if plan.hidden and plan.known},
        scored={id for id, plan in sites.items() if plan.scored},
    )
    score = {side: campaign.handicap.get(side, 0.0) for side in campaign.sides}
    return Roster(forces, score, dict.fromkeys(campaign.sides, 0))


def load_roster(source: Source, campaign: Campaign, *, may_be_over: bool = False) -> Roster:
    """Whatever the file leaves out is as it was when the campaign began.

    A warning about the file joins those of the campaign.
    """
    opened = open_source(source, "roster")
    root, problems = opened.normalized(Record(RosterSpec)), opened.problems
    spec = validate(RosterSpec, root, problems)
    problems += unknown_flights(root.get("flights"), campaign)
    problems += unknown_sites(root.get("sites"), campaign)
    for key in ("score", "lost"):
        for side, node in root.get(key).entries().items():
            problems += consistency.known_side(side, node, campaign.sides)
    problems += unknown_flights(root.get("sightings"), campaign)
    for node in [*root.get("sightings").entries().values(), *root.get("fired_on").items()]:
        problems += consistency.known_side(node.get("side").value, node.get("side"), campaign.sides)
    refuse(problems)
    assert spec is not None
    roster = fresh_roster(campaign)
    roster.next_phase = spec.next_phase
    roster.dice = None if spec.seed is None else (spec.seed, spec.run)
    roster.score |= spec.score
    roster.lost |= spec.lost
    roster.memory = Memory(root.get("sightings").plain() or {}, root.get("fired_on").plain() or [])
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
    problems += _memory_faults(root, campaign, spec.next_phase)
    for id, flight in spec.flights.items():
        problems += _enter_flight(roster.forces, campaign, id, flight, root.get("flights", id))
    for id, site in spec.sites.items():
        problems += _enter_site(roster, campaign, id, site, root.get("sites", id))
    refuse(problems)
    campaign.notices += notices_in(problems)
    return roster


def _memory_faults(root: Node, campaign: Campaign, next_phase: int) -> Iterator[Problem]:
    """Its hexes are on the map of the last phase that was played."""
    names = campaign.phases[min(max(0, next_phase - 2), len(campaign.phases) - 1)].scenario.names
    sightings = root.get("sightings").entries()
    for node in [*sightings.values(), *root.get("fired_on").items()]:
        try:
            if node.child("hex"):
                names.parse(node.get("hex").plain())
        except ValueError as error:
            yield node.get("hex").problem(str(error))
    for id, node in sightings.items():
        if (side := node.get("side").value) != campaign.flights[id].side:
            message = tr(
                "{id!r} is no flight of {side!r}; correct or remove this", id=id, side=side
            )
            yield node.problem(message)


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
    if spec.scored is not None:
        (roster.forces.scored.add if spec.scored else roster.forces.scored.discard)(id)
        if spec.scored and not any(plan.scores_once for plan in plans.values()):
            yield node.get("scored").problem(
                tr("`scored` is for a site with `scores: once`; remove it")
            )
    coming = plans.get(roster.next_phase)
    if spec.scored is False and coming is not None and coming.scored:
        message = tr(
            "the scenario of phase {number} says otherwise; change it there",
            number=roster.next_phase,
        )
        yield node.get("scored").problem(message)
    if spec.revealed:
        roster.forces.revealed.add(id)
    elif spec.revealed is not None:
        roster.forces.revealed.discard(id)
        if coming is not None and coming.hidden and coming.known:
            message = tr(
                "the scenario of phase {number} reveals it; change it there",
                number=roster.next_phase,
            )
            yield node.get("revealed").problem(message)
