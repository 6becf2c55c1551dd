"""Commanders: functions that are shown their side's view before each turn, and give orders."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from airsim.base.errors import InputError, Problem, WorkError
from airsim.base.language import tr
from airsim.engine.live import LivePhase, Sent
from airsim.engine.phase.phase import Phase
from airsim.engine.tabletop.policies import Policies, Policy, PolicyTable, where_raised
from airsim.engine.views.view import View
from airsim.scenario.model import Scenario

Commander = Callable[[View], Mapping[str, Any] | None]


POLICIES, COMMANDERS = KINDS = "policies", "commanders"  # as arguments and results name them


@dataclass(frozen=True)
class Deciders:
    """The user's functions that play for the sides. It is false if there are none."""

    policies: Policies = field(default_factory=dict)
    commanders: Policies = field(default_factory=dict)

    @staticmethod
    def of(seated: Mapping[tuple[str, str], Policy | None]) -> "Deciders":
        """From the function of each kind and side."""
        by_kind: dict[str, dict[str, Policy]] = {kind: {} for kind in KINDS}
        for (kind, side), one in seated.items():
            if one is not None:
                by_kind[kind][side] = one
        return Deciders(**by_kind)

    def seated(self) -> dict[tuple[str, str], Policy]:
        """By kind and side."""
        return {(kind, side): one for kind in KINDS for side, one in getattr(self, kind).items()}

    def described(self, describe: Callable[[Policy], Any]) -> dict[str, dict[str, Any]]:
        """By kind and then by side, without a kind of which there are none."""
        found: dict[str, dict[str, Any]] = {}
        for (kind, side), one in self.seated().items():
            found.setdefault(kind, {})[side] = describe(one)
        return found

    def names(self) -> dict[str, dict[str, str]]:
        """What a result says of them."""
        return self.described(lambda one: one.name)

    def marks(self) -> list[dict[str, dict[str, str]]]:
        """To be added to whatever tells one job from another. It is empty if there are none."""
        return [self.described(lambda one: one.mark)] if self else []

    def packed(self) -> "Deciders":
        """For a worker."""
        return Deciders.of({seat: one.packed() for seat, one in self.seated().items()})

    def play(
        self, phase: Phase, start: Callable[[], Scenario], seed: int, run: int, to_come: int = 0
    ) -> list[Sent]:
        """Play a phase to its end, and return the orders that were given in it.

        For commanders it must keep a journal. `start` and `to_come` are as for `LivePhase`.
        """
        if self.policies:
            phase.sky.tabletop = PolicyTable(self.policies, seed, run)  # It rolls no dice.
        if not self.commanders:
            phase.finish()
            return []
        live = LivePhase(phase, start, to_come)
        while not phase.over:
            ask_commanders(live, self.commanders, seed, run)
            live.step()
        return live.sent

    def __bool__(self) -> bool:
        return bool(self.policies or self.commanders)


def computers_mark(level: int, style: str) -> str:
    """The computer has no code of a user's, so its mark can say all about it."""
    return f"computer-{level}-{style}"


def level_and_style(commander: Policy) -> tuple[int, str] | None:
    """None unless it is the computer."""
    found = re.fullmatch(r"computer-(\d)-(\w+)", commander.mark)
    return None if found is None else (int(found[1]), found[2])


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
