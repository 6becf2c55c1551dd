"""The game cut into moments: each choice that left doctrine, all news, and the rolls between."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from airsim.features.review.positions import Positions, estimate
from airsim.features.review.transcript import (
    Recorded,
    RecordedChoice,
    RecordedNews,
    RecordedRoll,
    Transcript,
)
from airsim.rules.events import Event
from airsim.runner.intervals import Estimate

MOST_CUTS = 48  # besides those at choices and news
_FIRST_CUTS = 24
_CUTS_AT_ONCE = 4
# The seams between rolls, widest first.
_CHOICE, _TURN, _FIGHT, _STAGE, _LINE = range(5)


@dataclass(frozen=True)
class Moment:
    entries: Sequence[Recorded]  # a choice, a piece of news, or rolls
    swing: Estimate
    sure: bool  # that the swing is more than its own noise
    value: Estimate  # after it
    chance: Estimate  # to win, after it

    @property
    def choice(self) -> RecordedChoice | None:
        return self.entries[0] if isinstance(self.entries[0], RecordedChoice) else None

    @property
    def news(self) -> RecordedNews | None:
        return self.entries[0] if isinstance(self.entries[0], RecordedNews) else None

    @property
    def kind(self) -> str:
        if self.news is not None:
            return "ground" if self.news.side is None else "orders"
        return "luck" if self.choice is None else "choice"


class Cuts:
    """The points at which the game is valued. Rolls on one line of the log are never parted."""

    def __init__(self, record: Transcript, events: Sequence[Event]) -> None:
        self._entries = record.entries
        self._seams = seams = _seams(record, events)
        self._made = {cut for cut, seam in seams.items() if seam == _CHOICE}
        free = [cut for cut in seams if cut not in self._made]
        self.count = len(self._made) + min(len(free), MOST_CUTS)
        if len(free) > MOST_CUTS:
            for finest in (_STAGE, _FIGHT, _TURN):
                if len(free := [cut for cut in free if seams[cut] <= finest]) <= _FIRST_CUTS:
                    break
            free = free[:: 1 + len(free) // (_FIRST_CUTS + 1)]
        self._made.update(free)

    def moments(self, positions: Positions, runs: int) -> list[Moment]:
        """A long game is cut coarsely, and then again wherever it swung most."""
        while True:
            positions.play(self._made, runs)
            swings = {
                span: estimate(positions.change(*span)) for span in pairwise(sorted(self._made))
            }
            # A swing with much noise had much at stake, though it may have cancelled out.
            widest = sorted(swings, key=lambda s: -abs(swings[s].mean) - swings[s].half_width)
            finer = [cut for span in widest if (cut := self._within(*span))]
            if not (finer := finer[: min(_CUTS_AT_ONCE, self.count - len(self._made))]):
                break
            self._made.update(finer)
        return [
            Moment(
                [one for one in self._entries[start:stop] if _counts(one)],
                swing.among(len(swings)),  # The report picks out the largest.
                swing.is_sure(len(swings)),
                estimate(positions.values(stop)),
                positions.chance(stop),
            )
            for (start, stop), swing in swings.items()
        ]

    def _within(self, start: int, stop: int) -> int | None:
        """The widest seam, and of those the nearest to the middle."""
        inner = [cut for cut in self._seams if start < cut < stop]
        return min(inner, key=lambda c: (self._seams[c], abs(2 * c - start - stop)), default=None)


def _counts(entry: Recorded) -> bool:
    return isinstance(entry, RecordedRoll) or entry.departs


def _seams(record: Transcript, events: Sequence[Event]) -> dict[int, int]:
    """Where the game may be cut, by the number of entries before. Its two ends always are cut."""

    def place(number: int) -> tuple[int, int, int]:
        event = events[record.entries[number].event]
        turn = 0 if number < len(record.draws) else event["turn"]
        return turn, event.get("fight", 0), event.get("stage", 0)

    counted = [number for number, entry in enumerate(record.entries) if _counts(entry)]
    seams = {0: _CHOICE}
    for one, other in pairwise(counted):
        before, after = record.entries[one], record.entries[other]
        if not (isinstance(before, RecordedRoll) and isinstance(after, RecordedRoll)):
            seams[one + 1] = _CHOICE
        elif one < len(record.draws) or after.event > before.event + 1:
            parts = zip((_TURN, _FIGHT, _STAGE), place(one), place(other), strict=True)
            seams[one + 1] = next((seam for seam, was, now in parts if was != now), _LINE)
    return seams | {last + 1: _CHOICE for last in counted[-1:]}
