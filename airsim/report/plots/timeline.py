"""The timeline of a run: a lane for each flight, and one for each patrol zone."""

from collections import Counter

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from airsim.language import phrase, tr
from airsim.report import palette
from airsim.report.blocks import clipped
from airsim.report.plots.chart import symbol
from airsim.report.plots.style import legend_below, new_figure
from airsim.report.story import Sortie, Story
from airsim.report.words import Words
from airsim.scenario.model import Scenario

_ACTIVITIES = {
    "ground": phrase("on the ground"),
    "outbound": phrase("outbound"),
    "on_task": phrase("on task"),
    "fighting": phrase("fighting"),
    "homebound": phrase("homebound"),
}
_LANE = 0.62


def timeline(scenario: Scenario, story: Story, title: str) -> Figure:
    words = Words(scenario)
    ids = sorted(scenario.flights, key=lambda id: (scenario.flights[id].side, id))
    lanes = {id: lane for lane, id in enumerate(ids)}
    start = min(scenario.first_turn, story.last_turn) - 1
    end = min(
        scenario.turns, max([story.last_turn, *(s.take_off["last_turn"] for s in story.sorties)])
    )
    end = max(end, start + 1)
    count = len(ids) + len(scenario.zones)
    figure = new_figure(title, min(22, max(9, 3 + 0.55 * (end - start))), 1.9 + 0.32 * count)
    axes = figure.add_subplot()

    last_losses = {e["flight"]: e for e in story.of_type("loss") if not e["strength"]}
    for id, lane in lanes.items():
        gone = last_losses.get(id)
        until = story.last_turn if gone is None else gone["turn"] - 1 + gone.get("at", 1)
        if scenario.flights[id].strength:
            _bar(axes, lane, start, until, palette.ACTIVITIES["ground"])
    for sortie in story.sorties:
        _draw_sortie(axes, lanes[sortie.flight], sortie)
    _draw_marks(axes, lanes, story)
    _draw_zones(axes, len(ids), scenario, story, start)

    labels = [f"{clipped(words.name(id), 24)} ({clipped(words.aircraft(id), 14)})" for id in ids]
    labels += [
        tr("zone {hex}", hex=clipped(scenario.names.label(hex))) for _, hex in scenario.zones
    ]
    sides = [scenario.flights[id].side for id in ids] + [side for side, _ in scenario.zones]
    axes.set_yticks(range(count), labels)
    for label, side in zip(axes.get_yticklabels(), sides, strict=True):
        label.set_color(palette.SIDES[scenario.sides.index(side)])
    turns = range(start + 1, end + 1, max(1, (end - start) // 30))
    axes.set_xticks([turn - 0.5 for turn in turns], map(str, turns))
    axes.set_xticks([turn - 1 for turn in turns], minor=True)
    axes.set(xlim=(start, end + 0.1), ylim=(max(count, 1) - 0.4, -0.6), xlabel=tr("turn"))
    axes.tick_params(length=0, which="both", labeltop=count > 15)
    axes.grid(axis="x", which="minor")
    axes.spines[:].set_visible(False)

    key: list[tuple[Artist, str]] = [
        (Patch(facecolor=palette.ACTIVITIES[name]), tr(text)) for name, text in _ACTIVITIES.items()
    ]
    key += [
        (symbol("X", palette.INK), tr("aircraft lost")),
        (symbol("D", "white", 6, markeredgecolor=palette.INK), tr("order completed")),
        (symbol("|", palette.INK, 12, markeredgewidth=2), tr("endurance limit")),
    ]
    if scenario.zones:
        key.append(
            (Patch(facecolor="white", edgecolor=palette.MUTED, hatch="////"), tr("gap in cover"))
        )
    legend_below(figure, key)
    return figure


def _bar(axes: Axes, lane: int, start: float, end: float, colour: str) -> None:
    if end > start:
        axes.barh(lane, end - start, _LANE, start, color=colour, linewidth=0)


def _draw_sortie(axes: Axes, lane: int, sortie: Sortie) -> None:
    ends = [time for time, _ in sortie.activities[1:]] + [sortie.end]
    for (start, activity), end in zip(sortie.activities, ends, strict=True):
        _bar(axes, lane, start, min(end, sortie.end), palette.ACTIVITIES[activity])
    limit = sortie.take_off["last_turn"]
    axes.plot([sortie.end, limit], [lane + 0.41] * 2, ":", color=palette.MUTED, linewidth=1)
    # Where it landed early the limit is only a tick, so as not to cut into a later sortie.
    top = lane - 0.41 if limit <= sortie.end else lane + 0.18
    axes.plot(
        [limit] * 2, [top, lane + 0.45], color=palette.INK, linewidth=2, solid_capstyle="butt"
    )


def _draw_marks(axes: Axes, lanes: dict[str, int], story: Story) -> None:
    losses: Counter[tuple[str, float]] = Counter()
    for loss in story.of_type("loss"):
        losses[loss["flight"], loss["turn"] - 1 + max(loss.get("at", 1), 0.25)] += loss["lost"]
    for (id, time), lost in losses.items():
        times = [time - 0.12 - 0.6 * n / max(3, lost - 1) for n in range(lost)]
        axes.plot(
            times,
            [lanes[id] + 0.04] * lost,
            "X",
            color=palette.INK,
            markersize=8,
            markeredgecolor="white",
        )
    for event in story.of_type("order_ended"):
        if event["result"] == "completed":
            point = event["turn"] - 0.12, lanes[event["flight"]] - _LANE / 2
            axes.plot(*point, "D", color="white", markersize=5.5, markeredgecolor=palette.INK)


def _draw_zones(axes: Axes, first_lane: int, scenario: Scenario, story: Story, start: int) -> None:
    covered = {
        (scenario.flights[event["flight"]].side, scenario.board.at(*event["covers"]), event["turn"])
        for event in story.of_type("on_task")
        if event["covers"]
    }
    end = story.last_turn if story.events[-1]["reason"] == "stopped" else scenario.turns
    for lane, zone in enumerate(scenario.zones, first_lane):
        axes.barh(
            lane, end - start, _LANE * 0.6, start, color="white", edgecolor="#b5b9c0",
            hatch="////", linewidth=0,
        )  # fmt: skip
        turns = [turn - 1 for turn in range(start + 1, end + 1) if (*zone, turn) in covered]
        axes.barh([lane] * len(turns), 1, _LANE * 0.6, turns, color=palette.ACTIVITIES["on_task"])
