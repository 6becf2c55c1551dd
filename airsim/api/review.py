"""Luck and choices in a played game."""

import os
from functools import partial

from airsim import files, language
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, Progress, ScenarioSource
from airsim.api.runs import setup_of
from airsim.commandline import command, flag
from airsim.errors import InputError, Problem
from airsim.files import Destination
from airsim.language import tr
from airsim.output import csvfile, played
from airsim.output.result import Result, image_format_of
from airsim.output.review import review as hold_review
from airsim.scenario.sources import Source
from airsim.study.batch.spec import Variant
from airsim.study.review.account import MOST_RUNS


def review(
    game: ScenarioSource,
    *,
    side: str,
    dice: Source | None = None,
    seed: int | None = None,
    run: int | None = None,
    metric: str | None = None,
    runs: int | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Split a side's result into what was expected, luck and choices.

    `game` is a scenario, which is played as `run` would play it, or the folder of a played game.
    Each position is valued by playing on from it `runs` times.
    """
    with language.speaking(lang), csvfile.writing(csv):
        image_format, crew = image_format_of(plots), arguments.crew_of(jobs, scheduler, progress)
        runs = None if runs is None else arguments.whole("runs", runs, 2, MOST_RUNS)
        if isinstance(game, str | os.PathLike) and game and os.path.isdir(files.at_home(game)):
            given = {
                "dice": dice,
                "run": run,
                "orders": orders or None,
                "overrides": overrides or None,
            }
            for name in [name for name, value in given.items() if value is not None]:
                message = tr("a stored game is reviewed as it was played; leave this out")
                raise InputError(Problem(message, flag(name)))
            found = played.from_folder(files.at_home(game))
            seed = arguments.seed_of(found.seed if seed is None else seed)
            repeat = partial(command, "review", game)
        else:
            setup = setup_of(game, arguments.scenario_of(game, overrides, orders), seed, run, dice)
            found, seed = played.from_setup(setup), setup.seed
            dice_file = dice if isinstance(dice, str | os.PathLike | None) else "DICE.yaml"
            again = setup.scenario.origin.command
            repeat = partial(again, "review", dice=dice_file, run=setup.run or None)
        side = arguments.side_among(side, found.scenario.sides, "side")
        whole = Variant(found.scenario.name, found.scenario)
        column = whole.formula(metric or f"side.{side}.margin").column
        repeat = partial(repeat, seed=seed, side=side, metric=metric)
        return hold_review(found, side, column, runs, seed, crew, out, image_format, repeat)
