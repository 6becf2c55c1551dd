"""One air phase: loading it, playing it, and making its replay again."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

from airsim.base import files, maxima
from airsim.base.errors import InputError
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.declaration import AppJob, Option, command, public
from airsim.commands.options import FileOptions, Settings
from airsim.features.planner.flags import with_computer
from airsim.game.files import RUN_FILES, rebuild_replay
from airsim.game.game import Game, with_players
from airsim.game.result import Run, run_result
from airsim.game.saves import Save
from airsim.game.start import load_start, start_of
from airsim.reading.commandline import command_line
from airsim.scenario.model import Scenario


@public
def load(
    scenario: options.OneScenario,
    *,
    orders: options.Orders = None,
    overrides: options.Changes = None,
    lang: options.Lang = None,
) -> Scenario:
    """Read a scenario, and refuse it if it has faults. Every function takes what this returns."""
    return arguments.scenario_of(scenario, overrides, orders)


@command(
    page="replay.html",
    writes=RUN_FILES,
    job=AppJob(
        phrase("Play a phase"),
        phrase("One game, and its replay."),
        ("seed", "side"),
        {"plots": None},
    ),
)
def run(
    scenario: options.OneScenario,
    *,
    seed: options.Seed = None,
    run: options.RunNumber = None,
    dice: options.Dice = None,
    stop_after: Annotated[int | None, Option("Stop after this turn.", "TURN", int)] = None,
    save_state: Annotated[
        str | os.PathLike[str] | None, Option("Save the position as a scenario.", "FILE")
    ] = None,
    side: options.Side = None,
    policies: options.Policies = None,
    commanders: options.Commanders = None,
    computer: options.ComputerSides = None,
    level: options.Level = None,
    style: options.Style = None,
    orders: options.Orders = None,
    **shared: Unpack[FileOptions],
) -> Run:
    """Play one air phase: a log, plots and a replay."""
    settings = Settings(shared)
    loaded, stored = load_start(scenario, settings.changes, orders, seed)
    if seed is None and stored is not None:
        stop_after = stop_after or stored.stop_after
    last_turn = loaded.turns
    if stop_after is not None:
        last_turn = arguments.whole("stop_after", stop_after, loaded.first_turn, maxima.TURNS)
    if side is not None and save_state is not None:
        raise InputError(tr("a saved state holds both sides' secrets; give side or save_state"))
    side = arguments.side_of(side, loaded)
    is_secret = side is not None or last_turn < loaded.turns
    start = start_of(loaded, stored, seed, run, dice, is_secret=is_secret)
    save = None
    if save_state is not None:
        save = Save(files.expand_home(save_state), start.identity, (loaded.origin.source, dice))

    commanders = with_computer(commanders, loaded.sides, computer, level, style)
    game = Game._from_start(with_players(start, policies, commanders))
    game._play_until(last_turn + 1)
    result = run_result(
        game._played(), partial(files.claim, settings.out), settings.image_format, side
    )
    if save is not None:
        going_on = command_line("run", save.path.name)
        comment = tr(
            "A saved game, with both sides' secrets. To go on: {command}", command=going_on
        )
        save.write(result.state, comment)
    return result


@command(page="replay.html")
def replay(
    folder: Annotated[
        str | os.PathLike[str], Option("The folder of a run, or of a campaign's phase.")
    ],
    *,
    side: options.Side = None,
    lang: options.Lang = None,
) -> Path:
    """Rebuild replay.html from a stored run.

    It returns the path of the page.
    """
    return rebuild_replay(files.expand_home(folder), side)
