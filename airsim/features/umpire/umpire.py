"""One call of the umpire: take orders, play the phase once both are in, and write handouts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from airsim.base import files, language
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.engine.checking import rehearsal
from airsim.engine.checking.rehearsal_warnings import warnings_of
from airsim.engine.views.view import View, view_of
from airsim.features.campaign.result import write_phase
from airsim.features.plan.writing.computer import computers_orders
from airsim.features.plan.writing.report import guess_in_words
from airsim.features.umpire.briefing import Briefing
from airsim.features.umpire.coming_phase import ComingPhase
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.handouts import write_handouts
from airsim.game.files import read_run
from airsim.game.report import verdict
from airsim.present import words
from airsim.present.blocks import Block, Command, Report, Table, Text, short
from airsim.present.result import JsonKey, Result, rows_of
from airsim.reading.commandline import command_line, flag
from airsim.reading.yamlfile import dump_yaml
from airsim.runner.worker_options import WorkerOptions
from airsim.scenario.formats.campaign import Roster
from airsim.scenario.formats.dice import load_dice
from airsim.scenario.formats.orders import Orders, read_all
from airsim.scenario.known import known_to
from airsim.scenario.sources import Source
from airsim.version import VERSION


class UmpireResult(Result):
    """Where a game between two players stands after a call."""

    game = JsonKey[str]("What orders files call it.")
    phase = JsonKey[int | None]("The next to play, or None at the end.")
    waiting = JsonKey[list[str]]("The sides whose orders are awaited.")
    handouts = JsonKey[dict[str, str]]("The folder to send to each side.")
    scenario = JsonKey[str | None]("The file of the coming phase.")
    score = JsonKey[dict[str, float]]("By side.")
    computer = JsonKey[list[str]]("The sides that the computer plays.")


class _Position:
    """The game between two phases."""

    def __init__(self, folder: GameFolder) -> None:
        self.folder, self.roster = folder, folder.roster()
        self.number = self.roster.next_phase
        self.is_over = self.number > len(folder.campaign.phases)

    @cached_property
    def yesterday(self) -> dict[str, View]:
        if self.number == 1:
            return {}
        scenario, events, _ = read_run(self.folder.phase(self.number - 1))
        return {
            side: view_of(scenario, events, side, phase=self.number - 1) for side in scenario.sides
        }

    @cached_property
    def coming(self) -> ComingPhase:
        return ComingPhase(self.folder.campaign, self.roster, self.yesterday)

    def waiting(self) -> list[str]:
        sides = () if self.is_over else self.coming.scenario.sides
        return [side for side in sides if not self.folder.orders_file(self.number, side).exists()]


@dataclass
class Umpire:
    folder: GameFolder
    image_format: str | None
    worker_options: WorkerOptions
    said: list[Block] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._settings = self.folder.settings()

    def take_back(self) -> UmpireResult:
        shelf = self.folder.take_back()
        text = tr(
            "The last phase is taken back. Its orders and results are in {folder}", folder=shelf
        )
        self.said.append(Text(text))
        return self._conclude(_Position(self.folder))

    def go_on(self, sources: Sequence[Source], dice: Source | None, wait: bool) -> UmpireResult:
        now = _Position(self.folder)
        if not now.is_over:
            now = self._take(now, sources, dice, wait)
        elif sources or dice is not None:
            raise InputError(
                Problem(tr("the game is over, and takes no more"), str(self.folder.path))
            )
        return self._conclude(now)

    def _take(
        self, now: _Position, sources: Sequence[Source], dice: Source | None, wait: bool
    ) -> _Position:
        """Nothing is written unless all that was given is sound."""
        folder, number, coming = self.folder, now.number, now.coming
        occasion = folder.campaign.occasion(self._settings.game, number)
        new: dict[str, Orders] = {}
        for orders in read_all(sources, coming.scenario, occasion):
            if orders.side in self._settings.computer:
                message = tr(
                    "the computer plays {side!r}; to take it over, add {option} none",
                    side=orders.side,
                    option=flag("computer"),
                )
                raise InputError(Problem(message, orders.file))
            if new.setdefault(orders.side, orders) is not orders:
                message = tr(
                    "{file} is for {side!r} too; give one of them",
                    file=new[orders.side].file,
                    side=orders.side,
                )
                raise InputError(Problem(message, orders.file))
            events = rehearsal.rehearse(orders.known)
            found = warnings_of(orders.known, events, [])
            self.notices += [*orders.notices, *(one for one in found if one.file == orders.file)]
        kept = [
            folder.orders_file(number, side) for side in coming.scenario.sides if side not in new
        ]
        both = [
            *new.values(),
            *read_all([p for p in kept if p.exists()], coming.scenario, occasion),
        ]
        ordered, dice_file = coming.with_orders(both), folder.phase(number) / "table.dice.yaml"
        source = dice_file if dice is None and dice_file.exists() else dice
        script = None if source is None else load_dice(source, ordered)
        missing = [side for side in coming.scenario.sides if side not in {o.side for o in both}]
        is_complete = not wait and set(missing) <= set(self._settings.computer)
        # It thinks last of all, so that its orders never lie in the folder before they are played.
        own = [self._think(now, side) for side in missing] if is_complete else []
        outcome = coming.play([*both, *own], self._settings.seed, script) if is_complete else None

        folder.phase(number).mkdir(exist_ok=True)
        if script is not None and dice is not None:
            files.write_text(dice_file, dump_yaml(script.to_dict()))
            self.notices += script.notices
            self.said.append(Text(tr("The dice from the table are taken.")))
        for orders in new.values():
            folder.write_orders(occasion.game, number, orders)
            self.said.append(
                Text(tr("The orders of {side} are taken.", side=words.side(orders.side)))
            )
        if outcome is None:
            return now
        played, roster = outcome
        for orders in own:
            folder.write_orders(occasion.game, number, orders)
        write_phase(
            folder.phase(number), folder.campaign.phases[number - 1], played, self.image_format
        )
        folder.commit(now.roster, roster)
        self.notices += played.notices
        text = tr("Phase {number} is played: {name}.", number=number, name=coming.title)
        after, score = _Position(folder), played.events[-1]["score"]
        if secret := self._secret_sides(after):
            points = sum(points for side, points in score.items() if side not in secret)
            told = tr("You scored {points}. See replay.html and log.txt.", points=short(points))
        else:
            told = verdict(score, final=False)
        self.said.append(Text(f"{text} {told}"))
        return after

    def _think(self, now: _Position, side: str) -> Orders:
        """It is given the scenario of its side's known.yaml, and nobody's orders."""
        settings, scenario = self._settings, now.coming.scenario
        orders = computers_orders(
            known_to(scenario, side), settings.seed, now.number, settings.budget,
            self.worker_options, is_last=now.number == len(self.folder.campaign.phases),
        )  # fmt: skip
        return read_all([{"side": side, "orders": orders}], scenario)[0]

    def _secret_sides(self, now: _Position) -> Sequence[str]:
        """Against the computer, whoever reads the output is a player and not an organiser."""
        computer = self._settings.computer
        return computer if len(computer) == 1 and not now.is_over else ()

    def _conclude(self, now: _Position) -> UmpireResult:
        """Bring the files up to date with the roster, and say what is next."""
        folder, scenario_file = self.folder, None
        if not now.is_over:
            folder.phase(now.number).mkdir(exist_ok=True)
            scenario_file = folder.phase(now.number) / "scenario.yaml"
            files.write_text(scenario_file, dump_yaml(now.coming.scenario.to_dict()))
        sides = folder.campaign.sides
        handouts = {side: self._hand_out(now, side) for side in sides}
        computer, secret = self._settings.computer, self._secret_sides(now)
        waiting = [side for side in now.waiting() if side not in computer]
        rows = [
            [
                words.side(side),
                "-" if now.is_over else tr("awaited") if side in waiting else tr("received"),
                str(handouts[side]),
                short(now.roster.score[side]),
            ]
            for side in sides
            if side not in secret
        ]
        whither = tr("your folder") if secret else tr("send it this folder")
        blocks = [*self.said, Table("", [tr("side"), tr("orders"), whither, tr("score")], rows, 3)]
        if computer and not now.is_over:
            text = tr(
                "The computer plays {sides}, and knows only what its side knows.",
                sides=", ".join(map(words.side, computer)),
            )
            blocks.append(Text(f"{text} {guess_in_words()}", "note"))
        if secret:
            blocks.append(
                Text(tr("Open only your own folder: the rest tells its secrets."), "note")
            )
        if now.is_over:
            page = self._write_final_report(now.roster)
            blocks.append(
                Text(
                    tr(
                        "Both sides may now be given the whole folder. They begin at {page}",
                        page=page,
                    )
                )
            )
            blocks.append(
                Text(f"{tr('The game is over.')} {verdict(now.roster.score, final=True)}", "answer")
            )
        else:
            text = tr(
                "Phase {number} of {count}, {name}, waits for the orders of: {sides}.",
                number=now.number, count=len(folder.campaign.phases), name=now.coming.title,
                sides=", ".join(map(words.side, waiting)),
            )  # fmt: skip
            if waiting:
                asked = command_line("umpire", folder.path, "ORDERS.yaml")
                blocks += [Command(tr("When orders arrive"), asked), Text(text, "answer")]
            else:
                blocks.append(Command(tr("To play the phase"), command_line("umpire", folder.path)))
                ready = (
                    tr("No more orders are awaited.")
                    if computer
                    else tr("Both sides' orders are in.")
                )
                blocks.append(Text(ready, "answer"))
        data = {
            "game": self._settings.game,
            "phase": None if now.is_over else now.number,
            "waiting": waiting,
            "handouts": {side: str(path) for side, path in handouts.items()},
            "scenario": scenario_file and str(scenario_file),
            "score": {side: n for side, n in now.roster.score.items() if side not in secret},
            "computer": list(computer),
        }
        report = Report(self._title(), blocks)
        standing = [
            {"side": side, "score": None if side in secret else score, "waiting": side in waiting}
            for side, score in now.roster.score.items()
        ]
        return UmpireResult(
            _data=data,
            _report=lambda: report,
            _rows=partial(rows_of, standing),
            _notices=[*folder.campaign.notices, *self.notices],
            folder=folder.path,
        )

    def _title(self) -> str:
        """A game that was given a name of its own keeps it in any language."""
        game, campaign = self._settings.game, self.folder.campaign
        return campaign.title if game == campaign.name else game

    def _hand_out(self, now: _Position, side: str) -> Path:
        """They are made again only when what they rest on has changed."""
        target, lang = self.folder.handouts(now.number, side), self._settings.languages.get(side)
        takes_part = not now.is_over and side in now.coming.scenario.sides
        today = known_to(now.coming.scenario, side) if takes_part else None
        yesterday, score = now.yesterday.get(side), now.roster.score[side]
        grounds = [VERSION, self._settings.game, lang, score, today and today.to_dict()]
        mark = files.fingerprint([*grounds, yesterday and yesterday.events])
        record = target.with_name(f".{target.name}")
        whole = record.is_file() and record.read_text("ascii", "replace").split() == [
            mark, *_names_in(target),
        ]  # fmt: skip
        if not whole and (today or yesterday):
            with language.speaking(lang):
                name = tr("the end") if now.is_over else now.coming.title
                game, title = self._settings.game, self._title()
                write_handouts(
                    target, Briefing(game, side, score, now.number, name, today, yesterday, title)
                )
            files.write_text(record, " ".join([mark, *_names_in(target)]))
        return target

    def _write_final_report(self, roster: Roster) -> Path:
        from airsim.present.pages import report_page

        campaign, rows, links = self.folder.campaign, [], {}
        for number, phase in enumerate(campaign.phases, 1):
            score = read_run(self.folder.phase(number))[1][-1]["score"]
            rows.append(
                [f"{number}. {phase.title}", *(short(score.get(s, 0)) for s in campaign.sides)]
            )
            caption = tr("Replay phase {number}: {name}", number=number, name=phase.title)
            links[caption] = f"{self.folder.phase(number).name}/replay.html"
        table = Table(
            tr("score").capitalize(), [tr("phase"), *map(words.side, campaign.sides)], rows
        )
        report = Report(self._title(), [Text(verdict(roster.score, final=True), "answer"), table])
        rules = {phase.title: phase.scenario.rules for phase in campaign.phases}
        return files.write_text(
            self.folder.path / "report.html", report_page(report, [], None, rules, None, links)
        )


def _names_in(folder: Path) -> list[str]:
    names = ("briefing.html", "known.yaml", "orders.yaml", "replay.html", "log.txt")
    return [name for name in names if (folder / name).is_file()]
