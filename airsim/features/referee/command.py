"""A game that is played question by question."""

import os
from collections.abc import Sequence
from typing import Annotated

from airsim.base import files, spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import tr
from airsim.commands import arguments, options
from airsim.commands.declaration import Option, command
from airsim.features.referee.referee import Referee, open_session
from airsim.features.referee.session import RefereeSession
from airsim.game.files import RUN_FILES
from airsim.game.start import start_of
from airsim.reading.commandline import flag
from airsim.reading.nodes import refuse
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source


@command(writes=(*RUN_FILES, "game.dice.yaml"))
def referee(
    scenario: options.OneScenario,
    *,
    humans: Annotated[
        Sequence[str] | None,
        Option("A side that a person plays, or none. By default both.", "SIDE", list[str]),
    ] = None,
    side: options.Side = None,
    table_dice: Annotated[bool, Option("Ask for each roll.", typed=bool)] = False,
    seed: options.Seed = None,
    dice: Annotated[Source | None, Option("Go on from where this dice file ends.", "FILE")] = None,
    save: Annotated[
        str | os.PathLike[str] | None, Option("Save the dice file here too.", "FILE")
    ] = None,
    orders: options.Orders = None,
    overrides: options.Changes = None,
    out: options.Out = None,
    lang: options.Lang = None,
) -> Referee:
    """Play at the terminal, making the choices yourself.

    In Python it returns a game with `question()`, `answer()`, `undo()`, `news()` and `finish()`.
    """
    loaded = arguments.scenario_of(scenario, overrides, orders)
    if any(notice.code == "start_only" for notice in loaded.notices):
        message = tr(
            "this game had new orders or ground changes between turns, which the referee does not "
            "play; repeat it with airsim run, or referee from a position saved by {option}",
            option=flag("save_state"),
        )
        raise InputError(Problem(message, loaded.origin.source))
    side = arguments.side_of(side, loaded)
    sides = _human_sides(side if humans is None else humans, loaded, side)
    start = start_of(loaded, None, seed, None, dice, is_secret=side is not None or len(sides) == 1)
    session = RefereeSession(start, sides, table_dice, side)
    advice = tr("use the scenario and the changes that the game began with")
    refuse([Problem(f"{n.message}; {advice}", n.file, n.line, n.path) for n in session.misfits()])
    return open_session(session, None if save is None else files.expand_home(save), dice, out)


def _human_sides(humans: Sequence[str] | None, scenario: Scenario, viewer: str | None) -> set[str]:
    named = [humans] if isinstance(humans, str) else scenario.sides if humans is None else humans
    sides = {spelling.side_meant(one, scenario.sides) for text in named for one in text.split(",")}
    allowed = scenario.sides if viewer is None else [viewer]
    for one in sides - {*allowed, "none"}:
        if one in scenario.sides:
            message = tr("{side!r} cannot play on the other side's view", side=one)
        else:
            message = tr("there is no side {side!r}", side=one)
        raise InputError(Problem(f"{message}; {suggestion(one, allowed)}", flag("humans")))
    return sides & {*scenario.sides}
