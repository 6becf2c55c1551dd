"""The shapes of hexes, for plots and for the replay."""

import math
from collections.abc import Iterable

from airsim.rules.board import Board, Hex

Point = tuple[float, float]
_RADIUS = 1 / math.sqrt(3)
_SIXTH = math.tau / 6


def hexagon(board: Board) -> list[Point]:
    """The corners of any hex, from its centre."""
    angles = (_first_corner(board) + corner * _SIXTH for corner in range(6))
    return [(_RADIUS * math.cos(angle), _RADIUS * math.sin(angle)) for angle in angles]


def corners(board: Board, hex: Hex) -> list[Point]:
    x, y = board.centre(hex)
    return [(x + dx, y + dy) for dx, dy in hexagon(board)]


def extent(board: Board) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the whole grid."""
    columns = {1, min(2, board.columns), max(1, board.columns - 1), board.columns}
    rows = {1, min(2, board.rows), max(1, board.rows - 1), board.rows}
    points = [
        p for column in columns for row in rows for p in corners(board, board.at(column, row))
    ]
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def outline(board: Board, hexes: Iterable[Hex]) -> list[list[Point]]:
    """A loop of corners round each piece of an area, and one the other way round each hole."""
    area = set(hexes)
    rim = {hex for way in board.disc(1) for hex in area if hex + way not in area}
    beyond = {hex: _neighbours_by_side(board, hex, area) for hex in rim}
    bare = [(hex, side) for hex in sorted(rim) for side in range(6) if side not in beyond[hex]]
    unwalked, loops = set(bare), []
    for hex, side in bare:
        points = []
        while (hex, side) in unwalked:
            unwalked.remove((hex, side))
            points.append(corners(board, hex)[side])
            side = (side + 1) % 6
            if side in beyond[hex]:
                hex, side = beyond[hex][side], (side + 4) % 6
        if points:
            loops.append(points)
    return loops


def _neighbours_by_side(board: Board, hex: Hex, area: set[Hex]) -> dict[int, Hex]:
    """A side has the number of the corner at which it begins."""
    x, y = board.centre(hex)
    found = {}
    for other in area.intersection(hex + way for way in board.disc(1) if way):
        far_x, far_y = board.centre(other)
        found[int((math.atan2(far_y - y, far_x - x) - _first_corner(board)) // _SIXTH % 6)] = other
    return found


def _first_corner(board: Board) -> float:
    return 0 if board.flat else _SIXTH / 2
