"""What holds for every scenario."""

import ast
import json
import os
import random
import subprocess
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from generated import make, scenarios
from hypothesis import given, settings
from hypothesis import strategies as st
from manual import documented
from sandbox import AIRSIM, ROOT, Played, write

import airsim
from airsim.present import words

seeds = st.integers(0, 1000)
DOCUMENTED = documented("reference/commands.md", "Warnings")


@given(scenarios, seeds)
def test_every_run_ends_with_its_aircraft_conserved_and_its_metrics_matching_its_events(
    document, seed
):
    scenario = airsim.load(document)
    played = Played(airsim.run(scenario, seed=seed))
    assert played.events[-1]["type"] == "phase_ended"
    assert played.events[-1]["turn"] <= scenario.turns
    counted = Counter(fights=len(played.find("fight_opened")), stages=len(played.find("stage")))
    enemy = {"a": "b", "b": "a"}
    for id, plan in scenario.flights.items():
        strength = plan.strength
        for loss in played.find("loss", id):
            strength -= loss["lost"]
            assert loss["strength"] == strength >= 0
            counted[f"side.{enemy[plan.side]}.score"] += loss["points"]
            counted[f"side.{plan.side}.lost"] += loss["lost"]
            counted[f"side.{plan.side}.lost_on_ground"] += loss["lost"] * (loss["cause"] == "bombs")
        assert played.result.state["flights"][id]["strength"] == strength
        completions = played.pick("order_ended", "points", flight=id, result="completed")
        counted[f"side.{plan.side}.score"] += sum(completions)
        counted.update({
            f"flight.{id}.lost": plan.strength - strength,
            f"flight.{id}.destroyed": int(not strength),
            f"flight.{id}.sorties": len(played.find("take_off", id)),
            f"flight.{id}.completed": len(completions),
            f"flight.{id}.delivered": sum(played.pick("delivered", "troops", flight=id)),
        })  # fmt: skip
    for id, plan in scenario.sites.items():
        counted[f"site.{id}.damage"] = plan.damage + sum(played.pick("bombed", "damage", site=id))
        counted[f"site.{id}.destroyed"] = int(counted[f"site.{id}.damage"] == plan.strength)
        assert len(played.find("site_destroyed", site=id)) == (
            plan.damage < plan.strength and counted[f"site.{id}.destroyed"]
        )
        counted[f"side.{enemy[plan.side]}.score"] += sum(
            played.pick("site_destroyed", "points", site=id)
        )
    for side, points in scenario.handicap.items():
        counted[f"side.{side}.score"] += points
    for id, side, points in played.pick("scored", "objective", "side", "points"):
        counted.update({f"side.{side}.score": points, f"objective.{id}.points": points})
    assert {name: played.metrics[name] for name in counted} == pytest.approx(counted)


@given(scenarios, seeds)
def test_nobody_flies_past_endurance_faster_than_cruise_or_into_a_blocked_hex(document, seed):
    scenario = airsim.load(document)
    board, where, last_turn, steps = scenario.board, {}, {}, Counter()
    tailwind = sum(max(0, one["add"].get("cruise", 0)) for one in document.get("modifiers", ()))
    for event in airsim.run(scenario, seed=seed).events:
        id = event.get("flight")
        assert all(event["turn"] <= turn for turn in last_turn.values())
        if event["type"] == "take_off":
            assert id not in last_turn
            last_turn[id] = event["turn"] + scenario.flights[id].card.endurance - 1
        if event["type"] in ("take_off", "pulled_back"):
            where[id] = event["hex"]
        elif event["type"] == "landed" or (event["type"] == "loss" and not event["strength"]):
            last_turn.pop(id, None)
        elif event["type"] == "move":
            assert id in last_turn
            assert event["path"][0] == where[id]
            assert all(
                board.graph.has_edge(board.at(*a), board.at(*b)) for a, b in pairwise(event["path"])
            )
            assert not any(hex in document["map"]["blocked"] for hex in event["path"])
            where[id] = event["path"][-1]
            steps[id, event["turn"]] += len(event["times"])
            assert steps[id, event["turn"]] <= scenario.flights[id].card.cruise + tailwind


def shuffled(value, chance):
    if isinstance(value, dict):
        return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}
    return [shuffled(item, chance) for item in value] if isinstance(value, list) else value


@given(scenarios, seeds)
def test_the_order_of_entries_changes_nothing(document, seed):
    def outcome(scenario):
        run = airsim.run(scenario, seed=seed)
        return run.metrics, run.events

    assert outcome(shuffled(document, random.Random(seed))) == outcome(document)


def test_the_hash_seed_changes_nothing():
    crowded = max(map(make, range(8)), key=lambda document: len(document["flights"]))
    write("crowded.json", json.dumps(crowded))
    command = [*AIRSIM, "run", "crowded.json", "--seed", "5", "--json", "--no-plots"]
    outputs = {
        subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": hashing}, capture_output=True, check=True
        ).stdout
        for hashing in "012"
    }
    assert len(outputs) == 1


@given(scenarios, seeds, st.integers(1, 8))
def test_stopping_and_continuing_gives_the_same_game(document, seed, turn):
    whole = airsim.run(document, seed=seed)
    first = airsim.run(document, seed=seed, stop_after=turn, save_state="state.yaml")
    rest = airsim.run("state.yaml")
    Path("state.yaml").unlink()
    assert rest.metrics == whole.metrics

    def action(*runs):
        """Without what a saved game tells again as it opens."""
        retold = (
            "phase_begun",
            "phase_ended",
            "drawn",
            "weather",
            "modified",
            "waiting",
            "order_begun",
            "homebound",
        )
        # If the sky was empty at the stop, the game that goes on settles its accounts a turn later.
        return [
            event | {"turn": min(event["turn"], whole.events[-1]["turn"])}
            for run in runs
            for event in run.events
            if event["type"] not in retold
            and not event.get("resumed")
            and (event["type"] != "search" or event["need"] is not None)
            and (
                event["type"] not in ("fight_opened", "fight_joined", "target")
                or {"at", "stage"} & event.keys()
            )
        ]

    assert action(first, rest) == action(whole)


@settings(max_examples=settings().max_examples // 3)
@given(scenarios, seeds)
def test_a_run_is_the_same_alone_as_in_a_batch(document, seed):
    scenario = airsim.load(document)
    for row in airsim.batch(scenario, runs=4, seed=seed).to_arrow().to_pylist():
        metrics = airsim.run(scenario, seed=seed, run=row["run"]).metrics
        assert {name: row[name] for name in metrics} == metrics


@settings(max_examples=settings().max_examples // 2)
@given(scenarios, seeds)
def test_every_run_can_be_told_checked_and_replayed_and_gives_its_reasons(document, seed):
    run = airsim.run(document, seed=seed, lang="ru", out="runs", plots=None)
    assert "Счёт" in str(run)
    checked = airsim.check(document)
    assert {warning["code"] for warning in checked.warnings} <= DOCUMENTED
    assert f"valid, with {len(checked.warnings)} warning" in str(checked)
    reasons = {e["reason"] for e in run.events if e["type"] in ("order_ended", "waiting", "landed")}
    assert reasons <= {None, *words.reasons()}
    played, scenario = Played(run), airsim.load(document)
    accounted = set(played.pick("order_ended", "flight", "order"))
    assert accounted == {
        (id, m.number) for id, plan in scenario.flights.items() for m in plan.missions
    }


def test_a_copy_of_a_flight_takes_every_attribute_that_lasts_beyond_a_turn():
    """They are copied one by one, so a new one could be forgotten."""
    source = ast.parse((ROOT / "airsim" / "engine" / "phase" / "pieces.py").read_text("utf-8"))
    (flight,) = [one for one in source.body if getattr(one, "name", "") == "Flight"]
    written = {
        method.name: {
            node.attr
            for node in ast.walk(method)
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        for method in flight.body
        if isinstance(method, ast.FunctionDef)
    }
    fixed, of_one_turn, set_by_its_fight = {"id", "rank", "side"}, {"leader", "watches"}, {"fight"}
    assert written["__init__"] - written["take_state_of"] == fixed | of_one_turn | set_by_its_fight
