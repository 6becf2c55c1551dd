"""Columns and objectives."""

from pathlib import Path

import pytest
from sandbox import Played, at, blue, errors_of, order, play, red, site, world, write

import airsim
from airsim.reading.yamlfile import dump_yaml


def tanks(*route, kind="target", **more):
    return {"tanks": site("blue", kind, 12, route=[at(column) for column in route], **more)}


def goal(kind, hex=None, side="red", points=6, **more):
    return {"goal": order(kind, hex, side=side, points=points, **more)}


def scores(played):
    assert played.metrics["objective.goal.points"] == sum(played.pick("scored", "points"))
    return played.pick("scored", "turn", "points")


def test_a_column_moves_at_the_end_of_each_turn_and_keeps_the_phase_going():
    played = play(
        {},
        sites=tanks(9, 11, speed=2, start=3),
        objectives=goal("arrive", side="blue", site="tanks"),
    )
    moves = [
        (turn, [hex[0] for hex in path]) for turn, path in played.pick("site_moved", "turn", "path")
    ]
    assert moves == [(3, [12, 11, 10]), (4, [10, 9, 10]), (5, [10, 11])]
    assert (scores(played), played.metrics["side.blue.win"]) == ([(5, 6)], 1)
    assert played.pick("phase_ended", "turn", "reason") == [(5, "nothing_left")]


def test_a_strike_flies_to_where_the_column_is_and_a_wreck_stays_there():
    objectives = goal("arrive", side="blue", site="tanks")
    flights = {"a": red("Bomber", order("strike", site="tanks"))}
    played = play(flights, {"a": {"bombs": [3]}}, sites=tanks(2), objectives=objectives)
    assert (played.turns("bombed"), played.track("a", 3)[-1]) == ([3], at(10))
    assert (played.turns("site_moved"), scores(played)) == ([1, 2], [])


def test_flak_fires_from_where_it_is():
    played = play(
        {"a": red("Truck", order("recon", 9, turns=4))},
        sites=tanks(9, kind="flak", range=1, accuracy=0),
    )
    assert played.turns("flak")[0] == 3


@pytest.mark.parametrize(
    ("objective", "flights", "expected"),
    [
        (goal("recon", 5, turns=3), [order("recon", 5, turns=2)] * 2, []),
        (
            goal("recon", 5, turns=3),
            [order("recon", 5, turns=2), order("recon", 5, start=4, turns=3)],
            [(4, 6)],
        ),
        (goal("recon", 5), [order("recon", 4), order("patrol", 5)], []),
        (goal("recon", 5, side="blue"), [order("recon", 5)], []),
        (
            goal("landing", 5, troops=6),
            [order("landing", 5), order("landing", 5, troops=9, start=2)],
            [(1, 2), (2, 4)],
        ),
        (goal("cover", 6, **{"from": 2, "until": 3}), [order("patrol", 5)] * 2, [(2, 6), (3, 6)]),
        (goal("cover", 8), [order("patrol", 5)], []),
    ],
)
def test_what_scores_an_objective(objective, flights, expected):
    scenario = world(
        {f"f{n}": red("Truck", one) for n, one in enumerate(flights)}, objectives=objective
    )
    assert scores(Played(airsim.run(scenario))) == expected
    assert ("objective_unserved" in [one["code"] for one in airsim.check(scenario).warnings]) == (
        not expected
    )


@pytest.mark.parametrize(("hits", "points"), [(2, 6), (3, 0)])
def test_survival_scores_once_when_the_phase_ends(hits, points):
    scenario = world(
        {"a": red("Bomber", order("strike", site="depot"))},
        sites={"depot": site("blue", "target", 5)},
        objectives=goal("survive", side="blue", site="depot"),
    )
    dice = {"rolls": {"a": {"bombs": [hits]}}}
    assert airsim.run(scenario, dice=dice, stop_after=1).metrics["side.blue.score"] == 0
    whole = airsim.run(scenario, dice=dice)
    assert (
        whole.metrics["side.blue.score"]
        == airsim.run(whole.state).metrics["side.blue.score"]
        == points
    )
    assert ("blue scores for goal (survival of depot) (points: 6)" in str(whole)) == bool(points)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"objectives": goal("recon")}, "needs a hex"),
        ({"objectives": goal("recon", 5, troops=2)}, "has no troops"),
        ({"objectives": goal("recon", 5, side="green")}, "no side 'green'"),
        ({"objectives": goal("arrive", site="east")}, "has no route"),
        ({"sites": {"t": site("blue", "target", 5, speed=2)}}, "give it a route"),
        ({"sites": tanks(9), "map": {"blocked": [at(12)]}}, "cannot leave"),
    ],
)
def test_faults(more, cause):
    assert cause in errors_of(airsim.load, world({}, **more))[0].message


def march(*changes, **options):
    scout = {"a": red("Truck", order("recon", 9, radius=9)), "b": blue("Truck")}
    day = world(
        scout,
        turns=3,
        sites=tanks(10, 5, hidden=True),
        objectives=goal("arrive", side="blue", site="tanks"),
    )
    write("day.yaml", dump_yaml(day))
    write(
        "days.yaml",
        dump_yaml({"phases": [{"scenario": "day.yaml", "set": one} for one in changes]}),
    )
    return airsim.campaign("days.yaml", seed=1, **options)


def ends(played):
    moves = [[e for e in phase["events"] if e["type"] == "site_moved"] for phase in played.phases]
    return [own[-1]["path"][-1][0] if own else None for own in moves]


def test_a_column_goes_on_from_where_it_stopped_and_is_hidden_again():
    played = march({}, {}, {}, {}, out="out", plots=None)
    assert ends(played) == [9, 6, 5, None]
    assert [played.metrics[f"phase.{n}.objective.goal.points"] for n in (1, 2, 3, 4)] == [
        0,
        0,
        6,
        0,
    ]
    assert [sum(e["type"] == "revealed" for e in one["events"]) for one in played.phases] == [1] * 4
    assert played.roster["sites"]["tanks"]["revealed"]
    page = Path("out/phase-2/replay.html").read_bytes()
    assert airsim.replay("out/phase-2").read_bytes() == page
    assert march({}, {}, {}, runs=2).metrics["side.blue.score"]["mean"] == 6


def test_a_roster_a_new_route_or_a_new_hex_redirects_a_column():
    march({}, {}, stop_after=1, save_roster="roster.yaml")
    assert ends(march({}, {}, roster="roster.yaml")) == [6]
    moved = {"next_phase": 2, "sites": {"tanks": {"hex": "0705", "waypoints_passed": 1}}}
    assert ends(march({}, {}, roster=moved)) == [5]
    assert ends(march({}, {"sites.tanks.route": [at(20)]})) == [9, 12]
    assert ends(march({}, {"sites.tanks.hex": at(20)})) == [9, 17]
