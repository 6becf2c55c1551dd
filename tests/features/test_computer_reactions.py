"""What the computer makes of the enemy's sorties, and how it answers them."""

import random

import pytest
from sandbox import CARDS, at, blue, order, red, site, world

import airsim
from airsim.features.planner.guess import guess_from
from airsim.features.planner.plans import Plan
from airsim.features.planner.players import options_in
from airsim.features.planner.reactions import flights_to_reconsider
from airsim.features.planner.tracks import as_seen

HEAVY = {
    "Heavy": CARDS["Bomber"] | {"bombs": 20, "endurance": 12},
    "Jabo": CARDS["Fighter"] | {"bombs": 2},
}
RAID = {"type": "strike", "site": "depot"}


def raided(flights, turns_played, **more):
    """Blue's raider is at 17, 13, 9 and 5 after turns 1 to 4. Red's post sees it at 13 alone."""
    sites = {
        "post": site("red", "target", 13, sight=1),
        "depot": site("red", "target", 5, strength=50, points=9, sight=0),
    }
    day = world({"raider": blue("Heavy", RAID)} | flights, aircraft=HEAVY, sites=sites, **more)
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
    [(3, 1, []), (3, 2, ["guard"]), (2, 2, []), (1, 2, [])],
)
def test_level_3_thinks_again_about_sound_orders_once_it_has_sighted_the_enemy(
    level, turns_played, flights
):
    view = raided({"guard": red("Fighter", order("patrol", 2))}, turns_played)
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


def test_a_raider_from_a_hidden_airfield_is_followed_too():
    hidden = {"east": {"side": "blue", "hex": at(21), "hidden": True}}
    assert "ready" in state_of_raider(raided({"idle": red("Truck")}, 5, airfields=hidden))


def test_a_flight_in_sight_is_expected_though_every_known_airfield_is_wrecked():
    fields = {
        "east": {"side": "blue", "hex": at(21), "hidden": True},
        "wreck": {"side": "blue", "hex": at(25), "strength": 1, "damage": 1},
    }
    assert guessed(raided({"idle": red("Truck")}, 2, airfields=fields)).sighted == ["raider"]


def test_a_raider_that_bombs_again_has_flown_a_new_sortie():
    """It is based nearer than the airfield that red knows, which is four turns from the depot."""
    near = {"near": {"side": "blue", "hex": at(13), "hidden": True, "turnaround": 1}}
    raider = blue("Heavy", RAID | {"repeat": True}, airfield="near")
    view = raided({"raider": raider, "idle": red("Truck")}, 7, airfields=near)
    bombed = [one["turn"] for one in view._events() if one["type"] == "bombed"]
    assert guessed(view).tracks["raider"].lands == bombed[1] + 4


@pytest.mark.parametrize("aircraft", ["Heavy", "Jabo"])
def test_whatever_has_just_bombed_is_expected_back_at_that_site_once_it_has_rearmed(aircraft):
    view = raided({"raider": blue(aircraft, RAID), "idle": red("Truck")}, 4)
    guess = guessed(view)
    enemy, idle = options_in(guess.scenario, "blue"), Plan.of({"raider": []})
    plan = as_seen(idle, view.position, enemy, guess.tracks, random.Random(1))
    assert plan.orders() == {"raider": [RAID | {"repeat": True, "start": 10}]}


def finished(level, flights, **more):
    commanders = {"red": airsim.Computer(level, _budget=100)}
    return airsim.Game(world(flights, turns=4, **more), seed=1, commanders=commanders).finish()


@pytest.mark.parametrize(
    "enemy", [blue("Fighter", order("patrol", 9)), blue("Bomber", order("recon", 9))]
)
def test_it_expects_no_enemy_at_a_site_that_nobody_can_fly_to(enemy):
    ship = {"ship": site("red", "target", 7, points=5)}
    run = finished(3, {"guard": red("Fighter"), "b": enemy}, map={"blocked": [at(7)]}, sites=ship)
    assert run.metrics["site.ship.destroyed"] == 0


@pytest.mark.parametrize(("hidden", "destroyed"), [(False, 1), (True, 0)])
def test_it_stops_a_column_that_it_can_see_if_the_enemy_openly_scores_by_it(hidden, destroyed):
    column = site("blue", "target", 6, route=[at(9)], start=3, strength=1, points=0, hidden=hidden)
    goal = {"side": "blue", "type": "arrive", "site": "column", "points": 9, "secret": False}
    flights = {"bomber": red("Heavy"), "idle": blue("Truck")}
    run = finished(2, flights, aircraft=HEAVY, sites={"column": column}, objectives={"on": goal})
    assert run.metrics["site.column.destroyed"] == destroyed


def test_the_orders_of_a_grounded_flight_keep_no_other_from_an_objective():
    flights = {"stuck": red("Truck", order("landing", 5), grounded=True), "free": red("Truck")}
    goal = {"side": "red", "type": "landing", "hex": at(5), "points": 5}
    assert finished(1, flights, objectives={"drop": goal}).metrics["side.red.score"] == 5


@pytest.mark.parametrize("seed", range(4))
def test_its_scout_keeps_clear_of_the_guns_that_it_knows(seed):
    sites = {"depot": site("blue", "target", 12), "gun": site("blue", "flak", 11, range=2)}
    day = world({"scout": red("Hs-126"), "idle": blue("Truck")}, sites=sites, limits="standard")
    kinds = {one["type"] for one in airsim.run(day, seed=seed, computer="red", level=1).events}
    assert ("take_off" in kinds, "flak" in kinds) == (True, False)
