"""What a file may hold at each place, read off the pydantic models."""

from dataclasses import dataclass
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from airsim.base import registry, spelling
from airsim.base.language import tr
from airsim.reading import values
from airsim.reading.nodes import Node
from airsim.reading.values import Spec, Tagged, ValueReader

_PLAIN_TYPES: dict[type, Any] = {
    bool: values.Flag,
    int: Annotated[int, values.whole(-(10**9), 10**9)],
    float: Annotated[float, values.number(-(10**9), 10**9)],
    str: values.Text,
}


@dataclass(frozen=True)
class Record:
    """A mapping with fixed keys. If its model belongs to a `family`, it has a `type` key too."""

    model: type[Spec]
    family: str = ""

    @property
    def keys(self) -> dict[str, "Shape"]:
        own = _keys_of(self.model)
        return {"type": type_of(self.family), **own} if self.family else own

    def respell(self, written: str) -> str:
        key = spelling.keyword(written)
        return str(getattr(self.model, "synonyms", {}).get(key, key))


@dataclass(frozen=True)
class Named:
    """Entries under names that the user chooses."""

    name: ValueReader
    entry: "Shape"


@dataclass(frozen=True)
class Listed:
    """A list. A single item may be written without its brackets."""

    item: "Shape"


Shape = Record | Named | Listed | ValueReader


def shape_of(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _declared(arguments[1:]) or shape_of(arguments[0])
    if origin in (Union, UnionType):
        return shape_of(next(option for option in arguments if option is not NoneType))
    if origin is Literal:
        return values.keywords(arguments)
    if origin is dict:
        name = shape_of(arguments[0])
        assert isinstance(name, ValueReader)
        return Named(name, shape_of(arguments[1]))
    if origin in (tuple, list):
        return Listed(shape_of(arguments[0]))
    if annotation in _PLAIN_TYPES:
        return shape_of(_PLAIN_TYPES[annotation])
    if isinstance(annotation, type) and issubclass(annotation, Spec):
        return Record(annotation)
    raise TypeError(tr("a file cannot hold a {annotation}", annotation=annotation))


def _declared(metadata: Any) -> ValueReader | None:
    return next((item for item in metadata if isinstance(item, ValueReader)), None)


@cache
def _keys_of(model: type[Spec]) -> dict[str, Shape]:
    return {
        field.alias or name: _declared(field.metadata) or shape_of(field.annotation)
        for name, field in model.model_fields.items()
    }


def type_of(family: str) -> ValueReader:
    """Reads the `type` of a record, among those of its family that are registered by now."""
    return _type_among(tuple(registry.TABLES[family].items()))


@lru_cache(16)
def _type_among(models: tuple[tuple[str, Any], ...]) -> ValueReader:
    # A subclass inherits Russian names, which must go on meaning the model that first had them.
    russian = {spelling.keyword(w): name for name, model in models[::-1] for w in model.russian}
    return values.keywords([name for name, _ in models], russian)


def record_at(node: Node, shape: Tagged) -> Record | None:
    """The keys of the tagged record at this node, if it has a type that is known."""
    for key, child in node.entries().items():
        if spelling.keyword(key) == "type":
            try:
                name = type_of(shape.family).read(child.value)
                return Record(registry.TABLES[shape.family][name], shape.family)
            except ValueError:
                return None
    return None
