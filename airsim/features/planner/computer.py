"""The computer as a commander. It keeps no state: all that it goes by is in its side's view."""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any

from airsim.base import registry, spelling
from airsim.base.errors import WorkError
from airsim.base.language import tr
from airsim.engine.commanders import computers_mark
from airsim.engine.views.view import View
from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.guess import guess_from, zones_to_scout
from airsim.features.planner.moves import Moves
from airsim.features.planner.order_options import OrderOptions, able_flights, has_scenario_only_keys
from airsim.features.planner.planner import Player
from airsim.features.planner.plans import Plan, plan_at
from airsim.features.planner.players import against_many_enemies, against_replies, with_days_to_come
from airsim.features.planner.reactions import flights_to_reconsider, searched_reaction
from airsim.features.planner.recipes import ALERT, GUARD, SWEEP, Recipe
from airsim.features.planner.rules_of_thumb import Orders
from airsim.runner.chunks import IS_IN_A_BATCH
from airsim.runner.worker_options import WorkerOptions
from airsim.runner.workers import start_workers
from airsim.scenario import loading
from airsim.scenario.formats.umpire import (
    BALANCED,
    BOLD,
    CAUTIOUS,
    HIGHEST_LEVEL,
    LOWEST_LEVEL,
    STYLES,
    USUAL_LEVEL,
)
from airsim.scenario.model import Scenario
from airsim.scenario.new_orders import as_a_side_writes

_RUNS_FOR_A_PHASE = {2: 5_400, 3: 64_000}  # by level
_RUNS_BETWEEN_TURNS = 640
_FLIGHTS_AT_FULL_BUDGET = 9  # of its own. A run costs about as much as it has flights.
_RUNS_THAT_ARE_ENOUGH = 0.25  # for each flight, as a share of the full budget
# What it counts each aircraft that it loses as, beyond the points that the enemy gets for it.
_FEAR_OF_LOSSES = {CAUTIOUS: 1.0, BALANCED: 0.0, BOLD: -0.4}
# Without a search, it draws one of these for each phase, and then its target and its time.
_RECIPES = {
    CAUTIOUS: [Recipe(escorts=escorts, duty=GUARD, withdraws=True) for escorts in (0, 0.25, 0.4)],
    BALANCED: [
        Recipe(escorts=0.4, duty=GUARD, alerts=1, radius=3),
        Recipe(escorts=0.75, duty=ALERT),
        Recipe(escorts=0.25, duty=GUARD, radius=3),
        Recipe(escorts=0.5, duty=SWEEP, radius=3),
    ],
    BOLD: [Recipe(escorts=escorts, duty=SWEEP, radius=3, scouts_wait=0) for escorts in (0.5, 1)],
}
_TARGETS, _DELAYS = (0, 0, 0, 1), (0, 0, 1)


@dataclass(frozen=True)
class Computer:
    """A commander that knows only what its side knows. Give it in `commanders`.

    The same seed gives the same orders, and another seed or run varies them.

    Args:
        level: 1 goes by rules of thumb, and is quick enough for batches. 2 searches for some
            seconds, and 3 for some minutes.
        style: "cautious" spares its aircraft, "bold" spends them, and "balanced" plays for points.
    """

    level: int = USUAL_LEVEL
    style: str = BALANCED
    # These are for airsim's own commands.
    _budget: int | None = field(default=None, repr=False, kw_only=True)
    _recipes: Sequence[Recipe] = field(default=(), repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if isinstance(self.level, View):
            raise WorkError(tr("write airsim.Computer(), with its brackets"))
        vars(self)["level"] = spelling.whole("level", self.level, LOWEST_LEVEL, HIGHEST_LEVEL)
        vars(self)["style"] = spelling.one_of("style", self.style, STYLES)
        # A result names a commander by the one, and tells it from others by the other.
        vars(self)["__name__"] = vars(self)["_mark"] = computers_mark(self.level, self.style)

    def __call__(self, view: View) -> dict[str, Any] | None:
        """Its orders for the coming turn.

        Args:
            view: Its side's.
        """
        workers = WorkerOptions(jobs=1 if IS_IN_A_BATCH.get() else None)
        is_first = view.turn == view._events()[0]["turn"]
        return self._orders(view, None if is_first else view.turn - 1, workers) or None

    def _orders(self, view: View, since: int | None, workers: WorkerOptions) -> Orders:
        """`since` is the turn before which it was last asked, if it has been in this phase."""
        if view.over:
            return {}
        is_first = since is None
        flights = (
            able_flights(view.position, view.side)
            if since is None
            else flights_to_reconsider(view, since, self.level)
        )
        if not flights:
            return {}
        position, days, (of_the_batch, of_the_run) = view.position, view.phases_to_come, view._lots
        rng = random.Random(of_the_run)
        recipe = self._recipe(rng, days, is_first)
        if is_first and self.level > 1:
            text, extras = json.dumps(_without_plain_orders(position)), registry.additions()
            mix = _mix_for(self, text, days, of_the_batch, _Unkeyed(workers), extras)
            orders = plan_at(mix, rng.random()).orders()
        else:
            rng.seed(f"{of_the_run} {view.turn}")
            options = OrderOptions(position, zones_to_scout(position, rng))
            moves = Moves(options, flights, rng, has_days_to_come=days > 0)
            plan = moves.built(recipe)
            if self.level > 1:
                weigh = partial(self._weights, side=view.side, days=days)
                runs = self._runs(position, _RUNS_BETWEEN_TURNS)
                plan = searched_reaction(view, moves, plan, weigh, runs, rng)
            orders = plan.orders()
        standing = Plan.written(position, view.side).orders()
        return {id: as_a_side_writes(own) for id, own in orders.items() if own != standing[id]}

    def _recipe(self, rng: random.Random, days: int, is_first: bool) -> Recipe:
        if self._recipes:
            return rng.choice(self._recipes)
        recipe = rng.choice(_RECIPES[self.style])
        if days and self.style == BALANCED:
            recipe = replace(recipe, withdraws=True)
        if is_first:
            recipe = replace(recipe, first=rng.choice(_TARGETS), delay=rng.choice(_DELAYS))
        return recipe

    def _runs(self, position: Scenario, full: int) -> int:
        assert position.view is not None
        flights = sum(one.side == position.view.side for one in position.flights.values())
        return int(
            full * min(_FLIGHTS_AT_FULL_BUDGET / flights, 1, _RUNS_THAT_ARE_ENOUGH * flights)
        )

    def _weights(self, whole: Scenario, side: str, days: int) -> Mapping[str, float]:
        weights, lost = with_days_to_come(whole, side, days), f"side.{side}.lost"
        return weights | {lost: weights.get(lost, 0) - _FEAR_OF_LOSSES[self.style]}


def _without_plain_orders(position: Scenario) -> dict[str, Any]:
    """The search ignores them, and random values in them would make each run's position differ."""
    document = position.to_dict()
    for id, entry in document["flights"].items():
        if not (position.flights[id].is_aloft or has_scenario_only_keys(entry.get("orders"))):
            entry.pop("orders", None)
    return document


@dataclass(frozen=True)
class _Unkeyed:
    """An argument that makes no difference to a cached result."""

    workers: WorkerOptions = field(compare=False)


@lru_cache(16)
def _mix_for(
    computer: Computer, position: str, days: int, seed: int, where: _Unkeyed, _additions: bytes
) -> Mapping[Plan, float]:
    """The runs of a batch all begin from one position, so they share one search."""
    view, rng = loading.restore(json.loads(position)), random.Random(seed)
    options = OrderOptions(view, zones_to_scout(view, rng))
    whole, side = guess_from(view, options.to_scout).scenario, options.side
    budget = computer._budget or computer._runs(view, _RUNS_FOR_A_PHASE[computer.level])
    moves = Moves(
        options, able_flights(view, side), rng, is_own_master=True, has_days_to_come=days > 0
    )
    with start_workers(where.workers, budget, len(whole.flights)) as workers:
        player = Player(moves, computer._weights(whole, side, days), is_read=False)
        evaluator = Evaluator(whole, seed, workers)
        if computer.level == HIGHEST_LEVEL:
            return against_many_enemies(evaluator, player, rng, budget)
        planner = against_replies(evaluator, player, rng)
        planner.solve(budget)
    return planner.varied_mix()
