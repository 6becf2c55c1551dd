"""What stands on a map: sites, columns with their routes, and objectives."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path

from airsim.base.language import phrase, tr
from airsim.present import palette, setting, words
from airsim.present.plots.chart import Chart, symbol
from airsim.present.plots.labels import short_names
from airsim.rules.board import Hex
from airsim.rules.events import Event
from airsim.scenario.plans import SitePlan

_SITES = {
    "airfield": ("s", phrase("airfield")),
    "flak": ("^", phrase("flak site")),
    "target": ("D", phrase("target")),
}
_FLAG = Path([(-0.6, -1), (-0.6, 1), (1, 0.45), (-0.6, -0.1), (-0.6, -1)], closed=True)
_FLAG_POINTS = 14
_FLAG_ROWS = (-0.55, 0.55, -1.65, 1.65)
_MOST_STOPS_MARKED = 24
_DASHED = (0, (1.6, 1.1))


class Ground:
    """As it is after these events, or with none as the phase begins."""

    def __init__(self, chart: Chart, events: Sequence[Event] = ()) -> None:
        self.chart, self.scenario, self.events = chart, chart.scenario, events
        self.marches = setting.marches(self.scenario, events)
        sites = self.scenario.sites
        self.hexes = {id: site.hex for id, site in sites.items()}
        self.hexes |= {id: march.ahead[0] for id, march in self.marches.items()}
        self.wrecks = {id for id, site in sites.items() if site.damage >= site.strength}
        self.wrecks |= self._sites_in("site_destroyed")

    def draw(self, mean_points: Mapping[str, float] | None = None) -> None:
        """A batch gives the `mean_points` of its objectives."""
        for hex in self.hexes.values():
            self.chart.reserve(self.chart.board.centre(hex), 14, 14)
        flags = self._plant_flags()
        self._draw_sites()
        self._draw_routes()
        self._draw_objectives(flags, mean_points)

    def mark_turns(self) -> None:
        """These come after the labels that matter more, and take what room is left."""
        for id, march in self.marches.items():
            colour = self.chart.colour(self.scenario.sites[id].side)
            every = max(1, math.ceil(len(march.stops) / _MOST_STOPS_MARKED))
            for turn, hex in list(march.stops.items())[::-every]:
                self.chart.mark_turn(
                    self.chart.board.centre(hex), str(turn), colour, "square,pad=0.2"
                )
        if any(march.stops for march in self.marches.values()):
            square = symbol("s", "white", 8, markeredgecolor=palette.MUTED)
            self.chart.key.append((square, tr("column after a turn")))

    def _sites_in(self, kind: str) -> set[str]:
        return {event["site"] for event in self.events if event["type"] == kind}

    def _draw_sites(self) -> None:
        chart, sites = self.chart, self.scenario.sites
        hidden = set(self.scenario.hidden_sites) - self._sites_in("revealed")
        names = short_names(sites, 22, lambda id: words.piece(sites[id]))
        for id, site in sites.items():
            colour, point = chart.colour(site.side), chart.board.centre(self.hexes[id])
            if site.kind == "flak":
                chart.zone(self.hexes[id], site.range, colour, "dotted")
            wrecked = id in self.wrecks
            chart.marks.marker(
                point, _SITES[site.kind][0], "white" if wrecked else colour, 10,
                markeredgecolor=colour if wrecked else "white", zorder=6,
            )  # fmt: skip
            note = tr("destroyed") if wrecked else tr("hidden") if id in hidden else ""
            chart.label(point, names[id] + (f" ({note})" if note else ""), colour, bold=True)
        kinds = {site.kind for site in sites.values()}
        chart.key += [
            (symbol(marker, palette.MUTED), tr(text))
            for kind, (marker, text) in _SITES.items()
            if kind in kinds
        ]
        if "flak" in kinds:
            reach = Patch(facecolor="#00000010", edgecolor=palette.MUTED, linestyle=":")
            chart.key.append((reach, tr("flak range")))

    def _draw_routes(self) -> None:
        chart, centre = self.chart, self.chart.board.centre
        key: dict[str, Line2D | Patch] = {}
        for id, march in self.marches.items():
            site = self.scenario.sites[id]
            colour = chart.colour(site.side)
            if march.steps:
                style = {"linewidth": 5, "alpha": 0.35, "solid_capstyle": "round"}
                chart.marks.line(map(centre, march.behind), colour, **style, zorder=3)
                chart.marks.marker(centre(site.hex), "o", colour, 6, zorder=3)
                key[tr("a column's way")] = Line2D([], [], color=palette.MUTED, lw=5, alpha=0.35)
            if march.steps and site.kind == "flak":
                self._draw_earlier_range(site, [site.hex, *march.stops.values()])
                key[tr("flak range on the way")] = Patch(facecolor="#00000010")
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
        chart.key += [(handle, text) for text, handle in key.items()]

    def _draw_earlier_range(self, site: SitePlan, stops: Sequence[Hex]) -> None:
        swept = {hex for stop in set(stops) for hex in self.chart.board.area(stop, site.range)}
        self.chart.area(
            swept, facecolor=(self.chart.colour(site.side), 0.045), linewidth=0, zorder=2
        )

    def _plant_flags(self) -> dict[str, tuple[float, float]]:
        """Those of one hex stand one above another, clear of any site there."""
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
        earned = setting.earnings(scenario, self.events)
        names = short_names(flags, 22, lambda id: setting.objective_name(scenario, id))
        for id, point in flags.items():
            objective = scenario.objectives[id]
            colour = chart.colour(objective.side)
            chart.marks.marker(
                point, _FLAG, colour if id in earned else "white", _FLAG_POINTS,
                markeredgecolor=colour, markeredgewidth=1.3, zorder=9,
            )  # fmt: skip
            points = setting.standing(objective, (mean_points or earned).get(id, 0))
            mean = f"{tr('mean')} " if mean_points else ""
            text = f"{names[id]}: {mean}{points}" + " ✓" * (id in earned)
            chart.label(point, text, colour, sideways=True)
        for side, name in short_names(scenario.sides, 20, words.side).items():
            if any(objective.side == side for objective in scenario.objectives.values()):
                flag = symbol(_FLAG, "white", 11, markeredgecolor=chart.colour(side))
                chart.key.append((flag, tr("{side}: objective, with its points", side=name)))
        if earned:
            chart.key.append((symbol(_FLAG, palette.MUTED, 11), tr("objective that has scored")))
