"""Dice that give every possible answer in turn, each with its probability."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import combinations
from math import prod
from typing import Any, Final, TypeVar

from airsim.base.errors import TooBigError
from airsim.rules.dice.base import (
    SUCCESS_FACES,
    Burst,
    Dice,
    Settled,
    Volley,
    aircraft_lost,
    is_kill,
    passes_fortitude,
    sign,
)
from airsim.rules.dice.tables import convolve, pool_ways, sum_ways

Found = TypeVar("Found")
Ranking = tuple[int, ...]

# A set of rankings is a bit mask over `EnumeratedDice.rankings`.
ANY_RANKING: Final = -1
_MOST_RANKED: Final = 6
Branches = list[tuple[Any, float, int]]  # answer, probability, rankings under which it is given


class EnumeratedDice(Dice):
    """Replays a rule until every sequence of answers has been given.

    The initiative ranking is not branched on when it is rolled, since it never changes in a fight
    and few steps depend on it. Each outcome instead carries the set of rankings that lead to it, so
    one pass through a step serves all of them.
    """

    def __init__(self, budget: int) -> None:
        self.rankings: dict[Ranking, float] = {(): 1.0}
        self._replays_left = budget
        self._is_ranked = False
        self._known: dict[Hashable, Branches] = {}
        self._questions: list[Branches] = []
        self._answers: list[int] = []
        # How far this replay has got, how likely that is, and under which rankings.
        self._depth = 0
        self._chance = 1.0
        self._possible = ANY_RANKING

    def outcomes(self, rule: Callable[[], Found]) -> list[tuple[Found, float, int]]:
        """Each result of the rule, its probability, and the rankings under which it arises."""
        outer = self._questions, self._answers, self._depth, self._chance, self._possible
        questions: list[Branches] = []
        answers: list[int] = []
        self._questions, self._answers = questions, answers
        found = []
        while True:
            self._depth, self._chance, self._possible = 0, 1.0, ANY_RANKING
            result = rule()
            if self._possible:
                found.append((result, self._chance, self._possible))
            self._replays_left -= 1
            if self._replays_left < 0:
                raise TooBigError
            while answers and answers[-1] == len(questions[-1]) - 1:
                answers.pop()
                questions.pop()
            if not answers:
                break
            answers[-1] += 1
        self._questions, self._answers, self._depth, self._chance, self._possible = outer
        return found

    def pool(self, owner: str, kind: str, dice: int, faces: int = SUCCESS_FACES) -> int:
        return int(self._ask(_pool(dice, faces)))

    def fortitude(self, owner: str, dice: int, value: int) -> bool:
        return bool(self._ask(_fortitude(dice, value)))

    def pick(self, owner: str, options: int) -> int:
        return int(self._ask(_branches([(option, 1) for option in range(options)])))

    def against(
        self, successes: int, owner: str, kind: str, dice: int, faces: int = SUCCESS_FACES
    ) -> int:
        return int(self._ask(_against(successes, dice, faces)))

    def make_pass(
        self, attacker: str, speed: int, target: str, maneuver: int,
        speed_faces: int = SUCCESS_FACES, maneuver_faces: int = SUCCESS_FACES,
    ) -> int:  # fmt: skip
        return int(self._ask(_pass(speed, maneuver, speed_faces, maneuver_faces)))

    def exceed(self, volleys: tuple[Volley, ...], protection: int, overkill: int = 0) -> int:
        return int(self._ask(_exceed(volleys, protection, overkill)))

    def contest(self, one: str, value: int, other: str, other_value: int) -> bool:
        return bool(self._ask(_contest(value - other_value)))

    def kills(self, bursts: tuple[Burst, ...], most: int) -> int:
        return int(self._ask(_kills(bursts, most)))

    def rank(self, flights: list[int], owners: list[str], pools: list[int]) -> list[int]:
        if len(flights) > _MOST_RANKED:
            raise TooBigError
        self.rankings = _rankings(tuple([(flight, pools[flight]) for flight in flights]))
        self._is_ranked = True
        return flights

    def foremost(self, flights: list[int]) -> int:
        if len(flights) == 1 or not self._is_ranked:
            return flights[0]
        question = tuple(flights)
        if question not in self._known:
            leads = dict.fromkeys(flights, 0)
            for bit, ranking in enumerate(self.rankings):
                leads[min(flights, key=ranking.index)] |= 1 << bit
            self._known[question] = [(flight, 1.0, mask) for flight, mask in leads.items()]
        return int(self._ask(self._known[question]))

    def settle(self, rule: Callable[[Dice, Any], Settled], situation: Hashable) -> Settled:
        branches = self._known.get((rule, situation))
        if branches is None:
            results = self.outcomes(lambda: rule(self, situation))
            branches = _branches([(result, chance) for result, chance, _ in results])
            self._known[rule, situation] = branches
        answer: Settled = self._ask(branches)
        return answer

    def _ask(self, branches: Branches) -> Any:
        depth = self._depth
        self._depth = depth + 1
        if depth == len(self._answers):
            self._questions.append(branches)
            self._answers.append(0)
        answer, chance, rankings = branches[self._answers[depth]]
        self._chance *= chance
        self._possible &= rankings
        return answer


def _branches(weighted: Iterable[tuple[Hashable, object]]) -> Branches:
    weights: dict[Hashable, Any] = {}
    for answer, weight in weighted:
        weights[answer] = weights.get(answer, 0) + weight
    total = sum(weights.values())
    return [(answer, weight / total, ANY_RANKING) for answer, weight in weights.items() if weight]


@lru_cache(4096)
def _pool(dice: int, faces: int) -> Branches:
    return _branches(enumerate(pool_ways(dice, faces)))


@lru_cache(4096)
def _fortitude(dice: int, value: int) -> Branches:
    return _branches(
        [(passes_fortitude(total, value), ways) for total, ways in enumerate(sum_ways(dice))]
    )


@lru_cache(4096)
def _against(successes: int, dice: int, faces: int) -> Branches:
    rolls = enumerate(pool_ways(dice, faces))
    return _branches([(sign(successes - hits), ways) for hits, ways in rolls])


@lru_cache(4096)
def _pass(speed: int, maneuver: int, speed_faces: int, maneuver_faces: int) -> Branches:
    leads = convolve(pool_ways(speed, speed_faces), pool_ways(maneuver, maneuver_faces)[::-1])
    return _branches([(sign(lead - maneuver), ways) for lead, ways in enumerate(leads)])


@lru_cache(4096)
def _exceed(volleys: tuple[Volley, ...], protection: int, overkill: int) -> Branches:
    totals: tuple[int, ...] = (1,)
    for _, _, dice, faces in volleys:
        totals = convolve(totals, pool_ways(dice, faces))
    return _branches(
        [(aircraft_lost(hits, protection, overkill), ways) for hits, ways in enumerate(totals)]
    )


@lru_cache(4096)
def _contest(advantage: int) -> Branches:
    # Rolling ties again is the same as leaving them out.
    leads = [advantage + mine - theirs for mine in range(10) for theirs in range(10)]
    return _branches([(lead > 0, 1) for lead in leads if lead])


@lru_cache(4096)
def _kills(bursts: tuple[Burst, ...], most: int) -> Branches:
    totals: tuple[int, ...] = (1,)
    for _, shots, hundredths in bursts:
        killing = sum([is_kill(roll, hundredths) for roll in range(100)])
        totals = convolve(totals, pool_ways(shots, killing, 100))
    return _branches([(min(kills, most), ways) for kills, ways in enumerate(totals)])


Entrants = tuple[tuple[int, int], ...]  # flight and initiative pool


@lru_cache(256)
def _rankings(entrants: Entrants) -> dict[Ranking, float]:
    if len(entrants) == 1:
        return {(entrants[0][0],): 1.0}
    # A roll on which everybody ties starts afresh, so it is left out and the rest scaled up.
    above_all = max([pool for _, pool in entrants]) + 1
    found = _rankings_below(entrants, above_all, len(entrants) - 1)
    total = sum(found.values())
    return {ranking: chance / total for ranking, chance in found.items()}


@lru_cache(4096)
def _rankings_below(entrants: Entrants, ceiling: int, largest_tie: int) -> dict[Ranking, float]:
    """The chance of each ranking together with everybody rolling fewer than `ceiling`."""
    if not entrants:
        return {(): 1.0}
    if not ceiling:
        return {}
    found = dict(_rankings_below(entrants, ceiling - 1, largest_tie))
    for size in range(1, min(largest_tie, len(entrants)) + 1):
        for best in combinations(entrants, size):
            tie = prod([_chance_of(ceiling - 1, pool) for _, pool in best])
            rest = tuple([entrant for entrant in entrants if entrant not in best])
            for tail, tail_chance in _rankings_below(rest, ceiling - 1, len(rest)).items():
                for head, head_chance in _rankings(best).items():
                    chance = tie * head_chance * tail_chance
                    found[head + tail] = found.get(head + tail, 0.0) + chance
    return found


def _chance_of(successes: int, dice: int) -> float:
    ways = pool_ways(dice, SUCCESS_FACES)
    return ways[successes] / sum(ways) if successes <= dice else 0.0
