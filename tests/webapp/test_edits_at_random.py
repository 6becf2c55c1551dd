"""Any edit in the app leaves all else as it was, in bytes and in meaning."""

import copy
import os
import random
import re
from pathlib import Path
from typing import NamedTuple

import pytest
from atdesk import Desk
from handwritten import ENCODINGS, SHEET, handwritten, meaning

import airsim
from airsim.orders import ORDERS
from airsim.reading import fields

FILES = max(12, int(os.environ.get("AIRSIM_EXAMPLES", "0")) // 10)
EDITS = 8
PIECES = ("airfields", "sites", "flights", "objectives")


class Wave(airsim.Order):
    """An order of a user's own, whose keys no list in airsim can hold."""

    keyword = "wave"
    to: fields.OwnFlight
    over: fields.AnyHex


class Edit(NamedTuple):
    """What was done, the tags of the things whose lines may change, and what all means now."""

    kind: str
    tags: set
    meaning: dict
    respelled: tuple = ()  # if nothing changes but one word for another


def tag_of(name):
    return name.split()[0]  # The flights of a count have a number after it.


def copies(meant, tag):
    return [one for name, one in meant.items() if tag_of(name) == tag]


def owners_of_lines_with(word, text):
    return {tag for line in text.splitlines() if word in line for tag in re.findall("<(.*)>", line)}


def some_entry(dice, values, sections=PIECES):
    return dice.choice(
        [(key, id, one) for key in sections for id, one in values.get(key, {}).items()]
    )


def set_points(desk, dice, meant):
    section, id, entry = some_entry(
        dice, desk.shown["values"], ["airfields", "sites", "objectives"]
    )
    meant[entry["name"]]["points"] = points = dice.randrange(10, 99)
    desk.edit([section, id, "points"], typed=str(points))
    return Edit("set", {entry["name"]}, meant)


def change_an_order(desk, dice, meant):
    _, id, flight = some_entry(dice, desk.shown["values"], ["flights"])
    number, points = dice.randrange(len(flight.get("orders", [])) + 1), dice.randrange(10, 99)
    keys, is_new = ["flights", id, "orders", number], number == len(flight.get("orders", []))
    order = {"type": "recon", "hex": (5, 6), "points": points}
    desk.edit(keys, order) if is_new else desk.edit([*keys, "points"], points)
    for one in copies(meant, flight["name"]):
        one["orders"] += [[order]] * is_new
        one["orders"][number][0]["points"] = points
    return Edit("set", {flight["name"]}, meant)


def remove_an_order(desk, dice, meant):
    """The first of a chain gives way to the next, as the page has it."""
    _, id, flight = some_entry(dice, desk.shown["values"], ["flights"])
    if flight.get("orders"):
        number = dice.randrange(len(flight["orders"]))
        desk.edit(["flights", id, "orders", number], flight["orders"][number].get("then"))
        for one in copies(meant, flight["name"]):
            one["orders"][number] = one["orders"][number][1:]
            one["orders"] = list(filter(None, one["orders"]))
    return Edit("remove", {flight["name"]}, meant)


def rename(desk, dice, meant):
    values, new = desk.shown["values"], f"имя{dice.randrange(10**6)}я"
    named = [[key, id] for key in (*PIECES, "aircraft") for id in values.get(key, {})]
    named += [["map", "places", id] for id in values["map"].get("places", {})]
    keys = dice.choice(named + [["sides", one["side"]] for one in values["airfields"].values()])
    tags = owners_of_lines_with(keys[-1], desk.shown["text"])
    desk.edit(keys, name=new)
    return Edit("set", tags, meant, (keys[-1], new))


def change_the_grid(desk, dice, meant):
    """Sometimes by way of a size that is a mistake."""
    slips = dice.random() < 0.4
    if slips:
        desk.edit("map.columns", typed=dice.choice(["1o", "3"]))
    if "numbering" in desk.shown["values"]["map"]:
        desk.edit("map.numbering.0.first", dice.choice([1, 102, 1001]))
    else:
        formats = ["{row:02}{column:02}", "{row:letters}{column}", "{column:02}.{row:02}"]
        desk.edit("map.labels.0.format", dice.choice(formats))
    desk.edit("map.columns", dice.randrange(12, 16))
    return Edit("set", {"map", *map(tag_of, meant)}, meant)


def remove_a_thing(desk, dice, meant):
    values = desk.shown["values"]
    spare = [["map", "places", id] for id in values["map"].get("places", {})]
    spare += [[key, id] for key in ("sites", "flights") for id in list(values.get(key, {}))[:-2]]
    spare += [["sites", id] for id in values.get("sites", {})]
    spare += [["airfields", id] for id, one in values["airfields"].items() if one["name"] == "A2"]
    keys = dice.choice(spare or [["description"]])
    tags = owners_of_lines_with(keys[-1], desk.shown["text"])
    after = without(meant, {values[keys[0]][keys[1]]["name"]} if len(keys) == 2 else set())
    desk.edit(keys)
    changed = {tag_of(name) for name in meant if meant[name] != after.get(name)}
    return Edit("remove", tags | changed, after)


def without(meant, gone):
    """The rule, written out again: what cannot do without a thing that has gone goes too."""
    gone = gone | {
        tag_of(n)
        for n, one in meant.items()
        if n[0] in "FTO" and gone & {one.get("home"), one.get("site")}
    }
    left = {name: copy.deepcopy(one) for name, one in meant.items() if tag_of(name) not in gone}

    def mended(order):
        for key in order.keys() & {"flight", "site", "to", "after"}:
            order[key] = [name for name in order[key] if tag_of(name) not in gone]
        order = {key: value for key, value in order.items() if (key, value) != ("after", [])}
        return None if [] in order.values() else order

    for name, one in list(left.items()):
        if name[0] in "FT":
            sorties = [list(filter(None, map(mended, legs))) for legs in one["orders"]]
            one["orders"] = list(filter(None, sorties))
        elif name == "M1" and not mended(one):
            del left[name]
    return left


def type_a_comment(desk, dice, meant):
    text = desk.shown["text"].replace("\n", "\n# •\u00a0ещё\t\n", 1)
    desk.do("keep_typing", text=text)
    assert desk.reload()["text"] == text
    return Edit("set", set(), meant)


def is_within(some, others):
    rest = iter(others)
    return all(one in rest for one in some)


@pytest.mark.parametrize("seed", range(FILES))
def test_an_edit_changes_nothing_else(seed, monkeypatch):
    monkeypatch.setitem(ORDERS, "wave", Wave)
    dice, linked = random.Random(seed), seed % 2
    encoding, bom = ENCODINGS[seed % 3]
    Path("day.csv").write_text(SHEET, "utf-8")
    original = bom + handwritten(dice, linked=linked, numbered=seed % 4 > 1).encode(encoding)
    desk, data = Desk(original), original
    meant = meaning(desk.path)
    edits = [set_points, change_an_order, remove_an_order, change_the_grid, type_a_comment]
    for make in dice.choices([*edits, rename, rename, remove_a_thing, change_an_order], k=EDITS):
        edit, old = make(desk, dice, meant), data.removeprefix(bom).decode(encoding)
        assert desk.mistakes == []
        assert desk.shown["text"] == desk.reload()["text"]
        data, meant = desk.saved(), edit.meaning
        assert meaning(desk.path) == meant

        assert data.startswith(bom)
        new = data.removeprefix(bom).decode(encoding)
        assert len(set(re.findall("\r?\n", new))) == 1
        own = [one for one in old.splitlines() if re.search("<.*>|^ *(#|$)|^Name", one)]
        others = [one for one in own if not edit.tags & {*re.findall("<(.*)>", one)}]
        assert is_within(others, new.splitlines())
        if edit.kind == "set":
            assert is_within(re.findall("#[^\r\n]*", old), re.findall("#[^\r\n]*", new))
        if edit.respelled and not linked:
            assert new == old.replace(*edit.respelled)
    while desk.shown["canUndo"]:
        desk.do("history", move="undo")
    assert desk.saved() == original
    assert Path("day.csv").read_text("utf-8") == SHEET
