"""Flights and scripted rolls for tests in which the sides meet."""

from sandbox import aloft, at, blue, order, red

STILL = {"turns": 9, "radius": 0}
FIRST, LAST = {"initiative": [4]}, {"initiative": [0]}


def post(side, column, row=5, aircraft="Tank", radius=1, **fields):
    """A patrol that is already in its zone."""
    return side(
        aircraft,
        order("patrol", at(column, row), radius=radius),
        state=aloft(column, row),
        **fields,
    )


def sitter(side, column, row=5, aircraft="Tank", **fields):
    """A flight that stays where it is and attacks nobody."""
    return side(
        aircraft, order("recon", at(column, row), **STILL), state=aloft(column, row), **fields
    )


def brawl(column, number=1, name=""):
    """Two flights in a fight that nobody can win."""
    return {
        f"r{name}": red(
            "Tank", order("patrol", column), state=aloft(column, fight=number, target=f"b{name}")
        ),
        f"b{name}": blue("Tank", order("patrol", column), state=aloft(column, fight=number)),
    }
