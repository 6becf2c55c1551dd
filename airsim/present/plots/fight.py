"""One fight, stage by stage: who is on whose tail, hits, losses and exits."""

from dataclasses import dataclass, field, replace
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from airsim.base.language import phrase, tr
from airsim.present import palette, words
from airsim.present.plots.chart import symbol
from airsim.present.plots.marks import Marks
from airsim.present.plots.style import (
    label_lanes,
    legend_below,
    new_figure,
    short_names,
    with_flights_shown,
)
from airsim.present.story import FightStory
from airsim.rules.events import Event
from airsim.scenario.model import Scenario

_STAGES_IN_A_ROW = 8
_MOST_STAGES = 96
_MOST_FLIGHTS = 24
_MOST_LANES = 120  # in all rows together
_LANE_STYLE: Any = {"alpha": 0.3, "linewidth": 3, "solid_capstyle": "butt", "zorder": 1}
_NOTE_STYLE: Any = {"ha": "right", "fontsize": 7, "fontweight": "bold", "in_layout": False}
_NOTE_BACKING = {"facecolor": "white", "alpha": 0.75, "pad": 0.5, "linewidth": 0}
_ARROWS: dict[str, tuple[Any, float, str]] = {
    "shot": ("-", 2.0, phrase("fires")),
    "level": ("--", 1.1, phrase("on its tail, no shot")),
    "shaken_off": (":", 1.3, phrase("shaken off")),
}


@dataclass
class _Stage:
    label: str
    strength: dict[str, int]  # of those in the fight, at its start
    arrows: dict[str, tuple[str, str]] = field(default_factory=dict)  # attacker: target, result
    damage: dict[str, Event] = field(default_factory=dict)
    broke: set[str] = field(default_factory=set)
    exits: dict[str, str] = field(default_factory=dict)

    def among(self, ids: list[str]) -> "_Stage":
        strength = {id: left for id, left in self.strength.items() if id in ids}
        arrows = {id: one for id, one in self.arrows.items() if id in ids and one[0] in ids}
        return replace(self, strength=strength, arrows=arrows)


def fight_plot(scenario: Scenario, fight: FightStory, title: str) -> Figure:
    columns = _columns(fight, "target" in scenario.options.rule_set.keys)
    ids = sorted(_flights_to_show(fight, columns), key=lambda id: (scenario.flights[id].side, id))
    title = with_flights_shown(title, len(ids), len(set(fight.flights)))
    rows = _rows([column.among(ids) for column in columns[:_MOST_STAGES]])
    if (stages := sum(map(len, rows))) < len(columns):
        title += " " + tr("(the first {count} stages)", count=stages)
    columns = [column for row in rows for column in row]
    flights_by_row = [[id for id in ids if id in _flights_in(row)] for row in rows]
    across = max(4, len(rows[0]))
    most_arrows = max(len(column.arrows) for column in columns)
    heights = [0.5 + 0.62 * len(flights) for flights in flights_by_row]
    figure = new_figure(title, 2 + across * max(1.5, 0.9 + 0.1 * most_arrows), 1 + sum(heights))
    panels = figure.subplots(len(rows), squeeze=False, height_ratios=heights)[:, 0]
    naming = words.Words(scenario)
    names = short_names(scenario.flights, 26, naming.name)
    aircraft = short_names(scenario.flights, 22, naming.aircraft)
    for axes, row, flights in zip(panels, rows, flights_by_row, strict=True):
        colours = [palette.SIDES[scenario.sides.index(scenario.flights[id].side)] for id in flights]
        _draw_row(axes, row, dict(zip(flights, colours, strict=True)), across)
        label_lanes(axes, [f"{names[id]}\n{aircraft[id]}" for id in flights], colours, size=8)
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


def _columns(fight: FightStory, keeps_targets: bool) -> list[_Stage]:
    """The fight's stages. Under rules that keep no targets, picking one counts as a shot."""
    columns: list[_Stage] = []
    strength: dict[str, int] = {}
    for event in fight.events:
        kind, id = event["type"], event.get("flight", "")
        if kind == "fight_joined":
            strength[id] = event["strength"]
        elif kind == "stage":
            columns.append(_Stage(f"{event['turn']}.{event['stage']}", dict(strength)))
        elif kind == "pursuit":
            columns[-1].arrows |= dict.fromkeys(event["pursuers"], (id, "level"))
        elif kind == "pass":
            columns[-1].arrows[id] = event["target"], event["result"]
        elif kind == "target" and not keeps_targets and columns:
            columns[-1].arrows[id] = event["target"], "shot"
        elif kind == "damage":
            columns[-1].damage[id] = event
            strength[id] -= event["lost"]
        elif kind == "fortitude" and not event["passed"]:
            columns[-1].broke.add(id)
        elif kind == "fight_left":
            if columns:  # The organiser can end a saved fight before its next stage.
                columns[-1].exits[id] = event["fate"]
            del strength[id]
        elif kind == "strength_changed" and id in strength:
            strength[id] = event["strength"]
    return columns


def _flights_to_show(fight: FightStory, columns: list[_Stage]) -> list[str]:
    """As many flights as can be read, taking attackers together with their targets."""
    arrows = (arrow for column in columns for arrow in column.arrows.items())
    engaged = [id for attacker, (target, _) in arrows for id in (attacker, target)]
    return list(dict.fromkeys([*engaged, *fight.flights]))[:_MOST_FLIGHTS]


def _rows(columns: list[_Stage]) -> list[list[_Stage]]:
    """As many rows of stages as can be read."""
    rows = [columns[n : n + _STAGES_IN_A_ROW] for n in range(0, len(columns), _STAGES_IN_A_ROW)]
    while len(rows) > 1 and (
        not _flights_in(rows[-1]) or sum(map(len, map(_flights_in, rows))) > _MOST_LANES
    ):
        rows.pop()
    return rows


def _flights_in(row: list[_Stage]) -> set[str]:
    return {id for column in row for id in column.strength}


def _draw_row(axes: Axes, row: list[_Stage], colour: dict[str, str], across: int) -> None:
    """`colour` has the flights in the order of their lanes."""
    lane, marks = {id: n for n, id in enumerate(colour)}, Marks(axes)
    stripes = [(x, 1) for x in range(0, len(row), 2)]
    axes.broken_barh(stripes, (-1, len(lane) + 1), color="#f4f5f7", linewidth=0, zorder=0)
    for x, column in enumerate(row):
        for id, strength in column.strength.items():
            y, end = lane[id], x + (0.88 if id in column.exits else 1)
            marks.line([(x, y), (end, y)], colour[id], **_LANE_STYLE)
            marks.marker((x + 0.1, y), "o", colour[id], 13)
            marks.number((x + 0.1, y), str(strength), "white", 8, bold=True, zorder=3)
            _draw_outcome(marks, x, y, id, column)
        for n, (id, (target, result)) in enumerate(sorted(column.arrows.items())):
            at = x + 0.2 + 0.36 * (n + 0.5) / len(column.arrows)
            dash, width, _ = _ARROWS[result]
            tail, tip = (at, lane[id]), (at, lane[target])
            marks.line([tail, tip], colour[id], linestyle=dash, linewidth=width)
            head, short = ("v", -0.07) if lane[target] > lane[id] else ("^", 0.07)
            marks.marker((at, lane[target] + short), head, colour[id], 7)
            marks.marker(tail, "o", colour[id], 3.5)
    marks.draw()
    axes.set_xticks([x + 0.5 for x in range(len(row))], [column.label for column in row])
    axes.set(xlim=(0, across), ylim=(max(1, len(lane)) - 0.45, -0.55))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)


def _draw_outcome(marks: Marks, x: int, y: int, id: str, column: _Stage) -> None:
    axes, damage = marks.axes, column.damage.get(id)
    if damage is not None and damage["protection"] is not None:
        text = tr("hits: {hits}", hits=damage["hits"])
        axes.text(x + 0.97, y - 0.14, text, ha="right", va="bottom", fontsize=7, in_layout=False)
    for n in range(0 if damage is None else damage["lost"]):
        marks.marker((x + 0.66 + 0.08 * n, y), "X", palette.INK, 9, markeredgecolor="white")
    if id in column.exits:
        marks.marker((x + 0.88, y), "|", palette.INK, 9, markeredgewidth=2)
    note = tr(words.FATES[column.exits[id]]) if id in column.exits else ""
    if note := note or (tr("broken") if id in column.broke else ""):
        text = note.replace(" ", "\n", 1)
        axes.text(x + 0.97, y + 0.16, text, va="top", bbox=_NOTE_BACKING, **_NOTE_STYLE)
