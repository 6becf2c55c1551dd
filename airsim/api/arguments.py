"""Checks on the arguments that the public functions share."""

import operator
import secrets
from collections.abc import Mapping
from functools import partial
from typing import Any

from airsim import limits, spelling
from airsim.errors import InputError
from airsim.language import tr
from airsim.scenario.formats.orders import load_with_orders, read_all
from airsim.scenario.known import check_side
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source
from airsim.study.batch.crew import Crew
from airsim.study.batch.crew import Progress as Progress

ScenarioSource = Source | Scenario
Overrides = Mapping[str, Any] | None
OrderFiles = Source | list[Source] | tuple[Source, ...] | None

_DRAWN_SEEDS = 1_000_000_000


def scenario_of(
    source: ScenarioSource, overrides: Overrides, orders: OrderFiles = None
) -> Scenario:
    read = partial(read_all, order_files(orders)) if orders else None
    return load_with_orders(source, read, plain_changes(overrides))


def order_files(orders: OrderFiles) -> list[Source]:
    return list(orders) if isinstance(orders, list | tuple) else [] if orders is None else [orders]


def side_of(side: str | None, scenario: Scenario) -> str | None:
    return None if side is None else check_side(scenario, spelling.identifier(str(side)))


def whole(name: str, value: Any, low: int, high: int) -> int:
    try:
        if not isinstance(value, bool) and low <= operator.index(value) <= high:
            return operator.index(value)
    except TypeError:
        pass
    raise InputError(
        tr(
            "{name} must be a whole number from {low} to {high:,}, not {value!r}",
            name=name,
            low=low,
            high=high,
            value=value,
        )
    )


def seed_of(seed: int | None) -> int:
    return secrets.randbelow(_DRAWN_SEEDS) if seed is None else whole("seed", seed, 0, limits.SEED)


def runs_of(runs: int) -> int:
    return whole("runs", runs, 1, limits.RUNS)


def run_of(run: int) -> int:
    return whole("run", run, 0, limits.RUNS)


def crew_of(jobs: int | None, scheduler: str | None, progress: Progress) -> Crew:
    if jobs is not None and scheduler is not None:
        raise InputError(tr("give jobs or scheduler, not both: a cluster has its own workers"))
    return Crew(None if jobs is None else whole("jobs", jobs, 1, limits.JOBS), scheduler, progress)
