"""What each type of order is worth, and to which other type, over several scenarios."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from airsim.engine.phase.metrics import Column
from airsim.runner.chunks import Rows
from airsim.runner.estimating import count_into
from airsim.runner.intervals import Estimate, mean_of
from airsim.runner.spec import preferred_sign
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan

NAMED, FRIEND, ENEMY = "named", "friend", "enemy"


class Pairing(NamedTuple):
    """A type of order alone, or with another: one that it names, any other friend, or an enemy."""

    order: str
    other: str = ""
    relation: str = ""


@dataclass(frozen=True)
class TypeFinding:
    pairing: Pairing
    cases: int  # flights, or pairs of them
    worth: Estimate  # the mean over the cases, for the side that flies `order`
    sure: bool


def _waits_for(plan: FlightPlan, other: FlightPlan) -> bool:
    return any(other.id in either for either in plan.missions[0].order.waits_for())


def _type_of(plan: FlightPlan) -> str:
    return plan.missions[0].order.keyword


class ByType:
    def __init__(self) -> None:
        self._latest: dict[Pairing, list[Rows]] = defaultdict(list)
        self._histograms: dict[Pairing, Counter[float]] = defaultdict(Counter)
        self._cases: dict[Pairing, int] = {}

    def add(self, scenario: Scenario, column: Column, ids: Sequence[str], values: Rows) -> None:
        """One flight's effect in each run, or the interaction of two."""
        first, *rest = sorted((scenario.flights[id] for id in ids), key=_type_of)
        pairing = Pairing(_type_of(first))
        for other in rest:
            if first.side != other.side:
                relation = ENEMY
                if _type_of(first) == _type_of(other):
                    return  # What one gains the other loses, and both are of this type.
            else:
                first, other = (other, first) if _waits_for(other, first) else (first, other)
                relation = NAMED if _waits_for(first, other) else FRIEND
            pairing = Pairing(_type_of(first), _type_of(other), relation)
        self._latest[pairing].append(
            values * (preferred_sign(column, first.side) if column.owner else 1)
        )

    def close_runs(self) -> None:
        """Average over the cases, once every scenario has given its values for the same runs."""
        for pairing, cases in self._latest.items():
            count_into(self._histograms[pairing], np.mean(cases, axis=0))
            self._cases[pairing] = len(cases)
        self._latest.clear()

    def findings(self) -> list[TypeFinding]:
        """The largest first."""
        means = {pairing: mean_of(runs) for pairing, runs in sorted(self._histograms.items())}
        found = [TypeFinding(p, self._cases[p], e, e.is_sure(len(means))) for p, e in means.items()]
        return sorted(found, key=lambda one: -abs(one.worth.mean))
