"""A campaign between two players, as the app runs it."""

from pathlib import Path
from typing import Any

import airsim
from airsim import files, limits
from airsim.api.arguments import whole
from airsim.errors import InputError, Problem, suggestion
from airsim.language import tr
from airsim.output.gamefolder import GameFolder, is_game
from airsim.report import scenery
from airsim.scenario import sources
from airsim.webapp.folder import Folder


def begin(folder: Folder, campaign: str, origin: str, name: str, days: int) -> dict[str, Any]:
    """From a shipped campaign, a campaign file, or one scenario that is played for some days."""
    source: sources.Source
    if origin == "example":
        if campaign not in (shipped := sources.shipped("campaign")):
            raise InputError(suggestion(campaign, shipped))
        source = shipped[campaign]
    elif origin == "file":
        source = folder.inside(campaign)
    else:
        scenario = str(folder.inside(campaign))
        phases = [
            {"name": tr("Day {number}", number=number + 1), "scenario": scenario}
            for number in range(whole(tr("days"), days, 1, limits.PHASES))
        ]
        source = {"name": airsim.load(scenario).title, "phases": phases}
    stem = files.slug(name or sources.stem(Path(campaign)))
    out = folder.unused(stem, "")
    # A second game of one campaign needs a name of its own, or it would take the first's orders.
    airsim.umpire(
        source, name=name or (None if out.name == stem else out.name), out=out, plots=None
    )
    return {"game": folder.name_of(out)}


def act(
    folder: Folder, game: str, orders: list[str], move: str | None, languages: dict[str, str] | None
) -> dict[str, Any]:
    path = folder.inside(game)
    if not is_game(path):
        raise InputError(Problem(tr("this folder holds no game"), game))
    for inner in path.rglob("*"):
        files.allowed(inner)
    result = airsim.umpire(
        path,
        list(map(folder.inside, orders)),
        wait=move != "play",
        undo=move == "undo",
        languages=languages,
        plots=None,
    )
    own = GameFolder(path)
    played = len(own.campaign.phases) if result.phase is None else result.phase - 1
    # Against the computer, whoever looks is a player.
    shown = played if len(result.score) == len(own.campaign.sides) else 0
    return result.to_dict() | {
        "title": own.campaign.title if result.game == own.campaign.name else result.game,
        "handouts": {
            side: {"folder": folder.name_of(place)}
            | {"pages": [one.name for one in sorted((folder.path / place).glob("*.html"))]}
            for side, place in result.handouts.items()
        },
        "sides": scenery.side_entries(sorted(own.campaign.sides)),
        "languages": own.settings().languages,
        "phases": [
            {"name": phase.title}
            | {"replay": folder.name_of(own.phase(n) / "replay.html") if n <= shown else None}
            for n, phase in enumerate(own.campaign.phases, 1)
        ],
    }
