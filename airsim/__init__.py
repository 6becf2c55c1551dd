"""A simulator of the air phase of a Second World War hex wargame.

Only the names in `__all__` are public. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from airsim.errors import InputError, WorkError
from airsim.version import VERSION

if TYPE_CHECKING:
    from airsim.api.batches import batch, compare, resume, sweep
    from airsim.api.campaigns import campaign
    from airsim.api.library import aircraft, new, scenarios, schema
    from airsim.api.odds import matchups, odds
    from airsim.api.orders import register_order
    from airsim.api.referee import referee
    from airsim.api.review import review
    from airsim.api.runs import check, load, replay, run
    from airsim.api.sensitivity import sensitivity
    from airsim.api.studies import interactions, plan
    from airsim.api.umpire import umpire
    from airsim.orders.base import HexOrder, Order
    from airsim.orders.effect import Effect
    from airsim.tabletop.decisions import Decision
    from airsim.webapp.serving import app

__version__ = VERSION
__all__ = [
    "Decision",
    "Effect",
    "HexOrder",
    "InputError",
    "Order",
    "WorkError",
    "aircraft",
    "app",
    "batch",
    "campaign",
    "check",
    "compare",
    "interactions",
    "load",
    "matchups",
    "new",
    "odds",
    "plan",
    "referee",
    "register_order",
    "replay",
    "resume",
    "review",
    "run",
    "scenarios",
    "schema",
    "sensitivity",
    "sweep",
    "umpire",
]

_HOMES = {
    "api.batches": ("batch", "compare", "resume", "sweep"),
    "api.campaigns": ("campaign",),
    "api.odds": ("matchups", "odds"),
    "api.library": ("aircraft", "new", "scenarios", "schema"),
    "api.orders": ("register_order",),
    "orders.base": ("HexOrder", "Order"),
    "orders.effect": ("Effect",),
    "api.referee": ("referee",),
    "api.review": ("review",),
    "api.runs": ("check", "load", "replay", "run"),
    "api.sensitivity": ("sensitivity",),
    "tabletop.decisions": ("Decision",),
    "api.umpire": ("umpire",),
    "webapp.serving": ("app",),
    "api.studies": ("interactions", "plan"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"airsim.{module}"), name)
    raise AttributeError(f"module 'airsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
