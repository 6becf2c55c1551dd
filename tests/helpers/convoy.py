"""A scenario with weather, columns, objectives and every house rule."""


def convoy():
    ring = ["C2", "D2", "E2", "C3", "E3", "D4", "C4", "E4"]
    return {
        "name": "The convoy",
        "turns": 8,
        "rules": {"scramble": "instant", "overkill": 2, "flak_reveals": True},
        "map": {"columns": 18, "rows": 11},
        "airfields": {
            "west": {"side": "german", "hex": "A6"},
            "east": {"side": "soviet", "hex": "Q3"},
        },
        "sites": {
            "trucks": {
                "kind": "target", "side": "soviet", "hex": "R10", "strength": 12, "speed": 2,
                "route": ["M10", "J7", "J3"],
            },
            "guns": {
                "kind": "flak", "side": "soviet", "hex": "N8", "range": 1, "hidden": True,
                "route": ["K8", "F10", "B10"], "start": 2,
            },
            "depot": {"kind": "target", "side": "german", "hex": "C9"},
        },
        "weather": [
            {"kind": "rain", "from": 2, "until": 4, "area": {"around": "H6", "radius": 2}},
            {"kind": "fog", "until": 3, "area": [*ring, "P6", "P7"]},
            {"kind": "night", "from": 7},
            {"kind": "storm", "from": 5, "area": {"around": "M2", "radius": 1}, "chance": 0.001},
            {"kind": "cloud", "from": 5, "until": 6, "chance": 0.999},
        ],
        "modifiers": [
            {"name": "marksmen", "when": {"flight": "yak"}, "succeeds_on": {"fire": 5}},
            {"name": "empty racks", "when": {"flight": "late"}, "add": {"bombs": -9}},
        ],
        "objectives": {
            "supply": {
                "name": "Supplies", "side": "soviet", "type": "arrive", "site": "trucks",
                "points": 5,
            },
            "stores": {"side": "german", "type": "survive", "site": "depot", "points": 2},
            "look": {
                "name": "Crossroads", "side": "german", "type": "recon", "hex": "G2", "points": 3,
            },
            "umbrella": {"side": "soviet", "type": "cover", "hex": "O5", "points": 1},
            "drop": {"side": "german", "type": "landing", "hex": "G2", "troops": 4, "points": 4},
        },
        "flights": {
            "stuka": {
                "aircraft": "Ju-87", "airfield": "west",
                "order": {"type": "strike", "site": "trucks"},
            },
            "late": {
                "aircraft": "Ju-88", "airfield": "west",
                "order": {"type": "strike", "site": "trucks", "start": 5},
            },
            "scout": {
                "aircraft": "Hs-126", "airfield": "west", "order": {"type": "recon", "hex": "G2"},
            },
            "yak": {
                "aircraft": "La-5FN", "airfield": "east",
                "order": {"type": "intercept", "hex": "N9", "radius": 3},
            },
            "i16": {
                "aircraft": "I-16", "airfield": "east",
                "order": {"type": "patrol", "hex": "O5", "radius": 1, "turns": 3},
            },
        },
    }  # fmt: skip
