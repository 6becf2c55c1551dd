"""What a map shows besides the flights: weather, moving columns and objectives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from airsim.base.language import phrase, tr
from airsim.present import palette, words
from airsim.present.blocks import clipped, percent, short
from airsim.rules.board import Hex
from airsim.rules.events import Event
from airsim.scenario.model import Scenario
from airsim.scenario.objectives import ObjectiveSpec

_LETTERS_IN_A_KIND = 24
_OUT_OF = phrase("{earned} of {points}")
_WORTH = phrase("worth {points}")
_WORTH_EACH_TURN = phrase("worth {points} a turn")
_EACH_TURN = phrase("{earned} ({points} a turn)")


@dataclass(frozen=True)
class WeatherSpell:
    number: int
    text: str
    colour: str
    hatch: str
    first_turn: int
    last_turn: int
    hexes: frozenset[Hex] | None  # none for the whole map

    @property
    def caption(self) -> str:
        return self.text if self.hexes else tr("{weather}, whole map", weather=self.text)


@dataclass
class ColumnRoute:
    """A column's way from where the phase finds it, and how far along that it has come.

    Where the organiser moves it, a new way begins.
    """

    course: list[Hex]
    steps: int = 0
    stops: dict[int, Hex] = field(default_factory=dict)  # after each turn in which it moved
    since: int = -1  # the index of the event that put it on this way
    earlier: "list[ColumnRoute]" = field(default_factory=list)  # the ways that it was taken off

    @property
    def behind(self) -> list[Hex]:
        return self.course[: self.steps + 1]

    @property
    def ahead(self) -> list[Hex]:
        return self.course[self.steps :]


@dataclass
class SiteHistory:
    """Where a site has been, and how it stands after the events."""

    hexes: list[Hex]  # each at which it has stopped, to the present one
    strength: int
    known: bool
    moves: list[tuple[Hex, Hex]] = field(default_factory=list)  # by the organiser
    added_in: int | None = None  # the turn, unless it was there from the start
    is_removed: bool = False
    is_lost_from_sight: bool = False  # in a side's view, since the organiser has hidden it


def spells(scenario: Scenario, events: Iterable[Event] | None = None) -> list[WeatherSpell]:
    """The weather that came in a run. With no events it is the forecast, with its chances."""
    naming, shown = words.Words(scenario), []
    missed = {
        e["number"] for e in events or () if e["type"] == "weather" and e["state"] == "missed"
    }
    looks = palette.weather_looks(spell.kind for spell in scenario.house_rules.weather)
    for number, spell in enumerate(scenario.house_rules.weather):
        first = max(spell.first_turn, min(scenario.first_turn, scenario.turns))
        last = min(spell.last_turn, scenario.turns)
        if number in missed or not spell.chance or first > last or spell.hexes == frozenset():
            continue
        kind = words.modifier(spell.kind)
        text = naming.weather(number).replace(kind, clipped(kind, _LETTERS_IN_A_KIND), 1)
        if events is None and spell.chance < 1:
            text = tr("{weather}, chance {chance}", weather=text, chance=percent(spell.chance))
        everywhere = len(spell.hexes or ()) == len(scenario.board.positions)
        hexes = None if everywhere else spell.hexes
        shown.append(WeatherSpell(number, text, *looks[spell.kind], first, last, hexes))
    return shown


def marches(scenario: Scenario, events: Iterable[Event] = ()) -> dict[str, ColumnRoute]:
    board, sites = scenario.board, scenario.sites
    waypoints = {id: list(site.route[site.waypoints_passed :]) for id, site in sites.items()}

    def course(id: str, start: Hex) -> list[Hex]:
        *via, goal = waypoints[id] or [start]
        return [start, *board.route(start, goal, via=tuple(via))]

    found = {id: ColumnRoute(course(id, sites[id].hex)) for id in scenario.columns}
    for index, event in enumerate(events):
        if event["type"] not in ("site_moved", "site_changed"):
            continue
        id, places = event["site"], event.get("path") or filter(None, [event["hex"]])
        path, march = [board.at(*place) for place in places], found.get(id)
        if march is not None and path and path[0] != march.ahead[0]:
            earlier = [*march.earlier, march]
            found[id] = ColumnRoute(course(id, path[0]), 0, march.stops, index, earlier)
        if len(path) > 1:
            march = found.setdefault(id, ColumnRoute(path[:1]))
            march.steps += len(path) - 1
            # A side knows of an enemy column only the way that it has come.
            march.course += path[1:] if len(march.course) <= march.steps else []
            march.stops[event["turn"]] = path[-1]
        for hex in path if event["type"] == "site_moved" else ():
            while waypoints[id][:1] == [hex]:
                del waypoints[id][0]
    return found


def site_histories(scenario: Scenario, events: Iterable[Event] = ()) -> dict[str, SiteHistory]:
    found = {
        id: SiteHistory([site.hex], site.strength - site.damage, site.known)
        for id, site in scenario.sites.items()
    }
    changed: set[str] = set()
    for event in events:
        kind, site = event["type"], found.get(event.get("site") or "")
        if site is None:
            continue
        if kind == "revealed":
            site.known, site.is_lost_from_sight = True, False
        elif kind == "bombed":
            site.strength = event["strength"]
        elif kind == "site_destroyed":
            site.strength = 0
        elif kind == "site_moved":
            site.hexes.append(scenario.board.at(*event["path"][-1]))
        elif kind == "site_changed":
            if event["how"] == "added" and event["site"] not in changed:
                site.added_in = event["turn"]
            changed.add(event["site"])
            _change(site, event, scenario)
    return found


def _change(site: SiteHistory, event: Event, scenario: Scenario) -> None:
    site.is_lost_from_sight = event["hex"] is None
    if event["hidden"] is not None:
        site.known = not event["hidden"]
    if event["hex"] is None:
        return
    if (hex := scenario.board.at(*event["hex"])) != site.hexes[-1]:
        site.moves.append((site.hexes[-1], hex))
        site.hexes.append(hex)
    site.strength = event["strength"]
    site.is_removed = event["how"] == "removed" or (site.is_removed and not site.strength)


def earnings(scenario: Scenario, events: Iterable[Event] = ()) -> dict[str, float]:
    """The points of each objective that has scored, those of a saved game included."""
    saved = {} if scenario.game is None else scenario.game.objectives
    earned = {id: float(one.points) for id, one in saved.items() if one.points}
    for event in events:
        if event["type"] == "scored":
            earned[event["objective"]] = earned.get(event["objective"], 0) + event["points"]
    return earned


def standing(objective: ObjectiveSpec, earned: float | None) -> str:
    """An objective's points so far, against what it is worth. Its enemy knows only its worth."""
    if earned is None:
        wording = _WORTH_EACH_TURN if objective.type == "cover" else _WORTH
        return tr(wording, points=short(objective.points))
    wording = _EACH_TURN if objective.type == "cover" else _OUT_OF
    return tr(wording, earned=short(earned), points=short(objective.points))


def standing_in(scenario: Scenario, id: str, earned: Mapping[str, float]) -> str:
    objective, view = scenario.objectives[id], scenario.view
    is_the_enemys = view is not None and view.side != objective.side
    return standing(objective, None if is_the_enemys else earned.get(id, 0))


def fired_on(scenario: Scenario) -> list[Hex]:
    """In a side's view, the hexes over which hidden flak has fired at it."""
    return [one.hex for one in scenario.fired_on if scenario.view is not None]
