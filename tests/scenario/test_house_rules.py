"""Modifiers, weather and the four options, with values worked out by hand."""

import pytest
from convoy import convoy
from sandbox import Played, aloft, at, blue, errors_of, order, play, red, site, world

import airsim

DUEL = {
    "a": red("Fighter", order("patrol", 11), state=aloft(11)),
    "b": blue("Tank", order("recon", 11), state=aloft(11), doctrine={"withdraw_after": 9}),
}
FIGHT = {
    "flights": {
        "r": {"side": "red", "aircraft": "LaGG-3"},
        "b": {"side": "blue", "aircraft": "Bf-109F2"},
    }
}


def duel(*modifiers, **more):
    flights = {
        "a": red("Tank", order("patrol", 11), state=aloft(11)),
        "b": blue("Tank", order("patrol", 11), state=aloft(11)),
    }
    level = {"speed": [1] * 40, "maneuver": [1] * 40}
    rolls = {"a": {"initiative": [2]} | level, "b": {"initiative": [1]} | level}
    return play(flights, rolls, modifiers=list(modifiers), turns=2, **more)


def speed_dice(played):
    return played.pick("roll", "dice", owner="a", kind="speed")


@pytest.mark.parametrize(
    ("when", "stages"),
    [
        ({}, 8), ({"side": "red"}, 8), ({"side": "blue"}, 0), ({"flight": ["a", "b"]}, 8),
        ({"aircraft": "Tank", "role": "fighter", "pilots": "regular", "order": "патруль"}, 8),
        ({"pilots": "ace"}, 0), ({"terrain": "Forest"}, 8), ({"terrain": "town"}, 0),
        ({"area": {"around": at(13), "radius": 2}}, 8), ({"area": [at(12), at(10)]}, 0),
        ({"until": 1}, 4), ({"first_stages": 5}, 5), ({"opened": True}, 8), ({"opened": False}, 0),
    ],
)  # fmt: skip
def test_a_modifier_holds_while_all_its_conditions_do(when, stages):
    ground = {"terrain": {"forest": [at(11)], "town": [at(1)]}}
    played = duel({"when": when, "add": {"speed": 3}}, map=ground)
    assert speed_dice(played) == [5] * stages + [2] * (8 - stages)
    assert played.pick("roll", "dice", owner="a", kind="initiative") == [7 if stages else 4]


def test_additions_are_summed_before_they_are_held_and_the_last_face_wins():
    played = duel(
        {"add": {"speed": -5}, "succeeds_on": {"speed": 5}},
        {"name": "wind", "add": {"speed": 2}, "succeeds_on": {"speed": 4}},
    )
    assert set(played.pick("roll", "dice", "need", owner="a", kind="speed")) == {(1, 4)}
    assert played.pick("roll", "need", kind="initiative") == [3, 3]
    assert "a on b: speed 1/1* [modifier 1, wind] against maneuver 1/2*: no shot" in str(
        played.result
    )


@pytest.mark.parametrize("combat", ["pool", "d10"])
def test_a_modifier_neither_arms_nor_disarms(combat):
    def odds(fight, **add):
        return airsim.odds(
            fight, overrides={"rules.combat": combat, "modifiers": [{"add": add}]}
        ).flights

    assert odds("Li-2 vs Po-2", firepower=9, attack=9)["b1"]["lost"] == 0
    assert odds("I-16 vs Li-2", firepower=-9, attack=-9, protection=-9)["b1"]["lost"] > 0


CHANGED = {
    "speed": 1, "maneuver": -1, "firepower": 2, "gunners": 1, "accuracy": 1, "protection": 1,
    "fortitude": -2, "bombs": 1, "cruise": -3,
}  # fmt: skip
D10_CHANGED = {"attack": 1.5, "defense": 0.25, "spotting": 2, "initiative": -1, "survivability": -2}


@pytest.mark.parametrize("combat", ["pool", "d10"])
@pytest.mark.parametrize("name", ["raid", "june-22", "bridge-watch"])
def test_an_unconditional_modifier_gives_the_games_of_the_equally_changed_card(name, combat):
    scenario = airsim.load(name, overrides={"rules.combat": combat})
    changed, added = {}, CHANGED | D10_CHANGED
    for type_name, card in airsim.aircraft(scenario).aircraft.items():
        for key, amount in added.items():
            lacks = key in ("firepower", "gunners", "bombs", "attack")
            own = card[key] if isinstance(card[key], list) else [card[key]]
            values = [0 if lacks and not one else max(0, one + amount) for one in own]
            path = f"aircraft.{type_name}." + "d10." * (key in D10_CHANGED) + key
            changed[path] = values if isinstance(card[key], list) else values[0]
    modified = airsim.load(scenario, overrides={"modifiers": [{"add": added}]})
    recarded = airsim.load(scenario, overrides=changed)
    for run in range(6):
        events = airsim.run(modified, seed=1, run=run).events
        assert [e for e in events if e["type"] != "modified"] == airsim.run(
            recarded, seed=1, run=run
        ).events
    assert airsim.check(modified).contacts == airsim.check(recarded).contacts


HOUSE = [
    {"when": {"side": "red", "first_stages": 2}, "add": {"speed": 2, "attack": 2, "initiative": 4}},
    {
        "when": {"from": 2, "until": 2},
        "succeeds_on": {"fire": 5, "maneuver": 2},
        "add": {"survivability": -3},
    },
    {"when": {"opened": True, "terrain": "hills"}, "add": {"maneuver": 2, "spotting": 5}},
]


@pytest.mark.parametrize(
    "rules", [{"overkill": 2}, {"overkill": 2, "pooled_hits": False}, {"combat": "d10"}]
)
def test_exact_odds_agree_with_sampled_odds_and_with_the_air_phase(rules):
    rules = rules | {"stages_per_turn": 2}
    fight = FIGHT | {"modifiers": HOUSE, "rules": rules, "terrain": "hills", "opener": "b"}
    exact, sampled = airsim.odds(fight), airsim.odds(fight, method="sampled", runs=2500, seed=1)
    flights = {
        "r": red("LaGG-3", order("patrol", 11, turns=30), state=aloft(11)),
        "b": blue("Bf-109F2", order("patrol", 11, turns=30), state=aloft(11)),
    }
    lasting = {name: {"endurance": 30} for name in ("LaGG-3", "Bf-109F2")}
    scenario = world(
        flights,
        rules=rules,
        modifiers=HOUSE,
        turns=20,
        aircraft=lasting,
        map={"terrain": {"hills": [at(11)]}},
    )
    flown = airsim.batch(scenario, runs=1500, seed=1, jobs=1).metrics
    assert exact.method == "exact"
    assert exact.flights != airsim.odds(FIGHT | {"rules": rules}).flights
    for id in "rb":
        assert sampled.flights[id]["lost"] == pytest.approx(exact.flights[id]["lost"], abs=0.06)
        assert flown[f"flight.{id}.lost"]["mean"] == pytest.approx(
            exact.flights[id]["lost"], abs=0.075
        )


def test_the_first_d10_rounds_hold_their_own_withdrawal_but_not_the_contest_for_the_next():
    quitting = {"doctrine": {"withdraw_after": 1}, "state": aloft(11)}
    flights = {
        "a": red("Tank", order("patrol", 11), **quitting),
        "b": blue("Tank", order("patrol", 11), state=aloft(11)),
    }
    early = {"when": {"flight": "a", "first_stages": 1}, "add": {"initiative": 3}}
    rolls = {
        "a": {"contest": [1, 1, 1], "shot": [99] * 9},
        "b": {"contest": [10, 10, 10], "shot": [99] * 9},
    }
    played = play(flights, rolls, modifiers=[early], rules={"combat": "d10"})
    assert [values["a"] for values in played.pick("withdrawal", "values")[:2]] == [7, 4]


def test_matchups_and_the_referees_odds_follow_modifiers():
    sharp = {"modifiers": [{"when": {"aircraft": "I-16"}, "succeeds_on": {"fire": 5}}]}
    table = airsim.matchups(overrides=sharp, measure="kills").table
    assert table["I-16"]["SB-2"] == pytest.approx(
        airsim.odds("I-16 vs SB-2", overrides=sharp).flights["b1"]["lost"]
    )
    assert table["I-16"]["SB-2"] > airsim.odds("I-16 vs SB-2").flights["b1"]["lost"] + 0.04

    def first_odds(changes):
        return airsim.referee("hex-331", seed=1, overrides=changes).question().odds

    faces = [{"succeeds_on": {"fire": 5}}]
    assert first_odds({"modifiers": faces}) != first_odds({})


def test_cruise_is_settled_where_and_when_the_turn_begins_and_arrive_allows_for_it():
    slow = {"when": {"area": {"around": at(5), "radius": 1}}, "add": {"cruise": -3}}
    played = play({"a": red("Truck", order("recon", 14, arrive=8))}, modifiers=[slow])
    assert [len(played.track("a", turn)) for turn in range(4, 9)] == [4, 1, 1, 4, 3]
    assert played.turns("on_task") == [8]
    assert "a flies 0505 0605 [modifier 1]" in str(played.result)
    late = airsim.check(world({"a": red("Truck", order("recon", 14, arrive=4))}, modifiers=[slow]))
    assert "before turn 5" in late.warnings[0]["message"]


def test_flak_and_bombs_follow_the_flights_modifiers():
    sites = {"guns": site("blue", "flak", 5, range=0, accuracy=0, strength=9)}

    def raid(**modifier):
        return play(
            {"a": red("Bomber", order("strike", site="guns"))}, sites=sites, modifiers=[modifier]
        )

    played = raid(add={"flak": -1, "bombs": 1}, succeeds_on={"bombs": 2})
    assert played.pick("roll", "kind", "dice", "need")[:2] == [("flak", 3, 0), ("bombs", 6, 2)]
    assert "a bombs guns: hits 0/0 [modifier 1], strength left 9" in str(
        raid(add={"bombs": -5, "flak": -9}).result
    )


def test_weather_grounds_flights_in_its_area_for_its_turns():
    fog = {"kind": "fog", "until": 3, "area": {"around": at(1), "radius": 1}}
    played = play(
        {"a": red("Truck", order("recon", 3)), "b": blue("Truck", order("recon", 19))},
        weather=[fog],
    )
    assert (played.turns("take_off", "a"), played.turns("take_off", "b")) == ([4], [1])
    assert played.pick("waiting", "flight", "reason") == [("a", "no_flying")]
    assert played.pick("weather", "turn", "state") == [(1, "begins"), (4, "ends")]


def test_a_kind_can_be_redefined_added_or_changed_in_part():
    def steps(kind, changes=None, **kinds):
        flights = {"a": red("Truck", order("recon", 20))}
        return len(play(flights, weather=[kind], weather_kinds=kinds, set=changes).track("a", 1))

    assert (
        steps("rain") == steps("Дождь") == steps("rain", {"weather_kinds.rain.0.add.bombs": 0}) == 2
    )
    assert steps("rain", rain={"add": {"cruise": -1}}) == 3
    assert steps("gale", gale=[{"add": {"cruise": 2}}]) == 6
    assert "did you mean 'rain'" in errors_of(steps, "rian")[0].message


def test_a_chance_is_drawn_once_a_phase_recorded_in_each_row_and_kept_by_a_save():
    scenario = world(
        {"a": red("Truck", order("recon", 3, start=2))}, weather=[{"kind": "storm", "chance": 0.3}]
    )
    rows = airsim.batch(scenario, runs=400, seed=1).to_arrow().to_pylist()
    assert all(row["weather.0.present"] != row["flight.a.sorties"] for row in rows)
    assert sum(row["weather.0.present"] for row in rows) == pytest.approx(120, abs=30)
    for row in rows[:6]:
        saved = airsim.run(scenario, seed=1, run=row["run"], stop_after=1).state
        assert airsim.run(saved, seed=99).metrics["flight.a.sorties"] == row["flight.a.sorties"]


def test_set_and_vary_reach_a_modifier_by_its_place_or_name():
    scenario = world(
        {"a": red("Truck", order("recon", 20))},
        turns=3,
        modifiers=[{"name": "wind", "add": {"cruise": 1}}],
    )
    for path in ("modifiers.0.add.cruise", "modifiers.wind.add.cruise"):
        cells = airsim.sweep(scenario, vary={path: "2..3"}, runs=1).cells
        assert [cell["metrics"]["flight.a.completed"]["mean"] for cell in cells] == [0, 1]


@pytest.mark.parametrize(
    ("modifier", "reason"),
    [
        ({"when": {"side": "green"}}, "no flight has side: green"),
        ({"when": {"side": "red", "aircraft": "Tank"}}, "no flight meets all"),
        ({"when": {"from": 13}}, "turns are not played"),
        ({"when": {"terrain": "forest"}}, "there is no forest"),
        ({"add": {"gunners": 1}}, "changes no value"),
        ({"add": {"attack": 1}}, "under pool rules"),
        ({"when": {"first_stages": 1}, "add": {"cruise": 1}}, "changes no value"),
    ],
)
def test_a_modifier_that_can_never_apply_is_warned_of(modifier, reason):
    scenario = world(DUEL, modifiers=[{"add": {"speed": 1}}, {"add": {"speed": 1}} | modifier])
    (warning,) = airsim.run(scenario).warnings
    assert (warning["code"], warning["path"]) == ("modifier_never_applies", "modifiers.1")
    assert reason in warning["message"]


def test_a_fight_file_is_told_what_its_conditions_lack():
    messages = [one["message"] for one in airsim.odds(FIGHT | {"modifiers": HOUSE[2:]}).warnings]
    assert ["hills" in messages[0], "opener" in messages[1]] == [True, True]


@pytest.mark.parametrize(("hits", "lost"), [(0, 0), (2, 1), (3, 2)])
def test_overkill_costs_two_aircraft_and_one_fortitude_test(hits, lost):
    flights = {"a": red("Big", order("recon", 5))}
    played = play(
        flights, {"guns": {"flak": [hits]}}, rules={"overkill": 3}, turns=1,
        aircraft={"Big": {"base": "Truck", "size": 4}},
        sites={"guns": site("blue", "flak", 5, range=0)},
    )  # fmt: skip
    assert (played.metrics["flight.a.lost"], len(played.find("fortitude"))) == (lost, min(1, lost))


def test_an_instant_scramble_has_the_steps_after_its_instant():
    def raid(scramble, **field):
        flights = {
            "a": red("Truck", order("recon", 16)),
            "i": blue("Fighter", order("intercept", 8, radius=1)),
        }
        return play(
            flights,
            rules={"scramble": scramble},
            airfields={"east": {"side": "blue", "hex": at(21), **field}},
        )

    played = raid("instant")
    assert played.pick("take_off", "turn", "at", flight="i") == [(2, 0.5)]
    assert played.pick("move", "times", flight="i", turn=2) == [[0.75, 1.0]]
    assert raid("turn").turns("take_off", "i") == [3]
    assert raid("instant", capacity=0).turns("take_off", "i") == []


@pytest.mark.parametrize(("join", "joined"), [("chain", "abcd"), ("near", "abc")])
def test_who_joins_a_fight(join, joined):
    flights = {
        "a": red("Fighter", order("patrol", 10), state=aloft(10)),
        **{
            id: blue("Truck", order("recon", column), state=aloft(column))
            for id, column in zip("bcd", (11, 12, 13), strict=True)
        },
    }
    assert (
        "".join(play(flights, rules={"join": join}, turns=1).pick("fight_joined", "flight"))
        == joined
    )


@pytest.mark.parametrize("reveals", [False, True])
def test_flak_can_give_itself_away(reveals):
    flights = {
        "a": red("Truck", order("landing", 5)),
        "b": red("Bomber", order("strike", site="guns")),
    }
    scenario = world(
        flights,
        rules={"flak_reveals": reveals},
        sites={"guns": site("blue", "flak", 6, hidden=True, accuracy=0)},
    )
    assert Played(airsim.run(scenario)).turns("take_off", "b") == [2] * reveals
    assert ("hidden_site" in [one["code"] for one in airsim.check(scenario).warnings]) != reveals


@pytest.mark.parametrize(("around", "credited"), [("M9", False), ("A6", True)])
def test_the_log_credits_weather_only_for_a_turn_begun_in_it(tmp_path, around, credited):
    rain = {"kind": "rain", "area": {"around": around, "radius": 1}}
    result = airsim.run(convoy() | {"weather": [rain]}, seed=1, out=tmp_path, plots=False)
    log = (result.folder / "log.txt").read_text("utf-8")
    assert any(event["type"] == "modified" for event in result.events)
    moves = [line for line in log.partition("Turn 3")[0].splitlines() if "stuka flies" in line]
    assert [line.endswith("[rain]") for line in moves] == [credited] + [False] * (len(moves) - 1)
