"""Weather on a map: hatching over an area, and a band round the edge for the whole map."""

from collections.abc import Sequence
from typing import Any

from matplotlib.patches import Patch

from airsim.present.plots.chart import Chart
from airsim.present.setting import ShownSpell
from airsim.rules.board import Hex

_BANDS_IN_HEXES = 0.3  # all together, with the half that the hexes cover unless there is a picture
_MOST_LINES_IN_A_LABEL = 4
_MOST_IN_KEY = 24


def hatching(spell: ShownSpell) -> dict[str, Any]:
    return {
        "facecolor": (spell.colour, 0.05),
        "edgecolor": (spell.colour, 0.3),
        "hatch": spell.hatch,
    }


def draw_weather(chart: Chart, spells: Sequence[ShownSpell]) -> None:
    """Spells of one kind over the same hexes are drawn once, with all their turns."""
    alike: dict[tuple[frozenset[Hex] | None, str, str], list[ShownSpell]] = {}
    for spell in spells:
        alike.setdefault((spell.hexes, spell.colour, spell.hatch), []).append(spell)
    bands = [group for (hexes, *_), group in alike.items() if hexes is None]
    left, top, right, _ = chart.bounds
    for n, group in enumerate(bands):
        width = 72 * chart.scale * _BANDS_IN_HEXES * (len(bands) - n) / max(2, len(bands))
        chart.area(
            chart.board.positions, facecolor="none", edgecolor=group[0].colour, linewidth=width,
            joinstyle="round", zorder=-1 if chart.scenario.picture is None else 0.1,
        )  # fmt: skip
        _label(chart, (left + (right - left) * (n + 1) / (len(bands) + 1), top - 0.25), group)
    for (hexes, colour, _), group in alike.items():
        if hexes is not None:
            chart.area(hexes, **hatching(group[0]), linewidth=0, zorder=1.5)
            chart.area(hexes, facecolor="none", edgecolor=colour, linewidth=1.3, zorder=1.5)
            centres = [chart.board.centre(hex) for hex in hexes]
            middle = sum(x for x, _ in centres) / len(centres)
            x, y = min(centres, key=lambda centre: (centre[1], abs(centre[0] - middle), centre[0]))
            _label(chart, (x, y - 0.45), group)
    for spell in spells[:_MOST_IN_KEY]:
        band = {"facecolor": "none", "edgecolor": spell.colour, "linewidth": 2.5}
        chart.key.append((Patch(**(hatching(spell) if spell.hexes else band)), spell.caption))


def _label(chart: Chart, point: tuple[float, float], spells: Sequence[ShownSpell]) -> None:
    lines = [spell.caption for spell in spells]
    if len(lines) > _MOST_LINES_IN_A_LABEL:
        lines[_MOST_LINES_IN_A_LABEL - 1 :] = ["…"]
    chart.label(point, "\n".join(lines), spells[0].colour, solid=True)
