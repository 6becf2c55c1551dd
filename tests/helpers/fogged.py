"""A small theatre in which the sides have secrets."""


def field(**more):
    """The Soviets watch from 0103 and the Germans from 2003, far out of each other's sight."""
    return {
        "name": "Field",
        "turns": 6,
        "map": {"columns": 20, "rows": 5},
        "aircraft": {name: {"cruise": 4} for name in ("Po-2", "Ju-52", "Ju-88")},
        "airfields": {
            "east": {"side": "soviet", "hex": "0103"},
            "west": {"side": "german", "hex": "2003"},
        },
        "flights": {},
    } | more


def flight(aircraft, airfield, **order):
    return {"aircraft": aircraft, "airfield": airfield} | ({"order": order} if order else {})
