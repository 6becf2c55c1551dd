"""The rows of a sheet as text, and how a CSV file gives them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from airsim.base import maxima
from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr

DELIMITERS = ",;\t|"
_UNCLOSED = phrase(
    'a quote (") opens a cell in this row and is never closed; close it, or remove it'
)


@dataclass
class Row:
    """Only the cells that hold something, by column from 0."""

    line: int
    cells: dict[int, str]
    faults: dict[int, str] = field(default_factory=dict)  # why a cell has no value to read
    spans: dict[int, int] = field(default_factory=dict)  # the last column of a merged cell
    numbers: set[int] = field(default_factory=set)  # the cells that a workbook stores as numbers
    quoted_delimiters: int = 0  # how many stand inside cells that run over several lines
    is_hidden: bool = False
    struck_out: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    name: str = ""  # in a workbook
    delimiter: str = ""  # in a CSV file
    is_hidden: bool = False
    hidden_columns: set[int] = field(default_factory=set)


def csv_rows(text: str, delimiter: str, file: str) -> Iterator[Row]:
    if text.count("\n") > 10 * maxima.FLIGHTS or sum(map(text.count, ",;\t")) > 2 * maxima.VALUES:
        raise InputError(Problem(too_many_values(), file))
    # With an empty line at the end, a quote that is left open always runs past its own line.
    lines = [f"{line}\n" for line in (*text.split("\n"), "")]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                # Only these rows are held to the standard, which refuses a cell such as "A" team.
                tight = [re.sub('" +', '"', line) for line in lines[start : reader.line_num]]
                list(csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True))
            if filled := {n: cell.strip() for n, cell in enumerate(cells) if cell.strip()}:
                quoted = sum(cell.count(delimiter) for cell in cells if "\n" in cell)
                yield Row(start + 1, filled, quoted_delimiters=quoted)
            start = reader.line_num
    except csv.Error as error:
        message = tr("this is not valid CSV: {error}", error=error)
        if '"' in lines[start]:
            message = tr(_UNCLOSED)
        raise InputError(Problem(message, file, start + 1)) from None


def error_in_cell(text: str) -> str:
    return tr(
        "{text} is a spreadsheet's error, and not a value; mend the formula in this cell", text=text
    )


def too_many_values() -> str:
    return tr("the table is over the limit of {limit:,} values", limit=maxima.VALUES)
