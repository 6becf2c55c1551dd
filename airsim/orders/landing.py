"""Landing: deliver troops to a hex."""

from collections.abc import Mapping
from typing import Annotated, Any

from airsim import fields
from airsim.board import Board, Hex
from airsim.language import phrase, tr
from airsim.orders.base import HexOrder
from airsim.orders.effect import Effect
from airsim.orders.view import FlightView, SkyView


class Landing(HexOrder):
    keyword = "landing"
    russian = ("высадка десанта", "высадка", "десант")
    tag = phrase("LND")

    troops: Annotated[int, fields.whole(0, 1_000_000)] = 1

    def effect(self, me: FlightView, sky: SkyView) -> Effect | None:
        return Effect(True, troops=self.troops * me.strength) if me.hex == self.hex else None

    def serves(self, objective: str, hex: Hex, board: Board) -> bool:
        return objective == "landing" and hex == self.hex and self.troops > 0

    def score(self, me: FlightView) -> float:
        return self.points * me.strength / me.combatant.card.size

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        return tr("landing at {hex}", **terms)
