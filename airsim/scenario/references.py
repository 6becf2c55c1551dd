"""Keeps the references in a scenario right when an entry is renamed, moved or deleted.

A reference to something that has been deleted is deleted too. The shapes that guide the reader say
which values are references, so an order that a program has registered is covered as well.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from airsim.base import spelling
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.nodes import Key, Node, from_python
from airsim.reading.normalize import RANDOM, is_random, validate
from airsim.reading.shapes import Listed, Named, Record, Shape, record_at
from airsim.reading.values import Tagged, ValueReader, read_id
from airsim.rules.board import Position
from airsim.scenario.aliases import distinct_sides
from airsim.scenario.editing import Values, entries_at, shape_at, tree_of, value_at, with_value
from airsim.scenario.houserules import WhenSpec
from airsim.scenario.loading import SHAPE
from airsim.scenario.name_index import SECTIONS, NameIndex

Keys = tuple[Key, ...]
Renames = Mapping[tuple[str, str], str]  # by kind and old name
SIDES = ("sides",)  # No file lists them, but a request names them so.
_KINDS = {section: kind for kind, section in SECTIONS.items()} | {SIDES: "side"}
_SHARING_IDS = ("airfield", "site", "flight")


def kind_listed_at(section: Sequence[Key]) -> str | None:
    return _KINDS.get(tuple(map(str, section)))


def free_name(
    directory: NameIndex, section: Sequence[Key], name: str, sides: Sequence[str], old: str = ""
) -> str:
    """Normalize the name for a new entry, or a new name for `old`, and refuse one in use."""
    kind, shape = kind_listed_at(section), shape_at(directory.values, section)
    if kind is None:
        raise InputError(tr("the app cannot read this request"))
    try:
        name = ((shape.name.parse if isinstance(shape, Named) else None) or read_id)(name)
    except ValueError as error:
        raise InputError(str(error)) from None
    if kind == "side":
        clashes = {side for side in [*sides, *directory.sides] if side == name}
        clashes |= {spelling.side_meant(name, sides)} & {*sides}
        clashes |= {side for side in sides if side not in distinct_sides([name, side])}
    else:
        copies = directory.groups.get(old, []) if kind == "flight" else []
        names = [name, *(name + copy.removeprefix(old) for copy in copies)]
        kinds = _SHARING_IDS if kind in _SHARING_IDS else [kind]
        # An id comes before a piece's other names, and `carried` updates what used those.
        names = [own for own in names if kinds == [kind] or directory.id_of(own) == own]
        clashes = {directory.entry_named(one, own) or old for one in kinds for own in names}
        if kind in _SHARING_IDS and name not in directory.flights:
            clashes |= {name} & entries_at(directory.values, "sightings").keys()
        elif kind == "place" and directory.hexes and directory.hexes.find(name) is not None:
            clashes.add(name)
    if clashes - {old}:
        raise InputError(tr("{name!r} is taken; choose another name", name=name))
    return name


def with_name(values: Values, section: Sequence[Key], old: str, new: str) -> Values:
    """The entry keeps its place among the others. `carried` then updates what names it."""
    entries = entries_at(values, *section)
    renamed = {new if id == old else id: entry for id, entry in entries.items()}
    return with_value(values, section, renamed) if old in entries else values


def carried(
    before: NameIndex, after: NameIndex, renames: Renames, edited: Sequence[Sequence[Key]]
) -> tuple[Values, list[Keys]]:
    """The values of `after` with their references updated, and the keys of all that was deleted.

    Values at the `edited` keys were written with the new names in mind, and are left alone.
    """
    removed: list[Keys] = []
    while True:
        updater = _ReferenceUpdater(before, after, renames, {*map(tuple, edited)})
        root = tree_of(after.values)
        updater.update(root, SHAPE, ())
        removed += updater.removed
        if not updater.removed:
            return root.plain(), removed
        # Other entries may have referred to those just deleted, so go round again.
        before, after = after, NameIndex(root.plain(), after.folder, after.grid)
        renames, edited = {}, []


@dataclass
class _ReferenceUpdater:
    before: NameIndex
    after: NameIndex
    renames: Renames
    edited: set[Keys]
    removed: list[Keys] = field(default_factory=list)

    def update(self, node: Node, shape: Shape, keys: Keys) -> bool:
        """Change the node in place. Returns whether it can stay."""
        if keys in self.edited or node.value is None:
            return True
        if not isinstance(shape, Named) and is_random(node):
            return self._update_list(node.get(RANDOM), shape, (*keys, RANDOM))
        if isinstance(shape, Tagged):
            record = record_at(node, shape)
            return record is None or self._update_record(node, record, keys)
        if isinstance(shape, Record):
            return self._update_record(node, shape, keys)
        if isinstance(shape, Named):
            return self._update_entries(node, shape, keys)
        if isinstance(shape, Listed) or (shape.form.get("many") and node.items()):
            return self._update_list(node, shape.item if isinstance(shape, Listed) else shape, keys)
        if fields.names_hex(shape):
            if (hex := self._hex(node.plain(), keys)) != node.plain():
                node.value = from_python(hex).value
            return True
        names = self._names(node.value, shape) if isinstance(node.value, str) else [node.value]
        node.value = names[0] if len(names) == 1 else list(map(Node, names))
        return bool(names)

    def _update_list(self, node: Node, item: Shape, keys: Keys) -> bool:
        if not node.items():
            return True
        kept = [one for n, one in enumerate(node.items()) if self._stays(one, item, (*keys, n))]
        if isinstance(item, ValueReader) and item.form.get(
            "groups"
        ):  # A name may have become several.
            kept = [name for one in kept for name in one.items() or [one]]
        node.value = kept
        return bool(kept)

    def _update_entries(self, node: Node, shape: Named, keys: Keys) -> bool:
        entries = {}
        for id, entry in node.entries().items():
            # A card's name reads the same where it is given as where it is used.
            names = [id] if kind_listed_at(keys) else self._names(id, shape.name)
            if names and self._stays(entry, shape.entry, (*keys, id)):
                entries[names[0]] = entry
        node.value = entries if node.entries() else node.value
        return True

    def _update_record(self, node: Node, shape: Record, keys: Keys) -> bool:
        whole, count_before = node.clone(), len(self.removed)
        own = [(key, child) for key, child in node.entries().items() if key in shape.keys]
        lost = [key for key, child in own if not self._stays(child, shape.keys[key], (*keys, key))]
        node.update(**dict.fromkeys(lost))
        if not lost or shape is SHAPE or not self._needs(shape, lost, whole, node):
            return True
        del self.removed[count_before:]
        if (follower := node.child("then")) is None:
            return False
        # The next order of a chain takes this one's place, with what was said of the sortie.
        self.removed.append(keys)
        for key in getattr(shape.model, "sortie_keys", ()):
            if key in node.value and isinstance(follower.value, dict):
                follower.value[key] = node.value[key]
        node.value = follower.value
        return True

    def _stays(self, node: Node, shape: Shape, keys: Keys) -> bool:
        count_before = len(self.removed)
        stays = self.update(node, shape, keys)
        if not stays and len(self.removed) == count_before:
            self.removed.append(keys)
        return stays

    def _needs(self, shape: Record, lost: list[str], whole: Node, rest: Node) -> bool:
        """Does the record make no sense without these keys?"""
        for name, one in shape.model.model_fields.items():
            key = one.alias or name
            if key in lost and (one.is_required() or _kinds_of(shape.keys[key]) == ("card",)):
                return True
        # A house rule that lost a condition would apply to every flight.
        if shape.model is WhenSpec or Record(WhenSpec) in [shape.keys[key] for key in lost]:
            return True
        was_valid = self._is_valid(shape, whole, self.before)
        return was_valid and not self._is_valid(shape, rest, self.after)

    def _is_valid(self, shape: Record, node: Node, directory: NameIndex) -> bool:
        entries = {
            id: fields.Entry(kind, None)
            for kind in _SHARING_IDS
            for id in (directory.flights if kind == "flight" else directory.entries(kind))
        }
        scope = fields.Scope(entries=entries, groups=directory.groups)
        options = {key: one.get(RANDOM, 0) for key, one in node.entries().items() if is_random(one)}
        return validate(shape.model, node.holding(node.entries() | options), [], scope) is not None

    def _names(self, text: str, shape: ValueReader) -> list[str]:
        """What should stand in place of a name: mostly itself, and nothing if its owner is gone."""
        for kind in _kinds_of(shape):
            if (old := self.before.entry_named(kind, text)) is None:
                continue
            new = self.renames.get((kind, old), old)
            if kind == "flight":
                names = self._flights(self.before.id_of(text), old, new, shape)
                return [text] if names == [self.after.id_of(text)] else names
            if self.after.entry_named(kind, text) == new:
                return [text]
            return [new] if self.after.entry_named(kind, new) else []
        return [text]

    def _flights(self, name: str, old: str, new: str, shape: ValueReader) -> list[str]:
        """A count gives an entry's flights their ids, so changing it renames them too."""
        before, after = self.before, self.after
        if new not in after.entries("flight"):  # Its flights may have been written out one by one.
            return [id for id in before.groups.get(name, [name]) if id in after.flights]
        if name == old and (shape.form.get("groups") or old in before.groups):
            return [new]
        number = before.flights[name][1]
        return after.groups.get(new, [new])[number : number + 1]

    def _hex(self, text: Any, keys: Keys, depth: int = 0) -> Any:
        """What to write for a hex now. `map` cannot refer to sites, nor a place to a place."""
        where = {"places": keys[:2] != SECTIONS["place"], "sites": keys[0] != "map"}
        meant = self.before.hex_named(text, **where)
        if meant is None or self.after.hexes is None:
            return text
        if isinstance(meant[0], int):
            return self._position(text, (meant[0], int(meant[1])), where)
        kind, old = meant[0], str(meant[1])
        new = self.renames.get((kind, old), old)
        for name in (text, new):
            if self.after.hex_named(name, **where) == (kind, new):
                return name
        # The name is gone, or now spells another hex, so the hex that it stood for is written.
        path = (*SECTIONS[kind], old) if kind == "place" else (*SECTIONS[kind], old, "hex")
        hex = value_at(self.before.values, path)
        return text if hex is None or depth > len(SECTIONS) else self._hex(hex, keys, depth + 1)

    def _position(self, text: Any, place: Position, where: Mapping[str, bool]) -> Any:
        old, new = self.before.hexes, self.after.hexes
        assert old is not None
        assert new is not None
        is_right = self.after.hex_named(text, **where) == place
        if is_right and (self.before.grid == self.after.grid or not isinstance(text, str)):
            return text
        if (hex := new.find(list(place))) is None:
            return text if is_right else list(place)
        if is_right:  # It should also be what the board prints, if it was so before.
            was = old.find(text)
            was_printed = was is not None and old.number(was) == text
            doubts = [len(list(one.doubts(text, from_sheet=False))) for one in (old, new)]
            if not was_printed and doubts[1] <= doubts[0]:
                return text
        number = new.number(hex)
        is_usable = "[" not in number and self.after.hex_named(number, **where) == place
        return number if is_usable else list(place)


def _kinds_of(shape: Shape) -> tuple[str, ...]:
    """The kinds of thing that a value of this shape can name."""
    form = shape.form if isinstance(shape, ValueReader) else {}
    return tuple(kind for kind in form.get("names", [form.get("kind")]) if kind in _KINDS.values())
