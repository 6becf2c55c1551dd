"""The d6 dice-pool rules: initiative, and the steps of one stage."""

from typing import Final

from airsim.base.language import phrase
from airsim.rules.cards import COMBAT_COLUMNS, Card
from airsim.rules.combat.fight import (
    COMMANDS,
    NOBODY,
    SLIPPED,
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
    attacks,
    count_stage,
    reduce_to,
    remove,
    stay_or_withdraw,
    take_commands,
    why_quitting,
    why_withdrawing,
)
from airsim.rules.combat.targets import pick_target
from airsim.rules.dice.base import Dice, Volley

SHOT: Final = 1
LEVEL: Final = 0
SHAKEN_OFF: Final = -1
_OPTIONS: Final = ("gunners_hit", "pursuit_roll", "pooled_hits", "fortitude_dice", "overkill")

Passes = tuple[tuple[int, int], ...]
Pursuer = tuple[int, int]  # flight and speed
# The fight; the flight that runs, with its speed, maneuver and own target; its pursuers.
Chase = tuple[Fight, int, int, int, int, tuple[Pursuer, ...]]


def roll_initiative(fight: Fight, state: State, dice: Dice) -> None:
    pools = [
        flight.speed[state.strength[me]] + flight.maneuver[state.strength[me]]
        for me, flight in enumerate(fight.flights)
    ]
    state.present = tuple(dice.rank(sorted(state.present), fight.ids, pools))
    if fight.witness is not None:
        fight.witness.ranked([fight.ids[me] for me in state.present])


def choose(fight: Fight, state: State, dice: Dice) -> None:
    """Step 1. In initiative order, each flight not yet engaged leaves or picks a target."""
    if fight.players is not None:
        take_commands(fight, state)
    waiting: list[int] = []
    for me in state.present:
        if state.target[me] == NOBODY and me not in state.target:
            waiting.append(me)
    if not waiting:
        return
    while waiting and state.present:
        me = dice.foremost(waiting)
        quitting = why_quitting(fight, state, me)
        if quitting or not attacks(fight, state, me):
            state.fate = put(state.fate, me, WITHDREW if quitting else SLIPPED)
            remove(fight, state, [me])
        else:
            enemies = [other for other in state.present if fight.sides[other] != fight.sides[me]]
            enemy = _pick(fight, state, me, enemies, dice)
            _aim(fight, state, me, enemy, "chose")
        waiting = [other for other in waiting if other != me and other != state.target[me]]


def withdraw_and_pass(fight: Fight, state: State, dice: Dice) -> None:
    """Steps 2 and 3, which are one here because a pursuit and its pass share a roll."""
    withdrawing = [me for me in state.present if why_withdrawing(fight, state, me)]
    targets = state.target  # as they were before any pursuit
    passes: list[tuple[int, int]] = []
    if withdrawing:
        for me, pursuers in _find_pursuers(fight, state, withdrawing, dice).items():
            passes += _withdraw(fight, state, me, pursuers, dice)
    flights, strength = fight.flights, state.strength
    for me in state.present:
        enemy = targets[me]
        if enemy != NOBODY and me not in withdrawing and enemy not in withdrawing:
            attacker, target = flights[me], flights[enemy]
            result = dice.make_pass(
                attacker.id,
                attacker.speed[strength[me]],
                target.id,
                target.maneuver[strength[enemy]],
                attacker.speed_faces,
                target.maneuver_faces,
            )
            if fight.witness is not None:
                fight.witness.passed(attacker.id, target.id, result, None)
            passes.append((me, result))
    state.passes = tuple(passes)


def damage(fight: Fight, state: State, dice: Dice) -> None:
    """Step 4. All fire is simultaneous, so every pool is read before any is rolled."""
    incoming = _volleys(fight, state)
    if not incoming:
        return
    for me in state.present:
        if me in incoming:
            strength, broken = take_fire(
                fight.flights[me], state.strength[me], state.broken[me], incoming[me],
                fight.options, dice, fight.witness,
            )  # fmt: skip
            if strength != state.strength[me]:
                reduce_to(state, me, strength)
                state.broken = put(state.broken, me, broken)
    state.passes = tuple([made for made in state.passes if made[1] == SHAKEN_OFF])


def change_places(fight: Fight, state: State, dice: Dice) -> None:
    """Step 5. Flights leave, and those that shook an attacker off get on its tail."""
    passes, state.passes = state.passes, ()
    gone: list[int] = []
    for me in state.present:
        if state.fate[me]:
            gone.append(me)
    if gone:
        remove(fight, state, gone)
    shook_off: dict[int, list[int]] = {}
    for me, result in passes:
        if result == SHAKEN_OFF and state.target[me] != NOBODY:
            shook_off.setdefault(state.target[me], []).append(me)
            _aim(fight, state, me, NOBODY, "shaken_off")
    # Nobody is shaken off by two flights, so the order of these picks changes none of them.
    for me in state.present if shook_off else ():
        if me in shook_off and state.target[me] == NOBODY:
            enemy = _pick(fight, state, me, shook_off[me], dice)
            _aim(fight, state, me, enemy, "turned_on")
    if fight.timed or fight.setting is not None:
        count_stage(fight, state)


def take_fire(
    flight: Combatant,
    strength: int,
    broken: bool,
    volleys: list[Volley],
    options: CombatRules,
    dice: Dice,
    witness: FightObserver | None,
) -> tuple[int, bool]:
    """A flight's strength after these volleys, and whether it is then broken."""
    protection = flight.protection[strength]
    overkill = options.overkill or 0
    if options.pooled_hits:
        lost = dice.exceed(tuple(volleys), protection, overkill)
    else:
        lost = max([dice.exceed((volley,), protection, overkill) for volley in volleys])
    if lost:
        lost = min(lost, strength)
        strength -= lost
    if witness is not None:
        witness.damaged(flight.id, protection, lost, strength)
    if lost and strength and not broken:
        broken = not dice.fortitude(flight.id, options.fortitude_dice, flight.fortitude)
        if witness is not None:
            witness.tested(flight.id, not broken)
    return strength, broken


def _take_flak(
    flight: Combatant,
    strength: int,
    broken: bool,
    battery: Battery,
    options: CombatRules,
    dice: Dice,
    witness: FightObserver | None,
) -> tuple[int, bool]:
    site, firepower, accuracy = battery
    volleys = [(site, "flak", firepower, accuracy)]
    return take_fire(flight, strength, broken, volleys, options, dice, witness)


def _is_armed(card: Card, strength: int) -> bool:
    return card.firepower[strength] > 0


def _commands(fight: Fight, state: State, me: int) -> tuple[list[str], str]:
    legal, default = stay_or_withdraw(fight, state, me)
    if len(legal) == 1 or state.target[me] != NOBODY or me in state.target:
        return legal, default
    # Only a flight that is free to pick a target can choose between attacking and slipping away.
    default = "withdraw" if why_quitting(fight, state, me) else legal[0]
    return list(COMMANDS) if fight.flights[me].armed[state.strength[me]] else legal, default


def _pick(fight: Fight, state: State, me: int, candidates: list[int], dice: Dice) -> int:
    return pick_target(fight, state, me, candidates, state.target, dice, _by_initiative)


def _by_initiative(fight: Fight, me: int, equals: list[int], dice: Dice) -> int:
    return dice.foremost(equals)


def _aim(fight: Fight, state: State, me: int, enemy: int, why: str) -> None:
    state.target = put(state.target, me, enemy)
    if fight.witness is not None:
        fight.witness.targeted(fight.ids[me], None if enemy == NOBODY else fight.ids[enemy], why)


def _find_pursuers(
    fight: Fight, state: State, withdrawing: list[int], dice: Dice
) -> dict[int, list[int]]:
    pursuers: dict[int, list[int]] = {me: [] for me in withdrawing}
    for other in state.present:
        if other in withdrawing or not fight.flights[other].armed[state.strength[other]]:
            continue
        prey = state.target[other]
        if prey == NOBODY:
            on_its_tail = [me for me in withdrawing if state.target[me] == other]
            if on_its_tail:
                prey = _pick(fight, state, other, on_its_tail, dice)
        if prey in pursuers:
            pursuers[prey].append(other)
    return pursuers


def _withdraw(fight: Fight, state: State, me: int, pursuers: list[int], dice: Dice) -> Passes:
    """One flight tries to get away. Returns the passes of those that caught it."""
    if not pursuers:
        state.fate = put(state.fate, me, WITHDREW if why_quitting(fight, state, me) else SLIPPED)
        return ()
    flight, strength, own_target = fight.flights[me], state.strength[me], state.target[me]
    speeds = tuple(
        [(other, fight.flights[other].speed[state.strength[other]]) for other in pursuers]
    )
    pursuit = (fight, me, flight.speed[strength], flight.maneuver[strength], own_target, speeds)
    passes = dice.settle(_pursue, pursuit)
    if passes is None:
        state.fate = put(state.fate, me, WITHDREW)
        return ()
    for pursuer, _ in passes:
        if pursuer == own_target:
            _aim(fight, state, me, NOBODY, "caught")
            _aim(fight, state, pursuer, me, "turned_on")
    return passes


def _pursue(dice: Dice, pursuit: Chase) -> Passes | None:
    """The passes of the pursuers that catch the flight, or None if it escapes."""
    fight, me, speed, maneuver, own_target, pursuers = pursuit
    ids, witness = fight.ids, fight.witness
    flights = fight.flights
    run = dice.pool(ids[me], "speed", speed, flights[me].speed_faces)
    escaped = True
    catchers = []
    for pursuer, pursuer_speed in pursuers:
        chase = dice.pool(ids[pursuer], "speed", pursuer_speed, flights[pursuer].speed_faces)
        lead = run - chase + (1 if pursuer == own_target else 0)
        if lead <= 0:
            escaped = False
        if lead < 0:
            catchers.append((pursuer, pursuer_speed, chase))
    if witness is not None:
        chasing = [ids[pursuer] for pursuer, _ in pursuers]
        bonus = ids[own_target] if own_target != NOBODY and ids[own_target] in chasing else None
        witness.pursued(ids[me], chasing, [ids[caught[0]] for caught in catchers], escaped, bonus)
    if escaped:
        return None
    fresh, faces = fight.options.pursuit_roll == "fresh", flights[me].maneuver_faces
    passes = []
    for pursuer, pursuer_speed, chase in catchers:
        if fresh:
            result = dice.make_pass(
                ids[pursuer], pursuer_speed, ids[me], maneuver, flights[pursuer].speed_faces, faces
            )
        else:
            result = dice.against(chase, ids[me], "maneuver", maneuver, faces)
        if witness is not None:
            witness.passed(ids[pursuer], ids[me], result, None if fresh else chase)
        passes.append((pursuer, result))
    return tuple(passes)


def _volleys(fight: Fight, state: State) -> dict[int, list[Volley]]:
    """The fire that this stage's passes bring on each flight."""
    incoming: dict[int, list[Volley]] = {}
    for me, result in state.passes:
        enemy = state.target[me]
        attacker, target = fight.flights[me], fight.flights[enemy]
        if result == SHOT and (firepower := attacker.firepower[state.strength[me]]):
            incoming.setdefault(enemy, []).append(
                (attacker.id, "fire", firepower, attacker.fire_faces)
            )
        if gunners := target.gunners[state.strength[enemy]]:
            accuracy = target.card.accuracy[state.strength[enemy]]
            faces = min(accuracy, 1) if fight.options.gunners_hit == "exactly" else accuracy
            incoming.setdefault(me, []).append((target.id, "gunners", gunners, faces))
    return incoming


RULES: Final[RuleSet] = RuleSet(
    opening=roll_initiative,
    steps=(choose, withdraw_and_pass, damage, change_places),
    flak=_take_flak,
    armed=_is_armed,
    commands=_commands,
    card_columns=COMBAT_COLUMNS,
    keys=(*_OPTIONS, "initiative", "target"),
    stage_name=phrase("stage {stage}"),
    roll_key=phrase('"speed 3/5" is 3 successes from 5 dice.'),
)
