"""A scenario that has been read and found sound."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from airsim.board import Board, Hex
from airsim.cards import Card
from airsim.combat.fight import Combatant, Options
from airsim.hexnames import HexNames
from airsim.orders.base import Order
from airsim.scenario.nodes import Node
from airsim.scenario.spec import FlightStateSpec, GameSpec, PictureSpec, RecordSpec, RulesSpec

Zone = tuple[str, Hex]  # side, and the centre of its patrols


@dataclass(frozen=True)
class SitePlan:
    """A site or an airfield, as the phase finds it."""

    id: str
    name: str
    side: str
    kind: str
    hex: Hex
    strength: int
    damage: int
    points: float
    hidden: bool
    known: bool  # to the enemy
    range: int = 0
    firepower: int = 0
    accuracy: int = 0
    turnaround: int = 0
    capacity: int | None = None


@dataclass(frozen=True)
class Mission:
    """An order, with the doctrine that holds for it and the one that follows in its sortie."""

    order: Order
    combatant: Combatant
    node: Node
    number: int  # which of the flight's orders it is, or belongs to
    leg: int = 0
    then: "Mission | None" = None

    def legs(self) -> Iterator["Mission"]:
        mission: Mission | None = self
        while mission is not None:
            yield mission
            mission = mission.then


@dataclass(frozen=True)
class FlightPlan:
    id: str
    name: str
    side: str
    card: Card
    airfield: str
    strength: int
    grounded: bool
    present: float
    missions: tuple[Mission, ...]
    idle: Mission
    state: FlightStateSpec | None
    record: RecordSpec | None
    node: Node

    def legs(self) -> list[Mission]:
        return [leg for mission in self.missions for leg in mission.legs()]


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


@dataclass(frozen=True)
class Origin:
    """How to ask for the same scenario again."""

    source: str | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    written: Node | None = None
    folder: Path = field(default_factory=Path)


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """What `airsim.load` returns. Its public parts are `name`, `turns`, `sides` and `to_dict`."""

    name: str
    description: str
    turns: int
    first_turn: int
    sides: tuple[str, ...]
    rules: RulesSpec
    options: Options
    board: Board
    names: HexNames
    terrain: Mapping[str, tuple[Hex, ...]]
    picture: PictureSpec | None
    cards: Mapping[str, Card]
    sites: Mapping[str, SitePlan]
    flights: Mapping[str, FlightPlan]  # in id order, with the first option of each draw
    uncertain: Mapping[str, Uncertain]
    zones: tuple[Zone, ...]
    game: GameSpec | None
    tree: Node
    origin: Origin

    def to_dict(self) -> dict[str, Any]:
        """The resolved scenario, as plain data that `airsim.load` takes."""
        document: dict[str, Any] = self.tree.plain()
        return document

    @cached_property
    def has_draws(self) -> bool:
        return bool(self.uncertain) or any(plan.present < 1 for plan in self.flights.values())

    @cached_property
    def in_mid_game(self) -> bool:
        return bool(self.game) or any(plan.state or plan.record for plan in self.flights.values())

    @cached_property
    def hidden_sites(self) -> list[str]:
        return [id for id, site in self.sites.items() if not site.known]

    @cached_property
    def flak_covering(self) -> Callable[[Hex], list[str]]:
        """The flak sites that have a hex in range."""
        guns = [site for site in self.sites.values() if site.kind == "flak"]
        distance = self.board.distance
        return cache(lambda hex: [gun.id for gun in guns if distance(gun.hex, hex) <= gun.range])

    def possible_plans(self, flight: str) -> tuple[FlightPlan, ...]:
        uncertain = self.uncertain.get(flight)
        return (self.flights[flight],) if uncertain is None else uncertain.samples

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {len(self.flights)} flights, {self.turns} turns>"

    def __reduce__(self) -> tuple[Any, ...]:
        from airsim.scenario.loading import restore  # It imports this module.

        return restore, (self.to_dict(), self.origin)
