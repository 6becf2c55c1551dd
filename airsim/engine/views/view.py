"""A side's view of a game. It is made from the events that the side was told, and from no others.

Logs, plots and pages for one side are given only its view, so they cannot leak.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from typing import Any

from airsim.base.errors import InputError, suggestion
from airsim.base.language import tr
from airsim.engine.order_options import OrderOptions
from airsim.engine.phase import metrics
from airsim.engine.views.event_filter import EventFilter
from airsim.engine.views.standing import KnownSite, OwnFlight, Sighting, Standing
from airsim.reading.nodes import Node
from airsim.rules import events
from airsim.rules.dice.seeded import DiceRoll
from airsim.rules.events import Event, Place
from airsim.scenario import loading
from airsim.scenario.known import Fire, hexes_of, tree_known_to
from airsim.scenario.model import Scenario
from airsim.scenario.numbering import Numbering, numbering_for
from airsim.version import stamp

_OWN_METRICS = ("side.score", "side.lost", "flight.", "site.", "zone.", "objective.")
_COMMON_METRICS = ("phase.fights", "phase.stages")


@dataclass(frozen=True, eq=False)
class View:
    """What one side knows at one moment of a game. Playing on does not change it.

    A hex is `[column, row]`. The flights of an enemy `count` have the numbers that this side gave
    them as it met them.

    Attributes:
        side: Whose view it is.
        turn: The turn about to be played.
        over: Whether the game has ended.
        score: The side's own points.
        flights: Its own flights, by id.
        sighted: The enemy flights that it has in sight now, by id.
        last_seen: Every enemy flight that it has ever sighted, as it last saw it.
        sites: The sites and airfields of both sides that it knows of, by id.
        fired_on: The hexes over which hidden flak has fired at it, until that flak is found.
        phases_to_come: In a campaign that is being played, how many follow this one.
    """

    side: str
    turn: int
    over: bool
    score: float
    flights: Mapping[str, OwnFlight]
    sighted: Mapping[str, Sighting]
    last_seen: Mapping[str, Sighting]
    sites: Mapping[str, KnownSite]
    fired_on: Sequence[Place]
    # These two hold true ids, so they are for the umpire alone.
    _numbering: Numbering = field(repr=False)
    _fire: Fire = field(repr=False)
    # These two take longer than all the rest, and most callers need neither.
    _events: Callable[[], list[Event]] = field(repr=False)
    _tree: Callable[[], Node] = field(repr=False)  # of its scenario
    _position: Callable[[], Scenario] | None = field(default=None, repr=False)
    phases_to_come: int = 0
    # For the computer's own lots: a number for the batch, and one for the run. They tell nothing
    # of the dice.
    _lots: tuple[int, int] = field(default=(0, 0), repr=False)

    @cached_property
    def events(self) -> list[Event]:
        """All that the side has been told so far."""
        copied: list[Event] = events.with_ids(self._events(), {})  # The caller may change them.
        return copied

    @cached_property
    def scenario(self) -> Scenario:
        """The scenario without the enemy's secrets, and with what the side has found since."""
        return loading.rebuild(self._tree())

    @cached_property
    def position(self) -> Scenario:
        """What the side knows now, as a scenario that begins with the coming turn."""
        if self._position is None or self.over:
            raise InputError(tr("The game is over."))
        return self._position()

    def candidates(self, flight: str) -> list[dict[str, Any]]:
        """Orders worth considering for one of the side's flights. `Game.order` accepts each.

        Args:
            flight: Its id.
        """
        if flight not in self.flights:
            advice = suggestion(flight, self.flights)
            raise InputError(
                tr("your side has no flight {id!r}; {advice}", id=flight, advice=advice)
            )
        return [] if self.over else self._order_options.candidates(flight)

    @cached_property
    def _order_options(self) -> OrderOptions:
        return OrderOptions(self.position)

    def to_dict(self) -> dict[str, Any]:
        """The attributes and the events, as data that `json.dumps` takes."""
        head = {key: getattr(self, key) for key in ("side", "turn", "over", "score")}
        pieces = {
            key: {id: asdict(one) for id, one in getattr(self, key).items()}
            for key in ("flights", "sighted", "last_seen", "sites")
        }
        return stamp() | head | pieces | {"fired_on": list(self.fired_on), "events": self.events}


class Observer:
    """Follows a game for one side, a turn at a time, so that no event is filtered twice.

    `truth` is the list to which the game adds its events. `phase` dates a campaign's sightings.
    """

    def __init__(
        self, scenario: Scenario, truth: Sequence[Event], side: str, phase: int | None = None
    ) -> None:
        self._scenario, self._truth, self._side, self._phase = scenario, truth, side, phase
        self._filter = EventFilter(scenario, side, truth)
        self._standing = Standing(scenario, side)
        self._turn, self._heard = truth[0]["turn"], 0
        self._numbering = numbering_for(scenario, side)

    def copy(self, truth: Sequence[Event]) -> "Observer":
        """One that goes on by itself, with a game whose events begin as these did."""
        other = copy.copy(self)
        other._truth, other._filter, other._standing = (
            truth,
            self._filter.copy(),
            self._standing.copy(),
        )
        return other

    def view(self, turn: int, *, is_begun: bool = False) -> View:
        """Before a turn, or in its course if it `is_begun`."""
        while self._turn < turn:
            self._filter.tell_turn(self._turn, self._take(self._turn))
            self._turn += 1
        if not is_begun and self._heard == len(self._truth):
            return self._as_told(turn)
        # The turn is not whole yet, so a copy is told of it.
        ahead = self.copy(self._truth)
        ahead._filter.tell_turn(turn, ahead._take(turn), is_begun=is_begun, is_whole=False)
        return ahead._as_told(turn)

    def sees_roll(self, roll: DiceRoll) -> bool:
        """Would the side be told of this roll, which comes next?"""
        last = self._truth[-1]
        context = {k: last[k] for k in ("at", "fight") if k in last and roll.kind != "bombs"}
        event = {
            "turn": last["turn"],
            "type": "roll",
            "owner": roll.owner,
            "kind": roll.kind,
        } | context
        self.view(last["turn"])
        trial, known = self._filter.copy(), len(self._filter.told)
        trial.tell_turn(last["turn"], [*self._truth[self._heard :], event], is_whole=False)
        return any(told is event for told in trial.told[known:])

    def _take(self, turn: int) -> Sequence[Event]:
        """The events that have not been heard, to the end of that turn."""
        first, truth = self._heard, self._truth
        while self._heard < len(truth) and truth[self._heard]["turn"] <= turn:
            self._heard += 1
        return truth[first : self._heard]

    def _as_told(self, turn: int) -> View:
        scenario, side, told, end = self._scenario, self._side, self._filter, self._truth[-1]
        ending = end if end["type"] == "phase_ended" else None
        is_over = ending is not None and ending["reason"] != "stopped"
        dated = {"phase": self._phase} if self._phase else {}
        sightings = {
            id: seen | dated | ({"in_sight": True} if id in told.in_sight and not is_over else {})
            for id, seen in told.sightings.items()
        }
        if sightings.keys() - self._numbering.keys():
            self._numbering = numbering_for(scenario, side, sightings, self._numbering)
        standing, ids = self._standing, self._numbering
        standing.follow(told.told)
        last_seen = standing.last_seen(sightings)
        opening = self._truth[0] | {"side": side}
        closing = [] if ending is None else _closing(told.closing, ending, side, turn - 1, opening)
        return View(
            side, turn, is_over,
            standing.score if ending is None else ending["score"][side],
            standing.own_flights(turn),
            {ids[id]: last_seen[id] for id in sorted(told.in_sight, key=ids.__getitem__)},
            {ids[id]: last_seen[id] for id in sorted(last_seen, key=ids.__getitem__)},
            standing.known_sites(told.known_sites, told.site_hexes),
            [list(scenario.board.positions[hex]) for hex in hexes_of(told.fired_on, scenario)],
            ids, told.fired_on,
            partial(_with_ids, [opening, *told.told], closing, ids),
            partial(tree_known_to, scenario, side, dict(told.revealed), sightings, told.fired_on),
        )  # fmt: skip


def _closing(
    withheld: list[Event], ending: Event, side: str, last_turn: int, opening: Event
) -> list[Event]:
    """A view always runs to the last turn, since an earlier end would tell of the enemy."""
    turn = max(last_turn, opening["turn"])
    reason = "stopped" if ending["reason"] == "stopped" else "last_turn"
    in_order = sorted(withheld, key=lambda event: (event["type"], event.get("flight", "")))
    return [
        *(event | {"turn": turn} for event in in_order),
        events.record(turn, {}, events.PhaseEnded(reason, {side: ending["score"][side]})),
    ]


def _with_ids(told: list[Event], closing: list[Event], ids: Numbering) -> list[Event]:
    told = _without_late_waits(told) + closing
    if all(id == known for id, known in ids.items()):
        return told
    return [events.with_ids(event, ids) for event in told]


def _without_late_waits(told: list[Event]) -> list[Event]:
    """After a side's last sortie, a wait is an event only if the enemy keeps the game going."""
    aloft, last = set(), told[0]["turn"]
    for event in told:
        kind, id = event["type"], event.get("flight")
        if kind == "take_off":
            aloft.add(id)
        elif kind in ("orders_given", "site_changed", "strength_changed"):
            last = event["turn"]  # The game went on until then, whatever the enemy did.
        elif id in aloft and (kind == "landed" or (kind == "loss" and not event["strength"])):
            aloft.remove(id)
            last = event["turn"]
    return [e for e in told if aloft or e["type"] != "waiting" or e["turn"] <= last]


def viewer(told: Sequence[Event]) -> str | None:
    """The side whose view these events are, if they are not the whole truth."""
    return told[0].get("side") if told else None


def view_of(
    scenario: Scenario, truth: Sequence[Event], side: str, *, phase: int | None = None
) -> View:
    """At the end of a stored game, or where it was stopped."""
    end = truth[-1]
    last_turn = end["turn"] if end["reason"] == "stopped" else max(end["turn"], scenario.turns)
    return Observer(scenario, truth, side, phase).view(last_turn + 1)


def both_views(scenario: Scenario, truth: Sequence[Event]) -> dict[str, View]:
    """By side. There are none if the events or the scenario are already one side's."""
    whole = viewer(truth) is None and scenario.view is None and len(scenario.sides) == 2
    return {side: view_of(scenario, truth, side) for side in scenario.sides if whole}


def sightings_by_true_id(view: View) -> dict[str, dict[str, Any]]:
    """What the side has seen, as a scenario that holds both sides keeps it."""
    seen = view.scenario.tree.get("sightings")
    return {
        id: seen.get(known).plain() | ({} if known == id else {"known_as": known})
        for id, known in view._numbering.items()
    }


def fire_by_site(view: View) -> list[dict[str, Any]]:
    """Where the side has been fired on, as a scenario that holds both sides keeps it."""
    positions = view.scenario.board.positions
    return [
        {"side": view.side, "hex": view.scenario.names.written(hex)}
        | ({"site": site} if site else {})
        for hex, site in sorted(view._fire, key=lambda one: (positions[one[0]], one[1]))
    ]


def known_metrics(scenario: Scenario, values: Mapping[str, Any], view: View) -> dict[str, Any]:
    """Those of the side's own pieces, and of the enemy sites that it knows."""
    known = {}
    for column in metrics.columns(scenario):
        own = column.owner == view.side and column.key.startswith(_OWN_METRICS)
        charted = column.key.startswith("site.") and column.subject in view.sites
        if own or charted or column.key in _COMMON_METRICS:
            known[column.name] = values[column.name]
    return known
