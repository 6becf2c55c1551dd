"""The keys of a scenario's `map`."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from airsim import limits
from airsim.board import LAYOUTS
from airsim.fields import AnyHex, Name, Share, Spec, Text, keywords, whole


class GridSpec(Spec):
    columns: Annotated[int, whole(1, limits.MAP_SIDE)]
    rows: Annotated[int, whole(1, limits.MAP_SIDE)]
    layout: Annotated[str, keywords(LAYOUTS)] = "flat-even"

    @model_validator(mode="after")
    def _not_too_large(self) -> Self:
        if self.columns * self.rows > limits.MAP_HEXES:
            raise ValueError(f"the map is over the limit of {limits.MAP_HEXES:,} hexes")
        return self


class NumberingSpec(Spec):
    corner: AnyHex | None = Field(None, alias="from")
    to: AnyHex | None = None
    first: Annotated[int, whole(0, 999_999)] = 1
    by: Annotated[str, keywords(("rows", "columns"))] = "rows"


class PictureSpec(Spec):
    shorthand: ClassVar[str] = "file"

    file: Text
    opacity: Share = 0.8
    left: Share = 0
    top: Share = 0
    right: Share = 1
    bottom: Share = 1

    @model_validator(mode="after")
    def _has_an_area(self) -> Self:
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError("left must be less than right, and top less than bottom")
        return self


class MapSpec(GridSpec):
    numbering: tuple[NumberingSpec, ...] = ()
    places: dict[Name, AnyHex] = Field(default_factory=dict)
    blocked: tuple[AnyHex, ...] = ()
    terrain: dict[Name, tuple[AnyHex, ...]] = Field(default_factory=dict)
    picture: PictureSpec | None = None
