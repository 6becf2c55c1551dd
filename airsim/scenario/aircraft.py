"""The `aircraft` section, and the card and doctrine of one flight."""

from collections.abc import Mapping
from typing import Any

from airsim.base import spelling
from airsim.base.errors import Problem, suggestion
from airsim.base.language import tr
from airsim.orders.base import DoctrineSpec
from airsim.reading.nodes import Node
from airsim.reading.normalize import validate
from airsim.rules import cards
from airsim.rules.cards import Card
from airsim.rules.combat.fight import Doctrine
from airsim.scenario.spec import AircrewSpec, CardSpec, given


class CardLibrary:
    """Every card that a file can use: the built-in ones, and those in its `aircraft` section."""

    def __init__(self, node: Node, problems: list[Problem]) -> None:
        self._node = node
        self._problems = problems
        self._names = dict(cards.built_in_spellings())
        self._values: dict[str, dict[str, Any] | None] = {}
        self.changed: dict[str, set[str]] = {}  # the keys that the file gives for each card
        self._by_russian: dict[str, list[str]] = {}
        for name, entry in node.entries().items():
            twin = self._names.setdefault(spelling.designation(name), name)
            if twin != name:
                message = tr("this is the same name as {twin!r}; keep one", twin=twin)
                problems.append(entry.problem(message))
            if isinstance(russian := entry.get("russian").value, str):
                self._by_russian.setdefault(spelling.designation(russian), []).append(name)
        self.cards = dict(cards.built_in_cards())
        for name in sorted(node.entries()):
            if (values := self._values_of(name, ())) is None:
                self.cards.pop(name, None)
            else:
                self.cards[name] = cards.complete_card(name, values)

    def find(self, name: str, node: Node) -> Card | None:
        return self.cards.get(self._resolve_name(name, node) or "")

    def strength_of(self, spec: AircrewSpec, card: Card, node: Node, least: int = 1) -> int:
        strength = card.size if spec.strength is None else spec.strength
        if not least <= strength <= card.size:
            message = tr(
                "a flight of {name} has 1 to {size} aircraft, not {strength}",
                name=card.name,
                size=card.size,
                strength=strength,
            )
            self._problems.append(node.get("strength").problem(message))
            return card.size
        return strength

    def _resolve_name(self, name: str, node: Node) -> str | None:
        """The card that a name means. A card's own name wins over another card's Russian one."""
        designation = spelling.designation(name)
        found = self._by_russian.get(designation, [])
        if designation in self._names or len(found) == 1:
            return self._names.get(designation) or found[0]
        if found:
            message = tr(
                "{name!r} is the Russian name of {cards}; write one of those",
                name=name,
                cards=tr(" and ").join(found),
            )
        else:
            advice = suggestion(name, dict.fromkeys(self._names.values()))
            message = tr("there is no aircraft {name!r}; {advice}", name=name, advice=advice)
        self._problems.append(node.problem(message))
        return None

    def _values_of(self, name: str, derived: tuple[str, ...]) -> dict[str, Any] | None:
        """What a card gives or inherits. Defaults are derived afterwards, from the result."""
        if name not in self._values:
            entry = self._node.child(name)
            built_in = cards.built_in().get(name, {})
            self._values[name] = built_in if entry is None else self._read(name, entry, derived)
        return self._values[name]

    def _read(self, name: str, entry: Node, derived: tuple[str, ...]) -> dict[str, Any] | None:
        spec = validate(CardSpec, entry, self._problems)
        if spec is None:
            return None
        own = given(spec) | (given(spec.d10) if spec.d10 else {})
        self.changed[name] = set(own)
        inherited: Mapping[str, Any] | None = cards.built_in().get(name, {})
        if (spec.base is not None and spec.base != name) or (spec.base and not inherited):
            inherited = self._inherit(spec.base, entry.get("base"), (*derived, name))
        if inherited is None:
            return None
        values = {**inherited, **own}
        faults = []
        for column in ("speed", "maneuver"):
            if column not in values:
                message = tr(
                    "a new aircraft needs a {column}, or a base to take it from", column=column
                )
                faults.append(entry.get(column).problem(message))
        for column in cards.COMBAT_COLUMNS:
            if "size" in values and len(own.get(column, ())) > values["size"]:
                message = tr("there are more values than the size, {size}", size=values["size"])
                faults.append(entry.get(column).problem(message))
        self._problems.extend(faults)
        return None if faults else values

    def _inherit(self, base: str, node: Node, derived: tuple[str, ...]) -> dict[str, Any] | None:
        found = self._resolve_name(base, node)
        if found in derived or len(derived) > 50:
            circle = " -> ".join([*derived, base][:8])
            message = tr("the bases go in a circle, or too deep: {circle}", circle=circle)
            self._problems.append(node.problem(message))
            return None
        values = None if found is None else self._values_of(found, derived)
        return None if values is None else {k: v for k, v in values.items() if k != "russian"}


def doctrine_of(stance: str, targets: str, *layers: DoctrineSpec) -> Doctrine:
    """The defaults, overridden key by key by each layer in turn."""
    settings: dict[str, Any] = {"stance": stance, "targets": targets}
    for layer in layers:
        settings |= given(layer)
    return Doctrine(**settings)
