"""What a side can tell of the enemy's sorties, from the glimpses that it has had of them."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from airsim.engine.order_options import radius_within_limits
from airsim.engine.views.visibility import STAYS_IN_THE_AIR
from airsim.features.planner.order_options import OrderOptions, edited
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

_USUAL_RADIUS = 3  # of a patrol
_USUAL_TURNAROUND = 1
_OFF_COURSE = 2  # hexes by which a bomber's way may be longer than the straight one
_CHANCE_OF_AN_ESCORT = 0.7  # for a fighter beside bombers. Otherwise it just patrols there.


@dataclass
class Track:
    """An enemy flight's last sighted sortie."""

    took_off: int  # at the latest
    lands: int  # at the latest, at the end of that turn
    turnaround: int
    last_target: str | None = None  # in any sortie
    has_bombed: bool = False  # in this one

    @property
    def ready(self) -> int:
        return self.lands + self.turnaround + 1


def track_of(
    view: Scenario, told: Sequence[Event], id: str, airfield: str, at: Hex
) -> Track | None:
    """None unless it has been sighted in this phase. The airfield may be a supposed one."""
    card, board, track = view.flights[id].card, view.board, None
    turnaround = view.sites[airfield].turnaround if airfield in view.sites else _USUAL_TURNAROUND

    def turns_to(hex: Hex) -> int:
        return max(1, math.ceil(board.distance(at, hex) / card.cruise))

    def sortie_through(hex: Hex, turn: int, last: Track | None) -> Track:
        took_off = max(1, turn + 1 - turns_to(hex))
        target = last.last_target if last else None
        return Track(took_off, took_off + card.endurance - 1, turnaround, target)

    for event in (one for one in told if one.get("flight") == id):
        kind, turn = event["type"], event["turn"]
        if kind == "sighted" and (track is None or turn >= track.ready):
            track = sortie_through(board.at(*event["hex"]), turn, track)
        elif track and kind == "bombed" and (site := view.sites.get(event["site"])):
            if track.has_bombed:  # It has been home sooner than it seemed able to.
                track = sortie_through(site.hex, turn, track)
            track.last_target, track.has_bombed = site.id, True
            track.lands = min(track.lands, turn + turns_to(site.hex))
        elif track and kind == "fight_left" and event["fate"] not in STAYS_IN_THE_AIR:
            track.lands = turn
    return track


def state_of(view: Scenario, id: str, track: Track) -> dict[str, Any]:
    """In the words of a scenario. A bomber that has left for home is as good as there."""
    seen, now = view.sightings[id], view.first_turn
    if seen.hex is None or not (seen.in_sight or (now <= track.lands and not track.has_bombed)):
        return {"ready": max(now, track.ready)}
    flown = min(max(1, now - track.took_off), view.flights[id].card.endurance - 1)
    hex = view.names.written(seen.hex)
    return {"hex": hex, "turns_flown": max(1, flown), "loads": int(track.has_bombed)}


def as_seen(
    plan: Plan, view: Scenario, enemy: OrderOptions, tracks: Mapping[str, Track], rng: random.Random
) -> Plan:
    """An enemy's plan, in which the flights that were sighted go on with what they seemed to do."""
    board, orders, changes = view.board, plan.orders(), dict[str, list[Keys]]()
    places = {id: hex for id in tracks if (hex := view.sightings[id].hex) is not None}
    bombers = [
        id for id in places if view.flights[id].card.role in BOMBERS or tracks[id].last_target
    ]
    # Squaring the lot makes the best targets the likeliest.
    lot, are_escorts = rng.random() ** 2, rng.random() < _CHANCE_OF_AN_ESCORT
    for id, hex in places.items():
        standing = (one for one in view.sites.values() if one.damage < one.strength)
        sites = [one for one in standing if board.connected(hex, one.hex)]
        if id in bombers:
            home = enemy.view.sites[enemy.view.flights[id].airfield].hex
            targets = [one for one in sites if one.side != enemy.side and not one.hidden]
            ahead = [one for one in targets if one.id == tracks[id].last_target] or [
                one
                for one in ranked(view, targets, [hex])
                if board.distance(home, hex) + board.distance(hex, one.hex)
                <= board.distance(home, one.hex) + _OFF_COURSE
            ]
            if ahead:
                site = ahead[int(lot * len(ahead))].id
                strike: Keys = {"type": Strike.keyword, "site": site, "repeat": True}
                changes[id] = [strike, *(one for one in orders[id] if one.get("site") != site)]
            if tracks[id].has_bombed and (start := tracks[id].ready) > view.first_turn:
                later = changes.get(id, orders[id]) if start <= view.turns else []
                changes[id] = [edited(one, {"start": start, "arrive": None}) for one in later]
        elif view.flights[id].card.role == "fighter":
            turn = view.sightings[id].turn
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
    return plan.changed({id: own for id, own in changes.items() if enemy.read_all(id, own)})
