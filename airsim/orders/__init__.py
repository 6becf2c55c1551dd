"""The orders. A new one is a file in this package and a line in `ORDERS`."""

from airsim.base import registry
from airsim.orders.base import Order
from airsim.orders.escort import Escort
from airsim.orders.intercept import Intercept
from airsim.orders.landing import Landing
from airsim.orders.patrol import Patrol
from airsim.orders.rebase import Rebase
from airsim.orders.recon import Recon
from airsim.orders.strike import Strike

ORDERS: dict[str, type[Order]] = registry.table(
    "order",
    {kind.keyword: kind for kind in (Recon, Patrol, Intercept, Landing, Escort, Strike, Rebase)},
)
