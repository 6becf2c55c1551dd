"""The folder of one air phase: its events, log, plots and replay, and reading them back."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import localized, tr
from airsim.engine.live import grounds_in
from airsim.engine.phase.forces import as_fielded
from airsim.engine.views.view import View, both_views, view_of, viewer
from airsim.game import report
from airsim.present import log
from airsim.present.result import write_plots
from airsim.rules.events import Event
from airsim.scenario import loading, sources
from airsim.scenario.formats.ground import with_additions
from airsim.scenario.known import check_side
from airsim.scenario.model import Forces, Scenario
from airsim.version import FORMAT

RUN_FILES = ("summary", "events", "log", "replay", "map", "timeline", "fight")
_SEED_DIGITS = 16  # in a folder's name
PHASE_FILE = "phase.json"  # stands for summary.json in the folder of a campaign's phase
WHOLE_GAME_FILE = "summary-whole.json"  # Release 0.2 kept it beside a refereed game's view.


def seed_label(seed: int) -> str:
    return f"seed-{str(seed)[:_SEED_DIGITS]}"


def view_label(scenario: Scenario, side: str) -> str:
    return f"{files.slug(scenario.name)}-{files.slug(side)}"


def label_of(scenario: Scenario) -> str:
    source = scenario.origin.source
    return files.slug(
        sources.stem(Path(source)) if source and Path(source).stem != "summary" else scenario.name
    )


def write_run(
    folder: Path,
    scenario: Scenario,
    events: list[Event],
    values: Mapping[str, float],
    title: str,
    image_format: str | None,
) -> None:
    files.write_json_lines(folder / "events.jsonl", events)
    views = both_views(scenario, events)
    write_log(folder, scenario, events, values, title)
    write_replay(folder / "replay.html", scenario, events, title, views)
    if image_format is not None:
        write_plots(folder, report.run_plots(scenario, events, title, views), image_format)


def write_log(
    folder: Path, scenario: Scenario, events: list[Event], values: Mapping[str, float], title: str
) -> None:
    parts = [title, log.key(scenario, events), log.as_text(log.narrate(scenario, events))]
    closing = [line + "\n" for line in report.closing_lines(scenario, values)]
    files.write_text(folder / "log.txt", "\n".join([*parts, "".join(closing)]).rstrip() + "\n")


def write_replay(
    path: Path,
    scenario: Scenario,
    events: list[Event],
    title: str,
    views: Mapping[str, View] | None = None,
) -> Path:
    from airsim.present.pages import replay_page

    views = both_views(scenario, events) if views is None else views
    return files.write_text(path, replay_page(scenario, events, title, views))


def rebuild_replay(folder: Path, side: str | None) -> Path:
    scenario, events, title = read_run(folder)
    path = folder / "replay.html"
    if side is not None and (side := check_side(scenario, side)) != viewer(events):
        view = view_of(scenario, events, side)
        scenario, events, title = (
            view.scenario,
            view.events,
            report.view_title(scenario.title, side),
        )
        path = folder / f"replay-{scenario.sides.index(side) + 1}-{files.slug(side)}.html"
    files.check_writable(path)
    return write_replay(path, scenario, events, title)


def read_run(folder: Path) -> tuple[Scenario, list[Event], str]:
    """The scenario, events and title of a stored run or phase."""
    line = None
    path = folder / (PHASE_FILE if (folder / PHASE_FILE).is_file() else "summary.json")
    try:
        summary = json.loads(path.read_bytes())
        if summary["format"] != FORMAT:
            raise InputError(
                Problem(
                    tr(
                        "this airsim reads format {own}, not {found}",
                        own=FORMAT,
                        found=summary["format"],
                    ),
                    str(path),
                )
            )
        scenario, title = _setting_of(summary)
        path, events = folder / "events.jsonl", []
        for line, text in enumerate(path.read_bytes().splitlines(), 1):  # noqa: B007 - errors name it
            events += [json.loads(text)] if text.strip() else []
        line = None
        if events[-1]["type"] == "phase_ended":
            log.narrate(scenario, events)  # A damaged event fails here.
            return scenario, events, title
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            Problem(tr("there is no such file; name a folder that airsim run wrote"), str(path))
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError(Problem(tr("this is not the whole record of one run"), str(path), line))


def _setting_of(summary: Mapping[str, Any]) -> tuple[Scenario, str]:
    """The scenario and title of a stored run or phase."""
    grounds = grounds_in(summary.get("sent", ()))
    if "start" in summary:
        scenario, forces = summary["start"]["scenario"], summary["start"]["forces"]
        title = localized(summary["name"], summary.get("russian"))
        scenario = with_additions(loading.restore(scenario), grounds)
        return as_fielded(scenario, Forces.from_dict(forces)), title
    scenario = with_additions(loading.restore(summary["scenario"]), grounds)
    if "side" in summary:
        return scenario, report.view_title(scenario.title, summary["side"])
    return scenario, report.run_title(scenario.title, summary["seed"], summary["run"])
