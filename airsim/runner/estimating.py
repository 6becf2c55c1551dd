"""The estimate that suits a metric, and ties between variants that were played on the same dice."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from airsim.engine.phase.metrics import NUMBER, RANGES, RATE, Column
from airsim.runner.chunks import Rows
from airsim.runner.intervals import Estimate, Histogram, mean_of, pairs_among

Key = TypeVar("Key")


def count_into(histogram: Counter[float], values: Rows) -> None:
    count_columns([histogram], values[:, np.newaxis])


def count_columns(histograms: list[Counter[float]], rows: Rows) -> None:
    """Count each column into its histogram. One sort serves all, as there may be thousands."""
    # Rounded, so that a difference of thirds that should be 0 is 0; and -0.0 becomes 0.0.
    columns = np.sort(rows.T.round(9) + 0.0)
    is_first = np.ones(columns.shape, bool)
    is_first[:, 1:] = columns[:, 1:] != columns[:, :-1]
    firsts = np.flatnonzero(is_first)
    counts = np.diff(firsts, append=columns.size)
    for number, value, count in zip(
        (firsts // len(rows)).tolist(), columns[is_first].tolist(), counts.tolist(), strict=True
    ):
        histograms[number][value] += count


def widest(columns: Iterable[Column]) -> Column:
    """One metric as several variants have it: a rate only if it is one in each."""
    first, *_ = those = list(columns)
    return replace(
        first,
        kind=first.kind if all(one.kind == first.kind for one in those) else NUMBER,
        low=min(one.low for one in those),
        high=max(one.high for one in those),
    )


def _range_of(column: Column) -> tuple[float, float]:
    return RANGES[RATE] if column.kind == RATE else (column.low, column.high)


def estimate_of(column: Column, runs: Histogram | Rows) -> Estimate:
    """The metric's mean, from its histogram or from its value in each run."""
    if isinstance(runs, np.ndarray):
        histogram: Counter[float] = Counter()
        count_into(histogram, runs)
        runs = histogram
    return mean_of(runs, *_range_of(column), is_chance=column.kind == RATE)


class Gap:
    """A variant less a baseline in one metric, run by run."""

    def __init__(self, column: Column) -> None:
        """`column` must be wide enough for both."""
        self.is_rate = column.kind == RATE
        least, most = _range_of(column)
        self._reach = most - least
        self._histogram: Counter[float] = Counter()

    def add(self, variant: Rows, baseline: Rows) -> "Gap":
        count_into(self._histogram, variant - baseline)
        return self

    def estimate(self) -> Estimate:
        return mean_of(self._histogram, -self._reach, self._reach, is_chance=self.is_rate)


def tied_with_leader(gaps: Mapping[Key, Estimate], contenders: int) -> list[Key]:
    """The keys whose gap to the leader may be luck.

    The same runs picked the leader from the `contenders`, so every pair of them is allowed for.
    """
    return [key for key, gap in gaps.items() if not gap.is_sure(pairs_among(contenders))]


def gap_of(column: Column, variant: Rows, baseline: Rows) -> Estimate:
    """A variant less a baseline, where all the runs are at hand."""
    return Gap(column).add(variant, baseline).estimate()
