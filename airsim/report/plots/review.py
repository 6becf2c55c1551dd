"""A side's chances through a played game, and where its result lies among all that could be."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from airsim.language import tr
from airsim.report import palette
from airsim.report.blocks import clipped, number, short
from airsim.report.moments import Commentary
from airsim.report.plots.style import legend_below, new_figure
from airsim.study.intervals import Estimate
from airsim.study.review.account import Account
from airsim.study.review.moments import Moment

_GAIN, _LOSS, _CHANCE = "#009e73", "#d55e00", "#0072b2"
_MOST_TICKS = 16
_MOST_BARS = 40


def review_plot(told: Commentary, largest: Sequence[Moment], title: str) -> Figure:
    account = told.account
    figure = new_figure(title, 10, 6.2)
    axes = figure.subplot_mosaic(
        [["value", "outcomes"], ["chance", "."]], width_ratios=[5, 1], height_ratios=[3, 2]
    )
    value, chance, outcomes = axes["value"], axes["chance"], axes["outcomes"]
    outcomes.sharey(value)
    _curve(value, [account.expected, *(one.value for one in account.moments)], palette.INK)
    _curve(chance, [account.chance, *(one.chance for one in account.moments)], _CHANCE)
    value.axhline(account.expected.mean, color=palette.MUTED, linewidth=0.8, linestyle=":")
    value.set_title(tr("What could be expected: {metric}", metric=clipped(told.measure(), 50)))
    chance.set(title=tr("The chance to win"), ylim=(-0.04, 1.04), xlabel=tr("turn and stage"))
    chance.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _mark_moments(value, account, largest)
    for one in (value, chance):
        _label_time(one, told)
    _outcomes(outcomes, account)
    entries: list[tuple[Artist, str]] = [
        (_key("o", _GAIN), tr("a gain")),
        (_key("o", _LOSS), tr("a setback")),
        (_key("o", palette.MUTED), tr("within noise")),
    ]
    if any(moment.choice for moment in account.moments):
        entries.append((_key("D", palette.INK), tr("a choice")))
    legend_below(figure, entries)
    return figure


def _key(marker: str, colour: str) -> Line2D:
    return Line2D([], [], marker=marker, color=colour, linestyle="")


def _curve(axes: Axes, points: Sequence[Estimate], colour: str) -> None:
    places = range(len(points))
    low = [one.mean if one.low is None else one.low for one in points]
    high = [one.mean if one.high is None else one.high for one in points]
    axes.fill_between(places, low, high, color=colour, alpha=0.13, linewidth=0)
    axes.plot(places, [one.mean for one in points], color=colour, marker="." * (len(points) == 1))
    axes.grid(axis="y")


def _mark_moments(axes: Axes, account: Account, largest: Sequence[Moment]) -> None:
    for place, moment in enumerate(account.moments, 1):
        swing, height = moment.swing.mean, moment.value.mean
        colour = palette.MUTED if not moment.sure else _GAIN if account.good * swing > 0 else _LOSS
        marker, size = ("D", 7) if moment.choice else ("o", 6 if moment.sure else 3)
        axes.plot(place, height, marker, color=colour, markersize=size, zorder=3)
        if moment.sure and (moment.choice or any(moment is one for one in largest)):
            axes.annotate(
                number(swing, signed=True), (place, height), (0, 9 if swing > 0 else -9),
                textcoords="offset points", color=colour, fontweight="bold", size=8,
                ha="center", va="bottom" if swing > 0 else "top",
            )  # fmt: skip


def _label_time(axes: Axes, told: Commentary) -> None:
    """Each moment has the same width, however many turns go by without one."""
    moments = told.account.moments
    labels, gap = {0: tr("start")}, len(moments) / _MOST_TICKS
    for place, moment in enumerate(moments, 1):
        when = told.when(told.reach(moment)[1])
        if when != labels[max(labels)] and place - max(labels) >= gap:
            labels[place] = when
    axes.set_xticks(list(labels), list(labels.values()))
    axes.margins(x=0.03, y=0.1)


def _outcomes(axes: Axes, account: Account) -> None:
    counts = Counter(account.outcomes.tolist())
    levels, runs = np.array(sorted(counts)), np.array([counts[key] for key in sorted(counts)])
    gap = min(np.diff(levels), default=1)
    if levels[-1] - levels[0] > gap * _MOST_BARS:
        # Bars of a whole number of gaps each hold as many possible values.
        gap, half = gap * np.ceil((levels[-1] - levels[0]) / gap / _MOST_BARS), gap / 2
        runs = np.bincount(((levels - levels[0] + half) // gap).astype(int), runs)
        levels = levels[0] - half + gap * (np.arange(len(runs)) + 0.5)
    axes.barh(levels, runs / account.runs, 0.85 * gap, color="#b9bec7")
    axes.axhline(account.result, color=palette.INK, linewidth=1.2)
    axes.annotate(
        f"{tr('result')} {short(account.result)}", (1, account.result), (0, 3),
        xycoords=axes.get_yaxis_transform(), textcoords="offset points", ha="right",
    )  # fmt: skip
    axes.set_title(tr("All outcomes"))
    axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params(labelleft=False)
