"""Why and how flights leave a fight, under any rule set."""

from typing import Final

from airsim.rules.combat.fight import (
    DESTROYED,
    HELD,
    NOBODY,
    WITHDREW,
    Combatant,
    Fight,
    State,
    put,
)

_FORCED_WITHDRAWALS: Final = ("failed_fortitude", "no_ammunition")  # No command overrides these.


def why_spent(flight: Combatant, strength: int, broken: bool, rounds: int) -> str:
    """Why a flight cannot go on with its sortie, even with no enemy left; or nothing."""
    if broken:
        return "failed_fortitude"
    if rounds >= flight.last_round:
        return "no_ammunition"
    return "withdraw_at" if strength <= flight.withdraw_at else ""


def why_quitting(fight: Fight, state: State, me: int) -> str:
    """Why a flight wants to leave and go home; or nothing."""
    flight = fight.flights[me]
    spent = why_spent(flight, state.strength[me], state.broken[me], state.rounds[me])
    command = state.command[me]
    if not command:
        return spent or ("withdraw_after" if state.stages[me] >= flight.withdraw_after else "")
    if spent in _FORCED_WITHDRAWALS:
        return spent
    return "ordered" if command == "withdraw" else ""


def why_withdrawing(fight: Fight, state: State, me: int) -> str:
    """Why a flight tries to get away from those who hold it; or nothing."""
    if fight.flights[me].flees and not state.command[me]:
        return why_quitting(fight, state, me) or "flee"
    return why_quitting(fight, state, me)


def stay_or_withdraw(fight: Fight, state: State, me: int) -> tuple[list[str], str]:
    """The commands that a player can give a flight, and the one that stands for its doctrine."""
    flight = fight.flights[me]
    if (
        why_spent(flight, state.strength[me], state.broken[me], state.rounds[me])
        in _FORCED_WITHDRAWALS
    ):
        return ["withdraw"], "withdraw"
    stay = "attack" if attacks(fight, state, me) else "press_on"
    return [stay, "withdraw"], "withdraw" if why_withdrawing(fight, state, me) else stay


def attacks(fight: Fight, state: State, me: int) -> bool:
    flight = fight.flights[me]
    return (state.command[me] or flight.stance) == "attack" and flight.armed[state.strength[me]]


def take_commands(fight: Fight, state: State) -> None:
    if fight.players is None:
        return
    for me in state.present:
        command = fight.players.command(fight, state, me)
        if command != state.command[me]:
            state.command = put(state.command, me, command)
            if fight.witness is not None:
                fight.witness.commanded(fight.ids[me], command)


def reduce_to(state: State, me: int, strength: int) -> None:
    """Record a flight's losses. One with no aircraft left is destroyed."""
    state.strength = put(state.strength, me, strength)
    if not strength:
        state.fate = put(state.fate, me, DESTROYED)


def count_stage(fight: Fight, state: State) -> None:
    """Count a stage, but no further than any rule looks, so that states stay finite."""
    for me, most in fight.timed:
        if me in state.present and state.stages[me] < most:
            state.stages = put(state.stages, me, state.stages[me] + 1)
    if fight.setting is not None and fight.setting.changing_turns:
        most = fight.setting.changing_turns * fight.options.stages_per_turn + 1
        state.elapsed = min(most, state.elapsed + 1)


def why_left(fight: Fight, state: State, me: int) -> str:
    fate = state.fate[me]
    if fate == WITHDREW:
        # A player may keep a flight in the fight below its withdraw_at, but not on its sortie.
        return why_withdrawing(fight, state, me) or "withdraw_at"
    return fate


def remove(fight: Fight, state: State, leavers: list[int]) -> None:
    """Take out together flights whose fates are set, and end the fight if a side is gone."""
    _depart(fight, state, leavers)
    target = list(state.target)
    for me, prey in enumerate(target):
        if me in leavers or prey in leavers:
            target[me] = NOBODY
    state.target = tuple(target)
    for me in state.present:
        if fight.sides[me] != fight.sides[state.present[0]]:
            return
    if state.present:
        finish(fight, state)


def finish(fight: Fight, state: State) -> None:
    for me in state.present:
        spent = why_spent(fight.flights[me], state.strength[me], state.broken[me], state.rounds[me])
        state.fate = put(state.fate, me, WITHDREW if spent else HELD)
    _depart(fight, state, list(state.present))


def _depart(fight: Fight, state: State, leavers: list[int]) -> None:
    state.present = tuple([me for me in state.present if me not in leavers])
    state.departures = (*state.departures, tuple(leavers))
    if fight.witness is not None:
        for me in leavers:
            fight.witness.left(fight.ids[me], state.fate[me], why_left(fight, state, me))
