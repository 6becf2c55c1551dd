"""Whatever airsim writes, it reads back the same, with names in any language."""

import json
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sandbox import write

import airsim
from airsim.reading.nodes import from_python
from airsim.reading.rows import csv_rows
from airsim.reading.text import read_text
from airsim.reading.yamlfile import dump_yaml, read_yaml

# A few letters that recur, as in К1, К2 and К3, are what a guess at the encoding gets wrong.
WORDS = st.one_of(
    st.text(letters, min_size=1, max_size=6)
    for letters in ("КРСЯёйакл№«»", "ÄÖÜäöüßJg„“", "歼击机轰炸队東（）")
)
NAMES = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)
FLIGHTS = 8


def day(word):
    """Everything in it that can have a name is called by that word and a number."""
    us, them, ours, theirs, depot, place, card, wood, title = (f"{word}{n}" for n in range(21, 30))
    flights = {
        f"{word}{n}": {"aircraft": card, "airfield": ours, "name": f"{word} {n}"}
        for n in range(1, FLIGHTS)
    }
    flights[f"{word}1"]["order"] = {"type": "patrol", "hex": place}
    strike = {"type": "strike", "site": depot}
    flights[f"{word}{FLIGHTS}"] = {"aircraft": "Ju-87", "airfield": theirs, "order": strike}
    return {
        "name": title,
        "turns": 4,
        "map": {"columns": 8, "rows": 4, "places": {place: "E2"}, "terrain": {wood: ["B1"]}},
        "aircraft": {card: {"base": "I-16"}},
        "airfields": {ours: {"side": us, "hex": "H2"}, theirs: {"side": them, "hex": "A2"}},
        "sites": {depot: {"side": us, "kind": "target", "hex": place, "points": 5}},
        "flights": flights,
    }


def tree(path):
    problems = []
    read = read_yaml(Path(path), problems).plain()
    assert problems == []
    return read


def a_run(word):
    played = airsim.run("day.yaml", seed=1, stop_after=1, save_state="s.yaml", out="o", plots=None)
    assert tree("s.yaml") == from_python(played.state).plain()
    assert list(airsim.load("s.yaml").flights) == list(airsim.load("day.yaml").flights)
    assert airsim.load("o/summary.json").to_dict() == airsim.load("day.yaml").to_dict()


def a_refereed_game(word):
    airsim.referee("day.yaml", seed=1, out="o").finish(plots=None)
    again = airsim.run("day.yaml", dice="o/game.dice.yaml")
    assert again.metrics == airsim.run("day.yaml", seed=1).metrics


def a_campaign(word):
    whole = airsim.campaign("war.yaml", seed=1)
    half = airsim.campaign(
        "war.yaml", seed=1, stop_after=1, save_roster="r.yaml", out="o", plots=None
    )
    assert tree("r.yaml") == tree("o/roster.yaml") == from_python(half.roster).plain()
    assert airsim.campaign("war.yaml", seed=1, roster="r.yaml").roster == whole.roster


def an_umpired_game(word):
    us, them, patrol = f"{word}21", f"{word}22", {"type": "patrol", "hex": f"{word}26"}
    airsim.umpire("war.yaml", name=word, seed=1, out="o", plots=None)
    templates = {tree(path)["side"]: path for path in Path("o/handouts").glob("*/*/orders.yaml")}
    assert list(tree(templates[us])["orders"]) == [f"{word}{n}" for n in range(1, FLIGHTS)]
    assert airsim.load(templates[us].with_name("known.yaml")).flights[f"{word}2"].side == us
    airsim.umpire("o", [{"side": us, "orders": {f"{word}2": patrol}}], plots=None)
    airsim.umpire("o", [templates[them]], plots=None)
    assert tree("o/umpire.yaml")["game"] == word
    assert tree("o/roster.yaml")["flights"][f"{word}2"]
    assert airsim.umpire("o", plots=None).warnings == []
    events = map(json.loads, read_text(Path("o/phase-1/events.jsonl"), []).splitlines())
    assert f"{word}2" in {event.get("flight") for event in events}


def a_plan(word):
    airsim.plan("day.yaml", side=f"{word}21", budget=200, seed=1, jobs=1, out="o", plots=None)
    ordered = airsim.load("day.yaml", orders=["o/best-orders.yaml"]).to_dict()["flights"]
    planned = airsim.load("o/best-plan.yaml").to_dict()["flights"]
    assert ordered[f"{word}1"] == planned[f"{word}1"]


def a_batch(word):
    played = airsim.batch("day.yaml", runs=2, seed=1, jobs=1, rows="csv", out="o", plots=None)
    assert airsim.resume("o", jobs=1, plots=None).metrics == played.metrics
    for name in ("runs.csv", "summary.csv"):
        rows = csv_rows(read_text(Path("o", name), []), ",", name)
        assert f"flight.{word}1.lost" in {cell for row in rows for cell in row.cells.values()}


@pytest.mark.parametrize(
    "work", [a_run, a_refereed_game, a_campaign, an_umpired_game, a_plan, a_batch]
)
@settings(max_examples=max(1, settings().max_examples // 40))
@given(word=NAMES)
@example(word="№")
def test_every_kind_of_file(work, word):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write("day.yaml", json.dumps(day(word)))
        write("war.yaml", "phases: [{scenario: day.yaml}, {scenario: day.yaml}]")
        work(word)
        for path in Path().rglob("*"):
            if path.suffix in (".yaml", ".json", ".jsonl", ".csv", ".txt"):
                problems = []
                assert read_text(path, problems).split() == path.read_text("utf-8-sig").split()
                assert problems == []


@given(NAMES, st.integers(1, 30))
def test_a_file_of_little_but_names(word, count):
    data = {f"{word}{number}": word for number in range(count)}
    assert tree(write("names.yaml", dump_yaml(data))) == data
