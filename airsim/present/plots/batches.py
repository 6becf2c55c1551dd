"""Plots of batches, sweeps and campaigns."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, Normalize
from matplotlib.figure import Figure

from airsim.base.language import tr
from airsim.present import map_features, palette, words
from airsim.present.blocks import clipped, number
from airsim.present.plots.chart import MapChart, symbol
from airsim.present.plots.grids import colour_scale, ink_on
from airsim.present.plots.ground import Ground, draw_weather
from airsim.present.plots.style import (
    CENTRED,
    draw_band,
    legend_below,
    new_figure,
    percent_ticks,
    short_names,
    shortened,
    whole_ticks,
)
from airsim.rules.board import Hex
from airsim.runner.intervals import Estimate
from airsim.runner.summary import Summary
from airsim.scenario.model import Scenario

Curves = Mapping[str, Sequence[Estimate]]
_MOST_BARS = 40
_MARKERS = "osD^vPX*"


def distributions(scenario: Scenario, summary: Summary, title: str) -> Figure:
    figure = new_figure(title, 10, 0.6 + 2.4 * len(scenario.sides))
    grid = figure.subplots(len(scenario.sides), 2, squeeze=False, sharex="col", sharey="col")
    sides = short_names(scenario.sides, 20, words.side)
    for row, side, colour in zip(grid, scenario.sides, palette.SIDES, strict=False):
        for axes, metric, name in zip(
            row, ("score", "lost"), (tr("score"), tr("aircraft lost")), strict=True
        ):
            histogram = summary.histograms[f"side.{side}.{metric}"]
            width = max(1, math.ceil((max(histogram) - min(histogram)) / _MOST_BARS))
            shares: dict[int, float] = {}
            for value, runs in histogram.items():
                bar = math.floor(value / width + 0.5) * width
                shares[bar] = shares.get(bar, 0) + runs / summary.runs
            axes.bar(list(shares), list(shares.values()), 0.85 * width, color=colour)
            mean = summary.estimates[f"side.{side}.{metric}"].mean
            axes.axvline(mean, color=palette.INK, linewidth=1, linestyle="--")
            axes.set_title(f"{sides[side]}: {name} ({tr('mean')} {number(mean)})")
            percent_ticks(axes.yaxis, 0)
            whole_ticks(axes.xaxis)
            axes.tick_params(labelbottom=True)
            axes.grid(axis="y")
    return figure


def hot_spots(scenario: Scenario, summary: Summary, title: str) -> Figure:
    chart, board = MapChart(scenario, title, terrain=False), scenario.board
    fights = {
        board.at(*place): count / summary.runs for place, count in summary.tallies.fights.items()
    }
    if fights:
        scale = Normalize(-0.25 * max(fights.values()), max(fights.values()))
        _shade(chart, fights, colormaps["Purples"], scale, tr("fights a run")).set_ylim(bottom=0)
    losses = summary.tallies.losses
    for (side, *place), count in sorted(losses.items()):
        x, y = chart.point(place)
        point = x + (0.19 if scenario.sides.index(side) else -0.19), y + 0.1
        size = max(2.5, 30 * chart.scale * math.sqrt(count / max(losses.values())))
        chart.reserve(point, size, size)
        chart.marks.marker(
            point, "o", chart.colour(side), size, markeredgecolor="white", markeredgewidth=0.6,
            zorder=7,
        )  # fmt: skip
    Ground(chart).draw(
        {id: summary.estimates[f"objective.{id}.points"].mean for id in scenario.objectives}
    )
    for (side, *place), count in Counter(losses).most_common(4):
        chart.label(chart.point(place), number(count / summary.runs), chart.colour(side), bold=True)
    chart.places()
    draw_weather(chart, map_features.spells(scenario))
    return chart.finish(
        [
            (symbol("o", chart.colour(side), 9), tr("{side}: aircraft lost a run", side=name))
            for side, name in short_names(scenario.sides, 20, words.side).items()
        ]
    )


def choice_map(
    scenario: Scenario, values: Mapping[Hex, float], best: Hex, metric: str, title: str
) -> Figure:
    chart = MapChart(scenario, title, terrain=False)
    colours, scale = colour_scale(list(values.values()))
    _shade(chart, values, colours, scale, metric)
    for hex, value in values.items():
        x, y = chart.board.centre(hex)
        chart.reserve((x, y), 20, 10)
        if chart.scale > 0.4:
            ink = ink_on(colours(scale(value)))
            chart.axes.text(
                x, y + 0.05, number(value), color=ink, fontsize=7.5, zorder=8, **CENTRED
            )
    chart.fill([best], facecolors="none", edgecolors=palette.INK, linewidths=2.5, zorder=5)
    Ground(chart).draw()
    chart.places()
    draw_weather(chart, map_features.spells(scenario))
    label = tr("best: {hex}", hex=scenario.names.title(best))
    return chart.finish(
        [(symbol("H", "white", 12, markeredgecolor=palette.INK, markeredgewidth=2), label)]
    )


def _shade(
    chart: MapChart, values: Mapping[Hex, float], colours: Colormap, scale: Normalize, label: str
) -> Axes:
    """Colour hexes by their values. It returns the axes of the colour bar."""
    shades = {hex: colours(scale(value)) for hex, value in values.items()}
    chart.fill(shades, facecolors=list(shades.values()), linewidths=0, zorder=0.8)
    chart.number_inks = {hex: ink_on(shade) for hex, shade in shades.items()}
    width = 0.16 / chart.figure.get_figwidth()
    bar = chart.figure.colorbar(
        ScalarMappable(scale, colours), cax=chart.figure.add_axes((1.005, 0.25, width, 0.5))
    )
    bar.set_label(clipped(label, 50))
    return bar.ax


def completion(scenario: Scenario, curves: Mapping[str, Sequence[float]], title: str) -> Figure:
    """A small panel for each order, since curves that all climb to 100% would hide one another."""
    across = min(4, len(curves))
    down = math.ceil(len(curves) / across)
    figure = new_figure(title, max(7, 2.9 * across), 0.8 + 1.9 * down)
    panels = figure.subplots(down, across, squeeze=False, sharey=True).ravel()
    turns = range(scenario.first_turn, scenario.turns + 1)
    flights = shortened((label.partition("\n")[0] for label in curves), 36)
    orders = shortened((label.partition("\n")[2] for label in curves), 36)
    for axes, flight, order, chances in zip(panels, flights, orders, curves.values(), strict=False):
        axes.bar(turns, chances, color=palette.ACTIVITIES["on_task"])
        axes.set_title(f"{flight}\n{order}", fontsize=8.5)
        axes.set(ylim=(0, 1), yticks=[0, 0.5, 1])
        percent_ticks(axes.yaxis)
        whole_ticks(axes.xaxis, 6)
        axes.grid(axis="y")
    for axes in panels[len(curves) :]:
        axes.set_visible(False)
    figure.supxlabel(tr("turn"), fontsize=9)
    return figure


def curve_panels(
    title: str,
    axis: tuple[str, Sequence[float | str]],
    panels: Mapping[str, Curves],
    *,
    rate: bool = False,
) -> Figure:
    """Curves with bands over one variable: its name, and its values."""
    across = min(2, len(panels))
    down = math.ceil(len(panels) / across)
    figure = new_figure(title, max(8, 5.2 * across), 1.1 + 3.1 * down)
    grid = figure.subplots(down, across, squeeze=False).ravel()
    key: dict[str, Artist] = {}
    for axes, name, curves in zip(grid, shortened(panels, 60), panels.values(), strict=False):
        key |= _draw_curves(axes, axis[1], curves)
        axes.set(title=name, xlabel=clipped(axis[0], 60))
        if rate:
            percent_ticks(axes.yaxis)
    for axes in grid[len(panels) :]:
        axes.set_visible(False)
    legend_below(
        figure, [(key[name], short) for name, short in short_names(key, 40).items() if name]
    )
    return figure


def _draw_curves(axes: Axes, values: Sequence[float | str], curves: Curves) -> dict[str, Artist]:
    numbers = [float(value) for value in values if not isinstance(value, str)]
    xs = numbers if len(numbers) == len(values) else [float(n) for n in range(len(values))]
    order = sorted(range(len(xs)), key=xs.__getitem__)
    lines: dict[str, Artist] = {}
    for n, (name, estimates) in enumerate(curves.items()):
        colour, points = palette.SERIES[n % len(palette.SERIES)], [estimates[i] for i in order]
        draw_band(axes, sorted(xs), points, color=colour, alpha=0.2)
        marker = _MARKERS[n % len(_MARKERS)] if len(xs) <= 40 else ""
        (lines[name],) = axes.plot(
            sorted(xs), [point.mean for point in points], color=colour, marker=marker, markersize=5
        )
    if xs is not numbers:
        every = 1 + len(xs) // 25
        labels = shortened(map(str, values[::every]), 22)
        slanted = sum(map(len, labels)) > 50
        axes.set_xticks(
            xs[::every], labels, rotation=30 if slanted else 0, ha="right" if slanted else "center"
        )
    elif all(x.is_integer() for x in xs):
        whole_ticks(axes.xaxis)
    axes.grid(axis="y")
    return lines
