"""A hexagonal map from the editor Tiled: its size, its layout and the terrain of each hex."""

import base64
import json
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal, TypeVar
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from pydantic import AliasChoices, Field, ValidationError

from airsim import limits, spelling
from airsim.errors import InputError, Problem
from airsim.language import tr
from airsim.reading.text import read_text
from airsim.reading.values import Spec
from airsim.scenario.mapspec import TiledMap

Tiles = NDArray[np.uint32]
Patch = tuple[int, int, Tiles]  # the x and y of its top left cell, and its rows
Part = TypeVar("Part", bound=Spec)
_WITHOUT_FLAGS = 0x0FFFFFFF  # The top four bits turn and flip the tile's picture.
_NAMING_PROPERTIES = ("terrain", "type", "class", "kind", "name")
_XML_LISTS = {
    "layer": "layers",
    "group": "layers",
    "tileset": "tilesets",
    "tile": "tiles",
}


class _Property(Spec):
    name: str
    type: str = "string"
    value: Any = None


class _Tile(Spec):
    id: int = 0
    kind: str = Field("", validation_alias=AliasChoices("class", "type"))
    image: str = ""
    properties: list[_Property] = Field(default_factory=list)

    def terrain(self) -> str:
        texts = {
            one.name.casefold(): one.value
            for one in self.properties
            if one.type == "string" and isinstance(one.value, str)
        }
        names = [texts.get("terrain"), self.kind, *map(texts.get, _NAMING_PROPERTIES)]
        names += [PureWindowsPath(self.image).stem, *(texts.values() if len(texts) == 1 else ())]
        return next(filter(None, (spelling.identifier(name or "") for name in names)), "")


class _Tileset(Spec):
    firstgid: int = 1
    source: str = ""
    tiles: list[_Tile] = Field(default_factory=list)


class _Tiles(Spec):
    x: int = 0
    y: int = 0
    width: Annotated[int, Field(ge=0)] = 0
    height: Annotated[int, Field(ge=0)] = 0
    data: str | list[int] | None = None


class _TileLayer(_Tiles):
    type: Literal["tilelayer", "group", "objectgroup", "imagelayer"] = "tilelayer"
    name: str = ""
    visible: bool = True
    encoding: Literal["csv", "base64"] = "csv"
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    chunks: list[_Tiles] = Field(default_factory=list)
    layers: list["_TileLayer"] = Field(default_factory=list)


class _Map(Spec):
    width: Annotated[int, Field(ge=0)]
    height: Annotated[int, Field(ge=0)]
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    infinite: bool = False
    tilesets: list[_Tileset] = Field(default_factory=list)
    layers: list[_TileLayer] = Field(default_factory=list)


def read_tiled(path: Path) -> TiledMap:
    document = _document(path)
    orientation = document.get("orientation")
    try:
        if not isinstance(orientation, str):
            raise ValueError(tr("this is not a Tiled map: it has no orientation"))
        if orientation != "hexagonal":
            raise ValueError(
                tr(
                    "this map is {orientation}, not hexagonal; "
                    "in Tiled, set its orientation to Hexagonal (Staggered)",
                    orientation=orientation[:40],
                )
            )
        return _board(_checked(_Map, document, path), path.parent)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(Problem(str(error), str(path))) from None


def _board(tiled: _Map, folder: Path) -> TiledMap:
    if not tiled.infinite:
        _check_size(tiled.width, tiled.height)
    patches = list(_patches(tiled))
    left, top, columns, rows = (
        _painted_area(patches) if tiled.infinite else (0, 0, tiled.width, tiled.height)
    )
    _check_size(columns, rows)
    used = sorted({number for *_, tiles in patches for number in np.unique(tiles).tolist()} - {0})
    if len(used) > limits.VALUES:
        raise ValueError(
            tr("the map is over the limit of {limit:,} different tiles", limit=limits.VALUES)
        )
    names = _terrain_names(used, tiled.tilesets, folder)
    named = np.array(list(names), np.uint32)
    # The top tile shows, but a decoration with no name does not hide the terrain under it.
    any_tile, named_tile = np.zeros((2, rows, columns), np.uint32)
    for x, y, tiles in patches:
        area = np.s_[y - top : y - top + len(tiles), x - left : x - left + tiles.shape[1]]
        if min(x - left, y - top) < 0 or any_tile[area].shape != tiles.shape:
            raise ValueError(tr("a layer has tiles outside the map"))
        np.copyto(any_tile[area], tiles, where=tiles > 0)
        np.copyto(named_tile[area], tiles, where=np.isin(tiles, named))
    terrain: dict[str, list[tuple[int, int]]] = {}
    for column, numbers in enumerate(np.where(named_tile, named_tile, any_tile).T.tolist(), 1):
        for row, number in enumerate(numbers, 1):
            if number:
                terrain.setdefault(names.get(number, f"tile {number}"), []).append((column, row))
    # Tiled counts from 0, so its odd lines are our even ones, unless the origin moves by one.
    flat = tiled.staggeraxis == "x"
    even = (tiled.staggerindex == "odd") == ((left if flat else top) % 2 == 0)
    layout = f"{'flat' if flat else 'pointy'}-{'even' if even else 'odd'}"
    return TiledMap(columns, rows, layout, terrain)


def _check_size(columns: int, rows: int) -> None:
    if not columns or not rows:
        raise ValueError(tr("the map has no hexes"))
    if max(columns, rows) > limits.MAP_SIDE or columns * rows > limits.MAP_HEXES:
        raise ValueError(
            tr(
                "the map, {columns} by {rows}, is over the limit of {limit:,} hexes and "
                "{longest} to a side",
                columns=columns,
                rows=rows,
                limit=limits.MAP_HEXES,
                longest=limits.MAP_SIDE,
            )
        )


def _painted_area(patches: list[Patch]) -> tuple[int, int, int, int]:
    if not patches:
        raise ValueError(tr("an infinite map is as large as its visible tiles, and this has none"))
    left, top = min(x for x, _, _ in patches), min(y for _, y, _ in patches)
    right = max(x + tiles.shape[1] for x, _, tiles in patches)
    bottom = max(y + len(tiles) for _, y, tiles in patches)
    return left, top, right - left, bottom - top


def _visible(layers: list[_TileLayer]) -> Iterator[_TileLayer]:
    for layer in layers:
        if layer.visible and layer.type == "group":
            yield from _visible(layer.layers)
        elif layer.visible and layer.type == "tilelayer":
            yield layer


def _patches(tiled: _Map) -> Iterator[Patch]:
    """The painted part of each layer or chunk, from the bottom layer up."""
    chunks = [
        (layer, chunk)
        for layer in _visible(tiled.layers)
        for chunk in layer.chunks or ([] if tiled.infinite and not layer.data else [layer])
    ]
    if sum(4 * chunk.width * chunk.height for _, chunk in chunks) > limits.UNPACKED_BYTES:
        raise ValueError(
            tr(
                "the layers unpack to over the limit of {limit:,} bytes",
                limit=limits.UNPACKED_BYTES,
            )
        )
    for layer, chunk in chunks:
        try:
            tiles = _decoded(chunk, layer)
        except (ValueError, OverflowError, OSError, zlib.error) as error:
            raise ValueError(
                tr(
                    "the layer {name!r} is damaged: {reason}",
                    name=layer.name,
                    reason=str(error)[:100],
                )
            ) from None
        if tiles.any():
            top, bottom = np.flatnonzero(tiles.any(axis=1))[[0, -1]].tolist()
            left, right = np.flatnonzero(tiles.any(axis=0))[[0, -1]].tolist()
            yield chunk.x + left, chunk.y + top, tiles[top : bottom + 1, left : right + 1]


def _decoded(chunk: _Tiles, layer: _TileLayer) -> Tiles:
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
        raise ValueError(
            tr("it should hold {count} tiles, and holds {found}", count=count, found=found)
        )
    return (tiles & np.uint32(_WITHOUT_FLAGS)).reshape(chunk.height, chunk.width)


def _unpacked(data: bytes, compression: str, most: int) -> bytes:
    if compression == "zstd":
        import pyarrow

        return bytes(pyarrow.input_stream(pyarrow.py_buffer(data), "zstd").read(most))
    # 32 lets zlib take a gzip header as well as its own.
    return zlib.decompressobj(zlib.MAX_WBITS + 32).decompress(data, most) if compression else data


def _terrain_names(used: list[int], tilesets: list[_Tileset], folder: Path) -> dict[int, str]:
    """The name of each tile that has one. A tileset that no tile comes from is not opened."""
    tilesets = sorted(tilesets, key=lambda tileset: tileset.firstgid)

    @cache
    def outside(path: Path) -> dict[int, _Tile]:
        return {tile.id: tile for tile in _checked(_Tileset, _document(path), path).tiles}

    @cache
    def tiles_of(index: int) -> dict[int, _Tile]:
        if source := tilesets[index].source:
            return outside((folder / source.replace("\\", "/")).resolve())
        return {tile.id: tile for tile in tilesets[index].tiles}

    names = {}
    for number in used:
        index = bisect_right(tilesets, number, key=lambda tileset: tileset.firstgid) - 1
        tile = tiles_of(index).get(number - tilesets[index].firstgid) if index >= 0 else None
        if tile and (name := tile.terrain()):
            names[number] = name
    return names


def _checked(model: type[Part], document: dict[str, Any], path: Path) -> Part:
    try:
        return model.model_validate(document)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = ".".join(map(str, error["loc"][:8]))
        message = tr("this is not as Tiled writes it: {reason}", reason=error["msg"])
        raise InputError(Problem(message, str(path), None, place)) from None


def _document(path: Path) -> dict[str, Any]:
    """A map or a tileset, laid out as in Tiled's JSON whichever format the file has."""
    text, line = read_text(path, []), None
    try:
        if not text.lstrip().startswith("<"):
            document = json.loads(text)
        elif "<!ENTITY" in text:
            raise ValueError(tr("it declares entities, which Tiled never does"))
        else:
            document = _from_xml(ElementTree.fromstring(text.lstrip()))
        if isinstance(document, dict):
            return document
        reason = tr("it has no keys")
    except ElementTree.ParseError as error:
        reason, line = str(error).partition(":")[0], error.position[0]
    except json.JSONDecodeError as error:
        reason, line = error.msg, error.lineno
    except RecursionError:
        reason = tr("it is nested too deep")
    except ValueError as error:
        reason = str(error)
    message = tr("cannot read this as Tiled's XML or JSON: {reason}", reason=reason)
    raise InputError(Problem(message, str(path), line))


def _from_xml(element: ElementTree.Element) -> dict[str, Any]:
    found: dict[str, Any] = dict(element.attrib)
    if element.tag in ("data", "chunk"):
        cells = [tile.get("gid", "0") for tile in element.iterfind("tile")]
        found["data"] = ",".join(cells) or (element.text or "").strip()
        return found | {"chunks": [_from_xml(chunk) for chunk in element.iterfind("chunk")]}
    if element.tag == "group":
        found["type"] = "group"
    lists: dict[str, list[dict[str, Any]]] = {}
    for child in element:
        if child.tag in _XML_LISTS:
            lists.setdefault(_XML_LISTS[child.tag], []).append(_from_xml(child))
        elif child.tag == "properties":
            lists["properties"] = [{"value": one.text} | one.attrib for one in child]
        elif child.tag == "image":
            found["image"] = child.get("source", "")
        elif child.tag == "data":
            found |= _from_xml(child)
    return found | lists
