"""Checks on the arguments that the public functions share."""

import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import tr
from airsim.base.spelling import whole as whole
from airsim.present.result import TABLE_NAMES
from airsim.reading.commandline import flag
from airsim.runner.spec import Variant
from airsim.runner.variants import check_count, make_variants
from airsim.runner.worker_options import Progress as Progress
from airsim.scenario.formats.orders import load_with_orders, read_all
from airsim.scenario.formats.umpire import LEAST_BUDGET
from airsim.scenario.known import check_side
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source

ScenarioSource = Source | Scenario
Sources = ScenarioSource | Sequence[ScenarioSource]
Overrides = Mapping[str, Any] | None
OrderFiles = Source | list[Source] | tuple[Source, ...] | None

_USUAL_RUNS = 1000
_SHORT_SEEDS = 1_000_000_000


def scenario_of(
    source: ScenarioSource, overrides: Overrides, orders: OrderFiles = None
) -> Scenario:
    read = partial(read_all, order_files(orders)) if orders else None
    return load_with_orders(source, read, plain_changes(overrides))


def listed(scenarios: Sources) -> list[ScenarioSource]:
    if isinstance(scenarios, str | os.PathLike | Mapping | Scenario):
        return [scenarios]
    return list(scenarios) if isinstance(scenarios, Iterable) else [scenarios]


def named_variants(
    base: Scenario, variants: Mapping[str, Mapping[str, Any]] | None
) -> list[Variant]:
    if not isinstance(variants, Mapping | None):
        raise InputError(
            tr("expected variants as {{name: {{path: value}}}}, not {found!r}", found=variants)
        )
    changes = [(str(name), plain_changes(values)) for name, values in (variants or {}).items()]
    check_count(len(changes), flag("variants"))
    return make_variants(base, changes, Problem("", flag("variants")))


def order_files(orders: OrderFiles) -> list[Source]:
    return list(orders) if isinstance(orders, list | tuple) else [] if orders is None else [orders]


def side_of(side: str | None, scenario: Scenario) -> str | None:
    return None if side is None else check_side(scenario, side)


def side_among(side: object, sides: Sequence[str], argument: str) -> str:
    if (id := spelling.side_meant(side, sides)) not in sides:
        message = tr("there is no side {side!r}; {advice}", side=id, advice=suggestion(id, sides))
        raise argument_error(argument, message)
    return id


def argument_error(argument: str, message: str) -> InputError:
    return InputError(Problem(message, flag(argument)))


def refuse_given(message: str, **arguments: object) -> None:
    """Refuse the first of these arguments that is not None."""
    for name, value in arguments.items():
        if value is not None:
            raise argument_error(name, message)


def seed_of(seed: int | None, *, secret: bool = False) -> int:
    """A drawn seed is short enough to type, unless a side must not know it.

    A player who has seen some dice could try every short seed, and then read the dice to come.
    """
    if seed is not None:
        return whole("seed", seed, 0, maxima.SEED)
    return secrets.randbelow(maxima.SEED + 1 if secret else _SHORT_SEEDS)


def dice_of(
    seed: int | None, run: int | None, own: tuple[int, int] | None, *, secret: bool
) -> tuple[int, int]:
    """The seed and run to play with. A game that has dice of its `own` goes on with them."""
    if own is not None and seed in (None, own[0]):
        seed, run = own[0], own[1] if run is None else run
    return seed_of(seed, secret=secret), run_of(0 if run is None else run)


def runs_of(runs: int | None) -> int:
    return whole("runs", _USUAL_RUNS if runs is None else runs, 1, maxima.RUNS)


def planning_budget(budget: int) -> int:
    return whole("budget", budget, LEAST_BUDGET, maxima.BUDGET)


def run_of(run: int) -> int:
    return whole("run", run, 0, maxima.RUNS)


def words_of(given: Iterable[str] | None) -> list[str] | None:
    """The words of a list, or of one text with commas."""
    return given.split(",") if isinstance(given, str) else None if given is None else list(given)


def tables_of(tables: Iterable[str] | None) -> tuple[str, ...]:
    named = (tables and words_of(tables if isinstance(tables, Iterable) else str(tables))) or []
    chosen = {spelling.one_of("tables", one, TABLE_NAMES) for one in named}
    return tuple(name for name in TABLE_NAMES if name in chosen)
