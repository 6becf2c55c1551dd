"""The shapes of hexes, for plots and for the replay."""

import math
from collections.abc import Iterable

from airsim.board import Board, Hex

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


def outline(board: Board, hexes: Iterable[Hex]) -> list[tuple[Point, Point]]:
    """The sides round an area that is in one piece and has no holes, each joined to the next."""
    area = set(hexes)

    def across(hex: Hex, side: int) -> Hex | None:
        """The hex of the area beyond the side that begins at the corner of the same number."""
        x, y = board.centre(hex)
        for other in board.area(hex, 1):
            if other != hex and other in area:
                far_x, far_y = board.centre(other)
                if (math.atan2(far_y - y, far_x - x) - _first_corner(board)) // _SIXTH % 6 == side:
                    return other
        return None

    hex, side = max(area, key=board.centre), 5  # Nothing lies further to the right.
    start = hex, side
    points: list[Point] = []
    while not points or (hex, side) != start:
        if (beyond := across(hex, side)) is None:
            points.append(corners(board, hex)[side])
            side = (side + 1) % 6
        else:
            hex, side = beyond, (side + 4) % 6
    return list(zip(points, [*points[1:], points[0]], strict=True))


def _first_corner(board: Board) -> float:
    return 0 if board.flat else _SIXTH / 2
