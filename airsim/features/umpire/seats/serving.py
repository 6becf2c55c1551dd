"""Starting a game's seats, and stopping them."""

import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from airsim.base import files, language
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands import serving
from airsim.features.umpire.seats.access import Listening, SeatKeys, refuse_if_no_seat
from airsim.features.umpire.seats.live import LiveGame
from airsim.features.umpire.seats.server import SeatServer
from airsim.runner.worker_options import WorkerOptions

_MOST_CONNECTIONS = 200
_SECONDS_TO_STOP = 5  # A longer round is played out, unless the program ends first.


class Seats:
    """They are served by threads of their own, from `with` to its end."""

    def __init__(
        self, folder: Path, where: Listening, *, waits: bool, workers: WorkerOptions
    ) -> None:
        self.where, self._folder = where, folder.resolve()
        self.game, self.keys = LiveGame(self._folder, workers, waits=waits), SeatKeys(self._folder)
        refuse_if_no_seat(self.game.now)
        self.hosts = where.addresses()  # Only those that it has now are let in.
        self._port, self._ending, self._lang = 0, ExitStack(), language.current()

    @property
    def addresses(self) -> dict[str, str]:
        """Each side's link."""
        return self.addresses_at(self.hosts[0])

    def addresses_at(self, host: str) -> dict[str, str]:
        address, languages = self._address_at(host), self.game.now.settings.languages
        links = {s: self.keys.link(s, languages.get(s, "en"), address) for s in self.game.sides}
        return {side: link for side, link in links.items() if link}

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            try:
                lock = FileLock(self._folder / ".serving", timeout=0, thread_local=False)
                stack.enter_context(lock)
            except Timeout:
                message = tr("this game's seats are open already, in another window")
                raise InputError(Problem(message, str(self._folder))) from None
            host, port = self.where.host, self.where.port
            listener = stack.enter_context(serving.listen(host, port, rather=self.keys.port))
            self._port = listener.getsockname()[1]
            self.keys.keep_address(self._address_at(self.hosts[0]), self._port)
            names = [*self.hosts, *self.where.other_names()]
            routes = SeatServer(self.game, self.keys, self._folder, names)
            server = serving.server_of(routes.application, limit_concurrency=_MOST_CONNECTIONS)
            threads = [
                threading.Thread(target=serving.run, args=(server, listener), daemon=True),
                threading.Thread(target=self._keep_going, args=(routes,), daemon=True),
            ]

            def stop() -> None:
                routes.is_stopping = server.should_exit = True
                for thread in threads:
                    thread.join(_SECONDS_TO_STOP)

            for thread in threads:
                thread.start()
            stack.callback(stop)
            self._ending = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.close()

    def wait_until_interrupted(self) -> None:
        while True:  # On Windows, only a sleep is sure to end at Ctrl+C.
            time.sleep(1)

    def _address_at(self, host: str) -> str:
        return self.where.public_url or f"http://{host}:{self._port}/"

    def _keep_going(self, routes: SeatServer) -> None:
        with language.speaking(self._lang), files.confined_to(self._folder):
            self.game.keep_going(lambda: routes.is_stopping)
            with suppress(InputError, OSError):  # The organiser's next call writes them.
                self.game.write_files()
