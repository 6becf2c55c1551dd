"""The board as a base for map plots: hexes, terrain, zones, and labels that keep apart."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from airsim.base.language import tr
from airsim.present import palette, words
from airsim.present.geometry import Point, extent, hexagon, outline
from airsim.present.picture import board_picture
from airsim.present.plots.marks import Marks, text_width
from airsim.present.plots.style import short_names, wrapped
from airsim.rules.board import Hex
from airsim.rules.events import Place
from airsim.scenario.model import Scenario

Box = tuple[float, float, float, float]
# A halo round each letter would let the tracks show through the gaps between words.
_BACKING = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}
_TAG = {"boxstyle": "round,pad=0.22", "edgecolor": "white"}
_MOST_NUMBERED = 1500
_DIRECTIONS = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
_SIDEWAYS = sorted(_DIRECTIONS, key=lambda way: abs(way[1]))
_NUDGES = [
    (reach * math.sin(eighth * math.pi / 4), reach * math.cos(eighth * math.pi / 4))
    for reach in (0, 0.28, 0.45, 0.62)
    for eighth in range(8 if reach else 1)
]
_BADGE_TYPE = 7


class MapChart:
    def __init__(
        self, scenario: Scenario, title: str, inches_per_hex: float = 0.56, *, terrain: bool = True
    ) -> None:
        """Leave out the terrain where hexes are to be shaded by something else."""
        self.scenario, self.board = scenario, scenario.board
        self.bounds = left, top, right, bottom = extent(self.board)
        width, height = right - left + 0.6, bottom - top + 0.6
        self.scale = min(max(inches_per_hex, min(8 / width, 1.0)), 26 / width, 20 / height)
        self.figure = Figure(figsize=(width * self.scale, height * self.scale))
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set(xlim=(left - 0.3, right + 0.3), ylim=(bottom + 0.3, top - 0.3))
        self.axes.set_axis_off()
        # Without a y, matplotlib measures both hidden axes to find one.
        self.axes.set_title(wrapped(title, 110), y=1, fontsize=12, fontweight="bold")
        self.marks = Marks(self.axes)
        self.key: list[tuple[Artist, str]] = []
        self.number_inks: dict[Hex, str] = {}  # for shaded hexes, on which grey would be lost
        self._taken: dict[tuple[int, int], list[Box]] = defaultdict(list)  # by squares
        self._draw_board(terrain)

    def colour(self, side: str) -> str:
        return palette.SIDES[self.scenario.sides.index(side)]

    def point(self, place: Place) -> Point:
        return self.board.centre(self.board.at(*place))

    def fill(self, hexes: Iterable[Hex], **style: Any) -> None:
        centres = np.reshape([self.board.centre(hex) for hex in hexes], (-1, 1, 2))
        self.polygons(centres + hexagon(self.board), **style)

    def polygons(self, shapes: Any, **style: Any) -> None:
        self.axes.add_collection(PolyCollection(shapes, in_layout=False, **style), autolim=False)

    def area(self, hexes: Iterable[Hex], **style: Any) -> None:
        """One shape, however many hexes, pieces and holes it has."""
        loops = [Path([*loop, loop[0]], closed=True) for loop in outline(self.board, hexes)]
        self.axes.add_artist(PathPatch(Path.make_compound_path(*loops), in_layout=False, **style))

    def zone(self, centre: Hex, radius: int, colour: str, linestyle: str) -> None:
        self.area(
            self.board.area(centre, radius), facecolor=(colour, 0.06), edgecolor=(colour, 0.6),
            linewidth=0.9, linestyle=linestyle, zorder=2,
        )  # fmt: skip

    def patrol_zones(self, zones: Iterable[tuple[str, Hex, int]]) -> None:
        distinct = sorted(set(zones))
        for side, centre, radius in distinct:
            self.zone(centre, radius, self.colour(side), "solid")
        if distinct:
            patch = Patch(facecolor="#00000010", edgecolor=palette.MUTED)
            self.key.append((patch, tr("patrol zone")))

    def places(self) -> None:
        names = self.scenario.names
        named = {hex for hex in names.places.values() if names.title(hex) != names.number(hex)}
        for hex, name in short_names(sorted(named), 22, names.title).items():
            self.label(self.board.centre(hex), name, palette.INK, italic=True)

    def is_free(self, point: Point, width: float, height: float) -> bool:
        """Is there room for something this many points wide and high?"""
        box = x0, y0, x1, y1 = self._box(point, width, height)
        left, top, right, bottom = self.bounds
        inside = left - 0.3 <= x0 and x1 <= right + 0.3 and top - 0.3 <= y0 and y1 <= bottom + 0.3
        return inside and not any(
            x0 < far_x and near_x < x1 and y0 < far_y and near_y < y1
            for square in _squares(box)
            for near_x, near_y, far_x, far_y in self._taken[square]
        )

    def reserve(self, point: Point, width: float, height: float) -> None:
        box = self._box(point, width, height)
        for square in _squares(box):
            self._taken[square].append(box)

    def label(
        self,
        point: Point,
        text: str,
        colour: str,
        *,
        bold: bool = False,
        italic: bool = False,
        optional: bool = False,
        solid: bool = False,
        sideways: bool = False,
    ) -> None:
        """Write beside a point, in the nearest free place. An `optional` label needs one.

        A `solid` one is white on its colour, and a `sideways` one would rather be level with it.
        """
        lines = text.split("\n")
        width = max(text_width(line, 8, bold=bold) for line in lines) + 4
        height = 10.5 * len(lines)
        unit = 72 * self.scale
        x, y = point
        spots = [
            (gap, (x + dx * (width / 2 + gap) / unit, y + dy * (height / 2 + gap) / unit))
            for gap in (8, 14, 24, 36, 50, 70)
            for dx, dy in (_SIDEWAYS if sideways else _DIRECTIONS)
        ]
        free = next((one for one in spots if self.is_free(one[1], width, height)), None)
        if optional and not free:
            return
        gap, spot = free or spots[0]
        self.reserve(spot, width, height)
        leader = {"arrowstyle": "-", "color": colour, "linewidth": 0.6, "shrinkA": 0, "shrinkB": 5}
        self.axes.annotate(
            text, point, spot, ha="center", va="center", fontsize=8, zorder=10,
            color="white" if solid else colour,
            fontweight="bold" if bold else "normal", fontstyle="italic" if italic else "normal",
            bbox=_TAG | {"facecolor": colour} if solid else _BACKING,
            arrowprops=leader if gap > 14 else None,
        )  # fmt: skip

    def badge(self, point: Point, text: str, ink: str, face: str, shape: str) -> None:
        edge = face if ink == "white" else ink
        self.axes.text(
            *point, text, color=ink, fontsize=_BADGE_TYPE, fontweight="bold", ha="center",
            va="center", zorder=8, in_layout=False,
            bbox={"boxstyle": shape, "facecolor": face, "edgecolor": edge, "linewidth": 0.8},
        )  # fmt: skip

    def mark_turn(self, point: Point, text: str, colour: str, shape: str) -> None:
        """A badge on a point or tied to it, if there is room nearby."""
        (x, y), width = point, badge_width(text)
        for spot in [(x + dx, y + dy) for dx, dy in _NUDGES]:
            if self.is_free(spot, width, 10):
                self.reserve(spot, width, 10)
                self.marks.line([point, spot], colour, linewidth=0.6, zorder=4)
                self.badge(spot, text, colour, "white", shape)
                return

    def finish(self, entries: Sequence[tuple[Artist, str]] = ()) -> Figure:
        """Add the legend: `entries` first, and below them the key to the symbols."""
        self._number_hexes()
        self.marks.draw()
        below = 0.0
        for group in (entries, self.key):
            if group:
                labels = [" " + label for _, label in group]
                widest = 0.65 + 0.066 * max(map(len, labels))
                columns = max(1, int(max(self.figure.get_figwidth(), 6) / widest))
                self.figure.legend(
                    [handle for handle, _ in group], labels, loc="upper left", ncols=columns,
                    bbox_to_anchor=(0, -below / self.figure.get_figheight()),
                    fontsize=8, handlelength=2.6, columnspacing=1.2,
                )  # fmt: skip
                below += 0.12 + 0.175 * math.ceil(len(group) / columns)
        return self.figure

    def _box(self, point: Point, width: float, height: float) -> Box:
        dx, dy = width / 144 / self.scale, height / 144 / self.scale
        return point[0] - dx, point[1] - dy, point[0] + dx, point[1] + dy

    def _draw_board(self, terrain: bool) -> None:
        scenario, board = self.scenario, self.board
        picture = scenario.picture
        if picture is not None:
            left, top, right, bottom = self.bounds
            self.axes.imshow(
                np.asarray(board_picture(picture, self.board)), extent=(left, right, bottom, top),
                alpha=picture.opacity, aspect="auto", zorder=0,
            )  # fmt: skip
        else:
            self.area(board.positions, facecolor=palette.PAPER, linewidth=0, zorder=0)
        terrain_names = short_names(scenario.terrain, 28, words.terrain)
        for name, hexes in scenario.terrain.items() if terrain else ():
            colour = palette.terrain_colour(name)
            self.fill(
                hexes, facecolors=colour, linewidths=0, zorder=0.5, alpha=0.5 if picture else 1
            )
            self.key.append((Patch(facecolor=colour), terrain_names[name]))
        if board.blocked:
            self.fill(board.blocked, facecolors=palette.BLOCKED, linewidths=0, zorder=0.6)
            self.key.append((Patch(facecolor=palette.BLOCKED), tr("blocked")))
        self.fill(
            board.positions, facecolors="none", edgecolors="#c9ccd2", linewidths=0.5, zorder=1
        )

    def _number_hexes(self) -> None:
        board = self.board
        # On a large map only every few hexes are numbered, so that the numbers can be read.
        every = max(
            math.ceil(0.3 / self.scale), math.ceil((len(board.positions) / _MOST_NUMBERED) ** 0.5)
        )
        size = min(6.5, max(5, 11 * self.scale))
        for hex, (column, row) in board.positions.items():
            if (column - 1) % every == 0 and (row - 1) % every == 0:
                x, y = board.centre(hex)
                number, ink = self.scenario.names.number(hex), self.number_inks.get(hex, "#8a909a")
                self.marks.number((x, y - 0.36), number, ink, size, zorder=1)

    def add_key(
        self, text: str, marker: str | Path, colour: str, size: float = 7, **style: Any
    ) -> None:
        """Explain a marker in the legend."""
        self.key.append((symbol(marker, colour, size, **style), text))


def _squares(box: Box) -> Iterable[tuple[int, int]]:
    """The squares that a box touches, in a grid of squares one hex wide."""
    left, top, right, bottom = map(math.floor, box)
    return product(range(left, right + 1), range(top, bottom + 1))


def badge_width(text: str) -> float:
    return text_width(text, _BADGE_TYPE, bold=True) + 4.6


def symbol(marker: str | Path, colour: str, size: float = 7, **style: Any) -> Line2D:
    return Line2D([], [], marker=marker, color=colour, markersize=size, linestyle="none", **style)
