"""`Effect` under the name that release 0.1 gave it."""

from airsim.orders.effect import Effect as Job

__all__ = ["Job"]
