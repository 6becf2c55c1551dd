"""Listings and copies of what comes with airsim."""

import json
from functools import partial
from pathlib import Path

from airsim import files
from airsim.commandline import flag
from airsim.errors import InputError, suggestion
from airsim.language import tr
from airsim.output.result import Result, rows_of
from airsim.reading.yamlfile import read_yaml
from airsim.report import listings
from airsim.scenario import sources
from airsim.scenario.formats.fight import CardSet
from airsim.scenario.formats.schema import json_schema

SCHEMA_FILE = "airsim.schema.json"
_COMMANDS = {
    "scenario": "run",
    "fight": "odds",
    "study": "plan",
    "campaign": "campaign",
    "dice": f"run {flag('dice')}",
}


def aircraft(found: CardSet) -> Result:
    entries = {
        name: listings.card_entry(card, found.changed.get(name, ()))
        for name, card in found.cards.items()
    }
    return Result(
        _data={"aircraft": entries},
        _report=lambda: listings.aircraft_report(found.cards, found.changed),
        _rows=partial(rows_of, [{"aircraft": name} | one for name, one in entries.items()]),
        _notices=found.notices,
    )


def shipped() -> Result:
    entries = [
        {"name": name, "kind": kind, "command": command, "description": tr(_description(path))}
        for kind, command in _COMMANDS.items()
        for name, path in sources.shipped(kind).items()
    ]
    own = [entry for entry in entries if entry["kind"] == "scenario"]
    data = {"scenarios": own, "others": entries[len(own) :]}
    return Result(
        _data=data,
        _report=lambda: listings.shipped_report(entries),
        _rows=partial(rows_of, entries),
    )


def _description(path: Path) -> str:
    return str(read_yaml(path, []).get("description").value)


def copy_shipped(name: str, out: Path) -> Path:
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
        raise InputError(
            tr(
                "no file {name!r} ships with airsim; {advice}",
                name=name,
                advice=suggestion(name, known),
            )
        )
    source, target = shipped[name], out
    if target.suffix.lower() not in sources.SUFFIXES:
        target /= source.name
    files.guard(target, lambda _: False)
    # The first line of each shipped scenario sends an editor to the schema beside it.
    if sources.kind_of(source) == "scenario" and not (target.parent / SCHEMA_FILE).exists():
        files.write_text(
            target.parent / SCHEMA_FILE, json.dumps(json_schema("scenario"), indent=1) + "\n"
        )
    return files.write_text(target, source.read_text("utf-8"))
