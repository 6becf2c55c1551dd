"""The odds of a fight in a player's terms, the choices open to a flight, and every matchup."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

from airsim.base.errors import InputError, TooBigError
from airsim.base.language import phrase, tr
from airsim.rules.combat import odds
from airsim.rules.combat.chain import Beginning
from airsim.rules.combat.fight import (
    DESTROYED,
    FATES,
    HELD,
    NOBODY,
    SLIPPED,
    UNRESOLVED,
    Fight,
    State,
    played,
)
from airsim.runner.intervals import Estimate, mean_of, rate_of
from airsim.scenario.formats.fight import FightPlan

BUDGET = 3_000_000
_RUNS = 20_000
# Beyond four flights few fights fit the budget, so less is spent on finding out.
_BUDGET_FOR_CROWDS = 150_000


@dataclass(frozen=True)
class Method:
    """How a fight's odds are to be worked out."""

    exact: bool | None = None  # none: exact if it fits the budget
    stages: int | None = None
    runs: int | None = None  # none: _RUNS, or as many as fit the budget
    seed: int = 0
    budget: int | None = None


def holders_of(fight: Fight, end: State) -> set[str]:
    return {side for side, fate in zip(fight.sides, end.fate, strict=True) if fate == HELD}


class FightOdds:
    def __init__(
        self, fight: Fight, start: State, endings: odds.Endings, stage_limit: int | None = None
    ) -> None:
        self.fight, self.endings, self._stage_limit = fight, endings, stage_limit
        self.runs, self.stages, self.lengths = endings.runs, endings.mean_stages, endings.lengths
        self.fates = {id: dict.fromkeys(FATES, 0.0) for id in fight.ids}
        self.losses = {id: [0.0] * (start.strength[me] + 1) for me, id in enumerate(fight.ids)}
        self.holds = dict.fromkeys(sorted(fight.sides), 0.0)
        self.wins = dict(self.holds)  # it holds the sky, and no enemy merely slipped away
        self.side_losses: dict[str, dict[int, float]] = {
            side: defaultdict(float) for side in self.holds
        }
        self.wiped_out = self.unresolved = self.stand_off = 0.0
        for state, chance in endings.states:
            self._count(start, state, chance)

    def _count(self, start: State, state: State, chance: float) -> None:
        lost: Counter[str] = Counter()
        for me, flight in enumerate(self.fight.flights):
            self.fates[flight.id][state.fate[me] or UNRESOLVED] += chance
            self.losses[flight.id][start.strength[me] - state.strength[me]] += chance
            lost[flight.side] += start.strength[me] - state.strength[me]
        for side, count in lost.items():
            self.side_losses[side][count] += chance
        holders = holders_of(self.fight, state)
        if len(holders) == 1:
            (holder,) = holders
            self.holds[holder] += chance
            if all(
                side == holder
                for side, fate in zip(self.fight.sides, state.fate, strict=True)
                if fate == SLIPPED
            ):
                self.wins[holder] += chance
        self.stand_off += chance * (len(holders) > 1)
        self.wiped_out += chance * (set(state.fate) == {DESTROYED})
        self.unresolved += chance * bool(state.present)

    def lost(self, flight: str) -> float:
        return sum(count * chance for count, chance in enumerate(self.losses[flight]))

    def side_lost(self, side: str) -> float:
        return sum(count * chance for count, chance in self.side_losses[side].items())

    def lengths_in_turns(self) -> list[float]:
        size = self.fight.options.stages_per_turn
        return [sum(self.lengths[n : n + size]) for n in range(0, len(self.lengths), size)]

    def turns(self) -> float | None:
        """The mean length in turns. Fights too long to be listed count half of their last turn."""
        if self.stages is None:
            return None
        size = self.fight.options.stages_per_turn
        listed = list(enumerate(self.lengths, 1))
        rest, rest_stages = 1 - sum(self.lengths), self.stages - sum(n * p for n, p in listed)
        turns = sum(-(-n // size) * chance for n, chance in listed)
        if self.unresolved > 1e-12:  # Those that a stage limit cut off all have the same length.
            return turns + rest * -(-round(rest_stages / rest) // size)
        return turns + (rest_stages + rest * (size - 1) / 2) / size

    def outlasts_turn(self) -> float:
        return max(0.0, 1 - sum(self.lengths_in_turns()[:1]))

    def rate(self, chance: float) -> Estimate | None:
        """The interval round a chance, if it was sampled."""
        return None if self.runs is None else rate_of(round(chance * self.runs), self.runs)

    def mean_lost(self, flight: str) -> Estimate | None:
        return self._mean_loss(dict(enumerate(self.losses[flight])), [flight])

    def mean_side_lost(self, side: str) -> Estimate | None:
        own = [one.id for one in self.fight.flights if one.side == side]
        return self._mean_loss(self.side_losses[side], own)

    def _mean_loss(self, chances: Mapping[int, float], flights: list[str]) -> Estimate | None:
        runs, most = self.runs, sum(len(self.losses[id]) - 1 for id in flights)
        if runs is None:
            return None
        return mean_of({n: round(p * runs) for n, p in chances.items() if p}, 0, most)

    def mean_stages(self) -> Estimate | None:
        counts = self.endings.stage_counts
        if counts is None or self.stages is None:
            return None
        histogram = {float(stages): runs for stages, runs in counts.items()}
        return mean_of(histogram, 0, self._stage_limit or inf)

    def to_dict(self) -> dict[str, Any]:
        flights = {
            one.id: {
                "side": one.side,
                "aircraft": one.card.name,
                "lost": self.lost(one.id),
                **self.fates[one.id],
                "losses": self.losses[one.id],
            }
            for one in self.fight.flights
        }
        result = {
            "method": "exact" if self.runs is None else "sampled",
            "stages": self.stages,
            "turns": self.turns(),
            "flights": flights,
            "holds": self.holds,
            "wiped_out": self.wiped_out,
            "stand_off": self.stand_off,
            "unresolved": self.unresolved,
            "ends_in_stage": self.lengths,
            "ends_in_turn": self.lengths_in_turns(),
        }
        if self.runs is not None:
            result |= {"runs": self.runs, "intervals": self._intervals()}
        return result

    def _intervals(self) -> dict[str, Any]:
        def bounds(estimate: Estimate | None) -> dict[str, float | None] | None:
            return None if estimate is None else {"low": estimate.low, "high": estimate.high}

        return {
            "stages": bounds(self.mean_stages()),
            "flights": {
                id: {"lost": bounds(self.mean_lost(id))}
                | {fate: bounds(self.rate(p)) for fate, p in fates.items()}
                for id, fates in self.fates.items()
            },
            "holds": {side: bounds(self.rate(chance)) for side, chance in self.holds.items()},
            "wiped_out": bounds(self.rate(self.wiped_out)),
            "stand_off": bounds(self.rate(self.stand_off)),
        }


def odds_of(plan: FightPlan, method: Method) -> FightOdds:
    fight, state, opening = plan.fight, plan.state, plan.fight.options.rule_set.opening
    begin: Beginning = (
        (lambda _: state.copy()) if plan.ranked else partial(played, opening, fight, state)
    )
    if method.exact is not False:
        crowd = len(fight.flights) > 4 and not method.exact
        budget = method.budget or (_BUDGET_FOR_CROWDS if crowd else BUDGET)
        try:
            return FightOdds(fight, state, odds.solve(fight, begin, method.stages, budget))
        except TooBigError:
            if method.exact:
                message = tr(
                    "this fight is too big to solve exactly within {budget:,} steps "
                    "(and pool rules allow six flights at most); "
                    "raise the budget, or let it be sampled"
                )
                raise InputError(message.format(budget=budget)) from None
    allowed = max(method.budget or 0, BUDGET) if method.runs is None else math.inf
    sampled = odds.sample(fight, begin, method.stages, method.runs or _RUNS, method.seed, allowed)
    return FightOdds(fight, state, sampled, method.stages)


@dataclass(frozen=True)
class Advice:
    choice: str
    value: int | str | None
    doctrine: Mapping[str, Any]
    odds: FightOdds


def advise(plan: FightPlan, flight: str, method: Method) -> Iterator[Advice]:
    """Each choice changes the doctrine in the one respect that it names."""
    fight = plan.fight
    me = fight.ids.index(flight)
    standing: dict[str, Any] = {"stance": "attack", "withdraw_at": 0, "withdraw_after": None}
    choices: list[tuple[str, int | str | None, dict[str, Any]]] = [
        ("stay", None, standing),
        ("press_on", None, standing | {"stance": "press_on"}),
        ("flee", None, standing | {"stance": "flee"}),
    ]
    for strength in range(plan.state.strength[me], 0, -1):
        choices.append(("withdraw_at", strength, standing | {"withdraw_at": strength}))
    priorities = ["fighters", "bombers", "weakest"]
    if fight.quarries[me] != NOBODY:
        priorities.append("quarry")
    choices += [("targets", priority, standing | {"targets": priority}) for priority in priorities]
    one_enemy = sum(side != fight.sides[me] for side in fight.sides) == 1
    solved: dict[object, FightOdds] = {}
    for choice, value, doctrine in choices:
        changed = plan.with_doctrine(flight, **doctrine)
        is_as_staying = one_enemy and choice in ("stay", "targets")  # There is only one target.
        same = "stay" if is_as_staying else changed.fight.flights[me].doctrine
        if same not in solved:
            solved[same] = odds_of(changed, method)
        yield Advice(choice, value, doctrine, solved[same])


@dataclass(frozen=True)
class Measure:
    """A figure from a duel of `a1`, the row's type, against `b1`."""

    title: str
    read: Callable[[FightOdds], float | None]
    is_chance: bool = True


MEASURES = {
    "win": Measure(
        phrase("Chance that the row's type destroys or drives off the other"), lambda o: o.wins["a"]
    ),
    "holds": Measure(phrase("Chance that the row's type holds the sky"), lambda o: o.holds["a"]),
    "kills": Measure(
        phrase("Aircraft that the row's type shoots down"), lambda o: o.lost("b1"), False
    ),
    "lost": Measure(phrase("Aircraft that the row's type loses"), lambda o: o.lost("a1"), False),
    "destroyed": Measure(
        phrase("Chance that the row's type is destroyed"), lambda o: o.fates["a1"][DESTROYED]
    ),
    "wiped_out": Measure(phrase("Chance that both are destroyed"), lambda o: o.wiped_out),
    "stages": Measure(phrase("Mean length of the fight, in stages"), lambda o: o.stages, False),
    "outlasts_turn": Measure(
        phrase("Chance that the fight outlasts one turn"), FightOdds.outlasts_turn
    ),
}
