"""Ways round the flak that a side knows of or has been fired on by, and round slow weather."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from airsim.engine.phase.pieces import Flight
from airsim.engine.phase.sky import Sky
from airsim.rules.board import Board, Hazards, Hex
from airsim.scenario.model import Scenario

_USUAL_RANGE = 2
SUPPOSED_RANGE = _USUAL_RANGE + 1  # It allows for a wrong guess at the gun's hex.
_TOLL_OF_FIRE = 6  # hexes of flight that are worth spending to avoid one under fire


class Route(NamedTuple):
    via: list[Hex]
    avoids_flak: bool  # that its side knows of
    is_return_under_fire: bool  # The straight way home passes a gun that has fired before.


def supposed_guns(view: Scenario) -> list[Hex]:
    """As few guns as explain the remembered fire. Flights meet a gun's range on its near side."""
    board, left, guns = view.board, [one.hex for one in view.fired_on], []
    assert view.view is not None
    side = view.view.side
    homes = [one.hex for one in view.sites.values() if (one.side, one.kind) == (side, "airfield")]

    def likelihood(hex: Hex) -> tuple[int, float]:
        explained = [one for one in left if board.distance(one, hex) <= _USUAL_RANGE]
        away = (math.dist(board.centre(hex), board.centre(home)) for home in homes)
        return len(explained), min(away, default=0)

    def guards(hex: Hex, reach: int) -> bool:
        enemies = (one for one in view.sites.values() if one.side != side)
        return any(board.distance(one.hex, hex) <= reach for one in enemies)

    while left:
        gun = max(board.area(left[0], _USUAL_RANGE), key=likelihood)
        # It would cover a target, and yet it fired well away from that: perhaps on the way home.
        is_doubtful = guards(gun, SUPPOSED_RANGE) and not guards(left[0], _USUAL_RANGE)
        guns.append(left[0] if is_doubtful else gun)
        left = [one for one in left if board.distance(one, guns[-1]) > _USUAL_RANGE]
    return guns


class Routes:
    def __init__(self, view: Scenario, sky: Sky) -> None:
        self._sky, self._board, self._guns = sky, view.board, supposed_guns(view)

    def to(self, goal: Hex, me: Flight, turn: int, detour: int = 0) -> Route:
        """From where the flight is. Fire that covers either end cannot be avoided."""
        board, sky, straight = self._board, self._sky, self._board.route(me.hex, goal)

        def in_the_way(hazards: Hazards) -> Hazards:
            return tuple(
                one
                for one in hazards
                if _crosses(board, straight, [one]) and not _crosses(board, [me.hex, goal], [one])
            )

        guns = in_the_way(tuple((hex, SUPPOSED_RANGE, _TOLL_OF_FIRE) for hex in self._guns))
        avoids = bool(in_the_way(sky.known_flak(me.side)))
        if guns:
            return Route(_waypoints(board, me.hex, goal, guns), avoids, True)
        if detour:
            return Route(_abreast(board, me.hex, goal, detour), avoids, False)
        via = self._round_weather(me, goal, straight, turn) if sky.modifiers else []
        return Route(via, avoids, False)

    def _round_weather(self, me: Flight, goal: Hex, straight: list[Hex], turn: int) -> list[Hex]:
        sky, best = self._sky, list[Hex]()
        turns = sky.turns_to_fly(me, me.hex, straight, turn)
        if turns > math.ceil(len(straight) / sky.cruise(me, me.hex, turn)):
            for via in (_abreast(self._board, me.hex, goal, off) for off in (3, -3, 5, -5)):
                way = self._board.route(me.hex, goal, (), tuple(via))
                if (taken := sky.turns_to_fly(me, me.hex, way, turn)) < turns:
                    best, turns = via, taken
        return best


def _crosses(board: Board, way: Sequence[Hex], hazards: Sequence[tuple[Hex, int, int]]) -> bool:
    return any(board.distance(hex, at) <= reach for hex in way for at, reach, _ in hazards)


def _waypoints(board: Board, start: Hex, goal: Hex, hazards: Hazards) -> list[Hex]:
    """The cheapest way, told by its corners: each is the farthest that a clear line reaches."""
    way, via = board.route(start, goal, hazards), [start]
    while way and _crosses(board, board.route(via[-1], goal), hazards):
        clear = (n for n in reversed(range(len(way))) if _is_clear(board, via[-1], way[n], hazards))
        if (corner := next(clear, None)) is None:
            return []  # There is no way round.
        via.append(way[corner])
        way = way[corner + 1 :]
    return via[1:]


def _is_clear(board: Board, start: Hex, end: Hex, hazards: Hazards) -> bool:
    return not _crosses(board, board.route(start, end), hazards)


def _abreast(board: Board, start: Hex, goal: Hex, offset: int) -> list[Hex]:
    """The open hex nearest to the point that is so far to one side of halfway."""
    (x, y), (to_x, to_y) = board.centre(start), board.centre(goal)
    if not (length := math.dist((x, y), (to_x, to_y))):
        return []
    share = offset / length
    point = (x + to_x) / 2 + (y - to_y) * share, (y + to_y) / 2 + (to_x - x) * share
    way = board.route(start, goal)
    near = (
        hex for hex in board.area(way[len(way) // 2], abs(offset)) if board.connected(hex, goal)
    )
    return [min(near, key=lambda hex: math.dist(board.centre(hex), point))]
