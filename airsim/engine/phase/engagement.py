"""Part 3 of a turn: hand a fight to the combat rules, and carry the result back to the map."""

from typing import Final

from airsim.engine.phase import missions
from airsim.engine.phase.pieces import Flight, OpenFight, Seat
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.rules.combat.fight import (
    DESTROYED,
    HELD,
    NOBODY,
    SLIPPED,
    WITHDREW,
    Fight,
    Setting,
    State,
    put,
)
from airsim.rules.combat.leaving import remove, why_left
from airsim.rules.modifiers import Modifier

_RECALLED: Final = "recalled"


class Engagement:
    """An open fight in the terms of the combat rules, for one turn's stages or for a recall."""

    def __init__(self, sky: Sky, on_map: OpenFight) -> None:
        self.stages = 0
        self._sky = sky
        self._on_map = on_map
        self._seats = seats = sorted(on_map.seats, key=_seat_rank)
        place = {seat.flight.id: me for me, seat in enumerate(seats)}
        flights = [seat.flight for seat in seats]
        combatants = [flight.combatant for flight in flights]
        quarries = [
            NOBODY if flight.quarry is None else place.get(flight.quarry.id, NOBODY)
            for flight in flights
        ]
        ranked = on_map.seats if "initiative" in sky.options.rule_set.keys else seats
        self._state = State(
            tuple([place[seat.flight.id] for seat in ranked]),
            tuple([flight.strength for flight in flights]),
            tuple([flight.broken for flight in flights]),
            tuple([place.get(seat.target, NOBODY) for seat in seats]),
            tuple([seat.stages for seat in seats]),
            tuple([flight.rounds for flight in flights]),
            tuple([seat.command for seat in seats]),
            ("",) * len(seats),
            on_map.attacking,
            tuple([me for me, seat in enumerate(seats) if seat.cornered]),
        )
        setting: Setting | None = None
        if sky.modifiers:
            setting = Setting(
                combatants, [self._modifiers_of(seat.flight) for seat in seats], sky.turn
            )
        self._fight = Fight(combatants, quarries, sky.options, sky.journal, sky.tabletop, setting)

    def _modifiers_of(self, flight: Flight) -> tuple[Modifier, ...]:
        opened = flight.id == self._on_map.opener
        own = self._sky.within_reach(flight, flight.hex)
        return tuple([one for one in own if one.opened is None or one.opened == opened])

    def play_turn(self) -> None:
        while self._state.present and self.stages < self._sky.options.stages_per_turn:
            self._play_stage()
        self._end()

    def _play_stage(self) -> None:
        sky, on_map, rule_set = self._sky, self._on_map, self._sky.options.rule_set
        self.stages += 1
        if sky.journal is not None:
            sky.journal.context = {"fight": on_map.number, "stage": self.stages}
            sky.journal.add(events.Stage(on_map.stages + self.stages))
        if sky.tabletop is not None:
            sky.tabletop.begin_stage(sky, self.stages)
        if not on_map.opened:
            on_map.opened = True
            rule_set.opening(self._fight.at(self._state), self._state, sky.dice)
        rule_set.play_stage(self._fight, self._state, sky.dice)

    def recall(self) -> None:
        """Take out together the flights whose endurance has just ended."""
        if self._sky.journal is not None:
            self._sky.journal.context = {"fight": self._on_map.number}
        leavers = [me for me, seat in enumerate(self._seats) if not seat.flight.in_air]
        for me in leavers:
            self._state.fate = put(self._state.fate, me, _RECALLED)
        remove(self._fight, self._state, leavers)
        self._end()

    def _end(self) -> None:
        self._carry_back()
        if not self._on_map.seats:
            self._sky.close_fight(self._on_map)
        self._release_leavers()

    def _carry_back(self) -> None:
        sky, on_map, state = self._sky, self._on_map, self._state
        if sky.journal is not None:
            sky.journal.context = {}
        on_map.stages += self.stages
        sky.stages += self.stages
        on_map.attacking = state.attacking
        on_map.seats = [self._seats[me] for me in state.present]
        for me, seat in enumerate(self._seats):
            flight, target = seat.flight, state.target[me]
            seat.stages += self.stages
            seat.target = "" if target == NOBODY else self._fight.ids[target]
            seat.command, seat.cornered = state.command[me], me in state.cornered
            flight.fought_in, flight.evades = sky.turn, ()
            flight.broken, flight.rounds = state.broken[me], state.rounds[me]
            if state.strength[me] < flight.strength:
                sky.lose(flight, flight.strength - state.strength[me], "fight")
                seat.left_with = flight.strength

    def _release_leavers(self) -> None:
        seats, fates = self._seats, self._state.fate
        there = [seat.flight for seat in seats]
        for group in self._state.departures:
            for me in group:
                self._release(me, there)
            for me in group:
                _settle_hunts(self._sky, seats[me].flight, fates[me], there)
            there = [flight for flight in there if flight.fight is not None]

    def _release(self, me: int, there: list[Flight]) -> None:
        seat, fate = self._seats[me], self._state.fate[me]
        flight = seat.flight
        seat.fate = WITHDREW if fate == _RECALLED else fate
        flight.fight = None
        if fate in (DESTROYED, WITHDREW):
            self._sky.leave_air(flight, why_left(self._fight, self._state, me))
        elif fate == SLIPPED:
            self._on_map.slipped.append(flight.id)
            flight.evades = tuple([other.id for other in there if other.side != flight.side])


def _seat_rank(seat: Seat) -> int:
    return seat.flight.rank


def _settle_hunts(sky: Sky, quarry: Flight, fate: str, there: list[Flight]) -> None:
    """`there` holds those that were in the fight with it, and those that left in the same step."""
    if fate in (HELD, _RECALLED):
        return
    for hunter in there:
        if hunter.quarry is quarry and not hunter.result:
            hunter.quarry_got_away = fate != DESTROYED
            if fate == SLIPPED:
                missions.fail(sky, hunter, "quarry_slipped")
            else:
                missions.complete(sky, hunter)
