"""Values and PATH=VALUE settings that are typed on one line."""

from collections.abc import Iterable
from typing import Any

from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.reading.text import clean
from airsim.reading.values import unexpected
from airsim.reading.yamlfile import parse_yaml


def split_commas(text: str) -> list[str]:
    """Split on the commas that are outside brackets and quotes."""
    parts, depth, quote, escaped = [""], 0, "", False
    for character in text:
        if quote:
            quote = "" if character == quote and not escaped else quote
            escaped = quote == '"' and character == "\\" and not escaped
        elif character in "\"'" and parts[-1].rstrip()[-1:] in "=[{,:" + "?" * depth:
            quote = character
        elif character in "[{]}":
            depth += 1 if character in "[{" else -1
        elif character == "," and not depth:
            parts.append("")
            continue
        parts[-1] += character
    if len(parts) > 1 and not parts[-1].strip():  # A comma at the end starts nothing.
        parts.pop()
    return [part.strip() for part in parts]


def parse_value(text: str, origin: str) -> Any:
    """A value that is typed on one line, as YAML."""
    problems: list[Problem] = []
    try:
        value = parse_yaml(clean(text, origin), origin, problems).plain()
    except InputError as error:
        problems += error.errors
    if problems:
        messages = [tr("in {text!r}: {message}", text=text, message=p.message) for p in problems]
        raise InputError(*(Problem(message, origin) for message in messages))
    return value


def parse_settings(settings: Iterable[str], origin: str) -> dict[str, Any]:
    """PATH=VALUE texts. A comma starts the next setting, or else the next item of a list."""
    texts: dict[str, list[str]] = {}
    for setting in settings:
        path = None
        for part in split_commas(setting):
            name, equals, value = part.partition("=")
            if equals and name and not set(name) & set("[{\"'"):
                path = name.strip()
                texts.pop(path, None)
                texts[path] = [value]
            elif path is None:
                raise InputError(Problem(str(unexpected(tr("PATH=VALUE"), repr(setting))), origin))
            else:
                texts[path].append(part)
    values = {path: [parse_value(text, origin) for text in parts] for path, parts in texts.items()}
    return {path: parts[0] if len(parts) == 1 else parts for path, parts in values.items()}
