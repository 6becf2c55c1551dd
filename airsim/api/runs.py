"""One air phase: load, check, run, and replay."""

import os
from functools import partial
from pathlib import Path

from airsim import files, language, limits
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, ScenarioSource
from airsim.api.policies import OnePerSide, policies_of
from airsim.errors import InputError
from airsim.files import Destination
from airsim.language import tr
from airsim.output import checks, runs, saves
from airsim.output.result import Result, image_format_of
from airsim.output.runs import Run
from airsim.scenario.formats.dice import load_dice
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source


def load(
    scenario: ScenarioSource,
    *,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    lang: str | None = None,
) -> Scenario:
    """Read a scenario from a file, a shipped name or a dict, with changes by dotted path."""
    with language.speaking(lang):
        return arguments.scenario_of(scenario, overrides, orders)


def run(
    scenario: ScenarioSource,
    *,
    seed: int | None = None,
    run: int | None = None,
    dice: Source | None = None,
    stop_after: int | None = None,
    save_state: str | os.PathLike[str] | None = None,
    side: str | None = None,
    policies: OnePerSide = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
) -> Run:
    """Play one air phase. `run=I` is run I of the batch with that seed.

    With `side`, the result and its files hold only what that side knows.
    """
    with language.speaking(lang):
        loaded, image_format = (
            arguments.scenario_of(scenario, overrides, orders),
            image_format_of(plots),
        )
        setup = setup_of(scenario, loaded, seed, run, dice, stop_after, secret=side is not None)
        if side is not None and save_state is not None:
            raise InputError(tr("a saved state holds both sides' secrets; give side or save_state"))
        side = arguments.side_of(side, loaded)
        save = None
        if save_state is not None:
            save = saves.Save(files.at_home(save_state), setup.game, (loaded.origin.source, dice))
        if chosen := policies_of(policies, loaded):
            setup = setup.decided_by(chosen)
        result = runs.play(setup, partial(files.claim, out), image_format, side)
        if save is not None:
            runs.save_state(result, save)
        return result


def setup_of(
    source: ScenarioSource,
    loaded: Scenario,
    seed: int | None,
    run: int | None,
    dice: Source | None,
    stop_after: int | None = None,
    *,
    secret: bool = False,
) -> runs.Setup:
    """What is not given comes from a stored run, the dice file or a saved game, if they have it.

    A seed that is drawn is `secret` if asked, and for a game that is to go on later.
    """
    if seed is None and (stored := runs.stored_run(source)):
        seed, dice = stored["seed"], dice or stored.get("dice")
        run = stored.get("run") if run is None else run
        stop_after = stop_after or stored.get("stop_after")
    script = None if dice is None else load_dice(dice, loaded)
    if stop_after is not None:
        stop_after = arguments.whole("stop_after", stop_after, loaded.first_turn, limits.TURNS)
    if script is not None:
        seed, run = script.seed if seed is None else seed, script.run if run is None else run
        loaded = loaded.with_notices(script.notices)
    game, own = loaded.game, None
    if game is not None and game.seed is not None:
        own = game.seed, game.run
    elif game is not None:
        own = saves.dice_in_comment(loaded.origin.source)
        if own is None and seed is None and game.rolled:
            message = tr("the saved game has lost its seed, so it goes on with other dice")
            loaded = loaded.with_notices([loaded.tree.get("game").notice("other_dice", message)])
    goes_on = (stop_after or loaded.turns) < loaded.turns
    seed, run = arguments.dice_of(seed, run, own, secret=secret or goes_on)
    return runs.Setup(loaded, seed, run, script, stop_after)


def check(
    scenario: ScenarioSource,
    *,
    side: str | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
) -> Result:
    """Validate a scenario and fly its plan with no dice. With `out`, draw the plan there."""
    with language.speaking(lang):
        loaded, image_format = (
            arguments.scenario_of(scenario, overrides, orders),
            image_format_of(plots),
        )
        return checks.check(loaded, out, image_format, arguments.side_of(side, loaded))


def replay(
    folder: str | os.PathLike[str], *, side: str | None = None, lang: str | None = None
) -> Path:
    """Rebuild replay.html from what is stored in the folder of a run, or of a campaign's phase."""
    with language.speaking(lang):
        return runs.rebuild_replay(files.at_home(folder), side)
