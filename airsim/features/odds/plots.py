"""The plot of one fight's odds: each flight's fates, each side's losses, and its length."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from airsim.base.language import tr
from airsim.features.odds.solving import FightOdds
from airsim.present import palette, words
from airsim.present.plots.style import CENTRED, new_figure, percent_ticks, shortened

_FATE_COLOURS = {
    "held": ("#0072b2", "white"),
    "slipped": ("#a6d4f0", palette.INK),
    "withdrew": ("#f0c060", palette.INK),
    "destroyed": ("#b84a00", "white"),
    "unresolved": ("#d9dce1", palette.INK),
}


def odds_plot(odds: FightOdds, labels: Mapping[str, str], title: str) -> Figure:
    top = 0.8 + 0.4 * len(labels)
    figure = new_figure(title, 10, top + 3.6)
    upper, lower = figure.subfigures(2, squeeze=False, height_ratios=[top, 3])[:, 0]
    _fates(upper.add_subplot(), odds, labels)
    left, right = lower.subplots(1, 2, width_ratios=[2, 3])
    _losses(left, odds)
    _lengths(right, odds)
    for axes in (left, right):
        percent_ticks(axes.yaxis, 0)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")
    return figure


def _fates(axes: Axes, odds: FightOdds, labels: Mapping[str, str]) -> None:
    for y, id in enumerate(labels):
        start = 0.0
        for fate, (colour, ink) in _FATE_COLOURS.items():
            chance = odds.fates[id][fate]
            axes.barh(y, chance, 0.7, start, color=colour)
            if chance >= 0.04:
                axes.text(start + chance / 2, y, f"{chance:.0%}", color=ink, **CENTRED)
            start += chance
    axes.set_yticks(range(len(labels)), shortened(labels.values(), 36))
    axes.set(xlim=(0, 1), xticks=[], ylim=(len(labels) - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    shown = [
        fate for fate in _FATE_COLOURS if any(own[fate] > 1e-12 for own in odds.fates.values())
    ]
    axes.legend(
        [Patch(facecolor=_FATE_COLOURS[fate][0]) for fate in shown],
        [tr(words.FATES[fate]) for fate in shown],
        loc="upper left", bbox_to_anchor=(0, 0), ncols=5,
    )  # fmt: skip


def _losses(axes: Axes, odds: FightOdds) -> None:
    bars = []
    for n, losses in enumerate(odds.side_losses.values()):
        places = [lost + 0.38 * (n - 0.5) for lost in losses]
        bars.append(axes.bar(places, list(losses.values()), 0.38, color=palette.SIDES[n]))
    axes.legend(bars, [" " + side for side in shortened(map(words.side, odds.side_losses), 20)])
    axes.set_title(tr("Aircraft lost by each side"))
    axes.margins(y=0.25)


def _lengths(axes: Axes, odds: FightOdds) -> None:
    lengths, size = list(odds.lengths), odds.fight.options.stages_per_turn
    tail = 0.0
    while len(lengths) > size and (tail := tail + lengths[-1]) < 0.005:
        lengths.pop()
    colours = ["#0072b2" if n // size % 2 == 0 else "#56b4e9" for n in range(len(lengths))]
    axes.bar(range(1, len(lengths) + 1), lengths, color=colours or None)
    axes.set_title(tr("The stage with which it ends (each shade is a turn)"))
    axes.set_xlim(0.4, max(len(lengths), size) + 0.6)
    axes.set_ylim(bottom=0, top=None if lengths else 1)
