"""When two ways of typing a word mean the same."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from airsim.errors import InputError, suggestion
from airsim.language import tr

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
_PLAIN_DASHES = str.maketrans(DASHES, "-" * len(DASHES))
_LATIN_TWINS = str.maketrans("авеёікмнорстух", "abeeikmhopctyx")
_SEPARATORS = re.compile(r"[\s_-]+")
_OTHER_SPELLINGS = {"manoeuvre": "maneuver", "manoeuver": "maneuver", "defence": "defense"}


def identifier(text: str) -> str:
    """An id keeps its case and script, but not its Unicode form, spacing or kind of dash."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN_DASHES).split())


@lru_cache(1024)
def keyword(text: str) -> str:
    """A key or keyword, whatever its case and whatever stands for its underscores."""
    words = _SEPARATORS.split(identifier(text).casefold())
    return "_".join(_OTHER_SPELLINGS.get(word, word) for word in words)


def designation(text: str) -> str:
    """An aircraft name or hex, where Cyrillic letters that look Latin count as Latin."""
    return _SEPARATORS.sub("", identifier(text).casefold()).translate(_LATIN_TWINS)


def one_of(name: str, value: object, known: Collection[str]) -> str:
    word = {keyword(one): one for one in known}.get(keyword(str(value)))
    if word is None:
        raise InputError(
            tr(
                "{name} cannot be {value!r}; {advice}",
                name=name,
                value=value,
                advice=suggestion(str(value), known),
            )
        )
    return word
