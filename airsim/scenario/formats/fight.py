"""Fight files, for the odds of one fight."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Notice
from airsim.base.language import localized, tr
from airsim.orders.base import Order
from airsim.reading import fields
from airsim.reading.nodes import notices_in, refuse
from airsim.reading.normalize import validate
from airsim.reading.shapes import Record
from airsim.rules.cards import Card
from airsim.rules.combat.fight import NOBODY, Combatant, CombatRules, Fight, Setting, State, put
from airsim.rules.modifiers import Modifier
from airsim.scenario import consistency, loading
from airsim.scenario.aircraft import CardLibrary, doctrine_of
from airsim.scenario.aliases import distinct_sides, write_ids
from airsim.scenario.build import section_faults
from airsim.scenario.common_fields import CardName
from airsim.scenario.houserules import (
    HouseRules,
    HouseRulesSpec,
    copy_overridden_weather,
    read_house_rules,
)
from airsim.scenario.sources import Source, open_source
from airsim.scenario.spec import (
    AircrewSpec,
    CardSpec,
    CombatRulesSpec,
    CombatStateSpec,
    FileHeaderSpec,
)
from airsim.scenario.unused_modifiers import Participants, unused_modifiers

_VERSUS = ("vs", "vs.", "v", "против")


class FighterSpec(AircrewSpec, CombatStateSpec):
    side: fields.Side
    quarry: fields.EnemyFlight | None = None
    order: Annotated[str, fields.OrderType] | None = None


class TurnAndTerrainSpec(fields.Spec):
    """What a modifier's conditions would otherwise learn from the map."""

    turn: fields.Turn = 1
    terrain: tuple[fields.Name, ...] = ()


class FightHeadSpec(TurnAndTerrainSpec, FileHeaderSpec):
    opener: fields.AnyFlight | None = None
    rules: CombatRulesSpec = CombatRulesSpec.model_construct()
    initiative: tuple[fields.AnyFlight, ...] = ()
    attacking: fields.Id | None = None


class FightSpec(HouseRulesSpec, FightHeadSpec):
    aircraft: dict[CardName, CardSpec] = Field(default_factory=dict)
    flights: dict[fields.Id, FighterSpec] = Field(default_factory=dict)


SHAPE = Record(FightSpec)


@dataclass(frozen=True)
class FightPlan:
    name: str
    fight: Fight
    state: State
    ranked: bool  # the file gives the initiative order
    names: Mapping[str, str]
    notices: tuple[Notice, ...] = ()
    document: Any = None  # the resolved file
    russian: str | None = None
    russian_names: Mapping[str, str | None] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """Its name in the current language."""
        return localized(self.name, self.russian)

    def name_of(self, flight: str) -> str:
        return localized(self.names[flight], self.russian_names.get(flight))

    def with_doctrine(self, flight: str, **changes: Any) -> "FightPlan":
        """The same fight with one flight's doctrine changed, and its command withdrawn."""
        old, me = self.fight, self.fight.ids.index(flight)
        flights, one = list(old.flights), old.flights[me]
        doctrine = replace(one.doctrine, **changes)
        flights[me] = Combatant(one.id, one.side, one.card, one.pilots, doctrine, old.options)
        setting = old.setting and Setting(flights, old.setting.modifiers, old.setting.turn)
        state = self.state.copy()
        state.command = put(state.command, me, "")
        fight = Fight(flights, old.quarries, old.options, setting=setting)
        return replace(self, fight=fight, state=state)


@dataclass(frozen=True)
class FightConditions:
    """The modifiers of a fight that is on no map."""

    modifiers: tuple[Modifier, ...] = ()
    turn: int = 1
    terrain: frozenset[str] = frozenset()

    def setting(self, participants: Participants, opener: str | None) -> Setting | None:
        own = [
            tuple(
                one
                for one in self.modifiers
                if one.suits(flight.traits(order))
                and one.reaches(None, self.terrain)
                and one.opened in (None, flight.id == opener)
            )
            for flight, order in participants
        ]
        return Setting([flight for flight, _ in participants], own, self.turn) if any(own) else None


def _conditions(rules: HouseRules, spec: TurnAndTerrainSpec) -> FightConditions:
    """The modifiers in force, without those of weather that has only a chance of coming."""
    doubtful = [place for place, spell in enumerate(rules.weather) if spell.chance < 1]
    terrain = frozenset(map(spelling.terrain, spec.terrain))
    return FightConditions(rules.in_force(doubtful), spec.turn, terrain)


@dataclass(frozen=True)
class CardSet:
    """The cards and rule options of a file."""

    cards: Mapping[str, Card]
    changed: Mapping[str, set[str]]
    options: CombatRules
    conditions: FightConditions
    notices: tuple[Notice, ...]


def short_form(words: Sequence[str]) -> dict[str, Any] | None:
    """The fight file that `LaGG-3 I-16 vs Bf-109F2` stands for, if there is a `vs`."""
    splits = [n for n, word in enumerate(words) if str(word).casefold() in _VERSUS]
    if not splits:
        return None
    if len(splits) > 1 or splits[0] in (0, len(words) - 1):
        raise InputError(tr("write aircraft on both sides of one vs: LaGG-3 I-16 vs Bf-109F2"))
    flights = {
        f"{side}{number}": {"side": side, "aircraft": aircraft}
        for side, names in (("a", words[: splits[0]]), ("b", words[splits[0] + 1 :]))
        for number, aircraft in enumerate([one for word in names for one in _copies(word)], 1)
    }
    return {"name": " ".join(map(str, words)), "flights": flights}


def _copies(word: object) -> list[object]:
    """`2xI-16` stands for two flights."""
    times = re.fullmatch(r"([1-9][0-9]{0,2}) ?[xXхХ×*] ?(.+)", str(word))
    return [word] if times is None else [times[2]] * int(times[1])


def load_fight(source: Source, overrides: Mapping[str, Any] | None = None) -> FightPlan:
    opened = open_source(source, "fight", tables=True)
    copy_overridden_weather(opened.root, overrides or ())
    root, problems = opened.normalized(SHAPE, overrides), opened.problems
    problems += section_faults(root, ("aircraft", "flights"))
    nodes = dict(sorted(root.get("flights").entries().items()))
    if len(nodes) > maxima.FIGHT_FLIGHTS:
        message = tr(
            "this is over the limit of {limit} flights in a fight file", limit=maxima.FIGHT_FLIGHTS
        )
        raise InputError(root.get("flights").problem(message))
    written = [node.get("side").value for node in root.get("flights").entries().values()]
    distinct = distinct_sides(side for side in written if isinstance(side, str))
    write_ids(root, SHAPE, {}, distinct)
    sides = consistency.two_sides([node.get("side") for node in nodes.values()], problems)
    if len(sides) < 2:
        problems.append(root.get("flights").problem(tr("a fight needs flights of two sides")))
    scope = fields.Scope()
    for id, node in nodes.items():
        side = node.get("side").value
        scope.entries[id] = fields.Entry("flight", side if side in sides else None)
    head = validate(FightHeadSpec, root, problems, scope) or FightHeadSpec.model_construct()
    first_strike = root.get("rules", "first_strike")
    problems += consistency.known_side(head.rules.first_strike, first_strike, sides)
    problems += consistency.known_side(head.attacking, root.get("attacking"), sides)
    ids, options = list(nodes), head.rules.options()
    if head.initiative and sorted(head.initiative) != ids:
        message = tr("list each flight once: {names}", names=", ".join(ids))
        problems.append(root.get("initiative").problem(message))
    reads = options.rule_set.keys
    ranked = bool(head.initiative) and "initiative" in reads
    notices = tuple(
        consistency.unused_options(head.rules, root.get("rules"), [root, *nodes.values()])
    )
    library = CardLibrary(root.get("aircraft"), problems)

    present = tuple(map(ids.index, head.initiative if ranked else ids))
    state = State(present, attacking=head.attacking or "")
    flights, quarries, names, russian, orders = [], [], {}, {}, []
    for id, node in nodes.items():
        spec = validate(FighterSpec, node, problems, replace(scope, flight=id))
        card = None if spec is None else library.find(spec.aircraft, node.get("aircraft"))
        if spec is not None and card is not None:
            flights.append(combatant(id, spec, card, options))
            quarries.append(ids.index(spec.quarry) if spec.quarry else NOBODY)
            names[id], russian[id] = spec.name or id, spec.russian
            orders.append(spec.order or Order.keyword)
            state.add(
                library.strength_of(spec, card, node), spec.broken,
                ids.index(spec.target) if spec.target and "target" in reads else NOBODY,
                spec.stages, spec.ammunition_used if "ammunition_used" in reads else 0,
                spec.command or "", spec.cornered,
            )  # fmt: skip
    house_rules = read_house_rules(root, scope, problems)
    for spell, node in zip(house_rules.weather, root.get("weather").items(), strict=False):
        if spell.chance < 1:
            message = tr("a fight has its weather or not; remove this")
            problems.append(node.get("chance").problem(message))
    refuse(problems)
    conditions, participants = (
        _conditions(house_rules, head),
        list(zip(flights, orders, strict=True)),
    )
    turns = range(head.turn, maxima.TURNS + 1)
    problems += unused_modifiers(
        house_rules, participants, {None: conditions.terrain}, turns, options, on_map=False
    )
    for modifier, node in zip(house_rules.modifiers, house_rules.nodes, strict=True):
        if modifier.opened and head.opener is None:
            message = tr("it can never apply: {reason}", reason=tr("the file names no opener"))
            problems.append(node.notice("modifier_never_applies", message))
    return FightPlan(
        head.name or opened.name,
        Fight(flights, quarries, options, setting=conditions.setting(participants, head.opener)),
        state,
        ranked,
        names,
        notices_in([*problems, *notices]),
        root.plain(),
        head.russian,
        russian,
    )


def combatant(id: str, spec: FighterSpec, card: Card, options: CombatRules) -> Combatant:
    stance = "attack" if card.role == "fighter" else "press_on"
    doctrine = doctrine_of(stance, "quarry" if spec.quarry else "fighters", spec.doctrine)
    return Combatant(id, spec.side, card, spec.pilots, doctrine, options)


def duel(one: Card, other: Card, options: CombatRules, conditions: FightConditions) -> FightPlan:
    """Two fresh flights with their default doctrine, on the sides `a` and `b`. The first opens."""
    state, flights = State((0, 1)), []
    for side, card in (("a", one), ("b", other)):
        flights.append(combatant(f"{side}1", FighterSpec.model_construct(side=side), card, options))
        state.add(card.size, False, NOBODY, 0, 0, "", False)
    setting = conditions.setting([(flight, Order.keyword) for flight in flights], "a1")
    fight = Fight(flights, [NOBODY, NOBODY], options, setting=setting)
    names = {id: id for id in fight.ids}
    return FightPlan(f"{one.name} vs {other.name}", fight, state, False, names)


def load_cards(source: Source | None, overrides: Mapping[str, Any] | None = None) -> CardSet:
    """From a scenario, a fight file, a sheet of cards, or nothing but the built-in cards."""
    source = {} if source is None else source
    opened = open_source(source, "scenario", tables=True, also=("fight", "cards"))
    if opened.kind == "scenario":
        scenario = loading.load(source, overrides)
        library = CardLibrary(scenario.tree.get("aircraft"), [])
        start = TurnAndTerrainSpec.model_construct(turn=scenario.first_turn)
        conditions = _conditions(scenario.house_rules, start)
        return CardSet(
            library.cards, library.changed, scenario.options, conditions, scenario.notices
        )
    copy_overridden_weather(opened.root, overrides or ())
    root, problems = opened.normalized(SHAPE, overrides), opened.problems
    problems += section_faults(root, ("aircraft",))
    library = CardLibrary(root.get("aircraft"), problems)
    rules = validate(CombatRulesSpec, root.get("rules"), problems)
    house_rules = read_house_rules(root, fields.Scope(), problems)
    turn_and_terrain = validate(TurnAndTerrainSpec, root, problems)
    refuse(problems)
    assert rules is not None
    assert turn_and_terrain is not None
    conditions = _conditions(house_rules, turn_and_terrain)
    return CardSet(
        library.cards, library.changed, rules.options(), conditions, notices_in(problems)
    )
