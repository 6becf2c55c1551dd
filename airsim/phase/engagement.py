"""Part 3 of a turn: hand a fight to the combat rules, and carry the result back to the map."""

from typing import Final

from airsim import events
from airsim.combat.fight import (
    DESTROYED,
    HELD,
    NOBODY,
    SLIPPED,
    WITHDREW,
    Combatant,
    Fight,
    State,
    put,
    remove,
    why_left,
)
from airsim.combat.rulesets import open_fight, play_stage
from airsim.phase import missions
from airsim.phase.pieces import Flight, OpenFight, Seat
from airsim.phase.sky import Sky

_RECALLED: Final = "recalled"


def play_turn(sky: Sky, melee: OpenFight) -> None:
    seats, fight, state = _set_up(sky, melee)
    journal = sky.journal
    played = 0
    while state.present and played < sky.options.stages_per_turn:
        played += 1
        if journal is not None:
            journal.context = {"fight": melee.number, "stage": played}
            journal.add(events.Stage(melee.stages + played))
        if sky.tabletop is not None:
            sky.tabletop.begin_stage(sky.turn, played)
        if not melee.opened:
            melee.opened = True
            state = open_fight(fight, state, sky.dice)
        state = play_stage(fight, state, sky.dice)
    melee.stages += played
    sky.stages += played
    for me, seat in enumerate(seats):
        flight = seat.flight
        seat.stages += played
        flight.fought_in, flight.evades = sky.turn, ()
        flight.broken, flight.rounds = state.broken[me], state.rounds[me]
        if state.strength[me] < flight.strength:
            sky.lose(flight, flight.strength - state.strength[me], "fight")
            seat.left_with = flight.strength
    _carry_back(sky, melee, seats, fight, state)


def recall(sky: Sky, melee: OpenFight) -> None:
    """Take out together the flights whose endurance has just ended."""
    seats, fight, state = _set_up(sky, melee)
    leavers = [me for me, seat in enumerate(seats) if not seat.flight.in_air]
    if leavers:
        if sky.journal is not None:
            sky.journal.context = {"fight": melee.number}
        for me in leavers:
            state.fate = put(state.fate, me, _RECALLED)
        remove(fight, state, leavers)
        _carry_back(sky, melee, seats, fight, state)


def _seat_rank(seat: Seat) -> int:
    return seat.flight.rank


def _set_up(sky: Sky, melee: OpenFight) -> tuple[list[Seat], Fight, State]:
    seats = sorted(melee.seats, key=_seat_rank)
    place = {seat.flight.id: me for me, seat in enumerate(seats)}
    combatants: list[Combatant] = []
    quarries: list[int] = []
    ranked = melee.seats if sky.options.combat == "pool" else seats
    state = State(tuple([place[seat.flight.id] for seat in ranked]), attacking=melee.attacking)
    for seat in seats:
        flight = seat.flight
        combatants.append(flight.combatant)
        quarries.append(NOBODY if flight.quarry is None else place.get(flight.quarry.id, NOBODY))
        state.add(
            flight.strength, flight.broken, place.get(seat.target, NOBODY),
            seat.stages, flight.rounds, seat.command, seat.cornered,
        )  # fmt: skip
    fight = Fight(combatants, quarries, sky.options, sky.journal, sky.tabletop)
    return seats, fight, state


def _carry_back(sky: Sky, melee: OpenFight, seats: list[Seat], fight: Fight, state: State) -> None:
    journal = sky.journal
    if journal is not None:
        journal.context = {}
    melee.attacking = state.attacking
    melee.seats = [seats[me] for me in state.present]
    for me in state.present:
        seat, target = seats[me], state.target[me]
        seat.target = "" if target == NOBODY else fight.ids[target]
        seat.command = state.command[me]
        seat.cornered = me in state.cornered
    if not state.present:
        sky.fights.remove(melee)
        if journal is not None:
            journal.add(events.FightEnded(melee.number, melee.stages))
    there = [seat.flight for seat in seats]
    for group in state.departures:
        for me in group:
            seats[me].fate = WITHDREW if state.fate[me] == _RECALLED else state.fate[me]
            _leave(sky, melee, seats[me].flight, there, state.fate[me], why_left(fight, state, me))
        for me in group:
            _settle_intercepts(sky, seats[me].flight, state.fate[me], there)
        there = [flight for flight in there if flight.fight is not None]


def _leave(
    sky: Sky, melee: OpenFight, flight: Flight, there: list[Flight], fate: str, why: str
) -> None:
    flight.fight = None
    if fate in (DESTROYED, WITHDREW):
        sky.leave_air(flight, why)
    elif fate == SLIPPED:
        melee.slipped.append(flight.id)
        flight.evades = tuple([other.id for other in there if other.side != flight.side])


def _settle_intercepts(sky: Sky, quarry: Flight, fate: str, there: list[Flight]) -> None:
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
