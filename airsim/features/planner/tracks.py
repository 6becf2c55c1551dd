"""What a side can tell of the enemy's sorties, from the glimpses that it has had of them."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from airsim.engine.order_options import radius_within_limits
from airsim.engine.views.visibility import STAYS_IN_THE_AIR
from airsim.features.planner.plans import Plan
from airsim.features.planner.raids import ranked
from airsim.features.planner.recipes import BOMBERS
from airsim.orders.escort import Escort
from airsim.orders.patrol import Patrol
from airsim.orders.planning_context import Keys
from airsim.orders.strike import Strike
from airsim.rules.board import Hex
from airsim.rules.events import Event
from airsim.scenario.model import Scenario
from airsim.scenario.plans import SitePlan

_USUAL_RADIUS = 3  # of a patrol
_OFF_COURSE = 2  # hexes by which a bomber's way may be longer than the straight one
_ESCORT_IF_ALONGSIDE = 0.7  # Otherwise it patrols where the bombers happen to be.


@dataclass
class Track:
    """The last sortie in which an enemy flight was sighted."""

    took_off: int  # at the latest
    lands: int  # at the latest, at the end of that turn
    bombed: str | None = None  # the site
    has_bombed: bool = False  # in this sortie


def track_of(view: Scenario, told: Sequence[Event], id: str, home: SitePlan) -> Track | None:
    """None unless it has been sighted in this phase. `home` is the airfield that it may be from."""
    card, board, track = view.flights[id].card, view.board, None

    def turns_to(hex: Hex) -> int:
        return max(1, math.ceil(board.distance(home.hex, hex) / card.cruise))

    for event in (one for one in told if one.get("flight") == id):
        kind, turn = event["type"], event["turn"]
        if kind == "sighted" and (track is None or turn > track.lands + home.turnaround):
            took_off = max(1, turn + 1 - turns_to(board.at(*event["hex"])))
            track = Track(took_off, took_off + card.endurance - 1, track.bombed if track else None)
        elif track and kind == "bombed" and event["site"] in view.sites:
            track.bombed, track.has_bombed = event["site"], True
            track.lands = min(track.lands, turn + turns_to(view.sites[event["site"]].hex))
        elif track and kind == "fight_left" and event["fate"] not in STAYS_IN_THE_AIR:
            track.lands = turn
    return track


def state_of(view: Scenario, id: str, track: Track, home: SitePlan) -> dict[str, Any]:
    """In the words of a scenario. A bomber that has left for home is as good as there."""
    seen, now = view.sightings[id], view.first_turn
    if seen.hex is None or not (seen.in_sight or (now <= track.lands and not track.has_bombed)):
        return {"ready": max(now, track.lands + home.turnaround + 1)}
    flown = min(max(1, now - track.took_off), view.flights[id].card.endurance - 1)
    hex = view.names.written(seen.hex)
    return {"hex": hex, "turns_flown": max(1, flown), "loads": int(track.has_bombed)}


def as_seen(
    plan: Plan, view: Scenario, whole: Scenario, tracks: Mapping[str, Track], rng: random.Random
) -> Plan:
    """An enemy's plan, in which the flights that were sighted go on with what they seemed to do."""
    assert view.view is not None
    board, orders, changes = view.board, plan.orders(), dict[str, list[Keys]]()
    places = {id: hex for id in tracks if (hex := view.sightings[id].hex) is not None}
    bombers = [id for id in places if view.flights[id].card.role in BOMBERS]
    sites = [one for one in view.sites.values() if one.damage < one.strength]
    targets = [one for one in sites if one.side == view.view.side and not one.hidden]
    lot, are_escorts = rng.random() ** 2, rng.random() < _ESCORT_IF_ALONGSIDE
    for id, hex in places.items():
        home, turn = whole.sites[whole.flights[id].airfield].hex, view.sightings[id].turn
        if id in bombers:
            ahead = [one for one in targets if one.id == tracks[id].bombed] or [
                one
                for one in ranked(view, targets, [hex])
                if board.distance(home, hex) + board.distance(hex, one.hex)
                <= board.distance(home, one.hex) + _OFF_COURSE
            ]
            if ahead:
                site = ahead[int(lot * len(ahead))].id
                later = [one for one in orders[id] if one.get("site") != site]
                changes[id] = [{"type": Strike.keyword, "site": site, "repeat": True}, *later]
        elif view.flights[id].card.role == "fighter":
            charges = [
                one
                for one in bombers
                if view.sightings[one].turn == turn and board.distance(places[one], hex) <= 1
            ]
            if charges and are_escorts:
                changes[id] = [{"type": Escort.keyword, "flight": charges, "repeat": True}]
                continue
            near = [one.hex for one in sites if board.distance(one.hex, hex) <= _USUAL_RADIUS]
            post = min(near, key=lambda one: board.distance(one, hex), default=hex)
            radius = radius_within_limits(view, Patrol.keyword, _USUAL_RADIUS)
            keys = {"type": Patrol.keyword, "hex": view.names.written(post), "radius": radius}
            changes[id] = [keys | {"repeat": True}]
    return plan.changed(changes)
