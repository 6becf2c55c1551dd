"""One fight, stage by stage: who is on whose tail, hits, losses and exits."""

from dataclasses import dataclass, field
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from airsim.events import Event
from airsim.language import phrase, tr
from airsim.report import palette, words
from airsim.report.blocks import clipped
from airsim.report.plots.chart import symbol
from airsim.report.plots.style import legend_below, new_figure
from airsim.report.story import FightStory
from airsim.scenario.model import Scenario

_STAGES_IN_A_ROW = 8
_MOST_STAGES = 96
_ARROWS: dict[str, tuple[Any, float, str]] = {
    "shot": ("-", 2.0, phrase("fires")),
    "level": ("--", 1.1, phrase("on its tail, no shot")),
    "shaken_off": (":", 1.3, phrase("shaken off")),
}


@dataclass
class _Column:
    label: str
    strength: dict[str, int]  # of those in the fight, at its start
    arrows: dict[str, tuple[str, str]] = field(default_factory=dict)  # attacker: target, result
    damage: dict[str, Event] = field(default_factory=dict)
    broke: set[str] = field(default_factory=set)
    exits: dict[str, str] = field(default_factory=dict)


def fight_plot(scenario: Scenario, fight: FightStory, title: str) -> Figure:
    columns = _columns(fight, scenario.options.combat)
    if len(columns) > _MOST_STAGES:
        title += " " + tr("(the first {count} stages)", count=_MOST_STAGES)
        del columns[_MOST_STAGES:]
    ids = sorted(fight.flights, key=lambda id: (scenario.flights[id].side, id))
    rows = [columns[n : n + _STAGES_IN_A_ROW] for n in range(0, len(columns), _STAGES_IN_A_ROW)]
    casts = [[id for id in ids if any(id in column.strength for column in row)] for row in rows]
    across = max(4, len(rows[0]))
    most_arrows = max(len(column.arrows) for column in columns)
    heights = [0.5 + 0.62 * len(cast) for cast in casts]
    figure = new_figure(title, 2 + across * max(1.5, 0.9 + 0.1 * most_arrows), 1 + sum(heights))
    panels = figure.subplots(len(rows), squeeze=False, height_ratios=heights)[:, 0]
    for axes, row, cast in zip(panels, rows, casts, strict=True):
        _draw_row(axes, scenario, row, cast, across)
    shown = {result for column in columns for _, result in column.arrows.values()}
    key: list[tuple[Artist, str]] = [
        (Line2D([], [], color=palette.INK, linestyle=dash, linewidth=width), tr(text))
        for result, (dash, width, text) in _ARROWS.items()
        if result in shown
    ]
    key += [
        (symbol("o", palette.MUTED, 9), tr("strength")),
        (symbol("X", palette.INK), tr("aircraft lost")),
    ]
    legend_below(figure, key)
    return figure


def _columns(fight: FightStory, combat: str) -> list[_Column]:
    columns: list[_Column] = []
    strength: dict[str, int] = {}
    for event in fight.events:
        kind, id = event["type"], event.get("flight", "")
        if kind == "fight_joined":
            strength[id] = event["strength"]
        elif kind == "stage":
            columns.append(_Column(f"{event['turn']}.{event['stage']}", dict(strength)))
        elif kind == "pursuit":
            columns[-1].arrows |= dict.fromkeys(event["pursuers"], (id, "level"))
        elif kind == "pass":
            columns[-1].arrows[id] = event["target"], event["result"]
        elif kind == "target" and combat == "d10" and columns:
            columns[-1].arrows[id] = event["target"], "shot"
        elif kind == "damage":
            columns[-1].damage[id] = event
            strength[id] -= event["lost"]
        elif kind == "fortitude" and not event["passed"]:
            columns[-1].broke.add(id)
        elif kind == "fight_left":
            columns[-1].exits[id] = event["fate"]
            del strength[id]
    return columns


def _draw_row(
    axes: Axes, scenario: Scenario, row: list[_Column], cast: list[str], across: int
) -> None:
    naming = words.Words(scenario)
    lane = {id: n for n, id in enumerate(cast)}
    colour = {id: palette.SIDES[scenario.sides.index(scenario.flights[id].side)] for id in cast}
    for x, column in enumerate(row):
        if x % 2 == 0:
            axes.axvspan(x, x + 1, color="#f4f5f7", linewidth=0, zorder=0)
        for id, strength in column.strength.items():
            y = lane[id]
            axes.plot(
                [x, x + (0.88 if id in column.exits else 1)],
                [y, y],
                color=colour[id],
                alpha=0.3,
                linewidth=3,
                solid_capstyle="butt",
            )
            axes.plot(x + 0.1, y, "o", color=colour[id], markersize=13)
            axes.text(
                x + 0.1,
                y,
                str(strength),
                color="white",
                ha="center",
                va="center_baseline",
                fontsize=8,
                fontweight="bold",
            )
            _draw_outcome(axes, x, y, id, column)
        for n, (id, (target, result)) in enumerate(sorted(column.arrows.items())):
            at = x + 0.2 + 0.36 * (n + 0.5) / len(column.arrows)
            dash, width, _ = _ARROWS[result]
            axes.plot(
                [at, at],
                [lane[id], lane[target]],
                color=colour[id],
                linestyle=dash,
                linewidth=width,
            )
            down = lane[target] > lane[id]
            axes.plot(
                at,
                lane[target] + (-0.07 if down else 0.07),
                "v" if down else "^",
                color=colour[id],
                markersize=7,
            )
            axes.plot(at, lane[id], "o", color=colour[id], markersize=3.5)
    labels = [f"{clipped(naming.name(id), 22)}\n{clipped(naming.aircraft(id), 22)}" for id in cast]
    axes.set_yticks(range(len(cast)), labels, fontsize=8)
    for label, id in zip(axes.get_yticklabels(), cast, strict=True):
        label.set_color(colour[id])
    axes.set_xticks([x + 0.5 for x in range(len(row))], [column.label for column in row])
    axes.set(xlim=(0, across), ylim=(len(cast) - 0.45, -0.55))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)


def _draw_outcome(axes: Axes, x: int, y: int, id: str, column: _Column) -> None:
    damage = column.damage.get(id)
    if damage is not None and damage["protection"] is not None:
        text = tr("hits: {hits}", hits=damage["hits"])
        axes.text(x + 0.97, y - 0.14, text, ha="right", va="bottom", fontsize=7)
    for n in range(0 if damage is None else damage["lost"]):
        axes.plot(
            x + 0.66 + 0.08 * n, y, "X", color=palette.INK, markersize=9, markeredgecolor="white"
        )
    if id in column.exits:
        axes.plot(x + 0.88, y, "|", color=palette.INK, markersize=9, markeredgewidth=2)
    note = tr(words.FATES[column.exits[id]]) if id in column.exits else ""
    if note := note or (tr("broken") if id in column.broke else ""):
        plate = {"facecolor": "white", "alpha": 0.75, "pad": 0.5, "linewidth": 0}
        axes.text(
            x + 0.97,
            y + 0.16,
            note.replace(" ", "\n", 1),
            ha="right",
            va="top",
            fontsize=7,
            fontweight="bold",
            bbox=plate,
        )
