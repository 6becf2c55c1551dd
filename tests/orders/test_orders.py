"""The seven orders and the score: a test for each sentence."""

import pytest
from meetings import FIRST, LAST, brawl, post, sitter
from sandbox import aloft, at, blue, order, play, red, site

HUT = {"hut": site("blue", "target", 5, points=7)}
KILL = {"initiative": [4], "speed": [2], "fire": [2]}
CAUGHT = {"initiative": [0], "maneuver": [0]}


def hunter(**fields):
    return red("Fighter", order("intercept", flight="b", points=3), state=aloft(10), **fields)


def test_recon_counts_turns_on_its_hex_which_need_not_be_consecutive():
    flights = {
        "r": red("Truck", order("recon", 5, turns=3)),
        "b": blue("Tank", order("patrol", 5, turns=1, radius=1), state=aloft(13)),
    }
    played = play(flights, {"r": FIRST, "b": LAST})
    assert played.turns("on_task", "r") == [1, 3, 4]
    assert played.endings("r") == [(4, "completed", None)]


def test_recon_reveals_enemy_sites_within_its_radius():
    sites = {
        id: site(side, "target", column, hidden=True)
        for id, side, column in [("near", "blue", 7), ("far", "blue", 8), ("own", "red", 5)]
    }
    assert play({"r": red("Truck", order("recon", 5, radius=2))}, sites=sites).pick(
        "revealed", "site"
    ) == ["near"]


def test_recon_does_its_job_before_the_others():
    flights = {
        "a": red("Bomber", order("strike", site="hut")),
        "z": red("Truck", order("recon", 5)),
    }
    played = play(flights, sites=HUT | {"shed": site("blue", "target", 5, hidden=True)})
    assert [
        event["type"] for event in played.events if event["type"] in ("bombed", "revealed")
    ] == ["revealed", "bombed"]


def test_any_prey_matters_only_with_the_stance_attack():
    for stance, fights in (("press_on", 0), ("attack", 1)):
        flights = {
            "r": red("Tank", order("recon", 9, doctrine={"stance": stance})),
            "b": sitter(blue, 4),
        }
        assert play(flights, turns=1).metrics["fights"] == fights


def test_a_patrol_in_its_zone_flies_at_the_nearest_enemy_in_it():
    flights = {
        "r": post(red, 10, radius=4),
        "a": sitter(blue, 6),
        "c": sitter(blue, 13),
        "out": sitter(blue, 15),
    }
    played = play(flights, turns=1)
    assert played.track("r") == [at(11), at(12)]
    assert played.pick("fight_opened", "prey") == ["c"]


@pytest.mark.parametrize("fields", [{"aircraft": "Truck"}, {"doctrine": {"stance": "press_on"}}])
def test_a_patrol_that_does_not_attack_keeps_to_its_hex(fields):
    assert not play({"r": post(red, 10, radius=4, **fields), "b": sitter(blue, 13)}, turns=2).find(
        "move"
    )


def test_its_prey_are_enemies_in_the_zone_even_when_it_is_outside():
    patrol = red("Tank", order("patrol", 9, radius=2))
    assert play({"r": patrol, "b": sitter(blue, 7)}).pick("fight_joined", "hex", flight="r")[
        0
    ] == at(6)
    assert not play({"r": patrol, "b": sitter(blue, 6)}).find("fight_opened")


def test_a_patrol_counts_turns_in_its_zone_and_completes_even_in_a_fight():
    played = play({"r": red("Tank", order("patrol", 10, radius=1, turns=2)), "b": post(blue, 10)})
    assert played.turns("on_task", "r") == [2, 3]
    assert played.endings("r") == [(3, "completed", None)]
    assert played.turns("fight_left", "r")[0] > 3


@pytest.mark.parametrize(
    ("hex", "ending"), [(9, ("completed", None)), (20, ("failed", "endurance"))]
)
def test_with_no_turns_endurance_completes_it_after_at_least_one(hex, ending):
    played = play({"r": red("Tank", order("patrol", hex))}, set={"aircraft.Tank.endurance": 2})
    assert played.endings("r") == [(2, *ending)]


def test_an_intercept_waits_for_its_quarry_and_its_delay():
    flights = {
        "r": red("Tank", order("intercept", flight="b", delay=2)),
        "b": blue("Truck", order("recon", 20, start=2, turns=6)),
    }
    assert play(flights).turns("take_off", "r") == [4]


def test_its_only_prey_is_its_quarry():
    flights = {
        "r": red("Tank", order("intercept", flight="b")),
        "a": sitter(blue, 3),
        "b": sitter(blue, 9),
    }
    assert play(flights, turns=2).pick("fight_opened", "prey") == ["b"]


def test_it_completes_when_its_quarry_is_destroyed_and_flies_home():
    played = play(
        {"r": hunter(), "b": sitter(blue, 11, aircraft="Truck", strength=1)},
        {"r": KILL, "b": CAUGHT},
    )
    assert played.endings("r") == [(1, "completed", None)]
    assert played.landings("r") == [(4, "returned")]


def test_a_quarry_that_withdraws_completes_it_and_has_got_away():
    quarry = sitter(blue, 11, doctrine={"stance": "flee"})
    played = play(
        {"r": hunter(), "b": quarry},
        {"r": {"initiative": [4], "speed": [0]}, "b": {"initiative": [0], "speed": [2]}},
    )
    assert played.endings("r") == [(1, "completed", None)]
    assert played.landings("r") == [(1, "quarry_got_away")]


def test_a_quarry_that_slips_fails_it_and_has_got_away():
    played = play({"r": hunter(), "b": sitter(blue, 11)}, {"r": LAST, "b": FIRST})
    assert played.endings("r") == [(1, "failed", "quarry_slipped")]
    assert played.landings("r") == [(1, "quarry_got_away")]


def test_an_interceptor_is_not_put_on_its_airfield_while_it_is_in_a_fight():
    flights = {"r": hunter(), "b": sitter(blue, 11), "guard": post(blue, 11, radius=0)}
    rolls = {"r": LAST, "b": FIRST, "guard": {"initiative": [2]}}
    played = play(
        flights, rolls, set={"flights.guard.state.turns_flown": 6, "aircraft.Fighter.protection": 9}
    )
    assert played.landings("r") == [(2, "quarry_got_away")]


def test_a_quarry_lost_in_any_other_way_fails_it_and_it_flies_home():
    played = play(
        {"r": hunter(), "b": sitter(blue, 25, aircraft="Truck", strength=1)},
        {"guns": {"flak": [4]}},
        sites={"guns": site("red", "flak", 25)},
    )
    assert played.endings("r") == [(1, "failed", "quarry_left_air")]
    assert played.landings("r") == [(4, "returned")]


def duel_to_the_last(quarry_strength):
    flights = {
        "r": hunter(strength=1),
        "b": sitter(blue, 11, aircraft="Gunship", strength=quarry_strength),
    }
    rolls = {"r": KILL, "b": CAUGHT | {"gunners": [1], "fortitude": ["fail"]}}
    return play(
        flights, rolls, aircraft={"Gunship": {"base": "Bomber", "gunners": 1, "accuracy": 2}}
    )


def test_an_interceptor_removed_by_the_same_step_as_its_quarry_completes():
    assert duel_to_the_last(1).endings("r") == [(1, "completed", None)]


def test_a_quarry_that_withdraws_as_the_interceptors_own_exit_ends_the_fight_does_not_count():
    played = duel_to_the_last(2)
    assert played.pick("fight_left", "fate", flight="b") == ["withdrew"]
    assert played.endings("r") == [(1, "failed", "destroyed")]


def test_an_intercept_by_hex_takes_the_enemy_nearest_to_that_hex_at_take_off():
    flights = {
        "r": red("Tank", order("intercept", 10, radius=3)),
        "a": blue("Truck", order("recon", 13, turns=5)),
        "c": blue("Truck", order("recon", 12, turns=5), state=aloft(20)),
    }
    assert play(flights).pick("order_begun", "turn", "quarry", flight="r") == [(3, "c")]


def test_a_landing_delivers_for_each_aircraft_left_and_scores_in_proportion():
    played = play({"r": red("Li-2", order("landing", 5, troops=2, points=6), strength=3)})
    assert (played.metrics["flight.r.delivered"], played.metrics["side.red.score"]) == (6, 4.5)


def test_an_escort_completes_with_its_flight_and_stays_with_it():
    played = play(
        {"c": red("Truck", order("landing", 9)), "r": red("Fighter", order("escort", flight="c"))}
    )
    assert played.endings("r") == [(2, "completed", None)]
    assert played.turns("homebound", "r") == played.turns("landed", "c") == [4]


@pytest.mark.parametrize(("cruise", "result"), [(2, "completed"), (1, "failed")])
def test_it_must_be_within_two_hexes_at_that_moment(cruise, result):
    flights = {
        "c": red("Truck", order("landing", 5)),
        "r": red("Fighter", order("escort", flight="c")),
    }
    assert play(flights, set={"aircraft.Fighter.cruise": cruise}).pick(
        "order_ended", "result", flight="r"
    ) == [result]


def test_an_escort_that_is_going_home_or_has_withdrawn_completes_nothing():
    charge = red("Tank", order("patrol", 10, turns=1), state=aloft(10, fight=1))
    leaving = red("Tank", order("escort", flight="c"), state=aloft(10, fight=1, broken=True))
    enemy = blue("Tank", order("patrol", 10), state=aloft(10, fight=1, target="c"))
    played = play({"c": charge, "r": leaving, "b": enemy}, turns=1)
    assert (played.metrics["flight.c.completed"], played.metrics["flight.r.completed"]) == (1, 0)
    homing = red("Tank", order("escort", flight="c"), state=aloft(16, homebound=True))
    assert (
        play({"c": post(red, 12) | {"orders": [order("recon", 12)]}, "r": homing}).metrics[
            "flight.r.completed"
        ]
        == 0
    )


def test_an_escort_has_no_prey():
    flights = {
        "c": red("Truck", order("recon", 9)),
        "r": red("Tank", order("escort", flight="c")),
        "b": sitter(blue, 4),
    }
    assert not play(flights).find("fight_opened")


def test_a_strike_waits_until_its_site_is_revealed():
    flights = {
        "r": red("Bomber", order("strike", site="hut")),
        "s": red("Truck", order("recon", 5, start=3)),
    }
    assert play(flights, sites=HUT, set={"sites.hut.hidden": True}).turns("take_off", "r") == [4]


def test_a_strike_rolls_bombs_for_each_aircraft_and_completes_whatever_it_hits():
    played = play(
        {"r": red("Bomber", order("strike", site="hut"))}, {"r": {"bombs": [2]}}, sites=HUT
    )
    assert played.pick("roll", "dice") == [4]
    assert [
        played.metrics[m] for m in ("site.hut.damage", "site.hut.destroyed", "flight.r.completed")
    ] == [2, 0, 1]


def test_strikes_in_one_turn_are_simultaneous_and_the_site_scores_once():
    flights = {id: red("Bomber", order("strike", site="hut", points=1)) for id in "ab"}
    played = play(flights, {id: {"bombs": [4]} for id in "ab"}, sites=HUT)
    assert (played.metrics["site.hut.damage"], played.metrics["side.red.score"]) == (3, 9)


def test_a_strike_fails_wherever_it_is_in_the_next_part_4_after_its_site_is_destroyed():
    flights = {
        "a": red("Bomber", order("strike", site="hut")),
        "far": red("Bomber", order("strike", site="hut"), state=aloft(29)),
    }
    assert play(flights, {"a": {"bombs": [4]}}, sites=HUT).endings("far") == [
        (2, "failed", "site_destroyed")
    ]


def test_a_flight_that_fought_this_turn_does_no_job():
    played = play(
        brawl(5) | {"x": red("Bomber", order("strike", site="hut"), state=aloft(5))},
        turns=2,
        sites=HUT,
    )
    assert played.turns("bombed") == [2]


def test_a_rebase_makes_a_new_home_and_lands_in_the_same_turn():
    flights = {"r": red("Truck", order("rebase", airfield="new"), order("recon", 10))}
    played = play(flights, airfields={"new": {"side": "red", "hex": at(9)}})
    assert played.pick("landed", "turn", "airfield")[0] == (2, "new")
    assert played.pick("take_off", "hex") == [at(1), at(9)]


def test_a_rebase_fails_as_a_strike_does():
    flights = {
        "r": red("Truck", order("rebase", airfield="new")),
        "b": blue("Bomber", order("strike", site="new")),
    }
    played = play(
        flights,
        {"b": {"bombs": [4]}},
        airfields={"new": {"side": "red", "hex": at(18), "strength": 1}},
    )
    assert played.endings("r") == [(2, "failed", "site_destroyed")]


def test_the_score_adds_kills_and_orders_and_the_higher_wins():
    flights = {"r": hunter(), "b": sitter(blue, 11, aircraft="Truck", strength=1)}
    metrics = play(flights, {"r": KILL, "b": CAUGHT}, set={"aircraft.Truck.points": 2.5}).metrics
    assert [metrics[m] for m in ("side.red.score", "side.blue.margin", "side.red.win", "draw")] == [
        5.5,
        -5.5,
        1,
        0,
    ]


def test_an_order_scores_each_time_and_equal_scores_are_a_draw():
    flights = {
        "r": red("Truck", order("recon", 2, points=0.1, repeat=True)),
        "b": blue("Truck", order("recon", 20, points=0.3)),
    }
    metrics = play(flights, turns=8).metrics
    assert [
        metrics[m] for m in ("flight.r.completed", "draw", "side.red.win", "side.blue.win")
    ] == [3, 1, 0, 0]
