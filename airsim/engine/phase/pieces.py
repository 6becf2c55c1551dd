"""The pieces on the board. Their state is plain data, so that a phase can be saved."""

from typing import Final

from airsim.orders.base import Order
from airsim.orders.conduct import Conduct
from airsim.rules.board import Hazards, Hex
from airsim.rules.combat.fight import UNRESOLVED, Combatant
from airsim.scenario.plans import FlightPlan, Mission, SitePlan

COMPLETED: Final = "completed"
FAILED: Final = "failed"
NOT_FLOWN: Final = "not_flown"
UNFINISHED: Final = "unfinished"
RECALLED: Final = "recalled"
_NOWHERE: Final[dict[Hex, Hex]] = {}


class Site:
    """A site or an airfield."""

    def __init__(self, plan: SitePlan) -> None:
        self.plan = plan
        self.id = plan.id
        self.kind = plan.kind
        self.hex = plan.hex
        self.strength = plan.strength - plan.damage
        self.known = plan.known  # to the enemy
        self.hidden = plan.hidden  # Even if it is known now, it was or can be hidden.
        self.last_known = plan.last_known  # where the enemy saw it before it was hidden again
        self.waypoints = plan.route[plan.waypoints_passed :]
        self.has_moved = False
        self.scored = plan.scored

    def take_state_of(self, other: "Site") -> None:
        self.hex, self.strength, self.known = other.hex, other.strength, other.known
        self.waypoints, self.has_moved = other.waypoints, other.has_moved
        self.hidden, self.last_known, self.scored = other.hidden, other.last_known, other.scored

    def waypoints_passed(self) -> int:
        return len(self.plan.route) - len(self.waypoints)


class Flight:
    # Without slots, CPython reads the attributes of so large an object slowly.
    __slots__ = (
        "alarm", "alarm_for", "avoids_flak", "awaits", "away", "broken", "chasing", "combatant",
        "completed", "conduct", "cruise", "delivered", "done", "done_earlier", "dropped_unseen",
        "endurance", "evades", "failed", "failure", "fight", "flies", "flies_again", "fought_in",
        "goal", "hazards", "held_by", "hex", "home", "homebound", "id", "in_air", "later", "leader",
        "left_because", "loads", "lost", "lost_on_ground", "mission", "next_number", "order",
        "orders_after_fight", "orders_sent", "orders_used", "patrols", "plan", "present",
        "progress", "quarry", "quarry_got_away", "rank", "ready", "recalled", "reinforced",
        "relieved", "repeats", "result", "rounds", "side", "sortie", "sorties", "strength",
        "took_off", "unfound", "was_reordered", "watches", "way", "waypoints",
    )  # fmt: skip

    def __init__(self, plan: FlightPlan, rank: int, home: Site) -> None:
        self.plan = plan
        self.id = plan.id
        self.rank = rank  # its place in id order
        self.side = plan.side
        self.cruise = plan.card.cruise
        self.endurance = plan.card.endurance
        self.strength = plan.strength
        self.home = home
        self.hex = home.hex
        self.present = True
        self.flies = not plan.grounded
        self.ready = 0
        self.awaits = ""  # what its process waits for before it asks for clearance
        self.held_by = ""  # why it last stayed on the ground

        # The order that it is flying, or else its next one
        mission = plan.missions[0] if plan.missions else plan.idle
        self.mission: Mission = mission
        self.order: Order = mission.order
        self.conduct: Conduct = mission.conduct
        self.combatant: Combatant = mission.combatant
        self.waypoints: tuple[Hex, ...] = ()
        self.progress = 0
        self.result = ""
        self.failure = ""  # why it has just turned out that the order cannot go on
        self.quarry: Flight | None = None
        self.quarry_got_away = False
        self.alarm = 0  # the turn in which an enemy came near, if its order then has a delay
        self.alarm_for = ""  # that enemy

        # Its list of orders. Each entry is a sortie, given by the first order of its chain.
        self.sortie: Mission = mission  # the one that `mission` belongs to
        self.flies_again = mission.conduct.repeats
        self.later: tuple[Mission, ...] = plan.missions[1:]
        self.next_number = len(plan.missions)  # for an order that is given in play
        self.was_reordered = False
        self.orders_sent: tuple[Mission, ...] | None = None  # for the coming turn
        self.orders_after_fight: tuple[Mission, ...] | None = None
        # Intercepts that were dropped since its last take-off. Its side still counts on them.
        self.dropped_unseen: tuple[Mission, ...] = ()

        # This sortie
        self.loads = 0  # of bombs or troops, dropped
        self.away = False  # from take-off to landing, even after it has withdrawn
        self.in_air = False
        self.left_because = ""
        self.took_off = 0
        self.homebound = False
        self.avoids_flak = False
        self.unfound = False  # by its enemy, in this turn
        self.broken = False
        self.rounds = 0
        self.fight: OpenFight | None = None
        self.fought_in = 0  # the last turn in which it was in a fight
        self.evades: tuple[str, ...] = ()  # those that it slipped from in that turn

        # This turn's movement
        self.goal = home.hex
        self.chasing = False
        self.leader: Flight | None = None  # the one that it follows
        self.hazards: Hazards = ()
        self.way: dict[Hex, Hex] = _NOWHERE
        self.watches: list[Flight] = []  # those whose nearness can matter

        # The game so far
        self.lost = 0
        self.lost_on_ground = 0
        self.sorties = 0
        self.completed = 0
        self.failed = 0
        self.recalled = 0
        self.done: tuple[Mission, ...] = ()  # the orders that it has completed
        self.done_earlier = 0  # how many of those were before this sortie
        self.reinforced = 0  # aircraft that the organiser has added, or taken away
        self.delivered = 0
        self.patrols = 0
        self.relieved = 0
        self.orders_used = 0  # before this scenario's list of them begins
        self.repeats = 0  # sorties that it has ended on the repeating order that it now has

    def take_state_of(self, other: "Flight", roster: list["Flight"], home: Site) -> None:
        """`other` is the same flight in another sky. `roster` and `home` are of this one's.

        Each attribute is spelled out, since a loop over their names is many times slower.
        """
        self.plan, self.endurance, self.strength = other.plan, other.endurance, other.strength
        self.hex, self.present, self.flies = other.hex, other.present, other.flies
        self.ready, self.awaits, self.held_by = other.ready, other.awaits, other.held_by
        self.mission, self.order, self.conduct = other.mission, other.order, other.conduct
        self.combatant, self.waypoints = other.combatant, other.waypoints
        self.progress, self.result, self.failure = other.progress, other.result, other.failure
        self.quarry_got_away, self.alarm = other.quarry_got_away, other.alarm
        self.alarm_for = other.alarm_for
        self.sortie, self.flies_again, self.later = other.sortie, other.flies_again, other.later
        self.next_number, self.was_reordered = other.next_number, other.was_reordered
        self.orders_sent, self.orders_after_fight = other.orders_sent, other.orders_after_fight
        self.dropped_unseen = other.dropped_unseen
        self.loads, self.away, self.in_air = other.loads, other.away, other.in_air
        self.left_because, self.took_off = other.left_because, other.took_off
        self.homebound, self.avoids_flak = other.homebound, other.avoids_flak
        self.unfound, self.broken, self.rounds = other.unfound, other.broken, other.rounds
        self.fought_in, self.evades = other.fought_in, other.evades
        self.cruise, self.goal, self.chasing = other.cruise, other.goal, other.chasing
        self.hazards, self.way = other.hazards, other.way
        self.lost, self.lost_on_ground = other.lost, other.lost_on_ground
        self.sorties, self.completed, self.failed = other.sorties, other.completed, other.failed
        self.recalled, self.done, self.done_earlier = other.recalled, other.done, other.done_earlier
        self.reinforced, self.delivered = other.reinforced, other.delivered
        self.patrols, self.relieved = other.patrols, other.relieved
        self.orders_used, self.repeats = other.orders_used, other.repeats
        self.home = home
        self.quarry = None if other.quarry is None else roster[other.quarry.rank]

    def take_up(self, mission: Mission) -> None:
        self.mission = mission
        self.order = mission.order
        self.conduct = mission.conduct
        self.combatant = mission.combatant

    def take_up_sortie(self, sortie: Mission) -> None:
        self.sortie, self.flies_again = sortie, sortie.conduct.repeats
        self.take_up(sortie)

    def move_to_next_sortie(self) -> None:
        sortie = self.sortie
        if not self.flies_again:
            sortie = self.later[0] if self.later else self.plan.idle
            self.later = self.later[1:]
        self.repeats = self.repeats + 1 if sortie.number == self.sortie.number else 0
        self.alarm_for = ""
        self.take_up_sortie(sortie)

    def order_type(self) -> str:
        return self.order.keyword

    def has_order(self) -> bool:
        return self.mission.number >= 0

    def stands_by(self) -> bool:
        """Is it on the ground, with an order that it may yet fly?"""
        return not self.away and self.mission.number >= 0 and self.flies and self.strength > 0

    def hunts(self) -> bool:
        """Is it armed, minded to attack, and past its waypoints?"""
        combatant = self.combatant
        return (
            combatant.attacks
            and combatant.armed[self.strength]
            and not (self.waypoints or self.homebound)
        )

    def last_turn_aloft(self, took_off: int) -> int:
        return took_off + self.endurance - 1

    def why_grounded(self) -> str:
        """What keeps it on the ground for good; or nothing."""
        if not self.flies:
            return "grounded" if self.present else "absent"
        if not self.strength:
            return "destroyed"
        if not self.home.strength:
            return "airfield_destroyed"
        return "withdraw_at" if self.strength <= self.combatant.withdraw_at else ""

    def out_of_action(self) -> bool:
        return not self.in_air and bool(self.why_grounded())

    def pass_waypoints(self) -> None:
        while self.waypoints and self.waypoints[0] == self.hex:
            self.waypoints = self.waypoints[1:]


class Seat:
    """What a flight has in one fight, and leaves behind there."""

    def __init__(self, flight: Flight) -> None:
        self.flight = flight
        self.target = ""
        self.stages = 0
        self.command = ""
        self.cornered = False
        self.mission = flight.mission
        self.came_with = self.left_with = flight.strength
        self.fate = UNRESOLVED

    def copy(self, flight: Flight) -> "Seat":
        other = Seat(flight)
        other.target, other.stages, other.command = self.target, self.stages, self.command
        other.cornered, other.mission, other.fate = self.cornered, self.mission, self.fate
        other.came_with, other.left_with = self.came_with, self.left_with
        return other


class OpenFight:
    """A fight on the map, between turns."""

    def __init__(self, number: int, hex: Hex) -> None:
        self.number = number
        self.hex = hex
        self.seats: list[Seat] = []  # in initiative order once it is open
        self.opened = False
        self.attacking = ""
        self.opener = ""
        self.stages = 0
        self.slipped: list[str] = []
        self.everybody: list[Seat] = []
        self.has_process = False

    def copy(self, roster: list[Flight]) -> "OpenFight":
        """With the flights of another sky, which it seats."""
        other = OpenFight(self.number, self.hex)
        other.opened, other.attacking, other.opener = self.opened, self.attacking, self.opener
        other.stages, other.slipped = self.stages, list(self.slipped)
        other.everybody = [seat.copy(roster[seat.flight.rank]) for seat in self.everybody]
        other.seats = [other.everybody[self.everybody.index(seat)] for seat in self.seats]
        for seat in other.seats:
            seat.flight.fight = other
        return other

    def has_last_turn_aloft(self, turn: int) -> bool:
        """Does the endurance of any of its flights end with this turn?"""
        return any([s.flight.last_turn_aloft(s.flight.took_off) == turn for s in self.seats])

    def seat(self, flight: Flight) -> Seat:
        seat = Seat(flight)
        self.seats.append(seat)
        self.everybody.append(seat)
        self.opened = False
        flight.fight, flight.unfound = self, False
        return seat


def by_rank(flight: Flight) -> int:
    return flight.rank


def insert_by_rank(flights: list[Flight], flight: Flight) -> None:
    """Into a list that is in id order, unless it is there already."""
    rank = flight.rank
    if not flights or flights[-1].rank < rank:
        flights.append(flight)
        return
    place = len(flights)
    while place and flights[place - 1].rank > rank:
        place -= 1
    if not place or flights[place - 1] is not flight:
        flights.insert(place, flight)
