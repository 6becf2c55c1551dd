"""A batch in which flights fly or stay at home in combinations, and the terms that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from airsim.base.errors import Problem
from airsim.engine.phase.metrics import NUMBER, Column
from airsim.reading.commandline import flag
from airsim.runner.designs import Design, design_for
from airsim.runner.intervals import Estimate
from airsim.runner.running import PlayedBatch
from airsim.runner.spec import BatchSpec, Variant, shared_column
from airsim.runner.summary import estimate_of
from airsim.runner.variants import make_variants
from airsim.scenario.model import Scenario

# A factor's column has its flight's id, unless the table of runs needs that name itself.
_TAKEN, _PREFIX = ("cell", "seed", "run", "fights", "stages", "draw"), "flight."
_RUNS_IN_ALL, _MOST_RUNS = 51_200, 1000  # by default


@dataclass(frozen=True)
class Term:
    flights: tuple[str, ...]
    estimate: Estimate  # in the metric's own sign, with an interval that allows for all terms
    is_sure: bool
    aliases: list[tuple[str, ...]]  # the other terms that this figure may belong to


@dataclass(frozen=True)
class Factorial:
    spec: BatchSpec
    design: Design
    column: Column
    flights: list[str]
    terms: list[Term]  # one for each group that the design can tell from the rest

    @property
    def scenario(self) -> Scenario:
        return self.spec.variants[0].scenario


def usual_runs(flights: int) -> int:
    """A term averages over all cells, so many cells need few runs each."""
    return min(_MOST_RUNS, _RUNS_IN_ALL // design_for(flights).cells)


def cells_of(whole: Variant, ids: Sequence[str]) -> list[Variant]:
    design = design_for(len(ids))
    flying = [dict(zip(ids, design.is_on(cell), strict=True)) for cell in range(design.cells)]
    changes = [
        (str(cell), {f"flights.{id}.grounded": True for id in ids if not own[id]})
        for cell, own in enumerate(flying)
    ]
    made = make_variants(whole.scenario, changes, Problem("", flag("flights")))
    return [
        replace(
            variant,
            values={_PREFIX * (id in _TAKEN) + id: int(flies) for id, flies in own.items()},
            deciders=whole.deciders,
        )
        for variant, own in zip(made, flying, strict=True)
    ]


def flights_of(spec: BatchSpec) -> list[str]:
    return [name.removeprefix(_PREFIX) for name in spec.variants[0].values]


def terms_of(played: PlayedBatch) -> Factorial:
    """All cells share each run's dice, so a term is worked out run by run, and then averaged."""
    spec, ids = played.spec, flights_of(played.spec)
    assert spec.metric is not None
    design, column = design_for(len(ids)), shared_column(spec.metric, spec.variants)
    values, terms = np.array([np.concatenate(own) for own in played.headline]), []
    for first, *others in design.alike:
        reach = 2 ** (len(first) - 1) * (column.high - column.low)
        of_term = replace(column, kind=NUMBER, low=-reach, high=reach)
        estimate, count = estimate_of(of_term, design.contrast(first, values)), len(design.alike)
        named = [tuple(ids[number] for number in one) for one in (first, *others)]
        terms.append(Term(named[0], estimate.among(count), estimate.is_sure(count), named[1:]))
    return Factorial(spec, design, column, ids, terms)
