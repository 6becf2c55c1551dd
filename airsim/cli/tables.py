"""Fitting a table to the width of a screen, with no figure cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len

WIDEST = 100
GAP = 2
_READABLE = 22  # Words are squeezed into fewer columns only if that saves splitting the table.
_LONGEST_WORD = 36  # A longer one may be folded.


@dataclass(frozen=True)
class ScreenColumn:
    heading: str
    cells: Sequence[str]
    numeric: bool
    width: int


def panels(rows: Sequence[Sequence[str]], words: int, room: int) -> list[list[ScreenColumn]]:
    """The table whole, or else in parts that each repeat the names of its rows.

    `rows` begin with the headings. Headings and words wrap first, and then each interval in
    brackets goes under its figure.
    """
    columns = [
        ScreenColumn(heading, cells, n >= words, max(1, *map(cell_len, (heading, *cells))))
        for n, (heading, *cells) in enumerate(zip(*rows, strict=True))
    ]
    stacked = list(map(_stacked, columns))
    for layout, least in ((columns, _READABLE), (stacked, _READABLE), (stacked, 0)):
        if _width(fitted := _squeezed(layout, room, least)) <= room:
            return [fitted]
    figures = _squeezed(stacked[words:], 0, 0)
    widest = max((column.width + GAP for column in figures), default=0)
    names = _squeezed(stacked[:words], min(room // 2, room - widest), 0)
    parts: list[list[ScreenColumn]] = []
    for column in figures:
        if not parts or _width([*parts[-1], column]) > room:
            parts.append([*names])
        parts[-1].append(column)
    return parts or [fitted]


def _width(columns: Sequence[ScreenColumn]) -> int:
    return sum(column.width + GAP for column in columns) - GAP


def _stacked(column: ScreenColumn) -> ScreenColumn:
    if not column.numeric:
        return column
    cells = [cell.replace(" (", "\n(", 1) for cell in column.cells]
    lines = [column.heading, *(line for cell in cells for line in cell.splitlines())]
    return replace(column, cells=cells, width=max(1, *map(cell_len, lines)))


def _narrowest(column: ScreenColumn, least: int) -> int:
    """Words wrap, and figures never do."""
    texts = [column.heading] if column.numeric else [column.heading, *column.cells]
    word = max((cell_len(word) for text in texts for word in text.split()), default=1)
    lines = (line for cell in column.cells for line in cell.splitlines())
    rest = max(map(cell_len, lines), default=1) if column.numeric else least
    return min(column.width, max(min(word, _LONGEST_WORD), rest))


def _squeezed(columns: Sequence[ScreenColumn], room: int, least: int) -> list[ScreenColumn]:
    """The columns narrowed towards `room`: first the headings of figures, then the widest."""
    widths, excess = [column.width for column in columns], _width(columns) - room
    if excess <= 0:
        return list(columns)
    floors = [_narrowest(column, least) for column in columns]
    for n in sorted(range(len(columns)), key=lambda n: floors[n] - widths[n]):
        if columns[n].numeric and excess > 0:
            excess, widths[n] = excess - (widths[n] - floors[n]), floors[n]
    while excess > 0 and (loose := [n for n, floor in enumerate(floors) if widths[n] > floor]):
        widths[max(loose, key=widths.__getitem__)] -= 1
        excess -= 1
    return [replace(column, width=width) for column, width in zip(columns, widths, strict=True)]
