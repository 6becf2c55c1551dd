"""What the page can ask for. Each public method is one request, with its JSON as arguments."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

import airsim
from airsim import files, language, limits
from airsim.errors import InputError
from airsim.language import tr
from airsim.reading.text import clean
from airsim.reading.yamlfile import dump_yaml
from airsim.scenario import editing, sources
from airsim.scenario.editing import Document
from airsim.webapp import games, inspection
from airsim.webapp.drafts import Draft, StaleError, remembered_language
from airsim.webapp.folder import Folder, too_large
from airsim.webapp.workers import Errand, Jobs, StoppedError, Thinker

Answer = dict[str, Any]
JobKind = Literal[
    "run", "odds", "batch", "sweep", "interactions", "plan", "review", "sensitivity", "resume"
]
_EMPTY_BOARD = {"turns": 12, "map": {"columns": 16, "rows": 11}}


class Change(BaseModel):
    """It sets a `value` or what was `typed`, gives an entry a new `name`, or else removes."""

    keys: list[str | int] = Field(min_length=1, max_length=limits.NESTING)
    value: Any = None
    typed: str | None = None
    name: str | None = None


class Actions:
    def __init__(self, folder: Folder, thinker: Thinker, jobs: Jobs) -> None:
        self._folder, self._thinker, self._jobs = folder, thinker, jobs
        self._lock = threading.RLock()

    def home(self) -> Answer:
        found, shipped = self._folder.contents(), airsim.scenarios()
        with self._lock:
            for entry in found["scenario"]:
                entry["unsaved"] = Draft(self._folder, entry["file"]).is_unsaved
        campaigns = [one for one in shipped.others if one["kind"] == "campaign"]
        plans = [
            one | {"title": _title(one["name"], language.current())} for one in shipped.scenarios
        ]
        examples = {"examples": plans, "exampleCampaigns": campaigns}
        return found | examples | {"folder": str(self._folder.path)}

    def speak(self, code: str) -> Answer:
        return {"lang": remembered_language(self._folder, language.choose(code))}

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

    def chances(self, file: str, look: Literal[0, 1, 2, 3, 4]) -> Answer:
        with self._draft(file) as draft:
            source = inspection.as_source(Document(draft.text, draft.path))
            pinned = draft.pinned if draft.pinned != draft.text else None
            arguments: Answer = {"source": source, "look": look}
            arguments["pinned"] = pinned and inspection.as_source(Document(pinned, draft.path))
        try:
            return dict(self._thinker.make(Errand("chances", arguments)), revision=draft.revision)
        except StoppedError:
            return {"revision": None}

    def start(self, kind: JobKind, title: str, file: str, options: dict[str, Any]) -> Answer:
        """Saved work goes by its file, which the report's command can then name."""
        source: Any = self._folder.name_of(self._folder.inside(file))
        if not self._folder.inside(file).is_dir():
            with self._draft(file) as draft:
                document = Document(draft.text, draft.path)
                if draft.is_unsaved or not draft.path.exists():
                    source = inspection.as_source(document)
        return asdict(self._jobs.start(title, file, Errand(kind, options | {"source": source})))

    def jobs(self, cancel: int | None = None) -> Answer:
        if cancel is not None:
            self._jobs.cancel(cancel)
        return {"jobs": [asdict(job) for job in self._jobs.all]}

    def begin(
        self,
        campaign: str,
        origin: Literal["example", "file", "scenario"],
        name: str,
        days: int = 1,
    ) -> Answer:
        return games.begin(self._folder, campaign, origin, name, days)

    def game(
        self,
        game: str,
        orders: list[str] | None = None,
        move: Literal["play", "undo"] | None = None,
        languages: dict[str, str] | None = None,
    ) -> Answer:
        with self._lock:
            return games.act(self._folder, game, orders or [], move, languages)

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


@cache
def _title(example: str, _lang: str) -> str:
    return airsim.load(sources.shipped()[example]).title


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
