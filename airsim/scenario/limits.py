"""Reading the `limits` section: how far the orders that a side gives may go."""

from collections.abc import Mapping
from dataclasses import dataclass

from airsim.base.errors import Problem, suggestion
from airsim.base.language import tr
from airsim.orders import ORDERS
from airsim.reading.nodes import Node
from airsim.reading.normalize import validate
from airsim.rules import cards
from airsim.rules.cards import Card
from airsim.scenario.aircraft import CardLibrary
from airsim.scenario.spec import STANDARD, LimitsSpec, given

_STANDARD_WATCH = 3
_STANDARD_LOADS = 1


@dataclass(frozen=True)
class OrderLimits:
    """The limits on a side's orders. None stands for no limit."""

    # The standard rules without a number: which aircraft suit which order, and that a flight
    # cannot wait for an enemy that its side does not see.
    is_standard: bool
    radius: Mapping[str, int]  # by type of order
    watch: int | None
    loads: int | None
    orders: Mapping[str, tuple[str, ...]]  # by role, or by a card's name

    def listed_for(self, card: Card) -> tuple[str, ...] | None:
        """The types of order that the scenario lists for this aircraft, or else for its role."""
        return self.orders.get(card.name, self.orders.get(card.role))


def read_limits(root: Node, library: CardLibrary, problems: list[Problem]) -> OrderLimits | None:
    """Returns None if the scenario sets no limit at all."""
    node = root.get("limits")
    spec = validate(LimitsSpec, node, problems) if root.child("limits") else None
    if spec is None or given(spec) == {"preset": "none"}:
        return None
    with_radius = [name for name, kind in ORDERS.items() if "radius" in kind.model_fields]
    for name in spec.radius.keys() - with_radius:
        advice = suggestion(name, with_radius)
        message = tr("this type of order has no radius; {advice}", advice=advice)
        problems.append(node.get("radius", name).problem(message))
    orders = {}
    for name, types in spec.orders.items():
        if name in cards.ROLES:
            orders[name] = types
        elif (card := library.find(name, node.get("orders", name))) is not None:
            orders[card.name] = types
    is_standard = spec.preset == STANDARD
    radius = {name: kind.radius_limit for name, kind in ORDERS.items() if is_standard} | spec.radius
    return OrderLimits(
        is_standard,
        {name: most for name, most in radius.items() if most is not None},
        given(spec).get("watch", _STANDARD_WATCH if is_standard else None),
        given(spec).get("loads", _STANDARD_LOADS if is_standard else None),
        orders,
    )
