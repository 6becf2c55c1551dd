"""Intercept: hunt down one enemy flight, named beforehand, spotted near a hex, or both."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from airsim.base import maxima
from airsim.base.language import phrase, tr
from airsim.orders.base import NO_ALERT, Caution, Order
from airsim.orders.planning_context import Keys, PlanningContext
from airsim.orders.view import FlightView, SkyView
from airsim.reading import fields
from airsim.rules.board import Hex


class Intercept(Order):
    """It is completed or failed in a fight, by how its quarry leaves."""

    keyword = "intercept"
    russian = ("перехват",)
    tag = phrase("INT")
    radius_limit = 6
    stance = "attack"
    targets = "quarry"
    wave = 1
    follows = True
    has_quarry = True
    sortie_keys = (*Order.sortie_keys, "delay")
    reasons: ClassVar[Mapping[str, str]] = {
        "delay": phrase("its delay is not over"),
        NO_ALERT: phrase("no enemy within its radius"),
        "quarry_destroyed": phrase("quarry already destroyed"),
        "quarry_left_air": phrase("quarry left the air"),
        "quarry_never_took_off": phrase("quarry never took off"),
        "quarry_not_found": phrase("quarry has not been found"),
        "quarry_not_in_air": phrase("quarry is not in the air"),
    }
    warnings: ClassVar[Mapping[str, Caution]] = {
        NO_ALERT: Caution(
            "intercept_misses",
            "",
            phrase("it never takes off: no enemy is within its radius when a turn begins"),
        ),
        "quarry_not_found": Caution(
            "intercept_misses",
            "",
            phrase("it never takes off: its quarry cannot be found"),
        ),
        "quarry_not_in_air": Caution(
            "intercept_misses",
            "",
            phrase("it never takes off: its quarry is down again before it may go"),
        ),
    }

    flight: fields.EnemyFlight | None = None
    delay: Annotated[int, fields.whole(0, maxima.TURNS)] = 0
    hex: fields.AnyHex | None = None
    radius: fields.Distance = 4

    @model_validator(mode="after")
    def _flight_or_hex(self) -> Self:
        if self.hex is None and (self.flight is None or "radius" in self.model_fields_set):
            raise ValueError(tr("an intercept takes flight, hex (and radius), or both"))
        return self

    def void(self, me: FlightView, sky: SkyView) -> str:
        destroyed = self.flight is not None and not sky.flights[self.flight].strength
        return "quarry_destroyed" if destroyed else ""

    def holds(self, me: FlightView, sky: SkyView) -> str:
        quarry = self.pick_quarry(me, sky)
        if quarry is None and self.hex is not None:
            return NO_ALERT
        if quarry is None:
            flew = sky.flights[self.flight or ""].sorties
            return "quarry_not_in_air" if flew else "quarry_never_took_off"
        if quarry.unfound:
            return "quarry_not_found"
        since = quarry.took_off if self.hex is None else me.alarm if me.alarm_for else sky.turn
        return "delay" if sky.turn < since + self.delay else ""

    def alarm_delay(self) -> int:
        return 0 if self.hex is None else self.delay

    def alert_zone(self) -> tuple[Hex, int] | None:
        return None if self.hex is None else (self.hex, self.radius)

    def pick_quarry(self, me: FlightView, sky: SkyView) -> FlightView | None:
        if me.alarm_for and sky.flights[me.alarm_for].in_air:
            return sky.flights[me.alarm_for]
        if self.flight is None:
            assert self.hex is not None
            return sky.nearest_enemy(me.side, self.hex, self.radius, self.hex)
        quarry = sky.flights[self.flight]
        is_near = self.hex is None or (
            sky.board.distance(quarry.hex, self.hex) <= self.radius and not quarry.unfound
        )
        return quarry if quarry.in_air and is_near else None

    def flight_to_follow(self, me: FlightView, sky: SkyView) -> FlightView | None:
        quarry = me.quarry
        return None if quarry is None or quarry.unfound or not quarry.in_air else quarry

    def is_prey(self, me: FlightView, enemy: FlightView, sky: SkyView) -> bool:
        return enemy is me.quarry

    def failure(self, me: FlightView, sky: SkyView) -> str:
        return "" if me.quarry is not None and me.quarry.in_air else "quarry_left_air"

    def waits_for(self) -> list[tuple[str, ...]]:
        return super().waits_for() + ([] if self.flight is None else [(self.flight,)])

    @classmethod
    def proposals(cls, context: PlanningContext) -> Iterator[Keys]:
        if context.is_fighter:
            yield from ({"flight": id} for id in context.ids["flight", "enemy"])
            for hex in dict.fromkeys([*context.places, *dict(context.traffic)]):
                yield from ({"hex": context.written(hex), "radius": n} for n in (2, 4, 6))

    def adjustments(self, context: PlanningContext) -> Iterator[Keys]:
        yield from super().adjustments(context)
        if self.hex is None:
            yield from ({"delay": delay or None} for delay in range(4))
        else:
            yield from ({"hex": hex} for hex in context.near(self.hex))
            yield from ({"radius": radius} for radius in range(1, 9))

    def terms(self) -> dict[str, Any]:
        named = {} if self.flight is None else {"flight": self.flight}
        return named | ({} if self.hex is None else {"hex": self.hex, "radius": self.radius})

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        if "hex" not in terms:
            return tr("intercept {flight}", **terms)
        if "flight" not in terms:
            return tr("intercept within {radius} of {hex}", **terms)
        return tr("intercept {flight} within {radius} of {hex}", **terms)
