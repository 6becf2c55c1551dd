"""The highest and the lowest cells of a sweep, with those that are tied with them."""

from collections.abc import Sequence

from airsim.runner.chunks import Rows
from airsim.runner.estimating import Gap, tied_with_leader
from airsim.runner.intervals import Estimate, pairs_among
from airsim.runner.running import Played
from airsim.runner.spec import shared_column, spans
from airsim.runner.workers import Workers


def extreme_cells(played: Played, metric: str, cells: range) -> list[list[int]]:
    """The highest cell followed by those that are tied with it, and the same for the lowest."""
    spec, found = played.spec, [summary.estimates[metric] for summary in played.summaries]
    column, ends = shared_column(metric, spec.variants), []
    wide = {n: found[n].among(pairs_among(len(found))) for n in cells}
    for sign in (1, -1):
        leader, *others = sorted(cells, key=lambda n: -sign * round(found[n].mean, 9))
        near = [n for n in others if _may_be_tied(wide[n], wide[leader])]
        ends.append((leader, {n: Gap(column) for n in near}))
    _add_runs(
        [(n, leader, gap) for leader, gaps in ends for n, gap in gaps.items()], played, metric
    )
    # The cells of a sweep's other scenarios count too, so that the report as a whole errs seldom.
    return [
        [leader, *tied_with_leader({n: gap.estimate() for n, gap in gaps.items()}, len(found))]
        for leader, gaps in ends
    ]


def _may_be_tied(one: Estimate, other: Estimate) -> bool:
    """Cells whose sound intervals are apart surely differ, so their runs need not be read back."""
    return one.unreliable or other.unreliable or one.overlaps(other)


def _add_runs(gaps: Sequence[tuple[int, int, Gap]], played: Played, metric: str) -> None:
    """The cells share their dice, so only their runs, taken pair by pair, tell near ones apart."""
    spec = played.spec
    formulas = {n: spec.variants[n].formula(metric) for *pair, _ in gaps for n in pair}
    for start, stop in spans(0, spec.runs, spec.chunk):
        tasks = (spec.variants[n].task(n, spec.seed, start, stop) for n in formulas)
        values: dict[int, Rows] = {
            task.variant: formulas[task.variant].of(chunk.rows)
            for task, chunk, _ in Workers().stream(tasks, played.store.get)
        }
        for cell, leader, gap in gaps:
            gap.add(values[cell], values[leader])


def extremes_by_interval(found: list[Estimate], cells: range) -> list[list[int]]:
    """Like `extreme_cells`, for a fight's cells, which are tied if their intervals overlap."""
    ends, wide = [], [one.among(len(found)) for one in found]
    for sign in (1, -1):
        leader, *_ = ranked = sorted(cells, key=lambda n: -sign * round(found[n].mean, 9))
        ends.append([n for n in ranked if wide[n].overlaps(wide[leader])])
    return ends
