"""Rebase: move to another friendly airfield."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from airsim.base.language import phrase, tr
from airsim.orders.base import SITE_DESTROYED, Order
from airsim.orders.effect import Effect
from airsim.orders.view import FlightView, SkyView
from airsim.reading import fields
from airsim.rules.board import Hex


class Rebase(Order):
    keyword = "rebase"
    russian = ("перебазирование",)
    tag = phrase("REB")
    reasons: ClassVar[Mapping[str, str]] = SITE_DESTROYED

    airfield: Annotated[str, fields.reference(("airfield",), "own")]

    @model_validator(mode="after")
    def _ends_the_sortie(self) -> Self:
        if self.then is not None:
            raise ValueError(tr("a rebase ends with a landing; list the next order under orders"))
        return self

    def void(self, me: FlightView, sky: SkyView) -> str:
        return "" if sky.sites[self.airfield].strength else "site_destroyed"

    def destination(self, sky: SkyView) -> Hex:
        return sky.sites[self.airfield].hex

    def effect(self, me: FlightView, sky: SkyView) -> Effect | None:
        return Effect(True, new_home=self.airfield) if me.hex == self.destination(sky) else None

    def failure(self, me: FlightView, sky: SkyView) -> str:
        return self.void(me, sky)

    def new_home(self) -> str:
        return self.airfield

    def terms(self) -> dict[str, Any]:
        return {"airfield": self.airfield}

    @staticmethod
    def describe(terms: Mapping[str, Any]) -> str:
        return tr("rebase to {airfield}", **terms)
