"""What comes with airsim: aircraft cards, files to copy, and the schema for editors."""

import os
from pathlib import Path
from typing import Any

from airsim import files, language, spelling
from airsim.api.arguments import Overrides
from airsim.output import library
from airsim.output.result import Result
from airsim.scenario.formats.fight import load_cards
from airsim.scenario.formats.schema import SPECS, json_schema
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source


def aircraft(
    cards: Source | Scenario | None = None, *, overrides: Overrides = None, lang: str | None = None
) -> Result:
    """The aircraft cards, with those of a scenario or fight file, and where each value is from."""
    with language.speaking(lang):
        source = cards.to_dict() if isinstance(cards, Scenario) else cards
        return library.aircraft(load_cards(source, plain_changes(overrides)))


def scenarios(*, lang: str | None = None) -> Result:
    """The scenarios that ship with airsim, and under `others` its other files."""
    with language.speaking(lang):
        return library.shipped()


def new(name: str = "hex-331", *, out: str | os.PathLike[str], lang: str | None = None) -> Path:
    """Copy a shipped file to `out`: a .yaml file, or else a folder. It never overwrites."""
    with language.speaking(lang):
        return library.copy_shipped(name, files.at_home(out))


def schema(kind: str = "scenario") -> dict[str, Any]:
    """The JSON Schema of a scenario, fight, dice, study, campaign or roster file."""
    return json_schema(spelling.one_of("kind", kind, SPECS))
