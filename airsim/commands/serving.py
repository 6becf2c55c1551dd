"""Listening for HTTP, as the app and the seats both do."""

import asyncio
import socket
from contextlib import suppress
from typing import Any

import uvicorn

from airsim.base.errors import InputError
from airsim.base.language import tr


def listen(host: str, port: int, *, rather: int = 0) -> socket.socket:
    """Port 0 is the one that it would `rather` have, or else any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for number in [port] if port else [rather, 0]:
        with suppress(OSError, ValueError):
            return socket.create_server((host, number), family=family, dualstack_ipv6=host == "::")
    if port:
        raise InputError(tr("port {port} cannot be used; try 0, for any", port=port))
    raise InputError(tr("this computer has no address {host}", host=host))


def server_of(application: Any, **settings: Any) -> uvicorn.Server:
    """It keeps no log of requests, and says nothing of itself."""
    config = uvicorn.Config(
        application, interface="asgi3", lifespan="off", ws="none", log_level="critical",
        access_log=False, server_header=False, date_header=False, proxy_headers=False,
        timeout_graceful_shutdown=0, **settings,
    )  # fmt: skip
    return uvicorn.Server(config)


def run(server: uvicorn.Server, listener: socket.socket) -> None:
    # On Windows uvicorn would pick the Proactor loop, which closes its listener for good when a
    # browser drops a connection that is being accepted.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.serve([listener]))
