"""Where everything is as the events go by, and which enemy flights a side has in sight."""

import copy
from collections.abc import Collection

from airsim.rules.board import Hex
from airsim.rules.events import Event
from airsim.rules.modifiers import total
from airsim.scenario.model import Scenario

STAYS_IN_THE_AIR = ("held", "slipped")


class Visibility:
    def __init__(
        self, scenario: Scenario, side: str, missed_weather: Collection[int], added: Collection[str]
    ) -> None:
        """The sites that are `added` in play are not there at first."""
        self._scenario, self._side, self._board = scenario, side, scenario.board
        self._modifiers = [
            one for one in scenario.house_rules.in_force(missed_weather) if one.add.get("sight")
        ]
        self.aloft: dict[str, Hex] = {}
        self.strength: dict[str, int] = {}
        self.sites = {id: site.hex for id, site in scenario.sites.items()}
        self.site_strength = {
            id: 0 if id in added else site.strength - site.damage
            for id, site in scenario.sites.items()
        }
        self._posts = {
            id: scenario.rules.sight if site.sight is None else site.sight
            for id, site in scenario.sites.items()
            if site.side == side
        }
        self._orders: dict[str, str] = {}
        self._flying: dict[str, tuple[int, int]] = {}  # the number and leg of each order
        self._quarries: dict[str, str | None] = {}
        self._fighting: set[str] = set()
        self.unfound: set[str] = set()  # in this turn

    def copy(self) -> "Visibility":
        other = copy.copy(self)
        for name in (
            "aloft",
            "strength",
            "sites",
            "site_strength",
            "_orders",
            "_flying",
            "_quarries",
            "_fighting",
            "unfound",
        ):
            setattr(other, name, getattr(self, name).copy())
        return other

    def follow(self, event: Event) -> None:
        """Any event but a move, whose steps each have an instant of their own."""
        kind, id = event["type"], event.get("flight", "")
        if kind in ("take_off", "pulled_back"):
            self.aloft[id] = self._board.at(*event["hex"])
        if kind in ("take_off", "loss", "strength_changed"):
            self.strength[id] = event["strength"]
        if kind == "order_begun":
            self._orders[id], self._quarries[id] = event["order_type"], event["quarry"]
            self._flying[id] = event["order"], event["leg"]
        elif kind in ("order_ended", "homebound", "take_off") and not self._is_later(event):
            self._quarries[id] = None
        elif kind == "fight_joined":
            self._fighting.add(id)
            self.unfound.discard(id)
        elif kind == "search" and not event["found"]:
            self.unfound.add(id)
        elif kind == "fight_left":
            self._fighting.discard(id)
        elif kind == "site_moved":
            self.sites[event["site"]] = self._board.at(*event["path"][-1])
        elif kind in ("bombed", "site_changed"):
            self.site_strength[event["site"]] = event["strength"]
        if kind == "site_changed":
            self.sites[event["site"]] = self._board.at(*event["hex"])
        if (
            kind in ("landed", "turned_back")
            or (kind in ("loss", "strength_changed") and not event["strength"])
            or (kind == "fight_left" and event["fate"] not in STAYS_IN_THE_AIR)
        ):
            self.aloft.pop(id, None)

    def _is_later(self, event: Event) -> bool:
        """Is it the recall of an order that the flight has not begun?"""
        is_recall = event.get("result") == "recalled"
        return is_recall and self._flying.get(event["flight"]) != (event["order"], event["leg"])

    def in_sight(self, turn: int) -> set[str]:
        flights, lengths = self._scenario.flights, self._board.lengths
        enemies: dict[Hex, list[str]] = {}
        observers = {
            (self.sites[id], radius) for id, radius in self._posts.items() if self.site_strength[id]
        }
        anyhow: set[str | None] = set(self._fighting)
        for id, hex in self.aloft.items():
            if flights[id].side == self._side:
                observers.add((hex, self._sight_of(id, hex, turn)))
                anyhow.add(self._quarries.get(id))
            elif id not in self.unfound:
                enemies.setdefault(hex, []).append(id)
        seen = {id for ids in enemies.values() for id in ids if id in anyhow}
        for centre, radius in observers:
            if 3 * radius * (radius + 1) < len(enemies):
                near = [centre + offset for offset in self._board.disc(radius)]
            else:
                near = [hex for hex in enemies if lengths[hex - centre] <= radius]
            seen.update(id for hex in near for id in enemies.get(hex, ()))
        return seen

    def _sight_of(self, id: str, hex: Hex, turn: int) -> int:
        scenario = self._scenario
        if not self._modifiers:
            return scenario.rules.sight
        traits = scenario.flights[id].idle.combatant.traits(self._orders.get(id, "none"))
        holding = [
            one
            for one in self._modifiers
            if one.holds_outside_fights(turn)
            and one.reaches(hex, scenario.ground.get(hex, ()))
            and one.suits(traits)
        ]
        return max(0, scenario.rules.sight + int(total(holding, "sight")))
