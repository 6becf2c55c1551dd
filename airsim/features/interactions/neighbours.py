"""Which flights of a large scenario can have anything to do with each other."""

from collections.abc import Sequence
from itertools import combinations

from airsim.engine.checking.rehearsal import rehearse
from airsim.rules.board import Hex
from airsim.scenario.model import Scenario

MOST_PAIRED_ALIKE = 30  # Up to so many flights, every pair is played.


def pairs_that_can_meet(scenario: Scenario, ids: Sequence[str]) -> list[tuple[str, str]]:
    """Their routes or zones come within contact of each other, or one waits for the other."""
    pairs = list(combinations(ids, 2))
    if len(ids) <= MOST_PAIRED_ALIKE:
        return pairs
    board, reach = scenario.board, scenario.rules.contact_range
    hexes: dict[str, set[Hex]] = {}
    awaited: dict[str, set[str]] = {}
    for id in ids:
        orders = [leg.order for plan in scenario.possible_plans(id) for leg in plan.legs()]
        zones = [zone for order in orders for zone in (order.zone(), order.alert_zone()) if zone]
        home = scenario.sites[scenario.flights[id].airfield].hex
        hexes[id] = {home, *(hex for zone in zones for hex in board.area(*zone))}
        awaited[id] = {
            other for order in orders for either in order.waits_for() for other in either
        }
    for event in rehearse(scenario):
        if event["type"] == "move" and event["flight"] in hexes:
            hexes[event["flight"]].update(board.at(*place) for place in event["path"])
    near = {id: {one for hex in own for one in board.area(hex, reach)} for id, own in hexes.items()}
    return [
        (one, other)
        for one, other in pairs
        if other in awaited[one] or one in awaited[other] or not near[one].isdisjoint(hexes[other])
    ]
