"""The PettingZoo environment."""

import subprocess
import sys

import numpy as np
import pytest
from fogged import field, flight
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import airsim

FRONT = field(
    sites={"depot": {"side": "soviet", "kind": "target", "hex": "0603", "points": 4}},
    flights={
        "guard": flight("La-5FN", "east"),
        "wing": flight("La-5FN", "east", type="patrol", hex="0603"),
        "raider": flight("Ju-88", "west", type="strike", site="depot"),
    },
)


def action_for(info, flight, **keys):
    own = info["candidates"][flight]
    return 2 + next(n for n, one in enumerate(own) if keys.items() <= one.items())


@pytest.mark.filterwarnings("error")
def test_it_passes_pettingzoos_own_tests():
    parallel_api_test(airsim.parallel_env(FRONT))
    parallel_seed_test(lambda: airsim.parallel_env(FRONT, candidates=8))


@pytest.mark.parametrize("scenario", ["raid", "recon", "turn-five"])
def test_random_play_keeps_to_the_spaces_and_its_rewards_add_up_to_the_margin(scenario):
    env = airsim.parallel_env(scenario, candidates=12, enemies=2, sites=3)
    (seen, _), totals = env.reset(seed=1), dict.fromkeys(env.possible_agents, 0)
    for side in env.agents:
        env.action_space(side).seed(1)
    while env.agents:
        actions = {s: env.action_space(s).sample(seen[s]["action_mask"]) for s in env.agents}
        seen, rewards, *_ = env.step(actions)
        for side in totals:
            assert env.observation_space(side).contains(seen[side])
            totals[side] += rewards[side]
    metrics = env.game.finish().metrics
    assert totals == pytest.approx({side: metrics[f"side.{side}.margin"] for side in totals})


def test_episodes_in_which_all_keep_their_orders_are_the_runs_of_a_batch():
    env = airsim.parallel_env(FRONT)
    for run, seed in enumerate([5, None]):
        env.reset(seed=seed)
        while env.agents:
            env.step({"soviet": [0, 0]})
        assert env.game.events == airsim.run(FRONT, seed=5, run=run).events


def test_an_action_gives_the_order_that_the_observation_describes():
    env = airsim.parallel_env(FRONT)
    seen, infos = env.reset(seed=1)
    assert infos["soviet"]["candidates"]["guard"] == env.game.view("soviet").candidates("guard")
    assert [mask[1] for mask in seen["soviet"]["action_mask"]] == [0, 1]
    action = action_for(infos["soviet"], "guard", type="patrol")
    row = seen["soviet"]["observation"]["candidates"][0, action - 2]
    described = dict(zip(env.columns["candidates"], row, strict=True))
    env.step({"soviet": [action, 1], "german": [65]})
    own = env.game.view("soviet").flights
    assert own["guard"].order["hex"] == [described["column"], described["row"]]
    assert (own["wing"].status, own["wing"].orders) == ("ground", [])
    assert env.game.view("german").flights["raider"].order["type"] == "strike"


def test_a_short_list_of_candidates_keeps_every_type():
    def types(most):
        _, infos = airsim.parallel_env(FRONT, candidates=most).reset(seed=1)
        return [one["type"] for one in infos["soviet"]["candidates"]["guard"]]

    every = set(types(1000))
    assert sorted(types(len(every))) == sorted(every)


def test_nothing_depends_on_what_the_side_does_not_know():
    def shown(scenario, seed):
        env = airsim.parallel_env(scenario)
        told = [[part["soviet"] for part in env.reset(seed=seed)]]
        for _ in range(scenario["turns"] - 1):
            told.append([part["soviet"] for part in env.step({"soviet": [3, 0]})])
        return env.observation_space("soviet"), env.action_space("soviet"), told, env.game

    quiet = FRONT | {"flights": FRONT["flights"] | {"raider": flight("Ju-88", "west")}}
    scouting = flight("Ju-52", "west", type="recon", hex="1901", points=3)
    secretive = quiet | {
        "flights": quiet["flights"] | {"other": scouting},
        "sites": FRONT["sites"]
        | {"dump": {"side": "german", "kind": "target", "hex": "2001", "hidden": True}},
    }
    one, other = shown(quiet, 1), shown(secretive, 2)
    assert other[3].view("german").score == 3
    assert one[:2] == other[:2]
    assert data_equivalence(one[2], other[2], exact=True)


def test_a_bad_action_changes_nothing():
    env = airsim.parallel_env(FRONT)
    with pytest.raises(airsim.InputError, match="call reset"):
        env.step({})
    env.reset(seed=1)
    for bad in [0, 0], [66], [-1], [0.5], "x", np.zeros((1, 1), int):
        with pytest.raises(airsim.InputError, match="the action of german"):
            env.step({"soviet": [2, 1], "german": bad})
    with pytest.raises(airsim.InputError, match="did you mean 'german'"):
        env.step({"germn": [0]})
    assert (env.game.turn, env.game.view("soviet").flights["guard"].orders) == (1, [])
    with pytest.raises(airsim.InputError, match="candidates must be"):
        airsim.parallel_env(FRONT, candidates=0)


def test_without_pettingzoo_it_says_what_to_install():
    script = "import sys, airsim; sys.modules['pettingzoo'] = None; airsim.parallel_env('raid')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'InputError: an environment needs PettingZoo: pip install ".[rl]"' in done.stderr
