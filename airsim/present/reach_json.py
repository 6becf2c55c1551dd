"""The turn in which each flight could reach each hex, if all the weather in the forecast comes."""

from collections.abc import Sequence
from typing import Any

from airsim.engine.phase.pieces import Flight
from airsim.engine.phase.sky import Sky
from airsim.rules.board import Board, Hex
from airsim.rules.modifiers import Modifier

Cruises = tuple[tuple[int, ...], ...]  # for each turn of a sortie, the cruise in each climate
Sorties = dict[Cruises, int]  # each with the first turn in which the flight could set out on it
_NEVER = 0


def steps_from(board: Board, start: Hex) -> list[int]:
    """To each hex of the board, or -1 where there is no way."""
    if not board.blocked:
        return [board.distance(start, hex) for hex in board.positions]
    import networkx as nx

    found = nx.single_source_shortest_path_length(board.graph, start)
    return [found.get(hex, -1) for hex in board.positions]


class _Climates:
    """The parts of the map in which the same modifiers change a flight's cruise."""

    def __init__(self, sky: Sky, modifiers: Sequence[Modifier]) -> None:
        self.modifiers, ground = modifiers, sky.scenario.ground
        self.of_hex = dict.fromkeys(sky.board.positions, 0)
        if any(one.areas or one.terrain is not None for one in modifiers):
            numbers: dict[tuple[bool, ...], int] = {}
            for hex in self.of_hex:
                reached = tuple([one.reaches(hex, ground.get(hex, ())) for one in modifiers])
                self.of_hex[hex] = numbers.setdefault(reached, len(numbers))
        self.samples = [*{number: hex for hex, number in self.of_hex.items()}.values()]


class Reaches:
    """Flights that would fly alike share one of the `tables`, in which 0 stands for never."""

    def __init__(self, sky: Sky) -> None:
        self.tables: list[dict[str, list[int]]] = []
        self._sky = sky
        self._numbers: dict[object, int] = {}
        self._climates: dict[tuple[Modifier, ...], _Climates] = {}
        self._ways: dict[Hex, list[tuple[Hex, Hex]]] = {}

    def entry(self, flight: Flight) -> dict[str, Any]:
        """The number of its table, and for a flight on the ground, when it can first take off."""
        scenario, state = self._sky.scenario, flight.plan.state
        traits = flight.combatant.traits(flight.order_type())
        own = [one for one in self._sky.modifiers if one.suits(traits) and not one.needs_fight]
        slowing = tuple(one for one in own if one.add.get("cruise"))
        if slowing not in self._climates:
            self._climates[slowing] = _Climates(self._sky, slowing)
        climates, entry = self._climates[slowing], dict[str, Any]()
        if state is not None and state.hex is not None:
            start, endurance = state.hex, flight.endurance - state.turns_flown
            departures = [scenario.first_turn]
        else:
            start, endurance = flight.home.hex, flight.endurance
            ready = max(scenario.first_turn, (state and state.ready) or 0)
            departures = self._flying_turns(flight, ready)
            first = departures[0] if departures else None
            if first != scenario.first_turn and not scenario.why_cannot_fly(flight.id):
                entry["delay"] = {"until": first, "isWeather": first != ready <= scenario.turns}
        sorties = self._sorties(flight, climates, departures, endurance)
        by_steps = len(climates.samples) == 1 and not flight.plan.is_aloft
        key = None if by_steps else (start, slowing), tuple(sorties.items())
        if key not in self._numbers:
            self._numbers[key] = len(self.tables)
            self.tables.append(
                {"bySteps": _turns_by_steps(sorties)}
                if by_steps
                else {"byHex": self._turns_by_hex(start, climates, sorties)}
            )
        return entry | {"reach": self._numbers[key], "isSlowed": _is_slowed(flight, sorties)}

    def _flying_turns(self, flight: Flight, ready: int) -> list[int]:
        if self._sky.scenario.why_cannot_fly(flight.id):
            return []
        bans = [one for one in self._sky.within_reach(flight, flight.home.hex) if one.grounds]
        turns = range(ready, self._sky.scenario.turns + 1)
        return [turn for turn in turns if not any(one.holds_outside_fights(turn) for one in bans)]

    def _sorties(
        self, flight: Flight, climates: _Climates, departures: Sequence[int], endurance: int
    ) -> Sorties:
        """A later take-off counts only if it meets other weather, which may let it fly further."""
        sky, last = self._sky, self._sky.scenario.turns
        by_weather: dict[tuple[bool, ...], tuple[int, ...]] = {}
        by_turn = []
        for turn in range(last + 1):
            weather = tuple([one.holds_outside_fights(turn) for one in climates.modifiers])
            if weather not in by_weather:
                by_weather[weather] = tuple([sky.cruise(flight, h, turn) for h in climates.samples])
            by_turn.append(by_weather[weather])
        sorties: Sorties = {}
        for turn in departures:
            cruises = tuple(by_turn[turn : turn + endurance])
            if not any(earlier[: len(cruises)] == cruises for earlier in sorties):
                sorties[cruises] = turn
        return sorties

    def _turns_by_hex(self, start: Hex, climates: _Climates, sorties: Sorties) -> list[int]:
        """A flight's cruise in a turn is that of the hex on which it begins the turn."""
        if start not in self._ways:
            self._ways[start] = _ways_from(self._sky.board, start)
        soonest: dict[Hex, int] = {}
        climate = climates.of_hex
        for cruises, departure in sorties.items():
            # At each hex: the turns of the sortie before this one, and the steps left in this one.
            reached = {start: (0, cruises[0][climate[start]])} if cruises else {}
            for before, hex in self._ways[start]:
                if before in reached:
                    flown, left = reached[before]
                    if left:
                        reached[hex] = flown, left - 1
                    elif flown + 1 < len(cruises):
                        reached[hex] = flown + 1, cruises[flown + 1][climate[before]] - 1
            for hex, (flown, _) in reached.items():
                if hex not in soonest or departure + flown < soonest[hex]:
                    soonest[hex] = departure + flown
        return [soonest.get(hex, _NEVER) for hex in self._sky.board.positions]


def _is_slowed(flight: Flight, sorties: Sorties) -> bool:
    usual = flight.combatant.card.cruise
    return any(cruise < usual for cruises in sorties for turn in cruises for cruise in turn)


def _turns_by_steps(sorties: Sorties) -> list[int]:
    soonest: dict[int, int] = {}
    for cruises, departure in sorties.items():
        turns = [turn for turn, (cruise,) in enumerate(cruises, departure) for _ in range(cruise)]
        for steps, turn in enumerate([departure, *turns]):
            soonest[steps] = min(turn, soonest.get(steps, turn))
    return list(soonest.values())


def _ways_from(board: Board, start: Hex) -> list[tuple[Hex, Hex]]:
    """The last step of a shortest way to each hex, the nearest hexes first.

    Taking the two possible steps by turns keeps within a hex or so of the way that a flight takes,
    and costs far less than asking for every route.
    """
    steps = dict(zip(board.positions, steps_from(board, start), strict=True))
    around, ways = board.disc(1), []
    for hex in sorted(steps, key=steps.__getitem__):
        if (away := steps[hex]) > 0:
            nearer = [hex + way for way in around if steps.get(hex + way) == away - 1]
            ways.append((nearer[away % len(nearer)], hex))
    return ways
