"""Orders between turns: a test for each sentence of the rules, with values worked out by hand."""

import pickle

import pytest
from meetings import brawl
from sandbox import Played, aloft, at, blue, errors_of, order, red, site, world, write

import airsim

DEPOT = {"depot": site("blue", "target", 13, strength=100)}


def game_of(flights, until=1, **more):
    game = airsim.Game(world(flights, **more), seed=1)
    while game.turn < until:
        game.step()
    return game


def played(flights, turn, orders, side="red", **more):
    game = game_of(flights, turn, **more)
    game.order(side, orders)
    return Played(game.finish())


def test_on_the_ground_they_replace_all_that_it_has_not_flown():
    flights = {"a": red("Truck", order("recon", 9, start=5), order("recon", 3))}
    run = played(flights, 3, {"a": order("recon", 5)})
    assert run.endings("a") == [
        (3, "recalled", None),
        (3, "recalled", None),
        (3, "completed", None),
    ]
    assert run.pick("order_begun", "turn", "order") == [(3, 2)]
    assert (run.metrics["flight.a.completed"], run.metrics["flight.a.sorties"]) == (1, 1)


def test_an_empty_sky_fills_again_and_turnaround_and_a_later_start_hold():
    flights = {"a": red("Truck", order("recon", 3)), "b": red("Truck")}
    fields = {"west": {"side": "red", "hex": at(1), "turnaround": 4}}
    run = played(
        flights, 4, {"a": order("recon", 3), "b": order("recon", 3, start=9)}, airfields=fields
    )
    assert (run.turns("take_off", "a"), run.turns("take_off", "b")) == ([1, 7], [9])


@pytest.mark.parametrize("flight", [red("Truck"), red("Truck", order("recon", 2, turns=4))])
def test_an_arrival_that_cannot_be_met_is_warned_of(flight):
    warnings = game_of({"a": flight}, 3).order("red", {"a": order("recon", 12, arrive=4)})
    assert "it cannot arrive before turn 5" in [one["message"] for one in warnings]


def test_in_the_air_it_turns_from_where_it_is_with_the_endurance_that_it_has():
    run = played({"a": red("Fighter", order("recon", 25))}, 3, {"a": order("patrol", 5)})
    assert run.track("a", 3) == [at(8), at(7), at(6), at(5)]
    assert run.endings("a") == [(3, "recalled", None), (8, "completed", None)]
    assert run.landings("a") == [(8, "endurance")]
    assert [n for name, n in run.metrics.items() if name.startswith("zone.red.")] == [6]


def test_progress_starts_afresh_unless_the_order_is_the_same_but_for_doctrine():
    flights = {"a": red("Fighter", order("recon", 3, turns=4))}
    other = played(flights, 3, {"a": order("recon", 3, turns=4, radius=0)})
    assert other.endings("a") == [(3, "recalled", None), (6, "completed", None)]
    same = played(flights, 3, {"a": order("recon", 3, turns=4, doctrine={"stance": "flee"})})
    assert same.endings("a") == [(4, "completed", None)]


def test_an_order_goes_on_when_only_what_follows_it_changes():
    first = order("recon", 3, turns=3)
    flights = {"a": red("Fighter", first | {"then": order("recon", 9)})}
    run = played(flights, 2, {"a": first | {"then": order("recon", 4)}})
    assert run.pick("order_ended", "turn", "order", "leg", "result") == [
        (2, 0, 1, "recalled"), (3, 0, 0, "completed"), (4, 1, 1, "completed"),
    ]  # fmt: skip


def test_a_homebound_flight_turns_back():
    run = played({"a": red("Fighter", order("recon", 13))}, 5, {"a": order("recon", 12)})
    assert run.endings("a") == [(3, "completed", None), (5, "completed", None)]


@pytest.mark.parametrize(
    ("new", "next_take_off"),
    [
        (order("recon", 5, start=7), [7]),
        (order("recon", 5, arrive=8), [8]),
        (order("recon", 5, after="b"), [9]),
        (order("escort", flight="b"), [8]),
        ([], []),
    ],
)
def test_an_order_that_could_not_take_off_is_the_next_sortie(new, next_take_off):
    flights = {
        "a": red("Fighter", order("recon", 25)),
        "b": red("Truck", order("recon", 3, start=8)),
    }
    run = played(flights, 2, {"a": new})
    assert run.landings("a")[0] == (2, "returned")
    assert run.turns("take_off", "a") == [1, *next_take_off]


def test_it_is_judged_after_this_turns_take_offs():
    flights = {"a": red("Fighter", order("patrol", 3)), "b": red("Truck")}
    run = played(flights, 2, {"a": order("escort", flight="b"), "b": order("recon", 9)})
    assert run.pick("order_begun", "turn", "order_type", flight="a") == [
        (1, "patrol"),
        (2, "escort"),
    ]


@pytest.mark.parametrize(("limits", "bombings"), [("standard", [1, 4]), ("none", [1, 2])])
def test_a_load_that_is_dropped_stays_dropped(limits, bombings):
    strike = order("strike", site="near")
    sites = {"near": site("blue", "target", 5, strength=100)}
    run = played({"a": red("Bomber", strike)}, 2, {"a": strike}, sites=sites, limits=limits)
    assert run.turns("bombed") == bombings


def test_in_a_fight_they_wait_and_no_orders_mean_withdraw():
    waiting = played(brawl(9), 2, {"r": order("recon", 3)})
    assert waiting.landings("r")[0] == (7, "endurance")
    assert waiting.pick("order_begun", "order_type", flight="r") == ["patrol", "recon"]
    leaving = played(brawl(9), 2, {"r": []})
    assert leaving.pick("fight_left", "reason", flight="r") == ["ordered"]


def test_their_doctrine_holds_in_the_fight_at_once():
    run = played(brawl(9), 2, {"r": order("patrol", 3, doctrine={"stance": "flee"})})
    assert run.pick("fight_left", "reason", flight="r") == ["flee"]


@pytest.mark.parametrize(("when", "take_offs"), [("ended", [2]), ("failed", []), ("completed", [])])
def test_a_recall_meets_after_ended_and_nothing_else(when, take_offs):
    waits = order("recon", 3, after={"flight": "a", "when": when})
    flights = {"a": red("Truck", order("recon", 25, points=5)), "b": red("Truck", waits)}
    run = played(flights, 2, {"a": []})
    assert (run.turns("take_off", "b"), run.metrics["side.red.score"]) == (take_offs, 0)


def test_escorts_stay_with_their_flight():
    flights = {
        "a": red("Truck", order("recon", 25)),
        "e": red("Fighter", order("escort", flight="a")),
    }
    run = played(flights, 2, {"a": order("recon", 7)})
    assert run.endings("e") == [(2, "completed", None)]


def test_the_scenarios_points_are_kept_and_scored_no_more_often_than_it_could():
    flights = {"a": red("Truck", order("landing", 3, points=4, troops=3, start=9))}
    game = game_of(flights, 2)
    assert game.order("red", {"a": order("landing", 3, repeat=True)}) == []
    metrics = game.finish().metrics
    assert metrics["flight.a.completed"] == 4
    assert (metrics["side.red.score"], metrics["flight.a.delivered"]) == (4, 6 + 3 * 2)


def test_points_that_are_given_up_are_warned_of_and_can_be_taken_up_again():
    game = game_of({"a": red("Truck", order("recon", 9, points=4))}, 2)
    assert [one["code"] for one in game.order("red", {"a": []})] == ["points_given_up"]
    game.step()
    game.order("red", {"a": order("recon", 9)})
    assert game.finish().metrics["side.red.score"] == 4


def test_so_it_is_for_an_orders_file():
    scenario = world({"a": red("Truck", order("recon", 3, points=4))})
    run = airsim.run(scenario, orders={"orders": {"a": order("recon", 3, start=2, repeat=True)}})
    assert (run.metrics["side.red.score"], run.metrics["flight.a.completed"]) == (4, 4)


def test_an_orders_file_over_a_saved_game_is_taken_as_between_turns():
    flights = {
        "scout": red(
            "Bomber", order("recon", 9), state=aloft(9, result="completed", homebound=True)
        ),
        "cap": red("Fighter", order("patrol", 5, turns=5), state=aloft(5, progress=2)),
    }
    new = {"scout": order("strike", site="depot"), "cap": order("recon", 6, turns=3)}
    scenario = world(flights, sites=DEPOT, first_turn=2)
    run = Played(airsim.run(scenario, orders={"orders": new}, seed=1))
    assert run.turns("bombed") == [2]
    assert run.endings("cap") == [(2, "recalled", None), (4, "completed", None)]
    assert airsim.check(scenario, orders={"orders": new}).warnings == []


def test_a_delay_runs_from_the_alarm():
    def take_offs(delay):
        flights = {
            "raid": red("Truck", order("recon", 29)),
            "cap": blue("Fighter", order("intercept", 9, radius=1, delay=delay)),
        }
        return Played(airsim.run(world(flights), seed=1)).turns("take_off", "cap")

    # The raid is over column 9 as turn 3 begins, and is followed even once it has gone on.
    assert [take_offs(delay) for delay in (0, 1, 2, 9)] == [[3], [4], [5], []]


def test_orders_are_all_or_nothing_and_their_faults_are_located():
    game = game_of({"a": red("Truck"), "b": red("Truck"), "x": blue("Truck")}, 3, sites={
        "dump": site("blue", "target", 9, hidden=True)})  # fmt: skip
    text = "orders:\n  a: {type: recon, hex: C3}\n  b: {type: strike, site: dump}\n  x: []\n"
    faults = errors_of(game.order, "red", write("new.yaml", text))
    assert [(one.file, one.line) for one in faults] == [("new.yaml", 3), ("new.yaml", 4)]
    for orders, says in [
        ({"a": order("recon", 3, points=1)}, "cannot set points"),
        ({"a": order("recon", 3, start="3..5")}, "drawn only before"),
        ({"turn": 2, "orders": {"a": []}}, "for turn 2"),
        (7, "a path or a dict"),
    ]:
        assert says in errors_of(game.order, "red", orders)[0].message
    assert game.finish().metrics["flight.a.sorties"] == 0


def test_the_last_orders_before_a_turn_count_and_the_view_shows_them():
    game = game_of({"a": red("Truck", order("recon", 9, start=4))}, 2)
    own = game.view("red").flights["a"].orders
    game.order("red", {"a": order("recon", 3)})
    assert game.view("red").flights["a"].orders == [order("recon", 3)]
    game.order("red", {"a": own})
    assert (
        game.finish().events
        == game_of({"a": red("Truck", order("recon", 9, start=4))}).finish().events
    )


def test_a_game_with_new_orders_is_told_and_repeated_from_its_folder():
    game = game_of({"a": red("Bomber", order("recon", 25))}, 2, sites=DEPOT)
    game.order("red", {"a": order("strike", site="depot")})
    run = game.finish(out="run", plots=None)
    assert "New orders for a: strike depot" in str(run)
    assert airsim.run("run/summary.json").events == run.events
    assert airsim.replay("run", side="red").is_file()


def test_a_second_strike_cannot_be_chained_to_an_order_in_progress():
    sites = {"near": site("blue", "target", 5, strength=100)}
    strike, wait = order("strike", site="near"), order("recon", 5, turns=2)
    flights = {"a": red("Bomber", strike | {"then": wait})}
    run = played(flights, 2, {"a": wait | {"then": strike}}, sites=sites, limits="standard")
    assert (run.turns("bombed"), run.turns("take_off")) == ([1, 6], [1, 6])


def test_the_points_of_an_order_that_repeats_come_once_in_a_sortie():
    look = order("recon", 3)
    flights = {"a": red("Fighter", look | {"points": 3, "repeat": True})}
    game = game_of(flights)
    while not game.over:
        game.order("red", {"a": look})
        game.step()
    chained = airsim.run(
        world(flights), orders={"orders": {"a": look | {"then": look, "repeat": True}}}
    )
    for metrics in game.finish().metrics, chained.metrics:
        assert metrics["flight.a.completed"] > metrics["flight.a.sorties"]
        assert metrics["side.red.score"] == 3 * metrics["flight.a.sorties"]


def test_the_limits_bind_no_order_that_the_scenario_wrote():
    wide = order("recon", 6, radius=4, turns=3)
    flights = {
        "a": red("Fighter", order("recon", 3, then=wide)),
        "b": red("Fighter", wide | {"start": 9}),
    }
    game = game_of(flights, 2, limits="standard")
    game.order("red", {"a": game.view("red").flights["a"].orders, "b": []})
    game.step()
    game.order("red", {"b": wide | {"start": 9}})
    assert Played(game.finish()).turns("take_off", "b") == [9]


def test_points_that_an_orders_file_gives_up_can_be_earned_later():
    scenario = world({"a": red("Truck", order("recon", 3, points=3))})
    game = airsim.Game(scenario, orders={"orders": {"a": []}})
    game.step()
    game.save("day.game")
    game = airsim.Game.open("day.game")
    game.order("red", {"a": order("recon", 3, repeat=True)})
    assert game.finish().metrics["side.red.score"] == 3


def test_any_command_goes_on_from_a_saved_game():
    game = game_of({"a": red("Truck"), "b": red("Truck")}, sites=DEPOT)
    game.order("red", {"a": order("recon", 3)})
    game.step()
    game.change({"sites": {"depot": None}})
    game.save("day.game")
    metrics = airsim.batch("day.game", runs=2).metrics
    assert [metrics[key]["mean"] for key in ("flight.a.completed", "site.depot.destroyed")] == [
        1,
        1,
    ]
    later = airsim.run("day.game", orders={"orders": {"b": order("recon", 3)}})
    assert Played(later).turns("take_off", "b") == [2]
    game.finish(out="run", plots=None)
    assert [one["code"] for one in airsim.batch("run/summary.json", runs=2).warnings] == [
        "start_only"
    ]
    assert airsim.run("run/summary.json").warnings == []


def test_a_pickled_game_keeps_its_commander_and_a_view_can_be_scribbled_on():
    def commander(view):
        view.flights["a"].hex[0] = view.events[-1]["turn"] = 99
        return {"a": order("recon", 9)} if view.turn == 3 else None

    game = airsim.Game(world({"a": red("Truck")}), seed=1, commanders={"red": commander})
    game.step()
    run = Played(pickle.loads(pickle.dumps(game)).finish())
    assert (run.turns("take_off"), run.events) == ([3], game.finish().events)
    assert "99" not in str(run.events) + str(game.view("red").flights)


@pytest.mark.parametrize("word", ["home", "Домой"])
def test_home_is_a_word_for_no_orders(word):
    run = played({"a": red("Fighter", order("recon", 25))}, 2, {"a": word})
    assert run.landings("a") == [(2, "returned")]
