"""The hex map: a graph of open hexes, with distances and the rule for one step."""

from collections.abc import Callable, Iterable
from math import sqrt
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:  # It is slow to import, and a map with nothing in the way needs no search.
    import networkx as nx

# A hex is its axial coordinates packed into one integer. The difference of two hexes then
# stands for their offset, so a distance is one subtraction and one look-up.
Hex = int
Position = tuple[int, int]
Hazards = tuple[tuple[Hex, int, int], ...]  # centre, radius, and extra cost of a hex inside

LAYOUTS: Final = ("flat-even", "flat-odd", "pointy-even", "pointy-odd")
_AXIAL_OFFSETS: Final = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))
_MOST_REMEMBERED: Final = 1_000_000


class Memo(dict[Hex, Any]):
    """A function of a hex as a table that fills itself, since a look-up is faster than a call."""

    def __init__(self, function: Callable[[Hex], Any]) -> None:
        super().__init__()
        self._function = function

    def __missing__(self, hex: Hex) -> Any:
        value = self[hex] = self._function(hex)
        return value


class Way(dict[Hex, Hex]):
    """The next hex toward one goal, from each hex that is looked up. The goal leads to itself."""

    def __init__(self, board: "Board", goal: Hex, tolls: dict[Hex, int]) -> None:
        super().__init__({goal: goal})
        self._board = board
        self._goal = goal
        self._tolls = tolls  # what a hex costs beyond 1
        self._costs: dict[Hex, int] = {}  # to the goal, as far as they have been searched

    def __missing__(self, here: Hex) -> Hex:
        board, costs, tolls = self._board, self._costs, self._tolls
        if here not in costs and (straight := self._clear_straight_from(here)):
            self.update(straight)
            board.remembered += len(straight)
        else:
            if here not in costs:
                self._search(here)
            cheapest = [
                hex
                for hex in board.graph.neighbors(here)
                if costs.get(hex) == costs[here] - 1 - tolls.get(hex, 0)
            ]
            self[here] = board.straightest(cheapest, self._goal)
        return self[here]

    def _clear_straight_from(self, here: Hex) -> dict[Hex, Hex]:
        """The steps that an empty map would give. If nothing is in their way, none are better."""
        board, goal, steps = self._board, self._goal, {}
        while here != goal:
            step = steps[here] = board.open_step(here, goal)
            if step in board.blocked or (step in self._tolls and step != goal):
                return {}
            if not (board.blocked or self._tolls):
                break
            here = step
        return steps

    def _search(self, start: Hex) -> None:
        """Dijkstra's search from the goal, with edges weighted as A* would, so it stays narrow."""
        import networkx as nx

        lengths, tolls, goal = self._board.lengths, self._tolls, self._goal

        def detour(entered: Hex, left: Hex, _: object) -> int:
            return 1 + tolls.get(entered, 0) + lengths[left - start] - lengths[entered - start]

        for longest in (2, 8, 32, 128, None):
            found = nx.single_source_dijkstra_path_length(self._board.graph, goal, longest, detour)
            if start in found:
                break
        direct = lengths[goal - start]
        self._costs.update(
            {hex: int(n) + direct - lengths[hex - start] for hex, n in found.items()}
        )
        self._board.remembered += len(found)


class Board:
    """The map. Its caches depend only on its arguments, so threads and runs can share one."""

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
        self._tolls: dict[Hazards, dict[Hex, int]] = {}
        self._ways: dict[tuple[Hex, Hazards], Way] = {}
        self._routes: dict[tuple[Hex, Hex, Hazards, tuple[Hex, ...], int], list[Hex]] = {}
        self.direct_ways: dict[Hex, Way] = Memo(self.toward)  # with no hazards, by goal
        self.remembered = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """For `pickle` and `copy`, which cannot take a compiled object apart."""
        blocked = [self.positions[hex] for hex in sorted(self.blocked) if hex in self.positions]
        return Board, (self.columns, self.rows, self.layout, blocked)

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
        if 3 * radius * radius > len(self.positions):
            return [hex for hex in self.positions if self.lengths[hex - centre] <= radius]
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
            import networkx as nx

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
            import networkx as nx

            self._regions = list(nx.connected_components(self.graph))
        return self._regions

    def connected(self, one: Hex, other: Hex) -> bool:
        return not self.blocked or any(one in part and other in part for part in self.regions())

    def toward(self, goal: Hex, hazards: Hazards = ()) -> Way:
        """The cheapest way to a hex, round blocked hexes and any hazards."""
        way = self._ways.get((goal, hazards))
        if way is None:
            self._make_room()
            way = self._ways[goal, hazards] = Way(self, goal, self._tolls_of(hazards))
        return way

    def step(self, here: Hex, goal: Hex, hazards: Hazards = ()) -> Hex:
        return self.toward(goal, hazards)[here]

    def route(
        self,
        here: Hex,
        goal: Hex,
        hazards: Hazards = (),
        via: tuple[Hex, ...] = (),
        within: int = 0,
    ) -> list[Hex]:
        """Every step from here, by way of `via`, until the goal is `within` so many hexes."""
        key = here, goal, hazards, via, within
        hexes = self._routes.get(key)
        if hexes is None:
            hexes = []
            for stop, near in [*[(waypoint, 0) for waypoint in via], (goal, within)]:
                way = self.toward(stop, hazards)
                while self.lengths[here - stop] > near:
                    here = way[here]
                    hexes.append(here)
            self._make_room()
            self._routes[key] = hexes
            self.remembered += len(hexes) + 1
        return list(hexes)

    def open_step(self, here: Hex, goal: Hex) -> Hex:
        """The next hex toward a goal, if no hex were blocked."""
        away = self.lengths[here - goal]
        around = self.area(here, 1)
        return self.straightest([hex for hex in around if self.lengths[hex - goal] < away], goal)

    def straightest(self, hexes: list[Hex], goal: Hex) -> Hex:
        if len(hexes) == 1:
            return hexes[0]
        goal_q, goal_r = self._axial(*self.positions[goal])
        ranked = []
        for hex in hexes:
            q, r = self._axial(*self.positions[hex])
            dq, dr = q - goal_q, r - goal_r
            ranked.append((dq * dq + dq * dr + dr * dr, self.positions[hex], hex))
        return min(ranked)[2]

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

    def _tolls_of(self, hazards: Hazards) -> dict[Hex, int]:
        tolls = self._tolls.get(hazards)
        if tolls is None:
            tolls = {}
            for centre, radius, extra in hazards:
                for hex in self.area(centre, radius):
                    tolls[hex] = tolls.get(hex, 0) + extra
            self._tolls[hazards] = tolls
            self.remembered += len(tolls)
        return tolls

    def _make_room(self) -> None:
        # A long batch on a large map would otherwise remember every pair of hexes. A flight
        # holds on to its own way, so this never makes it search twice in a turn.
        if self.remembered > _MOST_REMEMBERED:
            self._tolls, self._ways, self._routes, self.remembered = {}, {}, {}, 0
            self.direct_ways = Memo(self.toward)
