"""Unicode is always read as it is, and a code page is named in a warning."""

import locale
from pathlib import Path

import pytest
from sandbox import errors_of, write

import airsim
from airsim.reading.text import file_text

SCENARIO = """\
map: {columns: 10, rows: 8}
airfields: {east: {side: soviet, hex: J4}}
flights: flights.csv
"""


def loaded(ids, encoding, header="id;aircraft;airfield"):
    write("flights.csv", f"{header}\n" + "".join(f"{id};I-16;east\n" for id in ids), encoding)
    return airsim.load(write("s.yaml", SCENARIO))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", ["К", "№", "Як №", "Jäger ", "歼"])
def test_unicode_is_read_as_it_is_however_its_letters_repeat(name, encoding):
    ids = {f"{name}{number}" for number in range(1, 13)}
    scenario = loaded(ids, encoding)
    assert (set(scenario.flights), scenario.notices) == (ids, ())


@pytest.mark.parametrize(
    ("system", "encoding", "typed", "taken", "read"),
    [
        ("cp1251", "cp1251", "Як", "Windows-1251", "Як"),
        ("cp1252", "cp1252", "Jäger", "Windows-1252", "Jäger"),
        ("cp936", "gbk", "歼一", "cp936", "歼一"),
        ("UTF-8", "cp1251", "Як", "Windows-1251", "Як"),
        ("UTF-8", "koi8-r", "Як", "Windows-1251", "сЛ"),
        ("cp1251", "cp866", "Як", "Windows-1251", "џЄ"),
    ],
)
def test_a_code_page_gets_one_warning_that_shows_what_was_read(
    system, encoding, typed, taken, read, monkeypatch
):
    monkeypatch.setattr(locale, "getencoding", lambda: system)
    scenario = loaded(["a", typed, f"{typed}2"], encoding)
    (notice,) = scenario.notices
    assert read in scenario.flights
    assert (notice.code, notice.file, notice.line) == ("code_page", "flights.csv", 3)
    assert all(words in notice.message for words in (taken, repr(read), "UTF-8"))


@pytest.mark.parametrize("header", ["звено;самолёт;аэродром", "id;aircraft;аэродром"])
def test_a_refusal_of_garbled_text_names_the_code_page(header):
    errors = errors_of(loaded, ["a"], "koi8-r", header)
    assert any("Windows-1251" in error.message for error in errors)


def test_utf_16_with_no_bom_is_refused_with_advice():
    assert "UTF-8" in errors_of(loaded, ["a"], "utf-16-le")[0].message


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_is_called_empty(data):
    Path("s.yaml").write_bytes(data)
    assert errors_of(airsim.load, "s.yaml")[0].message == "the file is empty"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1251"])
def test_a_files_text_gives_its_bytes_back(encoding, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")
    text = "# Як\u00a0№1 \r\n\t— «а»\r"
    read = file_text(text.encode(encoding), Path())
    assert (read.text, read.bytes_of(text)) == (text, text.encode(encoding))
    assert file_text(read.bytes_of("歼"), Path()).text == "歼"


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("rolls: {}", lambda file: airsim.run("raid", dice=file)),
        ("phases: [{scenario: raid}]", airsim.campaign),
        ("phases: [{scenario: raid}]", lambda file: airsim.umpire(file, out="g", plots=None)),
        ("next_phase: 1", lambda file: airsim.campaign("three-days", roster=file, stop_after=1)),
        (
            "scenario: recon\nside: soviet\nchoices: {soviet: {vary: {turns: [3, 4]}}}",
            lambda file: airsim.plan(file, budget=200, jobs=1),
        ),
    ],
)
def test_every_kind_of_file_gets_that_warning(text, call):
    warnings = call(write("f.yaml", f"# Мост\n{text}", "cp1251")).warnings
    assert [one["file"] for one in warnings if one["code"] == "code_page"] == ["f.yaml"]
