"""A game that has been played to its end, from its setup or from the folder that it left."""

import glob
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from airsim.base import files
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.engine.live import Sent
from airsim.engine.views.view import view_of, viewer
from airsim.features.review.transcript import MismatchError, Opening, Transcript, transcribe
from airsim.game.files import PHASE_FILE, WHOLE_GAME_FILE, read_run
from airsim.game.game import Game
from airsim.game.report import run_title
from airsim.game.start import Start, load_start, start_of, stored_with
from airsim.rules.events import Event
from airsim.scenario import loading
from airsim.scenario.model import Forces, Scenario


@dataclass(frozen=True)
class PlayedGame:
    scenario: Scenario
    events: list[Event]
    record: Transcript
    title: str
    seed: int | None  # A campaign's phase does not store it.
    notices: Sequence[Notice] = ()


def from_start(start: Start) -> PlayedGame:
    scenario = start.scenario
    if scenario.view is not None:
        raise _only_a_view(scenario.origin.source)
    game = Game._from_start(start)
    run, title = game.finish(), run_title(scenario.title, start.seed, start.run)
    record = transcribe(Opening(scenario), run.events, game._live.sent)
    return PlayedGame(game._live.scenario, run.events, record, title, start.seed, run._notices)


def from_folder(folder: Path) -> PlayedGame:
    _check_holds_a_phase(files.allowed(folder))
    scenario, events, title = read_run(folder)
    if (side := viewer(events)) is not None:
        for path in _records_beside(folder):
            whole = _from_whole(path)
            if path.parent == folder:
                return whole
            if view_of(whole.scenario, whole.events, side).events[1:] == events[1:]:
                return whole
    if viewer(events) is not None or scenario.view is not None:
        raise _only_a_view(str(folder))
    if events[-1]["reason"] == "stopped":
        raise InputError(Problem(unfinished(), str(folder)))
    try:
        opening, sent = _opening_in(folder, scenario)
        record = transcribe(opening, events, sent)
    except (MismatchError, InputError, LookupError, TypeError, AttributeError) as error:
        message = tr("these events do not follow from the stored scenario; has either been edited?")
        line = error.event + 1 if isinstance(error, MismatchError) else None
        raise InputError(Problem(message, str(folder / "events.jsonl"), line)) from None
    summary = folder / "summary.json"
    stored = stored_with(loading.load(summary)) if summary.is_file() else None
    return PlayedGame(scenario, events, record, title, None if stored is None else stored.seed)


def _opening_in(folder: Path, whole: Scenario) -> tuple[Opening, Sequence[Sent]]:
    """And what was sent in play. `whole` is the scenario with all that this added."""
    is_phase = (folder / PHASE_FILE).is_file()
    stored = json.loads((folder / (PHASE_FILE if is_phase else "summary.json")).read_bytes())
    if not (sent := [one for one in stored.get("sent", ()) if "dice" not in one]):
        return Opening(whole), ()
    start = stored.get("start", stored)
    forces = Forces.from_dict(start["forces"]) if "forces" in start else None
    return Opening(loading.restore(start["scenario"]), forces), sent


def _records_beside(folder: Path) -> list[Path]:
    """The records of whole games, of one of which this folder may hold a side's view."""
    beside = Path(os.path.abspath(folder))
    secrets = beside.parent.glob(f"{glob.escape(beside.name)}{files.SECRETS}*/summary.json")
    return [*folder.glob(WHOLE_GAME_FILE), *sorted(secrets)]


def _from_whole(path: Path) -> PlayedGame:
    scenario, stored = load_start(path, None, None)
    if stored is None:
        raise InputError(Problem(tr("this is not the whole record of one run"), str(path)))
    return from_start(start_of(scenario, stored, None, None, None))


def _check_holds_a_phase(folder: Path) -> None:
    if (folder / "events.jsonl").exists():
        return
    if phases := sorted(folder.glob(f"phase-*/{PHASE_FILE}")):
        message = tr(
            "a review takes one phase of a campaign; name its folder, such as {folder}",
            folder=phases[0].parent,
        )
    elif any((folder / name).exists() for name in ("known.yaml", "briefing.html")):
        raise _only_a_view(str(folder))
    elif any(
        (folder / name).exists() for name in ("game.dice.yaml", "scenario.yaml", "umpire.yaml")
    ) or os.path.exists(f"{os.path.abspath(folder)}{files.SECRETS}/game.dice.yaml"):
        message = unfinished()
    else:
        message = tr("this folder holds no played game; name one of a run, a game or a phase")
    raise InputError(Problem(message, str(folder)))


def unfinished() -> str:
    return tr("this phase has not been played to its end, so it has no result to review")


def _only_a_view(file: str | None) -> InputError:
    message = tr(
        "this holds only what one side knows, and a review needs the whole game; "
        "give the full scenario with the game's dice or seed, or the umpire's folder of the phase"
    )
    return InputError(Problem(message, file))
