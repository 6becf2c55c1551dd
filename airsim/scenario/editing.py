"""A scenario or campaign file that is being edited, and so may have faults."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from airsim.base import spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.nodes import Key, Node, from_python
from airsim.reading.normalize import Normalizer, leaves
from airsim.reading.rewriting import Rewriter
from airsim.reading.settings import parse_value
from airsim.reading.shapes import Listed, Named, Record, Shape, record_at
from airsim.reading.text import clean
from airsim.reading.values import Tagged
from airsim.reading.yamlfile import parse_mapping
from airsim.scenario.amendments import LINK, amendments_for
from airsim.scenario.formats.campaign import CampaignSpec
from airsim.scenario.kinds import KINDS
from airsim.scenario.loading import SHAPE
from airsim.scenario.sheets import include_tables

Values = dict[str, Any]
CAMPAIGN_SHAPE = Record(CampaignSpec)
_SHEET_SECTIONS = ("aircraft", "flights")
_MOST_PASSES = 5


class Document:
    """`values` is what the text says, in the keys' own spelling, with its sheets' rows in place.

    `tree` holds the same, with the file and line of each value.
    """

    def __init__(self, text: str, path: Path) -> None:
        self.text, self.path = text, path
        self.problems: list[Problem] = []
        self.tree = self._parsed(self.problems)
        self._written: Values = _normalize(self.tree.clone(), []).plain()
        include_tables(self.tree, path.parent, self.problems, fight=False)
        self.values: Values = _normalize(self.tree, self.problems).plain()
        links = {
            key: value_at(self._written, [key, LINK]) or self._written.get(key)
            for key in _SHEET_SECTIONS
        }
        self.links = {key: link for key, link in links.items() if isinstance(link, str)}

    @property
    def is_campaign(self) -> bool:
        return _is_campaign(self.values)

    def holding(self, values: Values) -> "Document":
        """The same file with these values. A linked sheet stays as it is, and stays linked."""
        wanted = normalized(values)
        sections = {key: self._amended(key, wanted.get(key, {})) for key in self.links}
        document = self._rewritten(wanted | sections)
        if not _same(document.values, wanted):
            raise _cannot_edit()
        return document

    def rows(self, section: str) -> Values:
        """A linked section as its sheet has it."""
        root = from_python({section: self.links[section]})
        include_tables(root, self.path.parent, [], fight=False)
        rows: Values = _normalize(root, []).plain()[section]
        return rows

    def beside(self, section: str) -> Values:
        """What the file says beside a section's link."""
        written = self._written[section]
        entries = written if isinstance(written, dict) else {}
        return {id: entry for id, entry in entries.items() if id != LINK}

    def following_sheet(self, section: str, path: Sequence[str]) -> "Document":
        """Remove the amendment at this path, so that the sheet's own value counts again."""
        beside = with_value(self.beside(section), path, None)
        return self._rewritten(self._written | {section: self._link_with(section, beside)})

    def _amended(self, section: str, wanted: Values) -> Any:
        now = self.values.get(section, {})
        if now == wanted:
            return self._written[section]
        beside = amendments_for(self.rows(section), self.beside(section), now, wanted)
        return self._link_with(section, beside)

    def _link_with(self, section: str, beside: Values) -> Any:
        return {LINK: self.links[section], **beside} if beside else self.links[section]

    def _parsed(self, problems: list[Problem]) -> Node:
        return parse_mapping(clean(self.text, str(self.path)), str(self.path), problems)

    def _rewritten(self, written: Values) -> "Document":
        """Edit the text until it holds these values.

        A change under an anchor reaches its aliases too, so a later pass must restore those.
        """
        document, is_json = self, self.path.suffix.lower() == ".json"
        wanted = normalized(written)
        for number in range(_MOST_PASSES):
            if _same(document._written, wanted):
                return document
            root = document._parsed([])
            rewriter = Rewriter(document.text, root, as_json=is_json, keep_aliases=not number)
            _normalize(root, [])
            try:
                document = Document(rewriter.rewritten(written), self.path)
            except InputError:
                break
        raise _cannot_edit()


def _cannot_edit() -> InputError:
    message = tr(
        "this change cannot be made here, since other lines of the file depend on this "
        "one; make it in the file's text"
    )
    return InputError(message)


def _same(one: Any, other: Any) -> bool:
    """An empty list or record says no more than a missing one."""
    if isinstance(one, dict) and isinstance(other, dict):
        return all(_same(one.get(key), other.get(key)) for key in one | other)
    return bool(one == other) or (one in (None, [], {}) and other in (None, [], {}))


def _normalize(root: Node, problems: list[Problem]) -> Node:
    normalizer, is_campaign = Normalizer(problems, final=False), _is_campaign(root.entries())
    normalizer.normalize(root, CAMPAIGN_SHAPE if is_campaign else SHAPE)
    for holder in [root, *root.get("phases").items()] if is_campaign else ():
        for path, node in holder.get("set").entries().items():
            if shape := _shape_set_by(path):
                normalizer.normalize(node, shape)
    return root


def _is_campaign(keys: Iterable[str]) -> bool:
    found = set(map(spelling.keyword, keys))
    return found >= {*KINDS["campaign"].keys} and found.isdisjoint(KINDS["scenario"].keys)


def _shape_set_by(path: str) -> Shape | None:
    """What a path in a campaign's `set` takes, if it leads only through a scenario's fixed keys."""
    shape: Shape | None = SHAPE
    for key in path.split("."):
        shape = shape.keys.get(key) if isinstance(shape, Record) else None
    return shape


def tree_of(values: Mapping[str, Any]) -> Node:
    return _normalize(from_python(values), [])


def normalized(values: Mapping[str, Any]) -> Values:
    plain: Values = tree_of(values).plain()
    return plain


def value_at(values: Any, path: Sequence[Key]) -> Any:
    for key in path:
        if isinstance(key, int):
            values = values[key] if isinstance(values, list) and key < len(values) else None
        else:
            values = values.get(key) if isinstance(values, dict) else None
    return values


def entries_at(values: Values, *path: Key) -> Values:
    found = value_at(values, path)
    return found if isinstance(found, dict) else {}


def shape_at(values: Values, path: Sequence[Key]) -> Shape | None:
    """What the file may hold there. An order's keys go by the type that it has."""
    is_campaign = _is_campaign(values)
    shape: Shape | None = CAMPAIGN_SHAPE if is_campaign else SHAPE
    for length, key in enumerate(path, 1):
        if is_campaign and length in (2, 4) and path[length - 2] == "set":
            shape = _shape_set_by(str(key))
        elif isinstance(shape, Record):
            shape = shape.keys.get(str(key))
        elif isinstance(shape, Named | Listed):
            shape = shape.entry if isinstance(shape, Named) else shape.item
        else:
            return None
        if isinstance(shape, Tagged):
            shape = record_at(from_python(value_at(values, path[:length])), shape)
    return shape


def with_value(values: Values, path: Sequence[Key], value: Any) -> Values:
    """A copy with this value at the path. None removes it, and any container left empty."""

    def changed(holder: Any, keys: Sequence[Key]) -> Any:
        if not keys:
            return value
        key, *rest = keys
        if isinstance(key, int):
            items = list(holder) if isinstance(holder, list) else []
            inner = changed(items[key] if key < len(items) else None, rest)
            if inner is None and rest:
                inner = {}  # An item that loses its last key keeps its place in the list.
            items[key : key + 1] = [] if inner is None else [inner]
            return items or None
        entries = dict(holder) if isinstance(holder, dict) else {}
        entries[key] = changed(entries.get(key), rest)
        return {name: one for name, one in entries.items() if one is not None} or None

    return changed(values, path) or {}


def without_unused_keys(values: Values, changed: Sequence[Key]) -> Values:
    """Drop the keys that a change has made meaningless, such as the range of a former gun."""
    for length in range(1, len(changed)):
        holder, shape = changed[:length], shape_at(values, changed[:length])
        only_with = getattr(shape.model, "only_with", {}) if isinstance(shape, Record) else {}
        for key, (other, *wanted) in only_with.items():
            value = value_at(values, [*holder, other])
            if other == changed[length] and (value not in wanted if wanted else value is None):
                values = with_value(values, [*holder, key], None)
    return values


def typed(text: str) -> Any:
    """What a person has typed into one field."""
    text = text.strip()
    return parse_value(text, "") if text.startswith(("[", "{")) else text or None


def hex_values(values: Values) -> list[Any]:
    return [node.plain() for node, kind in leaves(tree_of(values), SHAPE) if fields.names_hex(kind)]
