"""Reads the `map` section: the board, the names of its hexes, its terrain and blocked hexes."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import prod

from airsim.base import maxima, spelling
from airsim.base.errors import Problem, suggestion
from airsim.base.language import tr
from airsim.reading.fields import Scope, names_hex
from airsim.reading.nodes import Node
from airsim.reading.normalize import leaves, validate
from airsim.reading.shapes import Record
from airsim.rules.board import Board, Hex, Position
from airsim.rules.hexnames import HexNames
from airsim.scenario.aliases import names_in
from airsim.scenario.map.printed import BlockSpec, LabelsSpec, NumberingSpec
from airsim.scenario.map.spec import GridSpec, MapSpec, TiledMap

_SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")
_MOST_PRINTED = 4 * maxima.MAP_HEXES


# The variants of a study share one board, and with it every route found so far.
@lru_cache(4)
def _board(columns: int, rows: int, layout: str, blocked: frozenset[Position]) -> Board:
    return Board(columns, rows, layout, blocked)


def read_map(node: Node, scope: Scope, problems: list[Problem]) -> MapSpec | None:
    """Read the map, and make its hexes known to `scope` even if it has lesser faults."""
    if not node.value:
        problems.append(node.problem(tr("the map is missing; add map: {columns: 16, rows: 11}")))
        return None
    tiled = node.get("from").value
    if isinstance(tiled, TiledMap):
        # The tree is what results store, so it takes all that the file gave, and not its name.
        source = node.value.pop("from")
        given = {"columns": tiled.columns, "rows": tiled.rows, "layout": tiled.layout}
        node.value = {key: source.holding(value) for key, value in given.items()} | node.value
    elif tiled is not None:
        if not isinstance(tiled, str):  # Otherwise the file has been tried, and its fault reported.
            problems.append(node.get("from").problem(tr("expected the name of a Tiled map's file")))
        return None
    grid = validate(GridSpec, node, problems)
    if grid is None:
        return None
    names = HexNames(_board(grid.columns, grid.rows, grid.layout, frozenset()))
    scope.names = names
    if not _print_blocks(node, scope, problems):
        scope.names = None  # Every hex in the file would be reported too.
        return None
    # No place may be defined by another, or the order of the entries would matter.
    places = node.get("places").entries()
    hexes = {name: _hex_at(place, names, problems) for name, place in places.items()}
    for name, hex in hexes.items():
        stand_in = names.board.at(1, 1)  # keeps one faulty place from being reported at each use
        _attempt(places[name], problems, names.add_place, name, stand_in if hex is None else hex)
    for name, entry in node.get("russian").entries().items():
        if isinstance(entry.value, str) and entry.value:
            _attempt(entry, problems, names.add_russian, name, entry.value)
    if isinstance(tiled, TiledMap):
        _add_terrain(node, tiled, names)
    positions = frozenset(names.board.positions[hex] for hex in _blocked(node, names, problems))
    names.board = _board(grid.columns, grid.rows, grid.layout, positions)
    return validate(MapSpec, node, problems, scope)


def add_site_names(root: Node, names: HexNames) -> None:
    """Let the id of an airfield or a site stand for its hex, also in another one's `hex`."""
    standing_on: dict[str, list[str]] = {}
    found: list[tuple[str, Hex]] = []
    sites, called = root.get("sites").entries() | root.get("airfields").entries(), names_in(root)
    names.site_names = {id: called[id] for id in sites}
    for id, site in sites.items():
        if (hex := _hex_at(site.get("hex"), names, [])) is not None:
            found.append((id, hex))
        else:
            under = names.as_known(spelling.identifier(str(site.get("hex").value)))
            standing_on.setdefault(under, []).append(id)
    while found:
        id, hex = found.pop()
        names.sites[id] = hex
        found += [(other, hex) for other in standing_on.pop(id, [])]


def resolve_hexes(root: Node, shape: Record, names: HexNames) -> Iterator[Problem]:
    """Warn of each hex that could be meant another way, and write ids out as their hexes.

    A stored order then keeps its hex when the site moves, or is left out of what a side knows.
    """
    warned = set[tuple[str, bool]]()
    for key, section in root.entries().items():
        for node, kind in leaves(section, shape.keys[key]):
            if not names_hex(kind) or not isinstance(node.value, str):
                continue
            text = names.as_known(spelling.identifier(node.value))
            from_sheet = (node.file or "").lower().endswith(_SHEETS)
            if key != "map" and names.is_site(text):
                node.value = names.number(names.sites[text])
            elif (text, from_sheet) not in warned:
                warned.add((text, from_sheet))
                for code, message in names.doubts(text, from_sheet=from_sheet):
                    yield node.notice(code, message)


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


def _print_blocks(node: Node, scope: Scope, problems: list[Problem]) -> bool:
    """Give the hexes their printed names. Returns whether all the blocks are sound."""
    assert scope.names is not None
    models: dict[str, type[BlockSpec]] = {"labels": LabelsSpec, "numbering": NumberingSpec}
    printed = 0
    for key, model in models.items():
        known = len(problems)
        for item in node.get(key).items():
            if (block := validate(model, item, problems, scope)) is None:
                continue
            printed += prod(map(len, block.spans(scope.names.board)))
            if printed > _MOST_PRINTED:
                message = tr(
                    "the blocks are over the limit of {limit:,} printed names", limit=_MOST_PRINTED
                )
                problems.append(item.problem(message))
                return False
            _attempt(item, problems, block.print_on, scope.names)
        if len(problems) > known:
            return False
    return True


def _add_terrain(node: Node, tiled: TiledMap, names: HexNames) -> None:
    """The scenario's own terrain wins, both for the names and for the hexes that it lists."""
    own, board = node.get("terrain"), names.board
    if not isinstance(own.value, dict | None):
        return
    listed = {_hex_at(item, names, []) for kind in own.entries().values() for item in kind.items()}
    replaced = set(map(spelling.terrain, own.entries()))
    imported = {}
    for name, positions in tiled.terrain.items():
        hexes = [board.at(c, r) for c, r in positions if c <= board.columns and r <= board.rows]
        if spelling.terrain(name) not in replaced:
            kept = [names.number(hex) for hex in hexes if hex not in listed]
            imported[name] = own.holding([own.holding(number) for number in kept])
    node.value["terrain"] = own.holding(imported | own.entries())


def _blocked(node: Node, names: HexNames, problems: list[Problem]) -> set[Hex]:
    """`blocked` takes hexes, and any terrain whose name is not also that of a hex."""
    terrain = node.get("terrain").entries()
    known = set(map(spelling.terrain, terrain))
    hexes, kinds = set[Hex | None](), set[str]()
    for item in node.get("blocked").items():
        faults: list[Problem] = []
        hexes.add(_hex_at(item, names, faults))
        if faults and (kind := spelling.terrain(str(item.value))) in known:
            kinds.add(kind)
        elif faults and terrain and str(item.value).replace(" ", "").isalpha():
            advice = suggestion(item.value, [*terrain, *names.places])
            message = tr(
                "{value!r} is no hex and no terrain; {advice}", value=item.value, advice=advice
            )
            problems.append(item.problem(message))
        else:
            problems += faults
    for item in node.get("blocked_terrain").items():
        kinds.add(kind := spelling.terrain(str(item.value)))
        if isinstance(item.value, str) and kind not in known:
            advice = suggestion(item.value, terrain)
            message = tr("there is no terrain {value!r}; {advice}", value=item.value, advice=advice)
            problems.append(item.problem(message))
    for name, listed in terrain.items():
        if spelling.terrain(name) in kinds:
            hexes |= {_hex_at(item, names, []) for item in listed.items()}
    return {hex for hex in hexes if hex is not None}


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
