"""The ids that a side has for enemy flights.

The copies that a `count` makes are `hs-1`, `hs-2` and so on, and one sight of `hs-7` would tell
that there are at least seven. So a side numbers them for itself, in the order that it meets them.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from airsim.reading.nodes import Node
from airsim.reading.normalize import leaves
from airsim.reading.shapes import Record, Shape
from airsim.scenario.model import Scenario
from airsim.scenario.objectives import ObjectiveSpec
from airsim.scenario.spec import FlightSpec

Numbering = Mapping[str, str]  # from an enemy flight's true id to the one that a side knows


def numbering_for(
    scenario: Scenario, side: str, met: Iterable[str] = (), so_far: Numbering | None = None
) -> Numbering:
    """Of every enemy flight that the side knows of. It has `met` these since the start, in turn.

    `so_far` is what an earlier call gave, which saves reading the side's orders again.
    """
    named: set[str] = set()
    if so_far is None:
        sightings = scenario.sightings.items()
        so_far = {id: seen.known_as or id for id, seen in sightings if seen.side != side}
        enemies = {id for id, one in scenario.flights.items() if one.side != side}
        named = named_by(scenario, side) & enemies
    numbering = dict(so_far)
    groups, taken = scenario.tree.get("groups").plain() or (), set(numbering.values())
    for id in [*sorted(named), *met]:
        if id not in numbering:
            group, _, number = id.rpartition("-")
            is_copy = group in groups and number.isdigit()
            # An id that the scenario writes into the side's own orders is known as it stands.
            keeps_id = id not in taken and (id in named or not is_copy)
            numbering[id] = id if keeps_id else _next_free(scenario, side, group, taken)
            taken.add(numbering[id])
    return numbering


def _next_free(scenario: Scenario, side: str, group: str, taken: set[str]) -> str:
    own = {id for id, plan in scenario.flights.items() if plan.side == side}
    ids = (f"{group}-{number}" for number in itertools.count(1))
    return next(id for id in ids if not (id in taken or id in own or id in scenario.sites))


def named_by(scenario: Scenario, side: str) -> set[str]:
    """The ids in the side's own flights and orders, and in the objectives that it knows."""
    tree = scenario.tree
    entries = [
        (tree.get("flights", id), Record(FlightSpec))
        for id, plan in scenario.flights.items()
        if plan.side == side and not plan.is_unknown_enemy
    ] + [
        (tree.get("objectives", id), Record(ObjectiveSpec))
        for id, objective in scenario.objectives.items()
        if objective.is_known_to(side)
    ]
    return {leaf.value for entry, shape in entries for leaf in _references(entry, shape)}


def rename(node: Node, shape: Shape, ids: Mapping[str, str]) -> None:
    """Change, in place, each id that the node refers to."""
    for leaf in _references(node, shape):
        leaf.value = ids.get(leaf.value, leaf.value)


def _references(node: Node, shape: Shape) -> Iterator[Node]:
    for leaf, kind in leaves(node, shape):
        if "names" in kind.form and isinstance(leaf.value, str):
            yield leaf


def true_ids(numbering: Numbering) -> dict[str, str]:
    return {known: id for id, known in numbering.items()}
