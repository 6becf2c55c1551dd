"""What the computer makes of the enemy's sorties, and how it answers them."""

import pytest
from sandbox import CARDS, at, blue, order, red, site, world

import airsim
from airsim.features.planner.guess import guess_from
from airsim.features.planner.reactions import flights_to_reconsider

HEAVY = {"Heavy": CARDS["Bomber"] | {"bombs": 20, "endurance": 12}}
RAID = {"type": "strike", "site": "depot"}


def raided(flights, turns_played, raid=RAID, **more):
    """Blue's raider is at 17, 13, 9 and 5 after turns 1 to 4. Red's post sees it at 13 alone."""
    sites = {
        "post": site("red", "target", 13, sight=1),
        "depot": site("red", "target", 5, strength=50, points=9, sight=0),
    }
    day = world({"raider": blue("Heavy", raid)} | flights, aircraft=HEAVY, sites=sites, **more)
    game = airsim.Game(day, seed=1)
    for _ in range(turns_played):
        game.step()
    return game.view("red")


def guessed(view):
    return guess_from(view.position, (), view._events())


def state_of_raider(view):
    return guessed(view).scenario.to_dict()["flights"]["raider"]["state"]


def test_a_raider_out_of_sight_is_still_in_the_air_and_has_flown_since_it_must_have_taken_off():
    state = state_of_raider(raided({"idle": red("Truck")}, 3))
    assert (state["turns_flown"], state["loads"], "hex" in state) == (3, 0, True)


def test_a_raider_that_has_bombed_is_not_expected_until_it_can_have_flown_home_and_rearmed():
    """It bombs in turn 4, needs four turns for the way back, and one on the ground."""
    assert state_of_raider(raided({"idle": red("Truck")}, 5)) == {"ready": 10}


def test_a_sighted_bomber_stands_for_one_of_the_attack_aircraft_that_it_expected():
    def bombers_expected(turns_played):
        whole = guessed(raided({"il": red("Il-2")}, turns_played)).scenario
        roles = [one.card.role for one in whole.flights.values() if one.side == "blue"]
        return len(roles) - roles.count("fighter")

    assert (bombers_expected(0), bombers_expected(3)) == (1, 1)


@pytest.mark.parametrize(
    ("level", "turns_played", "flights"),
    [(3, 1, []), (3, 2, ["guard"]), (2, 2, []), (2, 3, ["guard"]), (1, 3, [])],
)
def test_a_higher_level_thinks_again_more_often_once_it_has_sighted_the_enemy(
    level, turns_played, flights
):
    """The guard lands in turn 3 with orders left."""
    guard = red("Fighter", order("recon", 5, start=2), order("recon", 2))
    view = raided({"guard": guard}, turns_played)
    assert flights_to_reconsider(view, turns_played, level) == flights


def test_level_3_calls_a_patrol_from_where_nothing_comes_to_meet_the_raid_that_it_has_sighted():
    def depots_lost(level):
        sites = {
            "post": site("red", "target", 15, sight=2),
            "depot": site("red", "target", 5, strength=1, points=9),
        }
        flights = {
            "raider": blue("Heavy", RAID, strength=1),
            "guard": red("Killer", order("patrol", at(1, 1), radius=0, repeat=True)),
        }
        killer = CARDS["Fighter"] | {"speed": 6, "maneuver": 6, "firepower": 20, "accuracy": 5}
        day = world(flights, aircraft=HEAVY | {"Killer": killer}, sites=sites, turns=5)
        lost = 0
        for seed in range(6):
            game = airsim.Game(day, seed=seed)
            game.step()
            while not game.over:
                if orders := airsim.Computer(level)(game.view("red")):
                    game.order("red", orders)
                game.step()
            lost += game.finish().metrics["site.depot.destroyed"]
        return lost

    assert (depots_lost(2), depots_lost(3)) == (6, 0)
