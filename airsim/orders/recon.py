"""Recon: stay over a hex, and reveal the enemy sites around it."""

from collections.abc import Mapping
from typing import Any

from airsim import fields
from airsim.language import tr
from airsim.orders.base import HexOrder
from airsim.orders.effect import Effect
from airsim.orders.view import FlightView, SkyView


class Recon(HexOrder):
    keyword = "recon"
    russian = ("разведка",)

    turns: fields.Turn = 1
    radius: fields.Distance = 1

    def job(self, me: FlightView, sky: SkyView) -> Effect | None:
        if me.hex != self.hex:
            return None
        return Effect(me.progress + 1 >= self.turns, counts_turn=True, reveals_within=self.radius)

    def turns_on_task(self) -> int:
        return self.turns

    def terms(self) -> dict[str, Any]:
        return {"hex": self.hex, "radius": self.radius, "turns": self.turns}

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        return tr("recon over {hex}", **terms)
