"""Parts 1 and 5 of a turn, and the end of the phase: a test for each sentence."""

import pytest
from sandbox import aloft, at, blue, order, play, red, site

HOP = order("recon", 2)  # out and done in one turn, home in the next
FLATTEN_WEST = blue("Bomber", order("strike", site="west"), state=aloft(2))
ALL_HIT = {"bomber": {"bombs": [4]}}
FRAIL = {"airfields.west.strength": 1}


def test_each_order_is_one_sortie_in_the_order_listed_from_the_airfields_hex():
    played = play({"r": red("Truck", HOP, order("landing", 3))})
    assert played.pick("order_begun", "order_type") == ["recon", "landing"]
    assert played.pick("take_off", "hex") == [at(1), at(1)]


def test_it_waits_for_its_start():
    assert play({"r": red("Truck", HOP | {"start": 4})}).turns("take_off") == [4]


@pytest.mark.parametrize("turnaround", [0, 1, 3])
def test_it_waits_for_its_turnaround(turnaround):
    played = play({"r": red("Truck", HOP, HOP)}, set={"airfields.west.turnaround": turnaround})
    assert played.turns("take_off") == [1, 2 + 1 + turnaround]


def test_nothing_takes_off_from_a_destroyed_airfield():
    played = play(
        {"r": red("Truck", HOP | {"start": 2}), "bomber": FLATTEN_WEST}, ALL_HIT, set=FRAIL
    )
    assert played.pick("order_ended", "result", "reason", flight="r") == [
        ("not_flown", "airfield_destroyed")
    ]


def test_its_strength_must_be_above_withdraw_at():
    played = play({"r": red("Truck", HOP, strength=1, doctrine={"withdraw_at": 1})})
    assert played.endings("r") == [(1, "not_flown", "withdraw_at")]


def test_after_waits_for_a_completed_order():
    played = play({"a": red("Truck", order("recon", 9)), "b": red("Truck", HOP | {"after": "a"})})
    assert played.turns("take_off", "b") == [3]


def test_capacity_goes_by_group_then_id_order():
    flights = {
        "a": red("Fighter", order("escort", flight="d")),
        "b": red("Fighter", order("intercept", flight="x")),
        "d": red("Truck", order("recon", 2, turns=6)),
        "c": red("Truck", HOP),
        "x": blue("Truck", order("recon", 30, turns=6)),
    }
    played = play(flights, set={"airfields.west.capacity": 1})
    assert played.pick("take_off", "flight", "turn", airfield="west") == [
        ("c", 1),
        ("d", 2),
        ("b", 3),
        ("a", 4),
    ]


def test_a_group_sees_earlier_groups_but_not_its_own():
    played = play({
        "a": blue("Truck", order("recon", 30, turns=6)),
        "b": red("Fighter", order("intercept", flight="a")),
        "c": blue("Fighter", order("intercept", flight="b")),
        "d": red("Fighter", order("escort", flight="b")),
        "e": red("Fighter", order("escort", flight="d")),
    })  # fmt: skip
    assert dict(played.pick("take_off", "flight", "turn")) == {
        "a": 1,
        "b": 1,
        "c": 2,
        "d": 1,
        "e": 2,
    }


def test_taking_off_resets_ammunition_and_fortitude():
    worn = red(
        "Fighter", HOP, order("recon", 9, turns=3), state=aloft(2, broken=True, ammunition_used=4)
    )
    state = play({"r": worn}, turns=4, rules={"combat": "d10"}).result.state["flights"]["r"]
    assert state["record"]["sorties"] == 2
    assert not {"broken", "ammunition_used"} & state["state"].keys()


def test_an_order_whose_object_is_destroyed_is_dropped_even_with_repeat():
    flights = {"r": red("Bomber", order("strike", site="hut", repeat=True), HOP)}
    played = play(flights, {"r": {"bombs": [4]}}, sites={"hut": site("blue", "target", 2)})
    assert played.pick("order_ended", "result", "reason") == [
        ("completed", None),
        ("not_flown", "site_destroyed"),
        ("completed", None),
    ]


@pytest.mark.parametrize(
    ("void", "reason"),
    [
        (order("intercept", flight="x"), "quarry_destroyed"),
        (order("escort", flight="y"), "charge_destroyed"),
        (order("rebase", airfield="ruin"), "site_destroyed"),
    ],
)
def test_a_dropped_order_makes_way_for_the_next_at_once(void, reason):
    gone = {"strength": 0, "record": {"lost": 2}}
    flights = {
        "r": red("Fighter", void | {"start": 9}, HOP),
        "x": blue("Truck", **gone),
        "y": red("Truck", **gone),
    }
    played = play(flights, airfields={"ruin": {"side": "red", "hex": at(3), "damage": 6}})
    assert played.endings("r") == [(1, "not_flown", reason), (1, "completed", None)]


def test_a_flight_with_no_orders_or_grounded_stays_on_the_ground():
    played = play({"a": red("Truck"), "b": red("Truck", HOP, grounded=True)})
    assert not played.find("take_off")
    assert played.endings("b") == [(1, "not_flown", "grounded")]


def test_endurance_counts_the_take_off_turn_and_reaches_one_way():
    played = play({"r": red("Truck", order("landing", 13))}, set={"aircraft.Truck.endurance": 3})
    assert played.endings("r") == [(3, "completed", None)]
    assert played.landings("r") == [(3, "endurance")]
    assert played.track("r")[-1] == at(13)


def test_endurance_ends_a_sortie_in_the_middle_of_a_fight():
    flights = {
        "r": red("Tank", order("patrol", 10, turns=9), state=aloft(10, turns_flown=6)),
        "b": blue("Tank", order("patrol", 10), state=aloft(11)),
    }
    played = play(flights)
    assert played.pick("fight_left", "turn", "flight", "fate") == [
        (2, "r", "recalled"),
        (2, "b", "held"),
    ]
    assert played.endings("r") == [(2, "failed", "endurance")]


def test_a_broken_flight_left_alone_by_endurance_goes_home_too():
    flights = {
        "r": red("Tank", order("patrol", 10), state=aloft(10, turns_flown=7, fight=1, target="b")),
        "b": blue("Tank", order("patrol", 10), state=aloft(11, fight=1, broken=True)),
    }
    played = play(flights, {"r": {"speed": [1]}, "b": {"speed": [1]}}, rules={"stages_per_turn": 1})
    assert played.landings("b") == [(1, "failed_fortitude")]


def test_a_flight_whose_order_is_over_flies_home_from_the_next_turn():
    played = play({"r": red("Truck", order("landing", 7))})
    assert [played.track("r", turn) for turn in (2, 4)] == [[at(6), at(7)], [at(2), at(1)]]
    assert played.landings("r") == [(4, "returned")]


def test_it_lands_in_the_same_turn_if_it_is_over_its_airfield():
    assert play({"r": red("Truck", order("recon", 1))}).landings("r") == [(1, "returned")]


def test_on_its_way_home_it_can_be_attacked_and_does_not_land_from_a_fight():
    flights = {
        "r": red("Tank", state=aloft(1)),
        "b": blue("Tank", order("patrol", 2), state=aloft(2)),
    }
    played = play(flights, {"r": {"initiative": [0]}, "b": {"initiative": [4]}})
    assert played.pick("fight_opened", "turn", "prey") == [(1, "r")]
    assert played.landings("r") == [(7, "endurance")]


@pytest.mark.parametrize(
    "follower",
    [red("Fighter", order("escort", flight="r")), blue("Fighter", order("intercept", flight="r"))],
)
def test_a_follower_is_done_as_soon_as_its_flight_has_landed(follower):
    played = play(
        {"r": red("Truck", order("recon", 5, turns=5)), "f": follower},
        set={"aircraft.Truck.endurance": 2},
    )
    assert played.turns("homebound", "f") == played.turns("landed", "r") == [2]


def test_a_flight_whose_airfield_is_destroyed_takes_the_one_nearest_to_that():
    fields = {
        id: {"side": "red", "hex": hex}
        for id, hex in {"c": at(3), "b": at(2, 3), "a": at(9)}.items()
    }
    played = play(
        {"r": red("Truck", order("recon", 9)), "bomber": FLATTEN_WEST},
        ALL_HIT,
        set=FRAIL,
        airfields=fields,
    )
    assert played.pick("new_home", "turn", "airfield") == [(1, "b")]
    assert played.pick("landed", "airfield", flight="r") == ["b"]


def test_even_one_that_has_withdrawn_is_diverted():
    flights = {
        "r": red("Truck", HOP, state=aloft(15, fight=1, broken=True)),
        "b": blue("Truck", order("recon", 15), state=aloft(15, fight=1, target="r")),
        "bomber": FLATTEN_WEST,
    }
    played = play(flights, ALL_HIT, set=FRAIL, airfields={"spare": {"side": "red", "hex": at(5)}})
    assert played.pick("landed", "turn", "airfield", flight="r") == [(1, "spare")]


def test_with_no_working_airfield_it_lands_on_the_ruins():
    played = play(
        {"r": red("Truck", order("recon", 9)), "bomber": FLATTEN_WEST}, ALL_HIT, set=FRAIL
    )
    assert played.pick("landed", "airfield", flight="r") == ["west"]


def test_the_phase_ends_with_its_turns_and_those_in_the_air_survive():
    played = play({"r": red("Truck", order("recon", 30))}, turns=2)
    assert played.pick("phase_ended", "turn", "reason") == [(2, "last_turn")]
    assert played.endings("r") == [(2, "unfinished", "phase_ended")]
    assert played.metrics["flight.r.lost"] == 0


def test_it_ends_sooner_once_nothing_can_take_off():
    flights = {
        "r": red("Truck", HOP | {"start": 3}),
        "b": blue("Fighter", order("intercept", flight="idle")),
        "idle": red("Truck"),
    }
    played = play(flights)
    assert played.pick("phase_ended", "turn", "reason") == [(4, "nothing_left")]
    assert played.endings("b") == [(4, "not_flown", "quarry_never_took_off")]


def test_any_ending_uses_up_an_order_unless_it_repeats():
    far, short = order("recon", 30), {"aircraft.Truck.endurance": 2}
    assert play({"r": red("Truck", far)}, set=short).turns("take_off") == [1]
    assert play({"r": red("Truck", far | {"repeat": True})}, set=short).turns("take_off") == [
        1,
        4,
        7,
        10,
    ]
