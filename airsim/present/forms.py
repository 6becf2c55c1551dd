"""Forms for the pages' editors, from the same shapes that guide the reader of files."""

from collections.abc import Collection
from typing import Any

from airsim.base.language import tr
from airsim.orders import ORDERS
from airsim.orders.base import Order
from airsim.present import labels
from airsim.reading import fields
from airsim.reading.shapes import Listed, Named, Record, Shape
from airsim.reading.values import Tagged, ValueReader
from airsim.scenario.editing import CAMPAIGN_SHAPE
from airsim.scenario.loading import SHAPE
from airsim.scenario.name_index import SECTIONS

Form = dict[str, Any]
# The state of a game in progress is written by airsim, and orders have an editor of their own.
_LEFT_OUT = {
    "format", "version", "game", "sightings", "view", "orders_from", "given_up", "state", "record",
    "orders",
    "waypoints_passed", "groups", "scored", "fired_on",
}  # fmt: skip


def scenario_form() -> Form:
    return _form(SHAPE, "", ())


def campaign_form() -> Form:
    return _form(CAMPAIGN_SHAPE, "", ("format",))


def record_fields(shape: Record) -> list[Form]:
    found: list[Form] = _form(shape, "", ())["fields"]
    return found


def order_forms(without: Collection[str] = ()) -> dict[str, Form]:
    """Each order's own keys come first. A click on the map gives one of its `aims`."""
    forms = {}
    for name, kind in ORDERS.items():
        form = _form(Record(kind), "", without)
        own = [one for one in form["fields"] if one["key"] not in Order.model_fields]
        aims = [one for one in own if one["kind"] in ("hex", "name")]
        common = [one | {"common": True} for one in form["fields"] if one not in own]
        forms[name] = form | {
            "label": labels.order_name(name),
            "tag": tr(kind.tag or name[:4].upper()),
            "aims": [one["key"] for one in [one for one in aims if one["required"]] or aims],
            "sortieKeys": kind.sortie_keys,
            "usesLoad": kind.uses_load,
            "hasQuarry": kind.has_quarry,
            "fields": own + common,
        }
    return forms


def _form(shape: Shape, key: str, without: Collection[str]) -> Form:
    if isinstance(shape, Named):
        return {"kind": "named", "entry": _form(shape.entry, key, without)} | {
            "renames": any(section[-1] == key for section in SECTIONS.values())
        }
    if isinstance(shape, Listed):
        return {"kind": "list", "item": _form(shape.item, key, without)}
    if isinstance(shape, ValueReader):
        return _single(shape, key)
    found, model = [], shape.model
    only, models = getattr(model, "only_with", {}), [one.__name__ for one in model.__mro__]
    for name, field in model.model_fields.items():
        key = field.alias or name
        if key in without or (key in _LEFT_OUT and not (key == "format" and shape is not SHAPE)):
            continue
        default = field.default if isinstance(field.default, int | float | str) else None
        entry = {"key": key, "required": field.is_required(), "default": default}
        entry["label"] = labels.key(key, *models) or field.title or key.replace("_", " ")
        entry["hint"] = labels.hint(key, *models) or field.description
        found.append(entry | {"only": only.get(key)} | _form(shape.keys[key], key, without))
    return {"kind": "record", "fields": found}


def _single(shape: ValueReader, key: str) -> Form:
    if shape.form:
        return dict(shape.form)
    if isinstance(shape, Tagged):
        return {"kind": "order"}
    if shape is fields.OrderType:
        return {"kind": "choice", "options": [(name, labels.order_name(name)) for name in ORDERS]}
    if "enum" in shape.schema:
        options = [(word, labels.keyword(key, word)) for word in shape.schema["enum"]]
        return {"kind": "choice", "options": options}
    if fields.is_hex(shape):
        return {"kind": "hex"}
    kind = (
        "flag" if shape.schema.get("type") == "boolean" else "number" if shape.numeric else "text"
    )
    bounds = {"least": shape.schema.get("minimum"), "most": shape.schema.get("maximum")}
    return {"kind": kind, "isWhole": shape.schema.get("type") == "integer"} | bounds
