"""Reads and writes the names of hexes: places, printed labels, 0806, H6 and [8, 6]."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from string import ascii_lowercase

from airsim.base import language, spelling
from airsim.base.errors import suggestion
from airsim.base.language import localized, phrase, tr
from airsim.rules.board import Board, Hex, Position

_NOTATIONS = phrase("four digits for column and row (0806), a letter and row (H6), [8, 6]")
_DOUBLED = re.compile(r"([b-z])\1[0-9]{1,3}")
_MOST_DIGITS = 6


class HexNames:
    """Whatever `number`, `label`, `title` and `written` give for a hex, `parse` reads back."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.places: dict[str, Hex] = {}
        self.sites: dict[str, Hex] = {}  # by the ids of airfields and sites
        self.site_names: dict[str, Iterable[object]] = {}  # what else those are called
        self._printed: dict[str, Hex] = {}
        self._unpadded: dict[str, Hex] = {}
        self._labels: list[str] = []  # those of the printed names that map.labels gave
        self._numbers: dict[Hex, str] = {}
        self._place_names: dict[Hex, str] = {}
        self._russian: dict[str, Hex] = {}
        self._russian_names: dict[Hex, str] = {}

    def add_place(self, name: str, hex: Hex) -> None:
        if self._printed.get(name, hex) != hex:
            key = "labels" if name in self._labels else "numbering"
            message = tr("map.{key} already gives {name} to another hex", key=key, name=name)
            raise ValueError(message)
        self.places[name] = hex
        # Of several names the least is shown, so that their order in the file does not matter.
        self._place_names[hex] = min(name, self._place_names.get(hex, name))

    def add_russian(self, place: str, name: str) -> None:
        """Give a place its Russian name. Call this only after all places have been added."""
        if place not in self.places:
            advice = suggestion(place, self.places)
            message = tr("map.places has no {place!r}; {advice}", place=place, advice=advice)
            raise ValueError(message)
        hex = self.places[place]
        if self._known_as(name) not in (None, hex):
            raise ValueError(tr("{name!r} already names another hex; choose another", name=name))
        self._russian[name] = hex
        self._russian_names[hex] = min(name, self._russian_names.get(hex, name))

    def add_number(self, number: str, hex: Hex) -> None:
        if self._printed.setdefault(number, hex) != hex:
            raise ValueError(tr("two blocks both use the number {number}", number=number))
        self._unpadded.setdefault(str(int(number)), hex)
        self._numbers.setdefault(hex, number)

    def add_label(self, label: str, hex: Hex) -> None:
        """Record a printed label. Add them all before reading names, which caches them."""
        if (first := self._printed.setdefault(label, hex)) != hex:
            one, other = (list(self.board.positions[at]) for at in (first, hex))
            message = tr(
                "two hexes, {first} and {second}, would both be {label}; "
                "pad the numbers, as in {{row:02}}, or add a separator or a prefix",
                first=one,
                second=other,
                label=label,
            )
            raise ValueError(message)
        self._labels.append(label)
        self._numbers.setdefault(hex, label)

    def parse(self, value: object) -> Hex:
        if isinstance(value, list | tuple):
            parts = [str(part).strip() for part in value]
            if len(parts) != 2 or not all(re.fullmatch("[0-9]{1,6}", part) for part in parts):
                raise ValueError(tr("a hex in brackets is two whole numbers, [column, row]"))
            return self._on_map(int(parts[0]), int(parts[1]))
        if not isinstance(value, str | int):
            message = tr(
                "expected a hex: {_notations}, or a name from map.places",
                _notations=self._notations(),
            )
            raise ValueError(message)
        text = self.as_known(spelling.identifier(str(value)))
        hex = self._known_as(text)
        if hex is None and text not in self.sites:
            raise ValueError(self._explain(text))
        return self.sites[text] if hex is None else hex

    def as_known(self, text: str) -> str:
        """A place or a site as the scenario spells it, whichever of its names the text is."""
        if self._known_as(text) is not None:
            return text
        places = {name: [self._russian_names.get(hex)] for name, hex in self.places.items()}
        place = spelling.id_meant(text, places)
        return place if place in places else spelling.id_meant(text, self.site_names)

    def find(self, value: object) -> Hex | None:
        try:
            return self.parse(value)
        except ValueError:
            return None

    def other_names(self) -> dict[str, Hex]:
        """Those of places and sites in either language, and numbers without their zeros."""
        called = [name for names in self.site_names.values() for name in names]
        names = [*self.places, *self._russian, *self._unpadded, *self.sites, *called]
        found = {name: self.find(name) for name in names if isinstance(name, str)}
        return {name: hex for name, hex in found.items() if hex is not None}

    @property
    def has_labels(self) -> bool:
        """If so, a name such as H6 is a label, and does not spell a column and a row."""
        return bool(self._labels)

    def is_site(self, text: str) -> bool:
        """Does this name a hex only by being the id of what stands on it?"""
        return text in self.sites and self._known_as(text) is None

    def number(self, hex: Hex) -> str:
        """What is printed in the hex."""
        if hex in self._numbers:
            return self._numbers[hex]
        if (name := self._place_names.get(hex, "")).isdigit():
            return name
        column, row = self.board.positions[hex]
        four_digits = [f"{column:02}{row:02}"] if max(column, row) < 100 else []
        for text in [] if self._labels else [*four_digits, f"{column}/{row}"]:
            if self._known_as(text) == hex:
                return text
        return f"[{column},{row}]"

    def label(self, hex: Hex) -> str:
        """What data calls the hex, in any language."""
        return self._place_names.get(hex) or self.number(hex)

    def title(self, hex: Hex) -> str:
        """What a log calls the hex."""
        return localized(self.label(hex), self._russian_names.get(hex))

    def written(self, hex: Hex) -> str | list[int]:
        """The hex as a file should hold it."""
        label = self.label(hex)
        return list(self.board.positions[hex]) if label[:1] in "[" else label

    def doubts(self, text: str, *, from_sheet: bool) -> Iterator[tuple[str, str]]:
        """The code and words of a warning for each other way in which a name could be meant."""
        hex = self._known_as(text)
        if hex is None:
            return
        column, row = self.board.positions[hex]
        taken = {"hex": text, "column": column, "row": row}
        for full in self._untruncated(text) if from_sheet else ():
            if self._known_as(full) != hex:
                message = tr(
                    "{hex} is read as column {column}, row {row}, but a spreadsheet also cuts "
                    "{full} to {hex}. If you meant {full}, format that column as text.",
                    full=full,
                    **taken,
                )
                yield "hex_lost_zero", message
        if self.sites.get(text, hex) != hex:
            message = tr(
                "{hex} is read as column {column}, row {row}, and not as the airfield or site "
                "with that id.",
                **taken,
            )
            yield "hex_or_id", message
        if self._named(text) is not None or text.startswith("["):
            return
        printed = self._numbers.get(hex, "")
        if printed and (self._labels or (text.isdigit() and len(printed) == len(text))):
            message = tr(
                "{hex} is not printed on this board. It is read as column {column}, row {row}, "
                "where the board says {printed}.",
                printed=printed,
                **taken,
            )
            yield "hex_not_printed", message
        elif _DOUBLED.fullmatch(spelling.designation(text)):
            message = tr(
                "{hex} is read as column {column}, since letters run Z, AA, AB. If your board "
                "runs Z, AA, BB, describe it in map.labels.",
                **taken,
            )
            yield "hex_doubled_letters", message

    def _known_as(self, text: str) -> Hex | None:
        if (hex := self._named(text)) is not None:
            return hex
        if position := self.spelled_position(text):
            with suppress(ValueError):
                return self._on_map(*position)
        return None

    def _named(self, text: str) -> Hex | None:
        for named in (self.places, self._printed, self._unpadded, self._russian):
            if text in named:
                return named[text]
        if self._labels and not text.startswith("["):
            alike = self._by_loose_spelling.get(_loosely(text), ())
            if len(alike) == 1:
                return next(iter(alike))
        return None

    def spelled_position(self, text: str) -> Position | None:
        """The column and row that a name spells, counted from 1 at the top left."""
        if match := re.fullmatch(r"\[ ?([0-9]{1,6}) ?, ?([0-9]{1,6}) ?\]", text):
            return int(match[1]), int(match[2])
        if self._labels and _label_pattern(text) in self._label_patterns:
            return None  # It is a label that the board lacks, and must not pass for another hex.
        for pattern in ("([0-9]{2})([0-9]{2})", "([0-9]{1,3}) ?/ ?([0-9]{1,3})"):
            if match := re.fullmatch(pattern, text):
                return int(match[1]), int(match[2])
        if match := re.fullmatch("([a-z]{1,2})([0-9]{1,3})", spelling.designation(text)):
            return letters_value(match[1], ascii_lowercase), int(match[2])
        return None

    @cached_property
    def _by_loose_spelling(self) -> dict[tuple[str, ...], set[Hex]]:
        table: dict[tuple[str, ...], set[Hex]] = {}
        for label in self._labels:
            table.setdefault(_loosely(label), set()).add(self._printed[label])
        return table

    @cached_property
    def _label_patterns(self) -> set[tuple[bool, ...]]:
        return {_label_pattern(label) for label in self._labels}

    def _untruncated(self, text: str) -> list[str]:
        """The names that a spreadsheet, taking them for numbers, would shorten to this text."""
        if not re.fullmatch("[0-9]+([.,][0-9]+)?", text):
            return []
        number = text.replace(",", ".")
        tails = ("", "0", "00") if "." in number else ("", ".0", ".00", ".000")
        longer = ["0" * zeros + number + tail for zeros in range(_MOST_DIGITS) for tail in tails]
        return [
            full
            for full in longer[1:]
            if full in self.places
            or full in self._printed
            or (self._named(full) is None and self._known_as(full) is not None)
        ]

    def _on_map(self, column: int, row: int) -> Hex:
        board = self.board
        if not (1 <= column <= board.columns and 1 <= row <= board.rows):
            raise ValueError(self._off_map(column, row))
        return board.at(column, row)

    def _off_map(self, column: int, row: int) -> str:
        return tr(
            "column {column}, row {row} is off the map, which has columns 1 to {columns} "
            "and rows 1 to {rows}",
            column=column,
            row=row,
            columns=self.board.columns,
            rows=self.board.rows,
        )

    def _notations(self) -> str:
        if not self._labels:
            return tr(_NOTATIONS)
        return tr(
            "a label of this board ({first} to {last}), [column, row]",
            first=self._labels[0],
            last=self._labels[-1],
        )

    def _explain(self, text: str) -> str:
        """Say why the text is not a hex. No ids of sites are suggested, since some are secret."""
        position = self.spelled_position(text)
        if position and (not self._labels or text.startswith("[")):
            message = self._off_map(*position)
            if _DOUBLED.fullmatch(spelling.designation(text)):
                message += ". " + tr("If your board runs Z, AA, BB, describe it in map.labels")
            return message
        accepted = tr(
            "{text!r} is not a hex; write {_notations}, or a name from map.places",
            text=text[:60],
            _notations=self._notations(),
        )
        if cut := self._untruncated(text):
            return tr(
                "{message}. If a spreadsheet dropped the zero of {full}, format that "
                "column as text",
                message=accepted,
                full=cut[0],
            )
        if self._labels and re.search(r"^\d+[-. ][^\W\d]{3}|\d{4}[-./]|[-./]\d{4}|E\+|0000$", text):
            return tr(
                "{message}. If a spreadsheet made a date or a number of the label, format "
                "that column as text",
                message=accepted,
            )
        offered = [*self.places, *(self._russian if language.current() == "ru" else ())]
        return f"{accepted}: {suggestion(text, offered)}" if self.places else accepted


def letters_value(letters: str, alphabet: str) -> int:
    """A is 1, Z is 26, AA is 27 and AB is 28."""
    value = 0
    for letter in letters:
        value = value * len(alphabet) + alphabet.index(letter) + 1
    return value


def _loosely(text: str) -> tuple[str, ...]:
    """A label's letters and numbers, whatever their case, padding and separators.

    Zeros after a point count, since 12.1 is as likely to be a cut 12.10 as a lazy 12.01.
    """
    return tuple(
        spelling.designation(letters) if letters else digits if point else digits.lstrip("0") or "0"
        for letters, point, digits in re.findall(r"([^\W\d_]+)|((?<=\d)[.,])?([0-9]+)", text)
    )


def _label_pattern(text: str) -> tuple[bool, ...]:
    """Which parts of a name are numbers, and which are letters."""
    return tuple(part.isdigit() for part in re.findall(r"[^\W\d_]+|[0-9]+", text))
