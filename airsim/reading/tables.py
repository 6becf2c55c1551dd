"""The table in a CSV file or a workbook: which sheet it is on, and where its header is."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from airsim.base import spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import tr
from airsim.reading.nodes import notices_in
from airsim.reading.pasted import unwrapped
from airsim.reading.rows import DELIMITERS, Row, Sheet, csv_rows
from airsim.reading.text import ZIP, decode, read_bytes

Keys = tuple[str, ...]
ID: Keys = ("id",)
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_TITLE_ROWS = 30
# What Excel and LibreOffice show for a formula that failed, in English, Russian and German.
_ERROR = re.compile(
    r"#(N/A|Н/Д|NV|GETTING_DATA|#{3,}|(NAME|ИМЯ)\?|(REF|VALUE|NUM|NULL|SPILL|CALC|ERROR|DIV/0"
    r"|ССЫЛКА|ЗНАЧ|ЗНАЧЕН|ЧИСЛО|ПУСТО|ПЕРЕНОС|ВЫЧИСЛ|ДЕЛ/0|BEZUG|WERT|ZAHL)!)|(Err|Ошибка):5\d\d"
)


@dataclass(frozen=True, eq=False)
class Layout:
    """One kind of table."""

    what: str  # what messages call its rows
    sheet_names: Sequence[str]
    columns: Mapping[str, Keys]  # each heading, and the keys that its cells go under
    distinctive: Collection[Keys]  # columns that tell this table from others in its workbook
    example: str  # a header to show in messages
    numbers: Collection[Keys] = ()  # the columns that hold numbers


@dataclass(frozen=True)
class HeadedSheet:
    """A sheet with the row that was found to be its header."""

    file: str
    layout: Layout
    sheet: Sheet
    header: Row

    def keys(self) -> dict[int, Keys]:
        """Where the cells of each known column go."""
        headings = {n: heading(text) for n, text in sorted(self.header.cells.items())}
        columns = self.layout.columns
        return {n: columns[name] for n, name in headings.items() if name in columns}

    def has_distinctive_column(self) -> bool:
        return any(keys in self.layout.distinctive for keys in self.keys().values())


def heading(text: str) -> str:
    return spelling.keyword(re.sub("[.,]", "_", text)).replace("ё", "е")


def is_error(text: str) -> bool:
    return bool(_ERROR.fullmatch(text))


def is_comment(row: Row) -> bool:
    """A comment row begins with #, but not with an id such as #2 or with a formula's error."""
    first = row.cells.get(0, "")
    if not first.startswith("#") or (is_error(first) and (first[1] != "#" or len(row.cells) > 1)):
        return False
    numbered_id = r"#\d.*" if len(row.cells) > 2 else r"#\d\S*"
    return 0 not in row.faults and not re.fullmatch(numbered_id, first)


def split_sheet_name(path: Path) -> tuple[Path, str]:
    """`book.xlsx#Day 2` is one sheet of a workbook."""
    match = re.fullmatch(r"(?i)(.+[.]xls[xm]) *#(.+)", path.name)
    if match is None or os.path.exists(path):
        return path, ""
    return path.with_name(match[1]), match[2].strip()


def tables_in(path: Path, layouts: Sequence[Layout]) -> list[HeadedSheet]:
    """The table of each sheet, in the layout that knows most of its header; the first, in a tie."""
    return _tables(*_sheets(path, layouts, []), layouts)


def read_table(
    path: Path, layout: Layout, others: Sequence[Layout], problems: list[Problem]
) -> HeadedSheet:
    """The one table in that layout. `others` are those that it should not be mistaken for."""
    file, sheets = _sheets(path, [layout], problems)
    named = [sheet for sheet in sheets if heading(sheet.name) in layout.sheet_names]
    tables = _tables(file, named, [layout, *others]) or _tables(file, sheets, [layout, *others])
    found = [table for table in tables if table.layout is layout]
    found = [table for table in found if table.has_distinctive_column()] or found
    if len(found) > 1:
        names = ", ".join(repr(table.sheet.name) for table in found)
        message = tr(
            "the sheets {names} could each be the {what}; "
            "call just one of them {name!r}, or write {file}#{sheet}",
            names=names,
            what=tr(layout.what),
            name=layout.sheet_names[0],
            file=Path(file).name,
            sheet=found[0].sheet.name,
        )
        raise InputError(Problem(message, file))
    if found:
        return found[0]
    if tables:
        message = tr(
            "this is a sheet of {found}, and not of {wanted}, which has columns such as {example}",
            found=tr(tables[0].layout.what),
            wanted=tr(layout.what),
            example=layout.example,
        )
        raise InputError(Problem(message, file, tables[0].header.line))
    message = tr("found no header row, with columns such as {example}", example=layout.example)
    guessed = [one for one in notices_in(problems) if one.file == file]
    raise InputError(Problem(message, file, 1), *guessed)


def _sheets(
    path: Path, layouts: Sequence[Layout], problems: list[Problem]
) -> tuple[str, list[Sheet]]:
    path, name = split_sheet_name(path)
    data, file = read_bytes(path), str(path)
    if not data.startswith(ZIP):
        return file, [_csv_sheet(unwrapped(decode(data, path, problems)), file, layouts)]
    from airsim.reading.workbook import read_workbook  # openpyxl is slow to import.

    sheets = read_workbook(data, file)
    chosen = [sheet for sheet in sheets if not name or heading(sheet.name) == heading(name)]
    if name and not chosen:
        advice = suggestion(name, [sheet.name for sheet in sheets])
        message = tr("there is no sheet {name!r}; {advice}", name=name, advice=advice)
        raise InputError(Problem(message, file))
    return file, chosen


def _csv_sheet(text: str, file: str, layouts: Sequence[Layout]) -> Sheet:
    """Split by whichever delimiter gives the best header."""

    def known(delimiter: str) -> int:
        top: list[Row] = []
        with suppress(InputError):  # It is raised again if this is the delimiter.
            top.extend(_possible_headers(csv_rows(text, delimiter, file)))
        return max((_known_headings(row, layout) for row in top for layout in layouts), default=0)

    delimiter = max(DELIMITERS, key=known)
    return Sheet(list(csv_rows(text, delimiter, file)), delimiter=delimiter)


def _tables(file: str, sheets: Iterable[Sheet], layouts: Sequence[Layout]) -> list[HeadedSheet]:
    tables = []
    for sheet in sheets:
        pairs = [(row, layout) for row in _possible_headers(sheet.rows) for layout in layouts]
        best = max(pairs, key=lambda pair: _known_headings(*pair), default=None)
        if best is not None and _known_headings(*best) > 1:
            tables.append(HeadedSheet(file, best[1], sheet, best[0]))
    return tables


def _possible_headers(rows: Iterable[Row]) -> Iterable[Row]:
    return islice((r for r in rows if r.cells.get(0) == "#" or not is_comment(r)), _TITLE_ROWS)


def _known_headings(row: Row, layout: Layout) -> int:
    headings = {heading(cell) for cell in set(row.cells.values()) if len(cell) < 100}
    return len(headings & layout.columns.keys())
