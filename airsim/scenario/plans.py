"""Sites, flights and their orders, as a phase finds them when it begins."""

import copyreg
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from airsim.orders.base import Order
from airsim.orders.conduct import Conduct
from airsim.reading.nodes import Node
from airsim.rules.board import Hex
from airsim.rules.cards import Card
from airsim.rules.combat.fight import Combatant, CombatRules, Doctrine, RuleSet
from airsim.scenario.spec import FlightStateSpec, RecordSpec


@dataclass(frozen=True)
class SitePlan:
    """A site or an airfield."""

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
    route: tuple[Hex, ...] = ()
    speed: int = 1
    start: int = 1
    waypoints_passed: int = 0
    sight: int | None = None
    last_known: Hex | None = None  # to the enemy, before it was hidden again
    russian: str | None = None
    scores_once: bool = False
    scored: bool = False  # It has given its points that once, so it has none now.


@dataclass(frozen=True)
class Mission:
    """An order, with the doctrine that holds for it and the one that follows in its sortie."""

    order: Order
    combatant: Combatant
    node: Node
    number: int  # which of the flight's orders it is, or belongs to
    leg: int = 0
    then: "Mission | None" = None
    conduct: Conduct = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "conduct", Conduct(self.order))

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
    russian: str | None = None
    new_missions: tuple[Mission, ...] | None = None  # that it takes as the first turn begins
    given_up: tuple[Mission, ...] = ()  # orders that the scenario wrote, and that it no longer has

    @property
    def is_aloft(self) -> bool:
        return self.state is not None and self.state.hex is not None

    @property
    def has_begun(self) -> bool:
        """It has flown or has ended an order, so another flight's wait for it may be over."""
        past = self.record
        done = past is not None and (past.sorties or past.completed or past.failed or past.recalled)
        return bool(done) or self.is_aloft

    @property
    def is_unknown_enemy(self) -> bool:
        """It is known only from a sighting or by its id, so it has no airfield and never flies."""
        return not self.airfield

    @property
    def first_order(self) -> int:
        """The number that events give its first order. A saved game continues the count."""
        return 0 if self.record is None else self.record.orders_used

    def mission_of(self, order: int, leg: int) -> Mission:
        return list((*self.missions, *(self.new_missions or ()))[order - self.first_order].legs())[
            leg
        ]

    def legs(self) -> list[Mission]:
        return [leg for mission in self.missions for leg in mission.legs()]


def _from_its_fields(one: Any) -> tuple[Any, ...]:
    return type(one), tuple([getattr(one, key.name) for key in fields(one) if key.init])


# A user's code may pickle or copy these, and a compiled class can be made only from its arguments.
for _kind in (SitePlan, Mission, FlightPlan, Doctrine, CombatRules, RuleSet):
    copyreg.pickle(_kind, _from_its_fields)
