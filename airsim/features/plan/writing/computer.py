"""The computer as a player: orders for one phase, from nothing but its side's view."""

import random

from airsim.base import files
from airsim.features.plan.writing.evaluator import Evaluator, plan_at
from airsim.features.plan.writing.order_options import free_flights
from airsim.features.plan.writing.planner import planner_for, request_for
from airsim.orders.planning_context import Keys
from airsim.runner.worker_options import WorkerOptions
from airsim.runner.workers import start_workers
from airsim.scenario.model import Scenario

_BUDGET = 20_000
_SEEDS = 2**53 - 1
_CREDIT_FOR_DAMAGE = 0.5  # of a site's points: it may be repaired, or never finished off


def computers_orders(
    view: Scenario,
    game_seed: int,
    phase: int,
    budget: int | None,
    worker_options: WorkerOptions,
    *,
    is_last: bool,
) -> dict[str, list[Keys]]:
    """The side's new orders, for those flights whose standing orders it changes."""
    assert view.view is not None
    side = view.view.side
    if not free_flights(view, side):
        return {}
    # With the game's own seed it would rehearse on the very dice that are to be rolled.
    seed = int(files.fingerprint(["computer", game_seed, phase, side]), 16) % _SEEDS
    budget = budget or _BUDGET
    request = request_for(view, side, seed, budget=budget)
    with start_workers(worker_options, budget, len(request.played_scenario.flights)) as workers:
        evaluator = Evaluator(request.played_scenario, seed, workers)
        bonuses = {} if is_last else _credits(view, side)
        planner = planner_for(request, evaluator, bonuses, as_file=True)
        planner.solve(budget, test=False)
    drawn = plan_at(planner.mix, random.Random(f"{seed} draw").random()).orders()
    standing = planner.written.orders()
    return {id: own for id, own in drawn.items() if own != standing[id]}


def _credits(view: Scenario, side: str) -> dict[str, float]:
    """Damage carries over, so it is worth something before the site is destroyed and scored."""
    weights = {}
    for id, site in view.sites.items():
        credit = _CREDIT_FOR_DAMAGE * site.points * (-1 if site.side == side else 1)
        weights[f"site.{id}.damage"] = credit / site.strength
        weights[f"site.{id}.destroyed"] = -credit
    return weights
