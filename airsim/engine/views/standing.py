"""Where a side's pieces stand, going by the events that it has been told."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from airsim.engine.phase.score import tidy_sum
from airsim.rules.board import Hex
from airsim.rules.events import Event, Place
from airsim.scenario.model import Scenario


@dataclass(frozen=True)
class OwnFlight:
    """One of a side's own flights."""

    aircraft: str
    strength: int
    hex: Place
    airfield: str
    status: str  # ground, air, fight or destroyed
    order: Mapping[str, Any] | None  # the `type` and terms of the one that it is flying
    homebound: bool
    turns_left: int  # of endurance, with the coming one; 0 on the ground
    ready: int  # the first turn in which it could take off again
    # All that it has still to fly, as an orders file has them. Only a live game's view has any.
    orders: Sequence[Mapping[str, Any]] = ()


@dataclass(frozen=True)
class Sighting:
    """An enemy flight as it was last seen. A saved game may not know where or when that was."""

    aircraft: str
    strength: int | None
    hex: Place | None
    turn: int | None


@dataclass(frozen=True)
class KnownSite:
    """A site or an airfield of either side."""

    side: str
    kind: str  # airfield, flak or target
    hex: Place
    strength: int


class Standing:
    def __init__(self, scenario: Scenario, side: str) -> None:
        self._scenario, self._side, self._followed = scenario, side, 0
        self._score = 0.0 if scenario.game is None else scenario.game.score.get(side, 0.0)
        self._site_strength = {id: one.strength - one.damage for id, one in scenario.sites.items()}
        # The fields of each `OwnFlight`, with its last turn aloft in place of the turns left.
        self._flights: dict[str, dict[str, Any]] = {
            id: {
                "aircraft": plan.card.name, "strength": plan.strength,
                "hex": self._place(scenario.sites[plan.airfield].hex), "airfield": plan.airfield,
                "status": "ground" if plan.strength else "destroyed", "order": None,
                "homebound": False, "last_turn": 0,
                "ready": (plan.state and plan.state.ready) or scenario.first_turn,
            }
            for id, plan in scenario.flights.items()
            if plan.side == side and not plan.is_unknown_enemy
        }  # fmt: skip

    def copy(self) -> "Standing":
        other = copy.copy(self)
        other._site_strength = dict(self._site_strength)
        other._flights = {id: dict(flight) for id, flight in self._flights.items()}
        return other

    def follow(self, told: Sequence[Event]) -> None:
        """Take in those of the side's events that are new since the last call."""
        for event in told[self._followed :]:
            self._score += self._points_of(event)
            if event["type"] in ("bombed", "site_changed") and event["strength"] is not None:
                self._site_strength[event["site"]] = event["strength"]
            for parked in self._flights.values() if event["type"] == "site_changed" else ():
                if parked["airfield"] == event["site"] and parked["status"] == "ground":
                    parked["hex"] = event["hex"]
            if (flight := self._flights.get(event.get("flight") or "")) is not None:
                flight |= _changes(event, flight["status"])
        self._followed = len(told)

    @property
    def score(self) -> float:
        return float(tidy_sum(self._score))

    def own_flights(self, turn: int) -> dict[str, OwnFlight]:
        flights = {}
        for id, fields in self._flights.items():
            own = dict(fields)
            own["hex"], own["order"] = list(own["hex"]), copy.deepcopy(own["order"])
            turns_left = max(0, own.pop("last_turn") - turn + 1)
            flights[id] = OwnFlight(**own, turns_left=turns_left)
        return flights

    def last_seen(self, sightings: Mapping[str, Mapping[str, Any]]) -> dict[str, Sighting]:
        """`sightings` are those of this phase, as a scenario would hold them."""
        scenario = self._scenario
        earlier = {
            id: Sighting(
                one.aircraft,
                one.strength,
                None if one.hex is None else self._place(one.hex),
                one.turn,
            )
            for id, one in scenario.sightings.items()
            if one.side != self._side and one.aircraft is not None
        }
        return earlier | {
            id: Sighting(
                one["aircraft"],
                one["strength"],
                self._place(scenario.names.parse(one["hex"])),
                one["turn"],
            )
            for id, one in sightings.items()
        }

    def known_sites(self, known: Collection[str], hexes: Mapping[str, Hex]) -> dict[str, KnownSite]:
        return {
            id: KnownSite(site.side, site.kind, self._place(hexes[id]), self._site_strength[id])
            for id, site in self._scenario.sites.items()
            if id in known
        }

    def _points_of(self, event: Event) -> float:
        """Those that the event brings to this side."""
        if event["type"] == "loss":
            is_ours = self._scenario.flights[event["flight"]].side != self._side
        elif event["type"] == "site_destroyed":
            is_ours = self._scenario.sites[event["site"]].side != self._side
        elif event["type"] == "handicap":
            is_ours = event["side"] == self._side
        else:
            is_ours = True  # It is told only of its own orders and objectives.
        return float(event.get("points", 0)) if is_ours else 0.0

    def _place(self, hex: Hex) -> Place:
        return list(self._scenario.board.positions[hex])


def _changes(event: Event, status: str) -> dict[str, Any]:
    """What an event changes in the flight that it is about."""
    down = {"order": None, "homebound": False, "last_turn": 0}
    match event["type"]:
        case "take_off":
            return {"status": "air", "hex": event["hex"], "last_turn": event["last_turn"]}
        case "order_begun":
            return {"order": {"type": event["order_type"], **event["terms"]}, "homebound": False}
        case "move":
            return {"hex": event["path"][-1]}
        case "pulled_back":
            return {"hex": event["hex"]}
        case "fight_joined":
            return {"status": "fight"}
        case "fight_left" if event["fate"] != "destroyed":
            return {"status": "air"}
        case "loss" | "strength_changed":
            alive = {"status": "ground" if status == "destroyed" else status}
            gone = alive if event["strength"] else down | {"status": "destroyed"}
            return {"strength": event["strength"]} | gone
        case "homebound":
            return {"order": None, "homebound": True}
        case "new_home":
            return {"airfield": event["airfield"]}
        case "landed":
            return down | {"status": "ground", "hex": event["hex"], "ready": event["ready"]}
    return {}
