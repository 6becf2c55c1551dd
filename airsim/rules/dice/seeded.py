"""Dice addressed by seed, run, owner and kind of roll."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from hashlib import blake2b
from struct import Struct
from typing import Final, NamedTuple

from airsim.rules.dice.base import SUCCESS_FACES, Dice, is_kill, passes_fortitude
from airsim.rules.dice.tables import pool_ways, sum_ways, thresholds

_NUMBERS: Final = 2**32
_BLOCK: Final = 16  # numbers of four bytes in one hash
_CUT: Final = Struct(f"<{_BLOCK}I")
_pool_thresholds: Final[dict[int, tuple[int, ...]]] = {}
_sum_thresholds: Final = [thresholds(sum_ways(dice), _NUMBERS) for dice in range(4)]


class DiceRoll(NamedTuple):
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
        self._address = seed, run, phase
        self._prefix = f"{seed}:{run}:{phase}:"
        self._unused: dict[tuple[str, str], list[int]] = {}  # of each stream's latest hash
        self._hashes: dict[tuple[str, str], int] = {}
        self._table: Callable[[DiceRoll], int | None] | None = None
        self._listener: Callable[[DiceRoll], None] | None = None
        self._watched = False

    def watch(
        self,
        listener: Callable[[DiceRoll], None] | None,
        table: Callable[[DiceRoll], int | None] | None,
    ) -> None:
        self._listener, self._table = listener, table
        self._watched = listener is not None or table is not None

    def taken(self) -> dict[tuple[str, str], int]:
        """How far each stream has been read."""
        return {key: _BLOCK * count - len(self._unused[key]) for key, count in self._hashes.items()}

    def skip(self, taken: Mapping[tuple[str, str], int]) -> None:
        """Go on from where other dice stopped."""
        for (owner, kind), count in taken.items():
            self._hashes[owner, kind] = count // _BLOCK
            del self._next_hash(owner, kind)[_BLOCK - count % _BLOCK :]

    def copy(self) -> "SeededDice":
        """Dice that will roll as these will, with no listener and no table."""
        other = SeededDice(*self._address)
        other._hashes = dict(self._hashes)
        other._unused = {stream: list(numbers) for stream, numbers in self._unused.items()}
        return other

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
        numbers = self._unused.get((owner, kind)) or self._next_hash(owner, kind)
        hits = bisect_right(table, numbers.pop())
        if self._watched:
            lowest, highest = dice if faces == 6 else 0, dice if faces else 0
            return self._report(DiceRoll(owner, kind, dice, faces, lowest, highest, hits))
        return hits

    def fortitude(self, owner: str, dice: int, value: int) -> bool:
        total = bisect_right(_sum_thresholds[dice], self._number(owner, "fortitude"))
        if self._watched:
            worst, best, result = [int(passes_fortitude(n, value)) for n in (6 * dice, dice, total)]
            roll = DiceRoll(owner, "fortitude", dice, value, worst, best, result, total)
            return self._report(roll) == 1
        return passes_fortitude(total, value)

    def d10(self, owner: str) -> int:
        return self._die(owner, "contest", 1, 10, None)

    def shot(self, owner: str, hundredths: int) -> bool:
        return is_kill(self._die(owner, "shot", 0, 99, hundredths), hundredths)

    def pick(self, owner: str, options: int) -> int:
        return self._die(owner, "pick", 1, options, None) - 1

    def _die(self, owner: str, kind: str, lowest: int, highest: int, need: int | None) -> int:
        face = lowest + self.below(owner, kind, highest - lowest + 1)
        if self._watched:
            return self._report(DiceRoll(owner, kind, 1, need, lowest, highest, face))
        return face

    def _number(self, owner: str, kind: str) -> int:
        return (self._unused.get((owner, kind)) or self._next_hash(owner, kind)).pop()

    def _next_hash(self, owner: str, kind: str) -> list[int]:
        """A stream's numbers are cut from the hashes of its address and a counter."""
        stream = owner, kind
        count = self._hashes.get(stream, 0)
        self._hashes[stream] = count + 1
        numbers = list(
            _CUT.unpack(blake2b(f"{self._prefix}{owner}:{kind}:{count}".encode()).digest())
        )
        self._unused[stream] = numbers
        return numbers

    def _report(self, roll: DiceRoll) -> int:
        given = None if self._table is None else self._table(roll)
        if given is not None:
            roll = roll._replace(result=given, total=None, from_table=True)
        if self._listener is not None:
            self._listener(roll)
        return roll.result
