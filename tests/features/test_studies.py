"""Interactions, plans and campaigns, on cases whose answers are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from sandbox import at, blue, errors_of, order, red, site, world, write

import airsim
from airsim.features.planner.zero_sum import equilibrium

ZERO = {"mean": 0, "low": 0, "high": 0}


def figures(estimate):
    return {key: estimate[key] for key in ZERO}


def test_two_flights_that_can_never_meet_have_no_interaction():
    flights = {id: red("Bomber", order("strike", site=f"{id}-hut")) for id in "ab"}
    sites = {
        "a-hut": site("blue", "target", 4, points=4),
        "b-hut": site("blue", "target", 9, points=8),
    }
    found = airsim.interactions(world(flights, sites=sites), runs=400, seed=1)
    assert found.metric == "side.red.margin"
    assert figures(found.pairs[0]) == ZERO
    assert found.effects["b"]["low"] < 8 * 5 / 16 < found.effects["b"]["high"]
    assert "No interaction can be told from luck." in found.findings


def test_an_escort_is_worth_nothing_without_its_charge():
    found = airsim.interactions(
        "escort", metric="side.soviet.margin", flights=["la5", "sb2"], runs=300, seed=1
    )
    worth = found.effects["la5"]["mean"]
    assert list(found.effects) == ["la5", "sb2"]
    assert (found.pairs[0]["mean"], found.pairs[0]["sure"]) == (pytest.approx(worth), True)
    assert f"la5 matters only with sb2 flying, and is then worth {worth:+.2f}." in found.findings
    (met,) = [one for one in found.meetings if (one["flight"], one["enemy"]) == ("la5", "bf109")]
    assert met["fights"] >= 1
    assert sum(
        met[fate] for fate in ("destroyed", "withdrew", "slipped", "held", "unresolved")
    ) == pytest.approx(1)


def test_the_search_finds_the_plan_that_exhaustive_evaluation_finds():
    vary = {
        "flights.i16.order.hex": ["H4", "H1", "N8", "B2"],
        "flights.i16.order.radius": [0, 2],
        "flights.i16.aircraft": ["I-16", "Il-2"],
        "flights.i16.order.start": [1, 5],
    }
    cells = airsim.sweep("patrol", vary=vary, runs=300, seed=5, jobs=1).cells
    margins = {
        json.dumps(cell["values"]): cell["metrics"]["side.soviet.margin"]["mean"] for cell in cells
    }
    study = {"scenario": "patrol", "choices": {"soviet": {"vary": vary}}}
    found = airsim.plan(study, budget=3000, seed=1, out="p", plots=None)
    assert margins[json.dumps(found.best["values"])] == max(margins.values())
    assert found.runs <= 3000
    assert found.candidates[-1]["runs"] * 8 < found.candidates[0]["runs"]
    fresh = airsim.batch(
        "p/best-plan.yaml", runs=found.candidates[0]["runs"] + found.best["runs"], seed=1
    ).to_pandas()
    assert fresh["side.soviet.margin"][-found.best["runs"] :].mean() == pytest.approx(
        found.best["mean"]
    )


def test_a_side_minimises_its_own_losses_and_an_area_leaves_out_blocked_hexes():
    scenario = world(
        {"r": red("Truck", order("recon", 8, turns=3))},
        sites={"guns": site("blue", "flak", 9, range=1)},
        map={"blocked": [at(8, 4)]},
    )
    write("s.json", json.dumps(scenario))
    vary = {"flights.r.order.hex": {"around": at(8), "radius": 1}}
    found = airsim.plan(
        {"scenario": "s.json", "metric": "side.red.lost", "choices": {"red": {"vary": vary}}},
        budget=600,
        seed=1,
    )
    assert (found.goal, len(found.candidates), found.best["mean"]) == ("minimize", 6, 0)
    assert found.best["gain"]["high"] < 0


def test_guessing_the_drop_zone_is_a_coin_toss():
    found = airsim.plan("drop-zone", budget=1800, seed=1)
    assert found.sides["german"]["mix"] == pytest.approx({"north": 0.5, "south": 0.5}, abs=0.03)
    assert found.sides["soviet"]["mix"] == pytest.approx(
        {"north": 0.5, "south": 0.5, "between": 0}, abs=0.03
    )
    assert [one["plan"] for one in found.sides["soviet"]["dominated"]] == ["between"]
    assert found.value["mean"] == pytest.approx((found.payoffs[0][0]["mean"] + 6) / 2, abs=0.05)


def test_equilibria_worked_out_by_hand():
    assert equilibrium(np.array([[3.0, -1], [-2, 1]])) == pytest.approx([3 / 7, 4 / 7])
    assert equilibrium(np.array([[0.0, 5], [1, 2]])) == pytest.approx([0, 1])


@pytest.mark.parametrize(
    ("choice", "says"),
    [
        ("flights.bf109.order.start: [1, 2]", "belongs to 'german'"),
        ("flights.i16.order.radios: [1, 2]", "did you mean 'radius'"),
        ("flights.i16.order.hex: [H6, Z99]", "off the map"),
        ("flights.i16.order.start: 5..1", "goes upward"),
    ],
)
def test_a_bad_choice_is_reported_at_its_line(choice, says):
    write("s.study.yaml", f"scenario: hex-331\nchoices:\n  soviet:\n    vary:\n      {choice}\n")
    (error,) = errors_of(airsim.plan, "s.study.yaml")
    assert (error.file, error.line, says in error.message) == ("s.study.yaml", 5, True)


def test_a_campaign_of_one_phase_equals_that_scenario():
    campaign = {"phases": ["raid"]}
    assert (
        airsim.campaign(campaign, seed=3).phases[0]["events"] == airsim.run("raid", seed=3).events
    )
    many, batch = (
        airsim.campaign(campaign, runs=40, seed=3).metrics,
        airsim.batch("raid", runs=40, seed=3).metrics,
    )
    assert {name: many[f"phase.1.{name}"] for name in batch} == batch
    assert many["side.soviet.win"] == batch["side.soviet.win"]


@pytest.mark.parametrize("seed", range(8))
def test_aircraft_are_conserved_across_phases(seed):
    played = airsim.campaign("three-days", seed=seed)
    for side, strength in (("german", 6), ("soviet", 8)):
        for phase in (1, 2, 3):
            arrived, lost, left = (
                played.metrics[f"phase.{phase}.side.{side}.{m}"]
                for m in ("replacements", "lost", "strength")
            )
            assert (strength := strength + arrived - lost) == left
    assert (
        sum(flight["strength"] for flight in played.roster["flights"].values())
        == played.metrics["side.german.strength"] + strength
    )


def test_what_carries_over_and_what_arrives():
    flights = {
        "mover": red("Truck", order("rebase", airfield="new")),
        "scout": red("Tank", order("recon", 9)),
        "bomber": red("Bomber", order("strike", site="hut")),
        "dead": blue("Truck", order("recon", 20)),
    }
    sites = {"hut": site("blue", "target", 9, hidden=True, strength=50)}
    write(
        "s.json",
        json.dumps(world(flights, sites=sites, airfields={"new": {"side": "red", "hex": at(3)}})),
    )
    phases = [
        "s.json",
        "s.json",
        {"scenario": "s.json", "replacements": {"dead": 5}, "repairs": {"hut": 99}},
    ]
    played = airsim.campaign(
        {"phases": phases}, seed=1, roster={"flights": {"dead": {"strength": 0}}}
    )
    take_offs = [
        {e["flight"]: e for e in phase["events"] if e["type"] == "take_off"}
        for phase in played.phases
    ]
    assert [own["mover"]["airfield"] for own in take_offs] == ["west", "new", "new"]
    assert [own["bomber"]["turn"] for own in take_offs] == [3, 1, 1]
    assert [own.get("dead", {}).get("strength") for own in take_offs] == [None, None, 2]
    hits = [
        next(e["hits"] for e in phase["events"] if e["type"] == "bombed") for phase in played.phases
    ]
    assert [phase["metrics"]["site.hut.damage"] for phase in played.phases] == [
        hits[0],
        hits[0] + hits[1],
        hits[2],
    ]


def test_a_campaign_goes_on_from_its_saved_roster_as_if_it_had_not_stopped():
    airsim.campaign("three-days", seed=2, stop_after=1, save_roster="after.yaml")
    assert "\nnext_phase: 2\n" in Path("after.yaml").read_text("utf-8")
    rest, whole = (
        airsim.campaign("three-days", seed=2, roster="after.yaml"),
        airsim.campaign("three-days", seed=2),
    )
    assert (rest.phases, rest.roster) == (whole.phases[1:], whole.roster)


def test_a_roster_that_does_not_fit_is_refused():
    write(
        "r.yaml",
        "flights:\n  sb2: {strength: 3}\n  il2: {airfield: west}\nsites:\n  depot: {damage: 6}\n",
    )
    assert [error.line for error in errors_of(airsim.campaign, "three-days", roster="r.yaml")] == [
        2,
        3,
        5,
    ]


def test_the_roster_names_the_command_that_goes_on_with_the_same_game():
    airsim.campaign(
        "three-days", seed=2, run=3, overrides={"turns": 4}, stop_after=1, save_roster="r.yaml"
    )
    command = "airsim campaign three-days --roster r.yaml --set turns=4\n"
    text = Path("r.yaml").read_text("utf-8")
    assert (command in text, "\nseed: 2\nrun: 3\n" in text) == (True, True)


def test_the_replay_of_a_phase_is_rebuilt_with_the_losses_that_it_began_with():
    played = airsim.campaign("three-days", seed=1, out="c", plots=None)
    page = Path("c/phase-2/replay.html")
    first = page.read_bytes()
    page.unlink()
    assert airsim.replay("c/phase-2").read_bytes() == first
    # Both bombers fall on the first day, and one replacement arrives.
    assert played.phases[0]["metrics"]["flight.sb2.lost"] == 2
    assert b'"aircraft":"SB-2","strength":1,' in first


def test_the_name_of_a_group_stands_for_its_copies():
    scenario = world({"r": red("Truck", order("recon", 3), count=2), "b": blue("Truck")})
    assert list(airsim.interactions(scenario, flights=["r"], runs=2).effects) == ["r-1", "r-2"]


def test_a_roster_hides_a_site_again_unless_the_next_phase_reveals_it():
    known = {"turns": 1, "sites.depot.revealed": True}
    phases = [{"scenario": "raid", "set": changes} for changes in (known, {"turns": 1})]
    hidden = {"sites": {"depot": {"revealed": False}}}

    def depot(roster):
        return airsim.campaign({"phases": phases}, roster=roster, seed=1).roster["sites"]["depot"]

    assert depot({"next_phase": 2}) == {"damage": 0, "revealed": True}
    assert depot({"next_phase": 2} | hidden) == {"damage": 0}
    assert "phase 1 reveals it" in errors_of(depot, hidden)[0].message
