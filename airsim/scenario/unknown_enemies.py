"""Enemy flights and sites that a side's view of a scenario knows only by a sighting or an id."""

from airsim.base.errors import Problem
from airsim.base.language import tr
from airsim.orders.base import Order
from airsim.reading.fields import Entry, Scope
from airsim.reading.nodes import Node
from airsim.reading.normalize import validate
from airsim.rules import cards
from airsim.rules.board import Hex
from airsim.rules.combat.fight import Combatant, CombatRules
from airsim.scenario.aircraft import CardLibrary, doctrine_of
from airsim.scenario.consistency import known_side
from airsim.scenario.plans import FlightPlan, Mission, SitePlan
from airsim.scenario.spec import FiredOnSpec, SightingSpec

UNKNOWN_AIRCRAFT = "?"


def list_unknown_enemies(
    root: Node, scope: Scope, sides: tuple[str, ...], problems: list[Problem]
) -> None:
    """Note their ids, so that orders can name them."""
    for id, node in root.get("sightings").entries().items():
        side = node.get("side").value
        problems += known_side(side, node.get("side"), sides)
        entry = Entry("flight", side if side in sides else None)
        if (held := scope.entries.setdefault(id, entry)) != entry and held.side and entry.side:
            message = tr(
                "{id!r} is no flight of {side!r}; correct or remove this", id=id, side=side
            )
            problems.append(node.problem(message))
    for node in root.get("view", "unlocated").items():
        if str(node.value) in scope.entries:
            problems.append(node.problem(tr("the scenario holds this id already; remove it here")))
        scope.entries.setdefault(str(node.value), Entry("site", None))


def read_sightings(
    root: Node,
    scope: Scope,
    library: CardLibrary,
    options: CombatRules,
    problems: list[Problem],
) -> tuple[dict[str, SightingSpec], dict[str, FlightPlan]]:
    """The sightings, and a flight for each one that is not of the scenario's own."""
    sightings, unknown_enemies = {}, {}
    for id, node in sorted(root.get("sightings").entries().items()):
        if (seen := validate(SightingSpec, node, problems, scope)) is None:
            continue
        sightings[id] = seen
        card = library.find(seen.aircraft, node.get("aircraft")) if seen.aircraft else None
        card = card or cards.complete_card(UNKNOWN_AIRCRAFT, {"speed": (1,), "maneuver": (0,)})
        if not root.get("flights").child(id):
            doctrine = doctrine_of(Order.stance, Order.targets)
            combatant = Combatant(id, seen.side, card, "regular", doctrine, options)
            unknown_enemies[id] = FlightPlan(
                id=id, name=seen.name or id, russian=seen.russian,
                side=seen.side, card=card, airfield="",
                strength=card.size if seen.strength is None else min(seen.strength, card.size),
                grounded=True, present=1, missions=(), state=None, record=None, node=node,
                idle=Mission(Order.model_construct(), combatant, node, -1),
            )  # fmt: skip
    return sightings, unknown_enemies


def read_fired_on(
    section: Node, scope: Scope, sides: tuple[str, ...], problems: list[Problem]
) -> tuple[FiredOnSpec, ...]:
    for node in section.items():
        problems += known_side(node.get("side").value, node.get("side"), sides)
    read = [validate(FiredOnSpec, node, problems, scope) for node in section.items()]
    return tuple(filter(None, read))


def unlocated_site(id: str, hex: Hex) -> SitePlan:
    """A stand-in for a site whose hex is unknown. It stays hidden, so no flight goes to `hex`."""
    return SitePlan(id, id, "", "airfield", hex, 1, 0, 0, hidden=True, known=False)
