"""Tables of aircraft cards and of shipped files."""

from collections.abc import Iterable, Mapping

from airsim.base.language import tr
from airsim.present import labels, words
from airsim.present.blocks import Report, Table, Text
from airsim.present.listings import OWN_COLUMNS, card_values, cell
from airsim.rules import cards
from airsim.rules.cards import Card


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
            table(tr("airsim's defaults: playable, not history"), OWN_COLUMNS, 2),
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
