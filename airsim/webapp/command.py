"""Starting the app, and stopping it."""

import asyncio
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack
from typing import Annotated

import uvicorn

from airsim.base import files, language
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.commands import options
from airsim.commands.arguments import whole
from airsim.commands.declaration import Option, command
from airsim.webapp.actions import Actions
from airsim.webapp.folder import Folder
from airsim.webapp.server import Server
from airsim.webapp.workers import Jobs, PreviewWorker


@command()
def app(
    folder: Annotated[str | os.PathLike[str], Option("The folder of your files.")] = ".",
    *,
    port: Annotated[int, Option("0 is any that is free.", typed=int)] = 0,
    browser: Annotated[
        bool,
        Option(
            "Whether to open the app in a browser.",
            switches={"no_browser": (False, "Only give the address.")},
        ),
    ] = True,
    lang: options.Lang = None,
    ready: Annotated[
        Callable[[str], None] | None,
        Option(
            "It is called with the address and its token, as soon as the app listens.", typed=None
        ),
    ] = None,
) -> None:
    """Plan on the map, in a browser.

    It serves until it is interrupted.
    """
    with ExitStack() as stack:
        path, token = files.expand_home(folder), secrets.token_urlsafe(24)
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
        preview_worker, jobs = PreviewWorker(home.path), Jobs(home.path)
        stack.callback(preview_worker.end)
        stack.callback(jobs.end)
        asked = language.current() if lang or os.environ.get("AIRSIM_LANG") else None
        config = uvicorn.Config(
            Server(home, Actions(home, preview_worker, jobs), port, token, asked),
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
