"""The `policies` and `commanders` arguments."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from airsim.base import spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands.arguments import side_among
from airsim.engine.tabletop.policies import Policies, Policy
from airsim.runner.variants import DOCTRINE, distinct_names
from airsim.scenario.model import Scenario

Function = Callable[[Any], Any]
OnePerSide = Mapping[str, Function | None] | None
PoliciesToCompare = (
    Mapping[str, Function | Sequence[Function | None] | Mapping[str, Function | None] | None] | None
)


def policy_lists_of(
    policies: PoliciesToCompare, scenarios: Iterable[Scenario], argument: str = "policies"
) -> dict[str, list[Policy | None]]:
    """Each side's one policy or several, where None stands for doctrine."""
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


def policies_of(policies: OnePerSide, scenario: Scenario, argument: str = "policies") -> Policies:
    found = policy_lists_of(policies, [scenario], argument)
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
    names = distinct_names([one.name if one else DOCTRINE for one in made])
    return [
        one and Policy(name, one.mark, one.choose) for name, one in zip(names, made, strict=True)
    ]


def _not_a_policy(found: object, argument: str) -> InputError:
    message = tr("expected {{side: a function}}, not {found!r}", found=found)
    return InputError(Problem(message, argument))
