"""Plots are drawn, hold what happened, and keep users' text as text."""

import json
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from generated import make
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image
from sandbox import errors_of, write

import airsim
from airsim.report import runs
from airsim.report.story import Story

HOSTILE = "_$\\frac{Звено$ <b>"


def texts(path):
    """Matplotlib draws letters as shapes, and keeps each text in a comment."""
    ElementTree.parse(path)
    return re.findall("<!-- (.*?) -->", Path(path).read_text("utf-8"))


def test_a_run_draws_its_map_timeline_and_fights():
    airsim.run("hex-331", dice="hex-331", out="o", plots="svg")
    assert {"331", "bf109", " lagg3: LaGG-3, soviet", "3–6"} <= set(texts("o/map.svg"))
    assert {"li2 (Li-2)", "zone 0907"} <= set(texts("o/timeline.svg"))
    assert {"1.1", "2.1", "hits: 4", "broken", "withdrew"} <= set(texts("o/fight-1.svg"))


def test_the_timeline_follows_the_worked_example():
    sorties = {
        one.flight: one for one in Story(airsim.run("hex-331", dice="hex-331").events).sorties
    }
    assert [activity for _, activity in sorties["li2"].activities] == [
        "outbound",
        "fighting",
        "outbound",
        "on_task",
        "homebound",
    ]
    assert (sorties["bf109"].end, sorties["i16"].end) == (2, 6)


def test_users_text_stays_text_and_cyrillic_draws():
    changes = {"name": HOSTILE, "flights.bf109.name": HOSTILE, "airfields.west.name": HOSTILE}
    airsim.run("hex-331", seed=1, overrides=changes, out="o", plots="svg", lang="ru")
    for name in ("map", "timeline", "fight-1"):
        assert any("$\\frac{Звено$" in text for text in texts(f"o/{name}.svg"))
        assert "LastResort" not in Path(f"o/{name}.svg").read_text("utf-8")


def test_labels_on_the_map_keep_apart():
    scenario = airsim.load("crossing")
    figure = runs.run_plots(scenario, airsim.run(scenario, seed=1).events, "")[0].draw()
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    labels = [text for text in figure.axes[0].texts if text.get_zorder() > 1]
    boxes = [Text.get_window_extent(text, renderer).padded(-1) for text in labels]
    assert {"west", "Bridge", "fight 1, turn 2"} <= {text.get_text() for text in labels}
    assert not [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]


@pytest.mark.parametrize("seed", [0, 2, 5])
def test_any_run_and_any_plan_can_be_drawn(seed):
    document = make(seed)
    fights = airsim.run(document, seed=1, out="o").metrics["fights"]
    airsim.check(document, out="p")
    assert len(list(Path("o").glob("fight-*.png"))) == fights
    assert all(
        Image.open(path).width > 500 for path in ("o/map.png", "o/timeline.png", "p/plan.png")
    )


def test_a_phase_in_which_nothing_flies_can_be_drawn():
    document = {"map": {"columns": 1, "rows": 1}, "airfields": {"a": {"side": "x", "hex": "A1"}}}
    airsim.run(document, seed=1, out="o")
    airsim.batch(document, runs=2, seed=1, out="b")
    assert Path("o/timeline.png").exists()
    assert Path("b/map.png").exists()


def test_a_picture_of_the_board_lies_under_the_grid():
    Path("club").mkdir()
    Image.new("RGB", (300, 200), (255, 0, 255)).save("club/board.png")
    document = airsim.load("recon").to_dict()
    document["map"]["picture"] = {"file": "board.png", "opacity": 1}
    airsim.run(write("club/s.json", json.dumps(document)), seed=1, out="o")
    colours = Image.open("o/map.png").convert("RGB").getcolors(10**6)
    assert max(colours)[1] == (255, 0, 255)
    assert "data:image/jpeg" in Path("o/replay.html").read_text("utf-8")
    Path("club/board.png").unlink()
    assert errors_of(airsim.load, "club/s.json")[0].path == "map.picture.file"
    assert airsim.replay("o").exists()


@pytest.mark.parametrize(
    ("command", "plots"),
    [
        ("odds last-man --plot", "odds"),
        ("odds I-16 vs I-16 --stages 0 --plot", "odds"),
        ("matchups --plot", "matchups"),
        ("batch hex-331 --runs 30", "completion map scores"),
        ("compare hex-331 --variant d10:rules.combat=d10 --runs 30", "differences"),
        ("sweep hex-331 --vary rules.combat=pool,d10 --runs 10", "sweep"),
        (
            "sweep recon --vary turns=1,2 --vary first_turn=1 --vary name=a,b --runs 1",
            "sweep-1 sweep-2",
        ),
        ("interactions escort --runs 10", "interactions"),
        ("plan drop-zone --budget 60", "payoffs"),
        ("plan area.yaml --budget 200", "candidates map"),
        ("campaign three-days --runs 10", "campaign"),
    ],
)
def test_each_study_draws_its_plots(cli, command, plots):
    write(
        "area.yaml",
        "scenario: patrol\n"
        "choices: {soviet: {vary: {flights.i16.order.hex: {around: H4, radius: 1}}}}",
    )
    assert cli(*command.split(), "--out", "o").status == 0
    assert sorted(path.stem for path in Path("o").glob("*.png")) == plots.split()
