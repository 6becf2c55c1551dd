"""`check`: warnings, and the plan flown with no dice."""

import pytest
from sandbox import at, blue, order, red, site, world

import airsim

GUARD = blue("Fighter", order("patrol", 12))
HIDDEN = {"hut": site("blue", "target", 9, hidden=True)}
STRIKE = red("Bomber", order("strike", site="hut"))
# Each warning: a plan that earns it, and the nearest one that does not.
WARNINGS = {
    "beyond_endurance": [{"r": red("Short", order("recon", n))} for n in (10, 9)],
    "turns_exceed_endurance": [{"r": red("Short", order("patrol", 7, turns=n))} for n in (3, 2)],
    "starts_after_end": [{"r": red("Truck", order("recon", 2, start=n))} for n in (13, 12)],
    "arrives_late": [{"r": red("Truck", order("recon", 10, arrive=n))} for n in (2, 3)],
    "slow_escort": [
        {"c": red(kind, order("recon", 5)), "r": red("Fighter", order("escort", flight="c"))}
        for kind in ("Li-2", "Truck")
    ],
    "hidden_site": [{"r": STRIKE, "s": red("Truck", order("recon", n))} for n in (7, 8)],
    "unescorted": [
        {"b": GUARD, "r": red("Truck", order("landing", 16))} | escort
        for escort in ({}, {"e": red("Fighter", order("escort", flight="r"))})
    ],
    "free_points": [{"r": red("Truck", order("landing", n, points=1))} for n in (1, 2)],
    "never_takes_off": [
        {
            "a": red("Truck", order("recon", 2), grounded=g),
            "r": red("Truck", order("recon", 2, after="a")),
        }
        for g in (True, False)
    ],
    "intercept_misses": [
        {
            "b": blue("Truck", order("recon", 22, turns=n)),
            "r": red("Fighter", order("intercept", flight="b")),
        }
        for n in (1, 6)
    ],
}


def check(flights, **more):
    return airsim.check(
        world(
            flights, sites=HIDDEN, aircraft={"Short": {"base": "Fighter", "endurance": 2}}, **more
        )
    )


@pytest.mark.parametrize("code", WARNINGS)
def test_warnings(code):
    warned, sound = (check(flights).warnings for flights in WARNINGS[code])
    assert [(warning["code"], warning["path"].startswith("flights.r.")) for warning in warned] == [
        (code, True)
    ]
    assert sound == []


def test_an_option_of_the_other_rule_set_is_not_silently_ignored():
    assert [w["path"] for w in check({}, rules={"first_strike": "red"}).warnings] == [
        "rules.first_strike"
    ]
    assert [
        w["path"] for w in check({}, rules={"combat": "d10", "pooled_hits": False}).warnings
    ] == ["rules.pooled_hits"]


def test_nor_is_the_other_rule_sets_state():
    flights = {"r": red("Fighter", state={"hex": at(3), "ammunition_used": 2})}
    assert [w["path"] for w in check(flights).warnings] == ["flights.r.state.ammunition_used"]
    odds = airsim.odds("last-man", overrides={"rules.combat": "d10"})
    assert [w["path"] for w in odds.warnings] == ["flights.bf.target"]


def test_a_miss_is_explained_by_the_closest_approach():
    (approach,) = check(WARNINGS["intercept_misses"][0]).approaches
    assert (approach["distance"], approach["turn"], approach["hex"], approach["quarry_hex"]) == (
        12,
        2,
        at(9),
        at(21),
    )


@pytest.mark.parametrize("name", ["hex-331", "crossing", "escort", "patrol", "intercept"])
def test_first_contact_is_where_every_run_has_its_first_fight(name):
    fight = next(
        event for event in airsim.run(name, seed=1).events if event["type"] == "fight_opened"
    )
    keys = ("turn", "at", "hex", "flight", "prey")
    assert [airsim.check(name).contacts[0][key] for key in keys] == [fight[key] for key in keys]


def test_an_order_behind_one_that_repeats_for_ever():
    def warnings(**first):
        flight = red("Fighter", order("patrol", 3, repeat=True, **first), order("recon", 3))
        return [(one["code"], one["path"]) for one in check({"r": flight}).warnings]

    assert warnings() == [("never_takes_off", "flights.r.orders.1")]
    assert warnings(until=5) == []
