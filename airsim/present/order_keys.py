"""An order that a batch has counted, in JSON and in words."""

from collections.abc import Mapping
from typing import Any

from airsim.base.language import tr
from airsim.present.labels import order_name
from airsim.present.words import Words
from airsim.runner.chunks import IN_PLAY


def order_entry(number: int, leg: int | str, prefix: str = "") -> dict[str, Any]:
    """From the last two parts of an `OrderKey`. One that was given in play has only a type."""
    if number == IN_PLAY:
        return {f"{prefix}order": None, f"{prefix}leg": None, f"{prefix}type": leg}
    return {f"{prefix}order": number, f"{prefix}leg": leg}


def order_label(naming: Words, flight: str, entry: Mapping[str, Any], prefix: str = "") -> str:
    if entry[f"{prefix}order"] is None:
        return tr("{order}, given in play", order=order_name(entry[f"{prefix}type"]))
    return naming.planned(flight, entry[f"{prefix}order"], entry[f"{prefix}leg"])
