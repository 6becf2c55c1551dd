"""The published worked example, and the values of a separate implementation."""

import json
import math

import pytest
from sandbox import CASES, Played

import airsim

ODDS = [
    case
    for name in ("expected-odds.json", "expected-house-odds.json")
    for case in json.loads((CASES / name).read_text())
]
PHASES = json.loads((CASES / "expected-phases.json").read_text())
TOLD = {
    "roll": ("owner", "kind", "result"),
    "target": ("flight", "target"),
    "pursuit": ("flight", "caught_by", "escaped"),
    "pass": ("flight", "result"),
    "damage": ("flight", "hits", "lost"),
    "fight_left": ("flight", "fate"),
}


@pytest.fixture(params=[CASES / "hex-331.yaml", "hex-331"], ids=["case", "shipped"])
def example(request):
    return Played(airsim.run(request.param, dice=CASES / "hex-331.dice.yaml", seed=1))


def test_the_worked_example_stage_for_stage(example):
    stages = {}
    for event in example.events:
        if event["type"] in TOLD:
            words = [event["type"], *(event[key] for key in TOLD[event["type"]])]
            told = " ".join(map(str, words)).removeprefix("roll ")
            stages.setdefault(f"{event['turn']}.{event['stage']}", []).append(told)
    assert {stage: "; ".join(told) for stage, told in stages.items()} == {
        "1.1": "bf109 initiative 6; i16 initiative 3; lagg3 initiative 5; li2 initiative 0; "
        "target bf109 lagg3; target i16 bf109; fight_left li2 slipped; "
        "bf109 speed 3; lagg3 maneuver 2; pass bf109 shot; "
        "i16 speed 2; bf109 maneuver 2; pass i16 level; "
        "bf109 fire 3; damage lagg3 3 1; lagg3 fortitude 1",
        "1.2": "bf109 speed 2; lagg3 maneuver 3; pass bf109 shaken_off; "
        "i16 speed 3; bf109 maneuver 2; pass i16 shot; i16 fire 2; damage bf109 2 0; "
        "target bf109 None; target lagg3 bf109",
        "1.3": "lagg3 speed 3; bf109 maneuver 2; pass lagg3 shot; "
        "i16 speed 2; bf109 maneuver 0; pass i16 shot; "
        "lagg3 fire 2; i16 fire 2; damage bf109 4 1; bf109 fortitude 0",
        "1.4": "bf109 speed 2; lagg3 speed 3; i16 speed 1; pursuit bf109 ['lagg3'] False; "
        "bf109 maneuver 3; pass lagg3 level",
        "2.1": "bf109 speed 2; lagg3 speed 1; i16 speed 1; pursuit bf109 [] True; "
        "fight_left bf109 withdrew; fight_left lagg3 held; fight_left i16 held",
    }


def test_the_worked_example_uses_every_roll_and_no_other(example):
    assert example.result.warnings == []
    assert set(example.pick("roll", "from_table")) == {True}


def test_what_follows_the_worked_example(example):
    assert example.landings("bf109") == [(2, "failed_fortitude")]
    assert example.turns("delivered", "li2") == [2]
    assert example.turns("move", "lagg3")[:2] == example.turns("move", "i16") == [1, 3]


@pytest.mark.parametrize("case", ODDS)
def test_exact_odds(case):
    odds = airsim.odds(case["fight"], stages=case["limit"])
    assert odds.method == "exact"
    assert odds.stages == pytest.approx(case["odds"]["stages"], abs=1e-7)
    for id, expected in case["odds"]["flights"].items():
        assert {key: odds.flights[id][key] for key in expected} == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("case", PHASES, ids=lambda case: f"{case['scenario']} {case['set']}")
@pytest.mark.slow
def test_means_of_whole_phases(case):
    runs = 5000
    batch = airsim.batch(CASES / case["scenario"], runs=runs, seed=1, overrides=case["set"], jobs=1)
    rows = batch.to_pandas()
    for name, expected in case["metrics"].items():
        error = math.hypot(expected["se"], rows[name].std() / math.sqrt(runs))
        stray_runs = 3 / runs
        assert abs(rows[name].mean() - expected["mean"]) <= 4.5 * error + stray_runs, name


@pytest.mark.parametrize("name", ["hex-331", "crossing", "raid"])
def test_the_shipped_scenarios_play_as_the_cases_do(name):
    for seed in range(5):
        assert (
            airsim.run(name, seed=seed).events
            == airsim.run(CASES / f"{name}.yaml", seed=seed).events
        )
