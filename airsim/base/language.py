"""The language of what people read. English is the source; a gettext catalogue translates it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from airsim.base.errors import InputError, suggestion
from airsim.base.translation import LANGUAGES as LANGUAGES
from airsim.base.translation import SPOKEN, by_default, code_of
from airsim.base.translation import current as current
from airsim.base.translation import phrase as phrase
from airsim.base.translation import tr as tr
from airsim.base.translation import tr_count as tr_count

METAVAR_WORD = r"\b[A-Z]{3,}\b|<[\w\[\]]+>"


def choose(lang: str | None) -> str:
    """The language asked for, or the one being spoken, or the one in AIRSIM_LANG, or English."""
    asked = lang or by_default()
    code = code_of(asked)
    if code not in LANGUAGES:
        advice = suggestion(asked, LANGUAGES)
        raise InputError(tr("no language {asked!r}; {advice}", asked=asked, advice=advice))
    return code


@contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    token = SPOKEN.set(choose(lang))
    try:
        yield
    finally:
        SPOKEN.reset(token)


def localized(name: str, russian: str | None) -> str:
    """Of the two names that a file gives to a thing, the one for the current language."""
    return russian if russian and current() == "ru" else name


def unless_english() -> str | None:
    return None if current() == "en" else current()


def metavar(text: str) -> str:
    """Words in capitals stand for what is typed, and all the rest is typed as it is."""
    return re.sub(METAVAR_WORD, lambda word: tr(word[0]), text)
