"""An order in the form in which the air phase reads it."""

from collections.abc import Callable
from typing import Any, SupportsInt

from airsim.orders.base import Order
from airsim.orders.effect import Effect
from airsim.orders.escort import Escort
from airsim.rules.board import Hex


class Conduct:
    """What an order always answers alike, and the methods that the air phase calls most.

    An order is a pydantic model, whose attributes take several times as long to read as these.
    A method is None if the order leaves it as `Order` has it, so that it need not be called.
    """

    def __init__(self, order: Order) -> None:
        self.wave: int = order.wave
        self.follows = bool(order.follows)
        self.chases = bool(order.chases)
        self.works_in_fights = bool(order.works_in_fights)
        self.stays_when_completed = bool(order.stays_when_completed)
        self.has_alarm = bool(order.has_quarry and order.alarm_delay())
        self.has_arrival = order.arrive is not None
        is_timed = self.has_arrival or _own(order, "earliest") is not None
        self.start: int | None = None if is_timed else order.start  # unless it must be worked out
        self.avoids_flak = bool(order.avoid)
        self.repeats: bool = order.repeat
        zone = order.zone()
        self.centre: Hex | None = None if zone is None else int(zone[0])  # of its zone
        # The only flights with which it can be completed, where that is known.
        self.friends: set[str] | None = set(order.flight) if type(order) is Escort else None

        self.destination: Callable[[Any], SupportsInt | None] = order.destination
        self.flight_to_follow: Callable[[Any, Any], Any] = order.flight_to_follow
        self.goal: Callable[[Any, Any], SupportsInt] | None = _own(order, "goal")
        self.void: Callable[[Any, Any], Any] | None = _own(order, "void")
        self.holds: Callable[[Any, Any], Any] | None = _own(order, "holds")
        self.failure: Callable[[Any, Any], Any] | None = _own(order, "failure")
        self.effect: Callable[[Any, Any], Effect | None] | None = _own(order, "effect")


def _own(order: Order, method: str) -> Any:
    is_inherited = getattr(type(order), method) is getattr(Order, method)
    return None if is_inherited else getattr(order, method)
