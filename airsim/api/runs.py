"""One air phase: load, check, run, and replay."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from airsim import files, language, limits
from airsim.api import arguments
from airsim.api.arguments import Overrides, ScenarioSource
from airsim.checking import cautions, rehearsal
from airsim.errors import InputError, Notice, Problem
from airsim.events import Event
from airsim.files import Destination
from airsim.language import tr
from airsim.output.result import Result, notice_entries, write_plots
from airsim.phase import metrics
from airsim.phase.play import Phase, as_fielded
from airsim.reading.yamlfile import dump_yaml
from airsim.report import commands, log, runs
from airsim.report.blocks import Log, Report, Text
from airsim.scenario import loading
from airsim.scenario.formats.dice import Script, load_dice
from airsim.scenario.model import Forces, Scenario
from airsim.scenario.sources import Source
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


def load(scenario: ScenarioSource, *, overrides: Overrides = None) -> Scenario:
    """Read a scenario from a file, a shipped name or a dict, with changes by dotted path."""
    return arguments.scenario_of(scenario, overrides)


def run(
    scenario: ScenarioSource,
    *,
    seed: int | None = None,
    run: int | None = None,
    dice: Source | None = None,
    stop_after: int | None = None,
    save_state: str | os.PathLike[str] | None = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
) -> Run:
    """Play one air phase. `run=I` is run I of the batch with that seed."""
    with language.speaking(lang):
        loaded, image_format = arguments.scenario_of(scenario, overrides), arguments.plots_of(plots)
        if (
            seed is None
            and not isinstance(scenario, Scenario)
            and (stored := _stored_run(scenario))
        ):
            seed, dice = stored["seed"], dice or stored.get("dice")
            run = stored.get("run") if run is None else run
            stop_after = stop_after or stored.get("stop_after")
        script = None if dice is None else load_dice(dice, loaded)
        seed = arguments.seed_of(script.seed if script and seed is None else seed)
        run = arguments.run_of((script and script.run) or 0 if run is None else run)
        if stop_after is not None:
            stop_after = arguments.whole("stop_after", stop_after, loaded.first_turn, limits.TURNS)
        if save_state is not None:
            files.check_writable(
                Path(save_state),
                loaded.origin.source,
                dice if isinstance(dice, str | Path) else None,
            )
        label = f"{label_of(loaded)}-seed-{seed}" + (f"-run-{run}" if run else "")
        folder = (
            None
            if out is None
            else files.claim(out, label, _inputs(loaded, seed, run, script, stop_after))
        )
        result = play(loaded, seed, run, script, stop_after, folder, image_format)
        if save_state is not None:
            going_on = commands.command(
                "run", Path(save_state).name, "--seed", seed, *["--run", run] * bool(run)
            )
            comment = tr("A saved game. To go on with the same dice: {command}", command=going_on)
            files.write_text(Path(save_state), dump_yaml(result.state, comment))
        return result


def play(
    scenario: Scenario,
    seed: int,
    run: int,
    script: Script | None,
    stop_after: int | None,
    folder: Path | None,
    image_format: str | None,
) -> Run:
    phase = Phase(scenario, seed, run)
    table = None if script is None else ScriptedTabletop(script, scenario)
    events = phase.keep_journal(table)
    phase.play(stop_after)
    notices = table.leftovers() if table and events[-1]["reason"] != "stopped" else []
    values = dict(zip(metrics.names(scenario), map(plain_number, phase.metrics()), strict=True))
    title, skipped = runs.run_title(scenario.name, seed, run), table.skipped if table else 0
    data = {"seed": seed, "run": run, "metrics": values, "warnings": notice_entries(notices)}
    if folder is not None:
        files.write_json(
            folder / "summary.json",
            stamp() | data | _inputs(scenario, seed, run, script, stop_after),
        )
        write_run(folder, scenario, events, title, image_format)
    return Run(
        _data=data | {"events": events},
        _report=partial(_run_report, scenario, events, values, title, notices, skipped),
        _state=partial(_state, phase, table),
        folder=folder,
    )


def _stored_run(source: Source) -> Mapping[str, Any] | None:
    """A run's summary.json, given as the scenario, brings its seed and dice along."""
    if not isinstance(source, Mapping) and Path(source).suffix == ".json":
        with suppress(OSError, ValueError):
            source = json.loads(Path(source).read_bytes())
    return source if isinstance(source, Mapping) and {"scenario", "seed"} <= source.keys() else None


def _inputs(
    scenario: Scenario, seed: int, run: int, script: Script | None, stop_after: int | None
) -> dict[str, Any]:
    """All that it takes to repeat a run."""
    dice = script and script.to_dict()
    return {
        "seed": seed,
        "run": run,
        "stop_after": stop_after,
        "dice": dice,
        "scenario": scenario.to_dict(),
    }


def plain_number(value: float) -> float:
    return int(value) if value % 1 == 0 else value


def label_of(scenario: Scenario) -> str:
    source = scenario.origin.source
    return files.slug(
        Path(source).stem if source and Path(source).stem != "summary" else scenario.name
    )


def write_run(
    folder: Path, scenario: Scenario, events: list[Event], title: str, image_format: str | None
) -> None:
    lines = (json.dumps(event, ensure_ascii=False) + "\n" for event in events)
    files.write_text(folder / "events.jsonl", "".join(lines))
    text = f"{title}\n{log.key(scenario, events)}\n{log.as_text(log.narrate(scenario, events))}"
    files.write_text(folder / "log.txt", text)
    write_replay(folder / "replay.html", scenario, events, title)
    if image_format is not None:
        write_plots(folder, runs.run_plots(scenario, events, title), image_format)


def write_replay(path: Path, scenario: Scenario, events: list[Event], title: str) -> Path:
    from airsim.report.pages import replay_page

    return files.write_text(path, replay_page(scenario, events, title))


def _run_report(
    scenario: Scenario,
    events: list[Event],
    values: dict[str, float],
    title: str,
    notices: list[Notice],
    skipped: int,
) -> Report:
    report = runs.run_report(scenario, events, values, title)
    key = log.key(scenario, events)
    if skipped:
        key += " " + tr(
            "Rolls of the dice file that the saved game had already used: {count}.", count=skipped
        )
    report.blocks[:0] = [
        Text(key, "note"),
        Log(log.narrate(scenario, events)),
        *runs.warnings(notices),
    ]
    return report


def _state(phase: Phase, table: ScriptedTabletop | None) -> dict[str, Any]:
    state, game = phase.position(), phase.sky.scenario.game
    earlier = {} if game is None else phase.sky.scenario.tree.get("game", "table_rolls").plain()
    if rolls := earlier if table is None else table.history():
        state["game"]["table_rolls"] = rolls
    return stamp() | {key: value for key, value in state.items() if key != "version"}


def check(
    scenario: ScenarioSource,
    *,
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
) -> Result:
    """Validate a scenario and fly its plan with no dice. With `out`, draw the plan there."""
    with language.speaking(lang):
        loaded, image_format = arguments.scenario_of(scenario, overrides), arguments.plots_of(plots)
        folder = (
            None
            if out is None
            else files.claim(out, f"{label_of(loaded)}-plan", ["plan", loaded.to_dict()])
        )
        events = rehearsal.rehearse(loaded)
        closest = rehearsal.approaches(events, loaded.board)
        notices = [
            *cautions.Inspector(loaded).notices(),
            *cautions.missed_intercepts(loaded, events, closest),
        ]
        report = runs.check_report(loaded, events, notices)
        data = {
            "warnings": notice_entries(notices),
            "contacts": [event for event in events if event["type"] == "contact"],
            "approaches": [vars(approach) for approach in closest],
        }
        if folder is not None and image_format is not None:
            write_plots(
                folder, [runs.check_plot(loaded, events, closest, report.title)], image_format
            )
        return Result(_data=data, _report=lambda: report, folder=folder)


def replay(folder: str | os.PathLike[str], *, lang: str | None = None) -> Path:
    """Rebuild replay.html from what is stored in the folder of a run, or of a campaign's phase."""
    folder, line = Path(folder), None
    path = folder / (PHASE_FILE if (folder / PHASE_FILE).is_file() else "summary.json")
    with language.speaking(lang):
        try:
            summary = json.loads(path.read_bytes())
            if summary["format"] != FORMAT:
                raise InputError(
                    Problem(
                        f"this airsim reads format {FORMAT}, not {summary['format']}", str(path)
                    )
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
