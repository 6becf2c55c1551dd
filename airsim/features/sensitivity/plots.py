"""What one step down and one step up of each value does to a metric."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from airsim.base.language import tr
from airsim.present import palette
from airsim.present.blocks import clipped
from airsim.present.plots.style import (
    label_lanes,
    legend_below,
    new_figure,
    percent_ticks,
    shortened,
)
from airsim.runner.intervals import Estimate

_COLOURS = palette.SERIES[5], palette.SERIES[4]  # not those of the sides
_PALE = 0.3
Bar = tuple[Estimate, bool]  # and whether it is sure


def tornado(
    title: str, axis: str, lanes: Sequence[tuple[str, Sequence[Bar | None]]], *, rate: bool
) -> Figure:
    figure = new_figure(title, 9, 1.5 + 0.36 * len(lanes))
    axes = figure.add_subplot()
    for lane, (_, bars) in enumerate(lanes):
        for y, colour, bar in zip((lane - 0.19, lane + 0.19), _COLOURS, bars, strict=True):
            if bar is not None:
                effect, sure = bar
                axes.barh(y, effect.mean, 0.36, color=colour, alpha=1 if sure else _PALE)
                if effect.low is not None and effect.high is not None:
                    axes.plot([effect.low, effect.high], [y, y], color=palette.MUTED, linewidth=1.2)
    axes.axvline(0, color=palette.INK, linewidth=0.8)
    label_lanes(axes, shortened((label for label, _ in lanes), 50), [palette.INK] * len(lanes))
    reach = max(map(abs, axes.get_xlim())) * 1.03
    axes.set(xlim=(-reach, reach), ylim=(len(lanes) - 0.4, -0.6), xlabel=clipped(axis, 100))
    if rate:
        percent_ticks(axes.xaxis)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    keys = [
        (Patch(color=_COLOURS[0]), tr("one step down")),
        (Patch(color=_COLOURS[1]), tr("one step up")),
        (Patch(color=palette.MUTED, alpha=_PALE), tr("pale: cannot be told from luck")),
    ]
    legend_below(figure, keys, 3)
    return figure


def worlds_plot(
    title: str, axis: str, worlds: Sequence[Estimate], ours: float, *, rate: bool
) -> Figure:
    figure = new_figure(title, 9, 4)
    axes = figure.add_subplot()
    for x, world in enumerate(worlds, 1):
        colour = palette.SIDES[0] if world.is_sure() else palette.MUTED
        if world.low is not None and world.high is not None:
            axes.plot([x, x], [world.low, world.high], color=colour, linewidth=1.2)
        axes.plot(x, world.mean, "o", color=colour, markersize=3.5)
    axes.axhline(0, color=palette.INK, linewidth=0.8)
    line = axes.axhline(ours, color=_COLOURS[1], linestyle="--")
    axes.set(xlabel=tr("worlds, from the lowest to the highest"), title=clipped(axis, 100))
    axes.locator_params("x", integer=True)
    if rate:
        percent_ticks(axes.yaxis)
    axes.grid(axis="y")
    grey = Patch(color=palette.MUTED), tr("cannot be told from luck")
    legend_below(figure, [(line, tr("with our values")), grey], 2)
    return figure
