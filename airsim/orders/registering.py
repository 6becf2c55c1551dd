"""Lets a program add its own types of order."""

from typing import TypeVar

from airsim.base import registry, spelling
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.orders import ORDERS
from airsim.orders.base import Order
from airsim.reading.shapes import Record

OrderClass = TypeVar("OrderClass", bound=type[Order])


def register_order(order: OrderClass) -> OrderClass:
    """Let scenarios give `order`, a subclass of `Order`, with its `keyword` as their `type`.

    It can serve as a decorator. A later class with the same keyword takes the earlier one's place.
    """
    if not (isinstance(order, type) and issubclass(order, Order)):
        raise InputError(tr("expected a subclass of airsim.Order, not {order!r}", order=order))
    name, keyword = order.__name__, order.keyword
    if keyword == Order.keyword or registry.is_built_in("order", keyword):
        message = tr(
            "{name} needs a keyword of its own, and {keyword!r} is airsim's",
            name=name,
            keyword=keyword,
        )
        raise InputError(message)
    if not str(keyword).isidentifier() or spelling.keyword(keyword) != keyword:
        message = tr(
            "the keyword of {name} must be one word in lower case, not {keyword!r}",
            name=name,
            keyword=keyword,
        )
        raise InputError(message)
    try:
        Record(order).keys  # noqa: B018 - it raises for a field that no file can give
    except TypeError as error:
        raise InputError(tr("in a field of {name}: {error}", name=name, error=error)) from None
    if hasattr(order, "job"):  # It would never be called, and the order would do nothing.
        raise InputError(tr("{name} has a method job; rename it to effect", name=order.__name__))
    ORDERS[keyword] = order
    return order
