"""Factorials, folders of scenarios, and sweeps with variants."""

import json
import shutil
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from sandbox import CARDS, blue, errors_of, order, red, site, world, write

import airsim
from airsim.reading.yamlfile import dump_yaml
from airsim.runner.designs import design_for

QUIET = {"seed": 1, "jobs": 1, "plots": None}
MARGIN = "side.red.margin"


def chain(idlers=0, points=8):
    """The bomber waits for two scouts, so its 8 points need all three. `lone` scores 1 alone."""
    flights = {
        "a": red("Truck", order("recon", 2)),
        "b": red("Truck", order("recon", 2, after="a")),
        "c": red("Heavy", order("strike", site="hut", after="b")),
        "lone": red("Truck", order("recon", 3, points=1)),
        "enemy": blue("Truck"),
    }
    flights |= {f"idle{n}": red("Truck", order("recon", 4)) for n in range(idlers)}
    hut = site("blue", "target", 3, strength=1, points=points)
    heavy = {"Heavy": CARDS["Bomber"] | {"bombs": 20}}
    return world(flights, aircraft=heavy, sites={"hut": hut}, turns=4)


def means(found):
    return {" ".join(one["flights"]): one["mean"] for one in found.terms if one["mean"]}


# With the other flights flying in half of the cells, each further one halves a term.
PLANTED = {"a": 2, "b": 2, "c": 2, "lone": 1, "a b": 4, "a c": 4, "b c": 4, "a b c": 8}


def stop_after(runs):
    def progress(done, _):
        if done > runs:
            raise KeyboardInterrupt

    return progress


def test_a_factorial_finds_a_planted_term_of_three_and_has_a_column_for_each_factor():
    found = airsim.interactions(chain(), factorial=True, runs=12, out="out", **QUIET)
    assert (means(found), found.design) == (PLANTED, {"cells": 16, "resolution": None})
    assert {" ".join(one["flights"]) for one in found.terms if one["sure"]} == PLANTED.keys()
    assert "a + b + c together" in found.findings[-1]
    rows = pq.read_table("out/runs.parquet").to_pandas()
    assert len(rows) == 16 * 12
    assert (rows[MARGIN] == 8 * rows.a * rows.b * rows.c + rows.lone).all()


@pytest.mark.slow
def test_a_fraction_finds_it_too_and_names_what_it_cannot_tell_it_from():
    found = airsim.interactions(chain(idlers=8), factorial=True, runs=1, **QUIET)
    terms = {" ".join(one["flights"]): one for one in found.terms}
    aliases = {" ".join(one) for one in terms["a b c"]["aliases"]}
    assert (found.design, len(terms)) == ({"cells": 512, "resolution": 6}, 12 + 66 + 220)
    assert means(found) == PLANTED | dict.fromkeys(aliases, 8)
    assert any(one["aliases"] for one in found.terms)


@pytest.mark.parametrize(("count", "resolution"), [(10, 10), (11, 7), (12, 6), (18, 6), (24, 4)])
def test_a_design_tells_apart_all_that_it_does_not_name_as_alike(count, resolution):
    design = design_for(count)
    signs = np.array([design.is_on(cell) for cell in range(design.cells)]) * 2 - 1
    columns = np.array([signs[:, group[0]].prod(axis=1) for group in design.alike], float)
    assert np.array_equal(columns @ columns.T, 512 * np.eye(len(columns)))
    for group in design.alike:
        for one, other in combinations(group, 2):
            assert len({*one} ^ {*other}) >= resolution == design.resolution
            assert np.array_equal(signs[:, one].prod(axis=1), signs[:, other].prod(axis=1))


def test_a_factorial_is_resumed_from_its_folder_and_repeated_by_its_command():
    day = write("day.yaml", dump_yaml(chain()))
    with pytest.raises(KeyboardInterrupt) as stopped:
        airsim.interactions(
            day, factorial=True, runs=5, out="out", progress=stop_after(30), **QUIET
        )
    assert "airsim interactions --resume out" in stopped.value.__notes__[0]
    assert means(airsim.resume("out", jobs=1, plots=None)) == PLANTED
    assert "day.yaml --factorial --flights" in Path("out/report.html").read_text("utf-8")


def test_a_factorial_takes_a_commander():
    def hold_the_bomber(view):
        return {"c": []} if view.turn == 1 else None

    commanders = {"red": hold_the_bomber}
    found = airsim.interactions(
        chain(), factorial=True, flights="a,lone", runs=2, commanders=commanders, **QUIET
    )
    assert means(found) == {"lone": 1}


def test_of_many_flights_only_those_that_can_meet_are_paired():
    """Sixteen pairs of flights, each from an airfield of its own, ten hexes from the next."""
    day = world({}, turns=2, map={"columns": 170})
    for n in range(16):
        day["airfields"][f"field{n}"] = {"side": "red", "hex": [5 + 10 * n, 1]}
        for id in f"a{n}", f"b{n}":
            look = order("recon", [6 + 10 * n, 2], points=1)
            day["flights"][id] = red("Truck", look, airfield=f"field{n}")
    found = airsim.interactions(day, runs=1, metric=MARGIN, **QUIET)
    assert {tuple(one["flights"]) for one in found.pairs} == {(f"a{n}", f"b{n}") for n in range(16)}
    assert [one["mean"] for one in found.effects.values()] == [1] * 32


@pytest.fixture
def club():
    Path("club").mkdir()
    for name, points in ("low", 2), ("high", 8):
        write(f"club/{name}.yaml", dump_yaml(chain(points=points)))
    write("club/broken.yaml", "map: {columns: 3, rows: [")
    write("club/mine.yaml", "side: red\norders: {a: []}")
    write("club/war.yaml", "phases: [low.yaml]")
    write("club/cards.csv", "aircraft,base\nOwn,I-16")
    write("club/tiles.json", '{"layers": []}')


def test_a_folder_gives_a_row_for_each_scenario_and_reports_the_faulty_one(club, cli):
    done = cli("batch", "club", "--metric", MARGIN, "--runs", "5", "--out", "out", "--json")
    found = json.loads(done.out)
    assert [(one["scenario"], one["metrics"][MARGIN]["mean"]) for one in found["results"]] == [
        ("high", 9),
        ("low", 3),
    ]
    assert (done.status, [Path(one["file"]).name for one in found["errors"]]) == (
        2,
        ["broken.yaml"],
    )
    rows = Path("out/summary.csv").read_text("utf-8-sig").splitlines()
    assert [row.split(",")[:3] for row in rows[1:]] == [
        ["high", MARGIN, "9"],
        ["low", MARGIN, "3"],
    ]
    assert "broken.yaml" in Path("out/report.html").read_text("utf-8")


def test_a_repeat_plays_only_the_scenario_that_has_changed(club, monkeypatch):
    from airsim.runner import workers

    def batch():
        return airsim.batch("club", metric=MARGIN, runs=5, jobs=1, plots=None, out="out")

    first, played, play = batch(), [], workers.play_chunk
    monkeypatch.setattr(workers, "play_chunk", lambda task: played.append(task) or play(task))
    write("club/low.yaml", dump_yaml(chain(idlers=30, points=4)))
    second = batch()
    assert (len(played), second.folder) == (1, first.folder)
    assert [one["metrics"][MARGIN]["mean"] for one in second.results] == [9, 5]


def test_a_scenario_that_lacks_the_metric_is_named_and_left_out(club):
    write("club/broken.yaml", dump_yaml(world({"x": red("Truck")})))
    found = airsim.batch("club", metric="flight.c.sorties", runs=2, **QUIET)
    assert (len(found.results), Path(found.errors[0]["file"]).name) == (2, "broken.yaml")
    assert "no metric" in errors_of(airsim.batch, "club", metric="joy", runs=2)[-1].message


def test_another_folder_does_not_take_the_place_of_the_first(club, monkeypatch):
    shutil.copytree("club", "other")
    folders = []
    for name in "club", "../other":
        monkeypatch.chdir(name)
        folders.append(airsim.batch(".", metric=MARGIN, runs=2, out="../out", **QUIET).folder)
    assert folders[0] != folders[1]


def test_check_takes_a_folder(club, cli):
    write("club/typo.json", '{"map": {')
    airsim.run("club/low.yaml", out="club", plots=None)
    done = cli("check", "club")
    assert (done.status, "Valid: 2. Faulty: 2." in done.out, "broken.yaml:" in done.out) == (
        2,
        1,
        1,
    )
    assert cli("check", "club/low.yaml", "club/high.yaml").status == 0


def test_a_sweep_measures_each_variant_against_the_scenario_at_every_point():
    """If `a` sets out in turn 3, the bomber's turn never comes."""
    found = airsim.sweep(
        write("day.yaml", dump_yaml(chain())),
        vary={"flights.a.order.start": [1, 3]},
        variants={"no bomber": {"flights.c.grounded": True}},
        runs=20, out="out", **QUIET,
    )  # fmt: skip
    assert [one["name"] for one in found.results] == ["day", "no bomber"]
    cells = found.results[1]["cells"]
    assert [(one["differences"][MARGIN]["mean"], one["sure"]) for one in cells] == [(-8, 1), (0, 0)]
    assert found.findings[0].startswith("no bomber, red margin: lower, with")
    assert "no bomber:flights.c.grounded=true" in Path("out/report.html").read_text("utf-8")
    assert airsim.resume("out", plots=None).to_dict() == found.to_dict()


def test_a_variant_may_not_set_what_is_varied():
    path = "flights.a.order.start"
    (error,) = errors_of(
        airsim.sweep, chain(), vary={path: [1, 2]}, variants={"x": {"flights.a.orders.0.start": 3}}
    )
    assert "sets what is varied" in error.message


def test_a_sweeps_json_has_its_ties():
    found = airsim.sweep(chain(), vary={"flights.a.order.start": [1, 3, 4]}, runs=20, **QUIET)
    starts = [[next(iter(one.values())) for one in end] for end in (found.highest, found.lowest)]
    assert starts == [[1], [3, 4]]


def test_a_batch_of_campaigns_is_resumed():
    war = {"phases": [write("day.yaml", dump_yaml(chain(idlers=60)))] * 2}
    with pytest.raises(KeyboardInterrupt) as stopped:
        airsim.campaign(war, runs=70, out="out", progress=stop_after(30), **QUIET)
    assert "airsim campaign --resume out" in stopped.value.__notes__[0]
    (kept,) = Path("out/chunks").iterdir()
    written = kept.stat().st_mtime_ns
    assert (
        airsim.resume("out", jobs=1, plots=None).metrics
        == airsim.campaign(war, runs=70, **QUIET).metrics
    )
    assert kept.stat().st_mtime_ns == written


def test_until_takes_a_formula_with_an_equals_sign(cli):
    done = cli(
        "batch", "hex-331", "--until", "fights>=1=0.2", "--max-runs", "40", "--no-plots", "--json"
    )
    assert json.loads(done.out)["results"][0]["precise"]


def test_set_finds_a_card_by_its_russian_name():
    changes = {"aircraft.Аэрокобра.firepower": 3, "aircraft.И-16.firepower": 2}
    cards = airsim.load("kuban-theatre", overrides=changes).to_dict()["aircraft"]
    assert "Аэрокобра" not in cards
    assert [cards[name]["firepower"] for name in ("P-39", "I-16")] == [[3], [2]]


@pytest.mark.slow
def test_each_study_gives_the_same_rows_on_a_cluster_with_a_commander():
    from distributed import LocalCluster

    Path("plans").mkdir()
    day = write("plans/day.yaml", dump_yaml(chain()))
    write("plans/low.yaml", dump_yaml(chain(points=2)))
    variants = {"no scout": {"flights.lone.grounded": True}}
    studies = [
        partial(airsim.interactions, day, factorial=True, flights="a,lone"),
        partial(airsim.batch, "plans", metric=MARGIN),
        partial(airsim.sweep, day, vary={"flights.a.order.start": [1, 3]}, variants=variants),
    ]
    held = {"red": lambda view: {"c": []} if view.turn == 1 else None}
    options = {"runs": 4, "seed": 1, "commanders": held}
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for study in studies:
            rows = study(scheduler=cluster.scheduler_address, **options).to_arrow()
            assert rows.equals(study(jobs=1, **options).to_arrow())
            assert max(rows[MARGIN].to_pylist()) == 1  # The bomber's points are missing.
