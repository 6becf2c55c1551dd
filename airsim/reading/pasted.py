"""Recovers the YAML from orders pasted out of a chat or an email, keeping its line numbers."""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.reading.values import shown

SECTION = "orders"
_MOST_LINES = 10 * maxima.FLIGHTS  # No message is longer, and a faulty file is refused quickly.
_WRAPPING = re.compile(r"(?m)^ *>(?: ?>)*(?: |$)|^ *```(?:\w*$)?|``` *$")
_ENTRY = re.compile(r"""("(?:[^"\\]|\\.)*"|'[^']*'|[^:,{}\[\]"']++) *:(?:\s+(.*))?""")
_QUOTES_AND_COMMENT = re.compile(r"""(?<![\w\\])(?:"(?:[^"\\]|\\.)*"|'[^']*')|(?<!\S)#.*""")
_TIME_OF_DAY = re.compile(r"\d:\d\d")


def unwrapped(text: str) -> str:
    """Without code fences, and without the > that quotes a message in a reply."""
    return _WRAPPING.sub("", _WRAPPING.sub("", text))  # Either can lie inside the other.


@dataclass
class _Line:
    number: int
    text: str
    in_brackets: bool = False

    def __post_init__(self) -> None:
        typed = self.text.lstrip()
        self.indent = len(self.text[: len(self.text) - len(typed)].expandtabs(2))
        self.text = typed
        self.bare = _QUOTES_AND_COMMENT.sub(lambda one: '""' * (one[0][0] != "#"), typed).strip()
        entry = _ENTRY.fullmatch(self.bare)
        self.key, self.value = (entry[1].strip(), entry[2] or "") if entry else ("", "")

    @property
    def has_plain_value(self) -> bool:
        return self.value[:1] not in ("", "[", "{", "&", "*")

    @property
    def holds_orders(self) -> bool:
        return self.in_brackets or "{" in self.bare or self.value.startswith(("[", "*"))


def yaml_in_message(
    text: str,
    file: str,
    head: Collection[str],
    types: Collection[str],
    keys: Collection[str],
    problems: list[Problem],
) -> str:
    """Cut the greeting, timestamps and signature from a message, and restore its indentation.

    `head` lists the keys that may stand beside `orders`. Text that is cut gets a warning, or an
    error if it mentions one of the `types` or `keys` of orders.
    """
    if text.count("\n") > _MOST_LINES:
        return text
    lines = [line for line in _lines(unwrapped(text), [*head, SECTION]) if line.bare]
    section = next(
        (line for line in lines if spelling.keyword(line.key) in (SECTION, "приказы")), None
    )
    if section is None:
        return unwrapped(text)
    at = lines.index(section)
    first = next(n for n, line in enumerate(lines) if n == at or _is_head_line(line, head))
    end = _signature_start(lines, at, head)
    # A long message arrives in parts, each under its sender's name and the time.
    timestamps = [line for line in lines[first:end] if _is_timestamp(line)]
    problems += _report_ignored(lines[:first], timestamps, lines[end:], file, types, keys)
    kept = [line for line in lines[first:end] if not _is_timestamp(line)]
    _refuse_mixed_quoting(text, kept, file)

    indents = {line.number: max(0, line.indent - section.indent) for line in lines[first : at + 1]}
    indents[lines[first].number] = 0
    body = [line for line in lines[at + 1 : end] if not _is_timestamp(line)]
    indents |= _body_indents(body, section, head, file)
    result = [""] * (text.count("\n") + 1)
    for line in kept:
        indent = 100 if line.in_brackets else indents[line.number]
        result[line.number - 1] = " " * indent + line.text
    return "\n".join(result)


def _lines(text: str, keys: Sequence[str]) -> Iterator[_Line]:
    # Some messengers put the sender on the message's own first line.
    sender = re.compile(rf"(?i)^[^#{{]*?\d:\d\d[^#{{]*?[:\]] +(?=#|(?:{'|'.join(keys)}):)")
    depth = 0
    for number, typed in enumerate(text.split("\n"), 1):
        line = _Line(number, sender.sub("", typed[:200]) + typed[200:], depth > 0)
        if line.holds_orders or line.bare == "[":
            opened = sum(map(line.bare.count, "[{")) - sum(map(line.bare.count, "]}"))
            depth = max(0, depth + opened)
        yield line


def _is_head_line(line: _Line, head: Collection[str]) -> bool:
    """Does the line give a `head` key? A misspelt one counts, so that it is reported later."""
    key = line.key[:100]
    is_close = bool(difflib.get_close_matches(key.casefold(), head, cutoff=0.75))
    return is_close or line.holds_orders or bool(re.fullmatch("[a-z_$-]+", key))


def _is_timestamp(line: _Line) -> bool:
    return not (line.key or line.holds_orders) and bool(_TIME_OF_DAY.search(line.bare))


def _signature_start(lines: Sequence[_Line], at: int, head: Collection[str]) -> int:
    """The signature begins at the first line of prose after the last order."""
    last = max(
        n
        for n, line in enumerate(lines)
        if n == at or line.holds_orders or spelling.keyword(line.key) in ("type", *head)
    )
    for n in range(last + 1, len(lines)):
        line = lines[n]
        is_entry = line.key and "." not in line.key
        if not (is_entry or line.bare.startswith("- ") or line.indent > lines[at].indent):
            return n
    return len(lines)


def _report_ignored(
    header: Sequence[_Line],
    timestamps: Sequence[_Line],
    signature: Sequence[_Line],
    file: str,
    types: Collection[str],
    keys: Collection[str],
) -> Iterator[Problem]:
    for line in [*header, *timestamps, *signature]:
        text = line.text.casefold()
        # A greeting or a subject may well speak of a strike, and still be no order.
        spoken = [] if line in header else re.findall(r"\w+", text)
        if {*spoken} & {*types} or {*re.findall(r"\b(\w+) *:", text)} & {*keys}:
            message = tr(
                "{text} seems to be an order, but cannot be read; "
                "write it like the others, or remove it",
                text=shown(line.text),
            )
            yield Problem(message, file, line.number)
    for lines in filter(None, (header, timestamps, signature)):
        words = shown(" ".join(line.text for line in lines))
        message = tr("{text} is no part of the orders, and is passed over", text=words)
        yield Notice(message, file, lines[0].number, code="ignored_text")


def _refuse_mixed_quoting(text: str, lines: Sequence[_Line], file: str) -> None:
    """In a reply, quoted orders are the old ones, and must not be added to the new."""
    depths = [one.count(">") for one in re.findall(r"(?m)^[ >]*", re.sub("```\\w*", "", text))]
    for line in lines:
        if depths[line.number - 1] != depths[lines[0].number - 1]:
            message = tr("some lines are quoted with > and some are not; send one set of orders")
            raise InputError(Problem(message, file, line.number))


def _body_indents(
    lines: Sequence[_Line], section: _Line, head: Collection[str], file: str
) -> dict[int, int]:
    """A flight whose orders are in brackets needs no indentation of its own to be understood."""
    lines = [line for line in lines if not line.in_brackets]
    is_flat = all(line.indent <= section.indent for line in lines)
    indents, flights = {}, []
    for line in lines:
        if line.indent <= section.indent and spelling.keyword(line.key) == SECTION:
            indents[line.number] = 0
        elif not line.has_plain_value or line.indent > section.indent:
            flights.append(line)
        elif is_flat and flights and spelling.keyword(line.key) not in head:
            message = tr(
                "these orders have lost their indentation, so it is not clear what this line "
                "belongs to; send them as a file, or write each flight's orders on one line, "
                "as in {example}",
                example="yak: {type: patrol, hex: D4}",
            )
            raise InputError(Problem(message, file, line.number))
        else:
            indents[line.number] = 0
    is_nested = any(line.has_plain_value or not line.key for line in flights)
    for line in flights:
        margin = 3 if line.bare[0] in "[{" else 2
        indents[line.number] = margin + (line.indent if is_nested else 0)
    return indents
