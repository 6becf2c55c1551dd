"""What a map shows besides the flights: weather, moving columns and objectives."""

from collections.abc import Iterable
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
    """A column's way from where the phase finds it, and how far along that it has come."""

    course: list[Hex]
    steps: int = 0
    stops: dict[int, Hex] = field(default_factory=dict)  # after each turn in which it moved

    @property
    def behind(self) -> list[Hex]:
        return self.course[: self.steps + 1]

    @property
    def ahead(self) -> list[Hex]:
        return self.course[self.steps :]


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
    board, found = scenario.board, {}
    for id in scenario.columns:
        site = scenario.sites[id]
        *via, goal = site.route[site.waypoints_passed :] or [site.hex]
        found[id] = ColumnRoute([site.hex, *board.route(site.hex, goal, via=tuple(via))])
    for event in events:
        if event["type"] == "site_moved" and len(event["path"]) > 1:
            path = [board.at(*place) for place in event["path"]]
            march = found.setdefault(event["site"], ColumnRoute(path[:1]))
            march.steps += len(path) - 1
            # A side knows of an enemy column only the way that it has come.
            march.course += path[1:] if len(march.course) <= march.steps else []
            march.stops[event["turn"]] = board.at(*event["path"][-1])
    return found


def earnings(scenario: Scenario, events: Iterable[Event] = ()) -> dict[str, float]:
    """The points of each objective that has scored, those of a saved game included."""
    saved = {} if scenario.game is None else scenario.game.objectives
    earned = {id: float(one.points) for id, one in saved.items() if one.points}
    for event in events:
        if event["type"] == "scored":
            earned[event["objective"]] = earned.get(event["objective"], 0) + event["points"]
    return earned


def standing(objective: ObjectiveSpec, earned: float) -> str:
    """An objective's points so far, against what it is worth."""
    wording = _EACH_TURN if objective.type == "cover" else _OUT_OF
    return tr(wording, earned=short(earned), points=short(objective.points))
