"""What the page can ask for. Each public method is one request, with its JSON as arguments."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

import airsim
from airsim.base import language
from airsim.base.errors import InputError
from airsim.scenario import sources
from airsim.scenario.editing import Document
from airsim.webapp import games, inspection, library, links, uploads
from airsim.webapp.drafts import Draft, remembered_language
from airsim.webapp.editor import Answer
from airsim.webapp.studies import StudyActions
from airsim.webapp.workers import Call, StoppedError


class Actions(StudyActions):
    def home(self) -> Answer:
        found = library.contents(self._folder)
        found["unfinished"] = [one for one in found["unfinished"] if not self._is_playing(one)]
        for entry in found["scenario"]:
            with self._lock, suppress(InputError):  # Opening it tells what is wrong.
                entry["unsaved"] = Draft(self._folder, entry["file"]).is_unsaved
        return found | _examples(language.current()) | {"folder": str(self._folder.path)}

    def speak(self, code: str) -> Answer:
        return {"lang": remembered_language(self._folder, language.choose(code))}

    def chances(self, file: str, look: Literal[0, 1, 2, 3, 4]) -> Answer:
        with self._draft(file) as draft:
            source = inspection.as_source(Document(draft.text, draft.path))
            pinned = draft.pinned if draft.pinned != draft.text else None
            arguments: Answer = {"source": source, "look": look}
            arguments["pinned"] = pinned and inspection.as_source(Document(pinned, draft.path))
        try:
            answer = self._preview_worker.make(Call("chances", arguments))
            return dict(answer, revision=draft.revision)
        except StoppedError:
            return {"revision": None}

    def missing(self, file: str) -> Answer:
        """The files that a plan names, and that the folder lacks."""
        lacking = [link for link, path in self._links(file) if not links.is_there(path)]
        return {"missing": [{"link": link, "name": links.file_name(link)} for link in lacking]}

    def readers(self, name: str, stored: str) -> Answer:
        """The plans that name a file called `name`, other than the one that has just come."""
        found, new = [], self._folder.inside(stored)
        for entry in library.contents(self._folder)["scenario"]:
            with suppress(InputError):
                found += [
                    {"file": entry["file"], "link": link}
                    for link, path in self._links(entry["file"])
                    if links.comparable(path.name) == links.comparable(name) and path != new
                ][:1]
        return {"readers": found}

    def relink(
        self, file: str, link: str, stored: str, revision: int | None = None, board: str = ""
    ) -> Answer:
        """Make a plan name a stored file in place of a link. It is an edit, and can be undone."""
        with self._draft(file, revision) as draft:
            given = {link: self._folder.inside(stored)}
            text = uploads.with_files(self._folder, draft.text, draft.path, given)
        return self.rewrite(file, draft.revision, text, board)

    def begin(
        self,
        campaign: str,
        origin: Literal["example", "file", "scenario"],
        name: str,
        days: int | str = 1,
    ) -> Answer:
        source: sources.Source
        if origin == "example":
            source = games.example(campaign)
        elif origin == "file":
            source = self._folder.inside(campaign)
        else:
            source = games.several_days(self._as_on_screen(campaign), days)
        with self._lock:
            return games.begin(self._folder, source, name, sources.stem(Path(campaign)))

    def game(
        self,
        game: str,
        orders: list[str] | None = None,
        move: Literal["play", "undo"] | None = None,
        languages: dict[str, str] | None = None,
    ) -> Answer:
        with self._lock:
            return games.act(self._folder, game, orders or [], move, languages)

    def _links(self, file: str) -> list[tuple[str, Path]]:
        with self._draft(file) as draft:
            return list(links.all_links(draft.text, draft.path))


@cache
def _examples(_language: str) -> Answer:
    shipped, paths = airsim.scenarios(), sources.shipped()
    return {
        "examples": [
            one | {"title": airsim.load(paths[one["name"]]).title} for one in shipped.scenarios
        ],
        "exampleCampaigns": [one for one in shipped.others if one["kind"] == "campaign"],
    }
