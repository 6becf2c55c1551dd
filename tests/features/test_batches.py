"""What batches, comparisons and sweeps report."""

import csv
import pickle
import shlex
from pathlib import Path

import pandas as pd
import pytest
from sandbox import errors_of, order, red, site, world, write
from scipy.stats import binomtest

import airsim
from airsim.runner import store
from airsim.runner.intervals import mean_of, rate_of

QUARRY = {"flights.bf109.doctrine.targets": "quarry"}


def bombing(strength=3):
    """Four dice that each hit half the time, so that every figure is known exactly."""
    flights = {"r": red("Bomber", order("strike", site="hut"))}
    return world(flights, turns=1, sites={"hut": site("blue", "target", 2, strength=strength)})


def holds(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def test_intervals_against_published_and_hand_values():
    assert (rate_of(0, 1000).low, rate_of(0, 1000).high) == pytest.approx((0, 1 - 0.025**0.001))
    exact = binomtest(81, 263).proportion_ci()
    assert (rate_of(81, 263).low, rate_of(81, 263).high) == pytest.approx(exact)
    estimate = mean_of({1: 1, 2: 1, 3: 1})
    assert (estimate.low, estimate.high) == pytest.approx(
        (2 - 4.3027 / 3**0.5, 2 + 4.3027 / 3**0.5), abs=1e-4
    )
    same = mean_of({0: 1000}, -1, 1, is_chance=True)
    assert (-same.low, same.high) == pytest.approx((rate_of(0, 1000).high,) * 2)


@pytest.mark.slow
def test_about_95_percent_of_intervals_hold_the_true_value():
    scenario, seeds, held = airsim.load(bombing()), 300, [0, 0, 0, 0]
    variant = airsim.load(bombing(2))
    for seed in range(seeds):
        result = airsim.compare(scenario, variant, runs=80, seed=seed)
        (difference,) = result.differences.values()
        cases = [
            (result.metrics["site.hut.destroyed"], 5 / 16),
            (result.metrics["site.hut.damage"], 31 / 16),
            (difference["site.hut.destroyed"], 6 / 16),
            (difference["site.hut.damage"], -5 / 16),
        ]
        held = [count + holds(*case) for count, case in zip(held, cases, strict=True)]
    assert all(0.915 <= count / seeds <= 0.985 for count in held), held


def test_a_metric_that_hardly_varied_is_flagged_and_a_rate_of_0_has_an_upper_bound():
    metrics = airsim.batch("hex-331", runs=1000, seed=1).metrics
    assert metrics["flight.bf109.completed"] == {
        "mean": 0,
        "low": 0,
        "high": pytest.approx(0.003682, abs=1e-6),
        "unreliable": True,
    }
    assert not metrics["stages"]["unreliable"]
    assert airsim.batch("hex-331", runs=1, seed=1).metrics["stages"]["low"] is None


def test_orders_report_why_they_failed_and_when_they_were_completed():
    (result,) = airsim.batch("hex-331", runs=400, seed=1, overrides=QUARRY).results
    for entry in result["orders"]:
        completed = result["metrics"][f"flight.{entry['flight']}.completed"]["mean"]
        assert list(entry["completed_by_turn"].values()) == sorted(
            entry["completed_by_turn"].values()
        )
        assert entry["completed_by_turn"]["8"] == completed
        assert completed + sum(failure["share"] for failure in entry["failures"]) == pytest.approx(
            1
        )
    landing = next(entry for entry in result["orders"] if entry["flight"] == "li2")
    assert landing["failures"][0]["reason"] == "destroyed"


def test_the_commands_of_the_typical_best_and_worst_runs_replay_them(cli):
    batch = airsim.batch(
        "hex-331", runs=301, seed=2, overrides=QUARRY | {"flights.i16.order.hex": "0806"}
    )
    margins = batch.to_pandas()["side.german.margin"]
    for label, margin in {
        "typical": margins.median(),
        "best": margins.max(),
        "worst": margins.min(),
    }.items():
        command = shlex.split(batch.results[0]["examples"][label]["command"])
        assert (
            cli(*command[1:], "--json", "--no-plots").json["metrics"]["side.german.margin"]
            == margin
        )


def test_until_stops_at_a_fixed_count_whatever_the_workers():
    results = [
        airsim.batch(bombing(), until={"site.hut.destroyed": 0.018}, seed=1, jobs=jobs).results[0]
        for jobs in (1, 2)
    ]
    assert results[0] == results[1]
    assert (results[0]["runs"], results[0]["precise"]) == (3000, True)
    capped = airsim.batch(
        bombing(), until={"site.hut.damage": 0.0001}, max_runs=1500, seed=1
    ).results[0]
    assert (capped["runs"], capped["precise"]) == (1500, False)


def test_a_folder_gives_a_result_for_each_scenario_in_it(cli):
    for name in ("recon", "strike", "hex-331.dice"):
        airsim.new(name, out="mine")
    results = cli("batch", "mine", "--runs", 20, "--json", "--no-plots").json["results"]
    assert [(result["scenario"], result["runs"]) for result in results] == [
        ("recon", 20),
        ("strike", 20),
    ]


def test_a_comparison_is_paired_and_says_when_a_difference_may_be_luck():
    variants = {
        "same": {"flights.i16.order.radius": 2},
        "quarry": QUARRY,
        "fresh": {"rules.pursuit_roll": "fresh"},
    }
    result = airsim.compare(
        "hex-331", variants=variants, runs=200, seed=1, metric="side.german.margin"
    )
    assert {estimate["mean"] for estimate in result.differences["same"].values()} == {0}
    rows = result.to_pandas().pivot(index="run", columns="variant", values="side.german.margin")
    assert result.differences["quarry"]["side.german.margin"]["mean"] == pytest.approx(
        (rows["quarry"] - rows["hex-331"]).mean()
    )
    verdicts = [
        line.rpartition(", ")[2] for line in str(result).splitlines() if ": german margin" in line
    ]
    assert verdicts[:2] == ["the same in every run.", "higher."]
    assert verdicts[2] in ("cannot be told from luck.", "too rare to judge.")


def test_a_sweep_takes_ranges_and_lists_and_each_cell_is_its_own_batch(cli):
    done = cli(
        "sweep",
        "hex-331",
        "--vary",
        "flights.i16.order.start=1..2,4",
        "--vary",
        "flights.i16.order.hex=0806,[9, 7]",
        "--runs",
        30,
        "--seed",
        1,
        "--json",
        "--no-plots",
        "--out",
        "s",
    )
    values = [tuple(cell["values"].values()) for cell in done.json["cells"]]
    assert values == [(start, hex) for start in (1, 2, 4) for hex in ("0806", [9, 7])]
    cell = done.json["cells"][4]
    assert (
        cell["metrics"]
        == airsim.batch("hex-331", runs=30, seed=1, overrides=cell["values"]).metrics
    )
    normalize = pd.read_csv("s/summary.csv")
    assert list(normalize.columns[:4]) == [
        "flights.i16.order.start",
        "flights.i16.order.hex",
        "metric",
        "mean",
    ]
    assert len(pd.read_parquet("s/runs.parquet")) == 180


def test_every_cell_is_validated_before_any_runs():
    errors = errors_of(
        airsim.sweep, "hex-331", vary={"flights.i16.order.hex": ["0806", "9999", "moon"]}, out="s"
    )
    assert len(errors) == 2
    assert not Path("s").exists()
    assert (
        "limit"
        in errors_of(airsim.sweep, "hex-331", vary={"turns": "1..900", "first_turn": "1..900"})[
            0
        ].message
    )


def test_csv_files_open_in_excel_and_hold_no_formulas():
    airsim.compare(
        "hex-331", variants={"=Звено()": QUARRY}, runs=20, seed=1, out="c", rows="csv", plots=None
    )
    for name in ("summary.csv", "runs.csv", "differences.csv"):
        assert Path("c", name).read_bytes().startswith(b"\xef\xbb\xbf")
        with Path("c", name).open(encoding="utf-8-sig") as file:
            assert list(csv.reader(file))[-1][0] == "'=Звено()"
    assert pd.read_csv("c/runs.csv")["side.german.margin"].min() < 0


def test_results_convert_in_one_call_and_nothing_is_written_without_out(tmp_path):
    batch = airsim.batch("hex-331", runs=30, seed=1)
    assert (
        batch.to_pandas()["stages"].mean()
        == batch.to_polars()["stages"].mean()
        == pytest.approx(batch.metrics["stages"]["mean"])
    )
    assert len(batch.to_pandas(summary=True)) == len(batch.metrics)
    assert not list(tmp_path.iterdir())


def test_rows_that_do_not_fit_in_memory_are_played_again_when_asked_for(monkeypatch):
    kept = airsim.batch(bombing(), runs=2500, seed=1).to_arrow()
    monkeypatch.setattr(store, "_MOST_IN_MEMORY", 30_000)
    assert airsim.batch(bombing(), runs=2500, seed=1).to_arrow().equals(kept)


def test_scenarios_and_results_can_be_pickled():
    scenario = pickle.loads(pickle.dumps(airsim.load("raid")))
    run = pickle.loads(pickle.dumps(airsim.run(scenario, seed=1)))
    assert run == airsim.run("raid", seed=1)
    batch = airsim.batch("raid", runs=3, seed=1)
    assert pickle.loads(pickle.dumps(batch)).to_arrow().equals(batch.to_arrow())


@pytest.mark.parametrize("command", ["batch", "compare", "sweep"])
def test_the_command_in_a_report_repeats_it(cli, command):
    write("my plan.yaml", Path(airsim.new("hex-331", out=".")).read_text("utf-8"))
    own = {
        "batch": ["--until", "draw=0.5", "--max-runs", 20],
        "compare": [
            "--variant",
            "far:flights.i16.order.via=[[3, 3], 0505],flights.i16.pilots=ace",
            "--runs",
            20,
        ],
        "sweep": ["--vary", "flights.i16.order.hex=0806,[9,7]", "--runs", 20],
    }
    first = cli(
        command,
        "my plan.yaml",
        *own[command],
        "--set",
        "turns=6",
        "--no-plots",
        "--json",
        "--out",
        "a",
    ).json
    page = Path("a/report.html").read_text("utf-8")
    repeat = (
        page.partition('id="repeat">')[2]
        .partition("<")[0]
        .replace("&#34;", '"')
        .replace("&#39;", "'")
    )
    assert cli(*shlex.split(repeat)[1:], "--no-plots", "--json", "--out", "a").json == first
