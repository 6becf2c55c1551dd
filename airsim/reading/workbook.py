"""The sheets of an .xlsx workbook, with each cell as the text that a CSV file would hold.

Each sheet is cut down to its cells before openpyxl sees it. openpyxl would refuse a whole workbook
over an unexpected filter or print setting, and does not know Excel's Strict format, which differs
here only in its namespaces.
"""

import datetime
import io
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import openpyxl
from openpyxl.utils import coordinate_to_tuple
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from airsim.base import maxima
from airsim.base.errors import InputError, Problem, ignoring_warnings
from airsim.base.language import tr
from airsim.reading.rows import Row, Sheet, error_in_cell, too_many_values
from airsim.reading.text import clean

_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}
_TRUE = ("1", "true")


_LAST_ROW = 1_048_576
# openpyxl pads each row up to its last filled cell, so the padding has a limit too.
_MOST_CELLS = 100 * maxima.VALUES


@dataclass
class _SheetDetails:
    """What openpyxl's read-only mode does not report. Rows and columns count from 1."""

    merged: list[str] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    uncalculated: dict[tuple[int, int], str] = field(default_factory=dict)  # formulas, by cell


def read_workbook(data: bytes, file: str) -> list[Sheet]:
    try:
        packed, details = _stripped_workbook(data, file)
        # openpyxl warns of the parts that it could not write back, and nothing is written here.
        with ignoring_warnings():
            book = openpyxl.load_workbook(packed, read_only=True, data_only=True, keep_links=False)
            return [_sheet(sheet, details[sheet.title], file) for sheet in book.worksheets]
    except InputError:
        raise
    except Exception as error:  # A damaged file fails anywhere in zipfile, zlib, XML or openpyxl.
        message = tr(
            "this workbook is damaged; open it in a spreadsheet and save it again as .xlsx"
        )
        raise InputError(Problem(message, file)) from error


def _sheet(sheet: Any, details: _SheetDetails, file: str) -> Sheet:
    rows, count = [], 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if (count := count + len(cells)) > _MOST_CELLS or line > _LAST_ROW:
            raise InputError(Problem(too_many_values(), file))
        if cells and (row := _row(line, cells, details, file)).cells:
            rows.append(row)
    _fill_down(rows, map(CellRange, details.merged), file)
    columns = {column for row in rows for column in row.cells}
    hidden = {n for n in columns if any(n + 1 in span for span in details.hidden_columns)}
    return Sheet(rows, sheet.title, is_hidden=sheet.sheet_state != "visible", hidden_columns=hidden)


def _row(line: int, cells: Iterable[Any], details: _SheetDetails, file: str) -> Row:
    row = Row(line, {}, is_hidden=line in details.hidden_rows)
    for column, cell in enumerate(cells):
        if formula := details.uncalculated.get((line, column + 1)):
            row.cells[column] = formula
            row.faults[column] = tr(
                "the formula in {cell} has not been calculated; open the workbook in a "
                "spreadsheet and save it (in LibreOffice, press Ctrl+Shift+F9 first)",
                cell=cell.coordinate,
            )
        elif cell.value is not None:
            _read_cell(cell, row, column, file)
    return row


def _read_cell(cell: Any, row: Row, column: int, file: str) -> None:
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


def _stripped_workbook(data: bytes, file: str) -> tuple[io.BytesIO, dict[str, _SheetDetails]]:
    """The workbook with only cells in its sheets, and the details of each sheet by its name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = _parts(archive, file)
    main = PurePosixPath(next(filter(_is_main_part, parts)))
    book = ElementTree.fromstring(parts[str(main)])
    links = ElementTree.fromstring(parts[f"{main.parent}/_rels/{main.name}.rels"])
    targets = {link.get("Id"): main.parent / link.get("Target", "") for link in links}
    # A program that cannot calculate stores 0 or an old result, and asks for a calculation.
    is_stale = any(
        one.get("fullCalcOnLoad") in _TRUE or one.get("calcOnSave") in ("0", "false")
        for one in book.iterfind("{*}calcPr")
    )
    details = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        name = str(targets.get(sheet.get(f"{{{REL_NS}}}id"))).lstrip("/")
        details[sheet.get("name", "")] = own = _SheetDetails()
        if "worksheets/" in name:
            parts[name] = _only_cells(parts[name], own, is_stale)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed, details


def _is_main_part(name: str) -> bool:
    return name.startswith("xl/") and name.endswith("workbook.xml")


def _parts(archive: zipfile.ZipFile, file: str) -> dict[str, bytes]:
    names = archive.namelist()
    if "content.xml" in names:
        message = tr("this is an OpenDocument file (.ods); save it as .xlsx or CSV")
    elif not any(map(_is_main_part, names)):
        message = tr("this document or archive is not an .xlsx workbook; save it as .xlsx or CSV")
    elif sum(part.file_size for part in archive.infolist()) > maxima.UNPACKED_BYTES:
        message = tr(
            "unpacked, the workbook is over the limit of {limit:,} bytes",
            limit=maxima.UNPACKED_BYTES,
        )
    elif sum(_values_in(archive.read(name)) for name in names) > maxima.VALUES:
        message = too_many_values()
    else:
        parts = {name: archive.read(name) for name in names}
        for strict, usual in _STRICT.items():
            parts = {name: part.replace(strict, usual) for name, part in parts.items()}
        return parts
    raise InputError(Problem(message, file))


def _values_in(part: bytes) -> int:
    """A filled cell has a closing tag. Counting those is far quicker than parsing."""
    return part.count(b"</c>") + part.count(b":c>")


def _only_cells(part: bytes, details: _SheetDetails, is_stale: bool) -> bytes:
    sheet = Element(f"{{{SHEET_MAIN_NS}}}worksheet")
    rows, line = ElementTree.SubElement(sheet, f"{{{SHEET_MAIN_NS}}}sheetData"), 0
    for _, element in ElementTree.iterparse(io.BytesIO(part)):
        tag = element.tag.removeprefix(f"{{{SHEET_MAIN_NS}}}")
        if tag == "mergeCell":
            details.merged.append(element.get("ref", ""))
        elif tag == "col" and _is_hidden(element, "width"):
            first, last = int(element.attrib["min"]), int(element.attrib["max"])
            details.hidden_columns.append(range(first, last + 1))
        elif tag == "row":
            line = int(element.get("r", line + 1))
            if cells := _filled_cells(element, line, details, is_stale):
                ElementTree.SubElement(rows, element.tag, r=str(line)).extend(cells)
                if _is_hidden(element, "ht"):
                    details.hidden_rows.add(line)
            element.clear()
    # openpyxl drops a row that comes after one with a higher number.
    rows[:] = sorted(rows, key=lambda row: int(row.attrib["r"]))
    return bytes(ElementTree.tostring(sheet, "utf-8"))


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in _TRUE or float(element.get(size, 1)) == 0


def _filled_cells(row: Element, line: int, details: _SheetDetails, is_stale: bool) -> list[Element]:
    """Drop empty cells, unless some have no address and so depend on their neighbours."""
    column = 0
    for cell in row:
        column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
        if len(cell) and (formula := cell.findtext("{*}f")) is not None:
            # A result that is empty text has the type `str`.
            has_result = cell.findtext("{*}v") or cell.get("t") in ("str", "inlineStr")
            if is_stale or not has_result:
                details.uncalculated[line, column] = f"={formula}"
    if all("r" in cell.attrib for cell in row):
        return [cell for cell in row if len(cell)]
    return list(row)
