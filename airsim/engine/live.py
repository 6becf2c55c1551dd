"""A phase in which the sides look at their views and give orders, and the ground can change."""

import os
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.engine.checking.rehearsal import rehearse
from airsim.engine.checking.rehearsal_warnings import warnings_of
from airsim.engine.phase import ground_changes
from airsim.engine.phase.phase import Phase
from airsim.engine.views import position
from airsim.engine.views.view import Observer, View
from airsim.reading import fields
from airsim.reading.nodes import refuse
from airsim.rules import events
from airsim.scenario import loading
from airsim.scenario.formats.ground import read_ground, with_additions
from airsim.scenario.formats.orders import Occasion, Orders, read_all
from airsim.scenario.model import Scenario
from airsim.scenario.new_orders import no_lots_in_play, read_plain_orders
from airsim.scenario.numbering import true_ids
from airsim.scenario.sources import Source

# What one person sent before a `turn`, as plain data with true ids: a `side` and its `orders` by
# flight, the organiser's change to the `ground`, or `dice` from the table from that turn on.
# A game is its start and the list of these.
Sent = dict[str, Any]

_LOTS = 2**53  # Each is a sound seed.


class LivePhase:
    """`phase` must keep a journal. `start` gives its scenario, with the forces that it had."""

    def __init__(self, phase: Phase, start: Callable[[], Scenario], to_come: int = 0) -> None:
        self.phase = phase
        self._to_come = to_come  # phases of its campaign
        self.sent: list[Sent] = []
        self._start = start
        self._scenario: Scenario | None = None
        self._observers: dict[str, Observer] = {}
        self._unread: list[weakref.ref[_UnreadView]] = []

    def copy(self, *, with_observers: bool = True) -> "LivePhase":
        other = LivePhase(self.phase.copy(), self._start, self._to_come)
        other.sent, other._scenario = list(self.sent), self._scenario
        for side, one in self._observers.items() if with_observers else ():
            other._observers[side] = one.copy(other.phase.events)
        return other

    @property
    def scenario(self) -> Scenario:
        """The one that its events speak of: its start, with all that has been added since."""
        if self._scenario is None:
            self._scenario = with_additions(self._start(), grounds_in(self.sent))
        return self._scenario

    def observer(self, side: str) -> Observer:
        if side not in self._observers:
            self._observers[side] = Observer(self.scenario, self.phase.events, side)
        return self._observers[side]

    def view(self, side: str) -> View:
        told, sky = self.observer(side).view(self.phase.turn), self.phase.sky
        if told.over:
            return told
        flights = {
            id: replace(one, orders=position.orders_of(sky.flights[id], told))
            for id, one in told.flights.items()
        }
        own = position.own_pieces(sky, told)
        seed, run, number = sky.dice.address
        return replace(
            told,
            flights=flights,
            phases_to_come=self._to_come,
            _position=partial(position.position, told, own),
            _lots=(_lot(side, seed, number), _lot(side, seed, number, run)),
        )

    def view_if_read(self, side: str) -> View:
        """The same view, which costs nothing unless somebody reads it or keeps it."""
        view = _UnreadView(side, self.phase.turn, self.phase.over, partial(self.view, side))
        self._unread.append(weakref.ref(view))
        return view

    def step(self) -> None:
        self._before_a_change()
        self.phase.step()

    def read_orders(
        self, view: View, orders: Source, occasion: Occasion | None = None
    ) -> tuple[Sent, Orders]:
        """Check an orders file, or a dict of orders by flight, against what the side knows."""
        if not isinstance(orders, Mapping | str | os.PathLike):
            message = tr("expected orders as a path or a dict, not {source!r}", source=orders)
            raise InputError(message)
        if isinstance(orders, Mapping) and ("orders" not in orders or "orders" in view.flights):
            orders = {"side": view.side, "orders": orders}
        (read,) = read_all([orders], view.position, occasion)
        return as_sent(view, read), read

    def read_change(
        self, change: Source, occasion: Occasion | None = None
    ) -> tuple[Sent, Sequence[Notice]]:
        now = replace(occasion or Occasion(), turn=self.phase.turn)
        read = read_ground(change, loading.restore(self.phase.position()), now)
        return {"turn": self.phase.turn, "ground": read.document}, read.notices

    def take(self, sent: Sent) -> None:
        """What was read for this turn, now or in a game that is being played again."""
        self._before_a_change()
        if "ground" in sent:
            self._change_ground(sent["ground"])
        elif "orders" in sent:
            self._give_orders(sent["orders"])
        self.sent.append(sent)

    def _give_orders(self, by_flight: Mapping[str, Any]) -> None:
        sky, problems, read = self.phase.sky, list[Problem](), {}
        for id, plain in by_flight.items():
            if id not in sky.flights:
                raise InputError(fields.no_such(("flight",), id, sky.flights))
            plan = sky.flights[id].plan
            read[id] = read_plain_orders(plan, plain, sky.scenario.read_flight, problems)
        refuse(problems)
        for id, sorties in read.items():
            self.phase.send(id, sorties)

    def _change_ground(self, document: Mapping[str, Any]) -> None:
        change = read_ground(document, loading.restore(self.phase.position()), Occasion())
        self.phase.wake(with_additions(self.phase.sky.scenario, [document]))
        sky = self.phase.sky
        assert sky.journal is not None
        ground_changes.make(sky, sky.journal, change)
        self._scenario, self._observers = None, {}

    def _before_a_change(self) -> None:
        for reference in self._unread:
            if (kept := reference()) is not None:
                kept.fill_in()
        self._unread.clear()


def _lot(*parts: object) -> int:
    return int(files.fingerprint(["lots", *parts]), 16) % _LOTS


def as_sent(view: View, orders: Orders) -> Sent:
    """Orders that have been read against the position of this view."""
    drawn = [node for id, node in orders.settled.items() if id in orders.known.uncertain]
    refuse(node.problem(no_lots_in_play()) for node in drawn)
    ids = true_ids(view._numbering)
    by_flight = {id: events.with_ids(node.plain(), ids) for id, node in orders.settled.items()}
    return {"turn": view.turn, "side": view.side, "orders": by_flight}


def grounds_in(sent: Sequence[Sent]) -> list[Mapping[str, Any]]:
    return [one["ground"] for one in sent if "ground" in one]


def warnings_about(orders: Orders) -> list[Notice]:
    """From reading them, and from flying them with no enemy in the air."""
    found = warnings_of(orders.known, rehearse(orders.known), [])
    return list(
        dict.fromkeys([*orders.notices, *(one for one in found if one.file == orders.file)])
    )


class _UnreadView(View):
    def __init__(self, side: str, turn: int, over: bool, make: Callable[[], View]) -> None:
        vars(self).update(side=side, turn=turn, over=over, _make=make)

    def fill_in(self) -> None:
        if make := vars(self).pop("_make", None):
            vars(self).update(vars(make()))

    def __getattribute__(self, name: str) -> Any:
        if name not in ("side", "turn", "over", "fill_in", "__dict__", "__class__"):
            self.fill_in()
        return super().__getattribute__(name)
