"""From YAML as people type it to the YAML that the parser takes.

The parser is libyaml, since the one written in Python is too slow to refuse a large file quickly.
It lacks a few things that YAML 1.2 and JSON allow. Those go through it disguised as letters and
digits, and `restored` brings them back.
"""

import json
import re

from airsim.base import spelling

CURLY_QUOTES = "“”„«»‘’‚"
BULLETS = spelling.DASHES + "•"

_DASHED_ITEM = re.compile(f"^( *)[{BULLETS}](?= )", re.MULTILINE)
_QUOTES_AND_BRACKETS = re.compile(
    r"""(?<![^\s\[{,:])(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\n]|'')*+'|#.*"""
    r"|(?P<curly>[“„«][^“”„«»\n]*+[”“»]|[‘‚][^‘’‚\n]*+[’‘])(?= *(?P<next>[,:\]}#]|$)))|[\[\]{}]",
    re.MULTILINE,
)
_MARK = "Zq_7x"
_BEYOND_LIBYAML = re.compile(
    r"""
      (?P<kept> \\\\ )                                   # an escaped backslash
    | (?:\\u[dD][89a-fA-F][0-9a-fA-F]{2})+             # JSON's halves of a character
    | (?<=[&*])(?<![^\s\[{,].)(?:[^\s,\[\]{}"'\\:]|[':]\b)++    # an anchor in any script
    | """
    + _MARK,
    re.VERBOSE,
)
_DISGUISED = re.compile(_MARK + "([0-9a-f]+)_")


def for_parser(text: str) -> str:
    """The same lines, so that errors keep their line numbers."""
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    if text.lstrip().startswith(("{", "[")):
        text = text.replace("\t", " ")
    text = _DASHED_ITEM.sub(r"\1-", text)
    if any(quote in text for quote in CURLY_QUOTES):
        text = _straightened(text)
    return _BEYOND_LIBYAML.sub(lambda match: match["kept"] or _disguised(match[0]), text)


def _disguised(text: str) -> str:
    return f"{_MARK}{text.encode('utf-8', 'replace').hex()}_"


def restored(text: str, *, escapes: bool = False) -> str:
    """A scalar, tag or anchor as it was typed. `escapes` holds between double quotes."""

    def original(match: re.Match[str]) -> str:
        typed = bytes.fromhex(match[1]).decode()
        if escapes and typed.startswith("\\"):
            halves: str = json.loads(f'"{typed}"')
            return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return typed

    return _DISGUISED.sub(original, text) if _MARK in text else text


def _straightened(text: str) -> str:
    """Curly quotes round a whole value are quotes; those inside a value are its text."""
    depth = 0

    def straighten(match: re.Match[str]) -> str:
        nonlocal depth
        if not match["curly"]:
            depth = max(0, depth + (match[0] in "[{") - (match[0] in "]}"))
            return match[0]
        before = text[max(0, match.start() - 80) : match.start()].rpartition("\n")[2].rstrip()
        # Outside brackets a comma is text, and divides nothing.
        starts = not before or before[-1] in ("[{,:-" if depth else ":-")
        if not starts or (match["next"] == "," and not depth):
            return match[0]
        return "'" + match[0][1:-1].replace("'", "''") + "'"

    return _QUOTES_AND_BRACKETS.sub(straighten, text)
