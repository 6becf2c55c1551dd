"""What the page can ask for. Each public method is one request, with its JSON as arguments."""

from dataclasses import asdict
from functools import cache
from typing import Any, Literal

import airsim
from airsim import language
from airsim.scenario import sources
from airsim.scenario.editing import Document
from airsim.webapp import games, inspection
from airsim.webapp.drafts import Draft, remembered_language
from airsim.webapp.editor import Answer, EditorActions
from airsim.webapp.workers import Errand, StoppedError

JobKind = Literal[
    "run", "odds", "batch", "sweep", "interactions", "plan", "review", "sensitivity", "resume"
]


class Actions(EditorActions):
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


@cache
def _title(example: str, _lang: str) -> str:
    return airsim.load(sources.shipped()[example]).title
