"""A sweep over a fight: its odds as metrics, its result and its files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.engine.phase.metrics import COUNT, RANGES, RATE, Column
from airsim.features.batch import sweep_report
from airsim.features.batch.sweep_report import extremes_by_interval
from airsim.features.odds.command import options_of
from airsim.features.odds.solving import FightOdds, Method, holders_of, odds_of
from airsim.present.estimate_rows import cell_rows, estimate_entries
from airsim.present.estimates import batch_title
from airsim.present.result import Entry, JsonKey, Repeat, Result, publish
from airsim.present.terms import Terms
from airsim.reading.commandline import flag
from airsim.rules.combat.fight import DESTROYED, FATES, UNRESOLVED, State
from airsim.runner.formulas import Formula, parse
from airsim.runner.intervals import FEWEST_VARIED, Estimate
from airsim.runner.summary import estimate_of
from airsim.runner.variants import describe, each_made
from airsim.scenario.formats.fight import FightPlan, load_fight
from airsim.scenario.sources import Source

STAGES = "stages"  # Fights that end alike are merged whatever their length, so no formula has it.


class FightSweep(Result):
    """A fight's odds for each combination of some values."""

    method = JsonKey[str]("exact, or sampled if any cell is.")
    seed = JsonKey[int | None]("Of the dice, if any cell is sampled.")
    runs = JsonKey[int | None]("Of each cell that is sampled.")
    cells = JsonKey[list[Entry]]("For each: its values, its metrics and its odds.")
    metric = JsonKey[str]("The one by which the cells are ranked.")
    highest = JsonKey[list[Entry]]("The values of the highest cell, and of those tied with it.")
    lowest = JsonKey[list[Entry]]("The same for the lowest.")


def sweep_fight(
    fight: Source,
    cells: Sequence[Mapping[str, Any]],
    metric: str | None,
    method: Method,
    settings: Settings,
    repeat: Repeat,
) -> FightSweep:
    changes, progress = settings.changes, settings.workers.progress
    if metric is None:
        metric = default_metric(load_fight(fight, changes), cells[0])
    plans = each_made(
        lambda _, cell: load_fight(fight, {**changes, **cell}),
        [(describe(cell), cell) for cell in cells],
        Problem("", flag("vary")),
    )
    first, formulas = plans[0], [formulas_of(plan, metric) for plan in plans]
    solved, found = [], []
    for number, plan in enumerate(plans):
        solved.append(odds := odds_of(plan, method))
        found.append(estimates_of(plan, odds, formulas[number]))
        if metric not in found[-1]:
            raise InputError(tr("in some cell the fight may never end, so it has no mean length"))
        if progress is not None:
            progress(number + 1, len(plans))
    runs = max(odds.runs or 0 for odds in solved) or None
    seed = None if runs is None else method.seed
    entries = [
        {"values": dict(cell), "metrics": estimate_entries(own), "odds": odds.to_dict()}
        for cell, own, odds in zip(cells, found, solved, strict=True)
    ]
    data = {"method": "sampled" if runs else "exact", "seed": seed, "runs": runs, "cells": entries}
    headline = [own[metric] for own in found]
    grid = sweep_report.Grid(
        first.title if runs is None else batch_title(first.title, runs, method.seed),
        metric,
        metric in formulas[0] and formulas[0][metric].column.kind == RATE,
        cells,
        headline,
        partial(extremes_by_interval, headline),
        runs,
        Terms.of_fight(first),
    )
    identity = ["sweep", first.document, metric, data]
    result = FightSweep(
        _data=data | {"metric": metric} | grid.ties(),
        _report=partial(sweep_report.sweep_report, grid),
        _rows=partial(cell_rows, cells, found, [odds.runs for odds in solved], seed),
        _notices=[notice for plan in plans for notice in plan.notices],
        folder=files.claim(settings.out, f"{files.slug(first.name)}-sweep", identity),
    )
    plots, rules = partial(sweep_report.sweep_plots, grid), {first.name: options_of(first)}
    repeat = partial(repeat, runs=method.runs, seed=seed)
    publish(result, plots, settings.image_format, rules, repeat)
    return result


def _figures(plan: FightPlan, end: State) -> Iterator[tuple[str, str, float]]:
    """The name, kind and value of each metric in one ending."""
    fight = plan.fight
    lost = [before - after for before, after in zip(plan.state.strength, end.strength, strict=True)]
    for side in sorted(set(fight.sides)):
        yield f"side.{side}.holds", RATE, holders_of(fight, end) == {side}
        own = zip(lost, fight.sides, strict=True)
        yield f"side.{side}.lost", COUNT, sum(count for count, owner in own if owner == side)
    for me, id in enumerate(fight.ids):
        yield f"flight.{id}.lost", COUNT, lost[me]
        yield from (
            (f"flight.{id}.{fate}", RATE, (end.fate[me] or UNRESOLVED) == fate) for fate in FATES
        )
    yield "wiped_out", RATE, set(end.fate) == {DESTROYED}


def formulas_of(plan: FightPlan, metric: str) -> dict[str, Formula]:
    """Every metric of the fight, and the formula that was asked for."""
    columns = {
        name: Column(name, kind, None, 1, *RANGES[kind])
        for name, kind, _ in _figures(plan, plan.state)
    }
    return {text: parse(text, columns, plan.name) for text in [*columns, metric] if text != STAGES}


def default_metric(plan: FightPlan, paths: Iterable[str]) -> str:
    """Whether the side whose flights the paths change holds the sky; or else the first side."""
    named = {path.split(".")[1] for path in paths if path.startswith("flights.")}
    sides = {one.side for one in plan.fight.flights if one.id in named}
    return f"side.{sides.pop() if len(sides) == 1 else min(plan.fight.sides)}.holds"


def estimates_of(
    plan: FightPlan, odds: FightOdds, formulas: dict[str, Formula]
) -> dict[str, Estimate]:
    ends, chances = zip(*odds.endings.states, strict=True)
    rows = np.array([[value for _, _, value in _figures(plan, end)] for end in ends], float)
    found = {}
    for name, formula in formulas.items():
        values = formula.of(rows)
        if odds.runs is None:
            found[name] = _exactly(float(values @ chances))
        else:
            runs = Counter[float]()
            for value, chance in zip(values.tolist(), chances, strict=True):
                runs[value] += round(chance * odds.runs)
            found[name] = estimate_of(formula.column, runs)
    if odds.stages is not None:
        found[STAGES] = odds.mean_stages() or _exactly(odds.stages)
    return found


def _exactly(figure: float) -> Estimate:
    return Estimate(figure, figure, figure, FEWEST_VARIED)
