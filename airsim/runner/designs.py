"""Two-level factorial designs: which combinations to play, and what each term is in them.

A factor is a set of bits. It is switched off in the cells whose numbers share an odd count of those
bits, so cell 0 has every factor on. A term of several factors is the XOR of theirs, and two terms
with the same bits cannot be told apart.
"""

from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import combinations
from operator import xor

import numpy as np

from airsim.runner.chunks import Rows

_MOST_BITS = 9  # so at most 512 cells
LARGEST_TERM = 3

Term = tuple[int, ...]  # the numbers of its factors


@dataclass(frozen=True)
class Design:
    factors: tuple[int, ...]
    # The fewest factors whose term is the same in every cell; 0 if all combinations are played.
    resolution: int

    @property
    def cells(self) -> int:
        return 1 << min(len(self.factors), _MOST_BITS)

    def is_on(self, cell: int) -> list[bool]:
        """For each factor."""
        return [not (cell & bits).bit_count() % 2 for bits in self.factors]

    @cached_property
    def alike(self) -> list[list[Term]]:
        """Every term, grouped with those that it cannot be told from. The smallest come first."""
        groups: dict[int, list[Term]] = {}
        for size in range(1, LARGEST_TERM + 1):
            for term in combinations(range(len(self.factors)), size):
                groups.setdefault(self._bits(term), []).append(term)
        return list(groups.values())

    def contrast(self, term: Term, values: Rows) -> Rows:
        """The term in each run, from a row of runs for each cell.

        For one factor it is on less off. Each further factor takes the difference again: the term
        with that factor on, less the term with it off. All others are averaged over.
        """
        bits = self._bits(term)
        signs = np.array([1 - 2 * ((cell & bits).bit_count() % 2) for cell in range(self.cells)])
        found: Rows = (signs @ values * 2 ** len(term) / self.cells).round(9) + 0.0
        return found

    def _bits(self, term: Term) -> int:
        return reduce(xor, (self.factors[number] for number in term))


@cache
def design_for(count: int) -> Design:
    """All combinations if they fit, or else the fraction that keeps the most terms apart."""
    if count <= _MOST_BITS:
        return Design(tuple(1 << bit for bit in range(count)), 0)
    found = (Design(_greedy(count, least), least) for least in range(_MOST_BITS + 1, 2, -1))
    return next(one for one in found if len(one.factors) == count)


def _greedy(count: int, resolution: int) -> tuple[int, ...]:
    """Each factor is the first that no few of the earlier ones add up to, as in a lexicode."""
    factors: list[int] = []
    fewest = {0: 0}  # how few factors add up to each set of bits
    basic = [1 << bit for bit in range(_MOST_BITS)]
    for bits in [*basic, *range(1, 1 << _MOST_BITS)]:
        if len(factors) < count and fewest.get(bits, resolution) >= resolution - 1:
            factors.append(bits)
            for other, used in list(fewest.items()):
                fewest[other ^ bits] = min(fewest.get(other ^ bits, used + 1), used + 1)
    return tuple(factors)
