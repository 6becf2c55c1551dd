"""Unsaved work, and its history. It is kept on disk, so that nothing is lost with a tab or the app.

A draft is a list of whole files, byte for byte, each stored under its fingerprint.
"""

import hashlib
import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from filelock import FileLock

from airsim.base import files, maxima
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.reading.spans import usual_line_end
from airsim.reading.text import FileText, file_text, read_bytes
from airsim.version import FORMAT
from airsim.webapp.folder import Folder, too_large

DRAFTS = ".airsim-app"
_RECORD = "draft.json"
_MOST_STEPS = 1000
_LINE_END = re.compile(r"\r\n?|\n")


class StaleError(Exception):
    """The request was made from a state of the draft or of its file that is no longer so."""


@dataclass
class _History:
    format: int = FORMAT
    revision: int = 0
    steps: list[str] = field(default_factory=list)
    at: int = -1
    base: str = ""  # what the file held when it was last opened or saved
    pinned: str | None = None
    name: str | None = None
    # For each step whose grid has a mistake, the last sound grid. Its hexes are written for that.
    grids: dict[str, dict[str, Any]] = field(default_factory=dict)
    spare_side: str | None = None  # the side that has nothing on the map for now


@contextmanager
def locked(folder: Folder) -> Iterator[None]:
    """Two apps may work in one folder, so whoever uses a draft holds this."""
    files.allowed(folder.path / DRAFTS).mkdir(exist_ok=True)
    with FileLock(files.allowed(folder.path / DRAFTS / "lock"), is_singleton=True):
        yield


def home_of(folder: Folder, name: str) -> Path:
    return files.allowed(folder.path / DRAFTS / files.fingerprint(name))


class Draft:
    def __init__(self, folder: Folder, name: str) -> None:
        self.name, self.path = name, folder.inside(name)
        self._home = home_of(folder, name)
        if not self._home.exists():
            self._adopt_orphan(folder)
        self._record = _history_in(self._home)
        if self._record.format != FORMAT:
            message = tr("a newer airsim has left unsaved work on this file; open it with that")
            raise InputError(Problem(message, name))

    @property
    def revision(self) -> int:
        return self._record.revision

    @property
    def data(self) -> bytes:
        return read_bytes(self._home / self._step)

    @property
    def text(self) -> str:
        """Every character, line ends and odd spaces included."""
        return self._read(self._step).text

    @property
    def text_in_a_box(self) -> str:
        """A browser's text box has one kind of line end."""
        return _LINE_END.sub("\n", self.text)

    @property
    def notices(self) -> list[Notice]:
        return self._read(self._step).notices(str(self.path))

    @property
    def pinned(self) -> str | None:
        return self._record.pinned and self._read(self._record.pinned).text

    @property
    def grid(self) -> dict[str, Any] | None:
        return self._record.grids.get(self._step)

    @property
    def spare_side(self) -> str | None:
        return self._record.spare_side

    @property
    def is_new(self) -> bool:
        return not self._record.steps

    @property
    def is_unsaved(self) -> bool:
        return not self.is_new and self._step != self._record.base

    def catch_up(self) -> None:
        """With nothing unsaved, the draft follows its file, as a step that can be undone."""
        if self.is_new or (not self.is_unsaved and self._conflict()):
            self.take_file()
        elif self._record.name != self.name:
            self._store()

    def standing(self) -> dict[str, object]:
        record = self._record
        return {
            "file": self.name,
            "revision": record.revision,
            "unsaved": self.is_unsaved or not self.path.exists(),
            "conflict": self._conflict(),
            "canUndo": record.at > 0,
            "canRedo": record.at < len(record.steps) - 1,
            "pinned": record.pinned is not None,
            "asPinned": record.pinned == self._step,
        }

    def take_file(self) -> None:
        data = read_bytes(self.path)
        file_text(data, self.path)  # It refuses what is not text.
        self._record.base = _fingerprint(data)
        self._add(data)

    def change(
        self, text: str, grid: dict[str, Any] | None = None, spare_side: str | None = None
    ) -> None:
        """The text is stored in the file's own encoding."""
        data, record = self._bytes_of(text), self._record
        record.grids.pop(_fingerprint(data), None)
        record.grids |= {_fingerprint(data): grid} if grid else {}
        record.spare_side = spare_side or record.spare_side
        self._add(data)

    def retype(self, text: str, *, continuing: bool = False) -> None:
        """Take a whole text. Its lines keep the ends that they had.

        Typing that is `continuing` takes the place of the last step, so one Undo takes it all back.
        """
        record, data = self._record, self._bytes_of(_with_line_ends(text, self.text))
        self._add(data, replacing=continuing and record.at > 0 and self._step != record.base)

    def step(self, steps: int) -> None:
        record = self._record
        record.at = max(0, min(len(record.steps) - 1, record.at + steps))
        self._store()

    def pin(self, pinned: bool) -> None:
        self._record.pinned = self._step if pinned else None
        self._store()

    def back_to_pinned(self) -> None:
        self._add(read_bytes(self._home / (self._record.pinned or self._step)))

    def save(self, over: str | None) -> None:
        """`over` is the conflict that the user has seen. Undo then brings the other text back."""
        data = self.data
        if conflict := self._conflict():
            if over != conflict:
                raise StaleError
            self._add(read_bytes(self.path))
            self._add(data)
        self.write_to(self.path.resolve())
        self._record.base = _fingerprint(data)
        self._store()

    def write_to(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        _write(path, self.data)

    @property
    def _step(self) -> str:
        return self._record.steps[self._record.at]

    def _read(self, digest: str) -> FileText:
        return file_text(read_bytes(self._home / digest), self.path)

    def _bytes_of(self, text: str) -> bytes:
        data = self._read(self._step).bytes_of(text)
        if file_text(data, self.path).text != text:  # It would pass for another code page.
            data = text.encode("utf-8-sig", "replace")
        if len(data) > maxima.FILE_BYTES:
            raise too_large(self.name, maxima.FILE_BYTES)
        return data

    def _conflict(self) -> str | None:
        """The fingerprint of the file, if it is not what the draft began from."""
        digest = _fingerprint(read_bytes(self.path)) if self.path.exists() else self._record.base
        return None if digest == self._record.base else digest

    def _add(self, data: bytes, *, replacing: bool = False) -> None:
        record, digest, before = self._record, _fingerprint(data), {*self._record.steps}
        if self.is_new or digest != self._step:
            self._home.mkdir(parents=True, exist_ok=True)
            _write(self._home / digest, data)
            earlier = record.steps[: record.at + (not replacing)]
            steps = earlier if earlier[-1:] == [digest] else [*earlier, digest]
            record.steps = steps[-_MOST_STEPS:]
            record.at = len(record.steps) - 1
        dropped = before - {*record.steps, record.pinned}
        record.grids = {step: grid for step, grid in record.grids.items() if step not in dropped}
        self._store()
        for one in dropped:
            files.allowed(self._home / one).unlink(missing_ok=True)

    def _store(self) -> None:
        self._record.revision += 1
        self._record.name = self.name
        files.write_json(self._home / _RECORD, asdict(self._record))

    def _adopt_orphan(self, folder: Folder) -> None:
        """A file that was renamed or moved outside the app is known by what it holds."""
        for home in sorted(path.parent for path in self._home.parent.glob(f"*/{_RECORD}")):
            record = _history_in(home)
            with suppress(InputError, OSError):
                is_orphan = record.name and not folder.inside(record.name).exists()
                if is_orphan and record.base == _fingerprint(read_bytes(self.path)):
                    files.patiently(home.rename, self._home)
                    files.write_json(self._home / _RECORD, asdict(record) | {"name": self.name})
                    return


def move(file: Path, home: Path, new_file: Path, new_home: Path) -> None:
    """A file, with its draft. A file that had the new name may have left one, which moves aside."""
    new_file.parent.mkdir(parents=True, exist_ok=True)
    files.patiently(files.allowed(file).rename, files.allowed(new_file))
    if home != new_home and home.exists():
        if new_home.exists():  # That file may only have been renamed, and can still adopt it.
            aside = secrets.token_hex(12)
            files.write_json(new_home / _RECORD, asdict(_history_in(new_home)) | {"name": aside})
            files.patiently(new_home.rename, new_home.with_name(aside))
        files.patiently(home.rename, new_home)


def _history_in(home: Path) -> _History:
    try:
        return _History(**json.loads(read_bytes(home / _RECORD)))
    except (ValueError, TypeError):
        return _History()


def _fingerprint(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def _write(path: Path, data: bytes) -> None:
    with files.replacing(path) as scratch:
        scratch.write_bytes(data)


def _with_line_ends(text: str, earlier: str) -> str:
    lines, ends = _LINE_END.split(text), _LINE_END.findall(earlier)
    kept: dict[int, str] = {}
    if len({*ends}) > 1:
        matcher = SequenceMatcher(None, _LINE_END.split(earlier)[:-1], lines)
        for _, was, was_end, now, now_end in matcher.get_opcodes():
            kept |= dict(zip(range(now, now_end), ends[was:was_end], strict=False))
    usual = usual_line_end(earlier)
    return "".join(line + kept.get(n, usual) for n, line in enumerate(lines[:-1])) + lines[-1]


def remembered_language(folder: Folder, chosen: str | None = None) -> str | None:
    path = folder.path / DRAFTS / "language"
    if chosen is not None:
        files.allowed(path.parent).mkdir(exist_ok=True)
        files.write_text(path, chosen)
    return read_bytes(path).decode("ascii", "replace") if path.is_file() else None
