"""What a file may hold at each place, read off the pydantic models."""

from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from airsim import fields, spelling
from airsim.orders import ORDERS
from airsim.reading.nodes import Node

ORDER_TYPE = fields.keywords(
    ORDERS,
    {spelling.keyword(word): name for name, order in ORDERS.items() for word in order.russian},
)


@dataclass(frozen=True)
class Record:
    """Fixed keys."""

    model: type[fields.Spec]
    is_order: bool = False

    @property
    def keys(self) -> dict[str, "Shape"]:
        own = _keys_of(self.model)
        return {"type": ORDER_TYPE, **own} if self.is_order else own

    def respell(self, written: str) -> str:
        key = spelling.keyword(written)
        return str(getattr(self.model, "synonyms", {}).get(key, key))


@dataclass(frozen=True)
class Named:
    """Entries under names that the user chooses."""

    name: fields.Reads
    entry: "Shape"


@dataclass(frozen=True)
class Listed:
    item: "Shape"


Shape = Record | Named | Listed | fields.Reads


def shape_of(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return next(item for item in arguments[1:] if isinstance(item, fields.Reads))
    if origin in (Union, UnionType):
        return shape_of(next(option for option in arguments if option is not NoneType))
    if origin is dict:
        name = shape_of(arguments[0])
        assert isinstance(name, fields.Reads)
        return Named(name, shape_of(arguments[1]))
    if origin is tuple:
        return Listed(shape_of(arguments[0]))
    return Record(annotation)


@cache
def _keys_of(model: type[fields.Spec]) -> dict[str, Shape]:
    return {
        field.alias or name: field.metadata[0] if field.metadata else shape_of(field.annotation)
        for name, field in model.model_fields.items()
    }


def order_shape(node: Node) -> Record | None:
    """The keys of the order at this node, if it has a type that is known."""
    assert ORDER_TYPE.parse is not None
    for key, child in node.entries().items():
        if spelling.keyword(key) == "type":
            try:
                return Record(ORDERS[ORDER_TYPE.parse(child.value)], is_order=True)
            except ValueError:
                return None
    return None
