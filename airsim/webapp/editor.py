"""The requests that make, change and save a plan."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

import airsim
from airsim import files, limits
from airsim.errors import InputError
from airsim.language import tr
from airsim.reading.text import clean
from airsim.reading.yamlfile import dump_yaml
from airsim.scenario import editing
from airsim.scenario.editing import Document
from airsim.webapp import inspection
from airsim.webapp.drafts import Draft, StaleError
from airsim.webapp.folder import Folder, too_large
from airsim.webapp.workers import Jobs, Thinker

Answer = dict[str, Any]
_EMPTY_BOARD = {"turns": 12, "map": {"columns": 16, "rows": 11}}


class Change(BaseModel):
    """It sets a `value` or what was `typed`, gives an entry a new `name`, or else removes."""

    keys: list[str | int] = Field(min_length=1, max_length=limits.NESTING)
    value: Any = None
    typed: str | None = None
    name: str | None = None


class EditorActions:
    def __init__(self, folder: Folder, thinker: Thinker, jobs: Jobs) -> None:
        self._folder, self._thinker, self._jobs = folder, thinker, jobs
        self._lock = threading.RLock()

    def create(self, example: str | None = None) -> Answer:
        with self._lock:
            path = self._folder.unused(files.slug(example or tr("my plan")), ".yaml")
            if example is None:
                files.write_text(path, dump_yaml(_EMPTY_BOARD))
            else:
                airsim.new(example, out=path)
            draft = Draft(self._folder, self._folder.name_of(path))
            draft.take_file()  # A deleted file of that name may have left a draft.
        return {"file": draft.name}

    def open(self, file: str, board: str = "") -> Answer:
        with self._draft(file) as draft:
            return self._shown(draft, board)

    def standing(self, file: str) -> Answer:
        with self._draft(file) as draft:
            return draft.standing()

    def edit(self, file: str, revision: int, changes: list[Change], board: str = "") -> Answer:
        with self._draft(file, revision) as draft:
            self._thinker.stop()
            before = Document(draft.text, draft.path)
            values = before.values
            for change in changes:
                values = _changed(values, change)
            after = before.holding(values)
            if any(
                change.keys[:2] in (["map", "labels"], ["map", "numbering"]) for change in changes
            ):
                old, new = (inspection.inspect(one).scenario for one in (before, after))
                if old and new:
                    after = after.holding(editing.relabelled(after.values, old.names, new.names))
            draft.change(_within_limit(after.text, file))
            return self._shown(draft, board, after)

    def rewrite(self, file: str, revision: int, text: str, board: str = "") -> Answer:
        with self._draft(file, revision) as draft:
            draft.change(_within_limit(clean(text, file), file))
            return self._shown(draft, board)

    def history(
        self,
        file: str,
        revision: int,
        move: Literal["undo", "redo", "reload", "pin", "unpin", "restore"],
        board: str = "",
    ) -> Answer:
        with self._draft(file, revision) as draft:
            if move in ("undo", "redo"):
                draft.step(1 if move == "redo" else -1)
            elif move == "reload":
                draft.take_file()
            elif move == "restore":
                draft.change(draft.pinned or draft.text)
            else:
                draft.pin(move == "pin")
            return self._shown(draft, board)

    def save(self, file: str, revision: int, over: str | None = None, board: str = "") -> Answer:
        with self._draft(file, revision) as draft:
            draft.save(over)
            return self._shown(draft, board)

    def copy(self, file: str, name: str) -> Answer:
        """It lies beside the file, so that its links hold."""
        with self._draft(file) as draft:
            beside = file.removesuffix(draft.path.name)
            stem = files.slug(name.removesuffix(draft.path.suffix))
            path = self._folder.unused(stem, draft.path.suffix, beside)
            files.write_text(path, draft.text)
            Draft(self._folder, self._folder.name_of(path)).take_file()
        return {"file": self._folder.name_of(path)}

    @contextmanager
    def _draft(self, file: str, revision: int | None = None) -> Iterator[Draft]:
        with self._lock:
            if Path(file).suffix.lower() not in (".yaml", ".yml", ".json"):
                raise InputError(tr("the app edits only scenarios in YAML or JSON"))
            draft = Draft(self._folder, file)
            draft.catch_up()
            if revision not in (None, draft.revision):
                raise StaleError
            yield draft

    def _shown(self, draft: Draft, board: str, document: Document | None = None) -> Answer:
        shown = draft.standing() | {"text": draft.text}
        try:
            return shown | inspection.description(
                document or Document(draft.text, draft.path), board
            )
        except InputError as error:
            return shown | {"problems": inspection.problem_entries(list(error.errors), {})}


def _changed(values: editing.Values, change: Change) -> editing.Values:
    if change.name is not None and len(change.keys) == 2:
        section, old = map(str, change.keys)
        return editing.renamed(values, section, old, change.name)
    value = change.value if change.typed is None else editing.typed(change.typed)
    return editing.with_value(values, change.keys, value)


def _within_limit(text: str, file: str) -> str:
    if len(text.encode("utf-8", "replace")) > limits.FILE_BYTES:
        raise too_large(file, limits.FILE_BYTES)
    return text
