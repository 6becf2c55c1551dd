"""What a side is told between two rounds. It is made from that side's views alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from airsim.base import files
from airsim.base.language import tr
from airsim.engine.views.standing import OwnFlight
from airsim.engine.views.view import View
from airsim.features.umpire.ending import Ending, ending_of
from airsim.features.umpire.rounds import Round, game_title
from airsim.rules import events
from airsim.rules.events import Event
from airsim.scenario.formats.orders import has_nothing_to_fly
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan
from airsim.version import FORMAT


@dataclass(frozen=True)
class Briefing:
    game: str
    title: str  # of the game, for reading; orders files must give `game`
    side: str
    score: float
    handicap: Mapping[str, float]  # the campaign's
    number: int  # of the coming or the running phase
    phases: int
    name: str
    turns: range | None  # that the coming round plays, unless orders are given once a phase
    today: Scenario | None  # the position as the side knows it; none once the game is over
    now: View | None  # if anything has happened in the phase
    earlier: View | None  # the phase so far, or else the last one
    since: int  # the turn of that with which the last round began, or 0 for its first
    opening: View | None  # before the coming phase's first turn, if it has anything to tell
    flights: Mapping[str, OwnFlight]  # unless all are on the ground, with a whole phase to plan
    yesterday: Mapping[str, Any]  # before a phase: the orders with which it began the last one
    taken_back: int  # how often the coming round has been played already
    ending: Ending | None

    @cached_property
    def told(self) -> list[Event]:
        """The events of `earlier`. A phase that is running is told as stopped."""
        view = self.earlier
        if view is None or view.over:
            return [] if view is None else view.events
        ending = events.PhaseEnded("stopped", {self.side: view.score})
        return [*view.events, events.record(view.events[-1]["turn"], {}, ending)]

    @property
    def own_flights(self) -> list[FlightPlan]:
        flights = () if self.today is None else self.today.flights.values()
        return [plan for plan in flights if plan.side == self.side]

    def orders_of(self, flight: str) -> list[Any]:
        """Those that it has still to fly, as a file has them."""
        assert self.today is not None
        plan = self.today.flights[flight]
        if not plan.strength:
            return []
        if self.now is not None or plan.is_aloft:
            return list(self.flights[flight].orders)
        return plan.node.get("orders").plain() or []

    @property
    def setting(self) -> Scenario | None:
        return self.today or (None if self.earlier is None else self.earlier.scenario)

    @property
    def has_nothing_to_fly(self) -> bool:
        return self.today is not None and has_nothing_to_fly(self.today, self.side)

    @property
    def head(self) -> dict[str, object]:
        """What opens an orders file for the coming phase."""
        turn = {} if self.turns is None else {"turn": self.turns.start}
        return {
            "format": FORMAT,
            "game": self.game,
            "phase": self.number,
            **turn,
            "side": self.side,
        }

    @cached_property
    def round(self) -> str:
        """It differs once the round is played or taken back, or the side learns of a change."""
        position = None if self.today is None else self.today.to_dict()
        return files.fingerprint([self.head, self.taken_back, position])


def briefing_for(now: Round, side: str) -> Briefing:
    takes_part = side in now.sides
    view = now.view(side) if takes_part and now.has_begun_for(side) else None
    is_running = now.state.turn and side in now.coming.scenario.sides
    today = now.known_to(side) if takes_part else None
    by_turns = takes_part and (now.settings.every or now.state.turn)
    is_aloft = today is not None and any(plan.is_aloft for plan in today.flights.values())
    is_opening = takes_part and not now.state.turn
    forces = now.coming.mustered().forces if is_opening else None
    has_news = is_opening and (view or (forces and (forces.arrived or forces.relocated)))
    rounds = list(now.earlier_rounds())
    return Briefing(
        game=now.settings.game,
        title=game_title(now.settings, now.campaign),
        side=side,
        score=now.score(side),
        handicap=now.campaign.handicap,
        number=now.number,
        phases=len(now.campaign.phases),
        name=tr("the end") if now.is_over else now.coming.title,
        turns=now.turns if by_turns else None,
        today=today,
        now=view,
        earlier=now.view(side) if is_running else now.yesterday.get(side),
        since=rounds[0].turn if rounds else 0,
        opening=now.view(side) if has_news else None,
        flights=now.view(side).flights if by_turns or view or is_aloft else {},
        yesterday=rounds[-1].received.get(side, {}) if rounds and is_opening else {},
        taken_back=now.state.taken_back,
        ending=ending_of(now) if now.is_over else None,
    )
