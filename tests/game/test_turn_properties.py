"""What holds for every game that is played a turn at a time."""

import json
import random
from pathlib import Path

from generated import scenarios
from hypothesis import given, settings
from hypothesis import strategies as st
from meddling import meddle, random_orders

import airsim

seeds = st.integers(0, 1000)
FEW = settings(max_examples=max(3, settings().max_examples // 10))


def action(events):
    """Without what only says how the orders came."""
    told = ("orders_given", "waiting", "phase_ended", "order_ended", "weather")
    return [
        {key: value for key, value in event.items() if key != "order"}
        for event in events
        if event["type"] not in told and not (event["type"] == "scored" and "at" not in event)
    ]


@FEW
@given(scenarios, seeds, st.integers(1, 3))
def test_orders_given_before_a_turn_play_as_they_would_with_that_start(document, seed, turn):
    chance, whole = random.Random(seed), airsim.load(document).to_dict()
    late = chance.sample(sorted(whole["flights"]), 2)
    for id in late:
        whole["flights"][id]["orders"] = []
    game = airsim.Game(whole, seed=seed)
    while game.turn < turn:
        game.step()
    for id in late:
        side = game.scenario.flights[id].side
        view = game.view(side)
        # Enemy flights go by the side's own numbers, and a dropped order ends at its own time.
        options = [one for one in view.candidates(id) if not {"flight", "arrive"} & one.keys()]
        if options:
            game.order(side, {id: (new := chance.choice(options))})
            whole["flights"][id]["orders"] = [new | {"start": turn}]
    stepped, written = game.finish(), airsim.run(whole | {"orders_from": ["a"]}, seed=seed)
    assert action(stepped.events) == action(written.events)
    assert stepped.metrics.items() <= written.metrics.items()


@FEW
@given(scenarios, seeds)
def test_sending_the_orders_that_are_still_to_fly_changes_nothing(document, seed):
    one, other = (airsim.Game(document, seed=seed) for _ in "ab")
    while not one.over:
        for game in (one, other) if seed % 2 and one.turn % 3 == 2 else ():
            meddle(game, random.Random(seed + game.turn))
        for side in one.scenario.sides:
            flights = one.view(side).flights.items()
            # In a fight, an empty list is an order to withdraw.
            one.order(side, {id: f.orders for id, f in flights if f.orders or f.status != "fight"})
        one.step()
        other.step()
    assert one.events == other.events


@FEW
@given(scenarios, seeds)
def test_random_orders_and_changes_never_crash_a_game_and_it_can_be_repeated(document, seed):
    game, chance = airsim.Game(document, seed=seed), random.Random(seed)
    for _ in range(game.scenario.turns):
        meddle(game, chance)
        if chance.random() < 0.2:
            game = game.copy()
        if chance.random() < 0.2:
            game.save("game.yaml")
            opened = airsim.Game.open("game.yaml")
            Path("game.yaml").unlink()
            assert opened.events == game.events
            game = opened
        game.step()
        airsim.load(game._position())
    assert game.over
    run = game.finish(out=f"run-{seed}", plots=None)
    assert airsim.run(run.folder / "summary.json").events == run.events
    for side in game.scenario.sides:
        assert game.view(side).score == round(run.metrics[f"side.{side}.score"], 9)
        assert "Score" in str(game.finish(side=side))
    for id, plan in game.scenario.flights.items():
        assert game.view(plan.side).flights[id].strength == run.state["flights"][id]["strength"]


def all_that_is_shown(view):
    candidates = {id: view.candidates(id) for id in list(view.flights)[:3]}
    return json.dumps([view.to_dict(), view.position.to_dict(), candidates])


@FEW
@given(scenarios, seeds)
def test_a_view_and_its_candidates_depend_on_nothing_that_the_side_does_not_know(document, seed):
    """In one of two games the enemy has a hidden site, other orders, and an unseen flight."""
    chance, game = random.Random(seed), airsim.Game(document, seed=seed)
    side, enemy = chance.sample(game.scenario.sides, 2)
    while not game.over:
        other = game.copy()
        hex = game.view(enemy).sites[f"{enemy}1"].hex
        secret = {"side": enemy, "kind": "target", "hex": hex, "hidden": True}
        other.change({"sites": {"secret": secret}})
        unknown = [id for id in game.view(enemy).sites if id not in game.view(side).sites]
        other.change({"sites": {id: {"damage": 1} for id in unknown}})
        parked = [id for id, one in game.view(enemy).flights.items() if one.status == "ground"]
        other.change({"flights": {id: {"strength": 0} for id in parked[:2]}})
        other.order(enemy, random_orders(other.view(enemy), chance))
        assert all_that_is_shown(other.view(side)) == all_that_is_shown(game.view(side))
        meddle(game, chance)
        game.step()
