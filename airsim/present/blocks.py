"""A report as a list of blocks, which the terminal and the page each show in their own way."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from airsim.base.errors import Notice
from airsim.base.language import tr

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Text:
    text: str
    tone: str = "plain"  # or answer, note, warning


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Command:
    """Something to type, with what it does."""

    caption: str
    command: str


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1  # how many columns, from the left, hold words and not numbers
    note: str = ""
    links: Sequence[str] = ()  # on a page, where each row's second cell leads


@dataclass(frozen=True)
class Line:
    event: int  # its place among the events
    depth: int  # 0 for a turn, 1 for what happens in it, 2 for what happens in a stage
    kind: str
    text: str


@dataclass(frozen=True)
class Log:
    lines: Sequence[Line]


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    draw: Callable[[], "Figure"]

    @staticmethod
    def titled(
        name: str, title: str, draw: Callable[..., "Figure"], *args: Any, **kw: Any
    ) -> "Plot":
        """A plot whose caption is also its title, which `draw` takes as its first argument."""
        return Plot(name, title, partial(draw, title, *args, **kw))


Block = Heading | Text | Command | Table | Log


@dataclass
class Report:
    title: str
    blocks: list[Block] = field(default_factory=list)

    def answer(self, *texts: str) -> None:
        self.blocks += [Text(text, "answer") for text in texts]

    def say(self, *texts: str) -> None:
        self.blocks += map(Text, texts)

    def note(self, *texts: str) -> None:
        self.blocks += [Text(text, "note") for text in texts]

    def add(self, *blocks: Block) -> None:
        self.blocks += blocks

    @property
    def opening_answers(self) -> int:
        """How many answers the report begins with."""
        return len(list(takewhile(is_answer, self.blocks)))


def number(value: float | None, digits: int = 2, *, signed: bool = False) -> str:
    if value is None:
        return "-"
    text = f"{value:{'+' if signed else ''}.{digits}f}"
    return text.lstrip("+-") if float(text) == 0 else text


def short(value: float) -> str:
    """A score or count, with no decimals that it does not need."""
    return number(value).rstrip("0").rstrip(".")


def percent(share: float | None, *, signed: bool = False) -> str:
    """A chance that is not 0 or 1 never reads as either."""
    if share is None:
        return "-"
    if not signed and 1e-12 < share < 0.0005:
        return "<0.1%"
    if not signed and 0.9995 < share < 1 - 1e-9:
        return ">99.9%"
    return number(100 * share, 1, signed=signed) + "%"


def clipped(text: str, most: int = 28) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def markdown(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        escaped = (re.sub(r"([\\|*_`<>\[\]&])", r"\\\1", cell) for cell in cells)
        return f"| {' | '.join(escaped)} |"

    rule = "|" + "".join("---|" if n < table.words else "--:|" for n in range(len(table.headings)))
    return "\n".join([line(table.headings), rule, *map(line, table.rows)]) + "\n"


def as_markdown(report: Report) -> str:
    parts = [f"# {report.title}"]
    for block in report.blocks:
        if isinstance(block, Table) and block.rows:
            parts += [block.title, markdown(block).rstrip(), block.note]
        elif isinstance(block, Log):
            parts.append("\n".join("    " + "  " * line.depth + line.text for line in block.lines))
        elif isinstance(block, Command):
            parts.append(f"{block.caption}: `{block.command}`")
        elif isinstance(block, Heading | Text):
            parts.append(f"## {block.text}" if isinstance(block, Heading) else block.text)
    return "\n\n".join(filter(None, parts)) + "\n"


def bbcode(table: Table) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        # Forums agree on no escape for a bracket, so it becomes its full-width twin.
        safe = (cell.replace("[", "［").replace("]", "］") for cell in cells)
        return "[tr]" + "".join(f"[{tag}]{cell}[/{tag}]" for cell in safe) + "[/tr]"

    rows = [line(table.headings, "th"), *(line(row, "td") for row in table.rows)]
    return "\n".join(["[table]", *rows, "[/table]"]) + "\n"


def warnings(notices: Iterable[Notice]) -> list[Block]:
    return [Text(tr("Warning: {text}", text=notice), "warning") for notice in notices]


def numbered(name: str, number: int, is_one_of_several: bool) -> str:
    """The name of a file, with a number only where that is needed to tell it from others."""
    return f"{name}-{number}" if is_one_of_several else name


def is_answer(block: Block) -> bool:
    return isinstance(block, Text) and block.tone == "answer"
