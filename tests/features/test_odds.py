from pathlib import Path

import pytest
from sandbox import CARDS, errors_of

import airsim

FATES = ("destroyed", "withdrew", "slipped", "held", "unresolved")
COIN = {"Coin": {"role": "fighter", "size": 1, "speed": 1, "maneuver": 0, "firepower": 1}}


def fight(aircraft=None, rules=None, **flights):
    """Ids that begin with the same letter are on the same side."""
    entries = {
        id: {"side": id[0], **({"aircraft": e} if isinstance(e, str) else e)}
        for id, e in flights.items()
    }
    return {"aircraft": CARDS | (aircraft or {}), "rules": rules or {}, "flights": entries}


def test_a_fight_worked_out_by_hand():
    # It gets a shot half the time and then hits half the time, and is never shaken off.
    odds = airsim.odds(fight(COIN, a={"aircraft": "Coin", "target": "b"}, b="Coin"))
    assert (odds.stages, odds.holds["a"], odds.wiped_out) == pytest.approx((4, 1, 0))
    assert odds.ends_in_stage[:2] == pytest.approx([1 / 4, 3 / 16])
    assert odds.ends_in_turn[0] == pytest.approx(1 - 0.75**4)
    assert odds.turns == pytest.approx(1 / (1 - 0.75**4), abs=1e-5)
    early = airsim.odds(fight(COIN, a={"aircraft": "Coin", "target": "b"}, b="Coin"), stages=2)
    assert early.flights["b"]["losses"] == pytest.approx([9 / 16, 7 / 16])
    assert (early.stages, early.flights["a"]["unresolved"]) == pytest.approx((1.75, 9 / 16))


def test_both_sides_can_be_wiped_out_under_d10():
    last_round = {"aircraft": "I-16", "strength": 1, "ammunition_used": 4}
    odds = airsim.odds(fight(rules={"combat": "d10"}, a=last_round, b=last_round))
    assert (odds.stages, odds.wiped_out) == pytest.approx((1, 0.25 * 0.05))


@pytest.mark.parametrize(
    "source",
    [
        "last-man",
        "LaGG-3 I-16 vs Bf-109",
        fight(
            a1="I-16",
            a2={"aircraft": "SB-2", "broken": True},
            b1={"aircraft": "Bf-109", "doctrine": {"targets": "bombers", "withdraw_after": 3}},
        ),
        fight(
            rules={"combat": "d10"},
            a1="I-16",
            a2="La-5FN",
            b1="Bf-109",
            b2={"aircraft": "Ju-87", "doctrine": {"stance": "flee"}},
        ),
        fight(
            rules={"pursuit_roll": "fresh"},
            **{id: {"aircraft": "I-16", "strength": 1} for id in ("a1", "a2", "b1")},
            b2="Fighter",
        ),
    ],
)
def test_sampled_fights_agree_with_exact_ones(source):
    exact = airsim.odds(source, method="exact")
    sampled = airsim.odds(source, method="sampled", runs=6000, seed=1)
    pairs = [(exact.stages, sampled.stages, sampled.intervals["stages"])]
    for id, flight in exact.flights.items():
        assert sum(flight[fate] for fate in FATES) == pytest.approx(1)
        pairs += [
            (flight[k], sampled.flights[id][k], sampled.intervals["flights"][id][k])
            for k in ("lost", *FATES)
        ]
    for truth, estimate, interval in pairs:
        assert abs(truth - estimate) <= interval["high"] - interval["low"] + 1e-9


def test_a_known_initiative_order_is_kept():
    document = fight(a="Truck", b="Fighter") | {"initiative": ["a", "b"]}
    assert airsim.odds(document).flights["a"]["slipped"] == 1


@pytest.mark.parametrize("method", [None, "sampled"])
def test_a_fight_that_cannot_end_is_unresolved(method):
    odds = airsim.odds(fight(a="Tank", b="Tank"), method=method)
    assert (odds.stages, odds.turns, odds.flights["a"]["unresolved"]) == (
        None,
        None,
        pytest.approx(1),
    )


def test_a_fight_that_only_sometimes_cannot_end():
    one_shot = {"Gun": {"base": "Fighter", "firepower": "2/0", "protection": "0/9"}}
    odds = airsim.odds(fight(one_shot, a="Tank", b="Gun"))
    assert odds.stages is None
    assert 0 < odds.unresolved < 1
    assert odds.flights["b"]["lost"] == pytest.approx(1)


def test_a_fight_beyond_the_budget_is_sampled_and_says_so(cli):
    done = cli("odds", "I-16", "I-16", "vs", "Bf-109", "--budget", 100, "--runs", 200)
    assert "too big" in done.out
    assert "95% intervals" in done.out
    assert cli("odds", "I-16", "I-16", "vs", "Bf-109", "--budget", 100, "--exact").status == 2
    assert airsim.odds("I-16 " * 6 + "vs" + " Bf-109" * 6, runs=50).method == "sampled"


def test_advice_gives_the_odds_of_each_choice():
    advice = {
        (one["choice"], one["value"]): one for one in airsim.odds("last-man", advise="bf").advice
    }
    assert {
        ("stay", None),
        ("flee", None),
        ("withdraw_at", 1),
        ("targets", "weakest"),
    } <= advice.keys()
    changed = airsim.odds("last-man", overrides={"flights.bf.doctrine.withdraw_at": 1})
    assert advice["withdraw_at", 1]["flights"] == changed.flights


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("LaGG-3 vs", "both sides"),
        ("LaG vs Bf-109", "no aircraft 'LaG'"),
        (fight(a="I-16"), "two sides"),
        (fight(a="I-16", b="I-16", c="I-16"), "third side"),
        (fight(a={"aircraft": "I-16", "target": "a2"}, a2="I-16", b="I-16"), "name an enemy"),
        (fight(a={"aircraft": "I-16", "strength": 3}, b="I-16"), "1 to 2 aircraft"),
    ],
)
def test_a_fight_that_makes_no_sense_is_refused(source, says):
    assert says in errors_of(airsim.odds, source)[0].message


def test_matchups_include_custom_cards_in_every_form():
    cards = {"aircraft": {"=Yak|[b]": {"base": "LaGG-3"}}}
    table = airsim.matchups(cards, measure="kills", out="m", plots=None)
    assert len(table.table) == 13
    assert table.table["=Yak|[b]"]["Bf-109F2"] == pytest.approx(0.601776518)
    assert Path("m/matchups.csv").read_text("utf-8-sig").splitlines()[-1].startswith("'=Yak|[b],")
    assert "\n| =Yak\\|\\[b\\] | " in table.to_markdown()
    assert "[b]" not in table.to_bbcode()
