"""The public function, which can be imported without PettingZoo."""

from typing import TYPE_CHECKING, Annotated

from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.commands import arguments, options
from airsim.commands.declaration import Option, public

if TYPE_CHECKING:
    from airsim.features.environment.environment import Environment

_MOST_ROWS = 10_000


@public
def parallel_env(
    scenario: options.OneScenario,
    *,
    candidates: Annotated[int, Option("The most orders that a flight is offered at once.")] = 64,
    enemies: Annotated[int, Option("The most enemy flights in an observation.")] = 32,
    sites: Annotated[int, Option("The most sites and airfields in an observation.")] = 32,
    policies: options.Policies = None,
    orders: options.Orders = None,
    overrides: options.Changes = None,
    lang: options.Lang = None,
) -> "Environment":
    """A PettingZoo parallel environment, in which the agents are the sides and a step is a turn."""
    try:
        from airsim.features.environment.environment import Environment
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("pettingzoo", "gymnasium"):
            raise
        raise InputError(tr('an environment needs PettingZoo: pip install ".[rl]"')) from None
    from airsim.features.environment.observing import Sizes

    given = {"candidates": candidates, "enemies": enemies, "sites": sites}
    sizes = Sizes(*(arguments.whole(name, one, 1, _MOST_ROWS) for name, one in given.items()))
    return Environment(arguments.scenario_of(scenario, overrides, orders), sizes, policies)
