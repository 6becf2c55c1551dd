"""The computer as one player of an umpired campaign."""

from pathlib import Path

import pytest
from sandbox import CARDS, blue, errors_of, order, red, site, world

import airsim
from airsim.present.plots import style
from airsim.reading.yamlfile import dump_yaml

HOME = {"side": "blue", "orders": {}}


@pytest.fixture(autouse=True)
def quick_pictures(monkeypatch):
    monkeypatch.setattr(style, "render", lambda *_: b"")


def begin(folder, days=1, strength=1, flights=None, **options):
    """Red's bomber scores 13 if it strikes the depot, and blue can do nothing about it."""
    theatre = world(
        {"bomber": red("Heavy"), "fighter": blue("Fighter")} | (flights or {}),
        aircraft={"Heavy": CARDS["Bomber"] | {"bombs": 20}},
        sites={"depot": site("blue", "target", 5, strength=strength, points=13)},
        turns=1,
    )
    Path("theatre.yaml").write_text(dump_yaml(theatre), "utf-8")
    campaign = {"name": "War", "phases": [{"scenario": "theatre.yaml"}] * days}
    options = {"computer": "red", "budget": 600, "seed": 4} | options
    return airsim.umpire(campaign, out=folder, plots=None, **options)


def play(folder, orders=HOME, **options):
    return airsim.umpire(folder, orders, plots=None, jobs=1, **options)


def reds_orders(folder):
    return Path(folder, "phase-1", "red.orders.yaml").read_text("utf-8")


def test_it_plays_its_side_once_the_players_orders_are_in():
    assert begin("game").waiting == ["blue"]
    done = play("game")
    assert (done.phase, done.score) == (None, {"blue": 0, "red": 13})
    assert "{type: strike, site: depot}" in reds_orders("game")


def test_its_orders_owe_nothing_to_the_players_orders_or_unseen_flights():
    guard = {"red-guard": red("Fighter")}
    begin("one", flights=guard)
    play("one")
    begin("two", flights=guard | {"ghost": blue("Fighter", order("patrol", 17))})
    play("two", {"side": "blue", "orders": {"fighter": order("patrol", 18, radius=3)}})
    assert "strike" in reds_orders("one")
    assert reds_orders("one") == reds_orders("two")


def test_it_does_not_think_while_told_to_wait_and_tells_the_player_nothing():
    begin("game", days=2)
    heard = []
    assert play("game", wait=True, progress=lambda *n: heard.append(n)).waiting == []
    assert (heard, list(Path("game").rglob("red.orders.yaml"))) == ([], [])
    done = play("game", None, progress=lambda *n: heard.append(n))
    assert heard
    assert (done.phase, done.score) == (2, {"blue": 0})
    assert [word for word in ("13", "strike", "bomber") if word in str(done)] == []
    assert not Path("game/phase-2/red.orders.yaml").exists()


@pytest.mark.parametrize(("days", "strikes"), [(1, False), (2, True)])
def test_it_damages_what_it_cannot_destroy_only_if_there_is_a_day_to_come(days, strikes):
    begin("game", days, strength=50)
    play("game")
    assert ("site: depot" in reds_orders("game")) == strikes


def test_a_standing_order_with_points_stays_out_of_its_orders_file():
    begin("game", flights={"scout": red("Truck", order("recon", 3, points=2))})
    assert play("game").score["red"] == 15
    assert "scout" not in reds_orders("game")


def test_a_side_can_be_handed_over_and_taken_back():
    begin("game", computer=None, budget=None)
    assert "plays no side" in errors_of(play, "game", None, budget=600)[0].message
    assert "did you mean 'red'" in errors_of(play, "game", None, computer="redd")[0].message
    assert play("game", None, computer="red").waiting == ["blue"]
    own = {"side": "red", "orders": {}}
    assert "--computer none" in errors_of(play, "game", own)[0].message
    assert play("game", own, computer="none").waiting == ["blue"]
