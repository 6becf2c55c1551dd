"""The requests that start a job, follow it, and use what it has found."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

import airsim
from airsim.base import files
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.commands import declaration
from airsim.commands.arguments import seed_of
from airsim.features.batch.command import SEED_OF_A_FOLDER
from airsim.reading.yamlfile import dump_yaml
from airsim.scenario import loading
from airsim.scenario.editing import Document
from airsim.webapp import campaigns, form_values, found_orders, inspection, library
from airsim.webapp.changes import Change
from airsim.webapp.editor import Answer, EditorActions
from airsim.webapp.folder import PLAYED_PLANS, bad_request
from airsim.webapp.problems import worded
from airsim.webapp.workers import Call, Job

_MOST_CANDIDATES = 8


class StudyActions(EditorActions):
    def start(self, kind: str, title: str, file: str, options: dict[str, Any]) -> Answer:
        """`file` is a plan, or a result's folder. What is already under way is not begun again."""
        path = self._folder.path if kind == "plans" else self._folder.inside(file)
        source = path if path.is_dir() else self._as_on_screen(file)
        command = declaration.find(kind)
        if kind not in ("resume", "campaign", "plans") and (command is None or command.job is None):
            raise bad_request()
        name_in_folder = source.relative_to(self._folder.path).as_posix()
        arguments: dict[str, Any] = options | {"kind": kind, "source": name_in_folder}
        for name, option in (declaration.options_of(command.function) if command else {}).items():
            if option.typed is int and name in options:
                arguments[name] = form_values.number(name, option, options[name])
        with self._lock:
            for job in self._jobs.all:
                if arguments.items() <= job.call.arguments.items() and job.state == "running":
                    return self._entry(job)
            if command and command.is_resumable:  # Its folder is known by its seed while it runs.
                arguments["seed"] = seed_of(arguments.get("seed"))
            elif kind == "plans":
                arguments["seed"] = SEED_OF_A_FOLDER
            job = self._jobs.start(title, file, Call("job", arguments), self._note_plan)
            for earlier in self._jobs.all[:-1]:
                earlier.dismissed |= earlier.state in ("cancelled", "failed")
            return self._entry(job)

    def jobs(self, cancel: int | None = None, dismiss: int | None = None) -> Answer:
        if cancel is not None:
            self._jobs.cancel(cancel)
        if dismiss is not None:
            self._job(dismiss).dismissed = True
        return {"jobs": list(map(self._entry, self._jobs.all))}

    def discard(self, file: str) -> Answer:
        with self._lock:
            unfinished = library.contents(self._folder)["unfinished"]
            if any(one["file"] == file and self._is_playing(one) for one in unfinished):
                raise InputError(tr("this batch is being played; cancel it first"))
            library.discard(self._folder, file)
        return {}

    def take_orders(
        self, file: str, revision: int, job: int, offer: int, board: str = ""
    ) -> Answer:
        """Nothing of the plan changes but the orders of the flights that the search has changed."""
        search = self._job(job)
        if search.file != file or offer not in range(len(search.offers)):
            raise bad_request()
        with self._draft(file, revision) as draft:
            document = Document(draft.text, draft.path)
        now, then = airsim.load(inspection.as_source(document)), loading.restore(search.searched)
        orders, lost = found_orders.carried_over(search.offers[offer]["orders"], then, now)
        values = found_orders.with_orders(document.values, orders, now)
        changes = [
            Change(keys=[section], value=value)
            for section, value in values.items()
            if value != document.values.get(section)
        ]
        shown = self.edit(file, revision, changes, board)
        search.taken = offer
        search.dismissed = len(search.offers) == 1
        return shown | {"flightsLeftOut": lost}

    def values_to_try(
        self, file: str, path: str, among: Annotated[list[str], Field(max_length=_MOST_CANDIDATES)]
    ) -> Answer:
        with self._draft(file) as draft:
            source = inspection.as_source(Document(draft.text, draft.path))
        return {"values": form_values.allowed(airsim.load(source), path, among)}

    def _as_on_screen(self, file: str) -> Path:
        """A file that is not saved is kept in a copy, which a report's command can then name."""
        with self._draft(file) as draft:
            if draft.path.exists() and not draft.is_unsaved:
                return draft.path
            document = Document(draft.text, draft.path)
        values = (campaigns if document.is_campaign else inspection).as_source(document)
        folder = self._folder.inside(f"{PLAYED_PLANS}/{files.fingerprint(values)[:10]}")
        folder.mkdir(parents=True, exist_ok=True)
        comment = tr("A copy of {file}, as it was played before it was saved.", file=file)
        return files.write_text(folder / f"{draft.path.stem}.yaml", dump_yaml(values, comment))

    def _job(self, id: int) -> Job:
        if id not in range(len(self._jobs.all)):
            raise bad_request()
        return self._jobs.all[id]

    def _is_playing(self, unfinished: library.Entry) -> bool:
        return any(
            job.file == unfinished["file"]
            or str(job.call.arguments.get("seed", "")) == unfinished.get("seed")
            for job in self._jobs.all
            if job.is_busy
        )

    def _note_plan(self, job: Job) -> None:
        if job.page is not None and not (self._folder.path / job.file).is_dir():
            library.note_plan(self._folder, self._folder.name_of(job.page), job.file)

    def _entry(self, job: Job) -> Answer:
        keys = ("id", "title", "file", "state", "done", "total", "taken", "dismissed")
        return {key: getattr(job, key) for key in keys} | {
            "page": job.page and self._folder.name_of(job.page),
            "errors": [worded(one, self._folder) for one in job.problems],
            "shares": [one["share"] for one in job.offers],
        }


def job_entries() -> list[Answer]:
    """The jobs of the Play tab. The page builds a form from `fields` if it has no special one."""
    entries = []
    for kind, command in declaration.every_command().items():
        if (job := command.job) is not None:
            options = declaration.options_of(command.function)
            fields = [
                {"key": key, "label": tr(one.label) or key, "isNumber": one.typed is int}
                for key, one in ((key, options[key]) for key in job.asks)
            ]
            entries.append(
                {"kind": kind, "title": tr(job.title), "about": tr(job.about), "fields": fields}
            )
    return entries
