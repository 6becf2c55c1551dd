"""The highest and the lowest cells of a sweep, with those that are tied with them."""

from airsim.study.batch.running import Played
from airsim.study.batch.spec import shared_column, spans
from airsim.study.batch.workers import Workers
from airsim.study.estimating import Gap, tied_with_leader
from airsim.study.intervals import Estimate

_ENOUGH_RUNS = 30


def extreme_cells(played: Played, metric: str, sign: int) -> list[int]:
    """The cell that is highest (`sign` 1) or lowest (-1), then those that luck may part from it."""
    spec, found = played.spec, [summary.estimates[metric] for summary in played.summaries]
    leader, *others = sorted(range(len(found)), key=lambda n: -sign * round(found[n].mean, 9))
    near = [n for n in others if spec.runs < _ENOUGH_RUNS or _near(found[n], found[leader])]
    if not near:
        return [leader]
    # The cells share their dice, so only their runs, taken pair by pair, can tell near ones apart.
    column = shared_column(metric, spec.variants)
    gaps = {n: Gap(column) for n in near}
    tasks = (
        spec.variants[n].task(n, spec.seed, start, stop)
        for start, stop in spans(0, spec.runs, spec.chunk)
        for n in (leader, *near)
    )
    for task, chunk, _ in Workers().stream(tasks, played.store.get):
        values = chunk.rows[:, list(spec.variants[task.variant].columns).index(metric)]
        if task.variant == leader:
            leading = values
        else:
            gaps[task.variant].add(values, leading)
    return [leader, *tied_with_leader({n: gap.estimate() for n, gap in gaps.items()}, len(others))]


def _near(one: Estimate, other: Estimate) -> bool:
    """Further apart, they surely differ, however many cells there are and whatever the dice."""
    return abs(one.mean - other.mean) <= 2.5 * (one.half_width + other.half_width) + 1e-9
