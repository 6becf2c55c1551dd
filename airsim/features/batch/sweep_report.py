"""The report of `sweep`, over scenarios or over a fight, with its highest and lowest cells."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import starmap
from typing import Any

from airsim.base.language import tr
from airsim.features.batch.comparison_report import headline_metric
from airsim.present import estimates
from airsim.present.blocks import Plot, Report, Table, numbered
from airsim.present.estimates import batch_title
from airsim.present.terms import Terms
from airsim.runner.chunks import Rows
from airsim.runner.intervals import FEWEST_VARIED, Estimate, pairs_among
from airsim.runner.running import PlayedBatch
from airsim.runner.spec import shared_column, spans
from airsim.runner.summary import Gap, tied_with_leader
from airsim.runner.variants import SCENARIO, VARIANT
from airsim.runner.workers import Workers

_MOST_CELLS_LISTED = 200
_MOST_HEAT_MAPS = 12


@dataclass(frozen=True)
class Grid:
    """One metric in every cell."""

    title: str
    metric: str
    rate: bool
    cells: Sequence[Mapping[str, Any]]
    found: Sequence[Estimate]
    # Given some cells, it finds the highest with those tied with it, and the lowest likewise.
    extremes: Callable[[range], list[list[int]]]
    runs: int | None  # none if every figure is exact
    terms: Terms

    @property
    def measure(self) -> str:
        return self.terms.metric(self.metric)

    @property
    def outer(self) -> str:
        """The variable whose values are each ranked among their own cells, if there is one."""
        return next((key for key in (SCENARIO, VARIANT) if key in self.cells[0]), "")

    def groups(self) -> list[range]:
        size = len(self.cells) // len(axes_of(self.cells).get(self.outer, [""]))
        return [range(first, first + size) for first in range(0, len(self.cells), size)]

    def ties(self) -> dict[str, list[dict[str, Any]]]:
        """The values of the highest cell and of those tied with it, and of the lowest likewise."""
        ends = [
            [list(cells)] * 2 if self.is_flat(cells) or self.is_too_short else self.extremes(cells)
            for cells in self.groups()
        ]
        return {
            key: [dict(self.cells[n]) for own in ends for n in own[place]]
            for place, key in enumerate(("highest", "lowest"))
        }

    def is_flat(self, cells: range) -> bool:
        return len({round(self.found[n].mean, 9) for n in cells}) == 1

    @property
    def is_too_short(self) -> bool:
        """It has too few runs to rank its cells."""
        return self.runs is not None and self.runs < FEWEST_VARIED

    def in_words(self, cell: int, picked_from: int = 1) -> list[str]:
        if self.runs is None:
            return [estimates.value(self.found[cell].mean, rate=self.rate)]
        return estimates.cells(self.found[cell].among(picked_from), rate=self.rate)


def axes_of(cells: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    first, *_ = those = list(cells)
    return {path: list({repr(one[path]): one[path] for one in those}.values()) for path in first}


def grid_of(played: PlayedBatch) -> Grid:
    spec, metric = played.spec, headline_metric(played.spec)
    titles = dict.fromkeys(one.scenario.title for one in spec.variants)
    name = ", ".join(titles) if SCENARIO in spec.variants[0].values else next(iter(titles))
    return Grid(
        batch_title(name, spec.runs, spec.seed),
        metric,
        all(metric in summary.rates for summary in played.summaries),
        [variant.values for variant in spec.variants],
        [summary.estimates[metric] for summary in played.summaries],
        cache(partial(extreme_cells, played, metric)),  # The page and the screen both ask.
        spec.runs,
        Terms.of_variants(spec.variants),
    )


def _answers(grid: Grid, cells: range) -> Iterator[str]:
    metric, found = grid.measure, grid.found

    def value(cell: int) -> str:
        mean, *interval = grid.in_words(cell, len(cells))
        return f"{mean} ({interval[0]})" if interval else mean

    if grid.is_flat(cells):
        yield tr(
            "{metric} is the same in every cell: {value}.", metric=metric, value=value(cells[0])
        )
        if len(cells) > 1:
            yield tr("All the cells are tied.")
        return
    if grid.is_too_short:
        yield tr("It takes at least {count} runs to rank the cells.", count=FEWEST_VARIED)
        return
    highest, lowest = grid.extremes(cells)
    if len(highest) == len(lowest) == len(cells):
        yield tr(
            "All the cells are tied: these runs cannot tell them apart in {metric}.", metric=metric
        )
        return
    for ends, alone, claim in (
        (highest, tr("{metric} is highest with {cell}: {value}."), tr("the highest {metric}")),
        (lowest, tr("{metric} is lowest with {cell}: {value}."), tr("the lowest {metric}")),
    ):
        names = [
            grid.terms.changes({p: v for p, v in grid.cells[n].items() if p != grid.outer})
            for n in ends
        ]
        if len(ends) == 1 or grid.runs is None:
            yield alone.format(metric=metric, cell=estimates.listed(names), value=value(ends[0]))
        else:
            means = [estimates.value(found[n].mean, rate=grid.rate) for n in ends]
            tied = [f"{name} ({mean})" for name, mean in zip(names, means, strict=True)]
            yield estimates.tie(claim.format(metric=metric), tied)


def sweep_report(grid: Grid) -> Report:
    """Each scenario's cells are ranked among themselves."""
    axes, report = axes_of(grid.cells), Report(grid.title)
    for name, cells in zip(axes.get(grid.outer, [""]), grid.groups(), strict=True):
        title = grid.terms.value(grid.outer or SCENARIO, name)
        report.answer(*(f"{title}: {line}" if name else line for line in _answers(grid, cells)))
    rows = [
        [*starmap(grid.terms.value, values.items()), *grid.in_words(number)]
        for number, values in enumerate(grid.cells[:_MOST_CELLS_LISTED])
    ]
    headings = [*map(grid.terms.setting, axes)]
    headings += [tr("exactly")] if grid.runs is None else estimates.headings()
    report.add(Table(grid.measure, headings, rows, len(axes)))
    if grid.runs is not None:
        report.note(estimates.picking_note())
    report.note(tr("summary.csv has every metric of every cell."))
    return estimates.explain_doubts(report)


def sweep_plots(grid: Grid) -> Iterator[Plot]:
    from airsim.present.plots import batches, grids

    axes, metric, found = axes_of(grid.cells), grid.measure, grid.found
    terms = grid.terms
    title, (*outer, last) = f"{grid.title}: {metric}", axes
    width = len(axes[last])
    if outer in ([], [grid.outer]):
        values = [
            value if type(value) in (int, float) else terms.value(last, value)
            for value in axes[last]
        ]
        names = [terms.value(grid.outer or SCENARIO, name) for name in axes.get(grid.outer, [""])]
        curves = {name: found[n * width : (n + 1) * width] for n, name in enumerate(names)}
        panels = {tr("exactly") if grid.runs is None else tr("mean, with its 95% interval"): curves}
        axis = terms.setting(last), values
        yield Plot(
            "sweep", metric, partial(batches.curve_panels, title, axis, panels, rate=grid.rate)
        )
        return
    # With more than two variables, each setting of the others gets a heat map of the last two.
    rows, columns = (
        (terms.setting(path), [terms.value(path, value) for value in axes[path]])
        for path in (outer[-1], last)
    )
    size = len(rows[1]) * width
    for number, start in enumerate(range(0, len(found), size)[:_MOST_HEAT_MAPS], 1):
        means = [[e.mean for e in found[n : n + width]] for n in range(start, start + size, width)]
        fixed = terms.changes({path: grid.cells[start][path] for path in outer[:-1]})
        texts = [[estimates.value(mean, rate=grid.rate) for mean in row] for row in means]
        heading = f"{metric}, {fixed}" if fixed else title
        name = numbered("sweep", number, bool(fixed))
        yield Plot.titled(name, heading, grids.heat_map, means, texts, rows, columns)


def extreme_cells(played: PlayedBatch, metric: str, cells: range) -> list[list[int]]:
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


def _add_runs(gaps: Sequence[tuple[int, int, Gap]], played: PlayedBatch, metric: str) -> None:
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
