"""The solution of a table of payoffs between two sides' plans."""

import numpy as np
from scipy.optimize import linprog

from airsim.runner.chunks import Rows


def equilibrium(gains: Rows) -> Rows:
    """The mix of rows that guarantees the most, whichever column is played against it."""
    rows, columns = gains.shape
    solution = linprog(
        c=[0] * rows + [-1],
        A_ub=np.hstack([-gains.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    assert solution.x is not None, "every finite zero-sum game has a value"
    mix: Rows = np.maximum(solution.x[:rows], 0)
    mix /= mix.sum()
    return mix
