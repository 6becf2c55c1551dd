"""The tables that a program can add to: orders, metrics and rule sets.

Workers import airsim afresh, so whatever has been added travels to them with each task.
"""

import pickle
from typing import Any, TypeVar

Row = TypeVar("Row")

TABLES: dict[str, dict[str, Any]] = {}
_BUILT_IN: dict[str, dict[str, Any]] = {}


def table(family: str, built_in: dict[str, Row]) -> dict[str, Row]:
    """Register a table of built-in entries, and return it for a program to add to."""
    _BUILT_IN[family], TABLES[family] = dict(built_in), built_in
    return built_in


def is_built_in(family: str, name: str) -> bool:
    return name in _BUILT_IN[family]


def additions() -> bytes:
    """Everything that a program has added to the tables, pickled for a worker."""
    added = [
        (family, name, entry)
        for family, entries in TABLES.items()
        for name, entry in entries.items()
        if entry is not _BUILT_IN[family].get(name)
    ]
    if not added:
        return b""
    import cloudpickle  # Unlike pickle, it can carry what a script or a notebook defines.

    return bytes(cloudpickle.dumps(added))


def adopt(added: bytes) -> None:
    """Make a worker's tables those of the program that sent `added`."""
    if added == additions():
        return
    entries = pickle.loads(added) if added else []
    for family, built_in in _BUILT_IN.items():
        TABLES[family].clear()
        TABLES[family].update(built_in)
    for family, name, entry in entries:
        TABLES[family][name] = entry
