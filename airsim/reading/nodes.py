"""A file as a tree whose every value knows where it was written."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.reading.text import CODE_PAGE

Key = str | int


@dataclass(slots=True)
class Node:
    """`value` is a dict or list of nodes, None, or a scalar: at first, the text as typed."""

    value: Any
    file: str | None = None
    line: int | None = None
    path: str = ""
    is_blank: bool = False  # Its key has nothing after it, not even `null`.

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.plain() for child in self.value]
        return list(self.value) if isinstance(self.value, tuple) else self.value

    def clone(self) -> "Node":
        if isinstance(self.value, dict):
            return self.holding({key: child.clone() for key, child in self.value.items()})
        if isinstance(self.value, list):
            return self.holding([child.clone() for child in self.value])
        return replace(self)

    def holding(self, value: Any) -> "Node":
        """A new node with this value, and the same file, line and path."""
        return Node(value, self.file, self.line, self.path)

    def child(self, key: Key) -> "Node | None":
        found: Node | None = None
        if isinstance(self.value, dict):
            found = self.value.get(key)
        elif isinstance(self.value, list) and isinstance(key, int) and key < len(self.value):
            found = self.value[key]
        return found

    def get(self, *keys: Key) -> "Node":
        """The node at that path. A missing one comes back empty, with its parent's line."""
        node = self
        for key in keys:
            node = node.child(key) or Node(None, node.file, node.line, dotted(node.path, key))
        return node

    def update(self, **values: object) -> None:
        """Set keys from plain data, or with None remove them."""
        for key, value in values.items():
            if value is None:
                self.value.pop(key, None)
            else:
                self.value[key] = value if isinstance(value, Node) else from_python(value)

    def entries(self) -> dict[str, "Node"]:
        return self.value if isinstance(self.value, dict) else {}

    def respelled(self) -> dict[str, "Node"]:
        """The entries, with each key in its normal spelling."""
        return {spelling.keyword(key): child for key, child in self.entries().items()}

    def items(self) -> list["Node"]:
        return self.value if isinstance(self.value, list) else []

    def children(self) -> list[tuple[Key, "Node"]]:
        return list(self.value.items() if isinstance(self.value, dict) else enumerate(self.items()))

    def size(self) -> int:
        return 1 + sum(child.size() for _, child in self.children())

    def problem(self, message: str) -> Problem:
        return Problem(message, self.file, self.line, self.path or None)

    def notice(self, code: str, message: str) -> Notice:
        return Notice(message, self.file, self.line, self.path or None, code)


def dotted(path: str, key: Key) -> str:
    return f"{path}.{key}" if path else str(key)


def too_deep() -> str:
    return tr("values are nested more than {limit} deep", limit=maxima.NESTING)


def from_python(value: object, file: str | None = None, depth: int = 0) -> Node:
    """The tree for data that a program built, with every scalar as a file would spell it."""
    if depth > maxima.NESTING:
        raise InputError(Problem(too_deep(), file))
    if isinstance(value, Mapping):
        children = {str(key): from_python(item, file, depth + 1) for key, item in value.items()}
        return Node(children, file)
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return Node([from_python(item, file, depth + 1) for item in value], file)
    if isinstance(value, bool):
        return Node(str(value).lower(), file)
    if isinstance(value, os.PathLike):
        return Node(os.fspath(value), file)
    return Node(None if value is None else str(value), file)


def refuse(problems: Iterable[Problem]) -> None:
    """Raise the problems in the order of the file, unless all of them are only warnings.

    A warning about the code page of a faulty file is raised with them, since garbled letters may be
    the cause of the faults.
    """
    found = list(problems)
    faults = [problem for problem in found if not isinstance(problem, Notice)]
    faults.sort(key=lambda problem: (problem.file or "", problem.line or 0))
    if faults:
        faulty = {fault.file for fault in faults}
        guessed = [one for one in notices_in(found) if one.code == CODE_PAGE and one.file in faulty]
        raise InputError(*faults, *guessed)


def notices_in(problems: Iterable[Problem]) -> tuple[Notice, ...]:
    return tuple(dict.fromkeys(one for one in problems if isinstance(one, Notice)))
