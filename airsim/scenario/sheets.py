"""Aircraft cards and flights from a spreadsheet's CSV file."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from airsim import cards, limits, spelling
from airsim.errors import InputError, Problem, suggestion
from airsim.orders import ORDERS
from airsim.orders.base import DoctrineSpec
from airsim.reading.nodes import Node, dotted
from airsim.reading.settings import parse_value
from airsim.reading.shapes import Record
from airsim.reading.text import read_text
from airsim.reading.yamlfile import duplicate
from airsim.scenario.spec import CardSpec, FlightSpec

Columns = dict[str, tuple[str, ...]]  # each heading, and the keys that its cells go under
Row = tuple[int, list[str]]

_ID = ("id",)
_LISTS = ("via", "avoid", "flight")


def _card_columns() -> Columns:
    columns: Columns = {key: (key,) for key in Record(CardSpec).keys if key != "d10"}
    columns |= {key: ("d10", key) for key in cards.D10_COLUMNS}
    columns |= {f"d10_{key}": ("d10", key) for key in cards.D10_COLUMNS}
    russian = {
        "скорость": "speed", "манёвр": "maneuver", "маневр": "maneuver", "оборона": "gunners",
        "интенсивность_огня": "firepower", "меткость": "accuracy", "защита": "protection",
    }  # fmt: skip
    columns |= {word: (key,) for word, key in russian.items()}
    columns["russian_name"] = ("russian",)
    return columns | dict.fromkeys(("aircraft", "name", "id", "самолёт", "самолет"), _ID)


def _flight_columns() -> Columns:
    order_keys = {key for order in ORDERS.values() for key in Record(order).keys}
    order_keys = (order_keys | {"type"}) - {"doctrine", "then"}
    columns: Columns = {key: ("order", key) for key in sorted(order_keys)}
    columns |= {f"order_{key}": ("order", key) for key in sorted(order_keys)}
    columns |= {key: ("doctrine", key) for key in Record(DoctrineSpec).keys}
    columns |= {f"doctrine_{key}": ("doctrine", key) for key in Record(DoctrineSpec).keys}
    nested = ("doctrine", "orders", "state", "record")
    columns |= {key: (key,) for key in Record(FlightSpec).keys if key not in nested}
    return columns | {
        "id": _ID, "order": ("order", "type"), "звено": _ID, "приказ": ("order", "type"),
        "самолёт": ("aircraft",), "самолет": ("aircraft",), "аэродром": ("airfield",),
        "гекс": ("order", "hex"),
    }  # fmt: skip


def include_tables(root: Node, folder: Path, problems: list[Problem]) -> None:
    """Where `aircraft` or `flights` names a file, put that file's rows in its place."""
    for key, node in root.entries().items():
        section = spelling.keyword(key)
        if section in ("aircraft", "flights") and isinstance(node.value, str) and node.value:
            path = folder / node.value.replace("\\", "/")
            columns = _card_columns() if section == "aircraft" else _flight_columns()
            try:
                node.value = _entries(path, section, columns, problems)
            except InputError as error:
                node.path = key
                raise InputError(
                    *(p if p.line else node.problem(f"{p.file}: {p.message}") for p in error.errors)
                ) from None


def _entries(
    path: Path, section: str, columns: Columns, problems: list[Problem]
) -> dict[str, Node]:
    file = str(path)
    (line, headings), *rows = _table(read_text(path), file, columns)
    keys = [columns.get(_heading(heading)) for heading in headings]
    if _ID not in keys and ("order", "flight") in keys:
        keys[keys.index(("order", "flight"))] = _ID
    for index, heading in enumerate(headings):
        if keys[index] is None and heading and not _is_note(heading):
            message = f"unknown column {heading!r}; {suggestion(_heading(heading), columns)}"
            problems.append(Problem(message, file, line, heading))
        elif keys[index] is not None and keys[index] in keys[:index]:
            problems.append(Problem(f"the column {heading!r} repeats another", file, line, heading))
    if _ID not in keys:
        wanted = "aircraft" if section == "aircraft" else "id"
        raise InputError(Problem(f"the table needs a column {wanted!r}", file, line))
    entries: dict[str, Node] = {}
    for line, cells in rows:
        if any(cell and not "".join(headings[n : n + 1]) for n, cell in enumerate(cells)):
            message = "a cell has no heading; if it holds a comma, put quotes round it"
            problems.append(Problem(message, file, line))
        elif cells[: len(headings)] != headings:
            values = {key: cell for key, cell in zip(keys, cells, strict=False) if key and cell}
            _add_row(entries, values, Node({}, file, line, section), problems)
    return entries


def _add_row(
    entries: dict[str, Node], values: dict[tuple[str, ...], str], row: Node, problems: list[Problem]
) -> None:
    id = values.pop(_ID, None)
    if id is None:
        problems.append(row.problem("this row has no id; fill it in, or clear the row"))
        return
    row.path = dotted(row.path, id)
    for keys, cell in values.items():
        node = row
        for key in keys:
            node = node.value.setdefault(key, Node({}, row.file, row.line, dotted(node.path, key)))
        node.value = _cell(cell, keys[-1], node, problems)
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
        message = f"line {first.line} says otherwise; a further row only adds an order"
        problems += [row.get(key).problem(message) for key in changed]
    else:
        first.value["orders"].value += orders.value


def _cell(text: str, key: str, node: Node, problems: list[Problem]) -> object:
    # A spreadsheet guards text with a leading apostrophe, or as ="0806".
    text = re.sub(r"^'|^=\"(.*)\"$", lambda guard: guard[1] or "", text)
    if text.startswith(("[", "{")) and key != "name":
        try:
            return _placed(parse_value(text, node.file or ""), node).value
        except InputError as error:
            problems += [node.problem(problem.message) for problem in error.errors]
    elif key in _LISTS and len(parts := re.split(" *[,;] *", text)) > 1:
        return [node.holding(part) for part in parts]
    return text


def _placed(value: object, at: Node) -> Node:
    if isinstance(value, dict):
        return at.holding({key: _placed(item, at) for key, item in value.items()})
    return at.holding([_placed(item, at) for item in value] if isinstance(value, list) else value)


def _heading(text: str) -> str:
    return spelling.keyword(text.replace(".", "_"))


def _is_note(heading: str) -> bool:
    return _heading(heading).startswith(("note", "comment", "remark", "примечан", "коммент"))


def _table(text: str, file: str, columns: Columns) -> list[Row]:
    """The header and the rows below it, split by whichever delimiter gives a header."""
    if text.count("\n") > 10 * limits.FLIGHTS or sum(map(text.count, ",;\t")) > 2 * limits.VALUES:
        raise InputError(Problem(f"the table is over the limit of {limits.VALUES:,} values", file))
    best: tuple[int, list[Row]] = (1, [])
    for delimiter in ",;\t|":
        rows = list(_rows(text, delimiter, file))
        for index, (_, cells) in enumerate(rows[:30]):
            known = len({_heading(cell) for cell in cells} & columns.keys())
            if known > best[0]:
                best = known, rows[index:]
    if not best[1]:
        examples = ", ".join(key for key in ("id", "aircraft", "speed", "order") if key in columns)
        raise InputError(Problem(f"found no header row, with columns such as {examples}", file, 1))
    return best[1]


def _rows(text: str, delimiter: str, file: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("#"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(Problem(f"this is not valid CSV: {error}", file, line)) from None
