"""What an order is told when the planner asks how a flight might use it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from airsim.orders.view import FlightView, SkyView
from airsim.reading import fields
from airsim.reading.shapes import Listed, Shape
from airsim.reading.values import ValueReader
from airsim.rules.board import Hex
from airsim.rules.hexnames import HexNames

Keys = dict[str, Any]  # an order's keys and values, as a file would give them

DETOURS = 3, 5  # hexes off the straight way, which clear flak and a patrol of the usual radius


class Objective(NamedTuple):
    type: str
    hex: Hex
    turns: int
    first: int


@dataclass(frozen=True)
class PlanningContext:
    """The theatre as a flight's side knows it, before anything has taken off."""

    me: FlightView
    sky: SkyView
    names: HexNames
    turns: range
    objectives: Sequence[Objective]  # the side's own, where they are about a hex
    places: Sequence[Hex]  # the hexes of its objectives, its orders, and the sites that it knows
    traffic: Sequence[tuple[Hex, int]]  # where the enemy is expected, and in which turn
    ids: Mapping[tuple[str, str], Sequence[str]]  # by flight, site or airfield; and own or enemy
    to_search: Sequence[tuple[Hex, int]] = ()  # zones in which to look for hidden sites

    @property
    def is_armed(self) -> bool:
        return self.me.combatant.armed[self.me.strength]

    @property
    def is_fighter(self) -> bool:
        """The role counts too, so that a bomber with a nose gun is not sent after aircraft."""
        return self.is_armed and self.me.combatant.card.role == "fighter"

    def written(self, hex: Hex) -> Any:
        return self.names.written(hex)

    def values(self, shape: Shape) -> list[Any]:
        """What is worth trying for a key of this shape."""
        if isinstance(shape, Listed):
            return [[value] for value in self.values(shape.item)]
        if not isinstance(shape, ValueReader):
            return []
        if fields.is_hex(shape):
            return list(map(self.written, self.places))
        if "names" in shape.form:
            sides = ["own", "enemy"] if shape.form["side"] == "any" else [shape.form["side"]]
            ids = [id for k in shape.form["names"] for s in sides for id in self.ids[k, s]]
            return [id for id in ids if id not in (self.me.id, self.me.home.id)]
        if shape.numeric:
            return [min(max(1, shape.schema["minimum"]), shape.schema["maximum"])]
        return options_of(shape)

    def near(self, hex: Hex) -> list[Any]:
        return [self.written(other) for other in self.sky.board.area(hex, 2) if other != hex]

    def detours(self, goal: Hex) -> Iterator[Any]:
        """Waypoints to either side of the way there."""
        board, home = self.sky.board, self.me.home.hex
        way = self.sky.route(self.me.side, home, [goal], False)
        for middle in way[len(way) // 2 :][:1]:
            for hex in board.area(middle, max(DETOURS)):
                off_centre = abs(board.distance(home, hex) - board.distance(hex, goal))
                if board.distance(middle, hex) in DETOURS and off_centre <= min(DETOURS):
                    yield self.written(hex)


def options_of(shape: Shape) -> list[Any]:
    """The possible values of a keyword or a flag. Any other kind of key gives an empty list."""
    schema = shape.schema if isinstance(shape, ValueReader) else {}
    return [False, True] if schema.get("type") == "boolean" else list(schema.get("enum", ()))
