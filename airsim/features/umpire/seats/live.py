"""A stored game as its seats see it and change it.

Whatever this returns for a side is made from that side's briefing, and from whether its enemy is
ready. Any other fault goes to the organiser, since its words could hold a secret.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from airsim.base import files, language
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.features.umpire import pages
from airsim.features.umpire.briefing import Briefing, briefing_for
from airsim.features.umpire.calls import Decide, commit, store
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.ordersheet import ByFlight, order_sheet, problems_in, sent_by
from airsim.features.umpire.paperwork import Paperwork
from airsim.features.umpire.record import RECORD, Entry, Record
from airsim.features.umpire.rounds import Round
from airsim.features.umpire.umpire import Umpire
from airsim.runner.worker_options import WorkerOptions

Answer = dict[str, Any]
_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_BEFORE_A_RETRY = 5
_IDLE_SECONDS_BEFORE_FILES = 3  # so that writing them holds up no quick exchange of orders


class RefusedError(Exception):
    """Its words are for the side that sent the request."""


class LiveGame:
    def __init__(self, path: Path, workers: WorkerOptions, *, waits: bool) -> None:
        self.waits = waits  # for the organiser to play each round
        self.trouble: str | None = None  # why the game cannot go on, for the organiser
        self._folder, self._workers = GameFolder(path), workers
        self._lock = threading.RLock()  # for the folder and the round, which keep caches
        self._entry = self._folder.record.last
        self.now = Round(self._folder, self._folder.record.state)
        self._briefings: dict[tuple[str, str], tuple[Briefing, Answer]] = {}  # by side and language
        self._shown: dict[tuple[str, str], Answer] = {}
        self._last_use, self._has_files_to_write = 0.0, False
        self._nudged = threading.Event()

    @property
    def sides(self) -> list[str]:
        """Those that have a seat."""
        return [side for side in self.now.campaign.sides if side not in self.now.settings.computer]

    def last_shown(self, side: str) -> Answer | None:
        """It never waits for the lock, so it cannot tell that the enemy is busy."""
        return self._shown.get((side, language.current()))

    def shown(self, side: str) -> Answer:
        """All that a seat's page draws. Its `mark` changes only when something else in it does."""
        if (known := self.last_shown(side)) is None:
            with self._lock:
                known = self._shown[side, language.current()] = self._to_show(side)
        return known

    def check(self, side: str, round: str, orders: ByFlight) -> Answer:
        with self._in_use():
            self._refuse_if_closed(self.now, side, round)
            return {"problems": problems_in(self.now, side, orders)}

    def send(self, side: str, round: str, orders: ByFlight, replaces: str | None) -> None:
        """`replaces` is the mark of the orders that the page knew to be in, if any were."""

        def decide(acting: Umpire) -> Entry:
            now, document = acting.round, {"side": side, "orders": orders or "same"}
            self._refuse_if_over(now, side, round)
            try:
                new = now.read(document).plain()
            except InputError:
                raise RefusedError(tr("First mend what is marked.")) from None
            if new != now.state.received.get(side):
                self._refuse_if_closed(now, side, round)
                if replaces != _mark_of_orders(now, side):
                    raise RefusedError(
                        tr("Other orders were sent from this seat. Look them over, and send again.")
                    )
                acting.take_orders([document])
            return Entry("", acting.state)

        with self._in_use():
            # A page that comes late is refused before it would wait for the computer to think.
            self._refuse_if_over(self.now, side, round)
            if self.now.is_ready:
                decide(Umpire(self._folder, self.now.state, self._workers, _round=self.now))
            else:
                self._call(decide, self._folder, self.now)
        self._nudged.set()

    def concede(self, side: str, round: str) -> None:
        def decide(acting: Umpire) -> Entry:
            self._refuse_if_closed(acting.round, side, round)
            acting.concede(side)
            return Entry("", acting.state)

        with self._in_use():
            self._refuse_if_closed(self.now, side, round)
            self._call(decide, self._folder, self.now)

    def set_waiting(self, waits: bool) -> None:
        with self._lock:
            self.waits = waits
            self._show_afresh()

    def replay(self, side: str, name: str) -> str | None:
        with self._in_use():
            draw = pages.replays(self._briefing(side)[0]).get(name)
            return None if draw is None else draw()

    def keep_going(self, is_stopping: Callable[[], bool]) -> None:
        """Follow what the organiser does, play each round that is ready, and write its files."""
        retry_at = 0.0
        while not is_stopping():
            self._nudged.wait(_SECONDS_BETWEEN_LOOKS)
            self._nudged.clear()
            try:
                self._catch_up()
                if time.monotonic() < retry_at:
                    continue
                if self.now.is_ready and not self.waits and self.sides:
                    self._play()
                elif time.monotonic() > self._last_use + _IDLE_SECONDS_BEFORE_FILES:
                    self.write_files()
            except Exception as error:
                self.report(error)
                retry_at = time.monotonic() + _SECONDS_BEFORE_A_RETRY

    def write_files(self) -> None:
        """The handouts and logs, for whoever plays by files. It draws no plots."""
        if self._has_files_to_write:
            folder = self._folder.afresh()
            with folder.locked():
                paperwork, acting = Paperwork(folder, None), self._umpire(folder, None)
                _take_edits(acting, paperwork)
                paperwork.bring_up_to_date(acting.round)
                self._has_files_to_write, self.trouble = False, None

    def report(self, error: Exception) -> None:
        if str(error) != self.trouble:
            is_a_bug = not isinstance(error, InputError | OSError)
            logging.getLogger("airsim").error("airsim: %s", error, exc_info=is_a_bug)
        self.trouble = str(error)

    def _play(self) -> None:
        def decide(acting: Umpire) -> Entry:
            return acting.play_if_ready("") or Entry("", acting.state)

        if self.now.settings.computer:  # While it thinks, the seats go on with their own round.
            self._call(decide, self._folder.afresh(), None)
        else:
            with self._in_use():
                self._call(decide, self._folder, self.now)

    def _call(self, decide: Decide, folder: GameFolder, known: Round | None) -> None:
        try:
            with folder.locked():
                paperwork, acting = Paperwork(folder, None), self._umpire(folder, known)
                self._has_files_to_write |= _take_edits(acting, paperwork)
                if store(acting, decide(acting)):
                    self._has_files_to_write = True
                    paperwork.write_what_can_be_edited(acting.round)
                last = folder.record.last
            self.trouble = None
            self._move_to(last, acting.round)
        finally:
            self._catch_up()  # The entry may be in the record, though its files failed.

    def _umpire(self, folder: GameFolder, known: Round | None) -> Umpire:
        acting = Umpire(folder, folder.record.state, self._workers)
        if known is not None and known.state == acting.state:
            acting._round = known.copy()
        return acting

    def _catch_up(self) -> None:
        record = Record(self._folder.path / RECORD)
        if record.last > self._entry:
            with self._lock:
                self._folder = self._folder.afresh()
                self._move_to(record.last, Round(self._folder, record.state))

    def _move_to(self, entry: int, now: Round) -> None:
        with self._in_use():
            if entry <= self._entry:
                return
            if now.state.position() != self.now.state.position():
                self._briefings = {}
            self._entry, self.now, self._folder = entry, now, now.folder
            self._show_afresh()

    def _show_afresh(self) -> None:
        """Both sides' pages change in one step, so neither can time what the other's took."""
        shown = {}
        for side, code in self._shown:
            with language.speaking(code):
                shown[side, code] = self._to_show(side)
        self._shown = shown

    def _briefing(self, side: str) -> tuple[Briefing, Answer]:
        key = side, language.current()
        if key not in self._briefings:
            briefing = briefing_for(self.now, side)
            sheet = None if briefing.today is None else order_sheet(briefing)
            drawn = {"told": pages.told(briefing), "sheet": sheet, "round": briefing.round}
            self._briefings[key] = briefing, drawn | {"mark": files.fingerprint(drawn)}
        return self._briefings[key]

    def _to_show(self, side: str) -> Answer:
        now, drawn = self.now, self._briefing(side)[1]
        status = {
            "sent": sent_by(now, side) if side in now.state.received else None,
            "sentMark": _mark_of_orders(now, side),
            "isEnemyReady": set(now.awaited) <= {side},
            "waitsForOrganiser": self.waits,
        }
        return drawn | status | {"mark": files.fingerprint([drawn["mark"], status])}

    def _refuse_if_over(self, now: Round, side: str, round: str) -> None:
        is_known = now.state.position() == self.now.state.position()
        briefing = self._briefing(side)[0] if is_known else briefing_for(now, side)
        if briefing.today is None or round != briefing.round or side in now.settings.computer:
            raise RefusedError(tr("The game has moved on, so these orders are not taken."))

    def _refuse_if_closed(self, now: Round, side: str, round: str) -> None:
        self._refuse_if_over(now, side, round)
        if now.is_ready:
            raise RefusedError(tr("Both sides' orders are in, so they can no longer be changed."))

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                self._last_use = time.monotonic()


def _take_edits(acting: Umpire, paperwork: Paperwork) -> bool:
    """The organiser's own, as an entry that stands even if the seat's request is then refused."""
    if commit(acting, paperwork, lambda _: Entry("", acting.state)) is None:
        return False
    paperwork.write_what_can_be_edited(acting.round)
    return True


def _mark_of_orders(now: Round, side: str) -> str | None:
    return files.fingerprint(now.state.received[side]) if side in now.state.received else None
