"""Keeps the events of a phase. A batch plays without one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from airsim.engine.phase.pieces import Flight
from airsim.rules import events
from airsim.rules.board import Board, Hex
from airsim.rules.combat.fight import Combatant
from airsim.rules.combat.pool import LEVEL, SHAKEN_OFF, SHOT
from airsim.rules.dice.base import is_kill
from airsim.rules.dice.seeded import DiceRoll
from airsim.scenario.plans import Mission

_PASS_RESULTS = {SHOT: "shot", LEVEL: "level", SHAKEN_OFF: "shaken_off"}


class Journal:
    """It is also the combat rules' witness, and the listener of the dice."""

    def __init__(self, board: Board, flights: Mapping[str, Flight], turn: int) -> None:
        self.events: list[events.Event] = []
        self.flights = flights
        self.turn = turn
        self.context: dict[str, Any] = {}
        self._board = board
        self._hits = 0
        self._held: dict[str, str] = {}
        self._credits: dict[str, dict[str, list[str]]] = {}
        self._trails: dict[str, tuple[list[Hex], list[float]]] = {}

    def copy(self, flights: Mapping[str, Flight]) -> "Journal":
        """Between two turns, when no move or burst of fire is half told."""
        other = Journal(self._board, flights, self.turn)
        other.events = list(self.events)
        other._held, other._credits = dict(self._held), dict(self._credits)
        return other

    def add(self, event: NamedTuple) -> None:
        self.events.append(events.record(self.turn, self.context, event))

    def place(self, hex: Hex) -> events.Place:
        return list(self._board.positions[hex])

    def order_fields(self, flight: Flight, mission: Mission) -> tuple[str, int, int, str, Any]:
        terms = mission.order.terms()
        if "hex" in terms:
            terms["hex"] = self.place(terms["hex"])
        return (
            flight.id,
            flight.orders_used + mission.number,
            mission.leg,
            mission.order.keyword,
            terms,
        )

    def held(self, flight: Flight, reason: str) -> None:
        """Only a new reason is an event."""
        if reason not in ("", "turnaround", self._held.get(flight.id)):
            self.add(events.Waiting(flight.id, reason))
        self._held[flight.id] = reason

    def took_off(self, flight: Flight, *, resumed: bool = False) -> None:
        self._held.pop(flight.id, None)
        place, last_turn = self.place(flight.hex), flight.last_turn_aloft(flight.took_off)
        self.add(
            events.TakeOff(flight.id, flight.home.id, place, flight.strength, last_turn, resumed)
        )

    def order_begun(self, flight: Flight) -> None:
        quarry = None if flight.quarry is None else flight.quarry.id
        self.add(events.OrderBegun(*self.order_fields(flight, flight.mission), quarry))

    def joined(self, fight: int, flight: Flight) -> None:
        self.flush(flight)
        self.add(events.FightJoined(fight, flight.id, self.place(flight.hex), flight.strength))

    def stepped(self, flight: Flight, to: Hex, instant: float) -> None:
        path, times = self._trails.setdefault(flight.id, ([flight.hex], []))
        path.append(to)
        times.append(round(instant, 6))

    def flush(self, *flights: Flight) -> None:
        """Write down the steps so far of these flights, or of all, as one move each."""
        for id in [flight.id for flight in flights] or self._by_arrival():
            if id in self._trails:
                path, times = self._trails.pop(id)
                self.add(events.Move(id, [self.place(hex) for hex in path], times))
                self.events[-1]["at"] = times[-1]

    def _by_arrival(self) -> list[str]:
        return sorted(self._trails, key=lambda id: (self._trails[id][1][-1], id))

    def lost(self, flight: Flight, cause: str, lost: int, left: int) -> None:
        points = lost * flight.plan.card.points
        self.add(events.Loss(flight.id, self.place(flight.hex), cause, lost, left, points))

    def rolled(self, roll: DiceRoll) -> None:
        if roll.kind in ("fire", "gunners", "flak"):
            self._hits += roll.result
        elif roll.kind == "shot" and is_kill(roll.result, roll.need or 0):
            self._hits += 1
        self.add(events.Roll(**{name: getattr(roll, name) for name in events.Roll._fields}))

    def modified(self, flight: Combatant) -> None:
        if flight.credits != self._credits.get(flight.id, {}):
            self._credits[flight.id] = flight.credits
            self.add(
                events.Modified(flight.id, {key: [*names] for key, names in flight.credits.items()})
            )

    def ranked(self, flights: list[str]) -> None:
        self.add(events.Initiative(flights))

    def commanded(self, flight: str, command: str) -> None:
        self.add(events.Command(flight, command))

    def targeted(self, flight: str, target: str | None, why: str) -> None:
        self.add(events.Target(flight, target, why))

    def pursued(
        self,
        flight: str,
        pursuers: list[str],
        caught: list[str],
        escaped: bool,
        bonus_against: str | None,
    ) -> None:
        self.add(events.Pursuit(flight, pursuers, caught, escaped, bonus_against))

    def passed(self, attacker: str, target: str, result: int, reused: int | None) -> None:
        self.add(events.Pass(attacker, target, _PASS_RESULTS[result], reused))

    def damaged(self, flight: str, protection: int | None, lost: int, left: int) -> None:
        self.add(events.Damage(flight, self._hits, protection, lost))
        self._hits = 0
        if lost:
            self.lost(
                self.flights[flight], "fight" if "fight" in self.context else "flak", lost, left
            )

    def tested(self, flight: str, passed: bool) -> None:
        self.add(events.Fortitude(flight, passed))

    def held_fire(self, flight: str, why: str) -> None:
        self.add(events.HeldFire(flight, why))

    def spent(self, rounds_left: dict[str, int]) -> None:
        self.add(events.Ammunition(rounds_left))

    def tried_to_withdraw(self, flight: str, values: dict[str, int], escaped: bool) -> None:
        self.add(events.Withdrawal(flight, values, escaped))

    def attacks(self, side: str, why: str, values: dict[str, int]) -> None:
        self.add(events.Attacker(side, why, values))

    def left(self, flight: str, fate: str, why: str) -> None:
        if fate == "recalled" and self.flights[flight].left_because == "destroyed":
            fate = why = "destroyed"  # The organiser has taken all its aircraft.
        self.add(events.FightLeft(flight, fate, why))
