"""A side's view as arrays of fixed sizes. Nothing here is given more than the view."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airsim.engine.views.view import View
from airsim.orders import ORDERS
from airsim.orders.planning_context import Keys

KEEP, GO_HOME, FIRST_CANDIDATE = range(3)  # a flight's actions

_AIRCRAFT = ("role", "firepower", "bombs", "cruise")
# The columns of each array. A row that is not in use holds zeros, and a code counts from 1.
COLUMNS = {
    "game": ("turn", "turns_left", "score"),
    "flights": (
        "status", "strength", "column", "row", "order", "homebound", "turns_left", "ready",
        "sorties_ahead", *_AIRCRAFT,
    ),
    "enemies": ("known", "in_sight", "strength", "column", "row", "turn", *_AIRCRAFT),
    "sites": ("kind", "own", "strength", "column", "row"),
    "candidates": (
        "order", "column", "row", "distance", "radius", "turns", "start", "arrive", "repeat",
        "at_aircraft", "flight", "enemy", "site",
    ),
}  # fmt: skip
_STATUSES = ("ground", "air", "fight", "destroyed")
_ROLES = ("fighter", "attack", "bomber", "scout", "transport")
_KINDS = ("airfield", "flak", "target")


class Sizes(NamedTuple):
    """They are the user's, since sizes that fitted the scenario would tell of the enemy."""

    candidates: int
    enemies: int
    sites: int


def shapes_of(flights: int, sizes: Sizes) -> dict[str, tuple[int, ...]]:
    rows = {
        "game": (), "flights": (flights,), "enemies": (sizes.enemies,), "sites": (sizes.sites,),
        "candidates": (flights, sizes.candidates),
    }  # fmt: skip
    return {name: (*rows[name], len(columns)) for name, columns in COLUMNS.items()}


class Offer:
    """What one side is shown before a turn, and may choose from."""

    def __init__(self, view: View, sizes: Sizes) -> None:
        self.view, self._sizes = view, sizes
        self.candidates = {
            id: _some_of_each_type(view.candidates(id), sizes.candidates) for id in view.flights
        }
        latest_first = sorted(
            view.last_seen, key=lambda id: (id not in view.sighted, -(view.last_seen[id].turn or 0))
        )
        self.enemies = sorted(latest_first[: sizes.enemies])
        enemy_first = sorted(view.sites, key=lambda id: view.sites[id].side == view.side)
        self.sites = sorted(enemy_first[: sizes.sites])

    def masks(self) -> tuple[NDArray[np.int8], ...]:
        """For each flight, 1 for each action that is open to it."""
        masks = np.zeros((len(self.candidates), FIRST_CANDIDATE + self._sizes.candidates), np.int8)
        for mask, (id, flight) in zip(masks, self.view.flights.items(), strict=True):
            mask[: FIRST_CANDIDATE + len(self.candidates[id])] = 1
            is_busy = flight.strength and (flight.orders or flight.status == "fight")
            mask[GO_HOME] = bool(is_busy) and not self.view.over
        return tuple(masks)

    def orders(self, actions: Iterable[int]) -> dict[str, list[Keys]]:
        """By flight. An action that is masked out keeps the flight's orders."""
        chosen = zip(self.candidates.items(), self.masks(), actions, strict=True)
        return {
            id: [] if action == GO_HOME else [candidates[action - FIRST_CANDIDATE]]
            for (id, candidates), mask, action in chosen
            if action != KEEP and mask[action]
        }

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        view, shapes = self.view, shapes_of(len(self.candidates), self._sizes)
        arrays = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
        arrays["game"][:] = view.turn, view.scenario.turns - view.turn + 1, view.score
        _fill(arrays["flights"], map(self._flight, view.flights))
        _fill(arrays["enemies"], map(self._enemy, self.enemies))
        _fill(arrays["sites"], map(self._site, self.sites))
        for rows, (id, own) in zip(arrays["candidates"], self.candidates.items(), strict=True):
            _fill(rows, [self._candidate(id, keys) for keys in own])
        return arrays

    def _flight(self, id: str) -> list[float]:
        one = self.view.flights[id]
        return [
            _code(one.status, _STATUSES), one.strength, *one.hex,
            _code(one.order and one.order["type"], list(ORDERS)), one.homebound, one.turns_left,
            one.ready, len(one.orders), *self._aircraft(one.aircraft),
        ]  # fmt: skip

    def _enemy(self, id: str) -> list[float]:
        one = self.view.last_seen[id]
        return [
            1, id in self.view.sighted, one.strength or 0, *(one.hex or (0, 0)), one.turn or 0,
            *self._aircraft(one.aircraft),
        ]  # fmt: skip

    def _site(self, id: str) -> list[float]:
        one = self.view.sites[id]
        return [_code(one.kind, _KINDS), one.side == self.view.side, one.strength, *one.hex]

    def _aircraft(self, name: str) -> list[float]:
        card = self.view.scenario.cards[name]
        return [_code(card.role, _ROLES), card.firepower[card.size], card.bombs, card.cruise]

    def _candidate(self, id: str, keys: Keys) -> list[float]:
        view, board = self.view, self.view.scenario.board
        flight = next(iter(keys.get("flights") or [keys.get("flight")]))
        site = keys.get("site") or keys.get("airfield")
        pieces: Mapping[Any, Any] = {**view.flights, **view.last_seen, **view.sites}
        goal = getattr(pieces.get(site or flight), "hex", None)
        if "hex" in keys:
            goal = board.positions[view.scenario.names.parse(keys["hex"])]
        here = board.at(*view.flights[id].hex)
        place = (*goal, board.distance(here, board.at(*goal))) if goal else (0, 0, 0)
        numbers = [keys.get(key, 0) for key in ("radius", "turns", "start", "arrive", "repeat")]
        return [
            _code(keys["type"], list(ORDERS)), *place,
            *(one if isinstance(one, int | float) else 0 for one in numbers),
            keys.get("aim") == "aircraft", _code(flight, list(view.flights)),
            _code(flight, self.enemies), _code(site, self.sites),
        ]  # fmt: skip


def _some_of_each_type(candidates: Sequence[Keys], most: int) -> list[Keys]:
    """If there are too many, the types that have the most lose their last ones."""
    counts, ranked = Counter[str](), []
    for place, keys in enumerate(candidates):
        counts[keys["type"]] += 1
        ranked.append((counts[keys["type"]], place))
    return [candidates[place] for place in sorted(place for _, place in sorted(ranked)[:most])]


def _code(value: object, among: Sequence[object]) -> int:
    return among.index(value) + 1 if value in among else 0


def _fill(array: NDArray[np.float32], rows: Iterable[Sequence[float]]) -> None:
    for number, row in enumerate(rows):
        array[number] = row
