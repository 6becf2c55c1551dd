"""The keys of a scenario's `map`."""

from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, ClassVar, Self

from pydantic import Field, ValidationInfo, model_validator

from airsim.base import maxima
from airsim.base.errors import Notice
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.fields import AnyHex, Name, Share, Spec, keywords, whole
from airsim.reading.values import ValueReader
from airsim.rules.board import LAYOUTS, Position
from airsim.scenario.map.printed import LabelsSpec, NumberingSpec

Length = Annotated[int, whole(1, maxima.MAP_SIDE)]
Layout = Annotated[str, keywords(LAYOUTS)]


@dataclass(frozen=True)
class TiledMap:
    """What `from` holds once its file has been read."""

    columns: int
    rows: int
    layout: str
    terrain: dict[str, list[Position]]
    notices: tuple[Notice, ...]


class GridSpec(Spec):
    columns: Length
    rows: Length
    layout: Layout = "flat-even"

    @model_validator(mode="after")
    def _not_too_large(self) -> Self:
        if self.columns * self.rows > maxima.MAP_HEXES:
            message = tr("the map is over the limit of {limit:,} hexes", limit=maxima.MAP_HEXES)
            raise ValueError(message)
        return self


def _bends(points: list[tuple[float, float]]) -> list[int]:
    """For each three points, whether the way through them turns right (1), left (-1) or not."""
    areas = [
        (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
        for a, b, c in combinations(points, 3)
    ]
    return [(area > 1e-9) - (area < -1e-9) for area in areas]


class PictureSpec(Spec):
    shorthand: ClassVar[str] = "file"

    file: fields.Text
    opacity: Share = 0.8
    left: Share = 0
    top: Share = 0
    right: Share = 1
    bottom: Share = 1
    corners: tuple[Share, ...] = ()
    hexes: tuple[
        fields.Corner, ...
    ] = ()  # what `corners` marks, if not the four corners of the board

    @model_validator(mode="after")
    def _corners_fit_their_hexes(self, info: ValidationInfo) -> Self:
        seen = list(zip(self.corners[::2], self.corners[1::2], strict=False))
        on_board: list[tuple[float, float]] = [(0, 0), (1, 0), (1, 1), (0, 1)]
        if self.hexes and info.context and info.context.names:
            on_board = [info.context.names.board.centre(hex) for hex in self.hexes]
        elif self.hexes:
            return self
        fit = (
            2 <= len(on_board) <= 4
            and len(self.corners) == 2 * len(on_board)
            and len({*seen}) == len({*on_board}) == len(seen)
            and _bends(seen) == _bends(on_board)
            and 0 not in _bends(on_board)
        )
        if self.hexes and not fit:
            message = tr(
                "mark two to four different hexes, each where it lies in the picture, "
                "and no three of them in a line"
            )
            raise ValueError(message)
        if self.corners and not fit:
            message = tr(
                "corners takes x and y for each of four hexes, clockwise: top left, top right, "
                "bottom right, bottom left"
            )
            raise ValueError(message)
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

    source: Annotated[str, ValueReader(None, {"type": "string"})] | None = Field(None, alias="from")
    columns: Length | None = None
    rows: Length | None = None
    layout: Layout = "flat-even"
    labels: tuple[LabelsSpec, ...] = ()
    numbering: tuple[NumberingSpec, ...] = ()
    places: dict[Name, AnyHex] = Field(default_factory=dict)
    russian: dict[fields.PlaceName, Name] = Field(default_factory=dict)
    blocked: tuple[fields.HexOrName, ...] = ()
    blocked_terrain: tuple[Name, ...] = ()
    terrain: dict[Name, tuple[AnyHex, ...]] = Field(default_factory=dict)
    picture: PictureSpec | None = None
