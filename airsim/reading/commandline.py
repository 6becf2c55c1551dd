"""How a call is spelled on the command line: for errors, and for repeating a result.

A flag is its argument's name, so the rest of the library speaks only of arguments.
"""

import re
import shlex
import sys
from collections.abc import Mapping
from typing import Any

from airsim.reading.yamlfile import one_line

_RENAMED = {
    "overrides": "set", "variants": "variant", "humans": "human", "languages": "language",
    "more_orders": "orders",
}  # fmt: skip


def flag(argument: str) -> str:
    if argument in ("policies", "commanders"):  # Only a program can give them.
        return argument
    return "--" + _RENAMED.get(argument, argument).replace("_", "-")


def command_line(name: str, *subjects: object, **arguments: Any) -> str:
    """A list repeats its flag, a mapping gives PATH=VALUE settings, and None is left out."""
    # A file whose name begins with a dash would be taken for an option.
    words: list[object] = [re.sub("^-", "./-", str(subject)) for subject in subjects]
    for argument, value in arguments.items():
        if isinstance(value, bool):
            words += [flag(argument)] if value else []
        elif value is not None:
            values = settings(value) if isinstance(value, Mapping) else value
            for one in values if isinstance(values, list) else [values]:
                words += [flag(argument), one]
    return " ".join(["airsim", name, *map(_quoted, words)])


def _quoted(argument: object) -> str:
    """Quote for this system's shell, with double quotes if possible, which every shell takes."""
    text = str(argument)
    if re.fullmatch(r"[\w./=:+-]+", text):
        return text
    if sys.platform == "win32":
        return _for_cmd(text)
    return shlex.quote(text) if re.search(r'["$`!]|\\\\|\\$', text) else f'"{text}"'


def _for_cmd(text: str) -> str:
    """cmd.exe knows only double quotes, and expands %NAME% even between them."""
    parts = text.split("%") if text.count("%") > 1 else [text]
    # A quote is doubled, and so are backslashes that stand before a quote.
    escaped = [re.sub(r'(\\+)(?="|\Z)', r"\1\1", part).replace('"', '""') for part in parts]
    return "^%".join(f'"{part}"' for part in escaped)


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
