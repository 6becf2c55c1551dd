"""Campaigns of several phases."""

import json
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from airsim import files, language
from airsim.api import arguments
from airsim.api.arguments import Overrides, Progress
from airsim.api.runs import PHASE_FILE, plain_number, write_run
from airsim.errors import InputError
from airsim.files import Destination
from airsim.language import tr
from airsim.output.batches import ESTIMATE_COLUMNS, estimate_cells, estimate_entries
from airsim.output.result import Result, publish
from airsim.phase.play import as_fielded
from airsim.reading.overrides import plain_changes
from airsim.reading.yamlfile import dump_yaml
from airsim.report import campaigns, commands
from airsim.report.blocks import write_csv
from airsim.scenario.formats.campaign import load_campaign, load_roster
from airsim.scenario.sources import Source
from airsim.study.batch.chunks import Chunk, Task
from airsim.study.batch.spec import chunk_size, spans
from airsim.study.batch.summary import Summary
from airsim.study.batch.workers import hire
from airsim.study.campaigns import CampaignPlayer, PlayedPhase, Stretch
from airsim.version import stamp


def campaign(
    campaign: Source,
    *,
    runs: int | None = None,
    seed: int | None = None,
    run: int | None = None,
    roster: Source | None = None,
    stop_after: int | None = None,
    save_roster: str | os.PathLike[str] | None = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Play a campaign once, or `runs` times. It can stop after a phase, and go on from a roster."""
    with language.speaking(lang):
        changes, image_format = plain_changes(overrides), arguments.plots_of(plots)
        loaded, jobs = load_campaign(campaign, changes), arguments.jobs_of(jobs, scheduler)
        start = loaded.fresh_roster() if roster is None else load_roster(roster, loaded)
        last = len(loaded.phases)
        if stop_after is not None:
            last = arguments.whole("stop_after", stop_after, start.next_phase, last)
        if runs is not None and (run is not None or save_roster is not None):
            raise InputError("run and save_roster are for a campaign played once; leave out runs")
        runs, run = None if runs is None else arguments.runs_of(runs), arguments.run_of(run or 0)
        stretch, seed = Stretch(loaded, start, last), arguments.seed_of(seed)
        source = "CAMPAIGN.yaml" if isinstance(campaign, Mapping) else os.fspath(campaign)
        if save_roster is not None:
            files.check_writable(Path(save_roster), source)
        label, document = f"{files.slug(loaded.name)}-campaign-seed-{seed}", stretch.to_dict()
        folder = None if out is None else files.claim(out, label, [document, seed, runs, run])

        summary = Summary(stretch.metric_names(), stretch.rates())
        played: list[PlayedPhase] = []
        if runs is None:
            data = _play_once(stretch, summary, seed, run, played)
        else:
            flights = sum(len(phase.scenario.flights) for _, phase in stretch.phases())
            text = json.dumps(document)
            tasks = (
                Task(0, text, seed, *span, CampaignPlayer)
                for span in spans(0, runs, chunk_size(flights))
            )
            with hire(
                jobs, scheduler, runs * flights, arguments.counting(progress, runs)
            ) as workers:
                for task, chunk, _ in workers.stream(tasks):
                    summary.add(chunk, task.start)
            data = {"seed": seed, "runs": runs, "metrics": estimate_entries(summary.estimates)}
        report = campaigns.campaign_report(stretch, summary, seed, run)
        result = Result(_data=data, _report=lambda: report, folder=folder)
        for path in [save_roster, folder and runs is None and folder / "roster.yaml"]:
            if path:
                same_game = [
                    *commands.settings(changes),
                    "--seed",
                    seed,
                    *["--run", run] * bool(run),
                ]
                going_on = commands.command(
                    "campaign", source, "--roster", Path(path).name, *same_game
                )
                comment = tr(
                    "Correct this roster as you like, then go on: {command}", command=going_on
                )
                files.write_text(Path(path), dump_yaml(data["roster"], comment))
        if folder is not None:
            rows = [
                [name, *estimate_cells(e, summary.runs, seed)]
                for name, e in summary.estimates.items()
            ]
            write_csv(folder / "summary.csv", [ESTIMATE_COLUMNS, *rows])
            files.write_json(folder / "campaign.json", stamp() | document)
            options = {
                "--roster": roster if isinstance(roster, str | Path) else None,
                "--stop-after": stop_after,
                "--runs": runs,
                "--run": run or None,
                "--seed": seed,
            }
            words = [part for option in options.items() if option[1] is not None for part in option]
            repeat = commands.command("campaign", source, *commands.settings(changes), *words)
            rules = {phase.name: phase.scenario.rules for _, phase in stretch.phases()}
            draw = partial(campaigns.campaign_plots, stretch, summary, report.title)
            publish(
                result,
                draw,
                image_format,
                rules,
                repeat,
                _write_phases(folder, stretch, played, image_format),
            )
        return result


def _play_once(
    stretch: Stretch, summary: Summary, seed: int, run: int, played: list[PlayedPhase]
) -> dict[str, Any]:
    row, roster = stretch.play(seed, run, played)
    summary.add(Chunk(np.array([row], np.float64)), run)
    phases = [
        {"phase": one.number, "name": stretch.campaign.phases[one.number - 1].name}
        | {
            "metrics": {name: plain_number(value) for name, value in one.metrics.items()},
            "events": one.events,
        }
        for one in played
    ]
    values = dict(zip(stretch.metric_names(), map(plain_number, row), strict=True))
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
        name, own = stretch.campaign.phases[one.number - 1].name, folder / f"phase-{one.number}"
        own.mkdir(exist_ok=True)
        start = {"scenario": one.scenario.to_dict(), "forces": one.forces.to_dict()}
        files.write_json(own / PHASE_FILE, stamp() | {"name": name, "start": start})
        write_run(own, as_fielded(one.scenario, one.forces), one.events, name, image_format)
        links[tr("Replay phase {number}: {name}", number=one.number, name=name)] = (
            f"{own.name}/replay.html"
        )
    return links
