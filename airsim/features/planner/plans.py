"""A side's plan, a mix of plans, and laying a plan over a scenario."""

import json
from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from typing import Any

from airsim.base.errors import Problem
from airsim.orders.planning_context import Keys
from airsim.reading.fields import ORDER
from airsim.reading.nodes import from_python, refuse
from airsim.reading.normalize import Normalizer
from airsim.reading.shapes import Listed
from airsim.scenario import loading
from airsim.scenario.model import Scenario, Uncertain
from airsim.scenario.new_orders import read_plain_orders
from airsim.scenario.plans import FlightPlan

_FLIGHTS_REMEMBERED = 4096


@dataclass(frozen=True)
class Plan:
    """One side's orders: each flight's id, with its list of orders in JSON."""

    texts: tuple[tuple[str, str], ...]

    @staticmethod
    def of(orders: Mapping[str, Sequence[Keys]]) -> "Plan":
        return Plan(tuple((id, json.dumps(orders[id])) for id in sorted(orders)))

    @staticmethod
    def written(scenario: Scenario, side: str) -> "Plan":
        own = own_flights(scenario, side).values()
        return Plan.of({one.id: one.node.get("orders").plain() or [] for one in own})

    def orders(self) -> dict[str, list[Keys]]:
        return {id: json.loads(text) for id, text in self.texts}

    def changed(self, orders: Mapping[str, Sequence[Keys]]) -> "Plan":
        return Plan(tuple((dict(self.texts) | dict(Plan.of(orders).texts)).items()))


Mix = Mapping[Plan, float]  # each with its share


AS_WRITTEN: Mix = {Plan(()): 1.0}


def plan_at(mix: Mix, fraction: float) -> Plan:
    """The plan of the mix that a number from 0 to 1 picks."""
    return list(mix)[min(bisect(list(accumulate(mix.values())), fraction), len(mix) - 1)]


def own_flights(scenario: Scenario, side: str) -> dict[str, FlightPlan]:
    flights = scenario.flights.items()
    return {id: one for id, one in flights if one.side == side and not one.is_unknown_enemy}


def with_orders(scenario: Scenario, side: str, orders: Mapping[str, Any]) -> Scenario:
    """The scenario with these orders. Unlike an orders file's, they may name what is secret."""
    tree = scenario.tree.clone()
    for id, own in orders.items():
        tree.get("flights", id).update(orders=own)
    tree.update(orders_from=sorted({*(tree.get("orders_from").plain() or ()), side}))
    return loading.rebuild(tree)


class OrderOverlay:
    """Lays orders over a scenario quickly, since loading a candidate costs more than playing it.

    It reads only the orders that are new. Its scenarios share the board with its cached routes, and
    keep the first scenario's tree and metrics, so they can be played but not stored.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.flight = lru_cache(_FLIGHTS_REMEMBERED)(self._read)

    def scenario(self, orders: Iterable[tuple[str, str]]) -> Scenario:
        """The scenario with these pairs of a flight's id and its orders in JSON."""
        flights, uncertain = dict(self._scenario.flights), dict(self._scenario.uncertain)
        for id, text in orders:
            flights[id], draws = self.flight(id, text)
            uncertain.pop(id, None)
            if draws is not None:
                uncertain[id] = draws
        return replace(self._scenario, flights=flights, uncertain=uncertain)

    def _read(self, id: str, text: str) -> tuple[FlightPlan, Uncertain | None]:
        problems: list[Problem] = []
        was, plain, read = self._scenario.flights[id], json.loads(text), self._scenario.read_flight
        if plain == (was.node.get("orders").plain() or []):
            return was, self._scenario.uncertain.get(id)
        if was.is_aloft:  # It keeps its own until it has taken the new ones.
            new = read_plain_orders(was, plain, read, problems)
            refuse(problems)
            return replace(was, new_missions=new), None
        orders = from_python(plain)
        Normalizer(problems).normalize(orders, Listed(ORDER))
        plan, draws = read(id, was.node.holding(was.node.entries() | {"orders": orders}), problems)
        refuse(problems)
        assert plan is not None
        return plan, draws
