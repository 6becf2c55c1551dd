"""Scenarios made at random, small and crowded so that every rule comes into play."""

import json
import random

from hypothesis import strategies as st

import airsim
from airsim.rules.board import LAYOUTS

ARMED = ["I-16", "LaGG-3", "Bf-109", "Il-2", "Ju-87"]
AIRCRAFT = [*ARMED, *ARMED, "Li-2", "Po-2", "SB-2", "Ju-88", "Own"]


def make(seed):
    """The first valid scenario that a seed leads to."""
    chance = random.Random(seed)
    while True:
        document = _Maker(chance).scenario()
        try:
            airsim.load(document)
        except airsim.InputError:
            continue
        return document


scenarios = st.integers(0, 10**6).map(make)


class _Maker:
    def __init__(self, chance):
        self.pick, self.between, self.chance = chance.choice, chance.randint, chance
        self.size = self.between(6, 18), self.between(3, 9)
        self.sides = {f"f{n}": self.pick("ab") for n in range(self.pick([2, 4, 6, 9, 20]))}
        self.counts = {id: self.pick([1] * 10 + [2, 3]) for id in self.sides}

    def one_of(self, id):
        """Only an escort can name a whole group."""
        return id if self.counts[id] == 1 else f"{id}-{self.between(1, self.counts[id])}"

    def hex(self):
        return [self.between(1, self.size[0]), self.between(1, self.size[1])]

    def some(self, share, **fields):
        return {key: value for key, value in fields.items() if self.chance.random() < share}

    def scenario(self):
        document = self.air_phase()
        if self.chance.random() < 0.6:
            self.with_house_rules(document)
        return self.with_a_contest(document) if self.chance.random() < 0.5 else document

    def with_a_contest(self, document):
        """Searches, handicaps, open objectives, sites that score once, and remembered flak."""
        pick, some = self.pick, self.some
        searches = {"found_on": self.between(0, 5), "when": self.where_and_when(), "add": {}}
        darkness = {"kind": "darkness"} | some(0.3, chance=0.5) | self.where_and_when()
        key, entry = pick([("modifiers", searches)] * 2 + [("weather", darkness)])
        document.setdefault(key, []).append(entry)
        document["rules"] |= some(0.5, relocate=True)
        for site in [*document["sites"].values(), *document["airfields"].values()]:
            site |= some(0.4, scores="once")
        for objective in document.get("objectives", {}).values():
            objective |= some(0.5, secret=False)
        side = pick("ab")
        fire = {"side": side, "hex": self.hex(), "site": "b-flak" if side == "a" else "a-flak"}
        return document | some(0.5, handicap={pick("ab"): pick([-1, 2.5])}, fired_on=[fire])

    def with_house_rules(self, document):
        pick, some, between = self.pick, self.some, self.between
        document["rules"] |= some(
            0.4, overkill=2, scramble="instant", join="near", flak_reveals=True
        )
        document["modifiers"] = [self.modifier() for _ in range(between(0, 3))]
        document["weather"] = [
            {"kind": pick(["cloud", "rain", "storm", "fog", "night"])}
            | some(0.6, chance=0.5)
            | self.where_and_when()
            for _ in range(between(0, 2))
        ]
        objectives = document["objectives"] = {}
        for id, site in document["sites"].items():
            if self.chance.random() < 0.4:
                site |= {"route": [self.hex(), self.hex()]} | some(0.5, speed=3, start=2)
            kind = "arrive" if "route" in site else "survive"
            objectives[id] = {"side": site["side"], "type": kind, "site": id, "points": 1}
        for id, flight in document["flights"].items():
            for order in flight["orders"]:
                kind = {"patrol": "cover", "recon": "recon", "landing": "landing"}.get(
                    order.get("type")
                )
                if kind and isinstance(order["hex"], list):
                    own = {"cover": {"from": 2}, "recon": {"turns": 2}, "landing": {"troops": 7}}[
                        kind
                    ]
                    objectives[id] = {
                        "side": self.sides[id],
                        "type": kind,
                        "hex": order["hex"],
                        "points": 2,
                    } | own
        return document

    def where_and_when(self):
        area = self.pick([{"around": self.hex(), "radius": 3}, [self.hex(), self.hex()]])
        return self.some(0.4, area=area, until=self.between(3, 6), **{"from": self.between(1, 3)})

    def modifier(self):
        pick, some = self.pick, self.some
        when = some(
            0.12, side=pick("ab"), flight=pick(list(self.sides)), aircraft=ARMED, role="fighter",
            pilots="regular", order=["patrol", "strike"], terrain="forest",
        )  # fmt: skip
        when |= some(0.3, first_stages=self.between(1, 3), opened=True) | self.where_and_when()
        values = "speed maneuver firepower gunners accuracy protection fortitude bombs cruise flak"
        values += " attack defense spotting initiative survivability"
        add = some(0.3, **{value: pick([-3, -1, 1, 2]) for value in values.split()})
        faces = some(0.2, **{roll: pick([1, 4]) for roll in ("speed", "maneuver", "fire", "bombs")})
        return {"when": when, "add": add, "succeeds_on": faces} | some(0.1, grounds=True)

    def air_phase(self):
        pick, some = self.pick, self.some
        return {
            "turns": self.between(3, 14),
            "rules": some(
                0.35,
                combat="d10",
                contact_range=2,
                contact="routes",
                pooled_hits=False,
                pursuit_roll="fresh",
                stages_per_turn=pick([1, 2]),
                gunners_hit="exactly",
                fortitude_dice=pick([1, 3]),
                first_strike=pick("ab"),
            ),
            "map": {
                "columns": self.size[0],
                "rows": self.size[1],
                "layout": pick(LAYOUTS),
                "blocked": [self.hex() for _ in range(pick([0, 1, 3]))],
            }
            | some(
                0.3,
                places={"Мост": self.hex()},
                numbering={"first": 101, "by": pick(["rows", "columns"])},
                terrain={"forest": [self.hex(), self.hex()]},
            ),
            "aircraft": {name: self.card() for name in dict.fromkeys(AIRCRAFT)}
            | {"Own": {"base": "Il-2", "size": 3, "gunners": "2/1", "accuracy": 2} | self.card()},
            "airfields": {
                f"{side}{n}": {
                    "side": side,
                    "hex": self.hex(),
                    "strength": pick([1, 6]),
                    "points": 1,
                }
                | some(0.3, capacity=1, turnaround=pick([0, 2]))
                | some(0.1, hidden=True, damage=1)
                for side in "ab"
                for n in (1, 2)
            },
            "sites": {
                f"{side}-{kind}": {"side": side, "kind": kind, "hex": self.hex(), "points": 2}
                | some(0.3, hidden=True, strength=pick([1, 5]))
                | some(0.1, revealed=True)
                | (self.guns() if kind == "flak" else {})
                for side in "ab"
                for kind in ("flak", "target")
            },
            "flights": {id: self.flight(id, side) for id, side in self.sides.items()},
        }

    def card(self):
        pick = self.pick
        return {"cruise": self.between(2, 7), "endurance": self.between(2, 7)} | self.some(
            0.1,
            fortitude=pick([4, 10]),
            bombs=pick([1, 4]),
            points=pick([0.5, 2]),
            protection=pick([0, "2/1"]),
            d10={"attack": pick([0, 4.5]), "initiative": pick([2, 9])},
        )

    def guns(self):
        between = self.between
        return self.some(0.5, range=between(0, 4), firepower=between(0, 8), accuracy=between(0, 6))

    def flight(self, id, side):
        aircraft = self.pick(AIRCRAFT)
        orders = [self.sortie(id, aircraft) for _ in range(self.pick([0, 1, 1, 1, 2, 2]))]
        entry = {"aircraft": aircraft, "airfield": side + self.pick("12"), "orders": orders}
        extras = self.some(0.15, strength=1, pilots=self.pick(["ace", "novice"]), present=0.7)
        extras |= self.some(0.04, grounded=True) | self.some(0.1, name=f"Звено {id}")
        return entry | extras | {"doctrine": self.doctrine(), "count": self.counts[id]}

    def doctrine(self):
        return self.some(
            0.15,
            stance=self.pick(["attack", "attack", "flee", "press_on"]),
            withdraw_at=1,
            targets=self.pick(["bombers", "weakest", "fighters", "quarry"]),
            withdraw_after=self.between(1, 5),
        )

    def sortie(self, id, aircraft):
        order = self.order(id, aircraft) | self.some(0.3, repeat=True, avoid=["flak"])
        order |= self.some(0.3, start=self.pick([2, 3, "1..4"]))
        if "start" not in order and order["type"] not in ("intercept", "escort"):
            order |= self.some(0.25, arrive=self.between(1, 7))
        if order["type"] == "intercept" and "flight" in order:
            order |= self.some(0.4, delay=self.between(1, 2))
        if self.chance.random() < 0.1:
            other = self.one_of(self.pick([other for other in self.sides if other != id]))
            order["after"] = {"flight": other, "when": self.pick(["completed", "ended", "failed"])}
        friends = [
            other for other, side in self.sides.items() if side == self.sides[id] and other != id
        ]
        if order["type"] == "patrol" and friends:
            order |= self.some(0.3, relieves=self.one_of(self.pick(friends)))
        if order["type"] != "rebase" and (order["type"] != "patrol" or "turns" in order):
            order |= self.some(0.2, then=self.order(id, aircraft))
        if self.chance.random() < 0.05:
            return {"random": [order, self.order(id, aircraft)]}
        return order

    def order(self, id, aircraft):
        side, pick, some = self.sides[id], self.pick, self.some
        enemy = "b" if side == "a" else "a"
        friends = [other for other, its in self.sides.items() if its == side and other != id]
        foes = [other for other, its in self.sides.items() if its == enemy]
        patrol = {"type": "patrol", "hex": self.hex(), "radius": pick([1, 3, 5])} | some(
            0.4, turns=2, until=7
        )
        options = [
            patrol,
            patrol,
            {"type": "recon", "hex": self.hex(), "turns": pick([1, 3]), "radius": 4},
            {"type": "landing", "hex": {"random": [self.hex(), self.hex()]}},
            {"type": "landing", "hex": self.hex(), "troops": 3},
            {"type": "intercept", "hex": self.hex(), "radius": 6},
            {"type": "rebase", "airfield": side + pick("12")},
        ]
        if aircraft != "Li-2":
            options.append({"type": "strike", "site": enemy + pick(["1", "2", "-flak", "-target"])})
            options.append({"type": "strike", "site": enemy + pick("12"), "aim": "aircraft"})
        if friends:
            options.append({"type": "escort", "flight": sorted({pick(friends), pick(friends)})})
        if foes:
            options.append({"type": "intercept", "flight": self.one_of(pick(foes))})
        return (
            pick(options)
            | {"points": pick([0, 1, 0.1])}
            | some(0.2, via=[self.hex()], doctrine=self.doctrine())
        )


def make_campaign(seed, folder):
    """Three phases of one such scenario, with arrivals, repairs, and a handicap."""
    chance, document = random.Random(seed), make(seed)
    (folder / "day.json").write_text(json.dumps(document))
    side, hex = chance.choice("ab"), document["airfields"]["a1"]["hex"]
    target = "a1" if side == "b" else "b1"
    added = {
        "airfields": {"strip": {"side": side, "hex": hex, "hidden": chance.random() < 0.5}},
        "sites": {"gun": {"side": side, "kind": "flak", "hex": hex, "hidden": True}},
        "flights": {
            "new": {"aircraft": "Ju-88", "airfield": "strip", "count": chance.choice([1, 2])}
            | {"order": {"type": "strike", "site": target}}
        },
    }
    day = {"scenario": str(folder / "day.json")}
    return {
        "handicap": {chance.choice("ab"): 3},
        "set": {"rules.relocate": True, "turns": 4, "limits": "none"},
        "repairs": {"a-target": 9, "b-target": 9},
        "phases": [day, day | {"add": added}, day],
    }
