"""The choices from which rules of thumb build a whole plan. A recipe fits any theatre."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from airsim.base.language import phrase
from airsim.orders.escort import Escort
from airsim.orders.patrol import Patrol
from airsim.orders.strike import Strike

BOMBERS = "attack", "bomber"  # as roles
# What the bombers go for first.
POINTS, AIRFIELDS, PARKED = "points", "airfields", "parked"
# What the fighters do that escort nobody.
ALERT = "alert"  # They wait on the ground until an enemy nears one of their side's sites.
GUARD = "guard"  # They patrol over such a site.
BARRIER = "barrier"  # They patrol halfway between it and the enemy's nearest airfield.
SWEEP = "sweep"  # They patrol over the bombers' target.
BLOCKADE = "blockade"  # They patrol over an airfield of the enemy's.
HUNT = "hunt"  # They patrol where enemy flights are in sight.


@dataclass(frozen=True)
class Recipe:
    aim: str = POINTS
    first: int = 0  # which of those targets comes first, counting from the best
    is_massed: bool = True  # Otherwise a target gets only as many bombers as it should take.
    is_timed: bool = True  # A package arrives in one turn, and in fair weather.
    delay: int = 0  # turns
    detour: int = 0  # hexes to one side of the straight way, or to the other if below 0
    escorts: float = 0.5  # as a share of the fighters
    alerts: int = 0  # fighters that are kept on alert, whatever the duty of the rest
    duty: str = ALERT
    post: int = 0  # which site or airfield the duty is about, counting from the likeliest
    is_spread: bool = False  # Each fighter has the next post.
    radius: int = 2  # of a patrol
    patrols_wait: bool = True  # They are delayed with the bombers.
    scouts_wait: float = 0.4  # as a share of the phase, by which the fighters may be busy
    withdraws: bool = False  # A flight breaks off when it is down to its last aircraft.
    keeps_priced: bool = True  # An order for which the scenario offers points stays as it is.


# A value that is listed twice is drawn twice as often.
_CHOICES: Mapping[str, Sequence[Any]] = {
    "aim": (POINTS, POINTS, POINTS, AIRFIELDS, PARKED),
    "first": (0, 0, 0, 1, 1, 2),
    "is_massed": (True, True, False),
    "is_timed": (True, True, False),
    "delay": (0, 0, 0, 1, 2, 3),
    "detour": (0, 0, 0, 0, -3, 3, -5, 5),
    "escorts": (0, 0.25, 0.5, 0.75, 1),
    "alerts": (0, 0, 1),
    "duty": (ALERT, GUARD, GUARD, BARRIER, SWEEP, BLOCKADE),
    "post": (0, 0, 0, 1, 1, 2),
    "is_spread": (False, False, True),
    "radius": (1, 2, 3, 3),
    "patrols_wait": (False, True),
    "scouts_wait": (0, 0.2, 0.4, 0.6),
    "withdraws": (False, False, False, True),
    "keeps_priced": (True, True, True, False),
}


class WellKnown(NamedTuple):
    title: str
    recipe: Recipe
    needs: tuple[str, ...]  # the types of order without which a plan does not deserve the title


_RAID, _PATROL = (Strike.keyword,), (Patrol.keyword,)
# The plans that players try first. Every search begins with them.
WELL_KNOWN = [
    WellKnown(phrase("a massed raid"), Recipe(), _RAID),
    WellKnown(
        phrase("a massed raid, and patrols at home"),
        Recipe(escorts=0.4, alerts=1, duty=GUARD),
        _RAID + _PATROL,
    ),
    WellKnown(
        phrase("every fighter on one patrol"), Recipe(escorts=0, duty=GUARD, radius=3), _PATROL
    ),
    WellKnown(
        phrase("every fighter over the target"),
        Recipe(escorts=0, duty=SWEEP, radius=3),
        _RAID + _PATROL,
    ),
    WellKnown(phrase("every fighter an escort"), Recipe(escorts=1), (Escort.keyword,)),
    WellKnown(
        phrase("circling over the enemy's airfield"),
        Recipe(escorts=0, duty=BLOCKADE, radius=3),
        _PATROL,
    ),
    WellKnown(phrase("bombing the airfields first"), Recipe(aim=AIRFIELDS, escorts=0.75), _RAID),
    WellKnown(phrase("bombing parked aircraft first"), Recipe(aim=PARKED, escorts=0.75), _RAID),
    WellKnown(
        phrase("a late raid on another target"),
        Recipe(first=1, delay=2, escorts=0.25, duty=GUARD),
        _RAID,
    ),
]

# What is tried between turns, for the fighters and then for the rest. The likeliest come first.
FOR_FIGHTERS = [
    Recipe(escorts=1),
    *(
        Recipe(escorts=0, duty=duty, post=post, radius=3, delay=delay)
        for delay in (0, 1, 2)
        for post in (0, 1, 2)
        for duty in (HUNT, SWEEP, GUARD)
    ),
]
FOR_THE_REST = [
    replace(recipe, first=first)
    for recipe in (
        Recipe(is_timed=False),
        *(Recipe(delay=delay) for delay in (0, 1, 2)),
        Recipe(is_timed=False, is_massed=False),
    )
    for first in (0, 1, 2)
]


def any_recipe(rng: random.Random) -> Recipe:
    return Recipe(**{key: rng.choice(values) for key, values in _CHOICES.items()})


def varied(recipe: Recipe, rng: random.Random) -> Recipe:
    """With one to three of its choices drawn again."""
    keys = rng.sample(list(_CHOICES), rng.randint(1, 3))
    return replace(recipe, **{key: rng.choice(_CHOICES[key]) for key in keys})
