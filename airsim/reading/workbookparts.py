"""A workbook cut down to its cells for openpyxl, and what its quick reader does not tell of them.

openpyxl refuses a whole workbook over a filter or a print setting that it does not expect, and
knows nothing of Excel's Strict format, which differs here only in its namespaces.
"""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from openpyxl.utils import coordinate_to_tuple
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from airsim.base import maxima
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.reading.rows import too_many_values

_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}
_TRUE = ("1", "true")


@dataclass
class SheetFacts:
    """Rows and columns count from 1."""

    merged: list[str] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    uncalculated: dict[tuple[int, int], str] = field(default_factory=dict)  # formulas, by cell


def bare_workbook(data: bytes, file: str) -> tuple[io.BytesIO, dict[str, SheetFacts]]:
    """The workbook, and the facts of each sheet by its name."""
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
    facts = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        name = str(targets.get(sheet.get(f"{{{REL_NS}}}id"))).lstrip("/")
        facts[sheet.get("name", "")] = own = SheetFacts()
        if "worksheets/" in name:
            parts[name] = _only_cells(parts[name], own, is_stale)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed, facts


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


def _only_cells(part: bytes, facts: SheetFacts, is_stale: bool) -> bytes:
    sheet = Element(f"{{{SHEET_MAIN_NS}}}worksheet")
    rows, line = ElementTree.SubElement(sheet, f"{{{SHEET_MAIN_NS}}}sheetData"), 0
    for _, element in ElementTree.iterparse(io.BytesIO(part)):
        tag = element.tag.removeprefix(f"{{{SHEET_MAIN_NS}}}")
        if tag == "mergeCell":
            facts.merged.append(element.get("ref", ""))
        elif tag == "col" and _is_hidden(element, "width"):
            first, last = int(element.attrib["min"]), int(element.attrib["max"])
            facts.hidden_columns.append(range(first, last + 1))
        elif tag == "row":
            line = int(element.get("r", line + 1))
            if cells := _filled_cells(element, line, facts, is_stale):
                ElementTree.SubElement(rows, element.tag, r=str(line)).extend(cells)
                if _is_hidden(element, "ht"):
                    facts.hidden_rows.add(line)
            element.clear()
    # openpyxl drops a row that comes after one with a higher number.
    rows[:] = sorted(rows, key=lambda row: int(row.attrib["r"]))
    return bytes(ElementTree.tostring(sheet, "utf-8"))


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in _TRUE or float(element.get(size, 1)) == 0


def _filled_cells(row: Element, line: int, facts: SheetFacts, is_stale: bool) -> list[Element]:
    """A cell with no address follows the one before, so an empty one stays if it has none."""
    column = 0
    for cell in row:
        column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
        if len(cell) and (formula := cell.findtext("{*}f")) is not None:
            # A result that is empty text has the type `str`.
            has_result = cell.findtext("{*}v") or cell.get("t") in ("str", "inlineStr")
            if is_stale or not has_result:
                facts.uncalculated[line, column] = f"={formula}"
    if all("r" in cell.attrib for cell in row):
        return [cell for cell in row if len(cell)]
    return list(row)
