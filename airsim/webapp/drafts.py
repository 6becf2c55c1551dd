"""Unsaved work, and its history. It is kept on disk, so that nothing is lost with a tab or the app.

A draft is a list of whole texts, each in a file named by its fingerprint.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field

from airsim import files
from airsim.errors import InputError, Problem
from airsim.language import tr
from airsim.reading.text import decode, read_bytes
from airsim.version import FORMAT
from airsim.webapp.folder import Folder

DRAFTS = ".airsim-app"
_MOST_STEPS = 1000


class StaleError(Exception):
    """The request was made from a state of the draft or of its file that is no longer so."""


@dataclass
class _History:
    format: int = FORMAT
    revision: int = 0
    steps: list[str] = field(default_factory=list)
    at: int = -1
    base: str = ""  # the text that the file had when it was last opened or saved
    pinned: str | None = None


class Draft:
    """The caller holds a lock for as long as it uses one."""

    def __init__(self, folder: Folder, name: str) -> None:
        self.name, self.path = name, folder.inside(name)
        self._home = files.allowed(folder.path / DRAFTS / files.fingerprint(name))
        try:
            self._record = _History(**json.loads(read_bytes(self._home / "draft.json")))
        except (ValueError, TypeError):
            self._record = _History()
        if self._record.format != FORMAT:
            message = tr("a newer airsim has left unsaved work on this file; open it with that")
            raise InputError(Problem(message, name))

    @property
    def revision(self) -> int:
        return self._record.revision

    @property
    def text(self) -> str:
        return self._text_of(self._record.steps[self._record.at])

    @property
    def pinned(self) -> str | None:
        return self._record.pinned and self._text_of(self._record.pinned)

    @property
    def is_unsaved(self) -> bool:
        record = self._record
        return bool(record.steps) and record.steps[record.at] != record.base

    def on_disk(self) -> str | None:
        return decode(read_bytes(self.path), self.path) if self.path.exists() else None

    def catch_up(self) -> None:
        """With nothing unsaved, the draft follows its file, as a step that can be undone."""
        if not self._record.steps or (not self.is_unsaved and self.conflicts()):
            self.take_file()

    def conflicts(self) -> bool:
        text = self.on_disk()
        return text is not None and _mark(text) != self._record.base

    def standing(self) -> dict[str, object]:
        record = self._record
        return {
            "file": self.name,
            "revision": record.revision,
            "unsaved": self.is_unsaved or not self.path.exists(),
            "conflict": _mark(self.on_disk() or "") if self.conflicts() else None,
            "canUndo": record.at > 0,
            "canRedo": record.at < len(record.steps) - 1,
            "pinned": record.pinned is not None,
            "asPinned": record.pinned == record.steps[record.at],
        }

    def take_file(self) -> None:
        text = decode(read_bytes(self.path), self.path)
        self._record.base = _mark(text)
        self.change(text)

    def change(self, text: str) -> None:
        record, mark = self._record, _mark(text)
        if not record.steps or mark != record.steps[record.at]:
            self._home.mkdir(parents=True, exist_ok=True)
            files.write_text(self._home / mark, text)
            steps = [*record.steps[: record.at + 1], mark][-_MOST_STEPS:]
            dropped = {*record.steps} - {*steps, record.pinned}
            record.steps, record.at = steps, len(steps) - 1
            self._store()
            for one in dropped:
                files.allowed(self._home / one).unlink(missing_ok=True)
        else:
            self._store()

    def step(self, steps: int) -> None:
        record = self._record
        record.at = max(0, min(len(record.steps) - 1, record.at + steps))
        self._store()

    def pin(self, pinned: bool) -> None:
        self._record.pinned = self._record.steps[self._record.at] if pinned else None
        self._store()

    def save(self, over: str | None) -> None:
        """`over` is the conflict that the user has seen. Undo then brings the other text back."""
        text, theirs = self.text, self.on_disk()
        if theirs is not None and self.conflicts():
            if over != _mark(theirs):
                raise StaleError
            self.change(theirs)
            self.change(text)
        has_returns = theirs is not None and b"\r\n" in read_bytes(self.path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        files.write_text(self.path.resolve(), text.replace("\n", "\r\n") if has_returns else text)
        self._record.base = _mark(text)
        self._store()

    def _text_of(self, mark: str) -> str:
        return read_bytes(self._home / mark).decode()

    def _store(self) -> None:
        self._record.revision += 1
        files.write_json(self._home / "draft.json", asdict(self._record))


def _mark(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=12).hexdigest()


def remembered_language(folder: Folder, chosen: str | None = None) -> str | None:
    path = folder.path / DRAFTS / "language"
    if chosen is not None:
        files.allowed(path.parent).mkdir(exist_ok=True)
        files.write_text(path, chosen)
    return read_bytes(path).decode("ascii", "replace") if path.is_file() else None
