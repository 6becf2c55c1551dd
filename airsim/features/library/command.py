"""The commands that list and copy what comes with airsim."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from airsim.base import files, spelling
from airsim.base.errors import InputError, suggestion
from airsim.base.language import tr
from airsim.commands import options
from airsim.commands.declaration import Option, command
from airsim.present import labels, listings, words
from airsim.present.blocks import Report, Table, Text
from airsim.present.listings import OWN_COLUMNS, card_values, cell
from airsim.present.result import Entry, JsonKey, Result, rows_of
from airsim.reading.commandline import flag
from airsim.reading.yamlfile import read_yaml
from airsim.rules import cards
from airsim.rules.cards import Card
from airsim.scenario import sources
from airsim.scenario.formats.fight import load_cards
from airsim.scenario.formats.schema import SPECS, json_schema
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import plain_changes

SCHEMA_FILE = "airsim.schema.json"
_COMMANDS = {
    "scenario": "run",
    "fight": "odds",
    "study": "plan",
    "campaign": "campaign",
    "dice": f"run {flag('dice')}",
}


class Cards(Result):
    """Aircraft cards."""

    aircraft = JsonKey[dict[str, Entry]]("By name: its values, and where each is from.")


class ShippedFiles(Result):
    """Each has a `name`, a `kind`, the `command` that takes it, and a `description`."""

    scenarios = JsonKey[list[dict[str, str]]]("The scenarios.")
    others = JsonKey[list[dict[str, str]]]("The fights, studies, campaigns and dice files.")


@command()
def aircraft(
    cards: options.Cards = None, *, overrides: options.Changes = None, lang: options.Lang = None
) -> Cards:
    """Show the aircraft cards, and which values are published."""
    source = cards.to_dict() if isinstance(cards, Scenario) else cards
    found = load_cards(source, plain_changes(overrides))
    entries = {
        name: listings.card_entry(card, found.changed.get(name, ()))
        for name, card in found.cards.items()
    }
    return Cards(
        _data={"aircraft": entries},
        _report=lambda: aircraft_report(found.cards, found.changed),
        _rows=partial(rows_of, [{"aircraft": name} | one for name, one in entries.items()]),
        _notices=found.notices,
    )


@command()
def scenarios(*, lang: options.Lang = None) -> ShippedFiles:
    """List the scenarios and other files that ship with airsim."""
    entries = [
        {"name": name, "kind": kind, "command": command_name, "description": tr(_description(path))}
        for kind, command_name in _COMMANDS.items()
        for name, path in sources.shipped(kind).items()
    ]
    own = [entry for entry in entries if entry["kind"] == "scenario"]
    data = {"scenarios": own, "others": entries[len(own) :]}
    return ShippedFiles(
        _data=data,
        _report=lambda: shipped_report(entries),
        _rows=partial(rows_of, entries),
    )


def _description(path: Path) -> str:
    return str(read_yaml(path, []).get("description").value)


@command()
def new(
    name: Annotated[str, Option("One of those that airsim scenarios lists.")] = "hex-331",
    *,
    out: Annotated[str | os.PathLike[str], Option("A .yaml file, or else a folder.", typed=None)],
    lang: options.Lang = None,
) -> Path:
    """Copy a shipped file, to edit it.

    It returns the path of the copy, and never overwrites.
    """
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
        message = tr("no file {name!r} ships with airsim; {advice}")
        raise InputError(message.format(name=name, advice=suggestion(name, known)))
    source, target = shipped[name], files.expand_home(out)
    if target.suffix.lower() not in sources.SUFFIXES:
        target /= source.name
    files.guard(target, lambda _: False)
    # The first line of each shipped scenario sends an editor to the schema beside it.
    if sources.kind_of(source) == "scenario" and not (target.parent / SCHEMA_FILE).exists():
        text = json.dumps(json_schema("scenario"), indent=1)
        files.write_text(target.parent / SCHEMA_FILE, text + "\n")
    return files.write_text(target, source.read_text("utf-8"))


@command()
def schema(
    kind: Annotated[str, Option("scenario, fight, dice, study, campaign or roster.")] = "scenario",
    *,
    lang: options.Lang = None,
) -> dict[str, Any]:
    """Print the JSON Schema with which an editor checks files."""
    return json_schema(spelling.one_of("kind", kind, SPECS))


def aircraft_report(known: Mapping[str, Card], changed: Mapping[str, set[str]]) -> Report:
    report = Report(tr("Aircraft"))
    for title, keys, word_columns in (
        (tr("Published with the pool rules"), ("size", *cards.COMBAT_COLUMNS), 1),
        (tr("airsim's defaults: playable, not history"), OWN_COLUMNS, 2),
        (tr("airsim's defaults for the d10 rules"), cards.D10_COLUMNS, 1),
    ):
        rows = []
        for name, card in known.items():
            values, own = card_values(card), changed.get(name, set())
            label = words.aircraft(card) + ("" if name in cards.built_in() else "*")
            rows.append([label, *(cell(values[key]) + ("*" if key in own else "") for key in keys)])
        headings = [tr("aircraft"), *(labels.key(key, "heading") for key in keys)]
        report.add(Table(title, headings, rows, word_columns))
    report.note(tr("A value after a slash holds once the flight has lost an aircraft."))
    if changed:
        report.note(tr("* marks what comes from your file."))
    return report


def shipped_report(entries: Iterable[Mapping[str, str]]) -> Report:
    rows = [[entry["name"], entry["command"], entry["description"]] for entry in entries]
    table = Table("", [tr("name"), tr("command"), tr("what it shows")], rows, words=3)
    hint = Text(tr("Copy one to edit with: airsim new NAME"))
    return Report(tr("Files that ship with airsim"), [table, hint])
