"""The kinds of value that files hold, as pydantic field types with plain messages.

Values arrive as the text that the user typed, since YAML would turn 0331 into a number and
`no` into false.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict
from pydantic_core import core_schema

from airsim import limits, spelling
from airsim.board import Hex
from airsim.errors import suggestion
from airsim.hexnames import HexNames

_YES = {"true", "yes", "on", "y", "1", "да", "истина"}
_NO = {"false", "no", "off", "n", "0", "нет", "ложь"}
_MONTH = "(?:jan|feb|mar|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|[а-я]{3})[a-zа-я]*[.]?"
_DATE = re.compile(
    rf"\d\d?[-. /]{_MONTH}([-. /]\d+)?|{_MONTH}[-. /]\d+|\d{{4}}-\d\d-\d\d.*|\d\d[.]\d\d"
    r"|\d\d?[./-]\d\d?[./-]\d{4}.*|\d\d?[.]\d\d?[.]\d\d|0\d/0\d/\d\d|[34]\d{4}",
    re.IGNORECASE,
)


class Spec(BaseModel):
    """A part of a file. Its keys have been checked and respelled before it is validated."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)


class Entry(NamedTuple):
    kind: str  # flight, site or airfield
    side: str | None  # unknown if the entry has a fault of its own


@dataclass
class Surroundings:
    """What a value may refer to. Whatever could not be read is None, and goes unchecked."""

    names: HexNames | None = None
    reachable: Collection[Hex] | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    groups: Mapping[str, list[str]] = field(default_factory=dict)
    flight: str = ""


@dataclass(frozen=True, eq=False)
class Reads:
    """Field metadata: how a value is read, and how an editor should check it."""

    parse: Callable[[Any], Any] | None
    schema: Mapping[str, Any]
    look_up: Callable[[Any, Surroundings], Any] | None = None
    numeric: bool = False

    def __get_pydantic_core_schema__(self, *_: object) -> core_schema.CoreSchema:
        def read(value: object, info: core_schema.ValidationInfo[Surroundings]) -> object:
            if self.look_up is not None:
                return self.look_up(value, info.context)
            return value if self.parse is None else self.parse(value)

        return core_schema.with_info_plain_validator_function(read)


def scalar(value: object, expected: str) -> str:
    if not isinstance(value, str | int | float):
        found = "a list" if isinstance(value, list) else "keys" if value else "nothing"
        raise ValueError(f"expected {expected}, but found {found}")
    return str(value).strip()


def shown(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def _read_number(value: object, low: float, high: float, expected: str) -> float:
    text = scalar(value, expected)
    if re.fullmatch(r"[1-9][0-9]{0,2},000", text):
        raise ValueError(f"the comma in {text!r} could be decimal or not; write {expected}")
    digits = spelling.identifier(text).replace(",", ".")
    is_number = re.fullmatch(r"[-+]?([0-9]{1,18}([.][0-9]*)?|[.][0-9]+)([eE][-+]?\d\d?)?", digits)
    if not is_number or not low <= float(digits) <= high:
        raise ValueError(f"expected {expected}, but found {shown(text)}")
    return int(float(digits)) if float(digits).is_integer() else float(digits)


def _read_whole(value: object, low: int, high: int) -> int:
    expected = f"a whole number from {low} to {high}"
    found = _read_number(value, low, high, expected)
    if not isinstance(found, int):
        raise ValueError(f"expected {expected}, but found {found}")
    return found


def whole(low: int, high: int, *, or_none: bool = False) -> Reads:
    def parse(value: object) -> int | None:
        if or_none and str(value).casefold() in ("none", "unlimited"):
            return None
        return _read_whole(value, low, high)

    return Reads(parse, {"type": "integer", "minimum": low, "maximum": high}, numeric=True)


def number(low: float, high: float) -> Reads:
    expected = f"a number from {low} to {high}"
    schema = {"type": "number", "minimum": low, "maximum": high}
    return Reads(lambda value: _read_number(value, low, high, expected), schema, numeric=True)


def slashed(low: int, high: int) -> Reads:
    """A card's value by strength: 5/4, [5, 4] or 5."""

    def parse(value: object) -> tuple[int, ...]:
        if isinstance(value, list | tuple):
            parts = list(value)
        elif _DATE.fullmatch(text := scalar(value, "a value such as 5/4")):
            raise ValueError(
                f"{shown(text)} is a date: a spreadsheet turns a value such as 5/4 into one. "
                "Format that column as text and type the value again"
            )
        else:
            parts = text.split("/")
        if not 1 <= len(parts) <= limits.FLIGHT_SIZE:
            raise ValueError(f"expected 1 to {limits.FLIGHT_SIZE} values, such as 5/4")
        return tuple(_read_whole(part, low, high) for part in parts)

    one = whole(low, high).schema
    forms = [one, {"type": "array", "items": one}, {"type": "string", "pattern": "^[0-9/ ]+$"}]
    return Reads(parse, {"anyOf": forms})


def keywords(words: Collection[str], synonyms: Mapping[str, str] | None = None) -> Reads:
    meanings = {spelling.keyword(word): word for word in words} | dict(synonyms or {})

    def parse(value: object) -> str:
        text = scalar(value, "one of " + ", ".join(words))
        if spelling.keyword(text) not in meanings:
            raise ValueError(f"{shown(text)} is not known here; {suggestion(text, words)}")
        return meanings[spelling.keyword(text)]

    return Reads(parse, {"enum": list(words)})


def read_flag(value: object) -> bool:
    text = scalar(value, "true or false")
    if text.casefold() not in _YES | _NO:
        raise ValueError(f"expected true or false, but found {shown(text)}")
    return text.casefold() in _YES


def read_id(value: object) -> str:
    text = spelling.identifier(scalar(value, "an id"))
    if not 1 <= len(text) <= 100 or not text.isprintable() or re.search("[.,=:]", text):
        raise ValueError(
            f"{shown(text)} cannot be an id: use 1 to 100 characters, and none of . , = :"
        )
    return text


def _tidy_hex(value: object) -> object:
    """Which hex it is depends on the map, but [column, row] is numbers on any."""
    if isinstance(value, list):
        return tuple(_read_whole(part, 0, 999_999) for part in value)
    return value if isinstance(value, str) else None


def _read_hex(value: object, around: Surroundings) -> Hex:
    return 0 if around.names is None else around.names.parse(value)


def check_reachable(hex: Hex, around: Surroundings) -> Hex:
    if around.names and around.reachable is not None and hex not in around.reachable:
        label = around.names.label(hex)
        if hex in around.names.board.blocked:
            raise ValueError(f"{label} is blocked; choose another hex or edit map.blocked")
        raise ValueError(f"{label} is cut off from the airfields; open a way in map.blocked")
    return hex


def reference(kinds: tuple[str, ...], side: str = "any") -> Reads:
    """The id of another entry, on the `own`, the `enemy` or `any` side."""

    def look_up(value: object, around: Surroundings) -> str:
        id, wanted = read_id(value), " or ".join(kinds)
        if id in around.groups:
            members = ", ".join(around.groups[id][:3])
            raise ValueError(f"{id!r} has a count; name one of its flights, such as {members}")
        entry = around.entries.get(id)
        if entry is None or entry.kind not in kinds:
            known = [name for name, other in around.entries.items() if other.kind in kinds]
            raise ValueError(f"there is no {wanted} {id!r}; {suggestion(id, known)}")
        if id == around.flight:
            raise ValueError("a flight cannot name itself here; name another flight")
        mine = around.entries.get(around.flight, Entry("flight", None)).side
        if side != "any" and mine and entry.side and (entry.side == mine) != (side == "own"):
            needed = "a friendly" if side == "own" else "an enemy"
            raise ValueError(f"{id!r} is on the side {entry.side!r}; name {needed} {wanted}")
        return id

    return Reads(read_id, _WORD, look_up)


def _read_friends(value: object, around: Surroundings) -> tuple[str, ...]:
    look_up = reference(("flight",), "own").look_up
    assert look_up is not None
    named = value if isinstance(value, list) else [value]
    if not named:
        raise ValueError("name at least one flight")
    ids = [id for name in named for id in around.groups.get(read_id(name), [name])]
    return tuple(look_up(id, around) for id in ids)


_WORD = {"type": ["string", "integer"]}
_PAIR = {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}
_HEX = {"anyOf": [_WORD, _PAIR]}

Flag = Annotated[bool, Reads(read_flag, {"type": "boolean"})]
Text = Annotated[str, Reads(lambda value: scalar(value, "text, in quotes if it has , or :"), _WORD)]
Id = Annotated[str, Reads(read_id, _WORD)]
Anything = Annotated[Any, Reads(None, {})]
Turn = Annotated[int, whole(1, limits.TURNS)]
Count = Annotated[int, whole(0, 1_000_000_000)]
Distance = Annotated[int, whole(0, limits.MAP_SIDE)]
Points = Annotated[float, number(-limits.POINTS, limits.POINTS)]
AnyHex = Annotated[Hex, Reads(_tidy_hex, _HEX, _read_hex)]
OpenHex = Annotated[
    Hex,
    Reads(_tidy_hex, _HEX, lambda value, around: check_reachable(_read_hex(value, around), around)),
]
AnyFlight = Annotated[str, reference(("flight",))]
OwnFlight = Annotated[str, reference(("flight",), "own")]
EnemyFlight = Annotated[str, reference(("flight",), "enemy")]
OwnFlights = Annotated[
    tuple[str, ...],
    Reads(None, {"anyOf": [_WORD, {"type": "array", "items": _WORD}]}, _read_friends),
]
# Each type of order has keys of its own, so an order is read apart from what holds it.
ORDER = Reads(None, {"$ref": "#/definitions/order"})
AnOrder = Annotated[Any, ORDER]
