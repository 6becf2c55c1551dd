"""YAML and JSON to a tree of nodes, and plain data back to readable YAML."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from yaml import MarkedYAMLError, YAMLError, events

from airsim.base import maxima
from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.reading.dialect import BULLETS, CURLY_QUOTES, for_parser, restored
from airsim.reading.nodes import Node, too_deep
from airsim.reading.text import UNCLEAN, read_text

_NULLS = ("", "~", "null", "Null", "NULL")
# Text that would not be read back as it is: other YAML readers take 0806 for a number and `no`
# for false, and this one changes bullets, curly quotes and odd spaces.
_NEEDS_QUOTES = re.compile(
    r"^(?i:[0-9_:.]+|[-+]?[0-9._]+(e[-+]?[0-9]+)|[-+]0[0-9_]+|0o[0-7]+|y|n|yes|no|on|off)$"
    rf"|^[{BULLETS}:?]|[\n\t{CURLY_QUOTES}]|(?<!\w)[\"']|{UNCLEAN.pattern}"
)
# The parser's commonest error texts, listed here so that they get translated.
_COMPLAINTS = (
    phrase("did not find expected key"),
    phrase("did not find expected node content"),
    phrase("did not find expected '-' indicator"),
    phrase("did not find expected ',' or ']'"),
    phrase("did not find expected ',' or '}'"),
    phrase("did not find expected <document start>"),
    phrase("did not find expected alphabetic or numeric character"),
    phrase("did not find expected comment or line break"),
    phrase("could not find expected ':'"),
    phrase("mapping values are not allowed in this context"),
    phrase("block sequence entries are not allowed in this context"),
    phrase("found character that cannot start any token"),
    phrase("found unexpected ':'"),
    phrase("found unexpected end of stream"),
    phrase("found unknown escape character"),
    phrase("while parsing a block mapping"),
    phrase("while parsing a block collection"),
    phrase("while parsing a block node"),
    phrase("while parsing a flow mapping"),
    phrase("while parsing a flow sequence"),
    phrase("while parsing a flow node"),
    phrase("while parsing a quoted scalar"),
    phrase("while scanning a quoted scalar"),
    phrase("while scanning a plain scalar"),
    phrase("while scanning a simple key"),
)


def read_yaml(path: Path, problems: list[Problem]) -> Node:
    """The file's tree. Faults that leave it readable go to `problems`; the others are raised."""
    return parse_mapping(read_text(path, problems), str(path), problems)


def parse_mapping(text: str, path: str, problems: list[Problem]) -> Node:
    root = parse_yaml(text, path, problems)
    if not isinstance(root.value, dict):
        message = tr("the file does not hold `key: value` lines")
        if root.value is None:
            message = tr("the file is empty")
        raise InputError(Problem(message, str(path), root.line or 1))
    return root


def parse_yaml(text: str, file: str | None, problems: list[Problem]) -> Node:
    reader = _Reader(file)
    try:
        root = reader.read(parser_events(for_parser(text)))
    except InputError:
        raise
    except (YAMLError, ValueError) as error:
        raise InputError(*_syntax_problems(error, text, file)) from None
    problems += reader.problems
    return root


def parser_events(text: str) -> Iterator[Any]:
    """Parse with libyaml where PyYAML has it, since the parser in Python is far slower."""
    stream: Iterator[Any] = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return stream


def _syntax_problems(error: Exception, text: str, file: str | None) -> list[Problem]:
    tabs = [n for n, line in enumerate(text.split("\n"), 1) if re.match(r" *\t\s*[^#\s]", line)]
    if tabs:
        message = tr("this line is indented with a tab; use spaces")
        return [Problem(message, file, line) for line in tabs[:20]]
    if not isinstance(error, MarkedYAMLError) or error.problem_mark is None:
        return [Problem(tr("this is not valid YAML: {reason}", reason=error), file, 1)]
    line = min(error.problem_mark.line + 1, text.rstrip().count("\n") + 1)
    if "nesting depth" in str(error.problem):  # The parser reads ahead, and has a limit of its own.
        return [Problem(too_deep(), file, line)]
    message = tr("this is not valid YAML: {reason}", reason=tr(str(error.problem)))
    if error.context_mark is not None and error.context_mark.line + 1 != line:
        message += tr(
            " ({context}, begun on line {line})",
            context=tr(str(error.context)),
            line=error.context_mark.line + 1,
        )
    advice = tr("Check the indentation and brackets, and put quotes round text that has a colon")
    return [Problem(f"{message}. {advice}", file, line)]


class _Reader:
    """Builds the tree from parser events, which keep each scalar's own text."""

    def __init__(self, file: str | None) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        self.count = 0
        self.deepest = 0

    def read(self, stream: Iterator[Any]) -> Node:
        root = Node(None, self.file, 1)
        for event in stream:
            if isinstance(event, events.DocumentStartEvent):
                document = self._node(next(stream), stream, 0)
                if root.value is not None and document.value is not None:
                    message = tr("a second document begins here; remove ---")
                    raise InputError(document.problem(message))
                root = root if document.value is None else document
        return root

    def _node(self, event: Any, stream: Iterator[Any], depth: int) -> Node:
        node = Node(None, self.file, event.start_mark.line + 1)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self.anchors:
                message = tr(
                    "no anchor &{anchor} ends before this line", anchor=restored(event.anchor or "")
                )
                raise InputError(node.problem(message))
            original, size, height = self.anchors[event.anchor]
            self._count(node, size, depth + height)
            return original.clone()
        counted, deepest = self.count, self.deepest
        self.deepest = 0
        self._count(node, 1, depth)
        tag = restored(event.tag or "")
        if tag and not re.search(":(str|int|float|bool|null|map|seq|merge)$", tag):
            message = tr("the tag {tag} means nothing here; remove it", tag=tag)
            self.problems.append(node.problem(message))
        if isinstance(event, events.ScalarEvent):
            if event.style or event.value not in _NULLS:
                node.value = restored(event.value, escapes=event.style == '"')
            node.is_blank = node.value is None and not event.value
        elif isinstance(event, events.SequenceStartEvent):
            node.value = []
            while not isinstance(item := next(stream), events.SequenceEndEvent):
                node.value.append(self._node(item, stream, depth + 1))
        else:
            node.value = self._mapping(stream, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = node, self.count - counted, self.deepest - depth
        self.deepest = max(deepest, self.deepest)
        return node

    def _mapping(self, stream: Iterator[Any], depth: int) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while not isinstance(event := next(stream), events.MappingEndEvent):
            key, child = self._node(event, stream, depth), self._node(next(stream), stream, depth)
            child.line = key.line
            name = event.value if key.value is None and hasattr(event, "value") else key.value
            if not isinstance(name, str):
                self.problems.append(key.problem(tr("a key must be plain text")))
            elif name == "<<" and not getattr(event, "style", None):
                for source in child.value if isinstance(child.value, list) else [child]:
                    if not isinstance(source.value, dict):
                        self.problems.append(child.problem(tr("<< can only merge keys and values")))
                    merged = source.entries() | merged
            elif name in own:
                self.problems.append(duplicate(name, own[name], child))
            else:
                own[name] = child
        return merged | own

    def _count(self, node: Node, values: int, depth: int) -> None:
        self.count += values
        self.deepest = max(self.deepest, depth)
        if depth > maxima.NESTING:
            raise InputError(node.problem(too_deep()))
        if self.count > maxima.VALUES:
            message = tr(
                "the file is over the limit of {limit:,} values, aliases included",
                limit=maxima.VALUES,
            )
            raise InputError(node.problem(message))


def duplicate(key: str, first: Node, second: Node) -> Problem:
    where = tr(" (first on line {line})", line=first.line) if first.line else ""
    message = tr("duplicate key {key!r}{where}; keep one of the two", key=key, where=where)
    return Problem(message, second.file, second.line, second.path or key)


class _Dumper(yaml.SafeDumper):
    """Lays YAML out as a person would, with a short list or mapping on one line."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)  # A list is indented below its key.

    def represent_data(self, data: Any) -> yaml.Node:
        node = super().represent_data(data)
        if isinstance(node, yaml.CollectionNode):
            node.flow_style = len(str(data)) <= 100
        elif isinstance(node, yaml.ScalarNode) and isinstance(data, str):
            node.style = '"' if _NEEDS_QUOTES.search(data) else None
        return node


def dump_yaml(data: Any, comment: str = "", *, inline: bool = False) -> str:
    text = io.StringIO()
    dumper = _Dumper(text, allow_unicode=True, width=maxima.FILE_BYTES, sort_keys=False)
    root = dumper.represent_data(data)
    if isinstance(root, yaml.CollectionNode):
        root.flow_style = inline  # All that lies inside brackets is in brackets too.
    dumper.open()
    dumper.serialize(root)
    dumper.close()
    written = "".join(f"# {line}\n" for line in comment.splitlines()) + text.getvalue()
    return UNCLEAN.sub(lambda match: f"\\u{ord(match[0]):04X}", written)


def one_line(value: Any) -> str:
    """A value as it would be typed on one line."""
    return dump_yaml([value], inline=True).strip()[1:-1]


def cell_text(value: Any) -> str:
    """A value as a table shows it."""
    return value if isinstance(value, str) else one_line(value)
