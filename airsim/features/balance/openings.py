"""Both sides' best plans for the first phase, and the best answer to each."""

import itertools
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from airsim.engine.phase.metrics import NUMBER, Column
from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.guess import zones_to_scout
from airsim.features.planner.moves import Moves
from airsim.features.planner.order_options import OrderOptions, free_flights
from airsim.features.planner.planner import Planner, Player
from airsim.features.planner.plans import Plan
from airsim.features.planner.players import with_days_to_come
from airsim.features.planner.recipes import WELL_KNOWN, Recipe
from airsim.features.planner.trials import Trials
from airsim.runner.intervals import Estimate
from airsim.runner.summary import estimate_of
from airsim.scenario.known import known_to

WRITTEN, GIVEN, KNOWN, FOUND = "written", "given", "well_known", "found"

# Shares of the budget. The rest goes to a search for answers to the plans that seem to have none.
_FOR_PLANS, _FOR_ANSWERS_IN_THE_TABLE = 0.6, 0.2
_FOR_MEASURING = 0.25  # of what one answer may cost
_MARGIN = Column("margin", NUMBER)


@dataclass(frozen=True)
class Opening:
    """One side's plan for the first phase."""

    side: str
    plan: Plan
    kind: str
    name: str  # its file, its title, or its number among those that were found
    share: float  # of the games in which a player who thinks would choose it
    recipe: Recipe | None


@dataclass(frozen=True)
class Answered:
    opening: Opening
    answer: Opening
    margin: Estimate  # the opening's, against that answer


class OpeningSearch:
    def __init__(
        self, evaluator: Evaluator, given: Mapping[str, Mapping[str, Plan]], days_to_come: int
    ) -> None:
        """`given` has the user's plans, by side and name."""
        self._evaluator, rng, whole = evaluator, random.Random(evaluator.seed), evaluator.scenario
        self._titles: dict[str, dict[Plan, tuple[str, str]]] = {}
        self._players: dict[str, Player] = {}
        for side in whole.sides:
            titles = {plan: (GIVEN, name) for name, plan in given.get(side, {}).items()}
            written, flights = Plan.written(whole, side), free_flights(whole, side)
            if any(written.orders().values()) or not flights:
                titles.setdefault(written, (WRITTEN, ""))
            if flights:
                view = known_to(whole, side, true_ids=True)
                options = OrderOptions(view, zones_to_scout(view, rng))
                moves = Moves(options, flights, rng, has_days_to_come=days_to_come > 0)
                for title, recipe, needs in WELL_KNOWN:
                    plan = moves.built(recipe)
                    if {*needs} <= {
                        one.get("type") for own in plan.orders().values() for one in own
                    }:
                        titles.setdefault(plan, (KNOWN, title))
                weights = with_days_to_come(whole, side, days_to_come)
                self._players[side] = Player(moves, weights, list(titles))
            self._titles[side] = titles
        self._planner = Planner(evaluator, list(self._players.values()), rng)
        self.openings: list[Opening] = []

    def run(self, budget: int) -> list[Answered]:
        """Afterwards, `openings` has every plan that these speak of."""
        end = self._evaluator.used + budget
        if self._players:
            self._planner.solve(int(budget * _FOR_PLANS))
        for side, titles in self._titles.items():
            player = self._players.get(side)
            mix = {next(iter(titles)): 1.0} if player is None else player.mix
            for plan in [*mix, *titles, *(player.plans if player else ())]:
                self._opening(side, plan, mix.get(plan, 0))
        judged = [one for one in self.openings if one.share or one.kind != FOUND]
        each = int(budget * _FOR_ANSWERS_IN_THE_TABLE) // len(judged)
        answered = [self._answered_from_the_table(one, each) for one in judged]
        winning = [n for n, one in enumerate(answered) if one.margin.mean > 0]
        for done, n in enumerate(winning):
            each = (end - self._evaluator.used) // (len(winning) - done)
            answered[n] = self._answered_by_search(answered[n], each)
        return self._numbered(answered)

    def _numbered(self, answered: list[Answered]) -> list[Answered]:
        """Only the plans that are played or named as an answer are kept, and given numbers."""
        shown = [*(one.opening for one in answered), *(one.answer for one in answered)]
        numbers = (str(n) for n in itertools.count(1))
        named = {
            one: replace(one, name=next(numbers)) if one.kind == FOUND else one
            for one in dict.fromkeys(shown)
        }
        self.openings = list(named.values())
        return [Answered(named[one.opening], named[one.answer], one.margin) for one in answered]

    def _opening(self, side: str, plan: Plan, share: float = 0) -> Opening:
        own = [one for one in self.openings if one.side == side]
        if known := [one for one in own if one.plan == plan]:
            return known[0]
        kind, name = self._titles[side].get(plan, (FOUND, ""))
        recipe = self._players[side].moves.recipes.get(plan) if side in self._players else None
        self.openings.append(Opening(side, plan, kind, name, share, recipe))
        return self.openings[-1]

    def _answered_from_the_table(self, opening: Opening, budget: int) -> Answered:
        rivals = [one for one in self.openings if one.side != opening.side]
        runs = int(budget * _FOR_MEASURING)
        (best,) = self._trials(opening, rivals).race([one.plan for one in rivals], budget - runs)
        return self._measured(opening, self._opening(rivals[0].side, best), runs)

    def _answered_by_search(self, so_far: Answered, budget: int) -> Answered:
        opening, side, runs = so_far.opening, so_far.answer.side, int(budget * _FOR_MEASURING)
        if side not in self._players or runs <= so_far.margin.runs // 4:
            return so_far
        who, enemy = list(self._players).index(side), {opening.plan: 1.0}
        found = self._planner.answer(who, enemy, so_far.answer.plan, budget - runs)
        return self._measured(opening, self._opening(side, found), runs)

    def _measured(self, opening: Opening, answer: Opening, runs: int) -> Answered:
        trials = replace(self._trials(opening, [answer]), weights=_margin_of(opening.side))
        (margins,) = trials.gains([answer.plan], self._evaluator.fresh(max(2, runs)))
        return Answered(opening, answer, estimate_of(_MARGIN, margins))

    def _trials(self, opening: Opening, rivals: Sequence[Opening]) -> Trials:
        return Trials(self._evaluator, _margin_of(rivals[0].side), {opening.plan: 1.0})


def _margin_of(side: str) -> dict[str, float]:
    return {f"side.{side}.margin": 1.0}
