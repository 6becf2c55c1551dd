"""Finding the enemy. The dice are scripted, and the positions are worked out by hand."""

import pytest
from sandbox import aloft, at, blue, errors_of, order, play, red, site, world

import airsim

DUSK = [{"name": "dusk", "found_on": 2}]
NEVER = [6] * 12


def crossing(finds, hunter=None, **more):
    """The truck flies east at 4 hexes a turn, and ends turns 1 to 3 in columns 5, 9 and 13."""
    flights = {
        "truck": red("Truck", order("recon", 29)),
        "cap": blue("Tank", hunter or order("patrol", 13, radius=3)),
    }
    rolls = {"truck": {"find": finds}, "cap": {"find": NEVER}}
    aircraft = {"Truck": {"role": "transport", "speed": 2, "maneuver": 2, "cruise": 4}}
    aircraft["Truck"]["endurance"] = 8
    return play(flights, rolls, aircraft=aircraft, **{"modifiers": DUSK} | more)


def test_a_flight_is_found_on_the_need_or_less_with_one_roll_a_turn():
    played = crossing([2, 3, 6, 6], turns=4)
    assert played.pick("search", "turn", "found", "need", flight="truck") == [
        (1, True, 2), (2, False, 2), (3, False, 2), (4, False, 2),
    ]  # fmt: skip
    assert "truck is not found: 3* against 2 [dusk]" in str(played.result)


def test_a_patrol_neither_chases_nor_attacks_what_it_has_not_found():
    assert not crossing(NEVER).find("fight_opened")
    assert crossing(NEVER).track("cap")[:9] == [at(n) for n in range(20, 12, -1)]


def test_it_attacks_in_the_turn_in_which_it_finds_it_and_is_then_found_itself():
    played = crossing([6, 6, 1], turns=3)
    assert played.pick("fight_opened", "turn", "flight", "prey") == [(3, "cap", "truck")]
    dice = {"rolls": {"cap": {"find": NEVER}, "truck": {"find": [6, 6, 1]}}}
    told = airsim.run(played.scenario, seed=1, dice=dice, side="red").events
    assert [(e["turn"], e["flight"]) for e in told if e["type"] == "sighted"] == [(3, "cap")]


def test_nobody_searches_for_a_flight_in_a_fight():
    flights = {
        "a": red("Tank", state=aloft(9, fight=1)),
        "b": blue("Tank", state=aloft(9, fight=1)),
    }
    assert not play(flights, modifiers=DUSK, turns=1).find("search")


def test_the_lowest_need_counts_and_zero_and_six_need_no_roll():
    modifiers = [{"found_on": 4}, {"found_on": 0, "when": {"from": 2, "until": 2}}, {"found_on": 5}]
    played = crossing([4, 5], modifiers=modifiers, turns=3)
    assert played.pick("search", "need", "found", flight="truck") == [
        (4, True), (0, False), (4, False),
    ]  # fmt: skip
    assert played.turns("roll", owner="truck") == [1, 3]
    assert not crossing([], modifiers=[{"found_on": 6}]).find("search")


@pytest.mark.parametrize(
    "intercept", [order("intercept", 13, radius=20), order("intercept", flight="truck")]
)
def test_nobody_is_scrambled_against_an_unfound_flight(intercept):
    assert crossing([6, 6, 1, *NEVER], intercept).turns("take_off", "cap") == [3]
    instant = crossing(NEVER, intercept, rules={"scramble": "instant"})
    assert not instant.find("take_off", "cap")


def test_an_interceptor_stays_put_while_its_quarry_is_unfound():
    played = crossing([1, 6, 1], order("intercept", flight="truck"))
    assert [played.track("cap", turn)[-1:] for turn in (1, 2)] == [[at(17)], []]
    # In turn 3 they close from columns 9 and 17, and are one hex from each other at its end.
    assert played.turns("fight_opened")[0] == 3


def test_an_alarm_lasts_while_its_enemy_is_unfound():
    delayed = order("intercept", 13, radius=20, delay=2)
    assert crossing([1, 6, 1, *NEVER], delayed).turns("take_off", "cap") == [3]
    assert crossing([1, 6, 6, 1, *NEVER], delayed).turns("take_off", "cap") == [4]


@pytest.mark.parametrize("contact", ["range", "routes"])
@pytest.mark.parametrize(
    ("roll", "fighting"), [(1, {"cap", "guard", "truck"}), (6, {"cap", "truck"})]
)
def test_an_unfound_escort_keeps_with_its_charge_and_is_drawn_into_no_fight(
    contact, roll, fighting
):
    flights = {
        "truck": red("Truck", order("recon", 13)),
        "guard": red("Tank", order("escort", flight="truck")),
        "cap": blue("Tank", order("patrol", 13, radius=0)),
    }
    rolls = {"truck": {"find": [6, 6, 1]}, "guard": {"find": [6, 6, roll]}, "cap": {"find": NEVER}}
    played = play(flights, rolls, modifiers=DUSK, turns=3, rules={"contact": contact})
    assert played.track("guard", 2)[-1] == at(8)
    assert set(played.pick("fight_joined", "flight")) == fighting


def night_raid():
    sites = {"camp": site("blue", "target", 5), "gun": site("blue", "flak", 5, range=0)}
    return world({"po": red("Bomber", order("strike", site="camp"))}, sites=sites, modifiers=DUSK)


def test_flak_fires_as_usual_and_bombing_gives_nothing_away():
    dice = {"rolls": {"po": {"find": NEVER[:2], "bombs": [1]}, "gun": {"flak": [0, 0]}}}
    truth = airsim.run(night_raid(), seed=1, dice=dice).events
    told = airsim.run(night_raid(), seed=1, dice=dice, side="blue").events
    assert [e["turn"] for e in truth if e["type"] == "flak"] == [1, 2]
    assert [(e["type"], e.get("flight")) for e in told[1:-1]] == [("bombed", None)]


def test_a_flight_is_in_sight_only_in_the_turns_in_which_it_is_found_and_is_not_told_so():
    flights = {"po": red("Truck", order("recon", 3, turns=4))}
    scenario = world(flights, sites={"post": site("blue", "target", 3)}, modifiers=DUSK)
    game, seen = airsim.Game(scenario, seed=1, dice={"rolls": {"po": {"find": [6, 1, 6]}}}), []
    for _ in range(3):
        game.step()
        resumed = airsim.Game(game._position())
        seen += [(list(game.view("blue").sighted), list(resumed.view("blue").sighted))]
        own = game.view("red")
        assert not {"search", "roll"} & {event["type"] for event in own.events}
        assert "unfound" not in str(own.position.to_dict())
    assert seen == [([], []), (["po"], ["po"]), ([], [])]
    assert game.view("blue").last_seen["po"].turn == 2


def test_a_position_that_somebody_wrote_begins_with_its_flights_unfound():
    flights = {"po": red("Truck", order("recon", 21), state=aloft(20))}
    assert list(airsim.Game(world(flights)).view("blue").sighted) == ["po"]
    assert not airsim.Game(world(flights, modifiers=DUSK)).view("blue").sighted


def test_darkness_is_night_with_a_search_on_dice_of_its_own():
    dark = airsim.run("night", seed=3, overrides={"weather": "darkness"})
    assert {e["need"] for e in dark.events if e["type"] == "search"} == {1}
    kinds = airsim.load("night", overrides={"weather": ["ночь", "темнота"]}).to_dict()
    (night,), (darkness,) = (kinds["weather_kinds"][kind] for kind in ("night", "darkness"))
    assert darkness == night | {"found_on": 1}
    # A search for a flight that nobody hunts shifts no other roll.
    plain = night_raid() | {"modifiers": []}
    assert all(
        airsim.run(night_raid(), seed=n).metrics == airsim.run(plain, seed=n).metrics
        for n in range(10)
    )


def test_one_flight_in_six_is_found_in_darkness():
    flights = {
        "truck": red("Truck", order("recon", 3)),
        "cap": blue("Tank", order("intercept", flight="truck")),
    }
    scenario = world(flights, weather=["darkness"], turns=1)
    sorties = airsim.batch(scenario, runs=3000, seed=1, jobs=1).metrics["flight.cap.sorties"]
    assert sorties["low"] < 1 / 6 < sorties["high"]


def test_check_takes_what_can_be_found_as_found_and_a_review_counts_the_searches_as_luck():
    assert airsim.check("night").contacts
    assert not airsim.check("night", overrides={"modifiers": [{"found_on": 0}]}).contacts
    run = airsim.run("night", seed=1, out="run", plots=None)
    review = airsim.review("run", side="soviet", runs=20, jobs=1)
    assert review.result == run.metrics["side.soviet.margin"]
    assert "is not found" in str(review.to_dict())


def test_a_wrong_need_is_refused_and_a_useless_one_is_warned_of():
    (error,) = errors_of(airsim.load, world({}, modifiers=[{"found_on": 7}]))
    assert error.path == "modifiers.0.found_on"
    in_fights = night_raid() | {"modifiers": [{"found_on": 1, "when": {"first_stages": 1}}]}
    assert "modifier_never_applies" in [one["code"] for one in airsim.check(in_fights).warnings]
    assert "modifier_never_applies" not in [o["code"] for o in airsim.check(night_raid()).warnings]
