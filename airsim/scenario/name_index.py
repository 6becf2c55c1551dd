"""Looks up the names in a scenario that is being edited: pieces, cards, sides and hexes."""

from functools import cached_property
from pathlib import Path
from typing import Any

from airsim.base import maxima, spelling
from airsim.base.errors import Notice, Problem
from airsim.reading import fields
from airsim.reading.nodes import from_python
from airsim.reading.normalize import Normalizer, leaves
from airsim.rules import cards
from airsim.rules.board import Position
from airsim.rules.hexnames import HexNames
from airsim.scenario.aliases import Names, distinct_sides, names_in
from airsim.scenario.editing import Values, entries_at, value_at
from airsim.scenario.houserules import built_in_kinds
from airsim.scenario.loading import SHAPE
from airsim.scenario.map.linked_files import include_tiled
from airsim.scenario.map.section import read_map

# Where the things of each kind are listed.
SECTIONS = {
    "airfield": ("airfields",),
    "site": ("sites",),
    "flight": ("flights",),
    "objective": ("objectives",),
    "card": ("aircraft",),
    "place": ("map", "places"),
    "weather": ("weather_kinds",),
}
# The keys of `map` that say which hex a number or a label stands for.
GRID_KEYS = ("from", "columns", "rows", "layout", "labels", "numbering")


def grid_of(values: Values) -> Values:
    return {key: value for key, value in entries_at(values, "map").items() if key in GRID_KEYS}


def with_grid(values: Values, grid: Values) -> Values:
    rest = {key: value for key, value in entries_at(values, "map").items() if key not in GRID_KEYS}
    return values | {"map": grid | rest}


def read_grid(grid: Values, folder: Path, problems: list[Problem]) -> HexNames | None:
    """The names of a grid's hexes, or None if the grid has a mistake."""
    root, scope, known = from_python({"map": grid}), fields.Scope(), len(problems)
    Normalizer(problems).normalize(root, SHAPE)
    include_tiled(root, folder, problems)
    read_map(root.get("map"), scope, problems)
    return scope.names if all(isinstance(one, Notice) for one in problems[known:]) else None


def position_of(text: Any, names: HexNames) -> Position | None:
    """The column and row that a number, a label or a pair stands for, even off the board."""
    if (hex := names.find(text)) is not None:
        return names.board.positions[hex]
    if isinstance(text, list) and len(text) == 2 and all(isinstance(part, int) for part in text):
        return text[0], text[1]
    return names.spelled_position(spelling.identifier(text)) if isinstance(text, str) else None


class NameIndex:
    """An index of a scenario's names. `grid` replaces the scenario's own while that is faulty."""

    def __init__(self, values: Values, folder: Path = Path(), grid: Values | None = None) -> None:
        self.values, self.folder = values, folder
        self.grid = grid_of(values) if grid is None else grid

    def entries(self, kind: str) -> Values:
        return entries_at(self.values, *SECTIONS[kind])

    @cached_property
    def hexes(self) -> HexNames | None:
        """The grid's own names, without those of places and sites."""
        return read_grid(self.grid, self.folder, [])

    @cached_property
    def sides(self) -> list[str]:
        """Every side that is named, beginning with those of the airfields and sites."""
        first = {key: self.values.get(key) for key in ("airfields", "sites")}
        found = leaves(from_python(first | self.values), SHAPE)
        named = [node.value for node, kind in found if kind.form.get("kind") == "side"]
        return distinct_sides(side for side in named if isinstance(side, str))

    @cached_property
    def other_names(self) -> Names:
        """What else a file may call each piece."""
        copies = {
            id: {
                key: f"{name} {number + 1}" if entry in self.groups else name
                for key in ("name", "russian")
                if isinstance(name := value_at(self.entries("flight"), [entry, key]), str)
            }
            for id, (entry, number) in self.flights.items()
        }
        return names_in(from_python(self.values | {"flights": copies}))

    def id_of(self, text: str) -> str:
        return spelling.id_meant(spelling.identifier(text), self.other_names)

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The ids of the flights that each entry with a count stands for."""
        counts = {id: value_at(one, ["count"]) for id, one in self.entries("flight").items()}
        return {
            id: [f"{id}-{number}" for number in range(1, count + 1)]
            for id, count in counts.items()
            if isinstance(count, int) and 1 < count <= maxima.FLIGHTS
        }

    @cached_property
    def flights(self) -> dict[str, tuple[str, int]]:
        """Each flight's id, with its entry and which of that entry's flights it is, from 0."""
        return {
            member: (id, number)
            for id in self.entries("flight")
            for number, member in enumerate(self.groups.get(id, [id]))
        }

    @cached_property
    def _spellings(self) -> dict[str, dict[str, str]]:
        """For cards and places, the entry that each of their names leads to."""
        russian = {id: value_at(card, ["russian"]) for id, card in self.entries("card").items()}
        card_names = {
            spelling.designation(name): id for id, name in russian.items() if isinstance(name, str)
        }
        card_names |= {spelling.designation(id): id for id in russian} | cards.built_in_spellings()
        places = {name: name for name in self.entries("place")}
        translated = entries_at(self.values, "map", "russian")
        return {
            "card": card_names,
            "place": {str(name): id for id, name in translated.items() if id in places} | places,
        }

    @property
    def outline(self) -> object:
        """While this stays the same, every name means what it meant."""
        ids = [{*self.entries(kind)} for kind in SECTIONS]
        return self.grid, self.flights, self._spellings, self.other_names, ids

    def entry_named(self, kind: str, text: str) -> str | None:
        """The entry, or the side, that this text names."""
        name = spelling.identifier(text)
        if kind == "side":
            return spelling.side_meant(name, self.sides)
        if kind == "card":
            return self._spellings[kind].get(spelling.designation(name))
        if kind == "place":
            places = self._spellings[kind]
            return places.get(spelling.id_meant(name, dict.fromkeys(places, ())))
        name = name if kind == "weather" else self.id_of(name)
        if name in self.entries(kind) or (kind == "weather" and name in built_in_kinds()):
            return name
        return self.flights[name][0] if kind == "flight" and name in self.flights else None

    def hex_named(
        self, text: Any, *, places: bool, sites: bool
    ) -> tuple[str, str] | Position | None:
        """A hex as the reader takes it: the kind and id of a place or a piece, or a position."""
        named = isinstance(text, str)
        if named and places and (place := self.entry_named("place", text)):
            return "place", place
        if self.hexes is None:
            return None
        for kind in ("airfield", "site") if named and sites else ():
            if self.hexes.find(text) is None and (id := self.entry_named(kind, text)):
                return kind, id
        return position_of(text, self.hexes)
