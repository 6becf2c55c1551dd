"""Finding the enemy: under a modifier with `found_on`, one d6 for each flight in each turn."""

from airsim.engine.phase.pieces import Flight
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.rules.modifiers import SURELY_FOUND, Modifier


def search_for(sky: Sky, flight: Flight) -> None:
    """As a turn begins or as the flight takes off. In a rehearsal, whatever can be found is."""
    modifier = hardest_to_find(sky, flight)
    flight.unfound = False
    if modifier is None:
        return
    need = modifier.found_on
    found = need > 0 and (sky.rehearsal or sky.dice.finds(flight.id, need))
    flight.unfound = not found
    if sky.journal is not None:
        sky.journal.add(events.Search(flight.id, found, need, modifier.name))


def hardest_to_find(sky: Sky, flight: Flight) -> Modifier | None:
    """The modifier with the lowest `found_on`; or nothing, if the flight is found with no roll."""
    lowest, found = SURELY_FOUND, None
    if flight.fight is None:
        for modifier in sky.holding(flight, flight.hex, sky.turn):
            if modifier.found_on < lowest:
                lowest, found = modifier.found_on, modifier
    return found
