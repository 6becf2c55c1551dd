"""A scenario as one side knows it. It is built from what is allowed, so a new key stays secret."""

from collections.abc import Collection, Mapping
from typing import Any

from airsim.base import spelling
from airsim.base.errors import InputError, Notice, Problem, suggestion
from airsim.base.language import tr
from airsim.reading.commandline import flag
from airsim.reading.nodes import Node
from airsim.rules.board import Hex
from airsim.scenario import loading
from airsim.scenario.model import Scenario
from airsim.scenario.numbering import Numbering, named_by, numbering_for, rename

_COMMON = (
    "format", "name", "russian", "turns", "first_turn", "rules", "map", "aircraft", "weather",
    "limits", "handicap",
)  # fmt: skip
_OF_ENEMY_SITES = (
    "name", "side", "kind", "hex", "strength", "damage", "points", "range", "firepower", "accuracy",
    "russian", "scores", "scored",
)  # fmt: skip
_NAMES = ("name", "russian")
# What a flight's state tells of its enemy. A fight needs both its sides, too.
OF_THE_ENEMY = (
    "fight", "target", "stages", "command", "cornered", "quarry_got_away", "evades", "alarm",
    "alarm_for", "unfound",
)  # fmt: skip
# Hexes over which hidden flak has fired, each with that site's id, or "" if it is not on record.
Fire = frozenset[tuple[Hex, str]]


def check_side(scenario: Scenario, name: object) -> str:
    """The id of the side with that name, if the scenario can give its view."""
    side = spelling.side_meant(name, scenario.sides)
    sides = scenario.sides if scenario.view is None else [scenario.view.side]
    if side not in sides:
        message = tr(
            "there is no view for {side!r} here; {advice}",
            side=side,
            advice=suggestion(side, sides),
        )
        raise InputError(Problem(message, flag("side")))
    return side


def known_to(
    scenario: Scenario,
    side: str,
    revealed: Mapping[str, Hex] | None = None,
    sightings: Mapping[str, Any] | None = None,
    *,
    true_ids: bool = False,
) -> Scenario:
    """`revealed` and `sightings` are what it has found out since the scenario's start.

    Enemy flights have the ids that the side knows them by, unless `true_ids` are asked for.
    """
    return loading.rebuild(tree_known_to(scenario, side, revealed, sightings, true_ids=true_ids))


def tree_known_to(
    scenario: Scenario,
    side: str,
    revealed: Mapping[str, Hex] | None,
    sightings: Mapping[str, Any] | None,
    fire: Fire | None = None,
    *,
    true_ids: bool = False,
) -> Node:
    """The same as a new tree, to be changed before it is built, which takes far longer."""
    tree = _known_tree(scenario, side, revealed or {}, sightings)
    hexes = hexes_of(remembered_fire(scenario, side) if fire is None else fire, scenario)
    tree.update(fired_on=[{"side": side, "hex": scenario.names.written(h)} for h in hexes] or None)
    if not true_ids:
        _renumber(tree, numbering_for(scenario, side, sightings or ()))
    _forget_places(tree, _files_of(scenario, side))
    return tree


def remembered_fire(scenario: Scenario, side: str) -> Fire:
    """As the scenario begins. That of a site which has been found is forgotten."""
    found = {id for id, site in scenario.sites.items() if site.known}
    return frozenset(
        (one.hex, one.site or "")
        for one in scenario.fired_on
        if one.side == side and one.site not in found
    )


def hexes_of(fire: Fire, scenario: Scenario) -> list[Hex]:
    """Each once, so that neither their number nor their order tells of the sites."""
    return sorted({hex for hex, _ in fire}, key=scenario.board.positions.__getitem__)


def keeps_secrets_from(scenario: Scenario, side: str) -> bool:
    """Has the enemy a hidden site, a secret objective, or orders from a file of its own?"""
    owners = [scenario.sites[id].side for id in scenario.hidden_sites]
    owners += [objective.side for objective in scenario.objectives.values() if objective.secret]
    owners += scenario.tree.get("orders_from").plain() or ()
    return any(owner != side for owner in owners)


def own_notices(scenario: Scenario, side: str) -> list[Notice]:
    """From reading the side's orders files."""
    return [notice for notice in scenario.notices if notice.file in _files_of(scenario, side)]


def _files_of(scenario: Scenario, side: str) -> list[str]:
    return [file for file, owner in scenario.origin.order_files.items() if owner == side]


def _known_tree(
    scenario: Scenario, side: str, revealed: Mapping[str, Hex], sightings: Mapping[str, Any] | None
) -> Node:
    whole = scenario.tree
    tree = _only(whole, _COMMON)
    for section in ("airfields", "sites", "flights", "objectives"):
        tree.value[section] = Node({})
    for id, site in scenario.sites.items():
        keys = scenario.entry_of(id)
        if site.side == side:
            entry = whole.get(*keys).clone()
            entry.update(revealed=None, last_known=None)
        elif site.known or id in revealed:
            entry = _only(whole.get(*keys), _OF_ENEMY_SITES)
            hex = scenario.names.written(revealed.get(id, site.hex))
            entry.update(hex=hex, hidden=not site.known or None)
        else:
            continue
        tree.get(keys[0]).value[id] = entry
    for id, plan in scenario.flights.items():
        if plan.side == side and not plan.is_unknown_enemy:
            entry = tree.get("flights").value[id] = whole.get("flights", id).clone()
            if entry.child("state"):
                entry.get("state").update(**dict.fromkeys(OF_THE_ENEMY))
    for id, objective in scenario.objectives.items():
        if objective.is_known_to(side):
            tree.get("objectives").value[id] = whole.get("objectives", id).clone()
    if scenario.game is not None:
        tree.update(game=_own_game(scenario, side))
    _add_unknown_enemies(tree, scenario, side, sightings)
    _add_house_rules(tree, whole)
    tree.update(**{key: None for key, node in tree.entries().items() if node.value in ({}, [])})
    return tree


def _only(node: Node, keys: Collection[str]) -> Node:
    entries = node.entries()
    return node.holding({key: entries[key].clone() for key in keys if key in entries})


def _own_game(scenario: Scenario, side: str) -> Node:
    game = scenario.tree.get("game")
    own = [id for id, objective in scenario.objectives.items() if objective.side == side]
    zones = [zone for zone in game.get("covered").items() if zone.get("side").value == side]
    known = _only(game, ("fights", "stages"))
    known.update(
        score=_only(game.get("score"), [side]),
        handicap=_only(game.get("handicap"), [side]) if game.child("handicap") else None,
        objectives=_only(game.get("objectives"), own),
        covered=Node([zone.clone() for zone in zones]),
    )
    return known


def _add_unknown_enemies(
    tree: Node, scenario: Scenario, side: str, sightings: Mapping[str, Any] | None
) -> None:
    enemy = next((other for other in scenario.sides if other != side), None)
    named = named_by(scenario, side)
    flights: dict[str, Any] = {id: {"side": enemy} for id in named & scenario.flights.keys()}
    for id, seen in scenario.tree.get("sightings").entries().items():
        if scenario.sightings[id].side != side:
            outdated = ("known_as",) if sightings is None else ("known_as", "in_sight")
            flights[id] = {key: one for key, one in seen.plain().items() if key not in outdated}
    flights |= sightings or {}
    for id, seen in flights.items():
        if "aircraft" in seen:  # A flight that is known by its id alone keeps its name secret.
            flights[id] = seen | _only(scenario.flights[id].node, _NAMES).plain()
    held = {id for section in ("airfields", "sites", "flights") for id in tree.get(section).value}
    tree.update(sightings={id: flights[id] for id in sorted(flights.keys() - held)})
    unlocated = {*named, *(scenario.view.unlocated if scenario.view else ())}
    view = {"side": side, "enemy": enemy, "unlocated": sorted(unlocated - held - flights.keys())}
    tree.update(view={key: value for key, value in view.items() if value})


def _renumber(tree: Node, numbering: Numbering) -> None:
    if all(id == known for id, known in numbering.items()):
        return
    rename(tree, loading.SHAPE, numbering)
    sightings = tree.get("sightings")
    for id, seen in sightings.entries().items():
        for name in filter(None, map(seen.child, _NAMES)):  # A copy's name ends with its number.
            old, new = (one.rpartition("-")[2] for one in (id, numbering[id]))
            if name.value.endswith(f" {old}"):
                name.value = name.value.removesuffix(old) + new
    sightings.value = dict(sorted((numbering[id], one) for id, one in sightings.entries().items()))
    kinds = tree.get("weather_kinds").entries().values()
    for modifier in [one for listing in (tree.get("modifiers"), *kinds) for one in listing.items()]:
        flights = modifier.get("when", "flight").items()
        flights.sort(key=lambda flight: flight.value)  # Their order would tell of their true ids.


def _add_house_rules(tree: Node, whole: Node) -> None:
    """They are common knowledge, except for the ids of flights that the side has not met."""
    ids = tree.get("flights").entries().keys() | tree.get("sightings").entries().keys()

    def known(listing: Node, numbered: bool) -> Node:
        kept: list[Node] = []
        for number, modifier in enumerate(listing.clone().items(), 1):
            if flights := modifier.get("when", "flight").items():
                if not (met := [one for one in flights if one.value in ids]):
                    continue
                modifier.get("when").update(flight=Node(met))
            if numbered and len(kept) + 1 != number and not modifier.child("name"):
                modifier.update(name=f"modifier {number}")  # as the events call it
            kept.append(modifier)
        return listing.holding(kept)

    kinds = whole.get("weather_kinds").entries()
    tree.update(
        modifiers=known(whole.get("modifiers"), True),
        weather_kinds=Node({kind: known(node, False) for kind, node in kinds.items()}),
    )


def _forget_places(node: Node, order_files: Collection[str]) -> None:
    """A line number in the scenario would tell how much is written above it."""
    if node.file not in order_files:
        node.file, node.line, node.path = None, None, ""
    for _, child in node.children():
        _forget_places(child, order_files)
