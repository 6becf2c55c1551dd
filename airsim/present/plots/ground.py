"""What a map shows besides the flights: sites, columns, objectives and weather."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path

from airsim.base.language import phrase, tr
from airsim.present import map_features, palette, words
from airsim.present.map_features import WeatherSpell
from airsim.present.plots.chart import MapChart, symbol
from airsim.present.plots.style import short_names
from airsim.rules.board import Hex
from airsim.rules.events import Event
from airsim.scenario.plans import SitePlan

_BANDS_IN_HEXES = 0.3  # all together, with the half that the hexes cover unless there is a picture
_MOST_LINES_IN_A_LABEL = 4
_MOST_IN_KEY = 24


_SITES = {
    "airfield": ("s", phrase("airfield")),
    "flak": ("^", phrase("flak site")),
    "target": ("D", phrase("target")),
}
_FLAG = Path([(-0.6, -1), (-0.6, 1), (1, 0.45), (-0.6, -0.1), (-0.6, -1)], closed=True)
_FIRE = "#c2410c"
_FLAG_POINTS = 14
_FLAG_ROWS = (-0.55, 0.55, -1.65, 1.65)
_MOST_STOPS_MARKED = 24
_DASHED = (0, (1.6, 1.1))
_MOVED: dict[str, Any] = {"linewidth": 1, "alpha": 0.6, "linestyle": (0, (1, 2))}


class Ground:
    """Sites and objectives as they are after these events, or with none as the phase begins."""

    def __init__(self, chart: MapChart, events: Sequence[Event] = ()) -> None:
        self.chart, self.scenario, self.events = chart, chart.scenario, events
        histories = map_features.site_histories(self.scenario, events)
        self.sites = {id: one for id, one in histories.items() if not one.is_lost_from_sight}
        marches = map_features.marches(self.scenario, events)
        self.marches = {id: march for id, march in marches.items() if id in self.sites}
        self.hexes = {id: site.hexes[-1] for id, site in self.sites.items()}
        self.wrecks = {id for id, site in self.sites.items() if site.strength <= 0}

    def draw(self, mean_points: Mapping[str, float] | None = None) -> None:
        """A batch gives the `mean_points` of its objectives."""
        for hex in self.hexes.values():
            self.chart.reserve(self.chart.board.centre(hex), 14, 14)
        flags = self._plant_flags()
        self._draw_sites()
        self._draw_fire()
        self._draw_routes()
        self._draw_moves()
        self._draw_objectives(flags, mean_points)

    def mark_turns(self) -> None:
        """Number the columns' stops. Call it after the labels that matter more have their room."""
        for id, march in self.marches.items():
            colour = self.chart.colour(self.scenario.sites[id].side)
            every = max(1, math.ceil(len(march.stops) / _MOST_STOPS_MARKED))
            for turn, hex in list(march.stops.items())[::-every]:
                point = self.chart.board.centre(hex)
                self.chart.mark_turn(point, str(turn), colour, "square,pad=0.2")
        if any(march.stops for march in self.marches.values()):
            square = symbol("s", "white", 8, markeredgecolor=palette.MUTED)
            self.chart.key.append((square, tr("column after a turn")))

    def _note(self, id: str) -> str:
        site, size = self.sites[id], self.scenario.sites[id].strength
        notes = [tr("from turn {turn}", turn=site.added_in)] if site.added_in else []
        if id in self.wrecks:
            notes.append(tr("removed") if site.is_removed else tr("destroyed"))
        else:
            notes += [f"{site.strength}/{size}"] if site.strength < size else []
            notes += [] if site.known else [tr("hidden")]
        return f" ({', '.join(notes)})" if notes else ""

    def _draw_sites(self) -> None:
        chart, sites = self.chart, {id: self.scenario.sites[id] for id in self.sites}
        names = short_names(sites, 22, lambda id: words.piece(sites[id]))
        for id, site in sites.items():
            colour, point = chart.colour(site.side), chart.board.centre(self.hexes[id])
            if site.kind == "flak" and not self.sites[id].is_removed:
                chart.zone(self.hexes[id], site.range, colour, "dotted")
            wrecked = id in self.wrecks
            chart.marks.marker(
                point, _SITES[site.kind][0], "white" if wrecked else colour, 10,
                markeredgecolor=colour if wrecked else "white", zorder=6,
            )  # fmt: skip
            chart.label(point, names[id] + self._note(id), colour, bold=True)
        kinds = {site.kind for site in sites.values()}
        for kind, (marker, text) in _SITES.items():
            if kind in kinds:
                chart.add_key(tr(text), marker, palette.MUTED)
        if "flak" in kinds:
            reach = Patch(facecolor="#00000010", edgecolor=palette.MUTED, linestyle=":")
            chart.key.append((reach, tr("flak range")))

    def _draw_fire(self) -> None:
        hexes = map_features.fired_on(self.scenario)
        for hex in hexes:
            self.chart.marks.marker(self.chart.board.centre(hex), "*", _FIRE, 11, zorder=5)
        if hexes:
            self.chart.add_key(tr("hidden flak has fired here"), "*", _FIRE, 11)

    def _draw_routes(self) -> None:
        chart, centre = self.chart, self.chart.board.centre
        key: dict[str, Line2D | Patch] = {}
        for id, march in self.marches.items():
            site = self.scenario.sites[id]
            colour = chart.colour(site.side)
            for way in (one for one in [*march.earlier, march] if one.steps):
                style = {"linewidth": 5, "alpha": 0.35, "solid_capstyle": "round"}
                chart.marks.line(map(centre, way.behind), colour, **style, zorder=3)
                chart.marks.marker(centre(way.course[0]), "o", colour, 6, zorder=3)
                key[tr("a column's way")] = Line2D([], [], color=palette.MUTED, lw=5, alpha=0.35)
            if len(march.ahead) > 1 and id not in self.wrecks:
                chart.marks.line(
                    map(centre, march.ahead), colour, linewidth=3, alpha=0.5, linestyle=_DASHED,
                    zorder=3,
                )  # fmt: skip
                chart.marks.marker(
                    centre(march.ahead[-1]), "o", "white", 7, markeredgecolor=colour, zorder=3.1
                )
                key[tr("route ahead")] = Line2D(
                    [], [], color=palette.MUTED, lw=3, alpha=0.5, ls=_DASHED
                )
        for id, history in self.sites.items():
            if len(history.hexes) > 1 and (site := self.scenario.sites[id]).kind == "flak":
                self._draw_earlier_range(site, history.hexes)
                key[tr("flak range on the way")] = Patch(facecolor="#00000010")
        chart.key += [(handle, text) for text, handle in key.items()]

    def _draw_moves(self) -> None:
        chart, centre = self.chart, self.chart.board.centre
        for id, history in self.sites.items():
            site = self.scenario.sites[id]
            colour, shape = chart.colour(site.side), _SITES[site.kind][0]
            for old, new in history.moves:
                chart.marks.line([centre(old), centre(new)], colour, **_MOVED, zorder=3)
                chart.marks.marker(centre(old), shape, colour, 7, alpha=0.4, zorder=3)
        if any(history.moves for history in self.sites.values()):
            line = Line2D([], [], color=palette.MUTED, **_MOVED)
            chart.key.append((line, tr("moved by the organiser")))

    def _draw_earlier_range(self, site: SitePlan, stops: Sequence[Hex]) -> None:
        swept = {hex for stop in set(stops) for hex in self.chart.board.area(stop, site.range)}
        self.chart.area(
            swept, facecolor=(self.chart.colour(site.side), 0.045), linewidth=0, zorder=2
        )

    def _plant_flags(self) -> dict[str, tuple[float, float]]:
        """Place each objective's flag. Flags in one hex are stacked, clear of any site there."""
        crowds: Counter[Hex] = Counter()
        flags, step = {}, _FLAG_POINTS / 72 / self.chart.scale
        for id, objective in self.scenario.objectives.items():
            hex = self.hexes.get(objective.site or "", objective.hex)
            if hex is None:  # Its site is known by id alone.
                continue
            x, y = self.chart.board.centre(hex)
            flags[id] = x + step * 0.7, y + step * _FLAG_ROWS[crowds[hex] % len(_FLAG_ROWS)]
            crowds[hex] += 1
            self.chart.reserve(flags[id], _FLAG_POINTS, _FLAG_POINTS)
        return flags

    def _draw_objectives(
        self, flags: Mapping[str, tuple[float, float]], mean_points: Mapping[str, float] | None
    ) -> None:
        chart, scenario = self.chart, self.scenario
        earned = map_features.earnings(scenario, self.events)
        names = short_names(flags, 22, lambda id: words.objective_name(scenario, id))
        for id, point in flags.items():
            objective = scenario.objectives[id]
            colour = chart.colour(objective.side)
            chart.marks.marker(
                point, _FLAG, colour if id in earned else "white", _FLAG_POINTS,
                markeredgecolor=colour, markeredgewidth=1.3, zorder=9,
            )  # fmt: skip
            points = map_features.standing_in(scenario, id, mean_points or earned)
            mean = f"{tr('mean')} " if mean_points else ""
            text = f"{names[id]}: {mean}{points}" + (" ✓" if id in earned else "")
            chart.label(point, text, colour, sideways=True)
        for side, name in short_names(scenario.sides, 20, words.side).items():
            if any(objective.side == side for objective in scenario.objectives.values()):
                flag = symbol(_FLAG, "white", 11, markeredgecolor=chart.colour(side))
                chart.key.append((flag, tr("{side}: objective, with its points", side=name)))
        if earned:
            chart.add_key(tr("objective that has scored"), _FLAG, palette.MUTED, 11)


def hatching(spell: WeatherSpell) -> dict[str, Any]:
    return {
        "facecolor": (spell.colour, 0.05),
        "edgecolor": (spell.colour, 0.3),
        "hatch": spell.hatch,
    }


def draw_weather(chart: MapChart, spells: Sequence[WeatherSpell]) -> None:
    """Hatch each area of weather, and put a band round the edge for weather over the whole map.

    Spells of one kind over the same hexes are drawn once, with all their turns.
    """
    alike: dict[tuple[frozenset[Hex] | None, str, str], list[WeatherSpell]] = {}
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
        _label_weather(
            chart, (left + (right - left) * (n + 1) / (len(bands) + 1), top - 0.25), group
        )
    for (hexes, colour, _), group in alike.items():
        if hexes is not None:
            chart.area(hexes, **hatching(group[0]), linewidth=0, zorder=1.5)
            chart.area(hexes, facecolor="none", edgecolor=colour, linewidth=1.3, zorder=1.5)
            centres = [chart.board.centre(hex) for hex in hexes]
            middle = sum(x for x, _ in centres) / len(centres)
            x, y = min(centres, key=lambda centre: (centre[1], abs(centre[0] - middle), centre[0]))
            _label_weather(chart, (x, y - 0.45), group)
    for spell in spells[:_MOST_IN_KEY]:
        band = {"facecolor": "none", "edgecolor": spell.colour, "linewidth": 2.5}
        chart.key.append((Patch(**(hatching(spell) if spell.hexes else band)), spell.caption))


def _label_weather(
    chart: MapChart, point: tuple[float, float], spells: Sequence[WeatherSpell]
) -> None:
    lines = [spell.caption for spell in spells]
    if len(lines) > _MOST_LINES_IN_A_LABEL:
        lines[_MOST_LINES_IN_A_LABEL - 1 :] = ["…"]
    chart.label(point, "\n".join(lines), spells[0].colour, solid=True)
