"""The self-contained HTML pages: the report of a study, and the replay of a run."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import jinja2

from airsim.base import language
from airsim.base.language import tr
from airsim.base.spelling import RUSSIAN_SIDES
from airsim.engine.views.view import View, viewer
from airsim.orders import ORDERS
from airsim.present import board_json, listings, log, map_features, scripts, words
from airsim.present.blocks import Block, Line, Plot, Report, Table
from airsim.present.given_orders import waiting_orders
from airsim.present.terms import Terms
from airsim.reading.yamlfile import cell_text
from airsim.rules.events import Event
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan
from airsim.scenario.unknown_enemies import UNKNOWN_AIRCRAFT
from airsim.version import stamp

_MOST_RULE_SETS = 8
_MOST_ROWS_SHOWN = 20


@cache
def _templates(*folders: Path) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([scripts.WEB, *folders]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return templates


def page(template: str, *folders: Path, **values: object) -> str:
    found = _templates(*folders).get_template(template)
    return found.render(tr=tr, lang=language.current(), **stamp(), **values)


def report_page(
    report: Report,
    images: Sequence[tuple[Plot, bytes]],
    image_format: str | None,
    rules: Mapping[str, Iterable[tuple[str, Any]]],
    repeat: str | None,
    links: Mapping[str, str],
) -> str:
    opening = report.opening_answers
    return page(
        "report.html",
        title=report.title,
        answers=report.blocks[:opening],
        blocks=with_kinds(report.blocks[opening:]),
        images=[
            (plot.caption, board_json.data_url(image, image_format or "")) for plot, image in images
        ],
        rules=rules_table(rules),
        repeat=repeat,
        links=links,
    )


def with_kinds(blocks: Iterable[Block]) -> list[tuple[str, Block]]:
    return [(type(block).__name__, block) for block in blocks]


def notebook_cell(report: Report, header_and_rows: Iterable[Sequence[Any]]) -> str:
    """HTML with no styles of its own. A report that has no table shows the first of the rows."""
    blocks = list(report.blocks)
    if not any(isinstance(one, Table) and one.rows for one in blocks):
        names, *rows = islice(header_and_rows, _MOST_ROWS_SHOWN + 1)
        cells = [["" if one is None else cell_text(one) for one in row] for row in rows]
        blocks.append(Table("", names, cells))
    return page("notebook.html", title=report.title, blocks=with_kinds(blocks))


def rules_table(rules: Mapping[str, Iterable[tuple[str, Any]]]) -> Table:
    """One column for each distinct set of options, named after the first variant that has it."""
    distinct: dict[tuple[tuple[str, Any], ...], str] = {}
    for name, options in rules.items():
        distinct.setdefault(tuple(options), name)
    columns = [dict(options) for options in distinct][:_MOST_RULE_SETS]
    terms = Terms({"sides": {side: words.side(side) for side in RUSSIAN_SIDES}})
    rows = [
        [terms.setting(key), *(terms.value(key, one[key]) for one in columns)] for key in columns[0]
    ]
    names = list(distinct.values())[: len(columns)] if len(columns) > 1 else [tr("value")]
    return Table(tr("Rule options in force"), [tr("option"), *names], rows, 1 + len(columns))


def replay_page(
    scenario: Scenario,
    events: list[Event],
    title: str,
    views: Mapping[str, View],
    review: Mapping[str, Any] | None = None,
) -> str:
    """The reader can switch to any of the `views`. A `review` is a curve for the whole truth."""
    script = scripts.joined(scripts.WEB / "player.js")
    return page(
        "replay.html",
        title=title,
        key=log.key(scenario, events),
        data=_replay_data(scenario, events)
        | {"board": board_json.board_entry(scenario), "words": scripts.translations(script)}
        | ({"review": review} if review else {}),
        views=[_replay_data(view.scenario, view.events) for view in views.values()],
        script=script,
    )


def _replay_data(scenario: Scenario, events: list[Event]) -> dict[str, Any]:
    naming, rule_set = words.Words(scenario), scenario.options.rule_set
    lines, opening = log.narrate(scenario, events), 0
    if scenario.in_mid_game or scenario.first_turn > 1:
        opening = _end_of_setting_up(events)
        lines.append(Line(opening, 1, "position", tr("The game goes on from this position")))
        lines.sort(key=lambda line: line.event)
    return {
        "viewer": (side := viewer(events)),
        "viewerName": side and words.side(side),
        "keepsTargets": "target" in rule_set.keys,
        "sides": board_json.side_entries(scenario.sides),
        "weather": board_json.weather_entries(scenario, events),
        "sites": board_json.site_entries(scenario, naming, events),
        "objectives": board_json.objective_entries(scenario, naming),
        "firedOn": board_json.fired_on(scenario),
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
        "given": waiting_orders(naming, events),
        "lines": [vars(line) for line in lines],
        "text": {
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
        elif kind not in ("phase_begun", "handicap", "drawn", "weather") and not _sets_up_unfound(
            event
        ):
            return max(0, index - 1)
    return 0


def _sets_up_unfound(event: Event) -> bool:
    return event["type"] == "search" and event["need"] is None


def _attacking_sides(scenario: Scenario) -> dict[str, str | None]:
    """The attacking side in each fight that the scenario begins with, by the fight's number."""
    if scenario.game is None or "attacking" not in scenario.options.rule_set.keys:
        return {}
    return {number: fight.attacking for number, fight in scenario.game.open_fights.items()}


def _order_entries(
    scenario: Scenario, naming: words.Words, events: list[Event]
) -> dict[int, dict[str, Any]]:
    """What to show of an order, by the index of each event that begins or ends one."""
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
        entry["zone"] = board_json.zone(scenario, scenario.board.at(*zone[0]), zone[1])
    return entry


def _standings(scenario: Scenario, events: list[Event]) -> dict[int, str]:
    """An objective's points so far, by the index of each event in which it scores."""
    earned, standings = map_features.earnings(scenario), {}
    for index, event in enumerate(events):
        if event["type"] == "scored":
            id = event["objective"]
            earned[id] = earned.get(id, 0) + event["points"]
            standings[index] = map_features.standing(scenario.objectives[id], earned[id])
    return standings


def _flight_entries(scenario: Scenario, naming: words.Words) -> list[dict[str, Any]]:
    brief = board_json.short_names(
        map(naming.name, scenario.flights), board_json.LETTERS_ON_A_COUNTER
    )
    columns, places = scenario.options.rule_set.card_columns, scenario.board.positions
    entries = []
    for id, plan in scenario.flights.items():
        hex = None if plan.is_unknown_enemy else places[scenario.sites[plan.airfield].hex]
        card = [] if plan.card.name == UNKNOWN_AIRCRAFT else listings.card_lines(plan.card, columns)
        entries.append(
            {"id": id, "name": naming.name(id), "side": plan.side, "aircraft": naming.aircraft(id)}
            | {"strength": plan.strength, "size": plan.card.size, "hex": hex, "card": card}
            | {"shortName": brief[naming.name(id)], "saved": _saved_entry(scenario, plan)}
            | {"planned": _planned_entries(naming, plan), "home": plan.airfield}
        )
    return entries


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
