"""Dice addressed by seed, run, owner and kind of roll."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from hashlib import blake2b
from typing import Final, NamedTuple

from airsim.dice.base import SUCCESS_FACES, Dice
from airsim.dice.tables import pool_ways, sum_ways, thresholds

_NUMBERS: Final = 2**32
_BLOCK: Final = 16  # numbers of four bytes in one hash
_pool_thresholds: Final[dict[int, tuple[int, ...]]] = {}
_sum_thresholds: Final = [thresholds(sum_ways(dice), _NUMBERS) for dice in range(4)]


class Roll(NamedTuple):
    """One roll. A fortitude test's `result` is 1 for a pass and 0 for a failure."""

    owner: str
    kind: str
    dice: int
    need: int | None  # good faces of a pool, the fortitude value, or the hundredths that kill
    lowest: int
    highest: int
    result: int
    total: int | None = None  # what the dice of a fortitude test add up to, if that is known
    from_table: bool = False


class _Stream:
    """Numbers cut from the hashes of an address and a counter, each hash from its end."""

    def __init__(self, address: str, taken: int) -> None:
        self.taken = taken
        self._address = address
        self._hash = b""

    def next(self) -> int:
        place = self.taken % _BLOCK
        if not (place and self._hash):
            self._hash = blake2b(f"{self._address}{self.taken // _BLOCK}".encode()).digest()
        self.taken += 1
        data, at = self._hash, 4 * (_BLOCK - 1 - place)
        return data[at] + 256 * (data[at + 1] + 256 * (data[at + 2] + 256 * data[at + 3]))


class SeededDice(Dice):
    """Each owner has a stream for each kind of roll, and a roll takes one number from it.

    `table` may replace any result with one rolled by hand. The number is taken all the same,
    so the nth roll of a stream does not depend on where the earlier ones came from.
    """

    def __init__(self, seed: int, run: int = 0, phase: int = 0) -> None:
        self._prefix = f"{seed}:{run}:{phase}:"
        self._streams: dict[tuple[str, str], _Stream] = {}
        self._table: Callable[[Roll], int | None] | None = None
        self._listener: Callable[[Roll], None] | None = None
        self._watched = False

    def watch(
        self, listener: Callable[[Roll], None] | None, table: Callable[[Roll], int | None] | None
    ) -> None:
        self._listener, self._table, self._watched = listener, table, True

    def untouched(self) -> bool:
        return not self._streams

    def taken(self) -> dict[tuple[str, str], int]:
        """How far each stream has been read."""
        return {key: stream.taken for key, stream in self._streams.items()}

    def skip(self, taken: Mapping[tuple[str, str], int]) -> None:
        """Go on from where other dice stopped."""
        for (owner, kind), count in taken.items():
            self._open(owner, kind, count)

    def below(self, owner: str, kind: str, bound: int) -> int:
        """A whole number from 0 up to `bound`, which no table replaces."""
        return self._number(owner, kind) * bound // _NUMBERS

    def pool(self, owner: str, kind: str, dice: int, faces: int = SUCCESS_FACES) -> int:
        if not dice:
            return 0
        table = _pool_thresholds.get(dice * 7 + faces)
        if table is None:
            table = thresholds(pool_ways(dice, faces), _NUMBERS)
            _pool_thresholds[dice * 7 + faces] = table
        stream = self._streams.get((owner, kind)) or self._open(owner, kind, 0)
        hits = bisect_right(table, stream.next())
        if self._watched:
            lowest, highest = dice if faces == 6 else 0, dice if faces else 0
            return self._report(Roll(owner, kind, dice, faces, lowest, highest, hits))
        return hits

    def fortitude(self, owner: str, dice: int, value: int) -> bool:
        total = bisect_right(_sum_thresholds[dice], self._number(owner, "fortitude"))
        if self._watched:
            worst, best, result = int(6 * dice <= value), int(dice <= value), int(total <= value)
            roll = Roll(owner, "fortitude", dice, value, worst, best, result, total)
            return self._report(roll) == 1
        return total <= value

    def d10(self, owner: str) -> int:
        return self._die(owner, "contest", 1, 10, None)

    def shot(self, owner: str, hundredths: int) -> bool:
        return self._die(owner, "shot", 0, 99, hundredths) < hundredths

    def pick(self, owner: str, options: int) -> int:
        return self._die(owner, "pick", 1, options, None) - 1

    def _die(self, owner: str, kind: str, lowest: int, highest: int, need: int | None) -> int:
        face = lowest + self.below(owner, kind, highest - lowest + 1)
        if self._watched:
            return self._report(Roll(owner, kind, 1, need, lowest, highest, face))
        return face

    def _number(self, owner: str, kind: str) -> int:
        return (self._streams.get((owner, kind)) or self._open(owner, kind, 0)).next()

    def _open(self, owner: str, kind: str, taken: int) -> _Stream:
        stream = _Stream(f"{self._prefix}{owner}:{kind}:", taken)
        self._streams[owner, kind] = stream
        return stream

    def _report(self, roll: Roll) -> int:
        given = None if self._table is None else self._table(roll)
        if given is not None:
            roll = roll._replace(result=given, total=None, from_table=True)
        if self._listener is not None:
            self._listener(roll)
        return roll.result
