"""The steps of each rule set, which the air phase plays and the odds enumerate."""

from fractions import Fraction
from typing import Final

from airsim.combat import d10, pool
from airsim.combat.fight import Combatant, CombatRules, Fight, State, Step, Witness
from airsim.dice.base import Dice

OPENINGS: Final[dict[str, Step]] = {"pool": pool.roll_initiative, "d10": d10.spot}
STEPS: Final[dict[str, tuple[Step, ...]]] = {
    "pool": (pool.choose, pool.withdraw_and_pass, pool.damage, pool.change_places),
    "d10": (d10.fire, d10.withdraw, d10.next_attacker),
}


def open_fight(fight: Fight, state: State, dice: Dice) -> State:
    """What comes before the first stage, and before the first after flights have joined."""
    return OPENINGS[fight.options.combat](fight, state, dice)


def play_stage(fight: Fight, state: State, dice: Dice) -> State:
    steps = STEPS[fight.options.combat]
    for step in steps:
        if fight.players is not None:
            fight.players.begin_step(fight, state, steps.index(step))
        state = step(fight, state, dice)
        if not state.present:
            break
    return state


def take_flak(
    flight: Combatant,
    strength: int,
    broken: bool,
    site: str,
    firepower: int,
    accuracy: int,
    options: CombatRules,
    dice: Dice,
    witness: Witness | None,
) -> tuple[int, bool]:
    """A flight's strength after one flak site has fired, and whether it is then broken."""
    if options.combat == "pool":
        volleys = [(site, "flak", firepower, accuracy)]
        return pool.take_fire(flight, strength, broken, volleys, options, dice, witness)
    chance = d10.hundredths(Fraction(firepower, 2), flight.card.survivability)
    lost = dice.kills(((site, 1, chance),), strength)
    if witness is not None:
        witness.damaged(flight.id, None, lost, strength - lost)
    return strength - lost, broken
