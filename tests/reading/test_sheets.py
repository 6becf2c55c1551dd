"""CSV files and workbooks, as spreadsheets save them."""

import csv
import datetime
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font
from sandbox import errors_of, write

import airsim
from airsim.base import maxima
from airsim.scenario import sheets

HEADER = ["id", "aircraft", "airfield", "order", "hex"]
RED = ["red", "I-16", "east", "patrol", "E4"]
FLIGHTS = [HEADER, RED]
CARDS = [["Name", "Speed", "Maneuver", "Firepower"], ["Yak", 4, "5/4", 6]]
LINES = "id;aircraft;airfield;order;hex;notes\nred;I-16;east;patrol;E4;\n"


def scenario(flights, **more):
    airfields = {"east": {"side": "soviet", "hex": "J4"}}
    return {"map": {"columns": 10, "rows": 8}, "airfields": airfields, "flights": flights, **more}


def book(edit=None, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(workbook.worksheets[0])
    workbook.save("book.xlsx")
    return "book.xlsx"


def rewritten(name, old, new):
    """openpyxl stores no results of formulas, so they are put into its XML."""
    with zipfile.ZipFile(name) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    assert any(old in data for data in parts.values())
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, data in parts.items():
            archive.writestr(part, data.replace(old, new))
    return name


def as_csv(rows):
    with open("t.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return "t.csv"


@pytest.fixture(params=["csv", "xlsx"])
def saved(request):
    return as_csv if request.param == "csv" else lambda rows: book(Sheet1=rows)


def flights_of(file):
    return airsim.load(scenario(file)).to_dict()["flights"]


def warnings_of(file):
    return [(notice.line, notice.code) for notice in airsim.load(scenario(file)).notices]


def refusal(file):
    (error,) = errors_of(airsim.load, scenario(file))
    return error


def test_a_title_and_empty_rows_change_nothing_but_the_lines(saved):
    file = saved([["Orders for Sunday"], [], HEADER, [], RED])
    flight = airsim.load(scenario(file)).flights["red"]
    assert (flight.node.file, flight.node.line, warnings_of(file)) == (file, 5, [])
    assert flights_of(file) == {
        "red": {"aircraft": "I-16", "airfield": "east", "orders": [{"type": "patrol", "hex": "E4"}]}
    }


def test_cards_serve_every_command_that_takes_them(saved, cli):
    file = saved(CARDS)
    assert airsim.load(scenario({}, aircraft=file)).cards["Yak"].maneuver == (4, 4, 5)
    assert "Yak" in cli("aircraft", file, "--json").json["aircraft"]
    Path(file).rename("cards.txt")
    assert "Yak" in cli("aircraft", "cards.txt", "--json").json["aircraft"]


def test_a_fight_file_takes_both_its_sections_from_one_workbook():
    fighters = [
        ["id", "side", "aircraft", "stance"],
        ["a", "x", "Yak"],
        ["b", "y", "I-16", "flee"],
    ]
    file = book(One=fighters, Two=CARDS)
    typed = {
        "aircraft": {"Yak": {"speed": 4, "maneuver": "5/4", "firepower": 6}},
        "flights": {
            "a": {"side": "x", "aircraft": "Yak"},
            "b": {"side": "y", "aircraft": "I-16", "doctrine": {"stance": "flee"}},
        },
    }
    from_book = airsim.odds({"aircraft": file, "flights": file}, stages=1)
    assert from_book.flights == airsim.odds(typed, stages=1).flights


def test_a_sheet_is_picked_by_its_header_or_its_name():
    other, fields = [HEADER, ["blue", *RED[1:]]], [["id", "name", "hex"], ["east", "East", "J4"]]
    file = book(Notes=[["by Ivan"]], A=CARDS, B=FLIGHTS, C=fields)
    loaded = airsim.load(scenario(file, aircraft=file))
    assert (list(loaded.flights), "Yak" in loaded.cards) == (["red"], True)
    assert list(flights_of(book(Old=other, Приказы=FLIGHTS))) == ["red"]
    assert "'Day1', 'Day2' could each" in refusal(book(Day1=FLIGHTS, Day2=other)).message
    assert list(flights_of("book.xlsx#Day2")) == ["blue"]
    assert "did you mean 'Day2'" in refusal("book.xlsx#Day22").message
    assert "is a sheet of aircraft cards" in refusal(book(A=CARDS)).message


def test_merged_cells():
    rows = [
        ["Sunday"],
        ["id", "aircraft", "airfield", "What it does"],
        [None, None, None, "order", "hex"],
        ["Fighters"],
        RED,
        [None, None, None, "recon", "B2"],
        ["blue", "Po-2", None, "recon", "C3"],
    ]
    areas = "A1:XFD1 A2:A3 B2:B3 C2:C3 D2:E2 A4:E4 A5:A6 B5:B6 C5:C9"
    file = book(lambda sheet: [sheet.merged_cells.add(area) for area in areas.split()], S=rows)
    plain = [HEADER, RED, ["red", "", "", "recon", "B2"], ["blue", "Po-2", "east", "recon", "C3"]]
    assert (flights_of(file), warnings_of(file)) == (
        flights_of(as_csv(plain)),
        [(4, "ignored_row")],
    )


def test_a_formula_gives_its_stored_result_or_is_refused():
    file = book(S=[[*HEADER, "radius", "name"], [*RED, "=1+2", '=""']])
    rewritten(file, b' fullCalcOnLoad="1"', b"")
    errors = errors_of(airsim.load, scenario(file))
    assert [(e.line, "not been calculated" in e.message) for e in errors] == [(2, True)] * 2
    rewritten(file, b"<f>1+2</f><v />", b"<f>1+2</f><v>3</v>")
    rewritten(file, b'r="G2"', b'r="G2" t="str"')
    assert flights_of(file) == flights_of(as_csv([[*HEADER, "radius"], [*RED, 3]]))


def test_the_zero_that_a_program_stores_for_a_formula_is_refused():
    file = book(S=[[*HEADER, "radius"], [*RED, "=1+2"]])
    error = refusal(rewritten(file, b"<f>1+2</f><v />", b"<f>1+2</f><v>0</v>"))
    assert (error.line, "F2" in error.message, "save it" in error.message) == (2, True, True)


@pytest.mark.parametrize(
    "setting",
    [
        b'<autoFilter ref="A1:E2"><filterColumn colId="0"><customFilters>'
        b'<customFilter operator="**none**" val=""/></customFilters></filterColumn></autoFilter>',
        b'<pageSetup orientation="diagonal"/>',
        b'<dataValidations><dataValidation type="new" sqref="A1"/></dataValidations>',
    ],
)
def test_a_setting_that_changes_no_cell_is_passed_over(setting):
    file = rewritten(book(S=FLIGHTS), b"</sheetData>", b"</sheetData>" + setting)
    assert flights_of(file) == flights_of(as_csv(FLIGHTS))


def test_excels_strict_format():
    file = book(S=FLIGHTS)
    for part in (b"spreadsheetml/%smain", b"officeDocument/%srelationships"):
        usual = b"http://schemas.openxmlformats.org/" + part % b"2006/"
        rewritten(file, usual, b"http://purl.oclc.org/ooxml/" + part % b"")
    assert flights_of(file) == flights_of(as_csv(FLIGHTS))


def test_cells_need_no_address_and_a_wrong_size_loses_no_row():
    file = rewritten(book(S=FLIGHTS), b'ref="A1:E2"', b'ref="A1"')
    for address in (b' r="B2"', b' r="C2"', b' r="2"'):
        rewritten(file, address, b"")
    assert flights_of(file) == flights_of(as_csv(FLIGHTS))


@pytest.mark.parametrize(
    ("edit", "lines"),
    [
        (lambda sheet: setattr(sheet.row_dimensions[2], "hidden", True), [2]),
        (lambda sheet: sheet.column_dimensions.group("D", "F", hidden=True), [1, 1]),
        (lambda sheet: setattr(sheet["A2"], "font", Font(strike=True)), [2]),
        (lambda sheet: setattr(sheet, "sheet_state", "hidden"), [1]),
        (lambda sheet: setattr(sheet.column_dimensions["F"], "hidden", True), []),
        (lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True), []),
    ],
    ids=["row", "columns", "struck out", "sheet", "notes", "empty row"],
)
def test_what_is_hidden_is_not_read_in_silence(edit, lines):
    file = book(edit, S=[[*HEADER, "notes"], [*RED, "high"]], Other=[["text"]])
    assert warnings_of(file) == [(line, "hidden_cells") for line in lines]


def test_russian_headings(saved):
    russian = (
        "Звено;Самолет;Аэродром;Приказ;Гекс;Радиус;Старт;Ходов;Затем;Затем гекс;Выйти при составе"
    )
    english = "id;aircraft;airfield;order;hex;radius;start;turns;then;then hex;withdraw_at"
    row = [*RED, 4, 3, 1, "recon", "B2", 1]
    expected = flights_of(saved([english.split(";"), row]))
    file = saved([russian.split(";"), row])
    assert (flights_of(file), warnings_of(file)) == (expected, [])


@pytest.mark.parametrize(
    "layout", [sheets._cards, sheets._flights, sheets._fighters, sheets._orders]
)
def test_every_column_has_a_russian_heading_of_its_own(layout):
    columns = layout().columns
    in_russian = {keys for name, keys in columns.items() if not re.search("[a-z]{2}", name)}
    assert in_russian == set(columns.values())


@pytest.mark.parametrize("column", [0, 4])
@pytest.mark.parametrize("error", ["#REF!", "#N/A", "#Н/Д", "#ЗНАЧ!", "#####"])
def test_an_error_cell_is_refused(saved, error, column):
    found = refusal(file := saved([HEADER, [*RED[:column], error, *RED[column + 1 :]]]))
    assert (found.file, found.line, "spreadsheet's error" in found.message) == (file, 2, True)


def test_a_date_gets_one_message_in_both():
    rows = [CARDS[0], ["Yak", 4, datetime.date(2026, 5, 4), 6]]
    (one,), (other,) = (errors_of(airsim.aircraft, file) for file in (book(S=rows), as_csv(rows)))
    assert (one.line, one.message, "is a date" in one.message) == (2, other.message, True)


def test_a_number_keeps_the_zeros_of_its_format():
    file = book(lambda s: setattr(s["E2"], "number_format", "0000"), S=[HEADER, [*RED[:4], 504]])
    assert flights_of(file)["red"]["orders"][0]["hex"] == "0504"


@pytest.mark.parametrize(
    ("added", "says"),
    [
        (b" " * maxima.UNPACKED_BYTES, "limit of 30,000,000 bytes"),
        (b"<row><c><v>1</v></c></row>" * maxima.VALUES, "limit of 100,000 values"),
        (b"<row>", "damaged"),
    ],
    ids=["bytes", "values", "damaged"],
)
def test_a_workbook_that_cannot_be_read(added, says):
    file = rewritten(book(S=FLIGHTS), b"</sheetData>", added + b"</sheetData>")
    assert says in refusal(file).message


def test_other_spreadsheet_formats_say_how_to_save():
    Path("old.xls").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
    with zipfile.ZipFile("open.ods", "w") as archive:
        archive.writestr("content.xml", "<document/>")
    for name in ("old.xls", "open.ods"):
        for error in (refusal(name), *errors_of(airsim.aircraft, name)):
            assert Path(name).suffix in error.message
            assert "as .xlsx or CSV" in error.message


@pytest.mark.parametrize(
    "cells",
    [
        {"then": "recon", "Then hex": "B2", "then stance": "flee"},
        {"then.type": "recon", "then.hex": "B2", "then.doctrine.stance": "flee"},
        {"then": "{type: recon, hex: B2, doctrine: {stance: flee}}"},
        {"then.hex": "B2", "then": "{type: recon}", "then.doctrine": "{stance: flee}"},
    ],
)
def test_then(saved, cells):
    cells = cells | {"turns": 1}
    (order,) = flights_of(saved([[*HEADER, *cells], [*RED, *cells.values()]]))["red"]["orders"]
    assert order["then"] == {"type": "recon", "hex": "B2", "doctrine": {"stance": "flee"}}


def test_two_cells_cannot_give_one_key():
    file = as_csv(
        [[*HEADER, "turns", "then", "then hex"], [*RED, 1, "{type: recon, hex: B2}", "C3"]]
    )
    assert "two cells" in refusal(file).message


@pytest.mark.parametrize(
    "rest", ["", "\n", "\nb;I-16;east\n", '\nb;I-16;east;;;"wing\n', '\nb;I-16;east;;;"a"\n']
)
def test_an_unclosed_quote_is_refused_at_its_line(rest):
    error = refusal(write("t.csv", LINES + 'a;I-16;east;;;"lead' + rest))
    assert (error.line, "never closed" in error.message) == (3, True)


@pytest.mark.parametrize(
    ("rows", "ids", "warned"),
    [
        ("#2;I-16;east", ["#2"], False),
        ("# keep high; and fast", [], False),
        ("#1 goes first", [], False),
        ("########", [], False),
        ("#blue;I-16;east", [], True),
        ('a;I-16;east;;;"two\nlines" \nb;I-16;east;;;"A" team', ["a", "b"], False),
        ('a;I-16;east;;;"\nb;I-16;east;;;"', ["a"], True),
    ],
)
def test_comments_and_quotes(rows, ids, warned):
    file = write("t.csv", LINES + rows)
    assert list(flights_of(file)) == ["red", *ids]
    assert warnings_of(file) == [(3, "ignored_row")] * warned


def test_a_first_column_headed_with_a_hash(saved):
    file = saved([["#", *HEADER], [1, *RED], [2]])
    assert (list(flights_of(file)), warnings_of(file)) == (["red"], [])
    assert list(flights_of(saved([["#", *HEADER[1:]], [7, *RED[1:]], [8]]))) == ["7"]


def test_a_row_above_the_header_is_warned_about(saved):
    assert warnings_of(saved([["blue", *RED[1:]], HEADER, RED])) == [(1, "ignored_row")]


def test_a_comma_that_may_mark_thousands(saved):
    error = refusal(saved([[*HEADER, "points"], [*RED, "1,200"]]))
    assert (error.line, "write 1200 or 1.2" in error.message) == (2, True)


@pytest.mark.parametrize(
    ("delimiter", "cell", "points", "warned"),
    [
        (";", "1,200", 1.2, False),
        (";", "1 200", 1200, False),
        (";", "1.200", 1.2, True),
        ("\t", "1,200", 1.2, True),
        (",", "1.200", 1.2, False),
    ],
)
def test_the_delimiter_tells_how_to_read_a_number(delimiter, cell, points, warned):
    file = write("t.csv", "\n".join(map(delimiter.join, [[*HEADER, "points"], [*RED, cell]])))
    assert flights_of(file)["red"]["orders"][0]["points"] == points
    assert warnings_of(file) == [(2, "ambiguous_number")] * warned


def test_only_a_workbooks_text_can_be_a_doubtful_number():
    rows = [[*HEADER, "points"], [*RED, 1.125], [*RED, "1.125"]]
    assert warnings_of(book(S=rows)) == [(3, "ambiguous_number")]


@pytest.mark.parametrize("heading", ["Country", "Year", "Side", "Date", "Страна"])
def test_an_unknown_column_is_ignored_with_a_warning(saved, heading):
    assert warnings_of(saved([[*HEADER, heading], [*RED, "x"]])) == [(1, "ignored_column")]
    cards = airsim.aircraft(saved([[*CARDS[0], heading], [*CARDS[1], "x"]])).to_dict()
    assert [warning["code"] for warning in cards["warnings"]] == ["ignored_column"]


@pytest.mark.parametrize(
    ("heading", "meant"), [("radios", "radius"), ("iva", "via"), ("then hx", "then_hex")]
)
def test_a_near_miss_of_a_column_is_refused(heading, meant):
    assert f"did you mean {meant!r}" in refusal(as_csv([[*HEADER, heading], [*RED, 1]])).message
