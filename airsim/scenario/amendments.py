"""Changes that a scenario makes to the rows of a linked sheet, written beside the link.

    flights:
      from: day.csv
      yak: {pilots: ace, orders.0.radius: 3, orders.added: [{type: recon, hex: B2}]}
      ju: {id: bomber}
      po2: none

`amend` reads such entries, and `amendments_for` writes them.
"""

from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from airsim.base import spelling
from airsim.base.errors import Problem
from airsim.base.language import tr
from airsim.reading.nodes import Node, dotted
from airsim.reading.normalize import Normalizer
from airsim.reading.shapes import Record
from airsim.reading.yamlfile import duplicate
from airsim.scenario.common_fields import card_name
from airsim.scenario.spec import CardSpec

Values = dict[str, Any]
LINK, NONE, NEW_ID, ADDED = "from", "none", "id", "added"


def amend(rows: Node, beside: Mapping[str, Node], shape: Record, problems: list[Problem]) -> None:
    """Entries beside `from` add to the sheet's rows, and their keys win over its cells."""
    same: Callable[[str], str] = card_name if shape.model is CardSpec else spelling.identifier
    amended: list[tuple[str, Node]] = []
    unused = {same(id): (id, entry) for id, entry in beside.items() if id != LINK}
    for id, row in rows.entries().items():
        _, entry = unused.pop(same(id), (id, Node({})))
        if isinstance(entry.value, dict):
            amended.append((_amend_row(row, entry, shape, problems) or id, row))
        elif entry.value != NONE:
            amended.append((id, entry))
    amended += [(id, entry) for id, entry in unused.values() if entry.value != NONE]
    rows.value = {}
    for id, entry in amended:
        if rows.value.setdefault(id, entry) is not entry:
            problems.append(duplicate(id, rows.value[id], entry))


def _amend_row(row: Node, entry: Node, shape: Record, problems: list[Problem]) -> str | None:
    """Returns the row's new id, if it is given one."""
    own = {shape.respell(key): node for key, node in entry.entries().items()}
    new_id = own.pop(NEW_ID).value if isinstance(own.get(NEW_ID, entry).value, str) else None
    paths = {key: own.pop(key) for key in list(own) if "." in key}
    row.update(**{key: None if one.value == NONE else one for key, one in own.items()})
    if paths:
        Normalizer([], final=False).normalize(row, shape)
    for path, node in paths.items():
        node.path = dotted(row.path, path)
        if not _put(row, path.split("."), node):
            message = tr("the sheet no longer has the order that this changes; remove this")
            problems.append(node.problem(message))
    for listing in row.entries().values():  # Remove orders last: paths use the sheet's numbers.
        if isinstance(listing.value, list):
            listing.value = [item for item in listing.value if item.value != NONE]
    return new_id


def _put(holder: Node, keys: list[str], node: Node) -> bool:
    key, *rest = keys
    if key == ADDED and not rest and not holder.entries():
        holder.value = [*holder.items(), *(node.items() or [node])]
    elif key.isdecimal():
        if int(key) >= len(holder.items()):
            return False
        if rest:
            return _put(holder.value[int(key)], rest, node)
        holder.value[int(key)] = node
    elif not isinstance(holder.value, dict):
        return False
    elif rest:
        return _put(holder.value.setdefault(key, node.holding({})), rest, node)
    else:
        holder.update(**{key: None if node.value == NONE else node})
    return True


def row_ids(rows: Values, beside: Values) -> dict[str, str]:
    """For each row that is in use, its id in the scenario and its id in the sheet."""
    entries = {id: beside.get(id, {}) for id in rows}
    return {
        spelling.identifier(str(entry.get(NEW_ID, id))): id
        for id, entry in entries.items()
        if isinstance(entry, dict)
    }


def amendments_for(rows: Values, beside: Values, now: Values, wanted: Values) -> Values:
    """The amendments that give the `wanted` entries, where those `beside` give the ones `now`.

    They are as few as possible, so that everything else still follows the sheet.
    """
    in_sheet, beside = row_ids(rows, beside), dict(beside)
    gone, come = [id for id in now if id not in wanted], [id for id in wanted if id not in now]
    # An entry that stands where another stood is that one, under a new name.
    in_place = dict(zip(now, wanted, strict=False))
    renamed = {id: in_place[id] for id in gone if in_place.get(id) in come}
    for id, entry in now.items():
        new_id, row_id = renamed.get(id, id), in_sheet.get(id)
        if new_id == id and wanted.get(id) == entry:
            continue
        if new_id not in wanted:
            beside.pop(id if row_id is None else row_id, None)
            beside |= {row_id or id: NONE} if (row_id or id) in rows else {}
        elif row_id is None:
            beside = {new_id if key == id else key: one for key, one in beside.items()}
            beside[new_id] = wanted[new_id]
        else:
            own = _row_amendments(rows[row_id], beside.get(row_id, {}), entry, wanted[new_id])
            beside[row_id] = {key: one for key, one in own.items() if key != NEW_ID}
            if new_id != row_id:
                beside[row_id] = own | {NEW_ID: new_id}
            if not beside[row_id]:
                del beside[row_id]
    for id in come:
        if id not in renamed.values():
            beside[id] = dict(_differences(rows[id], wanted[id])) if id in rows else wanted[id]
    return {id: own for id, own in beside.items() if own != {} or id not in rows}


def _row_amendments(row: Values, own: Values, now: Values, wanted: Values) -> Values:
    changed = [key for key in now | wanted if now.get(key) != wanted.get(key)]
    fresh: Values = {}
    for key in changed:
        if key in own and key in wanted and wanted[key] != row.get(key):
            fresh[key] = wanted[key]  # It was written whole, and is changed where it stands.
        else:
            fresh |= _differences_at(key, row.get(key), wanted.get(key))
    kept = {path: one for path, one in own.items() if path in fresh or _top(path) not in changed}
    return kept | fresh


def _top(path: str) -> str:
    return path.partition(".")[0]


def _differences(row: Values, wanted: Values, above: str = "") -> Iterator[tuple[str, Any]]:
    for key in row | wanted:
        yield from _differences_at(dotted(above, key), row.get(key), wanted.get(key))


def _differences_at(path: str, cell: Any, wanted: Any) -> Iterator[tuple[str, Any]]:
    if cell == wanted:
        return
    if path == "orders" and isinstance(cell or [], list) and isinstance(wanted or [], list):
        yield from _order_differences(cell or [], wanted or [])
    elif _are_alike(cell, wanted):
        yield from _differences(cell or {}, wanted, path)
    else:
        yield path, NONE if wanted is None else wanted


def _are_alike(cell: Any, wanted: Any) -> bool:
    """Records whose keys can be amended one by one. An order of another type is written whole."""
    return (
        isinstance(cell, dict)
        and isinstance(wanted, dict)
        and cell.get("type") == wanted.get("type")
        and ("random" in cell) == ("random" in wanted)
    )


def _order_differences(rows: list[Any], wanted: list[Any]) -> Iterator[tuple[str, Any]]:
    """Each order of the sheet is kept, amended or removed, and any more come after them."""
    unused, spare = list(wanted), len(rows) - len(wanted)
    for number, row in enumerate(rows):
        # Where there are fewer orders than rows, a row goes if a later one is more like the order.
        if spare > 0 and (
            not unused
            or _likeness(row, unused[0])
            < max(_likeness(later, unused[0]) for later in rows[number + 1 : number + 1 + spare])
        ):
            spare -= 1
            yield f"orders.{number}", NONE
        else:
            yield from _differences_at(f"orders.{number}", row, unused.pop(0))
    if unused:
        yield f"orders.{ADDED}", unused


def _likeness(one: Any, other: Any) -> float:
    return SequenceMatcher(None, str(one), str(other)).ratio()
