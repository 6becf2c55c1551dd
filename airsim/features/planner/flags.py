"""The computer as `--computer`, `--level` and `--style` ask for it."""

from collections.abc import Mapping, Sequence
from typing import Any

from airsim.base import spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands import arguments
from airsim.engine.commanders import Deciders, level_and_style
from airsim.engine.tabletop.policies import Policy
from airsim.reading.commandline import flag


def with_computer(
    commanders: Any,
    sides: Sequence[str],
    computer: str | Sequence[str] | None,
    level: int | None,
    style: str | None,
) -> Any:
    """The `commanders` of a call, and the computer for each side that is named for it."""
    named = [computer] if isinstance(computer, str) else list(computer or ())
    if not named:
        only = tr("this is only for {option}", option=flag("computer"))
        arguments.refuse_given(only, level=level, style=style)
    if not named or not isinstance(commanders, Mapping | None):
        return commanders
    from airsim.features.planner.computer import Computer  # Most calls need no planner.

    given = {"level": level, "style": style}
    chosen: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    played = [arguments.side_among(side, sides, "computer") for side in named]
    for side in {spelling.identifier(str(one)) for one in commanders or ()} & {*played}:
        raise InputError(Problem(tr("{side} has a commander already", side=side), flag("computer")))
    return {**(commanders or {}), **dict.fromkeys(played, Computer(**chosen))}


def as_flags(deciders: Deciders) -> dict[str, Any] | None:
    """The arguments that seat the same on the command line, or None if only a program can."""
    kinds = set(map(level_and_style, deciders.commanders.values()))
    if not deciders:
        return {}
    if deciders.policies or len(kinds) > 1 or (kind := kinds.pop()) is None:
        return None
    return {"computer": list(deciders.commanders), "level": kind[0], "style": kind[1]}


def computers_among(stored: Sequence[tuple[str, Policy]]) -> list[Policy | None]:
    """A stored batch has only the marks of its commanders, but the computer's says all."""
    kinds = [kind for _, one in stored if (kind := level_and_style(one))]
    if not kinds:
        return []
    from airsim.features.planner.computer import Computer

    return [Policy.of(Computer(*kind)) for kind in kinds]
