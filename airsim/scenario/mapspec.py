"""The keys of a scenario's `map`."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from airsim import limits
from airsim.board import LAYOUTS, Position
from airsim.fields import AnyHex, HexOrName, Name, Share, Spec, Text, keywords, whole
from airsim.language import tr
from airsim.reading.values import Reads
from airsim.scenario.printed import LabelsSpec, NumberingSpec

Length = Annotated[int, whole(1, limits.MAP_SIDE)]
Layout = Annotated[str, keywords(LAYOUTS)]


@dataclass(frozen=True)
class TiledMap:
    """What `from` holds once its file has been read."""

    columns: int
    rows: int
    layout: str
    terrain: dict[str, list[Position]]


class GridSpec(Spec):
    columns: Length
    rows: Length
    layout: Layout = "flat-even"

    @model_validator(mode="after")
    def _not_too_large(self) -> Self:
        if self.columns * self.rows > limits.MAP_HEXES:
            raise ValueError(
                tr("the map is over the limit of {limit:,} hexes", limit=limits.MAP_HEXES)
            )
        return self


class PictureSpec(Spec):
    shorthand: ClassVar[str] = "file"

    file: Text
    opacity: Share = 0.8
    left: Share = 0
    top: Share = 0
    right: Share = 1
    bottom: Share = 1
    corners: tuple[Share, ...] = ()

    @model_validator(mode="after")
    def _corners_go_round(self) -> Self:
        points = list(zip(self.corners[::2], self.corners[1::2], strict=False))
        bends = [
            (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
            for a, b, c in zip(points, points[1:] + points, points[2:] + points, strict=False)
        ]
        if self.corners and (len(self.corners) != 8 or min(bends) <= 0):
            raise ValueError(
                tr(
                    "corners takes x and y for each of four hexes, clockwise: top left, top right, "
                    "bottom right, bottom left"
                )
            )
        if self.corners and self.model_fields_set & {"left", "top", "right", "bottom"}:
            raise ValueError(tr("give either corners or the edges, not both"))
        return self

    @model_validator(mode="after")
    def _has_an_area(self) -> Self:
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError(tr("left must be less than right, and top less than bottom"))
        return self


class MapSpec(Spec):
    """The grid is optional here, since a Tiled map may give it. `GridSpec` checks the outcome."""

    source: Annotated[str, Reads(None, {"type": "string"})] | None = Field(None, alias="from")
    columns: Length | None = None
    rows: Length | None = None
    layout: Layout = "flat-even"
    labels: tuple[LabelsSpec, ...] = ()
    numbering: tuple[NumberingSpec, ...] = ()
    places: dict[Name, AnyHex] = Field(default_factory=dict)
    russian: dict[Name, Name] = Field(default_factory=dict)
    blocked: tuple[HexOrName, ...] = ()
    blocked_terrain: tuple[Name, ...] = ()
    terrain: dict[Name, tuple[AnyHex, ...]] = Field(default_factory=dict)
    picture: PictureSpec | None = None
