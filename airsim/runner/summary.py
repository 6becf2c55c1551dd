"""Running summaries of a batch, whose size does not grow with the number of runs."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from airsim.engine.phase.metrics import RATE, Column
from airsim.runner.chunks import Chunk, Rows, Tallies
from airsim.runner.estimating import Gap, count_columns, estimate_of, widest
from airsim.runner.intervals import Estimate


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
