"""Where the seats listen, and the secret that opens each."""

import ipaddress
import json
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil
from filelock import FileLock

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands import arguments
from airsim.features.umpire.record import damaged, read_stored
from airsim.features.umpire.rounds import Round
from airsim.reading.commandline import flag
from airsim.version import stamp

LOOPBACK, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
_SECRET_BYTES = 24


@dataclass(frozen=True)
class Listening:
    host: str = LOOPBACK
    port: int = 0  # 0 is the one that the game had last, or else any that is free
    public_url: str | None = None

    @staticmethod
    def checked(host: str | None, port: int | None, public_url: str | None) -> "Listening":
        try:
            address = ipaddress.ip_address(LOOPBACK if host in (None, "localhost") else str(host))
        except ValueError:
            message = tr("give an address of this computer, such as 127.0.0.1, or 0.0.0.0 for all")
            raise arguments.argument_error("host", message) from None
        number = arguments.whole("port", port or 0, 0, 65_535)
        return Listening(str(address), number, public_url and _checked_url(public_url))

    def addresses(self) -> list[str]:
        """Those of this computer at which a player may find it, the likeliest first."""
        if ipaddress.ip_address(self.host).is_unspecified:
            return [*network_addresses(), LOOPBACK]
        return [f"[{self.host}]" if ":" in self.host else self.host]

    def other_names(self) -> list[str]:
        """What else a request may call this server."""
        public = urlsplit(self.public_url or "").hostname
        return ["localhost", *([public] if public else [])]


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or any(mark in url for mark in "?#@* "):
        message = tr("give a plain address, such as https://club.example.org/kuban")
        raise arguments.argument_error("public_url", message)
    return url.rstrip("/") + "/"


def refuse_if_no_seat(now: Round) -> None:
    if {*now.campaign.sides} <= {*now.settings.computer}:
        raise InputError(Problem(tr("the computer plays both sides"), flag("serve")))


def network_addresses() -> list[str]:
    """Home routers give out 192.168.x.x, and virtual adapters mostly have others."""
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.ip_address(one.address)
        for name, own in psutil.net_if_addrs().items()
        for one in own
        if name in working and one.family == socket.AF_INET
    ]
    usable = [str(one) for one in found if not (one.is_loopback or one.is_link_local)]
    return sorted(usable, key=lambda one: (not one.startswith("192.168."), one))


class SeatKeys:
    """A game's secrets and its last address, which are kept so that its links outlast a restart."""

    def __init__(self, game: Path) -> None:
        self._path = game / "seats.json"
        # Reading takes it too, since Windows cannot replace a file that is being read.
        self._lock = FileLock(game / ".seats.lock")

    @property
    def port(self) -> int:
        return int(self._read()["port"])

    def side_of(self, secret: str) -> str | None:
        """The file is read each time, so that a link which is replaced stops working at once."""
        given = secret.encode("utf-8", "replace")
        owners = self._read()["secrets"].items()
        return next(
            (side for side, own in owners if secrets.compare_digest(own.encode(), given)), None
        )

    def link(self, side: str, lang: str, address: str | None = None) -> str | None:
        """At that address, or else where the seats were last served, if they ever were."""
        stored = self._read()
        if not (address := address or stored.get("address")):
            return None
        return f"{address}?lang={lang}#{stored['secrets'].get(side) or self.replace(side)}"

    def replace(self, side: str) -> str:
        secret = secrets.token_urlsafe(_SECRET_BYTES)
        self._change({side: secret})
        return secret

    def keep_address(self, address: str, port: int) -> None:
        self._change({}, address=address, port=port)

    def _read(self) -> dict[str, Any]:
        if not self._path.exists():
            return {"port": 0, "secrets": {}}
        with self._lock:
            stored = dict(read_stored(self._path))
        kept = stored.get("secrets")
        if not (isinstance(stored.get("port"), int) and isinstance(kept, dict)):
            raise damaged(self._path)
        if not all(isinstance(one, str) and len(one) >= _SECRET_BYTES for one in kept.values()):
            raise damaged(self._path)
        return stored

    def _change(self, new: dict[str, str], **more: object) -> None:
        with self._lock:
            stored = self._read()
            stored = stored | stamp() | more | {"secrets": stored["secrets"] | new}
            with files.replacing(self._path) as scratch:
                scratch.touch(0o600)
                scratch.write_text(json.dumps(stored, indent=1) + "\n", "ascii")
