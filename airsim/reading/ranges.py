"""Ranges of values: 1..6, 0907..0909, H5..H8, 0..1 step 0.25."""

import re
from decimal import Decimal

from airsim.base.language import tr

_NUMBER = r"-?[0-9]{1,9}(?:\.[0-9]{1,9})?"
_TO = r"\.\.\.?|…"
# Both ends may begin with the same text, which is how the hexes of one column are named.
_RANGE = re.compile(
    rf"(?P<prefix>|\w[\w /-]{{0,20}}?(?<![0-9]))(?P<first>{_NUMBER}) *(?:{_TO}) *"
    rf"(?P=prefix)(?P<last>{_NUMBER})(?: *(?:step|by|шаг|:|{_TO}) *(?P<step>{_NUMBER}))?",
    re.IGNORECASE,
)


def range_values(value: object, most: int) -> list[int | str] | None:
    """The values of a range, or None if this is not one.

    They are text wherever a number would lose something, since 0907 and 12.10 may be hexes.
    """
    match = _RANGE.fullmatch(value.strip()) if isinstance(value, str) else None
    if match is None:
        return None
    prefix, ends = match["prefix"], [match["first"], match["last"]]
    if prefix and all(end.startswith("-") for end in ends):
        prefix, ends = prefix + "-", [end[1:] for end in ends]
    places = max(len(text.partition(".")[2]) for text in [*ends, match["step"] or ""])
    first, last = map(Decimal, ends)
    step = Decimal(match["step"] or Decimal(1).scaleb(-places))
    if step <= 0 or not 0 <= last - first < step * most:
        raise ValueError(
            tr("a range goes upward, by a step above 0, and has at most {most:,} values", most=most)
        )
    numbers = [first + step * count for count in range(int((last - first) / step) + 1)]
    padded = [len(end.partition(".")[0]) for end in ends if re.match("0[0-9]", end)]
    if not (prefix or places or padded):
        return [int(number) for number in numbers]
    width = max(padded, default=0) + (places + 1 if places else 0)
    return [prefix + f"{number:.{places}f}".zfill(width) for number in numbers]
