"""The map of a run or of a plan: each flight's track, with fights and losses."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path

from airsim.checking.rehearsal import Approach
from airsim.language import tr
from airsim.report import palette
from airsim.report.blocks import clipped
from airsim.report.geometry import Point
from airsim.report.plots.chart import Chart, symbol
from airsim.report.story import Sortie, Story
from airsim.report.words import Words
from airsim.scenario.model import Scenario

_DASHES: list[Any] = ["-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (6, 1.5, 1.2, 1.5)), (0, (2.6, 2.6))]
_DART = Path([(1, 0), (-0.8, 0.6), (-0.4, 0), (-0.8, -0.6), (1, 0)], closed=True)
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_NUDGES = [
    (reach * math.sin(eighth * math.pi / 4), reach * math.cos(eighth * math.pi / 4))
    for reach in (0, 0.28, 0.45, 0.62)
    for eighth in range(8 if reach else 1)
]
_MOST_IN_LEGEND = 80


def run_map(scenario: Scenario, story: Story, title: str, only: Sequence[str] = ()) -> Figure:
    """With `only`, just those flights' tracks are drawn."""
    tracks = _Tracks(scenario, story, title, only)
    chart = tracks.chart
    fights = {n: b for n, b in story.fights.items() if tracks.shifts.keys() & set(b.flights)}
    for fight in fights.values():
        tracks.star(chart.point(fight.opening["hex"]))
    losses: Counter[tuple[str, int, int]] = Counter()
    for loss in story.of_type("loss"):
        if not only or loss["flight"] in only:
            losses[loss["flight"], *loss["hex"]] += loss["lost"]
    crosses = {key: tracks.point(key[0], list(key[1:])) for key in losses}
    for point in crosses.values():
        chart.reserve(point, 8, 8)
        chart.axes.plot(
            *point, "X", color=palette.INK, markersize=8, markeredgecolor="white", zorder=9
        )
    chart.sites(
        *([e["site"] for e in story.of_type(kind)] for kind in ("site_destroyed", "revealed"))
    )
    for number, fight in fights.items():
        text = tr("fight {fight}, turn {turn}", fight=number, turn=fight.opening["turn"])
        chart.label(chart.point(fight.opening["hex"]), text, palette.INK, bold=True)
    for key, point in crosses.items():
        name = clipped(tracks.words.name(key[0]), 16)
        chart.label(point, f"{name} −{losses[key]}", tracks.colour(key[0]))
    if fights:
        chart.key.append((symbol("*", "#f0e442", 12, markeredgecolor=palette.INK), tr("fight")))
    if losses:
        chart.key.append((symbol("X", palette.INK), tr("aircraft lost")))
    return tracks.finish()


def plan_map(scenario: Scenario, story: Story, closest: Sequence[Approach], title: str) -> Figure:
    tracks = _Tracks(scenario, story, title, ())
    chart, name = tracks.chart, tracks.words.name
    firsts = {event["flight"]: event for event in reversed(story.of_type("contact"))}
    for contact in firsts.values():
        tracks.star(chart.point(contact["hex"]))
    chart.sites()
    for contact in reversed(firsts.values()):
        pair = f"{clipped(name(contact['flight']), 14)} → {clipped(name(contact['prey']), 14)}"
        text = pair + "\n" + tr("turn {turn}", turn=contact["turn"])
        chart.label(chart.point(contact["hex"]), text, palette.INK, bold=True)
    for miss in closest:
        if not miss.contact:
            ends = tracks.point(miss.flight, miss.hex), tracks.point(miss.quarry, miss.quarry_hex)
            arrow = {"arrowstyle": "<|-|>", "color": palette.INK, "linewidth": 1.4}
            chart.axes.annotate("", *ends, arrowprops=arrow, zorder=9)
            text = tr(
                "{flight} misses by {distance} in turn {turn}",
                flight=clipped(name(miss.flight), 16),
                distance=miss.distance,
                turn=miss.turn,
            )
            chart.label(_between(*ends), text, palette.INK, bold=True)
    if firsts:
        chart.key.append(
            (symbol("*", "#f0e442", 12, markeredgecolor=palette.INK), tr("first contact"))
        )
    return tracks.finish()


def _between(one: Point, other: Point) -> Point:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2


class _Tracks:
    """Each flight has a colour, a dash, and its own spot in every hex that it crosses."""

    def __init__(self, scenario: Scenario, story: Story, title: str, only: Sequence[str]) -> None:
        self.scenario, self.words = scenario, Words(scenario)
        self.sorties = [one for one in story.sorties if not only or one.flight in only]
        flown = sorted({sortie.flight for sortie in self.sorties})
        self.chart = Chart(scenario, title, 0.56 if len(flown) <= 12 else 0.8)
        self.width = 1.8 if len(flown) <= 12 else 1.3
        self.shifts: dict[str, Point] = {}
        for n, id in enumerate(flown):
            radius = 0.34 * math.sqrt((n + 0.7) / max(len(flown), 7))
            angle = n * _GOLDEN_ANGLE + 1.2
            self.shifts[id] = radius * math.cos(angle), radius * math.sin(angle)
        self._seniority: dict[str, int] = {}
        for side in scenario.sides:
            own = [id for id, plan in scenario.flights.items() if plan.side == side]
            self._seniority |= {id: n for n, id in enumerate(own)}
        self.chart.patrol_zones(
            (
                scenario.flights[order["flight"]].side,
                scenario.board.at(*terms["hex"]),
                terms["radius"],
            )
            for sortie in self.sorties
            for order in sortie.orders
            if order["order_type"] == "patrol" and (terms := order["terms"])
        )

    def colour(self, flight: str) -> str:
        colours = palette.FLIGHTS[self.scenario.sides.index(self.scenario.flights[flight].side)]
        return colours[self._seniority[flight] % len(colours)]

    def point(self, flight: str, place: list[int]) -> Point:
        (x, y), (dx, dy) = self.chart.point(place), self.shifts.get(flight, (0.2, 0.2))
        return x + dx, y + dy

    def star(self, point: Point) -> None:
        self.chart.reserve(point, 16, 16)
        self.chart.axes.plot(
            *point,
            "*",
            color="#f0e442",
            markersize=19,
            markeredgecolor=palette.INK,
            markeredgewidth=0.7,
            zorder=7,
        )

    def finish(self) -> Figure:
        self.chart.places()
        for sortie in self.sorties:
            self._draw(sortie)
        tagged: set[str] = set()
        for sortie in self.sorties:
            if sortie.flight not in tagged and self._tag(sortie):
                tagged.add(sortie.flight)
        for sortie in self.sorties:
            self._mark_turns(sortie)
        if self.sorties:
            ring = symbol("o", "white", 9, markeredgecolor=palette.MUTED)
            self.chart.key.append((ring, tr("position after a turn")))
        return self.chart.finish(self._legend())

    def _dash(self, flight: str) -> Any:
        return _DASHES[self._seniority[flight] % len(_DASHES)]

    def _draw(self, sortie: Sortie) -> None:
        id, axes = sortie.flight, self.chart.axes
        points = [self.point(id, place) for _, place in sortie.track]
        axes.plot(
            *zip(*points, strict=True),
            color=self.colour(id),
            linestyle=self._dash(id),
            linewidth=self.width,
            solid_joinstyle="round",
            zorder=4,
        )
        for start, end in list(pairwise(points))[min(1, len(points) - 2) :: 4]:
            heading = math.degrees(math.atan2(start[1] - end[1], end[0] - start[0]))
            axes.plot(
                *_between(start, end),
                marker=MarkerStyle(_DART).rotated(deg=heading),
                markersize=6.5 * self.width,
                color=self.colour(id),
                markeredgewidth=0,
                zorder=5,
            )

    def _tag(self, sortie: Sortie) -> bool:
        """Write the flight's name on its track, where there is room."""
        text = clipped(self.words.name(sortie.flight), 14)
        points = [self.point(sortie.flight, place) for _, place in sortie.track]
        middles = [_between(*pair) for pair in pairwise(points)]
        width = 5 * len(text) + 6
        for point in [*middles[2::4], *middles[4::4], *middles]:
            if self.chart.is_free(point, width, 12):
                self.chart.reserve(point, width, 12)
                self._badge(point, text, "white", self.colour(sortie.flight), "round,pad=0.2")
                return True
        return False

    def _mark_turns(self, sortie: Sortie) -> None:
        colour = self.colour(sortie.flight)
        for turns, place in sortie.turn_ends():
            text = str(turns[0]) if len(turns) == 1 else f"{turns[0]}–{turns[-1]}"
            x, y = self.point(sortie.flight, place)
            width = 4.5 * len(text) + 5
            for point in [(x + dx, y + dy) for dx, dy in _NUDGES]:
                if self.chart.is_free(point, width, 10):
                    self.chart.reserve(point, width, 10)
                    self.chart.axes.plot(
                        [x, point[0]], [y, point[1]], color=colour, linewidth=0.6, zorder=4
                    )
                    self._badge(point, text, colour, "white", "round,pad=0.2,rounding_size=0.6")
                    break

    def _badge(self, point: Point, text: str, ink: str, face: str, shape: str) -> None:
        edge = face if ink == "white" else ink
        self.chart.axes.text(
            *point,
            text,
            color=ink,
            fontsize=7,
            fontweight="bold",
            ha="center",
            va="center",
            zorder=8,
            bbox={"boxstyle": shape, "facecolor": face, "edgecolor": edge, "linewidth": 0.8},
        )

    def _legend(self) -> list[tuple[Artist, str]]:
        flights = self.scenario.flights
        ids = sorted(self.shifts, key=lambda id: (flights[id].side, id))
        return [
            (
                Line2D([], [], color=self.colour(id), linestyle=self._dash(id), linewidth=1.8),
                f"{clipped(self.words.name(id), 20)}: {clipped(self.words.aircraft(id), 14)}, "
                f"{clipped(flights[id].side, 14)}",
            )
            for id in (ids if len(ids) <= _MOST_IN_LEGEND else [])
        ]
