"""A campaign between two players, with secret orders."""

import os
from collections.abc import Mapping

from airsim import files, language, spelling
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides
from airsim.commandline import flag
from airsim.errors import InputError, Problem, suggestion
from airsim.files import Destination, Under
from airsim.language import tr
from airsim.output.gamefolder import GameFolder, is_game
from airsim.output.result import Result, image_format_of
from airsim.output.umpire import Umpire
from airsim.scenario.formats.campaign import load_campaign
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source


def umpire(
    game: Source,
    orders: OrderFiles = None,
    *,
    dice: Source | None = None,
    wait: bool = False,
    undo: bool = False,
    languages: Mapping[str, str] | None = None,
    name: str | None = None,
    seed: int | None = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
) -> Result:
    """Begin a game in `out` from a campaign, or do the next thing in a game's folder.

    `languages={side: code}` is for the handouts, and `name` tells one game from another. With
    `wait`, orders are taken but the phase is not played.
    """
    with language.speaking(lang):
        sources, image_format = arguments.order_files(orders), image_format_of(plots)
        if undo and (sources or dice is not None):
            raise InputError(tr("take the phase back first, and then give orders or dice"))
        path = files.at_home(game) if isinstance(game, str | os.PathLike) else None
        if path is not None and is_game(path):
            named = None if isinstance(out, Under) else out
            opening = {"name": name, "seed": seed, "overrides": overrides or None, "out": named}
            for argument in [key for key, value in opening.items() if value is not None]:
                raise InputError(Problem(tr("this is only for beginning a game"), flag(argument)))
            folder = GameFolder(path)
            if languages:
                was = folder.settings()
                chosen = was.languages | _languages(languages, folder.campaign.sides)
                folder.write_settings(was.game, was.seed, chosen)
        else:
            campaign = load_campaign(game, plain_changes(overrides), with_orders=False)
            if out is None or undo or len(campaign.sides) != 2:
                raise InputError(
                    tr("a game begins with a campaign of two sides, and a folder as out")
                )
            chosen = dict.fromkeys(campaign.sides, language.current())
            chosen |= _languages(languages or {}, campaign.sides)
            title = " ".join((name or campaign.name).split())
            folder = GameFolder.begin(out, campaign, title, arguments.seed_of(seed), chosen)
        acting = Umpire(folder, image_format)
        return acting.take_back() if undo else acting.go_on(sources, dice, wait)


def _languages(given: Mapping[str, str], sides: list[str]) -> dict[str, str]:
    chosen = {spelling.identifier(side): language.choose(code) for side, code in given.items()}
    for side in chosen.keys() - set(sides):
        message = tr(
            "there is no side {side!r}; {advice}", side=side, advice=suggestion(side, sides)
        )
        raise InputError(Problem(message, flag("languages")))
    return chosen
