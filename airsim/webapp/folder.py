"""The folder that the app works in: what it holds, and what is added to it."""

import html
import io
import itertools
import os
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from airsim import files, limits
from airsim.errors import InputError, Problem
from airsim.language import tr
from airsim.output.gamefolder import is_game
from airsim.reading.yamlfile import read_yaml
from airsim.scenario import kinds, sources

OUTPUT = "output"
PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
_UPLOADS = (*sources.SUFFIXES, *PICTURES, ".csv", ".xlsx", ".txt", ".tmx", ".tmj", ".tsx", ".tsj")
_PAGES = ("report.html", "replay.html")
_DEEPEST = 3
_MOST_FOLDERS = 2000


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def inside(self, name: str) -> Path:
        """What a request names. Hidden files, the drafts among them, cannot be named."""
        parts = re.split(r"[/\\]", name)
        with files.confined_to(self.path):
            if any(not part or part.startswith(".") or ":" in part for part in parts):
                raise InputError(Problem(tr("this names no file in the app's folder"), name))
            return files.allowed(self.path.joinpath(*parts))

    def name_of(self, path: str | Path) -> str:
        return Path(os.path.relpath(self.path / path, self.path)).as_posix()

    def unused(self, stem: str, suffix: str, parent: str = "") -> Path:
        names = (f"{stem}{f'-{n}' * (n > 1)}{suffix}" for n in itertools.count(1))
        return next(
            path for name in names if not os.path.lexists(path := self.inside(parent + name))
        )

    def contents(self) -> dict[str, list[dict[str, Any]]]:
        """Scenarios, campaigns, games and results, the newest first."""
        found: dict[str, list[dict[str, Any]]] = {
            kind: [] for kind in ("scenario", "campaign", "game", "result")
        }
        for kind, path, more in self._walk():
            entry = {"file": self.name_of(path), "changed": path.stat().st_mtime} | more
            found.get(kind, []).append(entry)
        return {kind: sorted(own, key=lambda one: -one["changed"]) for kind, own in found.items()}

    def _walk(self) -> Iterator[tuple[str, Path, dict[str, Any]]]:
        for top, inner, names in itertools.islice(os.walk(self.path), _MOST_FOLDERS):
            here = Path(top)
            deeper = len(here.relative_to(self.path).parts) < _DEEPEST
            inner[:] = [name for name in inner if deeper and not name.startswith(".")]
            paths = [here / name for name in names if not name.startswith(".")]
            paths = [path for path in paths if files.is_allowed(path) and path.is_file()]
            if here != self.path and is_game(here):
                inner.clear()
                yield "game", here, {}
                continue
            if here != self.path and ".airsim" in names:
                pages = [here / name for name in _PAGES if here / name in paths]
                if pages:
                    yield "result", pages[0], {"title": _title(pages[0])}
                elif "job.json" in names:
                    yield "result", here, {"title": here.name, "unfinished": True}
                continue
            for path in paths:
                if path.suffix.lower() in sources.SUFFIXES:
                    yield _kind_of(path, path.stat().st_mtime_ns), path, {}

    def take(self, name: str, data: bytes, parent: str = "") -> str:
        """An upload never replaces a file. One that is there already is not stored twice."""
        stem, suffix = os.path.splitext(re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", name).lstrip(". "))
        if suffix.lower() not in _UPLOADS:
            message = tr(
                "the app takes only these kinds of file: {kinds}", kinds=" ".join(_UPLOADS)
            )
            raise InputError(Problem(message, name))
        if len(data) > (most := most_bytes(name)):
            raise too_large(name, most)
        stem = files.slug(stem) if files.slug(stem).endswith("-x") else stem[:100]
        path = self.inside(parent + stem + suffix)
        if not (path.is_file() and path.read_bytes() == data):
            path = self.unused(stem, suffix, parent)
            path.parent.mkdir(parents=True, exist_ok=True)
            with files.replacing(path) as scratch:
                scratch.write_bytes(data)
        return self.name_of(path)

    def zipped(self, name: str) -> bytes:
        """One side's handouts."""
        folder, packed = self.inside(name), io.BytesIO()
        if folder.parent.parent.name != "handouts":
            raise InputError(Problem(tr("this names no file in the app's folder"), name))
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(folder.iterdir()):
                if path.is_file() and not path.name.startswith("."):
                    archive.write(self.inside(f"{name}/{path.name}"), path.name)
        return packed.getvalue()


def most_bytes(name: str) -> int:
    is_picture = os.path.splitext(name)[1].lower() in PICTURES
    return limits.PICTURE_BYTES if is_picture else limits.FILE_BYTES


def too_large(name: str, most: int) -> InputError:
    return InputError(Problem(tr("this is over the limit of {most:,} bytes", most=most), name))


@lru_cache(1024)
def _kind_of(path: Path, _edition: int) -> str:
    """A file that cannot be read goes by its name, so that it can be opened and mended."""
    try:
        return kinds.kind_held(read_yaml(path, []), "scenario", sources.kind_of(path)) or ""
    except InputError:
        return sources.kind_of(path) if path.suffix.lower() != ".json" else ""


def _title(page: Path) -> str:
    with page.open(encoding="utf-8", errors="replace") as file:
        title = re.search("<title>(.*?)</title>", file.read(4000), re.DOTALL)
    return html.unescape(title[1]) if title else page.parent.name
