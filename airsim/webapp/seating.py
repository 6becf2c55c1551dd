"""The seats that the app has opened. Each game's have a server and a port of their own."""

from contextlib import ExitStack
from pathlib import Path

import segno

from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.features.umpire.seats.access import (
    EVERY_NETWORK,
    LOOPBACK,
    Listening,
    network_addresses,
)
from airsim.features.umpire.seats.serving import Seats
from airsim.runner.worker_options import WorkerOptions
from airsim.webapp.editor import Answer


class Seating:
    def __init__(self) -> None:
        self._open: dict[Path, tuple[Seats, ExitStack]] = {}

    def open(self, game: Path, *, on_network: bool, waits: bool) -> None:
        if on_network and not network_addresses():
            raise InputError(tr("this computer is on no network"))
        where = Listening(EVERY_NETWORK if on_network else LOOPBACK)
        if game in self._open and self._open[game][0].where != where:
            self.close(game)
        if game not in self._open:
            stack = ExitStack()
            seats = Seats(game, where, waits=waits, workers=WorkerOptions())
            self._open[game] = stack.enter_context(seats), stack
        self._open[game][0].game.set_waiting(waits)

    def close(self, game: Path) -> None:
        if game in self._open:
            self._open.pop(game)[1].close()

    def close_all(self) -> None:
        for game in list(self._open):
            self.close(game)

    def trouble(self, game: Path) -> str | None:
        return self._open[game][0].game.trouble if game in self._open else None

    def entry(self, game: Path) -> Answer | None:
        """With a link for each address that this computer has, the likeliest first."""
        if game not in self._open:
            return None
        seats = self._open[game][0]
        hosts = seats.hosts
        return {
            "isOnNetwork": seats.where.host != LOOPBACK,
            "waits": seats.game.waits,
            "trouble": seats.game.trouble,
            "links": [
                {"side": side, "host": host, "link": link}
                | {"code": segno.make(link, error="l").svg_data_uri(scale=5, light="white")}
                for host in hosts
                if host != LOOPBACK or len(hosts) == 1
                for side, link in seats.addresses_at(host).items()
            ],
        }
