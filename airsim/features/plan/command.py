"""The command that finds good orders."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Unpack

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.arguments import ScenarioSource
from airsim.commands.declaration import AppJob, Option, command
from airsim.commands.options import Settings, StudyOptions
from airsim.features.plan import candidates
from airsim.features.plan.choices.result import answer
from airsim.features.plan.result import PlanResult
from airsim.features.plan.writing import result
from airsim.features.plan.writing.request import REPLY, WRITTEN, request_for
from airsim.present.result import STUDY_FILES
from airsim.reading.commandline import command_line, flag
from airsim.scenario.formats.study import load_study
from airsim.scenario.known import known_to, own_notices
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source, open_source

_PLOTS = ("candidates", "map", "payoffs", "plan", "worth")


@command(
    page="report.html",
    writes=(*STUDY_FILES, *_PLOTS, "best-plan.yaml", "best-orders.yaml"),
    job=AppJob(
        phrase("Write my orders"),
        phrase(
            "airsim searches for better orders, which takes a minute or more. "
            "With no flight ticked, it plans for all."
        ),
    ),
)
def plan(
    study: Annotated[
        ScenarioSource, Option("A scenario or a study file, or a shipped name.", "FILE")
    ],
    *,
    side: Annotated[str | None, Option("Write this side's orders in the scenario.", "SIDE")] = None,
    against: Annotated[
        str | None,
        Option("The enemy's orders as they stand, or its best replies.", "written|reply"),
    ] = None,
    fair: Annotated[
        bool, Option("Use only what the side knows, and guess at the rest.", typed=bool)
    ] = False,
    flights: Annotated[
        Sequence[str] | None, Option("Give new orders only to these flights.", "A,B,...")
    ] = None,
    budget: Annotated[
        int | None, Option("Runs to spend in all; by default 48000, or the study's.", typed=int)
    ] = None,
    seed: options.Seed = None,
    metric: options.Metric = None,
    **shared: Unpack[StudyOptions],
) -> PlanResult:
    """Write a side's orders, or find the best of a study's plans."""
    settings, seed = Settings(shared), arguments.seed_of(seed)
    if isinstance(study, Scenario) or _holds_scenario(study, side):
        scenario, named = settings.scenario(study), arguments.words_of(flights)
        side = _planning_side(side, scenario)
        enemy = None if against is None else spelling.one_of("against", against, (WRITTEN, REPLY))
        runs = None if budget is None else arguments.planning_budget(budget)
        if fair and enemy == WRITTEN:
            message = tr(
                "a side does not know the enemy's written orders; leave out one of the two"
            )
            raise InputError(Problem(message, f"{flag('fair')}, {flag('against')}"))
        known = scenario
        if fair and scenario.view is None:
            known = known_to(scenario, side).with_notices(own_notices(scenario, side))
        request = request_for(known, side, seed, enemy, named, metric, runs)
        again = partial(
            scenario.origin.command, "plan", side=request.goal.side, against=against, fair=fair,
            flights=named and ",".join(named), metric=metric, budget=budget, seed=seed,
        )  # fmt: skip
        return result.answer(request, settings, again)

    message = tr("this is for a scenario; a study file lists its own choices")
    arguments.refuse_given(message, side=side, against=against, flights=flights, fair=fair or None)
    loaded = load_study(study, settings.changes, arguments.order_files(settings.orders))
    goal = candidates.goal_of(loaded, metric)
    budget = loaded.spec.budget if budget is None else budget
    budget = arguments.whole("budget", budget, 1, maxima.BUDGET)
    source = "STUDY.yaml" if isinstance(study, Mapping) else study
    inputs = {"orders": list(loaded.scenario.origin.order_files), "overrides": settings.changes}
    repeat = partial(
        command_line, "plan", source, **inputs, metric=metric, budget=budget, seed=seed
    )
    return answer(candidates.question_for(loaded, goal, budget, seed), settings, repeat)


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
