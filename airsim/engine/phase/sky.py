"""The state of one air phase, and the questions that are asked of it."""

from collections.abc import Sequence
from typing import Final, Protocol

from airsim.engine.phase.clock import Clock
from airsim.engine.phase.journal import Journal
from airsim.engine.phase.pieces import Flight, OpenFight, Site, insert_by_rank
from airsim.orders.view import FlightView
from airsim.rules import events
from airsim.rules.board import Hazards, Hex
from airsim.rules.combat.fight import Combatant, Players
from airsim.rules.dice.seeded import DiceRoll, SeededDice
from airsim.rules.modifiers import Modifier
from airsim.scenario.model import Scenario, Zone
from airsim.scenario.plans import FlightPlan
from airsim.scenario.unknown_enemies import unlocated_site

# With more flights than this, it pays to keep them indexed by hex.
_CROWD: Final = 32
_WAVES: Final = 3  # of take-offs

OrderReport = tuple[str, int, int, str, str, int]  # flight, order, leg, result, reason, turn
LossReport = tuple[str, Hex, str, int]  # flight, hex, cause, aircraft


class Tabletop(Players, Protocol):
    """The people round the table, or a file of what they rolled and chose."""

    def begin_stage(self, sky: "Sky", stage: int) -> None: ...
    def roll(self, roll: DiceRoll) -> int | None: ...


class _SitesAndStandIns(dict[str, Site]):
    """Also answers for a site that is known by id alone, and for the airfield of a stranger."""

    def __init__(self, sites: dict[str, Site], anywhere: Hex) -> None:
        super().__init__()
        self.update(sites)
        self._anywhere = anywhere

    def __missing__(self, id: str) -> Site:
        return Site(unlocated_site(id, self._anywhere))


class Sky:
    def __init__(
        self,
        scenario: Scenario,
        plans: list[FlightPlan],
        dice: SeededDice,
        missed_weather: list[int],
    ) -> None:
        self.scenario = scenario
        self.board = scenario.board
        self.options = scenario.options
        self.dice = dice
        self.journal: Journal | None = None
        self.tabletop: Tabletop | None = None
        self.rehearsal = False  # nobody fires, and no bomb falls
        self.turn = scenario.first_turn
        self.clock = Clock()

        self.sites: dict[str, Site] = {id: Site(plan) for id, plan in scenario.sites.items()}
        if scenario.sightings or scenario.view is not None:
            self.sites = _SitesAndStandIns(self.sites, next(iter(self.board.positions)))
        self.flak = [site for site in self.sites.values() if site.kind == "flak"]
        self.flak_covering = scenario.flak_covering
        self.hidden_sites = scenario.hidden_sites  # those that a recon may have to reveal
        rules, self.missed_weather = scenario.house_rules, missed_weather
        self.modifiers = rules.in_force(missed_weather) if missed_weather else rules.modifiers
        self.has_searches = rules.has_searches
        self.roster = [Flight(plan, n, self.sites[plan.airfield]) for n, plan in enumerate(plans)]
        self.flights = {flight.id: flight for flight in self.roster}
        self.airborne: list[Flight] = []  # in id order
        self.asking: list[list[Flight]] = [[] for _ in range(_WAVES)]  # for clearance, by wave
        self.take_offs: dict[str, int] = {}  # in this turn, by airfield
        self.last_exit = 0  # the last turn in which anybody left the air
        self.escorts: list[Flight] = []
        self.turning_about: list[Flight] = []  # in the air, with new orders to judge in this turn
        self.fights: list[OpenFight] = []  # those still going on, oldest first
        self.crowded = len(plans) > _CROWD
        self._by_hex: dict[Hex, list[Flight]] = {}

        self.score: dict[str, float] = dict.fromkeys(scenario.sides, 0.0)
        self.score.update(scenario.handicap_due)
        self.fights_opened = 0
        self.stages = 0
        self.covered: dict[Zone, int] = {}
        self.progress: dict[str, int] = {}  # toward each objective
        self.earned: dict[str, float] = {}  # for each objective
        self.order_reports: list[OrderReport] = []
        self.loss_reports: list[LossReport] = []
        self.every_fight: list[OpenFight] = []

    def copy(self, scenario: Scenario | None = None) -> "Sky":
        """Between two turns. The copy's `scenario` may have more sites and more weather."""
        plans = [flight.plan for flight in self.roster]
        other = Sky(scenario or self.scenario, plans, self.dice.copy(), self.missed_weather)
        other.turn, other.rehearsal, other.last_exit = self.turn, self.rehearsal, self.last_exit
        for id, site in self.sites.items():
            other.sites[id].take_state_of(site)
        other.flak_covering, other.hidden_sites = self.flak_covering, self.hidden_sites
        flights = other.roster
        for flight in self.roster:
            flights[flight.rank].take_state_of(flight, flights, other.sites[flight.home.id])
        for flight in self.airborne:
            other.enter_air(flights[flight.rank])
        other.escorts = [flights[flight.rank] for flight in self.escorts]
        other.fights = [fight.copy(flights) for fight in self.fights]
        still_open = {fight.number: fight for fight in other.fights}
        other.every_fight = [still_open.get(fight.number, fight) for fight in self.every_fight]
        other.fights_opened, other.stages = self.fights_opened, self.stages
        other.score, other.covered = dict(self.score), dict(self.covered)
        other.progress, other.earned = dict(self.progress), dict(self.earned)
        other.order_reports, other.loss_reports = list(self.order_reports), list(self.loss_reports)
        other.journal = None if self.journal is None else self.journal.copy(other.flights)
        return other

    def enter_air(self, flight: Flight) -> None:
        flight.away = flight.in_air = True
        insert_by_rank(self.airborne, flight)
        if self.crowded:
            self._by_hex.setdefault(flight.hex, []).append(flight)

    def leave_air(self, flight: Flight, reason: str) -> None:
        """From now on nobody else sees it, though it lands only at the end of the turn."""
        flight.in_air = False
        flight.left_because = reason
        self.airborne.remove(flight)
        if self.crowded:
            self._unlist(flight)
        self.last_exit = self.turn

    def put(self, flight: Flight, hex: Hex) -> None:
        if self.crowded:
            self._unlist(flight)
            self._by_hex.setdefault(hex, []).append(flight)
        flight.hex = hex

    def _unlist(self, flight: Flight) -> None:
        there = self._by_hex[flight.hex]
        if len(there) == 1:
            del self._by_hex[flight.hex]
        else:
            there.remove(flight)

    def perhaps_within(self, centre: Hex, radius: int) -> list[Flight]:
        """In no particular order, the flights in the air within a radius, and perhaps others."""
        if not self.crowded or 3 * radius * (radius + 1) >= len(self.airborne):
            return self.airborne
        found: list[Flight] = []
        by_hex = self._by_hex
        for offset in self.board.disc(radius):
            if centre + offset in by_hex:
                found += by_hex[centre + offset]
        return found

    def nearest_enemy(self, side: str, centre: Hex, radius: int, to: Hex) -> Flight | None:
        """Of the enemies found within `radius` of `centre`: the nearest to `to`, then by id."""
        lengths, nearest = self.board.lengths, None
        for other in self.perhaps_within(centre, radius):
            if other.side != side and lengths[other.hex - centre] <= radius and not other.unfound:
                nearest = other if nearest is None else self.nearer(nearest, other, to)
        return nearest

    def nearer(self, one: Flight, other: Flight, to: Hex) -> Flight:
        lead = self.board.lengths[other.hex - to] - self.board.lengths[one.hex - to]
        return one if lead > 0 or (lead == 0 and one.rank < other.rank) else other

    def within_reach(self, flight: FlightView, hex: Hex) -> tuple[Modifier, ...]:
        """The modifiers that suit a flight and a hex, whatever the turn or the fight."""
        traits, terrain = (
            flight.combatant.traits(flight.order_type()),
            self.scenario.ground.get(hex, ()),
        )
        return tuple(
            [one for one in self.modifiers if one.reaches(hex, terrain) and one.suits(traits)]
        )

    def holding(self, flight: FlightView, hex: Hex, turn: int) -> tuple[Modifier, ...]:
        """The modifiers that hold for a flight outside a fight."""
        return tuple(
            [one for one in self.within_reach(flight, hex) if one.holds_outside_fights(turn)]
        )

    def as_it_is(self, flight: Flight) -> Combatant:
        """A flight outside a fight, for a rule that is about to read its values."""
        if not self.modifiers:
            return flight.combatant
        now = flight.combatant.under(self.holding(flight, flight.hex, self.turn))
        if self.journal is not None:
            self.journal.modified(now)
        return now

    def cruise(self, flight: FlightView, hex: Hex, turn: int) -> int:
        """How far it would fly in a turn that it began on that hex."""
        return flight.combatant.under(
            self.holding(flight, hex, turn) if self.modifiers else ()
        ).card.cruise

    def turns_to_fly(self, flight: FlightView, start: Hex, route: Sequence[Hex], turn: int) -> int:
        """At least 1, setting out in that turn."""
        if not self.modifiers:
            return max(1, -(-len(route) // flight.combatant.card.cruise))
        flown, turns = self.cruise(flight, start, turn), 1
        while flown < len(route):
            flown += self.cruise(flight, route[flown - 1], turn + turns)
            turns += 1
        return turns

    def nearest_working_airfield(self, side: str, hex: Hex) -> Site | None:
        """Of two that are as near, the first by id."""
        fields = [
            (self.board.distance(site.hex, hex), site.id)
            for site in self.sites.values()
            if site.kind == "airfield" and site.strength and site.plan.side == side
        ]
        return self.sites[min(fields)[1]] if fields else None

    def move_site(self, site: Site, hex: Hex) -> None:
        site.hex = hex
        if site.kind == "flak":
            self.flak_covering = self.scenario.flak_covering_from(
                [(one.plan, one.hex) for one in self.flak]
            )

    def may_show_itself(self, site: str) -> bool:
        """Can a hidden site come to be known though no recon reaches the hex where it begins?"""
        plan = self.sites[site].plan
        return bool(plan.route) or (plan.kind == "flak" and self.scenario.rules.flak_reveals)

    def reveal(self, site: Site, flight: Flight) -> None:
        site.known = True
        if self.journal is not None:
            self.journal.add(events.Revealed(flight.id, site.id))

    def known_flak(self, side: str) -> Hazards:
        """What a side's flights steer round: each hex under fire costs a hex more for each die."""
        return tuple(
            [
                (site.hex, site.plan.range, site.plan.firepower)
                for site in self.flak
                if site.plan.side != side and site.known and site.strength
            ]
        )

    def why_void(self, flight: Flight) -> str:
        void = flight.conduct.void
        return "" if void is None else _as_reason(void(flight, self))

    def why_order_holds(self, flight: Flight) -> str:
        holds = flight.conduct.holds
        return "" if holds is None else _as_reason(holds(flight, self))

    def why_order_fails(self, flight: Flight) -> str:
        failure = flight.conduct.failure
        return "" if failure is None else _as_reason(failure(flight, self))

    def steer(self, flight: Flight) -> None:
        goal = flight.waypoints[0] if flight.waypoints else flight.goal
        board = self.board
        flight.way = (
            board.toward(goal, flight.hazards) if flight.hazards else board.direct_ways[goal]
        )

    def route(
        self, side: str, start: Hex, goals: Sequence[Hex], avoid: object, within: int = 0
    ) -> list[Hex]:
        hazards = self.known_flak(side) if avoid else ()
        return (
            self.board.route(start, goals[-1], hazards, tuple(goals[:-1]), within) if goals else []
        )

    def open_fight(self, hex: Hex, number: int = 0) -> OpenFight:
        fight = OpenFight(number or self.fights_opened + 1, hex)
        self.fights_opened = max(self.fights_opened, fight.number)
        self.fights.append(fight)
        self.every_fight.append(fight)
        return fight

    def close_fight(self, fight: OpenFight) -> None:
        self.fights.remove(fight)
        if self.journal is not None:
            self.journal.add(events.FightEnded(fight.number, fight.stages))

    def score_against(self, side: str, points: float) -> None:
        for other in self.score:
            if other != side:
                self.score[other] += points

    def lose(self, flight: Flight, aircraft: int, cause: str) -> None:
        flight.strength -= aircraft
        flight.lost += aircraft
        self.score_against(flight.side, aircraft * flight.plan.card.points)
        self.loss_reports.append((flight.id, flight.hex, cause, aircraft))


def _as_reason(answer: object) -> str:
    """A user's order may answer with anything that Python takes for yes or no."""
    return str(answer) if answer else ""
