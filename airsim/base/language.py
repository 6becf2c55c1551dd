"""The language of what people read. English is the source; a gettext catalogue translates it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from airsim.base.errors import InputError, suggestion
from airsim.base.translation import CHOSEN, code_of, default_language
from airsim.base.translation import LANGUAGES as LANGUAGES
from airsim.base.translation import current as current
from airsim.base.translation import phrase as phrase
from airsim.base.translation import tr as tr
from airsim.base.translation import tr_count as tr_count

METAVAR_WORD = r"\b[A-Z]{3,}\b|<[\w\[\]]+>"


def choose(lang: str | None) -> str:
    """The language asked for, or else the current one, or the one in AIRSIM_LANG, or English."""
    asked = lang or default_language()
    code = code_of(asked)
    if code not in LANGUAGES:
        advice = suggestion(asked, LANGUAGES)
        raise InputError(tr("no language {asked!r}; {advice}", asked=asked, advice=advice))
    return code


@contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    token = CHOSEN.set(choose(lang))
    try:
        yield
    finally:
        CHOSEN.reset(token)


def localized(name: str, russian: str | None) -> str:
    """Of the two names that a file gives to a thing, the one for the current language."""
    return russian if russian and current() == "ru" else name


def unless_english() -> str | None:
    return None if current() == "en" else current()


def metavar(text: str) -> str:
    """Translate the placeholders of an option's help, such as FILE, and leave the rest."""
    return re.sub(METAVAR_WORD, lambda word: tr(word[0]), text)
