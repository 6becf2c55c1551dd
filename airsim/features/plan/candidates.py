"""From a study to candidate plans, and their values run by run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.runner.chunks import Rows
from airsim.runner.spec import Variant, check_metric, chunk_size, preferred_sign, spans
from airsim.runner.variants import check_count, describe, grid, listed_values, make_variants
from airsim.runner.workers import Workers, gather
from airsim.scenario.formats.study import Choices, Study, not_its_own
from airsim.scenario.overrides import plain_changes
from airsim.scenario.ownership import entries_of, is_whole_roster

Candidates = list[tuple[str, dict[str, Any]]]


@dataclass(frozen=True)
class Goal:
    """The metric that a side wants to raise or to lower."""

    side: str
    metric: str
    sign: int  # 1 if the side wants more of it, and -1 if less


@dataclass(frozen=True)
class PlanQuestion:
    study: Study
    goal: Goal
    options: Mapping[str, Candidates]  # the aiming side's first
    variants: list[Variant]  # each of one side's options with each of the other's
    budget: int
    seed: int


def goal_of(study: Study, metric: str | None) -> Goal:
    scenario, spec = study.scenario, study.spec
    name = metric or spec.metric
    whole = Variant(scenario.name, scenario)
    owner = whole.columns[name].owner if name in whole.columns else None
    only = next(iter(study.choices)) if len(study.choices) == 1 else None
    if only and spec.side not in (None, only):
        raise InputError(
            study.root.get("side").problem(tr("only {side!r} has choices; remove this", side=only))
        )
    side = spec.side or only or owner or scenario.sides[0]
    name = name or f"side.{side}.margin"
    try:
        check_metric(name, [whole])
    except InputError as error:
        if metric:
            raise
        raise InputError(study.root.get("metric").problem(str(error))) from None
    if spec.goal is not None and (metric is None or metric == spec.metric):
        return Goal(side, name, 1 if spec.goal == "maximize" else -1)
    return Goal(side, name, preferred_sign(whole.formula(name).column, side))


def options_of(choices: Choices) -> Candidates:
    """Every named plan with every combination of the varied values."""
    file, node_at = choices.node.file, choices.node.get
    try:
        vary = {path: listed_values(path, values, "") for path, values in choices.vary.items()}
    except InputError as error:
        located = [
            node_at("vary", *filter(None, [e.path])).problem(e.message) for e in error.errors
        ]
        raise InputError(*located) from None
    cells, plans = grid(vary, file), choices.plans or {"": {}}
    check_count(len(cells) * len(plans), file)
    return [
        (", ".join(filter(None, [name, describe(cell)])), plain_changes(changes) | cell)
        for name, changes in plans.items()
        for cell in cells
    ]


def question_for(study: Study, goal: Goal, budget: int, seed: int) -> PlanQuestion:
    sides = sorted(study.choices, key=lambda side: side != goal.side)
    options = {side: options_of(study.choices[side]) for side in sides}
    variants = _candidates(study, options)
    check_metric(goal.metric, variants)
    return PlanQuestion(study, goal, options, variants, budget, seed)


def _candidates(study: Study, options: Mapping[str, Candidates]) -> list[Variant]:
    node = study.root.get("choices")
    paths = [{path for _, changes in own for path in changes} for own in options.values()]
    if len(paths) == 2 and (shared := paths[0] & paths[1]):
        raise InputError(
            node.problem(tr("both sides choose {path}; leave it to one", path=min(shared)))
        )
    check_count(math.prod(map(len, options.values())), node.file)
    combined = []
    for picks in product(*options.values()):
        changes = {path: value for _, own in picks for path, value in own.items()}
        combined.append((" / ".join(name for name, _ in picks), changes))
    try:
        variants = make_variants(study.scenario, combined, node.problem(""))
    except InputError as error:
        raise InputError(*map(study.locate, error.errors)) from None
    for side, own in options.items():
        _check_whole_rosters(study, side, own)
    return variants


def _check_whole_rosters(study: Study, side: str, options: Candidates) -> None:
    """A choice that replaces a whole section must leave the enemy's part of it as it was."""
    node, scenario = study.choices[side].node, study.scenario
    sweeping = [option for option in options if any(map(is_whole_roster, option[1]))]
    for variant in make_variants(scenario, sweeping, node.problem("")):
        for enemy in set(scenario.sides) - {side}:
            before, after = entries_of(scenario, enemy), entries_of(variant.scenario, enemy)
            if changed := [id for id in before | after if before.get(id) != after.get(id)]:
                raise InputError(node.problem(not_its_own(changed[0], enemy)))


def values_of(
    variants: Mapping[int, Variant], metric: str, seed: int, runs: range, workers: Workers
) -> dict[int, Rows]:
    """The metric in each of these runs, for each variant."""
    size = chunk_size(max(len(variant.scenario.flights) for variant in variants.values()))
    tasks = (
        variant.task(number, seed, start, stop)
        for number, variant in variants.items()
        for start, stop in spans(runs.start, runs.stop, size)
    )
    formulas = {number: variant.formula(metric) for number, variant in variants.items()}
    return gather(workers, tasks, lambda task, rows: formulas[task.variant].of(rows, task.start))
