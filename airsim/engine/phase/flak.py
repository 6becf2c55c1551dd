"""Flak, which fires in the course of the movement."""

from airsim.engine.phase.pieces import Flight, Site
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.rules.combat.fight import DESTROYED
from airsim.rules.combat.leaving import why_spent


class FlakOfOneTurn:
    """The flak of one turn."""

    def __init__(self, sky: Sky) -> None:
        self._sky = sky
        self.covering = sky.flak_covering
        self._fired: set[tuple[str, int]] = set()

    def fire(self, flights: list[Flight]) -> list[Flight]:
        """Fire at those of these free flights that are in range. Returns those that are down."""
        sky = self._sky
        shots = []
        for flight in flights:
            for id in self.covering[flight.side][flight.hex]:
                if sky.sites[id].strength and (id, flight.rank) not in self._fired:
                    shots.append((id, flight.rank))
        if not shots:
            return []
        for id, rank in sorted(shots):
            if sky.roster[rank].in_air:
                self._fired.add((id, rank))
                self._fire_at(sky.sites[id], sky.roster[rank])
        return [flight for flight in flights if not flight.in_air]

    def _fire_at(self, site: Site, flight: Flight) -> None:
        sky, journal = self._sky, self._sky.journal
        if journal is not None:
            journal.flush(flight)
            journal.add(events.Flak(site.id, flight.id, journal.place(flight.hex)))
        if sky.scenario.rules.flak_reveals and not site.known:
            sky.reveal(site, flight)
        target = sky.as_it_is(flight)
        battery = site.id, max(0, site.plan.firepower + target.extra_flak), site.plan.accuracy
        strength, flight.broken = sky.options.rule_set.flak(
            target,
            flight.strength,
            flight.broken,
            battery,
            sky.options,
            sky.dice,
            journal,
        )
        if strength < flight.strength:
            sky.lose(flight, flight.strength - strength, "flak")
        if not strength:
            sky.leave_air(flight, DESTROYED)
        elif reason := why_spent(flight.combatant, strength, flight.broken, 0):
            sky.leave_air(flight, "flak")
            if journal is not None:
                journal.add(events.TurnedBack(flight.id, reason))
