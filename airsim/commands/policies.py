"""The `policies` and `commanders` arguments."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from airsim.base import spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands.arguments import side_among
from airsim.engine.commanders import COMMANDERS, KINDS, POLICIES, Deciders
from airsim.engine.tabletop.policies import Policies, Policy
from airsim.runner.variants import NO_FUNCTION, Rivals, distinct_names
from airsim.scenario.model import Scenario

Function = Callable[[Any], Any]
OnePerSide = Mapping[str, Function | None] | None
PoliciesToCompare = (
    Mapping[str, Function | Sequence[Function | None] | Mapping[str, Function | None] | None] | None
)


def rivals_of(given: Mapping[str, Any], scenarios: Sequence[Scenario]) -> Rivals:
    """From the arguments of a call in which a side may have several functions of each kind."""
    return {
        (kind, side): own
        for kind in KINDS
        for side, own in _lists_of(given.get(kind), scenarios, kind).items()
    }


def deciders_of(
    policies: OnePerSide, commanders: OnePerSide, scenarios: Sequence[Scenario]
) -> Deciders:
    """For a call in which a side has at most one function of each kind."""
    return Deciders(
        _one_each(policies, scenarios, POLICIES), _one_each(commanders, scenarios, COMMANDERS)
    )


def policies_of(policies: OnePerSide, scenario: Scenario, argument: str = POLICIES) -> Policies:
    return _one_each(policies, [scenario], argument)


def _lists_of(
    policies: PoliciesToCompare, scenarios: Iterable[Scenario], argument: str
) -> dict[str, list[Policy | None]]:
    """Each side's one function or several, where None stands for playing without one."""
    if not isinstance(policies, Mapping | None):
        raise _not_a_policy(policies, argument)
    found = {
        spelling.identifier(str(side)): _listed(own, argument)
        for side, own in (policies or {}).items()
    }
    for scenario in scenarios:
        for side in found:
            side_among(side, scenario.sides, argument)
    return dict(sorted(found.items()))


def _one_each(policies: OnePerSide, scenarios: Sequence[Scenario], argument: str) -> Policies:
    found = _lists_of(policies, scenarios, argument)
    if any(len(own) > 1 for own in found.values()):
        raise InputError(Problem(tr("one run takes one function for each side"), argument))
    return {side: one for side, (one,) in found.items() if one is not None}


def _listed(own: Any, argument: str) -> list[Policy | None]:
    if isinstance(own, Mapping):
        named = [(str(name), one) for name, one in own.items()]
    else:
        named = [("", one) for one in (own if isinstance(own, list | tuple) else [own])]
    if not named or not all(one is None or callable(one) for _, one in named):
        raise _not_a_policy(own, argument)
    made = [None if one is None else Policy.of(one, name) for name, one in named]
    names = distinct_names([one.name if one else NO_FUNCTION[argument] for one in made])
    return [
        one and Policy(name, one.mark, one.choose) for name, one in zip(names, made, strict=True)
    ]


def _not_a_policy(found: object, argument: str) -> InputError:
    message = tr("expected {{side: a function}}, not {found!r}", found=found)
    return InputError(Problem(message, argument))
