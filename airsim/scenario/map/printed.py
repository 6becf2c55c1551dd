"""What a board prints in its hexes: `map.labels` and `map.numbering`."""

import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Annotated, ClassVar

from pydantic import Field

from airsim.base import spelling
from airsim.base.language import tr
from airsim.reading.fields import Corner, Spec, keywords, whole
from airsim.reading.values import WORD, ValueReader, read_whole, scalar, shown
from airsim.rules.board import Board, Hex, Position
from airsim.rules.hexnames import HexNames, letters_value

_FIELD = re.compile(r"\{(column|row)(?::(0[1-6]|letters|doubled))?\}")
_LONGEST_LABEL = 60


def _read_format(value: object) -> str:
    text = spelling.identifier(scalar(value, tr('text in quotes, such as "{column:02}{row:02}"')))
    text = re.sub(r"(?<=[0-9])d\}", "}", re.sub(r"\{[^{}]*\}", _tidy_field, text))
    literal = _FIELD.sub("0", text)
    if literal == text or re.search("[{}]", literal):
        message = tr(
            "{text} is not a format; write {{column}} and {{row}} among any other "
            "text, each as it is, padded as in {{row:02}}, or as in {{row:letters}} or "
            "{{row:doubled}}",
            text=shown(text),
        )
        raise ValueError(message)
    if re.search(r"[\[\]]|\.\.|…", literal) or not literal.isprintable():
        raise ValueError(tr("a label cannot hold [ ] or .., which stand for positions and ranges"))
    _check_length(literal)
    return text


def _check_length(label: str) -> None:
    if len(label) > _LONGEST_LABEL:
        message = tr("a label is over the limit of {limit} characters", limit=_LONGEST_LABEL)
        raise ValueError(message)


def _tidy_field(field: re.Match[str]) -> str:
    return field[0].lower().replace(" ", "")


def _read_alphabet(value: object) -> str:
    letters = re.sub("[ ,]", "", spelling.identifier(scalar(value, tr("letters"))))
    if not letters.isalpha() or not 2 <= len(set(letters)) == len(letters):
        raise ValueError(tr("write the letters in their order, each once, such as ABCDEFGHJK"))
    return letters


def _read_start(value: object) -> int | str:
    text = scalar(value, tr("a number or a letter"))
    return text if text.isalpha() and len(text) <= 3 else read_whole(text, 0, 9_999)


def _read_first_number(value: object) -> int | str:
    """Zeros in front are kept, since the board prints them."""
    number = read_whole(value, 0, 999_999)
    return str(value).strip() if re.fullmatch("0[0-9]{1,5}", str(value).strip()) else number


Start = Annotated[int | str, ValueReader(_read_start, WORD)]


class BlockSpec(Spec):
    """A rectangle of the map, counted from one corner toward the opposite one."""

    corner: Corner | None = Field(None, alias="from")
    to: Corner | None = None

    def spans(self, board: Board) -> tuple[range, range]:
        """Its columns and its rows, in the order in which they are counted."""
        start = (1, 1) if self.corner is None else board.positions[self.corner]
        end = (board.columns, board.rows) if self.to is None else board.positions[self.to]
        columns, rows = (
            range(first, last + 1) if first <= last else range(first, last - 1, -1)
            for first, last in zip(start, end, strict=True)
        )
        return columns, rows

    def print_on(self, names: HexNames) -> None:
        raise NotImplementedError


class NumberingSpec(BlockSpec):
    first: Annotated[int | str, ValueReader(_read_first_number, WORD)] = 1
    by: Annotated[str, keywords(("rows", "columns"))] = "rows"

    def print_on(self, names: HexNames) -> None:
        columns, rows = self.spans(names.board)
        if self.by == "rows":
            positions = [(column, row) for row in rows for column in columns]
        else:
            positions = [(column, row) for column in columns for row in rows]
        for number, position in enumerate(positions, int(self.first)):
            names.add_number(str(number).zfill(len(str(self.first))), names.board.at(*position))


class LabelsSpec(BlockSpec):
    shorthand: ClassVar[str] = "format"

    format: Annotated[str, ValueReader(_read_format, {"type": "string"})] = "{column:02}{row:02}"
    first_column: Start = 1
    first_row: Start = 1
    diagonal: Annotated[str, keywords(("rising", "falling"))] | None = None
    stagger: Annotated[int, whole(-1, 1)] = 0
    alphabet: Annotated[str, ValueReader(_read_alphabet, {"type": "string"})] = ascii_uppercase

    def print_on(self, names: HexNames) -> None:
        first = {axis: self._start(axis) for axis in ("column", "row")}
        opening, *rest = _FIELD.split(self.format)
        fields = list(zip(rest[::3], rest[1::3], rest[2::3], strict=True))
        for hex, (column, row) in self._counted(names.board):
            numbers = {"column": first["column"] + column, "row": first["row"] + row}
            label = opening + "".join(
                self._spelled(axis, numbers[axis], style) + after for axis, style, after in fields
            )
            _check_length(label)
            names.add_label(label, hex)

    def _start(self, axis: str) -> int:
        start = self.first_column if axis == "column" else self.first_row
        if isinstance(start, int):
            return start
        letters, alphabet = start.casefold(), self.alphabet.casefold()
        doubled = f"{{{axis}:doubled}}" in self.format
        if not set(letters) <= set(alphabet) or (doubled and len(set(letters)) > 1):
            message = tr(
                "first_{axis} cannot be {start!r}: the letters never come to that",
                axis=axis,
                start=start,
            )
            raise ValueError(message)
        if doubled:
            return (len(letters) - 1) * len(alphabet) + letters_value(letters[0], alphabet)
        return letters_value(letters, alphabet)

    def _counted(self, board: Board) -> Iterator[tuple[Hex, Position]]:
        """Each hex, with how many columns and rows the board counts to it from the corner."""
        columns, rows = self.spans(board)
        # Hexes lie in straight lines, columns if they are flat-topped, and every other is shifted.
        lines, along = (columns, rows) if board.flat else (rows, columns)
        shifted_parity = 0 if board.layout.endswith("even") else 1
        for count, line in enumerate(lines):
            shifted = line % 2 == shifted_parity
            offset = self.stagger if shifted else 0
            if self.diagonal:
                half_hexes = shifted - (lines[0] % 2 == shifted_parity)
                half_hexes += (line - lines[0]) * (1 if self.diagonal == "rising" else -1)
                offset += half_hexes // 2 * along.step
            for steps, place in enumerate(along, offset):
                if board.flat:
                    yield board.at(line, place), (count, steps)
                else:
                    yield board.at(place, line), (steps, count)

    def _spelled(self, axis: str, number: int, style: str | None) -> str:
        lettered = style in ("letters", "doubled")
        if number < (1 if lettered else 0):
            least = tr("A, which is 1") if lettered else "0"
            raise ValueError(
                tr("a {axis} would come before {least}; raise first_{axis}", axis=axis, least=least)
            )
        if not lettered:
            return str(number).zfill(int(style or 0))
        laps, letter = divmod(number - 1, len(self.alphabet))
        if style == "doubled":
            return self.alphabet[letter] * (laps + 1)
        return (self._spelled(axis, laps, style) if laps else "") + self.alphabet[letter]
