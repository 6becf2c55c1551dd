"""The app's server loses nothing, and lets nobody else in."""

import base64
import io
import json
import os
import shutil
import socket
from contextlib import suppress
from urllib.parse import quote

import psutil
import pytest
from inapp import serving
from PIL import Image
from sandbox import ROOT

import airsim
from airsim.base import maxima

pytestmark = pytest.mark.slow

SMALL = "map: {columns: 9, rows: 9}\nairfields: {east: {side: red, hex: A1}}\n"


def copy_of(app, example="hex-331"):
    return app.do("create", example=example)["file"]


def test_it_listens_on_loopback_alone(app):
    own = psutil.Process(app.process.pid).net_connections()
    if os.name == "nt" and not own:
        pytest.skip("Wine does not say whose a connection is")
    assert {one.laddr.ip for one in own if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("GET", "/", {}),
        ("GET", "/?token=wrong", {}),
        ("GET", "/?token=%D1%8F", {}),
        ("POST", "/wrong/do/create", {}),
        ("POST", "//do/create", {}),
        ("GET", "/wrong/file/output/report.html?token=~", {}),
        ("GET", "/?token=~", {"Host": "club.example"}),
        ("POST", "/~/do/create", {"Host": "127.0.0.1.club.example:80"}),
        ("POST", "/~/do/create", {"Origin": "http://club.example"}),
        ("POST", "/~/do/create", {"Origin": "http://127.0.0.1:1"}),
        ("POST", "/~/do/create", {"Origin": "null"}),
    ],
)
def test_a_stranger_is_refused(app, method, path, headers):
    before = sorted(app.folder.iterdir())
    status, body, _ = app.request(method, path, "{}", **headers)
    assert (status, app.token.encode() in body, sorted(app.folder.iterdir())) == (
        403,
        False,
        before,
    )
    assert app.request("GET", "/?token=~")[0] == 200


@pytest.fixture
def outside(app):
    secret = app.folder.parent / "secret"
    secret.mkdir(exist_ok=True)
    (secret / "plan.yaml").write_text("name: CLASSIFIED\n" + SMALL)
    (secret / "page.html").write_text("CLASSIFIED")
    (secret / "day.csv").write_text("id,aircraft,airfield\nCLASSIFIED,I-16,east\n")
    (secret / "board.tmx").write_text("<CLASSIFIED")
    Image.new("RGB", (8, 8)).save(secret / "board.png")
    if not (app.folder / "link").exists():
        with suppress(OSError):  # Only some users of Windows may make links.
            (app.folder / "link").symlink_to(secret, target_is_directory=True)
    return secret


def needs(link):
    if not link.is_symlink():
        pytest.skip("no link can be made here")


@pytest.mark.parametrize("way", ["../secret", "link", "{outside}", "a/../../secret", "..\\secret"])
def test_no_path_or_link_leads_outside_the_folder(app, outside, way):
    if way == "link":
        needs(app.folder / way)
    way, before = way.format(outside=outside), sorted(outside.iterdir())
    assert "folder" in app.refusal("open", file=f"{way}/plan.yaml")
    assert "folder" in app.refusal(
        "begin", campaign=f"{way}/plan.yaml", origin="scenario", name="x"
    )
    assert "folder" in app.refusal("start", kind="resume", title="", file=way, options={})
    assert app.request("GET", f"/~/file/{quote(way)}/page.html")[0] == 400
    assert app.upload_together([("new.csv", b"x")], into=f"{way}/")[0] == 400
    file = copy_of(app)
    for text in (
        f"{SMALL}flights: {way}/day.csv",
        SMALL.replace("rows: 9", f"rows: 9, from: {way}/board.tmx"),
        SMALL.replace("rows: 9", f"rows: 9, picture: {way}/board.png"),
    ):
        shown = app.act("rewrite", file, text=text)
        assert "outside the folder" in shown["problems"][0]["message"]
        assert "CLASSIFIED" not in json.dumps(shown)
        assert "picture" not in shown.get("board", {})
    assert [one for one in app.do("home")["scenario"] if "plan.yaml" in one["file"]] == []
    assert sorted(outside.iterdir()) == before


def test_results_are_not_written_through_a_link(tmp_path):
    (tmp_path / "club").mkdir()
    (tmp_path / "other").mkdir()
    with suppress(OSError):
        (tmp_path / "club" / "output").symlink_to(tmp_path / "other")
    needs(tmp_path / "club" / "output")
    with serving(tmp_path / "club") as own:
        job = own.carry_out("run", copy_of(own))
    assert "outside the folder" in job["errors"][0]
    assert list((tmp_path / "other").iterdir()) == []


def test_uploads_have_limits_and_replace_nothing(app):
    assert "over the limit" in app.upload("big.csv", b"x" * (maxima.FILE_BYTES + 1))[1]["errors"][0]
    assert "only these kinds" in app.upload("page.html", b"<p>")[1]["errors"][0]
    names = [app.upload("день.csv", data)[1]["files"][0] for data in (b"a", b"b", b"a")]
    assert names == ["день.csv", "день-2.csv", "день.csv"]
    assert app.upload("../up.csv", b"a")[1] == {"files": ["-up.csv"]}
    assert (app.folder / "день.csv").read_bytes() == b"a"


def test_a_page_from_the_folder_cannot_act_as_the_app(app):
    (app.folder / "sent.html").write_text("<script></script>")
    _, _, headers = app.request("GET", "/~/file/sent.html")
    policy = headers["Content-Security-Policy"]
    assert policy.startswith("sandbox ")
    assert "allow-same-origin" not in policy
    assert app.request("GET", f"/~/file/{copy_of(app)}")[0] == 404


@pytest.mark.parametrize(
    "body", ["", "[]", "{", '{"file": 3}', '{"file": "a.yaml", "more": 1}', "[" * 100_000]
)
def test_a_request_that_makes_no_sense_is_an_error_and_no_fault(app, body):
    assert app.request("POST", "/~/do/open", body)[0] == 400


def test_a_port_in_use_is_a_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("app", "--no-browser", "--port", taken.getsockname()[1])
    assert (done.status, "cannot be used" in done.err) == (2, True)


def test_unsaved_work_and_its_history_outlast_a_killed_server(tmp_path):
    with serving(tmp_path) as first:
        file = copy_of(first)
        original = (tmp_path / file).read_text("utf-8")
        first.set(file, "turns", 9)
        first.set(file, "turns", 10)
        workers = psutil.Process(first.process.pid).children()
        first.process.kill()
    with serving(tmp_path) as second:
        assert second.token != first.token
        assert second.do("home")["scenario"][0]["unsaved"]
        assert second.do("open", file=file)["values"]["turns"] == 10
        assert (tmp_path / file).read_text("utf-8") == original
        assert second.act("history", file, move="undo")["values"]["turns"] == 9
        second.act("save", file)
    assert (tmp_path / file).read_text("utf-8") == original.replace("turns: 8", "turns: 9")
    _, alive = psutil.wait_procs(workers, timeout=10)
    assert [one for one in alive if one.status() != psutil.STATUS_ZOMBIE] == []


def test_a_change_on_disk_is_overwritten_only_by_one_who_has_seen_it(app):
    file = copy_of(app)
    mine = app.set(file, "turns", 9)
    (app.folder / file).write_text(SMALL)
    seen = app.do("standing", file=file)["conflict"]
    (app.folder / file).write_text("turns: 3\n" + SMALL)
    for over in (None, seen):
        assert app.answer("save", file=file, revision=mine["revision"], over=over)[0] == 409
    app.act("save", file, over=app.do("standing", file=file)["conflict"])
    assert (app.folder / file).read_text("utf-8") == mine["text"]
    assert app.act("history", file, move="undo")["values"]["turns"] == 3


def test_a_mistake_leaves_the_rest_of_the_plan_drawn(app):
    file = copy_of(app)
    shown = app.set(file, "flights.li2.orders.0.hex", "9999")
    assert [one["keys"] for one in shown["problems"] if one["isMistake"]] == [
        ["flights", "li2", "orders", 0, "hex"]
    ]
    assert {route["flight"] for route in shown["plan"]["routes"]} == {"lagg3", "i16"}
    assert app.set(file, "turns", 9)["values"]["turns"] == 9


def test_new_labels_leave_everything_on_its_hex(app):
    file = copy_of(app)
    before = app.do("open", file=file)["plan"]["routes"]
    shown = app.set(file, "map.labels", [{"format": "{row:02}{column:02}"}])
    assert (shown["plan"]["routes"], shown["values"]["airfields"]["east"]["hex"]) == (
        before,
        "0613",
    )


def test_the_chances_are_those_of_a_batch_and_the_gain_that_of_a_comparison(app):
    file = copy_of(app)
    app.act("history", file, move="pin")
    app.set(file, "flights.i16.grounded", True)
    chances = app.do("chances", file=file, look=0)
    variants = {"new": {"flights.i16.grounded": True}}
    wanted = airsim.compare("hex-331", variants=variants, runs=chances["runs"], seed=1)
    assert dict(chances["wins"])["soviet"] == wanted.results[1]["metrics"]["side.soviet.win"]
    margin = wanted.differences["new"]["side.soviet.margin"]
    assert chances["gains"][1]["margin"] == margin | {"sure": True}


def test_each_study_runs_on_unsaved_changes_to_linked_sheets(app):
    shutil.copytree(ROOT / "tests/cases/kuban", app.folder / "kuban")
    file, sheet = "kuban/kuban.yaml", (app.folder / "kuban/day1.csv").read_bytes()
    app.set(file, "flights.як1.name", "Сокол")
    for kind, options in {
        "run": {"seed": 1},
        "odds": {"flights": ["як1", "bf1"]},
        "sweep": {"path": "flights.як1.orders.0.radius", "values": "1, 2", "runs": 10},
        "interactions": {"flights": ["як1", "як2"], "runs": 10},
    }.items():
        job = app.carry_out(kind, file, **options)
        page = app.request("GET", f"/~/file/{quote(job['page'])}")[1].decode()
        assert "Сокол" in page
        assert job["page"] in [one["file"] for one in app.do("home")["result"]]
    app.act("save", file)
    assert airsim.load(app.folder / file).to_dict()["flights"]["як1"]["name"] == "Сокол"
    assert (app.folder / "kuban/day1.csv").read_bytes() == sheet


def test_a_photo_taken_at_an_angle_is_straightened_by_four_hexes(app):
    photo, spots = (
        Image.new("RGB", (400, 300), "white"),
        [(70, 40), (330, 70), (380, 270), (20, 240)],
    )
    colours = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)]
    for (x, y), colour in zip(spots, colours, strict=True):
        photo.paste(colour, (x - 6, y - 6, x + 6, y + 6))
    photo.save(app.folder / "table.png")
    corners = [share for x, y in spots for share in (x / 400, y / 300)]
    board = app.set(copy_of(app), "map.picture", {"file": "table.png", "corners": corners})["board"]
    flat = Image.open(io.BytesIO(base64.b64decode(board["picture"]["url"].partition(",")[2])))
    left, top, right, bottom = board["extent"]
    for label, colour in zip(("0101", "1601", "1611", "0111"), colours, strict=True):
        x, y = next(hex[:2] for hex in board["hexes"] if hex[2] == label)
        at = (x - left) / (right - left) * flat.width, (y - top) / (bottom - top) * flat.height
        assert flat.getpixel(at) == pytest.approx(colour, abs=40)
