"""The questions that the rules ask of dice."""

from collections.abc import Callable, Hashable
from typing import Any, Final, TypeVar

SUCCESS_FACES: Final = 3

Volley = tuple[str, str, int, int]  # owner, kind of roll, dice, faces that hit
Burst = tuple[str, int, int]  # owner, shots, hundredths that kill
Settled = TypeVar("Settled", bound=Hashable)


def sign(difference: int) -> int:
    return 1 if difference > 0 else -1 if difference < 0 else 0


def aircraft_lost(hits: int, protection: int, overkill: int) -> int:
    if hits <= protection:
        return 0
    return 2 if overkill and hits >= protection + overkill else 1


def is_kill(roll: int, hundredths: int) -> bool:
    return roll < hundredths


def passes_fortitude(total: int, fortitude: int) -> bool:
    return total <= fortitude


class Dice:
    """Subclasses answer the single rolls. The compound questions are built from those."""

    def pool(self, owner: str, kind: str, dice: int, faces: int = SUCCESS_FACES) -> int:
        """Roll that many d6, and count those that show one of `faces` good faces."""
        raise NotImplementedError

    def fortitude(self, owner: str, dice: int, value: int) -> bool:
        """Does the sum of that many d6 pass?"""
        raise NotImplementedError

    def d10(self, owner: str) -> int:
        raise NotImplementedError

    def shot(self, owner: str, hundredths: int) -> bool:
        """Does a number from 0 to 99 kill?"""
        raise NotImplementedError

    def pick(self, owner: str, options: int) -> int:
        """One of several equal options, counted from 0."""
        raise NotImplementedError

    def against(
        self, successes: int, owner: str, kind: str, dice: int, faces: int = SUCCESS_FACES
    ) -> int:
        """1 if `successes` beat this pool, 0 if they equal it, and -1 if the pool wins."""
        return sign(successes - self.pool(owner, kind, dice, faces))

    def make_pass(
        self, attacker: str, speed: int, target: str, maneuver: int,
        speed_faces: int = SUCCESS_FACES, maneuver_faces: int = SUCCESS_FACES,
    ) -> int:  # fmt: skip
        """Speed against maneuver, answered as `against` is."""
        successes = self.pool(attacker, "speed", speed, speed_faces)
        return sign(successes - self.pool(target, "maneuver", maneuver, maneuver_faces))

    def exceed(self, volleys: tuple[Volley, ...], protection: int, overkill: int = 0) -> int:
        """How many aircraft the volleys' hits cost."""
        hits = 0
        for owner, kind, dice, faces in volleys:
            hits += self.pool(owner, kind, dice, faces)
        return aircraft_lost(hits, protection, overkill)

    def rank(self, flights: list[int], owners: list[str], pools: list[int]) -> list[int]:
        """Order flights by successes. Those that tie roll again for their places in the tie."""
        rolls = [self.pool(owners[flight], "initiative", pools[flight]) for flight in flights]
        ranking: list[int] = []
        for successes in range(max(rolls), min(rolls) - 1, -1):
            if successes in rolls:
                tie = [flight for place, flight in enumerate(flights) if rolls[place] == successes]
                ranking += tie if len(tie) == 1 else self.rank(tie, owners, pools)
        return ranking

    def foremost(self, flights: list[int]) -> int:
        """Which of these flights, listed in the order that `rank` gave, has the initiative.

        The rules ask the dice because `EnumeratedDice` does not fix an order until it matters.
        """
        return flights[0]

    def contest(self, one: str, value: int, other: str, other_value: int) -> bool:
        """Does the first win at value + d10, with ties rolled again?"""
        while True:
            lead = value + self.d10(one) - other_value - self.d10(other)
            if lead:
                return lead > 0

    def kills(self, bursts: tuple[Burst, ...], most: int) -> int:
        kills = 0
        for owner, shots, hundredths in bursts:
            for _ in range(shots):
                if self.shot(owner, hundredths):
                    kills += 1
        return min(kills, most)

    def settle(self, rule: Callable[["Dice", Any], Settled], situation: Hashable) -> Settled:
        """Play a self-contained rule. `EnumeratedDice` caches its outcomes for each situation."""
        return rule(self, situation)
