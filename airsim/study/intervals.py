"""Estimates with 95% intervals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

Z = NormalDist().inv_cdf(0.975)
# With fewer runs than this away from its commonest value, an interval is not to be trusted.
FEWEST_VARIED = 10

Histogram = Mapping[float, int]  # each value, and the number of runs that gave it


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float | None
    high: float | None
    varied: int  # runs that differed from the commonest value
    error: float | None = None  # the standard error
    runs: int = 0
    above: int = 0  # runs with a value over 0
    below: int = 0
    cut: float = 0  # the length of interval that lay outside what the metric can be

    @property
    def unreliable(self) -> bool:
        return self.varied < FEWEST_VARIED

    @property
    def half_width(self) -> float:
        """Before any cut, which makes an estimate no more precise."""
        if self.low is None or self.high is None:
            return math.inf
        return (self.high - self.low + self.cut) / 2

    @property
    def always_zero(self) -> bool:
        return not self.varied and not self.mean

    def within(self, least: float, most: float) -> "Estimate":
        """With its interval held to what the figure can be."""
        if self.low is None or self.high is None:
            return self
        low = min(self.mean, max(self.low, float(least)))
        high = max(self.mean, min(self.high, float(most)))
        return replace(
            self, low=low, high=high, cut=self.cut + (low - self.low) + (self.high - high)
        )

    def times(self, sign: int) -> "Estimate":
        """With -1, the same figure as the other side sees it."""
        if sign > 0:
            return self
        # Taken from 0, since negation would give JSON a -0.0.
        low, high = (None if end is None else 0 - end for end in (self.high, self.low))
        return replace(
            self, mean=0 - self.mean, low=low, high=high, above=self.below, below=self.above
        )

    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)

    def is_sure(self, comparisons: int = 1) -> bool:
        """Does it differ from 0, allowing for so many comparisons (by Bonferroni's rule)?"""
        if self.error is None or self.runs < 2 or not self.excludes_zero():
            return False
        tail = 0.025 / comparisons
        if comparisons > 1 and abs(self.mean) <= student(1 - tail, self.runs - 1) * self.error:
            return False
        if not self.unreliable:
            return True
        # The interval is rough, so the sign test, which assumes nothing of the spread, must agree.
        from scipy.special import bdtr

        agreeing, opposed = (self.above, self.below) if self.mean > 0 else (self.below, self.above)
        return agreeing >= FEWEST_VARIED and bool(bdtr(opposed, agreeing + opposed, 0.5) < tail)

    def to_dict(self) -> dict[str, Any]:
        return {
            "mean": self.mean,
            "low": self.low,
            "high": self.high,
            "unreliable": self.unreliable,
        }


def student(quantile: float, freedom: int) -> float:
    from scipy.special import stdtrit  # scipy.stats would take a second to import.

    return float(stdtrit(freedom, quantile))


def mean_of(histogram: Histogram) -> Estimate:
    """Student's t interval. Exact sums make it independent of the order of the runs."""
    runs = sum(histogram.values())
    varied = runs - max(histogram.values())
    mean = (
        math.fsum(value * n for value, n in histogram.items()) / runs
        if varied
        else next(iter(histogram))
    )
    if runs < 2:
        return Estimate(mean, None, None, varied)
    squares = math.fsum(n * (value - mean) ** 2 for value, n in histogram.items())
    error = math.sqrt(squares / (runs - 1) / runs)
    reach = student(0.975, runs - 1) * error
    above = sum(n for value, n in histogram.items() if value > 0)
    below = sum(n for value, n in histogram.items() if value < 0)
    return Estimate(mean, mean - reach, mean + reach, varied, error, runs, above, below)


def wilson(hits: float, runs: int) -> tuple[float, float]:
    centre = (hits + Z**2 / 2) / (runs + Z**2)
    reach = Z * math.sqrt(hits * (runs - hits) / runs + Z**2 / 4) / (runs + Z**2)
    return 0.0 if hits == 0 else centre - reach, 1.0 if hits == runs else centre + reach


def rate_of(hits: int, runs: int) -> Estimate:
    rate = hits / runs
    error = math.sqrt(rate * (1 - rate) / runs)
    return Estimate(rate, *wilson(hits, runs), min(hits, runs - hits), error, runs, hits)


def paired_rates(both: int, gained: int, lost: int, runs: int) -> Estimate:
    """The difference of two rates on the same runs: method 10 of Newcombe (1998).

    `gained` runs had the event in the variant only, and `lost` in the baseline only.
    """
    neither = runs - both - gained - lost
    variant, baseline = (both + gained) / runs, (both + lost) / runs
    (variant_low, variant_high), (base_low, base_high) = (
        wilson(both + gained, runs),
        wilson(both + lost, runs),
    )
    margins = (both + gained) * (lost + neither) * (both + lost) * (gained + neither)
    cross = float(both * neither - gained * lost)
    if cross > 0:
        cross = max(cross - runs / 2, 0)
    correlation = cross / math.sqrt(margins) if margins else 0

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(0, one**2 - 2 * correlation * one * other + other**2))

    difference = (gained - lost) / runs
    low = difference - combined(variant - variant_low, base_high - baseline)
    high = difference + combined(variant_high - variant, baseline - base_low)
    varied = runs - max(gained, lost, both + neither)
    error = math.sqrt(max(0, (gained + lost) / runs - difference**2) / max(1, runs - 1))
    return Estimate(difference, low, high, varied, error, runs, gained, lost).within(-1, 1)
