"""The result of a campaign, and the files that it leaves."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from airsim.base import files
from airsim.base.errors import WorkError
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.engine.phase import metrics
from airsim.features.campaign.playing import CampaignBatch, PhaseRange, PlayedPhase
from airsim.features.campaign.report import campaign_plots, campaign_report
from airsim.features.planner.flags import as_flags
from airsim.game.files import PHASE_FILE, seed_label, write_run
from airsim.game.report import decider_notes
from airsim.game.result import tables_of
from airsim.game.saves import Save, sealed
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells, estimate_entries
from airsim.present.parquet import write_parquet
from airsim.present.result import Entry, JsonKey, Result, publish
from airsim.reading.commandline import command_line
from airsim.runner.chunks import Chunk
from airsim.runner.store import SPEC_FILE, FolderStore, Store
from airsim.runner.summary import Summary
from airsim.scenario.formats.phases import CampaignPhase
from airsim.scenario.sources import Source
from airsim.version import VERSION, stamp


class CampaignResult(Result):
    """A campaign that has been played once, or many times."""

    seed = JsonKey[int]("Of the dice.")
    metrics = JsonKey[dict[str, Any]]("By name: values if it was played once, or else estimates.")
    runs = JsonKey[int]("How many times it was played, if more than once was asked for.")
    policies = JsonKey[dict[str, str]]("The name of each side's policy, if any has one.")
    commanders = JsonKey[dict[str, str]]("The name of each side's commander, if any has one.")
    run = JsonKey[int]("Played once: which run of the seed's batch it is.")
    phases = JsonKey[list[Entry]]("Played once: each phase's name, metrics and events.")
    roster = JsonKey[Entry]("Played once: the roster after the last phase.")


@dataclass(frozen=True)
class CampaignCall:
    """What was asked for."""

    campaign: Source
    overrides: Mapping[str, Any]
    seed: int
    run: int
    runs: int | None
    roster: Source | None
    stop_after: int | None
    tables: tuple[str, ...]

    @property
    def file(self) -> str:
        return "CAMPAIGN.yaml" if isinstance(self.campaign, Mapping) else os.fspath(self.campaign)

    def command(self, roster: object, **more: Any) -> str:
        return command_line(
            "campaign",
            self.file,
            roster=roster,
            overrides=self.overrides,
            **more,
            seed=self.seed,
            run=self.run or None,
        )


def play(
    phases: PhaseRange,
    call: CampaignCall,
    saved: Save | None,
    settings: Settings,
    resumed: Path | None = None,
) -> CampaignResult:
    """`resumed` is the folder of a batch that is to be finished."""
    seed, run, runs, image_format = call.seed, call.run, call.runs, settings.image_format
    label = f"{files.slug(phases.campaign.name)}-campaign-{seed_label(seed)}"
    identity = [phases.to_dict(), seed, runs, run, *call.tables, *phases.deciders.marks()]
    folder = resumed or files.claim(settings.out, label, identity)
    summary, played = Summary(phases.columns()), list[PlayedPhase]()
    if runs is None:
        data = _play_once(phases, summary, seed, run, played)
        tables = tables_of(
            [(p.sky.scenario, p.events, {"run": run, "phase": p.number}) for p in played]
        )
        if folder is not None:
            text = sealed(
                data["roster"], _advice(call, phases, "roster.yaml"), game_of(phases, call)
            )
            files.write_text(folder / "roster.yaml", text)
        if saved is not None:
            saved.write(data["roster"], _advice(call, phases, saved.path.name))
    else:
        batch = CampaignBatch(phases, seed, runs, call.tables, Store())
        try:
            if folder is not None:
                if resumed is None:
                    files.write_json(folder / SPEC_FILE, _job(batch, call))
                mark = files.fingerprint([VERSION, (folder / SPEC_FILE).read_text("utf-8")])
                names = [column.name for column in phases.columns()]
                batch = replace(batch, store=FolderStore(folder, mark, [names]))
            batch.play(summary, settings.workers)
        except (KeyboardInterrupt, OSError, WorkError) as error:
            if folder is not None and as_flags(phases.deciders) is not None:
                going_on = command_line("campaign", resume=folder)
                error.add_note(tr("What was done is kept. To finish: {command}", command=going_on))
            raise
        tables = {name: partial(batch.table, name) for name in call.tables}
        data = {"seed": seed, "runs": runs, "metrics": estimate_entries(summary.estimates)}
    report = campaign_report(phases, summary, seed, run)
    report.add(*decider_notes(phases.deciders))
    rows = [[name, *estimate_cells(e, summary.runs, seed)] for name, e in summary.estimates.items()]
    result = CampaignResult(
        _data=data | phases.deciders.names(),
        _report=lambda: report,
        _rows=lambda: [ESTIMATE_COLUMNS, *rows],
        _tables=tables,
        _notices=phases.campaign.notices,
        folder=folder,
    )
    if folder is not None:
        for name in call.tables:
            write_parquet(folder / f"{name}.parquet", tables[name](), stamp() | {"seed": seed})
        files.write_json(folder / "campaign.json", stamp() | phases.to_dict())
        roster = call.roster if isinstance(call.roster, str | Path) else None
        tables_named = ",".join(call.tables) or None
        seated = as_flags(phases.deciders)
        repeat = partial(
            call.command, roster=roster, stop_after=call.stop_after, runs=runs, tables=tables_named,
            **seated or {},
        )  # fmt: skip
        publish(
            result,
            partial(campaign_plots, phases, summary, report.title),
            image_format,
            {phase.title: phase.scenario.rules for _, phase in phases.numbered()},
            None if seated is None else repeat,
            _write_phases(folder, phases, played, image_format),
        )
    return result


def _job(batch: CampaignBatch, call: CampaignCall) -> dict[str, Any]:
    """All that a resume needs, but the code of the user's functions."""
    roster = os.fspath(call.roster) if isinstance(call.roster, str | os.PathLike) else None
    asked = vars(call) | {"campaign": call.file, "roster": roster}
    deciders = batch.phases.deciders.described(lambda one: {"name": one.name, "mark": one.mark})
    head = {"kind": "campaign", "seed": call.seed, "runs": call.runs, "chunk": batch.chunk}
    return stamp() | head | {"call": asked} | deciders | batch.phases.to_dict()


def game_of(phases: PhaseRange, call: CampaignCall) -> object:
    """What tells this play of a campaign from every other, from whichever phase it goes on."""
    return [phases.campaign.to_dict(), call.seed, call.run, *phases.deciders.marks()]


def _advice(call: CampaignCall, phases: PhaseRange, roster: str) -> str:
    seated = as_flags(phases.deciders) or {}
    going_on = command_line(
        "campaign", call.file, roster=roster, overrides=call.overrides, **seated
    )
    return tr("Correct this roster as you like, then go on: {command}", command=going_on)


def _play_once(
    phases: PhaseRange, summary: Summary, seed: int, run: int, played: list[PlayedPhase]
) -> dict[str, Any]:
    row, roster = phases.play(seed, run, played)
    if roster.next_phase <= len(phases.campaign.phases):
        roster.dice = seed, run
    summary.add(Chunk(np.array([row], np.float64)), run)
    entries = [
        {"phase": one.number, "name": phases.campaign.phases[one.number - 1].name}
        | {
            "metrics": one.metrics,
            "events": one.events,
        }
        for one in played
    ]
    values = metrics.named(phases.columns(), row)
    return {
        "seed": seed,
        "run": run,
        "metrics": values,
        "roster": roster.to_dict(),
        "phases": entries,
    }


def _write_phases(
    folder: Path, phases: PhaseRange, played: list[PlayedPhase], image_format: str | None
) -> dict[str, str]:
    links = {}
    for one in played:
        phase, own = phases.campaign.phases[one.number - 1], folder / f"phase-{one.number}"
        write_phase(own, phase, one, image_format)
        links[tr("Replay phase {number}: {name}", number=one.number, name=phase.title)] = (
            f"{own.name}/replay.html"
        )
    return links


def write_phase(
    folder: Path, phase: CampaignPhase, played: PlayedPhase, image_format: str | None
) -> None:
    folder.mkdir(exist_ok=True)
    start = {"scenario": played.scenario().to_dict(), "forces": played.forces.to_dict()}
    names = {"name": phase.name} | ({"russian": phase.russian} if phase.russian else {})
    sent = {"sent": list(played.sent)} if played.sent else {}
    files.write_json(folder / PHASE_FILE, stamp() | names | {"start": start} | sent)
    write_run(folder, played.fielded, played.events, played.metrics, phase.title, image_format)
