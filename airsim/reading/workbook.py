"""The sheets of an .xlsx workbook, with each cell as the text that a CSV file would hold."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from airsim.base import maxima
from airsim.base.errors import InputError, Problem, hushed
from airsim.base.language import tr
from airsim.reading.rows import Row, Sheet, error_in_cell, too_many_values
from airsim.reading.text import clean
from airsim.reading.workbookparts import SheetFacts, bare_workbook

_LAST_ROW = 1_048_576
# openpyxl pads each row up to its last filled cell, so the padding has a limit too.
_MOST_CELLS = 100 * maxima.VALUES


def read_workbook(data: bytes, file: str) -> list[Sheet]:
    try:
        packed, facts = bare_workbook(data, file)
        # openpyxl warns of the parts that it could not write back, and nothing is written here.
        with hushed():
            book = openpyxl.load_workbook(packed, read_only=True, data_only=True, keep_links=False)
            return [_sheet(sheet, facts[sheet.title], file) for sheet in book.worksheets]
    except InputError:
        raise
    except Exception as error:  # A damaged file fails anywhere in zipfile, zlib, XML or openpyxl.
        message = tr(
            "this workbook is damaged; open it in a spreadsheet and save it again as .xlsx"
        )
        raise InputError(Problem(message, file)) from error


def _sheet(sheet: Any, facts: SheetFacts, file: str) -> Sheet:
    rows, count = [], 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if (count := count + len(cells)) > _MOST_CELLS or line > _LAST_ROW:
            raise InputError(Problem(too_many_values(), file))
        if cells and (row := _row(line, cells, facts, file)).cells:
            rows.append(row)
    _fill_down(rows, map(CellRange, facts.merged), file)
    columns = {column for row in rows for column in row.cells}
    hidden = {n for n in columns if any(n + 1 in span for span in facts.hidden_columns)}
    return Sheet(rows, sheet.title, is_hidden=sheet.sheet_state != "visible", hidden_columns=hidden)


def _row(line: int, cells: Iterable[Any], facts: SheetFacts, file: str) -> Row:
    row = Row(line, {}, is_hidden=line in facts.hidden_rows)
    for column, cell in enumerate(cells):
        if formula := facts.uncalculated.get((line, column + 1)):
            row.cells[column], row.faults[column] = formula, _no_result(cell.coordinate)
        elif cell.value is not None:
            _take(cell, row, column, file)
    return row


def _take(cell: Any, row: Row, column: int, file: str) -> None:
    text = _text(cell.value, cell.number_format)
    try:
        text = clean(text, file).strip()
    except InputError as error:
        row.faults[column] = error.errors[0].message
    if text:
        row.cells[column] = text
        if cell.has_style and cell.font.strike:
            row.struck_out.add(column)
    if cell.data_type == "n":
        row.numbers.add(column)
    elif cell.data_type == "e":
        row.faults[column] = error_in_cell(text)


def _no_result(cell: str) -> str:
    return tr(
        "the formula in {cell} has not been calculated; open the workbook in a spreadsheet and "
        "save it (in LibreOffice, press Ctrl+Shift+F9 first)",
        cell=cell,
    )


def _text(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.date | datetime.time):
        return str(value).removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return unescape(str(value))
    text = f"{value:.15g}"  # as many digits as a spreadsheet keeps
    padded = re.fullmatch(r"(00+)(?:[.](0+))?", number_format.partition(";")[0])
    if padded is None or "e" in text:
        return text
    whole, _, decimals = text.partition(".")
    return f"{whole.zfill(len(padded[1]))}.{decimals.ljust(len(padded[2] or ''), '0')}".rstrip(".")


def _fill_down(rows: list[Row], merged: Iterable[CellRange], file: str) -> None:
    """A merged cell stands in each of its rows, except one that has nothing of its own."""
    lines, filled = [row.line for row in rows], 0
    for area in merged:
        covered = rows[bisect_left(lines, area.min_row) : bisect_right(lines, area.max_row)]
        column = area.min_col - 1
        if not covered or covered[0].line != area.min_row or column not in covered[0].cells:
            continue
        filled += len(covered)
        if filled > maxima.VALUES:
            raise InputError(Problem(too_many_values(), file))
        for row in covered:
            row.cells[column], row.spans[column] = covered[0].cells[column], area.max_col - 1
            row.numbers |= covered[0].numbers & {column}
            if column in covered[0].faults:
                row.faults[column] = covered[0].faults[column]
