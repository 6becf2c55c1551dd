"""The language of what people read. English is the source; a catalogue translates it."""

import os
import tomllib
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


@cache
def catalogue(lang: str) -> dict[str, str]:
    if lang == "en":
        return {}
    return tomllib.loads((Path(__file__).parent / "data" / f"{lang}.toml").read_text("utf-8"))


def tr(text: str, /, **values: object) -> str:
    """Translate a message and fill in its {placeholders}."""
    translated = catalogue(_current.get()).get(text, text)
    return translated.format(**values) if values else translated


def phrase(text: str) -> str:
    """Mark a message for the catalogue where it is defined; `tr` translates it when it is used."""
    return text
