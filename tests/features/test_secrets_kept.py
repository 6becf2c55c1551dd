"""Seeds, folders and ids that would tell a side what it must not know."""

import json
import re
from pathlib import Path

import pytest
from sandbox import blue, errors_of, order, red, site, world

import airsim
from airsim.present.plots import style

LONG = 2**100  # A drawn seed of 128 bits is below this once in 268 million times.


@pytest.fixture(autouse=True)
def _no_pictures(monkeypatch):
    monkeypatch.setattr(style, "render", lambda *_: b"")


def all_text(folder):
    return "".join(path.read_text("utf-8") for path in Path(folder).rglob("*") if path.is_file())


def seed_in(path):
    return int(re.search(r"seed: (\d+)", Path(path).read_text("utf-8"))[1])


def campaign_of(scenario, days=2):
    Path("day.json").write_text(json.dumps(scenario))
    return {"phases": ["day.json"] * days}


def test_a_seed_that_a_side_must_not_know_is_too_long_to_find():
    airsim.umpire("three-days", out="game", plots=None)
    airsim.run("raid", stop_after=2, save_state="saved.yaml")
    airsim.campaign("three-days", stop_after=1, save_roster="roster.yaml")
    airsim.referee("hex-331", humans="soviet", save="game.dice.yaml")
    for file in "game/umpire.yaml", "saved.yaml", "roster.yaml", "game.dice.yaml":
        assert seed_in(file) > LONG, file
    assert airsim.run("raid").seed < 10**9


def test_a_long_seed_works_wherever_a_seed_does():
    seed = 2**128 - 1
    batch = airsim.batch("hex-331", runs=3, seed=seed, out="batch", plots=None, tables=["losses"])
    assert batch.to_arrow()["seed"].to_pylist() == [str(seed)] * 3
    run = airsim.run("hex-331", seed=seed, run=2, out="run", plots=None)
    assert run.metrics["stages"] == batch.to_arrow()["stages"][2].as_py()
    assert airsim.run("run/summary.json").events == run.events
    assert airsim.resume("batch", plots=None).to_arrow(summary=True)["seed"][0].as_py() == str(seed)


def raid():
    flights = {
        "sb": red("Bomber", order("strike", site="depot")),
        "cap": blue("Fighter", order("patrol", 13)),
    }
    sites = {
        "depot": site("blue", "target", 13, points=5),
        "ambush": site("blue", "flak", 27, hidden=True),
    }
    return world(flights, sites=sites)


@pytest.mark.parametrize("whose", [{"humans": "red"}, {"side": "red"}])
def test_a_refereed_sides_folder_holds_neither_seed_nor_hidden_site(whose):
    game = airsim.referee(raid(), seed=987654321, out="G", **whose)
    assert seed_in("G-secrets/game.dice.yaml") == 987654321  # Nothing is lost if it ends here.
    while game.question():
        game.answer(None)
    assert "G-secrets" in str(game.finish(plots=None))
    assert not re.search("987654321|ambush", all_text("G"))
    whole = airsim.run(raid(), dice="G-secrets/game.dice.yaml")
    assert airsim.run("G-secrets/summary.json").metrics == whole.metrics


@pytest.mark.parametrize("against", ["written", "reply"])
def test_a_plans_folder_holds_no_secret_of_the_enemys(against):
    found = airsim.plan(raid(), side="red", against=against, budget=300, seed=1, jobs=1, out="G")
    assert found.folder == Path("G")
    assert not re.search(
        r"ambush|\bcap\b", re.sub("<style>.*?</style>", "", all_text("G"), flags=re.S)
    )
    assert "ambush" in Path("G-secrets/best-plan.yaml").read_text("utf-8")
    whole, laid_over = (
        airsim.load("G-secrets/best-plan.yaml"),
        airsim.load(raid(), orders="G/best-orders.yaml"),
    )
    assert airsim.run(whole, seed=1).events == airsim.run(laid_over, seed=1).events


# A group's flights are numbered for the enemy as it meets them


def swarm(count=7, **flights):
    group = blue("Truck", count=count, name="Mule", russian="Мул")
    return world({"yak": red("Fighter"), "hs": group} | flights, turns=8)


def visits(**starts):
    """Each flies to red's airfield, and is sighted in its fifth turn."""
    orders = {id.replace("_", "-"): order("recon", 2, start=n, turns=4) for id, n in starts.items()}
    return {"side": "blue", "orders": orders}


def test_which_copy_flew_and_how_many_there_are_is_not_told():
    for folder, count, starts in ("a", 7, {"hs_7": 1, "hs_3": 2}), ("b", 2, {"hs_1": 1, "hs_2": 2}):
        run = airsim.run(
            swarm(count), orders=visits(**starts), seed=1, side="red", out=folder, plots=None
        )
    sighted = [(e["flight"], e["aircraft"]) for e in run.events if e["type"] == "sighted"]
    assert sighted == [("hs-1", "Truck"), ("hs-2", "Truck")]
    for path in Path("a").glob("[!.]*"):
        assert path.read_bytes() == Path("b", path.name).read_bytes(), path.name
    assert "Mule 1" in Path("a/log.txt").read_text("utf-8")


def test_no_true_id_is_left_in_a_fight_or_in_the_referees_questions():
    flights = {"yak": red("Tank", order("patrol", 2, radius=3, start=4))}
    doctrine = {"stance": "attack", "withdraw_after": 3}
    flights["hs"] = blue("Tank", count=7, name="Mule", russian="Мул", doctrine=doctrine)
    scenario = airsim.load(swarm(**flights), orders=visits(hs_7=1, hs_6=1))
    for combat in "pool", "d10":
        game = airsim.referee(
            scenario,
            side="red",
            seed=1,
            table_dice=True,
            overrides={"rules.combat": combat},
            out=combat,
        )
        asked = []
        while question := game.question():
            asked.append(question)
            game.answer("hs-2" if "hs-2" in question.options else None)
        assert ["hs-1", "hs-2"] in [one.options for one in asked]
        told = repr(asked) + str(game.finish(plots=None).to_dict()) + all_text(combat)
        assert not re.search("(hs-|Mule |Мул № )[67]", told)
        assert "target: hs-7" in Path(f"{combat}-secrets/game.dice.yaml").read_text("utf-8")


def hunt(id):
    return {"side": "red", "orders": {"yak": order("intercept", 1, flight=id, radius=6)}}


def quarries(events):
    return [e["quarry"] for e in events if e["type"] == "order_begun" and e["flight"] == "yak"]


def test_a_saved_game_keeps_what_was_sighted_under_the_sides_own_numbers():
    airsim.run(swarm(), orders=visits(hs_7=1), seed=1, stop_after=5, save_state="s.yaml")
    assert quarries(airsim.run("s.yaml", orders=hunt("hs-1")).events) == ["hs-7"]
    assert quarries(airsim.run("s.yaml", orders=hunt("hs-1"), side="red").events) == ["hs-1"]
    assert "no flight 'hs-7'" in errors_of(airsim.run, "s.yaml", orders=hunt("hs-7"))[0].message


def test_the_numbers_hold_from_one_phase_to_the_next():
    stay = {"side": "red", "orders": {}}
    airsim.umpire(campaign_of(swarm(), 3), [stay, visits(hs_7=1)], out="G", seed=1, plots=None)
    game = airsim.umpire("G", [hunt("hs-1"), visits(hs_1=1, hs_7=2)], plots=None)
    events = map(json.loads, Path("G/phase-2/events.jsonl").read_text("utf-8").splitlines())
    assert quarries(events) == ["hs-7"]
    known = airsim.load(Path(game.handouts["red"], "known.yaml")).to_dict()["sightings"]
    assert {id: one["russian"] for id, one in known.items()} == {
        "hs-1": "Мул № 1",
        "hs-2": "Мул № 2",
    }
    assert "hs-7" not in "".join(map(all_text, Path("G/handouts").glob("*/red")))


def test_an_id_in_the_scenarios_own_order_stays_and_the_rest_go_round_it():
    scenario = swarm(yak=red("Fighter", order("intercept", flight="hs-1")))
    run = airsim.run(scenario, orders=visits(hs_7=1), seed=1, side="red")
    assert [e["flight"] for e in run.events if e["type"] == "sighted"] == ["hs-2"]
