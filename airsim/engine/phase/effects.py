"""Part 4 of a turn: orders have their effects on the ground."""

from airsim.engine.phase import ground, missions
from airsim.engine.phase.pieces import Flight, Site
from airsim.engine.phase.sky import Sky
from airsim.orders.effect import Effect
from airsim.rules import events
from airsim.scenario.model import Zone


def carry_out_orders(sky: Sky) -> None:
    # Effects are simultaneous: all are decided on the sky as it stands before any is had.
    effects: list[tuple[Flight, Effect]] = []
    for flight in sky.airborne:
        if flight.homebound:
            continue
        flight.failure, effect_of = sky.why_order_fails(flight), flight.conduct.effect
        if effect_of is None or flight.failure or flight.result or flight.waypoints:
            continue
        if flight.fought_in != sky.turn or flight.conduct.works_in_fights:
            effect = effect_of(flight, sky)
            if effect is not None:
                effects.append((flight, effect))
    for flight, effect in effects if sky.hidden_sites else ():
        if effect.reveals_within is not None:
            _reveal(sky, flight, effect.reveals_within)
    covered: list[Zone] = []
    for flight, effect in effects:
        _work(sky, flight, effect, covered)
    if sky.scenario.objectives:
        ground.score_effects(sky, effects)
    for flight in sky.airborne:
        if (flight.failure or flight.result) and not flight.homebound:
            missions.review(sky, flight)


def _work(sky: Sky, flight: Flight, effect: Effect, covered: list[Zone]) -> None:
    journal = sky.journal
    if effect.counts_turn:
        _count_turn(sky, flight, covered)
    if effect.troops:
        flight.delivered += effect.troops
        if journal is not None:
            journal.add(events.Delivered(flight.id, journal.place(flight.hex), effect.troops))
    if effect.bombs_site and not sky.rehearsal:
        _bomb_site(sky, flight, sky.sites[effect.bombs_site])
    if effect.bombs_parked and not sky.rehearsal:
        _bomb_parked(sky, flight, sky.sites[effect.bombs_parked])
    if effect.new_home:
        _rehome(sky, flight, sky.sites[effect.new_home], flight.order.keyword)
    if effect.completes:
        flight.loads += flight.order.uses_load
        missions.complete(sky, flight)


def _count_turn(sky: Sky, flight: Flight, covered: list[Zone]) -> None:
    flight.progress += 1
    centre = flight.conduct.centre
    if centre is not None and (key := (flight.side, centre)) not in covered:
        covered.append(key)
        sky.covered[key] = sky.covered.get(key, 0) + 1
    journal = sky.journal
    if journal is not None:
        place = None if centre is None else journal.place(centre)
        journal.add(events.OnTask(flight.id, journal.place(flight.hex), flight.progress, place))


def _reveal(sky: Sky, flight: Flight, radius: float) -> None:
    for id in sky.hidden_sites:
        site = sky.sites[id]
        enemy = site.plan.side != flight.side
        if enemy and not site.known and sky.board.distance(site.hex, flight.hex) <= radius:
            sky.reveal(site, flight)


def _drop_bombs(sky: Sky, flight: Flight) -> int:
    bomber = sky.as_it_is(flight)
    return sky.dice.pool(flight.id, "bombs", bomber.card.bombs * flight.strength, bomber.bomb_faces)


def _bomb_site(sky: Sky, flight: Flight, site: Site) -> None:
    hits = _drop_bombs(sky, flight)
    damage = min(hits, site.strength)
    site.strength -= damage
    if sky.journal is not None:
        sky.journal.add(events.Bombed(flight.id, site.id, "site", hits, damage, site.strength))
    if damage and not site.strength:
        points = 0.0 if site.scored else site.plan.points
        site.scored = site.plan.scores_once
        sky.score[flight.side] += points
        if sky.journal is not None:
            sky.journal.add(events.SiteDestroyed(site.id, points))


def _bomb_parked(sky: Sky, flight: Flight, field: Site) -> None:
    """The hits go round the parked flights. An aircraft takes one more than its protection."""
    hits = _drop_bombs(sky, flight)
    if sky.journal is not None:
        sky.journal.add(events.Bombed(flight.id, field.id, "aircraft", hits, 0, field.strength))
    parked = [one for one in sky.roster if one.home is field and one.present and not one.away]
    while parked:
        victim = parked.pop(0)
        needed = sky.as_it_is(victim).protection[victim.strength] + 1
        if victim.strength and needed <= hits:
            hits -= needed
            victim.lost_on_ground += 1
            sky.lose(victim, 1, "bombs")
            if sky.journal is not None:
                sky.journal.lost(victim, "bombs", 1, victim.strength)
            parked.append(victim)


def divert(sky: Sky) -> None:
    """A flight that is away from a destroyed airfield adopts the working one nearest to that."""
    for flight in sky.roster:
        if not flight.home.strength and flight.away and flight.strength:
            field = sky.nearest_working_airfield(flight.side, flight.home.hex)
            if field is not None:
                _rehome(sky, flight, field, "destroyed")


def _rehome(sky: Sky, flight: Flight, field: Site, reason: str) -> None:
    flight.home = field
    if sky.journal is not None:
        sky.journal.add(events.NewHome(flight.id, field.id, reason))
