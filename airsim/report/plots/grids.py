"""Two shapes that many studies share: a heat map, and estimates with their intervals."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure

from airsim.report import palette
from airsim.report.blocks import clipped
from airsim.report.plots.labels import shortened
from airsim.report.plots.style import new_figure
from airsim.study.intervals import Estimate

_MOST_WRITTEN = 900
_DIVERGING = LinearSegmentedColormap.from_list(
    "sign", ["#b84a00", "#f2b27e", "#f7f7f7", "#8fc3e4", "#005a94"]
)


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
            axes.text(
                column + 0.5,
                row + 0.5,
                texts[row][column],
                ha="center",
                va="center",
                color=ink,
                fontsize=8,
            )
    else:
        figure.colorbar(mesh, shrink=0.6)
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


def draw_intervals(
    axes: Axes, entries: Sequence[tuple[str, Estimate]], *, against_zero: bool
) -> None:
    """A hollow marker is a difference that cannot be told from luck."""
    for y, (_, estimate) in enumerate(entries):
        doubtful = against_zero and not estimate.excludes_zero()
        colour = palette.MUTED if doubtful else palette.SIDES[0]
        if estimate.low is not None and estimate.high is not None:
            axes.plot([estimate.low, estimate.high], [y, y], color=colour, linewidth=2.2)
        axes.plot(
            estimate.mean,
            y,
            "o",
            color=colour,
            markerfacecolor="white" if doubtful else colour,
            markersize=5,
        )
    if against_zero:
        axes.axvline(0, color=palette.INK, linewidth=0.8)
    axes.set_yticks(range(len(entries)), shortened((label for label, _ in entries), 60))
    axes.set_ylim(max(1, len(entries)) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def intervals_plot(
    title: str, panels: Sequence[tuple[str, Sequence[tuple[str, Estimate]]]], *, against_zero: bool
) -> Figure:
    heights = [0.75 + 0.26 * len(entries) for _, entries in panels]
    figure = new_figure(title, 9, 0.5 + sum(heights))
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=[h - 0.55 for h in heights])
    for axes, (name, entries) in zip(grid[:, 0], panels, strict=True):
        draw_intervals(axes, entries, against_zero=against_zero)
        axes.set_title(clipped(name, 80))
    return figure
