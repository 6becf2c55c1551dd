"""The board and what stands on it, as the pages' scripts draw them."""

import base64
import io
import os
from collections.abc import Iterable
from typing import Any

from airsim.present import geometry, map_features, palette, words
from airsim.present.blocks import clipped
from airsim.rules.board import Hex
from airsim.rules.events import Event
from airsim.scenario.model import Scenario

LETTERS_ON_A_COUNTER = 14
_LETTERS_BY_A_SITE = 18
_MOST_PARTS_OF_A_NAME = 3
_MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "jpeg": "image/jpeg"}


def side_entries(sides: Iterable[str]) -> list[tuple[str, str, str]]:
    return [
        (side, colour, words.side(side)) for side, colour in zip(sides, palette.SIDES, strict=False)
    ]


def data_url(data: bytes, image_format: str) -> str:
    return f"data:{_MEDIA_TYPES[image_format]};base64,{base64.b64encode(data).decode()}"


def short_names(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name in about so many letters, keeping the parts that tell it from the others."""
    cuts = {name: clipped(name, most) for name in names}
    part_starts: dict[str, set[int]] = {name: set() for name in cuts}
    for _ in range(_MOST_PARTS_OF_A_NAME):
        alike: dict[str, list[str]] = {}
        for name, cut in cuts.items():
            alike.setdefault(cut, []).append(name)
        for group in (group for group in alike.values() if len(group) > 1):
            shared = os.path.commonprefix(group)  # noqa: RUF071 - these are not paths
            for name in group:
                part_starts[name].add(max(shared.rfind(" ") + 1, len(shared) - 3))
                tail = "".join(f"…{name[at : at + 4].strip()}" for at in sorted(part_starts[name]))
                cuts[name] = name[: max(1, most - len(tail))].rstrip() + tail
    return cuts


def _outline(scenario: Scenario, hexes: Iterable[Hex]) -> list[list[float]]:
    loops = geometry.outline(scenario.board, hexes)
    return [[round(number, 3) for point in loop for number in point] for loop in loops]


def zone(scenario: Scenario, centre: Hex, radius: int) -> list[list[float]]:
    return _outline(scenario, scenario.board.area(centre, radius))


def board_entry(scenario: Scenario) -> dict[str, Any]:
    board, names = scenario.board, scenario.names
    colours = {
        hex: palette.terrain_colour(kind)
        for kind, hexes in scenario.terrain.items()
        for hex in hexes
    }
    colours |= dict.fromkeys(board.blocked, palette.BLOCKED)
    hexes = []  # Column by column: x, y, printed number, name in the log, colour of the terrain.
    for hex in board.positions:
        x, y = (round(n, 3) for n in board.centre(hex))
        hexes.append([x, y, names.number(hex), names.title(hex), colours.get(hex)])
    entry: dict[str, Any] = {"columns": board.columns, "rows": board.rows, "flat": board.flat}
    entry |= {"extent": geometry.extent(board), "hexes": hexes}
    if scenario.house_rules.weather:
        entry["outline"] = _outline(scenario, board.positions)
    if scenario.picture is not None:
        from airsim.present.picture import board_picture

        image = io.BytesIO()
        board_picture(scenario.picture, board).save(image, "JPEG", quality=85)
        url = data_url(image.getvalue(), "jpeg")
        entry["picture"] = {"url": url, "opacity": scenario.picture.opacity}
    return entry


def weather_entries(scenario: Scenario, events: list[Event] | None) -> list[dict[str, Any]]:
    return [
        {"number": spell.number, "text": spell.caption, "colour": spell.colour}
        | {"hatch": spell.hatch, "outline": spell.hexes and _outline(scenario, spell.hexes)}
        for spell in map_features.spells(scenario, events)
    ]


def site_entries(
    scenario: Scenario, naming: words.Words, events: list[Event]
) -> list[dict[str, Any]]:
    brief = short_names(map(naming.name, scenario.sites), _LETTERS_BY_A_SITE)
    marches, places, entries = map_features.marches(scenario, events), scenario.board.positions, []
    histories = map_features.site_histories(scenario, events)
    for id, site in scenario.sites.items():
        entry = {key: getattr(site, key) for key in ("id", "side", "kind", "known")}
        entry |= {"name": naming.name(id), "shortName": brief[naming.name(id)]}
        entry["size"] = site.strength
        entry |= {"hex": places[site.hex], "strength": site.strength - site.damage}
        stops = histories[id].hexes
        if histories[id].added_in:
            entry["comesLater"] = True
        if id in marches:
            first, *later = *marches[id].earlier, marches[id]
            entry |= {"course": [places[hex] for hex in first.course], "steps": 0}
            if later:
                entry["laterCourses"] = {
                    way.since: [places[hex] for hex in way.course] for way in later
                }
        if site.kind == "flak":
            entry["zones"] = {
                "{},{}".format(*places[hex]): zone(scenario, hex, site.range) for hex in stops
            }
        entries.append(entry)
    return entries


def objective_entries(scenario: Scenario, naming: words.Words) -> list[dict[str, Any]]:
    names = {id: words.objective_name(scenario, id) for id in scenario.objectives}
    brief, earned = short_names(names.values(), _LETTERS_BY_A_SITE), map_features.earnings(scenario)
    return [
        {"id": id, "side": one.side, "site": one.site, "scored": id in earned}
        | {"hex": None if one.hex is None else scenario.board.positions[one.hex]}
        | {"name": names[id], "shortName": brief[names[id]], "text": naming.objective(id)}
        | {"standing": map_features.standing_in(scenario, id, earned)}
        for id, one in scenario.objectives.items()
    ]


def fired_on(scenario: Scenario) -> list[tuple[int, int]]:
    return [scenario.board.positions[hex] for hex in map_features.fired_on(scenario)]
