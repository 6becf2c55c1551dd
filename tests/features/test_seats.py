"""The seats' server: what it takes, what it refuses, and what it never tells."""

import json
import os
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from generated import make_campaign
from sandbox import at, blue, errors_of, order, red, site, world, write
from seated import Seat, seats_of, served

import airsim
from airsim.base import files
from airsim.features.umpire.seats import server
from airsim.reading.yamlfile import dump_yaml

FLIGHTS = {"scout": red("Truck"), "raid": red("Bomber"), "cap": blue("Truck")}
SITES = {"dump": site("blue", "target", 9, hidden=True, strength=100)}
LOOK, ELSEWHERE = {"scout": [order("recon", 9)]}, {"scout": [order("recon", 3)]}
STRIKE = {"raid": [order("strike", site="dump")]}


def begin(out="game", **options):
    write("day.yaml", dump_yaml(world(FLIGHTS, sites=SITES, turns=6)))
    return airsim.umpire("day.yaml", out=out, **{"every": 2, "seed": 1, "plots": None} | options)


def call(*orders, folder="game", **more):
    return airsim.umpire(folder, orders, plots=None, **more)


def play_round(seats, **orders):
    before = {side: seat.state() for side, seat in seats.items()}
    for side, seat in seats.items():
        assert seat.send(orders.get(side, {}), before[side]) == (200, None)
    return {side: seat.after(before[side]) for side, seat in seats.items()}


def received():
    last = max(Path("game/record").iterdir())
    return json.loads(last.read_bytes())["state"]["received"]


def test_two_seats_play_the_game_that_files_would_and_draw_no_plot():
    begin()
    with seats_of("game") as seats:
        assert "You found dump." in play_round(seats, red=LOOK)["red"]["told"]
        play_round(seats, red=STRIKE)
        ended = play_round(seats)["blue"]
        assert (ended["sheet"], "The game is over." in ended["told"]) == (None, True)
        assert "scout" in seats["blue"].ask("/replay/truth-1.html")["page"]
    assert not list(Path("game").rglob("*.png"))
    begin("files")
    for orders in LOOK, STRIKE, "same":
        call({"side": "red", "orders": orders}, same="blue", folder="files")
    for name in "phase-1/events.jsonl", "handouts/final/red/log.txt", "report.html":
        assert Path("game", name).read_bytes() == Path("files", name).read_bytes()


def test_a_seat_is_told_at_once_what_the_umpire_would_refuse_or_warn_of():
    begin()
    with seats_of("game") as seats:
        seat, state = seats["red"], seats["red"].state()
        late = {"scout": [order("recon", 9, start=9)]}
        checks = [{"round": state["round"], "orders": one} for one in (STRIKE, late, LOOK)]
        found = [seat.ask("/check", one)["problems"] for one in checks]
        assert [[(p["keys"][1:], p["isMistake"]) for p in one] for one in found] == [
            [(["raid", "orders", 0, "site"], True)], [(["scout", "orders", 0, "start"], False)], [],
        ]  # fmt: skip
        assert seat.send(STRIKE)[0] == seat.send({"cap": []})[0] == 409
        assert seat.state()["sent"] is None


def test_sending_twice_from_two_tabs_or_too_late_never_takes_the_wrong_orders():
    begin()
    with seats_of("game", waits=True) as seats:
        seat, blank = seats["red"], seats["red"].state()
        assert seat.send(LOOK, blank) == seat.send(LOOK, blank) == (200, None)
        assert len(list(Path("game/record").iterdir())) == 2
        assert "Other orders were sent" in seat.send(ELSEWHERE, blank)[1]
        assert seat.send(ELSEWHERE) == (200, None)
        assert seats["blue"].state()["isEnemyReady"]
        assert seats["blue"].send({}) == seat.send(ELSEWHERE) == (200, None)
        assert "no longer be changed" in seat.send(LOOK)[1]
        assert received()["red"]["scout"][0]["hex"] == at(3)
        assert call().turn == 3  # The organiser plays the round.
        seat.after(blank)
        assert "has moved on" in seat.send(LOOK, blank)[1]
        call(undo=True)
        assert "has taken back" in seat.until(lambda now: now["sheet"]["takenBack"])["told"]
        assert "has moved on" in seat.send(LOOK, blank)[1]
        assert received() == {}


def test_of_two_tabs_that_send_at_once_one_is_taken_and_the_other_is_told():
    begin()
    with seats_of("game") as seats, ThreadPoolExecutor() as pool:
        blank = seats["red"].state()
        answers = list(pool.map(lambda one: seats["red"].send(one, blank)[0], [LOOK, ELSEWHERE]))
        assert sorted(answers) == [200, 409]
        assert seats["red"].state()["sent"] == [LOOK, ELSEWHERE][answers.index(200)]


def test_orders_that_could_not_be_stored_are_not_shown_as_sent(monkeypatch, caplog):
    begin()
    with seats_of("game") as seats:
        with monkeypatch.context() as patch:
            patch.setattr(files.os, "fsync", lambda _: open("/no/room/secret-name"))  # noqa: SIM115
            status, refusal = seats["red"].send(LOOK)
        assert (status, "secret-name" in refusal, "secret-name" in caplog.text) == (
            500,
            False,
            True,
        )
        assert seats["red"].state()["sent"] is None
        assert seats["red"].send(LOOK) == (200, None)


def test_a_seat_a_file_and_the_computer_can_be_mixed():
    begin()
    with seats_of("game") as seats:
        before = seats["red"].state()
        seats["red"].send(LOOK)
        call({"side": "blue", "orders": "same"}, wait=True)
        second = seats["red"].after(before)
        call(computer="blue", budget=200, wait=True)
        seats["red"].until(lambda now: now["isEnemyReady"])
        assert seats["blue"].request("/state")[0] == 403
        seats["red"].send(STRIKE)
        assert seats["red"].after(second)["sheet"]["head"]["turn"] == 5
    assert Path("game/handouts/phase-1-turn-5/red/briefing.html").exists()
    assert "plays both sides" in errors_of(call, computer=["red", "blue"], serve=True)[0].message


def test_a_player_concedes_at_their_seat_and_both_are_told():
    begin()
    with seats_of("game") as seats:
        before = seats["blue"].state()
        assert seats["red"].request("/concede", {"round": "old", "orders": {}})[0] == 409
        seats["red"].ask("/concede", {"round": seats["red"].state()["round"], "orders": {}})
        assert "red has conceded" in seats["blue"].after(before)["told"]


def test_a_roster_that_the_organiser_has_spoilt_is_told_only_to_the_organiser(caplog):
    begin()
    with seats_of("game") as seats:
        write("game/roster.yaml", "sites: {dump: {damage: 999}}")
        status, refusal = seats["red"].send(LOOK)
        assert (status, "dump" in refusal, "roster.yaml:1" in caplog.text) == (500, False, True)


@pytest.mark.slow
def test_a_link_outlasts_a_restart_is_in_no_output_and_can_be_replaced():
    begin()
    with served("game") as first:
        seat = Seat(first.seats["red"])
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?lang=en#[\w-]{32}", seat.link)
        seat.send(LOOK)
        assert "open already" in errors_of(call, serve=True)[0].message
        first.kill()
    with served("game") as second:
        assert second.seats == first.seats
        assert seat.state()["sent"] == LOOK
        assert Seat(call(new_link="red").seats["red"]).state()["sent"] == LOOK
        assert seat.request("/state")[0] == 403
        assert Seat(second.seats["blue"]).state()["isEnemyReady"]
    assert (first.output, second.output) == ("", "")
    assert second.returncode == (os.name == "nt")  # There it can only be killed.
    holders = [
        p.name
        for p in Path("game").rglob("*")
        if p.is_file() and Seat(first.seats["blue"]).secret.encode() in p.read_bytes()
    ]
    assert holders == ["seats.json"]
    with seats_of("game") as seats:
        assert seats["red"].secret != seat.secret
        assert seats["red"].state()["sent"] == LOOK


def test_without_its_secret_nobody_gets_anything_of_the_game_or_changes_it():
    begin(name="Grand Battle")
    with seats_of("game", public_url="https://club.example.org/k/") as seats:
        assert seats["red"].link.startswith("https://club.example.org/k/?lang=en#")
        port = json.loads(Path("game/seats.json").read_bytes())["port"]
        stranger = Seat(f"http://127.0.0.1:{port}/#{seats['red'].secret[:-1]}")
        status, page = stranger.request("/")
        assert (status, re.search(b"Grand Battle|scout", page)) == (200, None)
        assert ("referrer-policy", "no-referrer") in stranger.heard[0][2]
        body = {"round": "", "orders": {}}
        tries = [("/state", None), ("/replay/replay.html", None), ("/check", body), ("/send", body)]
        assert {stranger.request(*one)[0] for one in tries} == {403}
        seat = Seat(f"http://127.0.0.1:{port}/#{seats['red'].secret}")
        names = ["truth-1.html", "..%2Fumpire.yaml", "../umpire.yaml"]
        paths = ["/umpire.yaml", "/record/00001.json", *(f"/replay/{name}" for name in names)]
        assert {seat.request(path)[0] for path in paths} == {404}
        assert seat.request("/send")[0] == 405
        hosts = {"club.example.org": 200, "localhost": 200, "other.example.org": 400}
        assert {one: seat.request("/state", headers={"Host": one})[0] for one in hosts} == hosts
    assert len(list(Path("game/record").iterdir())) == 1


def test_requests_have_limits_of_size_and_rate_and_one_seat_cannot_use_up_anothers():
    begin()
    with seats_of("game") as seats:
        seat = seats["red"]
        assert seat.request("/send", b" " * (server.MOST_BYTES + 1))[0] == 413
        faulty = [b"{", b"[]", b"[" * 5000, b"\xff", b'{"round": 1, "orders": {"scout": "x.yaml"}}']
        assert {seat.request("/send", one)[0] for one in faulty} == {400}
        statuses = [seat.request("/replay/none")[0] for _ in range(server.RATE.amount)]
        assert (statuses[0], statuses[-1]) == (404, 429)
        assert seats["blue"].request("/state")[0] == 200
        stranger = Seat(seat.link + "x")
        statuses = [stranger.request("/state")[0] for _ in range(server.RATE.amount + 1)]
        assert (statuses[0], statuses[-1], stranger.request("/")[0]) == (403, 429, 200)


def test_orders_that_the_organiser_puts_into_the_folder_are_taken_and_never_deleted():
    begin()
    with seats_of("game", waits=True) as seats:
        seats["red"].send(LOOK)
        write(
            "game/phase-1/blue.orders.yaml", "side: blue\norders: {cap: {type: recon, hex: '1505'}}"
        )
    assert list(received()) == ["red", "blue"]
    assert "1505" in Path("game/phase-1/blue.orders.yaml").read_text("utf-8")


def test_an_edit_by_hand_stands_though_the_request_that_met_it_is_refused():
    begin()
    with seats_of("game") as seats:
        stale = seats["red"].state()
        write("game/phase-1/red.orders.yaml", dump_yaml({"side": "red", "orders": ELSEWHERE}))
        assert "Look them over" in seats["red"].send(LOOK, stale)[1]
        assert seats["red"].state()["sent"] == ELSEWHERE
        assert seats["red"].send(LOOK) == (200, None)


def test_replacing_a_link_plays_nothing_and_works_in_a_game_that_is_stuck():
    begin()
    with seats_of("game", waits=True) as seats:
        seats["red"].send(LOOK)
        seats["blue"].send({})
        assert call(new_link="red").turn == 1
        write("game/roster.yaml", "flights: [")
        assert errors_of(call, new_link="blue")
        assert [seat.request("/state")[0] for seat in seats.values()] == [403, 403]


def test_a_game_with_no_seat_is_refused_before_anything_is_stored():
    begin()
    assert "both sides" in errors_of(call, computer=["red", "blue"], serve=True)[0].message
    assert call().computer == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "127.0.0.1"}, "only for --serve"),
        ({"serve": True, "host": "my computer"}, "address of this computer"),
        ({"serve": True, "port": 70000}, "65,535"),
        ({"serve": True, "public_url": "club.example.org"}, "plain address"),
        ({"new_link": "green"}, "no side"),
    ],
)
def test_a_wrong_way_to_listen_is_refused_before_anything_changes(options, cause):
    begin()
    assert cause in errors_of(call, same="red", **options)[0].message
    assert received() == {}


# Secrets


def test_a_seat_is_woken_by_the_enemys_being_ready_and_by_nothing_else_that_it_does(monkeypatch):
    monkeypatch.setattr(server, "_SECONDS_TO_WAIT", 600)
    begin()
    with seats_of("game") as seats, ThreadPoolExecutor() as pool:
        waiting = pool.submit(seats["red"].state, has=seats["red"].state()["mark"])
        seats["blue"].send({})
        ready = waiting.result()
        assert ready["isEnemyReady"]
        waiting = pool.submit(seats["red"].state, has=ready["mark"])
        before = seats["blue"].state()
        seats["blue"].send({"cap": [order("recon", 20)]})
        call(ground={"sites": {"dump": {"damage": 5, "hex": at(11)}}}, wait=True)
        seats["blue"].after(before)
        time.sleep(0.2)
        assert not waiting.done()
        call(ground={"airfields": {"east": {"damage": 1}}}, wait=True)
        assert "east is now at" in waiting.result()["told"]


def all_that_is_heard(folder):
    """By side a, which looks, checks, errs and sends in each round up to the last."""
    with seats_of(folder) as seats:
        seat, enemy = seats["a"], seats["b"]
        seat.request("/")
        for _ in range(3):
            state, theirs = seat.state(), enemy.state()
            seat.state(lang="ru")
            own = next(iter(state["sheet"]["values"]["flights"]), "nobody")
            for orders in (
                {own: [order("strike", site="lair")]},
                {own: [order("intercept", flight="reserve")]},
                {"reserve": []},
            ):
                seat.request("/check", {"round": state["round"], "orders": orders})
                seat.send(orders, state)
            for name in "replay.html", "truth-1.html":
                seat.request(f"/replay/{name}")
            idle = {"reserve": []} if "reserve" in theirs["sheet"]["values"]["flights"] else {}
            assert enemy.send(idle, theirs)[0] == 200
            seat.state()
            assert seat.send({}, state)[0] == 200
            seat.after(state)
        return seat.heard


@pytest.mark.parametrize("seed", [2, pytest.param(3, marks=pytest.mark.slow)])
def test_no_byte_that_a_seat_receives_depends_on_what_its_side_does_not_know(seed):
    plain = make_campaign(seed, Path.cwd())
    secret = json.loads(json.dumps(plain))
    hex = plain["phases"][1]["add"]["sites"]["gun"]["hex"]
    secret["phases"][0] = secret["phases"][0] | {
        "add": {
            "airfields": {"lair": {"side": "b", "hex": hex, "hidden": True}},
            "flights": {"reserve": {"aircraft": "I-16", "airfield": "lair", "strength": 1}},
        }
    }
    goal = {"side": "b", "type": "survive", "site": "lair", "points": 7}
    secret["set"] |= {"objectives.lair": goal, "description": "Attack at dawn"}
    secret["replacements"] = {"reserve": 1}
    for folder, campaign in ("plain", plain), ("secret", secret):
        airsim.umpire(campaign, out=folder, seed=seed, every=2, plots=None)
    call(ground={"airfields": {"lair": {"damage": 1}}}, folder="secret")
    heard = all_that_is_heard("plain")
    assert heard == all_that_is_heard("secret")
    assert {status for _, status, _, _ in heard} == {200, 404, 409}


def test_stopping_leaves_no_thread_behind():
    begin()
    before = set(threading.enumerate())
    with seats_of("game") as seats:
        seats["red"].state()
    assert not [
        one
        for one in set(threading.enumerate()) - before
        if "going" in one.name or "run" in one.name
    ]
