"""A fight's odds as metrics, for a sweep. Formulas over them are exact where the odds are."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from airsim.engine.phase.metrics import COUNT, RANGES, RATE, Column
from airsim.features.odds.solving import FightOdds, holders_of
from airsim.rules.combat.fight import DESTROYED, FATES, UNRESOLVED, State
from airsim.runner.estimating import estimate_of
from airsim.runner.formulas import Formula, parse
from airsim.runner.intervals import FEWEST_VARIED, Estimate
from airsim.scenario.formats.fight import FightPlan

STAGES = "stages"  # Fights that end alike are merged whatever their length, so no formula has it.


def _figures(plan: FightPlan, end: State) -> Iterator[tuple[str, str, float]]:
    """The name, kind and value of each metric in one ending."""
    fight = plan.fight
    lost = [before - after for before, after in zip(plan.state.strength, end.strength, strict=True)]
    for side in sorted(set(fight.sides)):
        yield f"side.{side}.holds", RATE, holders_of(fight, end) == {side}
        own = zip(lost, fight.sides, strict=True)
        yield f"side.{side}.lost", COUNT, sum(count for count, owner in own if owner == side)
    for me, id in enumerate(fight.ids):
        yield f"flight.{id}.lost", COUNT, lost[me]
        yield from (
            (f"flight.{id}.{fate}", RATE, (end.fate[me] or UNRESOLVED) == fate) for fate in FATES
        )
    yield "wiped_out", RATE, set(end.fate) == {DESTROYED}


def formulas_of(plan: FightPlan, metric: str) -> dict[str, Formula]:
    """Every metric, and the one that is asked for."""
    columns = {
        name: Column(name, kind, None, 1, *RANGES[kind])
        for name, kind, _ in _figures(plan, plan.state)
    }
    return {text: parse(text, columns, plan.name) for text in [*columns, metric] if text != STAGES}


def default_metric(plan: FightPlan, paths: Iterable[str]) -> str:
    """Whether the side whose flights the paths change holds the sky; or else the first side."""
    named = {path.split(".")[1] for path in paths if path.startswith("flights.")}
    sides = {one.side for one in plan.fight.flights if one.id in named}
    return f"side.{sides.pop() if len(sides) == 1 else min(plan.fight.sides)}.holds"


def estimates_of(
    plan: FightPlan, odds: FightOdds, formulas: dict[str, Formula]
) -> dict[str, Estimate]:
    ends, chances = zip(*odds.endings.states, strict=True)
    rows = np.array([[value for _, _, value in _figures(plan, end)] for end in ends], float)
    found = {}
    for name, formula in formulas.items():
        values = formula.of(rows)
        if odds.runs is None:
            found[name] = _exactly(float(values @ chances))
        else:
            runs = Counter[float]()
            for value, chance in zip(values.tolist(), chances, strict=True):
                runs[value] += round(chance * odds.runs)
            found[name] = estimate_of(formula.column, runs)
    if odds.stages is not None:
        found[STAGES] = odds.mean_stages() or _exactly(odds.stages)
    return found


def _exactly(figure: float) -> Estimate:
    return Estimate(figure, figure, figure, FEWEST_VARIED)


def extremes(found: list[Estimate], cells: range) -> list[list[int]]:
    """Each end, followed by the cells whose intervals reach its own when all must hold at once."""
    ends, wide = [], [one.among(len(found)) for one in found]
    for sign in (1, -1):
        leader, *_ = ranked = sorted(cells, key=lambda n: -sign * round(found[n].mean, 9))
        ends.append([n for n in ranked if wide[n].overlaps(wide[leader])])
    return ends
