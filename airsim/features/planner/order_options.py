"""The orders that one side might give, asked of each kind of order and checked as a file's are."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from airsim.base.errors import InputError
from airsim.engine.checking.rehearsal import rehearse
from airsim.engine.order_options import planning_context, search_radius
from airsim.engine.phase.phase import begin_rehearsal
from airsim.features.planner.plans import Mix, OrderOverlay, own_flights
from airsim.orders import ORDERS
from airsim.orders.base import Order
from airsim.orders.planning_context import Keys, PlanningContext
from airsim.reading.normalize import RANDOM
from airsim.rules.board import Hex
from airsim.scenario import consistency
from airsim.scenario.formats.orders import FOR_THE_ORGANISER
from airsim.scenario.model import Scenario
from airsim.scenario.orderlimits import breaches
from airsim.scenario.plans import FlightPlan, SitePlan

Traffic = Sequence[tuple[Hex, int]]

_REHEARSALS = 8  # of an enemy whose orders hold random values


class Proposal(NamedTuple):
    keys: Keys
    order: Order


def has_scenario_only_keys(orders: Any) -> bool:
    """Do the orders hold, at any depth, a key that only a scenario may set?"""
    if isinstance(orders, dict):
        return any(
            key in FOR_THE_ORGANISER or has_scenario_only_keys(one) for key, one in orders.items()
        )
    return isinstance(orders, list) and any(map(has_scenario_only_keys, orders))


def able_flights(scenario: Scenario, side: str) -> list[str]:
    """The side's flights that are in the air, or could be."""
    return [id for id in own_flights(scenario, side) if not scenario.why_cannot_fly(id)]


def free_flights(scenario: Scenario, side: str) -> list[str]:
    """The side's flights that are on the ground, and could leave it."""
    return [id for id in able_flights(scenario, side) if not scenario.flights[id].is_aloft]


def edited(keys: Keys, changes: Keys) -> Keys:
    """An order's keys with changes. None removes a key, and a dict is merged into the old one."""
    result = dict(keys)
    for key, value in changes.items():
        old = keys.get(key)
        nested = isinstance(value, dict) and isinstance(old, dict) and RANDOM not in old
        result[key] = edited(keys[key], value) or None if nested else value
    return {key: value for key, value in result.items() if value is not None}


def traffic_of(scenario: Scenario, side: str, enemy: Mix) -> Traffic:
    """Where the enemy flies with nobody firing: the middle and end of each turn's move."""
    found, overlay = set(), OrderOverlay(scenario)
    for plan in enemy:
        ordered = overlay.scenario(plan.texts)
        for run in range(_REHEARSALS if ordered.has_draws else 1):
            for move in rehearse(ordered, run):
                if move["type"] == "move" and scenario.flights[move["flight"]].side != side:
                    for place in move["path"][len(move["path"]) // 2], move["path"][-1]:
                        found.add((scenario.board.at(*place), move["turn"]))
    secret = {one.hex for one in scenario.sites.values() if one.side != side and not one.known}
    return sorted(spot for spot in found if spot[0] not in secret)


class OrderOptions:
    """The orders open to a side. It holds only the side's view, so it cannot name a secret."""

    def __init__(self, view: Scenario, to_scout: Sequence[Hex] = ()) -> None:
        """Around the hexes `to_scout` it may look for hidden sites."""
        assert view.view is not None
        self.view, self.side, self.to_scout = view, view.view.side, to_scout
        self._overlay, self.sky = OrderOverlay(view), begin_rehearsal(view).sky
        self.turns = range(view.first_turn, view.turns + 1)
        self._traffic: Traffic = ()
        self._proposed: dict[str, dict[str, list[Keys]]] = {}
        self._protecting: dict[str, list[Proposal]] = {}

    def expect(self, traffic: Traffic) -> None:
        self._traffic, self._proposed = traffic, {}

    def proposed(self, id: str) -> dict[str, list[Keys]]:
        """The orders that each kind proposes. They are unchecked, since most are never drawn."""
        if id not in self._proposed:
            context = self.planning_context(id)
            self._proposed[id] = {
                keyword: [edited({"type": keyword}, keys) for keys in kind.proposals(context)]
                for keyword, kind in ORDERS.items()
            }
        return self._proposed[id]

    def protecting(self, id: str) -> list[Proposal]:
        """The orders with which the flight would guard another."""
        if id not in self._protecting:
            kinds = self.proposed(id).items()
            guarding = [own for kind, own in kinds if ORDERS[kind].charges is not Order.charges]
            found = [self.flyable(id, keys) for own in guarding for keys in own]
            self._protecting[id] = [one for one in found if one is not None]
        return self._protecting[id]

    def flyable(self, id: str, keys: Keys) -> Proposal | None:
        """The order, if the flight may be given it and can get there."""
        order, me = self.read(id, keys), self.sky.flights[id]
        if order is None or has_scenario_only_keys(keys) or order.void(me, self.sky):
            return None
        # A modifier or the weather can change its reach from turn to turn, so this is only a sieve.
        if order.turns_out(me, self.sky) > min(me.plan.card.endurance, len(self.turns)):
            return None
        return Proposal(keys, order)

    def adjusted(self, id: str, keys: Keys) -> Iterator[tuple[str, Keys]]:
        """The order with one small change, and the key that is changed."""
        order = self.read(id, keys)
        if order is None or RANDOM in keys:
            return
        # An order that earns points of its own must be the task that the organiser priced.
        harmless = {*order.sortie_keys, "via", "doctrine"} - {"repeat"}
        for changes in order.adjustments(self.planning_context(id)):
            if not has_scenario_only_keys(keys) or changes.keys() <= harmless:
                yield next(iter(changes)), edited(keys, changes)

    def read(self, id: str, keys: Keys) -> Order | None:
        """The order, or None if an orders file would refuse it. Random values take their first."""
        plan = self.read_all(id, [keys])
        return None if plan is None else plan.missions[0].order

    def read_all(self, id: str, orders: list[Keys]) -> FlightPlan | None:
        """The flight with all these orders, unless an orders file would refuse them."""
        try:
            plan, _ = self._overlay.flight(id, json.dumps(orders))
        except InputError:
            return None
        if plan.new_missions is not None:
            plan = replace(plan, missions=plan.new_missions, new_missions=None)
        faults = consistency.order_faults(plan, self._sites, self.view.board)
        return None if any(faults) or any(breaches(self.view, plan)) else plan

    @cached_property
    def _sites(self) -> dict[str, SitePlan]:
        return {id: self.sky.sites[id].plan for id in (*self.view.sites, *self.unlocated)}

    @property
    def unlocated(self) -> Sequence[str]:
        """Sites that the scenario's own orders name, though the side has yet to find them."""
        return self.view.view.unlocated if self.view.view else ()

    def planning_context(self, id: str) -> PlanningContext:
        zones = [(hex, search_radius(self.view)) for hex in self.to_scout]
        return planning_context(self.view, self.sky, id, self._traffic, zones)
