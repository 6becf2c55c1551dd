"""Commanders: functions that are shown their side's view before each turn, and give orders."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from airsim.base.errors import InputError, Problem, WorkError
from airsim.base.language import tr
from airsim.engine.live import LivePhase, Sent
from airsim.engine.tabletop.policies import Policies, Policy, where_raised
from airsim.engine.views.view import View

Commander = Callable[[View], Mapping[str, Any] | None]


def ask_commanders(live: LivePhase, commanders: Policies, seed: int, run: int) -> None:
    """Each is asked before any orders are taken. `seed` and `run` are for the report of a fault."""
    answers = [_ask(live, side, one, seed, run) for side, one in commanders.items()]
    for sent in filter(None, answers):
        live.take(sent)


def _ask(live: LivePhase, side: str, commander: Policy, seed: int, run: int) -> Sent | None:
    def blame(fault: str) -> str:
        return tr(
            "the commander {name} {fault}, in run {run} of seed {seed}, turn {turn}",
            name=commander.name, fault=fault, run=run, seed=seed, turn=live.phase.turn,
        )  # fmt: skip

    view, decide = live.view_if_read(side), commander.choose
    assert decide is not None
    try:
        orders = decide(view)
    except WorkError:
        raise
    except Exception as error:
        fault = tr("raised {error}", error=f"{type(error).__name__}: {error}")
        raise InputError(Problem(blame(fault), *where_raised(error))) from error
    if orders is None or (isinstance(orders, Mapping) and not orders):
        return None
    if not isinstance(orders, Mapping):
        fault = tr("answered {answer!r}, and not a dict of orders by flight", answer=orders)
        raise InputError(blame(fault))
    try:
        return live.read_orders(view, orders)[0]
    except InputError as error:
        faults = [replace(one, file=None) for one in error.errors]
        raise InputError(blame(tr("gave faulty orders")), *faults) from None
