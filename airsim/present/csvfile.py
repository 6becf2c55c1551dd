"""CSV as airsim writes it: plain, or as a Russian Excel opens it in columns."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TextIO

from airsim.base import files, spelling

PLAIN = "plain"
# The delimiter and the decimal mark.
_DIALECTS = {PLAIN: (",", "."), "excel-ru": (";", ",")}
_current: ContextVar[str] = ContextVar("csv", default=PLAIN)


@contextmanager
def writing(dialect: str | None) -> Iterator[None]:
    token = _current.set(spelling.one_of("csv", dialect or PLAIN, _DIALECTS))
    try:
        yield
    finally:
        _current.reset(token)


def unless_plain() -> str | None:
    return None if _current.get() == PLAIN else _current.get()


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    _write(text, rows, "\n")
    return text.getvalue()


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    # Excel takes a file for UTF-8 only if it begins with a byte order mark.
    with (
        files.replacing(path) as scratch,
        scratch.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        _write(file, rows, "\r\n")


def _write(file: TextIO, rows: Iterable[Sequence[object]], line_end: str) -> None:
    delimiter, mark = _DIALECTS[_current.get()]
    writer = csv.writer(file, delimiter=delimiter, lineterminator=line_end)
    writer.writerows([_cell(value, mark) for value in row] for row in rows)


def _cell(value: object, decimal_mark: str) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else str(value).replace(".", decimal_mark)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return value
