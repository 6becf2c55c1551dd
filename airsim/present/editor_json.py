"""A scenario as the editors on the pages show it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from airsim.base.language import tr, tr_count
from airsim.engine.phase.forces import sky_at_start
from airsim.engine.phase.sky import Sky
from airsim.engine.views.standing import OwnFlight
from airsim.present import board_json, words
from airsim.present.checks_json import checks_entry
from airsim.present.reach_json import Reaches, steps_from
from airsim.scenario.editing import hex_values
from airsim.scenario.formats.orders import cannot_fly_in_words
from airsim.scenario.model import Scenario
from airsim.scenario.orderlimits import allowed_types, watch_posts
from airsim.scenario.plans import FlightPlan


def board_entry(scenario: Scenario, side: str | None = None) -> dict[str, Any]:
    """The board, with the steps from each airfield to every hex, or -1 where there is no way."""
    board = scenario.board
    steps = {
        id: steps_from(board, site.hex)
        for id, site in scenario.sites.items()
        if site.kind == "airfield" and side in (None, site.side)
    }
    index = {hex: number for number, hex in enumerate(board.positions)}
    terrain = {kind: [index[hex] for hex in own] for kind, own in scenario.terrain.items()}
    more = {"steps": steps, "terrain": terrain, "hasLabels": scenario.names.has_labels}
    return board_json.board_entry(scenario) | more


def position_entry(
    scenario: Scenario,
    side: str | None,
    orders: Mapping[str, list[Any]],
    flights: Mapping[str, OwnFlight],
) -> dict[str, Any]:
    """A game's map for one side, or for the organiser, with each flight's `orders` still to fly.

    Those of the `flights` that are in the air begin their routes and their reach where they are.
    """
    values = {"flights": {id: {"orders": own} if own else {} for id, own in orders.items()}}
    board, plan = board_entry(scenario, side), plan_entry(scenario, hex_values(values))
    naming = words.Words(scenario)
    for entry in plan["flights"]:
        entry |= {"entry": entry["id"], "entryName": entry["name"]}
        if (flight := flights.get(entry["id"])) and flight.status in ("air", "fight"):
            entry |= {"hex": flight.hex, "endurance": flight.turns_left}
            entry |= {"aloft": whereabouts(naming, flight), "wasHomebound": flight.homebound}
    if side is not None:
        plan["checks"] = checks_entry(sky_at_start(scenario), side)
    return {"board": board, "plan": plan | {"isInPlay": bool(flights)}, "values": values}


def whereabouts(naming: words.Words, flight: OwnFlight) -> str:
    """Of a flight in the air."""
    if flight.status == "fight":
        text = tr("in a fight over {hex}")
    else:
        text = tr("homebound over {hex}") if flight.homebound else tr("over {hex}")
    left = tr_count(
        "{count} turn of endurance left", "{count} turns of endurance left", flight.turns_left
    )
    return f"{text.format(hex=naming.hex(flight.hex))}, {left}"


def plan_entry(scenario: Scenario, hex_names: Iterable[Any]) -> dict[str, Any]:
    """`hex_names` are those that the editor will have to find on the map."""
    naming, positions = words.Words(scenario), scenario.board.positions
    found = [(name, scenario.names.find(name)) for name in hex_names]
    found += scenario.names.other_names().items()
    sky = sky_at_start(scenario)
    reaches = Reaches(sky)
    return {
        "title": scenario.title,
        "sites": board_json.site_entries(scenario, naming, []),
        "objectives": board_json.objective_entries(scenario, naming),
        "firedOn": board_json.fired_on(scenario),
        "weather": board_json.weather_entries(scenario, None),
        "flights": _flight_entries(sky, naming, reaches),
        "reaches": reaches.tables,
        "spellings": [(name, positions[hex]) for name, hex in found if hex is not None],
    }


def _flight_entries(sky: Sky, naming: words.Words, reaches: Reaches) -> list[dict[str, Any]]:
    scenario, positions, entries = sky.scenario, sky.board.positions, []
    brief = board_json.short_names(
        map(naming.name, scenario.flights), board_json.LETTERS_ON_A_COUNTER
    )
    groups = {copy: id for id, copies in scenario.groups.items() for copy in copies}
    for id, plan in scenario.flights.items():
        entry: dict[str, Any] = {"id": id, "entry": groups.get(id, id), "side": plan.side}
        entry |= {"name": naming.name(id), "shortName": brief[naming.name(id)]}
        # The flights of a count have the name of their entry, and a number.
        entry["entryName"] = re.sub(r"(-| | № )\d+$" if id in groups else "$", "", entry["name"])
        entry |= {"aircraft": naming.aircraft(id), "strength": plan.strength}
        entry |= {"size": plan.card.size, "grounded": plan.grounded}
        entry["orders"] = [
            [naming.planned(id, leg.number, leg.leg) for leg in mission.legs()]
            for mission in plan.missions
        ]
        if plan.is_unknown_enemy:
            hex = scenario.sightings[id].hex
            entry |= {"hex": None if hex is None else positions[hex], "lastSeen": True}
            entry["inSight"] = scenario.sightings[id].in_sight
            entry["isStale"] = bool(scenario.sightings[id].phase)
        else:
            flight = sky.flights[id]
            entry |= {"hex": positions[flight.home.hex], "airfield": plan.airfield}
            entry["cruise"] = flight.combatant.card.cruise
            entry |= reaches.entry(flight)
            entry["endurance"] = plan.card.endurance
            entry["limits"] = _limits_entry(scenario, plan)
            entry["cannotFly"] = cannot_fly_in_words(scenario, id)
        entries.append(entry)
    return entries


def _limits_entry(scenario: Scenario, plan: FlightPlan) -> dict[str, Any] | None:
    if (limits := scenario.limits) is None:
        return None
    posts = [scenario.board.positions[hex] for hex in watch_posts(scenario, plan.side)]
    figures = {"radius": limits.radius, "watch": limits.watch, "loads": limits.loads}
    return figures | {
        "types": allowed_types(limits, plan),
        "posts": posts,
        "isStandard": limits.is_standard,
    }
