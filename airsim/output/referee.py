"""A game played question by question, and the files that it leaves."""

import os
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from airsim import files, language
from airsim.commandline import command, flag
from airsim.dice.seeded import DiceRoll
from airsim.errors import InputError
from airsim.files import Destination
from airsim.knowledge.view import View, sees_roll, view_of
from airsim.language import tr
from airsim.output import runs
from airsim.output.result import Result, image_format_of, rows_of
from airsim.reading.yamlfile import dump_yaml
from airsim.report import log, questions, words
from airsim.report.blocks import Block, Command, Line, Log, Report, Text
from airsim.report.questions import Question
from airsim.scenario.sources import Source
from airsim.tabletop.sitting import Juncture, Sitting


class Referee:
    """Ask `question()`, give `answer()` or `undo()`, and at any time `finish()`."""

    def __init__(
        self,
        sitting: Sitting,
        folder: Path | None,
        whole: Path | None,
        save: Path | None,
        lang: str,
    ) -> None:
        """`whole` is the folder for the whole game. It is another if `folder` is one side's."""
        self._sitting, self._folder, self._whole, self._lang = sitting, folder, whole, lang
        self._dice_files = [path for path in (whole and whole / "game.dice.yaml", save) if path]
        self._told: list[Line] = []
        self._answered: list[int] = []  # how many answers there were before each of a person's
        self._replay()

    def news(self) -> list[Line]:
        """The lines of the log since the last call."""
        with language.speaking(self._lang):
            lines = log.narrate(self._shown.scenario, self._shown.events)
        # After an undo, or where a view fills in moves, lines that were told can change.
        pairs = zip(self._told, lines, strict=False)
        same = len(list(takewhile(lambda pair: pair[0].text == pair[1].text, pairs)))
        self._told = lines
        return lines[same:]

    def question(self) -> Question | None:
        """What the game is waiting for, or None once it is over."""
        with language.speaking(self._lang):
            if isinstance(self._asked, Juncture):
                side = self._sitting.viewer
                asked = self._asked if side is None else self._asked.as_known_to(side)
                return questions.about_decision(self._words, asked, self._shown.numbering)
            if self._asked is None:
                return None
            owner = self._shown.numbering.get(self._asked.owner, self._asked.owner)
            return questions.about_roll(self._words, self._asked._replace(owner=owner))

    def answer(self, text: str | int | None) -> None:
        """An option, its number, or a roll. None leaves it to doctrine or to airsim's dice."""
        with language.speaking(self._lang):
            if self._asked is None:
                raise InputError(tr("The game is over."))
            said = None
            if text is not None:
                numbering = self._shown.numbering
                said = questions.understand(self._words, str(text), self._asked, numbering)
            self._answered.append(len(self._sitting.answers))
            self._sitting.answers.append(said)
            self._replay()

    def undo(self) -> bool:
        """Take back the last answer, if there is one."""
        if not self._answered:
            return False
        del self._sitting.answers[self._answered.pop() :]
        with language.speaking(self._lang):
            self._replay()
        return True

    def finish(self, *, plots: str | bool | None = "png") -> Result:
        """The run, if the game is over, and the dice file that replays it as far as it went."""
        scenario, script = self._sitting.scenario, self._script.to_dict()
        with language.speaking(self._lang):
            blocks: list[Block] = [self._next_command(path) for path in self._dice_files[-1:]]
            if self._whole != self._folder:
                text = tr(
                    "The seed and the other side's secrets are in {folder}", folder=self._whole
                )
                blocks.insert(0, Text(text, "note"))
            data: dict[str, Any] = {"finished": self._asked is None}
            if self._sitting.side is None:
                data = {"seed": self._sitting.seed, **data, "dice": script}
            if self._asked is not None:
                report = Report(scenario.title, [Text(tr("The game is not finished.")), *blocks])
                rows = partial(rows_of, [{"finished": False}])
                return Result(_data=data, _report=lambda: report, _rows=rows, folder=self._folder)
            setup = runs.Setup(scenario, self._sitting.seed, self._sitting.run, self._script)
            image_format, side = image_format_of(plots), self._sitting.viewer
            played = runs.play(setup, lambda *_: self._folder, image_format, side)
            if self._whole is not None and scenario.view is None:
                judging = command("review", self._whole, side=side or scenario.sides[0])
                blocks.append(Command(tr("To tell luck from choices"), judging))
            shown = played._report()
            report = Report(
                shown.title, [*(b for b in shown.blocks[1:] if not isinstance(b, Log)), *blocks]
            )
            if side is not None:
                truth = runs.play(setup, lambda *_: self._whole, None)
                if self._sitting.side is None:  # The program that runs the game is given all.
                    played = replace(truth, folder=self._folder, _notices=played._notices)
            return replace(played, _data=played._data | data, _report=lambda: report)

    def _next_command(self, dice_file: Path) -> Command:
        sitting = self._sitting
        again = partial(sitting.scenario.origin.command, dice=dice_file, side=sitting.side)
        if self._asked is None:
            return Command(tr("To replay this game"), again("run"))
        humans = ",".join(sorted(sitting.humans))
        going_on = again("referee", save=dice_file, humans=humans, table_dice=sitting.table_dice)
        return Command(tr("To go on"), going_on)

    def _replay(self) -> None:
        sitting, side = self._sitting, self._sitting.viewer
        events, self._asked, self._script = sitting.replay()
        while side and isinstance(self._asked, DiceRoll):
            if sees_roll(sitting.scenario, events, self._asked, side):
                break
            sitting.answers.append(None)  # airsim rolls what the side does not see.
            events, self._asked, self._script = sitting.replay()
        self._shown = View(sitting.scenario, events)
        if side is not None:
            self._shown = view_of(sitting.scenario, events, side)
        self._words = words.Words(self._shown.scenario)
        # After every answer, so that closing the window loses nothing.
        for path in self._dice_files:
            files.write_text(path, dump_yaml(self._script.to_dict()))


def open_sitting(
    sitting: Sitting, save: Path | None, dice: Source | None, out: Destination | None, lang: str
) -> Referee:
    scenario = sitting.scenario
    if save is not None:
        # A game is saved before its first question, so only the one that goes on can be replaced.
        advice = tr(
            "give it to {option} too to go on with it, or name a new file", option=flag("dice")
        )
        files.guard(save, partial(_is_file_of, dice), scenario.origin.source, advice=advice)
    # Two games of one seed differ by their choices, so each has a folder to itself.
    label = f"{runs.label_of(scenario)}-game-seed-{str(sitting.seed)[: runs.SEED_DIGITS]}"
    if sitting.viewer is not None:
        label = f"{runs.view_label(scenario, sitting.viewer)}-game"
    whole = folder = files.claim(out, label, "game", fresh=True)
    if folder is not None and sitting.viewer is not None:
        whole = files.claim_secrets(folder, "game", fresh=True)
    return Referee(sitting, folder, whole, save, lang)


def _is_file_of(dice: Source | None, save: Path) -> bool:
    return isinstance(dice, str | os.PathLike) and os.path.exists(dice) and save.samefile(dice)
