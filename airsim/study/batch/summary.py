"""What is kept of the runs as they come in. None of it grows with their number."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from airsim.phase.metrics import RATE, Column
from airsim.study.batch.chunks import Chunk, Rows, Tallies
from airsim.study.intervals import Estimate, mean_of, paired_rates, rate_of


def count_into(histogram: Counter[float], values: Rows) -> None:
    # Rounded, so that a difference of thirds that should be 0 is 0; and -0.0 becomes 0.0.
    distinct, counts = np.unique(values.round(9) + 0.0, return_counts=True)
    histogram.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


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
        self._telling = [keys.index("side.margin"), *losses]
        # For each margin and pair of losses: the first run that gave them, and how many did.
        self._kinds: dict[tuple[float, ...], tuple[int, int]] = {}

    def add(self, chunk: Chunk, start: int) -> None:
        self.runs += len(chunk.rows)
        self.tallies.add(chunk.tallies)
        for histogram, values in zip(self.histograms.values(), chunk.rows.T, strict=True):
            count_into(histogram, values)
        kinds, firsts, counts = np.unique(
            chunk.rows[:, self._telling], axis=0, return_index=True, return_counts=True
        )
        for kind, first, count in zip(
            map(tuple, kinds.tolist()), firsts.tolist(), counts.tolist(), strict=True
        ):
            earliest, so_far = self._kinds.get(kind, (start + first, 0))
            self._kinds[kind] = earliest, so_far + count

    def estimate(self, name: str) -> Estimate:
        histogram = self.histograms[name]
        return rate_of(histogram[1], self.runs) if name in self.rates else mean_of(histogram)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Read it only once every chunk is in."""
        return {name: self.estimate(name) for name in self.histograms}

    def examples(self) -> dict[str, tuple[int, float]]:
        """Runs worth a look, each with the first side's margin in it.

        The typical one has the median margin, and the commonest losses among those that do.
        """
        kinds, passed = sorted(self._kinds), 0
        for median in kinds:
            passed += self._kinds[median][1]
            if 2 * passed >= self.runs:
                break
        typical = max(
            (kind for kind in kinds if kind[0] == median[0]), key=lambda k: self._kinds[k][1]
        )
        chosen = {"typical": typical, "best": kinds[-1], "worst": kinds[0]}
        return {label: (self._kinds[kind][0], kind[0]) for label, kind in chosen.items()}


class Differences:
    """A variant less the baseline, run by run, in every metric that both have."""

    def __init__(self, baseline: Summary, variant: Summary) -> None:
        self._baseline, self._variant = baseline, variant
        self._histograms = {
            n: Counter[float]() for n in baseline.histograms if n in variant.histograms
        }
        self._columns = [
            [list(summary.histograms).index(name) for name in self._histograms]
            for summary in (baseline, variant)
        ]

    def add(self, baseline: Rows, variant: Rows) -> None:
        differences = variant[:, self._columns[1]] - baseline[:, self._columns[0]]
        for histogram, values in zip(self._histograms.values(), differences.T, strict=True):
            count_into(histogram, values)

    def is_rate(self, name: str) -> bool:
        return name in self._baseline.rates and name in self._variant.rates

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {
            name: self._estimate(name, histogram) for name, histogram in self._histograms.items()
        }

    def _estimate(self, name: str, histogram: Counter[float]) -> Estimate:
        if not self.is_rate(name):
            return mean_of(histogram)
        gained, lost = histogram[1], histogram[-1]
        return paired_rates(
            self._baseline.histograms[name][1] - lost, gained, lost, histogram.total()
        )
