"""What a side knows between two turns, as a scenario that goes on from there.

The enemy's pieces come from its view alone. Its own come from the sky, less what it was not told.
"""

from typing import Any

from airsim.engine.phase import new_orders, saving
from airsim.engine.phase.pieces import Flight
from airsim.engine.phase.sky import Sky
from airsim.engine.views.view import View
from airsim.reading.nodes import Node, from_python
from airsim.rules import events
from airsim.scenario import loading
from airsim.scenario.known import OF_THE_ENEMY
from airsim.scenario.model import Scenario
from airsim.scenario.new_orders import as_a_side_writes, task_of

Entry = dict[str, Any]


def orders_of(flight: Flight, view: View) -> list[Entry]:
    """Those that it has still to fly, as its side would send them."""
    waiting = new_orders.not_yet_taken(flight)
    sorties = new_orders.still_to_fly(flight) if waiting is None else waiting
    plain = [as_a_side_writes(sortie.node.plain()) for sortie in sorties]
    known: list[Entry] = events.with_ids(plain, view._numbering)
    return known


def own_pieces(sky: Sky, view: View) -> Entry:
    """The side's flights, the progress of its columns, and its standing, as plain data."""
    objectives, names = sky.scenario.objectives, sky.scenario.names
    return {
        "charted": {  # as the view has them, in the words of a file
            id: {
                "hex": names.written(sky.board.at(*site.hex)),
                "damage": sky.sites[id].plan.strength - site.strength or None,
                "scored": sky.sites[id].scored or None,
            }
            for id, site in view.sites.items()
        },
        "flights": {id: _own_flight(sky, sky.flights[id], view) for id in view.flights},
        "given_up": {id: old for id in view.flights if (old := _given_up(sky.flights[id], view))},
        "sites": {
            id: {"hidden": site.hidden or None}
            | ({"waypoints_passed": site.waypoints_passed()} if site.plan.route else {})
            for id, site in sky.sites.items()
            if site.plan.side == view.side
        },
        "objectives": {
            id: {"progress": progress, "points": sky.earned.get(id, 0)}
            for id, progress in sorted(sky.progress.items())
            if objectives[id].side == view.side
        },
    }


def position(view: View, own: Entry) -> Scenario:
    tree = view._tree()
    lost_track_of = []
    for section in tree.get("airfields"), tree.get("sites"):
        for id, entry in list(section.entries().items()):
            if id in view.sites:
                entry.update(**{"hidden": None, "revealed": None} | own["charted"][id])
                entry.update(**own["sites"].get(id, {}))
            else:
                del section.value[id]
                lost_track_of.append(id)
    unlocated = sorted({*(tree.get("view", "unlocated").plain() or ()), *lost_track_of})
    tree.get("view").update(unlocated=unlocated or None)
    for event in view._events():
        if event["type"] == "weather" and tree.get("weather", event["number"]).child("chance"):
            tree.get("weather", event["number"]).update(chance=int(event["state"] != "missed"))
    game = {"score": {view.side: view.score}, "objectives": own["objectives"]}
    if counted := tree.get("handicap", view.side).value:
        game["handicap"] = {view.side: counted}
    flights: Node = from_python(own["flights"])
    tree.update(first_turn=view.turn, flights=flights, game=game, given_up=own["given_up"] or None)
    return loading.rebuild(tree)


def _own_flight(sky: Sky, flight: Flight, view: View) -> Entry:
    entry = saving.flight_entry(sky, flight, view.turn)
    orders = entry.pop("orders", None) or [one for one in [entry.pop("order", None)] if one]
    entry["orders"] = [*(one.node.plain() for one in flight.dropped_unseen), *orders]
    state, record = entry.pop("state", {}), entry.pop("record", {})
    if state := {key: one for key, one in state.items() if key not in (*OF_THE_ENEMY, "quarry")}:
        entry["state"] = state
    # The counts that orders ask about, and that no enemy's secret has a part in.
    told = ("lost", "sorties", "completed", "patrols", "relieved", "repeats")
    entry["record"] = {key: record[key] for key in told if key in record}
    known: Entry = events.with_ids(entry, view._numbering)
    return known


def _given_up(flight: Flight, view: View) -> list[Entry]:
    """The scenario's own sorties that it has neither done nor kept. The limits still allow them."""
    if not flight.was_reordered:
        return []
    others = [task_of(one) for one in (*new_orders.still_to_fly(flight), *flight.done)]
    plain = [one.node.plain() for one in flight.plan.missions if task_of(one) not in others]
    known: list[Entry] = events.with_ids(plain, view._numbering)
    return known
