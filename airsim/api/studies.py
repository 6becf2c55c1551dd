"""How orders interact, and which plan is best."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from airsim import files, language, limits
from airsim.api import arguments
from airsim.api.arguments import Overrides, Progress, ScenarioSource
from airsim.api.runs import label_of
from airsim.errors import InputError
from airsim.files import Destination
from airsim.language import tr
from airsim.output.batches import ESTIMATE_COLUMNS, estimate_cells
from airsim.output.result import Result, publish
from airsim.reading.overrides import plain_changes
from airsim.reading.yamlfile import dump_yaml
from airsim.report import commands, studies
from airsim.report.blocks import write_csv
from airsim.scenario.formats.study import Study, load_study
from airsim.scenario.sources import Source
from airsim.study import equilibrium as game
from airsim.study import interactions as grounding
from airsim.study import planning, search
from airsim.study.batch.spec import Variant, check_metric, default_metric
from airsim.study.batch.workers import Workers, hire
from airsim.study.variants import check_count, make_variants

Candidates = list[tuple[str, dict[str, Any]]]


def interactions(
    scenario: ScenarioSource,
    *,
    metric: str | None = None,
    runs: int = 1000,
    seed: int | None = None,
    flights: Sequence[str] | None = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Ground each flight in turn, then each pair, and measure what changes on the same dice."""
    with language.speaking(lang):
        loaded, image_format = arguments.scenario_of(scenario, overrides), arguments.plots_of(plots)
        runs, seed, jobs = (
            arguments.runs_of(runs),
            arguments.seed_of(seed),
            arguments.jobs_of(jobs, scheduler),
        )
        ids = grounding.choose_flights(
            loaded, flights.split(",") if isinstance(flights, str) else flights
        )
        name = check_metric(
            metric or default_metric(loaded, [f"flights.{id}" for id in ids]),
            [Variant(loaded.name, loaded)],
        )
        variants = grounding.groundings(loaded, ids)
        identity = ["interactions", loaded.to_dict(), name, runs, seed, ids]
        folder = (
            None
            if out is None
            else files.claim(out, f"{label_of(loaded)}-interactions-seed-{seed}", identity)
        )
        total = runs * len(variants)
        with hire(
            jobs, scheduler, total * len(loaded.flights), arguments.counting(progress, total)
        ) as workers:
            found = grounding.measure(variants, name, runs, seed, workers)
        data = {
            "seed": seed,
            "runs": runs,
            "metric": name,
            "baseline": found.baseline.to_dict(),
            "effects": {
                id: e.to_dict() | {"sure": found.is_sure(e)} for id, e in found.effects.items()
            },
            "pairs": [
                {"flights": list(p)} | e.to_dict() | {"sure": found.is_sure(e)}
                for p, e in found.pairs.items()
            ],
            "findings": studies.sentences(loaded, found, name),
            "meetings": studies.meetings_of(found),
            "scenario": loaded.to_dict(),
        }
        result = Result(
            _data=data,
            _report=partial(studies.interactions_report, loaded, found, name, seed),
            folder=folder,
        )
        if folder is not None:
            everything = {(id, ""): effect for id, effect in found.effects.items()} | found.pairs
            rows = [[*pair, name, *estimate_cells(e, runs, seed)] for pair, e in everything.items()]
            write_csv(folder / "summary.csv", [["flight", "with", *ESTIMATE_COLUMNS], *rows])
            words = [
                *commands.scenario_arguments(loaded),
                "--metric",
                name,
                "--runs",
                runs,
                "--seed",
                seed,
            ]
            repeat = commands.command(
                "interactions", *words, *["--flights", ",".join(ids)] * bool(flights)
            )
            draw = partial(studies.interactions_plots, loaded, found, name)
            publish(result, draw, image_format, {loaded.name: loaded.rules}, repeat)
        return result


@dataclass(frozen=True)
class _Question:
    study: Study
    aim: planning.Aim
    options: Mapping[str, Candidates]  # the aiming side's first
    variants: list[Variant]
    budget: int
    seed: int
    folder: Path | None
    image_format: str | None
    repeat: str


def plan(
    study: Source,
    *,
    budget: int | None = None,
    seed: int | None = None,
    metric: str | None = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Find the best of one side's choices, or solve the game of both sides' choices."""
    with language.speaking(lang):
        changes, image_format = plain_changes(overrides), arguments.plots_of(plots)
        loaded, jobs = load_study(study, changes), arguments.jobs_of(jobs, scheduler)
        aim, seed = planning.aim_of(loaded, metric), arguments.seed_of(seed)
        budget = arguments.whole(
            "budget", loaded.spec.budget if budget is None else budget, 1, limits.BUDGET
        )
        sides = sorted(loaded.choices, key=lambda side: side != aim.side)
        options = {side: planning.options_of(loaded.choices[side]) for side in sides}
        variants = _candidates(loaded, options)
        check_metric(aim.metric, variants)
        if len(sides) == 1:
            search.schedule(len(variants), budget)
        elif budget < 2 * len(variants):
            raise InputError(
                f"these pairs of plans need a budget of at least {2 * len(variants):,} runs"
            )
        identity = ["plan", [variant.document for variant in variants], vars(aim), budget, seed]
        folder = (
            None
            if out is None
            else files.claim(out, f"{files.slug(loaded.name)}-plan-seed-{seed}", identity)
        )
        source = "STUDY.yaml" if isinstance(study, Mapping) else os.fspath(study)
        words = [
            source,
            *commands.settings(changes),
            *["--metric", metric] * bool(metric),
            "--budget",
            budget,
            "--seed",
            seed,
        ]
        question = _Question(
            loaded,
            aim,
            options,
            variants,
            budget,
            seed,
            folder,
            image_format,
            commands.command("plan", *words),
        )
        work = budget * len(loaded.scenario.flights)
        with hire(jobs, scheduler, work, arguments.counting(progress, budget)) as workers:
            return (
                _best_plan(question, workers)
                if len(sides) == 1
                else _equilibrium(question, workers)
            )


def _candidates(study: Study, options: Mapping[str, Candidates]) -> list[Variant]:
    node = study.root.get("choices")
    paths = [{path for _, changes in own for path in changes} for own in options.values()]
    if len(paths) == 2 and (shared := paths[0] & paths[1]):
        raise InputError(node.problem(f"both sides choose {min(shared)}; leave it to one"))
    check_count(math.prod(map(len, options.values())), node.file)
    combined = [
        (
            " / ".join(name for name, _ in picks),
            {path: v for _, own in picks for path, v in own.items()},
        )
        for picks in product(*options.values())
    ]
    try:
        return make_variants(study.scenario, combined, node.problem(""))
    except InputError as error:
        raise InputError(*map(study.locate, error.errors)) from None


def _head(question: _Question, mode: str) -> dict[str, Any]:
    aim = question.aim
    goal = "maximize" if aim.sign > 0 else "minimize"
    return {
        "seed": question.seed,
        "mode": mode,
        "side": aim.side,
        "metric": aim.metric,
        "goal": goal,
        "budget": question.budget,
    }


def _best_plan(question: _Question, workers: Workers) -> Result:
    study, aim, seed = question.study, question.aim, question.seed
    baseline = Variant(study.scenario.name, study.scenario)
    found = search.search(baseline, question.variants, aim, question.budget, seed, workers)

    def entry(trial: search.Trial) -> dict[str, Any]:
        head = {
            "name": trial.variant.name,
            "values": dict(trial.variant.values),
            "runs": trial.runs,
        }
        return (
            head | trial.estimate.to_dict() | ({"gain": trial.gain.to_dict()} if trial.gain else {})
        )

    best = found.finalists[0]
    data = _head(question, "search") | {
        "runs": found.runs_used,
        "best": entry(best) | {"scenario": best.variant.scenario.to_dict()},
        "baseline": entry(found.baseline),
        "finalists": list(map(entry, found.finalists)),
        "candidates": list(map(entry, found.candidates)),
    }
    result = Result(
        _data=data,
        _report=partial(studies.search_report, study.name, found, aim, seed),
        folder=question.folder,
    )
    if (folder := question.folder) is not None:
        comment = tr("The best plan found: {plan}", plan=best.variant.name)
        files.write_text(
            folder / "best-plan.yaml", dump_yaml(best.variant.scenario.to_dict(), comment)
        )
        rows = [
            [one.variant.name, aim.metric, *estimate_cells(one.estimate, one.runs, seed)]
            for one in found.candidates
        ]
        write_csv(folder / "summary.csv", [["plan", *ESTIMATE_COLUMNS], *rows])
        rules = {study.name: best.variant.scenario.rules}
        publish(
            result,
            partial(studies.search_plots, found, aim),
            question.image_format,
            rules,
            question.repeat,
        )
    return result


def _equilibrium(question: _Question, workers: Workers) -> Result:
    study, aim, seed = question.study, question.aim, question.seed
    plans = {side: [name for name, _ in own] for side, own in question.options.items()}
    found = game.solve(
        question.variants, plans, aim, question.budget // len(question.variants), seed, workers
    )
    sides = {
        one.side: {
            "plans": list(one.plans),
            "mix": dict(zip(one.plans, one.mix, strict=True)),
            "safest": one.plans[one.safest],
            "worst_case": one.worst_case.to_dict(),
            "dominated": [
                {"plan": one.plans[plan], "by": one.plans[rival], "sure": sure}
                for plan, (rival, sure) in one.dominated.items()
            ],
        }
        for one in (found.first, found.second)
    }
    payoffs = [[estimate.to_dict() for estimate in row] for row in found.payoffs]
    data = _head(question, "game") | {
        "runs": found.runs,
        "sides": sides,
        "payoffs": payoffs,
        "value": found.value.to_dict(),
    }
    result = Result(
        _data=data,
        _report=partial(studies.game_report, study.name, found, aim, seed),
        folder=question.folder,
    )
    if question.folder is not None:
        cells = zip(
            product(*plans.values()), (e for row in found.payoffs for e in row), strict=True
        )
        rows = [[*pair, aim.metric, *estimate_cells(e, found.runs, seed)] for pair, e in cells]
        write_csv(question.folder / "summary.csv", [[*plans, *ESTIMATE_COLUMNS], *rows])
        rules = {variant.name: variant.scenario.rules for variant in question.variants}
        publish(
            result,
            partial(studies.game_plots, found, aim),
            question.image_format,
            rules,
            question.repeat,
        )
    return result
