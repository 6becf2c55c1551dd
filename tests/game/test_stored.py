"""Files that format 1 wrote still open. They are never made afresh: a new format adds its own."""

import json
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import airsim
from airsim.engine.phase.metrics import METRICS, Metric
from airsim.webapp.drafts import Draft
from airsim.webapp.folder import Folder

STORED = Path(__file__).parents[1] / "stored"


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


def doctor(folder):
    """Give the stored runs a number of fights that no game has."""
    [path] = Path(folder, "chunks").iterdir()
    table = pq.read_table(path)
    fights = pa.array([999.0] * len(table))
    pq.write_table(table.set_column(table.column_names.index("fights"), "fights", fights), path)


@pytest.mark.parametrize("gained_a_metric", [False, True])
def test_a_finished_batch_opens_from_its_stored_rows(gained_a_metric, monkeypatch):
    doctor("batch")
    if gained_a_metric:
        monkeypatch.setitem(METRICS, "phase.new", Metric("phase", "new", lambda sky, _: 1))
    kept = {path: path.read_bytes() for path in [Path("batch/job.json"), *Path().glob("batch/*/*")]}
    Path("batch/replay.html").write_text("as it was")
    batch = airsim.resume("batch", plots=None)
    assert (batch.metrics["fights"]["mean"], batch.warnings) == (999, [])
    rows = pq.read_table("batch/runs.parquet")
    assert rows["fights"].to_pylist() == [999] * 20
    assert rows.schema.metadata[b"version"] == b"0.1.0"
    assert kept == {path: path.read_bytes() for path in kept}
    assert Path("batch/replay.html").read_text() == "as it was"
    assert 'href="replay.html"' in Path("batch/report.html").read_text("utf-8")


@pytest.fixture(scope="module")
def afresh():
    return airsim.batch("hex-331", runs=1200, seed=1, jobs=1)


def test_an_unfinished_batch_is_played_again_and_says_so(cli, afresh):
    doctor("unfinished-batch")
    done = cli("batch", "--resume", "unfinished-batch", "--no-plots")
    assert done.status == 0
    assert "begun with airsim 0.1.0" in done.out
    rows = pq.read_table("unfinished-batch/runs.parquet")
    assert rows.equals(afresh.to_arrow())
    assert rows.schema.metadata[b"version"].decode() == airsim.__version__


@pytest.mark.parametrize("chunks_replaced", [0, 1])
def test_it_is_still_right_and_still_says_so_if_interrupted_again(chunks_replaced, cli, afresh):
    def interrupt(done, _total):
        if done > 1000 * chunks_replaced:
            raise KeyboardInterrupt

    doctor("unfinished-batch")
    with pytest.raises(KeyboardInterrupt):
        airsim.resume("unfinished-batch", plots=None, progress=interrupt)
    [first] = Path("unfinished-batch/chunks").iterdir()
    before = first.stat().st_mtime_ns
    result = cli("batch", "--resume", "unfinished-batch", "--no-plots", "--json").json
    assert [warning["code"] for warning in result["warnings"]] == ["played_again"]
    for key in ("metrics", "orders"):
        assert result["results"][0][key] == afresh.results[0][key]
    assert pq.read_table("unfinished-batch/runs.parquet").equals(afresh.to_arrow())
    assert (first.stat().st_mtime_ns == before) == bool(chunks_replaced)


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


# Written by 0.2.0


def test_a_batch_with_a_policy_and_a_table_opens_with_no_code():
    batch = airsim.resume("0.2/batch", plots=None)
    assert batch.policies == {"soviet": "timid"}
    lost = batch.to_pandas(table="losses").query("side == 'soviet'").lost.sum()
    assert lost == batch.to_pandas()["side.soviet.lost"].sum() > 0


def test_a_run_with_a_policy_and_house_rules_repeats_and_is_reviewed():
    stored = json.loads(Path("0.2/run/summary.json").read_text("utf-8"))
    assert stored["metrics"].items() <= airsim.run("0.2/run/summary.json").metrics.items()
    review = airsim.review("0.2/run", side="soviet", runs=2, plots=None)
    assert review.result == stored["metrics"]["side.soviet.margin"]


def test_a_game_saved_with_weather_and_a_column_goes_on():
    whole = airsim.run("0.2/theatre.yaml", seed=1).metrics
    assert airsim.run("0.2/state.yaml", seed=1).metrics == whole


def test_a_sides_view_replays_and_its_whole_game_is_reviewed():
    assert "soviet" in airsim.replay("0.2/refereed").read_text("utf-8")
    assert airsim.review("0.2/refereed", side="soviet", runs=2, plots=None).moments


def test_an_umpired_game_goes_on_against_the_computer():
    known = "0.2/game/handouts/phase-2/soviet/known.yaml"
    assert airsim.check(known, orders="0.2/soviet.orders.yaml").routes
    done = airsim.umpire("0.2/game", "0.2/soviet.orders.yaml", plots=None)
    assert (done.phase, done.computer) == (None, ["german"])


def test_the_apps_unsaved_work_is_still_there():
    draft = Draft(Folder(Path("0.2/app").resolve()), "plan.yaml")
    assert (draft.is_unsaved, "turns: 5" in draft.text) == (True, True)


# A club's files, written by 0.2.0 with seed 5


def test_a_run_a_save_and_a_batch_of_the_club_give_the_same_game(monkeypatch):
    monkeypatch.chdir("0.2-club")
    stored = json.loads(Path("run/summary.json").read_text("utf-8"))["metrics"]
    assert airsim.run("run/summary.json").metrics == stored
    assert airsim.run("saved.yaml").metrics == stored  # Only its first comment gives its seed.
    rows = pq.read_table("batch/runs.parquet")
    assert airsim.resume("batch", plots=None).to_arrow().select(rows.column_names).equals(rows)


def test_a_half_played_game_goes_on_with_no_limits_and_the_ids_that_it_had(monkeypatch):
    monkeypatch.chdir("0.2-club")
    told = airsim.load("game/handouts/phase-2/soviet/known.yaml").sightings.keys()
    game = airsim.umpire("game", "german.orders.yaml", plots=None)
    assert game.phase == 3  # with the recon of radius 9 that was waiting
    assert (
        "ju-3" in told <= airsim.load(Path(game.handouts["soviet"], "known.yaml")).sightings.keys()
    )
    assert airsim.umpire("game", undo=True, plots=None).score == {"german": 5, "soviet": 7}
