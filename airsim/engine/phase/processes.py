"""The SimPy processes: one for each flight, and one for each fight.

They keep all their state in the pieces, so a copy or a saved game can start them afresh.
"""

from math import ceil

from airsim.engine.phase import missions, touchdown, tower
from airsim.engine.phase.clock import BREAK_OFF, COMBAT, DAWN, ENDURANCE, RECALL, Process
from airsim.engine.phase.engagement import Engagement
from airsim.engine.phase.pieces import Flight, OpenFight
from airsim.engine.phase.sky import Sky


def flight_process(sky: Sky, flight: Flight) -> Process:
    while flight.away or (flight.strength and flight.has_order()):
        if not flight.away:
            if (yield from _wait_for_clearance(sky, flight)) != tower.CLEARED:
                continue  # The order was dropped, and the next has waits of its own.
            tower.take_off(sky, flight)
        yield from _fly_orders(sky, flight)
        touchdown.land(sky, flight)


def _wait_for_clearance(sky: Sky, flight: Flight) -> Process:
    """Returns the tower's word, which can drop the order at any point."""
    clock, order = sky.clock, flight.order
    if order.after is not None:
        leader = sky.flights[order.after.flight]
        while not order.after.is_met(leader.completed, leader.failed, leader.recalled):
            flight.awaits = flight.held_by = "after"
            if word := (yield clock.sleep(flight.rank, clock.news_of(leader.rank))):
                return word
    start = flight.conduct.start
    if start is None:
        start = 0 if tower.judges_start(sky, flight) else ceil(order.earliest(flight, sky))
    for wait, turn in (("start", start), ("turnaround", flight.ready)):
        if sky.turn < turn:
            flight.awaits = wait
            if word := (yield clock.sleep(flight.rank, clock.alarm(turn, DAWN))):
                return word
    tower.ask_for_clearance(sky, flight)
    return (yield clock.sleep(flight.rank))


def _fly_orders(sky: Sky, flight: Flight) -> Process:
    """Ends when it is the flight's time to land."""
    clock = sky.clock
    endurance = clock.alarm(flight.last_turn_aloft(flight.took_off), ENDURANCE)
    while (word := (yield clock.sleep(flight.rank, endurance))) == missions.ORDER_OVER:
        missions.move_on(sky, flight)
    if word == touchdown.LAND:
        return
    if flight.in_air:  # Nothing else has brought it down, so its endurance has run out.
        yield clock.alarm(sky.turn, ENDURANCE, 1 + flight.rank)
        if not flight.result and flight.order.completed_by_endurance(flight):
            missions.complete(sky, flight)
        yield clock.alarm(sky.turn, BREAK_OFF, flight.rank)
        sky.leave_air(flight, touchdown.why_down(flight) or "endurance")
    yield clock.sleep(flight.rank)


def fight_process(sky: Sky, fight: OpenFight) -> Process:
    """Holds its flights until the rules let each one go, or its endurance calls it away."""
    clock, turn = sky.clock, sky.turn
    while fight.seats:
        yield clock.alarm(turn, COMBAT, fight.number)
        Engagement(sky, fight).play_turn()
        if fight.has_last_turn_aloft(turn):
            yield clock.alarm(turn, RECALL, fight.number)
            Engagement(sky, fight).recall()
        turn += 1
