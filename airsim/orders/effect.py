"""What an order has its flight do at its goal, in part 4 of a turn."""

from airsim.base.errors import WorkError
from airsim.base.language import tr


class Effect:
    """What a flight does at its goal in one turn. `Order.effect` returns it.

    Args:
        completes: The order is completed.
        counts_turn: The turn counts towards the order's `turns`.
        reveals_within: Hidden enemy sites within so many hexes of the flight are found.
        troops: So many troops are put down.
        bombs_site: The id of a site or an airfield to bomb.
        bombs_parked: The id of an airfield whose parked aircraft are bombed.
        new_home: The id of the airfield at which the flight lands and stays.
    """

    def __init__(
        self,
        completes: bool = False,
        counts_turn: bool = False,
        reveals_within: int | None = None,
        troops: int = 0,
        bombs_site: str = "",
        bombs_parked: str = "",
        new_home: str = "",
    ) -> None:
        if troops and troops % 1:
            raise WorkError(tr("an order must land a whole number of troops, not {n}", n=troops))
        self.completes = completes
        self.counts_turn = counts_turn
        self.reveals_within = reveals_within
        self.troops = int(troops) if troops else 0
        self.bombs_site = bombs_site
        self.bombs_parked = bombs_parked
        self.new_home = new_home
