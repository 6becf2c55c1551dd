"""Which enemy a flight's doctrine picks."""

from collections.abc import Callable

from airsim.rules.combat.fight import Fight, State
from airsim.rules.dice.base import Dice

# Picks among candidates that doctrine holds equal.
TieBreak = Callable[[Fight, int, list[int], Dice], int]


def pick_target(
    fight: Fight,
    state: State,
    me: int,
    candidates: list[int],
    aims: tuple[int, ...],
    dice: Dice,
    tie_break: TieBreak,
) -> int:
    """Pick among candidates listed as in `state.present`. `aims` holds everybody's target."""
    if len(candidates) == 1:
        choice = candidates[0]
    else:
        attackers = [0] * (len(aims) + 1)  # The last place takes those who aim at nobody.
        for aim in aims:
            attackers[aim] += 1
        ranks = [(_priority(fight, state, me, enemy), attackers[enemy]) for enemy in candidates]
        top = min(ranks)
        best = [enemy for place, enemy in enumerate(candidates) if ranks[place] == top]
        choice = best[0] if len(best) == 1 else tie_break(fight, me, best, dice)
    if fight.players is not None:
        return fight.players.target(fight, me, candidates, choice)
    return choice


def _priority(fight: Fight, state: State, me: int, enemy: int) -> int:
    """The lowest comes first."""
    targets = fight.flights[me].targets
    if targets == "weakest":
        return state.strength[enemy]
    if targets == "quarry" and enemy == fight.quarries[me]:
        return -1
    wants_fighters = targets != "bombers"
    return 0 if fight.flights[enemy].fighter == wants_fighters else 1
