"""What is typed into the forms of studies. A message names a field as its form does."""

import re
from collections.abc import Iterable
from typing import Any

import airsim
from airsim.base import maxima
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands.declaration import Option
from airsim.reading.settings import parse_value, split_commas
from airsim.reading.values import read_whole
from airsim.runner.variants import listed_values
from airsim.scenario.model import Scenario

_MOST_VALUES_CHECKED = 50


def number(name: str, option: Option, text: str | int | None) -> int | None:
    """A command's argument that is a whole number. An empty field leaves it to the command."""
    if text is None or not str(text).strip():
        return None
    low, high = (1, maxima.RUNS) if name == "runs" else (0, maxima.SEED)
    return _whole(tr(option.label) or name, text, low, high)


def days(text: str | int) -> int:
    return _whole(tr("days"), text, 1, maxima.PHASES)


def _whole(label: str, text: str | int, low: int, high: int) -> int:
    """Nobody means a fraction here, so any mark before three digits sets off thousands."""
    digits = str(text).strip()
    if re.fullmatch(r"\d{1,3}([\s,.']\d{3})+", digits):
        digits = re.sub(r"\D", "", digits)
    try:
        return read_whole(digits, low, high)
    except ValueError as error:
        raise InputError(f"{label.capitalize()}: {error}") from None


def values(scenario: Scenario, path: str, text: str) -> list[Any]:
    """The values to try at that path, with each range spelled out."""
    label = tr("values").capitalize()
    try:
        given = [parse_value(part, "") for part in split_commas(text) if part]
        found = listed_values(path, given, "")
    except InputError as error:
        raise InputError(*(f"{label}: {one.message}" for one in error.errors)) from None
    for value in found[:_MOST_VALUES_CHECKED]:
        if faults := _faults(scenario, path, value):
            raise InputError(*(f"{label}, {value}: {one.message}" for one in faults))
    return found


def allowed(scenario: Scenario, path: str, candidates: Iterable[str]) -> list[str]:
    """The candidates that the scenario can have at that path."""
    return [one for one in candidates if not _faults(scenario, path, parse_value(one, ""))]


def _faults(scenario: Scenario, path: str, value: Any) -> tuple[Problem, ...]:
    try:
        airsim.load(scenario, overrides={path: value})
    except InputError as error:
        return error.errors
    return ()
