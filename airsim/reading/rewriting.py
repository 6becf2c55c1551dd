"""Change what a YAML text holds, and leave every other character of it as it was typed.

A round trip through a YAML library would realign the file, and turn 0806 into a number.
"""

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from airsim.base import spelling
from airsim.reading.nodes import Node, from_python
from airsim.reading.spans import Part, Span, Spans, Splice
from airsim.reading.yamlfile import one_line

_TO_A_COMMA = re.compile(r"(?:\s|#.*)*+,")


class _Slot(NamedTuple):
    """A place in the edited collection: an old part, dropped if `splices` is None, or a new one."""

    old: int | None
    splices: list[Splice] | None = None
    key: str | None = None
    value: Any = None


class Rewriter:
    """Edits a text so that it holds new values. `root` is the tree parsed from that text.

    The caller may normalize the tree in place once the rewriter has been made. With `keep_aliases`,
    aliases and merges are left alone, since changing their anchor may be enough.
    """

    def __init__(
        self, text: str, root: Node, *, as_json: bool = False, keep_aliases: bool = False
    ) -> None:
        self._spans, self._root = Spans(text, root), root
        self._as_json, self._keep_aliases = as_json, keep_aliases
        self._text, self._line_end = self._spans.text, self._spans.line_end

    def rewritten(self, new: dict[str, Any]) -> str:
        span = self._spans.root
        splices = self._in_place(span, self._root, new)
        if splices is None:
            splices = [Splice(span.start, span.end, self._inline(new))]
        return self._spans.spliced(splices)

    def _in_place(self, span: Span, node: Node, new: Any) -> list[Splice] | None:
        """The edits inside a value that make it `new`, or None if it must be replaced whole."""
        if _same(node.plain(), new) or (span.is_alias and self._keep_aliases):
            return []
        if not span.parts or not new:
            return None
        is_list = span.parts[0].key is None
        if not isinstance(node.value, list if is_list else dict):
            return self._in_place(span, *inner) if (inner := _unwrapped(node, new)) else None
        if is_list and isinstance(new, list):
            reordered = self._reordered(span, node, new)
            return reordered or self._edited_collection(span, list(self._items(span, node, new)))
        if is_list or not isinstance(new, dict):
            return None
        if promoted := self._promoted(span, node, new):
            return promoted
        return self._edited_collection(span, list(self._entries(span, node, new)))

    def _reordered(self, span: Span, node: Node, new: list[Any]) -> list[Splice] | None:
        """Items that only change places take their lines along, and the comments just above."""
        old, wanted = [_canonical(one.plain()) for one in node.items()], list(map(_canonical, new))
        spans = self._spans
        if span.flow or sorted(old) != sorted(wanted):
            return None
        if self._text[spans.line_start(span.start) : span.start].strip():
            return None
        blocks = []
        for part in span.parts:
            start = spans.line_start(part.start)
            while start and spans.code_end(above := spans.line_start(start - 1)) == above:
                if spans.comment(above) is None:
                    break
                start = above
            blocks.append((start, spans.next_line(part.end)))
        places = [place for place in range(len(old)) if old[place] != wanted[place]]
        unplaced, splices = list(places), []
        for place in places:
            unplaced.remove(was := next(one for one in unplaced if old[one] == wanted[place]))
            splices.append(Splice(*blocks[place], spans.typed(*blocks[was])))
        return splices

    def _items(self, span: Span, node: Node, new: list[Any]) -> Iterator[_Slot]:
        old, wanted = [_canonical(one.plain()) for one in node.items()], list(map(_canonical, new))
        opcodes = SequenceMatcher(None, old, wanted, autojunk=False).get_opcodes()
        if len(old) == len(wanted) and sum(map(str.__ne__, old, wanted)) == 1:
            # Among equal items, the matcher may take one that was edited for one that was added.
            opcodes = [("replace", 0, len(old), 0, len(old))]
        for _, *bounds in opcodes:
            for was, now in zip_longest(range(*bounds[:2]), range(*bounds[2:])):
                if now is None:
                    yield _Slot(was)
                elif was is None:
                    yield _Slot(None, value=new[now])
                else:
                    yield _Slot(
                        was, self._edited_part(span, span.parts[was], node.value[was], new[now])
                    )

    def _entries(self, span: Span, node: Node, new: dict[str, Any]) -> Iterator[_Slot]:
        keys = {id(child): key for key, child in node.entries().items()}
        own = [keys.get(id(part.value.node)) for part in span.parts]
        merged = [key for key in node.entries() if key not in own]
        added = {key: value for key, value in new.items() if key not in node.value}
        if not self._keep_aliases:
            # Only a key of the mapping's own can override or empty a merged one.
            added |= {k: new.get(k) for k in merged if not _same(node.value[k].plain(), new.get(k))}
        renamed = dict(zip(node.entries(), new, strict=False))
        for index, (part, key) in enumerate(zip(span.parts, own, strict=True)):
            if key is None:  # Normalizing dropped this key: it is empty, or only holds anchors.
                name = spelling.keyword(part.key or "")
                name = f"{name}s" if f"{name}s" in added else name
                edits = self._replaced(span, part, added.pop(name)) if name in added else []
                yield _Slot(index, edits)
            elif key in new:
                yield _Slot(index, self._edited_part(span, part, node.value[key], new[key]))
            elif renamed.get(key) in added and renamed[key] not in node.value:
                name = self._inline(renamed[key])
                inner = self._edited_part(span, part, node.value[key], added.pop(renamed[key]))
                yield _Slot(index, [Splice(part.start, _head_end(span, part), name), *inner])
            else:
                yield _Slot(index)
        for name, value in added.items():
            yield _Slot(None, key=name, value=value)

    def _edited_part(self, parent: Span, part: Part, node: Node, new: Any) -> list[Splice]:
        old = part.value
        if (splices := self._in_place(old, node, new)) is not None:
            return splices
        lacks_its_list = isinstance(node.value, list) and old.parts and old.parts[0].key is not None
        if lacks_its_list and isinstance(new, list) and len(new) > 1:
            first = self._in_place(old, node.value[0], new[0])
            if first is not None and (listed := self._as_first_item(parent, part, first, new[1:])):
                return listed
        # A short form stays short: `after: ju` stands for `after: {flight: ju}`.
        while not old.parts and not old.is_alias and (inner := _unwrapped(node, new)):
            node, new = inner
        return self._replaced(parent, part, new)

    def _as_first_item(
        self, parent: Span, part: Part, first: list[Splice], more: list[Any]
    ) -> list[Splice] | None:
        """A record that was written without its list becomes the list's first item."""
        spans, old = self._spans, part.value
        if old.flow and (parent.flow or spans.lines(part.start, old.start)):
            rest = "".join(f", {self._inline(one)}" for one in more)
            return [Splice(old.start, old.start, "["), *first, Splice(old.end, old.end, rest + "]")]
        if old.flow:
            indent = spans.indent(parent.start) + "  "
            gap = len(self._text[: old.start].rstrip())
            dash = Splice(gap, old.start, f"{self._line_end}{indent}- ")
        elif len(spans.indent(old.start)) - 2 >= len(spans.indent(parent.start)):
            indent, dash = spans.indent(old.start)[2:], Splice(old.start - 2, old.start, "- ")
        else:
            return None
        return [dash, *first, self._added(part.end, indent, [f"- {self._inline(o)}" for o in more])]

    def _promoted(self, span: Span, node: Node, new: dict[str, Any]) -> list[Splice] | None:
        """Replace a record by one that it holds, as when the first order of a chain is removed.

        Any keys that the inner record gains are left for another pass.
        """
        if all(node.get(key).plain() == value for key, value in new.items()):
            return None
        for part in span.parts:
            inner, spans = part.value, self._spans
            held = inner.node.plain() if inner.node and inner.parts and inner.parts[0].key else None
            if not isinstance(held, dict) or not held or not held.items() <= new.items():
                continue
            lead = self._comments_before(span.start, inner.start)
            splices = [Splice(span.start, inner.start, lead)]
            if span.flow:
                return [*splices, Splice(inner.end, span.end)]
            shift = len(spans.indent(inner.start)) - len(spans.indent(span.start))
            for line in [] if inner.flow else spans.lines(inner.start, inner.end):
                if self._text.startswith(" " * shift, line):
                    splices.append(Splice(line, line + shift))
            return [*splices, *self._without_lines(spans.lines(part.end, span.end))]
        return None

    def _replaced(self, parent: Span, part: Part, new: Any) -> list[Splice]:
        """Replace a part's whole value, and keep the comments that were inside it."""
        spans, old, start = self._spans, part.value, _head_end(parent, part)
        anchor = f"&{old.anchor} " if old.anchor else ""
        as_block = part.key is not None and not parent.flow and _needs_block_style(new)
        on_one_line = old.flow and not as_block and not spans.lines(old.start, old.end)
        if old.start < old.end and (parent.flow or on_one_line):
            lead = self._comments_before(old.start, old.end)
            return [Splice(old.start, old.end, lead + anchor + self._inline(new))]
        colon = "" if part.key is None else ":"
        head = colon + ("" if as_block else f" {anchor}{self._inline(new)}")
        if parent.flow:
            return [Splice(start, max(start, old.end), head)]
        splices, indent = [Splice(start, spans.code_end(start), head)], spans.indent(parent.start)
        for line in spans.lines(start, part.end):
            if (comment := spans.comment(line)) is None:
                splices.append(Splice(line, spans.next_line(line)))
            elif spans.code_end(line) > line:
                splices.append(Splice(line, comment, indent + "  "))
        return [*splices, self._added(part.end, indent, self._inner_lines(new) if as_block else [])]

    def _edited_collection(self, span: Span, slots: list[_Slot]) -> list[Splice] | None:
        kept = [one.old for one in slots if one.old is not None and one.splices is not None]
        if not kept:
            return None
        splices: list[Splice] = []
        previous, indent = None, self._spans.indent(span.start)
        for slot in slots:
            if slot.old is None:
                lines = self._lines_of(span, slot.key, slot.value)
                if previous is None:
                    at, gap = span.parts[kept[0]].start, self._line_end + indent
                    splices += [Splice(at, at, one + (", " if span.flow else gap)) for one in lines]
                elif span.flow:
                    splices.append(Splice(previous.end, previous.end, f", {lines[0]}"))
                else:
                    splices.append(self._added(previous.end, indent, lines))
            elif slot.splices is None:
                splices += self._removed(span, slot.old, kept)
            else:
                splices += slot.splices
                previous = span.parts[slot.old]
        return splices

    def _removed(self, span: Span, index: int, kept: list[int]) -> list[Splice]:
        """A comment on a line of its own stays, even where the part goes."""
        spans, text, parts, part = self._spans, self._text, span.parts, span.parts[index]
        if span.flow:
            one, other = parts[index : index + 2] if index < kept[-1] else (parts[index - 1], part)
            comma = _TO_A_COMMA.match(text, one.end)
            gap = Splice(one.end, other.start)
            if comma and "#" in text[one.end : other.start]:
                gap = Splice(comma.end() - 1, comma.end())
            return [Splice(part.start, part.end), gap]
        lines = spans.lines(part.start, part.end)
        if not text[spans.line_start(part.start) : part.start].strip():
            return self._without_lines([spans.line_start(part.start), *lines])
        # It shares its line with a dash, which the next part to be kept takes over.
        follower = parts[kept[0]].start
        between = spans.lines(part.start, follower)
        if any(text[line:follower].lstrip().startswith("#") for line in between):
            first_line = Splice(part.start, spans.next_line(part.start) - 1)
            return [first_line, *self._without_lines(lines)]
        return [Splice(part.start, follower)]

    def _without_lines(self, lines: list[int]) -> list[Splice]:
        spans = self._spans
        return [Splice(at, spans.next_line(at)) for at in lines if spans.code_end(at) > at]

    def _comments_before(self, start: int, end: int) -> str:
        """The comments between two places, laid out so that a value can follow at the first."""
        spans = self._spans
        found = [spans.comment(line) for line in [start, *spans.lines(start, end)]]
        return "".join(
            spans.typed(at, spans.next_line(at)) + spans.indent(start)
            for at in found
            if at is not None and at < end
        )

    def _added(self, after: int, indent: str, lines: list[str]) -> Splice:
        at = self._spans.next_line(after)
        return Splice(at, at, "".join(indent + line + self._line_end for line in lines))

    def _lines_of(self, parent: Span, key: str | None, value: Any) -> list[str]:
        if key is None:
            return [self._inline(value) if parent.flow else f"- {self._inline(value)}"]
        if parent.flow or not _needs_block_style(value):
            return [f"{self._inline(key)}: {self._inline(value)}"]
        return [f"{self._inline(key)}:", *self._inner_lines(value)]

    def _inner_lines(self, value: Any) -> list[str]:
        if isinstance(value, dict):
            return [f"  {self._inline(name)}: {self._inline(one)}" for name, one in value.items()]
        return [f"  - {self._inline(one)}" for one in value]

    def _inline(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False) if self._as_json else one_line(value)


def _head_end(parent: Span, part: Part) -> int:
    """Where the part's key, or its dash, ends."""
    return part.start + (not parent.flow if part.key is None else len(part.key))


def _canonical(value: Any) -> str:
    """Text by which to compare values. It is the same for 3 and "3", as in a file."""
    return json.dumps(from_python(value).plain(), sort_keys=True)


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) or _canonical(one) == _canonical(other)


def _unwrapped(node: Node, new: Any) -> tuple[Node, Any] | None:
    """What two lists of one item hold, or two records of the same one key."""
    if len(node.children()) != 1 or not isinstance(new, type(node.value)) or len(new) != 1:
        return None
    ((key, child),) = node.children()
    if isinstance(new, list):
        return child, new[0]
    return (child, new[key]) if key in new else None


def _needs_block_style(value: Any) -> bool:
    """Named entries and lists of records get a line each."""
    if isinstance(value, dict):
        nested = [isinstance(one, dict | list) for key, one in value.items() if key != "from"]
        return bool(nested) and all(nested)
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) for one in value)
