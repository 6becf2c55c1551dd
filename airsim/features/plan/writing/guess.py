"""A whole scenario from one side's view, with a guess at the enemy's forces."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from airsim.reading.nodes import Node
from airsim.rules.board import Hex
from airsim.scenario import loading
from airsim.scenario.model import Scenario


@dataclass(frozen=True)
class Guess:
    scenario: Scenario  # in which the enemy's flights have no orders yet
    sighted: list[str]
    supposed: list[str]  # the copies of the side's own flights


def guess_from(view: Scenario) -> Guess:
    """The enemy has what was sighted, and as many flights of each role as the side itself."""
    assert view.view is not None
    side, enemy, tree = view.view.side, view.view.enemy, view.tree.clone()
    taken = {*view.flights, *view.sites, *view.view.unlocated}
    spare_ids = (id for n in itertools.count(1) if (id := f"guess{n}") not in taken)
    for section in ("airfields", "flights"):
        tree.value.setdefault(section, Node({}))
    known = {
        id: one for id, one in view.sites.items() if (one.side, one.kind) == (enemy, "airfield")
    }
    airfields = {id: site.hex for id, site in known.items() if site.damage < site.strength}
    if not known:
        id, hex = next(spare_ids), _opposite(view, side)
        airfields[id] = hex
        entry = {"side": enemy, "hex": view.names.written(hex), "hidden": True}
        tree.get("airfields").update(**{id: entry})
    if not airfields:
        return Guess(view, [], [])

    entries, roles = {}, Counter[str]()
    for id, seen in view.sightings.items():
        plan = view.flights[id]
        if seen.aircraft is not None:
            roles[plan.card.role] += 1
        if seen.aircraft is not None and plan.strength:
            home = (
                next(iter(airfields)) if seen.hex is None else _nearest(view, airfields, seen.hex)
            )
            entries[id] = {"aircraft": seen.aircraft, "strength": plan.strength, "airfield": home}
    sighted = list(entries)
    # A flight that is known by its id alone is one of the copies, so that orders against it work.
    ids = itertools.chain((id for id, s in view.sightings.items() if not s.aircraft), spare_ids)
    for card, home in zip(_unmatched(view, side, roles), itertools.cycle(airfields)):
        entries[next(ids)] = {"aircraft": card, "airfield": home}
    for id, flight in entries.items():
        tree.get("flights").value[id] = Node({})
        tree.get("flights", id).update(**flight)
    return Guess(loading.rebuild(tree), sighted, list(entries)[len(sighted) :])


def _unmatched(view: Scenario, side: str, roles: Counter[str]) -> Iterator[str]:
    """The cards of the side's flights for which no enemy of the same role has been sighted."""
    for plan in view.flights.values():
        if plan.side == side:
            roles[plan.card.role] -= 1
            if roles[plan.card.role] < 0:
                yield plan.card.name


def _nearest(view: Scenario, airfields: dict[str, Hex], hex: Hex) -> str:
    return min(airfields, key=lambda id: view.board.distance(airfields[id], hex))


def _opposite(view: Scenario, side: str) -> Hex:
    """Across the middle of the map from the side's first airfield."""
    board = view.board
    home = next(
        one.hex for one in view.sites.values() if (one.side, one.kind) == (side, "airfield")
    )
    column, row = board.positions[home]
    mirrored = board.columns + 1 - column, board.rows + 1 - row
    open_hexes = (hex for hex in board.positions if board.connected(home, hex))
    return min(open_hexes, key=lambda hex: math.dist(board.positions[hex], mirrored))
