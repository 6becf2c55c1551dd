"""From what is asked to a side's plans: the search against written orders, or against replies."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from airsim.base import spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import tr
from airsim.features.plan.candidates import Aim
from airsim.features.plan.writing.evaluator import AS_WRITTEN, Evaluator, Mix, Plan
from airsim.features.plan.writing.guess import Guess, guess_from
from airsim.features.plan.writing.local_search import Ascent
from airsim.features.plan.writing.moves import Moves
from airsim.features.plan.writing.options import Options, free_flights, traffic_of
from airsim.features.plan.writing.replies import ENEMY, OWN, Replies
from airsim.reading.commandline import flag
from airsim.runner.goals import wish
from airsim.runner.spec import Variant, check_metric
from airsim.scenario.model import Scenario

WRITTEN, REPLY = "written", "reply"

_BUDGET = 48_000
_MOST_FLIGHTS_AT_FULL_BUDGET = 30  # A run costs about as much as it has flights.


@dataclass(frozen=True)
class Request:
    scenario: Scenario  # as it was given, which may be a side's view
    guess: Guess | None  # at the rest of a view
    aim: Aim
    against: str
    flights: Mapping[str, Sequence[str]]  # those to be planned, by side, the asking side first
    budget: int
    seed: int

    @property
    def theatre(self) -> Scenario:
        """Where the plans are played."""
        return self.scenario if self.guess is None else self.guess.scenario

    @property
    def enemy(self) -> str | None:
        return next((side for side in self.scenario.sides if side != self.aim.side), None)


def request_for(
    scenario: Scenario,
    side: str,
    seed: int,
    against: str | None = None,
    flights: Sequence[str] | None = None,
    metric: str | None = None,
    budget: int | None = None,
) -> Request:
    """A view holds no orders of the enemy's, so by default it is planned against replies."""
    enemies = [other for other in scenario.sides if other != side]
    against = against or (REPLY if scenario.view and enemies else WRITTEN)
    if against == REPLY and not enemies:
        raise InputError(Problem(tr("this scenario has no enemy to reply"), flag("against")))
    if not free_flights(scenario, side):
        raise InputError(
            Problem(tr("{side} has no flight that can take off", side=side), flag("side"))
        )
    guess = guess_from(scenario) if scenario.view and against == REPLY else None
    theatre = scenario if guess is None else guess.scenario
    whole = Variant(scenario.name, scenario)
    name = check_metric(metric or f"side.{side}.margin", [whole])
    free = {one: free_flights(theatre, one) for one in [side, *enemies * (against == REPLY)]}
    if budget is None:
        size = max(len(theatre.flights), _MOST_FLIGHTS_AT_FULL_BUDGET)
        budget = _BUDGET * _MOST_FLIGHTS_AT_FULL_BUDGET // size
    aim = Aim(side, name, wish(whole.formula(name).column, side))
    return Request(scenario, guess, aim, against, _chosen(scenario, free, flights), budget, seed)


def _chosen(
    scenario: Scenario, free: dict[str, list[str]], named: Sequence[str] | None
) -> dict[str, list[str]]:
    """A side with none of its flights named has them all."""
    if named is None:
        return free
    names = [spelling.identifier(str(name)) for name in named]
    ids = {id for name in names for id in scenario.groups.get(name, [name])}
    able = [id for own in free.values() for id in own]
    problems = [
        tr(
            "{id!r} is no flight that can be given orders here; {advice}",
            id=id,
            advice=suggestion(id, able),
        )
        for id in sorted(ids.difference(able))
    ]
    if problems or not ids:
        problems = problems or [tr("name at least one flight")]
        raise InputError(*(Problem(message, flag("flights")) for message in problems))
    return {side: [id for id in own if id in ids] or own for side, own in free.items()}


class Planner:
    """Its mixes can be read at any moment, and are then the best so far."""

    def __init__(
        self,
        request: Request,
        evaluator: Evaluator,
        bonuses: Mapping[str, float] | None = None,
        *,
        as_file: bool = False,
    ) -> None:
        """`bonuses` weighs other metrics into the aim. `as_file` plans within an orders file."""
        self._evaluator, aim = evaluator, request.aim
        lots = random.Random(request.seed)
        self._moves = [
            Moves(
                Options(evaluator.scenario, side), own, lots, as_file=as_file and side == aim.side
            )
            for side, own in request.flights.items()
        ]
        weights = {aim.metric: aim.sign, **(bonuses or {})}
        self.written = Plan.written(evaluator.scenario, aim.side)
        self._search = (
            Replies(evaluator, self._moves, weights, lots)
            if request.against == REPLY
            else Ascent(evaluator, self._moves[OWN], weights, self.written, AS_WRITTEN)
        )

    def think(self, budget: int, *, test: bool = True) -> None:
        if isinstance(self._search, Replies):
            self._search.solve(budget, test=test)
        else:
            options = self._moves[OWN].options
            options.expect(traffic_of(self._evaluator.scenario, options.side, AS_WRITTEN))
            self._search.climb(budget)

    @property
    def mix(self) -> Mix:
        search = self._search
        return search.mixes[OWN] if isinstance(search, Replies) else {search.best: 1.0}

    @property
    def enemy_mix(self) -> Mix:
        return self._search.mixes[ENEMY] if isinstance(self._search, Replies) else AS_WRITTEN

    @property
    def answer_to_written(self) -> Mix:
        search = self._search
        return {search.answer_to(self.written): 1.0} if isinstance(search, Replies) else AS_WRITTEN

    @property
    def last_replies(self) -> Sequence[Plan]:
        return self._search.last if isinstance(self._search, Replies) else ()

    @property
    def tried(self) -> int:
        return self._search.tried
