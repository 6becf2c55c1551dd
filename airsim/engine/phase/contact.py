"""Contact: who joins a fight, and who opens one."""

from airsim.engine.phase.pieces import Flight, OpenFight, by_rank, insert_by_rank
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.rules.board import Hex


def is_free(flight: Flight) -> bool:
    # Flights leave fights only after the movement, so one not in a fight has been in none.
    return flight.in_air and flight.fight is None


def can_be_drawn_in(flight: Flight) -> bool:
    return is_free(flight) and not flight.unfound


class Lookout:
    """Watches one turn's movement under `contact: range`."""

    def __init__(self, sky: Sky) -> None:
        self.sky = sky
        self.range: int = sky.scenario.rules.contact_range
        self._rehearsed: set[tuple[int, int]] = set()
        self._lengths = sky.board.lengths
        self._watched: list[dict[str, list[Flight]]] = [{}, {}]  # by those that attack, or not
        self._every_watch: list[list[Flight]] = []
        self._by_hex = sky.scenario.rules.join == "near"
        # or only those that end near a flight that is watched
        self.sees_all_steps = sky.crowded or self._by_hex
        self.seated: list[Flight] = []  # since the movement last looked

    def watched_by(self, flight: Flight) -> list[Flight]:
        """Those that it must come near before anything can happen. Fights add to the list."""
        if self.sees_all_steps:
            return [flight]  # It is always near itself.
        side, attacks = flight.side, flight.combatant.attacks
        by_side = self._watched[attacks]
        watched = by_side.get(side)
        if watched is None:
            watched = by_side[side] = [
                other
                for other in self.sky.airborne
                if other.fight is not None
                or (other.side != side and (attacks or other.combatant.attacks))
            ]
            self._every_watch.append(watched)
        return watched

    def check(self, moved: list[Flight]) -> None:
        """Only a flight that has just moved can have made a new contact."""
        lengths, reach, everybody = self._lengths, self.range, self.sees_all_steps
        joining: list[Flight] = []
        hunters: list[Flight] = []
        for flight in moved:
            hex = flight.hex
            for other in self.sky.perhaps_within(hex, reach) if everybody else flight.watches:
                if lengths[other.hex - hex] <= reach and other.in_air and is_free(flight):
                    if other.fight is None:
                        if other.side != flight.side:
                            insert_by_rank(hunters, flight)
                            insert_by_rank(hunters, other)
                    elif flight.id not in other.fight.slipped:
                        insert_by_rank(joining, flight)
        if joining or self._by_hex:
            self._join(sorted(moved, key=by_rank) if self._by_hex else joining)
        if hunters:
            self.attack(hunters)

    def attack(self, flights: list[Flight]) -> None:
        """Let these flights, in id order, open fights."""
        for hunter in flights:
            if is_free(hunter) and hunter.hunts():
                prey: Flight | None = None
                for other in self.sky.perhaps_within(hunter.hex, self.range):
                    if self._lengths[other.hex - hunter.hex] <= self.range and self.wants(
                        hunter, other
                    ):
                        prey = other if prey is None else self.sky.nearer(prey, other, hunter.hex)
                if prey is not None:
                    self._open(hunter, prey)

    def wants(self, hunter: Flight, other: Flight) -> bool:
        return (
            other.side != hunter.side
            and other.fight is None
            and not other.unfound
            and hunter.hunts()
            and hunter.strength > hunter.combatant.withdraw_at
            and not (other.fought_in == self.sky.turn - 1 and hunter.id in other.evades)
            and bool(hunter.order.is_prey(hunter, other, self.sky))
        )

    def _join(self, flights: list[Flight]) -> None:
        """Flights join in ripples: those next to a fight, then those next to them."""
        while flights and self.sky.fights:
            joining: list[tuple[Flight, OpenFight]] = []
            for flight in flights:
                fight = self._oldest_fight_near(flight) if can_be_drawn_in(flight) else None
                if fight is not None:
                    joining.append((flight, fight))
            if not joining:
                return
            for flight, fight in joining:
                self._seat(flight, fight)
            flights = self._free_near([flight for flight, _ in joining])

    def _oldest_fight_near(self, flight: Flight) -> OpenFight | None:
        if self._by_hex:
            for one in self.sky.fights:
                if (
                    self._lengths[one.hex - flight.hex] <= self.range
                    and flight.id not in one.slipped
                ):
                    return one
            return None
        oldest: OpenFight | None = None
        for other in self.sky.perhaps_within(flight.hex, self.range):
            fight = other.fight
            if fight is None or self._lengths[other.hex - flight.hex] > self.range:
                continue
            if flight.id not in fight.slipped and (oldest is None or fight.number < oldest.number):
                oldest = fight
        return oldest

    def _free_near(self, flights: list[Flight]) -> list[Flight]:
        near: list[Flight] = []
        lengths, reach = self._lengths, self.range
        for hex in {flight.hex for flight in flights}:
            for other in self.sky.perhaps_within(hex, reach):
                if lengths[other.hex - hex] <= reach and other.fight is None:
                    insert_by_rank(near, other)
        return near

    def _open(self, hunter: Flight, prey: Flight) -> None:
        sky, journal = self.sky, self.sky.journal
        if sky.rehearsal:
            if journal is not None and (hunter.rank, prey.rank) not in self._rehearsed:
                self._rehearsed.add((hunter.rank, prey.rank))
                journal.add(events.Contact(hunter.id, prey.id, journal.place(prey.hex)))
            return
        fight = sky.open_fight(prey.hex)
        fight.opener = hunter.id
        if journal is not None:
            journal.flush(hunter, prey)
            journal.add(
                events.FightOpened(fight.number, journal.place(prey.hex), hunter.id, prey.id)
            )
        self._seat(hunter, fight)
        self._seat(prey, fight)
        self._join(self._free_near([hunter, prey]))

    def _seat(self, flight: Flight, fight: OpenFight) -> None:
        fight.seat(flight)
        self.seated.append(flight)
        for watched in self._every_watch:
            insert_by_rank(watched, flight)
        if self.sky.journal is not None:
            self.sky.journal.joined(fight.number, flight)


class RouteLookout(Lookout):
    """Under `contact: routes`, flights also meet on any hex that both have passed this turn.

    The one that passed first is pulled back there, and the ordinary rules do the rest.
    """

    def __init__(self, sky: Sky) -> None:
        super().__init__(sky)
        self.sees_all_steps = True  # Any step can cross a trail.
        # For each hex, who has passed it, and the waypoints that they then had before them.
        self._trails: dict[Hex, dict[int, tuple[Hex, ...]]] = {}

    def check(self, moved: list[Flight]) -> None:
        for flight in moved:
            self._trails.setdefault(flight.hex, {})[flight.rank] = flight.waypoints
        super().check(moved)
        self._gather()
        for flight in sorted(moved, key=by_rank):
            for other in self._passed_earlier(flight.hex):
                if is_free(flight) and is_free(other) and other.side != flight.side:
                    self._cross(flight, other)

    def _passed_earlier(self, hex: Hex) -> list[Flight]:
        flights = [self.sky.roster[rank] for rank in sorted(self._trails.get(hex, {}))]
        return [flight for flight in flights if is_free(flight) and flight.hex != hex]

    def _cross(self, flight: Flight, other: Flight) -> None:
        hex, waypoints = other.hex, other.waypoints
        self._place(other, flight.hex, self._trails[flight.hex][other.rank])
        meet = self.wants(flight, other) or self.wants(other, flight)
        if meet and self.sky.rehearsal:
            self.attack(sorted([flight, other], key=by_rank))
        self._place(other, hex, waypoints)
        if meet and not self.sky.rehearsal:
            self._pull_back(other, flight.hex)
            self._gather()

    def _gather(self) -> None:
        """Bring in every flight whose route ran through the hex of a flight that is fighting."""
        for fight in self.sky.fights:
            for seat in fight.seats:  # The list grows as flights join.
                for other in self._passed_earlier(seat.flight.hex):
                    if can_be_drawn_in(other) and other.id not in fight.slipped:
                        self._pull_back(other, seat.flight.hex)

    def _pull_back(self, flight: Flight, hex: Hex) -> None:
        journal = self.sky.journal
        if journal is not None:
            journal.flush(flight)
            journal.add(events.PulledBack(flight.id, journal.place(hex)))
        self._place(flight, hex, self._trails[hex][flight.rank])
        self.sky.steer(flight)
        super().check([flight])

    def _place(self, flight: Flight, hex: Hex, waypoints: tuple[Hex, ...]) -> None:
        self.sky.put(flight, hex)
        flight.waypoints = waypoints
