"""Runs whose true means are known, for feeding to the real estimators in place of played ones."""

from typing import NamedTuple

import numpy as np
from scipy.stats import binom

from airsim.runner.chunks import Chunk


class Law(NamedTuple):
    """What a run can give, and how often."""

    values: tuple
    chances: tuple

    @property
    def mean(self):
        return float(np.dot(self.values, self.chances))

    def draw(self, lots, shape):
        places = np.searchsorted(np.cumsum(self.chances[:-1]), lots.random(shape))
        return np.array(self.values, float)[places]


def chance(share):
    return Law((0, 1), (1 - share, share))


EVEN = Law((-2, -1, 0, 1, 2), (0.1, 0.2, 0.4, 0.2, 0.1))
LOPSIDED = Law(
    (1.2, -0.8, -4.8, -8.8), (0.8, 0.07, 0.06, 0.07)
)  # Its mean is 0, as is that of EVEN.
RARE = Law((0, 5), (0.97, 0.03))


class Drawn:
    """Stands in for the workers. Every metric of a run is what `draw` gives for its task."""

    def __init__(self, variant, draw):
        self._width, self._draw = len(variant.measured), draw

    def get(self, task):
        values = self._draw(task).reshape(task.stop - task.start, -1)
        return Chunk(np.broadcast_to(values, (len(values), self._width)))

    def stream(self, tasks, stored=None):
        return ((task, self.get(task), True) for task in tasks)


def from_table(variant, table):
    """`table` has a row of runs for each variant."""
    return Drawn(variant, lambda task: table[task.variant, task.start : task.stop])


def misses(estimate, truth):
    return not estimate.low - 1e-9 <= truth <= estimate.high + 1e-9


def assert_seldom(trials):
    """Each trial gives whether it erred, or that for each of several claims by name.

    A claim that errs in exactly 5% of trials would pass with 999 seeds in 1,000.
    """
    trials = [one if isinstance(one, dict) else {"": one} for one in trials]
    allowed = binom.ppf(0.999, len(trials), 0.05)
    errors = {claim: sum(bool(one[claim]) for one in trials) for claim in trials[0]}
    print({claim: f"{count / len(trials):.1%}" for claim, count in errors.items()}, len(trials))
    assert {claim: count for claim, count in errors.items() if count > allowed} == {}
