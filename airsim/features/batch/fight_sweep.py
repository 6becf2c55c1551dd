"""The result of a sweep over a fight, and the files that it leaves."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.engine.phase.metrics import RATE
from airsim.features.batch import fight_metrics, sweep_report
from airsim.features.odds.result import options_of
from airsim.features.odds.solving import Method, odds_of
from airsim.present.estimate_rows import cell_rows, estimate_entries
from airsim.present.estimates import batch_title
from airsim.present.result import Entry, JsonKey, Result, publish
from airsim.present.terms import Terms
from airsim.reading.commandline import flag
from airsim.runner.variants import describe, each_made
from airsim.scenario.formats.fight import load_fight
from airsim.scenario.sources import Source


class FightSweep(Result):
    """A fight's odds for each combination of some values."""

    method = JsonKey[str]("exact, or sampled if any cell is.")
    seed = JsonKey[int | None]("Of the dice, if any cell is sampled.")
    runs = JsonKey[int | None]("Of each cell that is sampled.")
    cells = JsonKey[list[Entry]]("For each: its values, its metrics and its odds.")


def sweep_fight(
    fight: Source,
    cells: Sequence[Mapping[str, Any]],
    metric: str | None,
    how: Method,
    settings: Settings,
    repeat: Callable[..., str],
) -> FightSweep:
    changes, progress = settings.changes, settings.workers.progress
    if metric is None:
        metric = fight_metrics.default_metric(load_fight(fight, changes), cells[0])
    plans = each_made(
        lambda _, cell: load_fight(fight, {**changes, **cell}),
        [(describe(cell), cell) for cell in cells],
        Problem("", flag("vary")),
    )
    first, formulas = plans[0], [fight_metrics.formulas_of(plan, metric) for plan in plans]
    solved, found = [], []
    for number, plan in enumerate(plans):
        solved.append(odds := odds_of(plan, how))
        found.append(fight_metrics.estimates_of(plan, odds, formulas[number]))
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
    grid = sweep_report.Grid(
        first.title if runs is None else batch_title(first.title, runs, how.seed),
        metric,
        metric in formulas[0] and formulas[0][metric].column.kind == RATE,
        cells,
        headline,
        partial(fight_metrics.extremes, headline),
        runs,
        Terms.of_fight(first),
    )
    folder = files.claim(
        settings.out, f"{files.slug(first.name)}-sweep", ["sweep", first.document, metric, data]
    )
    result = FightSweep(
        _data=data,
        _report=partial(sweep_report.sweep_report, grid),
        _rows=partial(cell_rows, cells, found, [odds.runs for odds in solved], seed),
        _notices=[notice for plan in plans for notice in plan.notices],
        folder=folder,
    )
    if folder is not None:
        again = partial(repeat, runs=how.runs, seed=seed)
        publish(
            result,
            partial(sweep_report.sweep_plots, grid),
            settings.image_format,
            {first.name: options_of(first)},
            again,
        )
    return result
