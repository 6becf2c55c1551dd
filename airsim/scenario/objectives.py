"""The `objectives` section: what a side plays for."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from airsim.base import maxima
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.nodes import Node
from airsim.reading.normalize import validate
from airsim.scenario.houserules import SpanSpec

# The keys of each type of objective. The first is required.
_KEYS = {
    "recon": ("hex", "turns"),
    "landing": ("hex", "troops"),
    "cover": ("hex", "first", "until"),
    "arrive": ("site",),
    "survive": ("site",),
}
_OF_EVERY_TYPE = ("name", "russian", "side", "type", "points", "secret")
_RUSSIAN = {
    "разведка": "recon", "десант": "landing", "высадка": "landing", "прикрытие": "cover",
    "прибытие": "arrive", "уцелеть": "survive",
}  # fmt: skip


class ObjectiveSpec(SpanSpec):
    only_with: ClassVar[Mapping[str, tuple[str, ...]]] = {
        key.replace("first", "from"): ("type", *(kind for kind in _KEYS if key in _KEYS[kind]))
        for keys in _KEYS.values()
        for key in keys
    }

    name: fields.Text | None = None
    russian: fields.Text | None = None
    side: fields.Side
    type: Annotated[str, fields.keywords(_KEYS, _RUSSIAN)]
    points: fields.Points
    secret: fields.Flag = True
    hex: fields.AnyHex | None = None
    turns: fields.Turn = 1
    troops: Annotated[int, fields.whole(1, 1_000_000)] = 1
    site: Annotated[str, fields.reference(("site", "airfield"))] | None = None

    @model_validator(mode="after")
    def _has_the_keys_of_its_type(self) -> Self:
        own = _KEYS[self.type]
        if own[0] not in self.model_fields_set:
            raise ValueError(
                tr("an objective of type {type} needs a {key}; add it", type=self.type, key=own[0])
            )
        stray = sorted(self.model_fields_set - {*_OF_EVERY_TYPE, *own})
        if stray:
            key = type(self).model_fields[stray[0]].alias or stray[0]
            raise ValueError(
                tr("an objective of type {type} has no {key}; remove it", type=self.type, key=key)
            )
        return self

    def is_known_to(self, side: str) -> bool:
        return self.side == side or not self.secret


class StandingSpec(fields.Spec):
    """How far an objective has got in a game in progress."""

    progress: fields.Count = 0
    points: Annotated[float, fields.number(-1e15, 1e15)] = 0


def read_objectives(
    section: Node, scope: fields.Scope, problems: list[Problem]
) -> dict[str, ObjectiveSpec]:
    if len(section.entries()) > maxima.OBJECTIVES:
        message = tr("this is over the limit of {limit} objectives", limit=maxima.OBJECTIVES)
        raise InputError(section.problem(message))
    specs = {
        id: validate(ObjectiveSpec, node, problems, scope)
        for id, node in sorted(section.entries().items())
    }
    return {id: spec for id, spec in specs.items() if spec is not None}
