"""The briefing passes no orders that the umpire refuses, and blocks none that it takes gladly."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from sandbox import write

import airsim
from airsim.base import language
from airsim.base.errors import InputError
from airsim.engine.checking.static_warnings import Inspector
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.ordersheet import order_sheet
from airsim.features.umpire.paperwork import briefing_for
from airsim.features.umpire.rounds import Round

JUDGE = Path(__file__).parents[1] / "scripts" / "judge.mjs"
DRAFTS = int(os.environ.get("AIRSIM_EXAMPLES", "120"))
DAY = """\
turns: 10
map:
  columns: 12
  rows: 8
  places: {Ford: "0604"}
  russian: {Ford: Тёплый брод}
  blocked: ["0102", "0202", "0201", "0707"]
airfields:
  east: {side: soviet, hex: "1104", russian: Восточный}
  spare: {side: soviet, hex: "1007", strength: 2, damage: 2}
  west: {side: german, hex: "0205"}
sites:
  depot: {side: german, kind: target, hex: "0605"}
  ruin: {side: german, kind: target, hex: "0503", strength: 2, damage: 2}
  island: {side: german, kind: target, hex: "0101"}
flights:
  cap: {aircraft: I-16, airfield: east}
  wing: {aircraft: LaGG-3, airfield: east, order: {type: recon, hex: "1003"}}
  pair: {aircraft: LaGG-3, airfield: east, order: {type: recon, hex: "1005"}}
  sb: {aircraft: SB-2, airfield: east, order: {type: strike, site: depot, start: 4, points: 2}}
  eye: {aircraft: Po-2, airfield: east, order: {type: recon, hex: D4, radius: 5, turns: 3}}
  lost: {aircraft: I-16, airfield: east, strength: 0, grounded: true}
  ju: {aircraft: Ju-88, airfield: west, order: {type: recon, hex: "0302", turns: 6}}
sightings: {ju: {side: german}}
"""
HEXES = ["0905", "1003", "1104", "0604", "0404", "Ford", "Тёплый брод", "теплый  БРОД", "ford"]
HEXES += ["J4", "к4", "10/4", "[10, 4]", "east", "восточный", "depot"]
ODD_HEXES = ["0707", "0101", "1309", "M4", "905", "Fort", "0/4", "10,4"]
NUMBERS = ["1", "2", "3", "2,0", "+2"]
ODD_NUMBERS = ["0", "7", "10", "11", "12", "1.5", "1,5", "-1", "two", "0x2", "2,000", "5000"]

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on the PATH")


class Game:
    """The Soviet side's order sheet, and the two judges of what it writes."""

    def __init__(self, limits="standard", turns_played=0, lang="en"):
        write("day.yaml", f"{DAY}limits: {limits}\n")
        campaign = write("war.yaml", "phases: [{scenario: day.yaml}]")
        same = ["soviet", "german"] if turns_played else None
        airsim.umpire(campaign, out="g", seed=1, every=turns_played, same=same, plots=None)
        folder = GameFolder(Path("g"))
        self.round = Round(folder, folder.record.state)
        with language.speaking(lang):
            briefing = briefing_for(self.round, "soviet")
            self.sheet = json.loads(json.dumps(order_sheet(briefing)))

    def on_the_page(self, *drafts):
        given = json.dumps({"sheet": self.sheet, "drafts": drafts})
        done = subprocess.run(
            ["node", JUDGE], input=given, capture_output=True, encoding="utf-8", check=False
        )
        assert not done.stderr
        return json.loads(done.stdout)

    def by_the_umpire(self, draft):
        """Its reasons for refusing the orders, and else its warnings."""
        sent = {
            id: [{key: one for key, one in order.items() if key != "points"} for order in orders]
            for id, orders in draft.items()
        }
        try:
            read = self.round.read({"side": "soviet", "orders": sent})
        except InputError as error:
            return [one.message for one in error.errors], []
        notices = [*read.notices, *Inspector(read.known).notices()]
        return [], [one.code for one in notices]


class Player:
    """Uses the controls at random. Most values are sound, so that one fault hides no other."""

    def __init__(self, sheet, seed):
        self.sheet, self.dice = sheet, random.Random(seed)
        self.own = [one for one in sheet["plan"]["flights"] if one["side"] == "soviet"]

    def draft(self):
        flights = self.dice.sample(self.own, self.dice.choice([1, 1, 1, 2]))
        return {flight["id"]: self.sorties(flight) for flight in flights}

    def sorties(self, flight):
        standing = self.sheet["values"]["flights"][flight["id"]].get("orders", [])
        kept = standing * self.dice.choice([0, 0, 0, 1, 1, 2])
        return [*kept, self.order(flight, is_first=True)]

    def order(self, flight, *, is_first):
        types = list(self.sheet["orderForms"])
        allowed = flight["limits"]["types"] if flight["limits"] else types
        type = self.dice.choice(self.mostly(allowed, types))
        form = self.sheet["orderForms"][type]
        left_out = [] if is_first else self.mostly(form["sortieKeys"], [])
        fields = [one for one in form["fields"] if one["key"] not in left_out]
        return {"type": type} | self.record(fields, flight)

    def record(self, fields, flight):
        def is_given(field):
            chance = 0.98 if field["required"] else 0.1 if field.get("common") else 0.4
            return self.dice.random() < chance

        values = {one["key"]: self.value(one, flight) for one in fields if is_given(one)}
        return {key: value for key, value in values.items() if value}

    def value(self, field, flight):
        match field["kind"]:
            case "order":
                return self.order(flight, is_first=False)
            case "record":
                return self.record(field["fields"], flight)
            case "list":
                return [self.value(field["item"], flight)]
            case "name":
                ids = self.names(field, flight)
                many = self.dice.sample(ids, min(len(ids), self.dice.choice([1, 1, 2])))
                return many if field.get("many") else many[0]
            case "hex":
                return self.dice.choice(self.mostly(HEXES, ODD_HEXES))
            case "number":
                return self.dice.choice(self.mostly(NUMBERS, ODD_NUMBERS))
            case "choice":
                return self.dice.choice(field["options"])[0]
        return True

    def names(self, field, flight):
        plan = self.sheet["plan"]
        kinds = {None: "flight", "airfield": "airfield"}
        return [
            one["id"]
            for one in [*plan["flights"], *plan["sites"]]
            if kinds.get(one.get("kind"), "site") in field["names"]
            and field["side"] in ("any", "own" if one["side"] == "soviet" else "enemy")
            and one is not flight
        ]

    def mostly(self, usual, odd):
        return usual if self.dice.random() < 0.85 else odd


VOID = {"cannot_fly", "futile", "never_takes_off", "starts_after_end"}


@pytest.mark.parametrize(
    ("limits", "turns_played", "lang"),
    [("standard", 0, "ru"), ("none", 0, "en"), ("standard", 2, "en"), ("none", 2, "ru")],
)
def test_the_page_and_the_umpire_agree_on_orders_made_at_random(limits, turns_played, lang):
    game = Game(limits, turns_played, lang)
    player = Player(game.sheet, seed=f"{limits} {turns_played}")
    drafts = [player.draft() for _ in range(DRAFTS)]
    disputed, passed = [], 0
    for draft, mistakes in zip(drafts, game.on_the_page(*drafts), strict=True):
        refusals, warnings = game.by_the_umpire(draft)
        passed += not mistakes
        if not (refusals or VOID & {*warnings}) if mistakes else refusals:
            disputed.append((draft, mistakes, refusals))
    assert disputed == []
    assert DRAFTS / 10 < passed < DRAFTS * 0.9


def escort(*flights):
    return [{"type": "escort", "flight": list(flights)}]


def recon(**more):
    return [{"type": "recon", "hex": "0905"} | more]


@pytest.mark.parametrize("turns_played", [0, 2])
def test_orders_that_are_plainly_void_are_marked_where_they_are_wrong(turns_played):
    game = Game(turns_played=turns_played)
    cases = [
        ({"sb": [{"type": "strike", "site": "depot", "aim": "aircraft"}]}, ["aim"]),
        ({"sb": [{"type": "strike", "site": "west", "aim": "aircraft"}]}, []),
        ({"sb": [{"type": "strike", "site": "ruin"}]}, ["site"]),
        ({"cap": [{"type": "rebase", "airfield": "spare"}]}, ["airfield"]),
        ({"cap": recon(start="4", arrive="6")}, ["arrive"]),
        ({"cap": recon(radius="1.5")}, ["radius"]),
        ({"cap": recon(start="12"), "eye": recon(arrive="11")}, ["start", "arrive"]),
        ({"cap": recon(start="10")}, []),
        ({"cap": recon(doctrine={"withdraw_at": "2"})}, ["withdraw_at"]),
        ({"lost": recon()}, [0]),
        ({"cap": escort("lost")}, ["flight"]),
        ({"sb": recon(after={"flight": "cap"})}, ["flight"]),
        ({"pair": escort("wing"), "wing": escort("pair"), "cap": escort("wing")}, ["flight"] * 2),
        ({"pair": escort("wing", "sb"), "wing": escort("pair")}, []),
        ({"cap": escort("sb"), "sb": recon(after={"flight": "cap"})}, ["flight"] * 2),
    ]
    found = game.on_the_page(*(draft for draft, _ in cases))
    for (draft, keys), mistakes in zip(cases, found, strict=True):
        assert [one["keys"][-1] for one in mistakes] == keys, draft
        refusals, warnings = game.by_the_umpire(draft)
        assert bool(refusals or VOID & {*warnings}) == bool(keys), draft


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_a_place_is_understood_in_either_language(lang):
    drafts = [{"cap": recon(hex=name, via=[name])} for name in ("Ford", "Тёплый брод", "Восточный")]
    assert Game(lang=lang).on_the_page(*drafts) == [[], [], []]
