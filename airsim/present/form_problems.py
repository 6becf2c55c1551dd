"""Mistakes and warnings in the words of a form, which has no keys to type."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from airsim.base import language
from airsim.base.language import tr
from airsim.present import forms
from airsim.reading.nodes import Key
from airsim.reading.shapes import Record
from airsim.scenario.editing import Values, shape_at

# What a user typed is in quotes or braces, and stays. The rest may be a key, and what it is set to.
_WORDS = re.compile(
    r"""(?<!\w)'[^']*'|"[^"]*"|\{[^{}]*\}"""
    r"|(?<![\w./-])(?P<tick>`?)(?P<path>(?:[a-z_]+\.(?:[^\s.]+\.)?)?)(?P<key>[a-z_]+)`?(?![\w/-])"
    r"(?:: (?P<values>[a-z_0-9]+(?:, [a-z_0-9]+)*)(?![\w-]))?"
)


def keys_at(values: Any, dotted: str | None, *, missing: bool = False) -> list[Key]:
    """A dotted path as keys, as far as they exist unless `missing`. A name may hold a dot."""
    keys: list[Key] = []
    rest = f"{dotted}." if dotted else ""
    while rest:
        own: list[Any] = list(range(len(values))) if isinstance(values, list) else []
        own = list(values) if isinstance(values, dict) else own
        fitting = [key for key in own if rest.startswith(f"{key}.")]
        if not fitting:
            return [*keys, *rest.split(".")[:-1]] if missing else keys
        keys.append(key := max(fitting, key=lambda one: len(str(one))))
        values, rest = values[key], rest[len(str(key)) + 1 :]
    return keys


def in_form_words(message: str, values: Values, keys: Sequence[Key]) -> str:
    """A message about a file names keys. Here each is called what its field is called."""
    nearby = list(_fields_near(values, keys))
    is_english = language.current() == "en"

    def reworded(match: re.Match[str]) -> str:
        key, tail = match["key"], match[0][match.end("key") - match.start() :].lstrip("`")
        if key is None:
            return match[0]
        path = [*match["path"].split(".")[:-1], key]
        among = list(_fields_near(values, path)) if match["path"] else nearby
        field = next((one for one in among if one["key"] == key), None)
        if field is None:
            keywords = {} if is_english else _keywords(*nearby[::-1])
            return _quoted(keywords[key]) + tail if key in keywords else match[0]
        given, keywords = (match["values"] or "").split(", "), _keywords(field)
        if set(given) <= keywords.keys():
            return f"{_quoted(field['label'])}: {', '.join(map(keywords.__getitem__, given))}"
        # In English most keys are plain words too, so only those that are marked are keys.
        is_key = not is_english or match["tick"] or match["path"] or "_" in key
        return _quoted(field["label"]) + tail if is_key else match[0]

    return _WORDS.sub(reworded, message)


def _fields_near(values: Values, keys: Sequence[Key]) -> Iterator[forms.Form]:
    """The fields of each record on the way to the keys, and of its records, nearest first."""
    for length in range(len(keys), -1, -1):
        if isinstance(shape := shape_at(values, keys[:length]), Record):
            own = forms.record_fields(shape)
            yield from own
            yield from (inner for field in own for inner in field.get("fields", ()))


def _keywords(*fields: forms.Form) -> dict[str, str]:
    options = [one.get("item", one).get("options", ()) for one in fields]
    return {word: label for own in options for word, label in own}


def _quoted(label: str) -> str:
    return tr("“{words}”", words=label[:1].upper() + label[1:])
