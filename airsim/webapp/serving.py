"""Starting the app, and stopping it."""

import asyncio
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack

import uvicorn

from airsim import files, language
from airsim.api.arguments import whole
from airsim.errors import InputError
from airsim.language import tr
from airsim.webapp.actions import Actions
from airsim.webapp.folder import Folder
from airsim.webapp.server import Server
from airsim.webapp.workers import Jobs, Thinker


def app(
    folder: str | os.PathLike[str] = ".",
    *,
    port: int = 0,
    browser: bool = True,
    lang: str | None = None,
    ready: Callable[[str], None] | None = None,
) -> None:
    """Serve the planner for the files in a folder, until it is interrupted.

    Port 0 is any free one. `ready` hears the address, with its token, as soon as it listens.
    """
    with language.speaking(lang), ExitStack() as stack:
        path, token = files.at_home(folder), secrets.token_urlsafe(24)
        files.check_writable(path / "any")
        try:
            listener = socket.create_server(("127.0.0.1", whole("port", port, 0, 65_535)))
        except OSError:
            raise InputError(tr("port {port} cannot be used; try 0, for any", port=port)) from None
        port, home = stack.enter_context(listener).getsockname()[1], Folder(path)
        url = f"http://127.0.0.1:{port}/?token={token}"
        if ready is not None:
            ready(url)
        if browser:  # With some browsers the call lasts until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        thinker, jobs = Thinker(home.path), Jobs(home.path)
        stack.callback(thinker.end)
        stack.callback(jobs.end)
        asked = language.current() if lang or os.environ.get("AIRSIM_LANG") else None
        config = uvicorn.Config(
            Server(home, Actions(home, thinker, jobs), port, token, asked),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_level="critical",
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=0,
        )
        # On Windows uvicorn would pick the Proactor loop, which closes its listener for good when
        # a browser drops a connection that is being accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(uvicorn.Server(config).serve([listener]))
