"""A game played question by question, and the files that it leaves."""

import os
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from airsim.base import files, language
from airsim.base.errors import InputError
from airsim.base.files import Destination
from airsim.base.language import tr
from airsim.features.referee import questions
from airsim.features.referee.questions import Question
from airsim.features.referee.session import DecisionPoint, RefereeSession
from airsim.game.files import label_of, seed_label, view_label
from airsim.game.game import Game
from airsim.game.result import Run, run_result
from airsim.present import log, words
from airsim.present.blocks import Block, Command, Line, Log, Report, Text
from airsim.present.result import image_format_of, rows_of
from airsim.reading.commandline import command_line, flag
from airsim.rules.dice.seeded import DiceRoll
from airsim.scenario.sources import Source


class Referee:
    """Ask `question()`, give `answer()` or `undo()`, and at any time `finish()`."""

    def __init__(
        self, session: RefereeSession, folder: Path | None, whole: Path | None, save: Path | None
    ) -> None:
        """`whole` is the folder for the whole game. It is another if `folder` is one side's."""
        self._session, self._folder, self._whole = session, folder, whole
        self._lang = language.current()
        self._dice_files = [path for path in (whole and whole / "game.dice.yaml", save) if path]
        self._told: list[Line] = []
        self._log = log.GrowingLog()
        self._answered: list[int] = []  # how many answers there were before each of a person's
        self._play()

    def news(self) -> list[Line]:
        """The lines of the log since the last call."""
        with language.speaking(self._lang):
            lines = self._log.lines(self._scenario, self._events)
        # After an undo, or where a view fills in moves, lines that were told can change.
        pairs = zip(self._told, lines, strict=False)
        same = len(list(takewhile(lambda pair: pair[0].text == pair[1].text, pairs)))
        self._told = lines
        return lines[same:]

    def question(self) -> Question | None:
        """What the game is waiting for, or None once it is over."""
        with language.speaking(self._lang):
            if isinstance(self._asked, DecisionPoint):
                side = self._session.viewer
                asked = self._asked if side is None else self._asked.as_known_to(side)
                return questions.about_decision(self._words, asked, self._numbering)
            if self._asked is None:
                return None
            owner = self._numbering.get(self._asked.owner, self._asked.owner)
            return questions.about_roll(self._words, self._asked._replace(owner=owner))

    def answer(self, text: str | int | None) -> None:
        """An option, its number, or a roll. None leaves it to doctrine or to airsim's dice."""
        with language.speaking(self._lang):
            if self._asked is None:
                raise InputError(tr("The game is over."))
            said = None
            if text is not None:
                numbering = self._numbering
                said = questions.understand(self._words, str(text), self._asked, numbering)
            self._answered.append(len(self._session.answers))
            self._session.answers.append(said)
            self._play()

    def undo(self) -> bool:
        """Take back the last answer, if there is one."""
        if not self._answered:
            return False
        del self._session.answers[self._answered.pop() :]
        with language.speaking(self._lang):
            self._play()
        return True

    def finish(self, *, plots: str | bool | None = "png") -> Run:
        """The run, if the game is over, and the dice file that replays it as far as it went."""
        start = self._session.start
        scenario, script = start.scenario, self._script.to_dict()
        with language.speaking(self._lang):
            blocks: list[Block] = [self._next_command(path) for path in self._dice_files[-1:]]
            if self._whole != self._folder:
                text = tr(
                    "The seed and the other side's secrets are in {folder}", folder=self._whole
                )
                blocks.insert(0, Text(text, "note"))
            data: dict[str, Any] = {"finished": self._asked is None}
            if self._session.side is None:
                data = {"seed": start.seed, **data, "dice": script}
            if self._asked is not None:
                report = Report(scenario.title, [Text(tr("The game is not finished.")), *blocks])
                rows = partial(rows_of, [{"finished": False}])
                return Run(_data=data, _report=lambda: report, _rows=rows, folder=self._folder)
            # Played again from its dice file, it is the run that this file will always give.
            game = Game._from_start(replace(start, script=self._script))
            game._play_until(scenario.turns + 1)
            whole = game._played()
            image_format, side = image_format_of(plots), self._session.viewer
            played = run_result(whole, lambda *_: self._folder, image_format, side)
            if self._whole is not None and scenario.view is None:
                judging = command_line("review", self._whole, side=side or scenario.sides[0])
                blocks.append(Command(tr("To tell luck from choices"), judging))
            shown = played._report()
            report = Report(
                shown.title, [*(b for b in shown.blocks[1:] if not isinstance(b, Log)), *blocks]
            )
            if side is not None:
                truth = run_result(whole, lambda *_: self._whole, None)
                if self._session.side is None:  # The program that runs the game is given all.
                    played = replace(truth, folder=self._folder, _notices=played._notices)
            return replace(played, _data=played._data | data, _report=lambda: report)

    def _next_command(self, dice_file: Path) -> Command:
        session = self._session
        again = partial(session.scenario.origin.command, dice=dice_file, side=session.side)
        if self._asked is None:
            return Command(tr("To replay this game"), again("run"))
        humans = ",".join(sorted(session.humans)) or "none"
        going_on = again("referee", save=dice_file, humans=humans, table_dice=session.table_dice)
        return Command(tr("To go on"), going_on)

    def _play(self) -> None:
        session, side = self._session, self._session.viewer
        game, self._asked, self._script = session.play()
        while (
            side
            and isinstance(self._asked, DiceRoll)
            and not game._live.observer(side).sees_roll(self._asked)
        ):
            session.answers.append(None)  # airsim rolls what the side does not see.
            game, self._asked, self._script = session.play()
        self._scenario, self._events, self._numbering = (
            session.scenario,
            game.events,
            dict[str, str](),
        )
        if side is not None:
            view = game._live.observer(side).view(game.turn, is_begun=not game.over)
            self._scenario, self._events = view.scenario, view._events()
            self._numbering |= view._numbering
        self._words = words.Words(self._scenario)
        # After every answer, so that closing the window loses nothing.
        for path in self._dice_files:
            files.write_text(path, self._script.as_yaml())


def open_session(
    session: RefereeSession, save: Path | None, dice: Source | None, out: Destination | None
) -> Referee:
    scenario = session.scenario
    if save is not None:
        # A game is saved before its first question, so only the one that goes on can be replaced.
        advice = tr(
            "give it to {option} too to go on with it, or name a new file", option=flag("dice")
        )
        files.guard(save, partial(_is_file_of, dice), scenario.origin.source, advice=advice)
    # Two games of one seed differ by their choices, so each has a folder to itself.
    label = f"{label_of(scenario)}-game-{seed_label(session.start.seed)}"
    if session.viewer is not None:
        label = f"{view_label(scenario, session.viewer)}-game"
    whole = folder = files.claim(out, label, "game", fresh=True)
    if folder is not None and session.viewer is not None:
        whole = files.claim_secrets(folder, "game", fresh=True)
    return Referee(session, folder, whole, save)


def _is_file_of(dice: Source | None, save: Path) -> bool:
    return isinstance(dice, str | os.PathLike) and os.path.exists(dice) and save.samefile(dice)
