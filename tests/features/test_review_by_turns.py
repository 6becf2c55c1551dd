"""Reviewing, checking and refereeing games that had new orders or changes to the ground."""

import json
import random
from pathlib import Path

import pytest
from meddling import meddle
from sandbox import aloft, at, blue, errors_of, order, red, site, world, write

import airsim
from airsim.reading.yamlfile import dump_yaml

DUMP = {"dump": site("blue", "target", 5, strength=100)}
RECON = {"look": {"side": "red", "type": "recon", "hex": at(5), "points": 3}}


def review(game, side="red", **more):
    done = airsim.review(game, side=side, runs=4, jobs=1, **more)
    swings = dict.fromkeys(("luck", "choice", "orders", "ground"), 0)
    for moment in done.moments:
        swings[moment["kind"]] += moment["swing"]["mean"]
    parts = [done.to_dict().get(key, 0) for key in ("luck", "choices", "orders", "ground")]
    assert parts == pytest.approx(list(swings.values()))
    assert done.expected + sum(parts) == pytest.approx(done.result)
    return done


def scouting():
    """Red sends a scout for 3 points, and blue loses the site whose survival is worth 2."""
    keep = {"keep": {"side": "blue", "type": "survive", "site": "dump", "points": 2}}
    flights = {"scout": red("Truck"), "idle": blue("Truck")}
    game = airsim.Game(world(flights, sites=DUMP, objectives=RECON | keep, turns=5), seed=1)
    game.step()
    game.order("red", {"scout": order("recon", 12)})
    game.order("red", {"scout": order("recon", 5)})
    game.order("blue", {"idle": []})
    game.step()
    game.change({"sites": {"dump": None, "pier": site("blue", "target", 9, damage=1)}})
    game.finish(out="o", plots=None)


def test_new_orders_and_ground_changes_are_steps_of_their_own():
    scouting()
    done = review("o", out="r", plots=None)
    assert (done.expected, done.luck, done.own_orders, done.ground) == (-2, 0, 3, 2)
    steps = [(one["kind"], one["side"], one["turn"]) for one in done.moments]
    assert steps == [("orders", "red", 2), ("ground", None, 3)]
    assert "new orders +3.00, ground changes +2.00, result 3." in str(done)
    assert review("o", "blue").enemy_orders == -3
    assert review("o/summary.json").moments == done.moments
    assert review("o", metric="site.pier.damage").ground == 1


def test_a_record_whose_changes_were_edited_is_refused():
    scouting()
    summary = json.loads(Path("o/summary.json").read_text("utf-8"))
    del summary["sent"][-1]["ground"]["sites"]["dump"]
    write("o/summary.json", json.dumps(summary))
    assert "edited" in errors_of(review, "o")[0].message


def test_the_parts_of_a_meddled_game_add_up():
    game, chance = airsim.Game("hex-331", seed=2), random.Random(2)
    for _ in range(3):
        meddle(game, chance)
        game.step()
    run = game.finish(out="o", plots=None)
    assert review("o", "soviet").result == run.metrics["side.soviet.margin"]


def umpired():
    flights = {
        "raid": red("Bomber"), "late": red("Truck", strength=1),
        "scout": red("Truck", order("recon", 17)), "idle": blue("Truck"),
    }  # fmt: skip
    write("day.yaml", dump_yaml(world(flights, sites=DUMP, objectives=RECON, turns=4)))
    days = {"name": "War", "phases": ["day.yaml"] * 2}
    airsim.umpire(days, every=2, out="game", seed=1, plots=None)
    return call(ground={"flights": {"late": {"strength": 0}}})


def call(*orders, **more):
    same = ["blue"] if orders else ["red", "blue"]
    return airsim.umpire("game", orders, same=same, plots=None, **more)


def test_an_umpired_phase_with_changes_and_table_dice_is_reviewed():
    umpired()
    call()
    call()
    ground = {"flights": {"late": {"strength": 2}}, "sites": {"pier": site("blue", "target", 9)}}
    airsim.umpire("game", ground=ground, plots=None)
    orders = {"raid": order("strike", site="dump"), "late": order("recon", 5)}
    call({"side": "red", "orders": orders}, dice={"rolls": {"raid": {"bombs": [4]}}})
    assert review("game/phase-1").ground == 0
    assert review("game/phase-2").own_orders == 3
    done = review("game/phase-2", metric="site.dump.damage")
    assert (done.expected, done.result, done.moments[-1]["kind"]) == (0, 4, "luck")


def test_an_orders_file_over_a_saved_game_is_part_of_its_start():
    flights = {"scout": red("Truck", order("recon", 17), state=aloft(9)), "idle": blue("Truck")}
    orders = {"side": "red", "orders": {"scout": [order("recon", 5), order("recon", 2)]}}
    airsim.run(world(flights, objectives=RECON), orders=orders, seed=1, out="o", plots=None)
    done = review("o")
    assert (done.expected, done.result, done.moments) == (3, 3, [])


def test_a_handout_in_mid_phase_is_checked_with_new_orders():
    known = Path(umpired().handouts["red"], "known.yaml")
    orders = {"side": "red", "orders": {"scout": order("recon", 11)}}
    done = airsim.check(known, orders=orders, out="plan", plots="svg")
    (route,) = done.routes
    assert (route["out"][0], route["out"][-1], route["arrives"]) == (at(9), at(11), 3)
    assert "recon over 1705" not in str(done)
    assert "new orders" in Path("plan/plan.svg").read_text("utf-8")


def test_a_homebound_flight_is_checked_with_only_its_new_order():
    scout = red("Truck", order("recon", 9), state=aloft(9, homebound=True, result="completed"))
    orders = {"side": "red", "orders": {"scout": order("recon", 12)}}
    done = airsim.check(world({"scout": scout}), orders=orders)
    assert (done.routes[0]["order"], done.routes[0]["out"][-1]) == (1, at(12))


def test_the_referee_refuses_a_game_that_it_would_play_differently():
    scouting()
    assert "between turns" in errors_of(airsim.referee, "o/summary.json")[0].message
    assert "only run and review repeat" in str(airsim.check("o/summary.json"))
