"""Every way of writing a hex: place names, printed numbers, 0806, H6 and [8, 6]."""

import re

from airsim import spelling
from airsim.board import Board, Hex
from airsim.errors import suggestion

_NOTATIONS = "four digits for column and row (0806), a letter and row (H6), [8, 6]"


class HexNames:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.places: dict[str, Hex] = {}
        self._hex_of_number: dict[str, Hex] = {}
        self._numbers: dict[Hex, str] = {}
        self._place_names: dict[Hex, str] = {}

    def add_place(self, name: str, hex: Hex) -> None:
        if self._hex_of_number.get(name, hex) != hex:
            raise ValueError(f"map.numbering already gives {name} to another hex")
        self.places[name] = hex
        # Of several names the least is shown, so that their order in the file does not matter.
        self._place_names[hex] = min(name, self._place_names.get(hex, name))

    def add_number(self, number: int, hex: Hex) -> None:
        if str(number) in self._hex_of_number:
            raise ValueError(f"two blocks both use the number {number}")
        if hex in self._numbers:
            raise ValueError(f"two blocks both number the hex {self._grid_label(hex)}")
        self._hex_of_number[str(number)] = hex
        self._numbers[hex] = str(number)

    def parse(self, value: object) -> Hex:
        if isinstance(value, list | tuple):
            parts = [str(part).strip() for part in value]
            if len(parts) != 2 or not all(re.fullmatch("[0-9]{1,6}", part) for part in parts):
                raise ValueError("a hex in brackets is two whole numbers, [column, row]")
            return self._on_map(int(parts[0]), int(parts[1]))
        if not isinstance(value, str | int):
            raise ValueError(f"expected a hex: {_NOTATIONS}, or a name from map.places")
        text = spelling.identifier(str(value))
        for named in (self.places, self._hex_of_number):
            if text in named:
                return named[text]
        if re.fullmatch("[0-9]{4}", text):
            return self._on_map(int(text[:2]), int(text[2:]))
        if match := re.fullmatch("([a-z]{1,2})([0-9]{1,3})", spelling.designation(text)):
            column = 0
            for letter in match[1]:
                column = column * 26 + ord(letter) - ord("a") + 1
            return self._on_map(column, int(match[2]))
        raise ValueError(self._explain(text))

    def number(self, hex: Hex) -> str:
        """What is printed in the hex."""
        name = self._place_names.get(hex, "")
        return self._numbers.get(hex) or (name if name.isdigit() else self._grid_label(hex))

    def label(self, hex: Hex) -> str:
        """What a log calls the hex."""
        return self._place_names.get(hex) or self.number(hex)

    def written(self, hex: Hex) -> str | list[int]:
        """The hex as a file should hold it, so that it reads back as the same one."""
        label = self.label(hex)
        try:
            if self.parse(label) == hex:
                return label
        except ValueError:
            pass  # The map is too large for four digits.
        return list(self.board.positions[hex])

    def _grid_label(self, hex: Hex) -> str:
        column, row = self.board.positions[hex]
        return f"{column:02}{row:02}" if max(column, row) < 100 else f"{column}/{row}"

    def _on_map(self, column: int, row: int) -> Hex:
        board = self.board
        if not (1 <= column <= board.columns and 1 <= row <= board.rows):
            raise ValueError(
                f"column {column}, row {row} is off the map, which has columns "
                f"1 to {board.columns} and rows 1 to {board.rows}"
            )
        return board.at(column, row)

    def _explain(self, text: str) -> str:
        accepted = f"{text!r} is not a hex; write {_NOTATIONS}, or a name from map.places"
        if re.fullmatch("[0-9]{3}", text):
            return (
                f"{accepted}. If a spreadsheet dropped the zero of 0{text}, "
                "format that column as text"
            )
        return f"{accepted}: {suggestion(text, self.places)}" if self.places else accepted
