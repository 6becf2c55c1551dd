"""The computer as a commander, and as one player of an umpired campaign."""

import copy
from pathlib import Path

import pytest
from generated import make
from sandbox import (
    CARDS,
    GUN,
    aloft,
    at,
    blue,
    errors_of,
    one_raider,
    order,
    red,
    site,
    world,
    write,
)

import airsim
from airsim.orders import ORDERS
from airsim.present.plots import style
from airsim.reading.yamlfile import dump_yaml

DEPOT = site("blue", "target", 5, strength=1, points=3)
HOME = {"side": "blue", "orders": {}}


@pytest.fixture(autouse=True)
def quick_pictures(monkeypatch):
    monkeypatch.setattr(style, "render", lambda *_: b"")


def begin(folder, days=1, strength=1, flights=None, **options):
    """Red's bomber scores 13 if it strikes the depot, and blue can do nothing about it."""
    theatre = world(
        {"bomber": red("Heavy"), "fighter": blue("Fighter")} | (flights or {}),
        aircraft={"Heavy": CARDS["Bomber"] | {"bombs": 20}},
        sites={"depot": site("blue", "target", 5, strength=strength, points=13)},
        turns=1,
    )
    Path("theatre.yaml").write_text(dump_yaml(theatre), "utf-8")
    campaign = {"name": "War", "phases": [{"scenario": "theatre.yaml"}] * days}
    options = {"computer": "red", "budget": 600, "seed": 4} | options
    return airsim.umpire(campaign, out=folder, plots=None, **options)


def play(folder, orders=HOME, **options):
    return airsim.umpire(folder, orders, plots=None, jobs=1, **options)


def reds_orders(folder):
    return Path(folder, "phase-1", "red.orders.yaml").read_text("utf-8")


def test_it_plays_its_side_once_the_players_orders_are_in():
    assert begin("game").waiting == ["blue"]
    done = play("game")
    assert (done.phase, done.score) == (None, {"blue": 0, "red": 13})
    assert "{type: strike, site: depot}" in reds_orders("game")


def test_its_orders_owe_nothing_to_the_players_orders_or_unseen_flights():
    guard = {"red-guard": red("Fighter")}
    begin("one", flights=guard)
    play("one")
    begin("two", flights=guard | {"ghost": blue("Fighter", order("patrol", 17))})
    play("two", {"side": "blue", "orders": {"fighter": order("patrol", 18, radius=3)}})
    assert "strike" in reds_orders("one")
    assert reds_orders("one") == reds_orders("two")


def test_it_does_not_think_while_told_to_wait_and_tells_the_player_nothing():
    begin("game", days=2)
    heard = []
    assert play("game", wait=True, progress=lambda *n: heard.append(n)).waiting == []
    assert (heard, list(Path("game").rglob("red.orders.yaml"))) == ([], [])
    done = play("game", None, progress=lambda *n: heard.append(n))
    assert heard
    assert (done.phase, done.score) == (2, {"blue": 0})
    assert [word for word in ("13", "strike", "bomber") if word in str(done)] == []
    assert not Path("game/phase-2/red.orders.yaml").exists()


@pytest.mark.parametrize(("days", "strikes"), [(1, False), (2, True)])
def test_it_damages_what_it_cannot_destroy_only_if_there_is_a_day_to_come(days, strikes):
    begin("game", days, strength=50)
    play("game")
    assert ("site: depot" in reds_orders("game")) == strikes


@pytest.mark.parametrize("level", [1, 2])
def test_it_keeps_a_written_order_that_earns_points_and_no_other(level):
    flights = {
        "scout": red("Truck", order("recon", 3, points=2)),
        "idler": red("Truck", order("recon", 2)),
    }
    begin("game", flights=flights, level=level)
    assert play("game").score["red"] == 15
    assert ("scout" in reds_orders("game"), "idler: []" in reds_orders("game")) == (False, True)


def test_a_side_can_be_handed_over_and_taken_back():
    begin("game", computer=None, budget=None)
    assert "plays no side" in errors_of(play, "game", None, budget=600)[0].message
    assert "did you mean 'red'" in errors_of(play, "game", None, computer="redd")[0].message
    assert play("game", None, computer="red").waiting == ["blue"]
    own = {"side": "red", "orders": {}}
    assert "--computer none" in errors_of(play, "game", own)[0].message
    assert play("game", own, computer="none").waiting == ["blue"]


def test_its_level_and_style_are_kept_with_the_game():
    begin("game", days=2, level=1, style="bold", budget=None)
    play("game")
    kept = Path("game/umpire.yaml").read_text("utf-8")
    assert ("level: 1" in kept, "style: bold" in kept) == (True, True)
    assert "from 1 to 3" in errors_of(play, "game", None, level=4)[0].message
    assert "did you mean 'bold'" in errors_of(play, "game", None, style="bolt")[0].message


def told(run, kind, **keys):
    return [e for e in run.events if e["type"] == kind and keys.items() <= e.items()]


def theatre(flights, turns=8, **sites):
    heavy = {"Heavy": CARDS["Bomber"] | {"bombs": 20}}
    return world(flights, aircraft=heavy, sites=sites, turns=turns, limits="standard")


@pytest.mark.parametrize("level", [1, 2])
def test_it_strikes_what_its_scout_has_found(level):
    goal = {"look": {"side": "red", "type": "recon", "hex": at(5), "points": 1}}
    dump = site("blue", "target", 6, strength=1, points=9, hidden=True)
    flights = {"scout": red("Po-2"), "bomber": red("Heavy"), "idle": blue("Truck")}
    day = theatre(flights, dump=dump) | {"objectives": goal}
    run = airsim.run(day, seed=1, computer="red", level=level)
    assert run.metrics["site.dump.destroyed"] == 1


def test_a_bomber_whose_target_is_gone_takes_its_bombs_to_the_next():
    sites = {
        "near": site("blue", "target", 15, strength=1, points=9),
        "next": site("blue", "target", 16, strength=1, points=2),
    }
    game = airsim.Game(
        theatre({"bomber": red("Heavy"), "idle": blue("Truck")}, **sites),
        seed=1,
        commanders={"red": airsim.Computer(1)},
    )
    game.step()
    game.change({"sites": {"near": None}})
    run = game.finish()
    assert (told(run, "bombed")[0]["site"], len(told(run, "take_off"))) == ("next", 1)


@pytest.mark.parametrize("level", [1, 2])
def test_it_remembers_where_it_was_fired_on(level):
    day = one_raider(sites={"gun": GUN | {"hidden": True}})
    day["flights"]["idle"] = {"aircraft": "Ju-52", "airfield": "west"}
    Path("day.yaml").write_text(dump_yaml(day), "utf-8")
    war = {"phases": ["day.yaml"] * 3, "replacements": {"il": 2}, "repairs": {"depot": 2}}
    days = airsim.campaign(war, seed=3, computer="soviet", level=level).phases
    kinds = [{event["type"] for event in one["events"]} & {"flak", "bombed"} for one in days]
    assert "flak" in kinds[0]
    assert kinds[1:] == [{"bombed"}, {"bombed"}]


@pytest.mark.parametrize("level", [1, 2])
def test_it_plays_on_when_the_enemy_has_no_airfield_left(level):
    day = theatre({"bomber": red("Heavy"), "idle": blue("Truck")}, 2, depot=DEPOT)
    day["airfields"]["east"] |= {"strength": 1, "damage": 1}
    assert airsim.run(day, seed=1, computer="red", level=level).metrics["side.red.score"] == 3


def test_a_side_with_only_fighters_expects_a_raid():
    assert airsim.Computer(2, _budget=600)(airsim.Game("two-depots", seed=1).view("soviet"))[
        "guard"
    ]


@pytest.mark.parametrize("level", [1, 2])
def test_it_plays_a_phase_with_no_enemy_and_takes_over_a_flight_in_the_air(level):
    lost = red("Truck", order("recon", 29, repeat=True), state=aloft(3))
    day = theatre({"lost": lost})
    del day["airfields"]["east"]
    run = airsim.run(day, seed=1, computer="red", level=level)
    assert [one["orders"] for one in told(run, "orders_given")] == [[]]


def test_it_varies_its_plan_from_game_to_game_and_repeats_it_for_a_seed():
    def orders(seed):
        return repr(airsim.Computer(1)(airsim.Game("kuban-theatre", seed=seed).view("german")))

    assert orders(1) == orders(1)
    assert len({orders(seed) for seed in range(8)}) > 3


def test_a_cautious_one_spares_a_flights_last_aircraft():
    day = theatre({"bomber": red("Heavy", strength=1), "idle": blue("Truck")}, 2, depot=DEPOT)
    runs = [airsim.run(day, seed=1, computer="red", level=1, style=s) for s in ("cautious", "bold")]
    assert [one.metrics["side.red.score"] for one in runs] == [0, 3]


def test_it_risks_its_aircraft_on_the_last_day_and_keeps_them_while_days_are_to_come():
    """The gun takes an aircraft, worth 1, on the way to a target that gives 1.5 each day."""
    gun = site("blue", "flak", 5, range=0, firepower=20, accuracy=6, strength=1000)
    depot = site("blue", "target", 5, strength=1, points=1.5)
    day = theatre({"bomber": red("Heavy"), "idle": blue("Truck")}, 1, depot=depot, gun=gun)
    day["aircraft"]["Heavy"] |= {"fortitude": 12}
    Path("day.yaml").write_text(dump_yaml(day), "utf-8")
    days = airsim.campaign({"phases": ["day.yaml"] * 4}, seed=1, computer="red").phases
    losses = [one["metrics"]["flight.bomber.lost"] for one in days]
    assert (losses[0], sum(losses)) == (0, 1)


@pytest.mark.parametrize("number", range(12))
def test_its_orders_are_taken_in_any_generated_game_and_use_no_secret(number):
    """The second game's enemy has a reserve and an objective that nobody can find out."""
    day = make(number) | {"limits": "standard"}
    haunted = copy.deepcopy(day)
    hex = day["airfields"]["b1"]["hex"]
    haunted["flights"]["ghost"] = {"aircraft": "Li-2", "airfield": "b1", "present": 0}
    haunted["objectives"] = day.get("objectives", {}) | {
        "ghost-goal": {"side": "b", "type": "landing", "hex": hex, "points": 0}
    }
    computer = airsim.Computer([2, 1, 1, 3, 1, 1][number % 6], _budget=200)
    games = [airsim.Game(one, seed=number, commanders={"a": computer}) for one in (day, haunted)]
    given = [told(game.finish(), "orders_given") for game in games]
    assert given[0] == given[1]


@pytest.mark.parametrize("level", [1, 2])
def test_its_orders_are_the_same_until_it_meets_what_the_enemy_has_hidden(level):
    """Far behind the front, the enemy has other aircraft, orders, guns and objectives."""

    def orders(flights, objectives=(), **sites):
        own = {"bomber": red("Heavy"), "guard": red("Fighter")}
        day = theatre(
            own | flights, depot=DEPOT, store=site("blue", "target", 7, points=2), **sites
        )
        day["airfields"]["east"] |= {"hex": at(29), "hidden": True}
        run = airsim.run(
            day | {"objectives": dict(objectives)}, seed=2, computer="red", level=level
        )
        assert not [one for one in run.events if one["type"] in ("fight_opened", "flak")]
        return told(run, "orders_given")

    goal = {"look": {"side": "blue", "type": "recon", "hex": at(27), "points": 9}}
    gun = site("blue", "flak", 28, hidden=True, points=50)
    busy = {"x": blue("Tank", order("recon", 27)), "y": blue("Bomber", count=3)}
    assert orders({"x": blue("Truck")}) == orders(busy, goal, gun=gun) != []


def test_a_registered_order_takes_part(monkeypatch):
    class Supply(airsim.HexOrder):
        keyword = "supply"

        def serves(self, objective, hex, board):
            return (objective, hex) == ("landing", self.hex)

        def effect(self, me, sky):
            return airsim.Effect(True, troops=1) if me.hex == self.hex else None

    monkeypatch.setitem(ORDERS, "supply", Supply)
    goal = {"drop": {"side": "red", "type": "landing", "hex": at(5), "points": 4}}
    day = theatre({"a": red("Heavy"), "idle": blue("Truck")}, 1) | {"objectives": goal}
    assert airsim.run(day, seed=1, computer="red", level=1).metrics["side.red.score"] == 4


def test_a_batch_against_it_can_be_repeated_and_resumed_with_no_program():
    day = write(
        "day.yaml", dump_yaml(theatre({"a": red("Heavy"), "b": blue("Truck")}, 2, depot=DEPOT))
    )
    options = {"runs": 4, "seed": 1, "computer": "red", "level": 1, "plots": None, "jobs": 1}
    with pytest.raises(KeyboardInterrupt) as stopped:
        airsim.batch(day, out="out", progress=interrupt, **options)
    assert "--resume" in stopped.value.__notes__[0]
    batch = airsim.resume("out", plots=None, jobs=1)
    assert batch.metrics["side.red.score"]["mean"] == 3
    assert "--computer red --level 1" in batch.results[0]["examples"]["typical"]["command"]


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"level": 1}, "--level: this is only for --computer"),
        ({"computer": "redd"}, "did you mean 'red'"),
        ({"computer": "red", "level": 0}, "from 1 to 3"),
        ({"computer": "red", "commanders": {"red": print}}, "has a commander already"),
    ],
)
def test_refusals(options, words):
    day = theatre({"a": red("Truck"), "b": blue("Truck")})
    assert words in str(errors_of(airsim.run, day, **options)[0])
