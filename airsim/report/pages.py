"""The self-contained HTML pages: the report of a study, and the replay of a run."""

import base64
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from airsim import language
from airsim.board import Hex
from airsim.events import Event
from airsim.language import phrase, tr
from airsim.orders import ORDERS
from airsim.reading.yamlfile import cell_text
from airsim.report import geometry, listings, log, palette, words
from airsim.report.blocks import Plot, Report, Table, Text
from airsim.scenario.model import Scenario
from airsim.version import stamp

_WEB = Path(__file__).parent / "web"
_SCRIPTS = ("dom.js", "game.js", "board.js", "counters.js", "panels.js", "player.js")
_MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "jpeg": "image/jpeg"}
_MOST_RULE_SETS = 8
_LABELS = {
    "turn": phrase("Turn {turn}"),
    "fight": phrase("Fight {fight}"),
    "noFight": phrase("No fight is going on."),
    "pickFlight": phrase("Click a counter or a name to see a flight."),
    "hits": phrase("hits {hits}, protection {protection}"),
    "kills": phrase("shot down: {hits}"),
    "passed": phrase("passes"),
    "failed": phrase("fails"),
    "broken": phrase("broken"),
    "rounds": phrase("Rounds left: {rounds}"),
    "attacks": phrase("{side} attacks"),
    "order": phrase("order"),
    "strength": phrase("strength"),
    "endurance": phrase("turns of endurance left"),
    "track": phrase("track"),
    "ground": phrase("on the ground"),
    "destroyed": phrase("destroyed"),
    "absent": phrase("not present in this run"),
    "homebound": phrase("homebound"),
    "hidden": phrase("hidden"),
    "homeTag": phrase("HOME"),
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
    repeat: str,
    links: Mapping[str, str],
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


def replay_page(scenario: Scenario, events: list[Event], title: str) -> str:
    naming, rule_set = words.Words(scenario), scenario.options.rule_set
    orders = {
        index: _order_entry(scenario, naming, event)
        for index, event in enumerate(events)
        if event["type"] == "order_begun"
    }
    data = {
        "keepsTargets": "target" in rule_set.keys,
        "sides": list(zip(scenario.sides, palette.SIDES, strict=False)),
        "board": _board_entry(scenario),
        "sites": _site_entries(scenario),
        "flights": _flight_entries(scenario, naming),
        "score": {} if scenario.game is None else scenario.game.score,
        "events": events,
        "orders": orders,
        "lines": [vars(line) for line in log.narrate(scenario, events)],
        "text": {
            **{key: tr(text) for key, text in _LABELS.items()},
            "stage": tr(rule_set.stage_name),
            "rolls": {kind: tr(text) for kind, text in words.ROLLS.items()},
            "fates": {fate: tr(text) for fate, text in words.FATES.items()},
        },
    }
    # The scripts are modules so that they can be linted; joined, they need no imports.
    script = "\n".join((_WEB / name).read_text("utf-8") for name in _SCRIPTS)
    script = re.sub(r"^import .*\n|^export ", "", script, flags=re.MULTILINE)
    return _page(
        "replay.html", title=title, key=log.key(scenario, events), data=data, script=script
    )


def _zone_sides(scenario: Scenario, centre: Hex, radius: int) -> list[list[float]]:
    sides = geometry.outline(scenario.board, scenario.board.area(centre, radius))
    return [[round(number, 3) for point in side for number in point] for side in sides]


def _order_entry(scenario: Scenario, naming: words.Words, event: Event) -> dict[str, Any]:
    kind, terms = event["order_type"], event["terms"]
    entry: dict[str, Any] = {
        "text": naming.order(kind, terms),
        "tag": tr(ORDERS[kind].tag or kind[:4].upper()),
    }
    if zone := ORDERS[kind].drawn_zone(terms):
        entry["zone"] = _zone_sides(scenario, scenario.board.at(*zone[0]), zone[1])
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
    if scenario.picture is not None:
        from airsim.report.picture import board_picture

        image = io.BytesIO()
        board_picture(scenario.picture).save(image, "JPEG", quality=85)
        entry["picture"] = {
            "url": _data_url(image.getvalue(), "jpeg"),
            "opacity": scenario.picture.opacity,
        }
    return entry


def _site_entries(scenario: Scenario) -> list[dict[str, Any]]:
    return [
        {key: getattr(site, key) for key in ("id", "name", "side", "kind", "known")}
        | {"hex": scenario.board.positions[site.hex], "strength": site.strength - site.damage}
        | {"zone": _zone_sides(scenario, site.hex, site.range) if site.kind == "flak" else None}
        for site in scenario.sites.values()
    ]


def _flight_entries(scenario: Scenario, naming: words.Words) -> list[dict[str, Any]]:
    return [
        {"id": id, "name": naming.name(id), "side": plan.side, "aircraft": naming.aircraft(id)}
        | {"strength": plan.strength, "size": plan.card.size}
        | {"hex": scenario.board.positions[scenario.sites[plan.airfield].hex]}
        | {"card": listings.card_lines(plan.card, scenario.options.rule_set.card_columns)}
        | {"planned": "; ".join(naming.planned(id, leg.number, leg.leg) for leg in plan.legs())}
        for id, plan in scenario.flights.items()
    ]
