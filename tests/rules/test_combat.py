"""Both rule sets, with scripted dice, in fights that the scenario opens with."""

from fractions import Fraction

import pytest
from sandbox import aloft, blue, errors_of, order, play, red

import airsim
from airsim.rules.combat.d10 import hundredths

GUNSHIP = {"Gunship": {"base": "Bomber", "gunners": 2, "accuracy": 2, "protection": 1}}


def fight(flights, rolls=None, choices=None, stages=1, initiative=None, aircraft=None, **rules):
    """Flights whose ids begin with r are red. Each is (aircraft, state, further fields)."""
    entries = {}
    for id, (card, state, *fields) in flights.items():
        side = red if id.startswith("r") else blue
        entries[id] = side(
            card, order("patrol", 10), state=aloft(10, fight=1, **state), **(fields or [{}])[0]
        )
    game = {"open_fights": {1: {"initiative": initiative or list(flights)}}}
    rules["stages_per_turn"] = stages
    return play(
        entries,
        rolls,
        choices,
        turns=1,
        rules=rules,
        game=game,
        aircraft=GUNSHIP | (aircraft or {}),
    )


def doctrine(**settings):
    return {"doctrine": settings}


def test_cards_and_their_defaults():
    cards = airsim.aircraft().aircraft
    assert len(cards) == 12
    wanted = (
        "cruise",
        "endurance",
        "bombs",
        "attack",
        "defense",
        "spotting",
        "initiative",
        "survivability",
    )
    assert [cards["I-16"][key] for key in wanted] == [10, 6, 1, 3, 0.5, 3, 8, 6]
    assert [cards["SB-2"][key] for key in wanted] == [8, 8, 3, 0, 2, 4, 3, 6]
    assert [cards["Li-2"][key] for key in wanted] == [6, 8, 0, 0, 0, 3, 2, 4]
    assert (cards["I-16"]["origin"]["speed"], cards["I-16"]["origin"]["cruise"]) == (
        "published",
        "default",
    )


def test_a_custom_card_inherits_what_is_given_and_derives_the_rest_afresh():
    own = {
        "Yak-1": {
            "base": "лагг 3",
            "speed": 6,
            "size": 4,
            "maneuver": "5/4",
            "d10": {"attack": 3.5},
        }
    }
    card = airsim.aircraft({"aircraft": own}).aircraft["Yak-1"]
    assert (card["maneuver"], card["protection"][0]) == ([5, 4, 4, 4], 2)
    assert (card["cruise"], card["initiative"], card["attack"]) == (16, 11, 3.5)


def test_ties_roll_again_for_their_places_only():
    flights = {id: red("Tank", order("patrol", 10), state=aloft(10)) for id in ("r1", "r2")}
    flights["b"] = blue("Tank", order("patrol", 10), state=aloft(10))
    rolls = {
        "r1": {"initiative": [1, 2, 3]},
        "r2": {"initiative": [1, 2, 4]},
        "b": {"initiative": [2]},
    }
    assert play(flights, rolls, turns=1).pick("initiative", "flights") == [["b", "r2", "r1"]]


@pytest.mark.parametrize(
    ("targets", "picked"), [("fighters", "b2"), ("bombers", "b1"), ("weakest", "b3")]
)
def test_target_priorities(targets, picked):
    played = fight({
        "r": ("Tank", {}, doctrine(targets=targets)),
        "b1": ("Truck", {}), "b2": ("Tank", {}), "b3": ("Truck", {}, {"strength": 1}),
    })  # fmt: skip
    assert played.pick("target", "target", flight="r")[0] == picked


def test_among_equals_the_least_targeted_then_the_earliest_in_initiative():
    played = fight({id: ("Tank", {}) for id in ("r1", "r2", "b2", "b1")})
    assert played.pick("target", "flight", "target", reason="chose") == [("r1", "b2"), ("r2", "b1")]


def test_once_a_side_is_gone_the_rest_do_not_act_and_the_stage_counts():
    played = fight({"r": ("Truck", {}), "b": ("Truck", {})})
    assert played.pick("fight_left", "flight", "fate") == [("r", "slipped"), ("b", "held")]
    assert played.metrics["stages"] == 1


def test_a_quitting_flight_that_is_unbound_leaves_without_dice():
    played = fight({"r": ("Fighter", {"broken": True}), "b": ("Fighter", {})})
    assert played.pick("fight_left", "flight", "fate")[0] == ("r", "withdrew")
    assert not played.find("roll")


def test_the_bonus_against_its_own_target_turns_a_tie_into_an_escape():
    rolls = {"r": {"speed": [1]}, "b": {"speed": [1]}}
    on_tail = fight(
        {"r": ("Fighter", {"broken": True, "target": "b"}), "b": ("Fighter", {})}, rolls
    )
    tailed = fight({"r": ("Fighter", {"broken": True}), "b": ("Fighter", {"target": "r"})}, rolls)
    assert on_tail.pick("pursuit", "escaped", "caught_by") == [(True, [])]
    assert tailed.pick("pursuit", "escaped", "caught_by") == [(False, [])]


@pytest.mark.parametrize(("roll", "result"), [("reuse", "shot"), ("fresh", "shaken_off")])
def test_a_target_that_catches_swaps_roles_and_makes_its_pass(roll, result):
    rolls = {"r": {"speed": [0], "maneuver": [1]}, "b": {"speed": [2, 0]}}
    flights = {"r": ("Tank", {"broken": True, "target": "b"}), "b": ("Tank", {})}
    played = fight(flights, rolls, pursuit_roll=roll)
    assert played.pick("target", "flight", "target")[1:3] == [("r", None), ("b", "r")]
    assert played.pick("pass", "flight", "result") == [("b", result)]


def test_a_fleeing_flight_with_no_pursuer_slips_away():
    played = fight({"r": ("Fighter", {}, doctrine(stance="flee")), "b": ("Truck", {"target": "r"})})
    assert played.pick("fight_left", "fate", flight="r") == ["slipped"]


@pytest.mark.parametrize(("pooled", "lost"), [(True, 1), (False, 0)])
def test_hits_are_pooled_unless_the_option_says_not(pooled, lost):
    flights = {
        "r1": ("Tank", {"target": "b"}),
        "r2": ("Tank", {"target": "b"}),
        "b": ("Gunship", {}),
    }
    rolls = {id: {"speed": [2], "fire": [1]} for id in ("r1", "r2")} | {"b": {"maneuver": [0, 0]}}
    assert fight(flights, rolls, pooled_hits=pooled).metrics["flight.b.lost"] == lost


def test_fire_is_simultaneous_and_costs_one_aircraft_at_most():
    flights = {"r": ("Fighter", {"target": "b"}), "b": ("Gunship", {}, {"strength": 1})}
    rolls = {
        "r": {"speed": [2], "fire": [2], "fortitude": ["fail"]},
        "b": {"maneuver": [0], "gunners": [2]},
    }
    played = fight(flights, rolls)
    assert played.pick("loss", "flight", "lost") == [("r", 1), ("b", 1)]
    assert played.pick("fight_left", "flight", "fate") == [("b", "destroyed"), ("r", "withdrew")]


@pytest.mark.parametrize(("option", "faces"), [("at_most", 2), ("exactly", 1)])
def test_gunners_fire_whatever_the_pass_and_an_unarmed_flight_turns_the_tables(option, faces):
    rolls = {"r": {"speed": [0]}, "b": {"maneuver": [1]}}
    played = fight(
        {"r": ("Tank", {"target": "b"}), "b": ("Gunship", {})}, rolls, gunners_hit=option
    )
    assert played.pick("roll", "need", kind="gunners") == [faces]
    assert played.pick("target", "flight", "target")[-1] == ("b", "r")


@pytest.mark.parametrize(("pilots", "value"), [("novice", 6), ("regular", 7), ("ace", 8)])
def test_fortitude(pilots, value):
    flights = {"r": ("Fighter", {"target": "b"}), "b": ("Truck", {}, {"pilots": pilots})}
    rolls = {"r": {"speed": [2], "fire": [1]}, "b": {"maneuver": [0]}}
    assert fight(flights, rolls, fortitude_dice=3).pick(
        "roll", "dice", "need", kind="fortitude"
    ) == [(3, value)]


def test_withdraw_after_makes_a_flight_quit_but_not_withdraw_from_a_fight_that_is_won():
    flights = {
        "r": ("Fighter", {"target": "b"}, doctrine(withdraw_after=1)),
        "b": ("Truck", {}, {"strength": 1}),
    }
    won = fight(flights, {"r": {"speed": [2], "fire": [1]}, "b": {"maneuver": [0]}}, stages=2)
    missed = fight(flights, {"r": {"speed": [0]}, "b": {"maneuver": [0]}}, stages=2)
    assert won.pick("fight_left", "fate", flight="r") == ["held"]
    assert missed.pick("fight_left", "stage", "reason", flight="r") == [(2, "withdraw_after")]


def test_a_shot_kills_below_its_chance():
    assert hundredths(Fraction(3), Fraction(8)) == 19
    assert hundredths(Fraction(3), Fraction(6)) == 25
    assert hundredths(Fraction(7, 10), Fraction(5)) == 7
    flights = {"r": ("I-16", {}), "b": ("Bf-109", {})}
    played = fight(
        flights, {"r": {"shot": [18, 19]}, "b": {"shot": [4, 5]}}, combat="d10", first_strike="red"
    )
    assert played.pick("damage", "flight", "lost") == [("b", 1), ("r", 1)]


def test_aircraft_shot_down_still_fire():
    rolls = {id: {"shot": [0, 0]} for id in "rb"}
    played = fight({"r": ("I-16", {}), "b": ("Bf-109", {})}, rolls, combat="d10")
    assert played.pick("fight_left", "fate") == ["destroyed", "destroyed"]


def test_a_sides_contest_is_rolled_by_its_best_flight_and_ties_roll_again():
    flights = {"r1": ("I-16", {}), "r2": ("SB-2", {}), "b": ("Bf-109", {})}
    played = fight(flights, {"r2": {"contest": [4, 1]}, "b": {"contest": [5, 3]}}, combat="d10")
    assert played.pick("attacker", "side", "values")[0] == ("blue", {"b": 3, "r2": 4})


@pytest.mark.parametrize(("pilots", "rounds"), [("novice", 3), ("regular", 5), ("ace", 7)])
def test_a_fighter_leaves_when_its_ammunition_is_gone(pilots, rounds):
    flights = {"r": ("I-16", {}, {"pilots": pilots}), "b": ("Li-2", {})}
    played = fight(flights, {"r": {"shot": [99] * 14}}, stages=12, combat="d10")
    assert played.pick("fight_left", "stage", "reason", flight="r") == [(rounds, "no_ammunition")]


def test_other_aircraft_reload_in_their_sixth_round():
    played = fight(
        {"r": ("Il-2", {}), "b": ("Li-2", {})}, {"r": {"shot": [99] * 20}}, stages=12, combat="d10"
    )
    assert played.pick("target", "stage", flight="r") == [1, 2, 3, 4, 5, 7, 8, 9, 10, 11]


def test_failing_to_withdraw_hands_the_attack_to_the_enemy():
    flights = {"r": ("Tank", {}, doctrine(stance="flee")), "b": ("Tank", {})}
    rolls = {
        "r": {"contest": [1, 10], "shot": [99] * 4},
        "b": {"contest": [10, 1], "shot": [99] * 4},
    }
    played = fight(flights, rolls, stages=2, combat="d10", first_strike="red")
    assert played.pick("attacker", "side", "reason") == [
        ("red", "first_strike"),
        ("blue", "cornered"),
    ]
    assert played.pick("withdrawal", "escaped") == [False, True]


def test_a_cornered_flight_holds_its_fire_when_its_side_attacks():
    flights = {"r": ("Tank", {"cornered": True}), "b": ("Tank", {})}
    played = fight(flights, combat="d10", first_strike="red")
    assert played.pick("held_fire", "flight", "reason") == [("r", "cornered")]


def test_choices_from_the_table_override_doctrine():
    flights = {"r": ("Tank", {}), "b1": ("Tank", {}), "b2": ("Truck", {})}
    choices = {"r": [{"turn": 1, "target": "b2"}, {"turn": 1, "stage": 2, "command": "withdraw"}]}
    rolls = {
        "r": {"speed": [0, 2], "maneuver": [0]},
        "b1": {"speed": [0, 0]},
        "b2": {"maneuver": [0]},
    }
    played = fight(flights, rolls, choices, stages=2)
    assert played.pick("target", "target", flight="r") == ["b2"]
    assert played.pick("fight_left", "stage", "reason", flight="r") == [(2, "ordered")]


def test_what_the_table_cannot_have_rolled_or_chosen_is_an_error():
    flights = {"r": ("Tank", {}), "b": ("Tank", {})}
    (error,) = errors_of(fight, flights, {"r": {"speed": [3]}})
    assert (error.path, "0 to 2, not 3" in error.message) == ("rolls.r.speed.0", True)
    (error,) = errors_of(fight, flights, None, {"r": [{"turn": 1, "target": "r"}]})
    assert "write one of: b" in error.message


def test_rolls_and_choices_left_over_give_warnings_and_seeded_dice_take_over():
    flights = {"r": ("Tank", {}), "b": ("Tank", {})}
    played = fight(flights, {"r": {"speed": [1, 1]}}, {"b": [{"turn": 9, "command": "withdraw"}]})
    assert [warning["code"] for warning in played.result.warnings] == [
        "rolls_left_over",
        "choice_left_over",
    ]
    assert played.pick("roll", "from_table")[:2] == [True, False]
