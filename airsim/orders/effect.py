"""What an order can have its flight do in part 4 of a turn."""


class Effect:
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
