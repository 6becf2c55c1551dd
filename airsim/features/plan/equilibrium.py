"""Both sides choose in secret: the payoff table and its solution as a zero-sum game."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from airsim.engine.phase.metrics import RATE, Column
from airsim.features.plan.candidates import Goal, values_of
from airsim.features.planner.zero_sum import equilibrium
from airsim.runner.chunks import Rows
from airsim.runner.intervals import Estimate, pairs_among
from airsim.runner.spec import Variant, own_metric, shared_column
from airsim.runner.summary import estimate_of, gap_of
from airsim.runner.workers import Workers


@dataclass(frozen=True)
class Strategy:
    side: str
    plans: Sequence[str]
    mix: list[float]
    safest: int
    worst_case: Estimate  # of the safest plan
    dominated: dict[int, tuple[int, bool]]  # by which plan, and whether that is beyond luck
    as_safe: list[int]  # the other plans whose worst case cannot be told from the safest's
    alike: list[list[int]]  # plans that gave the same in every run, whatever the enemy did
    metric: str  # the side's own figure
    sign: int  # which turns the game's metric into that one


@dataclass(frozen=True)
class Equilibrium:
    payoffs: list[list[Estimate]]  # a row for each plan of the first side
    first: Strategy
    second: Strategy
    value: Estimate
    runs: int
    is_rate: bool


def solve(
    cells: Sequence[Variant],
    plans: dict[str, list[str]],
    goal: Goal,
    runs: int,
    seed: int,
    workers: Workers,
) -> Equilibrium:
    """`plans` has the aiming side first, and `cells` goes row by row."""
    (side, rows), (enemy, columns) = plans.items()
    values = values_of(dict(enumerate(cells)), goal.metric, seed, range(runs), workers)
    table = np.array(list(values.values())).reshape(len(rows), len(columns), runs)
    column, metrics = shared_column(goal.metric, cells), cells[0].columns
    first = _strategy(side, rows, table, goal.sign, column, metrics)
    second = _strategy(enemy, columns, table.transpose(1, 0, 2), -goal.sign, column, metrics)
    # Whatever the second side does, the first's mix earns it at least `least`, and whatever the
    # first does, the second's mix holds it to `most`. The true value lies between them, however
    # far luck has bent the mixes, and so does what these two mixes give against each other.
    lows, highs = _bounds(table, goal.sign, column)
    least, most = float((first.mix @ lows).min()), float((highs @ second.mix).max())
    blend = estimate_of(column, np.einsum("r,c,rcn->n", first.mix, second.mix, table))
    value = _held_between(blend, least, most, goal.sign)
    payoffs = [[estimate_of(column, cell) for cell in row] for row in table]
    return Equilibrium(payoffs, first, second, value, runs, column.kind == RATE)


def _bounds(table: Rows, sign: int, column: Column) -> tuple[Rows, Rows]:
    """The least and the most that each payoff times `sign` may be, for all of them at once."""
    cells = table.reshape(-1, table.shape[2])
    wide = [estimate_of(column, cell).among(len(cells)).times(sign) for cell in cells]
    lows, highs = np.array([(one.low, one.high) for one in wide]).T.reshape(2, *table.shape[:2])
    return lows, highs


def _held_between(figure: Estimate, least: float, most: float, sign: int) -> Estimate:
    """`least` and `most` are for the figure times `sign`."""
    own = figure.times(sign)
    return own.between(min(own.mean, round(least, 9)), max(own.mean, round(most, 9))).times(sign)


def _strategy(
    side: str,
    plans: list[str],
    table: Rows,
    sign: int,
    column: Column,
    metrics: Mapping[str, Column],
) -> Strategy:
    gap = partial(gap_of, column)
    gains = (sign * table.mean(axis=2)).round(9)
    # The runs pick which two plans are compared, and against which of the enemy's.
    dominated, pairs = {}, pairs_among(len(plans))
    for plan, own in enumerate(gains):
        better = np.flatnonzero((gains >= own).all(axis=1) & (gains > own).any(axis=1))
        if len(better):
            rival = int(better[gains[better].sum(axis=1).argmax()])
            leads = map(gap, table[rival], table[plan])
            dominated[plan] = rival, all(lead.is_sure(pairs) or lead.always_zero for lead in leads)
    worst = [table[plan, own.argmin()] for plan, own in enumerate(gains)]
    safest = int(gains.min(axis=1).argmax())
    # Any of the safest plan's payoffs may be its true worst, so a riskier plan is below them all.
    as_safe = [
        plan
        for plan, own in enumerate(worst)
        if plan != safest
        and not all(gap(own, cell).is_sure(pairs * gains.shape[1]) for cell in table[safest])
    ]
    least, most = (float(ends[safest].min()) for ends in _bounds(table, sign, column))
    by_results = defaultdict(list)
    for plan, results in enumerate(table):
        by_results[(results.round(9) + 0.0).tobytes()].append(plan)
    return Strategy(
        side,
        plans,
        equilibrium(gains).tolist(),
        safest,
        _held_between(estimate_of(column, worst[safest]), least, most, sign),
        dominated,
        as_safe,
        [same for same in by_results.values() if len(same) > 1],
        *own_metric(metrics, column.name, side),
    )
