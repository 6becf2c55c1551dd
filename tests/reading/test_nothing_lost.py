"""What is written is read back, and no part of an input is passed over in silence."""

import csv

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sandbox import ROOT, write

import airsim
from airsim.reading.nodes import from_python
from airsim.reading.settings import parse_settings
from airsim.reading.text import clean
from airsim.reading.yamlfile import dump_yaml, one_line, parse_yaml, read_yaml

PIECES = [
    *"«»“”„‘’\"'—•-:,?#&*!|>%@[]{}\\~= \t\n\r\u00a0\u200b\ufeff\u2028\x85\x00\x1aaя😀",
    *(": ", ", ", " #", "<<", "---", "```", "null", "no", "0806", "\\ud83d", "Zq_7x3a_", "x" * 130),
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=6)
DATA = st.recursive(
    TEXT | st.none() | st.booleans() | st.integers(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=settings().max_examples // 2)
@given(st.dictionaries(TEXT, DATA, min_size=1, max_size=3), TEXT)
@example({"a": {"x" * 130: {"x" * 130: 1}, "c": [{"x" * 1100: "d"}]}}, "")
@example({"a": [{"]\u2028": []}, {"x" * 130: None}]}, "")
def test_whatever_is_dumped_reads_back_the_same(data, comment):
    problems = []
    read = parse_yaml(clean(dump_yaml(data, comment), "f"), "f", problems)
    assert (read.plain(), problems) == (from_python(data).plain(), [])


@settings(max_examples=settings().max_examples // 2)
@given(TEXT | st.lists(DATA, max_size=2))
def test_whatever_is_shown_on_one_line_can_be_typed_as_a_setting(value):
    assert parse_settings([f"a={one_line(value)}"], "") == {"a": from_python(value).plain()}


def outcome(source):
    """The resolved scenario, if there is one, and every error or warning."""
    try:
        scenario = airsim.load(source)
    except airsim.InputError as error:
        return None, error.errors
    return scenario.to_dict(), scenario.notices


OWN_COLUMNS = {"name": "Lead", "pilots": "ace", "radius": 3, "Year": 1941, "radios": 4, "": 5}
ROWS = st.tuples(
    st.sampled_from(["a{}", "a{}", "a{}", "#{}", "#a{}", "# {}", "same", "", "#REF!", '"a{}']),
    st.sampled_from(["", "", "", "x", '"', '"x', 'x"', "x\ny", "#"]),
)


@pytest.mark.parametrize("kind", [",", ";", "unquoted", "xlsx"])
@settings(max_examples=settings().max_examples // 3)
@given(
    st.lists(ROWS, min_size=1, max_size=4),
    st.lists(st.sampled_from(list(OWN_COLUMNS)), max_size=2, unique=True),
    st.integers(0, 1),
)
def test_every_row_and_column_is_used_warned_about_or_refused(kind, drawn, columns, above):
    rows = [
        [id.format(n), "I-16", "east", "patrol", f"A{n}", *map(OWN_COLUMNS.get, columns), note]
        for n, (id, note) in enumerate(drawn, 1)
    ]
    header = ["id", "aircraft", "airfield", "order", "hex", *columns, "notes"]
    table = [*rows[:above], header, *rows[above:]]
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save("t")
    elif kind == "unquoted":
        write("t", "\n".join(";".join(map(str, row)) for row in table))
    else:
        with open("t", "w", newline="") as file:
            csv.writer(file, delimiter=kind).writerows(table)
    airfields = {"east": {"side": "x", "hex": "B2"}}
    read, said = outcome({"map": {"columns": 5, "rows": 5}, "airfields": airfields, "flights": "t"})
    assert all(problem.file == "t" and problem.line for problem in said)
    if read is not None:
        flights = read.get("flights", {}).values()
        used = {order["hex"] for flight in flights for order in flight["orders"]}
        if used != {row[4] for row in rows}:
            assert "ignored_row" in [notice.code for notice in said]
        for column in set(columns) - {notice.path for notice in said}:
            assert all(column in flight | flight["orders"][0] for flight in flights)


def records_in(value):
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value:
        if isinstance(child, dict | list):
            yield from records_in(child)


@pytest.mark.parametrize("name", ["raid", "turn-five"])
@settings(max_examples=settings().max_examples // 4)
@given(data=st.data())
def test_every_key_is_used_warned_about_or_refused(name, data):
    document = read_yaml(ROOT / "scenarios" / f"{name}.yaml", []).plain()
    records = list(records_in(document))
    keys = sorted({key for record in records for key in record} | {"colour", "then", "random"})
    key = data.draw(st.sampled_from(keys))
    key = data.draw(st.sampled_from([key, key.upper(), f"{key}s"]))
    record = records[data.draw(st.integers(0, len(records) - 1))]
    outcomes = []
    for record[key] in data.draw(st.sampled_from([("1", "2"), ("yes", "no"), ("B2", "B3")])):
        outcomes.append(outcome(write("s.yaml", dump_yaml(document))))
    (one, said), (other, also_said) = outcomes
    # What the file says in any case does not count as a word about this key.
    usual = {problem.message for problem in outcome(name)[1]}
    assert one != other or {problem.message for problem in [*said, *also_said]} - usual
