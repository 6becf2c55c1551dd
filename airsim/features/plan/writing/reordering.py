"""A scenario with other orders for some of its flights."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from airsim.base.errors import Problem
from airsim.reading.fields import ORDER
from airsim.reading.nodes import from_python, refuse
from airsim.reading.shapes import Listed
from airsim.reading.tidy import Tidier
from airsim.scenario import loading
from airsim.scenario.model import Scenario, Uncertain
from airsim.scenario.plans import FlightPlan

_FLIGHTS_REMEMBERED = 4096


def with_orders(scenario: Scenario, side: str, orders: Mapping[str, Any]) -> Scenario:
    """As if from that side's orders file, but nothing is refused for what the side knows."""
    tree = scenario.tree.clone()
    for id, own in orders.items():
        tree.get("flights", id).update(orders=own)
    tree.update(orders_from=sorted({*(tree.get("orders_from").plain() or ()), side}))
    return loading.rebuild(tree)


class Reorderer:
    """For a search, where loading each candidate would cost more than playing it.

    It reads only the orders that are new. Its scenarios share the board, with the routes that it
    remembers, and keep the first one's tree and metrics, so they are for playing and not storing.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.flight = lru_cache(_FLIGHTS_REMEMBERED)(self._read)

    def scenario(self, orders: Iterable[tuple[str, str]]) -> Scenario:
        """From flights' ids, each with its orders in JSON."""
        flights, uncertain = dict(self._scenario.flights), dict(self._scenario.uncertain)
        for id, text in orders:
            flights[id], draws = self.flight(id, text)
            uncertain.pop(id, None)
            if draws is not None:
                uncertain[id] = draws
        return replace(self._scenario, flights=flights, uncertain=uncertain)

    def _read(self, id: str, text: str) -> tuple[FlightPlan, Uncertain | None]:
        problems: list[Problem] = []
        entry, orders = self._scenario.flights[id].node, from_python(json.loads(text))
        Tidier(problems).tidy(orders, Listed(ORDER))
        changed = entry.holding(entry.entries() | {"orders": orders})
        plan, draws = self._scenario.read_flight(id, changed, problems)
        refuse(problems)
        assert plan is not None
        return plan, draws
