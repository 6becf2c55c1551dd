"""What it costs to add an order, a metric or a rule set: one definition, outside the package."""

import ast
import copy
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from generated import make
from sandbox import ROOT, blue, errors_of, order, red, site, world

import airsim
from airsim.base import registry
from airsim.engine.phase.metrics import METRICS, NUMBER, Metric
from airsim.orders import ORDERS
from airsim.rules.combat import leaving
from airsim.rules.combat.fight import DESTROYED, RuleSet, put
from airsim.rules.combat.rulesets import RULE_SETS

SOURCES = sorted((ROOT / "airsim").rglob("*.py"))


@pytest.fixture(autouse=True)
def _tables_as_built_in():
    yield
    registry.adopt(b"")


def rows_on_two_workers(scenario, runs=6):
    return airsim.batch(scenario, runs=runs, seed=1, jobs=2).to_arrow().to_pylist()


def test_a_new_order():
    airsim.batch("raid", runs=2, seed=1)

    @airsim.register_order
    class Supply(airsim.HexOrder):
        keyword = "supply"
        crates: int = 1
        chute: Literal["white", "red"] = "white"

        def effect(self, me, sky):
            if me.hex == self.hex:
                return airsim.Effect(completes=True, troops=self.crates * me.strength)
            return None

    scenario = world({"a": red("Truck", order("Supply", 9, crates="3", chute="RED", points=2))})
    run = airsim.run(scenario, seed=1, out="run", plots=None)
    assert (run.metrics["flight.a.delivered"], run.metrics["side.red.score"]) == (6, 2)
    assert "a, supply 0905: completed (points: 2)" in Path("run/log.txt").read_text("utf-8")
    assert {row["flight.a.delivered"] for row in rows_on_two_workers(scenario)} == {6}
    assert (
        "supply"
        in airsim.schema()["definitions"]["order"]["anyOf"][0]["properties"]["type"]["enum"]
    )
    (error,) = errors_of(airsim.load, scenario, overrides={"flights.a.order.crates": "many"})
    assert error.path == "flights.a.order.crates"


def test_an_order_may_answer_with_whatever_python_takes_for_yes_and_no():
    """The compiled engine checks types as it runs, and must be no stricter than the plain one."""

    @airsim.register_order
    class Sweep(airsim.HexOrder):
        keyword, stance, works_in_fights = "sweep", "attack", 1

        def void(self, me, sky):
            return None

        def holds(self, me, sky):
            return sky.turn < 2

        def earliest(self, me, sky):
            return 0.5

        def destination(self, sky):
            return np.int64(self.hex)

        def failure(self, me, sky):
            return 0

        def is_prey(self, me, enemy, sky):
            return enemy.strength - 2

        def completed_by_endurance(self, me):
            return me.progress

        def effect(self, me, sky):
            is_there = np.bool_(me.hex == self.hex)
            return airsim.Effect(None, is_there, np.inf, np.int64(is_there), bombs_site=False)

    flights = {
        "a": red("Fighter", order("sweep", 3)),
        "b": blue("Truck", order("recon", 3, turns=9)),
    }
    run = airsim.run(world(flights), seed=1)
    assert [one["turn"] for one in run.events if one["type"] == "take_off"] == [1, 2]
    assert (run.metrics["fights"], run.metrics["flight.a.completed"]) == (0, 1)
    assert run.metrics["flight.a.delivered"] > 0


def test_troops_are_whole():
    assert airsim.Effect(troops=2.0).troops == 2
    with pytest.raises(airsim.WorkError, match=r"whole number of troops, not 1\.5"):
        airsim.Effect(troops=1.5)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_the_parts_of_a_scenario_can_be_copied_by_themselves(copied):
    flights = {"a": red("Fighter", order("patrol", 3, radius=1))}
    scenario = airsim.load(world(flights, map={"blocked": [[7, 7]]}))
    board, flight, field = copied((scenario.board, scenario.flights["a"], scenario.sites["west"]))
    assert (board.blocked, field) == ({board.at(7, 7)}, scenario.sites["west"])
    assert (flight.missions[0].order.radius, flight.idle.combatant.speed[2]) == (1, 2)


def test_an_order_that_follows_a_flight_turns_to_the_next_when_that_one_is_down():
    @airsim.register_order
    class Shadow(airsim.Order):
        keyword, follows = "shadow", True

        def flight_to_follow(self, me, sky):
            aloft = [one for one in sky.flights.values() if one.in_air and one is not me]
            return aloft[0] if aloft else None

    @airsim.register_order
    class Tail(Shadow):
        keyword = "tail"

        def goal(self, me, sky):
            return (self.flight_to_follow(me, sky) or me).hex

    def moves(keyword, seed):
        flights = {
            "a": red("Truck", order("recon", 9), strength=1),
            "b": red("Truck", order("recon", 12, via=[[3, 1]])),
            "c": red("Fighter", {"type": keyword}),
        }
        guns = {"guns": site("blue", "flak", 4, range=0, firepower=9, accuracy=6)}
        events = airsim.run(world(flights, sites=guns), seed=seed).events
        assert any(one["type"] == "flak" and one["flight"] == "a" for one in events)
        return [one for one in events if one["type"] == "move" and one["flight"] == "c"]

    assert moves("shadow", 1) == moves("tail", 1) != []


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({}, "keyword of its own"),
        ({"keyword": "patrol"}, "keyword of its own"),
        ({"keyword": "Air Drop"}, "lower case"),
        ({"keyword": "drop", "__annotations__": {"load": bytes}}, "cannot hold"),
    ],
)
def test_an_order_that_no_file_could_give_is_refused(members, cause):
    kind = type("Odd", (airsim.Order,), {"__module__": __name__, **members})
    assert cause in errors_of(airsim.register_order, kind)[0].message


def test_a_new_metric_that_is_a_fraction():
    METRICS["flight.left"] = Metric(
        "flight", "left", lambda sky, flight: flight.strength / flight.plan.card.size, NUMBER,
        caption="Share of aircraft left",
    )  # fmt: skip
    scenario = world({"a": red("Truck", order("recon", 3), strength=1), "b": blue("Truck")})
    assert airsim.run(scenario, out="run", plots=None).metrics["flight.a.left"] == 0.5
    assert Path("run/log.txt").read_text("utf-8").endswith("Share of aircraft left: a 0.5, b 1\n")
    assert {row["flight.a.left"] for row in rows_on_two_workers(scenario)} == {0.5}
    assert airsim.batch(scenario, runs=3).metrics["flight.a.left"]["mean"] == 0.5


def test_a_new_rule_set_which_gets_exact_odds():
    def duel(fight, state, dice):
        """The first flight rolls a die. On 1 or 2 the last loses an aircraft, and else it does."""
        me, other = state.present[0], state.present[-1]
        loser = other if dice.pool(fight.ids[me], "fire", 1, 2) else me
        state.strength = put(state.strength, loser, state.strength[loser] - 1)
        if fight.witness is not None:
            fight.witness.damaged(fight.ids[loser], 0, 1, state.strength[loser])
        if not state.strength[loser]:
            state.fate = put(state.fate, loser, DESTROYED)
            leaving.remove(fight, state, [loser])

    RULE_SETS["toy"] = RuleSet(
        opening=lambda fight, state, dice: None,
        steps=(duel,),
        flak=lambda flight, strength, broken, *_: (strength - 1, broken),
        armed=lambda card, strength: True,
        commands=leaving.stay_or_withdraw,
        card_columns=(),
        keys=(),
        stage_name="toss {stage}",
        roll_key="One die decides.",
    )
    # The second is destroyed by two wins in a row, or by two of three: 1/9 + 2 * (2/3) / 9.
    odds = airsim.odds("I-16 vs SB-2", overrides={"rules.combat": "toy"})
    assert (odds.method, odds.flights["b1"]["destroyed"]) == ("exact", pytest.approx(7 / 27))

    flights = {"a": red("Truck", order("patrol", 11)), "b": blue("Truck", order("patrol", 11))}
    scenario = world(flights, rules={"combat": "toy"})
    run = airsim.run(scenario, dice={"rolls": {"a": {"fire": [1, 0, 1]}}}, out="run")
    assert (run.metrics["flight.a.lost"], run.metrics["flight.b.lost"]) == (1, 2)
    assert "Fight 1, toss 3.3" in Path("run/log.txt").read_text("utf-8")
    rows = rows_on_two_workers(scenario, 600)
    assert sum(row["flight.b.destroyed"] for row in rows) / 600 == pytest.approx(7 / 27, abs=0.06)


def crowded_way():
    flights = {
        f"f{n}": red("Fighter", order("patrol", [20 + n, 1 + n], avoid=["flak"])) for n in range(6)
    } | {"g": blue("Fighter", order("intercept", flight="f0"))}
    blocked = [[10, row] for row in range(2, 10)]
    return world(flights, map={"blocked": blocked}, sites={"guns": site("blue", "flak", 14)})


def test_threads_give_the_games_that_one_thread_gives(monkeypatch):
    def play(seed):
        scenario = airsim.load(crowded_way(), overrides={"map.columns": 31 + seed % 2})
        return airsim.run(scenario, seed=seed).events, airsim.batch(
            scenario, runs=2, seed=seed
        ).metrics

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as threads:
            together = list(threads.map(play, range(12)))
    finally:
        sys.setswitchinterval(interval)
    assert together == list(map(play, range(12)))


@pytest.mark.parametrize("seed", range(6))
def test_no_shortcut_changes_a_game(seed, monkeypatch):
    document = make(seed) if seed else crowded_way()
    expected = airsim.run(document, seed=1).events
    monkeypatch.setattr("airsim.rules.board._MOST_REMEMBERED", 0)
    monkeypatch.setattr("airsim.rules.board.Way._clear_straight_from", lambda *_: {})
    for crowd in (0, 10_000):
        monkeypatch.setattr("airsim.engine.phase.sky._CROWD", crowd)
        scenario = airsim.load(document)
        scenario.board.remembered = 1
        scenario.board.direct_ways.clear()
        assert airsim.run(scenario, seed=1).events == expected


def test_only_the_command_line_spells_a_flag_and_only_an_order_its_name():
    def texts(path):
        tree = ast.parse(path.read_text("utf-8"))
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        return [str(node.value) for node in constants if node not in docstrings]

    # Two types of objective have the names of orders.
    names = ORDERS.keys() - {"recon", "landing"}
    found = [
        (path.name, text)
        for path in SOURCES
        for text in texts(path)
        if (
            path.parent.name != "cli"
            and path.name != "command.py"
            and re.search(r"(?<![\w-])--[a-z]", text)
        )
        or (path.parent.name != "orders" and text in names)
    ]
    assert found == []


def test_an_order_written_for_the_job_method_is_refused():
    class Old(airsim.HexOrder):
        keyword = "old"

        def job(self, me, sky): ...

    assert "rename it to effect" in errors_of(airsim.register_order, Old)[0].message
