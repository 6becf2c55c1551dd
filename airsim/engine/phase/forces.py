"""Carrying losses, damage and new positions from one phase of a campaign to the next."""

from airsim.engine.phase.draws import Draws
from airsim.engine.phase.journal import Journal
from airsim.engine.phase.pieces import Flight
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.rules.dice.seeded import SeededDice
from airsim.scenario import loading
from airsim.scenario.model import Forces, Scenario


def bring_in(sky: Sky, forces: Forces) -> None:
    """Start from what the earlier phases have left."""
    for id, site in sky.sites.items():
        if id in forces.damage:
            site.strength = max(0, site.plan.strength - forces.damage[id])
        site.known = site.known or id in forces.revealed
        site.scored = site.plan.scores_once and (site.scored or id in forces.scored)
        if id in forces.marches:
            column, row, passed = forces.marches[id]
            sky.move_site(site, sky.board.at(column, row))
            site.waypoints = site.plan.route[passed:]
    for flight in _real_flights(sky):
        if flight.id in forces.strength:
            flight.strength = min(forces.strength[flight.id], flight.plan.card.size)
        home = sky.sites.get(forces.airfield.get(flight.id, ""))
        if home is not None and home.kind == "airfield" and home.plan.side == flight.side:
            flight.home = home
        flight.hex = flight.home.hex
    if sky.journal is not None:
        _announce(sky, sky.journal, forces)


def _announce(sky: Sky, journal: Journal, forces: Forces) -> None:
    for id in forces.arrived:
        if id not in sky.flights:
            journal.add(events.SiteArrived(id, journal.place(sky.sites[id].hex)))
        elif (flight := sky.flights[id]).present:
            journal.add(events.FlightArrived(id, flight.home.id, flight.strength))
    for id in forces.relocated:
        journal.add(events.NewHome(id, sky.flights[id].home.id, "relocated"))


def relocate(scenario: Scenario, forces: Forces) -> None:
    """Before a phase, base each flight whose airfield is destroyed on the nearest working one."""
    sky = sky_at_start(scenario)
    bring_in(sky, forces)
    for flight in _real_flights(sky):
        if not flight.home.strength:
            field = sky.nearest_working_airfield(flight.side, flight.home.hex)
            if field is not None:
                forces.airfield[flight.id] = field.id
                forces.relocated += [flight.id] if flight.strength else []


def carry_over(sky: Sky, forces: Forces) -> None:
    """Enter in `forces` what this phase has left."""
    for flight in _real_flights(sky):
        before = forces.strength.get(flight.id, flight.plan.strength)
        earlier = 0 if flight.plan.record is None else flight.plan.record.lost
        forces.strength[flight.id] = before - (flight.lost - earlier) + flight.reinforced
        if flight.home.id != flight.plan.airfield or flight.id in forces.airfield:
            forces.airfield[flight.id] = flight.home.id
    for id, site in sky.sites.items():
        forces.damage[id] = site.plan.strength - site.strength
        if site.known and site.hidden:
            forces.revealed.add(id)
        if site.scored:
            forces.scored.add(id)
        if site.has_moved or not site.known:
            forces.revealed.discard(id)
        if site.plan.route or site.hex != site.plan.hex or id in forces.marches:
            column, row = sky.board.positions[site.hex]
            forces.marches[id] = column, row, site.waypoints_passed()


def as_fielded(scenario: Scenario, forces: Forces) -> Scenario:
    """A campaign's phase as an ordinary scenario, with the strengths and damage that it finds."""
    sky, tree = sky_at_start(scenario), scenario.tree.clone()
    bring_in(sky, forces)
    for flight in _real_flights(sky):
        entry = tree.get("flights", flight.id)
        entry.update(strength=flight.strength, airfield=flight.home.id)
        if not flight.strength:
            entry.update(grounded=True)
    for id, site in sky.sites.items():
        entry, damage = tree.get(*scenario.entry_of(id)), site.plan.strength - site.strength
        entry.update(damage=damage or None, revealed=(site.known and site.plan.hidden) or None)
        entry.update(scored=site.scored or None)
        if site.plan.route or site.hex != site.plan.hex:
            entry.update(hex=scenario.names.written(site.hex))
        if site.plan.route:
            entry.update(waypoints_passed=site.waypoints_passed())
    return loading.rebuild(tree)


def _real_flights(sky: Sky) -> list[Flight]:
    return [flight for flight in sky.roster if not flight.plan.is_unknown_enemy]


def sky_at_start(scenario: Scenario) -> Sky:
    """The pieces on their airfields, for asking questions of orders."""
    draws = Draws(scenario, None, {})
    return Sky(scenario, draws.plans, SeededDice(0), draws.missed_weather)
