"""What the sides remember of the enemy from one phase to the next."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from airsim.engine.views.view import View, fire_by_site, sightings_by_true_id
from airsim.scenario import loading
from airsim.scenario.formats.roster import Memory
from airsim.scenario.model import Scenario

_Entry = dict[str, Any]


def memory_of(views: Iterable[View], written: Memory | None = None) -> Memory:
    """At the end of a phase, with what somebody has `written` into the roster."""
    memory = Memory()
    for view in views:
        sightings = sightings_by_true_id(view).items()
        memory.sightings |= {id: _by_position(seen, view.scenario) for id, seen in sightings}
        memory.fired_on += [_by_position(one, view.scenario) for one in fire_by_site(view)]
    if written is not None:
        memory.sightings |= written.sightings
        memory.fired_on += written.fired_on
    return memory


def with_memory(today: Scenario, memory: Memory) -> Scenario:
    """A phase's scenario with all that is remembered, as far as its map and cards can hold that."""
    tree = today.tree.clone()
    sightings = tree.get("sightings").plain() or {}
    for id, seen in memory.sightings.items():
        if seen["side"] in today.sides:
            sightings[id] = _as_written(seen, today)
            if seen.get("aircraft") not in today.cards:
                sightings[id].pop("aircraft", None)
    fire = tree.get("fired_on").plain() or []
    for one in [_as_written(one, today) for one in memory.fired_on]:
        if "hex" in one and one["side"] in today.sides and one not in fire:
            fire.append(one)
    tree.update(sightings=sightings or None, fired_on=fire or None)
    return loading.rebuild(tree)


def _by_position(entry: _Entry, scenario: Scenario) -> _Entry:
    """The next map may number its hexes in another way."""
    if "hex" not in entry:
        return entry
    return entry | {"hex": list(scenario.board.positions[scenario.names.parse(entry["hex"])])}


def _as_written(entry: _Entry, today: Scenario) -> _Entry:
    written = {key: value for key, value in entry.items() if key != "hex"}
    with suppress(KeyError, ValueError):
        written["hex"] = today.names.written(today.names.parse(entry["hex"]))
    return written
