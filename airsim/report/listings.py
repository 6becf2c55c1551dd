"""Tables of aircraft cards and of shipped files."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from airsim import cards
from airsim.cards import Card
from airsim.language import tr
from airsim.report import labels, words
from airsim.report.blocks import Report, Table, Text, short

_OWN_COLUMNS = ("role", "cruise", "endurance", "fortitude", "bombs", "points")
_KEYS = ("size", *cards.COMBAT_COLUMNS, *_OWN_COLUMNS, *cards.D10_COLUMNS)


def card_values(card: Card) -> dict[str, Any]:
    """A card in the keys of a file, with the d10 values beside the others."""
    values: dict[str, Any] = {}
    for key in _KEYS:
        value = getattr(card, key)
        if isinstance(value, tuple):
            value = list(value[:0:-1])
        values[key] = float(value) if isinstance(value, Fraction) else value
    return values


def card_entry(card: Card, changed: Iterable[str]) -> dict[str, Any]:
    """A card for JSON, with the origin of each value: published, default or file."""
    published = {"size", *cards.COMBAT_COLUMNS} if card.name in cards.built_in() else set()
    origins = {key: "published" if key in published else "default" for key in _KEYS}
    origins |= {key: "file" for key in changed if key in origins}
    return {"russian": card.russian, **card_values(card), "origin": origins}


def cell(value: object) -> str:
    if isinstance(value, list):
        return "/".join(map(str, value if len(set(value)) > 1 else value[:1]))
    return labels.keyword("role", value) if isinstance(value, str) else short(float(str(value)))


def card_lines(card: Card, columns: Iterable[str]) -> list[tuple[str, str]]:
    """The values that matter under one rule set, each with its heading."""
    values = card_values(card)
    return [
        (labels.key(key, "heading"), cell(values[key])) for key in ("cruise", "endurance", *columns)
    ]


def aircraft_report(hangar: Mapping[str, Card], changed: Mapping[str, set[str]]) -> Report:
    def table(title: str, keys: tuple[str, ...], word_columns: int = 1) -> Table:
        rows = []
        for name, card in hangar.items():
            values, own = card_values(card), changed.get(name, set())
            label = words.aircraft(card) + ("" if name in cards.built_in() else "*")
            rows.append([label, *(cell(values[key]) + ("*" if key in own else "") for key in keys)])
        return Table(
            title,
            [tr("aircraft"), *(labels.key(key, "heading") for key in keys)],
            rows,
            word_columns,
        )

    report = Report(
        tr("Aircraft"),
        [
            table(tr("Published with the pool rules"), ("size", *cards.COMBAT_COLUMNS)),
            table(tr("airsim's defaults: playable, not history"), _OWN_COLUMNS, 2),
            table(tr("airsim's defaults for the d10 rules"), cards.D10_COLUMNS),
            Text(tr("A value after a slash holds once the flight has lost an aircraft."), "note"),
        ],
    )
    if changed:
        report.blocks.append(Text(tr("* marks what comes from your file."), "note"))
    return report


def shipped_report(entries: Iterable[Mapping[str, str]]) -> Report:
    rows = [[entry["name"], entry["command"], entry["description"]] for entry in entries]
    table = Table("", [tr("name"), tr("command"), tr("what it shows")], rows, words=3)
    return Report(
        tr("Files that ship with airsim"),
        [table, Text(tr("Copy one to edit with: airsim new NAME"))],
    )
