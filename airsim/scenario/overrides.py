"""Changes to a file by dotted path."""

import re
from collections.abc import Mapping
from typing import Any

from airsim.base import spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import tr
from airsim.reading.commandline import flag
from airsim.reading.fields import no_such
from airsim.reading.nodes import Node, from_python
from airsim.reading.normalize import Normalizer
from airsim.reading.shapes import Listed, Named, Record, Shape, record_at
from airsim.reading.values import Tagged
from airsim.rules.cards import built_in_spellings

ORIGIN = flag("overrides")
_TEXT_KEYS = {"hex", "via", "blocked", "places", "terrain", "name", "russian", "description"}
# These hold hexes too, and a label such as 12.10 is not the number 12.1.
_LABEL_KEYS = {"route", "area", "hexes", "around", "from", "to"}
_PIECE_SECTIONS = {"flights": "flight", "sites": "site", "airfields": "airfield"}


def natural(value: Any, path: str = "") -> Any:
    """A value as JSON should show it: numbers as numbers, but hexes and ids as text."""
    if isinstance(value, dict):
        return {key: natural(item, f"{path}.{key}") for key, item in value.items()}
    if isinstance(value, list):
        return [natural(item, path) for item in value]
    if not isinstance(value, str):
        return value
    keys = set(map(spelling.keyword, path.split(".")))
    if (len(value) > 2 and keys & _TEXT_KEYS) or ("." in value and keys & _LABEL_KEYS):
        return value
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,14})([.][0-9]{1,12})?", value):
        return float(value) if "." in value else int(value)
    return {"true": True, "false": False}.get(value, value)


def plain_changes(changes: Mapping[str, Any] | None) -> dict[str, Any]:
    """Overrides as JSON can store them, whatever types a program gave."""
    if not isinstance(changes, Mapping | None):
        message = tr("expected changes as {{path: value}}, not {changes!r}", changes=changes)
        raise InputError(message)
    return {
        str(path): natural(from_python(v).plain(), str(path)) for path, v in (changes or {}).items()
    }


def apply(root: Node, shape: Record, overrides: Mapping[str, Any], problems: list[Problem]) -> None:
    """Apply overrides to a normalized tree. A value given as a node keeps its file and line."""
    for path, value in overrides.items():
        written = isinstance(value, Node)
        replacement = value.clone() if written else from_python(value, ORIGIN)
        try:
            node, node_shape = _find(root, shape, str(path))
            if isinstance(node_shape, Tagged) and replacement.value is None:
                raise ValueError(tr("an order cannot be empty; set grounded=true"))
        except ValueError as error:
            problems.append(Problem(str(error), ORIGIN, None, str(path)))
            continue
        node.value, node.file, node.line = replacement.value, replacement.file, replacement.line
        node.path = replacement.path if written else str(path)
        Normalizer(problems, final=False).normalize(node, node_shape)


def _find(root: Node, root_shape: Record, path: str) -> tuple[Node, Shape]:
    """The node that a path names. Whatever the file leaves to its default is made on the way."""
    node, parts, key = root, path.split("."), ""
    shape: Shape = root_shape
    while parts:
        part = parts.pop(0)
        if isinstance(shape, Tagged):
            found = record_at(node, shape)
            if found is None:
                raise ValueError(tr("there is no single order here to change; set the whole order"))
            shape = found
        if isinstance(shape, Listed):
            is_key = isinstance(shape.item, Record) and shape.item.respell(part) in shape.item.keys
            if is_key and len(node.items()) < 2:
                parts.insert(0, part)  # The path may leave out the index of an only item.
                part = "0"
            node, shape = _item(node, part), shape.item
            continue
        if isinstance(shape, Record):
            key = shape.respell(part)
            if key not in shape.keys:
                advice = suggestion(part, shape.keys)
                message = tr("{part!r} names nothing here; {advice}", part=part, advice=advice)
                raise ValueError(message)
            if spelling.keyword(part) == "order" and key == "orders":
                parts.insert(0, "0")
            shape = shape.keys[key]
        elif isinstance(shape, Named):
            section, kind, key = key, _PIECE_SECTIONS.get(key), shape.name.read(part)
            if section == "aircraft" and key not in node.entries():
                key = _card_called(key, node)
            if kind and key not in node.entries():
                raise ValueError(no_such((kind,), key, node.entries()))
            shape = shape.entry
        else:
            message = tr("{key!r} is a single value, with no {part!r} in it", key=key, part=part)
            raise ValueError(message)
        if node.value is None:
            node.value = {}
        if not isinstance(node.value, dict):
            raise ValueError(tr("{path} has no keys to change", path=node.path))
        done = ".".join(path.split(".")[: len(path.split(".")) - len(parts)])
        node = node.value.setdefault(key, Node(None, ORIGIN, None, done))
    return node, shape


def _card_called(name: str, cards: Node) -> str:
    """As a flight names its aircraft: by a card's own name, or else by its Russian one."""
    wanted = spelling.designation(name)
    for key in "", "russian":
        found = [
            id
            for id, card in cards.entries().items()
            if spelling.designation(str(card.get(key).value or "") if key else id) == wanted
        ]
        if wanted in built_in_spellings() or len(found) == 1:
            return found[0] if found else name
    if found:
        message = tr("{name!r} is the Russian name of {cards}; write one of those")
        raise ValueError(message.format(name=name, cards=tr(" and ").join(found)))
    return name


def _item(node: Node, index: str) -> Node:
    """An item of a list by its place or its name, or a new one just past the end."""
    if node.value is None:
        node.value = []
    count = len(node.items())
    for item in node.items() if not index.isdigit() else ():
        if index in (item.get("name").value, item.get("kind").value):
            return item
    if not isinstance(node.value, list) or index not in map(str, range(count + 1)):
        message = tr(
            "{index!r} names nothing here; the list has {count} items, counted from 0",
            index=index,
            count=count,
        )
        raise ValueError(message)
    if int(index) == count:
        node.value.append(Node(None, ORIGIN))
    return node.items()[int(index)]
