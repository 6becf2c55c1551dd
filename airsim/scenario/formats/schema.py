"""JSON Schemas for editors, from the same shapes that guide the reader."""

from typing import Any

from airsim.orders import ORDERS
from airsim.reading import fields
from airsim.reading.shapes import Listed, Named, Record, Shape
from airsim.reading.values import Tagged, ValueReader
from airsim.scenario.formats.campaign import CampaignSpec
from airsim.scenario.formats.dice import DiceSpec
from airsim.scenario.formats.fight import FightSpec
from airsim.scenario.formats.orders import OrdersSpec
from airsim.scenario.formats.roster import RosterSpec
from airsim.scenario.formats.study import StudySpec
from airsim.scenario.spec import ScenarioSpec
from airsim.version import FORMAT, VERSION

Schema = dict[str, Any]
SPECS: dict[str, type[fields.Spec]] = {
    "scenario": ScenarioSpec,
    "fight": FightSpec,
    "dice": DiceSpec,
    "study": StudySpec,
    "campaign": CampaignSpec,
    "roster": RosterSpec,
    "orders": OrdersSpec,
}
_WITH_ORDERS = ("scenario", "campaign", "orders")
_RANDOM = {"$ref": "#/definitions/random"}
_RANGE = {"type": "string", "pattern": r"[0-9] *\.\..*[0-9]$"}
_TABLE = {"type": "string", "description": "The name of a CSV file that holds these entries."}


def json_schema(kind: str) -> Schema:
    root = _schema(Record(SPECS[kind]))
    root["patternProperties"] = {"^(x-|\\$)": {}}
    for section in ("aircraft", "flights") if kind in ("scenario", "fight") else ():
        entries = root["properties"][section]
        amended = {"type": "object", "properties": {"from": _TABLE}, "required": ["from"]}
        root["properties"][section] = {"anyOf": [entries, _TABLE, amended]}
    # "format" is also a keyword of JSON Schema, which takes text and ignores what it does not know.
    head = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"airsim {kind}",
        "format": str(FORMAT),
        "version": VERSION,
    }
    return head | root | ({"definitions": _definitions()} if kind in _WITH_ORDERS else {})


def _definitions() -> Schema:
    by_type = [
        {
            "if": {"properties": {"type": {"enum": [name, *order.russian]}}, "required": ["type"]},
            "then": _schema(Record(order, "order"), in_order=True),
        }
        for name, order in ORDERS.items()
    ]
    types = [word for name, order in ORDERS.items() for word in (name, *order.russian)]
    for rule in by_type:
        rule["then"]["properties"]["type"] = {}
    order = {
        "type": "object",
        "properties": {"type": {"enum": types}},
        "required": ["type"],
        "allOf": by_type,
    }
    random = {
        "type": "object",
        "description": "One of these is drawn for each run.",
        "properties": {"random": {"anyOf": [{"type": "array", "minItems": 1}, _RANGE]}},
        "required": ["random"],
        "additionalProperties": False,
    }
    return {"order": {"anyOf": [order, _RANDOM]}, "random": random}


def _schema(shape: Shape, *, in_order: bool = False) -> Schema:
    if isinstance(shape, Named):
        return {"type": "object", "additionalProperties": _schema(shape.entry)}
    if isinstance(shape, Listed):
        item = _schema(shape.item, in_order=in_order)
        return {"anyOf": [{"type": "array", "items": item}, item]}
    if isinstance(shape, ValueReader):
        own = {key: list(part) if key == "enum" else part for key, part in shape.schema.items()}
        if not in_order or isinstance(shape, Tagged):
            return own
        return {"anyOf": [own, _RANDOM, _RANGE] if shape.numeric else [own, _RANDOM]}
    properties = {key: _schema(inner, in_order=in_order) for key, inner in shape.keys.items()}
    synonyms = getattr(shape.model, "synonyms", {})
    required = []
    for name, field in shape.model.model_fields.items():
        if field.is_required() and name not in synonyms.values():
            required.append(field.alias or name)
        elif isinstance(field.default, int | float | str):
            properties[field.alias or name]["default"] = field.default
    properties |= {synonym: properties[key] for synonym, key in synonyms.items()}
    record = {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }
    shorthand = getattr(shape.model, "shorthand", None)
    if shorthand is not None:
        return {"anyOf": [record, properties[shorthand]]}
    return {"anyOf": [record, _RANDOM]} if in_order and not shape.family else record
