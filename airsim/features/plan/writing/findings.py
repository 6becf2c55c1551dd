"""What a search has found, measured on dice that had no part in finding it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from airsim.engine.phase.metrics import NUMBER, RATE
from airsim.features.plan.writing.request import Request
from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.order_options import has_scenario_only_keys
from airsim.features.planner.planner import OWN, Planner
from airsim.features.planner.plans import Mix, Plan, with_orders
from airsim.runner.chunks import Rows
from airsim.runner.intervals import Estimate
from airsim.runner.summary import estimate_of, gap_of, tied_with_leader
from airsim.scenario.model import Scenario

_FEWEST_RUNS = 2
_SHARE_OF_THE_REST = 0.7
_AMPLE_RUNS = 2000  # for one figure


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
    """Play the planner's mix on fresh dice. After an interruption, no order's worth is found.

    An order that proves harmful is left out, and what remains is measured anew. So each measuring
    takes only a part of the runs that are left.
    """
    mix, end = planner.mix, max(evaluator.used + budget, 0 if interrupted else request.budget)
    while True:
        runs = int((end - evaluator.used) * _SHARE_OF_THE_REST)
        found = _measure(request, planner, mix, evaluator, runs, interrupted)
        signed = {one: one.estimate.times(request.goal.sign) for one in found.worths}
        harmful = [one for one, worth in signed.items() if worth.mean < 0 and worth.excludes_zero()]
        if not harmful:
            return found
        worst = min(harmful, key=lambda one: signed[one].mean)
        (first, share), *others = mix.items()
        mended = Counter({planner.players[OWN].moves.without_each(first)[worst[:2]]: share})
        mended.update(dict(others))
        mix = dict(mended.most_common())


def _measure(
    request: Request,
    planner: Planner,
    mix: Mix,
    evaluator: Evaluator,
    budget: int,
    interrupted: bool,
) -> Findings:
    goal, enemy, against = request.goal, request.enemy or "", planner.enemy_mix
    replies = [] if interrupted else planner.last_replies
    games = [(planner.written, planner.answer_to_written), *((plan, against) for plan in mix)]
    games += zip(replies, (against, mix), strict=False)
    reduced = {} if interrupted else planner.players[OWN].moves.without_each(next(iter(mix)))
    if budget // (len(games) + len(reduced)) < _FEWEST_RUNS:
        reduced = {}
    games += [(plan, against) for plan in reduced.values()]
    runs = min(max(_FEWEST_RUNS, budget // len(games)), _AMPLE_RUNS)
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
        plans_in_mix(evaluator.scenario, enemy, against) if planner.players[1:] else [],
        list(map(performance, own)),
        performance(played[0]),
        performance(blend),
        list(worths.values()),
        key_order(),
        {side: gap(rows, blend).times(sign) for side, sign, rows in signs},
        runs,
        evaluator.used,
        evaluator.tried,
        column.kind == RATE,
        interrupted,
    )
