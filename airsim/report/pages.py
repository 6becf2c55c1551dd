"""The self-contained HTML pages: the report of a study, and the replay of a run."""

import base64
import io
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from airsim import language
from airsim.board import Hex
from airsim.events import Event
from airsim.knowledge.view import View, viewer
from airsim.language import phrase, tr
from airsim.orders import ORDERS
from airsim.reading.yamlfile import cell_text
from airsim.report import geometry, listings, log, palette, setting, words
from airsim.report.blocks import Line, Plot, Report, Table, Text, clipped
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan
from airsim.scenario.strangers import UNKNOWN_AIRCRAFT
from airsim.version import stamp

_WEB = Path(__file__).parent / "web"
_SCRIPTS = ("dom", "address", "game", "board", "setting", "sites", "counters", "panels", "player")
_MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "jpeg": "image/jpeg"}
_MOST_RULE_SETS = 8
_LETTERS_ON_A_COUNTER = 14
_LETTERS_BY_A_SITE = 18
_MOST_PARTS_OF_A_NAME = 3
_LABELS = {
    "turn": phrase("Turn {turn}"),
    "fight": phrase("Fight {fight}"),
    "noFight": phrase("No fight is going on."),
    "hits": phrase("hits {hits}, protection {protection}"),
    "lost": phrase("aircraft lost: {lost}"),
    "passed": phrase("passes"),
    "failed": phrase("fails"),
    "broken": phrase("broken"),
    "rounds": phrase("Rounds left: {rounds}"),
    "attacks": phrase("{side} attacks"),
    "order": phrase("order"),
    "outcomes": phrase("outcomes"),
    "strength": phrase("strength"),
    "endurance": phrase("turns of endurance left"),
    "track": phrase("track"),
    "ground": phrase("on the ground"),
    "destroyed": phrase("destroyed"),
    "absent": phrase("not present in this run"),
    "homebound": phrase("homebound"),
    "hidden": phrase("hidden"),
    "modifiers": phrase("modifiers"),
    "now": phrase("now"),
    "homeTag": phrase("HOME"),
    "unseen": phrase("not sighted"),
    "lastSeen": phrase("last seen here"),
}


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_WEB),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return templates


def _page(template: str, **values: object) -> str:
    return (
        _templates()
        .get_template(template)
        .render(tr=tr, lang=language.current(), **stamp(), **values)
    )


def _data_url(data: bytes, image_format: str) -> str:
    return f"data:{_MEDIA_TYPES[image_format]};base64,{base64.b64encode(data).decode()}"


def report_page(
    report: Report,
    images: Sequence[tuple[Plot, bytes]],
    image_format: str | None,
    rules: Mapping[str, Iterable[tuple[str, Any]]],
    repeat: str | None,
    links: Mapping[str, str],
    *,
    images_first: bool = False,
) -> str:
    opening = 0
    for block in report.blocks:
        if not isinstance(block, Text) or block.tone != "answer":
            break
        opening += 1
    return _page(
        "report.html",
        title=report.title,
        answers=report.blocks[:opening],
        blocks=[(type(block).__name__, block) for block in report.blocks[opening:]],
        images=[(plot.caption, _data_url(image, image_format or "")) for plot, image in images],
        rules=_rules_table(rules),
        repeat=repeat,
        links=links,
        images_first=images_first,
    )


def _rules_table(rules: Mapping[str, Iterable[tuple[str, Any]]]) -> Table:
    """One column for each distinct set of options, named after the first variant that has it."""
    distinct: dict[tuple[tuple[str, Any], ...], str] = {}
    for name, options in rules.items():
        distinct.setdefault(tuple(options), name)
    columns = [dict(options) for options in distinct][:_MOST_RULE_SETS]
    rows = [
        [key, *("-" if one[key] is None else cell_text(one[key]) for one in columns)]
        for key in columns[0]
    ]
    names = list(distinct.values())[: len(columns)] if len(columns) > 1 else [tr("value")]
    return Table(tr("Rule options in force"), [tr("option"), *names], rows, 1 + len(columns))


def replay_page(
    scenario: Scenario, events: list[Event], title: str, views: Mapping[str, View]
) -> str:
    """The reader can switch to any of the `views`."""
    # The scripts are modules so that they can be linted; joined, they need no imports.
    script = "\n".join((_WEB / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return _page(
        "replay.html",
        title=title,
        key=log.key(scenario, events),
        data=_replay_data(scenario, events) | {"board": _board_entry(scenario)},
        views=[_replay_data(view.scenario, view.events) for view in views.values()],
        script=re.sub(r"^import .*\n|^export ", "", script, flags=re.MULTILINE),
    )


def _replay_data(scenario: Scenario, events: list[Event]) -> dict[str, Any]:
    naming, rule_set = words.Words(scenario), scenario.options.rule_set
    lines, opening = log.narrate(scenario, events), 0
    if scenario.in_mid_game or scenario.first_turn > 1:
        opening = _end_of_setting_up(events)
        lines.append(Line(opening, 1, "position", tr("The game goes on from this position")))
        lines.sort(key=lambda line: line.event)
    return {
        "viewer": viewer(events),
        "keepsTargets": "target" in rule_set.keys,
        "sides": list(zip(scenario.sides, palette.SIDES, strict=False)),
        "weather": _weather_entries(scenario, events),
        "sites": _site_entries(scenario, naming, events),
        "objectives": _objective_entries(scenario, naming),
        "standings": _standings(scenario, events),
        "modifiers": [
            (one.name, words.modifier(one.name)) for one in scenario.house_rules.modifiers
        ],
        "flights": _flight_entries(scenario, naming),
        "score": {} if scenario.game is None else scenario.game.score,
        "events": events,
        "opening": opening,
        "attacking": _attacking_sides(scenario),
        "orders": _order_entries(scenario, naming, events),
        "lines": [vars(line) for line in lines],
        "text": {
            **{key: tr(text) for key, text in _LABELS.items()},
            "stage": tr(rule_set.stage_name),
            "rolls": {kind: tr(text) for kind, text in words.ROLLS.items()},
            "fates": {fate: tr(text) for fate, text in words.FATES.items()},
        },
    }


def _end_of_setting_up(events: list[Event]) -> int:
    """The last of the events that only put a game in progress on the board."""
    aloft = set()
    for index, event in enumerate(events):
        kind = event["type"]
        if (kind == "take_off" and event["resumed"]) or (kind == "sighted" and not event["at"]):
            aloft.add(event["flight"])
        elif kind in ("order_begun", "order_ended", "homebound", "fight_joined", "target"):
            if event["flight"] not in aloft or "at" in event:
                return index - 1
        elif kind == "fight_opened":
            if event["flight"] is not None:
                return index - 1
        elif kind not in ("phase_begun", "drawn", "weather"):
            return max(0, index - 1)
    return 0


def _attacking_sides(scenario: Scenario) -> dict[str, str | None]:
    """By the number of each fight that the scenario begins with."""
    if scenario.game is None or "attacking" not in scenario.options.rule_set.keys:
        return {}
    return {number: fight.attacking for number, fight in scenario.game.open_fights.items()}


def _short_names(names: Iterable[str], most: int) -> dict[str, str]:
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


def _zone(scenario: Scenario, centre: Hex, radius: int) -> list[list[float]]:
    return _outline(scenario, scenario.board.area(centre, radius))


def _order_entries(
    scenario: Scenario, naming: words.Words, events: list[Event]
) -> dict[int, dict[str, Any]]:
    """By the index of each event that begins or ends an order."""
    # No event tells of an order that was already settled when the game was saved.
    settled = {
        id: plan.state.result
        for id, plan in scenario.flights.items()
        if plan.state and plan.state.hex is not None and plan.state.result
    }
    entries = {}
    for index, event in enumerate(events):
        if event["type"] == "order_begun":
            entry = _order_entry(scenario, event)
            result = settled.pop(event["flight"], None)
        elif event["type"] == "order_ended":
            entry, result = {}, event["result"]
        else:
            continue
        entry["key"] = _order_key(event["order"], event["leg"])
        entry["text"] = naming.order(event["order_type"], event["terms"])
        if result:
            entry |= {"result": result, "outcome": words.outcome(result, event.get("reason"))}
        entries[index] = entry
    return entries


def _order_key(number: int, leg: int) -> str:
    return f"{number}.{leg}"


def _order_entry(scenario: Scenario, event: Event) -> dict[str, Any]:
    kind, terms = event["order_type"], event["terms"]
    entry: dict[str, Any] = {"tag": tr(ORDERS[kind].tag or kind[:4].upper())}
    if zone := ORDERS[kind].drawn_zone(terms):
        entry["zone"] = _zone(scenario, scenario.board.at(*zone[0]), zone[1])
    return entry


def _board_entry(scenario: Scenario) -> dict[str, Any]:
    board, names = scenario.board, scenario.names
    colours = {
        hex: palette.terrain_colour(kind)
        for kind, hexes in scenario.terrain.items()
        for hex in hexes
    }
    colours |= dict.fromkeys(board.blocked, palette.BLOCKED)
    entry = {
        "rows": board.rows,
        "flat": board.flat,
        "extent": geometry.extent(board),
        # Column by column: x, y, printed number, name in the log, colour of the terrain.
        "hexes": [
            [
                *(round(n, 3) for n in board.centre(hex)),
                names.number(hex),
                names.label(hex),
                colours.get(hex),
            ]
            for hex in board.positions
        ],
    }
    if scenario.house_rules.weather:
        entry["outline"] = _outline(scenario, board.positions)
    if scenario.picture is not None:
        from airsim.report.picture import board_picture

        image = io.BytesIO()
        board_picture(scenario.picture).save(image, "JPEG", quality=85)
        entry["picture"] = {
            "url": _data_url(image.getvalue(), "jpeg"),
            "opacity": scenario.picture.opacity,
        }
    return entry


def _weather_entries(scenario: Scenario, events: list[Event]) -> list[dict[str, Any]]:
    return [
        {"number": spell.number, "text": spell.caption, "colour": spell.colour}
        | {"hatch": spell.hatch, "outline": spell.hexes and _outline(scenario, spell.hexes)}
        for spell in setting.spells(scenario, events)
    ]


def _site_entries(
    scenario: Scenario, naming: words.Words, events: list[Event]
) -> list[dict[str, Any]]:
    short_names = _short_names(map(naming.name, scenario.sites), _LETTERS_BY_A_SITE)
    marches, places, entries = setting.marches(scenario, events), scenario.board.positions, []
    for id, site in scenario.sites.items():
        entry = {key: getattr(site, key) for key in ("id", "side", "kind", "known")}
        entry |= {"shortName": short_names[naming.name(id)], "size": site.strength}
        entry |= {"hex": places[site.hex], "strength": site.strength - site.damage}
        stops = [site.hex]
        if id in marches:
            entry |= {"course": [places[hex] for hex in marches[id].course], "steps": 0}
            stops += marches[id].stops.values()
        if site.kind == "flak":
            entry["zones"] = {
                "{},{}".format(*places[hex]): _zone(scenario, hex, site.range) for hex in stops
            }
        entries.append(entry)
    return entries


def _objective_entries(scenario: Scenario, naming: words.Words) -> list[dict[str, Any]]:
    names = {id: setting.objective_name(scenario, id) for id in scenario.objectives}
    short_names, earned = (
        _short_names(names.values(), _LETTERS_BY_A_SITE),
        setting.earnings(scenario),
    )
    return [
        {"id": id, "side": one.side, "site": one.site, "scored": id in earned}
        | {"hex": None if one.hex is None else scenario.board.positions[one.hex]}
        | {"shortName": short_names[names[id]], "text": naming.objective(id)}
        | {"standing": setting.standing(one, earned.get(id, 0))}
        for id, one in scenario.objectives.items()
    ]


def _standings(scenario: Scenario, events: list[Event]) -> dict[int, str]:
    """By the index of each event in which an objective scores."""
    earned, standings = setting.earnings(scenario), {}
    for index, event in enumerate(events):
        if event["type"] == "scored":
            id = event["objective"]
            earned[id] = earned.get(id, 0) + event["points"]
            standings[index] = setting.standing(scenario.objectives[id], earned[id])
    return standings


def _flight_entries(scenario: Scenario, naming: words.Words) -> list[dict[str, Any]]:
    short_names = _short_names(map(naming.name, scenario.flights), _LETTERS_ON_A_COUNTER)
    columns = scenario.options.rule_set.card_columns
    return [
        {"id": id, "name": naming.name(id), "side": plan.side, "aircraft": naming.aircraft(id)}
        | {"strength": plan.strength, "size": plan.card.size}
        | {
            "hex": None
            if plan.is_stranger
            else scenario.board.positions[scenario.sites[plan.airfield].hex]
        }
        | {
            "card": []
            if plan.card.name == UNKNOWN_AIRCRAFT
            else listings.card_lines(plan.card, columns)
        }
        | {"shortName": short_names[naming.name(id)], "saved": _saved_entry(scenario, plan)}
        | {"planned": _planned_entries(naming, plan)}
        for id, plan in scenario.flights.items()
    ]


def _planned_entries(naming: words.Words, plan: FlightPlan) -> list[dict[str, Any]]:
    flown = 0 if plan.state is None else plan.state.leg
    return [
        {"key": _order_key(plan.first_order + leg.number, leg.leg), "repeats": mission.order.repeat}
        | {"text": naming.planned(plan.id, leg.number, leg.leg)}
        for mission in plan.missions
        for leg in mission.legs()
        if mission.order.repeat or (leg.number, leg.leg) >= (0, flown)
    ]


def _saved_entry(scenario: Scenario, plan: FlightPlan) -> dict[str, Any]:
    """What a flight that begins in the air brings with it, and no event tells."""
    if (state := plan.state) is None:
        return {}
    entry: dict[str, Any] = {"broken": state.broken, "homebound": state.homebound}
    if "ammunition_used" in scenario.options.rule_set.keys:
        entry["rounds"] = max(0, plan.idle.combatant.last_round - state.ammunition_used)
    return entry
