"""The command for the app."""

import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer

import airsim
from airsim import language
from airsim.cli import console, options
from airsim.language import tr
from airsim.version import stamp


@options.app.command()
def app(
    folder: Annotated[str, typer.Argument(help="The folder of your files.")] = ".",
    port: Annotated[int, typer.Option(help="0 is any that is free.")] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only give the address.")
    ] = False,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Plan on the map, in a browser."""

    def ready(url: str) -> None:
        with language.speaking(lang):
            if as_json:
                console.print_json(stamp() | {"url": url})
            else:
                print(tr("airsim is open in your browser, at {url}", url=url))
                print(tr("Leave this window open while you work. Ctrl+C stops airsim."))
        sys.stdout.flush()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        airsim.app(folder, port=port, browser=not no_browser, lang=lang, ready=ready)
