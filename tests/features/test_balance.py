"""`balance`, on theatres small enough for the best play to be known."""

import json
from pathlib import Path

import numpy as np
import pytest
from sandbox import CARDS, at, blue, errors_of, order, red, site, world, write

import airsim
from airsim.features.balance.measuring import evening_handicap
from airsim.reading.yamlfile import dump_yaml
from airsim.scenario.known import known_to


def theatre(reds_prize=7, blues_prize=3, **more):
    """Each side's bomber is sure to destroy the other's depot, and nobody can stop it."""
    sites = {
        "blues": site("blue", "target", 5, strength=1, points=reds_prize),
        "reds": site("red", "target", 17, strength=1, points=blues_prize),
    }
    heavy = {"Heavy": CARDS["Bomber"] | {"bombs": 20}}
    flights = {"a": red("Heavy"), "b": blue("Heavy")}
    return world(flights, aircraft=heavy, sites=sites, turns=1) | more


def balance(source, **options):
    return airsim.balance(source, **{"games": 12, "seed": 1, "jobs": 1, "plots": None} | options)


def points(found):
    return {(one["side"], one["kind"], one["id"]): one["mean"] for one in found.sources}


def test_it_finds_the_margin_the_handicap_and_where_the_points_come_from():
    heard = []
    found = balance(theatre(), out="out", progress=lambda *n: heard.append(n))
    assert (found.margin["red"]["mean"], found.margin["blue"]["mean"]) == (4, -4)
    assert (found.win["red"]["mean"], found.handicap) == (1, {"blue": 4, "red": 0})
    assert points(found) == {("red", "site", "blues"): 7, ("blue", "site", "reds"): 3}
    assert "It is not fair" in found.findings[0]
    assert "more games" in balance(theatre(), games=3).findings[0]
    assert {one["side"] for one in found.plans if one["unanswered"]} == {"red"}
    assert json.loads(Path("out/summary.json").read_text("utf-8")) == found.to_dict()
    assert heard == sorted(heard)
    assert heard[-1][0] == heard[-1][1]


def test_the_handicap_that_it_names_evens_the_game():
    found = balance(theatre(handicap={"blue": 4}))
    assert (found.draw["mean"], found.handicap) == (1, {"blue": 0, "red": 0})
    assert points(found)["blue", "handicap", None] == 4
    assert not any(one["unanswered"] for one in found.plans)


def test_a_campaign_is_played_to_its_end():
    write("day.yaml", dump_yaml(theatre()))
    war = {"phases": ["day.yaml"] * 3, "repairs": {"blues": 1}, "handicap": {"blue": 2}}
    found = balance(war)
    assert (found.margin["red"]["mean"], found.handicap["blue"]) == (3 * 7 - 3 - 2, 16)


@pytest.mark.parametrize("is_grounded", [False, True])
def test_a_plan_of_the_users_joins_in_even_if_no_search_would_find_it(is_grounded):
    """Only the user knows where to look for the dump that the written strike waits for."""
    day = theatre(turns=4)
    day["sites"]["dump"] = site("blue", "target", 3, strength=1, points=50, hidden=True)
    day["flights"] |= {"a": red("Heavy", order("strike", site="dump")), "eye": red("Truck")}
    mine = write("mine.yaml", dump_yaml({"orders": {"eye": order("recon", 3)}}))
    found = balance(day, orders=[mine], overrides={"flights.b.grounded": is_grounded})
    assert points(found)["red", "site", "dump"] == 50
    assert [one["name"] for one in found.plans if one["kind"] == "given"] == ["mine.yaml"]


def test_it_has_the_standard_limits_unless_the_scenario_lifts_them():
    day = theatre(
        objectives={"drop": {"side": "red", "type": "landing", "hex": at(4), "points": 20}}
    )
    assert balance(day).margin["red"]["mean"] == 4
    assert balance(day | {"limits": "none"}).margin["red"]["mean"] >= 17


def test_a_side_with_nothing_to_fly_is_simply_beaten():
    found = balance(theatre(), overrides={"flights.b.grounded": True})
    assert (found.margin["red"]["mean"], found.handicap["blue"]) == (7, 7)


def test_a_guessing_game_comes_out_at_its_value():
    """The manual's two-depots: the table of all guards and raids gives -2.45."""
    found = balance("two-depots", games=200, out="out")
    assert found.margin["soviet"]["mean"] == pytest.approx(-2.45, abs=0.7)
    for file in Path("out/plans").glob("*.yaml"):
        assert airsim.load("two-depots", orders=file).name


@pytest.mark.parametrize(
    ("margins", "handicap"),
    [
        ([-5, -5, -5], 5),
        ([-1, 0, 1], 0),
        ([-10] * 201 + [10] * 199, 0),
        ([-4, -3, -1, 40], 1.5),
        ([-3, -2, -2, -1], 2),
        ([2, 3], -2.5),
    ],
)
def test_the_handicap_evens_the_wins_and_not_the_mean(margins, handicap):
    assert evening_handicap(np.array(margins, float)) == handicap


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (theatre(), {"games": 0}, "games must be"),
        (theatre(), {"orders": {"phase": 2, "side": "red"}}, "this file is for phase"),
        (theatre(), {"orders": {"orders": {"a": order("patrol", 3)}}}, "limits.orders"),
        (known_to(airsim.load("raid"), "soviet"), {}, "both sides"),
    ],
)
def test_refusals(source, options, words):
    assert words in str(errors_of(balance, source, out="out", **options)[0])
    assert not Path("out").exists()
