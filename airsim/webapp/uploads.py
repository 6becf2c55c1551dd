"""Files that are brought into the app's folder. None of them ever replaces a file."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from airsim.base import files, maxima
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.reading.tables import SHEET_SUFFIXES
from airsim.reading.text import FileText, file_text
from airsim.scenario import sources
from airsim.webapp import links
from airsim.webapp.folder import Folder, too_large

PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
MOST_BYTES_AT_ONCE = 2 * maxima.PICTURE_BYTES
_SUFFIXES = (
    *sources.SUFFIXES, *PICTURES, *SHEET_SUFFIXES, ".txt", *links.TILED_MAPS, ".tsx", ".tsj",
)  # fmt: skip
_MOST_BYTES_IN_A_STEM = 150  # A whole name may have 255, and a scratch file's name is longer.
_KEY_OF_A_PLAN = re.compile(r'(?im)^\s*"?(map|airfields|phases)"?\s*:')


@dataclass(frozen=True)
class Upload:
    name: str  # on the user's own disk
    data: bytes

    def text(self) -> FileText:
        """The file as text, which is empty if it is binary."""
        try:
            return file_text(self.data, Path(self.name))
        except InputError:
            return FileText("")


def check(name: str, size: int) -> None:
    """Refuse a file before its bytes are read."""
    suffix = os.path.splitext(name)[1].lower()
    if suffix not in _SUFFIXES:
        message = tr("the app takes only these kinds of file: {kinds}", kinds=" ".join(_SUFFIXES))
        raise InputError(Problem(message, name))
    if size > (most := maxima.PICTURE_BYTES if suffix in PICTURES else maxima.FILE_BYTES):
        raise too_large(name, most)


def take(folder: Folder, uploads: Sequence[Upload], parent: str = "") -> list[str]:
    """Store files that came together, so that they still name each other. Gives their names."""
    paths = [folder.inside(parent + _safe_name(upload)) for upload in uploads]
    stored: dict[str, Path] = {}
    for index in sorted(range(len(uploads)), key=lambda n: _depth(uploads[n], paths[n])):
        upload, wanted = uploads[index], paths[index]
        data = upload.data
        if wanted.suffix.lower() in (*sources.SUFFIXES, *links.TILED_MAPS):
            old = upload.text()
            new = links.relinked(old.text, wanted, stored)
            data = data if new == old.text else old.bytes_of(new)
        paths[index] = _store(folder, wanted, data)
        # A campaign may name its scenarios and orders without their suffixes.
        bare = [sources.stem(wanted)] if wanted.suffix.lower() in sources.SUFFIXES else []
        for name in (upload.name, wanted.name, *bare):
            stored[links.comparable(name)] = paths[index]
    return list(map(folder.name_of, paths))


def with_files(folder: Folder, text: str, path: Path, given: Mapping[str, Path]) -> str:
    """A plan's text, naming the files given for its links. For a tileset, the map is copied."""
    maps = {}
    for link in links.links_in(text, path):
        file = links.target(link, path)
        if file.suffix.lower() in links.TILED_MAPS and links.is_there(file):
            old = links.map_text(file)
            if (new := links.relinked(old, file, given)) != old:
                maps[link] = _store(folder, file, new.encode())
    return links.relinked(text, path, maps | dict(given))


def _depth(upload: Upload, path: Path) -> int:
    """A file is stored after all that it may name."""
    if path.suffix.lower() not in sources.SUFFIXES:
        return int(path.suffix.lower() in links.TILED_MAPS)
    named = [Path(links.file_name(one)) for one in links.links_in(upload.text().text, path)]
    return 2 + any(one.suffix.lower() in ("", *sources.SUFFIXES) for one in named)


def _safe_name(upload: Upload) -> str:
    """The name is kept, as far as every system can have it."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", upload.name)
    stem, suffix = os.path.splitext(name)
    if suffix.lower() == ".txt" and _KEY_OF_A_PLAN.search(upload.text().text):
        # Notepad adds .txt to whatever name it is given.
        stem, suffix = os.path.splitext(stem if stem.endswith(sources.SUFFIXES) else stem + ".yaml")
    stem = stem.lstrip(". ").encode()[:_MOST_BYTES_IN_A_STEM].decode(errors="ignore") or "-"
    head, dot, rest = stem.partition(".")
    if files.slug(head) == f"{head.strip().lower()}-x":  # Windows keeps it for a device.
        head = files.slug(head)
    return head + dot + rest + suffix


def _store(folder: Folder, wanted: Path, data: bytes) -> Path:
    """Store the data under that name or a numbered one, unless the same file is there already."""
    parent, slash, name = folder.name_of(wanted).rpartition("/")
    stem = sources.stem(Path(name))
    wanted.parent.mkdir(parents=True, exist_ok=True)
    for path in folder.numbered(stem, name.removeprefix(stem), parent + slash):
        if path.is_file() and path.read_bytes() == data:
            return path
        with suppress(FileExistsError):
            path.touch(exist_ok=False)  # Of two uploads at once, only one gets this far.
            try:
                with files.replacing(path) as scratch:
                    scratch.write_bytes(data)
            except OSError:
                path.unlink()
                raise
            return path
    raise AssertionError("the numbered names never run out")
