"""The files of the editor Tiled, in XML or JSON, as checked records.

pytiled-parser is not used, since it opens files itself and unpacks layers with no limit.
"""

import json
from collections import Counter
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal, NamedTuple, TypeVar
from xml.etree import ElementTree

from pydantic import AliasChoices, Field, ValidationError

from airsim.base import spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.reading.text import read_text
from airsim.reading.values import Spec

Part = TypeVar("Part", bound=Spec)
Pixels = Annotated[float, Field(ge=-1e6, le=1e6)]
_NAMING_PROPERTIES = ("terrain", "type", "class", "kind", "name")
_XML_LISTS = {
    "layer": "layers", "group": "layers", "tileset": "tilesets", "tile": "tiles",
    "wangset": "wangsets", "wangcolor": "colors", "wangtile": "wangtiles", "terrain": "terrains",
}  # fmt: skip


class TileName(NamedTuple):
    text: str
    is_terrain: bool  # or else it may be only a road or an ornament


class _Property(Spec):
    name: str
    type: str = "string"
    value: Any = None


class _Tile(Spec):
    id: int = 0
    kind: str = Field("", validation_alias=AliasChoices("class", "type"))
    image: str = ""
    properties: list[_Property] = Field(default_factory=list)
    terrain: str | list[int] = ""  # before Tiled 1.5: the terrain at each corner, from 0

    def name(self, painted: TileName | None) -> TileName | None:
        texts = {
            one.name.casefold(): one.value
            for one in self.properties
            if one.type == "string" and isinstance(one.value, str)
        }
        given = [texts.get("terrain"), self.kind, *map(texts.get, _NAMING_PROPERTIES)]
        hinted = [PureWindowsPath(self.image).stem, *(texts.values() if len(texts) == 1 else ())]
        names = [TileName(spelling.identifier(text or ""), True) for text in given]
        names += [painted] if painted else []
        names += [TileName(spelling.identifier(text), False) for text in hinted]
        return next((name for name in names if name.text), None)


class _NamedPart(Spec):
    name: str = ""


class _PaintedTile(Spec):
    tileid: int
    wangid: str | list[int]  # the terrain at each corner and edge, from 1


class _TerrainSet(Spec):
    type: str = "corner"
    colors: list[_NamedPart] = Field(default_factory=list)
    wangtiles: list[_PaintedTile] = Field(default_factory=list)


class Tileset(Spec):
    firstgid: int = 1
    source: str = ""
    tiles: list[_Tile] = Field(default_factory=list)
    wangsets: list[_TerrainSet] = Field(default_factory=list)
    terrains: list[_NamedPart] = Field(default_factory=list)

    def names(self) -> dict[int, TileName]:
        """By each tile's number in this set."""
        painted = {
            tile.id: TileName(name, True)
            for tile in self.tiles
            if (name := _commonest(tile.terrain, self.terrains, first=0))
        }
        # A set of edges draws roads and fences, so any other set goes before it.
        for terrains in sorted(self.wangsets, key=lambda one: one.type == "edge"):
            for one in terrains.wangtiles:
                if name := _commonest(one.wangid, terrains.colors, first=1):
                    painted.setdefault(one.tileid, TileName(name, terrains.type != "edge"))
        return painted | {
            tile.id: found for tile in self.tiles if (found := tile.name(painted.get(tile.id)))
        }


def _commonest(marks: str | list[int], terrains: list[_NamedPart], first: int) -> str:
    """The terrain that most of a tile is painted with; of two equal ones, the earlier."""
    numbers = marks.split(",") if isinstance(marks, str) else map(str, marks)
    counts = Counter(int(number) - first for number in numbers if number.isdecimal())
    known = sorted(index for index in counts if 0 <= index < len(terrains))
    return spelling.identifier(terrains[max(known, key=counts.__getitem__)].name) if known else ""


class TileBlock(Spec):
    x: int = 0
    y: int = 0
    width: Annotated[int, Field(ge=0)] = 0
    height: Annotated[int, Field(ge=0)] = 0
    data: str | list[int] | None = None


class TileLayer(TileBlock):
    type: Literal["tilelayer", "group", "objectgroup", "imagelayer"] = "tilelayer"
    name: str = ""
    visible: bool = True
    opacity: float = 1
    offsetx: Pixels = 0
    offsety: Pixels = 0
    encoding: Literal["csv", "base64"] = "csv"
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    chunks: list[TileBlock] = Field(default_factory=list)
    layers: list["TileLayer"] = Field(default_factory=list)


class Map(Spec):
    width: Annotated[int, Field(ge=0)]
    height: Annotated[int, Field(ge=0)]
    tilewidth: Annotated[int, Field(ge=1)] = 32
    tileheight: Annotated[int, Field(ge=1)] = 32
    hexsidelength: Annotated[int, Field(ge=0)] = 16
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    infinite: bool = False
    tilesets: list[Tileset] = Field(default_factory=list)
    layers: list[TileLayer] = Field(default_factory=list)


def read_map(path: Path, problems: list[Problem]) -> Map:
    document = _document(path, problems)
    orientation = document.get("orientation")
    if orientation == "hexagonal":
        return _checked(Map, document, path)
    message = (
        tr(
            "this map is {orientation}, not hexagonal; "
            "in Tiled, set its orientation to Hexagonal (Staggered)",
            orientation=orientation[:40],
        )
        if isinstance(orientation, str)
        else tr("this is not a Tiled map: it has no orientation")
    )
    raise InputError(Problem(message, str(path)))


def read_tileset(path: Path, problems: list[Problem]) -> Tileset:
    return _checked(Tileset, _document(path, problems), path)


def _checked(model: type[Part], document: dict[str, Any], path: Path) -> Part:
    try:
        return model.model_validate(document)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = ".".join(map(str, error["loc"][:8]))
        message = tr("this is not as Tiled writes it: {reason}", reason=error["msg"])
        raise InputError(Problem(message, str(path), None, place)) from None


def _document(path: Path, problems: list[Problem]) -> dict[str, Any]:
    """A map or a tileset, laid out as in Tiled's JSON whichever format the file has."""
    text, line = read_text(path, problems), None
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
        elif child.tag in ("data", "wangsets", "terraintypes"):
            found |= _from_xml(child)
    return found | lists
