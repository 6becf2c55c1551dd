"""The shapes of hexes, for plots and for the replay."""

import math
from collections.abc import Iterable

from airsim.board import Board, Hex

Point = tuple[float, float]
_RADIUS = 1 / math.sqrt(3)


def corners(board: Board, hex: Hex) -> list[Point]:
    x, y = board.centre(hex)
    angles = (math.radians(60 * corner + (0 if board.flat else 30)) for corner in range(6))
    return [(x + _RADIUS * math.cos(angle), y + _RADIUS * math.sin(angle)) for angle in angles]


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
    """The sides that only one of these hexes has."""
    sides: dict[tuple[int, int], tuple[Point, Point]] = {}
    for hex in hexes:
        points = corners(board, hex)
        for start, end in zip(points, [*points[1:], points[0]], strict=True):
            middle = round((start[0] + end[0]) * 20), round((start[1] + end[1]) * 20)
            if sides.pop(middle, None) is None:
                sides[middle] = start, end
    return list(sides.values())
