"""The `modifiers`, `weather` and `weather_kinds` of a scenario or a fight file."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from importlib import resources
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.fields import AnyHex, Name, Scope, Spec, Turn, keywords, number, whole
from airsim.reading.nodes import Node, from_python
from airsim.reading.normalize import Normalizer, validate
from airsim.reading.shapes import Record
from airsim.rules import cards
from airsim.rules.board import Hex
from airsim.rules.modifiers import ALWAYS, SURELY_FOUND, Modifier
from airsim.scenario.common_fields import CardName, Pilots, given

Extra = Annotated[int, whole(-maxima.POOL, maxima.POOL)]
Amount = Annotated[float, number(-1000, 1000)]
Face = Annotated[int, whole(1, 5)]
_RUSSIAN_KINDS = {
    "облачность": "cloud",
    "дождь": "rain",
    "гроза": "storm",
    "туман": "fog",
    "ночь": "night",
    "темнота": "darkness",
}


class RegionSpec(Spec):
    """The hexes round one, or a list of them."""

    shorthand: ClassVar[str] = "hexes"

    around: AnyHex | None = None
    radius: fields.Distance = 0
    hexes: tuple[AnyHex, ...] = ()

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.model_fields_set not in ({"around", "radius"}, {"hexes"}):
            raise ValueError(tr("an area is {around: HEX, radius: N}, or a list of hexes"))
        return self


class SpanSpec(Spec):
    """A stretch of turns."""

    first: Turn = Field(1, alias="from")
    until: Turn | None = None

    @model_validator(mode="after")
    def _goes_forward(self) -> Self:
        if self.until is not None and self.until < self.first:
            raise ValueError(tr("`until` is before `from`; make it later"))
        return self


class WhenSpec(SpanSpec):
    side: tuple[fields.Side, ...] = ()
    flight: tuple[fields.FlightId, ...] = ()
    aircraft: tuple[CardName, ...] = ()
    role: tuple[Annotated[str, keywords(cards.ROLES)], ...] = ()
    pilots: tuple[Pilots, ...] = ()
    order: tuple[Annotated[str, fields.OrderType], ...] = ()
    terrain: tuple[Name, ...] = ()
    area: RegionSpec | None = None
    first_stages: Annotated[int, whole(1, maxima.STAGES)] | None = None
    opened: fields.Flag | None = None


class AddSpec(Spec):
    speed: Extra = 0
    maneuver: Extra = 0
    firepower: Extra = 0
    gunners: Extra = 0
    accuracy: Extra = 0
    protection: Extra = 0
    fortitude: Extra = 0
    bombs: Extra = 0
    cruise: Annotated[int, whole(-maxima.CRUISE, maxima.CRUISE)] = 0
    sight: Annotated[int, whole(-maxima.MAP_SIDE, maxima.MAP_SIDE)] = 0
    flak: Extra = 0
    attack: Amount = 0
    defense: Amount = 0
    spotting: Annotated[int, whole(-1000, 1000)] = 0
    initiative: Annotated[int, whole(-1000, 1000)] = 0
    survivability: Amount = 0


class FacesSpec(Spec):
    speed: Face | None = None
    maneuver: Face | None = None
    fire: Face | None = None
    bombs: Face | None = None


class ModifierSpec(Spec):
    name: fields.Text | None = None
    when: WhenSpec = WhenSpec.model_construct()
    add: AddSpec = AddSpec.model_construct()
    succeeds_on: FacesSpec = FacesSpec.model_construct()
    grounds: fields.Flag = False
    found_on: Annotated[int, whole(0, SURELY_FOUND)] | None = None


class WeatherSpec(SpanSpec):
    shorthand: ClassVar[str] = "kind"

    kind: fields.WeatherName
    area: RegionSpec | None = None
    chance: fields.Share = 1


class HouseRulesSpec(Spec):
    modifiers: tuple[ModifierSpec, ...] = ()
    weather: tuple[WeatherSpec, ...] = ()
    weather_kinds: dict[Name, tuple[ModifierSpec, ...]] = Field(default_factory=dict)


@dataclass(frozen=True)
class Spell:
    """One entry of the weather."""

    kind: str
    first_turn: int
    last_turn: int
    hexes: frozenset[Hex] | None  # none for the whole map
    chance: float


@dataclass(frozen=True)
class HouseRules:
    modifiers: tuple[Modifier, ...] = ()  # The weather's come first, so that house rules win.
    weather: tuple[Spell, ...] = ()
    nodes: tuple[Node, ...] = ()  # where each modifier is asked for
    has_searches: bool = False  # Can a flight go unfound?

    def in_force(self, missed: Iterable[int]) -> tuple[Modifier, ...]:
        """The modifiers, without those of the spells of weather that did not come."""
        left_out = set(missed)
        return tuple(one for one in self.modifiers if one.spell not in left_out)

    def changes(self, turn: int, first_turn: int) -> list[tuple[int, str]]:
        """Each spell that `ends` or `begins` with a turn, if it comes at all."""
        spells = list(enumerate(self.weather))
        ended = [n for n, one in spells if turn == one.last_turn + 1 > first_turn]
        begun = [n for n, one in spells if turn == max(first_turn, one.first_turn) <= one.last_turn]
        return [(n, "ends") for n in ended] + [(n, "begins") for n in begun]


@cache
def built_in_kinds() -> dict[str, Any]:
    return tomllib.loads((resources.files("airsim") / "data" / "weather.toml").read_text("utf-8"))


def _copy_built_in_kind(root: Node, kind: str) -> None:
    """Write a built-in kind of weather into a file's tree, so that results store it."""
    if kind in built_in_kinds():
        keys = (key for key in root.entries() if spelling.keyword(key) == "weather_kinds")
        section = root.value.setdefault(next(keys, "weather_kinds"), Node(None, root.file))
        section.value = section.value or {}
        if isinstance(section.value, dict):
            section.value.setdefault(kind, from_python(built_in_kinds()[kind], root.file))


def copy_overridden_weather(root: Node, paths: Iterable[str]) -> None:
    """Copy in each built-in kind of weather that a path changes, so that its other keys stay."""
    for parts in (str(path).split(".") for path in paths):
        if len(parts) > 2 and spelling.keyword(parts[0]) == "weather_kinds":
            _copy_built_in_kind(root, parts[1])


def read_house_rules(root: Node, scope: Scope, problems: list[Problem]) -> HouseRules:
    if not any(root.get(key).value for key in HouseRulesSpec.model_fields):
        return HouseRules()
    own_kinds = root.get("weather_kinds").entries()
    for entry in root.get("weather").items():
        kind = entry.get("kind")
        if isinstance(kind.value, str) and kind.value not in own_kinds:
            kind.value = _RUSSIAN_KINDS.get(kind.value.casefold(), kind.value.casefold())
            _copy_built_in_kind(root, kind.value)
    if kinds := root.child("weather_kinds"):
        Normalizer(problems).normalize(kinds, Record(HouseRulesSpec).keys["weather_kinds"])
    spec = validate(HouseRulesSpec, root, problems, scope)
    if spec is None:
        return HouseRules()
    count = len(spec.modifiers) + sum(
        len(spec.weather_kinds.get(one.kind, ())) or 1 for one in spec.weather
    )
    if count > maxima.MODIFIERS:
        message = tr(
            "this is over the limit of {limit} modifiers, the weather's included",
            limit=maxima.MODIFIERS,
        )
        raise InputError(root.get("modifiers" if spec.modifiers else "weather").problem(message))
    found: list[tuple[Modifier, Node]] = []
    spells = []
    for place, one in enumerate(spec.weather):
        node = root.get("weather", place)
        spell = Spell(one.kind, one.first, one.until or ALWAYS, _hexes(one.area, scope), one.chance)
        spells.append(spell)
        if one.kind not in spec.weather_kinds:
            advice = suggestion(one.kind, built_in_kinds() | spec.weather_kinds)
            message = tr("there is no weather {kind!r}; {advice}", kind=one.kind, advice=advice)
            problems.append(node.get("kind").problem(message))
        for part in spec.weather_kinds.get(one.kind, ()):
            found.append((_within(_modifier(part, one.kind, scope), spell, place), node))
    for place, rule in enumerate(spec.modifiers):
        found.append(
            (_modifier(rule, f"modifier {place + 1}", scope), root.get("modifiers", place))
        )
    modifiers, nodes = tuple(one for one, _ in found), tuple(node for _, node in found)
    has_searches = any(one.found_on < SURELY_FOUND for one in modifiers)
    return HouseRules(modifiers, tuple(spells), nodes, has_searches)


def name_copies_in_conditions(root: Node, groups: Mapping[str, list[str]]) -> None:
    """Where a condition names a group, name its flights, since a stored scenario has no groups."""
    for listing in [root.get("modifiers"), *root.get("weather_kinds").entries().values()]:
        for named in [modifier.get("when", "flight") for modifier in listing.items()]:
            copies = [copy for one in named.items() for copy in groups.get(one.value, [one.value])]
            named.value = list(map(named.holding, copies))


def _modifier(spec: ModifierSpec, name: str, scope: Scope) -> Modifier:
    when, area = spec.when, _hexes(spec.when.area, scope)
    keys = ("side", "flight", "aircraft", "role", "pilots", "order")
    traits = {key: getattr(when, key) for key in keys if getattr(when, key)}
    if when.flight:
        traits["flight"] = [copy for id in when.flight for copy in scope.groups.get(id, [id])]
    exact = ("attack", "defense", "survivability")
    add = {key: Fraction(str(n)) if key in exact else n for key, n in given(spec.add).items()}
    return Modifier(
        spec.name or name,
        add,
        given(spec.succeeds_on),
        spec.grounds,
        SURELY_FOUND if spec.found_on is None else spec.found_on,
        traits,
        frozenset(map(spelling.terrain, when.terrain)) or None,
        () if area is None else (area,),
        when.first,
        when.until or ALWAYS,
        when.first_stages,
        when.opened,
    )


def _within(modifier: Modifier, spell: Spell, place: int) -> Modifier:
    return replace(
        modifier,
        areas=modifier.areas + (() if spell.hexes is None else (spell.hexes,)),
        first_turn=max(modifier.first_turn, spell.first_turn),
        last_turn=min(modifier.last_turn, spell.last_turn),
        spell=place,
    )


def _hexes(area: RegionSpec | None, scope: Scope) -> frozenset[Hex] | None:
    if area is None:
        return None
    if scope.names is None:  # A fight file has no map.
        return frozenset()
    return frozenset(
        area.hexes if area.around is None else scope.names.board.area(area.around, area.radius)
    )
