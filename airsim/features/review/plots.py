"""A side's chances through a played game, and where its result lies among all that could be."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from airsim.base.language import tr
from airsim.features.review.breakdown import Breakdown
from airsim.features.review.commentary import Commentary
from airsim.features.review.moments import Moment
from airsim.present import palette
from airsim.present.blocks import clipped, number, short
from airsim.present.plots.style import draw_band, new_figure, percent_ticks, whole_ticks
from airsim.runner.intervals import Estimate

_GAIN, _LOSS, _CHANCE = "#009e73", "#d55e00", "#0072b2"
_MOST_TICKS = 16
_MOST_BARS = 40


def review_plot(commentary: Commentary, largest: Sequence[Moment], title: str) -> Figure:
    breakdown = commentary.breakdown
    figure = new_figure(title, 9, 7.6)
    value, chance, outcomes = figure.subplots(3, height_ratios=[5, 3, 2])
    _curve(value, [breakdown.expected, *(one.value for one in breakdown.moments)], palette.INK)
    _curve(chance, [breakdown.chance, *(one.chance for one in breakdown.moments)], _CHANCE)
    value.axhline(breakdown.expected.mean, color=palette.MUTED, linewidth=0.8, linestyle=":")
    value.set_title(
        tr("What could be expected: {metric}", metric=clipped(commentary.measure(), 50))
    )
    chance.set(title=tr("The chance to win"), ylim=(-0.04, 1.04), xlabel=tr("turn and stage"))
    percent_ticks(chance.yaxis, 0)
    _mark_moments(value, breakdown, largest)
    for one in (value, chance):
        _label_time(one, commentary)
    _outcomes(outcomes, breakdown)
    keys = [("o", _GAIN, tr("a gain")), ("o", _LOSS, tr("a setback"))]
    keys += [(".", palette.MUTED, tr("within noise"))]
    if any(one.choice for one in breakdown.moments):
        keys.append(("D", palette.INK, tr("a choice")))
    if breakdown.news:
        keys.append(("s", palette.INK, tr("new orders or ground changes")))
    value.legend(
        [Line2D([], [], marker=mark, color=colour, linestyle="") for mark, colour, _ in keys],
        [label for *_, label in keys],
        loc="upper left", bbox_to_anchor=(0, -0.08), ncols=len(keys), handletextpad=0,
    )  # fmt: skip
    return figure


def _curve(axes: Axes, points: Sequence[Estimate], colour: str) -> None:
    places = range(len(points))
    draw_band(axes, places, points, color=colour, alpha=0.13)
    marker = "." if len(points) == 1 else ""
    axes.plot(places, [one.mean for one in points], color=colour, marker=marker)
    axes.grid(axis="y")


def _mark_moments(axes: Axes, breakdown: Breakdown, largest: Sequence[Moment]) -> None:
    """The largest swings are labelled first, and the others where there is room."""
    labelled: list[tuple[int, bool]] = []
    room = len(breakdown.moments) / _MOST_TICKS
    for place, moment in sorted(
        enumerate(breakdown.moments, 1), key=lambda p: -abs(p[1].swing.mean)
    ):
        swing, height = moment.swing.mean, moment.value.mean
        colour = (
            palette.MUTED if not moment.sure else _GAIN if breakdown.good * swing > 0 else _LOSS
        )
        marker, size = ("D", 7) if moment.choice else ("o", 5 if moment.sure else 3)
        marker, size = ("s", 6) if moment.news else (marker, size)
        axes.plot(place, height, marker, color=colour, markersize=size, zorder=3)
        up = swing > 0
        crowded = any(abs(place - other) < room and up == above for other, above in labelled)
        if moment.sure and not crowded and (moment.kind != "luck" or moment in largest):
            labelled.append((place, up))
            axes.annotate(
                number(swing, signed=True), (place, height), (0, 7 if up else -7),
                textcoords="offset points", color=colour, fontweight="bold", size=8,
                ha="center", va="bottom" if up else "top",
                bbox={"color": "white", "alpha": 0.8, "pad": 0.5},
            )  # fmt: skip


def _label_time(axes: Axes, commentary: Commentary) -> None:
    """Each moment has the same width, however many turns go by without one."""
    moments = commentary.breakdown.moments
    labels, gap = {0: tr("start")}, len(moments) / _MOST_TICKS
    for place, moment in enumerate(moments, 1):
        when = commentary.turn_of(moment, commentary.span_of(moment)[1])
        if when != labels[max(labels)] and place - max(labels) >= gap:
            labels[place] = when
    axes.set_xticks(list(labels), list(labels.values()))
    axes.margins(x=0.03, y=0.14)


def _outcomes(axes: Axes, breakdown: Breakdown) -> None:
    counts = Counter(breakdown.outcomes.tolist())
    levels, runs = np.array(sorted(counts)), np.array([counts[key] for key in sorted(counts)])
    gap = min(np.diff(levels), default=1)
    if levels[-1] - levels[0] > gap * _MOST_BARS:
        # Bars of a whole number of gaps each hold as many possible values.
        gap, half = gap * np.ceil((levels[-1] - levels[0]) / gap / _MOST_BARS), gap / 2
        runs = np.bincount(((levels - levels[0] + half) // gap).astype(int), runs)
        levels = levels[0] - half + gap * (np.arange(len(runs)) + 0.5)
    axes.bar(levels, runs / breakdown.runs, 0.85 * gap, color="#b9bec7")
    axes.axvline(breakdown.result, color=palette.INK, linewidth=1.2)
    axes.annotate(
        f"{tr('result')} {short(breakdown.result)}", (breakdown.result, 1), (4, 0),
        xycoords=axes.get_xaxis_transform(), textcoords="offset points", va="top",
    )  # fmt: skip
    axes.set_title(tr("How games from the same start ended"))
    axes.margins(x=0.08, y=0.3)
    whole_ticks(axes.xaxis)
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    percent_ticks(axes.yaxis, 0)
