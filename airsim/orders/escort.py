"""Escort: fly with friendly flights, and join the fights that they meet."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from airsim.base.language import phrase, tr
from airsim.orders.base import Caution, Order, OrdersOf
from airsim.orders.planning_context import Keys, PlanningContext
from airsim.orders.view import FlightView, SkyView
from airsim.reading import fields

_CLOSE_ENOUGH = 2


class Escort(Order):
    keyword = "escort"
    russian = ("сопровождение", "эскорт")
    tag = phrase("ESC")
    synonyms: ClassVar[Mapping[str, str]] = {"flights": "flight"}
    stance = "attack"
    wave = 2
    follows = True
    stays_when_completed = True
    on_task_from_take_off = True
    reasons: ClassVar[Mapping[str, str]] = {
        "charge_destroyed": phrase("its charge was destroyed"),
        "charge_left_air": phrase("its charge left the air"),
        "charge_never_took_off": phrase("its charge never took off"),
        "charge_not_in_air": phrase("its charge is not in the air"),
    }

    flight: fields.OwnFlights

    def void(self, me: FlightView, sky: SkyView) -> str:
        for id in self.flight:
            if sky.flights[id].strength:
                return ""
        return "charge_destroyed"

    def holds(self, me: FlightView, sky: SkyView) -> str:
        if self.flight_to_follow(me, sky) is not None:
            return ""
        for id in self.flight:
            if sky.flights[id].sorties:
                return "charge_not_in_air"
        return "charge_never_took_off"

    def flight_to_follow(self, me: FlightView, sky: SkyView) -> FlightView | None:
        """The first flight listed that is still on its order, or else the first in the air."""
        homebound = None
        for id in self.flight:
            charge = sky.flights[id]
            if charge.in_air:
                if not charge.homebound:
                    return charge
                homebound = homebound or charge
        return homebound

    def is_prey(self, me: FlightView, enemy: FlightView, sky: SkyView) -> bool:
        return False

    def failure(self, me: FlightView, sky: SkyView) -> str:
        return "charge_left_air" if self.flight_to_follow(me, sky) is None else ""

    def completed_with(self, me: FlightView, friend: FlightView, sky: SkyView) -> bool:
        return friend.id in self.flight and sky.board.distance(me.hex, friend.hex) <= _CLOSE_ENOUGH

    def charges(self) -> tuple[str, ...]:
        return self.flight

    def waits_for(self) -> list[tuple[str, ...]]:
        return [*super().waits_for(), self.flight]

    def cautions(self, me: FlightView, sky: SkyView, orders: OrdersOf) -> Iterator[Caution]:
        mine = sky.cruise(me, me.home.hex, self.start)
        for id in self.flight:
            if mine < (theirs := sky.cruise(sky.flights[id], me.home.hex, self.start)):
                message = tr(
                    "the escort cruises at {mine} and will fall behind {flight}, at {theirs}",
                    mine=mine, flight=id, theirs=theirs,
                )  # fmt: skip
                yield Caution("slow_escort", "flight", message)

    @classmethod
    def proposals(cls, context: PlanningContext) -> Iterator[Keys]:
        if context.is_fighter:
            yield from super().proposals(context)

    def terms(self) -> dict[str, Any]:
        return {"flights": list(self.flight)}

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        return tr("escort {flights}", **terms)
