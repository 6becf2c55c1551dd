"""What can be said of a draft at once: its mistakes, and the plan that the rest of it makes."""

from dataclasses import dataclass
from typing import Any

import airsim
from airsim import cards, files
from airsim.errors import InputError, Notice, Problem
from airsim.reading.nodes import Key
from airsim.report import drafting, listings, scenery, words
from airsim.scenario import editing
from airsim.scenario.editing import Document, Values
from airsim.scenario.model import Scenario

USUAL_SIDES = ("soviet", "german")
_FILES: tuple[tuple[Key, ...], ...] = (("map", "from"), ("map", "picture", "file"))
_MOST_ROUNDS = 12


@dataclass
class Inspection:
    scenario: Scenario | None  # without the parts that have mistakes
    mistakes: list[Problem]


def as_source(document: Document) -> Values:
    """For a function that has no file to go by."""
    values: Values = {"name": document.path.stem} | document.values
    for path in _FILES:
        if isinstance(name := _at(values, path), str):
            place = document.path.parent / name.replace("\\", "/")
            values = editing.with_value(values, path, str(place))
    return values


def inspect(document: Document) -> Inspection:
    """Whatever has a mistake is left out, and then whatever needed that, until the rest loads."""
    values, mistakes = as_source(document), None
    for _ in range(_MOST_ROUNDS):
        try:
            return Inspection(airsim.load(values), mistakes or [])
        except InputError as error:
            mistakes = mistakes or list(error.errors)
            paths = [_keys(values, problem.path) for problem in error.errors]
        before = values
        for path in sorted(filter(None, paths), key=_last_first):
            values = editing.with_value(values, path, None)
        if not values.get("airfields"):  # Only a side's view can do without one.
            values = values | {"view": {"side": sides_of(values)[0]}}
        if values == before:
            break
    return Inspection(None, mistakes or [])


def _last_first(path: list[Key]) -> list[tuple[int, str]]:
    """Removing an item moves those after it."""
    return [(-key, "") if isinstance(key, int) else (0, key) for key in path] + [(1, "")]


def _at(values: Any, path: tuple[Key, ...]) -> Any:
    for key in path:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def _keys(values: Any, dotted: str | None, *, missing: bool = False) -> list[Key]:
    """As far as it exists, unless what is `missing` is wanted too. A name may hold a dot."""
    keys: list[Key] = []
    rest = f"{dotted}." if dotted else ""
    while rest:
        own: list[Any] = list(range(len(values))) if isinstance(values, list) else []
        own = list(values) if isinstance(values, dict) else own
        fitting = [key for key in own if rest.startswith(f"{key}.")]
        if not fitting:
            return [*keys, *rest.split(".")[:-1]] if missing else keys
        keys.append(key := max(fitting, key=lambda one: len(str(one))))
        values, rest = values[key], rest[len(str(key)) + 1 :]
    return keys


def sides_of(values: Values) -> list[str]:
    """Two, so that each keeps its colour while a board is being set up."""
    sections = [values.get(key) for key in ("airfields", "sites")]
    pieces = [one for own in sections if isinstance(own, dict) for one in own.values()]
    named = [side for piece in pieces if isinstance(side := _at(piece, ("side",)), str)]
    return sorted(list(dict.fromkeys([*named, *USUAL_SIDES]))[:2])


def description(document: Document, board_held: str) -> dict[str, Any]:
    """The board is left out if the page holds it already."""
    found, values = inspect(document), document.values
    problems = [*document.problems, *found.mistakes]
    entry: dict[str, Any] = {"values": values, "links": document.links}
    entry["sides"] = scenery.side_entries(sides_of(values))
    scenario = found.scenario
    if scenario is not None:
        checked = airsim.check(scenario)
        problems += [Notice(**warning) for warning in checked.warnings]
        entry["plan"] = drafting.plan_entry(scenario, editing.hex_values(values))
        entry["plan"] |= {"routes": checked.routes, "contacts": checked.contacts}
        airfields = [(id, one.hex) for id, one in scenario.sites.items() if one.kind == "airfield"]
        entry["boardMark"] = files.fingerprint(
            [scenario.tree.get("map").plain(), airfields, bool(scenario.house_rules.weather)]
        )
        if entry["boardMark"] != board_held:
            entry["board"] = drafting.board_entry(scenario)
    hangar = cards.built_in_cards() if scenario is None else scenario.cards
    entry["cards"] = {
        name: {"label": words.aircraft(card), "builtIn": name in cards.built_in()}
        | {"values": {key: _cell(value) for key, value in listings.card_values(card).items()}}
        for name, card in hangar.items()
    }
    return entry | {"problems": problem_entries(problems, values)}


def _cell(value: Any) -> Any:
    return listings.cell(value) if isinstance(value, list) else value


def problem_entries(problems: list[Problem], values: Values) -> list[dict[str, Any]]:
    return [
        vars(problem)
        | {"keys": _keys(values, problem.path, missing=True)}
        | {"isMistake": not isinstance(problem, Notice)}
        for problem in dict.fromkeys(problems)
    ]
