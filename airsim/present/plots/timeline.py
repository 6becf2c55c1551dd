"""The timeline of a run: a lane for each flight, patrol zone and spell of weather."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from airsim.base.language import phrase, tr
from airsim.present import map_features, palette
from airsim.present.plots.chart import symbol
from airsim.present.plots.marks import Marks
from airsim.present.plots.style import (
    label_lanes,
    legend_below,
    new_figure,
    short_names,
    shortened,
    with_flights_shown,
)
from airsim.present.story import Sortie, Story
from airsim.present.words import Words
from airsim.scenario.model import Scenario

_ACTIVITIES = {
    "ground": phrase("on the ground"),
    "outbound": phrase("outbound"),
    "on_task": phrase("on task"),
    "fighting": phrase("fighting"),
    "homebound": phrase("homebound"),
    "in_sight": phrase("in sight"),
}
_LANE = 0.62
_MOST_FLIGHTS = 400
_Span = tuple[int, float, float]  # a lane, a start and an end


def timeline(scenario: Scenario, story: Story, title: str) -> Figure:
    words = Words(scenario)
    ids = sorted(scenario.flights, key=lambda id: (scenario.flights[id].side, id))
    ids = ids[:: max(1, math.ceil(len(ids) / _MOST_FLIGHTS))]
    title = with_flights_shown(title, len(ids), len(scenario.flights))
    lanes = {id: lane for lane, id in enumerate(ids)}
    start = min(scenario.first_turn, story.last_turn) - 1
    limits = [sortie.take_off.get("last_turn", 0) for sortie in story.sorties]
    end = min(scenario.turns, max([story.last_turn, *limits]))
    end = max(end, start + 1)
    weather = [
        spell for spell in map_features.spells(scenario, story.events) if spell.first_turn <= end
    ]
    count = len(ids) + len(scenario.zones) + len(weather)
    figure = new_figure(title, min(22, max(9, 3 + 0.55 * (end - start))), 1.9 + 0.32 * count)
    axes = figure.add_subplot()

    _draw_activities(axes, lanes, scenario, story, start)
    _draw_zones(axes, len(ids), scenario, story, start)
    _draw_weather(axes, count - len(weather), weather, end)
    marks = Marks(axes)
    for sortie in story.sorties:
        if sortie.flight in lanes and "last_turn" in sortie.take_off:
            _mark_endurance(marks, lanes[sortie.flight], sortie)
    _mark_events(marks, lanes, story)
    marks.draw()

    names, aircraft = short_names(ids, 32, words.name), short_names(ids, 14, words.aircraft)
    zones = shortened((scenario.names.title(hex) for _, hex in scenario.zones), 28)
    labels = [f"{names[id]} ({aircraft[id]})" for id in ids]
    labels += [tr("zone {hex}", hex=zone) for zone in zones]
    sides = [scenario.flights[id].side for id in ids] + [side for side, _ in scenario.zones]
    colours = [palette.SIDES[scenario.sides.index(side)] for side in sides]
    labels += [spell.caption for spell in weather]
    label_lanes(axes, labels, colours + [spell.colour for spell in weather])
    turns = range(start + 1, end + 1, max(1, (end - start) // 30))
    axes.set_xticks([turn - 0.5 for turn in turns], map(str, turns))
    axes.vlines([turn - 1 for turn in turns], -1, count + 1, palette.FAINT, linewidth=0.6, zorder=0)
    axes.set(xlim=(start, end + 0.1), ylim=(max(count, 1) - 0.4, -0.6), xlabel=tr("turn"))
    axes.tick_params(length=0, labeltop=count > 15)
    axes.spines[:].set_visible(False)

    key: list[tuple[Artist, str]] = [
        (Patch(facecolor=palette.ACTIVITIES[name]), tr(text))
        for name, text in _ACTIVITIES.items()
        if name != "in_sight" or story.of_type("sighted")
    ]
    key += [
        (symbol("X", palette.INK), tr("aircraft lost")),
        (symbol("D", "white", 6, markeredgecolor=palette.INK), tr("order completed")),
        (symbol("|", palette.INK, 12, markeredgewidth=2), tr("endurance limit")),
    ]
    if scenario.zones:
        hatched = Patch(facecolor="white", edgecolor=palette.MUTED, hatch="////")
        key.append((hatched, tr("gap in cover")))
    legend_below(figure, key)
    return figure


def _bars(axes: Axes, spans: Iterable[_Span], height: float, **style: Any) -> None:
    half = height / 2
    boxes = [
        [(start, lane - half), (end, lane - half), (end, lane + half), (start, lane + half)]
        for lane, start, end in spans
        if end > start
    ]
    axes.add_collection(PolyCollection(boxes, linewidths=0, **style), autolim=False)


def _draw_activities(
    axes: Axes, lanes: dict[str, int], scenario: Scenario, story: Story, first: int
) -> None:
    spans: dict[str, list[_Span]] = {activity: [] for activity in _ACTIVITIES}
    last_losses = {e["flight"]: e for e in story.of_type("loss") if not e["strength"]}
    for id, lane in lanes.items():
        gone = last_losses.get(id)
        until = story.last_turn if gone is None else gone["turn"] - 1 + gone.get("at", 1)
        if scenario.flights[id].strength and not scenario.flights[id].is_unknown_enemy:
            spans["ground"].append((lane, first, until))
    for sortie in (one for one in story.sorties if one.flight in lanes):
        ends = [time for time, _ in sortie.activities[1:]] + [sortie.end]
        for (start, activity), end in zip(sortie.activities, ends, strict=True):
            spans[activity].append((lanes[sortie.flight], start, min(end, sortie.end)))
    for activity, own in spans.items():
        _bars(axes, own, _LANE, facecolors=palette.ACTIVITIES[activity])


def _mark_endurance(marks: Marks, lane: int, sortie: Sortie) -> None:
    limit = sortie.take_off["last_turn"]
    spare = [(sortie.end, lane + 0.41), (limit, lane + 0.41)]
    marks.line(spare, palette.MUTED, linestyle=":", linewidth=1)
    # Where it landed early the limit is only a tick, so as not to cut into a later sortie.
    top = lane - 0.41 if limit <= sortie.end else lane + 0.18
    marks.line(
        [(limit, top), (limit, lane + 0.45)], palette.INK, linewidth=2, solid_capstyle="butt"
    )


def _mark_events(marks: Marks, lanes: dict[str, int], story: Story) -> None:
    losses: Counter[tuple[str, float]] = Counter()
    for loss in story.of_type("loss"):
        if loss["flight"] in lanes:
            losses[loss["flight"], loss["turn"] - 1 + max(loss.get("at", 1), 0.25)] += loss["lost"]
    for (id, time), lost in losses.items():
        for n in range(lost):
            point = time - 0.12 - 0.6 * n / max(3, lost - 1), lanes[id] + 0.04
            marks.marker(point, "X", palette.INK, 8, markeredgecolor="white")
    for event in story.of_type("order_ended"):
        if event["result"] == "completed" and event["flight"] in lanes:
            point = event["turn"] - 0.12, lanes[event["flight"]] - _LANE / 2
            marks.marker(point, "D", "white", 5.5, markeredgecolor=palette.INK)


def _draw_weather(
    axes: Axes, first_lane: int, spells: list[map_features.WeatherSpell], end: int
) -> None:
    for lane, spell in enumerate(spells, first_lane):
        span = lane, spell.first_turn - 1, min(spell.last_turn, end)
        _bars(
            axes, [span], _LANE, facecolors=[(spell.colour, 0.25)], edgecolors=spell.colour,
            hatch=spell.hatch,
        )  # fmt: skip


def _draw_zones(axes: Axes, first_lane: int, scenario: Scenario, story: Story, start: int) -> None:
    covered = {
        (scenario.flights[event["flight"]].side, scenario.board.at(*event["covers"]), event["turn"])
        for event in story.of_type("on_task")
        if event["covers"]
    }
    end = story.last_turn if story.events[-1]["reason"] == "stopped" else scenario.turns
    zones = dict(enumerate(scenario.zones, first_lane))
    whole = [(lane, start, end) for lane in zones]
    _bars(axes, whole, _LANE * 0.6, facecolors="white", edgecolors="#b5b9c0", hatch="////")
    cover = [
        (lane, turn - 1, turn)
        for lane, zone in zones.items()
        for turn in range(start + 1, end + 1)
        if (*zone, turn) in covered
    ]
    _bars(axes, cover, _LANE * 0.6, facecolors=palette.ACTIVITIES["on_task"])
