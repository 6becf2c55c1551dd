"""The timeline of a run: a lane for each flight, patrol zone and spell of weather."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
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
from airsim.present.story import Sortie, Story, is_wiped_out
from airsim.present.words import Words
from airsim.rules.board import Hex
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
_Zone = tuple[str, Hex]  # a side and a centre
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
    covered = _cover(scenario, story)
    # Patrols that were ordered in play have zones that the scenario does not list.
    zones = list(dict.fromkeys([*scenario.zones, *sorted(zone for zone, _ in covered)]))
    count = len(ids) + len(zones) + len(weather)
    figure = new_figure(title, min(22, max(9, 3 + 0.55 * (end - start))), 1.9 + 0.32 * count)
    axes = figure.add_subplot()

    _draw_activities(axes, lanes, scenario, story, start)
    last = story.last_turn if story.events[-1]["reason"] == "stopped" else scenario.turns
    _draw_zones(axes, dict(enumerate(zones, len(ids))), covered, start, last)
    _draw_weather(axes, count - len(weather), weather, end)
    marks = Marks(axes)
    for sortie in story.sorties:
        if sortie.flight in lanes and "last_turn" in sortie.take_off:
            _mark_endurance(marks, lanes[sortie.flight], sortie)
    _mark_events(marks, lanes, story)
    marks.draw()

    names, aircraft = short_names(ids, 32, words.name), short_names(ids, 14, words.aircraft)
    places = shortened((scenario.names.title(hex) for _, hex in zones), 28)
    labels = [f"{names[id]} ({aircraft[id]})" for id in ids]
    labels += [tr("zone {hex}", hex=place) for place in places]
    sides = [scenario.flights[id].side for id in ids] + [side for side, _ in zones]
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
    if story.of_type("orders_given"):
        key.append((symbol("P", palette.INK, 8), tr("new orders")))
    if story.of_type("strength_changed"):
        badge = symbol("8", "white", 10, markeredgecolor=palette.INK)
        key.append((badge, tr("strength set by the organiser")))
    if zones:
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
    for id, start, end in _times_with_aircraft(scenario, story, first):
        if id in lanes and not scenario.flights[id].is_unknown_enemy:
            spans["ground"].append((lanes[id], start, end))
    for sortie in (one for one in story.sorties if one.flight in lanes):
        ends = [time for time, _ in sortie.activities[1:]] + [sortie.end]
        for (start, activity), end in zip(sortie.activities, ends, strict=True):
            spans[activity].append((lanes[sortie.flight], start, min(end, sortie.end)))
    for activity, own in spans.items():
        _bars(axes, own, _LANE, facecolors=palette.ACTIVITIES[activity])


def _times_with_aircraft(
    scenario: Scenario, story: Story, first: int
) -> Iterator[tuple[str, float, float]]:
    """A flight that has lost all its aircraft may be given new ones."""
    since = {id: first for id, plan in scenario.flights.items() if plan.strength}
    for event in story.of_type("loss", "strength_changed"):
        id, start = event["flight"], event["turn"] - 1
        if not is_wiped_out(event):
            since.setdefault(id, start)
        elif id in since:
            yield id, since.pop(id), start + (event.get("at", 1) if event["type"] == "loss" else 0)
    for id, start in since.items():
        yield id, start, story.last_turn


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
    for event in story.of_type("orders_given"):
        if event["flight"] in lanes:
            point = event["turn"] - 0.9, lanes[event["flight"]] - _LANE / 2
            marks.marker(point, "P", palette.INK, 9, markeredgecolor="white", zorder=4)
    strengths = {(e["flight"], e["turn"]): e["strength"] for e in story.of_type("strength_changed")}
    for (id, turn), strength in strengths.items():
        if id in lanes:
            point = turn - 0.82, lanes[id] + 0.1
            marks.marker(point, "8", "white", 11, markeredgecolor=palette.INK, zorder=4)
            marks.number(point, str(strength), palette.INK, 7, bold=True, zorder=5)


def _draw_weather(
    axes: Axes, first_lane: int, spells: list[map_features.WeatherSpell], end: int
) -> None:
    for lane, spell in enumerate(spells, first_lane):
        span = lane, spell.first_turn - 1, min(spell.last_turn, end)
        _bars(
            axes, [span], _LANE, facecolors=[(spell.colour, 0.25)], edgecolors=spell.colour,
            hatch=spell.hatch,
        )  # fmt: skip


def _cover(scenario: Scenario, story: Story) -> set[tuple[_Zone, int]]:
    """Each zone with each turn in which it was covered."""
    return {
        ((scenario.flights[one["flight"]].side, scenario.board.at(*one["covers"])), one["turn"])
        for one in story.of_type("on_task")
        if one["covers"]
    }


def _draw_zones(
    axes: Axes, zones: dict[int, _Zone], covered: set[tuple[_Zone, int]], start: int, end: int
) -> None:
    """`zones` are by lane."""
    whole = [(lane, start, end) for lane in zones]
    _bars(axes, whole, _LANE * 0.6, facecolors="white", edgecolors="#b5b9c0", hatch="////")
    cover = [
        (lane, turn - 1, turn)
        for lane, zone in zones.items()
        for turn in range(start + 1, end + 1)
        if (zone, turn) in covered
    ]
    _bars(axes, cover, _LANE * 0.6, facecolors=palette.ACTIVITIES["on_task"])
