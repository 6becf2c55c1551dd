"""Colours for plots and pages, from the sets of Okabe and Ito and of Paul Tol.

Both sets were designed for colour-blind readers. One side is cool and the other warm.
"""

import zlib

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
}

_TERRAIN = {
    "#cfe3c0": ("forest", "wood", "woods", "лес"),
    "#c9e2f2": ("water", "river", "lake", "sea", "река", "вода", "озеро", "море"),
    "#ddd0c8": ("town", "city", "village", "город", "деревня", "село"),
    "#ecdcb4": ("hill", "hills", "mountain", "mountains", "холм", "холмы", "горы"),
    "#cfe6df": ("marsh", "swamp", "болото"),
}
_OTHER_TERRAIN = ("#eadcec", "#f3edbd", "#dcdff2", "#f4dcd4", "#e0e8c8")


def terrain_colour(name: str) -> str:
    for colour, names in _TERRAIN.items():
        if name.casefold() in names:
            return colour
    return _OTHER_TERRAIN[zlib.crc32(name.encode()) % len(_OTHER_TERRAIN)]
