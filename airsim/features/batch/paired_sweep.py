"""What `sweep --variant` adds to a sweep: each variant less the scenario, point by point."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from airsim.base.language import tr
from airsim.features.batch.sweep_report import Grid, axes_of
from airsim.present import estimates
from airsim.present.blocks import Plot, Report, Table
from airsim.present.estimate_rows import estimate_entries
from airsim.runner.intervals import Estimate
from airsim.runner.running import PlayedBatch
from airsim.runner.variants import VARIANT

_MOST_PANELS = 12


@dataclass(frozen=True)
class Paired:
    grid: Grid
    baseline: str
    points: list[Mapping[str, Any]]
    gaps: dict[str, list[Estimate]]  # by variant, for each point

    @property
    def comparisons(self) -> int:
        return len(self.points) * len(self.gaps)

    def label(self, point: int) -> str:
        return self.grid.terms.changes(self.points[point])


def paired_of(played: PlayedBatch, grid: Grid) -> Paired:
    size, gaps = played.spec.baselines, dict[str, list[Estimate]]()
    for variant, own in zip(played.spec.variants[size:], played.differences, strict=True):
        gaps.setdefault(variant.values[VARIANT], []).append(own.estimates[grid.metric])
    points = [{p: value for p, value in one.items() if p != VARIANT} for one in grid.cells[:size]]
    return Paired(grid, grid.cells[0][VARIANT], [*points], gaps)


def sentences(found: Paired) -> Iterator[str]:
    for name, gaps in found.gaps.items():
        verdicts = [estimates.verdict(one, found.comparisons) for one in gaps]
        for verdict in dict.fromkeys(verdicts):
            points = [found.label(n) for n, own in enumerate(verdicts) if own == verdict]
            text = tr("{variant}, {metric}: {verdict}, with {points}.")
            if len(points) == len(gaps):
                text = tr("{variant}, {metric}: {verdict}, at every point.")
            values = {"verdict": verdict, "points": estimates.listed(points)}
            yield text.format(variant=name, metric=found.grid.measure, **values)


def paired_report(found: Paired, plain: Report) -> Report:
    """`plain` is the sweep's own report, of which the table is kept."""
    report, rate = Report(plain.title), found.grid.rate
    report.answer(*sentences(found))
    headings = [tr("point"), tr("verdict"), tr("difference"), tr("95% interval")]
    for name, gaps in found.gaps.items():
        rows = [
            [
                found.label(n),
                estimates.verdict(gap, found.comparisons),
                *estimates.cells(gap, rate=rate, signed=True),
            ]
            for n, gap in enumerate(gaps)
        ]
        title = tr(
            "{variant} less {baseline}, with 95% intervals", variant=name, baseline=found.baseline
        )
        report.add(Table(title, headings, rows, 2))
    report.add(*(block for block in plain.blocks if isinstance(block, Table)))
    report.note(
        tr(
            "Each interval holds on its own. A verdict also allows for how many are given, so it "
            "can need more than an interval that leaves out 0."
        )
    )
    return estimates.explain_doubts(report)


def paired_plot(found: Paired) -> Plot:
    from airsim.present.plots.batches import curve_panels

    grid, (*outer, last) = found.grid, (axes := axes_of(found.points))
    values: list[float | str] = [
        one if type(one) in (int, float) else grid.terms.value(last, one) for one in axes[last]
    ]
    # The scenario itself is the line at 0, so each variant has the colour of the sweep's own plot.
    curves = {found.baseline: [Estimate(0, None, None, 0)] * len(values)}
    caption = tr("The difference, with its 95% interval")
    panels: dict[str, dict[str, list[Estimate]]] = {}
    for first in range(0, len(found.points), len(values))[:_MOST_PANELS]:
        fixed = grid.terms.changes({path: found.points[first][path] for path in outer})
        own = {name: gaps[first : first + len(values)] for name, gaps in found.gaps.items()}
        panels[fixed or caption] = curves | own
    title, axis = f"{grid.title}: {grid.measure}", (grid.terms.setting(last), values)
    return Plot("differences", caption, partial(curve_panels, title, axis, panels, rate=grid.rate))


def results_of(played: PlayedBatch, found: Paired) -> list[dict[str, Any]]:
    """One for the scenario, and one for each variant."""
    size, results = len(found.points), list[dict[str, Any]]()
    for number, (variant, summary) in enumerate(played.by_variant):
        if not number % size:
            results.append({"name": variant.values[VARIANT], "cells": []})
        cell: dict[str, Any] = {
            "values": found.points[number % size],
            "metrics": estimate_entries(summary.estimates),
        }
        if number >= size:
            gaps = played.differences[number - size].estimates
            is_sure = gaps[found.grid.metric].is_sure(found.comparisons)
            cell |= {"differences": estimate_entries(gaps), "sure": is_sure}
        results[-1]["cells"].append(cell)
    return results
