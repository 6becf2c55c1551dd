"""Normalizes a tree: respells its keys and keywords, and drops empty values. Then validates it."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from airsim.base import maxima, spelling
from airsim.base.errors import Problem, suggestion
from airsim.base.language import tr
from airsim.reading.headings import key_called
from airsim.reading.nodes import Node, dotted
from airsim.reading.ranges import range_values
from airsim.reading.shapes import Listed, Named, Record, Shape, record_at, type_of
from airsim.reading.values import Spec, Tagged, ValueReader
from airsim.reading.yamlfile import duplicate

Model = TypeVar("Model", bound=Spec)
RANDOM = "random"
# pydantic builds a model when it is first used, and that is not safe in two threads at once.
_BUILDING = threading.Lock()


def is_random(node: Node) -> bool:
    return [spelling.keyword(key) for key in node.entries()] == [RANDOM]


def leaves(node: Node, shape: Shape) -> Iterator[tuple[Node, ValueReader]]:
    """Each single value in a normalized tree, with how it is read."""
    if not isinstance(shape, Named) and is_random(node):
        for option in node.get(RANDOM).items():
            yield from leaves(option, shape)
    elif isinstance(shape, Tagged):
        if (record := record_at(node, shape)) is not None:
            yield from leaves(node, record)
    elif isinstance(shape, ValueReader):
        yield node, shape
    elif isinstance(shape, Record):
        keys = shape.keys
        for key in filter(keys.__contains__, node.entries()):
            yield from leaves(node.value[key], keys[key])
    else:
        for _, child in node.children():
            yield from leaves(child, shape.entry if isinstance(shape, Named) else shape.item)


class Normalizer:
    """Normalizes a tree in place.

    One pass runs before overrides are applied, so that their paths can find the keys. Only the
    `final` pass reports unknown keys.
    """

    def __init__(self, problems: list[Problem], *, final: bool = True) -> None:
        self.problems = problems
        self.final = final

    def normalize(self, node: Node, shape: Shape, may_be_random: bool = False) -> None:
        may_be_random = may_be_random or isinstance(shape, Tagged)
        if may_be_random and self._random(node, shape):
            return
        if isinstance(shape, Tagged):
            self._tagged(node, shape)
        elif isinstance(shape, Record):
            self._record(node, shape, may_be_random)
        elif isinstance(shape, Named):
            self._named(node, shape)
        elif isinstance(shape, Listed):
            self._list(node, shape, may_be_random)
        elif shape.parse is not None and node.value is not None:
            with suppress(ValueError):  # Validation reports it.
                if (value := shape.parse(node.plain())) is not None:
                    node.value = value

    def _random(self, node: Node, shape: Shape) -> bool:
        """Write a random value as a list of its options. Returns False if it is not random."""
        if is_random(node):
            (options,) = node.value.values()
        elif isinstance(shape, ValueReader) and shape.numeric:
            options = node
        else:
            return False
        try:
            numbers = range_values(options.value, maxima.ALTERNATIVES)
        except ValueError as error:
            self.problems.append(node.problem(str(error)))
            numbers = [1]
        if numbers is None and options is node:
            return False
        choices = options.items() if numbers is None else [node.holding(n) for n in numbers]
        if not 1 <= len(choices) <= maxima.ALTERNATIVES:
            message = tr(
                "random takes a list of 1 to {limit} values, or a range: 1..4",
                limit=maxima.ALTERNATIVES,
            )
            self.problems.append(node.problem(message))
            node.value = None
            return True
        for index, choice in enumerate(choices):
            choice.path = choice.path or dotted(node.path, f"{RANDOM}.{index}")
            self.normalize(choice, shape, may_be_random=True)
        node.value = {RANDOM: node.holding(choices)}
        return True

    def _tagged(self, node: Node, shape: Tagged) -> None:
        if (record := record_at(node, shape)) is not None:
            self._record(node, record, may_be_random=True)
            return
        node.value = node.respelled() or node.value
        if not self.final:
            return
        if key := next((key for key in node.entries() if key_called(key, ["type"])), None):
            self.problems.append(node.get(key).problem(_unknown_key_advice(key, "type", ["type"])))
            return
        kind = node.get("type")
        kind.path = dotted(node.path, "type")
        if is_random(kind):
            message = tr("draw whole orders instead: order: {random: [...]}")
            self.problems.append(kind.problem(message))
            return
        try:
            type_of(shape.family).read(kind.plain())
        except ValueError as error:
            self.problems.append(kind.problem(str(error)))

    def _record(self, node: Node, shape: Record, may_be_random: bool) -> None:
        shorthand = getattr(shape.model, "shorthand", None)
        if shorthand and node.value is not None and not isinstance(node.value, dict):
            node.value = {shorthand: node.holding(node.value)}
        if node.value is None:
            node.value = {}
        if not isinstance(node.value, dict):
            return
        keys, children = shape.keys, dict[str, Node]()
        for written, child in node.value.items():
            if written.startswith(("x-", "$")) and not node.path:
                continue  # A place for YAML anchors, or an editor's $schema.
            key = shape.respell(written)
            child.path = child.path or dotted(node.path, written)
            if key in children:
                self.problems.append(duplicate(written, children[key], child))
            elif key not in keys and self.final:
                self.problems.append(child.problem(_unknown_key(written, child, shape)))
            elif child.value not in (None, "") or key not in keys:
                children[key] = child
                if key in keys:
                    self.normalize(child, keys[key], may_be_random)
        node.value = children

    def _named(self, node: Node, shape: Named) -> None:
        if not isinstance(node.value, dict):
            return
        children: dict[str, Node] = {}
        for written, child in node.value.items():
            child.path = child.path or dotted(node.path, written)
            try:
                name = shape.name.read(written)
            except ValueError as error:
                self.problems.append(child.problem(str(error)))
                continue
            if name in children:
                self.problems.append(duplicate(written, children[name], child))
            else:
                children[name] = child
                self.normalize(child, shape.entry)
        node.value = children

    def _list(self, node: Node, shape: Listed, may_be_random: bool) -> None:
        if not isinstance(node.value, list):
            node.value = [] if node.value is None else [node.holding(node.value)]
        for index, item in enumerate(node.value):
            item.path = item.path or dotted(node.path, index)
            self.normalize(item, shape.item, may_be_random)


def _unknown_key(written: str, child: Node, shape: Record) -> str:
    if child.value is None and written.isdigit():
        return tr(
            "unknown key {key!r}; if it follows a decimal comma, write a point instead", key=written
        )
    if ":" in written:
        return tr("unknown key {key!r}; put a space after the colon", key=written)
    known = [*shape.keys, *getattr(shape.model, "synonyms", ())]
    return _unknown_key_advice(written, key_called(written, known) or written, known)


def _unknown_key_advice(written: str, meant: str, known: list[str]) -> str:
    return tr("unknown key {key!r}; {advice}", key=written, advice=suggestion(meant, known))


def validate(
    model: type[Model], node: Node, problems: list[Problem], scope: object = None
) -> Model | None:
    """The model for a normalized node, or None with the reasons added to `problems`."""
    try:
        data = {} if node.value is None else node.plain()
        if not model.__pydantic_complete__:
            with _BUILDING:
                model.model_rebuild()
        return model.model_validate(data, context=scope)
    except ValidationError as invalid:
        for error in invalid.errors():
            if error["type"] == "value_error":
                message = str(error["ctx"]["error"])
            elif error["type"] == "missing":
                message = tr("{key} is missing; add it", key=error["loc"][-1])
            elif error["type"] in ("model_type", "dict_type"):
                message = tr("expected `key: value` entries here")
            else:
                message = error["msg"]
            problems.append(node.get(*error["loc"]).problem(message))
        return None
