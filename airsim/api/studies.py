"""How orders interact, and which plan is best."""

from collections.abc import Mapping, Sequence
from functools import partial

from airsim import language, limits
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, Progress, ScenarioSource
from airsim.commandline import command
from airsim.files import Destination
from airsim.output import csvfile, plans
from airsim.output.interactions import interactions as measure_interactions
from airsim.output.result import Result, image_format_of
from airsim.scenario.formats.study import load_study
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source
from airsim.study import interactions as grounding
from airsim.study import planning
from airsim.study.batch.spec import Variant, check_metric, default_metric


def interactions(
    scenario: ScenarioSource,
    *,
    metric: str | None = None,
    runs: int = 1000,
    seed: int | None = None,
    flights: Sequence[str] | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Ground each flight in turn, then each pair, and measure what changes on the same dice."""
    with language.speaking(lang), csvfile.writing(csv):
        loaded, image_format = (
            arguments.scenario_of(scenario, overrides, orders),
            image_format_of(plots),
        )
        runs, seed = arguments.runs_of(runs), arguments.seed_of(seed)
        crew = arguments.crew_of(jobs, scheduler, progress)
        ids = grounding.choose_flights(
            loaded, flights.split(",") if isinstance(flights, str) else flights
        )
        name = check_metric(
            metric or default_metric(loaded, [f"flights.{id}" for id in ids]),
            [Variant(loaded.name, loaded)],
        )
        return measure_interactions(loaded, ids, name, runs, seed, crew, out, image_format)


def plan(
    study: Source,
    *,
    budget: int | None = None,
    seed: int | None = None,
    metric: str | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Find the best of one side's choices, or solve the game of both sides' choices."""
    with language.speaking(lang), csvfile.writing(csv):
        changes, image_format = plain_changes(overrides), image_format_of(plots)
        order_files = arguments.order_files(orders)
        loaded, crew = (
            load_study(study, changes, order_files),
            arguments.crew_of(jobs, scheduler, progress),
        )
        aim, seed = planning.aim_of(loaded, metric), arguments.seed_of(seed)
        budget = arguments.whole(
            "budget", loaded.spec.budget if budget is None else budget, 1, limits.BUDGET
        )
        question = planning.pose(loaded, aim, budget, seed)
        source = "STUDY.yaml" if isinstance(study, Mapping) else study
        repeat = partial(
            command,
            "plan",
            source,
            orders=list(loaded.scenario.origin.order_files),
            overrides=changes,
            metric=metric,
            budget=budget,
            seed=seed,
        )
        return plans.answer(question, crew, out, image_format, repeat)
