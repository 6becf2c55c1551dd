"""Tables of fights, losses, orders and events, and every result as a table."""

import json
import pickle

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import airsim
from airsim.cli import execute

ALL = ["fights", "losses", "orders", "events"]


def totals(rows, column, **where):
    """By run, as a function of the runs wanted."""
    for key, value in where.items():
        rows = rows[rows[key] == value]
    sums = rows.groupby("run").size() if column is None else rows.groupby("run")[column].sum()
    return lambda runs: sums.reindex(runs, fill_value=0).tolist()


@pytest.mark.parametrize("combat", ["pool", "d10"])
@pytest.mark.parametrize("name", ["raid", "june-22", "crossing", "bridge-watch"])
def test_the_tables_add_up_to_the_metrics(name, combat):
    scenario = airsim.load(name, overrides={"rules.combat": combat})
    batch = airsim.batch(scenario, runs=40, seed=2, tables=ALL)
    runs = batch.to_pandas()
    fights, losses, orders, events = (batch.to_pandas(table=one) for one in ALL)
    assert batch.to_arrow() == airsim.batch(scenario, runs=40, seed=2).to_arrow()
    assert totals(fights, None)(runs.run) == runs.fights.tolist()
    assert totals(fights, "stages")(runs.run) == runs.stages.tolist()
    assert totals(fights, "lost")(runs.run) == totals(losses, "lost", cause="fight")(runs.run)
    assert (fights.attacker_lost + fights.defender_lost == fights.lost).all()
    assert totals(events, "lost", type="loss")(runs.run) == totals(losses, "lost")(runs.run)
    for side in scenario.sides:
        assert totals(losses, "lost", side=side)(runs.run) == runs[f"side.{side}.lost"].tolist()
    for id in scenario.flights:
        done = totals(orders, None, flight=id, result="completed")
        assert done(runs.run) == runs[f"flight.{id}.completed"].tolist()
    scored = sum(runs[f"side.{side}.score"] for side in scenario.sides)
    assert totals(events, "points")(runs.run) == pytest.approx(scored.tolist())


def test_the_worked_example_as_a_fight():
    run = airsim.run("hex-331", dice="hex-331", seed=1)
    (fight,) = run.to_arrow(table="fights").to_pylist()
    lost = {side: run.metrics[f"side.{side}.lost"] for side in ("german", "soviet")}
    assert fight["stages"] == run.metrics["stages"]
    assert fight["attacker_lost"] == lost.pop(fight["attacker_side"])
    assert [fight["defender_lost"]] == list(lost.values())
    fates = {e["flight"]: e["fate"] for e in run.events if e["type"] == "fight_left"}
    assert dict(zip(fight["flights"], fight["fates"], strict=True)) == fates


def test_the_events_table_loses_nothing():
    run = airsim.run("june-22", seed=4)
    for event, row in zip(run.events, run.to_arrow(table="events").to_pylist(), strict=True):
        row |= json.loads(row["details"] or "{}")
        row["hex"] = row["column"] and [row["column"], row["row"]]
        row["result"] = row["rolled"] if row["type"] == "roll" else row["result"]
        assert {key: row[key] for key in event} == json.loads(json.dumps(event))


def test_a_table_with_no_rows_keeps_its_types(tmp_path):
    quiet = {"runs": 3, "seed": 1, "tables": ["fights"], "plots": None}
    scenario = airsim.load("hex-331")
    grounded = {f"flights.{id}.grounded": True for id in scenario.flights}
    airsim.batch(scenario, overrides=grounded, out=tmp_path, **quiet)
    empty = pq.read_table(tmp_path / "fights.parquet")
    assert len(empty) == 0
    assert (
        empty.schema.types == airsim.batch(scenario, **quiet).to_arrow(table="fights").schema.types
    )
    assert not (tmp_path / "losses.parquet").exists()


@pytest.mark.parametrize(
    ("words", "column", "values"),
    [
        ("batch hex-331 raid", "scenario", 2),
        ("compare hex-331 --variant d10:rules.combat=d10", "variant", 2),
        ("sweep hex-331 --vary rules.stages_per_turn=1..3", "cell", 3),
        ("campaign kuban", "phase", 5),
    ],
)
def test_each_command_writes_them(words, column, values, tmp_path):
    more = "--runs 6 --seed 1 --no-plots --tables losses,orders --out ."
    assert execute(f"{words} {more}".split()) == 0
    orders = pd.read_parquet(tmp_path / "orders.parquet")
    assert (orders[column].nunique(), set(orders.run)) == (values, set(range(6)))
    assert "--tables" in (tmp_path / "report.html").read_text("utf-8")


def test_a_campaigns_losses_add_up_whether_played_once_or_often(tmp_path):
    many = airsim.campaign("kuban", runs=12, seed=1, tables=["losses"], out=tmp_path, plots=None)
    losses = many.to_pandas(table="losses")
    lost = losses[losses.side == "soviet"].lost.sum()
    assert lost / 12 == pytest.approx(many.metrics["side.soviet.lost"]["mean"])
    once = airsim.campaign("kuban", seed=1, run=7).to_pandas(table="losses")
    assert once.equals(losses[losses.run == 7].reset_index(drop=True))


def test_only_the_missing_and_damaged_parts_are_played_again(tmp_path):
    airsim.batch("hex-331", runs=2010, seed=1, jobs=1, tables=["losses"], out=tmp_path, plots=None)
    whole = pq.read_table(tmp_path / "losses.parquet")
    kept, damaged, gone, *_ = sorted((tmp_path / "chunks").glob("*.losses.parquet"))
    damaged.write_bytes(kept.read_bytes())
    gone.unlink()
    (tmp_path / "losses.parquet").unlink()
    written = kept.stat().st_mtime_ns
    airsim.resume(tmp_path, jobs=1, plots=None)
    assert pq.read_table(tmp_path / "losses.parquet") == whole
    assert kept.stat().st_mtime_ns == written


def test_a_wrong_table_is_refused():
    with pytest.raises(airsim.InputError, match="did you mean 'losses'"):
        airsim.batch("hex-331", tables=["loses"])
    with pytest.raises(airsim.InputError, match=r"tables=\["):
        airsim.batch("hex-331", runs=2).to_pandas(table="losses")


def test_a_sides_tables_hold_only_its_view():
    run = airsim.run("raid", seed=1, side="soviet")
    assert set(run.to_pandas(table="orders").side) == {"soviet"}
    assert len(run.to_arrow(table="events")) == len(run.events)
    assert len(run.to_arrow(table="fights")) == run.metrics["fights"]


RESULTS = {
    "run": (lambda _: airsim.run("raid", seed=1), "side.soviet.score"),
    "check": (lambda _: airsim.check("raid"), "takes_off"),
    "odds": (lambda _: airsim.odds("LaGG-3 vs Bf-109F2"), "destroyed"),
    "matchups": (lambda _: airsim.matchups(), "LaGG-3"),
    "aircraft": (lambda _: airsim.aircraft(), "cruise"),
    "scenarios": (lambda _: airsim.scenarios(), "description"),
    "batch": (lambda _: airsim.batch("raid", runs=5), "run"),
    "fights": (lambda _: airsim.sweep("I-16 vs SB-2", vary={"rules.combat": ["d10"]}), "mean"),
    "interactions": (lambda _: airsim.interactions("hex-331", runs=5), "with"),
    "sensitivity": (lambda _: airsim.sensitivity("hex-331", runs=5), "path"),
    "plan": (lambda _: airsim.plan("crossing", side="soviet", budget=400), "figure"),
    "review": (lambda _: airsim.review("hex-331", side="soviet", runs=5, seed=1), "swing.mean"),
    "campaign": (lambda _: airsim.campaign("kuban", runs=2), "mean"),
    "umpire": (lambda folder: airsim.umpire("kuban", out=folder, plots=None), "waiting"),
    "referee": (lambda _: airsim.referee("hex-331", seed=1).finish(), "finished"),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_every_result_is_a_table(kind, tmp_path):
    make, column = RESULTS[kind]
    result = make(tmp_path)
    table = result.to_arrow()
    assert isinstance(table, pa.Table)
    assert column in table.column_names
    assert result.to_pandas().shape == result.to_polars().shape == table.shape
    assert len(table)
    assert "<table>" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).to_arrow() == table


def test_a_notebook_shows_a_users_text_as_text():
    page = airsim.run("hex-331", seed=1, overrides={"name": "<script>$x$"})._repr_html_()
    assert "<script>" not in page
    assert "&lt;script&gt;$x$" in page
