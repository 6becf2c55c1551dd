"""Variants of a scenario, their metrics, and a batch that plays them on the same dice."""

import copy
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from airsim.base import files
from airsim.base.errors import Problem
from airsim.engine.commanders import COMMANDERS, POLICIES, Deciders
from airsim.engine.phase import metrics
from airsim.engine.phase.metrics import Column
from airsim.engine.tabletop.policies import Policy
from airsim.runner.chunks import Chunk, ScenarioPlayer, Task
from airsim.runner.formulas import Formula, parse
from airsim.runner.summary import widest
from airsim.scenario.model import Scenario
from airsim.scenario.ownership import piece_at
from airsim.scenario.plans import FlightPlan
from airsim.version import VERSION

_FLIGHTS_IN_A_CHUNK = 4000
VARIANT = "variant"  # the first variable of a sweep with variants


def chunk_size(flights: int) -> int:
    """Runs for a third of a second. The workers play no part, so `until` stops alike on any."""
    return max(10, min(1000, _FLIGHTS_IN_A_CHUNK // max(1, flights) // 10 * 10))


def spans(start: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
    return ((first, min(first + size, stop)) for first in range(start, stop, size))


@dataclass(frozen=True)
class Variant:
    name: str
    scenario: Scenario
    values: Mapping[str, Any] = field(default_factory=dict)  # what sets it apart
    formulas: tuple[str, ...] = ()
    deciders: Deciders = field(default_factory=Deciders)

    @cached_property
    def document(self) -> str:
        return json.dumps(self.scenario.to_dict())

    @cached_property
    def measured(self) -> dict[str, metrics.Column]:
        """The metrics that a chunk's rows hold."""
        columns = metrics.columns(self.scenario, self.deciders.commanders)
        return {column.name: column for column in columns}

    @cached_property
    def columns(self) -> dict[str, metrics.Column]:
        return self.measured | {text: self.formula(text).column for text in self.formulas}

    def formula(self, text: str) -> Formula:
        return parse(text, self.measured, self.name)

    def asked(self, questions: Iterable[str]) -> "Variant":
        """A copy that has a column for each of these formulas."""
        own = copy.copy(self)
        vars(own).pop("columns", None)
        vars(own)["formulas"] = tuple(
            one for one in dict.fromkeys(questions) if one not in self.measured
        )
        return own

    def answered(self, chunk: Chunk, start: int) -> Chunk:
        """The chunk with the formulas' values appended, so that it matches `columns`."""
        more = [self.formula(text).of(chunk.rows, start) for text in self.formulas]
        return replace(chunk, rows=np.column_stack([chunk.rows, *more])) if more else chunk

    def task(
        self, number: int, seed: int, start: int, stop: int, tables: tuple[str, ...] = ()
    ) -> Task:
        task = Task(number, self.document, seed, start, stop, ScenarioPlayer)
        return replace(task, deciders=self.deciders, tables=tables)


@dataclass(frozen=True)
class BatchSpec:
    kind: str  # batch, compare, sweep or factorial
    variants: Sequence[Variant]
    seed: int
    runs: int  # with `until`, the most
    chunk: int
    until: Mapping[str, float] = field(default_factory=dict)
    metric: str | None = None  # the one to headline
    rows: str = "parquet"
    version: str = VERSION
    tables: tuple[str, ...] = ()
    # The folders and files that were named, if a repeat is to play only the scenarios that differ.
    subjects: tuple[str, ...] = ()
    faults: tuple[Problem, ...] = ()  # of the files among those that are not played

    def __post_init__(self) -> None:
        questions = [*self.until, *filter(None, [self.metric])]
        vars(self)["variants"] = [variant.asked(questions) for variant in self.variants]

    @cached_property
    def fingerprint(self) -> str:
        """A fingerprint of everything that decides what a chunk holds."""
        documents = [variant.document for variant in self.variants]
        marks = [variant.deciders.described(lambda one: one.mark) for variant in self.variants]
        content = [self.version, self.seed, self.chunk, documents]
        if not any(COMMANDERS in one for one in marks):  # This is how stored batches have them.
            marks = [one.get(POLICIES, {}) for one in marks]
        return files.fingerprint([*content, marks] if any(marks) else content)

    @property
    def has_cells(self) -> bool:
        """Its variants are the points of a grid, each with its own values."""
        return self.kind in ("sweep", "factorial")

    @cached_property
    def baselines(self) -> int:
        """So many variants come first, and each later one is measured against one of them."""
        names = [one.values.get(VARIANT) for one in self.variants] if self.kind == "sweep" else []
        return names.count(names[0]) if any(names) else int(self.kind == "compare")

    def own_fingerprint(self, variant: Variant) -> str:
        """Of all that decides what the chunks of one variant hold."""
        return files.fingerprint(
            [self.version, self.seed, variant.document, variant.deciders.marks()]
        )

    @property
    def functions(self) -> list[tuple[str, Policy]]:
        """The policies and commanders of all its variants, each after its kind."""
        seated = (one for variant in self.variants for one in variant.deciders.seated().items())
        return [(kind, function) for (kind, _), function in seated]

    @property
    def lacks_code(self) -> bool:
        """A stored batch lacks the user's functions, so it can be read but not played."""
        return any(one.choose is None for _, one in self.functions)

    def task(self, number: int, start: int, stop: int) -> Task:
        return self.variants[number].task(number, self.seed, start, stop, self.tables)


def check_metric(name: str, variants: Iterable[Variant]) -> str:
    for variant in variants:
        variant.formula(name)
    return name


def shared_column(name: str, variants: Iterable[Variant]) -> metrics.Column:
    return widest(variant.formula(name).column for variant in variants)


def default_metric(scenario: Scenario, paths: Iterable[str] = ()) -> str:
    """The margin of the side whose flights, or else sites, the paths change; or of the first."""
    pieces = [piece for path in paths if (piece := piece_at(scenario, path))]
    flights = [piece for piece in pieces if isinstance(piece, FlightPlan)]
    sides = {piece.side for piece in flights or pieces}
    return f"side.{sides.pop() if len(sides) == 1 else scenario.sides[0]}.margin"


def preferred_sign(column: Column, side: str) -> int:
    """1 if the side wants more of the metric, and -1 if it wants less."""
    return column.good * (1 if column.owner in (None, side) else -1)


def own_metric(columns: Mapping[str, Column], metric: str, side: str) -> tuple[str, int]:
    """The metric in which to report to a side, and the sign that converts `metric` into it.

    Only a margin is the negative of the enemy's: a side's wins do not follow from the enemy's.
    """
    column = columns.get(metric)  # A formula is not among them.
    if column is None or column.key != "side.margin" or column.owner == side:
        return metric, 1
    return next(n for n, c in columns.items() if (c.key, c.owner) == (column.key, side)), -1
