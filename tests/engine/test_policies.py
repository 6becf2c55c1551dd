"""Choices in fights, made by the user's own functions."""

import functools
import json
import os
import pickle
import subprocess
import sys
import threading

import pyarrow.parquet as pq
import pytest
from sandbox import CASES

import airsim

QUIET = {"seed": 3, "plots": None}


def timid(decision):
    return "withdraw" if "withdraw" in decision.options else decision.default


def leaving_at(strength):
    return lambda one: timid(one) if one.view.strength <= strength else one.default


def asked_in(scenario, side, **options):
    asked = []
    airsim.run(scenario, policies={side: lambda one: asked.append(one) or one.default}, **options)
    return asked


@pytest.mark.parametrize("combat", ["pool", "d10"])
@pytest.mark.parametrize("name", ["hex-331", "raid", "june-22"])
def test_a_policy_that_takes_the_default_changes_nothing(name, combat):
    scenario = airsim.load(name, overrides={"rules.combat": combat})
    idle = dict.fromkeys(scenario.sides, lambda decision: decision.default)
    plain = airsim.batch(scenario, runs=60, seed=3)
    assert airsim.batch(scenario, runs=60, seed=3, policies=idle).to_arrow() == plain.to_arrow()
    assert airsim.run(scenario, seed=3, policies=idle).events == airsim.run(scenario, seed=3).events


def test_a_policy_plays_as_the_doctrine_that_it_spells_out():
    # Under d10 rules a flight is asked after the round's fire, which is when doctrine looks too.
    d10 = {"rules.combat": "d10"}
    soviets = [id for id, one in airsim.load("hex-331").flights.items() if one.side == "soviet"]
    doctrine = {f"flights.{id}.doctrine.withdraw_at": 1 for id in soviets}
    by_policy, by_doctrine, plain = (
        airsim.batch("hex-331", runs=300, seed=3, **options).metrics["side.soviet.lost"]["mean"]
        for options in (
            {"overrides": d10, "policies": {"soviet": leaving_at(1)}},
            {"overrides": d10 | doctrine},
            {"overrides": d10},
        )
    )
    assert by_policy == by_doctrine != plain


def test_a_decision_tells_the_worked_examples_position():
    first, *later = asked_in("hex-331", "soviet", dice=CASES / "hex-331.dice.yaml", seed=1)
    scenario, view = airsim.load("hex-331"), first.view
    assert isinstance(first, airsim.Decision)
    assert (first.kind, view.side, view.stage) == ("command", "soviet", 1)
    assert first.default in first.options
    assert view.strength == scenario.flights[first.flight].strength
    assert {one.id: one.strength for one in view.enemies} == {
        id: one.strength for id, one in scenario.flights.items() if one.side == "german"
    }
    assert later[-1].view.stage > 1
    with pytest.raises(AttributeError):
        view.strength = 9


def test_the_enemys_secrets_do_not_change_what_a_policy_is_shown():
    enemy = next(id for id, one in airsim.load("hex-331").flights.items() if one.side == "german")
    secrets = {f"flights.{enemy}.pilots": "ace", f"flights.{enemy}.doctrine.withdraw_after": 7}
    plain, changed = (asked_in("hex-331", "soviet", seed=1, overrides=o) for o in ({}, secrets))
    assert plain[0] == changed[0]


def test_the_referee_asks_what_a_policy_is_asked():
    game, questions = airsim.referee("raid", humans=["german"], seed=5), []
    while question := game.question():
        questions.append(tuple(getattr(question, key) for key in airsim.Decision._fields))
        game.answer(None)
    assert questions == asked_in("raid", "german", seed=5)
    assert questions


def test_a_run_is_its_row_of_the_batch_and_repeats_without_the_code(tmp_path):
    policies = {"soviet": leaving_at(2)}
    rows = airsim.batch("hex-331", runs=5, seed=3, policies=policies).to_arrow().to_pylist()
    run = airsim.run("hex-331", run=4, policies=policies, out=tmp_path, **QUIET)
    assert run.metrics.items() <= rows[4].items()
    assert run.events != airsim.run("hex-331", run=4, seed=3).events
    assert airsim.run(tmp_path / "summary.json").events == run.events
    assert run.policies == {"soviet": "lambda"}


def test_closures_give_the_same_rows_on_workers():
    here, there = (
        airsim.batch("hex-331", runs=200, seed=3, jobs=jobs, policies={"soviet": leaving_at(2)})
        for jobs in (1, 2)
    )
    assert here.to_arrow() == there.to_arrow()
    assert here.metrics != airsim.batch("hex-331", runs=200, seed=3).metrics
    assert pickle.loads(pickle.dumps(here)).to_arrow() == here.to_arrow()


def test_a_policy_that_cannot_travel_says_what_to_do():
    lock = threading.Lock()
    policies = {"soviet": lambda one: lock and one.default}
    assert airsim.batch("hex-331", runs=5, jobs=1, policies=policies).results
    with pytest.raises(airsim.WorkError, match="jobs=1"):
        airsim.batch("hex-331", runs=5, jobs=2, policies=policies)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("policy", "fault"),
    [(lambda _: 1 / 0, "ZeroDivisionError"), (lambda _: "ram", "'ram'"), (lambda _: None, "None")],
)
def test_a_fault_names_the_run_and_the_decision(policy, fault, jobs):
    flight = asked_in("hex-331", "soviet", seed=3)[0].flight
    pattern = f"{fault}.* run 0 of seed 3, .* command decision of {flight} .*withdraw"
    with pytest.raises(airsim.InputError, match=pattern):
        airsim.batch("hex-331", runs=5, seed=3, jobs=jobs, policies={"soviet": policy})


@pytest.mark.parametrize(
    ("policies", "cause"),
    [({"soveit": timid}, "soviet"), (timid, "expected"), ({"soviet": "timid"}, "expected")],
)
def test_bad_policies_are_refused(policies, cause):
    for function in (airsim.run, airsim.batch):
        with pytest.raises(airsim.InputError, match=cause):
            function("hex-331", policies=policies)


def test_a_dice_file_cannot_choose_for_a_side_that_has_a_policy():
    flight = asked_in("hex-331", "soviet", seed=3)[0].flight
    dice = {"choices": {flight: [{"turn": 1, "command": "withdraw"}]}}
    with pytest.raises(airsim.InputError, match="has a policy"):
        airsim.run("hex-331", dice=dice, policies={"soviet": timid})


def test_policies_are_compared_on_the_same_dice():
    rivals = {"doctrine": None, "idle": lambda one: one.default, "timid": timid}
    found = airsim.compare("hex-331", runs=200, seed=3, policies={"soviet": rivals})
    alone = airsim.batch("hex-331", runs=200, seed=3, policies={"soviet": timid})
    assert found.baseline == "doctrine"
    assert {one["mean"] for one in found.differences["idle"].values()} == {0}
    assert found.results[2]["metrics"] == alone.metrics
    assert "timid: soviet margin" in str(found)


def test_several_policies_are_an_axis_of_a_sweep():
    vary, rivals = {"rules.combat": ["pool", "d10"]}, {"soviet": [None, timid]}
    cells = airsim.sweep("hex-331", vary=vary, runs=40, seed=3, policies=rivals).cells
    assert [cell["values"]["policy.soviet"] for cell in cells] == ["doctrine", "timid"] * 2
    assert cells[1]["metrics"] != cells[0]["metrics"]


def test_stored_results_name_their_policy_and_hold_no_code(tmp_path):
    def careful(decision):
        return {"a phrase of the code": decision.default}.popitem()[1]

    airsim.batch("hex-331", runs=20, policies={"soviet": careful}, out=tmp_path, **QUIET)
    assert json.loads((tmp_path / "summary.json").read_text())["policies"] == {"soviet": "careful"}
    assert "careful" in (tmp_path / "report.html").read_text("utf-8")
    assert b"careful" in pq.read_schema(tmp_path / "runs.parquet").metadata[b"policies"]
    stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(b"a phrase of the code" in content for content in stored)
    assert airsim.resume(tmp_path, plots=None).policies == {"soviet": "careful"}


def test_two_policies_of_one_name_are_never_mixed(tmp_path):
    def play(strength):
        policies = {"soviet": leaving_at(strength)}
        return airsim.batch("hex-331", runs=1010, jobs=1, policies=policies, out=tmp_path, **QUIET)

    whole = play(1)
    assert play(2).folder != whole.folder
    rows = whole.to_arrow()
    max((tmp_path / "chunks").iterdir()).unlink()
    with pytest.raises(airsim.InputError, match="not finished"):
        airsim.resume(tmp_path)
    with pytest.raises(airsim.InputError, match="not mixed"):
        airsim.resume(tmp_path, policies={"soviet": leaving_at(2)})
    again = airsim.resume(tmp_path, policies={"soviet": leaving_at(1)}, plots=None)
    assert again.to_arrow() == rows


SCRIPT = """
import functools
from airsim.engine.tabletop.policies import Policy
LIMIT = {limit}
def is_weak(view): return view.strength <= LIMIT and view.order in {{"recon", "strike", "patrol"}}
class Wary:
    def __init__(self, also): self.also = also
    def __call__(self, one): return "withdraw" if is_weak(one.view) else one.default
cached = functools.cache(is_weak)
kinds = [lambda one: is_weak(one.view), Wary({{"a", "b"}}), functools.partial(max, LIMIT), cached]
print(*(Policy.of(one).mark for one in kinds))
"""


def test_a_policys_mark_follows_its_code_and_values_and_not_the_process():
    def marks(limit, blank_lines, hash_seed):
        script = "\n" * blank_lines + SCRIPT.format(limit=limit)
        run = functools.partial(subprocess.run, capture_output=True, text=True, check=True)
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return run([sys.executable, "-c", script], env=environment).stdout.split()

    first = marks(1, 0, "1")
    assert marks(1, 5, "2") == first
    assert not set(marks(2, 0, "1")) & set(first)
