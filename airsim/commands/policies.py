"""Checking the `policies` argument: the functions that make a side's decisions in fights."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from airsim.base import spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands.arguments import side_among
from airsim.engine.tabletop.policies import Choose, Policies, Policy
from airsim.runner.variants import DOCTRINE, distinct_names
from airsim.scenario.model import Scenario

OnePerSide = Mapping[str, Choose | None] | None
PoliciesToCompare = (
    Mapping[str, Choose | Sequence[Choose | None] | Mapping[str, Choose | None] | None] | None
)


def policy_lists_of(
    policies: PoliciesToCompare, scenarios: Iterable[Scenario]
) -> dict[str, list[Policy | None]]:
    """Each side's one policy or several, where None stands for doctrine."""
    if not isinstance(policies, Mapping | None):
        raise _not_a_policy(policies)
    found = {spelling.identifier(str(side)): _listed(own) for side, own in (policies or {}).items()}
    for scenario in scenarios:
        for side in found:
            side_among(side, scenario.sides, "policies")
    return dict(sorted(found.items()))


def policies_of(policies: OnePerSide, scenario: Scenario) -> Policies:
    found = policy_lists_of(policies, [scenario])
    if any(len(own) > 1 for own in found.values()):
        raise InputError(Problem(tr("one run takes one policy for each side"), "policies"))
    return {side: one for side, (one,) in found.items() if one is not None}


def _listed(own: Any) -> list[Policy | None]:
    if isinstance(own, Mapping):
        named = [(str(name), one) for name, one in own.items()]
    else:
        named = [("", one) for one in (own if isinstance(own, list | tuple) else [own])]
    if not named or not all(one is None or callable(one) for _, one in named):
        raise _not_a_policy(own)
    made = [None if one is None else Policy.of(one, name) for name, one in named]
    names = distinct_names([one.name if one else DOCTRINE for one in made])
    return [
        one and Policy(name, one.mark, one.choose) for name, one in zip(names, made, strict=True)
    ]


def _not_a_policy(found: object) -> InputError:
    message = tr("expected {{side: a function of a decision}}, not {found!r}", found=found)
    return InputError(Problem(message, "policies"))
