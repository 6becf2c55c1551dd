"""The planner: it begins from whole plans, and then each side answers the other's in turn.

A table of payoffs holds the plans that either side has found, and each side's mix is the solution
of that table. This is known as a double oracle. An enemy whose orders are fixed is the simplest
case, with one column and one answer.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.local_search import RUNS_FOR_A_CANDIDATE, LocalSearch
from airsim.features.planner.moves import Moves
from airsim.features.planner.order_options import traffic_of
from airsim.features.planner.plans import AS_WRITTEN, Mix, Plan, plan_at
from airsim.features.planner.trials import Trials
from airsim.features.planner.zero_sum import equilibrium
from airsim.runner.chunks import Rows

OWN, ENEMY = 0, 1

# Shares of the whole budget, against an enemy who answers.
_FOR_BEGINNINGS, _FOR_TABLE, _FOR_POLISH = 0.22, 0.12, 0.12
_RUNS_FOR_A_FLIGHT = 250  # in one answer, before the budget goes to more rounds
_ROUNDS = 2, 5  # the fewest and the most
_BEGINNINGS_KEPT = 2, 6
_MOST_WHOLE_PLANS = 160
_POLISHES = 3
_LEAST_SHARE = 0.02  # A smaller one comes from the noise in the table.
_PLANS_FOR_VARIETY, _SHARE_FOR_VARIETY = 3, 0.4
_NEARLY_AS_GOOD = 0.3  # standard deviations of one game
# Shares of the budget of one answer.
_FOR_WHOLE_PLANS, _FOR_PRUNING, _FOR_TIDYING = 0.15, 0.06, 0.06
_FOR_EDITS, _FOR_STARTS, _FOR_CHOOSING = 0.1, 0.25, 0.05  # against written orders
_FEWEST_RUNS_FOR_AN_EDIT, _MOST_RUNS_FOR_AN_EDIT = 24, 160
_RUNS_FOR_WHOLE_PLANS = 500  # They find the most, so a small budget goes to them first.


@dataclass
class Player:
    """One side's part in a search."""

    moves: Moves
    weights: Mapping[str, float]  # what each metric is worth to it
    given: Sequence[Plan] = ()  # plans that stay in the table, however they do
    effort: float = 1  # its share of the runs, against the other's
    is_read: bool = True  # Somebody will read its plans, so what makes no difference is taken out.
    plans: list[Plan] = field(default_factory=list)
    mix: Mix = field(init=False)

    def __post_init__(self) -> None:
        self.mix = {self.moves.written: 1.0}


class Planner:
    """It can be read at any moment, and then gives the best that it has found so far.

    With one player, the enemy's orders stay as written. `doubt` is how likely the first player
    thinks it that the enemy plays any one of its plans, rather than its best mix.
    """

    def __init__(
        self, evaluator: Evaluator, players: Sequence[Player], rng: random.Random, doubt: float = 0
    ) -> None:
        self._evaluator, self.players, self._rng, self._doubt = evaluator, players, rng, doubt
        self.written = players[OWN].moves.written
        self.last_replies: Sequence[Plan] = []  # each side's best reply to the other's final mix
        self._cells: dict[tuple[Plan, Plan], Rows] = {}
        self._dice = range(0)
        self._search: LocalSearch | None = None  # against written orders

    @property
    def mix(self) -> Mix:
        return self.players[OWN].mix if self._search is None else {self._search.best: 1.0}

    @property
    def enemy_mix(self) -> Mix:
        return self.players[ENEMY].mix if self.players[ENEMY:] else AS_WRITTEN

    @property
    def answer_to_written(self) -> Mix:
        """The enemy's best plan in the table against the written orders."""
        answer = self.best_answer(OWN, self.written)
        return self.enemy_mix if answer is None else {answer: 1.0}

    def varied_mix(self) -> Mix:
        """With a share for the plans that are nearly as good, so that it is harder to foresee."""
        own, enemy = self.players[OWN], self.expected_by(OWN) if self._cells else {}
        worth = {
            plan: sum(share * self._cells[plan, other].mean() for other, share in enemy.items())
            for plan in own.plans
        }
        if not enemy:
            return self.mix
        luck = np.mean([gains.std() for gains in self._cells.values()])
        best = sorted(worth, key=worth.__getitem__, reverse=True)[:_PLANS_FOR_VARIETY]
        near = [plan for plan in best if worth[best[0]] - worth[plan] <= _NEARLY_AS_GOOD * luck]
        return blend(self.mix, near, _SHARE_FOR_VARIETY)

    def best_answer(self, who: int, plan: Plan) -> Plan | None:
        """In the table, to a plan of that player's."""
        sign = -1 if who == OWN else 1
        cells = self._cells.items()
        known = {pair[1 - who]: sign * gains.mean() for pair, gains in cells if pair[who] == plan}
        return max(known, key=known.__getitem__, default=None)

    def solve(self, budget: int, *, test: bool = False) -> None:
        """With `test`, part of the budget goes to finding `last_replies`."""
        if not self.players[ENEMY:]:
            self._against_written(budget)
            return
        evaluator, end = self._evaluator, self._evaluator.used + budget
        self._dice, efforts = evaluator.fresh(budget), [one.effort for one in self.players]
        flights = sum(len(one.moves.flights) for one in self.players)
        rounds = _within(budget // (2 * _RUNS_FOR_A_FLIGHT * flights), _ROUNDS)
        self._begin(int(budget * _FOR_BEGINNINGS))
        rows, columns = (len(one.plans) + rounds for one in self.players)
        for_table = int(budget * _FOR_TABLE)
        runs = for_table // (rows * columns)
        self._top_up([one.plans for one in self.players], runs)
        turns, spent = [ENEMY, OWN] * rounds, int(budget * _FOR_POLISH) + for_table
        for_a_test = 0
        for done, who in enumerate(turns):
            left = end - evaluator.used - spent + sum(map(len, self._cells.values()))
            share = efforts[who] / (sum(efforts[one] for one in turns[done:]) + test * sum(efforts))
            for_a_test = int(left * share)
            if (reply := self._reply(who, for_a_test)) not in self.players[who].plans:
                self.players[who].plans.append(reply)
                self._top_up([one.plans for one in self.players], runs)
        for_tests = [int(test * for_a_test * effort / efforts[OWN]) for effort in efforts]
        self._polish(end - sum(for_tests))
        if test:
            self.last_replies = [self._reply(who, for_tests[who]) for who in (OWN, ENEMY)]

    def answer(self, who: int, enemy: Mix, start: Plan, budget: int) -> Plan:
        """That player's best plan against this enemy."""
        search = LocalSearch(self.trials(who, enemy), self.players[who].moves, start)
        end = self._evaluator.used + budget
        self._try_whole_plans(search, who, _for_whole_plans(budget), self.players[who].plans)
        self._finish(search, who, end, budget)
        return search.best

    def _against_written(self, budget: int) -> None:
        """Flights adapt to one another, so an early change can bar the way to a better plan.

        So several searches begin, from the best whole plan and from the best edits of the written
        orders, and the one that gets furthest goes on.
        """
        trials, moves = self.trials(OWN, AS_WRITTEN), self.players[OWN].moves
        end, each = self._evaluator.used + budget, _for_whole_plans(budget) // 2
        self._search = search = LocalSearch(trials, moves, self.written)
        search.challenge(moves.whole_plans(_entrants(each)), each)
        self._try_whole_plans(search, OWN, each, ())
        given = [one for one in self.players[OWN].given if one != self.written]
        starts = trials.race([search.best, *given], each if given else 0)
        for edits in moves.single_edits(self.written):
            runs = min(int(budget * _FOR_EDITS), _MOST_RUNS_FOR_AN_EDIT * len(edits))
            edits = edits[: runs // _FEWEST_RUNS_FOR_AN_EDIT]
            starts += (
                trials.race([self.written, *edits], runs, 1 + (len(edits) > 8)) if edits else []
            )
        rivals = [LocalSearch(trials, moves, start) for start in dict.fromkeys(starts)]
        for rival in rivals if len(rivals) > 1 else ():
            rival.improve(int(budget * _FOR_STARTS) // len(rivals))
        (best,) = trials.race([one.best for one in rivals], int(budget * _FOR_CHOOSING))
        self._search = search = LocalSearch(trials, moves, best)
        self._finish(search, OWN, end, budget)
        self.players[OWN].mix = self.mix

    def _begin(self, budget: int) -> None:
        """Each side's whole plans race against the other's, and the best few enter the table."""
        field = self.players[OWN].moves.whole_plans(_BEGINNINGS_KEPT[1])
        for who in (ENEMY, OWN):
            player = self.players[who]
            own = int(budget * player.effort / sum(one.effort for one in self.players))
            entrants = player.moves.whole_plans(_entrants(own))
            places = _within(len(entrants) // 6, _BEGINNINGS_KEPT)
            best = self.trials(who, evenly(field)).race(entrants, own, places)
            player.plans = field = list(dict.fromkeys([*best, *player.given]))
            player.mix = {best[0]: 1.0}
            self._evaluator.tried += len(entrants)

    def _reply(self, who: int, budget: int) -> Plan:
        # Every plan in a side's mix is as good against the other's as any plan in the table.
        start = plan_at(self.players[who].mix, self._rng.random())
        return self.answer(who, self.expected_by(who), start, budget)

    def expected_by(self, who: int) -> Mix:
        """What that player expects of the other."""
        other = self.players[1 - who]
        return blend(other.mix, other.plans, self._doubt if who == OWN else 0)

    def trials(self, who: int, enemy: Mix) -> Trials:
        options = self.players[who].moves.options
        options.expect(traffic_of(self._evaluator.scenario, options.side, enemy))
        return Trials(self._evaluator, self.players[who].weights, enemy)

    def _try_whole_plans(
        self, search: LocalSearch, who: int, budget: int, known: Sequence[Plan]
    ) -> None:
        moves, count = self.players[who].moves, _entrants(budget)
        parents = [search.best] * max(1, len(known)) + [*known]
        search.challenge(moves.akin_to(parents, count), budget)

    def _finish(self, search: LocalSearch, who: int, end: int, budget: int) -> None:
        for_pruning = int(budget * _FOR_PRUNING)
        for_tidying = int(budget * _FOR_TIDYING * self.players[who].is_read)
        search.improve(end - self._evaluator.used - for_pruning - for_tidying)
        search.drop_harmful(min(for_pruning, end - self._evaluator.used))
        if for_tidying:
            search.tidy(end - self._evaluator.used)

    def _polish(self, end: int) -> None:
        """The shares rest on few pairs, so those get more runs. That can bring in others."""
        for left in range(_POLISHES if len(self._cells) > 1 else 0, 0, -1):
            used = [list(one.mix) for one in self.players]
            if self._doubt:
                used[ENEMY] = self.players[ENEMY].plans
            sizes = [len(self._cells[own, other]) for own, other in product(*used)]
            more = (end - self._evaluator.used) // left // len(sizes)
            self._top_up(used, min(sizes) + more)

    def _top_up(self, plans: Sequence[Sequence[Plan]], runs: int) -> None:
        """Bring each pair of these plans up to so many runs, and solve the table again."""
        if runs < 1:
            return
        behind: dict[int, list[tuple[Plan, Plan]]] = {}
        for own, other in product(*plans):
            behind.setdefault(len(self._cells.get((own, other), ())), []).append((own, other))
        first, second = self.players
        for played, pairs in behind.items():
            if played < runs:
                games = [(own, {other: 1.0}) for own, other in pairs]
                gains = self._evaluator.gains(games, self._dice[played:runs], first.weights)
                for pair, new in zip(pairs, gains, strict=True):
                    self._cells[pair] = np.concatenate([self._cells.get(pair, []), new])
        table = np.array([[self._cells[a, b].mean() for b in second.plans] for a in first.plans])
        doubted = (1 - self._doubt) * table + self._doubt * table.mean(axis=1, keepdims=True)
        first.mix, second.mix = _mix(first.plans, doubted), _mix(second.plans, -doubted.T)


def _within(count: int, bounds: tuple[int, int]) -> int:
    return min(max(count, bounds[0]), bounds[1])


def _for_whole_plans(budget: int) -> int:
    return max(int(budget * _FOR_WHOLE_PLANS), min(_RUNS_FOR_WHOLE_PLANS, budget // 2))


def _entrants(budget: int) -> int:
    return _within(budget // RUNS_FOR_A_CANDIDATE, (3, _MOST_WHOLE_PLANS))


def evenly(plans: Sequence[Plan]) -> Mix:
    return blend({}, plans, 1)


def blend(mix: Mix, others: Sequence[Plan], share: float) -> Mix:
    """The mix, of which so much goes to these plans evenly."""
    blend = {plan: (1 - share) * own for plan, own in mix.items()}
    for plan in others if share else ():
        blend[plan] = blend.get(plan, 0) + share / len(others)
    return blend


def _mix(plans: Sequence[Plan], gains: Rows) -> Mix:
    """The plans that the solution plays, the likeliest first."""
    shares = dict(zip(plans, equilibrium(gains.round(9)).tolist(), strict=True))
    kept = sorted(
        (plan for plan in plans if shares[plan] >= _LEAST_SHARE), key=lambda p: -shares[p]
    )
    return {plan: shares[plan] / sum(map(shares.__getitem__, kept)) for plan in kept}
