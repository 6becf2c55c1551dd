"""The life of an order: begun, completed or failed, over, and used up."""

from typing import Any, Final

from airsim.engine.phase.pieces import (
    COMPLETED,
    FAILED,
    NOT_FLOWN,
    RECALLED,
    UNFINISHED,
    Flight,
    insert_by_rank,
)
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.scenario.plans import Mission

ORDER_OVER: Final = "order_over"
_PRECEDENCE: Final = {COMPLETED: 4, FAILED: 3, UNFINISHED: 2, RECALLED: 1, NOT_FLOWN: 0}


def brief(sky: Sky, flight: Flight) -> None:
    """Settle what an order takes from the sky as it stands before the order begins."""
    quarry = flight.order.pick_quarry(flight, sky)
    flight.quarry = None if quarry is None else sky.flights[quarry.id]
    flight.relieved = flight.order.relieved_at_take_off(flight, sky)


def begin(sky: Sky, flight: Flight) -> None:
    flight.waypoints = flight.order.via
    flight.pass_waypoints()
    flight.progress = 0
    flight.result = flight.failure = ""
    if flight.conduct.centre is not None:
        flight.patrols += 1
    if flight.conduct.stays_when_completed:
        insert_by_rank(sky.escorts, flight)
    if sky.journal is not None:
        sky.journal.order_begun(flight)


def complete(sky: Sky, flight: Flight) -> None:
    points = flight.order.score(flight)
    flight.result = COMPLETED
    flight.completed += 1
    flight.done += (flight.mission,)
    sky.clock.announce(flight.rank)
    sky.score[flight.side] += points
    _report(sky, flight, flight.mission, COMPLETED, "", points)
    if sky.escorts:
        near: list[Flight] = []
        for one in sky.escorts:
            friends = one.conduct.friends
            if not one.in_air or one.result or one.homebound:
                continue
            if (friends is None or flight.id in friends) and one.order.completed_with(
                one, flight, sky
            ):
                insert_by_rank(near, one)
        for one in near:
            if not one.result:
                complete(sky, one)


def fail(sky: Sky, flight: Flight, reason: str) -> None:
    """An order that is already completed or has already failed stays so."""
    if not flight.result:
        flight.result = FAILED
        flight.failed += 1
        sky.clock.announce(flight.rank)
        _report(sky, flight, flight.mission, FAILED, reason, 0)


def is_over(flight: Flight) -> bool:
    return bool(flight.failure or (flight.result and not flight.conduct.stays_when_completed))


def review(sky: Sky, flight: Flight) -> None:
    """If the order is over, the flight's process hears of it."""
    if is_over(flight):
        sky.clock.wake(flight.rank, ORDER_OVER)


def move_on(sky: Sky, flight: Flight) -> None:
    """From an order that is over to the next in its chain that can be flown, or else home."""
    if flight.failure:
        fail(sky, flight, flight.failure)
    while flight.mission.then is not None and not flight.quarry_got_away:
        flight.take_up(flight.mission.then)
        brief(sky, flight)
        begin(sky, flight)
        obstacle = sky.why_void(flight) or sky.why_order_holds(flight)
        if not obstacle:
            return
        fail(sky, flight, obstacle)
    go_home(sky, flight)


def go_home(sky: Sky, flight: Flight) -> None:
    flight.homebound = True
    flight.waypoints = ()
    if sky.journal is not None and not flight.quarry_got_away:
        sky.journal.add(events.Homebound(flight.id, flight.home.id))


def end_sortie(sky: Sky, flight: Flight) -> None:
    fail(sky, flight, flight.left_because)
    if flight.has_order():
        _report_legs(sky, flight, flight.mission.then, "sortie_ended")
    if flight.has_order() or flight.later:
        flight.move_to_next_sortie()


def drop(sky: Sky, flight: Flight, reason: str) -> None:
    flight.failed += 1
    sky.clock.announce(flight.rank)
    _report_legs(sky, flight, flight.mission, reason)
    if flight.order.has_quarry:
        flight.dropped_unseen += (flight.sortie,)
    flight.flies_again = False
    flight.move_to_next_sortie()


def recall(sky: Sky, flight: Flight, mission: Mission | None) -> None:
    """End an order that is replaced, and those that are chained to it."""
    while mission is not None:
        flight.recalled += 1
        _report(sky, flight, mission, RECALLED, "", 0)
        mission = mission.then


def report_leftovers(sky: Sky, flight: Flight, held_by: str) -> None:
    """At the end of the phase, account for every order that has not been settled."""
    if flight.away:
        if not flight.result:
            _report(sky, flight, flight.mission, UNFINISHED, "phase_ended", 0)
        _report_legs(sky, flight, flight.mission.then, "phase_ended")
    elif not flight.repeats:
        _report_legs(sky, flight, flight.mission, held_by)
    reason = (not flight.away and flight.why_grounded()) or "earlier_order"
    for mission in flight.later:
        _report_legs(sky, flight, mission, reason)


def one_for_each(reports: list[Any]) -> list[Any]:
    """If several sorties have flown one order, only the best result counts, and of those the first.

    Each report is laid out as those in `Sky.order_reports` are.
    """
    best: dict[object, Any] = {}
    for report in reports:
        other = best.setdefault(report[:3], report)
        if other is not report and _PRECEDENCE[report[3]] > _PRECEDENCE[other[3]]:
            best[report[:3]] = report
    return list(best.values())


def _report_legs(sky: Sky, flight: Flight, mission: Mission | None, reason: str) -> None:
    while mission is not None:
        _report(sky, flight, mission, NOT_FLOWN, reason, 0)
        mission = mission.then


def _report(
    sky: Sky, flight: Flight, mission: Mission, result: str, reason: str, points: float
) -> None:
    sky.order_reports.append((flight.id, mission.number, mission.leg, result, reason, sky.turn))
    if sky.journal is not None:
        order = sky.journal.order_fields(flight, mission)
        sky.journal.add(events.OrderEnded(*order, result, reason or None, points))
