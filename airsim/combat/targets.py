"""Which enemy a flight's doctrine picks."""

from airsim.combat.fight import Fight, State
from airsim.dice.base import Dice


def pick_target(
    fight: Fight, state: State, me: int, candidates: list[int], aims: tuple[int, ...], dice: Dice
) -> int:
    """Pick among candidates listed as in `state.present`. `aims` holds everybody's target."""
    if len(candidates) == 1:
        choice = candidates[0]
    else:
        ranks = [(_priority(fight, state, me, enemy), aims.count(enemy)) for enemy in candidates]
        top = min(ranks)
        best = [enemy for place, enemy in enumerate(candidates) if ranks[place] == top]
        if fight.options.combat == "pool":
            choice = dice.foremost(best)
        else:
            choice = best[dice.pick(fight.ids[me], len(best))] if len(best) > 1 else best[0]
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
