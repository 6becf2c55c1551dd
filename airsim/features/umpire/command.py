"""A game between two players, with secret orders."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Unpack

from airsim.base import files, language, maxima
from airsim.base.errors import InputError, Problem
from airsim.base.files import Under
from airsim.base.language import tr
from airsim.commands import arguments, options
from airsim.commands.arguments import OrderFiles, ScenarioSource
from airsim.commands.declaration import Option, command
from airsim.commands.options import FileOptions, Settings
from airsim.features.umpire.gamefolder import GameFolder, is_game
from airsim.features.umpire.migration import migrate
from airsim.features.umpire.paperwork import Paperwork
from airsim.features.umpire.record import Entry, State
from airsim.features.umpire.report import UmpireResult, result_of, what_was_played
from airsim.features.umpire.rounds import Round
from airsim.features.umpire.umpire import Umpire
from airsim.reading.commandline import command_line, flag
from airsim.reading.text import read_bytes
from airsim.scenario import loading
from airsim.scenario.formats.campaign import Campaign, CampaignPhase, load_campaign
from airsim.scenario.formats.umpire import UmpireSpec, load_umpire
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source, open_source


@command(
    writes=(
        "campaign",
        "handouts",
        "phase",
        "picture",
        "record",
        "report",
        "taken",
        "roster.yaml",
        "umpire.yaml",
    )
)
def umpire(
    game: Annotated[
        ScenarioSource, Option("A campaign or a scenario to begin, or the folder of a game.")
    ],
    orders: Annotated[OrderFiles, Option("Orders files.", typed=list[str])] = None,
    *,
    every: Annotated[
        int | None, Option("Take orders before every Nth turn; 0 is once a phase.", "N", int)
    ] = None,
    same: Annotated[
        str | Sequence[str] | None, Option("A side that changes no orders.", "SIDE", list[str])
    ] = None,
    ground: Annotated[
        Source | None, Option("Change the ground before the coming turn.", "FILE")
    ] = None,
    dice: options.Dice = None,
    wait: Annotated[bool, Option("Take orders, but do not play yet.", typed=bool)] = False,
    undo: Annotated[
        bool, Option("Take back the last round, or change to the ground.", typed=bool)
    ] = False,
    languages: Annotated[
        Mapping[str, str] | None,
        Option(
            "The language of a side's handouts.",
            "SIDE=en|ru",
            list[str],
            lambda texts: options.pairs(texts, "=", "languages", "SIDE=en|ru"),
            "By side, the language of its handouts.",
        ),
    ] = None,
    computer: Annotated[
        str | Sequence[str] | None,
        Option("A side for the computer to play from now on, or none.", "SIDE", list[str]),
    ] = None,
    budget: Annotated[
        int | None, Option("The computer's runs for each phase; by default 20000.", typed=int)
    ] = None,
    name: Annotated[
        str | None, Option("What orders files call this game; by default the campaign.")
    ] = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    progress: options.ProgressListener = None,
    **shared: Unpack[FileOptions],
) -> UmpireResult:
    """Run a game between two players, with secret orders.

    It begins a game in `out`, or does the next thing in a game's folder. A call that is refused
    changes nothing.
    """
    given = Settings({**shared, "jobs": jobs, "progress": progress})
    sources = arguments.order_files(orders)
    if undo and (sources or same or dice is not None or ground is not None):
        raise InputError(tr("take the round back first, and then send anything new"))
    path = files.expand_home(game) if isinstance(game, str | os.PathLike) else None
    choices = partial(_changed, languages=languages, computer=computer, budget=budget, every=every)
    asked = [languages, computer, budget, every, sorted(_listed(same)), wait, undo]
    call = files.fingerprint(
        repr([sorted(map(_content, sources)), _content(dice), _content(ground), *asked])
    )

    def decide(acting: Umpire) -> Entry:
        sides = acting.round.campaign.sides
        acting.change_settings(choices(acting.round.settings, sides))
        if undo:
            return acting.take_back(call)
        if ground is not None:
            acting.change_ground(ground)
        unchanged = [
            {"side": side, "orders": "same"} for side in _sides(_listed(same), sides, "same")
        ]
        acting.take_orders([*sources, *unchanged])
        if dice is not None:
            acting.take_dice(dice)
        return (None if wait else acting.play_if_ready(call)) or Entry(call, acting.state)

    if path is not None and is_game(path):
        named = None if isinstance(given.out, Under) else given.out
        opening = {"name": name, "seed": seed, "overrides": given.changes or None, "out": named}
        for argument in [key for key, value in opening.items() if value is not None]:
            raise InputError(Problem(tr("this is only for beginning a game"), flag(argument)))
        return _go_on(GameFolder(path), call, decide, given, is_undo=undo)

    campaign = _campaign_of(game, given.changes)
    if given.out is None or undo or len(campaign.sides) != 2:
        raise InputError(tr("a game begins with a campaign of two sides, and a folder as out"))
    notices, campaign = campaign.notices, campaign.with_default_limits()
    settings = UmpireSpec.model_construct(
        game=" ".join((name or campaign.name).split()),
        seed=arguments.seed_of(seed, secret=True),
        languages=dict.fromkeys(campaign.sides, language.current()),
    )
    state = State(settings.to_dict(), campaign.fresh_roster().to_dict())
    # It is decided before there is a folder, so that a refusal leaves nothing behind.
    acting = Umpire(GameFolder(Path(os.devnull), campaign.to_dict()), state, given.workers)
    acting.notices += notices
    entry = decide(acting)
    folder = GameFolder.claim(given.out, campaign, settings.game)
    with folder.locked():
        folder.store_start()
        folder.record.append(entry)
        return _conclude(folder, Paperwork(folder, given.image_format), acting, entry)


def _go_on(
    folder: GameFolder,
    call: str,
    decide: Callable[[Umpire], Entry],
    given: Settings,
    *,
    is_undo: bool,
) -> UmpireResult:
    with folder.locked():
        if not folder.record.last:
            migrate(folder)
            del folder.record
            Paperwork(folder, None).note_as_whole()
        record, paperwork = folder.record, Paperwork(folder, given.image_format)
        acting = Umpire(folder, record.state, given.workers)
        last = record[record.last]
        if paperwork.is_repeat(call):
            paperwork.note_repeat(is_awaited=False)
            acting.said.append(tr("This was done already; only its files were left to write."))
            return _conclude(folder, paperwork, acting, last)
        if paperwork.is_behind:
            paperwork.note_repeat(is_awaited=True)
            acting.notices += paperwork.bring_up_to_date(acting.round)
            if last.result is not None:
                acting.said.append(what_was_played(last, acting.round))
        settings, roster = paperwork.edited_settings(), paperwork.edited_roster()
        placed = [] if is_undo else paperwork.edited_orders(acting.round)
        if settings is not None:
            acting.change_settings(load_umpire(settings, folder.campaign.sides))
        if roster is not None and not is_undo:
            acting.correct_roster(roster)
        acting.take_orders(placed)
        entry = decide(acting)
        if entry.state == record.state:
            return _conclude(folder, paperwork, acting, None)
        edits = [one for one in (settings, roster) if one]
        record.append(replace(entry, edits=edits), acting.round.check)
        return _conclude(folder, paperwork, acting, entry)


def _conclude(
    folder: GameFolder, paperwork: Paperwork, acting: Umpire, entry: Entry | None
) -> UmpireResult:
    now = acting.round if acting.folder is folder else Round(folder, folder.record.state)
    try:
        acting.notices += paperwork.bring_up_to_date(now)
    except BaseException as error:
        error.add_note(
            tr(
                "The game has taken this call. To finish writing its files: {command}",
                command=command_line("umpire", folder.path, wait=True),
            )
        )
        raise
    if entry is not None and entry.result is not None:
        acting.said.append(what_was_played(entry, now))
    if entry is not None and entry.undoes:
        text = tr(
            "Phase {number} is taken back to turn {turn}. The orders and results are in {folder}"
        )
        acting.said.append(
            text.format(
                number=now.number,
                turn=now.turns.start,
                folder=paperwork.shelf(folder.record.last) / "played",
            )
        )
    notices = [*now.campaign.notices, *acting.notices]
    return result_of(now, acting.said, notices, paperwork.orders_taken_back(now))


def _campaign_of(game: ScenarioSource, changes: Mapping[str, Any]) -> Campaign:
    """A scenario is a campaign of one phase."""
    if (
        not isinstance(game, Scenario)
        and open_source(game, "campaign", also=["scenario"]).kind != "scenario"
    ):
        return load_campaign(game, changes, with_orders=False)
    scenario = loading.load(game, changes)
    phase = CampaignPhase(scenario.name, scenario, {}, {}, russian=scenario.russian)
    return Campaign(scenario.name, [phase], scenario.russian)


def _content(source: Source | None) -> str:
    """What tells one file from another. The app stores the same file under a new name each time."""
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        return repr(read_bytes(Path(source)))
    return repr(source)


def _listed(sides: str | Sequence[str] | None) -> list[str]:
    return [sides] if isinstance(sides, str) else list(sides or ())


def _changed(
    was: UmpireSpec,
    sides: list[str],
    *,
    languages: Mapping[str, str] | None,
    computer: str | Sequence[str] | None,
    budget: int | None,
    every: int | None,
) -> UmpireSpec:
    codes = map(language.choose, (languages or {}).values())
    chosen = dict(zip(_sides(languages or {}, sides, "languages"), codes, strict=True))
    played = was.computer
    if computer is not None:
        named = _listed(computer)
        nobody = named == ["none"] and "none" not in sides
        played = () if nobody else tuple(sorted(set(_sides(named, sides, "computer"))))
    if budget is not None and not played:
        raise InputError(Problem(tr("the computer plays no side in this game"), flag("budget")))
    runs = was.budget if budget is None else arguments.planning_budget(budget)
    turns = was.every if every is None else arguments.whole("every", every, 0, maxima.TURNS)
    changes = {"computer": played, "budget": runs, "every": turns or None}
    return was.model_copy(update=changes | {"languages": was.languages | chosen})


def _sides(given: Iterable[str], sides: list[str], argument: str) -> list[str]:
    return [arguments.side_among(side, sides, argument) for side in given]
