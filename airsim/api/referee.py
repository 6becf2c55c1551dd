"""A game played question by question."""

import os
from collections.abc import Sequence
from dataclasses import replace

from airsim import files, language, spelling
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, ScenarioSource
from airsim.api.runs import setup_of
from airsim.commandline import flag
from airsim.errors import InputError, Problem, suggestion
from airsim.files import Destination
from airsim.language import tr
from airsim.output.referee import Referee, open_sitting
from airsim.reading.nodes import refuse
from airsim.scenario.formats.dice import Script
from airsim.scenario.sources import Source
from airsim.tabletop.sitting import Sitting


def referee(
    scenario: ScenarioSource,
    *,
    humans: Sequence[str] | None = None,
    side: str | None = None,
    table_dice: bool = False,
    seed: int | None = None,
    dice: Source | None = None,
    save: str | os.PathLike[str] | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    lang: str | None = None,
) -> Referee:
    """Begin a game in which the `humans` sides (by default both) choose, and may roll the dice.

    With `dice`, it goes on from where that dice file ends.
    """
    with language.speaking(lang):
        loaded, lang = arguments.scenario_of(scenario, overrides, orders), language.choose(lang)
        side = arguments.side_of(side, loaded)
        humans = side if humans is None else humans
        named = [humans] if isinstance(humans, str) else loaded.sides if humans is None else humans
        sides = {spelling.identifier(one) for text in named for one in text.split(",")}
        allowed = loaded.sides if side is None else [side]
        for one in sides - {*allowed, "none"}:
            message = (
                tr("there is no side {side!r}", side=one)
                if one not in loaded.sides
                else tr("{side!r} cannot play on the other side's view", side=one)
            )
            raise InputError(Problem(f"{message}; {suggestion(one, allowed)}", flag("humans")))
        is_alone = side is not None or len(sides & {*loaded.sides}) == 1
        setup = setup_of(loaded, loaded, seed, None, dice, secret=is_alone)
        begun = replace(setup.script or Script(), run=setup.run or None)
        sitting = Sitting(setup.scenario, setup.seed, sides, table_dice, begun, side)
        advice = tr("use the scenario and the changes that the game began with")
        refuse(
            [Problem(f"{n.message}; {advice}", n.file, n.line, n.path) for n in sitting.misfits()]
        )
        return open_sitting(sitting, None if save is None else files.at_home(save), dice, out, lang)
