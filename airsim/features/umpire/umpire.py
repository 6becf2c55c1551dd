"""One call of the umpire: take what was sent, and play the round once both sides' orders are in.

Nothing here writes a file. A call gives one entry for the record, or is refused as a whole.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.engine.live import warnings_about
from airsim.engine.views.event_filter import BY_THE_ORGANISER
from airsim.features.planner.computer import Computer
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.record import Data, Entry, State
from airsim.features.umpire.rounds import Round
from airsim.game.game import Game
from airsim.present import log, words
from airsim.reading.commandline import flag
from airsim.runner.worker_options import WorkerOptions
from airsim.scenario.formats.dice import load_dice
from airsim.scenario.formats.orders import Orders
from airsim.scenario.formats.umpire import UmpireSpec
from airsim.scenario.sources import Source


@dataclass
class Umpire:
    folder: GameFolder
    state: State
    workers: WorkerOptions
    said: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    _round: Round | None = None

    @property
    def round(self) -> Round:
        """It is worked out anew only if the position has changed, and not for orders or dice."""
        if self._round is None or self._round.state.position() != self.state.position():
            self._round = Round(self.folder, self.state)
        self._round.state = self.state
        return self._round

    def change_settings(self, settings: UmpireSpec) -> None:
        received = dict(self.state.received)
        for side in [side for side in settings.computer if side in received]:
            del received[side]
            text = tr("The computer now plays {side}, so the orders that it had sent are dropped.")
            self.said.append(text.format(side=words.side(side)))
        planned = [side for side in self.state.planned if side in settings.computer]
        self.state = replace(
            self.state, settings=settings.to_dict(), received=received, planned=planned
        )

    def correct_roster(self, roster: Data) -> None:
        path = str(self.folder.roster_file)
        if roster["next_phase"] != self.round.number:
            message = tr(
                "next_phase does not match the phases played; "
                "put it back, and use {option} to take one back",
                option=flag("undo"),
            )
            raise InputError(Problem(message, path))
        if not self.round.is_untouched:
            message = tr(
                "the phase has begun, so the roster cannot change; delete this file to have it "
                "written again, and use {option}",
                option=flag("ground"),
            )
            raise InputError(Problem(message, path))
        self.state = replace(self.state, roster=roster)
        self.said.append(tr("The corrected roster is taken."))
        self._check_orders_again()

    def change_ground(self, source: Source) -> None:
        self._refuse_if_over()
        sent, notices = self.round.game._live.read_change(source, self.round.occasion)
        self.notices += notices
        if not sent["ground"]:
            self.said.append(tr("The ground file changes nothing."))
            return
        self._refuse_ids_of_later_phases(sent["ground"], source)
        told = len(self.round.game.events)
        self.state = replace(self.state, sent=[*self.state.sent, sent])
        self.said.append(tr("The ground is changed before turn {turn}.", turn=sent["turn"]))
        if not self.round.settings.computer:  # Against the computer, a player reads this.
            self.said += _changes_in_words(self.round.game, told)
        self._check_orders_again()

    def take_orders(self, sources: Sequence[Source]) -> None:
        if sources:
            self._refuse_if_over()
        new: dict[str, Orders] = {}
        problems: list[Problem] = []
        for source in sources:
            try:
                orders = self.round.read(source)
                self._refuse_if_not_awaited(orders, new)
                new[orders.side] = orders
            except InputError as error:
                problems += error.errors
        if problems:
            message = tr("this file is sound, but nothing is taken while another is faulty")
            raise InputError(*problems, *(Problem(message, one.file) for one in new.values()))
        for side, orders in new.items():
            self.notices += warnings_about(orders)
            if side in self.state.received:
                text = tr("The orders of {side} are taken, in place of those that it had sent.")
            else:
                text = tr("The orders of {side} are taken.")
            self.said.append(text.format(side=words.side(side)))
            self._receive(orders)

    def take_dice(self, source: Source) -> None:
        self._refuse_if_over()
        script = load_dice(source, self.round.whole())
        self.notices += script.notices
        self.state = replace(self.state, dice=script.to_dict())
        self.said.append(tr("The dice from the table are taken."))

    def concede(self, side: str) -> None:
        self._refuse_if_over()
        self.state = replace(self.state, conceded=side)

    def play_if_ready(self, call: str) -> Entry | None:
        if not self.round.is_ready:
            return None
        before = self.state
        for side in [side for side in self.round.sides if side not in before.received]:
            self._plan_for(side)
        played_from = replace(self.state, planned=before.planned)
        self.state, result, notices = self.round.play(self.folder.record.last + 1)
        self.notices += notices
        return Entry(call, self.state, played_from, result)

    def take_back(self, call: str) -> Entry:
        """A concession, a change to the ground, or else the last round with no orders in."""
        if self.state.conceded is not None:
            self.state = replace(self.state, conceded=None)
            self.said.append(tr("The concession is taken back."))
            return Entry(call, self.state)
        if self.state.has_fresh_ground:
            self.state = replace(self.state, sent=self.state.sent[:-1])
            self.said.append(tr("The last change to the ground is taken back."))
            self._check_orders_again()
            return Entry(call, self.state)
        if not (number := self.state.last_round):
            raise InputError(Problem(tr("nothing has been played yet"), str(self.folder.path)))
        before = self.folder.record[number].played_from
        assert before is not None
        self.state = replace(
            before, settings=self.state.settings, received={}, dice=None,
            taken_back=before.taken_back + 1,
        )  # fmt: skip
        return Entry(call, self.state, undoes=number)

    def _plan_for(self, side: str) -> None:
        now, settings = self.round, self.round.settings
        computer = Computer(settings.level, settings.style, _budget=settings.budget)
        since = None
        if side in self.state.planned:
            since = next(now.earlier_rounds()).turn or now.coming.scenario.first_turn
        orders = computer._orders(now.view(side), since, self.workers)
        self._receive(now.read({"side": side, "orders": orders}))
        self.state = replace(self.state, planned=sorted({*self.state.planned, side}))

    def _receive(self, orders: Orders) -> None:
        received = self.state.received | {orders.side: orders.plain()}
        self.state = replace(self.state, received=received)

    def _check_orders_again(self) -> None:
        """After a change to the position, orders that no longer fit must be sent anew."""
        for side, orders in self.state.received.items():
            try:
                self.round.read({"side": side, "orders": orders})
            except InputError as error:
                rest = {one: own for one, own in self.state.received.items() if one != side}
                self.state = replace(self.state, received=rest)
                message = tr(
                    "the orders of {side} no longer fit, so ask for new ones: {cause}",
                    side=words.side(side),
                    cause=replace(error.errors[0], file=None),
                )
                self.notices.append(Notice(message, code="orders_set_aside"))

    def _refuse_ids_of_later_phases(self, ground: Data, source: Source) -> None:
        """The roster would take what is added now for that other piece."""
        later = self.round.campaign.phases[self.round.number :]
        taken = {id for phase in later for id in (*phase.scenario.sites, *phase.scenario.flights)}
        for section in ("airfields", "sites"):
            for id, entry in ground.get(section, {}).items():
                if entry and "side" in entry and id in taken:
                    message = tr("a later phase has this id; give the new site another")
                    file = None if isinstance(source, Mapping) else os.fspath(source)
                    raise InputError(Problem(message, file, path=f"{section}.{id}"))

    def _refuse_if_not_awaited(self, orders: Orders, new: dict[str, Orders]) -> None:
        if orders.side in self.round.settings.computer:
            message = tr(
                "the computer plays {side!r}; to take it over, add {option} none",
                side=orders.side,
                option=flag("computer"),
            )
            raise InputError(Problem(message, orders.file))
        if orders.side in new:
            message = tr(
                "{file} is for {side!r} too; give one of them",
                file=new[orders.side].file,
                side=orders.side,
            )
            raise InputError(Problem(message, orders.file))

    def _refuse_if_over(self) -> None:
        if self.round.is_over:
            message = tr("the game is over, so nothing more can be sent to it")
            raise InputError(Problem(message, str(self.folder.path)))


def _changes_in_words(game: Game, first: int) -> list[str]:
    """From the event with that number on."""
    events = game.events
    lines = log.narrate(game._live.scenario, events)
    return [one.text for one in lines if one.event >= first and one.kind in BY_THE_ORGANISER]
