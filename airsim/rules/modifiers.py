"""Modifiers: house rules and weather, which change a flight's numbers while conditions hold."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from airsim.rules.cards import COMBAT_COLUMNS, Card

ALWAYS = 1_000_000
SURELY_FOUND = 6  # Every face of a d6 finds the flight.
# The lowest that a modifier can make a value, where that is not 0.
_LEAST: dict[str, Any] = {
    "speed": 1, "cruise": 1, "firepower": 1,
    "attack": Fraction(1, 100), "survivability": Fraction(1, 100),
}  # fmt: skip
_WEAPONS = ("firepower", "gunners", "bombs", "attack")


@dataclass(frozen=True, eq=False)
class Modifier:
    name: str
    add: Mapping[str, int | Fraction] = field(default_factory=dict)
    succeeds_on: Mapping[str, int] = field(default_factory=dict)
    grounds: bool = False
    found_on: int = SURELY_FOUND

    traits: Mapping[str, Collection[str]] = field(default_factory=dict)  # side, role and so on
    terrain: frozenset[str] | None = None
    areas: tuple[frozenset[Hashable], ...] = ()  # the hexes of its own and of its weather
    first_turn: int = 1
    last_turn: int = ALWAYS
    first_stages: int | None = None
    opened: bool | None = None
    spell: int | None = None  # which entry of the weather it belongs to

    @property
    def needs_fight(self) -> bool:
        return self.first_stages is not None or bool(self.opened)

    def suits(self, traits: Mapping[str, str]) -> bool:
        """Does a flight meet the conditions that cannot change while it keeps its order?"""
        return all(traits[key] in allowed for key, allowed in self.traits.items())

    def reaches(self, hex: Hashable, terrain: Collection[str]) -> bool:
        if self.terrain is not None and self.terrain.isdisjoint(terrain):
            return False
        return all(hex in area for area in self.areas)

    def lasts(self, turn: int, stages: int) -> bool:
        """`stages` are those that the flight has behind it in its fight."""
        early = self.first_stages is None or stages < self.first_stages
        return early and self.first_turn <= turn <= self.last_turn

    def holds_outside_fights(self, turn: int) -> bool:
        """Does it hold in this turn for a flight that is not in a fight?"""
        return not self.needs_fight and self.lasts(turn, 0)


def total(modifiers: Sequence[Modifier], value: str) -> Any:
    return sum(modifier.add.get(value, 0) for modifier in modifiers)


def faces(modifiers: Sequence[Modifier], roll: str, usual: int) -> int:
    return [usual, *(one.succeeds_on[roll] for one in modifiers if roll in one.succeeds_on)][-1]


def changed_card(card: Card, modifiers: Sequence[Modifier]) -> Card:
    changes: dict[str, Any] = {}
    for value in {value for modifier in modifiers for value in modifier.add} & vars(card).keys():
        own, added = getattr(card, value), total(modifiers, value)
        if value in COMBAT_COLUMNS:
            changes[value] = tuple(_clamped_sum(value, at_strength, added) for at_strength in own)
        else:
            changes[value] = _clamped_sum(value, own, added)
    return replace(card, **changes)


def _clamped_sum(value: str, own: Any, added: Any) -> Any:
    """Add to a card's value within its range. A modifier neither arms nor disarms a flight."""
    if value in _WEAPONS and not own:
        return own
    least = min(own, _LEAST[value]) if value in _LEAST else own * 0
    return min(6, max(least, own + added)) if value == "accuracy" else max(least, own + added)


def credits(card: Card, modifiers: Sequence[Modifier], usual_faces: int) -> dict[str, list[str]]:
    """For each value that ends up changed, the names of the modifiers that changed it.

    The highest face that succeeds in a roll is listed as, for example, `fire_faces`.
    """
    changed, found = changed_card(card, modifiers), dict[str, list[str]]()
    for modifier in modifiers:
        for value, added in modifier.add.items():
            own = getattr(card, value, None)
            has_effect = total(modifiers, value) if own is None else getattr(changed, value) != own
            if added and has_effect:
                found.setdefault(value, []).append(modifier.name)
        found |= {f"{roll}_faces": [modifier.name] for roll in modifier.succeeds_on}
    for roll in {roll for modifier in modifiers for roll in modifier.succeeds_on}:
        if faces(modifiers, roll, usual_faces) == usual_faces:
            del found[f"{roll}_faces"]
    return {value: list(dict.fromkeys(found[value])) for value in sorted(found)}
