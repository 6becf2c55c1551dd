"""Files that format 1 wrote still open. They are never made afresh: a new format adds its own."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import airsim

STORED = Path(__file__).parent / "stored"


@pytest.fixture(autouse=True)
def _copies(_in_an_empty_folder):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)


def test_a_run_replays_and_repeats():
    assert "bf109 fails fortitude" in airsim.replay("run").read_text("utf-8")
    stored = json.loads(Path("run/summary.json").read_text("utf-8"))
    assert stored["metrics"].items() <= airsim.run("run/summary.json").metrics.items()


def test_the_phase_of_a_campaign_replays():
    assert "Day 2" in airsim.replay("phase").read_text("utf-8")


def test_the_dice_of_a_seed_are_the_same_on_every_machine():
    rows = pq.read_table("batch/runs.parquet")
    assert (
        airsim.batch("hex-331", runs=20, seed=1).to_arrow().select(rows.column_names).equals(rows)
    )


def test_a_batch_opens_whole():
    rows = pq.read_table("batch/runs.parquet")
    assert airsim.resume("batch", plots=None).to_arrow().select(rows.column_names).equals(rows)


def test_a_saved_game_and_its_dice_go_on():
    assert airsim.run("state.yaml", dice="hex-331.dice.yaml").metrics["side.soviet.score"] == 7
    assert airsim.run("hex-331", dice="game.dice.yaml").warnings == []


def test_a_roster_a_campaign_a_study_and_a_fight():
    played = airsim.campaign("three-days.campaign.yaml", roster="roster.yaml", seed=1)
    assert [phase["phase"] for phase in played.phases] == [2, 3]
    assert airsim.plan("drop-zone.study.yaml", budget=12, seed=1).mode == "game"
    assert airsim.odds("last-man.fight.yaml").flights["lagg"]["destroyed"] == pytest.approx(
        0.789, abs=1e-3
    )
