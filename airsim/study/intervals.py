"""Estimates with 95% intervals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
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

    @property
    def unreliable(self) -> bool:
        return self.varied < FEWEST_VARIED

    @property
    def half_width(self) -> float:
        return math.inf if self.low is None or self.high is None else (self.high - self.low) / 2

    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)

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
    return Estimate(mean, mean - reach, mean + reach, varied, error)


def wilson(hits: int, runs: int) -> tuple[float, float]:
    centre = (hits + Z**2 / 2) / (runs + Z**2)
    reach = Z * math.sqrt(hits * (runs - hits) / runs + Z**2 / 4) / (runs + Z**2)
    return 0.0 if hits == 0 else centre - reach, 1.0 if hits == runs else centre + reach


def rate_of(hits: int, runs: int) -> Estimate:
    rate = hits / runs
    return Estimate(
        rate, *wilson(hits, runs), min(hits, runs - hits), math.sqrt(rate * (1 - rate) / runs)
    )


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
    return Estimate(difference, low, high, runs - max(gained, lost, both + neither))
