"""The result of one air phase, and the files that it leaves."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from airsim import files
from airsim.commandline import command
from airsim.errors import InputError, Problem
from airsim.events import Event
from airsim.files import Destination
from airsim.language import tr
from airsim.output.result import Result, write_plots
from airsim.output.saves import Save
from airsim.phase import metrics
from airsim.phase.play import Phase, as_fielded
from airsim.report import log, runs
from airsim.scenario import loading
from airsim.scenario.formats.dice import Script
from airsim.scenario.model import Forces, Scenario
from airsim.tabletop.scripted import ScriptedTabletop
from airsim.version import FORMAT, stamp

PHASE_FILE = "phase.json"  # stands for summary.json in the folder of a campaign's phase


@dataclass(kw_only=True, repr=False)
class Run(Result):
    """Has `seed`, `run`, `metrics`, `events`, `warnings` and `state`."""

    _state: Callable[[], dict[str, Any]] = field(compare=False)

    @property
    def state(self) -> dict[str, Any]:
        """The position at the end, as a scenario that goes on from there."""
        return self._state()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_state": partial(dict, self.state)}


@dataclass(frozen=True)
class Setup:
    """All that it takes to repeat a run."""

    scenario: Scenario
    seed: int
    run: int = 0
    script: Script | None = None
    stop_after: int | None = None

    def to_dict(self) -> dict[str, Any]:
        dice = self.script and self.script.to_dict()
        return {
            "seed": self.seed, "run": self.run, "stop_after": self.stop_after,
            "dice": dice, "scenario": self.scenario.to_dict(),
        }  # fmt: skip

    def claim(self, out: Destination | None) -> Path | None:
        label = f"{label_of(self.scenario)}-seed-{self.seed}" + f"-run-{self.run}" * bool(self.run)
        return None if out is None else files.claim(out, label, self.to_dict())


def play(setup: Setup, folder: Path | None, image_format: str | None) -> Run:
    scenario, seed, run = setup.scenario, setup.seed, setup.run
    phase = Phase(scenario, seed, run)
    table = None if setup.script is None else ScriptedTabletop(setup.script, scenario)
    events = phase.keep_journal(table)
    phase.play(setup.stop_after)
    notices = table.leftovers() if table and events[-1]["reason"] != "stopped" else []
    values = metrics.named(metrics.columns(scenario), phase.outcome().metrics)
    title, skipped = runs.run_title(scenario.name, seed, run), table.skipped if table else 0
    data = {"seed": seed, "run": run, "metrics": values}
    result = Run(
        _data=data | {"events": events},
        _report=partial(runs.run_report, scenario, events, values, title, skipped),
        _notices=[*scenario.notices, *notices],
        _state=partial(_state, phase, table),
        folder=folder,
    )
    if folder is not None:
        files.write_json(
            folder / "summary.json",
            stamp() | data | {"warnings": result.warnings} | setup.to_dict(),
        )
        write_run(folder, scenario, events, values, title, image_format)
    return result


def save_state(result: Run, save: Save) -> None:
    going_on = command("run", save.path.name, seed=result.seed, run=result.run or None)
    comment = tr("A saved game. To go on with the same dice: {command}", command=going_on)
    save.write(result.state, comment)


def stored_run(source: object) -> Mapping[str, Any] | None:
    """A run's summary.json, given as the scenario, brings its seed and dice along."""
    if isinstance(source, str | os.PathLike) and Path(source).suffix == ".json":
        with suppress(OSError, ValueError):
            source = json.loads(Path(source).read_bytes())
    return source if isinstance(source, Mapping) and {"scenario", "seed"} <= source.keys() else None


def label_of(scenario: Scenario) -> str:
    source = scenario.origin.source
    return files.slug(
        Path(source).stem if source and Path(source).stem != "summary" else scenario.name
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
    parts = [title, log.key(scenario, events), log.as_text(log.narrate(scenario, events))]
    closing = [line + "\n" for line in runs.closing_lines(scenario, values)]
    files.write_text(folder / "log.txt", "\n".join([*parts, "".join(closing)]).rstrip() + "\n")
    write_replay(folder / "replay.html", scenario, events, title)
    if image_format is not None:
        write_plots(folder, runs.run_plots(scenario, events, title), image_format)


def write_replay(path: Path, scenario: Scenario, events: list[Event], title: str) -> Path:
    from airsim.report.pages import replay_page

    return files.write_text(path, replay_page(scenario, events, title))


def _state(phase: Phase, table: ScriptedTabletop | None) -> dict[str, Any]:
    state, game = phase.position(), phase.sky.scenario.game
    earlier = {} if game is None else phase.sky.scenario.tree.get("game", "table_rolls").plain()
    if rolls := earlier if table is None else table.history():
        state["game"]["table_rolls"] = rolls
    return stamp() | {key: value for key, value in state.items() if key != "version"}


def rebuild_replay(folder: Path) -> Path:
    line = None
    path = folder / (PHASE_FILE if (folder / PHASE_FILE).is_file() else "summary.json")
    try:
        summary = json.loads(path.read_bytes())
        if summary["format"] != FORMAT:
            raise InputError(
                Problem(f"this airsim reads format {FORMAT}, not {summary['format']}", str(path))
            )
        scenario, title = _setting_of(summary)
        path, events = folder / "events.jsonl", []
        for line, text in enumerate(path.read_bytes().splitlines(), 1):  # noqa: B007 - errors name it
            events += [json.loads(text)] if text.strip() else []
        line = None
        files.check_writable(folder / "replay.html")
        if events[-1]["type"] == "phase_ended":
            return write_replay(folder / "replay.html", scenario, events, title)
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            Problem("there is no such file; name a folder that airsim run wrote", str(path))
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError(Problem("this is not the whole record of one run", str(path), line))


def _setting_of(summary: Mapping[str, Any]) -> tuple[Scenario, str]:
    """The scenario and title of a stored run or phase."""
    if "start" in summary:
        scenario, forces = summary["start"]["scenario"], summary["start"]["forces"]
        return as_fielded(loading.restore(scenario), Forces.from_dict(forces)), summary["name"]
    scenario = loading.restore(summary["scenario"])
    return scenario, runs.run_title(scenario.name, summary["seed"], summary["run"])
