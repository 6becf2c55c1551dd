"""Both sides choose in secret: the payoff table and its solution as a zero-sum game."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog

from airsim.study.batch.chunks import Rows
from airsim.study.batch.spec import Variant, is_rate
from airsim.study.batch.workers import Workers
from airsim.study.intervals import Estimate
from airsim.study.planning import Aim, estimate_of, values_of


@dataclass(frozen=True)
class Strategy:
    side: str
    plans: Sequence[str]
    mix: list[float]
    safest: int
    worst_case: Estimate  # of the safest plan
    dominated: dict[int, tuple[int, bool]]  # by which plan, and whether that is beyond luck


@dataclass(frozen=True)
class Equilibrium:
    payoffs: list[list[Estimate]]  # a row for each plan of the first side
    first: Strategy
    second: Strategy
    value: Estimate
    runs: int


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


def solve(
    cells: Sequence[Variant],
    plans: dict[str, list[str]],
    aim: Aim,
    runs: int,
    seed: int,
    workers: Workers,
) -> Equilibrium:
    """`plans` has the aiming side first, and `cells` goes row by row."""
    (side, rows), (enemy, columns) = plans.items()
    values = values_of(dict(enumerate(cells)), aim.metric, seed, range(runs), workers)
    table = np.array(list(values.values())).reshape(len(rows), len(columns), runs)
    rate = is_rate(aim.metric, cells)
    first = _strategy(side, rows, table, aim.sign, rate)
    second = _strategy(enemy, columns, table.transpose(1, 0, 2), -aim.sign, rate)
    value = estimate_of(np.einsum("r,c,rcn->n", first.mix, second.mix, table))
    return Equilibrium(
        [[estimate_of(cell, rate=rate) for cell in row] for row in table],
        first,
        second,
        value,
        runs,
    )


def _strategy(side: str, plans: list[str], table: Rows, sign: int, rate: bool) -> Strategy:
    gains = (sign * table.mean(axis=2)).round(9)
    dominated = {}
    for plan, own in enumerate(gains):
        better = np.flatnonzero((gains >= own).all(axis=1) & (gains > own).any(axis=1))
        if len(better):
            rival = int(better[gains[better].sum(axis=1).argmax()])
            leads = [estimate_of(sign * lead) for lead in table[rival] - table[plan]]
            dominated[plan] = rival, all(lead.excludes_zero() or not lead.varied for lead in leads)
    safest = int(gains.min(axis=1).argmax())
    worst_case = estimate_of(table[safest, gains[safest].argmin()], rate=rate)
    return Strategy(side, plans, equilibrium(gains).tolist(), safest, worst_case, dominated)
