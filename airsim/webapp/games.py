"""A campaign between two players, as the app runs it."""

import itertools
from contextlib import suppress
from pathlib import Path
from typing import Any

import airsim
from airsim.base import files, spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import tr
from airsim.features.umpire.gamefolder import GameFolder, is_game
from airsim.present import scenery
from airsim.scenario import sources
from airsim.scenario.formats.campaign import load_campaign
from airsim.webapp import library, typed
from airsim.webapp.folder import Folder
from airsim.webapp.problems import worded


def example(name: str) -> Path:
    if name not in (shipped := sources.shipped("campaign")):
        raise InputError(suggestion(name, shipped))
    return shipped[name]


def several_days(scenario: Path, days: int | str) -> dict[str, Any]:
    """A campaign in which one scenario is played again and again."""
    phases = [
        {"name": tr("Day {number}", number=number + 1), "scenario": str(scenario)}
        for number in range(typed.days(days))
    ]
    return {"name": airsim.load(scenario).title, "phases": phases}


def begin(folder: Folder, source: sources.Source, name: str, stem: str) -> dict[str, Any]:
    """Orders files tell their game by its name, so no two games of a folder get the same one."""
    campaign, name = load_campaign(source, with_orders=False), " ".join(name.split())
    taken = set()
    for path in library.games(folder):
        with suppress(InputError):  # A damaged game takes no orders.
            taken.add(spelling.identifier(GameFolder(path).settings().game))
    numbered = (f"{name or campaign.title} {number}" for number in itertools.count(2))
    names = itertools.chain([name or campaign.name], numbered)
    free = next(one for one in names if spelling.identifier(one) not in taken)
    out = folder.unused(files.slug(name or stem), "")
    airsim.umpire(source, name=free, out=out, plots=None)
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
        "title": library.game_title(own),
        "warnings": [worded(one, folder) for one in result._notices],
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
