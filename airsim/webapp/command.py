"""Starting the app, and stopping it."""

import os
import secrets
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack
from typing import Annotated

from airsim.base import files, language
from airsim.commands import options, serving
from airsim.commands.arguments import whole
from airsim.commands.declaration import Option, command
from airsim.webapp.actions import Actions
from airsim.webapp.folder import Folder
from airsim.webapp.seating import Seating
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
        listener = serving.listen("127.0.0.1", whole("port", port, 0, 65_535))
        port, home = stack.enter_context(listener).getsockname()[1], Folder(path)
        url = f"http://127.0.0.1:{port}/?token={token}"
        if ready is not None:
            ready(url)
        if browser:  # With some browsers the call lasts until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        preview_worker, jobs = PreviewWorker(home.path), Jobs(home.path)
        stack.callback(preview_worker.end)
        stack.callback(jobs.end)
        stack.callback((seating := Seating()).close_all)
        asked = language.current() if lang or os.environ.get("AIRSIM_LANG") else None
        server = Server(home, Actions(home, preview_worker, jobs, seating), port, token, asked)
        serving.run(serving.server_of(server), listener)
