"""The values of an aircraft card, for tables and for JSON."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from airsim.present import labels
from airsim.present.blocks import short
from airsim.rules import cards
from airsim.rules.cards import Card

OWN_COLUMNS = ("role", "cruise", "endurance", "fortitude", "bombs", "points")
_KEYS = ("size", *cards.COMBAT_COLUMNS, *OWN_COLUMNS, *cards.D10_COLUMNS)


def card_values(card: Card) -> dict[str, Any]:
    """A card in the keys of a file, with the d10 values beside the others."""
    values: dict[str, Any] = {}
    for key in _KEYS:
        value = getattr(card, key)
        if isinstance(value, tuple):
            value = list(value[:0:-1])
        values[key] = float(value) if isinstance(value, Fraction) else value
    return values


def card_entry(card: Card, changed: Iterable[str]) -> dict[str, Any]:
    """A card for JSON, with the origin of each value: published, default or file."""
    published = {"size", *cards.COMBAT_COLUMNS} if card.name in cards.built_in() else set()
    origins = {key: "published" if key in published else "default" for key in _KEYS}
    origins |= {key: "file" for key in changed if key in origins}
    return {"russian": card.russian, **card_values(card), "origin": origins}


def cell(value: object) -> str:
    if isinstance(value, list):
        return "/".join(map(str, value if len(set(value)) > 1 else value[:1]))
    return labels.keyword("role", value) if isinstance(value, str) else short(float(str(value)))


def card_lines(card: Card, columns: Iterable[str]) -> list[tuple[str, str]]:
    """The values that matter under one rule set, each with its heading."""
    values = card_values(card)
    return [
        (labels.key(key, "heading"), cell(values[key])) for key in ("cruise", "endurance", *columns)
    ]
