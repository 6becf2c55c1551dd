"""Checks on the arguments that the public functions share."""

import operator
import secrets
from collections.abc import Callable, Collection, Mapping
from typing import Any

from airsim import limits, spelling
from airsim.errors import InputError, suggestion
from airsim.reading.overrides import plain_changes
from airsim.scenario import loading
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source

ScenarioSource = Source | Scenario
Overrides = Mapping[str, Any] | None
Progress = Callable[[int, int], None] | None  # hears the runs played so far, and the total

_DRAWN_SEEDS = 1_000_000_000


def scenario_of(source: ScenarioSource, overrides: Overrides) -> Scenario:
    return loading.load(source, plain_changes(overrides))


def whole(name: str, value: Any, low: int, high: int) -> int:
    try:
        if not isinstance(value, bool) and low <= operator.index(value) <= high:
            return operator.index(value)
    except TypeError:
        pass
    raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")


def one_of(name: str, value: object, known: Collection[str]) -> str:
    word = spelling.keyword(str(value))
    if word not in known:
        raise InputError(f"{name} cannot be {value!r}; {suggestion(str(value), known)}")
    return word


def seed_of(seed: int | None) -> int:
    return secrets.randbelow(_DRAWN_SEEDS) if seed is None else whole("seed", seed, 0, limits.SEED)


def runs_of(runs: int) -> int:
    return whole("runs", runs, 1, limits.RUNS)


def run_of(run: int) -> int:
    return whole("run", run, 0, limits.RUNS)


def jobs_of(jobs: int | None, scheduler: str | None) -> int | None:
    if jobs is not None and scheduler is not None:
        raise InputError("give jobs or scheduler, not both: a cluster has its own workers")
    return None if jobs is None else whole("jobs", jobs, 1, limits.JOBS)


def plots_of(plots: str | bool | None) -> str | None:
    if plots is None or isinstance(plots, bool):
        return "png" if plots else None
    return one_of("plots", plots, ("png", "svg"))


def counting(progress: Progress, total: int) -> Callable[[int], None] | None:
    if progress is None:
        return None
    done = 0

    def advance(runs: int) -> None:
        nonlocal done
        done += runs
        progress(done, total)

    return advance
