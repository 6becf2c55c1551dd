"""Until the first die is rolled, all runs of a scenario are the same run.

So a batch works out the movement of those opening turns once, and looks it up afterwards.
"""

from airsim.board import Hex
from airsim.phase import movement
from airsim.phase.sky import Sky

Stop = tuple[int, Hex, tuple[Hex, ...]]  # flight, where it ended, the waypoints still before it
Clash = tuple[Hex, list[int]]  # a fight's hex, and its flights


class OpeningBook:
    """For the runs of one scenario that start from the same position and keep no journal."""

    def __init__(self) -> None:
        self._turns: dict[int, tuple[list[Stop], list[Clash]]] = {}

    def move(self, sky: Sky) -> None:
        # A fight can be played without a roll, but then it is not worth a page in the book.
        if sky.fights_opened or not sky.dice.untouched():
            movement.move(sky)
        elif sky.turn in self._turns:
            stops, clashes = self._turns[sky.turn]
            for rank, hex, waypoints in stops:
                flight = sky.roster[rank]
                sky.put(flight, hex)
                flight.waypoints = waypoints
            for hex, ranks in clashes:
                fight = sky.open_fight(hex)
                for rank in ranks:
                    fight.seat(sky.roster[rank])
        else:
            movement.move(sky)
            if sky.dice.untouched():
                self._turns[sky.turn] = (
                    [(flight.rank, flight.hex, flight.waypoints) for flight in sky.airborne],
                    [
                        (fight.hex, [seat.flight.rank for seat in fight.seats])
                        for fight in sky.fights
                    ],
                )
