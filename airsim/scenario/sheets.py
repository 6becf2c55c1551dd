"""Aircraft cards, flights and orders from a CSV file or a workbook."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from airsim.base import spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.orders import ORDERS
from airsim.reading.headings import spellings
from airsim.reading.nodes import Node, dotted
from airsim.reading.records import RecordReader, column_keys, row_number_column
from airsim.reading.settings import parse_value
from airsim.reading.shapes import Record, Shape
from airsim.reading.tables import ID, Keys, Layout, read_table, tables_in
from airsim.reading.values import ValueReader
from airsim.reading.yamlfile import duplicate
from airsim.scenario.amendments import LINK, amend
from airsim.scenario.spec import AircrewSpec, CardSpec, CombatStateSpec, FlightSpec

_LISTS = ("via", "avoid", "flight")
# The key that a plain word stands for, in a column that can also hold a whole {...}.
_SHORTHANDS = {"order": "type", "then": "type", "after": "flight"}
_CHAINED_IN_COLUMNS = 3
_FLIGHT_SHEETS = ("flights", "orders", "звенья", "приказы")
ORDERS_HEAD = ("side", "game", "phase", "turn")


def _key_paths(shapes: Mapping[str, Shape], above: Keys = ()) -> Iterator[tuple[Keys, Shape]]:
    for key, shape in shapes.items():
        yield (*above, key), shape
        if isinstance(shape, Record):
            yield from _key_paths(shape.keys, (*above, key))


def _layout(
    what: str,
    sheet_names: tuple[str, ...],
    places: Mapping[Keys, Shape],
    ids: tuple[str, ...],
    distinctive: set[Keys],
    example: str,
) -> Layout:
    """A heading is a dotted path, which may leave out `order`, `doctrine` and `d10`.

    `ids` are the headings of the column that names each row.
    """
    paths = {keys: keys for keys in places}
    for omitted in (("doctrine",), ("order",), ("order", "doctrine", "d10")):
        for keys in places:
            paths.setdefault((*(key for key in keys[:-1] if key not in omitted), keys[-1]), keys)
    columns = {name: ID for id in ids for name in spellings([id])}
    for path, keys in paths.items():
        for name in spellings(path):
            columns.setdefault(name, keys)
    numbers = {
        keys for keys, shape in places.items() if isinstance(shape, ValueReader) and shape.numeric
    }
    return Layout(what, sheet_names, columns, distinctive, example, numbers)


def _cards() -> Layout:
    places = dict(_key_paths(Record(CardSpec).keys))
    names = ("aircraft", "cards", "самолеты", "карточки")
    ids, distinctive = ("aircraft", "name", "id"), set(places) - {("points",)}
    example = "aircraft, speed, maneuver"
    layout = _layout(phrase("aircraft cards"), names, places, ids, distinctive, example)
    return replace(layout, columns={**layout.columns, "russian_name": ("russian",)})


def _flights() -> Layout:
    own = Record(FlightSpec).keys
    places = dict(_key_paths({key: shape for key, shape in own.items() if key != "orders"}))
    places |= _order_paths()
    example = "id, aircraft, airfield, order"
    return _layout(phrase("flights"), _FLIGHT_SHEETS, places, ID, {("aircraft",)}, example)


def _order_paths() -> dict[Keys, Shape]:
    order = {k: shape for one in ORDERS.values() for k, shape in Record(one, "order").keys.items()}
    places: dict[Keys, Shape] = {("order",): order["then"]}
    for chained in range(_CHAINED_IN_COLUMNS + 1):
        places |= _key_paths(order, ("order", *["then"] * chained))
    return places


def _orders() -> Layout:
    places = _order_paths() | {(key,): ValueReader(None, {}) for key in ORDERS_HEAD}
    names = ("orders", "приказы")
    return _layout(phrase("orders"), names, places, ID, {("order",)}, "id, order, hex")


def _fighters() -> Layout:
    text = ValueReader(None, {})
    shapes = (
        Record(AircrewSpec).keys | Record(CombatStateSpec).keys | {"side": text, "quarry": text}
    )
    places, ids, example = dict(_key_paths(shapes)), ("id", "flight"), "id, side, aircraft"
    return _layout(phrase("flights"), _FLIGHT_SHEETS, places, ids, {("aircraft",)}, example)


def _layouts() -> dict[str, Layout]:
    """The layouts are made anew each time, since a program may have registered another order."""
    return {"flights": _flights(), "fighters": _fighters(), "cards": _cards()}


def sheet_kinds(path: Path) -> list[str]:
    """What the tables in a file are: `cards`, `flights`, `fighters` (of a fight) or `orders`."""
    layouts = {"orders": _orders()} | _layouts()
    found = [table.layout for table in tables_in(path, list(layouts.values()))]
    return [kind for kind, layout in layouts.items() if layout in found]


def include_tables(root: Node, folder: Path, problems: list[Problem], *, fight: bool) -> None:
    """Where `aircraft` or `flights` names a file, put that file's rows in its place."""
    kinds = {"aircraft": "cards", "flights": "fighters" if fight else "flights"}
    for key, node in root.entries().items():
        section = spelling.keyword(key)
        link = (node.child(LINK) or node).value
        if section in kinds and isinstance(link, str) and link:
            path, beside = folder / link.replace("\\", "/"), node.entries()
            try:
                node.value = _entries(path, section, kinds[section], problems)
                shape = Record(CardSpec if section == "aircraft" else FlightSpec)
                amend(node, beside, shape, problems)
            except InputError as error:
                if node.file is None:
                    raise
                node.path = key
                raise InputError(
                    *(p if p.line else node.problem(f"{p.file}: {p.message}") for p in error.errors)
                ) from None


def orders_in_sheet(path: Path, problems: list[Problem]) -> Node:
    """The tree that an orders file would give. Any row may say what holds for the whole file."""
    rows, root = _entries(path, "", "orders", problems), Node({}, str(path), 1)
    for row in rows.values():
        for key in filter(row.child, ORDERS_HEAD):
            if (first := root.value.setdefault(key, row.get(key))).plain() != row.get(key).plain():
                message = tr(
                    "line {line} says otherwise; a file has only one {key}",
                    line=first.line,
                    key=key,
                )
                problems.append(row.get(key).problem(message))
    orders = {id: row.child("orders") or row.holding(None) for id, row in rows.items()}
    root.update(orders=root.holding(orders))
    return root


def _entries(path: Path, section: str, kind: str, problems: list[Problem]) -> dict[str, Node]:
    layouts = _layouts()
    if kind == "orders":  # A sheet of flights will do, and its other columns get a warning.
        table = read_table(path, _orders(), [layouts["cards"]], problems)
    else:
        others = [layout for layout in layouts.values() if layout.what != layouts[kind].what]
        table = read_table(path, layouts[kind], others, problems)
    words = {heading for layout in layouts.values() for heading in layout.columns}
    keys = column_keys(table, problems, words)
    if ID not in keys.values():
        column = next((n for n in keys if keys[n] == ("order", "flight")), row_number_column(table))
        if column is None or kind == "cards":
            wanted = table.layout.example.partition(",")[0]
            message = tr("the table needs a column {wanted!r}", wanted=wanted)
            raise InputError(Problem(message, table.file, table.header.line))
        keys[column] = ID
    entries: dict[str, Node] = {}
    for line, cells in RecordReader(table, keys, problems).records():
        _add_row(entries, cells, Node({}, table.file, line, section), problems)
    return entries


def _add_row(
    entries: dict[str, Node], cells: dict[Keys, str], row: Node, problems: list[Problem]
) -> None:
    id = _without_text_marker(cells.pop(ID, ""))
    if not id:
        problems.append(row.problem(tr("this row has no id; fill it in, or clear the row")))
        return
    row.path = dotted(row.path, id)
    for keys, cell in cells.items():
        try:
            value = _cell(_without_text_marker(cell), keys[-1], row.file or "")
        except InputError as error:
            problems += [row.get(*keys).problem(problem.message) for problem in error.errors]
            continue
        for key in reversed(keys):
            value = {key: value}
        _merge(row, value, problems)
    if (order := row.value.pop("order", None)) is not None:
        row.value["orders"] = order.holding([order])
    first = entries.setdefault(id, row)
    if first is row:
        return
    # A further row for a flight is its next sortie, and may repeat the flight's own cells.
    orders = row.value.pop("orders", None)
    changed = [key for key, node in row.value.items() if node.plain() != first.get(key).plain()]
    if orders is None or "orders" not in first.value:
        problems.append(duplicate(id, first, row))
    elif changed:
        message = tr(
            "line {line} says otherwise; a further row only adds an order", line=first.line
        )
        problems += [row.get(key).problem(message) for key in changed]
    else:
        first.value["orders"].value += orders.value


def _without_text_marker(text: str) -> str:
    """Remove what marks a cell as text in a spreadsheet: a leading apostrophe, or ="..."."""
    return re.sub(r"^'|^=\"(.*)\"$", lambda guard: guard[1] or "", text)


def _cell(text: str, key: str, file: str) -> object:
    if text.startswith(("[", "{")) and key not in ("name", "russian"):
        return parse_value(text, file)
    if key in _LISTS and len(parts := re.split(" *[,;] *", text)) > 1:
        return parts
    return {_SHORTHANDS[key]: text} if key in _SHORTHANDS else text


def _merge(node: Node, value: object, problems: list[Problem]) -> None:
    """Several cells may give the keys of one record, but no two may give the same key."""
    if isinstance(value, dict) and isinstance(node.value, dict | None):
        node.value = node.value or {}
        for key, item in value.items():
            _merge(node.value.setdefault(key, node.get(key)), item, problems)
    elif node.value is not None:
        problems.append(node.problem(tr("two cells of this row give this; clear one of them")))
    elif isinstance(value, list):
        node.value = [node.holding(None) for _ in value]
        for child, item in zip(node.value, value, strict=True):
            _merge(child, item, problems)
    else:
        node.value = value
