"""A game played question by question, and the files that it leaves."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from airsim import files, language
from airsim.commandline import flag
from airsim.errors import InputError
from airsim.files import Destination
from airsim.language import tr
from airsim.output import runs
from airsim.output.result import Result, image_format_of
from airsim.reading.yamlfile import dump_yaml
from airsim.report import log, questions, words
from airsim.report.blocks import Command, Line, Log, Report, Text
from airsim.report.questions import Question
from airsim.scenario.sources import Source
from airsim.tabletop.sitting import Decision, Sitting


class Referee:
    """Ask `question()`, give `answer()` or `undo()`, and at any time `finish()`."""

    def __init__(
        self, sitting: Sitting, folder: Path | None, dice_files: list[Path], lang: str
    ) -> None:
        self._sitting, self._folder, self._dice_files, self._lang = (
            sitting,
            folder,
            dice_files,
            lang,
        )
        self._words = words.Words(sitting.scenario)
        self._told = 0
        self._replay()

    def news(self) -> list[Line]:
        """The lines of the log since the last call."""
        with language.speaking(self._lang):
            lines = log.narrate(self._sitting.scenario, self._events)
        told, self._told = self._told, len(lines)
        return lines[told:]

    def question(self) -> Question | None:
        """What the game is waiting for, or None once it is over."""
        with language.speaking(self._lang):
            if isinstance(self._asked, Decision):
                return questions.about_decision(self._words, self._asked)
            return None if self._asked is None else questions.about_roll(self._words, self._asked)

    def answer(self, text: str | int | None) -> None:
        """An option, its number, or a roll. None leaves it to doctrine or to airsim's dice."""
        with language.speaking(self._lang):
            if self._asked is None:
                raise InputError(tr("The game is over."))
            self._sitting.answers.append(
                None if text is None else questions.understand(self._words, str(text), self._asked)
            )
        self._replay()

    def undo(self) -> bool:
        """Take back the last answer, if there is one."""
        if not self._sitting.answers:
            return False
        self._sitting.answers.pop()
        self._replay()
        return True

    def finish(self, *, plots: str | bool | None = "png") -> Result:
        """The run, if the game is over, and the dice file that replays it as far as it went."""
        scenario, script = self._sitting.scenario, self._script.to_dict()
        with language.speaking(self._lang):
            blocks = [self._next_command(path) for path in self._dice_files[-1:]]
            data = {"seed": self._sitting.seed, "finished": self._asked is None, "dice": script}
            if self._asked is not None:
                report = Report(scenario.name, [Text(tr("The game is not finished.")), *blocks])
                return Result(_data=data, _report=lambda: report, folder=self._folder)
            setup = runs.Setup(scenario, self._sitting.seed, self._sitting.run, self._script)
            played = runs.play(setup, self._folder, image_format_of(plots))
            whole = played._report()
            report = Report(
                whole.title, [*(b for b in whole.blocks[1:] if not isinstance(b, Log)), *blocks]
            )
            return replace(played, _data=played._data | data, _report=lambda: report)

    def _next_command(self, dice_file: Path) -> Command:
        sitting = self._sitting
        again = partial(sitting.scenario.origin.command, dice=dice_file)
        if self._asked is None:
            return Command(tr("To replay this game"), again("run"))
        humans = ",".join(sorted(sitting.humans))
        going_on = again("referee", save=dice_file, humans=humans, table_dice=sitting.table_dice)
        return Command(tr("To go on"), going_on)

    def _replay(self) -> None:
        self._events, self._asked, self._script = self._sitting.replay()
        # After every answer, so that closing the window loses nothing.
        for path in self._dice_files:
            files.write_text(path, dump_yaml(self._script.to_dict()))


def open_sitting(
    sitting: Sitting, save: Path | None, dice: Source | None, out: Destination | None, lang: str
) -> Referee:
    scenario = sitting.scenario
    if save is not None:
        # A game is saved before its first question, so only the one that goes on can be replaced.
        advice = f"give it to {flag('dice')} too to go on with it, or name a new file"
        files.guard(save, partial(_is_file_of, dice), scenario.origin.source, advice=advice)
    # Two games of one seed differ by their choices, so each has a folder to itself.
    label = f"{runs.label_of(scenario)}-game-seed-{sitting.seed}"
    folder = files.claim(out, label, os.urandom(8).hex())
    return Referee(
        sitting, folder, list(filter(None, [folder and folder / "game.dice.yaml", save])), lang
    )


def _is_file_of(dice: Source | None, save: Path) -> bool:
    return isinstance(dice, str | os.PathLike) and os.path.exists(dice) and save.samefile(dice)
