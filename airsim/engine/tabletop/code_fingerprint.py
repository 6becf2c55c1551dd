"""What a function does, as plain data that is the same in every process.

A pickle will not serve: it holds an imported function by its name alone, and any other with its
file and line numbers.
"""

import sysconfig
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_DEEPEST = 60


def describe_code(value: Any) -> object:
    """Its code and all that it refers to. Installed libraries are known by their names."""
    met: dict[int, tuple[int, object]] = {}

    def walk(one: Any, depth: int) -> object:
        if one is None or isinstance(one, str | bytes | int | float):
            return repr(one)
        if id(one) in met or depth > _DEEPEST:
            return met.get(id(one), [None])[0]
        if not isinstance(one, tuple | frozenset):  # Equal ones may or may not be one object.
            met[id(one)] = len(met), one  # Holding it keeps its id from being used again.
        parts = [walk(part, depth + 1) for part in _parts(one, is_root=not depth)]
        return sorted(parts, key=repr) if isinstance(one, set | frozenset) else parts

    return walk(value, 0)


def _parts(one: Any, *, is_root: bool) -> list[Any]:
    if isinstance(one, list | tuple | set | frozenset):
        return list(one)
    if isinstance(one, dict):
        return list(one.items())
    if isinstance(one, ModuleType):
        return [one.__name__]
    if isinstance(one, CodeType):
        return [one.co_code, one.co_names, one.co_consts]
    if isinstance(one, type):
        methods = [
            m for kind in one.__mro__ for m in vars(kind).values() if type(m) is FunctionType
        ]
        return [one.__qualname__, *methods]
    if isinstance(one, FunctionType):
        held = [cell.cell_contents for cell in one.__closure__ or () if cell != CellType()]
        if one.__code__.co_filename.startswith(_LIBRARIES) and not is_root:
            return [one.__module__, one.__qualname__, held]
        named = [one.__globals__[name] for name in _names(one.__code__) if name in one.__globals__]
        return [one.__code__, one.__defaults__, one.__kwdefaults__, held, named]
    try:
        recipe = one.__reduce_ex__(4)
    except Exception:  # A lock or an open file has no value to tell it by.
        return [type(one)]
    if isinstance(recipe, str):
        return [recipe, getattr(one, "__wrapped__", None)]
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
