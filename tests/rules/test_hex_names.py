"""Printed boards, and the rule that a hex reads back from whatever is written for it."""

import json
from pathlib import Path

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from PIL import Image

import airsim
from airsim.reading.ranges import range_values
from airsim.reading.settings import parse_value
from airsim.reading.yamlfile import one_line
from airsim.rules.board import LAYOUTS
from airsim.scenario.overrides import natural

DOTTED = {"format": "{column:02}.{row:02}", "first_column": 0, "first_row": 0}


def document(hex=(1, 1), order="recon", **the_map):
    flight = {"aircraft": "I-16", "airfield": "base", "order": {"type": order, "hex": hex}}
    return {
        "map": {"columns": 14, "rows": 12, **the_map},
        "airfields": {"base": {"side": "red", "hex": [1, 1]}},
        "flights": {"scout": flight},
    }


def goal(scenario):
    return scenario.board.positions[scenario.flights["scout"].missions[0].order.hex]


def codes(scenario):
    return [notice.code for notice in scenario.notices]


def refusal(source):
    with pytest.raises(airsim.InputError) as raised:
        airsim.load(source)
    (error,) = raised.value.errors
    return error.message


def printed(scenario, *positions):
    return [scenario.names.number(scenario.board.at(*position)) for position in positions]


@pytest.mark.parametrize(
    ("labels", "position", "label"),
    [
        (DOTTED, (13, 8), "12.07"),
        ({"first_column": 0}, (10, 2), "0902"),
        ({"first_column": 17, "first_row": 58}, (2, 3), "1860"),
        ("{row:02}{column:02}", (8, 6), "0608"),
        ("{row:letters}{column}", (8, 6), "F8"),
        ("{column:letters}{row}", (28, 5), "AB5"),
        ("{column:doubled}{row}", (28, 5), "BB5"),
        ({"format": "{column:doubled}{row}", "first_column": "bb"}, (2, 5), "CC5"),
        ({"format": "{column:letters}-{row}", "alphabet": "АБВГДЕЖЗИК"}, (4, 5), "Г-5"),
        ({"from": [1, 12], "to": [30, 1]}, (3, 11), "0302"),
        ({"from": [30, 1], "to": [1, 12]}, (29, 4), "0204"),
        ({"diagonal": "rising"}, (5, 1), "0503"),
        ({"diagonal": "rising"}, (2, 1), "0202"),
        ({"diagonal": "falling", "first_row": 20}, (5, 3), "0520"),
        ({"stagger": -1}, (2, 1), "0200"),
        ("{ Column : 03d }{row:03}", (8, 6), "008006"),
        ("3{column:letters}{row}", (1, 5), "3A5"),
    ],
)
def test_conventions(labels, position, label):
    scenario = airsim.load(document(label, columns=30, labels=labels))
    assert (goal(scenario), printed(scenario, position), codes(scenario)) == (position, [label], [])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("diagonal", ["rising", "falling"])
@pytest.mark.parametrize("corners", [{}, {"from": [6, 6], "to": [1, 1]}])
def test_a_diagonal_runs_straight_through_neighbours(layout, diagonal, corners):
    labels = {"diagonal": diagonal, "first_column": 10, "first_row": 10, **corners}
    scenario = airsim.load(document(columns=6, rows=6, layout=layout, labels=labels))
    board, names, slopes = scenario.board, scenario.names, set()
    line = slice(2, 4) if board.flat else slice(0, 2)
    for one, other in board.graph.edges:
        if names.number(one)[line] == names.number(other)[line]:
            (x, y), (next_x, next_y) = board.centre(one), board.centre(other)
            slopes.add(round((next_y - y) / (next_x - x), 3))
    (slope,) = slopes
    assert (slope < 0) == (diagonal == "rising")


@pytest.mark.parametrize(
    ("blocks", "names"),
    [
        (
            {
                "labels": [
                    {"to": "E4", "format": "1{column:letters}{row}"},
                    {"from": "E1", "format": "2{column:letters}{row}"},
                ]
            },
            ["1E1", "2A1"],
        ),
        ({"numbering": [{"to": "E4", "first": 101}, {"from": "E1", "first": 201}]}, ["105", "201"]),
    ],
)
def test_where_boards_join_both_names_work_and_the_first_is_shown(blocks, names):
    scenarios = [airsim.load(document(name, **blocks)) for name in names]
    assert [goal(scenario) for scenario in scenarios] == [(5, 1), (5, 1)]
    assert printed(scenarios[1], (5, 1)) == names[:1]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("{column}{row}", "two hexes, [1, 11] and [11, 1], would both be 111"),
        ([{"to": "B2"}, {"from": "C1"}], "would both be 0101"),
        ("{column.__class__}{row}", "is not a format"),
        ("{column:099999999}{row}", "is not a format"),
        ("{0}", "is not a format"),
        ("[{column},{row}]", "cannot hold"),
        ({"format": {"column": None}}, "text in quotes"),
        ({"format": "{column:letters}{row}", "first_column": 0}, "raise first_column"),
        ({"diagonal": "falling"}, "raise first_row"),
    ],
)
def test_bad_labels_get_one_message(labels, cause):
    assert cause in refusal(document("12.07", labels=labels))


@pytest.mark.parametrize("typed", ["01.07", "1.07", "1,07", 1.07, "[2, 8]"])
def test_a_label_as_people_and_spreadsheets_type_it(typed):
    assert goal(airsim.load(document(typed, labels=DOTTED))) == (2, 8)


def test_a_name_that_the_board_lacks_never_passes_for_another_hex_in_silence():
    assert "(0000 to 1311)" in refusal(document("1412", labels={"first_column": 0, "first_row": 0}))
    assert "dropped the zero of 12.10" in refusal(document(12.1, labels=DOTTED))
    assert "made a date" in refusal(document("12.июл", labels=DOTTED))
    (notice,) = airsim.load(document("1207", labels=DOTTED)).notices
    assert (notice.code, notice.path) == ("hex_not_printed", "flights.scout.order.hex")
    assert "11.06" in notice.message


def test_padded_numbers_keep_their_zeros():
    blocks = [{"from": [c, 1], "to": [c, 12], "first": f"{c - 1:02}01"} for c in range(1, 15)]
    for typed in ("0902", "902"):
        scenario = airsim.load(airsim.load(document(typed, numbering=blocks)).to_dict())
        assert (goal(scenario), printed(scenario, (10, 2))) == ((10, 2), ["0902"])
    assert codes(airsim.load(document("1402", numbering=blocks))) == ["hex_not_printed"]


@pytest.mark.parametrize(
    ("cell", "the_map", "warned"),
    [
        ("504", {"numbering": {"first": 501}}, True),
        ("0504", {"numbering": {"first": 501}}, False),
        ("550", {"numbering": {"first": 501}}, False),
        ("504", {"places": {"504": "E4"}}, False),
        ("504", {"places": {"504": "A2"}}, True),
        ("3.1", {"labels": "{column}.{row}"}, True),
        ("3.2", {"labels": "{column}.{row}"}, False),
    ],
)
def test_a_cell_that_may_have_lost_a_zero(cell, the_map, warned):
    Path("day.csv").write_text(f"id;aircraft;airfield;order;hex\nscout;I-16;base;recon;{cell}\n")
    scenario = airsim.load(document(**the_map) | {"flights": "day.csv"})
    found = [(one.code, Path(one.file).name, one.line) for one in scenario.notices]
    assert found == [("hex_lost_zero", "day.csv", 2)] * warned
    assert codes(airsim.load(document(cell, **the_map))) == []


def test_doubled_letters_say_which_column_they_took():
    (notice,) = airsim.load(document({"random": ["A1", "BB5"]}, columns=60)).notices
    assert (notice.code, "column 54" in notice.message) == ("hex_doubled_letters", True)
    assert codes(airsim.load(document("AA5", columns=60))) == []
    assert "map.labels" in refusal(document("BB5", columns=30))


def test_an_id_stands_for_its_hex_unless_it_spells_another():
    sites = {
        "guns": {"side": "blue", "kind": "flak", "hex": "depot"},
        "depot": {"side": "blue", "kind": "target", "hex": "H6"},
        "b2": {"side": "blue", "kind": "target", "hex": "base"},
    }
    scenario = airsim.load(document("guns") | {"sites": sites})
    assert goal(scenario) == (8, 6)
    assert scenario.to_dict()["flights"]["scout"]["orders"][0]["hex"] == "0806"
    assert goal(airsim.load(scenario, overrides={"sites.depot.hex": "C3"})) == (3, 3)
    spelled = airsim.load(document("b2") | {"sites": sites})
    assert (goal(spelled), codes(spelled)) == ((2, 2), ["hex_or_id"])
    assert "is not a hex" in refusal(document() | {"sites": {"depot": sites["guns"]}})


def test_a_label_survives_settings_metrics_and_saved_games(cli):
    Path("s.json").write_text(json.dumps(document(order="patrol", labels=DOTTED)))
    setting = ("--set", "flights.scout.order.hex=03.10", "--seed", 1, "--no-plots")
    saving = ("--stop-after", 2, "--out", "half", "--save-state", "state.yaml")
    assert "of 03.10" in cli("run", "s.json", *setting, *saving).out
    for stored in ("state.yaml", "half/summary.json"):
        result = cli("run", stored, "--seed", 1, "--no-plots", "--json").json
        assert "zone.red.03.10.covered" in result["metrics"]
    moved = airsim.load("s.json", overrides={"map.labels.first_row": 5})
    assert printed(moved, (1, 1)) == ["00.05"]


@pytest.mark.parametrize(
    ("the_map", "values", "cells"),
    [
        ({}, "0907..0909", ["0907", "0908", "0909"]),
        ({"labels": DOTTED}, "10.09..10.10,11.10", ["10.09", "10.10", "11.10"]),
    ],
)
def test_a_sweep_keeps_the_zeros_of_hexes(cli, the_map, values, cells):
    Path("s.json").write_text(json.dumps(document(**the_map)))
    path = "flights.scout.order.hex"
    options = ("--runs", 2, "--jobs", 1, "--no-plots", "--json")
    result = cli("sweep", "s.json", "--vary", f"{path}={values}", *options).json
    assert [cell["values"][path] for cell in result["cells"]] == cells


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("-1..1", [-1, 0, 1]),
        ("1...3", [1, 2, 3]),
        ("0..10 step 4", [0, 4, 8]),
        ("0..4:2", [0, 2, 4]),
        ("0..4..2", [0, 2, 4]),
        ("0.1..0.3", ["0.1", "0.2", "0.3"]),
        ("0..1 step 0.5", ["0.0", "0.5", "1.0"]),
        ("01.09..01.10", ["01.09", "01.10"]),
        ("0999..1000", ["0999", "1000"]),
        ("3A9..3A10", ["3A9", "3A10"]),
        ("H-9..H-10", ["H-9", "H-10"]),
        ("12-09..12-10", ["12-09", "12-10"]),
        ("H5..J8", None),
        ("12.07", None),
    ],
)
def test_ranges(text, values):
    assert range_values(text, 10) == values


@pytest.mark.parametrize("text", ["3..1", "1..3 step 0", "1..11", "0..1 step 0.000000001"])
def test_bad_ranges(text):
    with pytest.raises(ValueError, match="goes upward"):
        range_values(text, 10)


@pytest.mark.parametrize("name", ["board.jpg", "board.png"])
def test_check_refuses_a_cut_picture_by_name(cli, name):
    Image.effect_noise((200, 200), 50).save(name)
    Path("s.json").write_text(json.dumps(document(picture=name)))
    stored = airsim.load("s.json").to_dict()
    Path(name).write_bytes(Path(name).read_bytes()[:-2000])
    result = cli("check", "s.json")
    assert result.status != 0
    assert f"cannot read '{name}'" in result.out + result.err
    assert airsim.load({"version": "0.1.0", "scenario": stored}).picture is None


@st.composite
def maps(draw):
    columns, rows = draw(st.sampled_from([(1, 1), (5, 4), (12, 11), (103, 1), (1, 102)]))
    position = st.tuples(st.integers(1, columns), st.integers(1, rows))
    corners = {"from": position, "to": position}
    style = st.sampled_from(["", ":02", ":03", ":letters", ":doubled"])
    axes = st.sampled_from([("column", "row"), ("row", "column")])
    form = st.builds(
        lambda prefix, axes, one, between, other: (
            f"{prefix}{{{axes[0]}{one}}}{between}{{{axes[1]}{other}}}"
        ),
        st.sampled_from(["", "", "3", "Б", "N-", "#"]),
        axes,
        style,
        st.sampled_from(["", ".", "/", "-", " ", ",", ":", "E"]),
        style,
    )
    start = st.sampled_from([1, 0, 58, 99])
    more = {"first_column": start, "first_row": start, "diagonal": st.just("rising")}
    labels = st.fixed_dictionaries({"format": form}, optional=corners | more)
    first = st.sampled_from([0, 1, 101, 1001, "0001", "0101", "007"])
    numbering = st.fixed_dictionaries({"first": first}, optional=corners)
    name = st.sampled_from(["0101", "0201", "101", "A1", "1/1", "101/1", "1.10", "no", "Мост"])
    return {
        "columns": columns,
        "rows": rows,
        "layout": draw(st.sampled_from(LAYOUTS)),
        "labels": draw(st.lists(labels, max_size=2)),
        "numbering": draw(st.lists(numbering, max_size=2)),
        "places": draw(st.dictionaries(name, position, max_size=3)),
    }


@given(maps())
def test_whatever_is_printed_or_written_for_a_hex_reads_back(the_map):
    try:
        scenario = airsim.load(document(**the_map))
    except airsim.InputError:
        reject()
    names, restored = scenario.names, airsim.load(scenario.to_dict()).names
    hexes = list(scenario.board.positions)
    for write in (names.number, names.label, names.written):
        assert [restored.parse(write(hex)) for hex in hexes] == hexes
    typed = parse_value(one_line([names.written(hex) for hex in hexes[-12:]]), "a test")
    assert [names.parse(one) for one in natural(typed, "order.hex")] == hexes[-12:]
