"""A campaign between two players, with secret orders."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Unpack

from airsim.base import files, language
from airsim.base.errors import InputError, Problem
from airsim.base.files import Under
from airsim.base.language import tr
from airsim.commands import arguments, options
from airsim.commands.arguments import OrderFiles
from airsim.commands.declaration import Option, command
from airsim.commands.options import FileOptions, Settings
from airsim.features.umpire.coming_phase import ComingPhase
from airsim.features.umpire.gamefolder import GameFolder, is_game
from airsim.features.umpire.umpire import Umpire, UmpireResult
from airsim.reading.commandline import flag
from airsim.scenario.formats.campaign import load_campaign
from airsim.scenario.formats.orders import read_all
from airsim.scenario.formats.umpire import UmpireSpec
from airsim.scenario.sources import Source


@command(writes=("campaign", "handouts", "phase", "report", "taken", "roster.yaml", "umpire.yaml"))
def umpire(
    game: Annotated[Source, Option("A campaign to begin, or the folder of a game.")],
    orders: Annotated[OrderFiles, Option("Orders files.", typed=list[str])] = None,
    *,
    dice: options.Dice = None,
    wait: Annotated[bool, Option("Take orders, but do not play yet.", typed=bool)] = False,
    undo: Annotated[bool, Option("Take back the last phase.", typed=bool)] = False,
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
    """Run a campaign between two players, with secret orders.

    It begins a game in `out` from a campaign, or does the next thing in a game's folder.
    """
    given, sources = (
        Settings({**shared, "jobs": jobs, "progress": progress}),
        arguments.order_files(orders),
    )
    out, overrides = given.out, given.changes
    if undo and (sources or dice is not None):
        raise InputError(tr("take the phase back first, and then give orders or dice"))
    path = files.at_home(game) if isinstance(game, str | os.PathLike) else None
    if path is not None and is_game(path):
        named = None if isinstance(out, Under) else out
        opening = {"name": name, "seed": seed, "overrides": overrides or None, "out": named}
        for argument in [key for key, value in opening.items() if value is not None]:
            raise InputError(Problem(tr("this is only for beginning a game"), flag(argument)))
        folder = GameFolder(path)
        was = folder.settings()
        if (now := _changed(was, folder.campaign.sides, languages, computer, budget)) != was:
            folder.write_settings(now)
    else:
        campaign = load_campaign(game, overrides, with_orders=False)
        if out is None or undo or len(campaign.sides) != 2:
            raise InputError(tr("a game begins with a campaign of two sides, and a folder as out"))
        plain = UmpireSpec.model_construct(
            game=" ".join((name or campaign.name).split()),
            seed=arguments.seed_of(seed, secret=True),
            languages=dict.fromkeys(campaign.sides, language.current()),
        )
        settings = _changed(plain, campaign.sides, languages, computer, budget)
        notices, campaign = campaign.notices, campaign.with_default_limits()
        if sources:  # Orders that are refused must not leave a game begun.
            first = ComingPhase(campaign, campaign.fresh_roster(), {})
            read_all(sources, first.scenario, campaign.occasion(settings.game, 1))
        folder = GameFolder.begin(out, campaign, settings)
        folder.campaign.notices += notices
    acting = Umpire(folder, given.image_format, given.workers)
    return acting.take_back() if undo else acting.go_on(sources, dice, wait)


def _changed(
    was: UmpireSpec,
    sides: list[str],
    languages: Mapping[str, str] | None,
    computer: str | Sequence[str] | None,
    budget: int | None,
) -> UmpireSpec:
    codes = map(language.choose, (languages or {}).values())
    chosen = dict(zip(_sides(languages or {}, sides, "languages"), codes, strict=True))
    played = was.computer
    if computer is not None:
        named = [computer] if isinstance(computer, str) else list(computer)
        nobody = named == ["none"] and "none" not in sides
        played = () if nobody else tuple(sorted(set(_sides(named, sides, "computer"))))
    if budget is not None and not played:
        raise InputError(Problem(tr("the computer plays no side in this game"), flag("budget")))
    runs = was.budget if budget is None else arguments.planning_budget(budget)
    return was.model_copy(
        update={"languages": was.languages | chosen, "computer": played, "budget": runs}
    )


def _sides(given: Iterable[str], sides: list[str], argument: str) -> list[str]:
    return [arguments.side_among(side, sides, argument) for side in given]
