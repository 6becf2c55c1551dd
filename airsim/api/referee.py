"""A game played question by question."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from airsim import files, language, spelling
from airsim.api import arguments, runs
from airsim.api.arguments import Overrides, ScenarioSource
from airsim.combat.odds import solve
from airsim.dice.seeded import Roll
from airsim.errors import InputError, Problem, TooBigError, suggestion
from airsim.files import Destination
from airsim.language import tr
from airsim.output.result import Result
from airsim.reading.nodes import refuse
from airsim.reading.yamlfile import dump_yaml
from airsim.report import commands, log, words
from airsim.report.blocks import Command, Line, Log, Report, Text
from airsim.report.odds import brief_odds
from airsim.scenario.formats.dice import Script, load_dice
from airsim.scenario.sources import Source
from airsim.study.odds import FightOdds
from airsim.tabletop.sitting import Answer, Decision, Sitting

# About a third of a second, which covers any three flights.
_QUICK_BUDGET = 30_000
_VERDICTS = {"pass": 1, "p": 1, "пройден": 1, "да": 1, "fail": 0, "f": 0, "провален": 0, "нет": 0}


@dataclass(frozen=True)
class Question:
    text: str
    options: Sequence[str] = ()  # none for a roll
    labels: Sequence[str] = ()
    odds: Sequence[str] = ()  # empty where they would take too long


class Referee:
    """Ask `question()`, give `answer()` or `undo()`, and at any time `finish()`."""

    def __init__(
        self, game: Sitting, folder: Path | None, dice_files: list[Path], lang: str
    ) -> None:
        self._sitting, self._folder, self._dice_files, self._lang = game, folder, dice_files, lang
        self._words = words.Words(game.scenario)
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
                return self._about_decision(self._asked)
            return None if self._asked is None else self._about_roll(self._asked)

    def answer(self, text: str | int | None) -> None:
        """An option, its number, or a roll. None leaves it to doctrine or to airsim's dice."""
        with language.speaking(self._lang):
            if self._asked is None:
                raise InputError(tr("The game is over."))
            self._sitting.answers.append(
                None if text is None else self._understand(str(text), self._asked)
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
            played = runs.play(
                scenario,
                self._sitting.seed,
                self._sitting.run,
                self._script,
                None,
                self._folder,
                arguments.plots_of(plots),
            )
            whole = played._report()
            report = Report(
                whole.title, [*(b for b in whole.blocks[1:] if not isinstance(b, Log)), *blocks]
            )
            return replace(played, _data=played._data | data, _report=lambda: report)

    def _next_command(self, dice_file: Path) -> Command:
        game = self._sitting
        given = [*commands.scenario_arguments(game.scenario), "--dice", dice_file]
        if self._asked is None:
            return Command(tr("To replay this game"), commands.command("run", *given))
        given += ["--save", dice_file, "--human", ",".join(sorted(game.humans))]
        given += ["--table-dice"] * game.table_dice
        return Command(tr("To go on"), commands.command("referee", *given))

    def _replay(self) -> None:
        self._events, self._asked, self._script = self._sitting.replay()
        # After every answer, so that closing the window loses nothing.
        for path in self._dice_files:
            files.write_text(path, dump_yaml(self._script.to_dict()))

    def _about_decision(self, asked: Decision) -> Question:
        name = self._words.name
        if asked.kind == "target":
            text, labels = (
                tr("{flight} ({side}): which target?"),
                [name(id) for id in asked.options],
            )
        else:
            text, labels = (
                tr("{flight} ({side}): what does it do?"),
                [tr(words.COMMANDS[one]) for one in asked.options],
            )
        labels[asked.options.index(asked.default)] += " " + tr("(default)")
        try:
            solved = map(partial(self._odds, asked), asked.options)
            odds = [brief_odds(one, asked.flight) for one in solved]
        except TooBigError:
            odds = [""] * len(labels)
        side = self._sitting.scenario.flights[asked.flight].side
        return Question(
            text.format(flight=name(asked.flight), side=side), asked.options, labels, odds
        )

    def _odds(self, asked: Decision, option: str) -> FightOdds:
        return FightOdds(
            asked.fight,
            asked.state,
            solve(asked.fight, asked.beginning(option), None, _QUICK_BUDGET),
        )

    def _about_roll(self, roll: Roll) -> Question:
        values = roll._asdict() | {
            "owner": self._words.name(roll.owner),
            "kind": tr(words.ROLLS[roll.kind]),
        }
        if roll.kind == "fortitude":
            return Question(
                tr(
                    "{owner} tests fortitude {need} with {dice}d6: the sum, or pass or fail?",
                    **values,
                )
            )
        if roll.kind in ("contest", "shot"):
            return Question(
                tr("{owner}, {kind}: what was rolled, from {lowest} to {highest}?", **values)
            )
        return Question(tr("{owner} rolls {kind} with {dice}d6: how many successes?", **values))

    def _understand(self, text: str, asked: Decision | Roll) -> Answer:
        number = int(text) if text.isascii() and text.isdigit() and len(text) < 9 else None
        if isinstance(asked, Decision):
            if number is not None and 1 <= number <= len(asked.options):
                return asked.options[number - 1]
            for option in asked.options:
                label = (
                    self._words.name(option)
                    if asked.kind == "target"
                    else tr(words.COMMANDS[option])
                )
                if spelling.keyword(text) in (spelling.keyword(option), spelling.keyword(label)):
                    return option
            low, high = 1, len(asked.options)
        else:
            low, high = asked.lowest, asked.highest
            if asked.kind == "fortitude":
                low, high = asked.dice, 6 * asked.dice
                if text.casefold() in _VERDICTS:
                    return _VERDICTS[text.casefold()]
            if number is not None and low <= number <= high:
                return int(number <= (asked.need or 0)) if asked.kind == "fortitude" else number
        raise InputError(tr("Type a number from {low} to {high}.", low=low, high=high))


def referee(
    scenario: ScenarioSource,
    *,
    humans: Sequence[str] | None = None,
    table_dice: bool = False,
    seed: int | None = None,
    dice: Source | None = None,
    save: str | os.PathLike[str] | None = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    lang: str | None = None,
) -> Referee:
    """Begin a game in which the `humans` sides (by default both) choose, and may roll the dice.

    With `dice`, it goes on from where that dice file ends.
    """
    loaded, lang = arguments.scenario_of(scenario, overrides), language.choose(lang)
    begun = Script() if dice is None else load_dice(dice, loaded)
    seed = arguments.seed_of(begun.seed if seed is None else seed)
    named = [humans] if isinstance(humans, str) else loaded.sides if humans is None else humans
    sides = {spelling.identifier(side) for text in named for side in text.split(",")}
    for side in sides - {*loaded.sides, "none"}:
        raise InputError(
            Problem(f"there is no side {side!r}; {suggestion(side, loaded.sides)}", "--human")
        )
    game = Sitting(loaded, seed, sides, table_dice, begun)
    with language.speaking("en"):
        advice = "use the scenario and --set that the game began with"
        refuse([Problem(f"{n.message}; {advice}", n.file, n.line, n.path) for n in game.misfits()])
    dice_files, folder = [], None
    if save is not None:
        files.check_writable(Path(save), loaded.origin.source)
        _check_unused(Path(save), dice)
    if out is not None:
        # Two games of one seed differ by their choices, so each has a folder to itself.
        folder = files.claim(out, f"{runs.label_of(loaded)}-game-seed-{seed}", os.urandom(8).hex())
        dice_files.append(folder / "game.dice.yaml")
    dice_files += [] if save is None else [Path(save)]
    return Referee(game, folder, dice_files, lang)


def _check_unused(save: Path, dice: Source | None) -> None:
    """A game is saved before its first question, which would wipe out an earlier one."""
    going_on = isinstance(dice, str | os.PathLike) and os.path.exists(dice)
    if save.exists() and not (going_on and save.samefile(str(dice))):
        message = "this file exists; give it to --dice too to go on with it, or name a new file"
        raise InputError(Problem(message, str(save)))
