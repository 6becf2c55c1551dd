"""What can be said of a draft at once: its mistakes, and the plan that the rest of it makes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import airsim
from airsim.base import files
from airsim.base.errors import InputError, Notice, Problem
from airsim.present import board_json, editor_json, listings, words
from airsim.present.form_problems import keys_at
from airsim.reading import fields
from airsim.reading.nodes import Key
from airsim.reading.normalize import validate
from airsim.reading.values import ValueReader
from airsim.rules import cards
from airsim.rules.hexnames import HexNames
from airsim.scenario import amendments, editing
from airsim.scenario.editing import Document, Values, value_at
from airsim.scenario.map.printed import LabelsSpec
from airsim.scenario.model import Scenario
from airsim.scenario.name_index import GRID_KEYS, NameIndex, grid_of, read_grid, with_grid

USUAL_SIDES = ("soviet", "german")
_FILES: tuple[tuple[Key, ...], ...] = (("map", "from"), ("map", "picture", "file"))
MOST_ROUNDS = 12
_USUAL_FORMAT = LabelsSpec.model_fields["format"].default
_OTHER_FORMATS = (
    "{column:letters}{row}", "{row:letters}{column}", "{row:02}{column:02}", "{column:02}.{row:02}",
)  # fmt: skip
_SAMPLE_HEX = 8, 6


@dataclass
class Inspection:
    scenario: Scenario | None  # without the parts that have mistakes
    mistakes: list[Problem]


def as_source(document: Document, grid: Values | None = None) -> Values:
    """The document's values with absolute links, for a function that is given no file."""
    values: Values = {"name": document.path.stem} | document.values
    values = values if grid is None else with_grid(values, grid)
    for path in _FILES:
        if isinstance(name := value_at(values, path), str):
            place = document.path.parent / name.replace("\\", "/")
            values = editing.with_value(values, path, str(place))
    return values


def inspect(document: Document, last_grid: Values | None = None) -> Inspection:
    """Whatever has a mistake is left out, and then whatever needed that, until the rest loads.

    No part of a grid can be left out, as that would move the pieces. `last_grid` stands in for it.
    """
    in_grid: list[Problem] = []
    if last_grid is not None:
        read_grid(grid_of(document.values), document.path.parent, in_grid)
    values, mistakes = as_source(document, last_grid if in_grid else None), None
    for _ in range(MOST_ROUNDS):
        try:
            return Inspection(airsim.load(values), in_grid + (mistakes or []))
        except InputError as error:
            paths = {problem: keys_at(values, problem.path) for problem in error.errors}
        if mistakes is None and any(map(_is_in_grid, paths.values())):
            sure = [one for one in paths if not _names_hex(values, paths[one])]
            return Inspection(None, in_grid + sure)
        before, mistakes = values, mistakes or list(paths)
        values = without(values, paths.values())
        if not values.get("airfields"):  # Only a side's view can do without one.
            values = values | {"view": {"side": sides_of(values)[0]}}
        if values == before:
            break
    return Inspection(None, in_grid + (mistakes or []))


def without(values: Values, paths: Iterable[list[Key]]) -> Values:
    for path in sorted({tuple(path) for path in paths if path}, key=_last_first):
        values = editing.with_value(values, path, None)
    return values


def _is_in_grid(keys: list[Key]) -> bool:
    return len(keys) > 1 and keys[0] == "map" and keys[1] in GRID_KEYS


def _names_hex(values: Values, keys: list[Key]) -> bool:
    shape = editing.shape_at(values, keys)
    return isinstance(shape, ValueReader) and fields.names_hex(shape)


def _last_first(path: tuple[Key, ...]) -> list[tuple[int, str]]:
    """Removing an item moves those after it."""
    return [(-key, "") if isinstance(key, int) else (0, key) for key in path] + [(1, "")]


def sides_of(values: Values, spare: str | None = None) -> list[str]:
    """Always two sides, so that each keeps its colour while a board is being set up."""
    named = [*NameIndex(values).sides, *filter(None, [spare]), *USUAL_SIDES]
    return sorted(list(dict.fromkeys(named))[:2])


def description(
    document: Document, board_held: str, last_grid: Values | None, spare_side: str | None
) -> tuple[dict[str, Any], list[Problem]]:
    """The board is left out if the page holds it already."""
    found, values = inspect(document, last_grid), document.values
    problems = [*document.problems, *found.mistakes]
    entry: dict[str, Any] = {"values": values, "links": document.links}
    entry["amendments"] = [one for key in document.links for one in _amendments(document, key)]
    entry["sides"] = board_json.side_entries(sides_of(values, spare_side))
    scenario = found.scenario
    if scenario is not None:
        checked = airsim.check(scenario)
        # An entry with a mistake was checked without some of its parts, so its warnings mislead.
        faulty = [keys_at(values, one.path)[:2] for one in found.mistakes]
        warnings = [Notice(**warning) for warning in checked.warnings]
        problems += [one for one in warnings if keys_at(values, one.path)[:2] not in faulty]
        entry["plan"] = editor_json.plan_entry(scenario, editing.hex_values(values))
        entry["plan"] |= {"routes": checked.routes, "contacts": checked.contacts}
        airfields = [(id, one.hex) for id, one in scenario.sites.items() if one.kind == "airfield"]
        entry["boardMark"] = files.fingerprint(
            [scenario.tree.get("map").plain(), airfields, bool(scenario.house_rules.weather)]
        )
        if entry["boardMark"] != board_held:
            entry["board"] = editor_json.board_entry(scenario) | {
                "labels": _label_choices(scenario)
            }
    return entry | {"cards": card_entries(scenario)}, problems


def card_entries(scenario: Scenario | None) -> dict[str, Any]:
    known_cards = cards.built_in_cards() if scenario is None else scenario.cards
    return {
        name: {"label": words.aircraft(card), "builtIn": name in cards.built_in()}
        | {"values": {key: _cell(value) for key, value in listings.card_values(card).items()}}
        for name, card in known_cards.items()
    }


def _cell(value: Any) -> Any:
    return listings.cell(value) if isinstance(value, list) else value


def _amendments(document: Document, section: str) -> Iterator[dict[str, Any]]:
    """Each thing that no longer follows the sheet: its `keys` beside the link, and its entry."""
    if not (beside := document.beside(section)):
        return
    rows = document.rows(section)
    ids = {row: id for id, row in amendments.row_ids(rows, beside).items()}
    for row, own in beside.items():
        if row in ids:
            for path, value in own.items():
                removes = value == amendments.NONE
                yield {"keys": [section, row, path], "entry": ids[row], "removes": removes}
        elif row in rows:
            yield {"keys": [section, row], "entry": None}


def _label_choices(scenario: Scenario) -> dict[str, Any] | None:
    """What one hex would be called in each format, counted as the board's labels count now."""
    board, blocks = scenario.board, scenario.tree.get("map", "labels").items()
    if len(blocks) > 1:
        return None
    around = fields.Scope(scenario.names)
    block = (blocks and validate(LabelsSpec, blocks[0], [], around)) or LabelsSpec.model_construct()
    spans = zip(block.spans(board), _SAMPLE_HEX, strict=True)
    hex = board.at(*(span[:count][-1] for span, count in spans))
    choices = {}
    for format in (_USUAL_FORMAT, *_OTHER_FORMATS):
        with suppress(ValueError):  # Letters cannot count from 0.
            names = HexNames(board)
            block.model_copy(update={"format": format, "to": hex}).print_on(names)
            choices[format] = names.number(hex)
    choices[block.format] = scenario.names.number(hex)
    listed = [("" if format == _USUAL_FORMAT else format, name) for format, name in choices.items()]
    return {"place": board.positions[hex], "choices": listed}
