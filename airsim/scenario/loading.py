"""Loading a scenario, and making variants of one."""

import copyreg
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from airsim.base.language import tr
from airsim.reading.nodes import Node, from_python, notices_in
from airsim.reading.shapes import Record
from airsim.scenario.aliases import write_ids_in_scenario
from airsim.scenario.build import build
from airsim.scenario.flights import check_flight_count, expand_counts
from airsim.scenario.houserules import copy_overridden_weather
from airsim.scenario.map.linked_files import include_tiled, locate_picture, without_lost_picture
from airsim.scenario.map.section import resolve_hexes
from airsim.scenario.model import Origin, Scenario
from airsim.scenario.sources import Opened, Source, open_source
from airsim.scenario.spec import ScenarioSpec

SHAPE = Record(ScenarioSpec)


def load(
    source: Source | Scenario,
    overrides: Mapping[str, Any] | None = None,
    extend: Callable[[Opened], None] | None = None,
) -> Scenario:
    """`extend` adds to a file's tree, before the overrides are applied."""
    changes = dict(overrides or {})
    if isinstance(source, Scenario):
        return variant(source, changes) if changes else source
    opened = open_source(source, "scenario", tables=True)
    stored = None
    if isinstance(opened.root.get("scenario").value, dict) and opened.root.child("version"):
        stored = opened.root
        # A game that `Game.save` wrote goes on from its position.
        opened.root = without_lost_picture(stored.child("position") or stored.get("scenario"))
        if stored.child("sent") and not stored.child("position"):
            message = tr("only run and review repeat the orders and changes that came in play")
            opened.problems.append(stored.get("sent").notice("start_only", message))
    include_tiled(opened.root, opened.folder, [])  # Faults are reported after the overrides.
    if extend is not None:
        extend(opened)
    written = opened.root.clone()
    name = None if isinstance(source, Mapping) else os.fspath(source)
    origin = Origin(
        name, changes, written, opened.folder, notices_in(opened.problems), stored=stored
    )
    return _apply_and_build(opened, changes, origin)


def restore(document: Mapping[str, Any], origin: Origin | None = None) -> Scenario:
    """A scenario from its resolved form, as results store it and workers receive it."""
    opened = Opened(without_lost_picture(from_python(document)), "scenario", Path(), [])
    return _apply_and_build(opened, {}, origin or Origin())


def rebuild(tree: Node) -> Scenario:
    """A scenario from an edited copy of another's tree."""
    return _apply_and_build(Opened(tree, "scenario", Path(), []), {}, Origin())


copyreg.pickle(Scenario, lambda scenario: (restore, (scenario.to_dict(), scenario.origin)))


def variant(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    origin = scenario.origin
    kept = {path: value for path, value in origin.overrides.items() if path not in changes}
    new_origin = replace(origin, overrides={**kept, **changes})
    if origin.written is None:
        opened = Opened(scenario.tree.clone(), scenario.name, Path(), [*origin.notices])
        return _apply_and_build(
            opened, {**origin.orders, **changes}, replace(new_origin, orders={})
        )
    # From the file as written, where a flight with a count is still one entry.
    opened = Opened(origin.written.clone(), scenario.name, origin.folder, [*origin.notices])
    early = {path: kept[path] for path in kept if not changes_orders(path)}
    return _apply_and_build(opened, {**early, **origin.orders, **kept, **changes}, new_origin)


def changes_orders(path: str) -> bool:
    return bool(re.match(r"(?i)flights[.][^.]+[.]orders?([.]|$)", path))


def _apply_and_build(opened: Opened, changes: Mapping[str, Any], origin: Origin) -> Scenario:
    for key, section in opened.root.entries().items():
        if key.casefold() == "flights":
            check_flight_count(section, len(section.entries()))
    copy_overridden_weather(opened.root, changes)
    # Changes to one copy of a flight must wait until its `count` has been expanded.
    copies = {path: value for path, value in changes.items() if _names_copy(path, opened.root)}
    root = opened.normalized(SHAPE, {path: changes[path] for path in changes if path not in copies})
    groups = expand_counts(root.get("flights"), opened.problems)
    if copies:
        root = opened.normalized(SHAPE, copies)
    write_ids_in_scenario(root, SHAPE)
    include_tiled(root, opened.folder, opened.problems)
    locate_picture(root.get("map", "picture", "file"), opened.folder, opened.problems)
    scenario = build(root, opened.name, origin, groups, opened.problems)
    doubts = resolve_hexes(root, SHAPE, scenario.names)
    return replace(scenario, notices=notices_in([*scenario.notices, *doubts]))


def _names_copy(path: str, root: Node) -> bool:
    match = re.match(r"(?i:flights)[.]([^.]+-[0-9]+)([.]|$)", str(path))
    sections = [node for key, node in root.entries().items() if key.casefold() == "flights"]
    return bool(match and sections and match[1] not in sections[0].entries())
