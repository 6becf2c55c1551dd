"""The result of `plan`, and the files that it leaves."""

from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.features.plan import equilibrium
from airsim.features.plan.candidates import PlanQuestion
from airsim.features.plan.choices import halving, report
from airsim.features.plan.result import PlanResult, head_of
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells
from airsim.present.result import publish
from airsim.reading.yamlfile import dump_yaml
from airsim.runner.spec import Variant
from airsim.runner.workers import Workers, start_workers


def answer(
    question: PlanQuestion,
    settings: Settings,
    repeat: Callable[..., str],
) -> PlanResult:
    study, variants, budget, seed = (
        question.study,
        question.variants,
        question.budget,
        question.seed,
    )
    one_side = len(question.options) == 1
    if one_side:
        halving.schedule(len(variants), budget)
    elif budget < (least := 2 * len(variants)):
        raise InputError(
            tr("these pairs of plans need a budget of at least {least:,} runs", least=least)
        )
    identity = [
        "plan",
        study.name,
        study.scenario.to_dict(),
        [(one.name, one.document) for one in variants],
        vars(question.aim),
        budget,
        seed,
    ]
    folder = files.claim(settings.out, f"{files.slug(study.name)}-plan-seed-{seed}", identity)
    with start_workers(settings.workers, budget, len(study.scenario.flights)) as workers:
        return (_best_plan if one_side else _equilibrium)(
            question, workers, folder, settings.image_format, repeat
        )


def _best_plan(
    question: PlanQuestion,
    workers: Workers,
    folder: Path | None,
    image_format: str | None,
    repeat: Callable[..., str],
) -> PlanResult:
    study, aim, seed = question.study, question.aim, question.seed
    baseline = Variant(study.scenario.name, study.scenario)
    found = halving.search(baseline, question.variants, aim, question.budget, seed, workers)

    def entry(trial: halving.Trial) -> dict[str, Any]:
        head = {
            "name": trial.variant.name,
            "values": dict(trial.variant.values),
            "runs": trial.runs,
        }
        return (
            head | trial.estimate.to_dict() | ({"gain": trial.gain.to_dict()} if trial.gain else {})
        )

    best = found.finalists[0]
    data = head_of(aim, "search", seed, question.budget) | {
        "runs": found.runs_used,
        "best": entry(best) | {"scenario": best.variant.scenario.to_dict()},
        "tied": [one.variant.name for one in (*found.tied, *found.alike)],
        "beaten_by": [one.variant.name for one in found.ahead],
        "baseline": entry(found.baseline),
        "finalists": list(map(entry, found.finalists)),
        "candidates": list(map(entry, found.candidates)),
    }
    rows = [
        [one.variant.name, aim.metric, *estimate_cells(one.estimate, one.runs, seed)]
        for one in found.candidates
    ]
    result = PlanResult(
        _data=data,
        _report=partial(report.search_report, question, found),
        _rows=lambda: [["plan", *ESTIMATE_COLUMNS], *rows],
        _notices=study.scenario.notices,
        folder=folder,
    )
    if folder is not None:
        comment = tr(
            "The best plan found: {plan}",
            plan=report.terms_of(study).plan(best.variant.name, best.variant.values),
        )
        files.write_text(
            folder / "best-plan.yaml", dump_yaml(best.variant.scenario.to_dict(), comment)
        )
        rules = {study.title: best.variant.scenario.rules}
        publish(
            result,
            partial(report.search_plots, question, found),
            image_format,
            rules,
            repeat,
        )
    return result


def _equilibrium(
    question: PlanQuestion,
    workers: Workers,
    folder: Path | None,
    image_format: str | None,
    repeat: Callable[..., str],
) -> PlanResult:
    study, aim, seed = question.study, question.aim, question.seed
    plans = {side: [name for name, _ in own] for side, own in question.options.items()}
    found = equilibrium.solve(
        question.variants, plans, aim, question.budget // len(question.variants), seed, workers
    )
    sides = {
        one.side: {
            "plans": list(one.plans),
            "mix": dict(zip(one.plans, one.mix, strict=True)),
            "safest": one.plans[one.safest],
            "worst_case": one.worst_case.to_dict(),
            "as_safe": [one.plans[plan] for plan in one.as_safe],
            "alike": [[one.plans[plan] for plan in same] for same in one.alike],
            "own": {
                "metric": one.metric,
                "worst_case": one.worst_case.times(one.sign).to_dict(),
                "value": found.value.times(one.sign).to_dict(),
            },
            "dominated": [
                {"plan": one.plans[plan], "by": one.plans[rival], "sure": sure}
                for plan, (rival, sure) in one.dominated.items()
            ],
        }
        for one in (found.first, found.second)
    }
    payoffs = [[estimate.to_dict() for estimate in row] for row in found.payoffs]
    data = head_of(aim, "game", seed, question.budget) | {
        "runs": found.runs,
        "sides": sides,
        "payoffs": payoffs,
        "value": found.value.to_dict(),
    }
    cells = zip(product(*plans.values()), (e for row in found.payoffs for e in row), strict=True)
    rows = [[*pair, aim.metric, *estimate_cells(e, found.runs, seed)] for pair, e in cells]
    result = PlanResult(
        _data=data,
        _report=partial(report.game_report, question, found),
        _rows=lambda: [[*plans, *ESTIMATE_COLUMNS], *rows],
        _notices=study.scenario.notices,
        folder=folder,
    )
    if folder is not None:
        rules = {variant.name: variant.scenario.rules for variant in question.variants}
        publish(
            result,
            partial(report.game_plots, question, found),
            image_format,
            rules,
            repeat,
        )
    return result
