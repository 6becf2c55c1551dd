"""The result of one air phase, and the files that it leaves."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from airsim import files
from airsim.commandline import command
from airsim.errors import InputError, Problem
from airsim.events import Event
from airsim.knowledge.view import View, both_views, known_metrics, view_of, viewer
from airsim.language import localized, tr
from airsim.output.result import TABLE_NAMES, Result, rows_of, write_plots
from airsim.output.saves import Save
from airsim.phase import metrics
from airsim.phase.play import Phase, as_fielded
from airsim.report import log, runs
from airsim.scenario import loading, sources
from airsim.scenario.formats.campaign import CampaignPhase
from airsim.scenario.formats.dice import Script
from airsim.scenario.known import check_side, own_notices
from airsim.scenario.model import Forces, Scenario
from airsim.tabletop.policies import Policies, PolicyTable, names_of
from airsim.tabletop.scripted import ScriptedTabletop
from airsim.version import FORMAT, stamp

SEED_DIGITS = 16  # in a folder's name
PHASE_FILE = "phase.json"  # stands for summary.json in the folder of a campaign's phase
WHOLE_GAME_FILE = "summary-whole.json"  # Release 0.2 kept it beside a refereed game's view.


@dataclass(kw_only=True, repr=False)
class Run(Result):
    """Has `seed`, `run`, `metrics`, `events`, `warnings` and `state`."""

    _state: Callable[[], dict[str, Any]] = field(compare=False)

    @property
    def state(self) -> dict[str, Any]:
        """The position at the end, as a scenario that goes on from there. A view has none."""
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
    policies: Policies = field(default_factory=dict)  # that made the script's choices

    @property
    def game(self) -> dict[str, Any]:
        """What tells this game from every other, however often it is saved and taken up again."""
        saved = self.scenario.game
        origin = (saved and saved.origin) or files.fingerprint(self.scenario.to_dict())
        return {"seed": self.seed, "run": self.run, "origin": origin}

    def decided_by(self, policies: Policies) -> "Setup":
        """With their choices written into its dice, so that it repeats without their code."""
        scenario, script = self.scenario, self.script or Script()
        for choice in script.choices:
            if (side := scenario.flights[choice.flight].side) in policies:
                message = tr("{side} has a policy, which makes its choices; remove this", side=side)
                raise InputError(choice.node.problem(message))
        phase, rest = Phase(scenario, self.seed, self.run), ScriptedTabletop(script, scenario)
        phase.seat(table := PolicyTable(phase.sky, policies, self.seed, self.run, rest))
        phase.play(self.stop_after)
        script = replace(script, choices=[*script.choices, *table.choices()])
        return replace(self, script=script, policies=policies)

    def to_dict(self) -> dict[str, Any]:
        dice = self.script and self.script.to_dict()
        return {
            "seed": self.seed, "run": self.run, "stop_after": self.stop_after,
            "dice": dice, "scenario": self.scenario.to_dict(), **names_of(self.policies),
        }  # fmt: skip


def play(
    setup: Setup,
    claim: Callable[[str, object], Path | None],
    image_format: str | None,
    side: str | None = None,
) -> Run:
    """`claim` gives the folder for a label and a content. With `side`, only its view is made."""
    scenario, seed, run = setup.scenario, setup.seed, setup.run
    label = f"{label_of(scenario)}-seed-{str(seed)[:SEED_DIGITS]}" + f"-run-{run}" * bool(run)
    folder = claim(label, setup.to_dict()) if side is None else None
    phase = Phase(scenario, seed, run)
    table = None if setup.script is None else ScriptedTabletop(setup.script, scenario)
    events = phase.keep_journal(table)
    phase.play(setup.stop_after)
    notices = table.leftovers() if table and events[-1]["reason"] != "stopped" else []
    notices = [*scenario.notices, *notices]
    values = metrics.named(metrics.columns(scenario), phase.outcome().metrics)
    title, skipped = runs.run_title(scenario.title, seed, run), table.skipped if table else 0
    data: dict[str, Any] = {"seed": seed, "run": run}
    stored, state = setup.to_dict(), partial(_state, setup, phase, table, events)
    if side is not None:
        view = view_of(scenario, events, side)
        values, notices = known_metrics(scenario, values, view), own_notices(scenario, side)
        scenario, events, skipped = view.scenario, view.events, 0
        title, data = runs.view_title(scenario.title, side), {"side": side}
        stored, state = {"scenario": scenario.to_dict()}, partial(dict[str, Any])
        folder = claim(view_label(scenario, side), [stored, events])
    policies = {one: policy for one, policy in setup.policies.items() if side in (None, one)}
    data |= names_of(policies) | {"metrics": values}
    result = Run(
        _data=data | {"events": events},
        _report=partial(runs.run_report, scenario, events, values, title, skipped, policies),
        _rows=partial(
            rows_of, [{key: data[key] for key in ("seed", "run") if key in data} | values]
        ),
        _tables=tables_of([(scenario, events, {"run": run} if side is None else {})]),
        _notices=notices,
        _state=state,
        folder=folder,
    )
    if folder is not None:
        summary = stamp() | data | {"warnings": result.warnings} | stored
        files.write_json(folder / "summary.json", summary)
        write_run(folder, scenario, events, values, title, image_format)
    return result


Told = tuple[Scenario, list[Event], dict[str, int]]  # with the numbers that tell it from others


def tables_of(phases: Sequence[Told]) -> dict[str, Callable[[], Iterable[Any]]]:
    """Every table of phases whose events are at hand. Each is made only if it is asked for."""
    return {name: partial(_tabulated, name, phases) for name in TABLE_NAMES}


def _tabulated(name: str, phases: Sequence[Told]) -> list[Any]:
    from airsim.study.batch.tables import Tabulator

    tabulator = Tabulator([name], tuple(phases[0][2]))
    for scenario, events, keys in phases:
        tabulator.add(scenario, events, *keys.values())
    return [tabulator.table(name)]


def view_label(scenario: Scenario, side: str) -> str:
    return f"{files.slug(scenario.name)}-{files.slug(side)}"


def save_state(result: Run, save: Save) -> None:
    going_on = command("run", save.path.name)
    comment = tr("A saved game, with both sides' secrets. To go on: {command}", command=going_on)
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
        sources.stem(Path(source)) if source and Path(source).stem != "summary" else scenario.name
    )


def write_phase(
    folder: Path,
    phase: CampaignPhase,
    scenario: Scenario,
    forces: Forces,
    events: list[Event],
    values: Mapping[str, float],
    image_format: str | None,
) -> None:
    """One phase of a campaign."""
    folder.mkdir(exist_ok=True)
    start = {"scenario": scenario.to_dict(), "forces": forces.to_dict()}
    names = {"name": phase.name} | ({"russian": phase.russian} if phase.russian else {})
    files.write_json(folder / PHASE_FILE, stamp() | names | {"start": start})
    write_run(folder, as_fielded(scenario, forces), events, values, phase.title, image_format)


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
        write_plots(folder, runs.run_plots(scenario, events, title, views), image_format)


def write_log(
    folder: Path, scenario: Scenario, events: list[Event], values: Mapping[str, float], title: str
) -> None:
    parts = [title, log.key(scenario, events), log.as_text(log.narrate(scenario, events))]
    closing = [line + "\n" for line in runs.closing_lines(scenario, values)]
    files.write_text(folder / "log.txt", "\n".join([*parts, "".join(closing)]).rstrip() + "\n")


def write_replay(
    path: Path,
    scenario: Scenario,
    events: list[Event],
    title: str,
    views: Mapping[str, View] | None = None,
) -> Path:
    from airsim.report.pages import replay_page

    views = both_views(scenario, events) if views is None else views
    return files.write_text(path, replay_page(scenario, events, title, views))


def _state(
    setup: Setup, phase: Phase, table: ScriptedTabletop | None, events: list[Event]
) -> dict[str, Any]:
    state, game = phase.position(), setup.scenario.game
    for view in both_views(setup.scenario, events).values():
        if seen := view.sightings_by_true_id():
            state["sightings"] = dict(sorted((state.get("sightings", {}) | seen).items()))
    state["game"] = setup.game | state.pop("game")
    earlier = {} if game is None else phase.sky.scenario.tree.get("game", "table_rolls").plain()
    if rolls := earlier if table is None else table.history():
        state["game"]["table_rolls"] = rolls
    return stamp() | {key: value for key, value in state.items() if key != "version"}


def rebuild_replay(folder: Path, side: str | None) -> Path:
    scenario, events, title = read_run(folder)
    path = folder / "replay.html"
    if side is not None and (side := check_side(scenario, side)) != viewer(events):
        view = view_of(scenario, events, side)
        scenario, events, title = view.scenario, view.events, runs.view_title(scenario.title, side)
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
    if "start" in summary:
        scenario, forces = summary["start"]["scenario"], summary["start"]["forces"]
        title = localized(summary["name"], summary.get("russian"))
        return as_fielded(loading.restore(scenario), Forces.from_dict(forces)), title
    scenario = loading.restore(summary["scenario"])
    if "side" in summary:
        return scenario, runs.view_title(scenario.title, summary["side"])
    return scenario, runs.run_title(scenario.title, summary["seed"], summary["run"])
