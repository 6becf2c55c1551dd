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
_NUMBER_AT: Final = Struct("<I").unpack_from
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


class _Stream:
    """Numbers that are cut from the hashes of an address and a counter, each hash from its end."""

    def __init__(self, taken: int) -> None:
        self.taken = taken
        self.hashed = 0  # the place at which the numbers of `hash` end
        self.hash = b""


class SeededDice(Dice):
    """Each owner has a stream for each kind of roll, and a roll takes one number from it.

    `table` may replace any result with one rolled by hand. The number is taken all the same,
    so the nth roll of a stream does not depend on where the earlier ones came from.
    """

    def __init__(self, seed: int, run: int = 0, phase: int = 0) -> None:
        self.address = seed, run, phase
        self._prefix = f"{seed}:{run}:{phase}:"
        self._streams: dict[str, dict[str, _Stream]] = {}  # by kind and owner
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
        kinds = self._streams.items()
        return {(owner, kind): one.taken for kind, own in kinds for owner, one in own.items()}

    def skip(self, taken: Mapping[tuple[str, str], int]) -> None:
        """Go on from where other dice stopped."""
        for (owner, kind), count in taken.items():
            self._streams.setdefault(kind, {})[owner] = _Stream(count)

    def copy(self) -> "SeededDice":
        """Dice that will roll as these will, with no listener and no table."""
        other = SeededDice(*self.address)
        other.skip(self.taken())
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
        hits = bisect_right(table, self._number(owner, kind))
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

    def finds(self, owner: str, need: int) -> bool:
        """Does the enemy's d6 find this flight?"""
        return self._die(owner, "find", 1, 6, need) <= need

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
        streams = self._streams.get(kind)
        if streams is None:
            streams = self._streams[kind] = {}
        stream = streams.get(owner)
        if stream is None:
            stream = streams[owner] = _Stream(0)
        taken = stream.taken
        if taken >= stream.hashed:
            count = taken // _BLOCK
            stream.hash = blake2b(f"{self._prefix}{owner}:{kind}:{count}".encode()).digest()
            stream.hashed = (count + 1) * _BLOCK
        stream.taken = taken + 1
        number: int = _NUMBER_AT(stream.hash, 4 * (stream.hashed - 1 - taken))[0]
        return number

    def _report(self, roll: DiceRoll) -> int:
        given = None if self._table is None else self._table(roll)
        if self._listener is not None:
            self._listener(
                roll if given is None else roll._replace(result=given, total=None, from_table=True)
            )
        return roll.result if given is None else given
