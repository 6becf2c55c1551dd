"""The map of a run or of a plan: each flight's track, with fights and losses."""

import cmath
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from airsim.base.language import tr
from airsim.engine.checking.rehearsal import Approach
from airsim.orders import ORDERS
from airsim.present import map_features, palette, words
from airsim.present.geometry import Point
from airsim.present.plots.chart import MapChart, badge_width
from airsim.present.plots.ground import Ground, draw_weather
from airsim.present.plots.style import short_names
from airsim.present.story import Sortie, Story
from airsim.present.words import Words
from airsim.scenario.model import Scenario

_DASHES: list[Any] = ["-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (6, 1.5, 1.2, 1.5)), (0, (2.6, 2.6))]
_DART = (1, -0.8 + 0.6j, -0.4, -0.8 - 0.6j)  # complex, so that a product turns it
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_STAR = "#f0e442"
_MOST_IN_LEGEND = 80
_MOST_NAMED_IN_A_HEX = 10


def run_map(scenario: Scenario, story: Story, title: str) -> Figure:
    tracks, fights = _Tracks(scenario, story, title), story.fights
    chart = tracks.chart
    for fight in fights.values():
        tracks.star(chart.point(fight.opening["hex"]))
    losses: Counter[tuple[str, int, int]] = Counter()
    for loss in story.of_type("loss"):
        losses[loss["flight"], *loss["hex"]] += loss["lost"]
    for flight, *place in losses:
        point = tracks.point(flight, place)
        chart.reserve(point, 8, 8)
        chart.marks.marker(point, "X", palette.INK, 8, markeredgecolor="white", zorder=9)
    tracks.mark_changes()
    tracks.ground.draw()
    for number, fight in fights.items():
        text = tr("fight {fight}, turn {turn}", fight=number, turn=fight.opening["turn"])
        chart.label(chart.point(fight.opening["hex"]), text, palette.INK, bold=True)
    tracks.label_losses(losses)
    if fights:
        chart.add_key(tr("fight"), "*", _STAR, 12, markeredgecolor=palette.INK)
    if losses:
        chart.add_key(tr("aircraft lost"), "X", palette.INK)
    return tracks.finish(map_features.spells(scenario, story.events))


def plan_map(scenario: Scenario, story: Story, closest: Sequence[Approach], title: str) -> Figure:
    tracks = _Tracks(scenario, story, title)
    chart, tags = tracks.chart, tracks.tags
    firsts = {event["flight"]: event for event in reversed(story.of_type("contact"))}
    for contact in firsts.values():
        tracks.star(chart.point(contact["hex"]))
    tracks.mark_changes()
    tracks.ground.draw()
    for contact in reversed(firsts.values()):
        pair = f"{tags[contact['flight']]} → {tags[contact['prey']]}"
        text = pair + "\n" + tr("turn {turn}", turn=contact["turn"])
        chart.label(chart.point(contact["hex"]), text, palette.INK, bold=True, optional=True)
    for miss in closest:
        if not miss.contact:
            ends = tracks.point(miss.flight, miss.hex), tracks.point(miss.quarry, miss.quarry_hex)
            arrow = {"arrowstyle": "<|-|>", "color": palette.INK, "linewidth": 1.4}
            chart.axes.annotate("", *ends, arrowprops=arrow, zorder=9)
            text = tr("{flight} misses by {distance} in turn {turn}")
            text = text.format(flight=tags[miss.flight], distance=miss.distance, turn=miss.turn)
            chart.label(_between(*ends), text, palette.INK, bold=True)
    if firsts:
        chart.add_key(tr("first contact"), "*", _STAR, 12, markeredgecolor=palette.INK)
    return tracks.finish(map_features.spells(scenario))


def known_map(scenario: Scenario, title: str) -> Figure:
    """The board before a phase, with the forecast."""
    tracks = _Tracks(scenario, Story([{"turn": 1, "type": "phase_begun"}]), title)
    tracks.ground.draw()
    return tracks.finish(map_features.spells(scenario))


def _between(one: Point, other: Point) -> Point:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2


def _dart(start: Point, end: Point, size: float) -> list[Point]:
    """An arrowhead halfway along a step."""
    heading = cmath.rect(size, cmath.phase(complex(*end) - complex(*start)))
    x, y = _between(start, end)
    return [(x + (corner * heading).real, y + (corner * heading).imag) for corner in _DART]


class _Tracks:
    """Each flight has a colour, a dash, and its own spot in every hex that it crosses."""

    def __init__(self, scenario: Scenario, story: Story, title: str) -> None:
        self.scenario, self.words = scenario, Words(scenario)
        self.tags = short_names(scenario.flights, 16, self.words.name)
        self.sides = short_names(scenario.sides, 14, words.side)
        self.sorties = story.sorties
        flown = sorted({sortie.flight for sortie in self.sorties})
        # An enemy in a side's view leaves only short stretches of track.
        few = sum(not scenario.flights[id].is_unknown_enemy for id in flown) <= 12
        self.chart = MapChart(scenario, title, 0.56 if few else 0.8)
        self.ground = Ground(self.chart, story.events)
        self.width = 1.8 if few else 1.3
        self.shifts: dict[str, Point] = {}
        for n, id in enumerate(flown):
            radius = 0.34 * math.sqrt((n + 0.7) / max(len(flown), 7))
            angle = n * _GOLDEN_ANGLE + 1.2
            self.shifts[id] = radius * math.cos(angle), radius * math.sin(angle)
        self._number_in_side: dict[str, int] = {}
        for side in scenario.sides:
            own = [id for id, plan in scenario.flights.items() if plan.side == side]
            self._number_in_side |= {id: n for n, id in enumerate(own)}
        self._last_seen = list(self._mark_last_seen())
        self.chart.patrol_zones(
            (scenario.flights[order["flight"]].side, scenario.board.at(*zone[0]), zone[1])
            for sortie in self.sorties
            for order in sortie.orders
            if (zone := ORDERS[order["order_type"]].drawn_zone(order["terms"]))
        )

    def colour(self, flight: str) -> str:
        colours = palette.FLIGHTS[self.scenario.sides.index(self.scenario.flights[flight].side)]
        return colours[self._number_in_side[flight] % len(colours)]

    def point(self, flight: str, place: list[int]) -> Point:
        (x, y), (dx, dy) = self.chart.point(place), self.shifts.get(flight, (0.2, 0.2))
        return x + dx, y + dy

    def star(self, point: Point) -> None:
        self.chart.reserve(point, 16, 16)
        self.chart.marks.marker(
            point, "*", _STAR, 19, markeredgecolor=palette.INK, markeredgewidth=0.7, zorder=7
        )

    def mark_changes(self) -> None:
        """Where flights in the air got new orders, or were taken out of the game."""
        chart, key = self.chart, {}
        for sortie in self.sorties:
            marks = [(place, "P", tr("new orders")) for _, place in sortie.new_orders]
            if sortie.ending is not None and sortie.ending["type"] == "strength_changed":
                marks.append((sortie.track[-1][1], "8", tr("removed by the organiser")))
            for place, shape, text in marks:
                point, key[text] = self.point(sortie.flight, place), shape
                chart.reserve(point, 9, 9)
                chart.marks.marker(
                    point, shape, self.colour(sortie.flight), 9, markeredgecolor=palette.INK,
                    markeredgewidth=0.7, zorder=8.8,
                )  # fmt: skip
        for text, shape in key.items():
            chart.add_key(text, shape, palette.FAINT, 9, markeredgecolor=palette.INK)

    def label_losses(self, losses: Counter[tuple[str, int, int]]) -> None:
        """Label each flight's losses in a hex, or each side's sum if too many fell there."""
        crowds = Counter(key[1:] for key in losses)
        sums: Counter[tuple[str, int, int]] = Counter()
        for (flight, column, row), lost in losses.items():
            if crowds[column, row] > _MOST_NAMED_IN_A_HEX:
                sums[self.scenario.flights[flight].side, column, row] += lost
            else:
                point, text = self.point(flight, [column, row]), f"{self.tags[flight]} −{lost}"
                self.chart.label(point, text, self.colour(flight))
        for (side, *place), lost in sums.items():
            text = f"{self.sides[side]} −{lost}"
            self.chart.label(self.chart.point(place), text, self.chart.colour(side), bold=True)

    def finish(self, weather: Sequence[map_features.WeatherSpell]) -> Figure:
        self.chart.places()
        draw_weather(self.chart, weather)
        for point, names, colour in self._last_seen:
            self.chart.label(point, names, colour, italic=True, optional=True)
        self.ground.mark_turns()
        self._draw_tracks()
        tagged: set[str] = set()
        for sortie in self.sorties:
            if sortie.flight not in tagged and self._tag(sortie):
                tagged.add(sortie.flight)
        for sortie in self.sorties:
            self._mark_turns(sortie)
        if self.sorties:
            text = tr("position after a turn")
            self.chart.add_key(text, "o", "white", 9, markeredgecolor=palette.MUTED)
        return self.chart.finish(self._legend())

    def _mark_last_seen(self) -> Iterator[tuple[Point, str, str]]:
        """Yields the labels, which take what room the others leave."""
        scenario, chart = self.scenario, self.chart
        by_hex: dict[int, list[str]] = {}
        for id, seen in scenario.sightings.items():
            is_hidden = scenario.flights[id].is_unknown_enemy
            if is_hidden and seen.hex is not None and seen.strength != 0:
                by_hex.setdefault(seen.hex, []).append(id)
        for hex, ids in by_hex.items():
            x, y = scenario.board.centre(hex)
            point, colour = (x - 0.22, y + 0.22), chart.colour(scenario.flights[ids[0]].side)
            chart.marks.marker(point, "h", "white", 13, markeredgecolor=colour, zorder=8.5)
            chart.marks.number(point, "?", colour, 8, bold=True, zorder=8.6)
            chart.reserve(point, 13, 13)
            names = ", ".join(self.tags[id] for id in ids[:3]) + (", …" if len(ids) > 3 else "")
            yield point, names, colour
        if by_hex:
            chart.add_key(tr("last seen here"), "h", "white", 10, markeredgecolor=palette.MUTED)

    def _dash(self, flight: str) -> Any:
        return _DASHES[self._number_in_side[flight] % len(_DASHES)]

    def _draw_tracks(self) -> None:
        size = 3.25 * self.width / 72 / self.chart.scale
        darts, colours = [], []
        for sortie in self.sorties:
            id, colour = sortie.flight, self.colour(sortie.flight)
            points = [self.point(id, place) for _, place in sortie.track]
            self.chart.marks.line(
                points, colour, linestyle=self._dash(id), linewidth=self.width, zorder=4
            )
            for start, end in list(pairwise(points))[min(1, len(points) - 2) :: 4]:
                darts.append(_dart(start, end, size))
                colours.append(colour)
        self.chart.polygons(darts, facecolors=colours, linewidths=0, zorder=5)

    def _tag(self, sortie: Sortie) -> bool:
        """Write the flight's name on its track, where there is room."""
        text = self.tags[sortie.flight]
        points = [self.point(sortie.flight, place) for _, place in sortie.track]
        middles = [_between(*pair) for pair in pairwise(points)]
        width = badge_width(text)
        for point in [*middles[2::4], *middles[4::4], *middles]:
            if self.chart.is_free(point, width, 12):
                self.chart.reserve(point, width, 12)
                self.chart.badge(point, text, "white", self.colour(sortie.flight), "round,pad=0.2")
                return True
        return False

    def _mark_turns(self, sortie: Sortie) -> None:
        colour = self.colour(sortie.flight)
        for turns, place in sortie.turn_ends():
            text = str(turns[0]) if len(turns) == 1 else f"{turns[0]}–{turns[-1]}"
            point = self.point(sortie.flight, place)
            self.chart.mark_turn(point, text, colour, "round,pad=0.2,rounding_size=0.6")

    def _legend(self) -> list[tuple[Artist, str]]:
        flights = self.scenario.flights
        ids = sorted(self.shifts, key=lambda id: (flights[id].side, id))
        names = short_names(flights, 32, self.words.name)
        aircraft = short_names(flights, 14, self.words.aircraft)
        return [
            (
                Line2D([], [], color=self.colour(id), linestyle=self._dash(id), linewidth=1.8),
                f"{names[id]}: {aircraft[id]}, {self.sides[flights[id].side]}",
            )
            for id in (ids if len(ids) <= _MOST_IN_LEGEND else [])
        ]
