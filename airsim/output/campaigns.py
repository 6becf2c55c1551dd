"""The result of a campaign, and the files that it leaves."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from airsim import files
from airsim.commandline import command
from airsim.files import Destination
from airsim.language import tr
from airsim.output.estimates import ESTIMATE_COLUMNS, estimate_cells, estimate_entries
from airsim.output.parquet import write_parquet
from airsim.output.result import Result, publish
from airsim.output.runs import SEED_DIGITS, tables_of, write_phase
from airsim.output.saves import Save, sealed
from airsim.phase import metrics
from airsim.report import campaigns
from airsim.scenario.sources import Source
from airsim.study.batch.chunks import Chunk
from airsim.study.batch.crew import Crew
from airsim.study.batch.store import FolderStore, Store
from airsim.study.batch.summary import Summary
from airsim.study.campaigns import CampaignBatch, PlayedPhase, Stretch
from airsim.version import VERSION, stamp


@dataclass(frozen=True)
class Call:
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
        return command(
            "campaign",
            self.file,
            roster=roster,
            overrides=self.overrides,
            **more,
            seed=self.seed,
            run=self.run or None,
        )


def play(
    stretch: Stretch,
    call: Call,
    crew: Crew,
    saved: Save | None,
    out: Destination | None,
    image_format: str | None,
) -> Result:
    seed, run, runs = call.seed, call.run, call.runs
    label = f"{files.slug(stretch.campaign.name)}-campaign-seed-{str(seed)[:SEED_DIGITS]}"
    identity = [stretch.to_dict(), seed, runs, run, *call.tables]
    folder = files.claim(out, label, identity)
    summary, played = Summary(stretch.columns()), list[PlayedPhase]()
    if runs is None:
        data = _play_once(stretch, summary, seed, run, played)
        tables = tables_of(
            [(p.scenario, p.events, {"run": run, "phase": p.number}) for p in played]
        )
        if folder is not None:
            text = sealed(data["roster"], _advice(call, "roster.yaml"), game_of(stretch, call))
            files.write_text(folder / "roster.yaml", text)
        if saved is not None:
            saved.write(data["roster"], _advice(call, saved.path.name))
    else:
        store = Store()
        if folder is not None and call.tables:
            names = [column.name for column in stretch.columns()]
            store = FolderStore(folder, files.fingerprint([VERSION, identity]), [names])
        batch = CampaignBatch(stretch, seed, runs, call.tables, store)
        batch.play(summary, crew)
        tables = {name: partial(batch.table, name) for name in call.tables}
        data = {"seed": seed, "runs": runs, "metrics": estimate_entries(summary.estimates)}
    report = campaigns.campaign_report(stretch, summary, seed, run)
    rows = [[name, *estimate_cells(e, summary.runs, seed)] for name, e in summary.estimates.items()]
    result = Result(
        _data=data,
        _report=lambda: report,
        _rows=lambda: [ESTIMATE_COLUMNS, *rows],
        _tables=tables,
        _notices=stretch.campaign.notices,
        folder=folder,
    )
    if folder is not None:
        for name in call.tables:
            write_parquet(folder / f"{name}.parquet", tables[name](), stamp() | {"seed": seed})
        files.write_json(folder / "campaign.json", stamp() | stretch.to_dict())
        roster = call.roster if isinstance(call.roster, str | Path) else None
        publish(
            result,
            partial(campaigns.campaign_plots, stretch, summary, report.title),
            image_format,
            {phase.title: phase.scenario.rules for _, phase in stretch.phases()},
            partial(
                call.command,
                roster=roster,
                stop_after=call.stop_after,
                runs=runs,
                tables=",".join(call.tables) or None,
            ),
            _write_phases(folder, stretch, played, image_format),
        )
    return result


def game_of(stretch: Stretch, call: Call) -> object:
    """What tells this play of a campaign from every other, from whichever phase it goes on."""
    return [stretch.campaign.to_dict(), call.seed, call.run]


def _advice(call: Call, roster: str) -> str:
    going_on = command("campaign", call.file, roster=roster, overrides=call.overrides)
    return tr("Correct this roster as you like, then go on: {command}", command=going_on)


def _play_once(
    stretch: Stretch, summary: Summary, seed: int, run: int, played: list[PlayedPhase]
) -> dict[str, Any]:
    row, roster = stretch.play(seed, run, played)
    if roster.next_phase <= len(stretch.campaign.phases):
        roster.dice = seed, run
    summary.add(Chunk(np.array([row], np.float64)), run)
    phases = [
        {"phase": one.number, "name": stretch.campaign.phases[one.number - 1].name}
        | {
            "metrics": one.metrics,
            "events": one.events,
        }
        for one in played
    ]
    values = metrics.named(stretch.columns(), row)
    return {
        "seed": seed,
        "run": run,
        "metrics": values,
        "roster": roster.to_dict(),
        "phases": phases,
    }


def _write_phases(
    folder: Path, stretch: Stretch, played: list[PlayedPhase], image_format: str | None
) -> dict[str, str]:
    links = {}
    for one in played:
        phase, own = stretch.campaign.phases[one.number - 1], folder / f"phase-{one.number}"
        write_phase(own, phase, one.scenario, one.forces, one.events, one.metrics, image_format)
        links[tr("Replay phase {number}: {name}", number=one.number, name=phase.title)] = (
            f"{own.name}/replay.html"
        )
    return links
