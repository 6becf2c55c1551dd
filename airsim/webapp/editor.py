"""The requests that make, change, save, rename and remove a plan or a campaign."""

import os
import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

import airsim
from airsim.base import files
from airsim.base.errors import InputError, Notice
from airsim.base.language import phrase, tr
from airsim.reading.text import read_text
from airsim.reading.yamlfile import dump_yaml, one_line
from airsim.scenario import sources
from airsim.scenario.editing import Document
from airsim.webapp import campaigns, drafts, form_values, inspection, library, links, problems
from airsim.webapp.changes import Change, apply
from airsim.webapp.drafts import Draft, StaleError
from airsim.webapp.folder import Folder, bad_request
from airsim.webapp.workers import Jobs, PreviewWorker

Answer = dict[str, Any]
_EMPTY_BOARD = {"turns": 12, "map": {"columns": 16, "rows": 11}}
_BIN = "removed"
_CAMPAIGN_SUFFIX = ".campaign.yaml"
_NAMED_BY = {
    "campaign": phrase("the campaign {file} plays this plan; change that file first"),
    "study": phrase("the study {file} uses this plan; change that file first"),
}


class EditorActions:
    def __init__(self, folder: Folder, preview_worker: PreviewWorker, jobs: Jobs) -> None:
        self._folder, self._preview_worker, self._jobs = folder, preview_worker, jobs
        self._lock = threading.RLock()

    def create(self, example: str | None = None) -> Answer:
        with self._lock, drafts.locked(self._folder):
            if example in sources.shipped("campaign"):
                return self._copy_example_campaign(example)
            path = self._unused(files.slug(example or tr("my plan")), ".yaml")
            if example is None:
                files.write_text(path, dump_yaml(_EMPTY_BOARD))
            else:
                airsim.new(example, out=path)
            return self._begun(path)

    def create_campaign(self, plan: str, days: int | str) -> Answer:
        """It is put beside the plan, which each of its phases plays."""
        with self._draft(plan) as draft:
            phases = "".join([f"  - {one_line(draft.path.name)}\n"] * form_values.days(days))
            path = self._unused(draft.path.stem, _CAMPAIGN_SUFFIX, _parent(plan))
            return self._begun(files.write_text(path, f"phases:\n{phases}"))

    def open(self, file: str, board: str = "") -> Answer:
        with self._draft(file) as draft:
            return self._shown(draft, board)

    def standing(self, file: str) -> Answer:
        with self._draft(file) as draft:
            return draft.standing()

    def edit(self, file: str, revision: int, changes: list[Change], board: str = "") -> Answer:
        with self._draft(file, revision) as draft:
            self._preview_worker.stop()
            done = apply(Document(draft.text, draft.path), changes, draft.grid, draft.spare_side)
            draft.change(done.document.text, done.grid, done.spare_side)
            return self._shown(draft, board, done.document) | {"removed": done.removed}

    def rewrite(self, file: str, revision: int, text: str, board: str = "") -> Answer:
        with self._draft(file, revision) as draft:
            draft.retype(text)
            return self._shown(draft, board)

    def keep_typing(self, file: str, revision: int, text: str, continuing: bool = False) -> Answer:
        """The Text tab sends this as keys are pressed. Any text is kept, and is read only later.

        If the file has just changed on disk, the typing is not refused: the two are in conflict.
        """
        with self._draft(file, revision, follows_file=False) as draft:
            draft.retype(text, continuing=continuing)
            return draft.standing()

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
                draft.back_to_pinned()
            else:
                draft.pin(move == "pin")
            return self._shown(draft, board)

    def save(self, file: str, revision: int, over: str | None = None, board: str = "") -> Answer:
        with self._draft(file, revision) as draft:
            draft.save(over)
            return self._shown(draft, board)

    def copy(self, file: str, name: str) -> Answer:
        """The copy is put beside the file, so that its relative links still work."""
        with self._draft(file) as draft:
            path = self._unused(_stem(name, draft.path), _suffix(draft.path), _parent(file))
            draft.write_to(path)
            return self._begun(path)

    def rename(self, file: str, name: str) -> Answer:
        with self._draft(file) as draft:
            path = self._folder.inside(
                _parent(file) + _stem(name, draft.path) + _suffix(draft.path)
            )
            if os.path.lexists(path) and not (path.exists() and path.samefile(draft.path)):
                raise InputError(tr("{name!r} is taken; choose another name", name=path.name))
            if path != draft.path:
                self._refuse_if_named(draft.path)
                self._move_in(draft.path, drafts.home_of(self._folder, file), path)
        return {"file": self._folder.name_of(path)}

    def remove(self, file: str) -> Answer:
        """The plan and its draft go to a hidden folder, from which `bring_back` takes them."""
        with self._draft(file) as draft:
            self._refuse_if_named(draft.path)
            place = self._folder.path / drafts.DRAFTS / _BIN / secrets.token_hex(6)
            home = drafts.home_of(self._folder, file)
            drafts.move(draft.path, home, files.allowed(place / draft.path.name), place / "draft")
        return {"removed": place.name}

    def bring_back(
        self, removed: Annotated[str, Field(pattern="^[0-9a-f]+$")], file: str
    ) -> Answer:
        with self._lock, drafts.locked(self._folder):
            old = self._folder.inside(file)
            place = self._folder.path / drafts.DRAFTS / _BIN / removed
            if not files.allowed(place / old.name).is_file():
                raise bad_request()
            path = self._folder.unused(
                old.name.removesuffix(_suffix(old)), _suffix(old), _parent(file)
            )
            self._move_in(place / old.name, place / "draft", path)
            with suppress(OSError):
                place.rmdir()
        return {"file": self._folder.name_of(path)}

    def _move_in(self, file: Path, home: Path, path: Path) -> None:
        name = self._folder.name_of(path)
        drafts.move(file, home, path, drafts.home_of(self._folder, name))
        Draft(self._folder, name).catch_up()

    def _refuse_if_named(self, plan: Path) -> None:
        for kind, message in _NAMED_BY.items():
            for path in library.of_kind(self._folder, kind):
                named = {links.target(link, path).resolve() for link in self._links_in(path)}
                if named & {plan, plan.with_suffix("")}:
                    raise InputError(tr(message, file=self._folder.name_of(path)))

    def _links_in(self, path: Path) -> list[str]:
        """Those of the file, and those of any unsaved work on it."""
        found = []
        with suppress(InputError):  # What cannot be read plays no plan.
            found += links.links_in(read_text(path, []), path)
            if (draft := Draft(self._folder, self._folder.name_of(path))).is_unsaved:
                found += links.links_in(draft.text, path)
        return found

    def _copy_example_campaign(self, example: str) -> Answer:
        """Its plans are copied too, so that they can be edited."""
        source = sources.shipped("campaign")[example]
        text, path = read_text(source, []), self._unused(example, _CAMPAIGN_SUFFIX)
        plans = [link for link in links.links_in(text, source) if link in sources.shipped()]
        copies = {plan: self._folder.inside(self.create(plan)["file"]) for plan in plans}
        return self._begun(files.write_text(path, links.relinked(text, path, copies)))

    def _unsaved_plans(self, campaign: Document) -> Iterator[Notice]:
        """Each is told once, at the first phase that plays it."""
        names = campaigns.plan_names(campaign, self._folder)
        for name in filter(None, dict.fromkeys(names)):
            with suppress(InputError):  # Opening it tells what is wrong.
                if Draft(self._folder, name).is_unsaved:
                    message = tr(
                        "{file} has changes that are not saved, and the campaign plays it without "
                        "them; open it and press Save",
                        file=name,
                    )
                    yield Notice(message, path=f"phases.{names.index(name)}.scenario")

    def _unused(self, stem: str, suffix: str, parent: str = "") -> Path:
        """A name that has a draft stays free, since its file may only have been renamed."""
        return next(
            path
            for path in self._folder.numbered(stem, suffix, parent)
            if not os.path.lexists(path)
            and not drafts.home_of(self._folder, self._folder.name_of(path)).exists()
        )

    def _begun(self, path: Path) -> Answer:
        name = self._folder.name_of(path)
        drafts.home_of(self._folder, name).mkdir()  # A new file takes over no other's draft.
        Draft(self._folder, name).take_file()
        return {"file": name}

    @contextmanager
    def _draft(
        self, file: str, revision: int | None = None, *, follows_file: bool = True
    ) -> Iterator[Draft]:
        if Path(file).suffix.lower() not in (".yaml", ".yml", ".json"):
            raise InputError(tr("the app edits only scenarios in YAML or JSON"))
        with self._lock, drafts.locked(self._folder):
            draft = Draft(self._folder, file)
            if follows_file or draft.is_new:
                draft.catch_up()
            if revision not in (None, draft.revision):
                raise StaleError
            yield draft

    def _shown(self, draft: Draft, board: str, document: Document | None = None) -> Answer:
        shown = draft.standing() | {"text": draft.text_in_a_box}
        try:
            document = document or Document(draft.text, draft.path)
            if document.is_campaign:
                entry, found = campaigns.description(document, board, self._folder)
                found += self._unsaved_plans(document)
            else:
                entry, found = inspection.description(document, board, draft.grid, draft.spare_side)
        except InputError as error:
            document, entry, found = None, {}, list(error.errors)
        listed = problems.entries([*found, *draft.notices], document, draft.path, self._folder)
        return shown | entry | {"problems": listed}


def _parent(file: str) -> str:
    return file[: file.rfind("/") + 1]


def _suffix(path: Path) -> str:
    """Both parts of a suffix such as .campaign.yaml."""
    return path.suffix if sources.kind_of(path) == "scenario" else "".join(path.suffixes[-2:])


def _stem(name: str, plan: Path) -> str:
    """A name is kept as it was typed, unless some system could not hold it."""
    stem = name.strip().removesuffix(_suffix(plan))
    is_plain = re.fullmatch(r"\w[\w ()№+,-]{0,99}", stem) and not files.slug(stem).endswith("-x")
    return stem.rstrip() if is_plain else files.slug(stem)
