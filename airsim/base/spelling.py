"""Normal forms of names and keywords, so that different ways of typing one compare equal."""

import operator
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from airsim.base.errors import InputError, suggestion
from airsim.base.language import tr

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
_PLAIN_DASHES = str.maketrans(DASHES, "-" * len(DASHES))
_LATIN_TWINS = str.maketrans("авеёікмнорстух", "abeeikmhopctyx")
_SEPARATORS = re.compile(r"[\s_-]+")
_OTHER_SPELLINGS = {"manoeuvre": "maneuver", "manoeuver": "maneuver", "defence": "defense"}
RUSSIAN_SIDES = {"soviet": "СССР", "german": "Германия"}
RUSSIAN_TERRAIN = {
    "forest": "лес", "hills": "холмы", "lake": "озеро", "marsh": "болото", "river": "река",
    "sea": "море", "town": "город",
}  # fmt: skip
_TERRAIN_IN_ENGLISH = {russian: kind for kind, russian in RUSSIAN_TERRAIN.items()}


def identifier(text: str) -> str:
    """An id keeps its case and script, but not its Unicode form, spacing or kind of dash."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN_DASHES).split())


@lru_cache(1024)
def keyword(text: str) -> str:
    """A key or keyword in lower case, with underscores for its spaces and dashes."""
    words = _SEPARATORS.split(identifier(text).casefold())
    return "_".join(_OTHER_SPELLINGS.get(word, word) for word in words)


def designation(text: str) -> str:
    """An aircraft name or hex, where Cyrillic letters that look Latin count as Latin."""
    return _SEPARATORS.sub("", identifier(text).casefold()).translate(_LATIN_TWINS)


def terrain(text: str) -> str:
    """A kind of terrain, in either language."""
    return _TERRAIN_IN_ENGLISH.get(keyword(text), keyword(text))


def loosely(text: str) -> str:
    """A name in lower case, with one space between its words, and with ё as е."""
    plain = identifier(text).casefold().replace("№", " ").replace("ё", "е")
    return _SEPARATORS.sub(" ", plain)


def id_meant(text: str, names: Mapping[str, Iterable[object]]) -> str:
    """The one id that the text matches, itself or by one of its `names`; or else the text."""
    if text in names:
        return text
    typed = loosely(text)
    fitting = [
        id
        for id, own in names.items()
        if any(isinstance(name, str) and loosely(name) == typed for name in (id, *own))
    ]
    return fitting[0] if len(fitting) == 1 else text


def side_meant(text: object, sides: Iterable[str]) -> str:
    names = {side: [RUSSIAN_SIDES.get(side.casefold())] for side in sides}
    return id_meant(identifier(str(text)), names)


def one_of(name: str, value: object, known: Collection[str]) -> str:
    word = {keyword(one): one for one in known}.get(keyword(str(value)))
    if word is None:
        advice = suggestion(str(value), known)
        message = tr("{name} cannot be {value!r}; {advice}", name=name, value=value, advice=advice)
        raise InputError(message)
    return word


def whole(name: str, value: Any, low: int, high: int) -> int:
    with suppress(TypeError):
        if not isinstance(value, bool) and low <= operator.index(value) <= high:
            return operator.index(value)
    message = tr("{name} must be a whole number from {low} to {high:,}, not {value!r}")
    raise InputError(message.format(name=name, low=low, high=high, value=value))
