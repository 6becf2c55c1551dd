"""How a call is spelled on the command line: for errors, and for repeating a result.

A flag is its argument's name, so the rest of the library speaks only of arguments.
"""

import re
from collections.abc import Mapping
from typing import Any

from airsim.reading.yamlfile import one_line

_RENAMED = {"overrides": "set", "variants": "variant", "humans": "human", "languages": "language"}


def flag(argument: str) -> str:
    if argument == "policies":  # Only a program can give them.
        return argument
    return "--" + _RENAMED.get(argument, argument).replace("_", "-")


def command(name: str, *subjects: object, **arguments: Any) -> str:
    """A list repeats its flag, a mapping gives PATH=VALUE settings, and None is left out."""
    words = list(subjects)
    for argument, value in arguments.items():
        if isinstance(value, bool):
            words += [flag(argument)] * value
        elif value is not None:
            values = settings(value) if isinstance(value, Mapping) else value
            for one in values if isinstance(values, list) else [values]:
                words += [flag(argument), one]
    return " ".join(["airsim", name, *map(_quoted, words)])


def _quoted(argument: object) -> str:
    """Double quotes, where they suffice, since cmd, PowerShell and sh all take them."""
    text = str(argument)
    if re.fullmatch(r"[\w./=:+-]+", text):
        return text
    if re.search(r'["$`!]|\\\\|\\$', text):
        return "'" + text.replace("'", "'\\''") + "'"
    return f'"{text}"'


def value_text(value: Any) -> str:
    # Every scalar is read as text anyway, so quotes round digits would only need escaping.
    return re.sub(r'"(\w+)"', r"\1", one_line(_plain(value)))


def settings(changes: Mapping[str, Any]) -> list[str]:
    return [f"{path}={value_text(value)}" for path, value in changes.items()]


def varied(axes: Mapping[str, list[Any]]) -> list[str]:
    return [f"{path}={','.join(map(value_text, values))}" for path, values in axes.items()]


def named_changes(variants: Mapping[str, Mapping[str, Any]]) -> list[str]:
    return [f"{name}:{','.join(settings(changes))}" for name, changes in variants.items()]


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if value is None or type(value) in (bool, int, float) else str(value)
