"""The language of what people read. English is the source; a gettext catalogue translates it."""

import gettext
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from airsim.errors import InputError, suggestion

LANGUAGES = ("en", "ru")
_current: ContextVar[str] = ContextVar("language", default="en")


def choose(lang: str | None) -> str:
    """The language asked for, or else the one in AIRSIM_LANG, or else English."""
    asked = lang or os.environ.get("AIRSIM_LANG") or "en"
    code = asked.strip().lower().replace("-", "_").partition("_")[0]
    if code not in LANGUAGES:
        raise InputError(f"no language {asked!r}; {suggestion(asked, LANGUAGES)}")
    return code


@contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    token = _current.set(choose(lang))
    try:
        yield
    finally:
        _current.reset(token)


def current() -> str:
    return _current.get()


def unless_english() -> str | None:
    return None if current() == "en" else current()


@cache
def _translations(lang: str) -> gettext.NullTranslations:
    if lang == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    # Compiled here, in a few hundredths of a second, so that no binary copy can go stale.
    compiled = io.BytesIO()
    with (Path(__file__).parent / "data" / f"{lang}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def tr(text: str, /, **values: object) -> str:
    """Translate a message and fill in its {placeholders}."""
    translated = text and _translations(current()).gettext(text)  # "" would give the header
    return translated.format(**values) if values else translated


def tr_count(one: str, several: str, count: int, /, **values: object) -> str:
    """Translate a message whose words depend on its {count}."""
    return _translations(current()).ngettext(one, several, count).format(count=count, **values)


def phrase(text: str) -> str:
    """Mark a message for the catalogue where it is defined; `tr` translates it when it is used."""
    return text
