"""What the app's jobs play, what they leave, and how their orders get into a plan."""

import asyncio
import html
import json
import re
import shlex
import time
from pathlib import Path

import pytest
import uvicorn

import airsim
from airsim.commands.declaration import Option
from airsim.scenario.editing import Document
from airsim.webapp import form_values, found_orders

pytestmark = pytest.mark.slow

RAID = """\
turns: 6
map: {columns: 12, rows: 7}
airfields:
  east: {side: soviet, hex: "1104"}
  west: {side: german, hex: "0104"}
sites:
  fuel: {side: german, kind: target, hex: "0802", strength: 1, points: 3}
  food: {side: german, kind: target, hex: "0806", strength: 1, points: 3}
flights:
  # The raid
  il2: {aircraft: Il-2, airfield: east, count: 2, name: Hump}
  scout: {aircraft: Po-2, airfield: east}  # stays at home
  guard:
    aircraft: Hs-126B1
    airfield: west
    orders: [{type: recon, hex: "0204"}]  # not to be touched
"""
STRIKE = {site: [{"type": "strike", "site": site}] for site in ("fuel", "food")}


def plan_called(app, name, text=RAID):
    (app.folder / name).write_text(text, "utf-8")
    return name


def copy_of(app, example="hex-331"):
    return app.do("create", example=example)["file"]


def test_found_orders_change_nothing_that_was_edited_meanwhile(app):
    file = plan_called(app, "search.yaml")
    job = app.carry_out("plan", file, side="soviet", against="written", flights=["il2"])
    app.set(file, "flights.guard.orders.0.hex", "0205")
    app.set(file, "flights.scout.pilots", "ace")
    for section, old, new in ("flights", "il2", "humps"), ("sites", "fuel", "oil"):
        app.act("edit", file, changes=[{"keys": [section, old], "name": new}])
    before = app.do("open", file=file)["text"]
    shown = app.act("take_orders", file, job=job["id"], offer=0)
    flights = shown["values"]["flights"]
    assert sorted(flights) == ["guard", "humps-1", "humps-2", "scout"]
    # The search has dice of its own, and may find time to bomb the airfield too.
    assert set(re.findall(r"'site': '(\w+)'", str(flights))) - {"west"} == {"oil", "food"}
    assert [flights[f"humps-{n}"]["name"] for n in (1, 2)] == ["Hump 1", "Hump 2"]
    assert [one for one in shown["problems"] if one["isMistake"]] == []
    gone = [line for line in before.splitlines() if line not in shown["text"].splitlines()]
    assert [line.split()[0] for line in gone] == ["humps:"]
    assert app.do("jobs")["jobs"][job["id"]]["dismissed"]
    assert app.act("history", file, move="undo")["text"] == before


def document(text):
    Path("raid.yaml").write_text(text, "utf-8")
    return Document(text, Path("raid.yaml")).values, airsim.load("raid.yaml")


def test_a_group_stays_whole_if_its_flights_get_the_same_orders():
    values, scenario = document(RAID)
    new = found_orders.with_orders(
        values, dict.fromkeys(["il2-1", "il2-2"], STRIKE["fuel"]), scenario
    )
    values["flights"]["il2"]["orders"] = STRIKE["fuel"]
    assert new == values


def test_whatever_named_a_group_names_its_flights_once_they_are_written_out():
    text = RAID.replace(
        "Po-2, airfield: east", "I-16, airfield: east, order: {type: escort, flight: il2}"
    )
    values, scenario = document(
        text + "modifiers: [{name: a, when: {flight: il2}, add: {speed: 1}}]"
    )
    new = found_orders.with_orders(values, {"il2-2": STRIKE["food"]}, scenario)
    wanted = airsim.load(scenario, overrides={"flights.il2-2.orders": STRIKE["food"]})
    assert airsim.load(new | {"name": "raid"}).to_dict() == wanted.to_dict()


def test_orders_follow_new_labels_and_leave_out_a_flight_that_has_gone():
    _, then = document(RAID)
    swapped = re.sub(r'"(\d\d)(\d\d)"', r'"\2\1"', re.sub("  scout.*\n", "", RAID))
    _, now = document(swapped.replace("rows: 7", 'rows: 7, labels: "{row:02}{column:02}"'))
    found = {id: [{"type": "recon", "hex": "0302"}] for id in ("il2-1", "scout")}
    assert found_orders.carried_over(found, then, now) == (
        {"il2-1": [{"type": "recon", "hex": "0203"}]},
        ["scout"],
    )


def test_an_unsaved_plans_report_is_repeated_by_its_command(app, cli, monkeypatch):
    file = copy_of(app)
    app.set(file, "flights.i16.grounded", True)
    page = app.folder / app.carry_out("batch", file, runs="1,000")["page"]
    command = re.search('id="repeat">airsim (.*?)<', page.read_text("utf-8"))[1]
    monkeypatch.chdir(app.folder)
    again = cli(*shlex.split(html.unescape(command)), "--json", "--no-plots", "--out", "again")
    stored = json.loads((page.parent / "summary.json").read_bytes())
    assert (again.json["results"], stored["results"][0]["runs"]) == (stored["results"], 1000)
    assert not [one for one in app.do("home")["scenario"] if one["file"].startswith("output")]


@pytest.mark.parametrize("text", ["1,000", "1.000", "1 000", "1\u00a0000", " 1000 "])
def test_thousands_may_be_set_off_in_any_way(text):
    assert form_values.number("runs", Option(""), text) == 1000


def test_games_of_one_seed_are_told_apart_and_show_their_score(app):
    file = copy_of(app)
    pages = [app.carry_out("run", file, seed="77")["page"]]
    app.set(file, "flights.li2.grounded", True)
    pages += [app.carry_out("run", file, seed="77", side=side)["page"] for side in (None, "german")]
    listed = {one["file"]: one for one in app.do("home")["result"]}
    first, second, view = map(listed.get, pages)
    assert second["title"] == first["title"] + " (2)"
    score = airsim.run("hex-331", seed=77).metrics["side.soviet.score"]
    assert f"soviet {score:g}" in first["score"].lower()
    assert (first["plan"], len(first["sides"]), view["sides"]) == (file, 2, [])


def test_a_sweep_takes_a_last_comma_and_names_the_field_that_it_refuses(app):
    file, path = copy_of(app), "flights.i16.orders.0.radius"
    job = app.carry_out("sweep", file, path=path, values="1, 2, ", runs=2)
    stored = json.loads((app.folder / job["page"]).with_name("summary.json").read_bytes())
    assert [cell["values"][path] for cell in stored["cells"]] == [1, 2]
    (error,) = app.carry_out("sweep", file, path=path, values="1, many", runs=2)["errors"]
    assert error.startswith("Values, many: expected a whole number")
    assert "Runs: expected" in app.refusal(
        "start", kind="batch", title="", file=file, options={"runs": "lots"}
    )


def test_a_message_names_the_forms_field_and_no_flag(app):
    file = copy_of(app)
    for id in ("lagg3", "li2", "i16"):
        app.set(file, f"flights.{id}.grounded", True)
    (error,) = app.carry_out("plan", file, side="soviet", against="written")["errors"]
    assert (error.startswith("Side: "), "--" in error) == (True, False)


def test_a_batch_is_begun_once_and_is_unfinished_only_when_it_has_stopped(app):
    asked = {"kind": "batch", "title": "", "file": copy_of(app), "options": {"runs": 5_000_000}}
    job = app.do("start", **asked)
    assert app.do("start", **asked)["id"] == job["id"]
    while not app.do("jobs")["jobs"][job["id"]]["done"]:
        time.sleep(0.05)
    assert app.do("home")["unfinished"] == []
    app.do("jobs", cancel=job["id"])
    assert app.ended(job)["state"] == "cancelled"
    (batch,) = app.do("home")["unfinished"]
    assert 0 < batch["done"] < batch["total"] == 5_000_000
    (app.folder / batch["file"] / "my notes.txt").write_text("mine")
    app.do("discard", file=batch["file"])
    assert [one.name for one in (app.folder / batch["file"]).iterdir()] == ["my notes.txt"]
    assert "no unfinished batch" in app.refusal("discard", file="output")


def test_a_game_begun_from_a_plan_has_its_unsaved_changes(app):
    file = copy_of(app)
    app.set(file, "turns", 5)
    game = app.do("begin", campaign=file, origin="scenario", name="", days="2")["game"]
    assert airsim.load(app.folder / game / "phase-1/scenario.yaml").turns == 5


@pytest.mark.parametrize("name", ["Friday", ""])
def test_a_second_game_of_one_name_refuses_the_first_ones_orders(app, name):
    plans = [plan_called(app, f"{name}{n}.yaml", f"name: Raid\n{RAID}") for n in (1, 2)]
    first, second = (app.do("begin", campaign=p, origin="scenario", name=name) for p in plans)
    orders = [f"{first['game']}/handouts/phase-1/soviet/orders.yaml"]
    assert "send the right file" in app.refusal("game", orders=orders, **second)
    assert app.do("game", orders=orders, **first)["waiting"] == ["german"]


def test_the_server_runs_on_a_selector_loop_whatever_uvicorn_would_pick(monkeypatch):
    loops = []

    def proactor():
        raise AssertionError("uvicorn has chosen the loop")

    async def serve(*_, **__):
        loops.append(asyncio.get_running_loop())

    for choosing in ("get_loop_factory", "setup_event_loop"):  # Their name differs by version.
        monkeypatch.setattr(uvicorn.Config, choosing, lambda _: proactor(), raising=False)
    monkeypatch.setattr(uvicorn.Server, "serve", serve)
    airsim.app(".", browser=False)
    assert isinstance(loops[0], asyncio.SelectorEventLoop)


def test_all_plans_are_compared_and_one_is_balanced_and_swept_without_a_flight(app):
    def page_of(*job, **options):
        return (app.folder / app.carry_out(*job, **options)["page"]).read_text("utf-8")

    files = [plan_called(app, name) for name in ("first.yaml", "second.yaml")]
    assert "second" in page_of("plans", ".", metric="fights")
    assert "Is first fair?" in page_of("balance", files[0], games="2")
    swept = page_of("sweep", files[0], path="turns", values="1, 2", runs="2", without="guard")
    assert "without guard" in swept
