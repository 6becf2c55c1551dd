"""Looks messages up in the catalogue.

Other modules import these names from `language`. They are defined here because `language` imports
`errors`, which needs them too.
"""

import gettext
import io
import os
from contextvars import ContextVar
from functools import cache
from importlib import resources

LANGUAGES = ("en", "ru")
CHOSEN: ContextVar[str | None] = ContextVar("language", default=None)


def default_language() -> str:
    return CHOSEN.get() or os.environ.get("AIRSIM_LANG") or "en"


def code_of(lang: str) -> str:
    return lang.strip().lower().replace("-", "_").partition("_")[0]


def current() -> str:
    """The language in use. An unknown one counts as English, so that its error can be worded."""
    if chosen := CHOSEN.get():
        return chosen
    code = code_of(default_language())
    return code if code in LANGUAGES else "en"


@cache
def _translations(lang: str) -> gettext.NullTranslations:
    if lang == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    # Compiled here, in a few hundredths of a second, so that no binary copy can go stale.
    compiled = io.BytesIO()
    with (resources.files("airsim") / "data" / f"{lang}.po").open("rb") as source:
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
