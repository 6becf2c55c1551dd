"""The files that `map` names: a Tiled map, and a picture of the board."""

from functools import lru_cache
from pathlib import Path

from airsim.base import files, language, maxima
from airsim.base.errors import InputError, Problem, ignoring_warnings, reason_of
from airsim.base.language import tr
from airsim.reading.nodes import Node
from airsim.scenario.map.spec import TiledMap
from airsim.scenario.overrides import ORIGIN

_FORMATS = ("PNG", "JPEG", "WEBP")
# What the bytes of a HEIC photo begin with, after the length of its first block.
_HEIC = (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf")


def include_tiled(root: Node, folder: Path, problems: list[Problem]) -> None:
    """Put the map in place of its file's name, so that no variant needs the file again."""
    # The keys may not have been normalized yet.
    node = root.respelled().get("map", Node(None)).respelled().get("from", Node(None))
    if not node.value:
        return
    from airsim.scenario.map.tiled import read_tiled

    if isinstance(node.value, str):
        try:
            node.value = read_tiled(_path(node, folder))
        except InputError as error:
            problems += [one if one.line else node.problem(str(one)) for one in error.errors]
    if isinstance(node.value, TiledMap):
        problems += node.value.notices


def locate_picture(node: Node, folder: Path, problems: list[Problem]) -> None:
    """Make the picture's path absolute, so that it holds wherever the scenario is stored."""
    if not isinstance(node.value, str):
        return
    if fault := _picture_fault(path := _path(node, folder)):
        message = tr("cannot read {file!r} as a picture: {reason}", file=node.value, reason=fault)
        problems.append(node.problem(message))
    else:
        node.value = str(path.resolve())


def without_lost_picture(root: Node) -> Node:
    """Drop a picture that cannot be read, so that a stored result opens on any machine."""
    file = root.get("map", "picture", "file").value
    if isinstance(file, str) and _picture_fault(Path(file)):
        del root.value["map"].value["picture"]
    return root


def _path(node: Node, folder: Path) -> Path:
    """A path in a file starts from that file's folder, and one in an override from here."""
    return (Path() if node.file == ORIGIN else folder) / str(node.value).strip().replace("\\", "/")


def _picture_fault(path: Path) -> str:
    try:
        status = files.allowed(path).stat()
    except (OSError, ValueError) as error:
        return reason_of(error)
    return _decoding_fault(path.resolve(), (status.st_mtime_ns, status.st_size), language.current())


@lru_cache(8)
def _decoding_fault(path: Path, _version: object, _language: str) -> str:
    """Why the picture cannot be read, if it cannot. The unused arguments key the cache."""
    from PIL import Image, UnidentifiedImageError  # It is slow, and few scenarios need it.

    try:
        with ignoring_warnings(), Image.open(path, formats=_FORMATS) as picture:
            if picture.width * picture.height > maxima.PICTURE_PIXELS:
                return tr("it is over the limit of {limit:,} pixels", limit=maxima.PICTURE_PIXELS)
            if picture.format == "PNG":
                picture.verify()
            else:  # With no checksums, only decoding shows a cut. A small copy will do.
                picture.draft(None, (1, 1))
                picture.load()
    except UnidentifiedImageError:
        with path.open("rb") as file:
            if file.read(12)[4:].startswith(_HEIC):
                return tr(
                    "it is a HEIC photo; export it as a JPEG, or on an iPhone choose "
                    "Settings, Camera, Formats, Most Compatible and take it again"
                )
        return tr("it is not a PNG, JPEG or WebP; save it as one of those")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        return reason_of(error)
    return ""
