"""The kinds of value that belong to the game: hexes, turns, references to other entries."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from airsim.base import maxima, spelling
from airsim.base.errors import suggestion
from airsim.base.language import phrase, tr
from airsim.reading.shapes import type_of
from airsim.reading.values import WORD, Tagged, ValueReader, read_id, read_whole, scalar, shown
from airsim.reading.values import Anything as Anything
from airsim.reading.values import Flag as Flag
from airsim.reading.values import Id as Id
from airsim.reading.values import Spec as Spec
from airsim.reading.values import Text as Text
from airsim.reading.values import keywords as keywords
from airsim.reading.values import number as number
from airsim.reading.values import whole as whole
from airsim.rules.board import Hex
from airsim.rules.hexnames import HexNames

_MONTH = "(?:jan|feb|mar|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|[а-я]{3})[a-zа-я]*[.]?"
_DATE = re.compile(
    rf"\d\d?[-. /]{_MONTH}([-. /]\d+)?|{_MONTH}[-. /]\d+|\d{{4}}-\d\d-\d\d.*|\d\d[.]\d\d"
    r"|\d\d?[./-]\d\d?[./-]\d{4}.*|\d\d?[.]\d\d?[.]\d\d|0\d/0\d/\d\d|[34]\d{4}",
    re.IGNORECASE,
)
_KINDS = {
    ("flight",): (phrase("flight"), phrase("there is no flight {id!r}; {advice}")),
    ("site",): (phrase("site"), phrase("there is no site {id!r}; {advice}")),
    ("airfield",): (phrase("airfield"), phrase("there is no airfield {id!r}; {advice}")),
    ("site", "airfield"): (
        phrase("site or airfield"),
        phrase("there is no site or airfield {id!r}; {advice}"),
    ),
}
_NOT_OWN = phrase("{id!r} is on the side {side!r}; name a friendly {kind}")
_NOT_ENEMY = phrase("{id!r} is on the side {side!r}; name an enemy {kind}")


class Entry(NamedTuple):
    kind: str  # flight, site or airfield
    side: str | None  # unknown if the entry has a fault of its own


@dataclass
class Scope:
    """The hexes and ids that a value may refer to. A part that is None is not checked."""

    names: HexNames | None = None
    reachable: Collection[Hex] | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    groups: Mapping[str, list[str]] = field(default_factory=dict)
    flight: str = ""


def slashed(low: int, high: int) -> ValueReader:
    """A card's value by strength: 5/4, [5, 4] or 5."""

    def parse(value: object) -> tuple[int, ...]:
        if isinstance(value, list | tuple):
            parts = list(value)
        elif _DATE.fullmatch(text := scalar(value, tr("a value such as 5/4"))):
            message = tr(
                "{text} is a date: a spreadsheet turns a value such as 5/4 into one. "
                "Format that column as text and type the value again",
                text=shown(text),
            )
            raise ValueError(message)
        else:
            parts = text.split("/")
        if not 1 <= len(parts) <= maxima.FLIGHT_SIZE:
            message = tr("expected 1 to {limit} values, such as 5/4", limit=maxima.FLIGHT_SIZE)
            raise ValueError(message)
        return tuple(read_whole(part, low, high) for part in parts)

    one = whole(low, high).schema
    forms = [one, {"type": "array", "items": one}, {"type": "string", "pattern": "^[0-9/ ]+$"}]
    return ValueReader(parse, {"anyOf": forms}, form={"kind": "slashed"})


def _normalize_hex(value: object) -> object:
    """Turn [column, row] into numbers. A hex's name cannot be read until the map is known."""
    if isinstance(value, list):
        return tuple(read_whole(part, 0, 999_999) for part in value)
    return value if isinstance(value, str) else None


def _read_hex(value: object, scope: Scope) -> Hex:
    return 0 if scope.names is None else scope.names.parse(value)


def _read_corner(value: object, scope: Scope) -> Hex:
    """Read a corner of a block of labels. It places those labels, so it cannot use them."""
    return 0 if scope.names is None else HexNames(scope.names.board).parse(value)


def is_hex(shape: ValueReader) -> bool:
    return shape.parse is _normalize_hex


def names_hex(shape: ValueReader) -> bool:
    """May a value of this shape be any of the map's names for a hex?"""
    return is_hex(shape) and shape.look_up is not _read_corner


def _read_open_hex(value: object, scope: Scope) -> Hex:
    hex = _read_hex(value, scope)
    if scope.names and scope.reachable is not None and hex not in scope.reachable:
        label = scope.names.label(hex)
        if hex in scope.names.board.blocked:
            message = tr("{label} is blocked; choose another hex or edit map.blocked", label=label)
            raise ValueError(message)
        raise ValueError(
            tr("{label} is cut off from the airfields; open a way in map.blocked", label=label)
        )
    return hex


def is_open_hex(shape: object) -> bool:
    """Must a hex of this shape be one to which a flight can get?"""
    return isinstance(shape, ValueReader) and shape.look_up is _read_open_hex


def no_such(kinds: tuple[str, ...], id: str, known: Iterable[str]) -> str:
    return tr(_KINDS[kinds][1], id=id, advice=suggestion(id, known))


def reference(kinds: tuple[str, ...], side: str = "any") -> ValueReader:
    """The id of another entry, on the `own`, the `enemy` or `any` side."""

    def look_up(value: object, scope: Scope) -> str:
        id = read_id(value)
        if id in scope.groups:
            members = ", ".join(scope.groups[id][:3])
            message = tr(
                "{id!r} has a count; name one of its flights, such as {members}",
                id=id,
                members=members,
            )
            raise ValueError(message)
        entry = scope.entries.get(id)
        if entry is None or entry.kind not in kinds:
            known = [name for name, other in scope.entries.items() if other.kind in kinds]
            raise ValueError(no_such(kinds, id, known))
        if id == scope.flight:
            raise ValueError(tr("a flight cannot name itself here; name another flight"))
        mine = scope.entries.get(scope.flight, Entry("flight", None)).side
        if side != "any" and mine and entry.side and (entry.side == mine) != (side == "own"):
            wording = _NOT_OWN if side == "own" else _NOT_ENEMY
            raise ValueError(tr(wording, id=id, side=entry.side, kind=tr(_KINDS[kinds][0])))
        return id

    return ValueReader(read_id, WORD, look_up, form={"kind": "name", "names": kinds, "side": side})


def mention(*kinds: str) -> ValueReader:
    """An id that is not looked up as it is read. Its kinds let a rename in the app find it."""
    form = {"kind": "name", "names": kinds, "side": "any", "groups": True}
    return ValueReader(read_id, WORD, form=form)


def _read_friends(value: object, scope: Scope) -> tuple[str, ...]:
    look_up = reference(("flight",), "own").look_up
    assert look_up is not None
    named = value if isinstance(value, list) else [value]
    if not named:
        raise ValueError(tr("name at least one flight"))
    ids = [id for name in named for id in scope.groups.get(read_id(name), [name])]
    return tuple(look_up(id, scope) for id in ids)


_PAIR = {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}
_HEX = {"anyOf": [{"type": ["string", "number"]}, _PAIR]}  # An editor takes 12.07 for a number.

Turn = Annotated[int, whole(1, maxima.TURNS)]
Count = Annotated[int, whole(0, 1_000_000_000)]
Distance = Annotated[int, whole(0, maxima.MAP_SIDE)]
Points = Annotated[float, number(-maxima.POINTS, maxima.POINTS)]
AnyHex = Annotated[Hex, ValueReader(_normalize_hex, _HEX, _read_hex)]
Corner = Annotated[Hex, ValueReader(_normalize_hex, _HEX, _read_corner)]
HexOrName = Annotated[
    Any, ValueReader(_normalize_hex, _HEX, lambda value, _: value)
]  # or a terrain
OpenHex = Annotated[Hex, ValueReader(_normalize_hex, _HEX, _read_open_hex)]
Side = Annotated[str, ValueReader(read_id, WORD, form={"kind": "side"})]
FlightId = Annotated[str, mention("flight")]
AnyFlight = Annotated[str, reference(("flight",))]
OwnFlight = Annotated[str, reference(("flight",), "own")]
EnemyFlight = Annotated[str, reference(("flight",), "enemy")]
OwnFlights = Annotated[
    tuple[str, ...],
    ValueReader(
        None,
        {"anyOf": [WORD, {"type": "array", "items": WORD}]},
        _read_friends,
        form={"kind": "name", "names": ("flight",), "side": "own", "many": True, "groups": True},
    ),
]
ORDER = Tagged(None, {"$ref": "#/definitions/order"}, family="order")
AnOrder = Annotated[Any, ORDER]


def takes_groups(shape: object) -> bool:
    """Does a key of this shape list flights, so that a `count` can stand for its copies?"""
    return isinstance(shape, ValueReader) and shape.look_up is _read_friends


def _read_name(value: object) -> str:
    return spelling.identifier(scalar(value, tr("a name")))


Name = Annotated[str, ValueReader(_read_name, {"type": "string"})]
PlaceName = Annotated[str, ValueReader(_read_name, {"type": "string"}, form={"kind": "place"})]
WeatherName = Annotated[str, ValueReader(_read_name, {"type": "string"}, form={"kind": "weather"})]
Share = Annotated[float, number(0, 1)]


OrderType = ValueReader(lambda value: type_of(ORDER.family).read(value), {"type": "string"})
