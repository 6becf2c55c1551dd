"""A batch: variants of a scenario, played for the same runs of one seed."""

import copy
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from airsim.base import files
from airsim.engine.phase import metrics
from airsim.engine.tabletop.policies import Policies
from airsim.runner.chunks import Chunk, ScenarioPlayer, Task
from airsim.runner.estimating import widest
from airsim.runner.formulas import Formula, parse
from airsim.scenario.model import Scenario
from airsim.scenario.ownership import piece_at
from airsim.scenario.plans import FlightPlan
from airsim.version import VERSION

_FLIGHTS_IN_A_CHUNK = 4000


def chunk_size(flights: int) -> int:
    """About a third of a second of work. It must not depend on the workers, or `until` would."""
    return max(10, min(1000, _FLIGHTS_IN_A_CHUNK // max(1, flights) // 10 * 10))


def spans(start: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
    return ((first, min(first + size, stop)) for first in range(start, stop, size))


@dataclass(frozen=True)
class Variant:
    name: str
    scenario: Scenario
    values: Mapping[str, Any] = field(default_factory=dict)  # what sets it apart
    formulas: tuple[str, ...] = ()
    policies: Policies = field(default_factory=dict)

    @cached_property
    def document(self) -> str:
        return json.dumps(self.scenario.to_dict())

    @cached_property
    def measured(self) -> dict[str, metrics.Column]:
        """What a chunk's rows hold."""
        return {column.name: column for column in metrics.columns(self.scenario)}

    @cached_property
    def columns(self) -> dict[str, metrics.Column]:
        return self.measured | {text: self.formula(text).column for text in self.formulas}

    def formula(self, text: str) -> Formula:
        return parse(text, self.measured, self.name)

    def asked(self, questions: Iterable[str]) -> "Variant":
        """With a column for each that is not just a metric's name."""
        own = copy.copy(self)
        vars(own).pop("columns", None)
        vars(own)["formulas"] = tuple(
            one for one in dict.fromkeys(questions) if one not in self.measured
        )
        return own

    def answered(self, chunk: Chunk, start: int) -> Chunk:
        """With a value for every one of `columns`."""
        more = [self.formula(text).of(chunk.rows, start) for text in self.formulas]
        return replace(chunk, rows=np.column_stack([chunk.rows, *more])) if more else chunk

    def task(
        self, number: int, seed: int, start: int, stop: int, tables: tuple[str, ...] = ()
    ) -> Task:
        return Task(
            number, self.document, seed, start, stop, ScenarioPlayer,
            policies=self.policies, tables=tables,
        )  # fmt: skip


@dataclass(frozen=True)
class BatchSpec:
    kind: str  # batch, compare or sweep
    variants: Sequence[Variant]
    seed: int
    runs: int  # with `until`, the most
    chunk: int
    until: Mapping[str, float] = field(default_factory=dict)
    metric: str | None = None  # the one to headline
    rows: str = "parquet"
    version: str = VERSION
    tables: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        questions = [*self.until, *filter(None, [self.metric])]
        vars(self)["variants"] = [variant.asked(questions) for variant in self.variants]

    @cached_property
    def fingerprint(self) -> str:
        """Of everything that decides what a chunk holds."""
        documents = [variant.document for variant in self.variants]
        marks = [{side: one.mark for side, one in v.policies.items()} for v in self.variants]
        content = [self.version, self.seed, self.chunk, documents]
        return files.fingerprint(content + [marks] * any(marks))

    @property
    def lacks_policies(self) -> bool:
        """Then it can be read, but not played."""
        return any(one.choose is None for v in self.variants for one in v.policies.values())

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
