"""What the page can ask for. Each public method is one request, with its JSON as arguments."""

import itertools
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

import airsim
from airsim.base import files, language, spelling
from airsim.base.errors import InputError, suggestion
from airsim.base.language import tr
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.ordersheet import ByFlight
from airsim.features.umpire.record import RECORD, Record
from airsim.features.umpire.seats.access import network_addresses
from airsim.present import board_json
from airsim.scenario import sources
from airsim.scenario.editing import Document
from airsim.scenario.formats.campaign import load_campaign
from airsim.webapp import form_values, games, inspection, library, links, uploads
from airsim.webapp.drafts import Draft, remembered_language
from airsim.webapp.editor import Answer
from airsim.webapp.folder import Folder
from airsim.webapp.seating import Seating
from airsim.webapp.studies import StudyActions
from airsim.webapp.workers import Call, Jobs, PreviewWorker, StoppedError

Origin = Literal["example", "example_scenario", "file", "scenario"]


class _SeatsWish(BaseModel):
    to: Literal["nobody", "computer", "network"] = "computer"  # who can reach them
    waits: bool = False
    new_link: str | None = None


class Actions(StudyActions):
    def __init__(
        self, folder: Folder, preview_worker: PreviewWorker, jobs: Jobs, seating: Seating
    ) -> None:
        super().__init__(folder, preview_worker, jobs)
        self._seating = seating

    def home(self) -> Answer:
        found = library.contents(self._folder)
        found["unfinished"] = [one for one in found["unfinished"] if not self._is_playing(one)]
        for entry in [*found["scenario"], *found["campaign"]]:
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

    def sides(self, campaign: str, origin: Origin) -> Answer:
        """Of what a game could begin with."""
        loaded = load_campaign(self._to_play(campaign, origin, 1), with_orders=False)
        return {"sides": board_json.side_entries(loaded.sides)}

    def begin(
        self,
        campaign: str,
        origin: Origin,
        name: str,
        days: int | str = 1,
        every: int = 0,
        computer: str | None = None,
        level: int | None = None,
        style: str | None = None,
    ) -> Answer:
        source, stem = self._to_play(campaign, origin, days), sources.stem(Path(campaign))
        player = {"computer": computer, "level": level, "style": style}
        with self._lock:
            return _begin_game(self._folder, source, name, stem, every=every, **player)

    def game(
        self,
        game: str,
        orders: list[str] | None = None,
        move: Literal["play", "undo"] | None = None,
        languages: dict[str, str] | None = None,
        given: dict[str, ByFlight] | None = None,
        ground: dict[str, Any] | None = None,
        concede: str | None = None,
        seats: _SeatsWish | None = None,
        at: str | None = None,
    ) -> Answer:
        """`orders` are files. `given` has orders by side, and an empty entry changes nothing.

        `at` is the round that the page shows, since players at their seats may have gone on.
        """
        with self._lock:
            opened = games.OpenGame(self._folder, game)
            if seats is not None:
                self._seat(opened.path, seats)
            with GameFolder(opened.path).locked():
                if at is not None and (given or ground or move or concede):
                    opened.refuse_unless_at(at)
                fates = opened.take_files(orders or [])
                answer = opened.act(given or {}, ground, move, languages, concede) | fates
            return answer | {"seats": self._seating.entry(opened.path)} | self.game_mark(game)

    def game_mark(self, game: str) -> Answer:
        """It changes whenever the game does."""
        path = self._folder.inside(game)
        return {
            "mark": files.fingerprint([Record(path / RECORD).last, self._seating.trouble(path)])
        }

    def networks(self) -> Answer:
        return {"addresses": network_addresses()}

    def game_map(self, game: str, side: str | None = None) -> Answer:
        with self._lock:
            return games.OpenGame(self._folder, game).map_for(side)

    def check_orders(self, game: str, side: str, orders: ByFlight) -> Answer:
        with self._lock:
            return {"problems": games.OpenGame(self._folder, game).problems_in(side, orders)}

    def _seat(self, game: Path, wish: _SeatsWish) -> None:
        if wish.new_link is not None:
            airsim.umpire(game, new_link=wish.new_link, wait=True, plots=None)
        elif wish.to == "nobody":
            self._seating.close(game)
        else:
            self._seating.open(game, on_network=wish.to == "network", waits=wish.waits)

    def _to_play(self, name: str, origin: Origin, days: int | str) -> sources.Source:
        if origin == "example":
            return _example(name, "campaign")
        if origin == "file":
            return self._as_on_screen(name)
        is_own = origin == "scenario"
        return _several_days(
            self._as_on_screen(name) if is_own else _example(name, "scenario"), days
        )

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


def _example(name: str, kind: str) -> Path:
    if name not in (shipped := sources.shipped(kind)):
        raise InputError(suggestion(name, shipped))
    return shipped[name]


def _several_days(scenario: Path, days: int | str) -> dict[str, Any]:
    """A campaign in which one scenario is played again and again."""
    phases = [
        {"name": tr("Day {number}", number=number + 1), "scenario": str(scenario)}
        for number in range(form_values.days(days))
    ]
    return {
        "name": airsim.load(scenario).title,
        "phases": phases if len(phases) > 1 else [str(scenario)],
    }


def _begin_game(
    folder: Folder, source: sources.Source, name: str, stem: str, **options: Any
) -> dict[str, Any]:
    """Orders files tell their game by its name, so no two games of a folder get the same one."""
    campaign, name = load_campaign(source, with_orders=False), " ".join(name.split())
    taken = set()
    for path in library.of_kind(folder, "game"):
        with suppress(InputError):  # A damaged game takes no orders.
            taken.add(spelling.identifier(GameFolder(path).settings().game))
    numbered = (f"{name or campaign.title} {number}" for number in itertools.count(2))
    names = itertools.chain([name or campaign.name], numbered)
    free = next(one for one in names if spelling.identifier(one) not in taken)
    out = folder.unused(files.slug(name or stem), "")
    airsim.umpire(source, name=free, out=out, plots=None, wait=True, **options)
    return {"game": folder.name_of(out)}
