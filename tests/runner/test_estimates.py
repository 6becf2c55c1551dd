"""Intervals, ties and each side's own figures, as the studies report them."""

import csv
import json
from pathlib import Path

import pytest
from sandbox import blue, errors_of, order, red, site, world, write

import airsim
from airsim.cli.tables import panels
from airsim.features.interactions.measuring import GroundingPlayer, groundings
from airsim.runner.chunks import Task, play_chunk
from airsim.runner.intervals import mean_of, rate_of
from airsim.runner.spec import Variant, default_metric
from airsim.scenario import loading

GROUPS = world(
    {
        "bf": blue("Fighter", order("patrol", 11), count=2),
        "yak": red("Fighter", order("patrol", 11), count=2),
    }
)


def scouting():
    """Red's scout earns 2, and its bomber can strike only what the scout has revealed."""
    flights = {
        "scout": red("Truck", order("recon", 4, points=2)),
        "bomber": red("Bomber", order("strike", site="hut")),
    }
    hut = site("blue", "target", 4, hidden=True, strength=1, points=5)
    return world(flights, sites={"hut": hut})


def study(scenario, choices, **more):
    return {"scenario": write("s.json", json.dumps(scenario)), "choices": choices, **more}


@pytest.mark.parametrize(
    ("histogram", "sure"),
    [
        ({2: 99, -2: 1}, True),
        ({2: 100}, True),
        ({2: 3}, False),  # too few runs
        ({0: 93, 2: 7}, False),  # too rare
        ({2: 99, -200: 1}, False),  # nearly always a gain, but none on average
    ],
)
def test_a_difference_that_hardly_varied_can_still_be_sure(histogram, sure):
    assert mean_of(histogram).is_sure(28) == sure


def test_an_interval_stops_at_a_bound():
    whole, cut = mean_of({0: 49, 2: 1}), mean_of({0: 49, 2: 1}, 0, 2)
    assert (whole.low < 0, cut.low, cut.high) == (True, 0, whole.high)


def test_runs_that_all_agree_are_given_no_interval():
    text = str(airsim.sweep("hex-331", vary={"flights.bf109.order.delay": [2]}, runs=20, seed=1))
    assert "-6.00 (in every run)" in text
    assert "-6.00 to" not in text


def test_json_and_csv_hold_intervals_to_what_the_metric_can_be():
    batch = airsim.batch("raid", runs=4, seed=1, out="b", plots=None)
    columns = Variant("", airsim.load("raid")).columns
    with Path("b/summary.csv").open(encoding="utf-8-sig") as file:
        rows = {row["metric"]: row for row in csv.DictReader(file)}
    for name, column in columns.items():
        for estimate in (batch.metrics[name], rows[name]):
            assert column.low <= float(estimate["low"]) <= float(estimate["high"]) <= column.high
    assert any(e["low"] == 0 < e["mean"] for n, e in batch.metrics.items() if n.endswith(".lost"))


def test_the_intervals_of_a_campaign_stay_within_its_aircraft_and_points():
    metrics = airsim.campaign("three-days", runs=2, seed=1).metrics
    assert [n for n, e in metrics.items() if e["low"] < 0 and not n.endswith(".margin")] == []
    assert metrics["phase.1.side.german.strength"]["high"] == 6


def test_sampled_odds_show_both_ends_of_each_interval_within_100_columns(cli):
    fight = ["odds", "La-5FN", "La-5FN", "vs", "I-16", "--sampled", "--runs", 50, "--seed", 1]
    tables = cli(*fight).out.partition("Holds the sky")[0]
    assert "(92.9% to 100.0%)" in tables
    assert max(map(len, tables.splitlines())) <= 100
    lost = {
        id: one["lost"] for id, one in cli(*fight, "--json").json["intervals"]["flights"].items()
    }
    assert (lost["a1"]["low"], lost["b1"]["high"]) == (0, 2)


def test_only_a_side_that_is_alone_holds_the_sky():
    odds = airsim.odds(["Li-2", "vs", "Ju-52"], overrides={"rules.combat": "d10"})
    assert (odds.holds, odds.stand_off) == ({"a": 0, "b": 0}, 1)
    assert "held the sky" not in str(odds)
    assert "neither holds the sky: 100.0%" in str(odds)


def test_a_gain_in_a_rate_is_never_certain_and_equal_plans_are_tied():
    vary = {"flights.scout.name": list("abcdef")}
    found = airsim.plan(
        study(scouting(), {"red": {"vary": vary}}, metric="side.red.win"), budget=300, seed=1
    )
    runs = found.best["runs"]
    assert found.best["gain"] == mean_of({0: runs}, -1, 1, is_chance=True).to_dict()
    assert found.best["gain"]["low"] < 0 < found.best["gain"]["high"]
    assert found.tied == [f"scout.name={name}" for name in "bcdef"]
    assert ("Tied for the best plan" in str(found), "best plan is" in str(found)) == (True, False)


def test_a_plan_that_is_surely_better_is_not_tied():
    vary = {"flights.scout.order.points": [1, 3]}
    found = airsim.plan(study(scouting(), {"red": {"vary": vary}}), budget=300, seed=1)
    assert found.tied == []
    assert "The best plan is scout: points 3" in str(found)


def test_the_map_of_a_search_shows_no_hex_ahead_of_the_winner(monkeypatch):
    drawn = []

    def choice_map(scenario, values, best, scale, title):
        drawn.append((values, best, title))
        raise InterruptedError

    monkeypatch.setattr("airsim.present.plots.batches.choice_map", choice_map)
    vary = {"flights.i16.order.hex": {"around": "H4", "radius": 1}}
    with pytest.raises(InterruptedError):
        airsim.plan(
            {"scenario": "patrol", "choices": {"soviet": {"vary": vary}}},
            budget=80,
            seed=1,
            out="p",
        )
    ((values, best, title),) = drawn
    assert (len(values), values[best], max(values.values())) == (7, 0, 0)
    assert title.startswith("Rough figures")


def test_a_sweep_calls_a_tie_a_tie():
    text = str(
        airsim.sweep("hex-331", vary={"flights.bf109.order.delay": "0..2"}, runs=200, seed=1)
    )
    (tie,) = [line for line in text.splitlines() if line.startswith("Tied for the highest")]
    assert [f"delay in turns {n}" in tie for n in range(3)] == [True, True, False]
    assert "is lowest with bf109: delay in turns 2" in text


def test_a_sweep_tells_apart_cells_whose_intervals_overlap_but_whose_runs_do_not():
    vary = {"flights.scout.order.points": [2, 2.01]}
    swept = airsim.sweep(scouting(), vary=vary, runs=100, seed=1)
    low, high = (cell["metrics"]["side.red.margin"] for cell in swept.cells)
    assert low["high"] > high["low"]
    assert "red margin is highest with scout: points 2.01" in str(swept)
    assert "at least 10 runs to rank" in str(airsim.sweep(scouting(), vary=vary, runs=3, seed=1))


def test_each_side_of_a_game_is_told_its_own_margin():
    found = airsim.plan("drop-zone", budget=120, seed=1)
    soviet = found.sides["soviet"]
    assert (soviet["worst_case"]["mean"], soviet["own"]["worst_case"]["mean"]) == (6, -6)
    assert "At worst, soviet margin is -6.00" in str(found)
    assert found.sides["german"]["as_safe"] == ["south"]


def test_the_value_of_a_game_in_a_rate_is_never_certain():
    value = airsim.plan("drop-zone", metric="side.soviet.win", budget=60, seed=1).value
    assert value["low"] < rate_of(10, 10).low / 2 < 0.5 < value["high"]


@pytest.mark.parametrize("metric", ["side.blue.margin", "side.red.margin"])
def test_flights_that_need_each_other_score_above_0_whichever_margin_is_asked_for(metric):
    found = airsim.interactions(scouting(), metric=metric, runs=60, seed=1)
    (pair,) = found.pairs
    assert (pair["side"], pair["sure"], pair["worth"]["low"] > 4) == ("red", True, True)
    assert (pair["mean"] > 0) == (metric == "side.red.margin")
    assert found.findings[0].startswith("scout matters most: it is worth +6.")


def test_a_finding_does_not_call_a_flight_worth_0():
    found = airsim.interactions(scouting(), runs=60, seed=1).findings
    assert found[1].startswith("bomber matters only with scout flying, and is then worth +4.")


def test_an_interaction_too_small_to_print_is_no_finding():
    found = airsim.interactions(scouting(), metric="side.red.margin / 100000", runs=60, seed=1)
    assert (found.pairs[0]["sure"], "bomber" in " ".join(found.findings)) == (True, False)


def test_the_effect_on_a_rate_has_the_interval_that_compare_gives():
    metric, grounded = "site.hut.destroyed", {"off": {"flights.bomber.grounded": True}}
    effect = airsim.interactions(scouting(), metric=metric, runs=40, seed=1).effects["bomber"]
    loss = airsim.compare(scouting(), variants=grounded, runs=40, seed=1).differences["off"][metric]
    assert (effect["low"], effect["high"]) == pytest.approx((-loss["high"], -loss["low"]))
    assert effect["worth"]["mean"] == effect["mean"] > 0


def test_a_grounded_variant_plays_as_the_changed_scenario_does_but_is_not_loaded(monkeypatch):
    changes = {
        "flights.sb2.order.start": {"random": [1, 2, 3]},
        "flights.shield.present": 0.5,
        "name": "loaded once",
    }
    scenario, ids = loading.load("raid", changes), ("sb2", "scout", "shield")
    expected = [
        Variant("", loading.load(scenario, {f"flights.{id}.grounded": True for id in group}))
        for group in groundings(ids)
    ]
    rows = [play_chunk(variant.task(0, 1, 0, 6)).rows.tolist() for variant in expected]
    loads, restore = [], loading.restore
    monkeypatch.setattr(loading, "restore", lambda text: loads.append(1) or restore(text))
    document = expected[0].document
    tasks = [Task(0, document, 1, 0, 6, GroundingPlayer, changes=one) for one in groundings(ids)]
    assert [play_chunk(task).rows.tolist() for task in tasks] == rows
    assert len(loads) == 1


@pytest.mark.parametrize(
    "path",
    [
        "flights.bf.grounded",
        "flights.bf-2.grounded",
        "FLIGHTS.bf.grounded",
        "flights. bf .grounded",
        "Flights.bf\u20112.grounded",
        "Airfields.east.capacity",
    ],
)
def test_a_side_cannot_change_what_is_the_enemys(path):
    (error,) = errors_of(airsim.plan, study(GROUPS, {"red": {"vary": {path: [0, 1]}}}))
    assert "belongs to 'blue'" in error.message


def test_a_side_may_replace_all_the_flights_only_if_the_enemys_stay():
    def choices(**changed):
        return study(GROUPS, {"red": {"plans": {"new": {"flights": GROUPS["flights"] | changed}}}})

    (error,) = errors_of(airsim.plan, choices(bf=blue("Truck")), budget=30)
    assert "belongs to 'blue'" in error.message
    assert airsim.plan(choices(yak=red("Truck")), budget=30).best["name"] == "new"


@pytest.mark.parametrize("path", ["flights.yak.pilots", "Flights.yak-2.pilots", "airfields.west"])
def test_the_margin_of_a_groups_side_is_headlined_also_once_it_is_stored(path):
    scenario = airsim.load(GROUPS)
    for one in (scenario, loading.restore(scenario.to_dict())):
        assert default_metric(one, [path]) == "side.red.margin"


@pytest.mark.parametrize("room", [40, 72, 100])
def test_a_wide_table_is_split_with_its_row_names_and_no_figure_cut(room):
    figures = [f"{n}.00 (-{n}.25 to {n}.75)" for n in range(100, 112)]
    rows = [["plan", *["a long name of a plan"] * 12], ["the first of the plans", *figures]]
    parts = panels(rows, 1, room)
    assert all(sum(column.width + 2 for column in part) - 2 <= room for part in parts)
    assert {part[0].heading for part in parts} == {"plan"}
    shown = [column for part in parts for column in part[1:]]
    assert [column.cells[0].replace("\n", " ") for column in shown] == figures
    assert all(len(line) <= one.width for one in shown for line in one.cells[0].splitlines())


def test_an_order_that_is_worth_less_with_another_is_said_to_be():
    found = airsim.interactions(["crossing", "two-zones"], runs=40, seed=1).findings
    (line,) = [one for one in found if one.startswith("landing, against an enemy patrol")]
    assert (" less than without it" in line, "worth -" in " ".join(found)) == (True, False)
