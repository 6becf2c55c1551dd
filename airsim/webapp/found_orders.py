"""Putting the orders that a search has found into a plan that may have been edited since."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from airsim.base.errors import InputError
from airsim.present import words
from airsim.reading.nodes import Node, from_python
from airsim.scenario import editing, references
from airsim.scenario.editing import Values
from airsim.scenario.flights import expand_counts, name_copies
from airsim.scenario.houserules import name_copies_in_conditions
from airsim.scenario.model import Scenario
from airsim.scenario.name_index import NameIndex

Orders = Mapping[str, list[Any]]  # by flight


def carried_over(orders: Orders, then: Scenario, now: Scenario) -> tuple[Orders, list[str]]:
    """Orders that were written for `then`, in the names and hex labels of `now`.

    The list has the names of those flights that are no longer there.
    """
    values, ids = then.to_dict(), {id: id for id in orders}
    for id, own in orders.items():
        values["flights"][id]["orders"] = own
    before, renames = NameIndex(editing.normalized(values)), {}
    values = before.values | {"map": editing.normalized(now.to_dict())["map"]}
    for section, old, new in _renames(then, now):
        with suppress(InputError):  # Something else had that name, so it is no mere rename.
            references.free_name(NameIndex(values), [section], new, (), old)
            values = references.with_name(values, [section], old, new)
            renames[section.removesuffix("s"), old] = new
            ids |= {old: new} if section == "flights" and old in ids else {}
    flights = references.carried(before, NameIndex(values), renames, [["map"]])[0]["flights"]
    return (
        {id: flights[id].get("orders", []) for id in ids.values() if id in now.flights},
        [words.piece(then.flights[old]) for old, new in ids.items() if new not in now.flights],
    )


def _renames(then: Scenario, now: Scenario) -> Iterator[tuple[str, str, str]]:
    """A name that has gone and one that has come stand for one thing, if nothing else differs."""
    before, after = _traits(then), _traits(now)
    for section in before:
        come = {id: traits for id, traits in after[section].items() if id not in before[section]}
        for old, traits in before[section].items():
            new = next((id for id in come if come[id] == traits), None)
            if new is not None and old not in after[section]:
                del come[new]
                yield section, old, new


def _traits(scenario: Scenario) -> dict[str, dict[str, object]]:
    """By section and name, what tells each thing that an order can name from the others."""
    positions, sites = scenario.board.positions, scenario.sites
    spots = {id: (site.kind, positions[site.hex]) for id, site in sites.items()}
    return {
        "airfields": {id: spots[id] for id in sites if sites[id].kind == "airfield"},
        "sites": {id: spots[id] for id in sites if sites[id].kind != "airfield"},
        "flights": {
            id: (flight.card.name, spots.get(flight.airfield))
            for id, flight in scenario.flights.items()
        },
    }


def with_orders(values: Values, orders: Orders, scenario: Scenario) -> Values:
    """The values of that scenario with these orders, and all else as it was.

    A `count` gives all its copies one list of orders. So if theirs differ, they are written out.
    """
    standing = {id: one.get("orders", []) for id, one in scenario.to_dict()["flights"].items()}
    changed = {id: own for id, own in orders.items() if own != standing[id]}
    root, flights, split = from_python(values), dict[str, Node](), dict[str, list[str]]()
    for id, entry in root.get("flights").entries().items():
        copies = scenario.groups.get(id, [id])
        wanted = [changed.get(copy, standing[copy]) for copy in copies]
        own = {id: entry}
        if any(one != wanted[0] for one in wanted):
            entry.update(count=Node(len(copies)))
            split |= expand_counts(Node(own), [])
        for copy, one in zip(copies, own.values(), strict=False):
            if copy in changed:
                one.update(orders=changed[copy] or None)
        flights |= own
    root.update(flights=Node(flights))
    if split:  # The enemy goes on numbering these copies for itself.
        root.update(groups=sorted({*split, *values.get("groups", ())}))
    name_copies(root.get("flights"), split)
    name_copies_in_conditions(root, split)
    return editing.normalized(root.plain())
