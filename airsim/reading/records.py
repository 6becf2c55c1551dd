"""The rows of a table as records. Each row and column is used, warned about or refused."""

import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from airsim.base import maxima
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.reading.nodes import Node
from airsim.reading.rows import Row, error_in_cell
from airsim.reading.tables import ID, HeadedSheet, Keys, heading, is_comment, is_error
from airsim.reading.values import may_be_thousands, shown

# These warnings mean that airsim may have read the sheet differently from how its author sees it.
IN_DOUBT = ("ignored_column", "ignored_row", "hidden_cells", "ambiguous_number")
_NOTES = ("note", "comment", "remark", "примечан", "коммент", "заметк")
_MOST_WARNINGS = 20
_ROW_NUMBERS = ("#", "№")


def column_keys(
    table: HeadedSheet, problems: list[Problem], words: Collection[str]
) -> dict[int, Keys]:
    """Where each column's cells go. A heading among `words` is never taken for a misspelling."""
    header, keys = table.header, table.keys()
    if len(header.cells) > maxima.SHEET_COLUMNS:
        message = tr("the table is over the limit of {limit} columns", limit=maxima.SHEET_COLUMNS)
        raise InputError(Problem(message, table.file, header.line))
    for column, text in sorted(header.cells.items()):
        at, name = Node(None, table.file, header.line, text), heading(text)
        if fault := _fault(header, column):
            problems.append(at.problem(fault))
        elif column in keys:
            if any(keys[other] == keys[column] for other in keys if other < column):
                problems.append(at.problem(tr("the column {text!r} repeats another", text=text)))
        elif name.startswith(_NOTES) or name in _ROW_NUMBERS:
            continue
        elif name not in words and (meant := _near_miss(name, table.layout.columns)):
            advice = tr(
                "did you mean {meant!r}? If it is your own, begin its heading with 'note'",
                meant=meant,
            )
            message = tr("unknown column {text!r}; {advice}", text=text, advice=advice)
            problems.append(at.problem(message))
        elif any(column in row.cells for row in table.sheet.rows if row.line > header.line):
            message = tr(
                "airsim has no column {column} here, and ignores it; "
                "if it is your own, begin its heading with 'note'",
                column=shown(text),
            )
            problems.append(at.notice("ignored_column", message))
    return keys


def row_number_column(table: HeadedSheet) -> int | None:
    return next((n for n, text in table.header.cells.items() if text in _ROW_NUMBERS), None)


def _near_miss(name: str, known: Collection[str]) -> str | None:
    """The heading that this is a typo of. Unlike `suggestion`, `country` is not `count`."""
    for close in difflib.get_close_matches(name[:100], known, n=5, cutoff=0.6):
        least = 0.75 if abs(len(close) - len(name)) < 2 else 0.85
        likeness = difflib.SequenceMatcher(None, close, name[:100]).ratio()
        if likeness >= least or sorted(close) == sorted(name):
            return close
    return None


def _fault(row: Row, column: int) -> str | None:
    text = row.cells[column]
    return row.faults.get(column) or (error_in_cell(text) if is_error(text) else None)


@dataclass(frozen=True)
class RecordReader:
    table: HeadedSheet
    keys: dict[int, Keys]
    problems: list[Problem]

    def records(self) -> Iterator[tuple[int, dict[Keys, str]]]:
        """The line and the cells of each row that is not a title, a comment or at fault."""
        header, taken = self.table.header, []
        for row in self.table.sheet.rows:
            self._look_for_swallowed_rows(row)
            if row.cells == header.cells:
                continue
            if is_comment(row):
                self._skip_comment(row)
            elif row.line < header.line:
                self._skip_title(row)
            elif self._is_subtitle(row):
                self._warn(row, "ignored_row", tr("this row is one merged cell, and is ignored"))
            elif (cells := self._cells(row)) is not None:
                taken.append(row)
                yield row.line, cells
        self._look_for_hidden(taken)

    def _look_for_hidden(self, rows: list[Row]) -> None:
        """Warn of hidden and struck-out cells, since their author may think that they are gone."""
        sheet, header = self.table.sheet, self.table.header
        doubts = []
        if sheet.is_hidden:
            doubts.append((header, tr("the sheet {name!r} is hidden", name=sheet.name)))
        doubts += [
            (header, tr("the column {text!r} is hidden", text=header.cells[column]))
            for column in sorted(sheet.hidden_columns & self.keys.keys())
            if any(column in row.cells for row in rows)
        ]
        hidden = [row for row in rows if row.is_hidden]
        doubts += [(row, tr("this row is hidden")) for row in hidden[:_MOST_WARNINGS]]
        struck = [row for row in rows if row.struck_out & self.keys.keys()]
        doubts += [(row, tr("a cell of this row is struck out")) for row in struck[:_MOST_WARNINGS]]
        for row, doubt in doubts:
            message = tr("{doubt}, but airsim reads it; show it plainly, or delete it", doubt=doubt)
            self._warn(row, "hidden_cells", message)

    def _skip_comment(self, row: Row) -> None:
        words = row.cells[0].removeprefix("#")
        is_plainly_comment = words.startswith((" ", "#")) and not words.strip().isdigit()
        if len(row.cells) > 1 and not is_plainly_comment:
            message = tr(
                "this row begins with {cell}, so it is ignored as a comment",
                cell=shown(row.cells[0]),
            )
            self._warn(row, "ignored_row", message)

    def _skip_title(self, row: Row) -> None:
        """Warn if it looks like data, since sorting a whole sheet can put rows above the header."""
        own = {self.keys[n] for n in row.cells.keys() & self.keys.keys() if n not in row.spans}
        if len(own) >= min(3, len(self.keys)):
            self._warn(row, "ignored_row", tr("this row is above the header, and is ignored"))

    def _is_subtitle(self, row: Row) -> bool:
        """A subtitle that is merged across the table."""
        first = min(row.cells)
        spanned = [keys for n, keys in self.keys.items() if first <= n <= row.spans.get(first, -1)]
        return len(row.cells) == 1 and ID in spanned and len(spanned) > 1

    def _look_for_swallowed_rows(self, row: Row) -> None:
        """Two stray quotes, such as ditto marks, are valid CSV for one long cell."""
        if row.quoted_delimiters >= max(2, len(self.keys) - 1):
            message = tr("a cell in quotes begins here and takes in lines that look like rows")
            self._warn(row, "ignored_row", message)

    def _cells(self, row: Row) -> dict[Keys, str] | None:
        headings, cells, faults = self.table.header.cells, {}, []
        if row.cells.keys() - headings.keys():
            advice = tr("give its column one")
            if self.table.sheet.delimiter:
                advice = tr("if it holds a comma, put quotes round it")
            message = tr("a cell has no heading; {advice}", advice=advice)
            faults.append(Problem(message, self.table.file, row.line))
        merged = {
            n: first
            for first, last in row.spans.items()
            if last > first
            for n in self.keys
            if first < n <= last
        }
        for column, keys in self.keys.items():
            if (source := merged.get(column, column)) in row.cells:
                cells[keys] = row.cells[source]
                if fault := _fault(row, source) or self._ambiguous_number(row, keys, source):
                    faults.append(Problem(fault, self.table.file, row.line, headings[column]))
        self.problems.extend(faults)
        # A row that holds only its number is a blank one of a numbered form.
        is_blank = all(headings.get(n) in _ROW_NUMBERS for n in row.cells)
        return None if faults or is_blank else cells

    def _ambiguous_number(self, row: Row, keys: Keys, column: int) -> str | None:
        """Semicolons go with decimal commas and commas with decimal points; tabs, with either."""
        delimiter, text = self.table.sheet.delimiter, row.cells[column]
        marks = {";": ".", "": ".,"}.get(delimiter, ",")
        mark = next((mark for mark in marks if may_be_thousands(text, mark)), None)
        if mark is None or keys not in self.table.layout.numbers or column in row.numbers:
            return None
        whole, decimal = text.replace(mark, ""), text.replace(mark, ".").rstrip("0").rstrip(".")
        if mark == "," and delimiter in (",", ""):
            return tr(
                "{text!r} is ambiguous, as a comma may be decimal; write {whole} or {decimal}",
                text=text,
                whole=whole,
                decimal=decimal,
            )
        message = tr(
            "{cell} is read as {decimal}; if it means {whole}, write that",
            cell=shown(text), decimal=decimal, whole=whole,
        )  # fmt: skip
        self._warn(row, "ambiguous_number", message)
        return None

    def _warn(self, row: Row, code: str, message: str) -> None:
        self.problems.append(Node(None, self.table.file, row.line).notice(code, message))
