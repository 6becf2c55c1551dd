"""Many small marks as few artists, since matplotlib's time goes by the artist."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path

from airsim.present.geometry import Point

_PEN_UP = math.nan, math.nan
_DIGIT_HEIGHT = 0.73  # of the font's size


class Marks:
    """Gathers lines and markers, to draw all of one style at once. They set no axis limits."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self._points: dict[tuple[tuple[str, Any], ...], list[Point]] = defaultdict(list)

    def line(self, points: Iterable[Point], colour: str, **style: Any) -> None:
        self._points[("color", colour), *style.items()] += [*points, _PEN_UP]

    def marker(
        self, point: Point, shape: str | Path, colour: str, size: float, **style: Any
    ) -> None:
        self.line([point], colour, marker=shape, markersize=size, linestyle="none", **style)

    def number(
        self, point: Point, text: str, colour: str, size: float, *, bold: bool = False, **style: Any
    ) -> None:
        """Centred text with a marker for each character: quick where there are few kinds."""
        left = -text_width(text, 1, bold=bold) / 2
        for character in text:
            if not character.isspace():
                shape, span = _glyph(character, bold, round(left, 2))
                self.marker(point, shape, colour, size * span, markeredgewidth=0, **style)
            left += _advance(character, bold)

    def draw(self) -> None:
        for style, points in self._points.items():
            xs, ys = zip(*points, strict=True)
            self.axes.add_artist(Line2D(xs, ys, **dict(style))).set_in_layout(False)


def text_width(line: str, size: float, *, bold: bool = False) -> float:
    """The width of a line of text, in points."""
    return size * sum(_advance(character, bold) for character in line)


def _font(bold: bool) -> FontProperties:
    return FontProperties(size=1, weight="bold" if bold else "normal")


@cache
def _advance(character: str, bold: bool) -> float:
    return text_to_path.get_text_width_height_descent(character, _font(bold), ismath=False)[0]


@cache
def _glyph(character: str, bold: bool, left: float) -> tuple[Path, float]:
    """A character's shape, and the marker size at which it is one point of type."""
    shape = TextPath((left, -_DIGIT_HEIGHT / 2), character, prop=_font(bold))
    return shape, 2 * float(abs(shape.vertices).max())
