"""`airsim.Game`: stepping, viewing, copying, saving and opening change nothing in play."""

import copy
import json
import pickle
import random
from pathlib import Path

import pytest
from generated import scenarios
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox import CASES, ROOT, errors_of, write

import airsim
from airsim.engine.views.view import view_of

seeds = st.integers(0, 1000)
RULE_SETS = pytest.mark.parametrize("combat", ["pool", "d10"])
HALF = settings(max_examples=settings().max_examples // 2)


def reopened(game):
    game.save("game.yaml")
    opened = airsim.Game.open("game.yaml")
    Path("game.yaml").unlink()
    return opened


def copied_and_left(game):
    """The original plays on, which must not reach its copy."""
    other = game.copy()
    game.finish()
    return other


def viewed(game):
    for side in game.scenario.sides:
        json.dumps(game.view(side).to_dict())
    return game


def after_a_copy_is_played(game):
    game.copy(seed=5).finish()
    return game


BREAKS = [
    reopened,
    copied_and_left,
    viewed,
    after_a_copy_is_played,
    copy.deepcopy,
    lambda game: pickle.loads(pickle.dumps(game)),
]


def broken_up(game, chance):
    while not game.over:
        game = chance.choice(BREAKS)(game)
        game.step()
    return chance.choice(BREAKS)(game).finish()


@RULE_SETS
@HALF
@given(document=scenarios, seed=seeds)
def test_a_game_that_is_broken_up_in_any_way_is_the_unbroken_run(combat, document, seed):
    scenario = airsim.load(document, overrides={"rules.combat": combat})
    whole = airsim.run(scenario, seed=seed)
    pieced = broken_up(airsim.Game(scenario, seed=seed), random.Random(seed))
    assert (pieced.events, pieced.metrics) == (whole.events, whole.metrics)


@RULE_SETS
@pytest.mark.parametrize(
    "source", ["turn-five", "bridge-watch", "june-22", CASES / "kuban" / "kuban.yaml"], ids=str
)
def test_so_are_the_examples(combat, source):
    scenario = airsim.load(source, overrides={"rules.combat": combat})
    pieced = broken_up(airsim.Game(scenario, seed=3), random.Random(3))
    assert pieced.events == airsim.run(scenario, seed=3).events


def test_so_is_a_game_with_dice_from_the_table():
    options = {"seed": 1, "dice": ROOT / "scenarios" / "hex-331.dice.yaml"}
    pieced = broken_up(airsim.Game("hex-331", **options), random.Random(1))
    assert pieced.events == airsim.run("hex-331", **options).events


def last_option(decision):
    return decision.options[-1]


def test_a_save_holds_what_a_policy_chose_and_needs_no_code_to_open():
    game = airsim.Game("raid", seed=2, policies={"soviet": last_option})
    whole = game.copy().finish()
    assert whole.events != airsim.run("raid", seed=2).events
    assert whole.events == airsim.run("raid", seed=2, policies={"soviet": last_option}).events
    game.finish()
    assert reopened(game).events == whole.events


@HALF
@given(scenarios, seeds)
def test_a_live_view_is_that_of_the_stored_events_and_true_of_the_sides_own_pieces(document, seed):
    game, earlier = airsim.Game(document, seed=seed), []
    while not game.over:
        game.step()
        stopped = game._played()
        state = stopped.position()
        for side in game.scenario.sides:
            view = game.view(side)
            earlier.append((view, copy.deepcopy(view.to_dict())))
            assert view.score == pytest.approx(stopped.metrics[f"side.{side}.score"])
            assert {id: one.strength for id, one in view.flights.items()} == {
                id: state["flights"][id]["strength"]
                for id, plan in game.scenario.flights.items()
                if plan.side == side
            }
    for side in game.scenario.sides:
        assert game.view(side).events == view_of(game.scenario, game.events, side).events
    assert all(view.to_dict() == then for view, then in earlier)


def test_a_view_by_hand():
    game = airsim.Game("hex-331", seed=1)
    start = game.view("soviet")
    assert (start.turn, start.over, start.score, start.sighted) == (1, False, 0, {})
    assert {one.status for one in start.flights.values()} == {"ground"}
    game.step()
    assert "air" in {one.status for one in game.view("СССР").flights.values()}
    assert "write one of" in errors_of(game.view, "martian")[0].message


def test_a_copy_with_a_seed_keeps_the_past_and_has_dice_of_its_own():
    game = airsim.Game("raid", seed=1)
    game.step()
    game.step()
    endings = [game.copy(seed=seed).finish().events for seed in (1, 2, 3, 4, 4)]
    assert all(events[: len(game.events)] == game.events for events in endings)
    assert len({json.dumps(events) for events in endings}) == 4
    other = game.copy(seed=4)
    other.step()
    assert reopened(other).finish().events == endings[-1]


def test_a_step_that_fails_leaves_the_game_as_it_was():
    calls = []

    def fails_once(decision):
        calls.append(decision)
        return "nonsense" if len(calls) == 1 else decision.default

    game = airsim.Game("hex-331", seed=1, policies={"soviet": fails_once})
    errors_of(game.finish)
    assert game.turn == 1
    assert game.finish().metrics == airsim.run("hex-331", seed=1).metrics


def test_refusals():
    game = airsim.Game("recon", seed=1)
    notes = write("notes.yaml", "mine: true")
    errors_of(game.save, notes)
    assert Path(notes).read_text("utf-8") == "mine: true"
    assert "not a saved game" in errors_of(airsim.Game.open, "recon")[0].message
    game.finish()
    assert "is over" in errors_of(game.step)[0].message
