"""Users' names, cut to fit a plot and still told apart."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from os.path import commonprefix
from typing import TypeVar

from airsim.base.language import tr
from airsim.present.blocks import clipped

Key = TypeVar("Key")
_LEAST_ROOM = 6


def shortened(labels: Iterable[str], most: int) -> list[str]:
    """Labels that differ still differ. They exceed `most` letters only where that takes more."""
    texts = [" ".join(label.split()) for label in labels]
    while True:
        short = _cut(set(texts), most)
        if len(set(short.values())) == len(short):
            return [short[text] for text in texts]
        most += 1 + most // 4


def short_names(
    keys: Collection[Key], most: int, name: Callable[[Key], str] = str
) -> dict[Key, str]:
    return dict(zip(keys, shortened(map(name, keys), most), strict=True))


def wrapped(title: str, width: int) -> str:
    """The end of a title is often what tells it from the next plot's, so it is kept."""
    return textwrap.fill(" ".join(title.split()), width, max_lines=3, placeholder="…")


def with_flights_shown(title: str, shown: int, count: int) -> str:
    if shown == count:
        return title
    return title + " " + tr("(flights: {shown} of {count})", shown=shown, count=count)


def _cut(texts: Iterable[str], most: int) -> dict[str, str]:
    """Cut off each text's end. Those that then look alike lose the middle they share instead."""
    alike = defaultdict(list)
    for text in texts:
        alike[clipped(text, most)].append(text)
    short: dict[str, str] = {}
    for start, group in alike.items():
        if len(group) == 1 or most < _LEAST_ROOM:
            short |= dict.fromkeys(group, start)
            continue
        shared = commonprefix(group)  # noqa: RUF071  These are not paths.
        # The word or setting in which they part is kept whole, if there is room for it.
        word = re.search(r"(?<=\W)[\w=]*$", shared[-(most // 2) :])
        parting = len(shared) - (len(word[0]) if word else 0)
        ends = _cut([text[parting:] for text in group], most - most // 4 - 1)
        head = shared[: min(parting, most - 1 - max(map(len, ends.values())))].rstrip()
        short |= {text: f"{head}…{ends[text[parting:]]}" for text in group}
    return short
