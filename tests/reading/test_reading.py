"""Files as people really write them give what a clean one gives."""

import json
import unicodedata
from pathlib import Path

import pytest
from sandbox import errors_of, write

import airsim
from airsim.reading.yamlfile import dump_yaml

CLEAN = """\
name: Налёт на мост
turns: 6
rules: {pooled_hits: false}
map:
  columns: 12
  rows: 8
  places: {Мой мост: "0806"}
aircraft:
  Як-1: {base: LaGG-3, maneuver: 5/4, d10: {defense: 1.5}}
airfields:
  east: {side: свои, hex: L4}
  west: {side: чужие, hex: "0104"}
flights:
  Синий 1:
    aircraft: Як-1
    airfield: east
    doctrine: {withdraw_at: 1}
    order: {type: patrol, hex: Мой мост, points: 1.5}
  no:
    aircraft: Bf-109F2
    airfield: west
    doctrine: {stance: press_on}
    orders:
      - {type: recon, hex: H6, turns: 2}
  007: {aircraft: Ju-52, airfield: west, order: {type: landing, hex: "0806", after: no}}
"""
RESPELLINGS = {
    "CRLF": [("\n", "\r\n")],
    "CR": [("\n", "\r")],
    "trailing spaces": [("\n", "  \t\n")],
    "non-breaking spaces": [(" ", "\u00a0")],
    "curly quotes": [
        ('"0806"', "“0806”"),
        ('"0104"', "«0104»"),
        ("Налёт на мост", "„Налёт на мост“"),
    ],
    "long dashes": [
        ("Bf-109", "Bf–109"),
        ("      - ", "      — "),
        ("aircraft: Як-1", "aircraft: Як‑1"),
    ],
    "letter case": [
        ("turns", "Turns"),
        ("flights", "FLIGHTS"),
        ("patrol", "Patrol"),
        ("false", "False"),
        ("type", "Type"),
    ],
    "hyphens and spaces": [
        ("withdraw_at", "withdraw at"),
        ("press_on", "Press-On"),
        ("pooled_hits", "pooled-hits"),
    ],
    "British": [("maneuver", "manoeuvre"), ("defense", "defence")],
    "no for false": [("false", "no")],
    "numbers in quotes": [("turns: 6", 'turns: "6"'), ("1.5", '"1,5"')],
    "unquoted hexes": [('"', "")],
    "empty values": [
        ("turns: 2", "turns: 2, radius: , via: ~"),
        ("airfields:", "sites:\nairfields:"),
    ],
    "Russian orders": [
        ("patrol", "патрулирование"),
        ("recon", "Разведка"),
        ("landing", "высадка десанта"),
    ],
    "look-alikes": [("H6", "Н6"), ("Bf-109F2", "вf 109f2"), ("LaGG-3", "ЛaГГ3")],
    "decomposed": [
        ("Синий", unicodedata.normalize("NFD", "Синий")),
        ("hex: Мой", unicodedata.normalize("NFD", "hex: Мой")),
    ],
    "anchors": [
        ("name:", "x-west: &west {airfield: west, aircraft: I-16}\nname:"),
        ("    airfield: west\n", "    <<: *west\n"),
        ("airfield: west, order", "<<: [*west], order"),
    ],
    "fenced": [("name:", "```yaml\nname:"), ("no}}\n", "no}}\n```\n")],
    "markers": [("name:", "---\n# a comment\nname:"), ("no}}\n", "no}}\n...\n")],
}


def outcome(source):
    scenario = airsim.load(source)
    return (
        scenario.name,
        scenario.cards["Як-1"],
        scenario.rules,
        airsim.run(scenario, seed=1).events,
    )


@pytest.fixture
def clean():
    return outcome(write("clean.yaml", CLEAN))


def test_ids_stay_as_they_were_typed():
    assert list(airsim.load(write("s.yaml", CLEAN)).flights) == ["007", "no", "Синий 1"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings(encoding, clean):
    assert outcome(write("s.yaml", CLEAN, encoding)) == clean


@pytest.mark.parametrize("changes", RESPELLINGS.values(), ids=RESPELLINGS)
def test_respellings(changes, clean):
    text = CLEAN
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    assert outcome(write("s.yaml", text)) == clean


@pytest.mark.parametrize("indent", [None, "\t"])
def test_json(indent, clean):
    assert (
        outcome(write("s.json", json.dumps(airsim.load("clean.yaml").to_dict(), indent=indent)))
        == clean
    )


def test_quotes_inside_a_name_are_part_of_it():
    assert airsim.load(write("s.yaml", CLEAN.replace("на мост", "«Гроза»"))).name == "Налёт «Гроза»"


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("hex-331.dice", lambda path: airsim.run("hex-331", dice=path, seed=1).events),
        ("last-man.fight", lambda path: airsim.odds(path).flights),
        ("drop-zone.study", lambda path: airsim.plan(path, budget=12, seed=1).payoffs),
        ("three-days.campaign", lambda path: airsim.campaign(path, seed=1).metrics),
    ],
)
def test_the_other_kinds_of_file_are_read_as_forgivingly(name, read):
    path = airsim.new(name, out=".")
    text = (
        path.read_text("utf-8")
        .replace("\n", " \r\n")
        .replace(": ", ":\u00a0")
        .replace("description", "Description")
    )
    assert read(write("worn.yaml", text, "utf-16")) == read(path)


CARDS_CSV = "Наши самолёты;;;\n;;;\nAircraft;Base;Manoeuvre;D10 defence\nЯк-1;LaGG-3;5/4;1,5\n;;;\n"
FLIGHTS_CSV = """\
Orders for Sunday

id,aircraft,airfield,order,hex,turns,points,after,stance,withdraw at,notes
Синий 1,Як-1,east,patrol,Мой мост,,"1,5",,,1,keep high

no,Bf-109F2,west,recon,H6,2,,,press_on,,
007,Ju-52,west,landing,0806,,,no,,,
"""


def from_tables(cards=CARDS_CSV, flights=FLIGHTS_CSV):
    write("cards.csv", cards, "utf-16")
    write("flights.csv", flights, "utf-8-sig")
    text = CLEAN.partition("flights:")[0] + "flights: flights.csv\n"
    return write(
        "s.yaml",
        text.replace(
            CLEAN[CLEAN.index("aircraft:") : CLEAN.index("airfields:")], "aircraft: cards.csv\n"
        ),
    )


def test_cards_and_flights_from_a_spreadsheet(clean):
    assert outcome(from_tables()) == clean


def test_a_further_row_is_a_further_sortie():
    scenario = airsim.load(from_tables(flights=FLIGHTS_CSV + "no,,,landing,A1\n"))
    assert [order["type"] for order in scenario.to_dict()["flights"]["no"]["orders"]] == [
        "recon",
        "landing",
    ]


@pytest.mark.parametrize(
    "date", ["05.апр", "4-May", "May-04", "04.05.2026", "5/4/2026", "2026-05-04", "46146"]
)
def test_a_value_that_a_spreadsheet_turned_into_a_date(date):
    (error,) = errors_of(airsim.load, from_tables(cards=CARDS_CSV.replace("5/4", date)))
    assert (error.file, error.line, "is a date" in error.message) == ("cards.csv", 4, True)


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("0806", "806", 7, "spreadsheet dropped the zero of 0806"),
        ("stance", "stanse", 3, "did you mean 'stance'"),
        ("keep high", "keep, high", 4, "no heading"),
        ("007,", ",", 7, "no id"),
    ],
)
def test_faults_in_a_table_name_its_line(old, new, line, says):
    error = errors_of(airsim.load, from_tables(flights=FLIGHTS_CSV.replace(old, new)))[0]
    assert (error.file, error.line, says in error.message) == ("flights.csv", line, True)


def test_overrides_reach_what_the_file_leaves_out_before_defaults_are_derived(cli):
    settings = [
        "aircraft.лагг3.speed=1",
        "flights.i16.orders.0.via=H6,[2, 2]",
        "flights.li2.Doctrine.withdraw-at=1",
        "flights.i16.order.radius=",
    ]
    cli(
        "run",
        "hex-331",
        *(part for one in settings for part in ("--set", one)),
        "--out",
        "o",
        "--no-plots",
    )
    scenario = airsim.load("o/summary.json")
    flights = scenario.to_dict()["flights"]
    assert scenario.cards["LaGG-3"].cruise == 6
    assert flights["i16"]["orders"] == [{"type": "patrol", "hex": "0907", "via": ["H6", [2, 2]]}]
    assert flights["li2"]["doctrine"] == {"withdraw_at": 1}


def test_a_comma_after_the_last_value_adds_none(cli):
    swept = cli("sweep", "hex-331", "--vary", "turns=1, 2, ", "--runs", 1, "--no-plots", "--json")
    assert len(swept.json["cells"]) == 2


def test_an_override_changes_one_copy_of_an_alias():
    text = (
        CLEAN.replace("order: {type: patrol", "order: &o {type: patrol")
        + "  twin: {aircraft: I-16, airfield: east, order: *o}\n"
    )
    flights = airsim.load(write("s.yaml", text), overrides={"flights.twin.order.radius": 5}).flights
    assert [flights[id].missions[0].order.radius for id in ("twin", "Синий 1")] == [5, 2]


def test_a_scenario_with_no_name_takes_its_files():
    Path("plans").mkdir()
    assert airsim.load(write("plans/Утро.yml", CLEAN.partition("\n")[2])).name == "Утро"


@pytest.mark.parametrize("padding", ["", "# filler\n" * 10_000], ids=["small", "large"])
@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("{name: 10:30}", "10:30"),
        ("{name: why?}", "why?"),
        ("{description: &имя Утро, name: *имя}", "Утро"),
        ('{name: "\\ud83d\\ude00"}', "😀"),
        ("{name: '\\ud83d'}", "\\ud83d"),
        ('{"name":"a:b &я"}', "a:b &я"),
        ("{name: «a, b»}", "a, b"),
        ("{name: 'x, «a», b'}", "x, «a», b"),
        ("\n  name: «a», b", "«a», b"),
    ],
)
def test_size_changes_nothing(typed, name, padding):
    text = padding + CLEAN.replace("name: Налёт на мост", f"<<: {typed}")
    assert airsim.load(write("s.yaml", text)).name == name


@pytest.mark.parametrize("name", ["«a», b", "«a»", "— a", "a\u00a0b", "a\u200bb", '5" «a», b'])
def test_a_name_survives_saving(name):
    scenario = airsim.load("recon", overrides={"name": name})
    state = airsim.run(scenario, seed=1, stop_after=1).state
    assert airsim.load(write("saved.yaml", dump_yaml(state, name))).name == name


def test_a_cards_russian_name_works_unless_two_cards_have_it():
    text = CLEAN.replace("Як-1: {", "Yak-1B: {base: як 1}\n  Yak-1: {russian: Як-1, ")
    assert airsim.load(write("s.yaml", text)).flights["Синий 1"].card.name == "Yak-1"
    twins = text.replace("base: як 1", "base: I-16, russian: Як-1")
    assert "of Yak-1B and Yak-1" in errors_of(airsim.load, write("s.yaml", twins))[0].message


@pytest.mark.parametrize("named", ["plans", "plans/*.yaml", "plans/[.x]*"])
def test_what_macos_leaves_beside_a_file_is_passed_over(named):
    Path("plans").mkdir()
    write("plans/x.yaml", CLEAN)
    Path("plans/._x.yaml").write_bytes(b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X")
    alone = airsim.batch("plans/x.yaml", runs=1, seed=1)
    assert airsim.batch(named, runs=1, seed=1).metrics == alone.metrics
    assert "macOS" in errors_of(airsim.load, "plans/._x.yaml")[0].message
