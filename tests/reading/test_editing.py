"""An edit changes what it is meant to, and no other character of a hand-written file."""

import json
import random
from pathlib import Path

import pytest
from atdesk import Desk, keys_of
from sandbox import ROOT, errors_of, write

import airsim
from airsim.scenario.editing import Document, normalized, with_value

TYPED = """\
# Our Tuesday game.
Turns: 8   # or ten?
map: {columns: 12, rows: 9, places: {Bridge: 0505}}
x-usual: &usual {aircraft: I-16, airfield: east}
airfields:
  east:  {side: soviet, hex: 1105}   # grass
  # The Germans.
  west:
    side: german
    hex: &home B5
    points:
sites:
  depot: {side: german, kind: target, hex: *home}
flights:
  pair: {<<: *usual, count: 2, order: {type: patrol, hex: Bridge}}
  # The bombers.
  ju:
    aircraft: Ju-88
    airfield: west
    orders:
    - {type: strike, site: east}  # first
    - type: recon
      hex: east
      via: [C3,   # north of the wood
            E3]
"""


def edited(text, path, value=None, file="plan.yaml"):
    document = Document(text, Path(file))
    return document.holding(with_value(document.values, keys_of(path), value)).text


@pytest.mark.parametrize(
    ("path", "value", "old", "new"),
    [
        ("turns", "10", "Turns: 8 ", "Turns: 10 "),
        ("airfields.east.hex", "0904", "hex: 1105}", 'hex: "0904"}'),
        ("airfields.east.points", 3, "hex: 1105}", "hex: 1105, points: 3}"),
        ("airfields.west.points", 3, "    points:\n", "    points: 3\n"),
        ("airfields.east", None, "east:  {side: soviet, hex: 1105}   # grass\n  ", ""),
        ("flights.pair.orders.0.radius", 3, "hex: Bridge}}", "hex: Bridge, radius: 3}}"),
        ("flights.pair.aircraft", "LaGG-3", "hex: Bridge}}", "hex: Bridge}, aircraft: LaGG-3}"),
        ("flights.ju.orders.0", None, "- {type: strike, site: east}  # first\n    ", ""),
        ("flights.ju.orders.1.via.2", "G3", "E3]", "E3, G3]"),
        ("flights.ju.orders.1.via.0", None, "[C3,   # north", "[   # north"),
        ("flights.ju.orders.2", {"type": "rebase"}, "E3]\n", "E3]\n    - {type: rebase}\n"),
        ("weather.0", {"kind": "fog"}, "E3]\n", "E3]\nweather:\n  - {kind: fog}\n"),
    ],
)
def test_only_the_changed_value_is_rewritten(path, value, old, new):
    assert TYPED.count(old) == 1
    assert edited(TYPED, path, value) == TYPED.replace(old, new)


def test_a_change_under_an_anchor_does_not_reach_its_alias():
    assert edited(TYPED, "airfields.west.hex", "B6") == TYPED.replace("B5", "B6").replace(
        "*home", "B5"
    )


def test_a_change_that_would_break_an_alias_is_refused():
    assert "other lines of the file depend" in errors_of(edited, TYPED, "airfields.west")[0].message


def test_a_new_name_reaches_all_that_names_the_entry():
    desk = Desk(TYPED)
    text = desk.edit("airfields.east", name="Восток")["text"]
    assert "  Восток:  {side: soviet, hex: 1105}   # grass\n" in text
    before, after = (
        airsim.run(write(f"{n}.yaml", one), seed=1) for n, one in enumerate([TYPED, text])
    )
    assert list(before.metrics.values())[:13] == list(after.metrics.values())[:13]


def test_json_stays_json():
    text = json.dumps(airsim.load("recon").to_dict(), indent=1)
    assert (
        json.loads(edited(text, "map.places.Ridge", "H6", "plan.json"))["map"]["places"]["Ridge"]
        == "H6"
    )


def test_changes_to_a_sheets_rows_are_kept_beside_its_link():
    write(
        "day.csv", "id,aircraft,airfield,pilots,order,hex\na,I-16,east,ace,recon,C3\nb,I-16,east\n"
    )
    head = "map: {columns: 9, rows: 9}\nairfields: {east: {side: red, hex: A1}}\n"
    linked = head + "flights: day.csv  # by the club\n"
    text = edited(edited(edited(linked, "flights.a.pilots"), "flights.b"), "flights.a.strength", 1)
    assert "from: day.csv" in text
    assert "# by the club" in text
    flights = airsim.load(write("plan.yaml", text)).to_dict()["flights"]
    order = {"type": "recon", "hex": "C3"}
    assert flights == {
        "a": {"aircraft": "I-16", "airfield": "east", "orders": [order], "strength": 1}
    }
    document, original = Document(text, Path("plan.yaml")), Document(linked, Path("plan.yaml"))
    assert (
        Document(document.holding(original.values).text, Path("plan.yaml")).values
        == original.values
    )


def places_in(value, keys=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value)
    for key, one in inner:
        yield [*keys, key]
        if isinstance(one, dict | list):
            yield from places_in(one, (*keys, key))


@pytest.mark.parametrize("name", ["kuban-theatre", "hex-331", "raid", "turn-five", "kuban day"])
def test_any_run_of_edits_reads_back_and_keeps_each_comment_line(name):
    path = ROOT / (f"scenarios/{name}.yaml" if " " not in name else "tests/cases/kuban/kuban.yaml")
    document, dice = Document(path.read_text("utf-8"), path), random.Random(name)
    comments = [line.strip() for line in document.text.splitlines() if line.startswith("#")]
    odd = ["0806", "why? a: b #c", "«ёлка»", 3, ["A1", "B2"], {"hex": "no", "via": ["- x"]}, None]
    for _ in range(40):
        keys = dice.choice([one for one in places_in(document.values) if len(one) > 2])
        wanted = with_value(document.values, keys, dice.choice(odd))
        document = document.holding(wanted)
        assert without_empties(Document(document.text, path).values) == without_empties(
            normalized(wanted)
        )
    assert [line for line in comments if line not in document.text] == []


def without_empties(value):
    if not isinstance(value, dict):
        return value
    inner = {key: without_empties(one) for key, one in value.items()}
    return {key: one for key, one in inner.items() if one not in (None, [], {})}
