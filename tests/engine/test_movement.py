"""Movement, contact and flak: a test for each sentence."""

import pytest
from meetings import FIRST, LAST, brawl, post, sitter
from sandbox import aloft, at, blue, errors_of, order, play, red, site

GUNS = {"guns": site("blue", "flak", 7)}


@pytest.mark.parametrize(
    ("flights", "blocked", "path"),
    [
        ({}, [at(1)], "airfields.west.hex"),
        ({"r": red("Truck", order("recon", 9))}, [at(9)], "flights.r.orders.0.hex"),
        (
            {"r": red("Truck", order("recon", 9, via=[at(28)]))},
            [at(25, row) for row in range(1, 10)],
            "flights.r.orders.0.via.0",
        ),
    ],
)
def test_an_airfield_waypoint_or_goal_that_is_blocked_or_cut_off_is_an_error(
    flights, blocked, path
):
    assert [error.path for error in errors_of(play, flights, map={"blocked": blocked})] == [path]


def test_a_flight_has_cruise_steps_evenly_spaced_and_lets_spare_ones_pass():
    played = play({"r": red("Truck", order("recon", 7))})
    assert played.pick("move", "times")[:2] == [[0.25, 0.5, 0.75, 1.0], [0.25, 0.5]]


def test_flights_that_step_together_choose_from_where_all_were_before():
    for escort in "az":
        played = play(
            {
                "m": red("Truck", order("recon", 9)),
                escort: red("Fighter", order("escort", flight="m")),
            }
        )
        assert played.track(escort, 1) == [at(2), at(3), at(4)]


def test_waypoints_come_first_and_until_then_it_does_no_job():
    played = play({"r": red("Truck", order("landing", 5, via=[at(9)]))})
    assert played.track("r")[:12] == [at(n) for n in (2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5)]
    assert played.turns("delivered") == [3]


def test_until_its_waypoints_are_behind_it_hunts_nothing_and_counts_no_turn():
    played = play(
        {"r": red("Tank", order("patrol", 5, radius=9, via=[at(9)])), "b": sitter(blue, 4)}
    )
    assert played.turns("fight_opened")[0] == 3
    assert played.turns("on_task", "r")[0] == 2


def test_a_follower_whose_flight_has_left_the_air_stays_put():
    flights = {
        "b": red("Truck", order("recon", 9), strength=1, state=aloft(3)),
        "r": red("Fighter", order("escort", flight="b")),
    }
    played = play(flights, {"guns": {"flak": [4]}}, sites=GUNS)
    assert played.pick("loss", "at") == [0.5]
    assert played.track("r", 1) == [at(2), at(3)]


def test_flak_and_contact_are_resolved_at_instant_0_and_flak_first():
    flights = {"r": sitter(red, 7, aircraft="Truck", strength=1), "b": post(blue, 8)}
    assert play(flights, {"guns": {"flak": [0]}}, sites=GUNS).pick("fight_opened", "at")[0] == 0
    assert not play(flights, {"guns": {"flak": [4]}}, sites=GUNS).find("fight_opened")


@pytest.mark.parametrize(("contact_range", "instant"), [(1, 0.75), (3, 0.25)])
def test_contact_comes_at_its_range(contact_range, instant):
    flights = {"r": red("Tank", order("intercept", flight="b")), "b": sitter(blue, 5)}
    assert (
        play(flights, rules={"contact_range": contact_range}).pick("fight_opened", "at")[0]
        == instant
    )


def test_routes_that_cross_at_different_instants_make_no_contact():
    flights = {
        "r": red("Tank", order("recon", 14, doctrine={"stance": "attack"}), state=aloft(10)),
        "b": blue("Tank", order("recon", at(11, 3)), state=aloft(11, 9)),
    }
    assert not play(flights, turns=1).find("fight_opened")
    literal = play(flights, turns=1, rules={"contact": "routes"})
    assert (
        literal.pick("fight_opened", "hex")
        == literal.pick("pulled_back", "hex", flight="r")
        == [at(11)]
    )


def test_under_routes_whoever_passed_the_place_of_a_fight_is_drawn_in():
    flights = {
        "early": red("Truck", order("recon", 14), state=aloft(10)),
        "r": post(red, 11),
        "b": blue("Tank", order("recon", at(11, 3)), state=aloft(11, 9)),
    }
    assert not play(flights, turns=1, set={"aircraft.Tank.cruise": 3}).find("fight_joined", "early")
    literal = play(flights, turns=1, rules={"contact": "routes"}, set={"aircraft.Tank.cruise": 3})
    assert literal.pick("fight_joined", "hex", flight="early") == [at(11)]


def test_free_flights_join_whatever_their_side_and_stance_until_no_more_can():
    flights = brawl(10) | {"z": sitter(red, 11), "a": sitter(blue, 12), "far": sitter(red, 14)}
    assert play(flights, turns=1).pick("fight_joined", "flight", at=0) == ["z", "a"]


def test_of_several_fights_it_joins_the_oldest():
    flights = brawl(10, 2, "2") | brawl(12, 1, "1") | {"x": sitter(red, 11)}
    assert play(flights, turns=1).pick("fight_joined", "fight", flight="x") == [1]


def test_a_late_joiner_makes_everybody_roll_initiative_again_and_targets_are_kept():
    level = {id: {"speed": [0] * 8, "maneuver": [0] * 8} for id in "rb"}
    played = play(brawl(7) | {"x": red("Truck", order("recon", 9))}, level, turns=3)
    assert played.turns("fight_joined", "x") == [2]
    assert played.turns("initiative") == [1, 2]
    assert set(played.pick("pass", "flight", "target", turn=2)) == {("r", "b")}


def test_it_never_rejoins_a_fight_that_it_slipped_from():
    played = play(brawl(10) | {"x": sitter(red, 11, aircraft="Truck")}, turns=4)
    assert played.turns("fight_joined", "x") == played.turns("fight_left", "x") == [1]


@pytest.mark.parametrize(
    "hunter",
    [
        post(red, 10, aircraft="Truck"),
        post(red, 10, doctrine={"stance": "press_on"}),
        post(red, 10, doctrine={"withdraw_at": 2}),
        red("Tank", order("patrol", 10), state=aloft(10, homebound=True)),
    ],
    ids=["unarmed", "press_on", "at withdraw_at", "flying home"],
)
def test_who_opens_no_fight(hunter):
    assert play({"r": post(red, 10), "b": sitter(blue, 11)}).find("fight_opened")
    assert not play({"r": hunter, "b": sitter(blue, 11)}).find("fight_opened")


def test_it_attacks_the_nearest_prey_then_the_first_by_id_on_the_preys_hex():
    flights = {
        "r": post(red, 10, radius=3),
        "a": sitter(blue, 12),
        "c": sitter(blue, 9),
        "b": sitter(blue, 11),
    }
    played = play(flights, turns=1, rules={"contact_range": 2})
    assert played.pick("fight_opened", "prey", "hex") == [("b", at(11))]


def test_others_join_before_the_next_flight_may_open_a_fight():
    flights = {"a": post(red, 10), "x": sitter(blue, 11), "b": post(red, 12), "y": sitter(blue, 13)}
    played = play(flights, turns=1)
    assert played.pick("fight_opened", "flight") == ["a"]
    assert played.pick("fight_joined", "flight") == ["a", "x", "b", "y"]


def test_for_one_turn_after_it_slipped_it_is_no_prey_for_those_who_were_there():
    flights = {"r": post(red, 10), "b": sitter(blue, 11)}
    rolls = {"b": FIRST, "r": LAST}
    assert play(flights, rolls, turns=3).turns("fight_opened") == [1, 3]
    newcomer = {"n": red("Tank", order("intercept", flight="b"), state=aloft(4))}
    assert play(flights | newcomer, rolls, turns=2).pick("fight_opened", "turn", "flight") == [
        (1, "r"),
        (2, "n"),
    ]


def test_flights_in_a_fight_stay_put_and_one_that_leaves_goes_on_next_turn():
    flights = {"r": post(red, 10), "b": blue("Truck", order("landing", 11), state=aloft(11))}
    played = play(flights, {"b": FIRST, "r": LAST}, turns=2)
    assert not played.find("move", turn=1)
    assert played.turns("delivered") == [2]


def test_a_fight_plays_its_stages_each_turn_and_goes_on():
    played = play(brawl(10), turns=2, rules={"stages_per_turn": 3})
    assert played.pick("stage", "turn", "stage") == [
        (turn, stage) for turn in (1, 2) for stage in (1, 2, 3)
    ]


def test_flak_fires_once_a_turn_for_each_site_and_flight_in_id_order():
    sites = {
        "z": site("blue", "flak", 7),
        "a": site("blue", "flak", 7),
        "own": site("red", "flak", 7),
    }
    sites["wreck"] = site("blue", "flak", 7, damage=2)
    played = play({"r": red("Tank", order("recon", 9))}, turns=2, sites=sites)
    assert played.pick("flak", "turn", "at", "site") == [
        (1, 1, "a"),
        (1, 1, "z"),
        (2, 0, "a"),
        (2, 0, "z"),
    ]


def test_flak_spares_flights_in_a_fight():
    assert not play(brawl(7), turns=2, sites=GUNS).find("flak")


def test_flak_rolls_its_firepower_and_turns_back_a_flight_that_breaks():
    rolls = {"guns": {"flak": [3]}, "r": {"fortitude": ["fail"]}}
    played = play({"r": red("Truck", order("landing", 5))}, rolls, sites=GUNS)
    assert played.pick("roll", "dice", "need", kind="flak") == [(4, 2)]
    assert played.endings("r") == [(1, "failed", "flak")]
    assert played.landings("r") == [(1, "flak")]
    assert played.metrics["side.blue.score"] == played.metrics["flight.r.lost"] == 1


def test_under_d10_flak_is_one_shot_and_turns_back_a_flight_at_its_withdraw_at():
    flights = {"r": red("Truck", order("landing", 5), doctrine={"withdraw_at": 1})}
    played = play(flights, {"guns": {"shot": [24]}}, sites=GUNS, rules={"combat": "d10"})
    assert played.pick("roll", "need") == [25]
    assert played.pick("turned_back", "reason") == ["withdraw_at"]
