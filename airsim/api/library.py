"""What comes with airsim: aircraft cards, files to copy, and the schema for editors."""

import json
import os
from pathlib import Path
from typing import Any

from airsim import files, language
from airsim.api import arguments
from airsim.api.arguments import Overrides
from airsim.errors import InputError, Problem, suggestion
from airsim.language import tr
from airsim.output.result import Result
from airsim.reading.overrides import plain_changes
from airsim.reading.yamlfile import read_yaml
from airsim.report import listings
from airsim.scenario import sources
from airsim.scenario.formats import fight as fightfile
from airsim.scenario.formats.schema import SPECS, json_schema
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source

SCHEMA_FILE = "airsim.schema.json"
_COMMANDS = {
    "scenario": "run",
    "fight": "odds",
    "study": "plan",
    "campaign": "campaign",
    "dice": "run --dice",
}


def aircraft(
    cards: Source | Scenario | None = None, *, overrides: Overrides = None, lang: str | None = None
) -> Result:
    """The aircraft cards, with those of a scenario or fight file, and where each value is from."""
    with language.speaking(lang):
        source = cards.to_dict() if isinstance(cards, Scenario) else cards
        found = fightfile.load_cards(source, plain_changes(overrides))
        entries = {
            name: listings.card_entry(card, found.changed.get(name, ()))
            for name, card in found.cards.items()
        }
        return Result(
            _data={"aircraft": entries},
            _report=lambda: listings.aircraft_report(found.cards, found.changed),
        )


def scenarios(*, lang: str | None = None) -> Result:
    """The scenarios that ship with airsim, and under `others` its other files."""
    with language.speaking(lang):
        entries = [
            {"name": name, "kind": kind, "command": command, "description": tr(_description(path))}
            for kind, command in _COMMANDS.items()
            for name, path in sources.shipped(kind).items()
        ]
        own = [entry for entry in entries if entry["kind"] == "scenario"]
        data = {"scenarios": own, "others": entries[len(own) :]}
        return Result(_data=data, _report=lambda: listings.shipped_report(entries))


def _description(path: Path) -> str:
    return str(read_yaml(path, []).get("description").value)


def new(name: str = "hex-331", *, out: str | os.PathLike[str]) -> Path:
    """Copy a shipped file to `out`: a .yaml file, or else a folder. It never overwrites."""
    shipped = {
        stem: path for kind in reversed(_COMMANDS) for stem, path in sources.shipped(kind).items()
    }
    shipped |= {
        path.name.removesuffix(tail): path
        for path in sources.shipped_folder().glob("*.yaml")
        for tail in ("", ".yaml")
    }
    if name not in shipped:
        known = [stem for stem in shipped if "." not in stem]
        raise InputError(f"no file {name!r} ships with airsim; {suggestion(name, known)}")
    source, target = shipped[name], Path(out)
    if target.suffix.lower() not in sources.SUFFIXES:
        target /= source.name
    if target.exists():
        raise InputError(
            Problem("this file already exists; give the copy another name", str(target))
        )
    files.check_writable(target)
    # The first line of each shipped scenario sends an editor to the schema beside it.
    if sources.kind_of(source) == "scenario" and not (target.parent / SCHEMA_FILE).exists():
        files.write_text(target.parent / SCHEMA_FILE, json.dumps(schema(), indent=1) + "\n")
    return files.write_text(target, source.read_text("utf-8"))


def schema(kind: str = "scenario") -> dict[str, Any]:
    """The JSON Schema of a scenario, fight, dice, study, campaign or roster file."""
    return json_schema(arguments.one_of("kind", kind, SPECS))
