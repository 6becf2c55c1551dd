"""What an order has its flight do at its goal, in part 4 of a turn."""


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

    # A plain class, since mypyc builds one several times faster than a named tuple or dataclass.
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
        self.completes = completes
        self.counts_turn = counts_turn
        self.reveals_within = reveals_within
        self.troops = troops
        self.bombs_site = bombs_site
        self.bombs_parked = bombs_parked
        self.new_home = new_home
