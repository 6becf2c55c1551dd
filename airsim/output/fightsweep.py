"""The result of a sweep over a fight, and the files that it leaves."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from airsim import files
from airsim.errors import InputError
from airsim.files import Destination
from airsim.language import tr
from airsim.output.estimates import cell_rows, estimate_entries
from airsim.output.odds import options_of
from airsim.output.result import Result, publish
from airsim.phase.metrics import RATE
from airsim.report import sweeps
from airsim.report.batches import batch_title
from airsim.report.terms import Terms
from airsim.scenario.formats.fight import FightPlan
from airsim.study import fightsweep
from airsim.study.batch.crew import Progress
from airsim.study.odds import Method, odds_of


def sweep(
    cells: Sequence[Mapping[str, Any]],
    plans: Sequence[FightPlan],
    metric: str,
    how: Method,
    progress: Progress,
    out: Destination | None,
    image_format: str | None,
    repeat: Callable[..., str],
) -> Result:
    first, formulas = plans[0], [fightsweep.formulas_of(plan, metric) for plan in plans]
    solved, found = [], []
    for number, plan in enumerate(plans):
        solved.append(odds := odds_of(plan, how))
        found.append(fightsweep.estimates_of(plan, odds, formulas[number]))
        if metric not in found[-1]:
            raise InputError(tr("in some cell the fight may never end, so it has no mean length"))
        if progress is not None:
            progress(number + 1, len(plans))
    runs = max(odds.runs or 0 for odds in solved) or None
    seed = None if runs is None else how.seed
    entries = [
        {"values": dict(cell), "metrics": estimate_entries(own), "odds": odds.to_dict()}
        for cell, own, odds in zip(cells, found, solved, strict=True)
    ]
    data = {"method": "sampled" if runs else "exact", "seed": seed, "runs": runs, "cells": entries}
    headline = [own[metric] for own in found]
    grid = sweeps.Grid(
        first.title if runs is None else batch_title(first.title, runs, how.seed),
        metric,
        metric in formulas[0] and formulas[0][metric].column.kind == RATE,
        cells,
        headline,
        partial(fightsweep.extremes, headline),
        runs,
        Terms.of_fight(first),
    )
    folder = files.claim(
        out, f"{files.slug(first.name)}-sweep", ["sweep", first.document, metric, data]
    )
    result = Result(
        _data=data,
        _report=partial(sweeps.sweep_report, grid),
        _rows=partial(cell_rows, cells, found, [odds.runs for odds in solved], seed),
        _notices=[notice for plan in plans for notice in plan.notices],
        folder=folder,
    )
    if folder is not None:
        again = partial(repeat, runs=how.runs, seed=seed)
        publish(
            result,
            partial(sweeps.sweep_plots, grid),
            image_format,
            {first.name: options_of(first)},
            again,
        )
    return result
