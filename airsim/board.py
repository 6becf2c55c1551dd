"""The hex map: a graph of open hexes, with distances and the rule for one step."""

from collections.abc import Iterable, Iterator
from math import sqrt
from typing import Final

import networkx as nx

# A hex is its axial coordinates packed into one integer. The difference of two hexes then
# stands for their offset, so a distance is one subtraction and one look-up.
Hex = int
Position = tuple[int, int]
Hazards = tuple[tuple[Hex, int, int], ...]  # centre, radius, and extra cost of a hex inside

LAYOUTS: Final = ("flat-even", "flat-odd", "pointy-even", "pointy-odd")
_AXIAL_OFFSETS: Final = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))
_MOST_REMEMBERED: Final = 400_000


class _Ripple:
    """Graph distances from one goal, searched only as far as they have been asked for."""

    def __init__(self, layers: Iterator[list[Hex]]) -> None:
        self.layers = layers
        self.edges_from_goal: dict[Hex, int] = {}
        self.depth = 0

    def reach(self, hex: Hex) -> int:
        """Search until `hex` is found, and return how many hexes that added."""
        known = len(self.edges_from_goal)
        while hex not in self.edges_from_goal:
            self.edges_from_goal.update(dict.fromkeys(next(self.layers), self.depth))
            self.depth += 1
        return len(self.edges_from_goal) - known


class Board:
    def __init__(
        self, columns: int, rows: int, layout: str = "flat-even", blocked: Iterable[Position] = ()
    ) -> None:
        self.columns = columns
        self.rows = rows
        self.layout = layout
        self.flat = layout.startswith("flat")
        self._shift = 1 if layout.endswith("even") else 0
        self._q_span = columns if self.flat else columns + rows // 2 + 1
        self._r_span = rows + columns // 2 + 1 if self.flat else rows
        self._stride = 2 * self._r_span + 1
        self.positions: dict[Hex, Position] = {
            self.at(column, row): (column, row)
            for column in range(1, columns + 1)
            for row in range(1, rows + 1)
        }
        self.blocked = frozenset(self.at(column, row) for column, row in blocked)
        self.lengths = self._length_table()
        self._graph: nx.Graph[Hex] | None = None
        self._regions: list[set[Hex]] = []
        self._discs: dict[int, tuple[int, ...]] = {}
        self._steps: dict[Hex, dict[Hex, Hex]] = {}
        self._ripples: dict[Hex, _Ripple] = {}
        self._detours: dict[tuple[Hex, Hazards], dict[Hex, Hex]] = {}
        self._remembered = 0

    def at(self, column: int, row: int) -> Hex:
        q, r = self._axial(column, row)
        return q * self._stride + r

    def distance(self, one: Hex, other: Hex) -> int:
        """Plain hex distance, which ignores blocked hexes."""
        return self.lengths[one - other]

    def disc(self, radius: int) -> tuple[int, ...]:
        """What to add to a hex to get each hex within `radius`. Some sums fall off the map."""
        if radius not in self._discs:
            q_reach, r_reach = min(radius, self._q_span), min(radius, self._r_span)
            self._discs[radius] = tuple(
                q * self._stride + r
                for q in range(-q_reach, q_reach + 1)
                for r in range(-r_reach, r_reach + 1)
                if abs(q + r) <= radius
            )
        return self._discs[radius]

    def area(self, centre: Hex, radius: int) -> list[Hex]:
        return [centre + way for way in self.disc(radius) if centre + way in self.positions]

    def centre(self, hex: Hex) -> tuple[float, float]:
        """Where to draw a hex. Neighbours are 1 apart, and y grows downward."""
        column, row = self.positions[hex]
        if self.flat:
            return column * sqrt(3) / 2, row + (column + self._shift) % 2 / 2
        return column + (row + self._shift) % 2 / 2, row * sqrt(3) / 2

    @property
    def graph(self) -> "nx.Graph[Hex]":
        if self._graph is None:
            graph: nx.Graph[Hex] = nx.Graph()
            open_hexes = self.positions.keys() - self.blocked
            ways = [q * self._stride + r for q, r in _AXIAL_OFFSETS[:3]]
            graph.add_nodes_from(open_hexes)
            graph.add_edges_from(
                [(hex, hex + way) for hex in open_hexes for way in ways if hex + way in open_hexes]
            )
            self._graph = graph
        return self._graph

    def regions(self) -> list[set[Hex]]:
        """The parts into which blocked hexes cut the map."""
        if not self._regions:
            self._regions = list(nx.connected_components(self.graph))
        return self._regions

    def connected(self, one: Hex, other: Hex) -> bool:
        return not self.blocked or any(one in part and other in part for part in self.regions())

    def step(self, here: Hex, goal: Hex, hazards: Hazards = ()) -> Hex:
        """The next hex on the way to another one, by the cheapest way round any hazards."""
        if hazards:
            return self._detour_step(here, goal, hazards)
        try:
            return self._steps[goal][here]
        except KeyError:
            self._make_room()
            step = self._straightest(self._nearer_neighbours(here, goal), goal)
            self._steps.setdefault(goal, {})[here] = step
            self._remembered += 1
            return step

    def route(self, here: Hex, goal: Hex, hazards: Hazards = ()) -> list[Hex]:
        """Every step from here to the goal."""
        hexes = []
        while here != goal:
            here = self.step(here, goal, hazards)
            hexes.append(here)
        return hexes

    def _axial(self, column: int, row: int) -> tuple[int, int]:
        if self.flat:
            return column, row - (column + self._shift) // 2
        return column - (row + self._shift) // 2, row

    def _length_table(self) -> list[int]:
        lengths = [
            max(abs(q), abs(r), abs(q + r))
            for q in range(self._q_span + 1)
            for r in range(-self._r_span, self._r_span + 1)
        ][self._r_span :]
        # Python counts negative indexes from the end, where the mirror image lies.
        return lengths + lengths[:0:-1]

    def _nearer_neighbours(self, here: Hex, goal: Hex) -> list[Hex]:
        neighbours = self.graph.neighbors(here)
        if not self.blocked:
            away = self.distance(here, goal)
            return [hex for hex in neighbours if self.distance(hex, goal) < away]
        if goal not in self._ripples:
            self._ripples[goal] = _Ripple(nx.bfs_layers(self.graph, goal))
        ripple = self._ripples[goal]
        self._remembered += ripple.reach(here)
        edges = ripple.edges_from_goal
        return [hex for hex in neighbours if edges.get(hex) == edges[here] - 1]

    def _straightest(self, hexes: list[Hex], goal: Hex) -> Hex:
        goal_q, goal_r = self._axial(*self.positions[goal])
        ranked = []
        for hex in hexes:
            q, r = self._axial(*self.positions[hex])
            dq, dr = q - goal_q, r - goal_r
            ranked.append((dq * dq + dq * dr + dr * dr, self.positions[hex], hex))
        return min(ranked)[2]

    def _detour_step(self, here: Hex, goal: Hex, hazards: Hazards) -> Hex:
        if (goal, hazards) not in self._detours:
            self._make_room()
            self._detours[goal, hazards] = self._detours_to(goal, hazards)
            self._remembered += len(self.positions)
        return self._detours[goal, hazards][here]

    def _detours_to(self, goal: Hex, hazards: Hazards) -> dict[Hex, Hex]:
        cost = dict.fromkeys(self.positions, 1)
        for centre, radius, extra in hazards:
            for hex in self.area(centre, radius):
                cost[hex] += extra
        # The search runs backward from the goal, so a flight enters the hex that an edge leaves.
        best_steps, _ = nx.dijkstra_predecessor_and_distance(
            self.graph, goal, weight=lambda entered, _left, _edge: cost[entered]
        )
        return {hex: self._straightest(steps, goal) for hex, steps in best_steps.items() if steps}

    def _make_room(self) -> None:
        # A long batch on a large map would otherwise remember every pair of hexes.
        if self._remembered > _MOST_REMEMBERED:
            self._steps.clear()
            self._ripples.clear()
            self._detours.clear()
            self._remembered = 0
