"""What the app's folder holds: plans, campaigns, games and results."""

import html
import itertools
import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from airsim.base import files, language
from airsim.base.errors import InputError, Problem
from airsim.base.language import localized, tr
from airsim.features.umpire.gamefolder import GameFolder, is_game
from airsim.game.report import verdict
from airsim.present import board_json
from airsim.scenario import sources
from airsim.webapp.folder import INBOX, PLAYED_PLANS, Folder

Entry = dict[str, Any]

_STAMP, _BATCH, _CHUNKS = ".airsim", "job.json", "chunks"
_PLAN_NOTE = ".airsim-plan"  # in a result's folder: the name of the plan that it came from
_PAGES = ("report.html", "replay.html")
_DEEPEST = 3
_MOST_FOLDERS = 2000
# Anybody may have edited, moved or damaged a stored file. That must not spoil the list.
_DAMAGE = (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


def contents(folder: Folder) -> dict[str, list[Entry]]:
    """The folder's files by kind, the newest first."""
    found: dict[str, list[Entry]] = {
        kind: [] for kind in ("scenario", "campaign", "game", "result", "unfinished")
    }
    for kind, path in _walk(folder):
        with suppress(OSError):
            entry = {"file": folder.name_of(path), "changed": path.stat().st_mtime}
            found.get(kind, []).append(entry | _details(kind, path))
    for entries in found.values():
        entries.sort(key=lambda one: -one["changed"])
    seen = Counter[str]()
    for result in reversed(found["result"]):
        seen[title := result["title"]] += 1
        if seen[title] > 1:
            result["title"] += f" ({seen[title]})"
    return found


def of_kind(folder: Folder, wanted: str) -> list[Path]:
    return [path for kind, path in _walk(folder) if kind == wanted]


def game_title(game: GameFolder) -> str:
    """A game that was given a name of its own keeps it in any language."""
    name = game.settings().game
    return game.campaign.title if name == game.campaign.name else name


def note_plan(folder: Folder, page: str, plan: str) -> None:
    with suppress(OSError):  # The result is whole without it.
        files.write_text(folder.inside(page).parent / _PLAN_NOTE, plan)


def discard(folder: Folder, name: str) -> None:
    """Delete an unfinished batch. Whatever else lies in its folder stays."""
    path = folder.inside(name)
    if not path.is_dir() or not _is_unfinished(os.listdir(path)):
        raise InputError(Problem(tr("this is no unfinished batch"), name))
    if (path / _CHUNKS).is_dir():
        shutil.rmtree(path / _CHUNKS)
    for own in (_BATCH, _STAMP):
        (path / own).unlink()
    with suppress(OSError):
        path.rmdir()


def _is_unfinished(names: list[str]) -> bool:
    return _STAMP in names and _BATCH in names and not set(_PAGES) & set(names)


def _walk(folder: Folder) -> Iterator[tuple[str, Path]]:
    unlisted = [folder.path / INBOX, folder.path / PLAYED_PLANS]
    for top, inner, names in itertools.islice(os.walk(folder.path), _MOST_FOLDERS):
        here = Path(top)
        deeper = len(here.relative_to(folder.path).parts) < _DEEPEST
        inner[:] = [n for n in inner if deeper and n[0] != "." and here / n not in unlisted]
        paths = [here / name for name in names if not name.startswith(".")]
        paths = [path for path in paths if files.is_allowed(path) and path.is_file()]
        if here != folder.path and is_game(here):
            inner.clear()
            yield "game", here
        elif here != folder.path and _is_unfinished(names):
            yield "unfinished", here
        elif here != folder.path and _STAMP in names:
            yield from [("result", here / name) for name in _PAGES if here / name in paths][:1]
        else:
            for path in paths:
                with suppress(OSError):
                    if path.suffix.lower() in sources.SUFFIXES:
                        yield _kind_of(path, path.stat().st_mtime_ns), path


@lru_cache(1024)
def _kind_of(path: Path, _modified: int) -> str:
    """A file that cannot be read goes by its name, so that it can be opened and mended."""
    if (kind := sources.kind_of_file(path)) is not None:
        return kind
    return sources.kind_of(path) if path.suffix.lower() != ".json" else ""


def _details(kind: str, path: Path) -> Entry:
    entry: Entry = {"title": path.name}
    with suppress(*_DAMAGE):
        if kind == "game":
            entry["title"] = _game_title(path, path.stat().st_mtime_ns, language.current())
        elif kind == "unfinished":
            entry |= _progress(path)
        elif kind == "result":
            entry |= _result(path, path.stat().st_mtime_ns, language.current())
            entry["plan"] = files.allowed(path.parent / _PLAN_NOTE).read_text("utf-8")
    return entry


@lru_cache(256)
def _game_title(path: Path, _modified: int, _language: str) -> str:
    return game_title(GameFolder(path))


def _progress(path: Path) -> Entry:
    batch = json.loads(files.allowed(path / _BATCH).read_bytes())
    variants = batch.get("variants") or [{"scenario": batch["campaign"]}]
    scenario, total = variants[0]["scenario"], batch["runs"] * len(variants)
    chunks = (path / _CHUNKS).glob("[0-9a-f]*-*[0-9].parquet")
    starts = [int(one.stem.partition("-")[2]) for one in chunks]
    return {
        "title": localized(scenario["name"], scenario.get("russian")),
        "seed": str(batch["seed"]),
        "done": sum(min(batch["chunk"], batch["runs"] - start) for start in starts),
        "total": total,
    }


@lru_cache(1024)
def _result(page: Path, _modified: int, _language: str) -> Entry:
    with page.open(encoding="utf-8", errors="replace") as file:
        title = re.search("<title>(.*?)</title>", file.read(4000), re.DOTALL)
    entry: Entry = {"title": html.unescape(title[1]) if title else page.parent.name}
    if page.name == "replay.html":
        with suppress(*_DAMAGE):
            entry |= _played(page.parent)
    return entry


def _played(folder: Path) -> Entry:
    """A game's score, and the `sides` for which it can be reviewed."""
    summary = json.loads(files.allowed(folder / "summary.json").read_bytes())
    scores = {
        match[1]: value
        for name, value in summary["metrics"].items()
        if (match := re.fullmatch(r"side[.]([^.]+)[.]score", name))
    }
    is_whole = not ("side" in summary or summary.get("stop_after") or "view" in summary["scenario"])
    return {
        "score": verdict(scores, final=False) if scores else None,
        "sides": board_json.side_entries(sorted(scores)) if is_whole else [],
    }
