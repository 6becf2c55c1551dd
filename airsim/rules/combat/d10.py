"""The d10 rules: who strikes first, and the steps of one round."""

from fractions import Fraction
from typing import Final

from airsim.base.language import phrase
from airsim.rules.cards import D10_COLUMNS, Card
from airsim.rules.combat.fight import (
    NOBODY,
    WITHDREW,
    Battery,
    Combatant,
    CombatRules,
    Fight,
    FightObserver,
    RuleSet,
    State,
    put,
)
from airsim.rules.combat.leaving import (
    count_stage,
    finish,
    reduce_to,
    remove,
    stay_or_withdraw,
    take_commands,
    why_withdrawing,
)
from airsim.rules.combat.targets import pick_target
from airsim.rules.dice.base import Burst, Dice


def hundredths(value: Fraction, survivability: Fraction) -> int:
    """How many of the numbers 0.00 to 0.99 are below value / (2 * survivability)."""
    above = 50 * value.numerator * survivability.denominator
    below = value.denominator * survivability.numerator
    return min(100, -(-above // below))


def spot(fight: Fight, state: State, dice: Dice) -> None:
    """Decide who attacks in the first round. Flights that join later change nothing."""
    if state.attacking:
        return
    if fight.options.first_strike is not None:
        _attack(fight, state, fight.options.first_strike, "first_strike", {})
        return
    spotting = [flight.card.spotting for flight in fight.flights]
    _contest_of_sides(fight, state, spotting, "spotting", dice)


def fire(fight: Fight, state: State, dice: Dice) -> None:
    """Steps 1 and 2. Aircraft shot down in this round still fire."""
    incoming = _aim(fight, state, dice)
    rounds = list(state.rounds)
    destroyed = []
    for me in state.present:
        if me in incoming:
            left = _survivors(fight.ids[me], state.strength[me], incoming[me], dice, fight.witness)
            if left != state.strength[me]:
                reduce_to(state, me, left)
            if not left:
                destroyed.append(me)
        rounds[me] = min(rounds[me] + 1, fight.flights[me].last_round)
    state.rounds = tuple(rounds)
    state.attacking, state.cornered = "", ()
    count_stage(fight, state)
    if fight.witness is not None:
        fight.witness.spent(
            {fight.ids[me]: fight.flights[me].last_round - rounds[me] for me in state.present}
        )
    if destroyed:
        remove(fight, state, destroyed)


def withdraw(fight: Fight, state: State, dice: Dice) -> None:
    """Step 3. A flight that wants to leave must win a contest with the best enemy that stays."""
    fight = fight.at(state, counted=1)
    take_commands(fight, state)
    trying = [me for me in state.present if why_withdrawing(fight, state, me)]
    if not trying:
        return
    initiative = [flight.card.initiative for flight in fight.flights]
    staying = [me for me in state.present if me not in trying and _armed(fight, state, me)]
    escaped = []
    for me in trying:
        guards = [other for other in staying if fight.sides[other] != fight.sides[me]]
        escapes = True
        if guards:
            guard = max(guards, key=initiative.__getitem__)
            mine, theirs = fight.ids[me], fight.ids[guard]
            escapes = dice.contest(mine, initiative[me], theirs, initiative[guard])
            if fight.witness is not None:
                values = {mine: initiative[me], theirs: initiative[guard]}
                fight.witness.tried_to_withdraw(mine, values, escapes)
        if escapes:
            state.fate = put(state.fate, me, WITHDREW)
            escaped.append(me)
    state.cornered = tuple([me for me in trying if me not in escaped])
    if escaped:
        remove(fight, state, escaped)


def next_attacker(fight: Fight, state: State, dice: Dice) -> None:
    """Step 4. Decide which side attacks in the next round, or end the fight if none can."""
    if not [me for me in state.present if _armed(fight, state, me)]:
        finish(fight, state)
        return
    cornered_sides = {fight.sides[me] for me in state.cornered}
    if len(cornered_sides) == 1:
        others = [side for side in fight.sides if side not in cornered_sides]
        _attack(fight, state, others[0], "cornered", {})
        return
    initiative = [flight.card.initiative for flight in fight.flights]
    _contest_of_sides(fight, state, initiative, "initiative", dice)


def _survivors(
    flight: str, strength: int, bursts: list[Burst], dice: Dice, witness: FightObserver | None
) -> int:
    lost = dice.kills(tuple(bursts), strength)
    if witness is not None:
        witness.damaged(flight, None, lost, strength - lost)
    return strength - lost


def _take_flak(
    flight: Combatant,
    strength: int,
    broken: bool,
    battery: Battery,
    options: CombatRules,
    dice: Dice,
    witness: FightObserver | None,
) -> tuple[int, bool]:
    site, firepower, _ = battery
    chance = hundredths(Fraction(firepower, 2), flight.card.survivability)
    return _survivors(flight.id, strength, [(site, 1, chance)], dice, witness), broken


def _has_attack(card: Card, strength: int) -> bool:
    return card.attack > 0


def _at_random(fight: Fight, me: int, equals: list[int], dice: Dice) -> int:
    return equals[dice.pick(fight.ids[me], len(equals))]


def _armed(fight: Fight, state: State, me: int) -> bool:
    return fight.flights[me].armed[state.strength[me]]


def _aim(fight: Fight, state: State, dice: Dice) -> dict[int, list[Burst]]:
    """The shots that each flight will face in this round."""
    incoming: dict[int, list[Burst]] = {}
    aims = (NOBODY,) * len(fight.flights)
    for me in state.present:
        flight = fight.flights[me]
        attacks = flight.side == state.attacking
        value = flight.card.attack if attacks else flight.card.defense
        if state.rounds[me] >= flight.last_round:
            silence = "no_ammunition"
        elif state.rounds[me] + 1 == flight.reloading_round:
            silence = "reloading"
        elif attacks and me in state.cornered:
            silence = "cornered"
        else:
            silence = "" if value else "no_guns"
        if silence:
            if fight.witness is not None:
                fight.witness.held_fire(flight.id, silence)
            continue
        enemies = [other for other in state.present if fight.sides[other] != flight.side]
        enemy = pick_target(fight, state, me, enemies, aims, dice, _at_random)
        aims = put(aims, me, enemy)
        if fight.witness is not None:
            fight.witness.targeted(flight.id, fight.ids[enemy], "chose")
        chance = hundredths(value, fight.flights[enemy].card.survivability)
        incoming.setdefault(enemy, []).append((flight.id, state.strength[me], chance))
    return incoming


def _contest_of_sides(fight: Fight, state: State, values: list[int], why: str, dice: Dice) -> None:
    best: dict[str, int] = {}
    for me in state.present:
        side = fight.sides[me]
        if side not in best or values[me] > values[best[side]]:
            best[side] = me
    one, other = best.values()
    ids = fight.ids
    winner = one if dice.contest(ids[one], values[one], ids[other], values[other]) else other
    rivals = {ids[one]: values[one], ids[other]: values[other]}
    _attack(fight, state, fight.sides[winner], why, rivals)


def _attack(fight: Fight, state: State, side: str, why: str, values: dict[str, int]) -> None:
    state.attacking = side
    state.cornered = tuple([me for me in state.cornered if fight.sides[me] == side])
    if fight.witness is not None:
        fight.witness.attacks(side, why, values)


RULES: Final[RuleSet] = RuleSet(
    opening=spot,
    steps=(fire, withdraw, next_attacker),
    flak=_take_flak,
    armed=_has_attack,
    commands=stay_or_withdraw,
    card_columns=D10_COLUMNS,
    keys=("first_strike", "attacking", "ammunition_used", "cornered"),
    stage_name=phrase("round {stage}"),
    roll_key=phrase('"shots 12 40 (<19)" are rolls of 0 to 99, which kill if below 19.'),
)
