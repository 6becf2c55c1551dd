"""The conversation of `airsim referee`."""

import sys
from typing import TYPE_CHECKING

from airsim import language
from airsim.cli import console
from airsim.errors import InputError
from airsim.language import tr

if TYPE_CHECKING:
    from rich.console import Console

    from airsim.output.referee import Referee

_UNDO = ("u", "undo", "о", "отмена")
_QUIT = ("q", "quit", "в", "выход")


def play_at_table(game: "Referee", terminal: "Console", lang: str | None) -> None:
    """Ask until the game is over or the players leave it."""
    with language.speaking(lang):
        terminal.print(
            tr("Enter takes the default, u undoes the last answer, and q saves and quits.")
        )
        while True:
            console.print_lines(terminal, game.news())
            question = game.question()
            if question is None:
                return
            terminal.print(f"\n{question.text}", style="bold", soft_wrap=True)
            for number, (label, odds) in enumerate(
                zip(question.labels, question.odds, strict=True), 1
            ):
                terminal.print(
                    f"  {number}) {label}" + (f": {odds}" if odds else ""), soft_wrap=True
                )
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
