"""`limits`: how far the orders that a side gives may go."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox import aloft, at, blue, errors_of, order, play, red, site, world

import airsim
from airsim.present.plots import style
from airsim.reading.settings import parse_value


def theatre(limits="standard", flights=None, **more):
    """Red has an airfield in column 1 and a post in column 10, and has seen blue's `ju` before."""
    own = {"fighter": red("Fighter"), "truck": red("Truck"), "bomber": red("Bomber")}
    return world(
        own | {"ju": blue("Bomber")} | (flights or {}),
        sites={"post": site("red", "target", 10), "depot": site("blue", "target", 15)},
        **{"sightings": {"ju": {"side": "blue", "hex": at(12)}}} | more,
        **({} if limits is None else {"limits": limits}),
    )


def give(flight, orders, scenario=None):
    return airsim.load(scenario or theatre(), orders={"side": "red", "orders": {flight: orders}})


def refusal(flight, orders, scenario=None):
    """The limits that are broken, and the order that is offered."""
    errors = errors_of(give, flight, orders, scenario)
    pairs = [one.message.split("; the nearest order that is allowed is ") for one in errors]
    [nearest] = {pair[1] for pair in pairs}
    return " ".join(pair[0] for pair in pairs), parse_value(nearest, "")


STRIKE = order("strike", site="depot")


@pytest.mark.parametrize(("kind", "most"), [("recon", 2), ("patrol", 3), ("intercept", 6)])
def test_each_radius_has_its_most(kind, most):
    give("fighter", order(kind, 9, radius=most))
    limit, nearest = refusal("fighter", order(kind, 9, radius=most + 1, start=2))
    assert f"limits.radius allows at most {most}" in limit
    assert (nearest["type"], nearest["radius"], nearest["start"]) == (kind, str(most), "2")


def test_an_intercept_waits_within_three_of_its_sides_sites():
    give("fighter", order("intercept", 13))
    limit, nearest = refusal("fighter", order("intercept", 17))
    assert ("limits.watch" in limit, nearest["hex"]) == (True, "1305")


def test_a_second_load_is_offered_as_a_second_sortie():
    give("bomber", [STRIKE, STRIKE])
    give("bomber", order("recon", 9, then=STRIKE))
    limit, nearest = refusal("bomber", STRIKE | {"then": STRIKE})
    assert ("limits.loads" in limit, nearest) == (True, [STRIKE, STRIKE])


@pytest.mark.parametrize(
    ("flight", "given_order", "nearest"),
    [
        ("fighter", order("landing", 9), {"type": "recon", "hex": "0905"}),
        ("truck", order("patrol", 9), {"type": "recon", "hex": "0905"}),
        ("bomber", order("intercept", 9), {"type": "recon", "hex": "0905"}),
        ("truck", order("escort", flight="bomber"), []),
    ],
)
def test_an_order_must_suit_its_aircraft(flight, given_order, nearest):
    limit, offered = refusal(flight, given_order)
    assert ("limits.orders" in limit, offered) == (True, nearest)


def test_a_list_for_an_aircraft_comes_before_that_for_its_role():
    by_role = theatre({"orders": {"Bomber": ["strike"], "transport": ["recon"]}})
    assert "only: recon" in refusal("truck", order("landing", 9), by_role)[0]
    both = theatre({"orders": {"fighter": ["patrol"], "Tank": ["landing"]}}, {"tank": red("Tank")})
    give("tank", order("landing", 9), both)
    assert refusal("tank", order("patrol", 9), both)[1] == {"type": "landing", "hex": "0905"}
    assert "only: patrol" in refusal("fighter", order("landing", 9), both)[0]


def test_no_flight_waits_for_an_enemy_that_is_not_in_sight():
    _, nearest = refusal("fighter", order("intercept", flight="ju"))
    assert nearest == {"type": "intercept", "flight": "ju", "hex": "1005", "radius": "6"}
    assert "after" not in refusal("fighter", order("recon", 9, after="ju"))[1]
    give("fighter", order("recon", 9, after="truck"))


@pytest.mark.parametrize(("column", "in_sight"), [(16, True), (20, False)])
def test_a_saved_game_knows_whether_an_enemy_is_still_in_sight(column, in_sight):
    # It starts over the post, and after one turn has flown 4 hexes away or only just left.
    ju = blue(
        "Bomber", order("recon", column - 4 if in_sight else column, turns=5), state=aloft(10)
    )
    airsim.run(theatre(flights={"ju": ju}, sightings={}), seed=1, stop_after=1, save_state="s.yaml")
    if in_sight:
        give("fighter", order("intercept", flight="ju"), "s.yaml")
    else:
        assert "not in sight" in refusal("fighter", order("intercept", flight="ju"), "s.yaml")[0]


def test_an_intercept_with_both_waits_until_that_flight_is_within_its_radius():
    flights = {
        "cap": red("Fighter", order("intercept", 9, flight="late", radius=1)),
        "early": blue("Truck", order("recon", 9, turns=4)),  # over column 9 from turn 3
        "late": blue("Truck", order("recon", 9, turns=4, start=3)),  # and this from turn 5
    }
    assert play(flights).pick("order_begun", "turn", "quarry", flight="cap") == [(6, "late")]


def test_the_scenarios_own_order_is_free_but_only_once_and_only_unchanged():
    wide = order("recon", 9, radius=9)
    scenario = theatre(flights={"fighter": red("Fighter", wide)})
    give("fighter", wide | {"doctrine": {"stance": "flee"}}, scenario)
    for flight, orders in (
        ("fighter", [wide, wide]),
        ("fighter", wide | {"hex": at(8)}),
        ("truck", wide),
    ):
        assert "limits.radius" in refusal(flight, orders, scenario)[0]


def test_a_random_value_cannot_hide_a_breach():
    assert "limits.radius" in errors_of(give, "truck", order("recon", 9, radius="1..3"))[0].message


@pytest.mark.parametrize(
    "limits", [None, "none", {"radius": {"recon": "none"}}, {"radius": {"recon": 30}}]
)
def test_limits_can_be_lifted(limits):
    assert give("truck", order("recon", 9, radius=30), theatre(limits)).flights["truck"].missions


def test_a_key_that_is_left_out_keeps_its_standard_value():
    scenario = theatre({"radius": {"recon": 30}, "loads": 2})
    give("bomber", STRIKE | {"then": STRIKE}, scenario)
    assert "at most 3" in refusal("fighter", order("patrol", 9, radius=4), scenario)[0]


@pytest.mark.parametrize(
    ("limits", "path"),
    [
        ("strict", "limits"),
        ({"radius": {"strike": 1}}, "limits.radius.strike"),
        ({"orders": {"Figter": ["recon"]}}, "limits.orders.Figter"),
        ({"orders": {"bomber": ["fly"]}}, "limits.orders.bomber.0"),
        ({"loads": 0}, "limits.loads"),
    ],
)
def test_a_wrong_limit_is_located(limits, path):
    [error] = errors_of(airsim.load, theatre(limits))
    assert error.path.startswith(path)


hexes = st.integers(1, 30).map(at)
legs = st.one_of(
    st.just(STRIKE),
    st.builds(order, st.just("landing"), hexes),
    st.builds(order, st.sampled_from(["recon", "intercept"]), hexes, radius=st.integers(0, 9)),
    st.builds(order, st.just("patrol"), hexes, radius=st.integers(0, 9), turns=st.just(1)),
    st.just(order("intercept", flight="ju")),
    st.just(order("escort", flight="truck")),
)


@settings(max_examples=60)
@given(
    st.sampled_from(["fighter", "bomber"]),
    st.lists(legs, min_size=1, max_size=3),
    st.integers(0, 3),
)
def test_the_order_that_is_offered_is_allowed(flight, chain, most):
    scenario = theatre({"watch": most, "radius": {"recon": most, "intercept": most}})
    sortie = None
    for leg in reversed(chain):
        sortie = leg | {"then": sortie}
    try:
        give(flight, sortie, scenario)
    except airsim.InputError:
        assert give(flight, refusal(flight, sortie, scenario)[1], scenario)


# Games


@pytest.fixture
def _no_pictures(monkeypatch):
    monkeypatch.setattr(style, "render", lambda *_: b"")


def begin(scenario, out="game", **options):
    Path("day.json").write_text(json.dumps(scenario))
    return airsim.umpire({"phases": ["day.json"] * 2}, out=out, seed=1, plots=None, **options)


GREEDY = {"side": "red", "orders": {"truck": order("recon", 9, radius=30)}}


@pytest.mark.usefixtures("_no_pictures")
def test_a_new_umpired_game_has_the_standard_limits_and_tells_both_sides():
    assert "limits.radius" in errors_of(begin, theatre(None), orders=GREEDY)[0].message
    game = begin(theatre(None))
    assert "limits.radius" in errors_of(airsim.umpire, "game", GREEDY)[0].message
    handouts = Path(game.handouts["red"])
    assert (
        "limits.radius"
        in errors_of(airsim.check, handouts / "known.yaml", orders=GREEDY)[0].message
    )
    for name in "briefing.html", "orders.yaml":
        assert "The largest radius: recon 2, patrol 3" in (handouts / name).read_text("utf-8")
    template = (handouts / "orders.yaml").read_text("utf-8")
    assert re.search(r"truck: .*; recon, landing, rebase\n", template)
    assert begin(theatre("none"), "free", orders=GREEDY).waiting == ["blue"]


def test_the_shipped_sample_orders_obey():
    played = airsim.campaign("kuban", overrides={"limits": "standard"}, seed=1)
    assert played.metrics == airsim.campaign("kuban", seed=1).metrics


@pytest.mark.parametrize("seed", [1, 2])
def test_a_search_offers_only_what_is_allowed(seed):
    raid = {"ju": blue("Bomber", order("strike", site="post", points=9))}
    limits = {"radius": {"patrol": 0, "intercept": 1}, "orders": {"bomber": ["recon"]}}
    scenario = theatre(limits, raid)
    scenario["sites"]["depot"]["points"] = 9
    found = airsim.plan(scenario, side="red", budget=600, seed=seed, jobs=1).best["orders"]
    assert not found["bomber"]
    assert airsim.load(scenario, orders={"side": "red", "orders": found})
    free = airsim.plan(scenario | {"limits": "none"}, side="red", budget=3000, seed=seed, jobs=1)
    assert free.best["orders"]["bomber"]
