"""A hexagonal map from the editor Tiled: its size, its layout and the terrain of each hex."""

import base64
import math
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from airsim.base import maxima
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.reading.nodes import notices_in
from airsim.scenario.map import tiledfile
from airsim.scenario.map.spec import TiledMap
from airsim.scenario.map.tiledfile import Map, TileBlock, TileLayer, TileName, Tileset

Tiles = NDArray[np.uint32]
Patch = tuple[int, int, Tiles]  # the x and y of its top left cell, and its rows
_WITHOUT_FLAGS = 0x0FFFFFFF  # The top four bits turn and flip the tile's picture.
_MOST_WARNINGS = 10


def read_tiled(path: Path) -> TiledMap:
    problems: list[Problem] = []
    tiled, warnings = tiledfile.read_map(path, problems), list[str]()
    try:
        if not tiled.infinite:
            _check_size(tiled.width, tiled.height)
        patches = list(_patches(tiled, warnings))
        area = _painted_area(patches) if tiled.infinite else (0, 0, tiled.width, tiled.height)
        left, top, columns, rows = area
        _check_size(columns, rows)
        names = _tile_names(patches, tiled.tilesets, path.parent, problems)
        terrain = _terrain(patches, area, names, warnings)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(Problem(str(error), str(path))) from None
    # Tiled counts from 0, so its odd lines are our even ones, unless the origin moves by one.
    flat = tiled.staggeraxis == "x"
    even = (tiled.staggerindex == "odd") == ((left if flat else top) % 2 == 0)
    layout = f"{'flat' if flat else 'pointy'}-{'even' if even else 'odd'}"
    problems += [Notice(warning, str(path), code="tiled_doubt") for warning in warnings]
    return TiledMap(columns, rows, layout, terrain, notices_in(problems))


def _terrain(
    patches: list[Patch],
    area: tuple[int, int, int, int],
    names: dict[int, TileName],
    warnings: list[str],
) -> dict[str, list[tuple[int, int]]]:
    """The hexes of each terrain. The top tile wins, unless it may be only an ornament."""
    left, top, columns, rows = area
    named = np.array(list(names), np.uint32)
    sure = np.array([number for number in names if names[number].is_terrain], np.uint32)
    any_tile, named_tile, under_named, sure_tile = np.zeros((4, rows, columns), np.uint32)
    for x, y, tiles in patches:
        cells = np.s_[y - top : y - top + len(tiles), x - left : x - left + tiles.shape[1]]
        is_named = np.isin(tiles, named)
        np.copyto(any_tile[cells], tiles, where=tiles > 0)
        np.copyto(under_named[cells], named_tile[cells], where=is_named)
        np.copyto(named_tile[cells], tiles, where=is_named)
        np.copyto(sure_tile[cells], tiles, where=np.isin(tiles, sure))
    taken = np.where(sure_tile, sure_tile, np.where(named_tile, named_tile, any_tile))
    runner_up = np.where(taken == named_tile, under_named, named_tile)
    unsure = (runner_up > 0) & (named_tile != sure_tile)
    pairs = dict.fromkeys(zip(taken[unsure].tolist(), runner_up[unsure].tolist(), strict=True))
    name_pairs = dict.fromkeys((names[one].text, names[other].text) for one, other in pairs)
    warnings += [
        tr(
            "where the tiles {taken!r} and {other!r} share a hex, its terrain is taken to be "
            "{taken!r}; if that is wrong, give {other!r} a class in Tiled",
            taken=one,
            other=other,
        )
        for one, other in [pair for pair in name_pairs if pair[0] != pair[1]][:_MOST_WARNINGS]
    ]
    terrain: dict[str, list[tuple[int, int]]] = {}
    for column, numbers in enumerate(taken.T.tolist(), 1):
        for row, number in enumerate(numbers, 1):
            if number:
                name = names[number].text if number in names else f"tile {number}"
                terrain.setdefault(name, []).append((column, row))
    return terrain


def _check_size(columns: int, rows: int) -> None:
    if not columns or not rows:
        raise ValueError(tr("the map has no hexes"))
    if max(columns, rows) > maxima.MAP_SIDE or columns * rows > maxima.MAP_HEXES:
        message = tr(
            "the map, {columns} by {rows}, is over the limit of {limit:,} hexes and "
            "{longest} to a side",
            columns=columns,
            rows=rows,
            limit=maxima.MAP_HEXES,
            longest=maxima.MAP_SIDE,
        )
        raise ValueError(message)


def _painted_area(patches: list[Patch]) -> tuple[int, int, int, int]:
    if not patches:
        raise ValueError(tr("an infinite map is as large as its visible tiles, and this has none"))
    left, top = min(x for x, _, _ in patches), min(y for _, y, _ in patches)
    right = max(x + tiles.shape[1] for x, _, tiles in patches)
    bottom = max(y + len(tiles) for _, y, tiles in patches)
    return left, top, right - left, bottom - top


def _visible(layers: list[TileLayer], x: float = 0, y: float = 0) -> Iterator[TileLayer]:
    """The tile layers, each with the offsets of its groups added to its own."""
    for layer in layers:
        right, down = x + layer.offsetx, y + layer.offsety
        if layer.visible and layer.opacity > 0 and layer.type == "group":
            yield from _visible(layer.layers, right, down)
        elif layer.visible and layer.opacity > 0 and layer.type == "tilelayer":
            yield layer.model_copy(update={"offsetx": right, "offsety": down})


def _patches(tiled: Map, warnings: list[str]) -> Iterator[Patch]:
    """The painted part of each layer or chunk, from the bottom layer up."""
    chunks = [
        (layer, chunk)
        for layer in _visible(tiled.layers)
        for chunk in layer.chunks or ([] if tiled.infinite and not layer.data else [layer])
    ]
    if sum(4 * chunk.width * chunk.height for _, chunk in chunks) > maxima.UNPACKED_BYTES:
        message = tr(
            "the layers unpack to over the limit of {limit:,} bytes", limit=maxima.UNPACKED_BYTES
        )
        raise ValueError(message)
    for layer, chunk in chunks:
        try:
            tiles = _decoded(chunk, layer)
        except (ValueError, OverflowError, OSError, zlib.error) as error:
            message = tr(
                "the layer {name!r} is damaged: {reason}", name=layer.name, reason=str(error)[:100]
            )
            raise ValueError(message) from None
        if (_on_map(chunk.x, chunk.y, tiles, tiled) != tiles).any():
            raise ValueError(tr("a layer has tiles outside the map"))
        for x, y, moved in _as_shown(chunk.x, chunk.y, tiles, layer, tiled):
            kept = _on_map(x, y, moved, tiled)
            if (kept != moved).any():
                message = tr(
                    "the offset of the layer {name!r} puts tiles off the map; they are left out",
                    name=layer.name,
                )
                warnings.append(message)
            if kept.any():
                top, bottom = np.flatnonzero(kept.any(axis=1))[[0, -1]].tolist()
                left, right = np.flatnonzero(kept.any(axis=0))[[0, -1]].tolist()
                yield x + left, y + top, kept[top : bottom + 1, left : right + 1]


def _on_map(x: int, y: int, tiles: Tiles, tiled: Map) -> Tiles:
    if tiled.infinite:
        return tiles
    rows, columns = np.ogrid[: len(tiles), : tiles.shape[1]]
    inside = (
        (rows >= -y) & (rows < tiled.height - y) & (columns >= -x) & (columns < tiled.width - x)
    )
    return np.where(inside, tiles, np.uint32(0))


def _as_shown(x: int, y: int, tiles: Tiles, layer: TileLayer, tiled: Map) -> Iterator[Patch]:
    """An offset takes each tile to the nearest hex, which differs for odd and even lines."""
    if not (layer.offsetx or layer.offsety):
        yield x, y, tiles
        return
    flat = tiled.staggeraxis == "x"
    # A line is a column of a flat-topped map, or a row of a pointy-topped one.
    sizes, offsets = (tiled.tilewidth, tiled.tileheight), (layer.offsetx, layer.offsety)
    across, along = (0, 1) if flat else (1, 0)
    lines = offsets[across] / ((sizes[across] + tiled.hexsidelength) / 2)
    hexes = offsets[along] / sizes[along]
    rows, columns = np.ogrid[: len(tiles), : tiles.shape[1]]
    for parity in (0, 1):
        # One line over, the hexes lie half a hex further on, or half a hex back.
        half = -0.5 if parity == (tiled.staggerindex == "odd") else 0.5
        moves = [
            (over, round(hexes - half * (over % 2)))
            for over in (math.floor(lines), math.floor(lines) + 1)
        ]
        _, *move = min(
            (0.75 * (over - lines) ** 2 + (on + half * (over % 2) - hexes) ** 2, over, on)
            for over, on in moves
        )
        own = (columns + x % 2 if flat else rows + y % 2) % 2 == parity
        yield x + int(move[across]), y + int(move[along]), np.where(own, tiles, np.uint32(0))


def _decoded(chunk: TileBlock, layer: TileLayer) -> Tiles:
    count, data = chunk.width * chunk.height, chunk.data or []
    if isinstance(data, list):
        tiles = np.array(data, np.uint32)
    elif layer.encoding == "csv":
        tiles = np.array([int(cell) for cell in data.replace(",", " ").split()], np.uint32)
    else:
        # One tile more than there should be is enough to tell that there are too many.
        packed = _unpacked(base64.b64decode(data), layer.compression, 4 * (count + 1))
        tiles = np.frombuffer(packed, "<u4", len(packed) // 4)
    if len(tiles) != count:
        found = len(tiles) if len(tiles) < count else tr("more")
        message = tr("it should hold {count} tiles, and holds {found}", count=count, found=found)
        raise ValueError(message)
    return (tiles & np.uint32(_WITHOUT_FLAGS)).reshape(chunk.height, chunk.width)


def _unpacked(data: bytes, compression: str, most: int) -> bytes:
    if compression == "zstd":
        import pyarrow

        return bytes(pyarrow.input_stream(pyarrow.py_buffer(data), "zstd").read(most))
    # 32 lets zlib take a gzip header as well as its own.
    return zlib.decompressobj(zlib.MAX_WBITS + 32).decompress(data, most) if compression else data


def _tile_names(
    patches: list[Patch], tilesets: list[Tileset], folder: Path, problems: list[Problem]
) -> dict[int, TileName]:
    """The name of each tile that has one. A tileset that no tile comes from is not opened."""
    used = sorted({number for *_, tiles in patches for number in np.unique(tiles).tolist()} - {0})
    if len(used) > maxima.VALUES:
        message = tr("the map is over the limit of {limit:,} different tiles", limit=maxima.VALUES)
        raise ValueError(message)
    tilesets = sorted(tilesets, key=lambda tileset: tileset.firstgid)

    @cache
    def outside(path: Path) -> dict[int, TileName]:
        return tiledfile.read_tileset(path, problems).names()

    @cache
    def names_in(index: int) -> dict[int, TileName]:
        if source := tilesets[index].source:
            return outside((folder / source.replace("\\", "/")).resolve())
        return tilesets[index].names()

    names = {}
    for number in used:
        index = bisect_right(tilesets, number, key=lambda tileset: tileset.firstgid) - 1
        if index >= 0 and (name := names_in(index).get(number - tilesets[index].firstgid)):
            names[number] = name
    return names
