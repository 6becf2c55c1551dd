"""Change what a YAML text holds, and leave every other character of it as it was typed.

A round trip through a YAML library would realign the file, and turn 0806 into a number.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import accumulate, zip_longest
from typing import Any

from ruamel.yaml import YAML, events

from airsim import spelling
from airsim.reading.dialect import for_parser, restored
from airsim.reading.nodes import Node
from airsim.reading.yamlfile import one_line

_DASH = re.compile(r"(?:\s|#.*)*+-")
# An entry or item of the result: which of the old ones it was, and its text unless it is dropped.
_Slot = tuple[int | None, str | None]


@dataclass
class _Span:
    """Where a value stands in the text. One in block style reaches to the end of its last line."""

    start: int
    end: int
    node: Node | None
    parts: list["_Part"] = field(default_factory=list)
    flow: bool = True
    anchor: str = ""


@dataclass
class _Part:
    """A key with its value, or an item with its dash."""

    start: int
    end: int
    key: str | None  # as typed
    value: _Span


class Rewriter:
    """Give it the tree as parsed from the text. That tree may then be tidied, in place."""

    def __init__(self, text: str, root: Node, *, as_json: bool = False) -> None:
        self._text, self._root, self._as_json = for_parser(text), root, as_json
        self._lines = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        stream = YAML(typ="safe").parse(self._text)
        first = next(event for event in stream if isinstance(event, events.MappingStartEvent))
        self._span = self._read(first, stream, root)

    def rewritten(self, new: dict[str, Any]) -> str:
        span, text = self._span, self._text
        inner = self._changed(span, self._root, new)
        return restored(text[: span.start] + (inner or self._inline(new)) + text[span.end :])

    def _at(self, mark: Any) -> int:
        return int(self._lines[mark.line] + mark.column)

    def _read(self, event: Any, stream: Iterator[Any], node: Node | None) -> _Span:
        text, start, end = self._text, self._at(event.start_mark), self._at(event.end_mark)
        if not isinstance(event, events.CollectionStartEvent):
            anchor = event.anchor if isinstance(event, events.ScalarEvent) else None
            return _Span(start, start + len(text[start:end].rstrip()), node, anchor=anchor or "")
        span = _Span(end - 1, end, node, flow=bool(event.flow_style))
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
                    begins = dash.end() - 1 if dash else text.rindex("-", start, begins)
            line_end = (text + "\n").index("\n", value.end)
            span.parts.append(_Part(begins, value.end if span.flow else line_end, key, value))
        span.end = self._at(inner.end_mark)
        if not span.flow:
            span.start, span.end = span.parts[0].start, span.parts[-1].end
        elif text[span.start] not in "[{":  # a bare pair, as in [a: b]
            return _Span(start, span.parts[-1].end, node)
        return span

    def _changed(self, span: _Span, node: Node, new: Any) -> str | None:
        """None if the value has to be written afresh."""
        if node.plain() == new:
            return self._text[span.start : span.end]
        if not span.parts or not new:
            return None
        if span.parts[0].key is None:
            listed = isinstance(new, list) and isinstance(node.value, list)
            return self._joined(span, self._items(span, node, new)) if listed else None
        if isinstance(node.value, list) and isinstance(new, list) and len(new) == 1:
            return self._changed(span, node.value[0], new[0])  # It is written without its list.
        if isinstance(node.value, dict) and isinstance(new, dict):
            return self._joined(span, self._entries(span, node, new))
        return None

    def _items(self, span: _Span, node: Node, new: list[Any]) -> Iterator[_Slot]:
        old = [repr(item.plain()) for item in node.items()]
        matcher = SequenceMatcher(None, old, list(map(repr, new)), autojunk=False)
        for _, *bounds in matcher.get_opcodes():
            for was, now in zip_longest(range(*bounds[:2]), range(*bounds[2:])):
                if now is None:
                    yield was, None
                elif was is None:
                    yield None, self._fresh(span, None, new[now])
                else:
                    yield was, self._part(span, span.parts[was], node.value[was], new[now])

    def _entries(self, span: _Span, node: Node, new: dict[str, Any]) -> Iterator[_Slot]:
        keys = {id(child): key for key, child in node.entries().items()}
        own = [keys.get(id(part.value.node)) for part in span.parts]
        gone = [key for key in node.entries() if key not in new]
        # What came through a merge key is overridden, or emptied, by a key of this mapping's own.
        added = {key: None for key in gone if key not in own} | {
            key: value
            for key, value in new.items()
            if key not in own and (key not in node.value or node.value[key].plain() != value)
        }
        renamed = dict(zip(node.entries(), new, strict=False)) if len(gone) == 1 else {}
        for index, (part, key) in enumerate(zip(span.parts, own, strict=True)):
            typed = self._text[part.start : part.end]
            if key is None:  # Tidying dropped it: it is empty, or only holds anchors.
                name = spelling.keyword(part.key or "")
                name = f"{name}s" if f"{name}s" in added else name
                yield index, self._fresh(span, name, added.pop(name)) if name in added else typed
            elif key in new:
                yield index, self._part(span, part, node.value[key], new[key])
            elif renamed.get(key) in added:
                typed = self._part(span, part, node.value[key], added.pop(renamed[key]))
                yield index, self._inline(renamed[key]) + typed.removeprefix(part.key or "")
            else:
                yield index, None
        for name, value in added.items():
            yield None, self._fresh(span, name, value)

    def _part(self, parent: _Span, part: _Part, node: Node, new: Any) -> str:
        text, old = self._text, part.value
        before, after = text[part.start : old.start], text[old.end : part.end]
        if (inner := self._changed(old, node, new)) is not None:
            return before + inner + after
        if old.flow and old.start < old.end and (parent.flow or not _is_long(new)):
            return before + f"&{old.anchor} " * bool(old.anchor) + self._inline(new) + after
        first, newline, rest = self._laid_out(parent, part.key, new).partition("\n")
        return first + after + newline + rest

    def _fresh(self, parent: _Span, key: str | None, value: Any) -> str:
        return self._laid_out(parent, None if key is None else self._inline(key), value)

    def _laid_out(self, parent: _Span, key: str | None, value: Any) -> str:
        if key is None:
            return "- " * (not parent.flow) + self._inline(value)
        if parent.flow or not _is_long(value):
            return f"{key}: {self._inline(value)}"
        lines = (
            [f"{self._inline(name)}: {self._inline(one)}" for name, one in value.items()]
            if isinstance(value, dict)
            else [f"- {self._inline(one)}" for one in value]
        )
        return f"{self._new_line(parent)}  ".join([f"{key}:", *lines])

    def _inline(self, value: Any) -> str:
        written = json.dumps(value, ensure_ascii=False) if self._as_json else one_line(value)
        return for_parser(written)

    def _new_line(self, span: _Span) -> str:
        return "\n" + " " * (span.start - self._text.rfind("\n", 0, span.start) - 1)

    def _joined(self, span: _Span, slots: Iterator[_Slot]) -> str:
        """The comments between parts stay, even where the parts go."""
        text, parts = self._text, span.parts
        separator, joined, comments = ", " if span.flow else self._new_line(span), "", ""
        for index, written in slots:
            gap = text[parts[index - 1].end : parts[index].start] if index else separator
            remark = re.sub(r"(?m)^([^#\n]*),", r"\1", gap) if "#" in gap else ""
            if written is None:
                comments += remark if span.flow else remark.rpartition("\n")[0]
                continue
            if joined:
                joined += comments + gap + written
            else:
                lead = comments + remark if span.flow else (comments + gap).lstrip()
                joined = lead + written
            comments = ""
        return (
            text[span.start : parts[0].start] + joined + comments + text[parts[-1].end : span.end]
        )


def _is_long(value: Any) -> bool:
    """Named entries and lists of records get a line each."""
    if isinstance(value, dict):
        nested = [isinstance(one, dict | list) for key, one in value.items() if key != "from"]
        return bool(nested) and all(nested)
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) for one in value)
