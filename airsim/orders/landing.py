"""Landing: deliver troops to a hex."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from airsim.base.language import phrase, tr
from airsim.orders.base import HexOrder
from airsim.orders.effect import Effect
from airsim.orders.planning_context import Keys, PlanningContext
from airsim.orders.view import FlightView, SkyView
from airsim.reading import fields
from airsim.rules.board import Board, Hex
from airsim.rules.combat.fight import Combatant


class Landing(HexOrder):
    keyword = "landing"
    russian = ("высадка десанта", "высадка", "десант")
    tag = phrase("LND")
    uses_load = True

    troops: Annotated[int, fields.whole(0, 1_000_000)] = 1

    @classmethod
    def suits(cls, flight: Combatant) -> bool:
        return flight.card.role == "transport"

    def effect(self, me: FlightView, sky: SkyView) -> Effect | None:
        return Effect(True, troops=self.troops * me.strength) if me.hex == self.hex else None

    def serves(self, objective: str, hex: Hex, board: Board) -> bool:
        return objective == "landing" and hex == self.hex and self.troops > 0

    def score(self, me: FlightView) -> float:
        return self.points * me.strength / me.combatant.card.size

    @classmethod
    def proposals(cls, context: PlanningContext) -> Iterator[Keys]:
        """Fighters are left out: the rules let them land troops, but no organiser would."""
        for one in context.objectives:
            if one.type == "landing" and context.me.combatant.card.role != "fighter":
                yield {"hex": context.written(one.hex)}

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        return tr("landing at {hex}", **terms)
