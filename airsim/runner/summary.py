"""Estimates of metrics and of their differences, from summaries that do not grow with the runs."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from airsim.engine.phase.metrics import NUMBER, RANGES, RATE, Column
from airsim.runner.chunks import Chunk, Rows, Tallies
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


def gap_of(column: Column, variant: Rows, baseline: Rows) -> Estimate:
    """A variant less a baseline, where all the runs are at hand."""
    return Gap(column).add(variant, baseline).estimate()


def tied_with_leader(gaps: Mapping[Key, Estimate], contenders: int) -> list[Key]:
    """The keys whose gap to the leader may be luck.

    The same runs picked the leader from the `contenders`, so every pair of them is allowed for.
    """
    return [key for key, gap in gaps.items() if not gap.is_sure(pairs_among(contenders))]


class Summary:
    """A histogram of each metric, from which its estimate follows exactly."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self.columns = {column.name: column for column in columns}
        self.histograms: dict[str, Counter[float]] = {name: Counter() for name in self.columns}
        self.rates = {name for name, column in self.columns.items() if column.kind == RATE}
        self.runs = 0
        self.tallies = Tallies()
        keys = [column.key for column in self.columns.values()]
        losses = [n for n, key in enumerate(keys) if key == "side.lost"]
        self._outcome_columns = [keys.index("side.margin"), *losses]
        # For each margin and pair of losses: the first run that gave them, and how many did.
        self._outcomes: dict[tuple[float, ...], tuple[int, int]] = {}

    def add(self, chunk: Chunk, start: int) -> None:
        self.runs += len(chunk.rows)
        self.tallies.add(chunk.tallies)
        count_columns(list(self.histograms.values()), chunk.rows)
        outcomes, firsts, counts = np.unique(
            chunk.rows[:, self._outcome_columns], axis=0, return_index=True, return_counts=True
        )
        for outcome, first, count in zip(
            map(tuple, outcomes.tolist()), firsts.tolist(), counts.tolist(), strict=True
        ):
            earliest, so_far = self._outcomes.get(outcome, (start + first, 0))
            self._outcomes[outcome] = earliest, so_far + count

    def estimate(self, name: str) -> Estimate:
        return estimate_of(self.columns[name], self.histograms[name])

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Every metric's estimate. It is cached, so read it only once every chunk is in."""
        return {name: self.estimate(name) for name in self.histograms}

    def examples(self) -> dict[str, tuple[int, float]]:
        """Runs worth a look, each with the first side's margin in it.

        The typical one has the median margin, and the commonest losses among those that do.
        """
        outcomes, passed = sorted(self._outcomes), 0
        for median in outcomes:
            passed += self._outcomes[median][1]
            if 2 * passed >= self.runs:
                break
        typical = max(
            (outcome for outcome in outcomes if outcome[0] == median[0]),
            key=lambda k: self._outcomes[k][1],
        )
        chosen = {"typical": typical, "best": outcomes[-1], "worst": outcomes[0]}
        return {
            label: (self._outcomes[outcome][0], outcome[0]) for label, outcome in chosen.items()
        }


class Differences:
    """A variant less the baseline, run by run, in every metric that both have."""

    def __init__(self, baseline: Summary, variant: Summary) -> None:
        self._gaps = {
            name: Gap(widest([column, variant.columns[name]]))
            for name, column in baseline.columns.items()
            if name in variant.columns
        }
        places = [{name: n for n, name in enumerate(one.columns)} for one in (baseline, variant)]
        self._places = [(places[0][name], places[1][name]) for name in self._gaps]

    def add(self, baseline: Rows, variant: Rows) -> None:
        for gap, (in_baseline, in_variant) in zip(self._gaps.values(), self._places, strict=True):
            gap.add(variant[:, in_variant], baseline[:, in_baseline])

    def is_rate(self, name: str) -> bool:
        return self._gaps[name].is_rate

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {name: gap.estimate() for name, gap in self._gaps.items()}

    @property
    def changed(self) -> dict[str, Estimate]:
        """The differences that were not 0 in every run."""
        return {name: one for name, one in self.estimates.items() if not one.always_zero}
