"""What a side's order editor is given: in its briefing, at its seat, and in the app."""

from collections.abc import Mapping
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError, Notice, Problem
from airsim.engine.live import warnings_about
from airsim.features.umpire.briefing import Briefing
from airsim.features.umpire.rounds import Round
from airsim.present import board_json, forms
from airsim.present.editor_json import position_entry
from airsim.present.form_problems import in_form_words, keys_at
from airsim.scenario.formats.orders import copies_of
from airsim.scenario.model import Scenario
from airsim.scenario.new_orders import FOR_THE_ORGANISER

ByFlight = dict[str, list[Any]]


def order_sheet(briefing: Briefing) -> dict[str, Any]:
    today, side = briefing.today, briefing.side
    assert today is not None
    standing = {plan.id: briefing.orders_of(plan.id) for plan in briefing.own_flights}
    position = position_entry(today, side, standing, briefing.flights)
    yesterday = _by_single_flight(briefing.yesterday, today, side)
    picture = position["board"].get("picture")
    return position | {
        "head": briefing.head,
        "takenBack": briefing.taken_back,
        "hasNothingToFly": briefing.has_nothing_to_fly,
        "yesterday": {id: own for id, own in yesterday.items() if not today.why_cannot_fly(id)},
        "pictureMark": picture and files.fingerprint(picture),
        "orderForms": forms.order_forms(without=FOR_THE_ORGANISER),
        "forbidden": FOR_THE_ORGANISER,
        "sides": board_json.side_entries(today.sides),
    }


def sent_by(now: Round, side: str) -> ByFlight:
    """The orders that are in."""
    return _by_single_flight(now.state.received.get(side, {}), now.known_to(side), side)


def problems_in(now: Round, side: str, orders: ByFlight) -> list[dict[str, Any]]:
    """What the umpire would say of these orders, each by its place in the editor."""
    found = list[Problem]()
    try:
        found += warnings_about(now.read({"side": side, "orders": orders or "same"}))
    except InputError as error:
        found += error.errors
    values = {"flights": {id: {"orders": own} for id, own in orders.items()}}
    entries = []
    for problem in found:
        keys = keys_at(values | {"orders": orders}, problem.path, missing=True)
        if len(keys) > 1 and keys[0] == "orders":
            keys = ["flights", keys[1], "orders", *keys[2:]]
        entries.append(
            {"message": in_form_words(problem.message, values, keys), "keys": keys}
            | {"isMistake": not isinstance(problem, Notice)}
        )
    return entries


def _by_single_flight(orders: Mapping[str, Any], known: Scenario, side: str) -> ByFlight:
    """Even those that were given to a whole `count`."""
    return {copy: own or [] for id, own in orders.items() for copy in copies_of(id, known, side)}
