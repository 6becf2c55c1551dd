"""The sheets of an .xlsx workbook, with each cell as the text that a CSV file would hold."""

import datetime
import io
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from airsim import limits
from airsim.errors import InputError, Problem, hushed
from airsim.language import phrase, tr
from airsim.reading.rows import Row, Sheet, error_in_cell, too_many_values
from airsim.reading.text import clean

_NO_RESULT = phrase(
    "this formula has no stored result; open the workbook in a spreadsheet and save it"
)


def read_workbook(data: bytes, file: str) -> list[Sheet]:
    try:
        _check_archive(zipfile.ZipFile(io.BytesIO(data)), file)
        # openpyxl warns of the parts that it could not write back, and nothing is written here.
        with hushed():
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
            return [Sheet(_rows(sheet, file), sheet.title) for sheet in book.worksheets]
    except InputError:
        raise
    except Exception as error:  # A damaged file fails anywhere in zipfile, zlib, XML or openpyxl.
        message = tr(
            "this workbook is damaged; open it in a spreadsheet and save it again as .xlsx"
        )
        raise InputError(Problem(message, file)) from error


def _check_archive(archive: zipfile.ZipFile, file: str) -> None:
    names = archive.namelist()
    if "content.xml" in names:
        message = tr("this is an OpenDocument file (.ods); save it as .xlsx or CSV")
    elif not any(name.startswith("xl/") and name.endswith("workbook.xml") for name in names):
        message = tr("this document or archive is not an .xlsx workbook; save it as .xlsx or CSV")
    elif sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
        message = tr(
            "unpacked, the workbook is over the limit of {limit:,} bytes",
            limit=limits.UNPACKED_BYTES,
        )
    elif sum(_values_in(archive.read(name)) for name in names) > limits.VALUES:
        message = too_many_values()
    else:
        return
    raise InputError(Problem(message, file))


def _values_in(part: bytes) -> int:
    """A filled cell has a closing tag. Counting those is far quicker than parsing."""
    return part.count(b"</c>") + part.count(b":c>")


class _Parser(WorkSheetParser):
    """Gives results, formulas and merged cells in one pass.

    openpyxl's own worksheets need two, and make an object for each empty cell of a merged range.
    """

    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        # A formula whose result is empty text has the type `str`.
        is_formula = element.find(FORMULA_TAG) is not None
        if is_formula and cell["value"] is None and cell["data_type"] != "str":
            cell |= {"value": f"={element.findtext(FORMULA_TAG)}", "data_type": "f"}
        return cell


def _rows(sheet: Any, file: str) -> list[Row]:
    book = sheet.parent
    with sheet._get_source() as source:
        parser = _Parser(source, sheet._shared_strings, True, book.epoch, book._date_formats)
        rows = [_row(line, _filled(sheet, cells), file) for line, cells in parser.parse()]
    rows = sorted((row for row in rows if row.cells), key=lambda row: row.line)
    _fill_down(rows, parser.merged_cells.mergeCell if parser.merged_cells else (), file)
    return rows


def _filled(sheet: Any, cells: list[Any]) -> Iterator[Any]:
    return (ReadOnlyCell(sheet, **cell) for cell in cells if cell["value"] is not None)


def _row(line: int, cells: Iterator[Any], file: str) -> Row:
    row = Row(line, {})
    for cell in cells:
        column, text = cell.column - 1, _text(cell.value, cell.number_format)
        try:
            text = clean(text, file).strip()
        except InputError as error:
            row.faults[column] = error.errors[0].message
        if text:
            row.cells[column] = text
        if cell.data_type == "f":
            row.faults[column] = tr(_NO_RESULT)
        elif cell.data_type == "n":
            row.numbers.add(column)
        elif cell.data_type == "e":
            row.faults[column] = error_in_cell(text)
    return row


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


def _fill_down(rows: list[Row], merged: Any, file: str) -> None:
    """A merged cell stands in each of its rows, except one that has nothing of its own."""
    lines, filled = [row.line for row in rows], 0
    for area in merged:
        covered = rows[bisect_left(lines, area.min_row) : bisect_right(lines, area.max_row)]
        column = area.min_col - 1
        if not covered or covered[0].line != area.min_row or column not in covered[0].cells:
            continue
        filled += len(covered)
        if filled > limits.VALUES:
            raise InputError(Problem(too_many_values(), file))
        for row in covered:
            row.cells[column], row.spans[column] = covered[0].cells[column], area.max_col - 1
            row.numbers |= covered[0].numbers & {column}
            if column in covered[0].faults:
                row.faults[column] = covered[0].faults[column]
