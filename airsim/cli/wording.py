"""Help and usage errors in the current language.

Typer has no catalogue and takes its texts at import, so they are translated as they are shown.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from typer.core import TyperCommand, TyperGroup

from airsim.base import language
from airsim.base.language import METAVAR_WORD, metavar, phrase, tr

_TYPER_WORDS = (
    phrase("Show this message and exit."),
    phrase("OPTIONS"),
    phrase("COMMAND"),
    phrase("ARGS"),
    phrase("<str>"),
    phrase("<int>"),
    phrase("<list[str]>"),
)
# Where two could match, the longer comes first.
_USAGE_ERRORS = (
    phrase("Missing argument '{argument}'."),
    phrase("Missing option {option}."),
    phrase("Missing command."),
    phrase("No such option: {option} (Possible options: {options})"),
    phrase("No such option: {option}"),
    phrase("No such command {command}. Did you mean {commands}?"),
    phrase("No such command {command}."),
    phrase(
        "Invalid value for {option}: Input should be a valid integer, unable to parse "
        "string as an integer"
    ),
    phrase("Invalid value for {option}: {reason}"),
    phrase("Option {option} requires an argument."),
    phrase("Option {option} does not take a value."),
    phrase("Got unexpected extra argument(s) ({arguments})"),
)


def language_in(arguments: Sequence[str]) -> str | None:
    """The value of --lang, which help and usage errors need before the parser has read it."""
    words, found = list(takewhile(lambda word: word != "--", arguments)), None
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word == "--lang":
            found = following
        elif word.startswith("--lang="):
            found = word.partition("=")[2]
    return found


def usage_error(message: str) -> str:
    if language.current() == "en":
        return message
    for wording in _USAGE_ERRORS:
        pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.*)", re.escape(wording))
        if match := re.fullmatch(pattern, message, re.DOTALL):
            values = match.groupdict()
            return tr(wording, **{k: tr(v) if k == "argument" else v for k, v in values.items()})
    return message


def _placeholders(text: str) -> str:
    return re.sub(rf"{METAVAR_WORD}|\w+", lambda word: tr(word[0]), text)


def _row(param: Any, context: Any) -> tuple[str, str]:
    term, text = param.get_help_record(context)
    own = param.help or ""
    notes = text.removeprefix(own).replace("default:", tr("default:"))
    notes = re.sub(r"required(?=\]$)", tr("required"), notes)
    spell = _placeholders if param.param_type_name == "argument" else metavar
    return spell(term), tr(own) + notes


def _write_help(command: Any, context: Any, formatter: Any) -> None:
    usage = _placeholders(" ".join(command.collect_usage_pieces(context)))
    formatter.write_usage(context.command_path, usage, tr("Usage:") + " ")
    formatter.write_paragraph()
    with formatter.indentation():
        formatter.write_text(tr(command.help or ""))
    params = [param for param in command.get_params(context) if not param.hidden]
    sections = {
        title: [_row(param, context) for param in params if param.param_type_name == kind]
        for title, kind in ((tr("Arguments"), "argument"), (tr("Options"), "option"))
    }
    sections[tr("Commands")] = [
        (name, tr(one.help or "").partition("\n\n")[0])
        for name, one in getattr(command, "commands", {}).items()
        if not one.hidden
    ]
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)


class _TranslatedHelp:
    def format_help(self, ctx: Any, formatter: Any) -> None:
        if language.unless_english():
            _write_help(self, ctx, formatter)
        else:
            super().format_help(ctx, formatter)  # type: ignore[misc]


class TranslatedCommand(_TranslatedHelp, TyperCommand):
    pass


class TranslatedGroup(_TranslatedHelp, TyperGroup):
    pass
