"""Kinds of value that several sections of a scenario share."""

from typing import Annotated, Any

from airsim.base import spelling
from airsim.base.language import tr
from airsim.reading.values import Spec, ValueReader, keywords, scalar
from airsim.rules import cards
from airsim.rules.combat.fight import PILOTS


def _read_card_name(value: object) -> str:
    name = spelling.identifier(scalar(value, tr("an aircraft name")))
    if not name or not name.isprintable():
        raise ValueError(tr("an aircraft needs a name of printable characters"))
    return card_name(name)


def card_name(text: str) -> str:
    name = spelling.identifier(text)
    return cards.built_in_spellings().get(spelling.designation(name), name)


CardName = Annotated[
    str,
    ValueReader(
        _read_card_name,
        {"type": "string", "examples": list(cards.built_in())},
        form={"kind": "card"},
    ),
]
Pilots = Annotated[str, keywords(PILOTS, {"новички": "novice", "асы": "ace", "ас": "ace"})]


def given(spec: Spec) -> dict[str, Any]:
    """The keys that the file gave, without those left to their defaults."""
    return {name: getattr(spec, name) for name in spec.model_fields_set}
