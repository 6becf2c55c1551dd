"""Where each value and comment of a YAML text stands.

Positions count in the text that the parser takes, which has plain spaces, quotes and line ends.
`typed` and `spliced` turn them into positions in the text as it was typed.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from yaml import events

from airsim.reading.dialect import CURLY_QUOTES, for_parser, restored
from airsim.reading.nodes import Node
from airsim.reading.text import clean
from airsim.reading.yamlfile import parser_events

_DASH = re.compile(r"(?:\s|#.*)*+-")
_TYPED_LINE = re.compile(r"[^\r\n\u2028\u2029]*(?:\r\n|.)", re.DOTALL)


@dataclass
class Span:
    """A value. One in block style reaches to the end of its last line."""

    start: int
    end: int
    node: Node | None
    parts: list["Part"] = field(default_factory=list)
    flow: bool = True
    anchor: str = ""
    is_alias: bool = False


@dataclass
class Part:
    """A key with its value, or an item with its dash."""

    start: int
    end: int
    key: str | None
    value: Span


class Splice(NamedTuple):
    """An edit, which puts `text` in place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str = ""


def usual_line_end(text: str) -> str:
    ends = re.findall(r"\r\n?|\n", text)
    return max(("\n", "\r\n", "\r"), key=ends.count)


class Spans:
    """Finds the span of each node of `root`, the tree that was parsed from the text."""

    def __init__(self, typed: str, root: Node) -> None:
        self.line_end = usual_line_end(typed)
        # The last line gets an end like any other, and loses it again in `spliced`.
        body = typed.rstrip("\x1a")
        self._added = "" if body.endswith(("\n", "\r")) else self.line_end
        self._typed, self._closing = body + self._added, typed[len(body) :]
        self._typed_starts = [0, *(line.end() for line in _TYPED_LINE.finditer(self._typed))]
        self.text = for_parser(clean(self._typed, None))
        self._starts = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]
        self._scalars: list[tuple[int, int]] = []
        stream = parser_events(self.text)
        first = next(event for event in stream if isinstance(event, events.MappingStartEvent))
        self.root = self._read(first, stream, root)

    def line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def next_line(self, at: int) -> int:
        return self.text.index("\n", at) + 1

    def lines(self, start: int, end: int) -> list[int]:
        """The start of each line that begins after `start`, and no later than `end`."""
        return self._starts[bisect_right(self._starts, start) : bisect_right(self._starts, end)]

    def indent(self, at: int) -> str:
        return " " * (at - self.line_start(at))

    def comment(self, at: int) -> int | None:
        """Where the comment on the rest of this line begins."""
        for mark in re.compile("#").finditer(self.text, at, self.next_line(at)):
            before = bisect_right(self._scalars, (mark.start(), len(self.text)))
            if not before or self._scalars[before - 1][1] <= mark.start():
                return mark.start()
        return None

    def code_end(self, at: int) -> int:
        """Where the rest of this line ends, without its comment and the spaces before that."""
        return at + len(self.text[at : self.comment(at) or self.next_line(at)].rstrip())

    def typed(self, start: int, end: int) -> str:
        return self._typed[self._typed_at(start) : self._typed_at(end)]

    def spliced(self, splices: Iterable[Splice]) -> str:
        """The typed text, with these changes. Those that begin at one place keep their order."""
        pieces, done = [], 0
        for start, end, text in sorted(splices, key=lambda one: one.start):
            first, last = self._typed_at(start), self._typed_at(end)
            while text and first < last and not clean(self._typed[first], None):
                first += 1  # An invisible character before a value is no part of it.
            pieces += [self._typed[done:first], text]
            done = max(done, last)
        whole = "".join(pieces) + self._typed[done:]
        return (re.sub(r"(\r\n?|\n)\Z", "", whole) if self._added else whole) + self._closing

    def _typed_at(self, at: int) -> int:
        """Map a position back to the typed text.

        Cleaning keeps the lines, but swaps or drops characters, and may double an apostrophe.
        """
        line = bisect_right(self._starts, at) - 1
        place, wanted = self._typed_starts[line], restored(self.text[self._starts[line] : at])
        if self._typed.startswith(wanted, place):
            return place + len(wanted)
        for character in wanted:
            while self._typed[place] != character and not clean(self._typed[place], None):
                place += 1
            place += character != "'" or self._typed[place] in f"'{CURLY_QUOTES}"
        return place

    def _at(self, mark: Any) -> int:
        return int(self._starts[mark.line] + mark.column)

    def _read(self, event: Any, stream: Iterator[Any], node: Node | None) -> Span:
        text, start, end = self.text, self._at(event.start_mark), self._at(event.end_mark)
        if not isinstance(event, events.CollectionStartEvent):
            end = start + len(text[start:end].rstrip())
            is_alias = isinstance(event, events.AliasEvent)
            self._scalars.append((start, end))
            anchor = "" if is_alias else restored(event.anchor or "")
            return Span(start, end, node, anchor=anchor, is_alias=is_alias)
        span = Span(end - 1, end, node, flow=bool(event.flow_style))
        while not isinstance(inner := next(stream), events.CollectionEndEvent):
            begins, key = self._at(inner.start_mark), None
            if isinstance(event, events.MappingStartEvent):
                key = text[begins : self._read(inner, stream, None).end]
                name = restored(getattr(inner, "value", ""), escapes=key.startswith('"'))
                value = self._read(next(stream), stream, node and node.child(name))
            else:
                value = self._read(inner, stream, node and node.child(len(span.parts)))
                if not span.flow:
                    dash = _DASH.match(text, span.parts[-1].end) if span.parts else None
                    begins = dash.end() - 1 if dash else self._first_dash(start, begins)
            ends = value.end if span.flow else self.next_line(value.end) - 1
            span.parts.append(Part(begins, ends, key, value))
        span.end = self._at(inner.end_mark)
        if not span.flow:
            span.start, span.end = span.parts[0].start, span.parts[-1].end
        elif text[span.start] not in "[{":  # a bare pair, as in [a: b]
            return Span(start, span.parts[-1].end, node)
        return span

    def _first_dash(self, start: int, item: int) -> int:
        """An anchor may stand before it, and a comment on either side. Both may hold dashes."""
        found = re.compile(r"(?:\s|#.*|[&!]\S*)*+-").match(self.text, start, item)
        return found.end() - 1 if found else start
