"""Files that are brought into the app are played as they were meant, and replace nothing."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from urllib.parse import quote

import pytest
from PIL import Image

import airsim

pytestmark = pytest.mark.slow

FIELDS = "airfields: {east: {side: red, hex: A1}}\n"
BOARD = "map: {columns: 9, rows: 9}\n" + FIELDS


def sheet(aircraft):
    return f"id,aircraft,airfield\nfirst,{aircraft},east\n"


def tiled(tileset):
    return (
        '<map orientation="hexagonal" width="2" height="1" staggeraxis="x" staggerindex="odd">'
        f'<tileset firstgid="1" source="{tileset}"/>'
        '<layer name="a" width="2" height="1"><data encoding="csv">1,1</data></layer></map>'
    )


def tiles(terrain):
    return f'<tileset name="land"><tile id="0" type="{terrain}"/></tileset>'


def flown(app, file):
    return app.do("open", file=file)["plan"]["flights"][0]["aircraft"]


def terrain(app, file):
    return list(app.do("open", file=file)["board"]["terrain"])


def test_a_plan_that_comes_with_a_corrected_sheet_plays_that_sheet(app):
    plan = f"# Вторник\r\n{BOARD}flights:   day.csv  # не трогать\r\n"
    first, _ = app.bring_in({"tuesday.yaml": plan, "day.csv": sheet("I-16")})
    second, stored = app.bring_in({"tuesday.yaml": plan, "day.csv": sheet("LaGG-3")})
    assert (flown(app, first), flown(app, second)) == ("I-16", "LaGG-3")
    assert (app.folder / second).read_bytes() == plan.replace("day.csv", stored).encode()
    assert app.bring_in({"day.csv": sheet("LaGG-3"), "tuesday.yaml": plan}) == [stored, second]


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("Target X.csv", "Target X.csv"),
        ("aux.csv", "aux.csv"),
        ("sheets/Upper.CSV", "upper.csv"),
        ("'C:\\Users\\Вова\\whole path.csv'", "whole path.csv"),
        ("май.csv", "маи\u0306.csv"),
        ("第" * 80 + ".csv", "第" * 80 + ".csv"),
    ],
    ids=["ending in x", "reserved", "case", "absolute", "from macOS", "long"],
)
def test_a_sheet_of_any_name_stays_linked(app, link, name):
    plan, _ = app.bring_in({"named.yaml": f"{BOARD}flights: {link}\n", name: sheet("Po-2")})
    assert flown(app, plan) == "Po-2"


def test_a_name_is_kept_unless_windows_reserves_it(app):
    names = app.bring_in(dict.fromkeys(["Box X.csv", "aux.orders.yaml", "NUL .txt"], "a: 1"))
    assert names == ["Box X.csv", "aux-x.orders.yaml", "nul-x.txt"]
    assert app.bring_in({"aux.orders.yaml": "a: 2"}) == ["aux-x-2.orders.yaml"]


@pytest.mark.parametrize(
    ("link", "kind"), [("hex.tsx", "sea"), ("tilesets/hex.tsx", "lake"), ("../hex.tsx", "marsh")]
)
def test_a_map_finds_the_tileset_that_came_with_it(app, link, kind):
    plan = f"map: {{from: maps/field.tmx}}\n{FIELDS}"
    file, *_ = app.bring_in({"field.yaml": plan, "field.tmx": tiled(link), "hex.tsx": tiles(kind)})
    assert terrain(app, file) == [kind]


def test_so_does_a_map_in_json(app):
    layers = [{"width": 1, "height": 1, "data": [1]}]
    board = {"orientation": "hexagonal", "width": 1, "height": 1, "layers": layers}
    board["tilesets"] = [{"firstgid": 1, "source": "../наборы/лес.tsx"}]
    plan = f"map: {{from: one.tmj}}\n{FIELDS}"
    sent = {"one.yaml": plan, "one.tmj": json.dumps(board), "лес.tsx": tiles("forest")}
    assert terrain(app, app.bring_in(sent)[0]) == ["forest"]


def test_a_picture_and_a_campaigns_plans_are_linked_too(app):
    picture = BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    plan = f"map: {{columns: 9, rows: 9, picture: /home/vova/scan.png}}\n{FIELDS}turns: "
    app.bring_in({"front.yaml": plan + "3"})
    campaign, *_ = app.bring_in(
        {"war.yaml": "phases: [front]", "front.yaml": plan + "5", "scan.png": picture.getvalue()}
    )
    assert (app.folder / campaign).read_text() == "phases: [front-2.yaml]"
    assert "picture" in app.do("open", file="front-2.yaml")["board"]


@pytest.mark.parametrize("name", ["notepad.txt", "notepad.yaml.txt"])
def test_a_plan_that_notepad_called_txt_is_a_plan(app, name):
    assert app.bring_in({name: BOARD.encode("utf-16")}) == ["notepad.yaml"]
    assert "notepad.yaml" in [one["file"] for one in app.do("home")["scenario"]]


def test_a_missing_sheet_or_tileset_is_named_and_can_be_supplied(app):
    plan = f"map: {{from: bare.tmx}}\n{FIELDS}flights: ../lost.csv\n"
    file, _ = app.bring_in({"bare.yaml": plan, "bare.tmx": tiled("art/gone.tsx")})
    missing = {one["name"]: one["link"] for one in app.do("missing", file=file)["missing"]}
    assert missing == {"gone.tsx": "art/gone.tsx", "lost.csv": "../lost.csv"}
    given = app.bring_in({"found.tsx": tiles("town"), "found.csv": sheet("Il-2")})
    for link, stored in zip(missing.values(), given, strict=True):
        app.act("relink", file, link=link, stored=stored)
    assert (app.do("missing", file=file), terrain(app, file)) == ({"missing": []}, ["town"])
    app.act("save", file)
    assert airsim.load(app.folder / file).to_dict()["flights"]["first"]["aircraft"] == "Il-2"


def test_orders_of_one_name_never_overwrite_each_other(app):
    sent = [("orders.yaml", f"side: side {n}".encode()) for n in range(12)]
    with ThreadPoolExecutor(6) as pool:
        pairs = pool.map(lambda n: app.upload_together(sent[n : n + 2], "inbox/"), range(0, 12, 2))
    names = [name for _, answer in pairs for name in answer["files"]]
    assert [(app.folder / name).read_bytes() for name in names] == [data for _, data in sent]
    assert not [one for one in app.do("home")["scenario"] if one["file"].startswith("inbox")]


def test_nothing_is_stored_if_one_file_is_refused(app):
    status, answer = app.upload_together([("sound.csv", b"a"), ("page.html", b"<p>")])
    assert (status, "page.html" in answer["errors"][0]) == (400, True)
    assert not (app.folder / "sound.csv").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("name", ["План".encode("cp1251"), b"day 1: dawn", b"50%CF", b"a\\b"])
def test_a_plan_of_any_name_is_listed_opened_and_played(app, name):
    before = {one["file"] for one in app.do("home")["scenario"]}
    path = app.folder / os.fsdecode(name + b".yaml")
    path.write_text(BOARD + "flights: {first: {aircraft: I-16, airfield: east}}")
    (file,) = {one["file"] for one in app.do("home")["scenario"]} - before
    assert app.carry_out("batch", file, runs=2)["errors"] == []
    app.set(file, "turns", 2)
    assert app.request("GET", f"/~/file/{quote(app.carry_out('run', file)['page'])}")[0] == 200
    app.act("save", file)
    assert "turns: 2" in path.read_text()
