"""The messages that airsim offers for translation. Run it to bring data/ru.po up to date."""

import ast
import io
import re
from pathlib import Path

from babel.messages import Catalog, pofile

import airsim
from airsim.base import language
from airsim.cli import parser
from airsim.commands import declaration
from airsim.present import scripts

PACKAGE = Path(airsim.__file__).parent
RUSSIAN = PACKAGE / "data" / "ru.po"
_BLANK_HEADERS = rb'(?m)^"(Project-|Report-|POT?-|Last-|Language-Team|Generated-).*\n'
_MARKS = {"tr": 1, "phrase": 1, "tr_count": 2}  # how many of the first arguments are messages


def help_texts(command):
    yield command.help
    for param in command.params:
        yield param.help
        yield from re.findall(language.METAVAR_WORD, param.metavar or "")
        if param.param_type_name == "argument":
            yield param.name
    for one in getattr(command, "commands", {}).values():
        yield from help_texts(one)


def marked(source):
    """Python's own parser finds them, since Babel's misses those inside an f-string."""
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and (count := _MARKS.get(getattr(call.func, "id", ""))):
            texts = tuple(one.value for one in call.args[:count] if isinstance(one, ast.Constant))
            if len(texts) == count:
                yield texts if count > 1 else texts[0]


def messages():
    """Each is a text, or a singular and a plural."""
    found = {text for path in PACKAGE.rglob("*.py") for text in marked(path.read_text("utf-8"))}
    for path in PACKAGE.rglob("*.html"):
        found |= set(re.findall(r"""\btr\(["'](.*?)["']\)""", path.read_text("utf-8")))
    for path in PACKAGE.rglob("*.js"):
        found |= set(scripts.messages(path.read_text("utf-8")))
    found |= set(filter(None, help_texts(parser(declaration.summaries()))))
    listing = airsim.scenarios(lang="en")
    return found | {entry["description"] for entry in listing.scenarios + listing.others}


def russian():
    with RUSSIAN.open("rb") as file:
        return pofile.read_po(file)


def update(catalogue):
    """New messages come with no translation, and those that are gone are dropped."""
    wanted = Catalog()
    for text in messages():
        wanted.add(text)
    catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags.clear()
    text = io.BytesIO()
    pofile.write_po(text, catalogue, width=0, sort_output=True, ignore_obsolete=True)
    RUSSIAN.write_bytes(re.sub(_BLANK_HEADERS, b"", text.getvalue()))


if __name__ == "__main__":
    update(russian())
