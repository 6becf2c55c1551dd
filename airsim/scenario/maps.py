"""The `map` section."""

import warnings
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from airsim import limits
from airsim.board import Board, Hex, Position
from airsim.errors import Problem
from airsim.fields import Surroundings
from airsim.hexnames import HexNames
from airsim.reading.nodes import Node
from airsim.reading.tidy import validate
from airsim.scenario.mapspec import GridSpec, MapSpec, NumberingSpec

_FORMATS = ("PNG", "JPEG")


# The variants of a study share one board, and with it every route found so far.
@lru_cache(4)
def _board(columns: int, rows: int, layout: str, blocked: frozenset[Position]) -> Board:
    return Board(columns, rows, layout, blocked)


def read_map(node: Node, around: Surroundings, problems: list[Problem]) -> MapSpec | None:
    """Read the map, and make its hexes known to `around` even if it has lesser faults."""
    if not node.value:
        problems.append(node.problem("the map is missing; add map: {columns: 16, rows: 11}"))
        return None
    grid = validate(GridSpec, node, problems)
    if grid is None:
        return None
    names = HexNames(_board(grid.columns, grid.rows, grid.layout, frozenset()))
    around.names = names
    blocks = [
        validate(NumberingSpec, block, problems, around) for block in node.get("numbering").items()
    ]
    for block, block_node in zip(blocks, node.get("numbering").items(), strict=True):
        if block is not None:
            _attempt(block_node, problems, _number, block, names)
    # No place may be defined by another, or the order of the entries would matter.
    places = node.get("places").entries()
    hexes = {name: _hex_at(place, names, problems) for name, place in places.items()}
    for name, hex in hexes.items():
        stand_in = names.board.at(1, 1)  # keeps one faulty place from being reported at each use
        _attempt(places[name], problems, names.add_place, name, stand_in if hex is None else hex)
    blocked = {_hex_at(item, names, []) for item in node.get("blocked").items()}
    positions = frozenset(names.board.positions[hex] for hex in blocked if hex is not None)
    names.board = _board(grid.columns, grid.rows, grid.layout, positions)
    return validate(MapSpec, node, problems, around)


def main_region(airfields: Node, names: HexNames) -> set[Hex] | None:
    """The connected part of the map that holds the most airfields, if the map has parts."""
    if not names.board.blocked:
        return None
    hexes = [_hex_at(field.get("hex"), names, []) for field in airfields.entries().values()]
    return max(
        names.board.regions(),
        key=lambda region: (sum(hex in region for hex in hexes), len(region), min(region)),
        default=set(),
    )


def locate_picture(node: Node, folder: Path, problems: list[Problem]) -> None:
    """Make the picture's path absolute, so that it holds wherever the scenario is stored."""
    if not isinstance(node.value, str):
        return
    from PIL import Image  # Few scenarios have a picture, and the import takes time.

    try:
        path = (folder / node.value.replace("\\", "/")).resolve()
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=_FORMATS) as picture,
        ):
            if picture.width * picture.height > limits.PICTURE_PIXELS:
                raise ValueError(f"it is over the limit of {limits.PICTURE_PIXELS:,} pixels")
            picture.verify()
        node.value = str(path)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = getattr(error, "strerror", None) or error
        problems.append(node.problem(f"cannot read {node.value!r} as a PNG or JPEG: {reason}"))


def _hex_at(node: Node, names: HexNames, problems: list[Problem]) -> Hex | None:
    try:
        return names.parse(node.plain())
    except ValueError as error:
        problems.append(node.problem(str(error)))
        return None


def _attempt(
    node: Node, problems: list[Problem], action: Callable[..., None], *args: object
) -> None:
    try:
        action(*args)
    except ValueError as error:
        problems.append(node.problem(str(error)))


def _number(block: NumberingSpec, names: HexNames) -> None:
    """Number a block in running order, from one corner to the opposite one."""
    board = names.board
    start = (1, 1) if block.corner is None else board.positions[block.corner]
    end = (board.columns, board.rows) if block.to is None else board.positions[block.to]
    columns, rows = (
        range(first, last + 1) if first <= last else range(first, last - 1, -1)
        for first, last in zip(start, end, strict=True)
    )
    if block.by == "rows":
        positions = [(column, row) for row in rows for column in columns]
    else:
        positions = [(column, row) for column in columns for row in rows]
    for number, position in enumerate(positions, block.first):
        names.add_number(number, board.at(*position))
