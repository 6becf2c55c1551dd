"""Part 4 of a turn: flights do their jobs, and see whether their orders are over."""

from airsim import events
from airsim.orders.effect import Effect
from airsim.phase import missions
from airsim.phase.pieces import Flight, Site
from airsim.phase.sky import Sky
from airsim.scenario.model import Zone


def do_jobs(sky: Sky) -> None:
    # Jobs are simultaneous: all are decided on the sky as it stands before any is done.
    verdicts: list[tuple[Flight, str]] = []
    jobs: list[tuple[Flight, Effect]] = []
    for flight in sky.airborne:
        if flight.homebound:
            continue
        order = flight.order
        failure = order.failure(flight, sky)
        verdicts.append((flight, failure))
        if failure or flight.result or flight.waypoints:
            continue
        if flight.fought_in != sky.turn or order.works_in_fights:
            job = order.job(flight, sky)
            if job is not None:
                jobs.append((flight, job))
    for flight, job in jobs if sky.scenario.hidden_sites else ():
        if job.reveals_within is not None:
            _reveal(sky, flight, job.reveals_within)
    covered: list[Zone] = []
    for flight, job in jobs:
        _work(sky, flight, job, covered)
    for flight, failure in verdicts:
        if failure or flight.result:
            missions.check_over(sky, flight, failure)
    for flight in sky.roster:
        if not flight.home.strength and flight.away and flight.strength:
            _divert(sky, flight)


def _work(sky: Sky, flight: Flight, job: Effect, covered: list[Zone]) -> None:
    journal = sky.journal
    if job.counts_turn:
        _count_turn(sky, flight, covered)
    if job.troops:
        flight.delivered += job.troops
        if journal is not None:
            journal.add(events.Delivered(flight.id, journal.place(flight.hex), job.troops))
    if job.bombs_site and not sky.rehearsal:
        _bomb_site(sky, flight, sky.sites[job.bombs_site])
    if job.bombs_parked and not sky.rehearsal:
        _bomb_parked(sky, flight, sky.sites[job.bombs_parked])
    if job.new_home:
        _rehome(sky, flight, sky.sites[job.new_home], "rebase")
    if job.completes:
        missions.complete(sky, flight)


def _count_turn(sky: Sky, flight: Flight, covered: list[Zone]) -> None:
    flight.progress += 1
    zone = flight.order.zone()
    if zone is not None and (key := (flight.side, zone[0])) not in covered:
        covered.append(key)
        sky.covered[key] = sky.covered.get(key, 0) + 1
    journal = sky.journal
    if journal is not None:
        centre = None if zone is None else journal.place(zone[0])
        journal.add(events.OnTask(flight.id, journal.place(flight.hex), flight.progress, centre))


def _reveal(sky: Sky, flight: Flight, radius: int) -> None:
    for id in sky.scenario.hidden_sites:
        site = sky.sites[id]
        enemy = site.plan.side != flight.side
        if enemy and not site.known and sky.board.distance(site.hex, flight.hex) <= radius:
            site.known = True
            if sky.journal is not None:
                sky.journal.add(events.Revealed(flight.id, site.id))


def _drop_bombs(sky: Sky, flight: Flight) -> int:
    return sky.dice.pool(flight.id, "bombs", flight.plan.card.bombs * flight.strength)


def _bomb_site(sky: Sky, flight: Flight, site: Site) -> None:
    hits = _drop_bombs(sky, flight)
    damage = min(hits, site.strength)
    site.strength -= damage
    if sky.journal is not None:
        sky.journal.add(events.Bombed(flight.id, site.id, "site", hits, damage, site.strength))
    if damage and not site.strength:
        sky.score[flight.side] += site.plan.points
        if sky.journal is not None:
            sky.journal.add(events.SiteDestroyed(site.id, site.plan.points))


def _bomb_parked(sky: Sky, flight: Flight, field: Site) -> None:
    """The hits go round the parked flights. An aircraft takes one more than its protection."""
    hits = _drop_bombs(sky, flight)
    if sky.journal is not None:
        sky.journal.add(events.Bombed(flight.id, field.id, "aircraft", hits, 0, field.strength))
    parked = [one for one in sky.roster if one.home is field and one.present and not one.away]
    while parked:
        victim = parked.pop(0)
        needed = victim.combatant.protection[victim.strength] + 1
        if victim.strength and needed <= hits:
            hits -= needed
            victim.lost_on_ground += 1
            sky.lose(victim, 1, "bombs")
            if sky.journal is not None:
                sky.journal.lost(victim, "bombs", 1, victim.strength)
            parked.append(victim)


def _divert(sky: Sky, flight: Flight) -> None:
    fields = [
        (sky.board.distance(site.hex, flight.home.hex), site.id)
        for site in sky.sites.values()
        if site.kind == "airfield" and site.strength and site.plan.side == flight.side
    ]
    if fields:
        _rehome(sky, flight, sky.sites[min(fields)[1]], "destroyed")


def _rehome(sky: Sky, flight: Flight, field: Site, reason: str) -> None:
    flight.home = field
    if sky.journal is not None:
        sky.journal.add(events.NewHome(flight.id, field.id, reason))
