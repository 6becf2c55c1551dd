"""A game that has been played to its end, from its setup or from the folder that it left."""

import glob
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from airsim import files
from airsim.errors import InputError, Notice, Problem
from airsim.events import Event
from airsim.knowledge.view import view_of, viewer
from airsim.language import tr
from airsim.output import runs
from airsim.report.runs import run_title
from airsim.scenario import loading
from airsim.scenario.formats.dice import load_dice
from airsim.scenario.model import Scenario
from airsim.tabletop.record import MismatchError, Transcript, transcribe


@dataclass(frozen=True)
class PlayedGame:
    scenario: Scenario
    events: list[Event]
    record: Transcript
    title: str
    seed: int | None  # A campaign's phase does not store it.
    notices: Sequence[Notice] = ()


def from_setup(setup: runs.Setup) -> PlayedGame:
    scenario = setup.scenario
    if scenario.view is not None:
        raise _only_a_view(scenario.origin.source)
    run = runs.play(setup, lambda *_: None, None)
    _check_ended(run.events, scenario.origin.source)
    title, record = (
        run_title(scenario.title, setup.seed, setup.run),
        transcribe(scenario, run.events),
    )
    return PlayedGame(scenario, run.events, record, title, setup.seed, run._notices)


def from_folder(folder: Path) -> PlayedGame:
    _check_holds_a_phase(files.allowed(folder))
    scenario, events, title = runs.read_run(folder)
    if (side := viewer(events)) is not None:
        for path in _records_beside(folder):
            whole = _from_whole(path)
            if (
                path.parent == folder
                or view_of(whole.scenario, whole.events, side).events[1:] == events[1:]
            ):
                return whole
    if viewer(events) is not None or scenario.view is not None:
        raise _only_a_view(str(folder))
    _check_ended(events, str(folder))
    try:
        record = transcribe(scenario, events)
    except (MismatchError, LookupError, TypeError) as error:
        message = tr("these events do not follow from the stored scenario; has either been edited?")
        line = error.event + 1 if isinstance(error, MismatchError) else None
        raise InputError(Problem(message, str(folder / "events.jsonl"), line)) from None
    seed = (runs.stored_run(folder / "summary.json") or {}).get("seed")
    return PlayedGame(scenario, events, record, title, seed)


def _records_beside(folder: Path) -> list[Path]:
    """Those of whole games, of which one side's folder may be a view."""
    beside = Path(os.path.abspath(folder))
    secrets = beside.parent.glob(f"{glob.escape(beside.name)}{files.SECRETS}*/summary.json")
    return [*folder.glob(runs.WHOLE_GAME_FILE), *sorted(secrets)]


def _from_whole(path: Path) -> PlayedGame:
    stored = runs.stored_run(path)
    if stored is None or not all(type(stored.get(key)) is int for key in ("seed", "run")):
        raise InputError(Problem(tr("this is not the whole record of one run"), str(path)))
    scenario = loading.load(path)
    script = load_dice(stored.get("dice") or {}, scenario)
    return from_setup(runs.Setup(scenario, stored["seed"], stored["run"], script))


def _check_holds_a_phase(folder: Path) -> None:
    if (folder / "events.jsonl").exists():
        return
    if phases := sorted(folder.glob(f"phase-*/{runs.PHASE_FILE}")):
        message = tr(
            "a review takes one phase of a campaign; name its folder, such as {folder}",
            folder=phases[0].parent,
        )
    elif any((folder / name).exists() for name in ("known.yaml", "briefing.html")):
        raise _only_a_view(str(folder))
    elif any(
        (folder / name).exists() for name in ("game.dice.yaml", "scenario.yaml", "umpire.yaml")
    ) or os.path.exists(f"{os.path.abspath(folder)}{files.SECRETS}/game.dice.yaml"):
        message = _unfinished()
    else:
        message = tr("this folder holds no played game; name one of a run, a game or a phase")
    raise InputError(Problem(message, str(folder)))


def _check_ended(events: list[Event], file: str | None) -> None:
    if events[-1]["reason"] == "stopped":
        raise InputError(Problem(_unfinished(), file))


def _unfinished() -> str:
    return tr("this phase has not been played to its end, so it has no result to review")


def _only_a_view(file: str | None) -> InputError:
    message = tr(
        "this holds only what one side knows, and a review needs the whole game; "
        "give the full scenario with the game's dice or seed, or the umpire's folder of the phase"
    )
    return InputError(Problem(message, file))
