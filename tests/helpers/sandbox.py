"""A small world in which results can be worked out by hand.

The map is pointy-topped, so along a row the distance is the difference of the columns. A bare
number stands for that column of the middle row. Every test aircraft cruises at 4.
"""

import sys
from pathlib import Path

import pytest

import airsim

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
AIRSIM = [sys.executable, "-m", "airsim"]
ROW = 5

_AIRFRAME = {"speed": 2, "maneuver": 2, "cruise": 4, "size": 2}
CARDS = {
    "Fighter": _AIRFRAME | {"role": "fighter", "firepower": 2, "endurance": 8},
    "Tank": _AIRFRAME | {"role": "fighter", "firepower": 1, "protection": 9, "endurance": 8},
    "Truck": _AIRFRAME | {"role": "transport"},
    "Bomber": _AIRFRAME | {"role": "bomber", "bombs": 2},
}


def at(column, row=ROW):
    return [column, row]


def order(kind, hex=None, **fields):
    place = {} if hex is None else {"hex": at(hex) if isinstance(hex, int) else hex}
    return {"type": kind, **place, **fields}


def red(aircraft, *orders, **fields):
    return {"aircraft": aircraft, "airfield": "west", "orders": list(orders), **fields}


def blue(aircraft, *orders, **fields):
    return red(aircraft, *orders, **{"airfield": "east", **fields})


def aloft(column, row=ROW, **state):
    return {"hex": at(column, row), **state}


def site(side, kind, column, **fields):
    return {"side": side, "kind": kind, "hex": at(column), **fields}


def world(flights, **more):
    """Red flies from `west` in column 1, and blue from `east` in column 21."""
    return {
        "turns": 12,
        **more,
        "map": {"columns": 30, "rows": 9, "layout": "pointy-even", **more.get("map", {})},
        "aircraft": CARDS | more.get("aircraft", {}),
        "airfields": {
            "west": {"side": "red", "hex": at(1)},
            "east": {"side": "blue", "hex": at(21)},
            **more.get("airfields", {}),
        },
        "flights": flights,
    }


class Played:
    def __init__(self, result):
        self.result, self.events, self.metrics = result, result.events, result.metrics

    def find(self, kind, /, flight=None, **fields):
        wanted = fields | {"type": kind} | ({"flight": flight} if flight else {})
        return [event for event in self.events if wanted.items() <= event.items()]

    def pick(self, kind, /, *keys, **fields):
        """Those fields of each such event."""
        rows = [tuple(event[key] for key in keys) for event in self.find(kind, **fields)]
        return [row[0] for row in rows] if len(keys) == 1 else rows

    def turns(self, kind, flight=None, **fields):
        return [event["turn"] for event in self.find(kind, flight, **fields)]

    def endings(self, flight):
        return self.pick("order_ended", "turn", "result", "reason", flight=flight)

    def landings(self, flight):
        return self.pick("landed", "turn", "reason", flight=flight)

    def track(self, flight, turn=None):
        moves = self.find("move", flight, **({"turn": turn} if turn else {}))
        return [hex for move in moves for hex in move["path"][1:]]


def play(flights, rolls=None, choices=None, set=None, seed=1, **more):
    dice = {"rolls": rolls or {}, "choices": choices or {}}
    played = Played(
        airsim.run(scenario := world(flights, **more), seed=seed, dice=dice, overrides=set)
    )
    played.scenario = scenario
    return played


def errors_of(function, *arguments, **options):
    with pytest.raises(airsim.InputError) as raised:
        function(*arguments, **options)
    return raised.value.errors


def write(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def one_raider(turns=3, sites=None, **more):
    """The depot is 13 hexes away, and the Il-2 flies 8 a turn."""
    depot = {"side": "german", "kind": "target", "hex": "0606", "strength": 2, "points": 5}
    return {
        "turns": turns,
        "map": {"columns": 20, "rows": 12},
        "airfields": {
            "east": {"side": "soviet", "hex": "1906", "turnaround": 9},
            "west": {"side": "german", "hex": "0106"},
        },
        "sites": {"depot": depot} | (sites or {}),
        "flights": {"il": {"aircraft": "Il-2", "airfield": "east"}},
    } | more


GUN = {"side": "german", "kind": "flak", "hex": "1206", "firepower": 12, "accuracy": 4}
