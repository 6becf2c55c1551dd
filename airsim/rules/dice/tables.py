"""How many ways there are to roll each result."""

from functools import cache
from itertools import accumulate
from math import comb


@cache
def pool_ways(dice: int, faces: int, sides: int = 6) -> tuple[int, ...]:
    """Ways to get 0, 1, 2... successes."""
    return tuple(
        comb(dice, hits) * faces**hits * (sides - faces) ** (dice - hits)
        for hits in range(dice + 1)
    )


@cache
def sum_ways(dice: int) -> tuple[int, ...]:
    """Ways for that many d6 to add up to 0, 1, 2..."""
    return (1,) if dice == 0 else convolve(sum_ways(dice - 1), (0, 1, 1, 1, 1, 1, 1))


def convolve(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    """Ways to get each sum of two independent results, in exact integers of any size."""
    ways = [0] * (len(one) + len(other) - 1)
    for first, first_ways in enumerate(one):
        for second, second_ways in enumerate(other):
            ways[first + second] += first_ways * second_ways
    return tuple(ways)


def thresholds(ways: tuple[int, ...], numbers: int) -> tuple[int, ...]:
    """Share out the integers below `numbers` among the results, for a look-up by bisection."""
    total = sum(ways)
    return tuple(so_far * numbers // total for so_far in accumulate(ways))
