"""Functions of the user's that make a side's choices in fights."""

import os
import pickle
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError, Problem, WorkError
from airsim.base.language import tr
from airsim.engine.phase.sky import Sky
from airsim.engine.tabletop.code_fingerprint import describe_code
from airsim.engine.tabletop.decisions import AskingTable, Decision
from airsim.engine.tabletop.table import DefaultTable
from airsim.rules.combat.fight import Fight, State
from airsim.rules.dice.seeded import DiceRoll

Choose = Callable[[Decision], str]


@dataclass(frozen=True)
class Policy:
    """A user's function that chooses in fights, or that commands a side.

    One that was read from a stored result has only its name and mark.
    """

    name: str
    mark: str  # differs if the code does, or any value that it holds
    choose: Callable[[Any], Any] | None = field(default=None, compare=False)

    @staticmethod
    def of(choose: Callable[[Any], Any], name: str | None = None) -> "Policy":
        inner = getattr(choose, "func", choose)  # of a functools.partial
        own = getattr(inner, "__name__", type(inner).__name__).strip("<>")
        mark = getattr(choose, "_mark", None) or files.fingerprint(describe_code(choose))
        return Policy(name or own, mark, choose)

    def packed(self) -> "Policy":
        """For a worker. Whatever goes wrong in unpacking it there can then be reported."""
        return replace(self, choose=self._parcel)

    @cached_property
    def _parcel(self) -> "_Parcel":
        import cloudpickle

        try:
            return _Parcel(self.name, cloudpickle.dumps(self.choose))
        except (TypeError, ValueError, pickle.PicklingError) as error:
            raise _cannot_travel(self.name, error) from error

    def __reduce__(self) -> tuple[Any, ...]:
        """A result that is pickled holds no code either."""
        parcel = self.choose if isinstance(self.choose, _Parcel) else None
        return Policy, (self.name, self.mark, parcel)


class _Parcel:
    def __init__(self, name: str, pickled: bytes) -> None:
        self._name, self._pickled = name, pickled

    @cached_property
    def _choose(self) -> Choose:
        choose: Choose = pickle.loads(self._pickled)
        return choose

    def __call__(self, decision: Decision) -> str:
        try:
            choose = self._choose
        except (ImportError, AttributeError) as error:
            raise _cannot_travel(self._name, error) from error
        return choose(decision)


def _cannot_travel(name: str, error: Exception) -> WorkError:
    message = tr(
        "the function {name} cannot be sent to a worker ({error}); jobs=1 plays it here",
        name=name,
        error=error,
    )
    return WorkError(message)


Policies = Mapping[str, Policy]  # by side


def names_of(policies: Policies) -> dict[str, dict[str, str]]:
    """What a result says of them, if there are any."""
    return {"policies": {side: one.name for side, one in policies.items()}} if policies else {}


def where_raised(error: BaseException) -> tuple[str | None, int | None]:
    """The file and line in the user's own code."""
    # Compiled modules give their paths from the package's own folder.
    package = str(Path(__file__).parents[2]) + os.sep, "airsim/", f"airsim{os.sep}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [one for one in frames if not one.filename.startswith(package)]
    return (own[-1].filename, own[-1].lineno) if own else (None, None)


class PolicyTable(AskingTable):
    """Puts a side's choices to its policy, and leaves all else to `other`."""

    def __init__(
        self, policies: Policies, seed: int, run: int, other: DefaultTable | None = None
    ) -> None:
        self._policies, self._seed, self._run, self._other = (
            policies,
            seed,
            run,
            other or DefaultTable(),
        )
        self.taken: list[tuple[str, int, int, str, str]] = []  # as the fields of a `Choice`

    def begin_stage(self, sky: Sky, stage: int) -> None:
        super().begin_stage(sky, stage)
        self._other.begin_stage(sky, stage)

    def roll(self, roll: DiceRoll) -> int | None:
        return self._other.roll(roll)

    def command(self, fight: Fight, state: State, flight: int) -> str:
        standing = state.command[flight]
        if fight.sides[flight] not in self._policies:
            return self._other.command(fight, state, flight)
        options, default = fight.options.rule_set.commands(fight, state, flight)
        chosen = self._ask(fight, flight, "command", options, default)
        if chosen == default:
            return standing
        self.taken.append((fight.ids[flight], *self.now, "command", chosen))
        return chosen

    def target(self, fight: Fight, flight: int, candidates: list[int], default: int) -> int:
        if fight.sides[flight] not in self._policies:
            return self._other.target(fight, flight, candidates, default)
        ids = fight.ids
        chosen = self._ask(fight, flight, "target", [ids[one] for one in candidates], ids[default])
        self.taken.append((ids[flight], *self.now, "target", chosen))
        return ids.index(chosen)

    def _ask(self, fight: Fight, me: int, kind: str, options: list[str], default: str) -> str:
        if len(options) == 1:
            return default
        policy = self._policies[fight.sides[me]]
        decision = self.decision(fight, me, kind, options, default)
        assert policy.choose is not None
        try:
            answer = policy.choose(decision)
        except WorkError:
            raise
        except Exception as error:
            raised = f"{type(error).__name__}: {error}"
            fault = tr("raised {error}", error=raised)
            blame = self._blame(policy, decision, options, fault)
            raise InputError(Problem(blame, *where_raised(error))) from error
        if not isinstance(answer, str) or answer not in options:
            fault = tr("answered {answer!r}, which is not an option", answer=answer)
            raise InputError(self._blame(policy, decision, options, fault))
        return str(answer)

    def _blame(self, policy: Policy, decision: Decision, options: list[str], fault: str) -> str:
        return tr(
            "the policy {name} {fault}, in run {run} of seed {seed}, turn {turn}, stage {stage}, "
            "at the {kind} decision of {flight} (options: {options})",
            name=policy.name, fault=fault, run=self._run, seed=self._seed,
            turn=decision.view.turn, stage=decision.view.stage, kind=decision.kind,
            flight=decision.flight, options=", ".join(options),
        )  # fmt: skip
