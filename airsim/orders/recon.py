"""Recon: stay over a hex, and reveal the enemy sites around it."""

from collections.abc import Iterator, Mapping
from typing import Any

from airsim.base.language import phrase, tr
from airsim.orders.base import HexOrder
from airsim.orders.effect import Effect
from airsim.orders.planning_context import Keys, PlanningContext
from airsim.orders.view import FlightView, SkyView
from airsim.reading import fields
from airsim.rules.board import Board, Hex


class Recon(HexOrder):
    keyword = "recon"
    russian = ("разведка",)
    tag = phrase("REC")
    radius_limit = 2

    turns: fields.Turn = 1
    radius: fields.Distance = 1

    def effect(self, me: FlightView, sky: SkyView) -> Effect | None:
        if me.hex != self.hex:
            return None
        return Effect(me.progress + 1 >= self.turns, counts_turn=True, reveals_within=self.radius)

    def reveals(self, hex: Hex, board: Board) -> bool:
        return board.distance(self.hex, hex) <= self.radius

    def serves(self, objective: str, hex: Hex, board: Board) -> bool:
        return objective == "recon" and hex == self.hex

    def turns_on_task(self) -> int:
        return self.turns

    @classmethod
    def proposals(cls, context: PlanningContext) -> Iterator[Keys]:
        """`plan` gives no zones to search, since it would find hidden sites by trial."""
        for hex, radius in context.to_search:
            yield {"hex": context.written(hex), "radius": radius}
        for one in context.objectives:
            if one.type == "recon":
                turns = one.turns if one.turns > 1 else None
                yield {"hex": context.written(one.hex), "turns": turns}

    def terms(self) -> dict[str, Any]:
        return {"hex": self.hex, "radius": self.radius, "turns": self.turns}

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        return tr("recon over {hex}", **terms)
