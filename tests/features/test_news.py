"""What a briefing opens on, and where each of its sentences leads."""

import html
import json
import re
from pathlib import Path

import pytest
from sandbox import at, blue, order, red, site, world, write

import airsim
from airsim.reading.yamlfile import dump_yaml

FLIGHTS = {
    "scout": red("Truck", order("recon", 7)),
    "raid": red("Bomber", order("strike", site="bridge")),
    "cap": blue("Truck"),
}
SITES = {
    "bridge": site("blue", "target", 5, strength=3, points=4),
    "gun": site("blue", "flak", 7, hidden=True, range=0),
}
# The raid makes 3 hits in turn 1. In turn 2 the gun shoots down a scout, and the other looks round.
DICE = {
    "rolls": {"raid": {"bombs": [3]}, "gun": {"flak": [4, 0]}, "scout": {"fortitude": ["pass"]}}
}
BOTH = ["red", "blue"]


def begin(every=0):
    write("day.yaml", dump_yaml(world(FLIGHTS, sites=SITES, turns=4)))
    new = {"flights": {"pe": red("Bomber")}}
    campaign = {"name": "War", "replacements": {"scout": 1}, "repairs": {"bridge": 2}}
    campaign["phases"] = ["day.yaml", {"scenario": "day.yaml", "add": new}]
    airsim.umpire(campaign, out="game", seed=1, every=every, plots=None)


def play(**more):
    return airsim.umpire("game", same=BOTH, plots=None, **more)


def story(game, side):
    """Each sentence, with the type of the event in the replay that it leads to."""
    folder = Path(game.handouts[side])
    page, replay = ((folder / name).read_text("utf-8") for name in ("briefing.html", "replay.html"))
    events = json.loads(re.search('<script id="data"[^>]*>(.*?)</script>', replay, re.S)[1])[
        "events"
    ]
    links = re.findall(r'<a href="replay.html#event=(\d+)">(.*?)</a>', page)
    return [(" ".join(html.unescape(text).split()), events[int(n)]["type"]) for n, text in links]


def test_a_new_day_tells_of_raids_losses_finds_replacements_repairs_and_arrivals():
    begin()
    game = play(dice=DICE)
    assert story(game, "red") == [
        ("You bombed bridge with raid: it is destroyed.", "bombed"),
        ("You lost 1 × Truck.", "loss"),
        ("You found gun.", "revealed"),
        ("You scored for: bridge (4).", "site_destroyed"),
        ("Replacements have come: scout +1.", "phase_ended"),
        ("Repaired: bridge (2/3).", "phase_ended"),
        ("pe has arrived at west, with strength 2.", "phase_ended"),
        ("Hidden flak fired at you over 0705.", "flak"),
    ]
    assert story(game, "blue") == [
        ("The enemy bombed bridge: it is destroyed.", "bombed"),
        ("The enemy lost 1 × Truck.", "loss"),
        ("You scored for: enemy aircraft (1).", "loss"),
        ("Repaired: bridge (2/3).", "phase_ended"),
        ("You sighted 2 × Bomber, 2 × Truck.", "sighted"),
    ]
    assert not [one for one in story(play(), "red") if "arrived" in one[0]]


def test_between_turns_only_the_last_round_and_what_the_organiser_did_since_are_told():
    begin(every=1)
    assert [text for text, _ in story(play(dice=DICE), "red")] == [
        "You bombed bridge with raid: it is destroyed.",
        "You scored for: bridge (4).",
    ]
    play(dice={"rolls": {"gun": {"flak": [0]}}})
    assert story(play(dice={"rolls": {"gun": {"flak": [0]}}}), "red") == [
        ("Nothing to report.", "phase_ended")
    ]
    moved = airsim.umpire("game", ground={"sites": {"bridge": {"hex": at(6)}}}, plots=None)
    assert story(moved, "red") == [
        ("On the ground: bridge is now at 0605, with strength 0.", "site_changed")
    ]


@pytest.mark.parametrize("side", BOTH)
def test_the_end_says_who_won_and_why_and_opens_the_whole_truth(side):
    begin()
    play(dice=DICE)
    folder = Path(
        play(dice={"rolls": {"raid": {"bombs": [0]}, "gun": {"flak": [0, 0]}}}).handouts[side]
    )
    page = (folder / "briefing.html").read_text("utf-8")
    assert (
        "Score: blue 1, red 4. The winner is red. "
        "It gained the most by sites destroyed: 4 against 0." in page
    )
    cells = re.findall(r"<td[^>]*>([^<]*)", page)[:9]
    assert [one.strip() for one in cells] == [
        "aircraft destroyed",
        "1",
        "0",
        "sites destroyed",
        "0",
        "4",
        "in all",
        "1",
        "4",
    ]
    truths = re.findall(r'href="(truth-\d.html)"', page)
    assert ['"cap"' in (folder / name).read_text("utf-8") for name in truths] == [True, True]
