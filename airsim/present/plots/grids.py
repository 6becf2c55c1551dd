"""Two shapes that many studies share: a heat map, and estimates with their intervals."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from airsim.present import palette
from airsim.present.blocks import clipped
from airsim.present.plots.style import CENTRED, new_figure, percent_ticks, shortened
from airsim.runner.intervals import Estimate

_MOST_WRITTEN = 900
_DIVERGING = LinearSegmentedColormap.from_list(
    "sign", ["#b84a00", "#f2b27e", "#f7f7f7", "#8fc3e4", "#005a94"]
)


class Intervals(NamedTuple):
    """One panel of estimates, each with its label."""

    title: str
    entries: Sequence[tuple[str, Estimate]]
    rate: bool = False
    # Of differences: the labels of those that are beyond luck. The rest get a hollow marker.
    sure: Collection[str] | None = None


def colour_scale(values: Sequence[float | None]) -> tuple[Colormap, Normalize]:
    """Values of both signs get a colour for each sign; others get one that deepens."""
    known = [value for value in values if value is not None] or [0]
    low, high = min(known), max(known)
    if low < 0 < high:
        return _DIVERGING, Normalize(-max(-low, high), max(-low, high))
    return colormaps["Blues"], Normalize(low, high if high > low else low + 1)


def ink_on(colour: Sequence[float]) -> str:
    return "white" if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] < 0.5 else palette.INK


def heat_map(
    title: str,
    values: Sequence[Sequence[float | None]],
    texts: Sequence[Sequence[str]],
    rows: tuple[str, Sequence[str]],
    columns: tuple[str, Sequence[str]],
) -> Figure:
    """`rows` and `columns` are each an axis title and its labels."""
    height, width = len(rows[1]), len(columns[1])
    cell = min(max(0.72, 4 / max(height, width)), 1.3, 20 / max(height, width))
    margin = 0.075 * max(map(len, shortened(rows[1], 40)))
    slanted = 0.085 * max(map(len, columns[1])) > cell
    figure = new_figure(
        title, max(6.5, 1 + margin + cell * width), 1.3 + slanted * 0.8 + 0.7 * cell * height
    )
    axes = figure.add_subplot()
    colours, scale = colour_scale([value for row in values for value in row])
    grid = np.array(values, float)
    mesh = axes.pcolormesh(
        np.ma.masked_invalid(grid), cmap=colours, norm=scale, edgecolors="white", linewidth=0.8
    )
    if grid.size <= _MOST_WRITTEN and cell > 0.5:
        for (row, column), value in np.ndenumerate(grid):
            ink = palette.MUTED if np.isnan(value) else ink_on(colours(scale(value)))
            axes.text(column + 0.5, row + 0.5, texts[row][column], color=ink, fontsize=8, **CENTRED)
    else:
        are_chances = any("%" in text for row in texts for text in row)
        figure.colorbar(mesh, shrink=0.6, format=PercentFormatter(1) if are_chances else None)
    for axis, (name, labels) in ((axes.yaxis, rows), (axes.xaxis, columns)):
        every = 1 + len(labels) // 60
        axis.set_ticks(np.arange(len(labels))[::every] + 0.5, shortened(labels[::every], 40))
        axis.set_label_text(clipped(name, 70), color=palette.MUTED)
    if slanted:
        for label in axes.get_xticklabels():
            label.set(rotation=40, ha="right", rotation_mode="anchor")
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return figure


def _draw_intervals(axes: Axes, panel: Intervals) -> None:
    for y, (label, estimate) in enumerate(panel.entries):
        doubtful = panel.sure is not None and label not in panel.sure
        colour = palette.MUTED if doubtful else palette.SIDES[0]
        if estimate.low is not None and estimate.high is not None:
            axes.plot([estimate.low, estimate.high], [y, y], color=colour, linewidth=2.2)
        face = "white" if doubtful else colour
        axes.plot(estimate.mean, y, "o", color=colour, markerfacecolor=face, markersize=5)
    if panel.sure is not None:
        axes.axvline(0, color=palette.INK, linewidth=0.8)
    if panel.rate:
        percent_ticks(axes.xaxis)
    labels = shortened((label for label, _ in panel.entries), 60)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(max(1, len(labels)) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    axes.set_title(clipped(panel.title, 80))


def intervals_plot(title: str, panels: Sequence[Intervals], *, one_scale: bool = False) -> Figure:
    heights = [0.75 + 0.26 * len(panel.entries) for panel in panels]
    figure = new_figure(title, 9, 0.5 + sum(heights))
    grid = figure.subplots(
        len(panels), squeeze=False, sharex=one_scale, height_ratios=[h - 0.55 for h in heights]
    )
    for axes, panel in zip(grid[:, 0], panels, strict=True):
        _draw_intervals(axes, panel)
        axes.tick_params(labelbottom=True)
    return figure
