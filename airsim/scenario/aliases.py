"""Lets a file call a piece or a side by any name that a log or a briefing shows for it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from airsim.base import spelling
from airsim.reading.nodes import Node
from airsim.reading.normalize import leaves
from airsim.reading.shapes import Record, Shape

Names = Mapping[str, Iterable[object]]  # what else each id is called
_HOLDERS = ("airfields", "sites", "flights", "sightings")


def names_in(root: Node) -> Names:
    """The other names of a scenario's airfields, sites, flights and groups, by id."""
    names = defaultdict[str, list[object]](list)
    for section in _HOLDERS:
        for id, entry in root.get(section).entries().items():
            names[id] += (own := [entry.get(key).value for key in ("name", "russian")])
            if id.endswith("-1"):  # The first copy of a group.
                names[id[:-2]] += [
                    str(one).removesuffix(" 1").removesuffix(" №") for one in own if one
                ]
    return names


def write_ids(node: Node, shape: Shape, names: Names, sides: Iterable[str] = ()) -> None:
    """Put the id, in place, wherever the node refers to something by another of its names."""
    for leaf, kind in leaves(node, shape):
        for one in leaf.items() or [leaf]:
            if isinstance(one.value, str) and "names" in kind.form:
                one.value = spelling.id_meant(one.value, names)
            elif isinstance(one.value, str) and kind.form.get("kind") == "side":
                one.value = spelling.side_meant(one.value, sides)


def distinct_sides(written: Iterable[str]) -> list[str]:
    """The distinct sides. `СССР` is the same side as `soviet` if the file has both."""
    first: dict[str, str] = {}
    sides = [*dict.fromkeys(first.setdefault(spelling.loosely(side), side) for side in written)]
    russian = {spelling.loosely(spelling.RUSSIAN_SIDES.get(one.casefold(), "")) for one in sides}
    return [side for side in sides if spelling.loosely(side) not in russian]


def write_ids_in_scenario(root: Node, shape: Record) -> None:
    owners = [entry for key in ("airfields", "sites") for entry in root.get(key).entries().values()]
    sides = distinct_sides(side for one in owners if isinstance(side := one.get("side").value, str))
    names = names_in(root)
    for key, section in root.entries().items():
        if key != "map":
            write_ids(section, shape.keys[key], names, sides)
