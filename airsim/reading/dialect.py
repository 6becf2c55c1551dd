"""Turns YAML as people type it into YAML that libyaml accepts.

Typed bullets become dashes, and curly quotes become straight ones. libyaml also refuses two things
that YAML 1.2 and JSON allow: anchors in other scripts, and surrogate pairs such as those that
`json.dumps` writes. These are written in hexadecimal for the parser, and `restored` decodes them.
PyYAML's own parser is no way out: it refuses such anchors too, and is too slow.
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
_REFUSED_BY_LIBYAML = re.compile(
    r"""
      (?P<kept> \\\\ )                                   # an escaped backslash
    | (?:\\u[dD][89a-fA-F][0-9a-fA-F]{2})+             # a surrogate pair
    | (?<=[&*])(?<![^\s\[{,].)(?:[^\s,\[\]{}"'\\:]|[':]\b)++    # an anchor in any script
    | """
    + _MARK,
    re.VERBOSE,
)
_ENCODED = re.compile(_MARK + "([0-9a-f]+)_")


def for_parser(text: str) -> str:
    """The text to parse. No line is added or removed, so errors keep their line numbers."""
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    if text.lstrip().startswith(("{", "[")):
        text = text.replace("\t", " ")
    text = _DASHED_ITEM.sub(r"\1-", text)
    if any(quote in text for quote in CURLY_QUOTES):
        text = _straightened(text)
    return _REFUSED_BY_LIBYAML.sub(_encoded, text)


def _encoded(match: re.Match[str]) -> str:
    return match["kept"] or f"{_MARK}{match[0].encode('utf-8', 'replace').hex()}_"


def restored(text: str, *, escapes: bool = False) -> str:
    """A scalar, tag or anchor as it was typed. Set `escapes` for a double-quoted scalar."""

    def original(match: re.Match[str]) -> str:
        typed = bytes.fromhex(match[1]).decode()
        if escapes and typed.startswith("\\"):
            halves: str = json.loads(f'"{typed}"')
            return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return typed

    return _ENCODED.sub(original, text) if _MARK in text else text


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
