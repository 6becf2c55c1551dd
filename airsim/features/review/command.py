"""Luck and choices in a played game."""

import os
from functools import partial
from typing import Annotated, Unpack

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.arguments import ScenarioSource
from airsim.commands.declaration import AppJob, Option, command
from airsim.commands.options import Settings, StudyOptions
from airsim.features.review import played
from airsim.features.review.account import MOST_RUNS
from airsim.features.review.result import ReviewResult, review_result
from airsim.game.start import load_start, start_of
from airsim.present.result import STUDY_FILES
from airsim.reading.commandline import command_line, flag
from airsim.runner.spec import Variant


@command(
    page="report.html",
    writes=(*STUDY_FILES, "review", "replay"),
    job=AppJob(
        phrase("Was I unlucky?"),
        phrase("Splits the result of a game into what was expected, luck and choices."),
        ("side", "seed"),
    ),
)
def review(
    game: Annotated[
        ScenarioSource, Option("A scenario, or the folder of a run, a game or a played phase.")
    ],
    *,
    side: Annotated[str, Option("Whose result to explain.", "SIDE")],
    dice: options.Dice = None,
    seed: options.Seed = None,
    run: options.RunNumber = None,
    metric: options.Metric = None,
    runs: Annotated[
        int | None, Option("Runs from each position: 1000, or fewer in a long game.", typed=int)
    ] = None,
    **shared: Unpack[StudyOptions],
) -> ReviewResult:
    """Tell luck from choices in a played game.

    It splits a side's result into what was expected, luck and choices, by playing on from each
    position of the game. A scenario is first played as `run` would play it.
    """
    settings = Settings(shared)
    runs = None if runs is None else arguments.whole("runs", runs, 2, MOST_RUNS)
    if isinstance(game, str | os.PathLike) and game and os.path.isdir(files.at_home(game)):
        given = {
            "dice": dice,
            "run": run,
            "orders": settings.orders or None,
            "overrides": settings.changes or None,
        }
        for name in [name for name, value in given.items() if value is not None]:
            message = tr("a stored game is reviewed as it was played; leave this out")
            raise InputError(Problem(message, flag(name)))
        found = played.from_folder(files.at_home(game))
        seed = arguments.seed_of(found.seed if seed is None else seed)
        repeat = partial(command_line, "review", game)
    else:
        scenario, stored = load_start(game, settings.changes, settings.orders)
        if (
            seed is None
            and stored is not None
            and (stored.stop_after or scenario.turns) < scenario.turns
        ):
            raise InputError(Problem(played.unfinished(), scenario.origin.source))
        start = start_of(scenario, stored, seed, run, dice)
        found, seed = played.from_start(start), start.seed
        dice_file = dice if isinstance(dice, str | os.PathLike | None) else "DICE.yaml"
        again = start.scenario.origin.command
        repeat = partial(again, "review", dice=dice_file, run=start.run or None)
    side = arguments.side_among(side, found.scenario.sides, "side")
    whole = Variant(found.scenario.name, found.scenario)
    column = whole.formula(metric or f"side.{side}.margin").column
    repeat = partial(repeat, seed=seed, side=side, metric=metric)
    return review_result(found, side, column, runs, seed, settings, repeat)
