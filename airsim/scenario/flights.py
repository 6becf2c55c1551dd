"""The `flights` section: copies by `count`, orders, and values drawn at random."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from airsim.base import maxima
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.orders.base import Order
from airsim.reading.fields import ORDER, Scope, takes_groups
from airsim.reading.nodes import Key, Node, refuse
from airsim.reading.normalize import RANDOM, is_random, validate
from airsim.reading.shapes import record_at
from airsim.reading.values import read_id
from airsim.rules.cards import Card
from airsim.rules.combat.fight import Combatant, CombatRules
from airsim.scenario.aircraft import CardLibrary, doctrine_of
from airsim.scenario.model import Draw, Uncertain
from airsim.scenario.plans import FlightPlan, Mission
from airsim.scenario.spec import FlightSpec


def check_flight_count(flights: Node, count: int) -> None:
    if count > maxima.FLIGHTS:
        message = tr("this is over the limit of {limit:,} flights", limit=maxima.FLIGHTS)
        raise InputError(flights.problem(message))


def expand_counts(flights: Node, problems: list[Problem]) -> dict[str, list[str]]:
    """Replace each flight that has a count by its copies. Returns the ids of each group."""
    counts = {id: flight.get("count").value for id, flight in flights.entries().items()}
    counts = {id: count for id, count in counts.items() if isinstance(count, int) and count > 1}
    check_flight_count(flights, len(flights.entries()) + sum(counts.values()) - len(counts))
    groups = {id: [f"{id}-{n}" for n in range(1, count + 1)] for id, count in counts.items()}
    if sum(count * flights.get(id).size() for id, count in counts.items()) > maxima.VALUES:
        message = tr("the copies are over the limit of {limit:,} values", limit=maxima.VALUES)
        raise InputError(flights.problem(message))
    for id, members in groups.items():
        original = flights.value.pop(id)
        count = original.value.pop("count")
        for number, member in enumerate(members, 1):
            if member in flights.value:
                message = tr("this makes {id!r}, and that id is taken", id=member)
                problems.append(count.problem(message))
                continue
            flights.value[member] = copy = original.clone()
            if (name := copy.child("name")) is not None and isinstance(name.value, str):
                name.value = f"{name.value} {number}"
            if (name := copy.child("russian")) is not None and isinstance(name.value, str):
                name.value = f"{name.value} № {number}"
    return groups


def name_copies(node: Node, groups: dict[str, list[str]], listing: bool = False) -> None:
    """Where an order names a group, name its flights, since the stored scenario has no groups."""
    if not groups:
        return
    if is_random(node):
        for option in node.get(RANDOM).items():
            name_copies(option, groups, listing)
    elif listing:
        ids = [read_id(item.value) for item in node.items() or [node]]
        if any(id in groups for id in ids):
            node.value = [node.holding(member) for id in ids for member in groups.get(id, [id])]
    else:
        shape = record_at(node, ORDER)
        keys = {} if shape is None else shape.keys
        for key, child in node.children():
            name_copies(child, groups, takes_groups(keys.get(str(key))))


@dataclass(frozen=True)
class FlightReader:
    node: Node
    scope: Scope
    library: CardLibrary
    options: CombatRules

    def read(self, problems: list[Problem]) -> tuple[FlightPlan | None, Uncertain | None]:
        """The flight's plan and, if its orders have random values, the means to draw them."""
        found = self._draws(self.node.get("orders"), ("orders",), problems)
        draws = tuple(sorted(found, key=lambda draw: draw.path))
        spec = validate(FlightSpec, self.node, problems, self.scope)
        name = self.node.get("aircraft")
        card = self.library.find(name.value, name) if isinstance(name.value, str) else None
        if len(self.node.get("orders").items()) > maxima.ORDERS:
            message = tr("this is over the limit of {limit} orders", limit=maxima.ORDERS)
            problems.append(self.node.problem(message))
            return None, None
        # Try every option once, and then each draw's last option with the others at their first.
        # That finds every fault except one that needs a particular pair of options.
        lasts = [len(draw.options) - 1 for draw in draws]
        trials = [tuple(min(n, last) for last in lasts) for n in range(max(lasts, default=0) + 1)]
        for place, last in enumerate(lasts):
            trials.append(tuple(last if other == place else 0 for other in range(len(draws))))
        chains = [self._chains(draws, picks, problems) for picks in dict.fromkeys(trials)]
        if spec is None or card is None or None in chains:
            return None, None
        least = 0 if spec.grounded or (spec.record is not None and spec.record.lost) else 1
        bare = FlightPlan(
            id=self.scope.flight,
            name=spec.name or self.scope.flight,
            side=self.scope.entries[self.scope.flight].side or "",
            card=card,
            airfield=spec.airfield,
            strength=self.library.strength_of(spec, card, self.node, least),
            grounded=spec.grounded,
            present=spec.present,
            missions=(),
            idle=self._mission(spec, card, [(Order.model_construct(), self.node)], -1, 0),
            state=spec.state,
            record=spec.record,
            node=self.node,
            russian=spec.russian,
        )

        def with_orders(orders: list[list[tuple[Order, Node]]] | None) -> FlightPlan:
            sorties = enumerate(orders or [])
            missions = tuple(self._mission(spec, card, legs, n, 0) for n, legs in sorties)
            return replace(bare, missions=missions)

        @lru_cache(512)
        def plan_for(picks: tuple[int, ...]) -> FlightPlan:
            faults: list[Problem] = []
            orders = self._chains(draws, picks, faults)
            refuse(faults)
            return with_orders(orders)

        samples = tuple(map(with_orders, chains))
        return samples[0], Uncertain(draws, plan_for, samples) if draws else None

    def _draws(self, node: Node, keys: tuple[Key, ...], problems: list[Problem]) -> Iterator[Draw]:
        if is_random(node):
            options = tuple(node.get(RANDOM).items())
            if any(next(self._draws(option, keys, problems), None) for option in options):
                problems.append(node.problem(tr("one random value cannot hold another")))
            elif options:
                path = ".".join(map(str, ("flights", self.scope.flight, *keys)))
                yield Draw(path, keys, options)
            return
        for key, child in node.children():
            yield from self._draws(child, (*keys, key), problems)

    def _chains(
        self, draws: tuple[Draw, ...], picks: tuple[int, ...], problems: list[Problem]
    ) -> list[list[tuple[Order, Node]]] | None:
        """For each sortie, its order and those chained to it; or None if one has a fault."""
        flight = drawn(self.node, draws, picks)
        chains, sound = [], True
        for first in flight.get("orders").items():
            legs: list[tuple[Order, Node]] = []
            node: Node | None = first
            while node is not None:
                shape = record_at(node, ORDER)
                order = shape and validate(shape.model, node, problems, self.scope)
                if isinstance(order, Order):
                    legs.append((order, node))
                else:
                    sound = False
                if node is not first and shape is not None:
                    message = tr(
                        "this is about the whole sortie; move it to the sortie's first order"
                    )
                    for key in getattr(shape.model, "sortie_keys", ()):
                        if key in node.entries():
                            problems.append(node.get(key).problem(message))
                node = node.child("then")
            chains.append(legs)
        return chains if sound else None

    def _mission(
        self, spec: FlightSpec, card: Card, legs: list[tuple[Order, Node]], number: int, leg: int
    ) -> Mission:
        order, node = legs[leg]
        doctrine = doctrine_of(order.stance, order.targets, spec.doctrine, order.doctrine)
        id = self.scope.flight
        side = self.scope.entries[id].side or ""
        combatant = Combatant(id, side, card, spec.pilots, doctrine, self.options)
        then = self._mission(spec, card, legs, number, leg + 1) if leg + 1 < len(legs) else None
        return Mission(order, combatant, node, number, leg, then)


def drawn(flight: Node, draws: tuple[Draw, ...], picks: tuple[int, ...]) -> Node:
    """The flight's entry with each random value replaced by the option picked."""
    picked = {draw.keys: draw.options[pick] for draw, pick in zip(draws, picks, strict=True)}

    def copy(node: Node, keys: tuple[Key, ...]) -> Node:
        if keys in picked or not node.children():
            return picked.get(keys, node).clone()
        children = {key: copy(child, (*keys, key)) for key, child in node.children()}
        if isinstance(node.value, list):
            return node.holding(list(children.values()))
        return node.holding({key: one for key, one in children.items() if one.value is not None})

    return copy(flight, ()) if draws else flight
