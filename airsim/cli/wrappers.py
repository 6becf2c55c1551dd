"""Wrappers for the commands that do more at a terminal than print their result.

Each is given the call that the flags have made, and whether JSON is wanted. Its further arguments
are flags of the command line alone. It returns what is left to print.
"""

import io
import json
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from airsim.base import spelling
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.cli import console
from airsim.commands.declaration import Option
from airsim.reading.commandline import flag
from airsim.version import stamp

if TYPE_CHECKING:
    from rich.console import Console

    from airsim.features.referee.referee import Referee

_UNDO = ("u", "undo", "о", "отмена")
_QUIT = ("q", "quit", "в", "выход")


def _play_at_table(game: "Referee", terminal: "Console") -> None:
    """Ask until the game is over or the players leave it."""
    terminal.print(tr("Enter takes the default, u undoes the last answer, and q saves and quits."))
    while True:
        console.print_lines(terminal, game.news())
        question = game.question()
        if question is None:
            return
        terminal.print(f"\n{question.text}", style="bold", soft_wrap=True)
        for number, (label, odds) in enumerate(zip(question.labels, question.odds, strict=True), 1):
            terminal.print(f"  {number}) {label}" + (f": {odds}" if odds else ""), soft_wrap=True)
        terminal.print("> ", end="")
        line = sys.stdin.readline()
        if not sys.stdin.isatty():
            terminal.print(line.strip())
        word = line.strip().casefold()
        if not line or word in _QUIT:
            return
        if word in _UNDO:
            terminal.print(tr("Undone.") if game.undo() else tr("There is nothing to undo."))
            continue
        try:
            game.answer(line.strip() or None)
        except InputError as error:
            terminal.print(str(error), style="yellow")


def _referee(
    call: partial["Referee"],
    as_json: bool,
    *,
    no_plots: Annotated[bool, Option("Draw nothing.", typed=bool)] = False,
) -> object:
    game = call()
    _play_at_table(game, console.terminal(stderr=as_json))
    return game.finish(plots=not no_plots)


def _app(call: partial[None], as_json: bool) -> None:
    def ready(url: str) -> None:
        if as_json:
            console.print_json(stamp() | {"url": url})
        else:
            print(tr("airsim is ready for your browser, at {url}", url=url))
            print(tr("Leave this window open while you work. Ctrl+C stops airsim."))
        sys.stdout.flush()

    _until_stopped(partial(call, ready=ready))


def _umpire(
    call: partial[object],
    as_json: bool,
    *,
    more_orders: Annotated[
        Sequence[str], Option("A side's orders, laid over the scenario.", "FILE", list[str])
    ] = (),
) -> object:
    call = partial(call, orders=[*call.keywords.get("orders", ()), *more_orders])
    if not call.keywords.get("serve"):
        return call()

    def ready(seats: dict[str, str]) -> None:
        if as_json:
            console.print_json(stamp() | {"seats": seats})
        else:
            _show_seats(seats)
        sys.stdout.flush()

    _until_stopped(partial(call, ready=ready, progress=None))
    return None


def _show_seats(seats: dict[str, str]) -> None:
    import segno

    from airsim.present import words

    terminal = console.terminal()
    for side, link in seats.items():
        terminal.print(f"\n{words.side(side)}: {link}", soft_wrap=True)
        code = io.StringIO()
        segno.make(link, error="l").terminal(code, compact=True, border=2)
        terminal.print(code.getvalue().rstrip("\n"), style="white on black", soft_wrap=True)
    print("\n" + tr("Give each link to its player alone: whoever has it commands that side."))
    if any(link.startswith("http://127.") for link in seats.values()):
        print(tr("They open only on this computer. For phones on your network, add --host 0.0.0.0"))
    print(tr("Leave this window open while you play. Ctrl+C stops the seats, and loses nothing."))


def _until_stopped(serve: Callable[[], object]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve()


def _matchups(
    call: partial[object],
    as_json: bool,
    *,
    format: Annotated[str, Option("table, csv, markdown or bbcode.")] = "table",
) -> object:
    chosen = spelling.one_of(flag("format"), format, ("table", "csv", "markdown", "bbcode"))
    result = call()
    if as_json or chosen == "table":
        return result
    print(getattr(result, f"to_{chosen}")(), end="")
    return None


def _new(
    call: partial[Path],
    as_json: bool,
    file: Annotated[str, Option("The name of the copy.")] = "",
    *,
    out: Annotated[str, Option("The folder for the copy.", "DIR")] = ".",
) -> Path:
    if file and not Path(file).suffix and not Path(file).is_dir():
        file += ".yaml"
    return call(out=Path(out) / file)


def _schema(call: partial[object], as_json: bool) -> None:
    print(json.dumps(call(), indent=None if as_json else 1))


BY_COMMAND: dict[str, Callable[..., object]] = {
    "app": _app, "matchups": _matchups, "new": _new, "referee": _referee, "schema": _schema,
    "umpire": _umpire,
}  # fmt: skip
