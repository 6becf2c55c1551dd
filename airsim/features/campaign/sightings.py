"""What the sides remember of the enemy from one phase to the next."""

from collections.abc import Iterable
from typing import Any

from airsim.engine.views.view import View, sightings_by_true_id
from airsim.scenario import loading
from airsim.scenario.model import Scenario


def with_sightings(today: Scenario, yesterday: Iterable[View]) -> Scenario:
    """A phase's scenario, with all that was sighted by the end of the phase before it."""
    tree = today.tree.clone()
    sightings = tree.get("sightings").plain() or {}
    for view in yesterday:
        sightings |= _carried(view, today)
    tree.update(sightings=sightings or None)
    return loading.rebuild(tree)


def _carried(view: View, today: Scenario) -> dict[str, Any]:
    """A view's sightings, as far as today's map and cards can hold them."""
    carried, yesterday = sightings_by_true_id(view), view.scenario
    for id, entry in list(carried.items()):
        seen = yesterday.sightings[view._numbering[id]]
        entry.pop("hex", None)
        if seen.aircraft not in today.cards:
            entry.pop("aircraft", None)
        if seen.hex is not None:
            place = yesterday.board.positions[seen.hex]
            if today.board.positions.get(hex := today.board.at(*place)) == place:
                entry["hex"] = today.names.written(hex)
        if seen.side not in today.sides:
            del carried[id]
    return carried
