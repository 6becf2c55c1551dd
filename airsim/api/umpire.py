"""A campaign between two players, with secret orders."""

import os
from collections.abc import Iterable, Mapping, Sequence

from airsim import files, language
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, Progress
from airsim.commandline import flag
from airsim.errors import InputError, Problem
from airsim.files import Destination, Under
from airsim.language import tr
from airsim.output.gamefolder import GameFolder, is_game
from airsim.output.result import Result, image_format_of
from airsim.output.umpire import Umpire
from airsim.scenario.formats.campaign import load_campaign
from airsim.scenario.formats.orders import Occasion, read_all
from airsim.scenario.formats.umpire import UmpireSpec
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source
from airsim.study.umpiring import ComingPhase


def umpire(
    game: Source,
    orders: OrderFiles = None,
    *,
    dice: Source | None = None,
    wait: bool = False,
    undo: bool = False,
    languages: Mapping[str, str] | None = None,
    computer: str | Sequence[str] | None = None,
    budget: int | None = None,
    name: str | None = None,
    seed: int | None = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    jobs: int | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Begin a game in `out` from a campaign, or do the next thing in a game's folder.

    `languages={side: code}` is for the handouts, and `name` tells one game from another. With
    `wait`, orders are taken but the phase is not played. From now on the computer plays the sides
    in `computer`, or with "none" neither, and has `budget` runs to think about each phase.
    """
    with language.speaking(lang):
        sources, image_format = arguments.order_files(orders), image_format_of(plots)
        crew = arguments.crew_of(jobs, None, progress)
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
            campaign = load_campaign(game, plain_changes(overrides), with_orders=False)
            if out is None or undo or len(campaign.sides) != 2:
                raise InputError(
                    tr("a game begins with a campaign of two sides, and a folder as out")
                )
            plain = UmpireSpec.model_construct(
                game=" ".join((name or campaign.name).split()),
                seed=arguments.seed_of(seed, secret=True),
                languages=dict.fromkeys(campaign.sides, language.current()),
            )
            settings = _changed(plain, campaign.sides, languages, computer, budget)
            notices, campaign = campaign.notices, campaign.with_default_limits()
            if sources:  # Orders that are refused must not leave a game begun.
                first = ComingPhase(campaign, campaign.fresh_roster(), {})
                read_all(sources, first.scenario, Occasion(settings.game, 1))
            folder = GameFolder.begin(out, campaign, settings)
            folder.campaign.notices += notices
        acting = Umpire(folder, image_format, crew)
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
