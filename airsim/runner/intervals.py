"""Estimates with 95% intervals, and the one rule by which several comparisons are allowed for.

Every interval is Clopper and Pearson's, carried over from chances to any figure. Each end is a
quantile of the mean when the runs are weighted at random (the Bayesian bootstrap) and one more run
is imagined at that extreme. Unlike a symmetrical interval, it holds for rare and lopsided results.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

_TAIL = 0.025  # The truth may lie beyond each end this often.
# With fewer runs than this away from its commonest value, an interval is not to be trusted.
FEWEST_VARIED = 10

Histogram = Mapping[float, int]  # each value, and the number of runs that gave it


@dataclass(frozen=True)
class _Sample:
    """All that an interval needs to know of the runs."""

    runs: int
    mean: float
    squares: float  # of the runs' distances from the mean
    seen: tuple[float, float]  # the least and the greatest value of any run
    possible: tuple[float, float]  # the least and the greatest that the figure can be
    is_chance: bool  # If so, the next run may well give either end of `possible`.
    above: int  # runs with a value over 0
    below: int

    def mirrored(self) -> "_Sample":
        # Taken from 0, since negation would give JSON a -0.0.
        return replace(
            self,
            mean=0 - self.mean,
            seen=(0 - self.seen[1], 0 - self.seen[0]),
            possible=(0 - self.possible[1], 0 - self.possible[0]),
            above=self.below,
            below=self.above,
        )

    def interval(self, tail: float) -> tuple[float | None, float | None]:
        if self.runs < 2 and not self.is_chance:
            return None, None
        return self._low(tail, 1), 0 - self._low(tail, -1)

    def _low(self, tail: float, sign: int) -> float:
        """The lower end for the figure times `sign`."""
        from scipy.special import betaincinv, stdtrit  # scipy.stats would take a second to import.

        runs, mean = self.runs, sign * self.mean
        least, most = (sign * end for end in self.seen[::sign])
        floor = min(least, sign * self.possible[::sign][0])
        # With no known extreme, the imagined run lies as far off as the farthest real one.
        imagined = floor if self.is_chance else max(floor, min(least, 2 * mean - most))
        width, drop = most - imagined, mean - imagined
        if width <= 0 or drop <= 0:
            return mean
        # The weighted mean is taken as a beta variable with its own mean and variance. For runs
        # that give only 0 or 1, that is exact.
        centre = drop * runs / (runs + 1) / width
        variance = (self.squares + drop**2 * runs / (runs + 1)) / (runs + 1) / (runs + 2) / width**2
        weight = centre * (1 - centre) / variance - 1
        low = imagined + width * float(betaincinv(centre * weight, (1 - centre) * weight, tail))
        if not self.is_chance:
            # A few runs understate the spread, which Student's interval allows for.
            error = math.sqrt(self.squares / (runs - 1) / runs)
            low = min(low, mean + float(stdtrit(runs - 1, tail)) * error)
        return max(floor, low)


class EstimateEntry(TypedDict):
    """A mean with its 95% interval, as JSON holds it. One run gives no interval."""

    mean: float
    low: float | None
    high: float | None
    unreliable: bool  # Too few runs differed from the rest to trust the interval.


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float | None
    high: float | None
    varied: int  # runs that differed from the commonest value
    _sample: _Sample | None = field(default=None, repr=False)

    @property
    def runs(self) -> int:
        return 0 if self._sample is None else self._sample.runs

    @property
    def unreliable(self) -> bool:
        return self.varied < FEWEST_VARIED

    @property
    def half_width(self) -> float:
        return math.inf if self.low is None or self.high is None else (self.high - self.low) / 2

    @property
    def reach(self) -> float:
        """From the mean to the farther end, for an interval that is told with a ± sign."""
        if self.low is None or self.high is None:
            return math.inf
        return max(self.mean - self.low, self.high - self.mean)

    @property
    def always_zero(self) -> bool:
        return not self.varied and not self.mean

    def times(self, sign: int) -> "Estimate":
        """The estimate times 1 or -1, which is how the other side sees a margin."""
        if sign > 0:
            return self
        low, high = (None if end is None else 0 - end for end in (self.high, self.low))
        sample = self._sample and self._sample.mirrored()
        return Estimate(0 - self.mean, low, high, self.varied, sample)

    def among(self, count: int) -> "Estimate":
        """The same mean, with an interval so wide that `count` of them hold together at 95%.

        This is Bonferroni's rule. A figure that was picked from `count` others needs it too.
        """
        if self._sample is None:
            return self
        low, high = self._sample.interval(_TAIL / max(1, count))
        return replace(self, low=low, high=high)

    def between(self, low: float | None, high: float | None) -> "Estimate":
        """The same mean, with an interval that was worked out from other estimates."""
        return Estimate(self.mean, low, high, self.varied)

    def overlaps(self, other: "Estimate") -> bool:
        if self.low is None or self.high is None or other.low is None or other.high is None:
            return True
        return max(self.low, other.low) <= min(self.high, other.high) + 1e-9

    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)

    def is_sure(self, comparisons: int = 1) -> bool:
        """Does it differ from 0, allowing for so many comparisons?"""
        sample = self._sample
        if sample is None or not self.excludes_zero():
            return False
        if not self.among(comparisons).excludes_zero():
            return False
        if not self.unreliable:
            return True
        # The interval is rough, so the sign test, which assumes nothing of the spread, must agree.
        from scipy.special import bdtr

        agreeing, opposed = (sample.above, sample.below)[:: 1 if self.mean > 0 else -1]
        chance = float(bdtr(opposed, agreeing + opposed, 0.5))
        return agreeing >= FEWEST_VARIED and chance < _TAIL / max(1, comparisons)

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in EstimateEntry.__annotations__}


def pairs_among(count: int) -> int:
    """The number of pairs, any of which the runs themselves might have picked for comparison."""
    return count * (count - 1) // 2


def mean_of(
    histogram: Histogram,
    least: float = -math.inf,
    most: float = math.inf,
    *,
    is_chance: bool = False,
) -> Estimate:
    """The mean of a figure that lies between `least` and `most`.

    With `is_chance`, the figure is a chance, a blend of chances or the difference of two, so a run
    may reach either bound though none has yet. Exact sums make the result independent of the order
    of the runs.
    """
    counts = {value: n for value, n in histogram.items() if n}
    runs = sum(counts.values())
    varied = runs - max(counts.values())
    mean = math.fsum(value * n for value, n in counts.items()) / runs if varied else min(counts)
    sample = _Sample(
        runs,
        float(mean),
        math.fsum(n * (value - mean) ** 2 for value, n in counts.items()),
        (min(counts), max(counts)),
        (float(least), float(most)),
        is_chance,
        sum(n for value, n in counts.items() if value > 0),
        sum(n for value, n in counts.items() if value < 0),
    )
    return Estimate(sample.mean, *sample.interval(_TAIL), varied, sample)


def rate_of(hits: int, runs: int) -> Estimate:
    return mean_of({1: hits, 0: runs - hits}, 0, 1, is_chance=True)
