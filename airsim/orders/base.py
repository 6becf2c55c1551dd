"""What every order has: its common fields, and the questions that the air phase asks it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import model_validator

from airsim.base import maxima
from airsim.base.language import phrase, tr
from airsim.orders.effect import Effect
from airsim.orders.planning_context import Keys, PlanningContext, options_of
from airsim.orders.view import FlightView, SiteView, SkyView
from airsim.reading import fields
from airsim.reading.shapes import Record
from airsim.rules.board import Board, Hex
from airsim.rules.cards import Card
from airsim.rules.combat.fight import PRIORITIES, STANCES, Combatant
from airsim.rules.events import Place

NO_ALERT = "no_enemy_in_radius"  # why an order with an `alert_zone` holds
SITE_DESTROYED = {"site_destroyed": phrase("site already destroyed")}


class DoctrineSpec(fields.Spec):
    stance: Annotated[str, fields.keywords(STANCES)] | None = None
    targets: Annotated[str, fields.keywords(PRIORITIES)] | None = None
    withdraw_at: Annotated[int, fields.whole(0, maxima.FLIGHT_SIZE)] = 0
    withdraw_after: Annotated[int, fields.whole(0, maxima.TURNS, or_none=True)] | None = None


class After(fields.Spec):
    """A condition that holds an order back until another flight has ended one of its own."""

    shorthand: ClassVar[str] = "flight"

    flight: fields.AnyFlight
    when: Annotated[str, fields.keywords(("completed", "ended", "failed"))] = "completed"

    def is_met(self, completed: int, failed: int, recalled: int) -> bool:
        """From how many of that flight's orders have ended in each way."""
        if self.when == "ended":
            return bool(completed or failed or recalled)
        return bool(completed if self.when == "completed" else failed)


class Caution(NamedTuple):
    """A warning about one of an order's keys."""

    code: str
    key: str
    message: str


class Order(fields.Spec):
    """The base of all orders, and what a flight has once its orders are used up.

    A subclass sets `keyword`, adds its keys as fields, and overrides the methods whose answer
    differs. The air phase asks them, and acts on the answers; an order changes nothing itself.
    In every method, `me` is the flight that has the order, `sky` is the air phase as it stands,
    `board` is its map, and `context` is what `plan` knows of the flight and its theatre.
    """

    keyword: ClassVar[str] = "none"
    russian: ClassVar[tuple[str, ...]] = ()
    synonyms: ClassVar[Mapping[str, str]] = {}  # other spellings of its keys
    stance: ClassVar[str] = "press_on"
    targets: ClassVar[str] = "fighters"
    wave: ClassVar[int] = 0  # the group in which it takes off
    follows: ClassVar[bool] = False  # it flies to another flight, and is over when that has gone
    chases: ClassVar[bool] = False  # it may leave its destination to go after an enemy
    works_in_fights: ClassVar[bool] = False
    stays_when_completed: ClassVar[bool] = False
    has_quarry: ClassVar[bool] = False  # it hunts one enemy flight, its quarry
    on_task_from_take_off: ClassVar[bool] = False
    radius_limit: ClassVar[int | None] = None  # the largest `radius` under the standard limits
    uses_load: ClassVar[bool] = False  # it drops bombs or troops, which `limits.loads` counts
    # These keys are about the whole sortie, so only the first order of a chain may have them.
    sortie_keys: ClassVar[tuple[str, ...]] = ("avoid", "start", "arrive", "after", "repeat")
    tag: ClassVar[str] = ""  # a few letters for its counter; by default from the keyword
    reasons: ClassVar[Mapping[str, str]] = {}  # its own reason codes, in words
    passing: ClassVar[tuple[str, ...]] = ()  # the reasons to hold that time alone removes
    # By reason to hold: what `check` says if the order is still held for it at the end.
    warnings: ClassVar[Mapping[str, Caution]] = {}

    start: fields.Turn = 1
    arrive: fields.Turn | None = None
    via: tuple[fields.OpenHex, ...] = ()
    avoid: tuple[Annotated[str, fields.keywords(("flak",))], ...] = ()
    after: After | None = None
    repeat: fields.Flag = False
    points: fields.Points = 0
    doctrine: DoctrineSpec = DoctrineSpec.model_construct()
    then: fields.AnOrder = None

    @model_validator(mode="after")
    def _one_way_of_timing(self) -> Self:
        if self.arrive is not None and "start" in self.model_fields_set:
            raise ValueError(tr("give either `start` or `arrive`, not both"))
        if len(self.via) > maxima.WAYPOINTS:
            message = tr("via is over the limit of {limit:,} waypoints", limit=maxima.WAYPOINTS)
            raise ValueError(message)
        if self.arrive is not None and self.follows:
            raise ValueError(
                tr("{keyword} has no fixed goal to arrive at; use `start`", keyword=self.keyword)
            )
        return self

    @classmethod
    def suits(cls, flight: Combatant) -> bool:
        """May a side give it to such a `flight` under the standard limits?

        By default an order on which the flight attacks needs a flight that is armed.
        """
        return cls.stance != "attack" or flight.armed[flight.card.size]

    # On the ground

    def void(self, me: FlightView, sky: SkyView) -> str:
        """Why the order is dropped without being flown; or nothing."""
        return ""

    def lapses(self) -> bool:
        """Will it become void with time alone?"""
        return False

    def holds(self, me: FlightView, sky: SkyView) -> str:
        """Why its own condition keeps the flight on the ground this turn; or nothing."""
        return ""

    def alert_zone(self) -> tuple[Hex, int] | None:
        """The centre and radius within which an enemy makes it take off."""
        return None

    def alarm_delay(self) -> int:
        """How many turns pass between an enemy's coming into that zone and the take-off."""
        return 0

    def pick_quarry(self, me: FlightView, sky: SkyView) -> FlightView | None:
        """The enemy flight that it takes off to hunt, if any."""
        return None

    def relieved_at_take_off(self, me: FlightView, sky: SkyView) -> int:
        """How many of another flight's patrols this one will then have relieved."""
        return me.relieved

    # In the air

    def goal(self, me: FlightView, sky: SkyView) -> Hex:
        """Where to fly at this instant. Only an order that follows or chases is asked."""
        return (self.flight_to_follow(me, sky) or me).hex

    def flight_to_follow(self, me: FlightView, sky: SkyView) -> FlightView | None:
        """The flight in the air to which it flies, if any. This is quicker than a `goal`.

        Within a turn, it is asked again only when a flight takes off or that one is down.
        """
        return None

    def is_prey(self, me: FlightView, enemy: FlightView, sky: SkyView) -> bool:
        """May it attack this `enemy`, if its stance is to attack?"""
        return True

    def effect(self, me: FlightView, sky: SkyView) -> Effect | None:
        """What the flight does in part 4 of this turn."""
        return None

    def failure(self, me: FlightView, sky: SkyView) -> str:
        """Why the order can no longer be carried out; or nothing."""
        return ""

    def completed_by_endurance(self, me: FlightView) -> bool:
        """Does it count as completed when the flight must turn for home?"""
        return False

    def completed_with(self, me: FlightView, friend: FlightView, sky: SkyView) -> bool:
        """Is it completed now that `friend` has completed its own order?"""
        return False

    def score(self, me: FlightView) -> float:
        """The points that its completion gives."""
        return self.points

    # Planning

    def destination(self, sky: SkyView) -> Hex | None:
        """The hex that it is bound for, where that is known before take-off."""
        return None

    def zone(self) -> tuple[Hex, int] | None:
        """The centre and radius of the zone that it covers."""
        return None

    def reveals(self, hex: Hex, board: Board) -> bool:
        """Will it reveal a hidden site on this hex?"""
        return False

    def serves(self, objective: str, hex: Hex, board: Board) -> bool:
        """Can it score an objective of that type on that hex?"""
        return False

    def charges(self) -> tuple[str, ...]:
        """The flights that it protects."""
        return ()

    def new_home(self) -> str:
        """The airfield at which it leaves the flight, if that is another."""
        return ""

    def turns_on_task(self) -> int:
        """How many turns it spends at its goal."""
        return 1

    def waits_for(self) -> list[tuple[str, ...]]:
        """Sets of flights. One of each set must have flown before this order can take off."""
        return [] if self.after is None else [(self.after.flight,)]

    def faults(
        self, card: Card, home: SiteView, sites: Mapping[str, SiteView], board: Board
    ) -> Iterator[tuple[str, str]]:
        """Keys that make no sense for a flight of this `card` and `home`, among these `sites`.

        Each comes with the reason.
        """
        return iter(())

    def cautions(self, me: FlightView, sky: SkyView, orders: "OrdersOf") -> Iterator[Caution]:
        """Warnings about it, given the `orders` that each flight may fly."""
        return iter(())

    @classmethod
    def proposals(cls, context: PlanningContext) -> Iterator[Keys]:
        """Orders of this kind for `plan` to try. It drops those that the flight cannot fly.

        By default each key that is needed, or is a keyword or flag, takes every value on offer.
        """
        shapes, choices = Record(cls).keys, {}
        for name, field in cls.model_fields.items():
            key = field.alias or name
            if field.is_required() or (name not in Order.model_fields and options_of(shapes[key])):
                values = context.values(shapes[key])
                choices[key] = [None if value == field.default else value for value in values]
        for picks in product(*choices.values()):
            yield dict(zip(choices, picks, strict=True))

    def adjustments(self, context: PlanningContext) -> Iterator[Keys]:
        """Small changes to this order for `plan` to try. None removes a key."""
        me, first, goal = context.me, context.turns.start, self.destination(context.sky)
        yield {"start": None, "arrive": None}
        for shift in (-2, -1, 1, 2, 4):
            timing = "start" if self.arrive is None else "arrive"
            if (turn := max(self.arrive or self.start, first) + shift) in context.turns:
                yield {timing: turn}
        yield {"repeat": None if self.repeat else True}
        if goal is not None and context.sky.board.connected(me.home.hex, goal):
            yield {"avoid": None if self.avoid else ["flak"]}
            yield from ({"via": [hex]} for hex in context.detours(goal))
        yield from ({"doctrine": {"stance": stance}} for stance in STANCES)
        if context.is_armed:
            yield from ({"doctrine": {"targets": targets}} for targets in PRIORITIES)
        yield from ({"doctrine": {"withdraw_at": left}} for left in range(me.strength))
        yield from ({"doctrine": {"withdraw_after": stages}} for stages in (1, 3))

    def terms(self) -> dict[str, Any]:
        """What the order is about, for logs and pictures. Only `hex` may hold a hex."""
        return {}

    @classmethod
    def describe(cls, terms: Mapping[str, Any]) -> str:
        """The order in words, from its terms with hexes and ids already spelled out."""
        return " ".join(map(str, [cls.keyword, *terms.values()]))

    @staticmethod
    def drawn_zone(terms: Mapping[str, Any]) -> tuple[Place, int] | None:
        """The centre and radius to draw on a map, from the terms in an event."""
        return None

    def way_out(self, me: FlightView, sky: SkyView, start: Hex, via: Sequence[Hex]) -> list[Hex]:
        """The steps from `start` by way of `via` to where its task begins."""
        destination = self.destination(sky)
        if destination is None:
            return sky.route(me.side, start, via, bool(self.avoid))
        _, radius = self.zone() or (destination, 0)
        return sky.route(me.side, start, (*via, destination), bool(self.avoid), radius)

    def turns_out(self, me: FlightView, sky: SkyView, turn: int | None = None) -> int:
        """In which turn the flight can begin its task, counting `turn`, or this one, as 1."""
        start, via = (me.hex, me.waypoints) if me.in_air else (me.home.hex, self.via)
        return sky.turns_to_fly(me, start, self.way_out(me, sky, start, via), turn or sky.turn)

    def earliest(self, me: FlightView, sky: SkyView) -> int:
        """The turn before which the flight does not take off."""
        if self.arrive is None:
            return self.start
        # The last turn that is in time. Its cruise, and so its time in the air, can vary by turn.
        route, turn = self.way_out(me, sky, me.home.hex, self.via), self.arrive
        while turn + sky.turns_to_fly(me, me.home.hex, route, max(1, turn)) - 1 > self.arrive:
            turn -= 1
        return turn


OrdersOf = Mapping[str, Sequence[Order]]  # every order that each flight may fly


class HexOrder(Order):
    """An order that is bound for a `hex`. Its methods are those of `Order`."""

    hex: fields.OpenHex

    def destination(self, sky: SkyView) -> Hex:
        return self.hex

    def terms(self) -> dict[str, Any]:
        return {"hex": self.hex}
