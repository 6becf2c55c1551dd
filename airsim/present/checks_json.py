"""What makes a side's order wrong or void, as data for a page that has no airsim to ask.

A check fails if an order meets all of its conditions, and the page marks the key of the first.
`checks.js` tries them, and a test holds the result to the umpire's own judgement.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from airsim.base import maxima
from airsim.base.language import tr
from airsim.engine.phase.sky import Sky
from airsim.orders import ORDERS
from airsim.orders.base import Order
from airsim.orders.intercept import Intercept
from airsim.orders.patrol import Patrol
from airsim.orders.planning_context import options_of
from airsim.orders.rebase import Rebase
from airsim.orders.strike import Strike
from airsim.reading import fields
from airsim.reading.shapes import Record
from airsim.reading.values import ValueReader
from airsim.scenario.map.section import main_region
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan

Check = dict[str, Any]
Condition = tuple[list[str], str, Any]  # the keys of a value, a test, and what that compares with
_Fault = tuple[str, str, tuple[str, ...] | None]  # the key, why, and the flights, unless it is all
_AWAITED = "after.flight"


def checks_entry(sky: Sky, side: str) -> dict[str, Any]:
    """`sky` is that of the side's own view, so the checks tell it nothing new."""
    view = sky.scenario
    own = [plan for plan in view.flights.values() if plan.side == side and plan.airfield]
    targets = _Targets(sky, side, own)
    return {
        "lastTurn": view.turns,
        "mostSorties": maxima.ORDERS,
        "ofOrders": [
            *_clashing_keys(),
            *_too_late(view),
            *_too_weak(own),
            *_closed_hexes(view),
            *_wrong_names(view, side),
            *targets.checks,
        ],
        "unsuited": targets.unsuited,
        "waits": {name: [*_waits(kind)] for name, kind in ORDERS.items()},
        "unflown": [plan.id for plan in own if not plan.has_begun],
        "givenUp": {plan.id: [one.node.plain() for one in plan.given_up] for plan in own},
    }


def _check(message: str, *when: Condition, **scope: object) -> Check:
    """The `scope` may name `types` and `flights`, and keep to orders that are `atTakeOff`."""
    return {"message": message, "when": when} | scope


def _is(path: str, test: str, value: object = None) -> Condition:
    return path.split("."), test, value


def _clashing_keys() -> Iterator[Check]:
    start, arrive, then = (_is(key, "given") for key in ("start", "arrive", "then"))
    yield _check(tr("Give the turn of take-off or that of arrival, not both."), arrive, start)
    following = [name for name, kind in ORDERS.items() if kind.follows]
    yield _check(tr("This order has no fixed goal to arrive at."), arrive, types=following)
    message = tr("via is over the limit of {limit:,} waypoints", limit=maxima.WAYPOINTS)
    yield _check(message, _is("via", "longer", maxima.WAYPOINTS))
    yield _check(
        tr("A rebase ends the sortie, so nothing can follow it."), then, types=[Rebase.keyword]
    )
    message = tr("Say when the patrol ends, or nothing can follow it.")
    yield _check(
        message, _is("turns", "lacking"), _is("until", "lacking"), then, types=[Patrol.keyword]
    )
    for key in ("start", "arrive"):
        message = tr("The patrol would end before it begins.")
        yield _check(message, _is("until", "belowKey", key), types=[Patrol.keyword])
    no_hex, hunt = _is("hex", "lacking"), [Intercept.keyword]
    yield _check(tr("Give a hex, a flight, or both."), no_hex, _is("flight", "lacking"), types=hunt)
    yield _check(tr("A radius needs a hex."), _is("radius", "given"), no_hex, types=hunt)


def _too_late(view: Scenario) -> Iterator[Check]:
    for key in ("start", "arrive"):
        message = tr("The phase ends with turn {turn}.", turn=view.turns)
        yield _check(message, _is(key, "above", view.turns))
    if view.first_turn > 1:
        message = tr("This turn has passed.")
        yield _check(message, _is("until", "below", view.first_turn), types=[Patrol.keyword])


def _too_weak(own: Sequence[FlightPlan]) -> Iterator[Check]:
    for strength in sorted({plan.strength for plan in own} - {0}):
        yield _check(
            tr("Its strength is {strength}, so it would never take off.", strength=strength),
            _is("doctrine.withdraw_at", "above", strength - 1),
            flights=[plan.id for plan in own if plan.strength == strength and not plan.is_aloft],
            atTakeOff=True,
        )


def _closed_hexes(view: Scenario) -> Iterator[Check]:
    if not view.board.blocked:
        return
    reachable = main_region(view.tree.get("airfields"), view.names)
    if reachable is None:
        return
    closed = [number for number, hex in enumerate(view.board.positions) if hex not in reachable]
    types = defaultdict[str, list[str]](list)
    for name, kind in ORDERS.items():
        for key, shape in Record(kind).keys.items():
            if fields.is_open_hex(getattr(shape, "item", shape)):
                types[key].append(name)
    for key, names in types.items():
        yield _check(tr("No flight can get to this hex."), _is(key, "on", closed), types=names)


def _naming_keys(kind: type[Order]) -> dict[str, Mapping[str, Any]]:
    """The form of each key that names a flight or a site."""
    shapes = Record(kind).keys.items()
    return {
        k: one.form for k, one in shapes if isinstance(one, ValueReader) and "names" in one.form
    }


def _candidates(view: Scenario, side: str, form: Mapping[str, Any]) -> list[str]:
    pieces = [(id, "flight", plan.side) for id, plan in view.flights.items()]
    for id, site in view.sites.items():
        pieces.append((id, "airfield" if site.kind == "airfield" else "site", site.side))
    return [
        id
        for id, kind, owner in pieces
        if kind in form["names"] and form["side"] in ("any", "own" if owner == side else "enemy")
    ]


def _wrong_names(view: Scenario, side: str) -> Iterator[Check]:
    message = tr("Choose another from the list.")
    yield _check(message, _is(_AWAITED, "outside", list(view.flights)))
    unlocated = view.view.unlocated if view.view else ()
    for name, kind in ORDERS.items():
        for key, form in _naming_keys(kind).items():
            ids = [*_candidates(view, side, form), *(unlocated if "site" in form["names"] else ())]
            yield _check(message, _is(key, "outside", ids), types=[name])


class _Targets:
    """Each order is asked about each thing that it could name, with each of its keywords."""

    def __init__(self, sky: Sky, side: str, own: Sequence[FlightPlan]) -> None:
        self.checks: list[Check] = []
        self.unsuited = {plan.id: list[str]() for plan in own}  # the types that it can never fly
        self._sky, self._own = sky, own
        for name, kind in ORDERS.items() if own else ():
            found = defaultdict[tuple[Any, ...], list[str]](list)
            for key, id, keywords, order in _trials(sky.scenario, side, kind):
                for at, message, flights in (*self._void(order, key, id), *self._faults(order)):
                    found[at, message, flights, key, keywords].append(id)
            for (at, message, flights, key, keywords), ids in found.items():
                when = [_is(key, "within", ids), *(_is(k, "within", [w]) for k, w in keywords)]
                when.sort(key=lambda condition: condition[0] != [at])
                self.checks.append(_check(message, *when, types=[name], flights=flights))

    def _void(self, order: Order, key: str, named: str) -> Iterator[_Fault]:
        # A flight that was shot down in an earlier phase may have had replacements since.
        sighting = self._sky.scenario.sightings.get(named)
        reason = order.void(self._sky.flights[self._own[0].id], self._sky)
        if reason and not (sighting and sighting.phase):
            why = tr(order.reasons.get(reason, reason))
            yield key, tr("it is never flown: {reason}", reason=why), None

    def _faults(self, order: Order) -> Iterator[_Fault]:
        view, flights = self._sky.scenario, defaultdict[tuple[str, str], list[str]](list)
        for plan in self._own:
            for at, fault in order.faults(
                plan.card, view.sites[plan.airfield], view.sites, view.board
            ):
                if at != "type":
                    flights[at, _for_a_player(order, at, fault)].append(plan.id)
                elif order.keyword not in self.unsuited[plan.id]:
                    self.unsuited[plan.id].append(order.keyword)
        return ((at, message, tuple(ids)) for (at, message), ids in flights.items())


def _trials(
    view: Scenario, side: str, kind: type[Order]
) -> Iterator[tuple[str, str, tuple[tuple[str, Any], ...], Order]]:
    """Orders that name one thing and need nothing else, so that they can be made up."""
    shapes = {key: one for key, one in Record(kind).keys.items() if key not in Order.model_fields}
    needed = {key for key, field in kind.model_fields.items() if field.is_required()}
    choices = [[(key, word) for word in options_of(shape)] for key, shape in shapes.items()]
    for key, form in _naming_keys(kind).items():
        for keywords in product(*filter(None, choices)) if needed <= {key} else ():
            for id in _candidates(view, side, form):
                values = {key: (id,) if form.get("many") else id, **dict(keywords)}
                yield key, id, keywords, kind.model_construct(None, **values)


def _for_a_player(order: Order, key: str, fault: str) -> str:
    """An order's own words tell the scenario's author what to edit, which a player cannot do."""
    if order.keyword != Strike.keyword:
        return fault
    if key == "aim":
        return tr("Only an airfield has parked aircraft.")
    return tr("No flight can get to this hex.")


def _waits(kind: type[Order]) -> Iterator[dict[str, Any]]:
    """The keys that hold an order back until one of the flights that they name has flown."""
    yield {"keys": _AWAITED.split("."), "untilAloft": False}
    for key, form in _naming_keys(kind).items() if kind.waits_for is not Order.waits_for else ():
        if "flight" in form["names"]:
            yield {"keys": [key], "untilAloft": kind.charges is not Order.charges}
