"""The result of `plan` for a study file, and the files that it leaves."""

from functools import partial
from itertools import chain, product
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
from airsim.present.result import Repeat, publish
from airsim.reading.yamlfile import dump_yaml
from airsim.runner.spec import Variant
from airsim.runner.workers import start_workers


def answer(question: PlanQuestion, settings: Settings, repeat: Repeat) -> PlanResult:
    """Search one side's plans, or solve the game between both sides' plans."""
    study, variants, goal = question.study, question.variants, question.goal
    scenario, budget, seed = study.scenario, question.budget, question.seed
    plans = {side: [name for name, _ in own] for side, own in question.options.items()}
    if len(plans) == 1:
        halving.schedule(len(variants), budget)  # It refuses a budget that is too small.
    elif budget < (least := 2 * len(variants)):
        message = tr("these pairs of plans need a budget of at least {least:,} runs", least=least)
        raise InputError(message)
    documents = [(one.name, one.document) for one in variants]
    identity = ["plan", study.name, scenario.to_dict(), documents, vars(goal), budget, seed]
    folder = files.claim(settings.out, f"{files.slug(study.name)}-plan-seed-{seed}", identity)
    with start_workers(settings.workers, budget, len(scenario.flights)) as workers:
        if len(plans) == 1:
            baseline = Variant(scenario.name, scenario)
            found = halving.search(baseline, variants, goal, budget, seed, workers)
            data = head_of(goal, "search", seed, budget) | _search_data(found)
            figures = [([one.variant.name], one.estimate, one.runs) for one in found.candidates]
            text = partial(report.search_report, question, found)
            plots = partial(report.search_plots, question, found)
            best = found.finalists[0].variant
            header, rules = ["plan"], {study.title: best.scenario.rules}
            if folder is not None:
                name = report.terms_of(study).plan(best.name, best.values)
                comment = tr("The best plan found: {plan}", plan=name)
                files.write_text(
                    folder / "best-plan.yaml", dump_yaml(best.scenario.to_dict(), comment)
                )
        else:
            game = equilibrium.solve(variants, plans, goal, budget // len(variants), seed, workers)
            data = head_of(goal, "game", seed, budget) | _game_data(game)
            cells = zip(product(*plans.values()), chain(*game.payoffs), strict=True)
            figures = [(list(pair), estimate, game.runs) for pair, estimate in cells]
            text = partial(report.game_report, question, game)
            plots = partial(report.game_plots, question, game)
            header, rules = list(plans), {one.name: one.scenario.rules for one in variants}
    rows = [[*names, goal.metric, *estimate_cells(one, runs, seed)] for names, one, runs in figures]
    result = PlanResult(
        _data=data,
        _report=text,
        _rows=lambda: [[*header, *ESTIMATE_COLUMNS], *rows],
        _notices=scenario.notices,
        folder=folder,
    )
    publish(result, plots, settings.image_format, rules, repeat)
    return result


def _search_data(found: halving.Search) -> dict[str, Any]:
    def entry(trial: halving.Trial) -> dict[str, Any]:
        head = {
            "name": trial.variant.name,
            "values": dict(trial.variant.values),
            "runs": trial.runs,
        }
        gain = {"gain": trial.gain.to_dict()} if trial.gain else {}
        return head | trial.estimate.to_dict() | gain

    best = found.finalists[0]
    return {
        "runs": found.runs_used,
        "best": entry(best) | {"scenario": best.variant.scenario.to_dict()},
        "tied": [one.variant.name for one in (*found.tied, *found.alike)],
        "beaten_by": [one.variant.name for one in found.ahead],
        "baseline": entry(found.baseline),
        "finalists": list(map(entry, found.finalists)),
        "candidates": list(map(entry, found.candidates)),
    }


def _game_data(game: equilibrium.Equilibrium) -> dict[str, Any]:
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
                "value": game.value.times(one.sign).to_dict(),
            },
            "dominated": [
                {"plan": one.plans[plan], "by": one.plans[rival], "sure": sure}
                for plan, (rival, sure) in one.dominated.items()
            ],
        }
        for one in (game.first, game.second)
    }
    payoffs = [[estimate.to_dict() for estimate in row] for row in game.payoffs]
    return {"runs": game.runs, "sides": sides, "payoffs": payoffs, "value": game.value.to_dict()}
