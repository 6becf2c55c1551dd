"""What is wrong is refused, with its file, line and cause; and nothing gives a traceback."""

import copy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox import ROOT, errors_of, write

import airsim
from airsim.base import maxima
from airsim.reading.yamlfile import dump_yaml, read_yaml

GOOD = """\
turns: 6
map: {columns: 12, rows: 8, blocked: [E5, K8, L7]}
aircraft:
  Yak: {base: LaGG-3, speed: 4}
airfields:
  east: {side: soviet, hex: L4}
  rear: {side: soviet, hex: L1}
  west: {side: german, hex: A4}
sites:
  depot: {side: german, kind: target, hex: C3}
flights:
  yak: {aircraft: Yak, airfield: east, order: {type: escort, flight: sb2}}
  sb2: {aircraft: SB-2, airfield: east, order: {type: strike, site: depot}}
  bf: {aircraft: Bf-109, airfield: west, order: {type: patrol, hex: F4}}
"""
FAULTS = [
    ("map: {columns: 12, rows: 8, blocked: [E5, K8, L7]}", "", 1, "the map is missing"),
    ("turns", "truns", 1, "did you mean 'turns'"),
    ("turns: 6", "turns: 6.5", 1, "whole number"),
    ("turns: 6", "turns: 6\nturns: 7", 2, "duplicate key 'turns' (first on line 1)"),
    ("turns: 6", "turns: 6\nTurns: 7", 2, "duplicate key"),
    ("turns: 6", "format: 2", 1, "reads format 1"),
    ("turns: 6", "turns: !!python/object 6", 1, "tag"),
    ("turns: 6", "rules: {first_strike: sovet}", 1, "did you mean 'soviet'"),
    ("  depot:", "\tdepot:", 10, "tab"),
    ("L1}", "L1", 8, "not valid YAML"),
    ("F4", "M4", 14, "off the map"),
    ("F4", "331", 14, "four digits"),
    ("F4", "E5", 14, "blocked"),
    ("L7]", "L7, K7, F3, F5, E4, G4, G5, E5]", 14, "cut off"),
    ("C3", "E5", 13, "blocked or cut off"),
    ("german, kind", "finnish, kind", 10, "third side"),
    ("flight: sb2", "flight: bf", 12, "name a friendly flight"),
    ("flight: sb2", "flight: yak", 12, "itself"),
    ("flight: sb2", "flight: sb3", 12, "did you mean 'sb2'"),
    ("site: depot", "site: depot, after: yak", 13, "circle"),
    ("site: depot", "site: rear", 13, "name an enemy"),
    ("aircraft: SB-2", "aircraft: Li-2", 13, "no bombs"),
    ("aircraft: SB-2", "aircraft: SB", 13, "no aircraft 'SB'"),
    ("aircraft: SB-2, ", "", 13, "aircraft is missing"),
    ("speed: 4", "speed: 0", 4, "from 1 to"),
    ("speed: 4", "speed: 4/3/2", 4, "more values than the size"),
    ("base: LaGG-3", "base: Yak", 4, "circle"),
    ("type: patrol", "type: patorl", 14, "did you mean 'patrol'"),
    ("hex: F4", "hex: F4, troops: 2", 14, "unknown key 'troops'"),
    ("hex: F4", "hex: F4, points: 1,5", 14, "decimal comma"),
    ("hex: F4", "hex: F4, points: '1,000'", 14, "could be decimal or not"),
    ("hex: F4", "hex: F4, start: 2, arrive: 3", 14, "not both"),
    ("type: patrol, hex: F4", "type: intercept, delay: 1", 14, "an intercept takes"),
    ("kind: target", "kind: target, range: 3", 10, "does not fire"),
    ("  bf:", "  b.f:", 14, "cannot be an id"),
    ("  bf:", "  depot:", 14, "already the site's"),
    ("airfield: west", "airfield: west, strength: 0", 14, "1 to 2 aircraft"),
    ("airfield: west", "airfield: west, orders: []", 14, "duplicate key"),
]


@pytest.mark.parametrize(("old", "new", "line", "says"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_a_fault_gets_one_message_with_file_line_and_cause(old, new, line, says):
    (error,) = errors_of(airsim.load, write("s.yaml", GOOD.replace(old, new, 1)))
    assert (error.file, error.line) == ("s.yaml", line)
    assert says in error.message


def test_intercepts_that_wait_for_each_other_are_a_circle_but_later_orders_are_not():
    text = GOOD.replace("type: patrol, hex: F4", "type: intercept, flight: sb2")
    circle = text.replace("{type: strike, site: depot}", "{type: intercept, flight: bf}")
    assert "bf -> sb2 -> bf" in errors_of(airsim.load, write("s.yaml", circle))[0].message
    later = text.replace(
        "{type: strike, site: depot}",
        "[{type: strike, site: depot}, {type: intercept, flight: bf}]",
    )
    assert airsim.load(write("s.yaml", later))


TAKEN_BY = {
    "scenarios/raid.yaml": ("a scenario", "airsim run"),
    "scenarios/three-days.campaign.yaml": ("a campaign file", "airsim campaign"),
    "scenarios/drop-zone.study.yaml": ("a study file", "airsim plan"),
    "scenarios/last-man.fight.yaml": ("a fight file", "airsim odds"),
    "scenarios/hex-331.dice.yaml": ("a dice file", "--dice"),
    "tests/stored/roster.yaml": ("a roster file", "--roster"),
    "aircraft;speed;maneuver\nYak;4;4\n": ("a sheet of aircraft cards", "airsim aircraft"),
    "id,aircraft,airfield\na,I-16,east\n": ("a sheet of flights", "`flights:`"),
}
TAKERS = {
    "a scenario": airsim.check,
    "a campaign file": airsim.campaign,
    "a study file": airsim.plan,
    "a fight file": airsim.odds,
    "a dice file": lambda path: airsim.run("hex-331", dice=path),
    "a roster file": lambda path: airsim.campaign("three-days", roster=path),
}


@pytest.mark.parametrize("name", ["mine.yaml", "mine.study.yaml", "mine.csv"])
@pytest.mark.parametrize("source", TAKEN_BY)
def test_another_kind_of_file_is_named_as_such_whatever_it_is_called(source, name):
    kind, command = TAKEN_BY[source]
    write(name, source if "\n" in source else (ROOT / source).read_text("utf-8"))
    for wanted in TAKERS.keys() - {kind}:
        (error,) = errors_of(TAKERS[wanted], name)
        assert error.message.startswith(f"this is {kind}, and not {wanted}; ")
        assert (error.file, command in error.message) == (name, True)


def test_a_shipped_file_of_another_kind_is_named_as_such():
    assert "is a campaign file" in errors_of(airsim.check, "three-days")[0].message
    assert "is a scenario" in errors_of(airsim.plan, "hex-331")[0].message


def test_a_result_is_named_as_such():
    airsim.batch("recon", runs=1, seed=1, out="o", plots=False)
    assert "is a result" in errors_of(airsim.check, "o/summary.json")[0].message


def test_all_errors_come_at_once_with_status_2(cli):
    write(
        "s.yaml",
        GOOD.replace("turns", "truns")
        .replace("F4", "M4")
        .replace("speed: 4", "speed: x")
        .replace("SB-2", "Li-2"),
    )
    done = cli("run", "s.yaml", "--json")
    assert done.status == 2
    assert [(error["line"], error["path"]) for error in done.json["errors"]] == [
        (1, "truns"),
        (4, "aircraft.Yak.speed"),
        (13, "flights.sb2.order.type"),
        (14, "flights.bf.order.hex"),
    ]
    assert cli("run", "s.yaml").err.startswith("airsim: s.yaml:1: truns: unknown key")


@pytest.mark.parametrize(
    "setting",
    [
        "flights.nobody.pilots=ace",
        "sites.new.hex=A1",
        "rules.combt=d10",
        "turns.x=1",
        "flights.bf.orders.5.hex=A1",
        "flights.bf.order.site=depot",
        "turns",
        "turns=[",
        "turns=x",
    ],
)
def test_a_set_that_names_nothing_or_makes_no_sense(cli, setting):
    done = cli("check", write("s.yaml", GOOD), "--set", setting, "--json")
    assert (done.status, done.json["errors"][0]["file"]) == (2, "--set")


LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 25)
)
TOO_MUCH = {
    "bytes": "#" * (maxima.FILE_BYTES + 1),
    "nesting": "turns: " + "[" * 100_000,
    "aliases": LAUGHS,
    "map": GOOD.replace("columns: 12, rows: 8", "columns: 999, rows: 999"),
    "flights": GOOD.replace("airfield: west", "airfield: west, count: 2000"),
    "turns": GOOD.replace("turns: 6", "turns: 1001"),
    "pool": GOOD.replace("speed: 4", "speed: 51"),
    "range": GOOD.replace("F4", "F4, start: 1..999999"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_limits(name):
    (error,) = errors_of(airsim.load, write("s.yaml", TOO_MUCH[name]))
    assert any(word in error.message for word in ("limit", "deep", "from 1 to", "at most"))


READERS = {
    "raid.yaml": lambda path: airsim.run(path, seed=1),
    "june-22.yaml": airsim.check,
    "turn-five.yaml": lambda path: airsim.run(path, seed=1).state,
    "bridge-watch.yaml": lambda path: airsim.run(path, seed=1),
    "hex-331.dice.yaml": lambda path: airsim.run("hex-331", dice=path, seed=1),
    "last-man.fight.yaml": lambda path: airsim.odds(path, stages=2),
    "drop-zone.study.yaml": lambda path: airsim.plan(path, budget=12, seed=1),
    "three-days.campaign.yaml": lambda path: airsim.campaign(path, seed=1),
    "../tests/stored/roster.yaml": lambda path: airsim.campaign("three-days", roster=path, seed=1),
    "../tests/stored/state.yaml": lambda path: airsim.run(path, seed=1),
}
WORDS = [
    "",
    "0",
    "-1",
    "1..3",
    "1e99",
    "²",
    "no",
    "random",
    "type",
    "hex",
    "order",
    "then",
    "state",
    "count",
    "east",
    "sb2",
    "around",
    "escort",
    "a.csv",
    "\ud7ff",
    "flights.x",
    "soviet",
]
JUNK = st.recursive(
    st.none() | st.sampled_from(WORDS) | st.integers(-2, 30) | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2)
    ),
    max_leaves=4,
)


def places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_any_value_anywhere_gives_a_result_or_a_clear_error(name, data):
    document = read_yaml(ROOT / "scenarios" / name, []).plain()
    for _ in range(data.draw(st.integers(1, 2))):
        spots = list(places(document))
        (parent, key), (other, other_key) = (
            spots[data.draw(st.integers(0, len(spots) - 1))] for _ in "ab"
        )
        if isinstance(parent, dict) and data.draw(st.booleans()):
            key = data.draw(st.sampled_from([*WORDS, str(other_key)]))
        parent[key] = data.draw(JUNK | st.just(copy.deepcopy(other[other_key])))
    text = dump_yaml(document)
    try:
        str(READERS[name](write("fuzz.yaml", text)))
        errors = ()
    except airsim.InputError as refusal:
        errors = refusal.errors
    assert [str(one) for one in errors if not (one.file and one.message)] == []
    assert all(
        one.line <= text.count("\n") for one in errors if one.file == "fuzz.yaml" and one.line
    )


@pytest.mark.parametrize(
    "text", [GOOD, "id;aircraft;airfield;order;hex\nr;I-16;east;patrol;F4\n"], ids=["yaml", "csv"]
)
@given(data=st.data())
def test_any_bytes_give_a_result_or_an_error_that_names_a_file(text, data):
    content = text.encode()
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        noise = data.draw(
            st.binary(max_size=3)
            | st.text("&*!|>'\"%@`[]{},:?-#\n\t ;\\", max_size=4).map(str.encode)
        )
        content = content[:start] + noise + content[start + data.draw(st.integers(0, 6)) :]
    write("s.yaml", GOOD.partition("flights:")[0] + "flights: t.csv\n")
    Path("s.yaml" if text is GOOD else "t.csv").write_bytes(content)
    try:
        problems = [] if airsim.load("s.yaml") else None
    except airsim.InputError as error:
        problems = error.errors
    assert all(problem.file and problem.message for problem in problems)
