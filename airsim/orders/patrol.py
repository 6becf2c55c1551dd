"""Patrol: cover a zone, and attack the enemies that enter it."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from airsim.base.language import phrase, tr
from airsim.orders.base import Caution, HexOrder, OrdersOf
from airsim.orders.effect import Effect
from airsim.orders.planning_context import Keys, PlanningContext
from airsim.orders.view import FlightView, SkyView
from airsim.reading import fields
from airsim.rules.board import Board, Hex
from airsim.rules.events import Place

_COUNTED = Effect(counts_turn=True)


class Patrol(HexOrder):
    keyword = "patrol"
    russian = ("патрулирование", "патруль")
    tag = phrase("PAT")
    radius_limit = 3
    stance = "attack"
    chases = True
    works_in_fights = True
    sortie_keys = (*HexOrder.sortie_keys, "relieves")
    passing = ("relief_not_due",)
    reasons: ClassVar[Mapping[str, str]] = {
        "nobody_to_relieve": phrase("no patrol to relieve"),
        "relief_not_due": phrase("relief is not yet due"),
        "too_late": phrase("its last turn has passed"),
    }

    radius: fields.Distance = 2
    turns: fields.Turn | None = None
    until: fields.Turn | None = None
    relieves: fields.OwnFlight | None = None

    @model_validator(mode="after")
    def _ends_in_time(self) -> Self:
        if self.then is not None and self.turns is None and self.until is None:
            message = tr("a patrol with no `turns` or `until` never ends, so nothing can follow it")
            raise ValueError(message)
        if self.until is not None and self.until < (self.arrive or self.start):
            raise ValueError(tr("`until` is before the patrol begins; make it later"))
        return self

    def void(self, me: FlightView, sky: SkyView) -> str:
        return "too_late" if self.until is not None and sky.turn > self.until else ""

    def lapses(self) -> bool:
        return self.until is not None

    def holds(self, me: FlightView, sky: SkyView) -> str:
        if self.relieves is None:
            return ""
        leaves = _leaves_after(sky.flights[self.relieves], me.relieved, sky)
        if leaves is None:
            return "nobody_to_relieve"
        # The relief should reach the zone in the turn after the other patrol's last one.
        return "" if sky.turn + self.turns_out(me, sky) - 1 > leaves else "relief_not_due"

    def relieved_at_take_off(self, me: FlightView, sky: SkyView) -> int:
        if self.relieves is None:
            return me.relieved
        return max(sky.flights[self.relieves].patrols, me.relieved + 1)

    def goal(self, me: FlightView, sky: SkyView) -> Hex:
        centre, radius, here = self.hex, self.radius, me.hex
        if sky.board.distance(here, centre) <= radius and me.hunts():
            enemy = sky.nearest_enemy(me.side, centre, radius, here)
            if enemy is not None:
                return enemy.hex
        return centre

    def is_prey(self, me: FlightView, enemy: FlightView, sky: SkyView) -> bool:
        return self._in_zone(enemy, sky)

    def effect(self, me: FlightView, sky: SkyView) -> Effect | None:
        time_up = self.until is not None and sky.turn >= self.until
        if not self._in_zone(me, sky):
            return Effect(True) if time_up else None
        if time_up or (self.turns is not None and me.progress + 1 >= self.turns):
            return Effect(True, counts_turn=True)
        return _COUNTED

    def failure(self, me: FlightView, sky: SkyView) -> str:
        if self.until is None or sky.turn < self.until or me.progress:
            return ""
        return "too_late" if me.waypoints or not self._in_zone(me, sky) else ""

    def completed_by_endurance(self, me: FlightView) -> bool:
        return self.turns is None and me.progress > 0

    def zone(self) -> tuple[Hex, int]:
        return self.hex, self.radius

    def serves(self, objective: str, hex: Hex, board: Board) -> bool:
        return objective == "cover" and board.distance(hex, self.hex) <= self.radius

    def turns_on_task(self) -> int:
        return self.turns or 1

    def waits_for(self) -> list[tuple[str, ...]]:
        return super().waits_for() + ([] if self.relieves is None else [(self.relieves,)])

    def cautions(self, me: FlightView, sky: SkyView, orders: OrdersOf) -> Iterator[Caution]:
        other = self.relieves
        if other is None or not sky.flights[other].strength or sky.flights[other].patrols:
            return
        if not any(order.zone() for order in orders[other]):
            message = tr("{flight} has no patrol order to be relieved from", flight=other)
            yield Caution("nothing_to_relieve", "relieves", message)

    @classmethod
    def proposals(cls, context: PlanningContext) -> Iterator[Keys]:
        posts: list[tuple[Hex, int | None]] = [
            (one.hex, one.first if one.first > 1 else None)
            for one in context.objectives
            if one.type == "cover"
        ]
        if context.is_fighter:
            posts += [*((hex, None) for hex in context.places), *context.traffic]
        for hex, turn in posts:
            for radius in (1, 3):
                yield {"hex": context.written(hex), "radius": radius, "arrive": turn}

    def adjustments(self, context: PlanningContext) -> Iterator[Keys]:
        yield from super().adjustments(context)
        yield from ({"hex": hex} for hex in context.near(self.hex))
        yield from ({"radius": radius} for radius in range(5))
        yield from ({"turns": turns} for turns in (None, 1, 2))

    def terms(self) -> dict[str, Any]:
        return {"hex": self.hex, "radius": self.radius, "turns": self.turns, "until": self.until}

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        return tr("patrol within {radius} of {hex}", **terms)

    @staticmethod
    def drawn_zone(terms: Mapping[str, Any]) -> tuple[Place, int]:
        return terms["hex"], terms["radius"]

    def last_turn(self, me: FlightView, sky: SkyView) -> int:
        """The last turn that it will count, if nothing disturbs it."""
        begins = sky.turn if me.in_air else max(sky.turn, me.ready, self.earliest(me, sky))
        ends = [me.last_turn_aloft(me.took_off if me.in_air else begins)]
        if self.until is not None:
            ends.append(self.until)
        if self.turns is not None:
            counted = me.progress if me.in_air else 0
            ends.append(begins + self.turns_out(me, sky, begins) - 1 + self.turns - counted - 1)
        return min(ends)

    def _in_zone(self, flight: FlightView, sky: SkyView) -> bool:
        return sky.board.distance(flight.hex, self.hex) <= self.radius


def _leaves_after(other: FlightView, relieved: int, sky: SkyView) -> int | None:
    """The last turn of the patrol that is next to be relieved, or None if that is not known."""
    patrol = other.order if isinstance(other.order, Patrol) else None
    if not other.flies:
        return None
    if other.out_of_action():
        return 0
    if other.patrols > relieved:
        on_patrol = other.in_air and not other.homebound
        return patrol.last_turn(other, sky) if patrol and on_patrol else 0
    # A relief from far away may have to take off before the patrol does.
    if patrol and other.patrols == relieved and not other.in_air and not patrol.waits_for():
        return patrol.last_turn(other, sky)
    return None
