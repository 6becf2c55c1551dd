"""The coming round of a game: what each side knows, what it may send, and playing it."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from airsim.base.errors import Notice
from airsim.engine.live import Sent, as_sent, grounds_in
from airsim.engine.phase.forces import as_fielded
from airsim.engine.phase.score import winner
from airsim.engine.views.event_filter import BY_THE_ORGANISER
from airsim.engine.views.view import View, view_of
from airsim.features.campaign.playing import enter_in_roster
from airsim.features.umpire.coming_phase import ComingPhase
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.record import Data, Entry, State
from airsim.game.game import Game
from airsim.game.start import Start
from airsim.rules import events
from airsim.rules.events import Event
from airsim.scenario import loading
from airsim.scenario.formats.dice import load_dice
from airsim.scenario.formats.ground import with_additions
from airsim.scenario.formats.orders import Occasion, Orders, read_all
from airsim.scenario.formats.phases import Campaign
from airsim.scenario.formats.roster import Roster, load_roster
from airsim.scenario.formats.umpire import UmpireSpec, load_umpire
from airsim.scenario.known import known_to
from airsim.scenario.model import Forces, Scenario
from airsim.scenario.sources import Source


class Round:
    def __init__(self, folder: GameFolder, state: State) -> None:
        self.folder, self.state = folder, state
        self.campaign = folder.campaign_with(state.lasting)
        self.settings = load_umpire(state.settings, self.campaign.sides)
        self.roster = load_roster(state.roster, self.campaign, may_be_over=True)
        self.number = self.roster.next_phase
        self.is_over = self.number > len(self.campaign.phases) or state.conceded is not None
        self._views: dict[str, View] = {}
        self._known: dict[str, Scenario] = {}

    def copy(self) -> "Round":
        """One whose orders and dice can change by themselves. What is worked out is shared."""
        return copy.copy(self)

    @property
    def awaited(self) -> list[str]:
        """The sides whose orders are not in. The computer gives its own as the round is played."""
        settled = *self.state.received, *self.settings.computer
        return [side for side in self.sides if side not in settled]

    @property
    def is_ready(self) -> bool:
        return not (self.is_over or self.awaited)

    def earlier_rounds(self, entry: Entry | None = None) -> Iterator[State]:
        """Of the phase that was played last, the last first, each with both sides' orders in."""
        record = self.folder.record
        entry = entry or (record[self.state.last_round] if self.state.last_round else None)
        while entry is not None and (state := entry.played_from) is not None:
            yield state
            entry = record[state.last_round] if state.turn else None

    @cached_property
    def yesterday(self) -> dict[str, View]:
        """Each side's view of the last phase that has ended."""
        if not self.state.phases:
            return {}
        number = self.state.phases[-1]["entry"]
        result = self.folder.record.result(number)
        scenario = scenario_of(result)
        return {
            side: view_of(scenario, result["events"], side, phase=self.number - 1)
            for side in scenario.sides
        }

    @cached_property
    def coming(self) -> ComingPhase:
        return ComingPhase(self.campaign, self.roster, self.yesterday)

    @property
    def sides(self) -> Sequence[str]:
        """Those that take part in the phase."""
        return () if self.is_over else self.coming.scenario.sides

    @property
    def turns(self) -> range:
        """Those that the round plays."""
        scenario = self.coming.scenario
        first = self.state.turn or scenario.first_turn
        return range(
            first, min(first + (self.settings.every or scenario.turns), scenario.turns + 1)
        )

    @property
    def is_untouched(self) -> bool:
        """Nothing has happened in the phase yet."""
        return not (self.state.turn or self.state.sent)

    def has_begun_for(self, side: str) -> bool:
        """Until it knows of anything that has happened, its orders are laid over the scenario."""
        if self.state.turn or any(plan.is_aloft for plan in self.coming.scenario.flights.values()):
            return True
        if self.is_untouched:
            return False
        told = {event["type"] for event in self.view(side).events} & {*BY_THE_ORGANISER}
        return bool(told) or any("weather" in ground for ground in grounds_in(self.state.sent))

    @property
    def occasion(self) -> Occasion:
        occasion = self.campaign.occasion(self.settings.game, self.number)
        return replace(occasion, turn=self.turns.start)

    def check(self) -> None:
        """Refuse a state from which the game could not go on, before it is stored."""
        for side in self.sides:
            self.known_to(side)

    def score(self, side: str) -> float:
        is_running = self.state.turn and side in self.coming.scenario.sides
        return round(self.roster.score[side] + (self.view(side).score if is_running else 0), 9)

    @property
    def scores(self) -> dict[str, float]:
        return {side: self.score(side) for side in self.campaign.sides}

    @property
    def winner(self) -> str | None:
        """Nobody in a draw, or while the game goes on."""
        if self.state.conceded is not None:
            return next(side for side in self.campaign.sides if side != self.state.conceded)
        return winner(self.scores) if self.is_over else None

    def handouts(self, side: str) -> Path:
        if self.is_over:
            return self.folder.last_handouts(side)
        return self.folder.handouts(self.number, self.state.turn, side)

    def whole(self) -> Scenario:
        """The position with both sides' secrets."""
        return self.coming.scenario if self.is_untouched else loading.restore(self.game._position())

    def view(self, side: str) -> View:
        if side not in self._views:
            self._views[side] = self.game.view(side)
        return self._views[side]

    def known_to(self, side: str) -> Scenario:
        if self.has_begun_for(side):
            return self.view(side).position
        if side not in self._known:
            self._known[side] = known_to(self.coming.scenario, side)
        return self._known[side]

    def read(self, source: Source) -> Orders:
        (orders,) = read_all([source], self.coming.scenario, self.occasion, view_of=self.known_to)
        if self.has_begun_for(orders.side):
            as_sent(self.view(orders.side), orders)  # It refuses random values.
        return orders

    @cached_property
    def game(self) -> Game:
        """As it stands before the round."""
        start = self._start(self.state)
        if not self.state.turn:
            return Game._from_start(start)
        result = self.folder.record.result(self.state.last_round)
        return Game._resumed(start, result["events"], result["position"])

    def play(self, entry: int) -> tuple[State, Data, Sequence[Notice]]:
        """With the orders that are in. Returns the state after it, its result, and warnings."""
        state = self.state
        if state.turn:
            game = self.game.copy()
        else:
            opening = {s: own for s, own in state.received.items() if not self.has_begun_for(s)}
            dice = state.dice if self.is_untouched else None
            state = replace(state, opening=opening, opening_dice=dice)
            game = Game._from_start(self._start(state))
        for new in self._as_sent():
            game._take(new)
        game._play_until(self.turns.stop)
        played, sent = game._played(), game._live.sent
        start = self._start(state)
        assert start.forces is not None
        result: Data = {"scenario": start.scenario.to_dict(), "forces": start.forces.to_dict()}
        result |= {"sent": sent, "metrics": played.metrics, "events": played.events}
        notices = game._dice_file.leftovers() if game._dice_file and state.dice else []
        if game.over:
            return self._after_the_phase(game, entry), result, notices
        if game._dice_file is not None:  # Rolls that this round has left are not for the next.
            sent = [*sent, {"turn": game.turn, "dice": {"rolls": {}}}]
        result |= {"events": game.events, "position": game._position()}
        after = replace(state, turn=game.turn, sent=sent, last_round=entry)
        return replace(after, received={}, dice=None, taken_back=0), result, notices

    def _as_sent(self) -> list[Sent]:
        sent = [
            as_sent(self.view(side), self.read({"side": side, "orders": orders}))
            for side, orders in sorted(self.state.received.items())
            if orders and self.has_begun_for(side)
        ]
        if self.state.dice and not self.is_untouched:
            sent.append({"turn": self.turns.start, "dice": self.state.dice})
        return sent

    def _start(self, state: State) -> Start:
        documents = [{"side": side, "orders": own} for side, own in sorted(state.opening.items())]
        scenario = self.coming.with_orders(read_all(documents, self.coming.scenario))
        script = None if state.opening_dice is None else load_dice(state.opening_dice, scenario)
        start = Start(
            scenario, self.settings.seed, 0, script,
            sent=state.sent, phase=self.number - 1, forces=self.coming.mustered().forces,
            phases_to_come=len(self.campaign.phases) - self.number,
        )  # fmt: skip
        # A refereed game's file has a seed, which gives the draws that the table played with.
        if script is not None and script.seed is not None:
            return replace(start, seed=script.seed, run=script.run or 0, phase=0)
        return start

    def _after_the_phase(self, game: Game, entry: int) -> State:
        sky, roster, state = game._phase.sky, self.coming.mustered(), self.state
        if sky.scenario.first_turn != self.coming.scenario.first_turn:
            _count_from_position(roster, sky.scenario, self.coming.scenario)
        enter_in_roster(roster, sky)
        lasting = [*state.lasting, *_lasting(game._live.sent, self.number)]
        sites = self.folder.campaign_with(lasting).sites
        document = roster.to_dict()
        document["sites"] = {id: one for id, one in document["sites"].items() if id in sites}
        for flight in document["flights"].values():
            if flight.get("airfield") not in sites:  # It was added for this phase alone.
                flight.pop("airfield", None)
        ended = {"entry": entry, "score": game.events[-1]["score"]}
        return State(state.settings, document, [*state.phases, ended], lasting, entry)


def whole_events(result: Data) -> list[Event]:
    """A round's events from the start of its phase. A phase that goes on is told as stopped."""
    told: list[Event] = result["events"]
    if (position := result.get("position")) is None:
        return told
    ending = events.PhaseEnded("stopped", position["game"]["score"])
    return [*told, events.record(position["first_turn"] - 1, {}, ending)]


def scenario_of(result: Data) -> Scenario:
    """The one that a round's events speak of."""
    scenario = with_additions(
        loading.restore(result["scenario"]), grounds_in(result.get("sent", ()))
    )
    return as_fielded(scenario, Forces.from_dict(result["forces"]))


def _lasting(sent: Sequence[Sent], phase: int) -> list[Data]:
    """What a roster cannot hold: sites that were added, and whether a site is hidden."""
    return [
        {"after": phase, "section": section, "id": id}
        | {"entry": entry if "side" in entry else {"hidden": entry["hidden"]}}
        for ground in grounds_in(sent)
        for section in ("airfields", "sites")
        for id, entry in ground.get(section, {}).items()
        if entry and entry.keys() & {"side", "hidden"}
    ]


def _count_from_position(roster: Roster, position: Scenario, start: Scenario) -> None:
    """For a phase that went on from a stored position, and so knows only what happened since."""
    forces = roster.forces
    for id, plan in position.flights.items():
        if not plan.is_unknown_enemy:
            forces.strength[id] = plan.strength
            if plan.airfield != start.flights[id].airfield:
                forces.airfield[id] = plan.airfield
    for id, site in position.sites.items():
        if id not in start.sites or site.hex != start.sites[id].hex:
            forces.marches[id] = *position.board.positions[site.hex], site.waypoints_passed


def game_title(settings: UmpireSpec, campaign: Campaign) -> str:
    """A game that was given a name of its own keeps it in any language."""
    return campaign.title if settings.game == campaign.name else settings.game
