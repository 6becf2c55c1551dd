"""What the app's requests do to pieces, names, sheets and mistakes."""

from pathlib import Path

import pytest
from atdesk import Desk
from sandbox import ROOT, errors_of, write

import airsim
from airsim.base import language

NUMBERED = """\
map: {columns: 9, rows: 9, numbering: {first: 101}}
airfields: {east: {side: soviet, hex: 120}, west: {side: german, hex: 181}}
"""
PLAN = """\
map: {columns: 9, rows: 9, places: {Мост: E5}}
aircraft: {Own: {base: I-16, russian: Свой}}
airfields: {east: {side: soviet, hex: H5}, west: {side: german, hex: B5}}
sites: {gun: {side: german, kind: flak, hex: C3, range: 3, route: [C4], speed: 2}}
objectives: {look: {side: soviet, type: recon, hex: gun, turns: 2, points: 1}}
flights:
  ju: {aircraft: Ju-88, airfield: west, count: 2, order: {type: strike, site: east}}
  bf: {aircraft: Bf-109F2, airfield: west, order: {type: patrol, hex: Мост}}
  own: {aircraft: Свой, airfield: east, order: {type: intercept, flight: ju-1}}
  cap: {aircraft: I-16, airfield: east, order: {type: intercept, flight: bf}}
"""
LINKED = """\
map: {columns: 9, rows: 9}
airfields: {east: {side: red, hex: A1}}
flights: day.csv  # club
"""
ROWS = (
    "id,aircraft,airfield,order,hex,radius\na,I-16,east,patrol,C3,2\na,,,recon,D4,\nb,I-16,east\n"
)


def example(name):
    return Desk((ROOT / f"scenarios/{name}.yaml").read_bytes())


def orders(desk, id):
    return desk.shown["values"]["flights"][id].get("orders")


def test_pieces_stay_on_their_hexes_when_running_numbers_move():
    desk = Desk(NUMBERED)
    assert desk.hexes == {"east": (2, 3), "west": (9, 9)}
    desk.edit("map.columns", 12)
    assert desk.hexes == {"east": (2, 3), "west": (9, 9)}
    assert desk.shown["values"]["airfields"]["east"]["hex"] == "126"
    desk.edit("map.rows", 5)
    assert [one["keys"] for one in desk.mistakes] == [["airfields", "west", "hex"]]
    desk.edit("map.rows", 9)
    assert desk.hexes == {"east": (2, 3), "west": (9, 9)}


@pytest.mark.parametrize("typo", ["first: 1o1", "frist: 101"])
def test_a_typo_in_the_first_number_is_the_only_mistake(typo):
    desk = Desk(NUMBERED.replace("first: 101", typo))
    assert [one["keys"][:2] for one in desk.mistakes] == [["map", "numbering"]]
    desk = Desk(NUMBERED, "other.yaml")
    desk.edit("map.numbering.0.first", typed="1o1")
    assert (len(desk.mistakes), desk.hexes["east"]) == (1, (2, 3))


def test_labels_wait_for_a_size_that_was_never_sound():
    desk = Desk(PLAN.replace("columns: 9", "columns: nine"))
    assert "size" in errors_of(desk.edit, "map.labels.0.format", "{row:letters}{column}")[0].message
    assert desk.edit("map.columns", 9)["text"] == PLAN


def test_new_labels_bring_no_warning():
    desk = example("crossing")
    hexes, problems = desk.hexes, desk.shown["problems"]
    desk.edit("map.labels.0.format", "{column:letters}{row}")
    assert (desk.hexes, len(desk.shown["problems"])) == (hexes, len(problems))


def test_the_menu_of_labels_counts_as_the_board_does():
    desk = Desk("map: {columns: 9, rows: 9, labels: {first_column: 21, first_row: 11}}")
    assert [name for _, name in desk.shown["board"]["labels"]["choices"]] == [
        "2816", "AB16", "P28", "1628", "28.16",
    ]  # fmt: skip


def test_a_count_and_a_russian_name_carry_what_names_them():
    desk = Desk(PLAN)
    desk.edit("flights.ju.count")
    desk.edit("flights.bf.count", 3)
    desk.edit("aircraft.Own.russian", "Другой")
    assert [orders(desk, id)[0]["flight"] for id in ("own", "cap")] == ["ju", "bf-1"]
    assert (desk.shown["values"]["flights"]["own"]["aircraft"], desk.mistakes) == ("Own", [])


def test_a_removal_tells_what_went_with_it():
    desk = Desk(PLAN)
    assert desk.edit("sites.gun")["removed"] == []
    assert desk.shown["values"]["objectives"]["look"]["hex"] == "C3"
    assert desk.edit("aircraft.Own")["removed"] == [("flights", "own")]
    assert desk.edit("flights.bf")["removed"] == [("flights", "cap", "orders", 0)]
    assert desk.mistakes == []


def test_a_site_whose_new_name_spells_a_hex_moves_nothing():
    desk = Desk(PLAN)
    desk.edit("sites.gun", name="B2")
    assert desk.shown["plan"]["objectives"][0]["hex"] == (3, 3)


def test_renaming_a_side_keeps_the_other():
    desk = Desk("map: {columns: 9, rows: 9}\nairfields: {east: {side: soviet, hex: A1}}\n")
    desk.edit("sides.soviet", name="red")
    assert [side for side, *_ in desk.reload()["sides"]] == ["german", "red"]
    assert "taken" in errors_of(desk.edit, "sides.red", name="german")[0].message
    desk.edit("sides.german", name="blue")
    assert [side for side, *_ in desk.reload()["sides"]] == ["blue", "red"]


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("aircraft.Bf-109F2", {"value": {"base": "I-16"}, "new": True}),
        ("aircraft.bf 109f2", {"value": {"base": "I-16"}, "new": True}),
        ("aircraft.свой", {"value": {"base": "I-16"}, "new": True}),
        ("aircraft.Own", {"name": "И-16"}),
        ("map.places.Мост", {"value": "A1", "new": True}),
        ("map.places.C3", {"value": "A1", "new": True}),
        ("airfields.east", {"name": "ju"}),
        ("flights.bf", {"name": "ju-2"}),
        ("sides.soviet", {"name": "german"}),
    ],
)
def test_a_name_that_is_taken_is_refused(path, change):
    desk = Desk(PLAN)
    assert "is taken" in errors_of(desk.edit, path, **change)[0].message
    assert desk.reload()["text"] == PLAN


def test_another_kind_drops_the_keys_of_the_old_one():
    desk = Desk(PLAN)
    desk.edit("sites.gun.kind", "target")
    desk.edit("sites.gun.route.0")
    desk.edit("objectives.look.type", "landing")
    assert desk.shown["values"]["sites"]["gun"] == {"side": "german", "kind": "target", "hex": "C3"}
    assert (desk.shown["values"]["objectives"]["look"]["hex"], desk.mistakes) == ("gun", [])


def test_only_the_changed_value_stops_following_the_sheet():
    write("day.csv", ROWS)
    desk = Desk(LINKED)
    desk.edit("flights.a.orders.0.radius", 3)
    desk.edit("flights.a.orders.2", {"type": "recon", "hex": "A2"})
    desk.edit("flights.a", name="first")
    desk.edit("flights.b")
    write("day.csv", ROWS.replace("C3,2", "C4,1").replace("D4,", "D5,\na,,,recon,E5,"))
    desk.reload()
    assert [(one["hex"], one.get("radius")) for one in orders(desk, "first")] == [
        ("C4", 3), ("D5", None), ("E5", None), ("A2", None),
    ]  # fmt: skip
    marks = [one["keys"] for one in desk.shown["amendments"]]
    assert [keys[-1] for keys in marks] == ["orders.0.radius", "orders.added", "id", "b"]
    for keys in marks:
        desk.edit(keys, from_sheet=True)
    assert (desk.shown["text"], orders(desk, "a")[0]["radius"]) == (LINKED, 1)


def test_an_edit_of_a_sheets_row_and_its_reverse_leave_the_link_as_it_was():
    write("day.csv", ROWS)
    desk = Desk(LINKED)
    desk.edit("flights.a.orders.0.radius", 3)
    assert desk.edit("flights.a.orders.0.radius", 2)["text"] == LINKED


def test_a_change_to_an_order_that_the_sheet_has_lost_is_a_mistake():
    write("day.csv", ROWS)
    desk = Desk(LINKED)
    desk.edit("flights.a.orders.1.turns", 3)
    write("day.csv", ROWS.replace("a,,,recon,D4,\n", ""))
    desk.reload()
    assert ["no longer has the order" in one["message"] for one in desk.mistakes] == [True]


def test_each_mistake_has_its_line_or_its_row():
    write("day.csv", ROWS.replace("D4", "Z99") + ",I-16,east\n")
    desk = Desk(LINKED + "turn: 5\n")
    assert {(one["otherFile"], one["line"]) for one in desk.mistakes} == {
        ("day.csv", 3), ("day.csv", 5), (None, 4),
    }  # fmt: skip
    Path("day.csv").unlink()
    assert str(Path.cwd()) not in str(desk.reload()["problems"])


@pytest.mark.parametrize(
    ("path", "value", "english", "russian"),
    [
        (
            "weather.0",
            {"kind": "rain", "from": 5, "until": 2},
            "“Until turn” is before “From turn”",
            "«До хода» раньше",
        ),
        (
            "modifiers.0",
            {"when": {"pilots": "ace"}, "add": {"speed": 1}},
            "no flight has “Pilots”: aces",
            ": асы",
        ),
        ("map.blocked", ["E5"], "or edit “Blocked hexes”", "«Закрытые гексы»"),
        ("weather.0", {"kind": "rain", "from": "soon"}, "a whole number from 1 to", "'soon'"),
    ],
)
def test_a_message_calls_a_field_what_its_form_does(path, value, english, russian):
    desk = Desk(PLAN)
    assert english in str(desk.edit(path, value)["problems"])
    with language.speaking("ru"):
        assert russian in str(desk.reload()["problems"])


BY_OTHER_NAMES = """\
map: {columns: 9, rows: 9, places: {Мост: E5}}
aircraft: {Own: {base: I-16}}
limits: {orders: {Own: [patrol], bomber: [strike]}}
airfields: {east: {side: soviet, hex: H5, russian: Восток}, west: {side: german, hex: B5}}
sites: {depot: {side: СССР, kind: target, hex: мост}}
flights:
  ju: {aircraft: Ju-88, name: Wing, airfield: West, count: 2, order: {type: strike, site: восток}}
  bf: {aircraft: Bf-109F2, airfield: west, order: {type: escort, flight: Wing 2}}
"""


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("airfields.east", {"name": "e"}),
        ("airfields.east.russian", {"value": "Заря"}),
        ("airfields.west", {"name": "w"}),
        ("flights.ju", {"name": "j"}),
        ("flights.ju.name", {"value": "Gruppe"}),
        ("flights.bf", {"name": "Wing 2"}),
        ("map.places.Мост", {"name": "Брод"}),
        ("sides.soviet", {"name": "red"}),
        ("aircraft.Own", {"name": "Mine"}),
    ],
)
def test_what_is_called_by_another_of_its_names_is_followed_too(path, change):
    def meaning():
        plan = airsim.load(desk.path)
        sites, flights = [*desk.shown["values"]["airfields"]], [*plan.flights]
        flights.sort(key=lambda id: plan.flights[id].card.role)
        strike, escort = (plan.flights[id].missions[0].order for id in flights[::2])
        sides = plan.sites["depot"].side == plan.sites[sites[0]].side
        return sites.index(strike.site), flights.index(escort.flight[0]), sides, desk.hexes["depot"]

    desk = Desk(BY_OTHER_NAMES)
    before = meaning()
    assert desk.edit(path, **change)["removed"] == []
    desk.saved()
    assert meaning() == before


def test_a_side_cannot_take_another_name_of_its_enemy():
    assert "is taken" in errors_of(lambda: Desk(PLAN).edit("sides.german", name="СССР"))[0].message


@pytest.mark.parametrize("typed", ["0", "2x", "1000000"])
def test_a_faulty_count_takes_nobody_s_orders_away(typed):
    desk = Desk(PLAN)
    assert (
        "whole number" in errors_of(lambda: desk.edit("flights.ju.count", typed=typed))[0].message
    )
    assert desk.saved().decode() == PLAN
