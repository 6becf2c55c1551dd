"""A scenario file that is being edited. It need not be sound."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from airsim import fields
from airsim.errors import InputError, Problem
from airsim.hexnames import HexNames
from airsim.language import tr
from airsim.reading.nodes import Key, Node, from_python
from airsim.reading.rewriting import Rewriter
from airsim.reading.settings import parse_value
from airsim.reading.shapes import Named
from airsim.reading.tidy import Tidier, leaves
from airsim.reading.values import read_id
from airsim.reading.yamlfile import parse_mapping
from airsim.scenario.amendments import LINK, NONE
from airsim.scenario.loading import SHAPE
from airsim.scenario.sheets import include_tables

Values = dict[str, Any]
_SHEET_SECTIONS = ("aircraft", "flights")
_MOST_PASSES = 3


class Document:
    """`values` is what the text says, in the keys' own spelling, with its sheets' rows in place."""

    def __init__(self, text: str, path: Path) -> None:
        self.text, self.path = text, path
        self.problems: list[Problem] = []
        root = parse_mapping(text, str(path), self.problems)
        include_tables(root, path.parent, self.problems, fight=False)
        self.values = _tidy(root, self.problems).plain()
        root = _tidy(parse_mapping(text, str(path), []), [])
        links = {key: (root.get(key).child(LINK) or root.get(key)) for key in _SHEET_SECTIONS}
        self.links = {key: one.value for key, one in links.items() if isinstance(one.value, str)}

    def holding(self, values: Values) -> "Document":
        """The same file with these values. A linked sheet stays as it is, and stays linked."""
        wanted, document = tidied(values), self
        written = tidied(wanted | {key: self._beside(key, wanted) for key in self.links})
        # A change under an anchor reaches its aliases too, and the next pass puts those back.
        for _ in range(_MOST_PASSES):
            if _same(document.values, wanted):
                return document
            root = parse_mapping(document.text, str(self.path), [])
            rewriter = Rewriter(document.text, root, as_json=self.path.suffix.lower() == ".json")
            _tidy(root, [])
            try:
                document = Document(rewriter.rewritten(written), self.path)
            except InputError:
                break
        raise InputError(
            tr(
                "this change cannot be made here, since other lines of the file depend on this "
                "one; make it in the file's text"
            )
        )

    def _beside(self, section: str, wanted: Values) -> Any:
        root = from_python({section: self.links[section]})
        include_tables(root, self.path.parent, [], fight=False)
        rows, entries = _tidy(root, []).plain()[section], wanted.get(section, {})
        beside: Values = {id: NONE for id in rows if id not in entries}
        for id, entry in entries.items():
            row = rows.get(id, {})
            own = {key: [] if key == "orders" else NONE for key in row if key not in entry}
            own |= {key: value for key, value in entry.items() if row.get(key) != value}
            beside |= {id: own} if own or id not in rows else {}
        return {LINK: self.links[section], **beside} if beside else self.links[section]


def _same(one: Any, other: Any) -> bool:
    """An empty list or record says no more than a missing one."""
    if isinstance(one, dict) and isinstance(other, dict):
        return all(_same(one.get(key), other.get(key)) for key in one | other)
    return bool(one == other) or (one in (None, [], {}) and other in (None, [], {}))


def _tidy(root: Node, problems: list[Problem]) -> Node:
    Tidier(problems, final=False).tidy(root, SHAPE)
    return root


def tidied(values: Mapping[str, Any]) -> Values:
    plain: Values = _tidy(from_python(values), []).plain()
    return plain


def with_value(values: Values, path: Sequence[Key], value: Any) -> Values:
    """None removes what is there, and with it a list or record that holds nothing else."""

    def changed(holder: Any, keys: Sequence[Key]) -> Any:
        if not keys:
            return value
        key, *rest = keys
        if isinstance(key, int):
            items = list(holder) if isinstance(holder, list) else []
            inner = changed(items[key] if key < len(items) else None, rest)
            items[key : key + 1] = [{}] * bool(rest) if inner is None else [inner]
            return items or None
        entries = dict(holder) if isinstance(holder, dict) else {}
        entries[key] = changed(entries.get(key), rest)
        return {name: one for name, one in entries.items() if one is not None} or None

    return changed(values, path) or {}


def typed(text: str) -> Any:
    """What a person has typed into one field."""
    text = text.strip()
    return parse_value(text, "") if text.startswith(("[", "{")) else text or None


def renamed(values: Values, section: str, old: str, new: str) -> Values:
    """Whatever names the entry, or with `sides` the side, names it still."""
    shape = SHAPE.keys.get(section)
    parse = shape.name.parse if isinstance(shape, Named) else None
    try:
        new = (parse or read_id)(new)
    except ValueError as error:
        raise InputError(str(error)) from None
    pieces = ("airfields", "sites", "flights")
    rivals = [values.get(key, {}) for key in (pieces if section in pieces else [section])]
    root = _tidy(from_python(values), [])
    mentions = list(_mentions(root, section))
    if new != old and (
        any(new in entries for entries in rivals)
        or (section == "sides" and any(node.value == new for node in mentions))
    ):
        raise InputError(tr("{name!r} is taken; choose another name", name=new))
    for node in mentions:
        node.value = new if node.value == old else node.value
    if entries := root.get(section).entries():
        root.get(section).value = {new if id == old else id: one for id, one in entries.items()}
    plain: Values = root.plain()
    return plain


def _mentions(root: Node, section: str) -> Iterator[Node]:
    by_key = {"sides": "side|first_strike", "flights": "when[.]flight", "aircraft": "aircraft|base"}
    for node, kind in leaves(root, SHAPE):
        if section in by_key and re.search(rf"[.]({by_key[section]})([.]\d+)?$", node.path):
            yield node
        elif section.removesuffix("s") in kind.form.get("names", ()):
            yield from node.items() or [node]
        elif section in ("airfields", "sites") and fields.names_hex(kind):
            yield node


def hex_values(values: Values) -> list[Any]:
    root = _tidy(from_python(values), [])
    return [node.plain() for node, kind in leaves(root, SHAPE) if fields.names_hex(kind)]


def relabelled(values: Values, before: HexNames, after: HexNames) -> Values:
    """When a board's labels change, everything stays on the hex that it was on."""
    root = _tidy(from_python(values), [])
    for node, kind in leaves(root, SHAPE):
        text = node.plain()
        named = isinstance(text, str) and (text in before.places or before.is_site(text))
        if not fields.names_hex(kind) or named or (hex := before.find(text)) is None:
            continue
        hex = after.board.at(*before.board.positions[hex])
        if after.find(text) != hex:
            number = after.number(hex)
            node.value = list(map(Node, after.board.positions[hex])) if "[" in number else number
    plain: Values = root.plain()
    return plain
