"""The orders that a side might give. Each kind of order proposes its own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from airsim.base.errors import Problem
from airsim.engine.phase.phase import begin_rehearsal
from airsim.engine.phase.sky import Sky
from airsim.orders import ORDERS
from airsim.orders.planning_context import Keys, Objective, PlanningContext
from airsim.rules.board import Hex
from airsim.scenario import consistency
from airsim.scenario.model import Scenario
from airsim.scenario.new_orders import read_plain_orders
from airsim.scenario.orderlimits import breaches

_SEARCH_RADIUS = 2  # of the recons that between them cover the board


def planning_context(
    view: Scenario,
    sky: Sky,
    flight: str,
    traffic: Sequence[tuple[Hex, int]] = (),
    to_search: Sequence[tuple[Hex, int]] = (),
) -> PlanningContext:
    """For a flight in a scenario that holds only what its side knows."""
    side, ids = view.flights[flight].side, defaultdict[tuple[str, str], list[str]](list)
    for id, plan in view.flights.items():
        ids["flight", "own" if plan.side == side else "enemy"].append(id)
    for id, site in view.sites.items():
        kind = "airfield" if site.kind == "airfield" else "site"
        ids[kind, "own" if site.side == side else "enemy"].append(id)
    objectives = [
        Objective(one.type, one.hex, one.turns, one.first)
        for one in view.objectives.values()
        if one.hex is not None and one.side == side
    ]
    hexes = [
        *(one.hex for one in view.objectives.values()),
        *(one.hex for one in view.sites.values()),
        *(leg.order.terms().get("hex") for one in view.flights.values() for leg in one.legs()),
    ]
    places = [hex for hex in dict.fromkeys(hexes) if hex is not None]
    turns = range(view.first_turn, view.turns + 1)
    return PlanningContext(
        sky.flights[flight], sky, view.names, turns, objectives, places, traffic, ids, to_search
    )


def radius_within_limits(view: Scenario, order_type: str, radius: int) -> int:
    return (
        radius if view.limits is None else min(radius, view.limits.radius.get(order_type, radius))
    )


def search_radius(view: Scenario) -> int:
    return radius_within_limits(view, "recon", _SEARCH_RADIUS)


class OrderOptions:
    """For a side between two turns. `view` is its position, as it knows it."""

    def __init__(self, view: Scenario) -> None:
        self._view, self._sky = view, begin_rehearsal(view).sky
        in_sight = [one.hex for one in view.sightings.values() if one.in_sight]
        self._traffic = [(hex, view.first_turn) for hex in in_sight if hex is not None]
        radius = search_radius(view)
        self._to_search = [(hex, radius) for hex in _spread_over(view, radius)]

    def candidates(self, flight: str) -> list[Keys]:
        if self._view.why_cannot_fly(flight):
            return []
        context = planning_context(self._view, self._sky, flight, self._traffic, self._to_search)
        found: list[Keys] = []
        for keyword, kind in ORDERS.items():
            for proposed in kind.proposals(context):
                keys: Keys = {"type": keyword} | {
                    k: v for k, v in proposed.items() if v is not None
                }
                if keys.get("arrive", self._view.turns) <= self._view.first_turn:
                    keys.pop("arrive", None)
                if keys not in found and self._can_fly(flight, keys):
                    found.append(keys)
        return found

    def _can_fly(self, flight: str, keys: Keys) -> bool:
        """Would it be accepted, and can the flight get there with the endurance that it has?"""
        view, sky, problems = self._view, self._sky, list[Problem]()
        me = sky.flights[flight]
        sorties = read_plain_orders(me.plan, [keys], view.read_flight, problems)
        plan = replace(me.plan, missions=sorties, new_missions=None)
        sites = {id: site.plan for id, site in sky.sites.items()}
        if problems or any(consistency.order_faults(plan, sites, view.board)):
            return False
        order = sorties[0].order
        if any(breaches(view, plan)) or order.void(me, sky):
            return False
        last_turn = me.last_turn_aloft(me.took_off if me.in_air else sky.turn)
        turns = sky.turns_to_fly(me, me.hex, order.way_out(me, sky, me.hex, ()), sky.turn)
        return sky.turn + turns - 1 <= min(last_turn, view.turns)


def _spread_over(view: Scenario, radius: int) -> list[Hex]:
    """Hexes that can be flown to, such that nearly every hex is within the radius of one."""
    board, covered, centres = view.board, set[Hex](), []
    home = next(site.hex for site in view.sites.values() if site.kind == "airfield")
    for hex in board.positions:
        if hex not in covered:
            near = [one for one in board.area(hex, radius) if board.connected(home, one)]
            if near:
                centres.append(max(near, key=lambda one: len({*board.area(one, radius)} - covered)))
                covered.update(board.area(centres[-1], radius))
    return centres
