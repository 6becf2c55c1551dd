"""Plots are drawn, hold what happened, and keep users' text as text."""

import io
import json
import os
import re
import struct
import subprocess
import sys
import warnings
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pytest
from generated import make
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image, ImageOps
from PIL.PngImagePlugin import putchunk
from sandbox import errors_of, write

import airsim
from airsim.game import report
from airsim.present import geometry
from airsim.present.picture import board_picture
from airsim.present.plots import batches, grids
from airsim.present.plots.marks import Marks
from airsim.present.plots.style import render, shortened
from airsim.present.story import Story
from airsim.rules.board import LAYOUTS, Board
from airsim.runner.intervals import Estimate
from airsim.scenario.map.spec import PictureSpec

HOSTILE = "_$\\frac{Звено$ <b>"


def texts(path):
    """Matplotlib draws letters as shapes, and keeps each text in a comment."""
    ElementTree.parse(path)
    return re.findall("<!-- (.*?) -->", Path(path).read_text("utf-8"))


def plots_of(source):
    scenario = airsim.load(source)
    plots = report.run_plots(scenario, airsim.run(scenario, seed=1).events, "title", {})
    return {plot.name: plot for plot in plots}


def written_on(figure):
    return {text.get_text() for text in figure.findobj(Text)}


def melee(count, **flight):
    """`count` flights of each side, which all meet."""
    flight |= {"aircraft": "I-16", "count": count, "order": {"type": "patrol", "hex": "E3"}}
    return {
        "map": {"columns": 9, "rows": 5},
        "airfields": {"a": {"side": "red", "hex": "A3"}, "b": {"side": "blue", "hex": "I3"}},
        "flights": {"r": flight | {"airfield": "a"}, "u": flight | {"airfield": "b"}},
    }


def test_a_run_draws_its_map_timeline_and_fights():
    airsim.run("hex-331", dice="hex-331", out="o", plots="svg")
    assert {"bf109", " lagg3: LaGG-3, soviet", "3–6"} <= set(texts("o/map.svg"))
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
    changes = dict.fromkeys(["russian", "flights.bf109.russian", "airfields.west.russian"], HOSTILE)
    airsim.run("hex-331", seed=1, overrides=changes, out="o", plots="svg", lang="ru")
    for name in ("map", "timeline", "fight-1"):
        assert any("$\\frac{Звено$" in text for text in texts(f"o/{name}.svg"))
        assert "LastResort" not in Path(f"o/{name}.svg").read_text("utf-8")


def test_labels_on_the_map_keep_apart():
    scenario = airsim.load("crossing")
    figure = report.run_plots(scenario, airsim.run(scenario, seed=1).events, "", {})[0].draw()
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


def test_a_png_is_sound_and_nothing_touches_its_edge():
    for plot in plots_of("hex-331").values():
        image = render(plot, "png")
        Image.open(io.BytesIO(image)).verify()
        picture = Image.open(io.BytesIO(image))
        assert round(picture.info["dpi"][0]) == 130
        left, top, right, bottom = ImageOps.invert(picture.convert("L")).getbbox()
        assert 10 < min(left, top, picture.width - right, picture.height - bottom) < 40


def test_a_number_made_of_markers_looks_like_text():
    def ink(write_on):
        canvas = FigureCanvasAgg(Figure(figsize=(3, 1)))
        marks = Marks(canvas.figure.add_axes((0, 0, 1, 1), frameon=False))
        write_on(marks)
        marks.draw()
        canvas.draw()
        dark = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., 0] < 128)
        return np.asarray(dark.crop(dark.getbbox()).convert("L").resize((16, 4)), float)

    markers = ink(lambda marks: marks.number((0.5, 0.5), "A107", "black", 50))
    text = ink(lambda marks: marks.axes.text(0.5, 0.5, "A107", size=50, ha="center", va="center"))
    assert abs(markers - text).mean() < 12


def test_the_number_of_a_dark_hex_is_light():
    scenario = airsim.load(melee(1))
    dark, pale = scenario.board.at(4, 2), scenario.board.at(6, 2)
    figure = batches.choice_map(scenario, {dark: 9, pale: 0}, dark, "", "")
    white = [line for line in figure.axes[0].lines if line.get_color() == "white"]
    assert {line.get_xdata()[0] for line in white} == {scenario.board.centre(dark)[0]}


def test_threads_draw_what_one_thread_draws():
    plots = [*plots_of("hex-331").values()]
    alone = [render(plot, "png") for plot in plots]
    settings, filters = mpl.rcParams.copy(), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(render, plots * 2, ["png"] * 2 * len(plots))) == alone * 2
    assert (mpl.rcParams.copy(), warnings.filters) == (settings, filters)


@pytest.mark.parametrize("image_format", ["png", "svg"])
def test_the_users_style_neither_shows_nor_changes(image_format):
    plot = plots_of("hex-331")["timeline"]
    plain = render(plot, image_format)
    own = {"savefig.transparent": True, "figure.autolayout": True, "font.weight": "bold"}
    with matplotlib.style.context(["dark_background", own]):
        settings = mpl.rcParams.copy()
        assert render(plot, image_format) == plain
        assert mpl.rcParams.copy() == settings


@pytest.mark.parametrize("backend", ["module://matplotlib_inline.backend_inline", "absent", "pdf"])
def test_the_users_backend_and_matplotlibrc_neither_show_nor_change(backend):
    write("matplotlibrc", "figure.facecolor: black\nfont.family: serif\n")
    script = (
        "import airsim, os; airsim.run('recon', seed=1, out='o'); import matplotlib as mpl;"
        "print(os.environ['MPLBACKEND'], mpl.rcParams['figure.facecolor'], mpl.get_backend())"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"MPLBACKEND": backend}, text=True
    ).split()
    assert printed[:2] == [backend, "black"]
    assert (printed[2] == "pdf") == (backend == "pdf")
    airsim.run("recon", seed=1, out="plain")
    assert Path("o/map.png").read_bytes() == Path("plain/map.png").read_bytes()


@pytest.mark.parametrize(
    ("labels", "short"),
    [
        (["Guards", "Night  Bomber\nRegiment"], ["Guards", "Night Bomber Re…"]),
        (["Night Bomber Wing 1", "Night Bomber Wing 2"], ["Night Bomber W…1", "Night Bomber W…2"]),
        (["The long road north", "The long road north"], ["The long road n…"] * 2),
        (
            ["hex=A1, start=1, radius=2", "hex=A1, start=1, radius=3"],
            ["hex=A1,…radius=2", "hex=A1,…radius=3"],
        ),
    ],
)
def test_a_shortened_label_keeps_what_tells_it_apart(labels, short):
    assert shortened(labels, 16) == short


@given(
    st.lists(st.lists(st.sampled_from(["Regiment", "a", "b=1", "…", "x" * 20])).map(" ".join)),
    st.integers(2, 40),
)
def test_labels_that_differ_still_differ_when_shortened(labels, most):
    short = shortened(labels, most)
    assert len(set(short)) == len(set(labels)) == len(set(zip(labels, short, strict=True)))


def test_long_names_are_told_apart_on_every_plot_of_a_run():
    document = melee(2)
    for id, side in (("r", "Red"), ("u", "Blue")):
        document["flights"][id]["name"] = f"Fighter Regiment of the Southern Front, {side}"
    for plot in plots_of(document).values():
        names = " | ".join(written_on(plot.draw()))
        assert all(re.search(f"Fight[^|]*…{side}[^|]*{n}", names) for side in "RB" for n in "12")


def test_long_names_are_told_apart_on_the_plots_of_studies():
    names = ["flights.a-very-long-name.order.radius=1, " * 2 + f"start={n}" for n in (7, 8)]
    mean = Estimate(1, 0, 2, 10)
    for figure in (
        grids.intervals_plot("", [grids.Intervals("", [(name, mean) for name in names])]),
        grids.heat_map("", [[1], [2]], [[""], [""]], ("", names), ("", ["x"])),
        batches.curve_panels("", ("", names), {"": {"": [mean, mean]}}),
        batches.curve_panels("", ("", [1]), {"": {name: [mean] for name in names}}),
        batches.completion(airsim.load(melee(1) | {"turns": 1}), {name: [1] for name in names}, ""),
    ):
        assert {"…start=7", "…start=8"} <= {text.strip()[-8:] for text in written_on(figure)}


@pytest.mark.parametrize(
    ("file", "mode", "colour", "options", "seen"),
    [
        ("png", "I;16", 0x4000, {}, (64, 64, 64)),
        ("png", "I;16", 0x4000, {"transparency": 0x4000}, (255, 255, 255)),
        ("png", "I;16", 0x4000, {"transparency": 64}, (64, 64, 64)),
        ("png", "1", 0, {}, (0, 0, 0)),
        ("png", "LA", (0, 128), {}, (127, 127, 127)),
        ("png", "P", (200, 0, 0), {}, (200, 0, 0)),
        ("png", "P", (200, 0, 0), {"transparency": 0}, (255, 255, 255)),
        ("jpg", "L", 64, {}, (64, 64, 64)),
        ("jpg", "CMYK", (0, 255, 255, 0), {}, (255, 0, 0)),
    ],
)
def test_a_picture_of_any_mode_keeps_its_colours(file, mode, colour, options, seen):
    Image.new(mode, (8, 8), colour).save(f"board.{file}", **options)
    assert (
        board_picture(PictureSpec(file=f"board.{file}"), Board(2, 2, "flat-even")).getpixel((4, 4))
        == seen
    )


@pytest.mark.parametrize(("colour_type", "channels"), [(4, 1), (6, 3)])
def test_a_picture_with_16_bits_of_alpha_keeps_its_colours(colour_type, channels):
    """Pillow cannot write one."""
    with Path("board.png").open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        putchunk(file, b"IHDR", struct.pack(">IIBB3x", 1, 1, 16, colour_type))
        putchunk(file, b"IDAT", zlib.compress(b"\0" + b"\x40\0" * channels + b"\x80\0"))
        putchunk(file, b"IEND")
    assert board_picture(PictureSpec(file="board.png"), Board(2, 2, "flat-even")).getpixel(
        (0, 0)
    ) == (159, 159, 159)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_outline_has_the_sides_that_only_one_hex_has(layout):
    def middle(start, end):
        return round((start[0] + end[0]) * 20), round((start[1] + end[1]) * 20)

    for size, radius in product([(1, 1), (1, 4), (4, 1), (2, 2), (5, 6)], [0, 1, 3, 200]):
        board = Board(*size, layout)
        discs = [board.area(centre, radius) for centre in board.positions]
        holed = [board.positions.keys() - set(disc) for disc in discs]
        for area in [*discs, *holed, *(disc[::2] for disc in discs)]:
            shapes = [geometry.corners(board, hex) for hex in area]
            sides = Counter(middle(shape[n - 1], shape[n]) for shape in shapes for n in range(6))
            loops = geometry.outline(board, area)
            outline = [middle(loop[n - 1], loop[n]) for loop in loops for n in range(len(loop))]
            assert sorted(outline) == sorted(side for side in sides if sides[side] == 1)


def test_a_wide_zone_takes_no_more_shapes_than_a_narrow_one():
    def shapes(reach):
        document = melee(1) | {"map": {"columns": 40, "rows": 40}}
        document["sites"] = {"guns": {"kind": "flak", "side": "red", "hex": "T20", "range": reach}}
        document["flights"]["r"]["order"] = {"type": "patrol", "hex": "E3", "radius": reach}
        layers = plots_of(document)["map"].draw().axes[0].patches
        return [len(one.get_path().to_polygons()) for one in layers if one.get_zorder() == 2]

    assert shapes(200) == shapes(1) == [1, 1, 1]


def test_a_fight_too_large_to_read_is_drawn_in_part_and_says_so():
    plots = plots_of(melee(40))
    figure = plots["fight-1"].draw()
    assert "(flights: 24 of 80)" in figure.get_suptitle()
    assert {text[0] for text in written_on(figure) if text.endswith("\nI-16")} == {"r", "u"}
    assert any(re.fullmatch(r"red −\d+", text) for text in written_on(plots["map"].draw()))


def test_a_timeline_too_long_to_read_is_drawn_in_part_and_says_so(monkeypatch):
    monkeypatch.setattr("airsim.present.plots.timeline._MOST_FLIGHTS", 4)
    assert plots_of(melee(4))["timeline"].draw().get_suptitle() == "title (flights: 4 of 8)"
