"""Dice addressed by seed, run, owner and kind of roll."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from hashlib import blake2b
from struct import Struct
from typing import Final, NamedTuple

from airsim.dice.base import SUCCESS_FACES, Dice
from airsim.dice.tables import pool_ways, sum_ways, thresholds

_NUMBERS: Final = 2**32
_BLOCK: Final = 16
_unpack_block: Final = Struct("<16I").unpack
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


class SeededDice(Dice):
    """Each owner has a stream for each kind of roll, and a roll takes one number from it.

    `table` may replace any result with one rolled by hand. The number is taken all the same,
    so the nth roll of a stream does not depend on where the earlier ones came from.
    """

    def __init__(self, seed: int, run: int = 0, phase: int = 0) -> None:
        self._prefix = f"{seed}:{run}:{phase}:"
        self._unused: dict[tuple[str, str], list[int]] = {}
        self._blocks: dict[tuple[str, str], int] = {}
        self._table: Callable[[Roll], int | None] | None = None
        self._listener: Callable[[Roll], None] | None = None
        self._watched = False

    def watch(
        self, listener: Callable[[Roll], None] | None, table: Callable[[Roll], int | None] | None
    ) -> None:
        self._listener, self._table, self._watched = listener, table, True

    def untouched(self) -> bool:
        return not self._blocks

    def taken(self) -> dict[tuple[str, str], int]:
        """How far each stream has been read."""
        return {key: self._blocks[key] * _BLOCK - len(left) for key, left in self._unused.items()}

    def skip(self, taken: Mapping[tuple[str, str], int]) -> None:
        """Go on from where other dice stopped."""
        for stream, count in taken.items():
            self._blocks[stream] = count // _BLOCK
            del self._next_block(stream)[_BLOCK - count % _BLOCK :]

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
        numbers = self._unused.get((owner, kind)) or self._next_block((owner, kind))
        hits = bisect_right(table, numbers.pop())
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
        return (self._unused.get((owner, kind)) or self._next_block((owner, kind))).pop()

    def _next_block(self, stream: tuple[str, str]) -> list[int]:
        block = self._blocks.get(stream, 0)
        self._blocks[stream] = block + 1
        address = f"{self._prefix}{stream[0]}:{stream[1]}:{block}"
        numbers: list[int] = list(_unpack_block(blake2b(address.encode()).digest()))
        self._unused[stream] = numbers
        return numbers

    def _report(self, roll: Roll) -> int:
        given = None if self._table is None else self._table(roll)
        if given is not None:
            roll = roll._replace(result=given, total=None, from_table=True)
        if self._listener is not None:
            self._listener(roll)
        return roll.result
