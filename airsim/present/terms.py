"""Metrics, settings and their values in words. A file has `side.soviet.margin` and `at_most`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from airsim.base import spelling
from airsim.base.language import localized, tr
from airsim.engine.phase.metrics import METRICS
from airsim.orders import ORDERS
from airsim.present import labels, words
from airsim.reading.normalize import RANDOM
from airsim.reading.yamlfile import cell_text
from airsim.rules.hexnames import HexNames
from airsim.runner.spec import VARIANT, Variant
from airsim.runner.variants import SCENARIO, describe, short_path
from airsim.scenario.formats.fight import FightPlan
from airsim.scenario.model import Scenario

_SECTIONS_OF_NAMES = ("flights", "sites", "airfields", "aircraft", "objectives")
_GOES_WITHOUT_SAYING = ("rules", "order", "doctrine")
_MODELS = {"sites": "SiteSpec", "turns": "HeadSpec"}  # by the first key of a path
_KINDS_NAMED_BY = {
    "flight": "flights", "after": "flights", "relieves": "flights", "target": "flights",
    "site": "sites", "airfield": "sites", "aircraft": "aircraft", "base": "aircraft",
    "side": "sides", "first_strike": "sides", SCENARIO: "scenarios",
}  # fmt: skip
_HEX_KEYS = ("hex", "via", "route", "around")


@dataclass(frozen=True)
class Terms:
    """Words for metrics, settings and values. What it cannot word, such as a formula, is kept."""

    # For flights, sites, aircraft, objectives, sides, zones and plans: what each id is called.
    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    hexes: HexNames | None = None

    @staticmethod
    def of(*scenarios: Scenario, plans: Mapping[str, str] | None = None) -> "Terms":
        """`plans` gives the Russian names of a study's plans."""
        names: dict[str, dict[str, str]] = defaultdict(dict)
        for one in reversed(scenarios):
            naming, hexes = words.Words(one), one.names
            names["flights"] |= {id: naming.name(id) for id in [*one.flights, *one.groups]}
            names["sites"] |= {id: naming.name(id) for id in one.sites}
            names["aircraft"] |= {id: words.aircraft(card) for id, card in one.cards.items()}
            names["objectives"] |= {id: words.objective_name(one, id) for id in one.objectives}
            names["sides"] |= {id: words.side(id) for id in one.sides}
            for side, hex in one.zones:
                title = f"{hexes.title(hex)} ({words.side(side)})"
                names["zones"][f"{side}.{hexes.label(hex)}"] = title
        names["airfields"] = names["sites"]
        names["plans"] = {id: localized(id, russian) for id, russian in (plans or {}).items()}
        return Terms(names, scenarios[0].names)

    @staticmethod
    def of_fight(plan: FightPlan) -> "Terms":
        flights = plan.fight.flights
        return Terms(
            {
                "flights": {one.id: plan.name_of(one.id) for one in flights},
                "sides": {one.side: words.side(one.side) for one in flights},
                "aircraft": {one.card.name: words.aircraft(one.card) for one in flights},
            }
        )

    @staticmethod
    def of_variants(variants: Sequence[Variant]) -> "Terms":
        """A sweep has thousands of variants of a few files, so one of each file is read."""
        files = {one.values.get(SCENARIO, one.scenario.origin.source): one for one in variants}
        terms = Terms.of(*(one.scenario for one in (variants[0], *files.values())))
        titles = {
            str(file): localized(str(file), one.scenario.russian) for file, one in files.items()
        }
        return replace(terms, names={**terms.names, "scenarios": _told_apart(titles)})

    def name(self, kind: str, id: str) -> str:
        return self.names.get(kind, {}).get(id, id)

    def metric(self, name: str) -> str:
        scope, _, rest = name.partition(".")
        subject, _, measure = rest.rpartition(".")
        key = f"{scope}.{measure}" if rest else f"phase.{name}"
        if rest and subject not in self.names.get(f"{scope}s", {}):
            return name
        called = self.name(f"{scope}s", subject)
        if key in labels.METRICS:
            return tr(labels.METRICS[key], subject=called)
        if key in METRICS and (caption := tr(METRICS[key].caption)):  # a registered one
            return f"{caption} ({called})" if rest else caption
        return name

    def setting(self, path: str) -> str:
        """What a dotted path changes: "I-16, radius"."""
        return ", ".join(filter(None, self._owner_and_label(path)))

    def value(self, path: str, value: Any) -> str:
        """The value of a path, in words."""
        key = spelling.keyword(
            next(one for one in ["", *path.split(".")][::-1] if not one.isdigit())
        )
        if isinstance(value, Mapping):
            if list(value) == [RANDOM] and isinstance(value[RANDOM], list):
                return " / ".join(self.value(path, one) for one in value[RANDOM])
            parts = [f"{labels.key(k) or k} {self.value(k, one)}" for k, one in value.items()]
            return f"({', '.join(parts)})"
        if key in _HEX_KEYS and self.hexes and (hex := self.hexes.find(value)) is not None:
            return self.hexes.title(hex)
        if isinstance(value, list | tuple):
            is_slashed = value and all(isinstance(one, int) for one in value)
            return ("/" if is_slashed else ", ").join(self.value(path, one) for one in value) or "-"
        if value is None or isinstance(value, bool):
            return "-" if value is None else tr("yes") if value else tr("no")
        if not isinstance(value, str) or key in ("name", "russian", VARIANT):
            return cell_text(value)
        if value in (named := self.names.get(_KINDS_NAMED_BY.get(key, ""), {})):
            return named[value]
        if key in ("type", "order") and value in ORDERS:
            return labels.order_name(value)
        return words.modifier(labels.keyword(key, value))

    def changes(self, values: Mapping[str, Any]) -> str:
        """Each owner is named once: "I-16: hex 1406, radius 3"."""
        parts, last = [], ""
        for path, value in values.items():
            owner, label = self._owner_and_label(path)
            opening = f"{owner}: " if owner and owner != last else ""
            parts.append(f"{opening}{label} {self.value(path, value)}".replace("  ", " ").strip())
            last = owner
        return ", ".join(parts)

    def plan(self, name: str, values: Mapping[str, Any]) -> str:
        """A name that airsim made of the values that it tries: `north, cap.radius=3`."""
        tried = {
            path: value
            for path, value in values.items()
            if f"{short_path(path, values)}={cell_text(value)}" in name
        }
        if file := values.get(SCENARIO):
            name = self.name("scenarios", file) + name.removeprefix(file)
        own, comma, rest = name.partition(", ")
        name = self.name("plans", own) + comma + rest
        return name.replace(describe(tried), self.changes(tried)) if tried else name

    def _owner_and_label(self, path: str) -> tuple[str, str]:
        first, *rest = keys = path.split(".")
        owner = ""
        if first in _SECTIONS_OF_NAMES and rest:
            owner, keys = self.name(first, rest[0]), rest[1:]
        elif path == VARIANT:
            return "", tr("variant")
        elif first == "policy":
            return self.name("sides", ".".join(rest)), tr("policy")
        elif first == "commander":
            return self.name("sides", ".".join(rest)), tr("commander")
        parts: list[str] = []
        for place, key in enumerate(keys, 1):
            if key.isdigit() and parts:
                parts[-1] += f" {int(key) + 1}"
            elif key not in _GOES_WITHOUT_SAYING or place == len(keys):
                parts.append(labels.key(spelling.keyword(key), _MODELS.get(first, "")) or key)
        return owner, ", ".join(parts)


def titles_of(variants: Sequence[Variant]) -> dict[str, str]:
    """The title to show for each variant, by its name."""
    terms = Terms.of_variants(variants)
    titles = {
        one.name: terms.plan(one.name, one.values)
        if one.values or one.deciders
        else localized(one.name, one.scenario.russian)
        for one in variants
    }
    return _told_apart(titles)


def _told_apart(titles: Mapping[str, str]) -> dict[str, str]:
    """Copies of a file share its Russian name, and so show the file's too."""
    uses = Counter(titles.values())
    return {name: f"{own} [{name}]" if uses[own] > 1 else own for name, own in titles.items()}
