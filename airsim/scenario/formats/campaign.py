"""Campaign files."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from airsim.base import maxima
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.nodes import Node, notices_in, refuse
from airsim.reading.normalize import validate
from airsim.reading.shapes import Record
from airsim.scenario import consistency, loading
from airsim.scenario.formats.arrivals import Arrivals, ArrivalsSpec
from airsim.scenario.formats.orders import Occasion, Orders, read_all
from airsim.scenario.formats.phases import Campaign, CampaignPhase, unknown_flights, unknown_sites
from airsim.scenario.formats.study import Changes, scenario_at
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import ORIGIN
from airsim.scenario.sources import Source, open_source
from airsim.scenario.spec import FileHeaderSpec, Handicap

_Counts = dict[fields.Id, fields.Count]


class PhaseSpec(fields.Spec):
    shorthand: ClassVar[str] = "scenario"

    name: fields.Text | None = None
    russian: fields.Text | None = None
    scenario: fields.Text
    set: Changes = Field(default_factory=dict)
    add: ArrivalsSpec | None = None
    orders: tuple[fields.Text, ...] = ()
    replacements: _Counts = Field(default_factory=dict)
    repairs: _Counts = Field(default_factory=dict)


class CampaignSpec(FileHeaderSpec):
    handicap: Handicap = Field(default_factory=dict)
    # These three stand for every phase.
    set: Changes = Field(default_factory=dict)
    replacements: _Counts = Field(default_factory=dict)
    repairs: _Counts = Field(default_factory=dict)
    phases: tuple[PhaseSpec, ...]


def campaign_or_scenario(
    source: Source | Scenario, changes: Mapping[str, Any], *, with_orders: bool
) -> Campaign:
    """A scenario is a campaign of one phase."""
    if (
        not isinstance(source, Scenario)
        and open_source(source, "campaign", also=["scenario"]).kind != "scenario"
    ):
        return load_campaign(source, changes, with_orders=with_orders)
    scenario = loading.load(source, changes)
    phase = CampaignPhase(scenario.name, scenario, {}, {}, russian=scenario.russian)
    return Campaign(scenario.name, [phase], scenario.russian)


def load_campaign(
    source: Source, overrides: Mapping[str, Any] | None = None, *, with_orders: bool = True
) -> Campaign:
    """`overrides` change the scenario of every phase."""
    opened = open_source(source, "campaign")
    root, problems = opened.normalized(Record(CampaignSpec)), opened.problems
    nodes = root.get("phases").items()
    arrivals = Arrivals(nodes, problems)
    spec = validate(CampaignSpec, root, problems)
    if spec is not None and not 1 <= len(spec.phases) <= maxima.PHASES:
        message = tr("a campaign has 1 to {limit} phases", limit=maxima.PHASES)
        problems.append(root.get("phases").problem(message))
    refuse(problems)
    assert spec is not None
    name, phases = spec.name or opened.name, list[CampaignPhase]()
    for number, (phase, node) in enumerate(zip(spec.phases, nodes, strict=True), 1):
        node.update(set=node.holding(root.get("set").entries() | node.get("set").entries()))
        files = [one.replace("\\", "/") for one in phase.orders if with_orders]
        read = partial(_read_orders, files, Occasion(name, number, spec.russian), opened.folder)
        try:
            scenario = scenario_at(
                node.get("scenario"),
                opened.folder,
                spec.set | phase.set | dict(overrides or {}),
                node.get("set"),
                read if files else None,
                partial(arrivals.bring_into, number),
            )
        except InputError as error:
            problems += list(arrivals.explained(number, error.errors, problems))
            continue
        earlier = {id for one in phases for id in (*one.scenario.flights, *one.scenario.sites)}
        phases.append(
            CampaignPhase(
                phase.name or scenario.name,
                scenario,
                _among(spec.replacements, earlier) | phase.replacements,
                _among(spec.repairs, earlier) | phase.repairs,
                _hidden_again(scenario, phases),
                phase.russian or (None if phase.name else scenario.russian),
                arrivals.ids_in(number, scenario),
            )
        )
    refuse(problems)
    campaign = Campaign(name, phases, spec.russian)
    campaign.handicap = consistency.read_handicap(
        root.get("handicap"), spec.handicap, campaign.sides, problems
    )
    for node in root, *nodes:
        problems += unknown_flights(node.get("replacements"), campaign)
        problems += unknown_sites(node.get("repairs"), campaign)
    for number, node in enumerate(nodes):
        problems += _phase_faults(campaign, number, node)
        campaign.notices += _overruled(campaign, number, node)
    problems += _never_coming(root, phases)
    refuse(problems)
    campaign.notices += notices_in(problems)
    return campaign


def _among(counts: Mapping[str, int], ids: Collection[str]) -> dict[str, int]:
    return {id: count for id, count in counts.items() if id in ids}


def _never_coming(root: Node, phases: Sequence[CampaignPhase]) -> Iterator[Notice]:
    for key in ("replacements", "repairs"):
        for id, node in root.get(key).entries().items():
            if not any(id in getattr(phase, key) for phase in phases):
                message = tr(
                    "this never comes, since no phase follows the first one that has {id}", id=id
                )
                yield node.notice("never_comes", message)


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
