"""What a search has found, measured on dice that had no part in finding it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from airsim.engine.phase.metrics import NUMBER, RATE
from airsim.features.plan.writing.evaluator import Evaluator, Mix, Plan, with_orders
from airsim.features.plan.writing.order_options import has_scenario_only_keys
from airsim.features.plan.writing.planner import Planner, Request
from airsim.runner.chunks import Rows
from airsim.runner.intervals import Estimate
from airsim.runner.summary import estimate_of, gap_of, tied_with_leader
from airsim.scenario.model import Scenario

_FEWEST_RUNS = 2
_AMPLE_RUNS = 2000  # Runs that a search has left over are spent only up to this.


@dataclass(frozen=True)
class PlanInMix:
    """One of the plans in a side's mix."""

    side: str
    plan: Plan
    share: float
    scenario: Scenario

    @property
    def fits_orders_file(self) -> bool:
        return not has_scenario_only_keys(self.plan.orders())


@dataclass(frozen=True)
class Performance:
    """How a plan does against the enemy."""

    estimate: Estimate
    gain: Estimate  # over the written orders
    figures: Mapping[str, float]  # the means of the side's score and losses, and the enemy's


class Worth(NamedTuple):
    flight: str
    order: int
    estimate: Estimate  # the plan, less the plan without this order


@dataclass(frozen=True)
class Findings:
    request: Request
    mix: list[PlanInMix]  # the likeliest first
    enemy_mix: list[PlanInMix]  # if it replies
    performances: list[Performance]  # of the mix's plans
    baseline: Performance  # An enemy who replies has answered the written orders too.
    whole: Performance  # of the mix as a whole
    worths: list[Worth]  # in the likeliest plan
    key_order: Worth | None  # the one that is surely worth more than any other
    reply_gains: Mapping[str, Estimate]  # by side; over 0 is good for that side
    runs: int  # for each of those figures
    runs_used: int
    tried: int
    is_rate: bool
    interrupted: bool


def plans_in_mix(scenario: Scenario, side: str, mix: Mix) -> list[PlanInMix]:
    written = dict(Plan.written(scenario, side).texts)

    def choice(plan: Plan, share: float) -> PlanInMix:
        orders = plan.orders()
        changed = {id: orders[id] for id, text in plan.texts if text != written[id]}
        ordered = with_orders(scenario, side, changed)
        return PlanInMix(side, Plan.written(ordered, side), share, ordered)

    return [choice(plan, share) for plan, share in mix.items()]


def measure(
    request: Request,
    planner: Planner,
    evaluator: Evaluator,
    budget: int,
    *,
    interrupted: bool = False,
) -> Findings:
    """Play the planner's mix on fresh dice. After an interruption, no order's worth is found."""
    goal, enemy, mix, against = request.goal, request.enemy or "", planner.mix, planner.enemy_mix
    replies = [] if interrupted else planner.last_replies
    games = [(planner.written, planner.answer_to_written), *((plan, against) for plan in mix)]
    games += zip(replies, (against, mix), strict=False)
    reduced = (
        {} if interrupted else dict(_without_each(next(iter(mix)), request.flights[goal.side]))
    )
    if budget // (len(games) + len(reduced)) < _FEWEST_RUNS:
        reduced = {}
    games += [(plan, against) for plan in reduced.values()]
    spare = 0 if interrupted else min(_AMPLE_RUNS, (request.budget - evaluator.used) // len(games))
    runs = max(_FEWEST_RUNS, budget // len(games), spare)
    figures = [f"side.{s}.{key}" for s in request.scenario.sides for key in ("score", "lost")]
    played = evaluator.play(games, evaluator.fresh(runs), [goal.metric, *figures])

    # Other orders can take a metric out of the range that it has with the written ones.
    column = evaluator.formula(goal.metric).column
    if column.kind == RATE and not all(np.isin(rows[:, 0], (0, 1)).all() for rows in played):
        column = replace(column, kind=NUMBER, high=np.inf)

    def gap(own: Rows, other: Rows) -> Estimate:
        return gap_of(column, own[:, 0], other[:, 0])

    def performance(rows: Rows) -> Performance:
        means = dict(zip(figures, rows[:, 1:].mean(axis=0).tolist(), strict=True))
        return Performance(estimate_of(column, rows[:, 0]), gap(rows, played[0]), means)

    own, rest = played[1 : 1 + len(mix)], played[1 + len(mix) :]
    blend = np.average(own, axis=0, weights=list(mix.values()))
    signs = zip(request.flights, (goal.sign, -goal.sign), rest[: len(replies)], strict=False)
    without = dict(zip(reduced, rest[len(replies) :], strict=True))
    worths = {order: Worth(*order, gap(own[0], rows)) for order, rows in without.items()}

    def key_order() -> Worth | None:
        if len(worths) < 2:
            return None
        key, *others = sorted(worths, key=lambda order: -goal.sign * worths[order].estimate.mean)
        worth, leads = worths[key].estimate, {o: gap(without[o], without[key]) for o in others}
        helps = goal.sign * worth.mean > 0 and worth.is_sure(len(worths))
        return worths[key] if helps and not tied_with_leader(leads, len(worths)) else None

    return Findings(
        request,
        plans_in_mix(request.scenario, goal.side, mix),
        plans_in_mix(evaluator.scenario, enemy, against) if enemy in request.flights else [],
        list(map(performance, own)),
        performance(played[0]),
        performance(blend),
        list(worths.values()),
        key_order(),
        {side: gap(rows, blend).times(sign) for side, sign, rows in signs},
        runs,
        evaluator.used,
        planner.tried,
        column.kind == RATE,
        interrupted,
    )


def _without_each(plan: Plan, flights: Sequence[str]) -> Iterator[tuple[tuple[str, int], Plan]]:
    orders = plan.orders()
    for id in flights:
        for n in range(len(orders[id])):
            yield (id, n), plan.changed({id: orders[id][:n] + orders[id][n + 1 :]})
