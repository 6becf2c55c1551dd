"""The keys of a scenario file, with their defaults."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from airsim.base import maxima, spelling
from airsim.base.language import tr
from airsim.orders.base import DoctrineSpec
from airsim.reading import fields
from airsim.reading.fields import Count, Flag, Id, Side, Spec, Text, Turn, keywords, number, whole
from airsim.reading.values import ValueReader, read_id, scalar
from airsim.rules import cards
from airsim.rules.combat.fight import COMMANDS, CombatRules
from airsim.rules.combat.rulesets import RULE_SETS
from airsim.scenario.common_fields import CardName, Pilots
from airsim.scenario.common_fields import given as given
from airsim.scenario.houserules import HouseRulesSpec
from airsim.scenario.map.spec import MapSpec
from airsim.scenario.objectives import ObjectiveSpec, StandingSpec
from airsim.version import FORMAT


def _read_format(value: object) -> int:
    text = scalar(value, tr("a format number"))
    if text.removesuffix(".0") != str(FORMAT):
        message = tr(
            "this airsim reads format {own}, not {found!r}; a newer one may read it",
            own=FORMAT,
            found=text,
        )
        raise ValueError(message)
    return FORMAT


def _read_seed(value: object) -> int:
    text = scalar(value, tr("a seed"))
    if not (text.isascii() and text.isdigit() and len(text) < 50 and int(text) <= maxima.SEED):
        raise ValueError(tr("a seed is a whole number from 0 to {limit}", limit=maxima.SEED))
    return int(text)


Seed = Annotated[int, ValueReader(_read_seed, {"type": "integer"})]


STANDARD = "standard"
Format = Annotated[int, ValueReader(_read_format, {"enum": [FORMAT]})]
Pool = Annotated[tuple[int, ...], fields.slashed(0, maxima.POOL)]
Strength = Annotated[int, whole(0, maxima.FLIGHT_SIZE)]
SiteStrength = Annotated[int, whole(1, 10_000)]
_FlightOrSite = Annotated[str, fields.mention("flight", "site")]
Handicap = dict[Side, fields.Points]
D10Value = Annotated[float, number(0, 1000)]


class CombatRulesSpec(Spec):
    combat: Annotated[str, keywords(RULE_SETS)] = "pool"
    gunners_hit: Annotated[str, keywords(("at_most", "exactly"))] = "at_most"
    pursuit_roll: Annotated[str, keywords(("reuse", "fresh"))] = "reuse"
    pooled_hits: Flag = True
    fortitude_dice: Annotated[int, whole(1, 3)] = 2
    stages_per_turn: Annotated[int, whole(1, 12)] = 4
    first_strike: Side | None = None
    overkill: Annotated[int, whole(2, maxima.POOL, or_none=True)] | None = None

    def options(self) -> CombatRules:
        options = {name: getattr(self, name) for name in CombatRulesSpec.model_fields}
        return CombatRules(RULE_SETS[self.combat], **options)


class RulesSpec(CombatRulesSpec):
    contact_range: Annotated[int, whole(1, maxima.MAP_SIDE)] = 1
    contact: Annotated[str, keywords(("range", "routes"))] = "range"
    scramble: Annotated[str, keywords(("turn", "instant"))] = "turn"
    join: Annotated[str, keywords(("chain", "near"))] = "chain"
    flak_reveals: Flag = False
    relocate: Flag = False
    sight: fields.Distance = 2


def _read_role_or_aircraft(value: object) -> str:
    text = spelling.identifier(scalar(value, tr("an aircraft name")))
    return spelling.keyword(text) if spelling.keyword(text) in cards.ROLES else text


_OrderType = Annotated[str, fields.OrderType]
_MostHexes = Annotated[int, whole(0, maxima.MAP_SIDE, or_none=True)]
_RoleOrAircraft = Annotated[
    str, ValueReader(_read_role_or_aircraft, {"type": "string"}, form={"kind": "card"})
]


class LimitsSpec(Spec):
    """A key that is left out keeps the value that it has in the preset."""

    shorthand: ClassVar[str] = "preset"

    preset: Annotated[str, keywords((STANDARD, "none"), {"нет": "none"})] = STANDARD
    radius: dict[_OrderType, _MostHexes] = Field(default_factory=dict)
    watch: _MostHexes | None = None
    loads: Annotated[int, whole(1, maxima.ORDERS, or_none=True)] | None = None
    orders: dict[_RoleOrAircraft, tuple[_OrderType, ...]] = Field(default_factory=dict)


class D10Spec(Spec):
    attack: D10Value | None = None
    defense: D10Value | None = None
    spotting: Annotated[int, whole(0, 1000)] | None = None
    initiative: Annotated[int, whole(0, 1000)] | None = None
    survivability: Annotated[float, number(0.01, 1000)] | None = None


class CardSpec(Spec):
    base: CardName | None = None
    russian: Text | None = None
    role: Annotated[str, keywords(cards.ROLES)] | None = None
    size: Annotated[int, whole(1, maxima.FLIGHT_SIZE)] | None = None
    speed: Annotated[tuple[int, ...], fields.slashed(1, maxima.POOL)] | None = None
    maneuver: Pool | None = None
    firepower: Pool | None = None
    gunners: Pool | None = None
    accuracy: Annotated[tuple[int, ...], fields.slashed(0, 6)] | None = None
    protection: Pool | None = None
    cruise: Annotated[int, whole(1, maxima.CRUISE)] | None = None
    endurance: Turn | None = None
    fortitude: Annotated[int, whole(0, 20)] | None = None
    bombs: Annotated[int, whole(0, maxima.POOL)] | None = None
    points: fields.Points | None = None
    d10: D10Spec | None = None


_RUSSIAN_SCORES = {"всегда": "always", "один_раз": "once", "однажды": "once"}


class InstallationSpec(Spec):
    name: Text | None = None
    russian: Text | None = None
    side: Side
    points: fields.Points = 0
    scores: Annotated[str, keywords(("always", "once"), _RUSSIAN_SCORES)] = "always"
    scored: Flag = False
    hidden: Flag = False
    revealed: Flag = False
    last_known: fields.AnyHex | None = None
    damage: Count = 0
    sight: fields.Distance | None = None

    @model_validator(mode="after")
    def _has_scored_its_once(self) -> Self:
        if self.scored and self.scores != "once":
            raise ValueError(tr("`scored` is for a site with `scores: once`; remove it"))
        return self


class AirfieldSpec(InstallationSpec):
    hex: fields.OpenHex
    turnaround: Annotated[int, whole(0, maxima.TURNS)] = 1
    capacity: Annotated[int, whole(0, maxima.FLIGHTS, or_none=True)] | None = None
    strength: SiteStrength = 6


_OF_FLAK, _OF_A_COLUMN = ("range", "firepower", "accuracy"), ("speed", "start")


class SiteSpec(InstallationSpec):
    # The app shows each of these keys only while the key named first has one of the values that
    # follow. If no values follow, any value will do.
    only_with: ClassVar[Mapping[str, tuple[str, ...]]] = {
        **dict.fromkeys(_OF_FLAK, ("kind", "flak")),
        **dict.fromkeys(_OF_A_COLUMN, ("route",)),
    }

    kind: Annotated[str, keywords(("flak", "target"))]
    hex: fields.AnyHex
    strength: SiteStrength | None = None
    range: fields.Distance = 2
    firepower: Annotated[int, whole(0, maxima.POOL)] = 4
    accuracy: Annotated[int, whole(0, 6)] = 2
    route: tuple[fields.OpenHex, ...] = ()
    speed: Annotated[int, whole(1, maxima.CRUISE)] = 1
    start: Turn = 1
    waypoints_passed: Count = 0

    @model_validator(mode="after")
    def _has_a_route_to_follow(self) -> Self:
        if len(self.route) > maxima.WAYPOINTS:
            message = tr("route is over the limit of {limit:,} waypoints", limit=maxima.WAYPOINTS)
            raise ValueError(message)
        if self.waypoints_passed > len(self.route):
            message = tr("waypoints_passed is more than the route's {count}", count=len(self.route))
            raise ValueError(message)
        stray = sorted(self.model_fields_set & {*_OF_A_COLUMN})
        if stray and "route" not in self.model_fields_set:
            raise ValueError(tr("only a column has a {key}; give it a route too", key=stray[0]))
        return self

    @model_validator(mode="after")
    def _only_flak_fires(self) -> Self:
        guns = sorted(self.model_fields_set & {*_OF_FLAK})
        if guns and self.kind != "flak":
            message = tr("a target does not fire; remove {key}, or write kind: flak", key=guns[0])
            raise ValueError(message)
        return self


class CombatStateSpec(Spec):
    """What a flight carries from stage to stage."""

    broken: Flag = False
    ammunition_used: Annotated[int, whole(0, 11)] = 0
    target: fields.EnemyFlight | None = None
    stages: Count = 0
    command: Annotated[str, keywords(COMMANDS)] | None = None
    cornered: Flag = False


class FlightStateSpec(CombatStateSpec):
    ready: Annotated[int, whole(1, 3 * maxima.TURNS)] | None = None
    hex: fields.OpenHex | None = None
    turns_flown: Turn = 1
    leg: Count = 0
    waypoints_passed: Count = 0
    progress: Count = 0
    result: Annotated[str, keywords(("completed", "failed", "recalled"))] | None = None
    homebound: Flag = False
    unfound: Flag = False
    quarry: fields.EnemyFlight | None = None
    quarry_got_away: Flag = False
    fight: Annotated[int, whole(1, 1_000_000)] | None = None
    evades: tuple[fields.AnyFlight, ...] = ()
    loads: Count = 0
    alarm: fields.Turn | None = None
    alarm_for: fields.EnemyFlight | None = None
    new_orders: tuple[fields.AnOrder, ...] | None = None


class RecordSpec(Spec):
    lost: Count = 0
    lost_on_ground: Count = 0
    sorties: Count = 0
    completed: Count = 0
    failed: Count = 0
    recalled: Count = 0
    delivered: Count = 0
    patrols: Count = 0
    relieved: Count = 0
    orders_used: Count = 0
    repeats: Count = 0


class AircrewSpec(Spec):
    """What a flight has both in a scenario and in a fight file."""

    name: Text | None = None
    russian: Text | None = None
    aircraft: CardName
    strength: Strength | None = None
    pilots: Pilots = "regular"
    doctrine: DoctrineSpec = DoctrineSpec.model_construct()


class FlightSpec(AircrewSpec):
    synonyms: ClassVar[Mapping[str, str]] = {"order": "orders"}

    airfield: Annotated[str, fields.reference(("airfield",))]
    grounded: Flag = False
    present: fields.Share = 1
    count: Annotated[int, whole(1, maxima.FLIGHTS)] = 1
    orders: tuple[fields.AnOrder, ...] = ()
    state: FlightStateSpec | None = None
    record: RecordSpec | None = None


class OpenFightSpec(Spec):
    hex: fields.AnyHex | None = None
    stages: Count = 0
    initiative: tuple[fields.AnyFlight, ...] = ()
    attacking: Side | None = None
    opener: fields.AnyFlight | None = None
    slipped: tuple[fields.AnyFlight, ...] = ()


class CoveredSpec(Spec):
    side: Side
    hex: fields.AnyHex
    turns: Count = 0


def _read_fight_number(value: object) -> str:
    if not (text := read_id(value)).isascii() or not text.isdigit() or len(text) > 7:
        raise ValueError(tr("fights are numbered, the oldest lowest: write 1, 2..."))
    return str(int(text))


_FightNumber = Annotated[str, ValueReader(_read_fight_number, {"type": "string"})]
_ObjectiveId = Annotated[str, fields.mention("objective")]


class GameSpec(Spec):
    score: dict[Side, Annotated[float, number(-1e15, 1e15)]] = Field(default_factory=dict)
    handicap: Handicap = Field(default_factory=dict)  # what the score includes already
    seed: Seed | None = None
    run: Count = 0
    origin: Text | None = None  # a fingerprint of the scenario with which the game began
    over: Flag = False  # Release 0.2 wrote this, and nothing depends on it.
    fights: Count = 0
    stages: Count = 0
    open_fights: dict[_FightNumber, OpenFightSpec] = Field(default_factory=dict)
    objectives: dict[_ObjectiveId, StandingSpec] = Field(default_factory=dict)
    covered: tuple[CoveredSpec, ...] = ()
    rolled: dict[_FlightOrSite, dict[Id, Count]] = Field(default_factory=dict)
    table_rolls: dict[_FlightOrSite, dict[Id, tuple[Count, ...]]] = Field(default_factory=dict)


class SightingSpec(Spec):
    """What a side last saw of an enemy flight. With only `side`, it knows just the id."""

    side: Side
    name: Text | None = None
    russian: Text | None = None
    known_as: Id | None = None  # the id that its enemy has for it, where that is another
    in_sight: Flag = False  # as the scenario begins
    aircraft: CardName | None = None
    strength: Strength | None = None
    hex: fields.AnyHex | None = None
    turn: Annotated[int, whole(1, maxima.TURNS + 1)] | None = None
    phase: Annotated[int, whole(1, maxima.PHASES)] | None = None


class FiredOnSpec(Spec):
    """A hex over which hidden flak fired at a side. A side's view does not name the `site`."""

    side: Side
    hex: fields.AnyHex
    site: Id | None = None


class ViewSpec(Spec):
    """Marks a scenario that holds only what one side knows."""

    side: Side
    enemy: Side | None = None
    unlocated: tuple[Id, ...] = ()  # enemy sites that it knows by id alone


class FileHeaderSpec(Spec):
    """The keys that open every kind of file."""

    format: Format = FORMAT
    version: Text | None = None
    name: Text | None = None
    russian: Text | None = None
    description: Text | None = None


class HeadSpec(FileHeaderSpec):
    turns: Turn = 12
    first_turn: Annotated[int, whole(1, maxima.TURNS + 1)] = 1
    rules: RulesSpec = RulesSpec.model_construct()
    handicap: Handicap = Field(default_factory=dict)
    aircraft: fields.Anything = None


class ScenarioSpec(HouseRulesSpec, HeadSpec):
    """The whole file. Its parts are validated one by one, so that one fault hides no other."""

    map: MapSpec
    aircraft: dict[CardName, CardSpec] = Field(default_factory=dict)
    airfields: dict[Id, AirfieldSpec]
    sites: dict[Id, SiteSpec] = Field(default_factory=dict)
    flights: dict[Id, FlightSpec] = Field(default_factory=dict)
    objectives: dict[Id, ObjectiveSpec] = Field(default_factory=dict)
    limits: LimitsSpec | None = None
    game: GameSpec | None = None
    sightings: dict[fields.FlightId, SightingSpec] = Field(default_factory=dict)
    fired_on: tuple[FiredOnSpec, ...] = ()
    view: ViewSpec | None = None
    orders_from: tuple[Side, ...] = ()
    given_up: dict[fields.Id, tuple[fields.AnOrder, ...]] = Field(default_factory=dict)
    groups: tuple[Id, ...] = ()  # the flights that had a count, and are written out as copies
