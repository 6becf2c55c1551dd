"""Colours for plots and pages, from the sets of Okabe and Ito and of Paul Tol.

Both sets were designed for colour-blind readers. One side is cool and the other warm.
"""

import zlib
from collections.abc import Iterable
from itertools import cycle

INK = "#22272e"
MUTED = "#6b7280"
FAINT = "#d9dce1"
PAPER = "#fbfaf6"
BLOCKED = "#8d9199"
SIDES = ("#0072b2", "#d55e00")
FLIGHTS = (
    ("#0072b2", "#009e73", "#332288", "#56b4e9"),
    ("#d55e00", "#882255", "#c98a00", "#cc79a7"),
)
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#c98a00", "#332288", "#56b4e9", "#22272e")
ACTIVITIES = {
    "ground": "#e6e7ea",
    "outbound": "#56b4e9",
    "on_task": "#009e73",
    "fighting": "#d55e00",
    "homebound": "#f0e442",
    "in_sight": "#cc79a7",
}

_TERRAIN = {
    "#cfe3c0": ("forest", "wood", "woods", "лес"),
    "#c9e2f2": ("water", "river", "lake", "sea", "река", "вода", "озеро", "море"),
    "#ddd0c8": ("town", "city", "village", "город", "деревня", "село"),
    "#ecdcb4": ("hill", "hills", "mountain", "mountains", "холм", "холмы", "горы"),
    "#cfe6df": ("marsh", "swamp", "болото"),
}
_OTHER_TERRAIN = ("#eadcec", "#f3edbd", "#dcdff2", "#f4dcd4", "#e0e8c8")
# Each has a hatch as well as a colour, and all are dark enough to write in.
_WEATHER = {
    "cloud": ("#5f6b7a", "o"),
    "rain": ("#1f7a8c", "//"),
    "storm": ("#7b3f9e", "xx"),
    "fog": ("#857a55", "--"),
    "night": ("#4a56a8", ".."),
    "darkness": ("#1b1b3a", "*"),
}
_OTHER_WEATHER = (("#117733", "\\\\"), ("#aa4499", "||"), ("#8a5a2b", "++"), ("#6f7a1c", "\\"))


def weather_looks(kinds: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The colour and hatch of each kind."""
    own = dict.fromkeys(kind for kind in kinds if kind not in _WEATHER)
    return _WEATHER | dict(zip(own, cycle(_OTHER_WEATHER), strict=False))


def terrain_colour(name: str) -> str:
    for colour, names in _TERRAIN.items():
        if name.casefold() in names:
            return colour
    return _OTHER_TERRAIN[zlib.crc32(name.encode()) % len(_OTHER_TERRAIN)]
