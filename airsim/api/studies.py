"""How orders interact, and which plan is best."""

from collections.abc import Mapping, Sequence
from functools import partial

from airsim import language, limits, spelling
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, Progress, ScenarioSource, Sources
from airsim.commandline import command, flag
from airsim.errors import InputError, Problem
from airsim.files import Destination
from airsim.language import tr
from airsim.output import bestorders, csvfile, plans
from airsim.output.interactions import interactions as measure_interactions
from airsim.output.result import Result, image_format_of
from airsim.scenario.formats.study import load_study
from airsim.scenario.model import NO_FILE, Scenario
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source, open_source
from airsim.study import interactions as grounding
from airsim.study import planning
from airsim.study.plans.planner import REPLY, WRITTEN, request_for


def interactions(
    scenario: Sources,
    *more: ScenarioSource,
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
    """Ground each flight in turn, then each pair, and measure what changes on the same dice.

    Over several scenarios, it also tells what each type of order is worth.
    """
    with language.speaking(lang), csvfile.writing(csv):
        loaded = arguments.variants_of([*arguments.listed(scenario), *more], overrides, orders)
        runs, seed = arguments.runs_of(runs), arguments.seed_of(seed)
        crew, named = arguments.crew_of(jobs, scheduler, progress), arguments.words_of(flights)
        if named is not None and len(loaded) > 1:
            raise InputError(Problem(tr("this is for one scenario at a time"), flag("flights")))
        subjects = [grounding.subject_of(one, named, metric) for one in loaded]
        origins = [one.scenario.origin for one in loaded]
        repeat = partial(
            command, "interactions", *(one.source or NO_FILE for one in origins),
            orders=list(origins[0].order_files), overrides=origins[0].overrides, metric=metric,
            flights=named and ",".join(subjects[0].ids), runs=runs, seed=seed,
        )  # fmt: skip
        return measure_interactions(subjects, runs, seed, crew, out, image_format_of(plots), repeat)


def plan(
    study: ScenarioSource,
    *,
    side: str | None = None,
    against: str | None = None,
    flights: Sequence[str] | None = None,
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
    """Write the orders of `side` in a scenario; or, from a study file, find the best choices.

    `against` is "written" for the enemy's orders as they stand, or "reply" for one who thinks.
    `flights` are the only ones to be given new orders, and `budget` is the most runs to play.
    """
    with language.speaking(lang), csvfile.writing(csv):
        changes, image_format = plain_changes(overrides), image_format_of(plots)
        crew, seed = arguments.crew_of(jobs, scheduler, progress), arguments.seed_of(seed)
        if isinstance(study, Scenario) or _holds_scenario(study, side):
            scenario, named = (
                arguments.scenario_of(study, overrides, orders),
                arguments.words_of(flights),
            )
            request = request_for(
                scenario,
                _planning_side(side, scenario),
                seed,
                None if against is None else spelling.one_of("against", against, (WRITTEN, REPLY)),
                named,
                metric,
                None if budget is None else arguments.planning_budget(budget),
            )
            again = partial(
                scenario.origin.command, "plan", side=request.aim.side, against=against,
                flights=named and ",".join(named), metric=metric, budget=budget, seed=seed,
            )  # fmt: skip
            return bestorders.answer(request, crew, out, image_format, again)

        for name, value in {"side": side, "against": against, "flights": flights}.items():
            if value is not None:
                message = tr("this is for a scenario; a study file lists its own choices")
                raise InputError(Problem(message, flag(name)))
        loaded = load_study(study, changes, arguments.order_files(orders))
        aim = planning.aim_of(loaded, metric)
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


def _holds_scenario(source: Source, side: str | None) -> bool:
    """Where a name fits both kinds of file, `side` says which is meant."""
    wanted = "study" if side is None else "scenario"
    return (open_source(source, wanted, also=("scenario", "study")).kind or wanted) == "scenario"


def _planning_side(side: str | None, scenario: Scenario) -> str:
    """A side's view can be planned for nobody else, so it needs none named."""
    chosen = arguments.side_of(side, scenario) or (scenario.view and scenario.view.side)
    if not chosen:
        message = tr(
            "this is a scenario, and not a study file; add {option} to have the orders of "
            "{sides} written, or give it to airsim run",
            option=flag("side"),
            sides=" / ".join(scenario.sides),
        )
        raise InputError(scenario.tree.problem(message))
    return chosen
