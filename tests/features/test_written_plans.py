"""`plan SCENARIO --side S`, on theatres small enough for the best orders to be known."""

import json
import re
from pathlib import Path

import pytest
from sandbox import CARDS, GUN, at, blue, errors_of, one_raider, order, red, site, world

import airsim
from airsim.features.planner.guess import guess_from
from airsim.features.planner.planner import Planner
from airsim.orders import ORDERS
from airsim.scenario.known import known_to

# With 40 dice for a flight, a strike is as good as sure to destroy a site of strength 1.
SURE = {"Heavy": CARDS["Bomber"] | {"bombs": 20, "endurance": 3}}


def plan(played_scenario, budget=600, **options):
    return airsim.plan(
        played_scenario,
        **{"side": "red", "seed": 1, "budget": budget, "plots": None, "jobs": 1} | options,
    )


def depots(flights=None, **sites):
    sites = {"depot": site("blue", "target", 5, strength=1, points=3)} | sites
    return world(flights or {"a": red("Heavy")}, aircraft=SURE, sites=sites, turns=2)


def flown(source, **options):
    return airsim.run(source, seed=3, plots=None, **options).events


def test_it_strikes_the_richest_known_target_in_reach_and_says_what_that_is_worth():
    found = plan(
        depots(
            rich=site("blue", "target", 8, strength=1, points=7),
            far=site("blue", "target", 20, strength=1, points=50),
            secret=site("blue", "target", 3, strength=1, points=90, hidden=True),
        )
    )
    assert found.mode == "generated"
    assert found.best["orders"] == {"a": [{"type": "strike", "site": "rich"}]}
    assert (found.best["mean"], found.baseline["mean"], found.best["gain"]["mean"]) == (7, 0, 7)
    assert [(one["flight"], one["mean"]) for one in found.worth] == [("a", 7)]
    assert "a: strike rich." in found.explanation


def test_it_does_not_find_a_hidden_site_by_trial():
    """The strike waits for a recon that is sent to the wrong hex."""
    flights = {
        "a": red("Heavy", order("strike", site="secret")),
        "b": red("Truck", order("recon", 2)),
    }
    played_scenario = depots(
        flights, secret=site("blue", "target", 4, strength=1, points=90, hidden=True)
    )
    assert plan(played_scenario, 1000).best["mean"] == 3


def test_it_masses_bombers_that_are_worth_nothing_apart():
    """A flight has 40 dice, so the site is out of the reach of one, and all but sure for three."""
    flights = {id: red("Heavy") for id in "abc"}
    found = plan(depots(flights, depot=site("blue", "target", 5, strength=45, points=9)), 1000)
    assert {own[0]["site"] for own in found.best["orders"].values()} == {"depot"}
    assert found.best["mean"] > 8.5


def test_both_files_hold_the_plan_and_the_enemy_is_left_as_written():
    guard = blue("Fighter", order("patrol", {"random": [at(12), at(19)]}))
    played_scenario = depots({"a": red("Heavy", count=2), "guard": guard})
    found = plan(played_scenario, out="out")
    written = airsim.load("out/best-plan.yaml").to_dict()
    assert written == airsim.load(played_scenario, orders="out/best-orders.yaml").to_dict()
    assert written == found.best["scenario"]
    assert written["flights"]["guard"] == airsim.load(played_scenario).to_dict()["flights"]["guard"]
    assert json.loads(Path("out/summary.json").read_text("utf-8")) == found.to_dict()
    assert any(event["type"] == "site_destroyed" for event in flown("out/best-plan.yaml"))


def test_an_order_with_points_keeps_its_task_and_is_neither_repeated_nor_copied():
    priced = order("recon", 3, turns=2, points=5)
    played_scenario = world({"a": red("Truck", priced | {"start": 9}), "b": red("Truck")}, turns=8)
    found = plan(played_scenario, out="out")
    (kept,) = found.best["orders"]["a"]
    assert priced.items() <= kept.items()
    assert (found.baseline["mean"], found.best["mean"]) == (0, 5)
    assert [path.name for path in Path("out").glob("*.yaml")] == ["best-plan.yaml"]


def test_only_the_flights_named_get_orders():
    other = site("blue", "target", 6, strength=1, points=2)
    found = plan(depots({"a": red("Heavy"), "b": red("Heavy")}, other=other), flights="b")
    assert found.best["orders"] == {"a": [], "b": [{"type": "strike", "site": "depot"}]}


def test_a_metric_of_which_less_is_better():
    flights = {
        "a": red("Truck", order("recon", 9, turns=3)),
        "guard": blue("Fighter", order("patrol", 9)),
    }
    found = plan(world(flights, turns=8), metric="side.red.lost")
    assert found.goal == "minimize"
    assert found.baseline["mean"] > found.best["mean"] == 0


def test_a_registered_order_takes_part_with_no_code_for_it(monkeypatch):
    class Supply(airsim.HexOrder):
        keyword = "supply"
        heavy: bool = False

        def serves(self, objective, hex, board):
            return (objective, hex) == ("landing", self.hex)

        def effect(self, me, sky):
            return (
                airsim.Effect(True, troops=99 if self.heavy else 1) if me.hex == self.hex else None
            )

    monkeypatch.setitem(ORDERS, "supply", Supply)
    goal = {"side": "red", "type": "landing", "hex": at(5), "troops": 99, "points": 4}
    found = plan(world({"a": red("Truck")}, objectives={"drop": goal}, turns=1))
    assert found.best["orders"]["a"] == [order("supply", "0505", heavy=True)]
    assert found.best["mean"] == 4


@pytest.mark.parametrize("against", ["written", "reply"])
@pytest.mark.parametrize("budget", [200, 333])
def test_the_budget_is_kept_and_progress_is_told(against, budget):
    heard = []
    found = plan(
        "raid", budget, side="soviet", against=against, progress=lambda *n: heard.append(n)
    )
    assert heard[-1] == (found.runs, budget)
    assert found.runs <= budget


def test_the_workers_make_no_difference():
    alone, shared = (plan("crossing", 300, side="soviet", jobs=jobs) for jobs in (1, 2))
    assert alone.to_dict() == shared.to_dict()


def stop_at(runs, error):
    def progress(done, _):
        if done > runs:
            raise error

    return progress


@pytest.mark.parametrize("error", [KeyboardInterrupt, LookupError])
def test_the_best_so_far_is_written_when_the_search_is_stopped(error):
    with pytest.raises(error) as raised:
        plan(depots(), 5000, out="out", progress=stop_at(500, error))
    assert raised.value.__notes__ == ["The best plan so far is in out"]
    summary = json.loads(Path("out/summary.json").read_text("utf-8"))
    assert (summary["interrupted"], summary["best"]["mean"]) == (True, 3)
    assert "site: depot" in Path("out/best-orders.yaml").read_text("utf-8")


def test_with_no_folder_ctrl_c_returns_the_best_so_far():
    found = plan(depots(), 5000, progress=stop_at(500, KeyboardInterrupt))
    assert (found.interrupted, found.best["mean"]) == (True, 3)


def test_half_a_search_does_not_replace_the_whole_of_it():
    plan(depots(), out="out")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    with pytest.raises(KeyboardInterrupt):
        plan(depots(), out="out", progress=stop_at(0, KeyboardInterrupt))
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


def test_against_replies_it_finds_the_mix_of_the_whole_table():
    found = plan("two-depots", 9000, side="soviet", against="reply", out="out")
    plans = {
        "soviet": {hex: {"flights.guard.order.hex": hex} for hex in ("L2", "L12")},
        "german": {id: {"flights.raider.order.site": id} for id in ("fuel", "food")},
    }
    choices = {side: {"plans": own} for side, own in plans.items()}
    table = airsim.plan(
        {"scenario": "two-depots", "side": "soviet", "choices": choices},
        seed=2,
        budget=2000,
        jobs=1,
    )
    rows = [int(re.sub(r"^(\D|\d\d)", "", one["orders"]["guard"][0]["hex"])) for one in found.mix]
    north = sum(one["share"] for one, row in zip(found.mix, rows, strict=True) if row < 7)
    assert north == pytest.approx(table.sides["soviet"]["mix"]["L2"], abs=0.08)
    assert found.value["mean"] == pytest.approx(table.value["mean"], abs=0.3)
    assert found.baseline["mean"] == pytest.approx(-4, abs=0.1)  # The food is never guarded.
    assert abs(found.reply_gain["german"]["mean"]) < 0.6
    for number, one in enumerate(found.mix, 1):
        flights = airsim.load("two-depots", orders=f"out/best-orders-{number}.yaml").to_dict()[
            "flights"
        ]
        assert flights["guard"]["orders"] == one["orders"]["guard"]
        assert flights["raider"]["orders"] == [{"type": "strike", "site": "fuel"}]


def test_a_view_is_planned_against_a_guess_that_owes_nothing_to_the_truth():
    def view(**enemies):
        played_scenario = depots({"a": red("Heavy"), "b": red("Fighter"), **enemies})
        played_scenario["airfields"]["east"]["hidden"] = True
        played_scenario["sightings"] = {"seen": {"side": "blue", "aircraft": "Tank", "strength": 1}}
        return known_to(airsim.load(played_scenario), "red")

    one = view(seen=blue("Tank"))
    guessed = guess_from(one).scenario
    assert (
        guessed.to_dict() == guess_from(view(seen=blue("Tank"), x=blue("Truck"))).scenario.to_dict()
    )
    enemies = [f for f in guessed.flights.values() if f.side == "blue"]
    assert [(f.card.role, f.strength, f.present) for f in enemies] == [
        ("bomber", 2, 0.85),
        ("fighter", 1, 1),
    ]
    found = plan(one, side=None)
    assert (found.against, list(found.guess["sighted"])) == ("reply", ["seen"])
    assert "guess" not in json.dumps(found.best["scenario"])


# Of 4 dice, 2 or more hit 11 times in 16, and that is worth 5 points.
UNHINDERED = pytest.approx(5 * 11 / 16, abs=0.35)


def test_it_finds_the_way_round_a_hidden_gun_and_says_that_it_used_secrets():
    found = plan(one_raider(sites={"gun": GUN | {"hidden": True}}), 4000, side="soviet")
    assert (found.best["mean"], found.fair) == (UNHINDERED, False)
    assert "secrets" in str(found)


def test_a_fair_plan_is_the_same_whatever_is_hidden():
    guard = {"aircraft": "Bf-109", "airfield": "west", "order": order("patrol", "0606")}
    plain, guarded = one_raider(), one_raider(sites={"gun": GUN | {"hidden": True}})
    guarded["flights"]["guard"] = guard
    one, other = (plan(source, side="soviet", fair=True) for source in (plain, guarded))
    assert (one.fair, one.to_dict()) == (True, other.to_dict())
    assert "secrets" not in str(one)


def test_it_waits_for_a_storm_to_pass():
    storm = {"kind": "storm", "until": 6, "area": {"around": "0606", "radius": 2}}
    found = plan(one_raider(8, weather=[storm]), 3000, side="soviet", seed=2)
    assert found.best["mean"] == UNHINDERED


def test_an_enemy_with_nothing_to_fly_has_no_reply():
    found = plan(depots({"a": red("Heavy"), "b": blue("Fighter", grounded=True)}), against="reply")
    assert (found.best["mean"], found.enemy_mix) == (3, [])


def test_an_order_that_is_measured_as_harmful_is_not_offered(monkeypatch):
    """With no search at all, the written orders stand, and one of them only feeds the guard."""
    monkeypatch.setattr(Planner, "solve", lambda *_, **__: None)
    flights = {
        "a": red("Heavy", order("strike", site="depot")),
        "b": red("Truck", order("recon", 14, turns=3)),
        "guard": blue("Fighter", order("patrol", 14)),
    }
    found = plan(depots(flights) | {"turns": 6}, 2000)
    assert found.best["orders"] == {"a": [{"type": "strike", "site": "depot"}], "b": []}
    assert [one["flight"] for one in found.worth] == ["a"]


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("crossing", {"side": None}, "add --side"),
        ("crossing", {"side": "sovet"}, "did you mean 'soviet'"),
        ("crossing", {"against": "luck"}, "written"),
        ("crossing", {"against": "written", "fair": True}, "does not know the enemy's written"),
        ("crossing", {"flights": "cap,ju52"}, "'ju52' is no flight that can be given orders"),
        ("crossing", {"flights": []}, "at least one flight"),
        ("crossing", {"budget": 199}, "from 200"),
        ("crossing", {"metric": "joy"}, "no metric 'joy'"),
        ("best-patrol", {}, "--side: this is for a scenario"),
        ("best-patrol", {"side": None, "against": "reply"}, "--against: this is for a scenario"),
        (world({"a": red("Truck", grounded=True)}), {"side": "red"}, "no flight that can take off"),
    ],
)
def test_refusals(source, options, words):
    (error,) = errors_of(plan, source, **{"side": "soviet", "out": "out"} | options)
    assert words in str(error)
    assert not Path("out").exists()


def test_a_flight_that_cannot_fly_has_no_part_in_the_report():
    wrecks = {
        "bomber": red("Heavy"),
        "wreck": red("Fighter", order("escort", flight="bomber"), grounded=True),
        "hulk": red("Fighter", grounded=True),
    }
    text = " ".join(plan(depots(wrecks)).explanation)
    assert ("bomber" in text, "wreck" in text, "hulk" in text) == (True, False, False)
