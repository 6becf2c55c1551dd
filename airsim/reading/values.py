"""The plain kinds of value that files hold, as pydantic field types with plain messages.

Values arrive as the text that the user typed, since YAML would turn 0331 into a number and
`no` into false.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict
from pydantic_core import core_schema

from airsim.base import spelling
from airsim.base.errors import suggestion
from airsim.base.language import tr

WORD = {"type": ["string", "integer"]}
_YES = {"true", "yes", "on", "y", "1", "да", "истина"}
_NO = {"false", "no", "off", "n", "0", "нет", "ложь"}


class Spec(BaseModel):
    """A part of a file. Its keys have been checked and respelled before it is validated."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)


@dataclass(frozen=True, eq=False)
class ValueReader:
    """Field metadata: how a value is read, and how an editor should check it."""

    parse: Callable[[Any], Any] | None
    schema: Mapping[str, Any]
    look_up: Callable[[Any, Any], Any] | None = None  # reads a value that refers to a hex or an id
    numeric: bool = False
    # How a form asks for it, where the schema does not say enough.
    form: Mapping[str, Any] = field(default_factory=dict)

    def read(self, value: object) -> Any:
        return value if self.parse is None else self.parse(value)

    def __get_pydantic_core_schema__(self, *_: object) -> core_schema.CoreSchema:
        def validate(value: object, info: core_schema.ValidationInfo[Any]) -> object:
            return self.read(value) if self.look_up is None else self.look_up(value, info.context)

        return core_schema.with_info_plain_validator_function(validate)


@dataclass(frozen=True, eq=False)
class Tagged(ValueReader):
    """A record whose `type` says which model of a registered family it follows.

    It is validated apart from what holds it, and any of its values may be drawn at random.
    """

    family: str = ""


def unexpected(expected: str, found: object) -> ValueError:
    return ValueError(tr("expected {expected}, but found {found}", expected=expected, found=found))


def scalar(value: object, expected: str) -> str:
    if not isinstance(value, str | int | float):
        found = tr("a list") if isinstance(value, list) else tr("keys") if value else tr("nothing")
        raise unexpected(expected, found)
    return str(value).strip()


def shown(text: str) -> str:
    """The text in quotes for a message, cut short if it is long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def may_be_thousands(text: str, mark: str) -> bool:
    """Could the mark in this number set off its thousands, as well as its decimals?"""
    pattern = rf"[-+]?[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}"
    return bool(re.fullmatch(pattern, spelling.identifier(text)))


def _read_number(value: object, low: float, high: float, expected: str) -> float:
    text = scalar(value, expected)
    if may_be_thousands(text, ",") and text.endswith("000"):
        message = tr(
            "the comma in {text!r} could be decimal or not; write {expected}",
            text=text,
            expected=expected,
        )
        raise ValueError(message)
    digits = spelling.identifier(text).replace(",", ".")
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}( [0-9]{3})+([.][0-9]*)?", digits):
        digits = digits.replace(" ", "")
    is_number = re.fullmatch(r"[-+]?([0-9]{1,18}([.][0-9]*)?|[.][0-9]+)([eE][-+]?\d\d?)?", digits)
    if not is_number or not low <= float(digits) <= high:
        raise unexpected(expected, shown(text))
    return int(float(digits)) if float(digits).is_integer() else float(digits)


def read_whole(value: object, low: int, high: int) -> int:
    expected = tr("a whole number from {low} to {high}", low=low, high=high)
    found = _read_number(value, low, high, expected)
    if not isinstance(found, int):
        raise unexpected(expected, found)
    return found


def whole(low: int, high: int, *, or_none: bool = False) -> ValueReader:
    def parse(value: object) -> int | None:
        if or_none and str(value).casefold() in ("none", "unlimited"):
            return None
        return read_whole(value, low, high)

    return ValueReader(parse, {"type": "integer", "minimum": low, "maximum": high}, numeric=True)


def number(low: float, high: float) -> ValueReader:
    def parse(value: object) -> float:
        expected = tr("a number from {low} to {high}", low=low, high=high)
        return _read_number(value, low, high, expected)

    schema = {"type": "number", "minimum": low, "maximum": high}
    return ValueReader(parse, schema, numeric=True)


def keywords(words: Collection[str], synonyms: Mapping[str, str] | None = None) -> ValueReader:
    """Reads one of `words`, which may be a registry's table that grows later."""

    def parse(value: object) -> str:
        if isinstance(value, str) and value in words:
            return value
        text = scalar(value, tr("one of {words}", words=", ".join(words)))
        meanings = {spelling.keyword(word): word for word in words} | dict(synonyms or {})
        if spelling.keyword(text) not in meanings:
            advice = suggestion(text, words)
            message = tr("{text} is not known here; {advice}", text=shown(text), advice=advice)
            raise ValueError(message)
        return meanings[spelling.keyword(text)]

    return ValueReader(parse, {"enum": words})


def read_flag(value: object) -> bool:
    text = scalar(value, tr("true or false"))
    if text.casefold() not in _YES | _NO:
        raise unexpected(tr("true or false"), shown(text))
    return text.casefold() in _YES


def read_id(value: object) -> str:
    text = spelling.identifier(scalar(value, tr("an id")))
    if not 1 <= len(text) <= 100 or not text.isprintable() or re.search("[.,=:]", text):
        message = tr(
            "{text} cannot be an id: use 1 to 100 characters, and none of . , = :", text=shown(text)
        )
        raise ValueError(message)
    return text


Flag = Annotated[bool, ValueReader(read_flag, {"type": "boolean"})]
Text = Annotated[
    str, ValueReader(lambda value: scalar(value, tr("text, in quotes if it has , or :")), WORD)
]
Id = Annotated[str, ValueReader(read_id, WORD)]
Anything = Annotated[Any, ValueReader(None, {})]
