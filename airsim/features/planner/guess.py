"""A whole scenario from one side's view, with a guess at what the side does not know."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from airsim.engine.order_options import search_radius
from airsim.features.planner.recipes import BOMBERS
from airsim.features.planner.routes import SUPPOSED_RANGE, supposed_guns
from airsim.features.planner.tracks import Track, state_of, track_of
from airsim.reading.nodes import Node
from airsim.rules.board import Hex
from airsim.rules.cards import Card
from airsim.rules.events import Event
from airsim.scenario import loading
from airsim.scenario.model import Scenario

# Each game draws anew which of the supposed flights there are, so no plan is made for one enemy.
_LIKELY, _POSSIBLE = 0.85, 0.4
_FLIGHTS_OF_A_ROLE_FOR_A_SPARE = 2
_USUAL_CARDS = {"fighter": "LaGG-3", "bomber": "SB-2"}
_STRONG_GUN = {"firepower": 10, "accuracy": 3}
_POINTS_FOR_A_LOOK = 0.6  # for the chance of finding a site there
_ZONES_FOR_A_SCOUT = 3
_REACH_OF_A_SEARCH = 5  # hexes from what the enemy is known to have


@dataclass(frozen=True)
class Guess:
    scenario: Scenario  # in which the enemy's flights have no orders yet
    sighted: list[str]
    supposed: list[str]
    tracks: Mapping[str, Track]  # of those that were sighted in this phase


def zones_to_scout(view: Scenario, rng: random.Random) -> list[Hex]:
    """Where guns have fired, and then places among the enemy's known sites, drawn by lot."""
    assert view.view is not None
    board, side, radius = view.board, view.view.side, search_radius(view)
    scouts = [one for one in view.flights.values() if one.side == side and one.card.role == "scout"]
    known = [one.hex for one in view.sites.values() if one.side != side]
    own = [one.hex for one in view.sites.values() if one.side == side]
    if not (scouts and known):
        return []
    guns = [one for one in view.sites.values() if one.side != side and one.kind == "flak"]
    covered = {
        hex for one in guns if one.damage < one.strength for hex in board.area(one.hex, one.range)
    }
    # A hex is listed once for each site that it is near, so those between several are likelier.
    near = [
        hex
        for centre in known
        for hex in board.area(centre, _REACH_OF_A_SEARCH)
        if board.distance(hex, centre) < min(board.distance(hex, one) for one in own)
        if hex not in covered
    ]
    taken = [one.hex for one in view.objectives.values() if one.type == "recon" and one.hex]
    zones: list[Hex] = []
    for hex in [*supposed_guns(view), *rng.sample(near, min(len(near), 40))]:
        is_new = all(board.distance(hex, one) > radius + 1 for one in (*taken, *zones))
        if is_new and board.connected(view.sites[scouts[0].airfield].hex, hex):
            zones.append(hex)
    return zones[: _ZONES_FOR_A_SCOUT * len(scouts)]


def guess_from(view: Scenario, to_scout: Sequence[Hex] = (), told: Sequence[Event] = ()) -> Guess:
    """The enemy has what was sighted, and about as many flights of each role as the side itself."""
    assert view.view is not None
    if view.view.enemy is None:
        return Guess(view, [], [], {})
    side, enemy, tree, written = (
        view.view.side,
        view.view.enemy,
        view.tree.clone(),
        view.names.written,
    )
    taken = {*view.flights, *view.sites, *view.objectives, *view.view.unlocated}
    spare_ids = (id for n in itertools.count(1) if (id := f"guess{n}") not in taken)

    def add(section: str, id: str, entry: dict[str, Any]) -> None:
        tree.value.setdefault(section, Node({})).value[id] = Node({})
        tree.get(section, id).update(**entry)

    known = {
        id: one for id, one in view.sites.items() if (one.side, one.kind) == (enemy, "airfield")
    }
    airfields = {id: site.hex for id, site in known.items() if site.damage < site.strength}
    # If every known airfield is wrecked, only a flight in the air shows that there is another.
    if not known or (not airfields and any(one.in_sight for one in view.sightings.values())):
        id, hex = next(spare_ids), _opposite(view, side)
        airfields[id] = hex
        add("airfields", id, {"side": enemy, "hex": written(hex), "hidden": True})
    flights, roles, tracks = {}, Counter[str](), {}
    for id, seen in view.sightings.items() if airfields else ():
        plan = view.flights[id]
        if seen.aircraft is not None:
            roles[_role_of(plan.card)] += 1
        if seen.aircraft is not None and plan.strength:
            home = (
                next(iter(airfields)) if seen.hex is None else _nearest(view, airfields, seen.hex)
            )
            flights[id] = {"aircraft": seen.aircraft, "strength": plan.strength, "airfield": home}
            if track := track_of(view, told, id, home, airfields[home]):
                tracks[id], flights[id]["state"] = track, state_of(view, id, track)
            elif seen.in_sight and seen.hex is not None:
                flights[id]["state"] = {"hex": written(seen.hex)}
    sighted = list(flights)
    # A flight that is known by its id alone is a supposed one, so that orders against it work.
    ids = itertools.chain((id for id, s in view.sightings.items() if not s.aircraft), spare_ids)
    for (card, chance), home in zip(_unseen(view, side, roles), itertools.cycle(airfields)):
        flights[next(ids)] = {"aircraft": card, "airfield": home, "present": chance}
    for id, entry in flights.items():
        add("flights", id, entry)
    for hex in supposed_guns(view):
        gun = {"side": enemy, "kind": "flak", "hex": written(hex), "range": SUPPOSED_RANGE}
        # A gun that guards nothing is best flown round, so it is taken to be a strong one.
        near = (
            one
            for one in view.sites.values()
            if view.board.distance(one.hex, hex) <= SUPPOSED_RANGE
        )
        add("sites", next(spare_ids), gun | {"hidden": True} | ({} if any(near) else _STRONG_GUN))
    for id, goal in view.objectives.items():
        # The route of an enemy's column is secret, so it is taken to arrive if it survives.
        column = view.sites.get(goal.site or "")
        if goal.type == "arrive" and not (column and column.route):
            tree.get("objectives", id).update(type="survive")
    for hex in to_scout:
        look = {"side": side, "type": "recon", "hex": written(hex), "points": _POINTS_FOR_A_LOOK}
        add("objectives", next(spare_ids), look)
    return Guess(loading.rebuild(tree), sighted, list(flights)[len(sighted) :], tracks)


def _unseen(view: Scenario, side: str, sighted: Counter[str]) -> Iterator[tuple[str, float]]:
    """The card of each flight that the enemy may have besides, and how likely that is."""
    own = [plan.card for plan in view.flights.values() if plan.side == side]
    met = [view.flights[id].card for id, seen in view.sightings.items() if seen.aircraft]
    # A card that the scenario lists and the side does not fly is likely to be the enemy's.
    listed = [
        view.cards[name] for name in view.tree.get("aircraft").entries() if name in view.cards
    ]
    foreign = [*met, *(card for card in listed if card.name not in {one.name for one in own})]
    expected = {
        role: [_LIKELY] * count + [_POSSIBLE] * (count >= _FLIGHTS_OF_A_ROLE_FOR_A_SPARE)
        for role, count in Counter(map(_role_of, own)).items()
    }
    # A side that only defends must expect a raid, and one that only raids may meet a fighter.
    has_targets = any(one.side == side and one.points for one in view.sites.values())
    if has_targets and "bomber" not in {*expected, *sighted}:
        expected["bomber"] = [_LIKELY] * math.ceil(len(own) / 2)
    expected.setdefault("fighter", [_POSSIBLE])
    for role, chances in expected.items():
        theirs, ours = ([one for one in some if _role_of(one) == role] for some in (foreign, own))
        cards = theirs or ours
        names = dict.fromkeys(card.name for card in cards) or [_USUAL_CARDS[role]]
        yield from zip(itertools.cycle(names), chances[sighted[role] :], strict=False)


def _role_of(card: Card) -> str:
    """One side may bomb with attack aircraft where the other has bombers, so those count alike."""
    return "bomber" if card.role in BOMBERS else card.role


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
