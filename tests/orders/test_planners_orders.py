"""Reliefs, arrival times, chains, detours, ground strikes and uncertain plans."""

from collections import Counter

import pytest
from sandbox import aloft, at, blue, errors_of, order, play, red, site, world

import airsim

COVER = "zone.red.1305.covered"


def watch(**fields):
    return order("patrol", 13, radius=0, **fields)


@pytest.mark.parametrize(
    ("first", "last"),
    [({}, 8), ({"turns": 2}, 4), ({"until": 6}, 6), ({"turns": 1, "start": 2}, 4)],
)
def test_a_relief_arrives_in_the_turn_after_the_patrol_leaves(first, last):
    played = play({"a": red("Fighter", watch(**first)), "b": red("Fighter", watch(relieves="a"))})
    assert played.turns("on_task", "a")[-1] == last
    assert played.turns("on_task", "b")[0] == last + 1


def test_a_distant_relief_takes_off_before_the_patrol_does():
    near = {"near": {"side": "red", "hex": at(12)}}
    flights = {
        "a": red("Fighter", watch(turns=1, start=3), airfield="near"),
        "b": red("Fighter", watch(relieves="a")),
    }
    assert play(flights, airfields=near).pick("take_off", "flight", "turn") == [("b", 2), ("a", 3)]


def test_a_relief_takes_off_at_once_if_the_patrol_is_lost_and_never_if_it_is_grounded():
    flights = {"a": red("Fighter", watch(), strength=1), "b": red("Fighter", watch(relieves="a"))}
    lost = play(flights, {"guns": {"flak": [4]}}, sites={"guns": site("blue", "flak", 5)})
    assert lost.turns("take_off", "b") == [2]
    assert not play(flights, set={"flights.a.grounded": True}).find("take_off")


def test_two_flights_relieve_each_other_without_a_gap():
    flights = {
        "a": red("Fighter", watch(), watch(relieves="b", repeat=True, until=30)),
        "b": red("Fighter", watch(relieves="a", repeat=True, until=30)),
    }
    assert play(flights, turns=30).metrics[COVER] == 28


def test_cover_counts_a_turn_once_however_many_patrol():
    assert play({id: red("Fighter", watch(turns=2)) for id in "ab"}).metrics[COVER] == 2


@pytest.mark.parametrize(
    ("until", "ending"), [(4, (4, "completed", None)), (2, (2, "failed", "too_late"))]
)
def test_until(until, ending):
    assert play({"r": red("Fighter", watch(until=until))}).endings("r") == [ending]


def test_an_order_whose_until_has_passed_is_dropped_even_in_an_empty_sky():
    flights = {
        "r": red("Fighter", watch(until=3, after="idle"), order("recon", 2)),
        "idle": red("Truck"),
    }
    assert play(flights).turns("take_off") == [4]


@pytest.mark.parametrize(
    ("goal", "launched"), [(2, {"completed", "ended"}), (30, {"failed", "ended"})]
)
def test_after_can_wait_for_any_ending(goal, launched):
    flights = {
        when: red("Fighter", order("recon", 2, after={"flight": "lead", "when": when}))
        for when in ("completed", "ended", "failed")
    }
    played = play(
        flights | {"lead": red("Truck", order("recon", goal))}, set={"aircraft.Truck.endurance": 2}
    )
    assert set(played.pick("take_off", "flight")) == {"lead", *launched}


def test_arrive_works_back_from_the_goal_by_way_of_the_waypoints():
    played = play({"r": red("Truck", order("landing", 5, via=[at(9)], arrive=7))})
    assert (played.turns("take_off"), played.turns("delivered")) == ([5], [7])


@pytest.mark.parametrize(
    ("guns", "fired_on"),
    [({}, False), ({"hidden": True}, True), ({"hidden": True, "revealed": True}, False)],
)
def test_avoid_goes_round_known_flak_both_ways(guns, fired_on):
    played = play(
        {"r": red("Tank", order("recon", 12, avoid=["flak"]))},
        sites={"guns": site("blue", "flak", 6, **guns)},
    )
    assert bool(played.find("flak")) == fired_on
    assert played.metrics["flight.r.completed"] == 1


def test_an_escort_of_several_moves_on_to_the_one_still_at_work():
    flights = {
        "a": red("Truck", order("landing", 3)),
        "b": red("Truck", order("landing", 13)),
        "r": red("Fighter", order("escort", flight=["a", "b"])),
    }
    played = play(flights)
    assert played.endings("r") == [(1, "completed", None)]
    assert max(played.track("r")) > at(9)
    assert played.turns("homebound", "r") == played.turns("landed", "b")


def test_then_chains_orders_in_one_sortie_and_skips_one_that_cannot_be_flown():
    chain = order("recon", 5, then=order("strike", site="shed", then=order("landing", 9)))
    played = play(
        {"r": red("Bomber", chain)}, sites={"shed": site("blue", "target", 20, hidden=True)}
    )
    assert played.endings("r") == [
        (1, "completed", None),
        (1, "failed", "site_hidden"),
        (2, "completed", None),
    ]
    assert played.metrics["flight.r.sorties"] == 1


def test_a_repeated_chain_starts_again_from_its_first_order():
    played = play(
        {"r": red("Truck", order("recon", 2, repeat=True, then=order("landing", 3)))}, turns=6
    )
    assert played.pick("order_begun", "order_type") == ["recon", "landing"] * 2


def test_count_makes_copies_that_can_be_changed_together_or_singly():
    flights = {
        "sb": red("Bomber", order("recon", 5), count=3),
        "r": red("Fighter", order("escort", flight="sb")),
    }
    played = play(flights, set={"flights.sb.order.start": 2, "flights.sb-3.grounded": True})
    assert played.pick("take_off", "flight", "turn") == [("sb-1", 2), ("sb-2", 2), ("r", 2)]
    stored = airsim.load(world(flights)).to_dict()
    assert airsim.run(stored, seed=1).events == airsim.run(world(flights), seed=1).events


@pytest.mark.parametrize(("hits", "lost"), [(1, (0, 1)), (3, (1, 1)), (4, (1, 2))])
def test_hits_on_parked_aircraft_go_round_the_flights_against_their_protection(hits, lost):
    flights = {
        "r": red("Bomber", order("strike", site="east", aim="aircraft"), state=aloft(20)),
        "a": blue("I-16"),
        "b": blue("Truck"),
        "away": blue("Truck", order("recon", 30)),
        "absent": blue("Truck", present=0),
    }
    metrics = play(flights, {"r": {"bombs": [hits]}}).metrics
    assert (metrics["flight.a.lost"], metrics["flight.b.lost"]) == lost
    assert metrics["side.blue.lost_on_ground"] == metrics["side.red.score"] == sum(lost)
    assert metrics["site.east.damage"] == 0


def test_draws_fall_as_often_as_they_should_and_are_recorded_in_the_rows():
    flights = {
        "r": red(
            "Truck", order("landing", {"random": [at(3), at(9), at(9)]}, start="1..4"), present=0.25
        )
    }
    rows = airsim.batch(world(flights), runs=2000, seed=1, jobs=1).to_pandas()
    assert Counter(rows["flights.r.orders.0.start"]) == pytest.approx(
        dict.fromkeys((1, 2, 3, 4), 500), abs=70
    )
    assert (rows["flights.r.orders.0.hex"] == "[3, 5]").mean() == pytest.approx(1 / 3, abs=0.04)
    assert rows["flights.r.present"].mean() == pytest.approx(0.25, abs=0.04)
    assert list(rows["flight.r.sorties"]) == list(rows["flights.r.present"])
    run = rows[rows["flights.r.present"]].iloc[0]
    events = airsim.run(world(flights), seed=1, run=run["run"]).events
    assert (
        next(e["turn"] for e in events if e["type"] == "take_off")
        == run["flights.r.orders.0.start"]
    )


def test_a_whole_order_can_be_drawn_and_every_option_is_validated():
    either = {"random": [order("recon", 5), order("landing", 9)]}
    flown = {
        play({"r": red("Truck", either)}, seed=seed).pick("order_begun", "order_type")[0]
        for seed in range(12)
    }
    assert flown == {"recon", "landing"}
    (error,) = errors_of(play, {"r": red("Truck", order("recon", {"random": [at(3), at(31)]}))})
    assert error.path == "flights.r.orders.0.hex.random.1"


def test_printed_numbers_in_blocks_name_hexes_in_files_and_logs():
    numbering = [
        {"from": "A1", "to": "J9", "first": 101},
        {"from": "T9", "to": "K1", "first": 301, "by": "columns"},
    ]
    played = play(
        {"r": red("Truck", order("landing", "144"), order("landing", "311"))},
        map={"numbering": numbering},
        turns=20,
    )
    assert played.pick("delivered", "hex") == [[4, 5], [19, 8]]
    assert "r flies 141 142 143 144" in str(played.result)
