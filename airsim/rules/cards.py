"""Aircraft cards: the built-in ones, and the defaults that complete any card."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib import resources
from typing import Any

from airsim.base import spelling

ROLES = ("fighter", "attack", "bomber", "scout", "transport")
COMBAT_COLUMNS = ("speed", "maneuver", "firepower", "gunners", "accuracy", "protection")
D10_COLUMNS = ("attack", "defense", "spotting", "initiative", "survivability")
_BOMBS = {"bomber": 3, "attack": 2, "fighter": 1, "scout": 1, "transport": 0}


@dataclass(frozen=True)
class Card:
    """A complete card. Each combat column is indexed by the flight's strength."""

    name: str
    russian: str
    role: str
    size: int
    speed: tuple[int, ...]
    maneuver: tuple[int, ...]
    firepower: tuple[int, ...]
    gunners: tuple[int, ...]
    accuracy: tuple[int, ...]
    protection: tuple[int, ...]
    cruise: int
    endurance: int
    fortitude: int
    bombs: int
    points: float
    attack: Fraction
    defense: Fraction
    spotting: int
    initiative: int
    survivability: Fraction


def complete_card(name: str, given: Mapping[str, Any]) -> Card:
    """Fill in whatever a card leaves out. The d10 values are given beside the others."""
    slashed = {column: given.get(column, (0,)) for column in COMBAT_COLUMNS}
    speed, maneuver, firepower, gunners, _, protection = (row[0] for row in slashed.values())
    size = given.get("size", max(2, *map(len, slashed.values())))
    role = given.get("role", "fighter" if firepower else "bomber" if gunners else "transport")
    by_strength = {
        column: tuple(row[min(size - strength, len(row) - 1)] for strength in range(size + 1))
        for column, row in slashed.items()
    }
    defense = Fraction(1 + gunners, 2) if gunners or firepower else 0
    return Card(
        name=name,
        russian=given.get("russian", name),
        role=role,
        size=size,
        **by_strength,
        cruise=given.get("cruise", 4 + 2 * speed),
        endurance=given.get("endurance", 6 if role in ("fighter", "attack") else 8),
        fortitude=given.get("fortitude", 7),
        bombs=given.get("bombs", _BOMBS[role]),
        points=given.get("points", 1),
        attack=_exactly(given.get("attack", Fraction(firepower, 2))),
        defense=_exactly(given.get("defense", defense)),
        spotting=given.get("spotting", 4 if gunners else 3),
        initiative=given.get("initiative", speed + maneuver),
        survivability=_exactly(given.get("survivability", 4 + 2 * protection)),
    )


def _exactly(number: float | Fraction) -> Fraction:
    # By way of its digits, so that 0.1 is one tenth and not the float nearest to it.
    return Fraction(str(number))


@cache
def built_in() -> dict[str, dict[str, Any]]:
    return tomllib.loads((resources.files("airsim") / "data" / "aircraft.toml").read_text("utf-8"))


@cache
def built_in_cards() -> dict[str, Card]:
    return {name: complete_card(name, given) for name, given in built_in().items()}


@cache
def built_in_spellings() -> dict[str, str]:
    """The name of each built-in card, under every designation that is accepted for it."""
    return {
        spelling.designation(alias): name
        for name, card in built_in().items()
        for alias in (name, card.get("russian", name), *card.get("aliases", ()))
    }
