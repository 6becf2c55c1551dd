"""A scenario that has been read and found sound."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from airsim.base.errors import Notice, Problem
from airsim.base.language import localized
from airsim.reading.commandline import command_line
from airsim.reading.nodes import Node
from airsim.rules.board import Board, Hex, Memo
from airsim.rules.cards import Card
from airsim.rules.combat.fight import CombatRules
from airsim.rules.hexnames import HexNames
from airsim.scenario.houserules import HouseRules
from airsim.scenario.limits import OrderLimits
from airsim.scenario.map.spec import PictureSpec
from airsim.scenario.objectives import ObjectiveSpec
from airsim.scenario.plans import FlightPlan, SitePlan
from airsim.scenario.spec import FiredOnSpec, GameSpec, RulesSpec, SightingSpec, ViewSpec

Zone = tuple[str, Hex]  # side, and the centre of its patrols
NO_FILE = "SCENARIO.yaml"
_SELDOM_CARRIED = ("scored", "arrived", "relocated")


@dataclass(frozen=True)
class Draw:
    """A value in a flight's orders that is drawn afresh for each run."""

    path: str
    keys: tuple[str | int, ...]
    options: tuple[Node, ...]


@dataclass(frozen=True)
class Uncertain:
    """The draws in one flight's orders, and its plan for any way in which they fall."""

    draws: tuple[Draw, ...]
    plan_for: Callable[[tuple[int, ...]], FlightPlan]
    samples: tuple[FlightPlan, ...]  # between them they hold every option of every draw


@dataclass
class Forces:
    """What one phase of a campaign leaves to the next, by the ids of flights and sites."""

    strength: dict[str, int] = field(default_factory=dict)
    airfield: dict[str, str] = field(default_factory=dict)  # only where it has changed
    damage: dict[str, int] = field(default_factory=dict)
    revealed: set[str] = field(default_factory=set)
    # For each column or site that has moved: its column and row, and the waypoints behind it.
    marches: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    scored: set[str] = field(default_factory=set)  # sites that have given their points once
    # As a phase begins: the pieces that it brings in, and the flights that it moves to a new home.
    arrived: list[str] = field(default_factory=list)
    relocated: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        whole = vars(self) | {"revealed": sorted(self.revealed), "scored": sorted(self.scored)}
        return {key: one for key, one in whole.items() if one or key not in _SELDOM_CARRIED}

    @staticmethod
    def from_dict(stored: Mapping[str, Any]) -> "Forces":
        return Forces(
            stored["strength"],
            stored["airfield"],
            stored["damage"],
            {*stored["revealed"]},
            {id: tuple(march) for id, march in stored.get("marches", {}).items()},
            {*stored.get("scored", ())},
            [*stored.get("arrived", ())],
            [*stored.get("relocated", ())],
        )


@dataclass(frozen=True)
class Origin:
    """How to ask for the same scenario again."""

    source: str | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    written: Node | None = None
    folder: Path = field(default_factory=Path)
    notices: tuple[Notice, ...] = ()  # from making `written` out of its files
    order_files: Mapping[str, str] = field(default_factory=dict)  # each with its side
    orders: Mapping[str, Node] = field(default_factory=dict)  # as changes, made before the others
    stored: Node | None = None  # the run's summary.json or the saved game in which it lay

    def command(self, name: str, **arguments: Any) -> str:
        """A scenario that a program built has no file, so a name stands in."""
        changes = self.overrides if self.source else None
        orders = list(self.order_files) if self.source else None
        return command_line(
            name, self.source or NO_FILE, orders=orders, overrides=changes, **arguments
        )


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """What `airsim.load` returns. Public are `name`, `title`, `turns`, `sides` and `to_dict`."""

    name: str
    russian: str | None
    description: str
    turns: int
    first_turn: int
    sides: tuple[str, ...]
    rules: RulesSpec
    options: CombatRules
    board: Board
    names: HexNames
    terrain: Mapping[str, tuple[Hex, ...]]
    picture: PictureSpec | None
    cards: Mapping[str, Card]
    sites: Mapping[str, SitePlan]
    flights: Mapping[str, FlightPlan]  # in id order, with the first option of each draw
    groups: Mapping[str, list[str]]  # the copies of each flight that had a count
    uncertain: Mapping[str, Uncertain]
    zones: tuple[Zone, ...]
    house_rules: HouseRules
    ground: Mapping[Hex | None, Collection[str]]  # each hex's terrain, if any modifier may ask
    objectives: Mapping[str, ObjectiveSpec]
    limits: OrderLimits | None
    game: GameSpec | None
    handicap: Mapping[str, float]
    sightings: Mapping[str, SightingSpec]
    fired_on: tuple[FiredOnSpec, ...]
    view: ViewSpec | None
    tree: Node
    origin: Origin
    notices: tuple[Notice, ...]  # from reading it
    # Reads another entry for the flight with an id, as this scenario would have.
    read_flight: Callable[[str, Node, list[Problem]], tuple[FlightPlan | None, Uncertain | None]]

    @property
    def title(self) -> str:
        """Its name in the current language."""
        return localized(self.name, self.russian)

    def mention(self, id: str) -> str:
        """A flight or site in a warning: by its id, unless it has a name in Russian for that."""
        piece = self.flights.get(id) or self.sites.get(id)
        return localized(id, None if piece is None else piece.russian)

    def with_notices(self, notices: Iterable[Notice]) -> "Scenario":
        """With the warnings about another file that is played with it."""
        return replace(self, notices=(*self.notices, *notices))

    def to_dict(self) -> dict[str, Any]:
        """The resolved scenario, as plain data that `airsim.load` takes."""
        document: dict[str, Any] = self.tree.plain()
        return document

    @cached_property
    def handicap_due(self) -> dict[str, float]:
        """As the scenario begins. A saved score may include some or all of the handicap."""
        counted = {} if self.game is None else self.game.handicap
        due = {side: self.handicap.get(side, 0.0) - counted.get(side, 0) for side in self.sides}
        return {side: points for side, points in due.items() if points}

    @cached_property
    def has_draws(self) -> bool:
        absentees = any(plan.present < 1 for plan in self.flights.values())
        return bool(self.uncertain or absentees or self.doubtful_weather)

    @cached_property
    def doubtful_weather(self) -> dict[int, str]:
        """The spells that have a chance, each with the name of its draw."""
        spells = enumerate(self.house_rules.weather)
        return {n: f"weather.{n}.present" for n, spell in spells if spell.chance < 1}

    @cached_property
    def columns(self) -> list[str]:
        return [id for id, site in self.sites.items() if site.route]

    @cached_property
    def in_mid_game(self) -> bool:
        return bool(self.game) or any(plan.state or plan.record for plan in self.flights.values())

    @cached_property
    def has_penalties(self) -> bool:
        """Can a score fall below 0?"""
        plans = [plan for id in self.flights for plan in self.possible_plans(id)]
        points = [site.points for site in self.sites.values()]
        points += [objective.points for objective in self.objectives.values()]
        points += [*self.handicap_due.values(), *(plan.card.points for plan in plans)]
        points += [mission.order.points for plan in plans for mission in plan.legs()]
        return min([*points, *(self.game.score.values() if self.game else ())]) < 0

    @cached_property
    def hidden_sites(self) -> list[str]:
        return [id for id, site in self.sites.items() if not site.known]

    @cached_property
    def flak_covering(self) -> dict[str, dict[Hex, list[str]]]:
        """While every gun is where the scenario puts it."""
        return self.flak_covering_from((site, site.hex) for site in self.sites.values())

    def flak_covering_from(
        self, sites: Iterable[tuple[SitePlan, Hex]]
    ) -> dict[str, dict[Hex, list[str]]]:
        """For each side and hex, the enemy flak sites that have it in range."""
        guns = [(site, hex) for site, hex in sites if site.kind == "flak"]

        def covering(side: str, hex: Hex) -> list[str]:
            near = (gun for gun, at in guns if self.board.distance(at, hex) <= gun.range)
            return [gun.id for gun in near if gun.side != side]

        return {side: Memo(partial(covering, side)) for side in self.sides}

    def why_cannot_fly(self, flight: str) -> str:
        """The reason code for a flight that will stay on the ground whatever its orders; or ""."""
        plan = self.flights[flight]
        if not plan.strength:
            return "destroyed"
        if plan.grounded or not plan.present:
            return "grounded" if plan.grounded else "absent"
        home, is_aloft = self.sites[plan.airfield], plan.state and plan.state.hex is not None
        return "airfield_destroyed" if home.damage >= home.strength and not is_aloft else ""

    def entry_of(self, site: str) -> tuple[str, str]:
        """The keys of a site or an airfield in the tree."""
        return "airfields" if self.sites[site].kind == "airfield" else "sites", site

    def possible_plans(self, flight: str) -> tuple[FlightPlan, ...]:
        uncertain = self.uncertain.get(flight)
        return (self.flights[flight],) if uncertain is None else uncertain.samples

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {len(self.flights)} flights, {self.turns} turns>"
