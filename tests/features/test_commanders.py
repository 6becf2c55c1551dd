"""Commanders in batches, comparisons, sweeps, campaigns and interactions."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from fogged import field, flight

import airsim
from airsim.runner import spec

QUIET = {"plots": None}
PATROL = {"type": "patrol", "hex": "0603", "radius": 1, "turns": 1}
FRONT = field(
    turns=8,
    sites={"depot": {"side": "soviet", "kind": "target", "hex": "0603", "points": 4}},
    flights={
        "scout": flight("Po-2", "east", type="recon", hex="1803"),
        "guard": flight("La-5FN", "east"),
        "raider": flight("Ju-88", "west", type="strike", site="depot"),
    },
)
DAYS = {
    "name": "Days",
    "phases": [{"name": f"Day {n}", "scenario": "front.yaml"} for n in (1, 2, 3)],
}


@pytest.fixture(autouse=True)
def small_chunks_and_a_file(monkeypatch):
    Path("front.yaml").write_text(json.dumps(FRONT))
    monkeypatch.setattr(spec, "_FLIGHTS_IN_A_CHUNK", 1)


def idle(view):
    return None


def reacting(view):
    """Once the raider is seen, the scout comes home and the guard goes up as often as it can."""
    if "raider" in view.last_seen and not view.flights["guard"].orders:
        return {"scout": [], "guard": PATROL | {"turns": 2}}
    return None


def timid(decision):
    return "withdraw" if "withdraw" in decision.options else decision.default


def ordering_at(turn, **orders):
    return lambda view: orders if view.turn == turn else None


SOVIET = {"soviet": reacting}


def rows_of(result):
    return result.to_arrow().to_pylist()


@pytest.mark.parametrize("policies", [None, {"soviet": timid}])
def test_a_row_is_the_run_with_its_number(policies):
    players = {"commanders": SOVIET, "policies": policies}
    batch = airsim.batch(FRONT, runs=6, seed=3, tables=["events"], **players)
    events = batch.to_pandas(table="events")
    for number, row in enumerate(rows_of(batch)):
        run = airsim.run(FRONT, seed=3, run=number, **players)
        assert {name: row[name] for name in batch.metrics}.items() <= run.metrics.items()
        assert list(events[events.run == number].type) == [one["type"] for one in run.events]
    assert batch.metrics["fights"]["mean"] > 0
    assert batch.commanders == {"soviet": "reacting"}
    assert "given by the commander reacting" in str(batch)


def test_commanders_that_do_nothing_change_nothing():
    both = {"soviet": idle, "german": lambda view: view.flights and {}}
    for play, subject in (airsim.batch, "raid"), (airsim.campaign, "three-days"):
        plain, commanded = (play(subject, runs=3, seed=1, commanders=one) for one in (None, both))
        for name, estimate in plain.metrics.items():
            assert commanded.metrics[name]["mean"] == estimate["mean"]


class Counting:
    """It keeps state as the manual says."""

    def __call__(self, view):
        if view.turn == 1:
            self.turns_in_sight = 0
        self.turns_in_sight += bool(view.sighted)
        return {"guard": PATROL} if self.turns_in_sight == 1 else None


def test_workers_give_the_same_rows():
    options = {"runs": 12, "seed": 1, "commanders": {"soviet": Counting()}}
    here, there = (airsim.batch(FRONT, jobs=jobs, **options) for jobs in (1, 2))
    assert rows_of(here) == rows_of(there)
    assert here.results == there.results
    assert here.metrics["flight.guard.sorties"]["mean"] > 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_fault_names_its_run_and_turn(jobs):
    def hasty(view):
        return {}["x"] if view.turn == 2 else None

    with pytest.raises(airsim.InputError, match=r"hasty raised KeyError.*run 0 of seed 4, turn 2"):
        airsim.batch("hex-331", seed=4, jobs=jobs, commanders={"soviet": hasty})
    too_wide = {"soviet": ordering_at(3, guard=PATROL | {"radius": 5})}
    options = {"runs": 2, "seed": 4, "jobs": jobs, "commanders": too_wide}
    with pytest.raises(airsim.InputError, match=r"(?s)faulty orders, in run 0.*turn 3.*radius"):
        airsim.batch(FRONT | {"limits": "standard"}, **options)
    assert airsim.batch(FRONT, **options).metrics["flight.guard.sorties"]["mean"] == 1


@pytest.mark.parametrize("play", [airsim.batch, airsim.interactions, airsim.campaign])
def test_bad_commanders_are_refused(play):
    subject = DAYS if play is airsim.campaign else FRONT
    with pytest.raises(airsim.InputError, match=r"^commanders: there is no side 'sovet'"):
        play(subject, commanders={"sovet": idle})
    with pytest.raises(airsim.InputError, match=r"^commanders: expected"):
        play(subject, commanders={"soviet": "idle"})


def test_several_are_variants_of_a_comparison_and_an_axis_of_a_sweep():
    rivals = {"soviet": [None, idle, reacting]}
    found = airsim.compare(FRONT, runs=5, seed=3, commanders=rivals)
    assert found.baseline == "written"
    assert {one["mean"] for one in found.differences["idle"].values()} == {0}
    alone = airsim.batch(FRONT, runs=5, seed=3, commanders=SOVIET)
    assert found.results[2]["metrics"] == alone.metrics
    assert "reacting: soviet margin" in str(found)
    both = {"commanders": {"soviet": [None, idle]}, "policies": {"german": [None, timid]}}
    swept = airsim.sweep(FRONT, vary={"turns": [3]}, runs=2, **both)
    cells = [cell["values"] for cell in swept.cells]
    assert [(one["policy.german"], one["commander.soviet"]) for one in cells] == [
        ("doctrine", "written"), ("doctrine", "idle"), ("timid", "written"), ("timid", "idle"),
    ]  # fmt: skip
    assert "commander" in str(swept)


def test_two_commanders_of_one_name_are_never_mixed(tmp_path):
    def at(turn):
        return {"soviet": ordering_at(turn, guard=PATROL)}

    options = {"runs": 12, "seed": 1, "jobs": 1, "out": tmp_path, **QUIET}
    whole = airsim.batch(FRONT, commanders=at(2), **options)
    assert airsim.batch(FRONT, commanders=at(3), **options).folder != whole.folder
    assert "orders_given" in (tmp_path / "replay.html").read_text("utf-8")
    assert b"lambda" in pq.read_schema(tmp_path / "runs.parquet").metadata[b"commanders"]
    assert airsim.resume(tmp_path, **QUIET).results == whole.results
    rows = rows_of(whole)
    max((tmp_path / "chunks").iterdir()).unlink()
    with pytest.raises(airsim.InputError, match=r"not finished.*commanders=\.\.\."):
        airsim.resume(tmp_path)
    for wrong in {"commanders": at(3)}, {"policies": at(2)}:
        with pytest.raises(airsim.InputError, match="not mixed"):
            airsim.resume(tmp_path, **wrong)
    assert rows_of(airsim.resume(tmp_path, commanders=at(2), **QUIET)) == rows


def test_orders_given_in_play_are_counted_by_flight_and_type(tmp_path):
    def busy(view):
        if view.turn == 1:
            return {"guard": [PATROL, PATROL | {"hex": "0503"}]}
        return {"scout": []} if view.turn == 2 else None

    calm = FRONT | {"flights": FRONT["flights"] | {"raider": flight("Ju-88", "west")}}
    found = airsim.batch(calm, runs=3, commanders={"soviet": busy}, tables="orders", out=tmp_path)
    assert found.metrics["flight.guard.sorties"]["mean"] == 2
    assert found.metrics["flight.guard.completed"]["high"] >= 2
    guard, scout = found.results[0]["orders"]
    assert (guard["order"], guard["type"], guard["given"]) == (None, "patrol", 1)
    assert guard["completed"]["mean"] == 1
    assert [one["result"] for one in scout["failures"]] == ["recalled"]
    assert "patrol, given in play" in str(found)
    table = found.to_pandas(table="orders")
    assert table.groupby("flight").given_in_play.sum().to_dict() == {"guard": 6, "scout": 0}


def test_an_order_that_only_some_runs_have_says_so():
    doubtful = {"flights.raider.present": 0.5}
    found = airsim.batch(FRONT, runs=10, seed=1, overrides=doubtful, commanders=SOVIET)
    came = [row["flights.raider.present"] for row in rows_of(found)]
    assert 0 < found.results[0]["orders"][0]["given"] == sum(came) / 10 < 1
    assert "not given" in str(found)


def test_a_batch_of_a_saved_game_with_new_orders_for_a_flight_in_the_air():
    state = airsim.run(FRONT, seed=1, stop_after=1).state
    again = [{"type": "recon", "hex": hex} for hex in ("0403", "0303")]
    orders = {"side": "soviet", "orders": {"scout": again}}
    batch = airsim.batch(state, orders=orders, runs=4, seed=2)
    for number, row in enumerate(rows_of(batch)):
        run = airsim.run(state, orders=orders, seed=2, run=number)
        assert {name: row[name] for name in batch.metrics} == run.metrics
    assert batch.metrics["flight.scout.completed"]["mean"] == 2
    old, new = [one for one in batch.results[0]["orders"] if one["flight"] == "scout"]
    assert (old["failures"][0]["result"], new["type"]) == ("recalled", "recon")
    assert "recon, given in play" in str(batch)


def test_a_campaign_has_the_same_runs_once_and_many_times():
    players = {"commanders": SOVIET, "policies": {"german": timid}}
    once = [airsim.campaign(DAYS, seed=2, run=run, **players) for run in range(2)]
    for jobs in 1, 2:
        many = airsim.campaign(DAYS, seed=2, runs=2, jobs=jobs, tables="orders", **players)
        for name, estimate in many.metrics.items():
            assert estimate["mean"] == pytest.approx(sum(one.metrics[name] for one in once) / 2)
    assert many.to_pandas(table="orders").given_in_play.any()
    assert (many.commanders, many.policies) == ({"soviet": "reacting"}, {"german": "timid"})


def test_a_policy_is_asked_in_the_later_phases_of_a_campaign():
    days = DAYS | {
        "phases": [
            one | {"set": {"flights.guard.order": PATROL | {"turns": 6}}} for one in DAYS["phases"]
        ]
    }
    for runs in None, 1:
        asked = []
        leaving = {"soviet": lambda one, asked=asked: asked.append(one.view.stage) or timid(one)}
        found = airsim.campaign(days, seed=2, runs=runs, policies=leaving)
        assert asked.count(1) > 1
        assert found.metrics != airsim.campaign(days, seed=2, runs=runs).metrics


def test_a_later_phase_shows_the_real_forces_and_what_was_sighted():
    views = []
    watching = {"soviet": lambda view: views.append(view) if view.turn == 1 else None}
    found = airsim.campaign("three-days", seed=1, commanders=watching).metrics
    airsim.campaign("three-days", seed=1, runs=1, jobs=1, commanders=watching)
    assert [one.to_dict() for one in views[:3]] == [one.to_dict() for one in views[3:]]
    first, second = views[:2]
    replaced = found["phase.2.side.soviet.replacements"]
    strength = sum(one.strength for one in second.flights.values())
    assert strength == found["phase.1.side.soviet.strength"] + replaced
    assert strength < sum(one.strength for one in first.flights.values())
    damage = found["phase.1.site.guns.damage"]
    assert second.sites["guns"].strength == first.sites["guns"].strength - damage
    assert damage
    assert ("depot" in first.sites, "depot" in second.sites) == (False, True)
    assert (bool(first.last_seen), bool(second.last_seen), second.sighted) == (False, True, {})


@pytest.mark.parametrize("stays", [True, False])
def test_a_commander_may_name_a_flight_that_it_remembers(stays):
    flights = {id: one for id, one in FRONT["flights"].items() if stays or id != "raider"}
    Path("later.yaml").write_text(json.dumps(FRONT | {"flights": flights}))
    days = DAYS | {"phases": [DAYS["phases"][0], {"scenario": "later.yaml"}]}

    def avenging(view):
        if view.turn == 1 and view.last_seen:
            return {"guard": {"type": "intercept", "flight": "raider"}}
        return None

    found = airsim.campaign(days, seed=1, commanders={"soviet": avenging}, out="days", **QUIET)
    assert [found.metrics[f"phase.{n}.flight.guard.sorties"] for n in (1, 2)] == [0, stays]
    assert airsim.replay("days/phase-2", side="soviet").exists()


def test_a_phase_stores_what_was_sent_and_a_fault_names_its_phase():
    airsim.campaign(DAYS, seed=2, commanders=SOVIET, out="days", **QUIET)
    phase = Path("days/phase-1")
    (sent, *_) = json.loads((phase / "phase.json").read_text("utf-8"))["sent"]
    assert (sent["side"], list(sent["orders"])) == ("soviet", ["scout", "guard"])
    page = (phase / "replay.html").read_bytes()
    assert airsim.replay(phase).read_bytes() == page

    def forgetful(view):
        assert view.turn > 1 or not view.last_seen

    with pytest.raises(airsim.InputError, match=r"(?s)run 0 of seed 2, turn 1.*phase 2"):
        airsim.campaign(DAYS, seed=2, runs=2, commanders={"soviet": forgetful})


def test_interactions_ground_a_flight_that_has_only_a_commanders_orders(tmp_path):
    options = {"runs": 4, "seed": 1, "commanders": SOVIET, "policies": {"german": timid}}
    metric = "side.soviet.margin"
    found = airsim.interactions(FRONT, metric=metric, out=tmp_path, **options, **QUIET)
    alone = airsim.compare(FRONT, variants={"home": {"flights.guard.grounded": True}}, **options)
    assert found.effects["guard"]["mean"] == -alone.differences["home"][metric]["mean"] != 0
    met = next(one for one in found.meetings if one["flight"] == "guard")
    assert (met["order"], met["type"], met["enemy_order"]) == (None, "patrol", 0)
    assert "patrol, given in play" in str(found)
    assert found.commanders == {"soviet": "reacting"}
    several = airsim.interactions([FRONT, "recon"], runs=2, commanders={"soviet": idle})
    assert {one["order"] for one in several.by_type} == {"recon", "strike"}
